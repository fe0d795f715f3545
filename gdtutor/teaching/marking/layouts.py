"""Review work in rows. Each way of taking it is tried only if those before it leave a slip.

They are: the text's own rows, the rows that the run gives its numbers, other settings, the table
without a misread column, the rows that its labels name, a start that the program printed, and a
table taken as a part of a program's output.
"""

from contextlib import suppress
from dataclasses import replace

from gdtutor.base.errors import UserError
from gdtutor.descent.descent import Descent
from gdtutor.teaching.marking.beginnings import is_only_a_beginning
from gdtutor.teaching.marking.blame import has_own_start, reconsidered
from gdtutor.teaching.marking.check import Check, check_reading
from gdtutor.teaching.marking.choosing import ReadingChooser
from gdtutor.teaching.marking.doubts import doubt_about, up_to_first_slip
from gdtutor.teaching.marking.excuses import excused
from gdtutor.teaching.marking.headings import meanings_of
from gdtutor.teaching.marking.look_ahead import look_ahead_marking
from gdtutor.teaching.marking.marks import UNEXPLAINED, UNNAMED
from gdtutor.teaching.marking.misreadings import FirstSlip
from gdtutor.teaching.marking.named_rows import named_sheets
from gdtutor.teaching.marking.other_settings import OtherSettings, other_settings
from gdtutor.teaching.marking.printed_start import printed_starts
from gdtutor.teaching.marking.review import Review
from gdtutor.teaching.marking.rivals import (
    bears_out_a_start,
    explained_cells,
    is_better,
    is_on_this_run,
    is_plainly_wrong,
    is_unexplained,
    only_adds_blame,
    passes_over_a_slip,
    renumbers,
    right_cells,
    sound_cells,
)
from gdtutor.teaching.marking.sheet import printed_sheet
from gdtutor.teaching.marking.side_work import without_side_work
from gdtutor.teaching.marking.still_runs import stands_still
from gdtutor.teaching.marking.traced.layout import traced_sheet

_MOST_REFUTED = 3  # columns
_FEW_ROWS = 10


def review_in_rows(chooser: ReadingChooser) -> Review:
    sheet = chooser.sheet
    try:
        review = _from_best_start(chooser)
    except UserError:
        printed = _as_printed(chooser)
        is_read = (
            printed
            and sheet.has_other_text
            and (printed.is_settled or explained_cells(printed) > 1)
        )
        if printed and (printed.is_right or is_read):
            return printed
        raise
    is_borne_out = right_cells(review) or review.other
    if review.is_right or review.check.has_failure or (is_borne_out and not sheet.has_other_text):
        return review
    printed = _as_printed(chooser)
    if is_plainly_wrong(review) and printed and not printed.has_slip:
        return review
    if printed and (
        passes_over_a_slip(printed.check, review.check) or only_adds_blame(printed, review)
    ):
        return review
    if printed and (sheet.has_other_text or printed.is_right):
        return max(
            review,
            printed,
            key=lambda own: (
                right_cells(own),
                own.is_right and review.mistakes != [],
                explained_cells(own),
            ),
        )
    return review


def _as_printed(chooser: ReadingChooser) -> Review | None:
    """What was taken for a table may be only a part of a program's output."""
    with suppress(UserError):
        if chooser.matcher and chooser.sheet.text and not chooser.sheet.is_printed:
            return _from_best_start(chooser.of(printed_sheet(chooser.sheet.text, chooser.truth)))
    return None


def _from_best_start(chooser: ReadingChooser) -> Review:
    try:
        review = _by_best_layout(chooser)
    except UserError:
        if own := _from_printed_start(chooser):
            return own
        raise
    own = None if review.is_settled else _from_printed_start(chooser)
    return own if own and (own.other or explained_cells(own) > explained_cells(review)) else review


def _from_printed_start(chooser: ReadingChooser) -> Review | None:
    slipped = []
    for experiment in printed_starts(chooser.sheet.lines, chooser.truth):
        with suppress(UserError):
            truth = Descent(experiment, chooser.truth.model)
            own = _by_best_layout(chooser.under(truth, chooser.result_step), tries_settings=False)
            other = own.other or OtherSettings(experiment, {}, own.check)
            if own.is_settled and other.changes.keys() <= {"steps"} and bears_out_a_start(own):
                changes = {"start": dict(experiment.start), **other.changes}
                return replace(own, other=replace(other, changes=changes))
            if own.mistakes and not own.other and explained_cells(own) > 1:
                slipped.append(replace(own, has_own_start=True))
    return max(slipped, key=explained_cells, default=None)


def _by_best_layout(chooser: ReadingChooser, tries_settings: bool = True) -> Review:
    try:
        check = check_reading(chooser, chooser.best())
    except UserError as refusal:
        if review := _with_no_layout(chooser, tries_settings and refusal.field == "columns"):
            return review
        raise
    check = without_side_work(excused(_recounted(chooser, check) or check), chooser.series)
    if check.is_right:
        return Review(check, None)
    traced = None if _is_a_plain_loop(check, chooser) else _traced(chooser)
    if traced and (passes_over_a_slip(traced.check, check) or renumbers(traced.check, check)):
        traced = None
    if traced and is_on_this_run(traced):
        return traced
    review = review_of_slips(chooser, check, tries_settings)
    if stands_still(marks := review.check.marking.marks) and marks[-1].step > marks[0].step + 1:
        return review  # any other layout would take the repeated rows for one
    review = _without_a_misread_column(chooser, review) or review
    review = traced if traced and is_better(traced, review) else review
    return review if review.is_settled else _by_names(chooser, review) or review


