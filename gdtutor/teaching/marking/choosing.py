"""Of all the ways to read a table, choose the one that needs the fewest slips to explain it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

import numpy as np

from gdtutor.base.errors import UserError
from gdtutor.base.language import _
from gdtutor.base.progress import Progress
from gdtutor.descent.descent import Descent
from gdtutor.descent.experiment import HandCell
from gdtutor.descent.step_table import split_column_key
from gdtutor.teaching.marking.marker import Marker
from gdtutor.teaching.marking.marks import UNEXPLAINED, Mark
from gdtutor.teaching.marking.matching import ColumnMatcher
from gdtutor.teaching.marking.placing import RowPlacer
from gdtutor.teaching.marking.readings import (
    LAST_STEP,
    RowNumbers,
    TableReading,
    readings,
    row_numbers,
    too_far_error,
)
from gdtutor.teaching.marking.series import TrueSeries
from gdtutor.teaching.marking.sheet import Sheet
from gdtutor.teaching.marking.skipping import LongGaps
from gdtutor.teaching.marking.vocabulary import names_end, names_start
from gdtutor.teaching.marking.written import as_number, is_blank

_ROWS_COMPARED, _STEPS_COMPARED = 10, 350  # enough to tell one reading from another
_READINGS_MARKED, _ROWS_SEARCHED = 10, 200
_NO_ROUNDING = 0.2  # of a cell's size: no rounding on the way moves a first row so far

# What each cell counts against a reading. A named slip counts 1.
_REPEATED, _LEFT_OUT, _UNEXPLAINED, _LEFT_OUT_AMONG_SLIPS = 0.25, 1.4, 1.5, 1.6


class ReadingChooser:
    """`keys` are the user's own match of the columns. `result_step` is a lone result's step."""

    def __init__(
        self,
        sheet: Sheet,
        truth: Descent,
        keys: Sequence[str] | None,
        result_step: int | None,
        progress: Progress,
        refuted: Mapping[int, str] | None = None,
    ) -> None:
        self.sheet, self.truth, self.progress = sheet, truth, progress
        self.series, self.result_step = TrueSeries(truth, progress), result_step
        self.lone_step = self._end(truth.experiment.steps if result_step is None else result_step)
        self.refuted = refuted or {}
        self.matcher = (
            None if keys else ColumnMatcher(sheet, self.series, self.lone_step, self.refuted)
        )
        self._matches = self.matcher.matches() if self.matcher else [list(keys or ())]
        self._keys, self.is_corrected = keys, bool(keys)
        self._rows: dict[tuple[bool, ...], RowNumbers] = {}
        self._long_gaps = LongGaps(truth)

    def _end(self, step: int) -> int:
        """A program's result is from the run's last step, which the ε test may bring sooner."""
        truth, experiment = self.truth, self.truth.experiment
        if not experiment.epsilon or step != experiment.steps or len(self.sheet.rows) > 2:
            return step
        return truth.run(self.progress).first_stop(0, step) or step

    def under(self, truth: Descent, result_step: int | None) -> "ReadingChooser":
        """The same table under other settings."""
        other = ReadingChooser(
            self.sheet, truth, self._keys, result_step, self.progress, self.refuted
        )
        other._rows, other.is_corrected = self._rows, self.is_corrected
        return other

    def refuting(self, place: int, key: str) -> "ReadingChooser":
        """The same table, where this column is not that."""
        refuted = {**self.refuted, place: key}
        other = ReadingChooser(
            self.sheet, self.truth, None, self.result_step, self.progress, refuted
        )
        other._long_gaps = self._long_gaps
        return other

    def of(self, sheet: Sheet, keys: Sequence[str] | None = None) -> "ReadingChooser":
        """Another layout of the same work."""
        other = ReadingChooser(sheet, self.truth, keys, self.result_step, self.progress)
        other.is_corrected, other._long_gaps = False, self._long_gaps
        return other

    def rows(self, keys: Sequence[str]) -> RowNumbers:
        used = (*map(bool, keys), *(key == "step" for key in keys))
        if used not in self._rows:
            self._rows[used] = row_numbers(self.sheet, keys)
        return self._rows[used]

    def readings(self) -> Iterator[TableReading]:
        ends = [self.lone_step, self.result_step or self.lone_step]
        for keys in self._usable_matches():
            rows = self.rows(keys)
            if self.result_step is None:
                lone_steps = [1, 0, *ends] if rows.numbers else ends
            else:
                lone_steps = [end * n for end in ends for n in self.series.strides] + [0]
                stages = {split_column_key(key)[0] for key in keys}
                lone_steps += [1] * ("gradient" in stages and "after" not in stages)
            if not self._may_be_the_start(keys):
                lone_steps = [step for step in lone_steps if step] or [0]
            yield from readings(self.sheet, keys, rows, self.truth, lone_steps)

    def _may_be_the_start(self, keys: Sequence[str]) -> bool:
        """Not if it is called the result, or is only the weights of a step that the user named."""
        headings = self.sheet.headings
        is_a_result = any(map(names_end, headings)) and not any(map(names_start, headings))
        return not (is_a_result or (self.result_step and "cost" not in keys))

    def marker(
        self, reading: TableReading, names_slips: bool = True, cells: Sequence[HandCell] = ()
    ) -> Marker:
        return Marker(
            self.truth,
            cells or reading.cells,
            reading.cost_before,
            self.progress,
            names_slips,
            by_program=True,
            is_printed=self.sheet.is_printed,
            long_gaps=self._long_gaps,
        )

    def as_numbered(self) -> TableReading:
        """For a layout whose first column is known to hold the steps."""
        steps = dict(enumerate(int(row[0]) for row in self.sheet.rows))
        found = [r for r in self.readings() if r.steps == steps and not r.leading]
        return next(chain(filter(self.is_faultless, found), found), None) or self.best()

    def best(self) -> TableReading:
        if right := self.faultless():
            return right
        lowest, best, first_slip = math.inf, None, None
        for reading in self._closest():
            left_out, marks, blame = self._left_out(reading), list[Mark](), math.inf
            for row in self.marker(_head(reading)).marks():
                marks += row
                if (blame := _blame(marks, reading, self.truth, left_out)) >= lowest:
                    break
            slip = next((mark for mark in marks if mark.kinds), None)
            if blame < lowest or best is None:
                lowest, best, first_slip = blame, reading, slip
        if best is None and self.lone_step > LAST_STEP:
            raise too_far_error()
        if best is None:
            raise UserError(_("The rows' numbers could not be read as steps."), "table")
        if not first_slip or first_slip.kinds[0] not in UNEXPLAINED:
            return best
        # A guess at a column, or at the steps, is no ground for blame that nothing explains.
        found = list(self.readings())
        whole = [reading for reading in found if not self._left_out(reading)]
        others = chain(self._spread(whole, evenly=True), filter(self._left_out, found))
        return next(filter(self.is_faultless, others), best)

    def faultless(self, like: Sequence[str] = (), searches: bool = True) -> TableReading | None:
        """One whose first rows are right. It is quick, as it gives each up at a wrong cell.

        It leaves out no column, except those that the match `like` does.
        """
        whole = [
            reading
            for reading in self.readings()
            if not self._left_out(reading) or [*map(bool, reading.keys)] == [*map(bool, like)]
        ]
        right = filter(self.is_faultless, chain(whole, self._spread(whole) if searches else ()))
        # The later rows may tell which of several it is.
        agreeing: list[tuple[int, TableReading]] = []
        for reading in islice(right, _READINGS_MARKED):
            placed, lost = self.with_later_rows(reading.head(_ROWS_SEARCHED))
            placed = placed.head(2 * _ROWS_SEARCHED)
            steps = np.fromiter(placed.steps.values(), int)
            count = RowPlacer.of(self.series, placed, list(placed.steps)).count_on(steps)
            if count == len(placed.steps) and not lost:
                return reading
            agreeing.append((count, reading))
            if not self.sheet.is_printed and len(placed.steps) <= _ROWS_COMPARED:
                break  # it is right as rounded on paper
        return max(agreeing, key=lambda pair: pair[0])[1] if agreeing else None

    def with_later_rows(self, reading: TableReading) -> tuple[TableReading, list[int]]:
        """Rows that give no step are looked for along the run. Also those that are not on it."""
        rows, steps, lost = self.rows(reading.keys), dict(reading.steps), list[int]()
        for stretch in [] if rows.is_lone else rows.later:
            earliest = max((step for row, step in steps.items() if row < stretch[0]), default=-1)
            found = RowPlacer.of(self.series, reading, stretch).steps(earliest + 1)
            if (
                not found
                and stretch is rows.later[-1]
                and (self.result_step or 0) > earliest + len(stretch)
            ):
                found = dict(zip(stretch[::-1], range(self.result_step or 0, 0, -1), strict=False))
            taken = set(steps.values())
            steps |= {row: step for row, step in found.items() if step not in taken}
            lost += [row for row in stretch if row not in found]
        return reading.with_steps(dict(sorted(steps.items()))) if rows.later else reading, lost

    def _usable_matches(self) -> list[list[str]]:
        used = [key for key in self._matches[0] if key]
        if len(set(used)) < len(used):
            raise UserError(_("Two columns are matched to the same thing. Change one."), "columns")
        if all(is_blank(cell) for row in self.sheet.rows for cell in row):
            message = _("There is nothing to check: the table has no rows of numbers.")
            raise UserError(message, "table")
        # Where a match has every parameter, none may drop one of them to be right.
        most, widest = (max(map(number, self._matches)) for number in (_weights, _columns))
        if usable := [
            keys
            for keys in self._matches
            if _columns(keys) and not (0 < _weights(keys) < most and _columns(keys) < widest)
        ]:
            return usable
        raise no_column_error()

    def _closest(self) -> list[TableReading]:
        """Naming slips is slow, so of many readings it tries those with most cells on the run."""
        found = [reading for reading in self.readings() if not reading.is_rare]
        if found and self.rows(found[0].keys).is_lone and self.result_step is None:
            # With nothing else to go by, a result is from the step that it is nearest to.
            found.sort(
                key=lambda r: round(np.nan_to_num(max(self._distances(r), default=0), nan=9), 1)
            )
        if len(found) <= _READINGS_MARKED:
            return found
        shares = [np.mean([0, *(far <= 0 for far in self._distances(r))]) for r in found]
        kept = np.argsort(np.negative(shares), kind="stable")[:_READINGS_MARKED]
        return [found[place] for place in sorted(kept)]

    def _distances(self, reading: TableReading) -> Iterator[float]:
        """How far beyond rounding the first row is from the run, as a share of each cell's size."""
        stages = ("before", "gradient", "after", *["cost"] * (not self.truth.batches))
        for step, key, text in reading.head(1).cells:
            if split_column_key(key)[0] in stages and (cell := as_number(text)) and not cell.other:
                at = np.array([0, 1, max(step - (key == "cost" and reading.cost_before), 0)])
                *early, true = self.series.at(key, at).tolist()
                size = max(abs(true), abs(cell.value), *np.nan_to_num(np.abs(early)), 1e-9)
                yield (abs(cell.value - true) - 2 * cell.half_unit) / size - 1e-5

    def is_faultless(self, reading: TableReading) -> bool:
        if any(far > _NO_ROUNDING for far in self._distances(reading)):
            return False
        marks = chain.from_iterable(self.marker(head := _head(reading), False).marks())
        is_only_zeroed = self.sheet.is_printed and not head.cells
        return not (is_only_zeroed or any(mark.kinds for mark in marks))

    def _left_out(self, reading: TableReading) -> int:
        """How many of its first cells it leaves out, which some other match does not."""
        incidental = self.matcher.incidental if self.matcher else []
        places = [p for p, key in enumerate(reading.keys) if not key and p not in incidental]
        places = [place for place in places if any(keys[place] for keys in self._matches)]
        rows = (self.sheet.rows[row] for row in _head(reading).steps)
        return sum(bool(as_number(row[place])) for row in rows for place in places)

    def _spread(self, readings: list[TableReading], evenly: bool = False) -> Iterator[TableReading]:
        """Rows with no numbers may be the tail of a run, every hundredth step, or its two ends."""
        ways = {(tuple(r.keys), r.cost_before, r.leading): r for r in readings if not r.is_rare}
        for reading in ways.values():
            if len(reading.steps) > 1 and not self.rows(reading.keys).is_counted:
                placer = RowPlacer.of(self.series, reading, list(reading.steps))
                steps = placer.even_steps() if evenly else placer.steps(0)
                if len(steps) == len(reading.steps) and (evenly or placer.is_telling):
                    yield reading.with_steps(steps)


