"""The numbers and updates of a worked solution that contradict the cells which were found."""

import re
from functools import cached_property

import numpy as np

from gdtutor.descent.step_table import split_column_key
from gdtutor.teaching.marking.by_products import CUT_SHORT
from gdtutor.teaching.marking.look_ahead import look_ahead_weights
from gdtutor.teaching.marking.pasted.equations import Equation
from gdtutor.teaching.marking.series import TrueSeries, WrittenSeries, significant_digits
from gdtutor.teaching.marking.solution_cells import SolutionCells
from gdtutor.teaching.marking.traced.families import (
    FEWEST_DIGITS,
    Place,
    PrintedNumber,
    as_written,
)
from gdtutor.teaching.marking.vocabulary import column_name, names_whole_cost, words_of
from gdtutor.teaching.marking.wrong_sums import intermediate_results

STEPS_IN_A_RECIPE = 9
ROUNDED_ON_THE_WAY = 3  # half units of the last digit


class SolutionDoubts:
    def __init__(self, read: SolutionCells, series: TrueSeries) -> None:
        self._read, self._series = read, series

    def accounts_for(self, text: str) -> bool:
        """Whether the run gives the number, or a sum goes on from it."""
        is_given = any(self._read.run.include([text], stage) for stage in ("", "example"))
        return is_given or text.lstrip("+-") in intermediate_results(self._read.text)

    @cached_property
    def updates(self) -> list[Equation]:
        """In w − α × g = w′, the two weights must follow each other on the run."""
        read = self._read
        truth = self._series.truth

        def is_wrong(own: Equation) -> bool:
            if WrittenSeries.of([own.rate]).values[0] != truth.experiment.rate:
                return False
            before, after = (
                WrittenSeries.by_hand([text], ROUNDED_ON_THE_WAY)
                for text in (own.start, own.result)
            )
            runs = [
                *read.weights.values(),
                *look_ahead_weights(self._series, read.steps),
            ]
            pairs = (before.agrees(w[:-1]) & after.agrees(w[1:]) for w in runs)
            # An average of derivatives, or a prediction, may have the same form.
            is_other = read.run.include([own.result], "" if truth.optimizer.state else "example")
            return not (is_other or any(map(np.any, pairs)))

        return list(filter(is_wrong, read.sums))

    @cached_property
    def numbers(self) -> list[PrintedNumber]:
        return list(filter(self._is_doubtful, self._read.numbers))

    def _is_doubtful(self, number: PrintedNumber) -> bool:
        read = self._read
        item, text, digits = number.item, number.text, significant_digits(number.text)
        stage, name, is_plain, is_link = read.meanings[item.label]
        if is_link or number in read.cells.values() or self._is_a_coefficient(number):
            return False
        if stage == "after" and self._repeats_an_update(number):
            return True
        if self._is_a_late_result(number):
            return False
        is_the_cost = stage == "cost" and not is_plain and names_whole_cost(item.label)
        if is_the_cost and digits >= FEWEST_DIGITS and not self._is_of_an_example(number):
            return not read.run.include([text], "cost")
        is_a_list = len(item.numbers) not in (1, len(read.weights))
        is_side_work = self._is_confirmed(number) and (stage == "after" or is_a_list)
        if is_side_work and any(read.run.include([text], own) for own in ("gradient", "example")):
            return False
        is_missed = stage == "after" and item.label in read.weights and not read.has_every_weight
        if (is_plain or is_missed) and not (item.label == "m" and number.is_whole):  # a count
            name *= len(item.numbers) == 1
            if stage == "after" and name and Place(read.last, f"after:{name}") not in read.cells:
                return not as_written([number]).agrees(read.weights[name][:-1], CUT_SHORT).any()
            if item.label.endswith(" at") and read.run.include([text], "after"):
                return False  # in "the cost at (1, 2)" they are the weights
            return not (read.run.include([text], stage, name) or self._is_of_an_example(number))
        is_beside_a_cell = any(
            own.item is item or column_name(own.item.label) == column_name(item.label) != ""
            for own in read.cells.values()
        )
        is_told = (stage or is_beside_a_cell) and not (number.is_whole or number.overflows)
        is_bare = digits + bool(item.numbers[1:] or not item.label) > FEWEST_DIGITS
        is_bare = is_bare and not number.is_whole and text.rstrip(".") not in read.results
        return bool(is_told or is_bare) and not self.accounts_for(text)

    def _is_a_late_result(self, number: PrintedNumber) -> bool:
        """Whether it is a weight or the cost at a later step that the text names."""
        read = self._read
        series, (stage, name, is_plain, _is_link) = (
            self._series,
            read.meanings[number.item.label],
        )
        lines = [number.line] if number.line.counts else read.lines
        first = max(read.last, STEPS_IN_A_RECIPE)
        counts = [x.number for x in lines if x.number and first < x.number < series.horizon]
        if not (counts and read.has_every_weight):
            return False
        name *= is_plain and not number.item.numbers[1:]
        keys = [f"after:{own}" for own in read.weights if name in ("", own)] + ["cost"]
        keys = [key for key in keys if key.startswith(stage * is_plain)]
        steps, written = np.add.outer(counts, [0, 1]).ravel(), WrittenSeries.of([number.text])
        return any(written.agrees(series.at(key, steps)).any() for key in keys)

    def _is_confirmed(self, number: PrintedNumber) -> bool:
        """Whether all the right weights follow it, so that it may be any part of their working."""
        read = self._read
        names = read.weights if read.has_every_weight else ()
        ends = [read.numbers.index(read.cells[Place(read.last, f"after:{n}")]) for n in names]
        return read.numbers.index(number) < min(ends, default=0)

    def _repeats_an_update(self, number: PrintedNumber) -> bool:
        """As w₂ = 1.8 does w₁ = 1.8, where there is only one weight."""
        weights = (own for place, own in self._read.cells.items() if place.key.startswith("after:"))
        labels = {own.item.label for own in weights if own.text == number.text}
        labels.add(number.item.label)
        are_counted = all(re.fullmatch(r"[^\W\d]+_?[0-9]+", label) for label in labels)
        return len(self._read.weights) == 1 < len(labels) and are_counted

    def _is_of_an_example(self, number: PrintedNumber) -> bool:
        """One example's loss or derivative has the name of the whole one."""
        stage, name, _is_plain, _is_link = self._read.meanings[number.item.label]
        found = (split_column_key(key) for _step, key in self._read.cells)
        has_the_whole = stage != "after" and any(s == stage and name in ("", n) for s, n in found)
        has_the_whole |= stage != "after" and "sum" in words_of(number.item.label)
        return has_the_whole and self._read.run.include([number.text], "example")

    def _is_a_coefficient(self, number: PrintedNumber) -> bool:
        """A short number may be left over from a formula, as ½ is from J = ½ e²."""
        text = re.escape(number.text)
        is_short = significant_digits(number.text) < 2 or number.text == "1/2"
        in_formula = rf"= ?{text} ?(?:[(*×·]|[^\W\d][²^(\d])|[^\W\d][0-9]? [-+] {text}\)"
        return is_short and bool(re.search(in_formula, self._read.text))