def _recounted(chooser: ReadingChooser, check: Check) -> Check | None:
    """Notes that count their steps from 0 may go on with "after 100 steps"."""
    first = check.marking.mistakes[0].first if check.marking.mistakes else None
    if not (first and first.follows_gap and check.sheet.is_printed):
        return None
    reading = check.reading
    row = reading.places[first.step, first.column][0]
    for shift in (-1, 1) if row > min(reading.steps) and len(reading.steps) <= _FEW_ROWS else ():
        moved = reading.with_steps({r: t + shift * (r >= row) for r, t in reading.steps.items()})
        if (
            chooser.is_faultless(moved)
            and not (own := check_reading(chooser, moved)).marking.mistakes
        ):
            return own
    return None


def _is_a_plain_loop(check: Check, chooser: ReadingChooser) -> bool:
    """Each line has its count and a plain name for every number, so it has no other layout."""
    sheet, matcher = check.sheet, chooser.matcher
    is_named = matcher and all(matcher.certain) and list(check.keys) == matcher.certain
    meanings = meanings_of(sheet.headings[1:], chooser.truth).values()
    is_named = is_named and all(own.is_plain for own in meanings)
    is_full = len(check.reading.steps) == len(sheet.rows) > 2 and all(map(all, sheet.rows))
    return bool(is_named and is_full and not sheet.outside and not check.table.descent.batches)


def _without_a_misread_column(chooser: ReadingChooser, review: Review) -> Review | None:
    """A wrong weight or derivative would spoil the other columns. One that does not is neither."""
    check, matcher = review.check, chooser.matcher
    if not (matcher and check.marking.mistakes and len(chooser.refuted) < _MOST_REFUTED):
        return None
    with suppress(UserError):
        place = FirstSlip(check).misread_column(matcher)
        if place is not None and place not in chooser.refuted:
            own = _by_best_layout(chooser.refuting(place, check.keys[place]), tries_settings=False)
            is_sound = own.is_right if review.other else not (is_unexplained(own) or own.doubt)
            if is_sound and explained_cells(own) >= max(explained_cells(review) / 2, 1):
                return own
    return None


def _by_names(chooser: ReadingChooser, rival: Review | None) -> Review | None:
    """It must be right, or else explain most of its cells and more than its rival does."""
    found = []
    for layout in named_sheets(chooser.sheet, chooser.series) if chooser.matcher else ():
        with suppress(UserError):
            own = _by_best_layout(chooser.of(*layout), tries_settings=False)
            marks = own.check.marking.marks
            if 2 * sum(mark.kinds == UNNAMED for mark in marks) < len(marks):
                found.append(own)
    best = max(found, key=sound_cells, default=None)
    return (
        best
        if best and (best.is_right or sound_cells(best) > (sound_cells(rival) if rival else 0))
        else None
    )


def _with_no_layout(chooser: ReadingChooser, tries_settings: bool) -> Review | None:
    traced = _traced(chooser)
    if traced and is_on_this_run(traced):
        return traced
    if tries_settings and (other := other_settings(chooser, None)):
        return Review(other.check, other)
    if named := _by_names(chooser, traced):
        return named
    return traced if traced and explained_cells(traced) > 2 else None


def _traced(chooser: ReadingChooser) -> Review | None:
    with suppress(UserError):
        if chooser.matcher and (layout := traced_sheet(chooser)):
            return _by_best_layout(chooser.of(*layout))
    return None


def review_of_slips(chooser: ReadingChooser, check: Check, tries_settings: bool) -> Review:
    if check.marking.mistakes and (theirs := look_ahead_marking(check.marking, chooser.series)):
        return Review(replace(check, marking=theirs), None, looks_ahead=True)
    marking = reconsidered(check)
    is_in_doubt = check.marking.mistakes or check.unread_rows or check.unread_columns
    tries_settings &= not is_only_a_beginning(check)
    other = other_settings(chooser, check) if is_in_doubt and tries_settings else None
    if other and "rate" in other.changes and stands_still(marking.marks):
        other = None  # some tiny α leaves any weights where they were
    # On data that a line fits exactly, some start multiplies every cost by any factor.
    if other and not ("start" in other.changes and any("m" in m.factor for m in marking.marks)):
        slips = [mark.kinds[0] for mark in check.marking.marks if mark.kinds]
        are_known = (
            slips
            and set(slips).isdisjoint(UNEXPLAINED)
            and other.changes.keys().isdisjoint(("steps", "momentum_form"))
        )
        return Review(check if are_known else other.check, other)
    is_own = has_own_start(check) and not marking.marks[0].kinds
    check = replace(check, marking=marking)
    if doubt := doubt_about(check, chooser):
        return Review(up_to_first_slip(check), None, doubt=doubt)
    return Review(check, None, is_own)
