"""A run's columns as arrays, to compare many written numbers with at once."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdtutor.base.arrays import Floats, Indices
from gdtutor.base.cache import CachedPerObject
from gdtutor.base.progress import Progress
from gdtutor.descent.descent import Descent
from gdtutor.teaching.marking.columns import full_table
from gdtutor.teaching.marking.rounding import (
    MOST_DRIFTING_STEPS,
    SINGLE_OVERFLOW,
    SINGLE_PRECISION,
    drift_size,
)
from gdtutor.teaching.marking.written import as_number

MOST_COLUMNS = 80
SMALL_CHANCE = 0.02
STEPS_BY_HAND = 20
_SEARCH_WORK = 400_000_000  # in multiplications: about 20,000 steps of a small problem


class WrittenSeries(NamedTuple):
    """A cell that holds no number has a margin of nan, and agrees with nothing."""

    values: Floats
    margins: Floats  # the most that rounding can have moved each

    @classmethod
    def of(cls, texts: Sequence[str]) -> "WrittenSeries":
        values, margins = np.array([*map(_value_and_margin, texts)], float).reshape(-1, 2).T
        # 1 for 0.6 is no rounding.
        return cls(values, np.where(margins > 0.01, np.fmin(margins, 0.1 * abs(values)), margins))

    @classmethod
    def by_hand(cls, texts: Sequence[str], slack: float) -> "WrittenSeries":
        """With wider margins, except for one digit, which would then agree with too much."""
        values, margins = cls.of(texts)
        return cls(values, margins * [slack if significant_digits(t) > 1 else 1 for t in texts])

    @property
    @np.errstate(all="ignore")
    def may_be_single(self) -> NDArray[np.bool_]:
        """Whether each can be a 32-bit number, as it was printed."""
        return abs(self.values.astype(np.float32) - self.values) <= 2 * self.margins

    @np.errstate(all="ignore")
    def agrees(
        self, true: Floats, slack: float = 1, precision: float = SINGLE_PRECISION
    ) -> NDArray[np.bool_]:
        allowed = slack * (self.margins + precision * abs(true)) + 1e-12
        overflows = np.isnan(self.values) & (self.margins == 0) & ~(abs(true) < SINGLE_OVERFLOW)
        return np.asarray((abs(self.values - true) <= allowed) & np.isfinite(true) | overflows)


def _value_and_margin(text: str) -> tuple[float, float]:
    whole, _point, decimals = text.removeprefix("-").partition(".")
    if whole.isdecimal() and decimals.isdecimal() and text.isascii() and len(text) < 100:
        return float(text), 0.5 * 10.0 ** -len(decimals)  # most of a long log's cells, quickly
    cell = as_number(text) if text else None
    return (cell.value, cell.half_unit) if cell else (math.nan, math.nan)


@CachedPerObject
def _first_steps(_truth: Descent) -> dict[Hashable, int | None]:
    """Each reading and layout of a text looks for much the same numbers."""
    return {}


class TrueSeries:
    def __init__(self, truth: Descent, progress: Progress) -> None:
        self.truth, self.progress, self.table = truth, progress, full_table(truth)
        self.horizon = min(_SEARCH_WORK // truth.work, truth.most_steps - 2)  # of a search
        # A program may count its steps or its epochs.
        self.strides = sorted({1, truth.batches.per_epoch if truth.batches else 1})

    @np.errstate(all="ignore")
    def at(self, key: str, steps: Indices) -> Floats:
        """A column after each of these steps. It is nan past the run's end."""
        trace = self.truth.trace
        if (last := int(steps.max(initial=0))) > trace.last:
            self.truth.advance(min(last, self.truth.most_steps), progress=self.progress)
        known = np.minimum(np.maximum(steps, 0), trace.last)
        if key in ("cost", "validation"):
            values = (trace.costs if key == "cost" else trace.validation_costs)[known]
        else:
            values = self.table.numbers(self.table.by_key[key], known)
        return np.where(steps > trace.last, math.nan, values)

    @np.errstate(all="ignore")
    def agrees(
        self, written: WrittenSeries, key: str, steps: Indices, drifts: bool = True
    ) -> NDArray[np.bool_]:
        """As far as a program's own rounding allows, which builds up over its steps."""
        true = self.at(key, steps)
        if not drifts:
            return written.agrees(true, precision=0)
        size = drift_size(true, self.at(key, np.array([int(key != "cost")])), key == "cost")
        drift = SINGLE_PRECISION * size * np.minimum(steps, MOST_DRIFTING_STEPS) / 5
        drift = drift * written.may_be_single
        # The run stops where its cost overflows, which a program's weights outlast.
        is_past = (steps > self.truth.trace.last) & (abs(written.values) > SINGLE_OVERFLOW)
        exists = steps >= key.startswith("gradient:")  # the start has no derivative
        return (written.agrees(true) | (abs(written.values - true) < drift) | is_past) & exists

    def first_step(
        self,
        cells: Sequence[tuple[Sequence[str], str]],
        first: int,
        last: int,
        shifts: Sequence[int] = (),
    ) -> int | None:
        """The first at which each text agrees with one of its columns, so many steps on."""
        asked, known = (str(cells), first, last, *shifts), _first_steps(self.truth)
        if asked not in known:
            known[asked] = self._first_step(cells, first, last, shifts)
        return known[asked]

    def _first_step(
        self,
        cells: Sequence[tuple[Sequence[str], str]],
        first: int,
        last: int,
        shifts: Sequence[int],
    ) -> int | None:
        def agreeing(steps: Indices, drifts: bool) -> NDArray[np.bool_]:
            found = np.ones(len(steps), bool)
            for (keys, text), shift in zip(cells, chain(shifts, repeat(0)), strict=False):
                written = WrittenSeries.of([text])
                found &= np.any([self.agrees(written, k, steps + shift, drifts) for k in keys], 0)
                if not found.any():
                    break
            return found

        for steps in self._stretches(first, last) if cells else ():
            if (found := agreeing(steps, True)).any():
                # Of the steps that 32-bit numbers could be from, one may agree to the last digit.
                steps = np.arange(near := int(steps[found.argmax()]), min(2 * near + 9, last) + 1)
                return int(steps[agreeing(steps, False).argmax()])
        return None

    @cached_property
    def last_searched(self) -> int:
        """The horizon, unless the run stops or settles sooner."""
        return max((int(steps[-1]) for steps in self._stretches(0, self.horizon)), default=0)

    def _stretches(self, first: int, last: int) -> Iterator[Indices]:
        """Ever longer ones, until the run stops or settles, so that no later step is new."""
        truth = self.truth
        while first <= last:
            end = min(4 * first + 100, last)
            yield np.arange(first, end + 1)
            weights = truth.advance(
                min(end, truth.most_steps), progress=self.progress
            ).trace.weights
            is_settled = np.allclose(weights[: end + 1][-2:], weights[: end + 1][-1:], 1e-13, 1e-30)
            if end > truth.trace.last or (is_settled and not truth.batches):
                return
            first = end + 1

    def is_telling(self, text: str, keys: Sequence[str]) -> bool:
        """Whether a number is in one of these columns, and too precise to be there by chance."""
        written, chances = WrittenSeries.of([text]), []
        for key in keys:
            step = self.first_step([([key], text)], 0, self.horizon)
            if step is not None and written.agrees(self.at(key, np.array([step]))).all():
                chances.append(self.chance(key, step, written.margins[0]))
        return (
            significant_digits(text.rstrip("0")) >= 4
            and min(chances, default=1) < SMALL_CHANCE / 10
        )

    @np.errstate(all="ignore")
    def chance(self, key: str, step: int, margin: float) -> float:
        """That a number of this precision would meet one of a column's, near this step."""
        here, following = self.at(key, step + np.arange(2))
        if not abs(here) < SINGLE_OVERFLOW:
            return 0.0
        width = 2 * (margin + SINGLE_PRECISION * abs(here))
        return float(np.fmin(width / abs(following - here), 1))

    @cached_property
    def main_keys(self) -> list[str]:
        """The weights, the cost and the derivatives."""
        columns = self.table.columns
        keys = [c.key for role in ("after", "cost", "gradient") for c in columns if c.role == role]
        return keys[:MOST_COLUMNS]


def significant_digits(text: str) -> int:
    return sum(map(str.isdigit, text.lower().partition("e")[0].lstrip("-−+0.")))


def digits_of(texts: Iterable[str]) -> int:
    return sum(map(significant_digits, texts))
