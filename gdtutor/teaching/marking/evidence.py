"""What a column's own numbers show it to be, beside the true run. Its first rows are enough."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from gdtutor.base.arrays import Indices
from gdtutor.teaching.marking.by_products import ByProducts
from gdtutor.teaching.marking.readings import LAST_STEP
from gdtutor.teaching.marking.rounding import SINGLE_DIFFERENCE
from gdtutor.teaching.marking.series import TrueSeries, WrittenSeries
from gdtutor.teaching.marking.sheet import Sheet
from gdtutor.teaching.marking.written import as_number

WHOLE = re.compile(r"([0-9]{1,9})(?:\.0*|[:)]|/[0-9]+)?")

_ROWS_COMPARED, _STEPS_COMPARED = 12, 1_000


class ColumnEvidence:
    """`lone_step` is the step that a last row is, if it gives none."""

    def __init__(self, sheet: Sheet, series: TrueSeries, lone_step: int) -> None:
        self.counter: int | None = None  # the column that numbers the rows
        self._head, self._series, self._lone_step = sheet.rows[:_ROWS_COMPARED], series, lone_step

    def texts(self, place: int) -> list[str]:
        return [row[place] for row in self._head]

    def counts(self, place: int) -> list[int]:
        """Its numbers, if most rows have one and they are whole and rise."""
        texts = [text for text in self.texts(place) if as_number(text)]
        counts = [int(whole[1]) for text in texts if (whole := WHOLE.fullmatch(text))]
        is_whole = len(counts) == len(texts) > len(self._head) / 2
        return counts if is_whole and all(a < b for a, b in pairwise(counts)) else []

    def agreement(self, place: int, key: str, is_precise_enough: bool) -> float:
        """How many of its cells follow one of the run's columns, if that is no chance.

        Most of them must, or else one of many digits, where that `is_precise_enough`.
        """
        written, true = self._written(place), self._series.at(key, self._steps)
        if key.startswith(("gradient:", "example:")):
            true = np.vstack([true, -true])
        telling = abs(written.values) > 3 * written.margins
        agreed = written.agrees(true, 2, SINGLE_DIFFERENCE) & telling
        telling &= np.isfinite(true).any(axis=0)  # a program's weights outlast the true run
        count = int(agreed.sum(axis=1).max())
        is_negated = count > int(agreed[: len(self._steps)].sum(axis=1).max())
        is_precise = (agreed & (written.margins < 1e-3 * abs(written.values))).any()
        is_no_chance = (is_precise and is_precise_enough) or 2 * count > max(telling.sum(), 2)
        return (count - is_negated / 2) * bool(is_no_chance)  # a length fits such a column better

    def is_by_product(self, place: int) -> bool:
        return ByProducts(self._series, np.unique(self._steps).tolist()).include(self.texts(place))

    @np.errstate(all="ignore")
    def has_own_cost(self, keys: Sequence[str]) -> bool:
        """Whether a last row's cost is about that of its weights, as it is from any start."""
        truth, row = self._series.truth, dict(zip(keys, self._head[-1], strict=True))
        texts = [row.get(key, "") for key in ("cost", *(f"after:{n}" for n in truth.parameters))]
        cost, *w = WrittenSeries.of(texts).values
        return bool(
            np.isfinite(w).all() and abs(truth.objective.cost(np.array(w)) - cost) < abs(cost) / 10
        )

    def is_move(self, place: int, key: str) -> bool:
        """Whether it is α times this derivative."""
        rate = self._series.truth.experiment.rate
        moves = rate * self._series.at(key, self._steps)
        agreed = self._written(place).agrees(np.vstack([moves, -moves]), 2)
        return rate != 1 and bool(agreed.all(axis=1).any())

    def repeats(self, place: int, other: int) -> bool:
        pairs = zip(self.texts(place), self.texts(other), strict=True)
        cells = ((as_number(a), as_number(b)) for a, b in pairs)
        same = [math.isclose(a.value, b.value) for a, b in cells if a and b]
        return bool(same) and all(same)

    def _written(self, place: int) -> WrittenSeries:
        """A column of single digits is of counts or classes, unless they are exactly right."""
        written = WrittenSeries.of(texts := self.texts(place)[: self._steps.shape[1]])
        are_digits = all(len(text) < 2 for text in texts)
        return written._replace(margins=written.margins * (not are_digits))

    @cached_property
    def _steps(self) -> Indices:
        """The steps that the rows may be, one row of them for each way to count."""
        labels = [""] * len(self._head) if self.counter is None else self.texts(self.counter)
        numbers: list[int] = []
        for whole in map(WHOLE.fullmatch, labels):
            numbers.append(int(whole[1]) if whole else numbers[-1] + 1 if numbers else 0)
        per_epoch = self._series.strides[-1]
        is_near = [place < 2 or n * per_epoch <= _STEPS_COMPARED for place, n in enumerate(numbers)]
        counts = np.array(numbers[: [*is_near, False].index(False)])
        shifts = list(product(self._series.strides, (-1, 0, 1, 2)))
        ways = [(counts + shift) * stride for stride, shift in shifts]
        if not WHOLE.fullmatch(labels[-1]):
            ends = [self._lone_step * stride + shift for stride, shift in shifts]
            ways += [np.where(counts == numbers[-1], end, counts) for end in ends]
        furthest = min(max(self._series.horizon, numbers[0] + 2, self._lone_step + 2), LAST_STEP)
        return np.where(np.array(ways) > furthest, 0, ways).clip(0)
