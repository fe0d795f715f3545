"""A solution that is worked in sums and sentences, and so has no rows.

Right new weights confirm the working that led to them. So once those are found, it looks only
for numbers that contradict them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from gdtutor.base.arrays import Floats
from gdtutor.descent.step_table import column_key, split_column_key
from gdtutor.teaching.marking.by_products import CUT_SHORT, ByProducts
from gdtutor.teaching.marking.check import Check
from gdtutor.teaching.marking.choosing import ReadingChooser
from gdtutor.teaching.marking.leftovers import Leftover
from gdtutor.teaching.marking.look_ahead import look_ahead_weights
from gdtutor.teaching.marking.marks import Mark
from gdtutor.teaching.marking.pasted.equations import Equation
from gdtutor.teaching.marking.series import WrittenSeries, significant_digits
from gdtutor.teaching.marking.sheet import Sheet
from gdtutor.teaching.marking.side_work import without_side_work
from gdtutor.teaching.marking.solution_cells import SolutionCells
from gdtutor.teaching.marking.traced.families import (
    FEWEST_DIGITS,
    Place,
    PrintedNumber,
    as_written,
    left_over,
)
from gdtutor.teaching.marking.vocabulary import column_name, names_whole_cost, words_of
from gdtutor.teaching.marking.wrong_sums import intermediate_results

_STEPS_IN_A_RECIPE = 9
_ROUNDED_ON_THE_WAY = 3  # half units of the last digit


class WorkedSolution:
    def __init__(self, chooser: ReadingChooser) -> None:
        self._series, self._text = chooser.series, chooser.sheet.text
        self._read = read = SolutionCells(self._text, self._series)
        self._numbers, self._meanings, self._cells = read.numbers, read.meanings, read.cells
        self._last = max((place.step for place in self._cells), default=0)
        self._steps = np.arange(self._last + 2)
        self._run = ByProducts(self._series, range(self._last + 1))

    def layout(self, with_slips: bool) -> tuple[Sheet, list[str]] | None:
        """The cells that are on the run, with their keys. None if they show no step."""
        cells = dict(self._cells)
        if with_slips and self._read.is_small:
            cells |= [*self._slipped_weights(), *self._slipped_cost(), *self._late_results()]
        if not cells:
            return None
        keys = [own for own in self._series.main_keys if any(key == own for _t, key in cells)]
        texts = {place: number.text for place, number in cells.items()}
        steps = sorted({place.step for place in cells})
        rows = [[str(t), *(texts.get(Place(t, key), "") for key in keys)] for t in steps]
        return Sheet(["step", *[""] * len(keys)], rows, self._text, self._read.lines), [
            "step",
            *keys,
        ]

    def with_the_rest(self, check: Check) -> Check:
        """With the numbers that are in no cell, and the doubts that they leave."""
        known = [number for number in self._numbers if self.accounts_for(number.text)]
        sheet = replace(check.sheet, outside=left_over(self._read.lines, known))
        doubts = [Leftover(own.working, [own.result], False, False) for own in self._wrong_updates]
        doubts += [Leftover(n.item.label, [n.text], False, False) for n in self._doubtful]
        reading = replace(check.reading, sheet=sheet)
        check = replace(check, reading=reading, find_outside=lambda: doubts)
        return without_side_work(check, self._series)

    @property
    def accounts_for_all(self) -> bool:
        """But for whole numbers under words that are not the run's."""
        sizes = (n for n in self._numbers if n.is_whole and n.item.label and not self._stage(n))
        others = set(self._numbers).difference(sizes)
        return bool(self._cells) and all(self.accounts_for(number.text) for number in others)

    @property
    def has_sums(self) -> bool:
        return bool(self._read.sums)

    @property
    def has_every_weight(self) -> bool:
        return all(Place(self._last, f"after:{name}") in self._cells for name in self._weights)

    def has_found(self, mark: Mark) -> bool:
        """Whether the cell was filled only because a number is near the true one."""
        found = ((place.key, number.text) for place, number in self._cells.items())
        return Place(mark.step, mark.column) in self._cells or (mark.column, mark.text) in found

    def is_a_result(self, mark: Mark) -> bool:
        return mark.text.rstrip(".") in self._read.results

    def accounts_for(self, text: str) -> bool:
        """Whether the run gives the number, or a sum goes on from it."""
        is_given = any(self._run.include([text], stage) for stage in ("", "example"))
        return is_given or text.lstrip("+-") in intermediate_results(self._text)

    def _slipped_weights(self) -> Iterator[tuple[Place, PrintedNumber]]:
        """The result of an update belongs after the weight that it starts from."""
        truth = self._series.truth
        by_text = {n.text.rstrip("."): n for n in (*self._numbers, *self._doubtful)}
        for own in self._read.sums if not truth.optimizer.state else ():
            if not (own.start and (number := by_text.get(own.result.rstrip(".")))):
                continue
            stage, name, is_plain, _is_link = self._meanings[number.item.label]
            is_a_weight = stage == "after" or not number.item.label
            is_off = self._last and is_plain and number in self._doubtful
            if not (is_a_weight and (is_off or own in self._wrong_updates)):
                continue
            names = [name] if name and not number.item.numbers[1:] else truth.parameters
            places = [
                Place(step + 1, f"after:{whose}")
                for step, whose in product(range(self._last + 1), names)
                if WrittenSeries.of([own.start]).agrees(self._weights[whose][step]).all()
            ]
            empty = [place for place in places if place not in self._cells]
            if len({place.key for place in empty}) == 1:
                yield empty[0], number

    def _slipped_cost(self) -> Iterator[tuple[Place, PrintedNumber]]:
        """The one doubtful number, if it is a cost before all the cells or after them."""
        if not self._last or len(self._doubtful) != 1:
            return
        number, series = self._doubtful[0], self._series
        at = self._numbers.index(number)
        order = [self._numbers.index(n) for place, n in self._cells.items() if place.step]
        place = Place(0 if at < min(order) else self._last, "cost")
        is_clear = not (min(order) < at < max(order) or place in self._cells or number.is_whole)
        is_later = series.first_step([(["cost"], number.text)], 0, series.horizon) is not None
        is_later |= place.step > 0 and bool(number.line.counts)
        if self._stage(number) == "cost" and is_clear and not is_later:
            yield place, number

    def _late_results(self) -> Iterator[tuple[Place, PrintedNumber]]:
        """Those that give their own step, as in "after 100 steps, w = 2.9"."""
        for number in self._doubtful if self._last else ():
            stage, name, is_plain, _is_link = self._meanings[number.item.label]
            step, key = number.line.number or 0, column_key(stage, name) if name else stage
            is_one_cell = is_plain and not number.item.numbers[1:] and key in self._series.main_keys
            if is_one_cell and max(self._last, _STEPS_IN_A_RECIPE) < step < self._series.horizon:
                near = self._series.at(key, step + np.arange(-1, 2))
                if not WrittenSeries.by_hand([number.text], _ROUNDED_ON_THE_WAY).agrees(near).any():
                    yield Place(step, key), number

    def _stage(self, number: PrintedNumber) -> str:
        return self._meanings[number.item.label].stage

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        names = self._series.truth.parameters
        return {name: self._series.at(f"after:{name}", self._steps) for name in names}

    @cached_property
    def _wrong_updates(self) -> list[Equation]:
        """In w − α × g = w′, the two weights must follow each other on the run."""
        truth = self._series.truth

        def is_wrong(own: Equation) -> bool:
            if WrittenSeries.of([own.rate]).values[0] != truth.experiment.rate:
                return False
            before, after = (
                WrittenSeries.by_hand([text], _ROUNDED_ON_THE_WAY)
                for text in (own.start, own.result)
            )
            runs = [*self._weights.values(), *look_ahead_weights(self._series, self._steps)]
            pairs = (before.agrees(w[:-1]) & after.agrees(w[1:]) for w in runs)
            # An average of derivatives, or a prediction, may have the same form.
            is_other = self._run.include([own.result], "" if truth.optimizer.state else "example")
            return not (is_other or any(map(np.any, pairs)))

        return list(filter(is_wrong, self._read.sums))

    @cached_property
    def _doubtful(self) -> list[PrintedNumber]:
        return list(filter(self._is_doubtful, self._numbers))

    def _is_doubtful(self, number: PrintedNumber) -> bool:
        item, text, digits = number.item, number.text, significant_digits(number.text)
        stage, name, is_plain, is_link = self._meanings[item.label]
        if is_link or number in self._cells.values() or self._is_a_coefficient(number):
            return False
        if stage == "after" and self._repeats_an_update(number):
            return True
        if self._is_a_late_result(number):
            return False
        is_the_cost = stage == "cost" and not is_plain and names_whole_cost(item.label)
        if is_the_cost and digits >= FEWEST_DIGITS and not self._is_of_an_example(number):
            return not self._run.include([text], "cost")
        is_a_list = len(item.numbers) not in (1, len(self._weights))
        is_side_work = self._is_confirmed(number) and (stage == "after" or is_a_list)
        if is_side_work and any(self._run.include([text], own) for own in ("gradient", "example")):
            return False
        is_missed = stage == "after" and item.label in self._weights and not self.has_every_weight
        if (is_plain or is_missed) and not (item.label == "m" and number.is_whole):  # a count
            name *= len(item.numbers) == 1
            if stage == "after" and name and Place(self._last, f"after:{name}") not in self._cells:
                return not as_written([number]).agrees(self._weights[name][:-1], CUT_SHORT).any()
            if item.label.endswith(" at") and self._run.include([text], "after"):
                return False  # in "the cost at (1, 2)" they are the weights
            return not (self._run.include([text], stage, name) or self._is_of_an_example(number))
        is_beside_a_cell = any(
            own.item is item or column_name(own.item.label) == column_name(item.label) != ""
            for own in self._cells.values()
        )
        is_told = (stage or is_beside_a_cell) and not (number.is_whole or number.overflows)
        is_bare = digits + bool(item.numbers[1:] or not item.label) > FEWEST_DIGITS
        is_bare = is_bare and not number.is_whole and text.rstrip(".") not in self._read.results
        return bool(is_told or is_bare) and not self.accounts_for(text)

    def _is_a_late_result(self, number: PrintedNumber) -> bool:
        """Whether it is a weight or the cost at a later step that the text names."""
        series, (stage, name, is_plain, _is_link) = self._series, self._meanings[number.item.label]
        lines = [number.line] if number.line.counts else self._read.lines
        first = max(self._last, _STEPS_IN_A_RECIPE)
        counts = [x.number for x in lines if x.number and first < x.number < series.horizon]
        if not (counts and self.has_every_weight):
            return False
        name *= is_plain and not number.item.numbers[1:]
        keys = [f"after:{own}" for own in self._weights if name in ("", own)] + ["cost"]
        keys = [key for key in keys if key.startswith(stage * is_plain)]
        steps, written = np.add.outer(counts, [0, 1]).ravel(), WrittenSeries.of([number.text])
        return any(written.agrees(series.at(key, steps)).any() for key in keys)

    def _is_confirmed(self, number: PrintedNumber) -> bool:
        """Whether all the right weights follow it, so that it may be any part of their working."""
        names = self._weights if self.has_every_weight else ()
        ends = [self._numbers.index(self._cells[Place(self._last, f"after:{n}")]) for n in names]
        return self._numbers.index(number) < min(ends, default=0)

    def _repeats_an_update(self, number: PrintedNumber) -> bool:
        """As w₂ = 1.8 does w₁ = 1.8, where there is only one weight."""
        weights = (own for place, own in self._cells.items() if place.key.startswith("after:"))
        labels = {own.item.label for own in weights if own.text == number.text}
        labels.add(number.item.label)
        are_counted = all(re.fullmatch(r"[^\W\d]+_?[0-9]+", label) for label in labels)
        return len(self._weights) == 1 < len(labels) and are_counted

    def _is_of_an_example(self, number: PrintedNumber) -> bool:
        """One example's loss or derivative has the name of the whole one."""
        stage, name, _is_plain, _is_link = self._meanings[number.item.label]
        found = (split_column_key(key) for _step, key in self._cells)
        has_the_whole = stage != "after" and any(s == stage and name in ("", n) for s, n in found)
        has_the_whole |= stage != "after" and "sum" in words_of(number.item.label)
        return has_the_whole and self._run.include([number.text], "example")

    def _is_a_coefficient(self, number: PrintedNumber) -> bool:
        """A short number may be left over from a formula, as ½ is from J = ½ e²."""
        text = re.escape(number.text)
        is_short = significant_digits(number.text) < 2 or number.text == "1/2"
        in_formula = rf"= ?{text} ?(?:[(*×·]|[^\W\d][²^(\d])|[^\W\d][0-9]? [-+] {text}\)"
        return is_short and bool(re.search(in_formula, self._text))
