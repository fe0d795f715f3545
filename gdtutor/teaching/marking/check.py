"""Check a table that was worked elsewhere, under the problem's own settings and no others."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice

from gdtutor.base.errors import UserError
from gdtutor.base.language import _
from gdtutor.base.numerals import grouped
from gdtutor.base.progress import Progress, unwatched
from gdtutor.descent.descent import Descent
from gdtutor.descent.step_table import StepColumn, StepTable
from gdtutor.teaching.coach import Advice, advise
from gdtutor.teaching.marking.choosing import ReadingChooser, no_column_error
from gdtutor.teaching.marking.closing_rows import is_a_closing_row
from gdtutor.teaching.marking.columns import known_columns
from gdtutor.teaching.marking.hand import marking_of, private_copy
from gdtutor.teaching.marking.headings import match_headings
from gdtutor.teaching.marking.leftovers import Leftover, Leftovers
from gdtutor.teaching.marking.long_tables import mark_rows
from gdtutor.teaching.marking.marker import Marker
from gdtutor.teaching.marking.marks import UNEXPLAINED, UNNAMED, Mark, Marking, is_worked
from gdtutor.teaching.marking.matching import is_named
from gdtutor.teaching.marking.pasted.cells import is_failure
from gdtutor.teaching.marking.readings import TableReading
from gdtutor.teaching.marking.rounding import SINGLE_OVERFLOW
from gdtutor.teaching.marking.sheet import Sheet
from gdtutor.teaching.marking.still_runs import with_still_columns
from gdtutor.teaching.marking.vocabulary import is_aside, names_run, says
from gdtutor.teaching.marking.written import as_number, is_blank

_LISTED = 10


@dataclass(frozen=True)
class Check:
    reading: TableReading
    marker: Marker
    marking: Marking
    table: StepTable  # the right one
    unread_rows: list[int]  # they hold numbers, but no step could be found for them
    unread_columns: list[int]  # they may be meant for a part of the run, but follow none
    find_outside: Callable[[], list[Leftover]]  # it is slow, and most readings never need it
    is_lone: bool  # there is one row, which does not say which step it is

    @property
    def sheet(self) -> Sheet:
        return self.reading.sheet

    @property
    def keys(self) -> Sequence[str]:
        return self.reading.keys

    @property
    def unread_outside(self) -> list[Leftover]:
        """Numbers in no row, which may be meant for a part of the run."""
        return self.find_outside()

    @cached_property
    def is_whole(self) -> bool:
        """Whether all of it could be read."""
        is_unread = self.unread_rows or self.unread_columns or self.unread_outside
        return not (is_unread or self.has_failure)

    @cached_property
    def has_failure(self) -> bool:
        """Such as #REF! in any cell, or "Math ERROR" where a number should be."""
        are_checked = [key not in ("", "step") for key in self.keys]
        cells = (pair for row in self.sheet.rows for pair in zip(row, are_checked, strict=True))
        words = (c for c, is_checked in cells if c[:1] == "#" or (is_checked and c[:1].isalpha()))
        return any(is_failure(cell) and not as_number(cell) for cell in words)

    @property
    def is_right(self) -> bool:
        return not self.marking.mistakes and self.is_whole

    @cached_property
    def marks_by_place(self) -> dict[tuple[int, int], Mark]:
        """By the sheet's own row and column."""
        return {self.reading.places[m.step, m.column]: m for m in self.marking.marks}

    @cached_property
    def columns(self) -> dict[str, StepColumn]:
        """Every column that a table may have, by key."""
        return known_columns(self.table.descent)

    def heading(self, column: int) -> str:
        """A matched column's own heading, or else the step table's."""
        is_own = is_named(self.sheet, column) or not self.sheet.is_printed
        own = self.sheet.headings[column][:40] if is_own else ""
        return own or self.columns[self.keys[column]].title

    def where(self, mark: Mark) -> str:
        """The cell's place, in the table's own numbering and words."""
        row, column = self.reading.places[mark.step, mark.column]
        heading = self.heading(column)
        label = self.sheet.rows[row][self.keys.index("step")] if "step" in self.keys else ""
        if (number := label.partition("/")[0]).isdecimal():
            return _("Step {n}, {column}", n=number, column=heading)
        return _("Row {n}, {column}", n=row + 1, column=heading)

    @property
    def verdict(self) -> str:
        if mistakes := self.marking.mistakes:
            where = self.where(mistakes[0].first)
            if mistakes[0].kinds == UNNAMED:
                return _("Your numbers leave the true run at: {where}.", where=where)
            return _("The first slip: {where}.", where=where)
        if self.is_whole:
            return _("Every cell that was checked is right.")
        return _("No slip was found, but a part of the table could not be checked.")

    @property
    def notes(self) -> list[str]:
        """How the table was read, where that might surprise."""
        sheet, reading, notes = self.sheet, self.reading, []
        named = match_headings(sheet.headings, self.table.descent)
        if any(key not in ("", "step", own) for key, own in zip(self.keys, named, strict=True)):
            read = ", ".join(
                self.columns[key].title for key in self.keys if key not in ("", "step")
            )
            notes.append(_("From their numbers, the columns were read as: {list}.", list=read))
        ignored = [
            heading[:40] or str(place + (not sheet.is_printed))
            for place, heading in enumerate(sheet.headings)
            if not self.keys[place]
            and (heading or place in self.unread_columns or not sheet.is_printed)
            and heading not in ("rows", _("rows"))
            and (not says(heading, "step") or any("." in row[place] for row in sheet.rows[:2]))
            and any(as_number(row[place]) for row in sheet.rows)
        ]
        if ignored:
            notes.append(_("Columns that were not checked: {list}.", list=_listed(ignored)))
        if rows := _listed([str(row + 1) for row in self.unread_rows]):
            notes.append(_("Rows that match no step were not checked: {list}.", list=rows))
        items = (item for line in sheet.outside for item in line.items)
        others = (i for i in items if not names_run(i.label, self.table.descent.parameters))
        doubts = [] if self.marking.mistakes else self.unread_outside
        outside = [own.label or own.texts[0] for own in doubts]
        outside += [i.label or i.numbers[0] for i in others if i.label or "." in i.numbers[0]]
        if lines := _listed([f"“{label[:40]}”" for label in dict.fromkeys(outside)]):
            notes.append(_("Lines outside the loop were not checked: {list}.", list=lines))
        last = max(reading.steps.values(), default=0)
        if self.marking.mistakes and (marked := self.marking.marks[-1].step) < last - 1:
            notes.append(_("Marking stopped at step {n}, long after the slip.", n=grouped(marked)))
        if self.is_lone:
            notes.append(_("The result was read as that of step {n}.", n=grouped(last)))
        elif "step" in self.keys and reading.steps:
            row, step = next(reversed(reading.steps.items()))
            label = sheet.rows[row][self.keys.index("step")]
            if label.isdecimal() and int(label) != step:
                notes.append(_("The row numbered {n} was read as step {step}.", n=label, step=step))
            elif not label and step > row + 1:
                notes.append(_("The last row was read as step {n}.", n=grouped(step)))
        if reading.cost_before:
            notes.append(_("Each cost was read as the one before its row's update."))
        if self._has_log_of_zero():
            notes.append(
                _(
                    "A cost that is not finite comes from ln 0, once ŷ rounds to 0 or 1. The "
                    "steps are still right. Scale the features, or keep ŷ a little inside 0 and 1."
                )
            )
        if reading.is_negated:
            notes.append(_("The derivatives were read as negative ones, which are then added."))
        return notes

    def _has_log_of_zero(self) -> bool:
        """Whether a log loss is not finite, and is right, where the true one is small."""
        formulas = self.table.descent.model.on_data
        costs = (m for m in self.marking.marks if m.column == "cost" and not m.kinds)
        cells = (as_number(m.text) for m in costs if abs(m.expected) < SINGLE_OVERFLOW)
        is_log_loss = bool(formulas and formulas.loss.classifies)
        return is_log_loss and any(cell and math.isnan(cell.value) for cell in cells)


