"""A solution that is worked in sums and sentences, and so has no rows.

Right new weights confirm the working that led to them. So once those are found, it looks only
for numbers that contradict them.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from gdtutor.teaching.marking.by_products import ByProducts
from gdtutor.teaching.marking.check import Check
from gdtutor.teaching.marking.choosing import ReadingChooser
from gdtutor.teaching.marking.leftovers import Leftover
from gdtutor.teaching.marking.marks import Mark
from gdtutor.teaching.marking.sheet import Sheet
from gdtutor.teaching.marking.side_work import without_side_work
from gdtutor.teaching.marking.solution_cells import SolutionCells
from gdtutor.teaching.marking.solution_doubts import SolutionDoubts
from gdtutor.teaching.marking.solution_slips import SolutionSlips
from gdtutor.teaching.marking.traced.families import Place, left_over


class WorkedSolution:
    def __init__(self, chooser: ReadingChooser) -> None:
        self._series = series = chooser.series
        self._read = SolutionCells(chooser.sheet.text, series)
        self._doubts = SolutionDoubts(self._read, series)
        self._slips = SolutionSlips(self._read, self._doubts, series)

    @property
    def has_every_weight(self) -> bool:
        return self._read.has_every_weight

    def accounts_for(self, text: str) -> bool:
        return self._doubts.accounts_for(text)

    def layout(self, with_slips: bool) -> tuple[Sheet, list[str]] | None:
        """The cells that are on the run, with their keys. None if they show no step."""
        read = self._read
        cells = dict(read.cells)
        if with_slips and read.is_small:
            cells |= self._slips.cells()
        if not cells:
            return None
        offered = [*(f"before:{name}" for name in read.weights), *self._series.main_keys]
        keys = [own for own in offered if any(key == own for _t, key in cells)]
        texts = {place: number.text for place, number in cells.items()}
        steps = sorted({place.step for place in cells})
        rows = [[str(t), *(texts.get(Place(t, key), "") for key in keys)] for t in steps]
        return Sheet(["step", *[""] * len(keys)], rows, read.text, read.lines), ["step", *keys]

    def with_the_rest(self, check: Check) -> Check:
        """With the numbers that are in no cell, and the doubts that they leave."""
        marked = {mark.text for mark in check.marking.marks}
        known = [n for n in self._read.numbers if n.text in marked or self.accounts_for(n.text)]
        sheet = replace(check.sheet, outside=left_over(self._read.lines, known))
        doubts = [Leftover(own.working, [own.result], False, False) for own in self._doubts.updates]
        numbers = dict.fromkeys(
            [*self._doubts.numbers, *(n for _place, n in self._slips.next_weights())]
        )
        doubts += [Leftover(n.item.label, [n.text], False, False) for n in numbers]
        reading = replace(check.reading, sheet=sheet)
        check = replace(check, reading=reading, find_outside=lambda: doubts)
        return without_side_work(check, self._series)

    def contradictions(self, check: Check) -> list[Leftover]:
        """The results that go against the run, although its rows were read as right."""
        read = self._read
        steps = {mark.text.rstrip("."): mark.step for mark in check.marking.marks}
        # A step that is far from the last right one was only found by searching.
        last = read.last or next(step for step in count() if step + 1 not in steps.values())
        run = ByProducts(self._series, range(last + 1))
        found = [(own.working, own.result) for own in self._doubts.updates if read.last]
        found += [(number.item.label, number.text) for _place, number in self._slips.next_weights()]
        for number in self._doubts.numbers if last else ():
            stage, name, _is_plain, _is_link = read.meanings[number.item.label]
            is_a_cell = (name or stage not in ("", "after")) and number.text.rstrip(
                "."
            ) in read.results
            if is_a_cell and not (run.include([number.text]) or run.include_roughly(number.text)):
                found.append((number.item.label, number.text))
        # Rows that begin with the first step may have gone one further than the sums were read.
        reach = last + (check.marking.marks[0].step < 2)
        unmarked = (own for own in found if steps.get(own[1].rstrip("."), np.inf) > reach)
        return [Leftover(label, [text], False, False) for label, text in unmarked]

    @property
    def accounts_for_all(self) -> bool:
        """But for whole numbers under words that are not the run's."""
        read = self._read
        sizes = (n for n in read.numbers if n.is_whole and n.item.label and not read.stage_of(n))
        others = set(read.numbers).difference(sizes)
        return bool(read.cells) and all(self._doubts.accounts_for(number.text) for number in others)

    @property
    def has_sums(self) -> bool:
        return bool(self._read.sums)

    def has_found(self, mark: Mark) -> bool:
        """Whether the cell was filled only because a number is near the true one."""
        found = ((place.key, number.text) for place, number in self._read.cells.items())
        return (
            Place(mark.step, mark.column) in self._read.cells or (mark.column, mark.text) in found
        )

    def is_a_result(self, mark: Mark) -> bool:
        is_a_start = mark.stage == "before" and any(
            own.start == mark.text for own in self._read.sums
        )
        return is_a_start or mark.text.rstrip(".") in self._read.results
