"""Find the true run's cells among a worked solution's numbers, one step after another."""

from functools import cached_property

import numpy as np

from gdtutor.base.arrays import Floats
from gdtutor.descent.step_table import split_column_key
from gdtutor.teaching.marking.by_products import CUT_SHORT, ByProducts
from gdtutor.teaching.marking.headings import meanings_of
from gdtutor.teaching.marking.pasted.equations import equations_in
from gdtutor.teaching.marking.pasted.labelled import labelled_lines
from gdtutor.teaching.marking.pasted.lines import items_of
from gdtutor.teaching.marking.series import (
    STEPS_BY_HAND,
    TrueSeries,
    WrittenSeries,
    significant_digits,
)
from gdtutor.teaching.marking.traced.families import (
    FEWEST_DIGITS,
    Place,
    PrintedNumber,
    as_written,
    numbers_of,
)
from gdtutor.teaching.marking.vocabulary import is_aside, words_of

_MOST_NUMBERS, _MOST_PARAMETERS = 400, 12
_SHORT_NOTE = 1_500  # characters
_SENTENCES = 3


class SolutionCells:
    def __init__(self, text: str, series: TrueSeries) -> None:
        self._series, self.text, self.sums = series, text, list(equations_in(text))
        self.lines = labelled_lines(text) if self.sums or len(text) < _SHORT_NOTE else []
        labels = {item.label for item in items_of(self.lines)}
        if not self.sums and sum(len(words_of(label)) > 2 for label in labels) < _SENTENCES:
            self.lines = []  # it is a program's output, and no prose
        self.numbers = [
            n for n in numbers_of(self.lines) if not (n.is_other_answer or is_aside(n.item.label))
        ]
        self.results = {own.result.rstrip(".") for own in self.sums}
        self._updated = [own.result.rstrip(".") for own in self.sums if own.rate]
        self.meanings = meanings_of({n.item.label for n in self.numbers}, series.truth)
        self.is_small = 0 < len(self.numbers) <= _MOST_NUMBERS
        self.is_small &= len(series.truth.parameters) <= _MOST_PARAMETERS
        self.cells = self._found() if self.is_small else {}
        self.last = max((place.step for place in self.cells), default=0)
        self.steps, self.run = np.arange(self.last + 2), ByProducts(series, range(self.last + 1))

    @cached_property
    def weights(self) -> dict[str, Floats]:
        """The true ones, up to the step after the last that was found."""
        names = self._series.truth.parameters
        return {name: self._series.at(f"after:{name}", self.steps) for name in names}

    @property
    def has_every_weight(self) -> bool:
        return all(Place(self.last, f"after:{name}") in self.cells for name in self.weights)

    def stage_of(self, number: PrintedNumber) -> str:
        return self.meanings[number.item.label].stage

    def _found(self) -> dict[Place, PrintedNumber]:
        cells = dict[Place, PrintedNumber]()
        for step in range(1, STEPS_BY_HAND + 1):
            own = self._cells_of(step, self._series.main_keys, set(cells.values()))
            # A weight that was not right one step earlier is right now only by chance.
            lost = (
                p
                for p in own
                if p.key.startswith("after:") and p._replace(step=step - 1) not in cells
            )
            if not self._shows_a_step(own) or (cells and any(lost)):
                break
            cells |= own
        return cells and self._cells_of(0, ["cost"], set(cells.values())) | cells

    def _cells_of(
        self, step: int, keys: list[str], used: set[PrintedNumber]
    ) -> dict[Place, PrintedNumber]:
        written = WrittenSeries.by_hand([number.text for number in self.numbers], CUT_SHORT)
        written.margins[[number.is_whole for number in self.numbers]] = 0
        cells = dict[Place, PrintedNumber]()
        for key in keys:
            agreed = written.agrees(self._series.at(key, np.array([step])))
            shown = {
                number: self._sureness(number, key)
                for number, is_on in zip(self.numbers, agreed, strict=True)
                if is_on and not number.overflows and number not in used
            }
            if shown and shown[best := max(shown, key=shown.__getitem__)]:
                cells[Place(step, key)] = best
        return cells

    def _sureness(self, number: PrintedNumber, key: str) -> int:
        """That a number which agrees with a cell is meant for it. 0 is too little."""
        stage, name, is_plain, _is_link = self.meanings[number.item.label]
        digits, whose = significant_digits(number.text), split_column_key(key)[1]
        is_one_weight = is_plain and stage == "after" and name and not number.item.numbers[1:]
        is_anothers = is_one_weight and whose != name
        # A 0 that no sum gives is as likely the start.
        if is_anothers or not (digits or number.text.rstrip(".") in self.results):
            return 0
        is_named = stage == split_column_key(key)[0]
        results = self.results if digits > 1 else self._updated * key.startswith("after:")
        is_worked = not stage and number.text.rstrip(".") in results
        return (is_named or is_worked or digits >= FEWEST_DIGITS) * (1 + digits + 100 * is_named)

    def _shows_a_step(self, cells: dict[Place, PrintedNumber]) -> bool:
        """Whether it has a weight that this step moved."""
        return any(
            not as_written([number]).agrees(self._series.at(key, np.array([step - 1]))).all()
            for (step, key), number in cells.items()
            if key.startswith("after:")
        )
