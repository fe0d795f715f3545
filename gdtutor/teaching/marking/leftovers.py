"""Numbers that were not marked. Some are no part of the run, and the others leave a doubt."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdtutor.base.language import _
from gdtutor.descent.step_table import column_key, split_column_key
from gdtutor.teaching.marking.by_products import ByProducts
from gdtutor.teaching.marking.headings import meanings_of
from gdtutor.teaching.marking.matching import ColumnMatcher
from gdtutor.teaching.marking.other_answers import beside_the_weights, other_answers
from gdtutor.teaching.marking.pasted.equations import equations_in
from gdtutor.teaching.marking.readings import TableReading
from gdtutor.teaching.marking.rounding import SINGLE_OVERFLOW
from gdtutor.teaching.marking.series import TrueSeries, WrittenSeries, digits_of
from gdtutor.teaching.marking.traced.families import FEWEST_DIGITS, families
from gdtutor.teaching.marking.traced.following import is_on_the_run
from gdtutor.teaching.marking.traced.tracer import Tracer
from gdtutor.teaching.marking.vocabulary import (
    MEANING,
    is_aside,
    is_vague,
    names_run,
    names_whole_cost,
    words_of,
)
from gdtutor.teaching.marking.written import as_number
from gdtutor.teaching.marking.wrong_sums import intermediate_results, rounding_margins

_UNIX_TIME = re.compile(r"[1-3][0-9]{9}(?:[0-9]{3}|\.[0-9]+)?")
_OPERATOR = re.compile(r"[+*×·^Δ√%]|[\w ]-[\w (]|'{2}")
_FEW_DIGITS, _WORDS_IN_A_NAME, _ROWS_COMPARED = 6, 3, 25


class Leftover(NamedTuple):
    label: str
    texts: list[str]
    is_vector: bool
    is_part: bool  # of a vector or a series whose other numbers were read

    @property
    def digits(self) -> int:
        return digits_of(set(self.texts))


class Leftovers:
    def __init__(self, reading: TableReading, series: TrueSeries, result_step: int) -> None:
        sheet, steps, head = (
            reading.sheet,
            list(reading.steps.values()),
            reading.head(_ROWS_COMPARED),
        )
        self._reading, self._series, self._rows = reading, series, len(steps)
        # A loop that prints every tenth step usually ends ten after its last row.
        following = [2 * last - before for before, last in pairwise(sorted(steps)[-2:])]
        self._last_steps = [result_step, *steps[-1:], *following]
        self._by_products = ByProducts(
            series, [*self._last_steps, *steps[-3:], *head.steps.values()]
        )
        self._names = [heading.partition("[")[0] for heading in sheet.headings]
        labels = (item.label for line in sheet.outside for item in line.items)
        self._meanings = meanings_of({*self._names, *labels}, series.truth)
        cells = (split_column_key(key) for _step, key in head.places)
        filled = Counter(name for stage, name in cells if stage in ("before", "after")).values()
        self._has_weights = len(filled) == len(series.truth.parameters)
        is_even = self._has_weights and 2 * min(filled) >= max(filled)
        self._lacks_a_weight = bool(filled) and not is_even
        # A few short numbers may be on the run by chance, and then vouch for nothing else.
        has_decimals = any(
            _has_decimals(c.text) for c in head.cells if c.column.startswith("after")
        )
        self._is_thin = digits_of(cell.text for cell in head.cells) <= _FEW_DIGITS
        self._is_thin &= not (self._has_weights and has_decimals)

    def doubtful_columns(self, matcher: ColumnMatcher) -> list[int]:
        sheet, keys, names = self._reading.sheet, self._reading.keys, self._names
        read = {name for name, key in zip(names, keys, strict=True) if key not in ("", "step")}
        rows = [sheet.rows[row] for row in self._reading.head(_ROWS_COMPARED).steps]
        # A row that has no checked cell has no step either.
        checked = [at for at, key in enumerate(keys) if key]
        rows += [
            r
            for r in sheet.rows[:_ROWS_COMPARED]
            if not any(as_number(r[at]) for at in checked) and r not in rows
        ]

        def leftover(place: int) -> Leftover:
            texts = [row[place] for row in rows if as_number(row[place])]
            is_vector = "[" in sheet.headings[place] or not names[place]
            return Leftover(names[place], texts, is_vector, is_vector and names[place] in read)

        return [at for at in matcher.free if not keys[at] and self._is_doubtful(leftover(at))]

    def doubtful_outside(self) -> list[Leftover]:
        """Of what a program printed in no row."""
        return (
            list(filter(self._is_doubtful, self._outside())) if self._reading.sheet.outside else []
        )

    def _outside(self) -> Iterator[Leftover]:
        """The numbers that are not on the run either, and are not said to be of something else."""
        lines, series = self._reading.sheet.outside, self._series
        places = Tracer(lines, series).places(self._last_steps)
        found = {number for number, at in places.items() if is_on_the_run(series, number, at)}
        begun = {number.item for number in places}
        others = set(other_answers(lines, self._meanings, series.truth.experiment.rate))
        if self._has_weights:
            others.update(beside_the_weights(lines, self._meanings, series.truth))
        for family in families(lines):
            if left := [n for n in family if n not in found and n.item not in others]:
                item, texts = left[0].item, [number.text for number in left]
                is_part = item.is_part or item in begun or len(left) < len(family)
                yield Leftover(item.label, texts, is_part or len(item.numbers) > 1, is_part)

    def _is_doubtful(self, leftover: Leftover) -> bool:
        label, texts = leftover.label, leftover.texts
        is_named = names_run(label, self._series.truth.parameters)
        is_the_weight = leftover.is_part and self._lacks_a_weight
        if label == _("rows") or is_aside(label) or self._are_past_the_overflow(texts):
            return False
        stage, name, is_plain, is_link = self._meanings[label]
        if self._counts_the_steps(texts) or (
            self._has_weights and (is_link or self._is_working(leftover, stage))
        ):
            return False
        if self._is_no_by_product(leftover):
            return True
        is_a_derivative = is_plain and stage == "gradient"
        if not is_a_derivative and self._is_no_series(texts, is_named and not leftover.is_part):
            return is_the_weight and len(set(texts)) == 1 == self._rows
        if is_the_weight or (self._lacks_a_weight and stage == "after" and len(texts) > 2):
            return True
        if stage == "after" and texts[2:] and not (self._has_weights or _OPERATOR.search(label)):
            return not self._by_products.include(texts, stage)
        if is_a_derivative and leftover.is_part and name:
            return not self._by_products.include(texts, column_key(stage, name))
        if stage and not texts[1:] and self._by_products.include(texts, stage, name):
            return False
        if (not is_plain or (stage == "cost" and leftover.is_vector)) and self._is_an_added_column(
            label, stage
        ):
            return False
        if (
            stage == "cost"
            and "cost" in self._reading.keys
            and not leftover.is_part
            and texts[1:]
            and self._by_products.include(texts, "total")
        ):
            return False
        if is_plain and len(texts) < 2 * self._rows + 2:  # more of them are each of one example
            return not self._by_products.include(texts, stage, "" if leftover.is_vector else name)
        if is_named and (texts[1:] or (stage and not self._only_mentions(label, stage))):
            is_telling = leftover.digits >= FEWEST_DIGITS or is_vague(label) or not stage
            return not (is_telling and self._by_products.include(texts))
        is_in_doubt = self._is_thin and any(map(_has_decimals, texts))
        return (is_in_doubt or self._may_be_missing(leftover)) and not self._are_by_products(texts)

    def _is_no_by_product(self, leftover: Leftover) -> bool:
        """One that is named as the cost, or as a weight that was not found, must be just that."""
        texts, (stage, name, is_plain, _is_link) = leftover.texts, self._meanings[leftover.label]
        is_precise = len(texts) == 1 and leftover.digits >= FEWEST_DIGITS
        is_a_weight = stage == "after" and not self._has_weights
        is_a_weight &= (is_plain and self._is_thin) or bool(name and is_precise)
        is_the_cost = stage == "cost" and is_precise and names_whole_cost(leftover.label)
        is_the_cost &= not (is_plain or self._only_mentions(leftover.label, stage))
        if is_the_cost and "mse" in words_of(leftover.label):  # the run's cost may be half of it
            stage = "total" if self._by_products.include(texts, "total") else stage
        return (is_a_weight or is_the_cost) and not self._by_products.include(texts, stage)

    def _are_by_products(self, texts: list[str]) -> bool:
        """A short number is one of them by chance, which matters if it may be a missing weight."""
        if self._has_weights or not self._is_thin:
            return self._by_products.include(texts)
        stages = ("after", "gradient", "cost", "example")
        return all(any(self._by_products.include([text], s) for s in stages) for text in texts)

    def _are_past_the_overflow(self, texts: list[str]) -> bool:
        """The true run stops where its cost overflows, which a program's weights outlast."""
        are_vast = (abs(WrittenSeries.of(texts).values) > SINGLE_OVERFLOW).all()
        return bool(are_vast and np.isnan(self._series.at("cost", np.array(self._last_steps))[0]))

    def _counts_the_steps(self, texts: list[str]) -> bool:
        steps = self._reading.steps.values()
        counts = {int(text) for text in texts if text.isdecimal() and len(text) < 10}
        shifted = ({count + shift for count in counts} for shift in (0, 1, -1))
        return len(counts) == len(texts) > 2 and any(own.issubset(steps) for own in shifted)

    def _is_working(self, leftover: Leftover, stage: str) -> bool:
        """A total that the next sum goes on from, or a derivative under its weight's name."""
        sums = rounding_margins(self._reading.sheet.text)
        if stage != "after" and all(
            text in sums and self._by_products.include_roughly(text) for text in leftover.texts
        ):
            return bool(leftover.texts)
        if leftover.is_part:
            return False
        if stage != "after":
            return self._intermediate.issuperset(text.lstrip("+-") for text in leftover.texts)
        is_a_sum = all(text in self._results for text in leftover.texts)
        return is_a_sum and self._by_products.include(leftover.texts, "gradient")

    @cached_property
    def _intermediate(self) -> set[str]:
        return intermediate_results(self._reading.sheet.text)

    @cached_property
    def _results(self) -> set[str]:
        return {own.result.rstrip(".") for own in equations_in(self._reading.sheet.text)}

    def _is_an_added_column(self, heading: str, stage: str) -> bool:
        """Of a table that has all its weights: a formula, or more words on what was read."""
        read = {
            split_column_key(key)[0].replace("before", "after") for key in self._reading.keys if key
        }
        is_formula = bool(_OPERATOR.search(heading)) and (stage != "cost" or "%" in heading)
        return (
            self._has_weights
            and not self._reading.sheet.is_printed
            and (stage in read or is_formula)
        )

    def _only_mentions(self, label: str, stage: str) -> bool:
        """A sentence with a word of the run is of something else, if most of its words are."""
        unknown = [word for word in words_of(label) if len(word) > 2 and word not in MEANING]
        is_read = stage == "gradient" or (stage == "cost" and "cost" in self._reading.keys)
        return is_read and len(unknown) >= _WORDS_IN_A_NAME

    def _may_be_missing(self, leftover: Leftover) -> bool:
        """An unknown name may be that of what was not found, but a sentence is no name."""
        if leftover.is_part:
            return True
        # Two words over vectors are headings, as of the data.
        words = len(words_of(leftover.label)) + leftover.is_vector
        if words >= _WORDS_IN_A_NAME and self._reading.sheet.is_printed:
            return False
        if len(leftover.texts) >= max(min(self._rows, 3), 2):
            return not (self._has_weights and "cost" in self._reading.keys)
        return not self._has_weights and self._rows < 3 and leftover.digits > 1

    def _is_no_series(self, texts: list[str], is_named: bool) -> bool:
        """Whether the numbers are a count, a size, a setting or a clock's."""
        numbers = [cell.value for text in texts if (cell := as_number(text))]
        experiment = self._series.truth.experiment
        if set(numbers) in ({experiment.rate}, {experiment.beta}):
            return True
        if not all(text.strip("-+.").isdecimal() for text in texts):
            return all(map(_UNIX_TIME.fullmatch, texts))
        if is_named:
            return len(texts) < 3 and len(set(texts)) < 2
        gaps = {b - a for a, b in pairwise(numbers)}
        is_steady = (len(gaps) == 1 and min(gaps) >= 0) or all(map(_UNIX_TIME.fullmatch, texts))
        return is_steady or not len(texts) == self._rows > 2


def _has_decimals(text: str) -> bool:
    return bool((cell := as_number(text)) and cell.decimals and cell.decimals > 0)
