"""Match a table's headings to the step table's columns, by their usual names."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gdtutor.descent.descent import Descent
from gdtutor.descent.step_table import column_key
from gdtutor.formula.printing import pretty_name
from gdtutor.teaching.marking.columns import known_columns
from gdtutor.teaching.marking.vocabulary import MEANING, is_vague, says, words_of

_OPTIONAL = ("example", "derived", "length", "measure")
_REMARK = re.compile(r"[(\[].*")
_FORMULA = re.compile(r"(?<![<>:])=(?![^(]*\))(?=.*[^\W\d]).*")
_RATIO = re.compile(r"(?:\bd|∂) ?([^\W\d][\w\u0302]*) ?/ ?[d∂] ?([^\W\d][\w\u0302]*)")
_POINT = ("point", "position", "pos", "solution", "xmin", "xopt", "位置", "解")
_NUMBERED = re.compile(r"(.*?)([0-9]{0,4})")


def match_headings(headings: Sequence[str], descent: Descent, loosely: bool = False) -> list[str]:
    """A StepColumn key for each heading, or "" where it names none.

    `loosely` passes over the words that it does not know.
    """
    columns = known_columns(descent)
    exact = {name: c for c in reversed(columns.values()) for name in (c.header, c.title)}
    # An exported table names its cost by the style that it was written in.
    style = descent.experiment.style
    retimed = known_columns(descent, replace(style, cost_before=not style.cost_before))
    exact = {name: c for c in retimed.values() for name in (c.header, c.title)} | exact
    own = [exact.get(heading) for heading in headings]
    is_ours = all(own) and len(set(own)) == len(own)
    if is_ours and any(c and c.role in ("gradient", "after") for c in own):
        return ["" if not c or c.role in ("epoch", "rows") else c.key for c in own]
    keys = _match_words(headings, descent, columns, loosely)
    # What the usual words leave over may still be one of our optional columns.
    optional = {words_of(name): c.key for name, c in exact.items() if c.role in _OPTIONAL}
    for place, heading in enumerate(headings):
        if not keys[place] and (key := optional.get(words_of(heading), "")) not in keys:
            keys[place] = key
    return keys


class Meaning(NamedTuple):
    """What a label says of its numbers."""

    stage: str  # "after" for a weight, "gradient", "cost", or ""
    name: str  # of the parameter, if it says
    is_plain: bool  # each of its words is known, and has one meaning
    is_link: bool = False  # of the chain rule


def meanings_of(labels: Iterable[str], descent: Descent) -> dict[str, Meaning]:
    split = {label: words_of(label) for label in labels}
    names = _Names(descent, {word for words in split.values() for word in words})

    def meaning(label: str, words: Sequence[str]) -> Meaning:
        if names.is_link(label):
            return Meaning("", "", False, True)
        if descent.optimizer.state and re.search(r"\bG(?![A-Za-z])", label):
            return Meaning("", "", False)  # AdaGrad's sum of squares, and no derivative
        known = [word for word in words if names.read([word])[0] or says(word, "filler")]
        stage, name = names.read(known)
        stage = "after" if stage in ("weight", "before") else stage
        stage *= stage in ("after", "gradient", "cost")
        # On data, f(x) is as often the prediction. A slope may be a line's or the cost's, and a
        # line may be ax + b or a + bx.
        has_two = "slope" in words or bool(descent.model.on_data and "f" in words)
        has_two |= stage == "cost" and bool(name)
        has_two |= descent.model.is_linear and {("a",), ("b",)} <= {*split.values()} and bool(name)
        is_plain = len(known) == len(words) and not (is_vague(label) or has_two)
        return Meaning(stage, name, bool(stage) and is_plain)

    return {label: meaning(label, words) for label, words in split.items()}


def _match_words(
    headings: Sequence[str], descent: Descent, offered: Container[str], loosely: bool
) -> list[str]:
    """By the words that courses and programs use."""
    if (
        letter := descent.experiment.style.letters.cost_name(descent.model)
    ) not in descent.parameters:
        alone = rf"(?<![^\W_d]){re.escape(pretty_name(letter))}(?![^\W_])"
        headings = [re.sub(alone, "J", heading) for heading in headings]
    # In "g = 2x" the name is on the left.
    headings = [_FORMULA.sub("", heading) for heading in headings]
    split = [words_of(heading) for heading in headings]
    names = _Names(descent, {word for words in split for word in words})
    split = [() if names.is_link(h) else words for h, words in zip(headings, split, strict=True)]
    headings = [heading * bool(words) for heading, words in zip(headings, split, strict=True)]
    if loosely:
        split = [tuple(word for word in words if names.read([word])[0]) for words in split]
    # A remark in brackets, as in "w (4 decimals)", is dropped if the heading is unknown with it.
    parts = [
        part if (part := names.read(words))[0] else names.read(words_of(_REMARK.sub("", heading)))
        for heading, words in zip(headings, split, strict=True)
    ]
    keys = [""] * len(parts)
    # A vague name takes what the others leave, and "cost before" yields to "cost after".
    doubtful = [
        (stage == "cost" and says(h, "before")) or is_vague(h) or stage == "weight"
        for h, (stage, _name) in zip(headings, parts, strict=True)
    ]
    for place in sorted(range(len(parts)), key=doubtful.__getitem__):
        stage, name = parts[place]
        if stage in ("", "step", "cost", "validation", "rate", "length"):
            options = [stage] if stage in offered else []
        else:
            stages = [stage]
            if stage == "weight":
                is_first_of_two = parts[place] in parts[place + 1 :]
                stages = ["before", "after"] if is_first_of_two else ["after", "before"]
            options = [column_key(s, p) for p in ([name] if name else names.order) for s in stages]
        keys[place] = next((key for key in options if key not in keys), "")
    return keys


class _Names:
    """What this table calls the parameters."""

    def __init__(self, descent: Descent, used: set[str]) -> None:
        parameters, formulas = descent.parameters, descent.model.on_data
        is_data = descent.model.is_linear
        self.rate_letter = "".join(words_of(descent.experiment.style.letters.rate))
        letter = pretty_name(descent.experiment.style.letters.cost_name(descent.model))
        self._cost_letters = {letter, "C", "c", "S", "Q", *("" if formulas else "yzFU")}
        self.state = set(descent.optimizer.state)
        bias = next(iter(formulas.prediction.biases), "") if formulas and is_data else ""
        weights = [name for name in parameters if name != bias]
        names_bias = any(MEANING.get(word.removeprefix("d")) == "bias" for word in used)
        from_zero = any(re.search(r"(?<![0-9])0$", word) for word in used)
        # Statistics courses write b0 and b1, or β₀ and β₁.
        self.stems = {stem for stem in ("w", "theta", "a", "b", "beta") if f"{stem}0" in used}
        has_all = any(f"{stem}{len(parameters) - 1}" in used for stem in self.stems)
        is_numbered = self.stems or used & {"g0", "grad0", "gradient0"}
        bias_first = bias and is_numbered and (has_all or not names_bias)
        self.order = [bias, *weights] if bias_first else list(parameters)
        self.numbered = {str(n): p for n, p in enumerate(self.order, 0 if from_zero else 1)}
        self.lone = weights[0] if len(weights) == 1 else ""
        self.spellings = {"".join(words_of(name)): name for name in parameters}
        if bias:
            self.spellings |= {w: bias for w, meaning in MEANING.items() if meaning == "bias"}
            self.spellings["c"] = bias
        if is_data and self.lone:
            slope = ["slope", "شیب"] if used & {"intercept", "offset", "bias", "عرض"} else []
            letters = {"m"} if "w" in used else {"m", "a"}  # beside w, a is an activation
            self.spellings |= dict.fromkeys({*letters, *slope} - self.state, self.lone)
        if is_data and from_zero:
            self.spellings = {s: p for s, p in self.spellings.items() if not s[-1].isdigit()}
        if not formulas and self.lone:
            self.spellings["x"] = self.lone
        # In "w₁ = …, b₁ = …" the subscripts count the steps.
        subscripts = [{w.removeprefix(p) for w in used if w.startswith(p)} for p in parameters]
        self._steps = set.intersection(*subscripts) - {""} if parameters[1:] else set()
        self._has_points = not formulas  # on data, a point is an example

    def is_link(self, label: str) -> bool:
        """Whether it is a derivative, but not of the cost or not for a parameter, as ∂L/∂z is."""
        if not (ratio := _RATIO.search(label)):
            return False
        top, bottom = (self.read(words_of(part))[0] for part in ratio.groups())
        is_cost = top == "cost" or ratio[1] in self._cost_letters
        return not (is_cost and bottom == "weight")

    def read(self, words: Sequence[str]) -> tuple[str, str]:
        """The stage that a heading names ("weight" if before or after is not said), and whose."""
        meanings, name = set(), ""
        for place, word in enumerate(words):
            if word in self.state and (word not in self.spellings or place < len(words) - 1):
                meaning, whose = word, ""
            else:
                meaning, whose = self._word(word)
            if not meaning:
                return "", ""
            meanings.add(meaning)
            name = name or whose
        if "validation" in meanings:
            return "validation", ""
        if "rate" in meanings:
            return "rate" if meanings <= {"rate", "filler", "step"} else "", ""
        if "length" in meanings:
            return "length" if meanings - {"filler", "cost"} == {"length", "gradient"} else "", ""
        for stage in ("gradient", *self.state):
            if stage in meanings and (stage == "gradient" or "cost" not in meanings):
                return stage, name or self.lone
        if "cost" in meanings:
            return "cost", ""
        for stage in ("after", "before", "weight"):
            if stage in meanings:
                return stage, name or self.lone
        return "step" if "step" in meanings else "", ""

    def _word(self, word: str) -> tuple[str, str]:
        if word in self.spellings:
            return "weight", self.spellings[word]
        if word == self.rate_letter:
            return "rate", ""
        if word in _POINT and self._has_points:
            return "weight", ""
        if word in MEANING:
            return ("" if MEANING[word] == "bias" else MEANING[word]), ""
        if word in ("velocity", "momentum", "سرعت") and self.state:
            return min(self.state), ""
        parts = _NUMBERED.fullmatch(word)
        if parts and parts[2] in self._steps and parts[1] in self.spellings:
            return "weight", self.spellings[parts[1]]
        if parts and parts[2] in self.numbered:
            meaning = parts[1] if parts[1] in self.state else MEANING.get(parts[1], "")
            meaning = "weight" if parts[1] in self.stems else meaning
            if meaning in ("weight", "gradient", "before", "after", *self.state):
                return meaning, self.numbered[parts[2]]
        if parts and parts[2] and parts[1] in self.spellings and self._has_points:
            return "weight", ""  # x₁ may be the first entry, or the whole point after one step
        # dw and gw are the derivative for w, and vw its velocity.
        if (word[0] in "dg" or word[0] in self.state) and len(word) > 1:
            meaning, whose = self._word(word[1:])
            if meaning == "weight":
                return word[0] if word[0] in self.state else "gradient", whose
        return "", ""
