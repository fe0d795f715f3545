"""The sums that a learner wrote out, such as 0 − 0.1 × (−6) = 0.6, each with its own result."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from gdtutor.teaching.marking.pasted.numbers_in_text import PLAIN

_MOST_CHARACTERS, _LONGEST_SUM = 20_000, 300

_EQUALS = re.compile(r"[≈≒←]|:=")
_BREAK_IN_A_SUM = re.compile(r"\n[>\s]*(?==[^=>])|(?<=[-+*×·/=])[ ]*\n")
_SAME_NAME_BELOW = re.compile(
    r"(?m)^ *+((?P<name>[^=\n]{1,20}?) ?=(?:[^\n]*=)?(?P<last>[^=\n]++))\n+ *(?P=name) ?="
)
_CLAUSE_END = re.compile(r"[\n|;:，；。、→⇒]|[-=]>|[<>!=]=|[,.](?=\s)|(?P<bracket>[(\[{}\])])")
_ARITHMETIC = re.compile(r"(?:[-+*×·/÷^√²³½(){}\[\]0-9., ]|\b(?:sqrt|exp|ln|e|x)\b|[0-9]e[-+0-9])+")
_OPERATION = re.compile(r"[0-9)\]}²³] *(?:[*×·/÷^²³(x]|(?<!e)[-+])|[√½]|sqrt|exp|ln")
_VECTOR = re.compile(r"[(\[]([^()\[\],]+(?:,[^()\[\],]+)+)[)\]]")
_DOT_PRODUCT = re.compile(rf"{_VECTOR.pattern} ?· ?{_VECTOR.pattern}")
_RESULT = re.compile(
    rf"(?:{_VECTOR.pattern}|(?P<number>{PLAIN}(?:,[0-9]+)*(?:\.[0-9]+)?))"
    r"(?=\.*$|\.* +(?![-+*×·/÷^x%0-9]|[(\[][-0-9]))"
)
_UPDATE = re.compile(r"\(?(?P<start>-?[0-9.,]+)\)? ?[-+] ?(?:\(?(?P<rate>[0-9.,]+)\)? ?[(×*·])?")
_WORDS_BEFORE = re.compile(
    r".*(?:\b(?:is|was|be|becomes|gives|get|to|from|and|so|then|es|est|ist"
    r"|MSE|[Ll]oss|[Cc]ost) |[为是]) ?(?=-?[0-9(])"
)
_LITERAL = re.compile(r"[0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?")


class Equation(NamedTuple):
    working: str
    result: str
    following: str  # any working between the two

    @property
    def operands(self) -> list[str]:
        return _LITERAL.findall(self.working)

    @property
    def start(self) -> str:
        """The w, if it has the form w − …"""
        return parts["start"] if (parts := _UPDATE.match(self.working)) else ""

    @property
    def rate(self) -> str:
        """The α, if it has the form w − α × g."""
        return parts["rate"] or "" if (parts := _UPDATE.match(self.working)) else ""


def equations_in(text: str) -> Iterator[Equation]:
    """Those whose working is all numbers. A sum of vectors gives one for each entry."""
    text = _BREAK_IN_A_SUM.sub(" ", _EQUALS.sub("=", text[:_MOST_CHARACTERS]))
    while (joined := _SAME_NAME_BELOW.sub(_joined, text)) != text:
        text = joined
    for clause in _clauses(text):
        workings: list[str] = []
        for side in (side.strip() for side in clause.split("=")):
            result = _RESULT.match(side)
            if workings and result and not re.search(r"[0-9)] [-+] ", result[0]):
                for working, following in zip(workings, [*workings[1:], ""], strict=True):
                    yield from _by_entry(working, result, following)
                workings, side = [], side[result.end() :] * bool(_WORDS_BEFORE.match(side))
            side = _WORDS_BEFORE.sub("", side[-2 * _LONGEST_SUM :])
            workings = [*workings, side] if _is_working(side) else []


def _joined(lines: re.Match[str]) -> str:
    """A sum goes on in "w = 0 + 0.6" and then "w = 0.6", if it has no result yet."""
    return f"{lines[1]} =" if _is_working(lines["last"].strip()) else lines[0]


def _clauses(text: str) -> Iterator[str]:
    start = depth = 0
    for end in _CLAUSE_END.finditer(text + "\n"):
        if end["bracket"]:
            depth = max(depth + (1 if end[0] in "([{" else -1), 0)
        elif not (depth and end[0] == ","):
            # A sign in front may be a list's dash, or may go on from the line above.
            yield re.sub(r"^[>\s]*[-*+] ", "?", text[start : end.start()])
            start, depth = end.end(), 0


def _is_working(side: str) -> bool:
    is_short = len(side) <= _LONGEST_SUM
    return bool(is_short and _ARITHMETIC.fullmatch(side) and _OPERATION.search(side))


def _by_entry(working: str, result: re.Match[str], following: str) -> Iterator[Equation]:
    if result["number"]:
        working = _DOT_PRODUCT.sub(_multiplied_out, working)
    vectors = [vector.split(",") for vector in _VECTOR.findall(working)]
    if result["number"]:
        yield from [Equation(working, result["number"], following)] * (not vectors)
    elif len(own := _entries(working)) == len(result[1].split(",")):
        for part, entry in zip(own, result[1].split(","), strict=True):
            yield from [Equation(part, entry.strip(), "")] * _is_working(part)
    elif {len(vector) for vector in vectors} == {len(entries := result[1].split(","))}:
        template = _VECTOR.sub("(%s)", working)
        for entry, *operands in zip(entries, *vectors, strict=True) if "," not in template else ():
            yield Equation(template % tuple(map(str.strip, operands)), entry.strip(), "")


def _multiplied_out(product: re.Match[str]) -> str:
    left, right = (vector.split(", ") for vector in product.groups())
    terms = " + ".join(f"({a}) × ({b})" for a, b in zip(left, right, strict=False))
    return f"({terms})" if len(left) == len(right) > 1 else product[0]


def _entries(working: str) -> list[str]:
    """Of a vector whose entries are sums with brackets of their own. Empty if it is not one."""
    depths = list(accumulate((sign in "([{") - (sign in "}])") for sign in working))
    if working[0] not in "([" or 0 in depths[:-1]:
        return []
    cuts = [at for at, sign in enumerate(working) if sign == "," and depths[at] == 1]
    return [working[a + 1 : b].strip() for a, b in pairwise([0, *cuts, len(working) - 1])]


def with_names(working: str) -> tuple[str, list[str]]:
    """With a name in place of each operand, and those names."""
    first, *others = _LITERAL.split(working)
    names = [f"n{at}" for at in range(len(others))]
    return first + "".join(f"({n}){rest}" for n, rest in zip(names, others, strict=True)), names
