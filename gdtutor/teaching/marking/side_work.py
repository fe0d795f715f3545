"""Right weights at every step confirm the working around them, and so leave fewer doubts."""

from collections import Counter
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from gdtutor.teaching.marking.by_products import ByProducts
from gdtutor.teaching.marking.check import Check
from gdtutor.teaching.marking.headings import meanings_of
from gdtutor.teaching.marking.leftovers import Leftover
from gdtutor.teaching.marking.series import (
    STEPS_BY_HAND,
    TrueSeries,
    WrittenSeries,
    significant_digits,
)
from gdtutor.teaching.marking.vocabulary import words_of
from gdtutor.teaching.marking.wrong_sums import operands_behind

_ROUNDED_ON_THE_WAY = 4  # half units of the last digit


def without_side_work(check: Check, series: TrueSeries) -> Check:
    work = _ConfirmedWork(check, series)
    return replace(check, find_outside=cache(work.doubts)) if work.is_confirmed else check


class _ConfirmedWork:
    def __init__(self, check: Check, series: TrueSeries) -> None:
        self._check, self._series, self._marks = check, series, check.marking.marks
        self._last = self._marks[-1].step if self._marks else 0

    @property
    def is_confirmed(self) -> bool:
        is_short = 0 < self._last <= STEPS_BY_HAND
        return is_short and not self._check.marking.mistakes and self._is_filled("after")

    def doubts(self) -> list[Leftover]:
        return [own for own in self._check.unread_outside if not self._is_side_work(own)]

    def _is_side_work(self, leftover: Leftover) -> bool:
        label, texts = leftover.label, leftover.texts
        stage, _name, is_plain, _is_link = meanings_of([label], self._series.truth)[label]
        if stage == "after":
            are_short = (significant_digits(text) < 2 and not text[-1].isalpha() for text in texts)
            return not is_plain and all(are_short)
        # As the direction does in "−∇f = (−4, −4)", and the point in "the cost at (1.6, 0.6)".
        repeated = ["gradient"] + ["after"] * (not is_plain or "at" in words_of(label))
        # A digit is left over from a formula, unless it may stand for a cell that is missing.
        is_read = self._is_filled(stage) if stage == "gradient" else self._counts["cost"] > 0
        return all(
            self._repeats_a_cell(text, repeated)
            or self._follows_from_its_weights(text, stage)
            or ((is_read or not stage) and (_is_a_digit(text) or self._is_working(text)))
            for text in texts
        )

    def _is_filled(self, stage: str) -> bool:
        return self._counts[stage] == self._last * len(self._series.truth.parameters)

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(mark.stage for mark in self._marks if mark.step or mark.stage == "cost")

    def _repeats_a_cell(self, text: str, stages: list[str]) -> bool:
        cells = WrittenSeries.of([m.text for m in self._marks if m.stage in stages]).values
        return bool((abs(cells) == abs(WrittenSeries.of([text]).values)).any())

    def _follows_from_its_weights(self, text: str, stage: str) -> bool:
        """A derivative or a cost at the rounded weights differs from the true run's."""
        truth = self._series.truth
        texts = {(mark.step, mark.column): mark.text for mark in self._marks}
        values = list[float]()
        for step in range(self._last + 1):
            cells = [texts.get((step, f"after:{name}"), "") for name in truth.parameters]
            w = WrittenSeries.of(cells).values if step else truth.trace.weights[0]
            values += [truth.objective.cost(w)] * (stage != "gradient")
            values += [*truth.objective.gradient(w, truth.batch_rows(step + 1))] * (stage != "cost")
        slack = _ROUNDED_ON_THE_WAY if significant_digits(text) > 2 else 0
        return bool(WrittenSeries.by_hand([text], slack).agrees(np.array(values)).any())

    def _is_working(self, text: str) -> bool:
        """It is of one example, or a right sum turns it into a right cell."""
        run = ByProducts(self._series, range(self._last + 1))
        behind = operands_behind({mark.text for mark in self._marks}, self._check.sheet.text)
        return significant_digits(text) > 2 and (
            text.strip("+-.") in behind or run.include([text], "example", slack=_ROUNDED_ON_THE_WAY)
        )


def _is_a_digit(text: str) -> bool:
    return len(text.strip("-+.")) == 1 or text.strip("-+.")[1:] == ".0"