def no_column_error() -> UserError:
    message = _(
        "No column was recognised as a weight, a derivative or a cost. "
        "Use headings such as step, w, dJ/dw and cost, or match the columns yourself."
    )
    return UserError(message, "columns")


def _weights(keys: Sequence[str]) -> int:
    """How many of the parameters have a column."""
    return len({name for part, name in map(split_column_key, keys) if part in ("before", "after")})


def _columns(keys: Sequence[str]) -> int:
    return len(set(keys) - {"", "step"})


def _head(reading: TableReading) -> TableReading:
    return reading.head(_ROWS_COMPARED, _STEPS_COMPARED)


def _blame(marks: list[Mark], reading: TableReading, truth: Descent, left_out: int) -> float:
    """A named slip is likelier than an unexplained one, and a habit likelier than a new slip."""
    blame, seen = 0.0, set[str]()
    is_unusual = reading.cost_before != truth.experiment.style.cost_before
    for mark in (mark for mark in marks if mark.kinds):
        if "stale-cost" in mark.kinds:
            blame += 2.2 if is_unusual else 1  # a convention must be kept to be believed
        elif mark.kinds[0] in UNEXPLAINED:
            blame += _UNEXPLAINED
        else:
            blame += 1 if seen.isdisjoint(mark.kinds) else _REPEATED
        seen.update(mark.kinds)
    return blame + left_out * (_LEFT_OUT_AMONG_SLIPS if blame else _LEFT_OUT)
