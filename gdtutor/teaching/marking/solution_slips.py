"""The cells that a worked solution's wrong numbers are meant for, where that is clear."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from gdtutor.descent.step_table import column_key
from gdtutor.teaching.marking.by_products import CUT_SHORT
from gdtutor.teaching.marking.series import (
    STEPS_BY_HAND,
    TrueSeries,
    WrittenSeries,
    significant_digits,
)
from gdtutor.teaching.marking.solution_cells import SolutionCells
from gdtutor.teaching.marking.solution_doubts import (
    ROUNDED_ON_THE_WAY,
    STEPS_IN_A_RECIPE,
    SolutionDoubts,
)
from gdtutor.teaching.marking.traced.families import Place, PrintedNumber, as_written
from gdtutor.teaching.marking.vocabulary import names_end, says, words_of

_MOVES = 2.1  # from the true weight, which allows for a wrong sign


class SolutionSlips:
    def __init__(self, read: SolutionCells, doubts: SolutionDoubts, series: TrueSeries) -> None:
        self._read, self._doubts, self._series = read, doubts, series

    def cells(self) -> dict[Place, PrintedNumber]:
        weights = [*self.next_weights(), *self._slipped_weights(), *self._miscopied_weight()]
        return dict([*weights, *self._slipped_cost(), *self._late_results()])

    def next_weights(self) -> Iterator[tuple[Place, PrintedNumber]]:
        """The first number that is named as a missing weight, if one step could have led to it."""
        read = self._read
        step = read.last + (read.has_every_weight or not read.last)
        earlier = [n for at, n in read.cells.items() if 0 < at.step < step and "after" in at.key]
        # A weight of one digit may have been found by chance, in place of a wrong one.
        if not read.sums or any(significant_digits(n.text) < 2 and n.is_whole for n in earlier):
            return
        # With no step found, its updates may be those of a later one.
        start = [own.start for own in read.sums if own.rate and not read.last][:1]
        if start and not WrittenSeries.of(start).agrees(self._series.truth.trace.weights[0]).any():
            return
        rest = read.numbers[max(map(read.numbers.index, earlier), default=-1) + 1 :]
        for name, weights in read.weights.items():
            named = (n for n in rest if self._names_the_weight(n, name))
            new = (n for n in named if not as_written([n]).agrees(weights[:step], CUT_SHORT).any())
            place, number = Place(step, f"after:{name}"), next(new, None)
            if number and place not in read.cells and self._may_be_at(place, number):
                yield place, number

    def _may_be_at(self, place: Place, number: PrintedNumber) -> bool:
        """It is within reach of the step before, and is no later weight or final answer."""
        written = WrittenSeries.by_hand([number.text], CUT_SHORT)
        before, true, *later = self._series.at(place.key, place.step - 1 + np.arange(STEPS_BY_HAND))
        is_later = significant_digits(number.text) > 2 and written.agrees(np.array(later)).any()
        is_final = names_end(number.item.label) or (number.line.number or 0) > place.step + 1
        is_known = is_later or self._read.run.include([number.text], "after")
        is_near = abs(written.values[0] - true) <= _MOVES * abs(true - before)
        return bool(is_near and not (is_known or is_final))

    def _names_the_weight(self, number: PrintedNumber, name: str) -> bool:
        stage, whose, _is_plain, _is_link = self._read.meanings[number.item.label]
        is_one = not number.item.numbers[1:] and significant_digits(number.text) > 1
        # "Next" alone may stand before any number.
        words = [word for word in words_of(number.item.label) if not says(word, "after")]
        return is_one and (stage, whose) == ("after", name) and 0 < len(words) < 4

    def _slipped_weights(self) -> Iterator[tuple[Place, PrintedNumber]]:
        """The result of an update belongs after the weight that it starts from."""
        read = self._read
        truth = self._series.truth
        by_text = {n.text.rstrip("."): n for n in (*read.numbers, *self._doubts.numbers)}
        for own in read.sums if not truth.optimizer.state else ():
            if not (own.start and (number := by_text.get(own.result.rstrip(".")))):
                continue
            stage, name, is_plain, _is_link = read.meanings[number.item.label]
            is_a_weight = stage == "after" or not number.item.label
            is_off = read.last and is_plain and number in self._doubts.numbers
            if not (is_a_weight and (is_off or own in self._doubts.updates)):
                continue
            names = [name] if name and not number.item.numbers[1:] else truth.parameters
            places = [
                Place(step + 1, f"after:{whose}")
                for step, whose in product(range(read.last + 1), names)
                if WrittenSeries.of([own.start]).agrees(read.weights[whose][step]).all()
            ]
            empty = [place for place in places if place not in read.cells]
            if len({place.key for place in empty}) == 1:
                yield empty[0], number

    def _miscopied_weight(self) -> Iterator[tuple[Place, PrintedNumber]]:
        """With one parameter, the next update must start from the last right weight."""
        read = self._read
        (name, weights), *others = read.weights.items()
        if others or not (read.last and self._doubts.updates) or self._series.truth.optimizer.state:
            return
        own, sums = self._doubts.updates[0], [own for own in read.sums if own.rate]
        last = read.cells[Place(read.last, f"after:{name}")]
        is_next = sums.index(own) == read.last and sums[read.last - 1].result == last.text
        if (
            is_next
            and not WrittenSeries.by_hand([own.start], ROUNDED_ON_THE_WAY).agrees(weights).any()
        ):
            yield Place(read.last + 1, f"before:{name}"), replace(last, text=own.start)
            yield Place(read.last + 1, f"after:{name}"), replace(last, text=own.result)

    def _slipped_cost(self) -> Iterator[tuple[Place, PrintedNumber]]:
        """The one doubtful number, if it is a cost before all the cells or after them."""
        read = self._read
        if not read.last or len(self._doubts.numbers) != 1:
            return
        number, series = self._doubts.numbers[0], self._series
        at = read.numbers.index(number)
        order = [read.numbers.index(n) for place, n in read.cells.items() if place.step]
        place = Place(0 if at < min(order) else read.last, "cost")
        is_clear = not (min(order) < at < max(order) or place in read.cells or number.is_whole)
        is_later = series.first_step([(["cost"], number.text)], 0, series.horizon) is not None
        is_later &= number.text.rstrip(".") not in read.results
        is_later |= place.step > 0 and bool(number.line.counts)
        if read.stage_of(number) == "cost" and is_clear and not is_later:
            yield place, number

    def _late_results(self) -> Iterator[tuple[Place, PrintedNumber]]:
        """Those that give their own step, as in "after 100 steps, w = 2.9"."""
        for number in self._doubts.numbers if self._read.last else ():
            stage, name, is_plain, _is_link = self._read.meanings[number.item.label]
            step, key = number.line.number or 0, column_key(stage, name) if name else stage
            is_one_cell = is_plain and not number.item.numbers[1:] and key in self._series.main_keys
            if (
                is_one_cell
                and max(self._read.last, STEPS_IN_A_RECIPE) < step < self._series.horizon
            ):
                near = self._series.at(key, step + np.arange(-1, 2))
                if not WrittenSeries.by_hand([number.text], ROUNDED_ON_THE_WAY).agrees(near).any():
                    yield Place(step, key), number