def check_sheet(
    sheet: Sheet,
    descent: Descent,
    keys: Sequence[str] | None = None,
    progress: Progress = unwatched,
    result_step: int | None = None,
) -> Check:
    """`keys` corrects the match of the columns. The descent itself is taken no further."""
    chooser = ReadingChooser(sheet, private_copy(descent), keys, result_step, progress)
    return check_reading(chooser, chooser.best())


def check_reading(chooser: ReadingChooser, first_rows: TableReading) -> Check:
    reading, lost = chooser.with_later_rows(first_rows)
    sheet, rows = reading.sheet, chooser.rows(reading.keys)
    marker, marks = mark_rows(chooser, reading)
    _require_work(reading, marks)
    marks = with_still_columns(marks)
    leftovers = Leftovers(reading, chooser.series, chooser.lone_step)
    doubtful = leftovers.doubtful_columns(chooser.matcher) if chooser.matcher else []
    is_guess = chooser.matcher and chooser.matcher.is_guess(reading.keys)
    if is_guess and any(mark.kinds[0] in UNEXPLAINED for mark in marks if mark.kinds):
        raise no_column_error()
    if reading.is_negated:
        marks = [_as_written(mark, reading) for mark in marks]
    placed = {*rows.numbers, *(row for stretch in rows.later for row in stretch)}
    checked = [place for place, key in enumerate(reading.keys) if key not in ("", "step")]
    unread = lost + [
        place
        for place, row in enumerate(sheet.rows)
        if place not in placed
        and not is_aside(row[0])
        and any(as_number(row[column]) for column in checked)
    ]
    if unread and is_a_closing_row(max(unread), reading, chooser.series):
        unread.remove(max(unread))
    marking, table = marking_of(marks), StepTable(chooser.truth)
    outside = cache(leftovers.doubtful_outside)
    return Check(reading, marker, marking, table, sorted(unread), doubtful, outside, rows.is_lone)


def advice_on(check: Check) -> Advice:
    """The coach's, on the true run as far as the table goes."""
    run = check.table.descent
    last = min(max(*check.reading.steps.values(), 1), run.most_steps)
    return advise(run.advance(last), min(last, run.trace.last))


def _require_work(reading: TableReading, marks: list[Mark]) -> None:
    """The cost at the start counts, except on a sheet whose other cells are still to be filled."""
    written = list(islice((mark for mark in marks if as_number(mark.text)), 1_000))
    cells = (zip(reading.keys, reading.sheet.rows[row], strict=True) for row in reading.steps)
    if any(is_worked(mark.step, mark.column) for mark in written) or (
        any(mark.column == "cost" for mark in written)
        and not any(":" in key and is_blank(cell) for row in cells for key, cell in row)
    ):
        return
    message = _(
        "There is nothing to check: no step has a derivative, a new weight or a cost. "
        "Fill in at least one."
    )
    raise UserError(message, "table")


def _as_written(mark: Mark, reading: TableReading) -> Mark:
    if mark.stage != "gradient":
        return mark
    row, column = reading.places[mark.step, mark.column]
    return replace(mark, text=reading.sheet.rows[row][column], expected=-mark.expected)


def _listed(items: list[str]) -> str:
    return ", ".join(items[:_LISTED]) + ", …" * (len(items) > _LISTED)
