"""Weigh two reviews of one text, which differ in how they lay it out."""

from gdtutor.teaching.marking.check import Check
from gdtutor.teaching.marking.headings import match_headings, meanings_of
from gdtutor.teaching.marking.marks import UNEXPLAINED, Mark
from gdtutor.teaching.marking.matching import is_named
from gdtutor.teaching.marking.review import Review
from gdtutor.teaching.marking.series import digits_of

_FEW_DIGITS = 5  # which may be right by chance
_MOST_SHIFT = 2  # steps, between the ways that loops count


def right_cells(review: Review) -> int:
    return sum(mark.status == "right" for mark in review.check.marking.marks if mark.step)


def sound_cells(review: Review) -> float:
    """How many cells it accounts for. One that nothing explains counts a little."""
    marks = review.check.marking.marks
    return sum(
        1 if set(m.kinds).isdisjoint(UNEXPLAINED) else 0.1
        for m in marks
        if m.step or m.stage == "cost"
    )


def explained_cells(review: Review) -> int:
    """How many of its worked cells are right, or have a known slip."""
    marks = (mark for mark in review.check.marking.marks if mark.step)
    return sum(m.status != "carried" and set(m.kinds).isdisjoint(UNEXPLAINED) for m in marks)


def is_unexplained(review: Review) -> bool:
    return any(mistake.kinds[0] in UNEXPLAINED for mistake in review.mistakes)


def is_on_this_run(review: Review) -> bool:
    return review.is_settled and (not review.other or "steps" in review.other.changes)


def is_plainly_wrong(review: Review) -> bool:
    """Whether a table names its steps and the column of its slip, and has a sound cell."""
    follows_on = any(not mark.kinds for mark in review.check.marking.marks if mark.step)
    return names_its_slip(review) and follows_on and not review.check.sheet.is_printed


def names_its_slip(review: Review) -> bool:
    """Whether the headings name the steps, and the column of the first slip."""
    named = match_headings(review.check.sheet.headings, review.check.table.descent)
    return bool(review.mistakes) and {"step", review.mistakes[0].first.column} <= {*named}


def bears_out_a_start(review: Review) -> bool:
    """From any weights, some step has any lower cost. So one later cost shows nothing."""
    marks = review.check.marking.marks
    start = {mark.text for mark in marks if not mark.step}
    later = [mark for mark in marks if mark.step and mark.text not in start]
    return digits_of(m.text for m in later if m.stage != "cost") > 3 or len(later) > 2


def passes_over_a_slip(traced: Check, check: Check) -> bool:
    """Whether it leaves out a known habit, or a wrong number in a column that is mostly right."""
    if not check.marking.mistakes:
        return False
    first = check.marking.mistakes[0].first
    column = [mark for mark in check.marking.marks if mark.column == first.column]
    are_right = [not mark.kinds and len(mark.text) > 1 for mark in column]
    is_left_out = all(mark.text != first.text for mark in traced.marking.marks)
    is_a_habit = (
        first.kinds[0] not in UNEXPLAINED
        and len(check.marking.mistakes[0].steps) > 2
        and "." in first.text
    )
    has_name = first.column in match_headings(check.sheet.headings, check.table.descent)
    is_a_loop = all(map(all, check.sheet.rows))  # each row has its count and every cell
    if has_name and is_a_loop and any(are_right) and first.column not in traced.keys:
        return True
    return is_left_out and (is_a_habit or sum(are_right) > max(len(are_right) / 2, 1))


def renumbers(traced: Check, check: Check) -> bool:
    """Whether it takes the rows of a counted loop for steps far from their own counts."""
    if not (check.marking.mistakes and "step" in check.keys):
        return False
    sheet, place = check.sheet, check.keys.index("step")
    if is_named(sheet, place):
        return False  # it may count examples or seconds
    counts = [row[place] for row in sheet.rows]
    first = check.marking.mistakes[0].first
    steps = [mark.step for mark in traced.marking.marks if mark.text == first.text]
    is_far = steps and all(abs(step - first.step) > _MOST_SHIFT for step in steps)
    return bool(is_far) and sum(map(str.isdecimal, counts)) > 1


def only_adds_blame(other: Review, review: Review) -> bool:
    """A second reading is no ground for blame that nothing explains, where the first has none."""
    is_unsure = is_unexplained(other) or bool(other.doubt and review.mistakes)
    return is_unsure and not is_unexplained(review)


def _is_plainly_named(check: Check, mark: Mark) -> bool:
    heading = check.sheet.headings[check.reading.places[mark.step, mark.column][1]]
    label = heading.partition("[")[0]
    return meanings_of([label], check.table.descent)[label].is_plain


def is_better(traced: Review, review: Review) -> bool:
    """Whether it explains more, and leaves no doubt about the number that was blamed."""
    doubtful = {text for own in traced.check.unread_outside for text in own.texts}
    is_cleared = not review.mistakes or review.mistakes[0].first.text not in doubtful
    first = review.mistakes and review.mistakes[0].first
    is_far_ahead = explained_cells(traced) > 2 * explained_cells(review) + 2 and not traced.has_slip
    if first and not _is_plainly_named(review.check, first):
        # Numbers that follow nothing may be anything, if others are the run.
        is_cleared |= is_far_ahead
    # A few numbers fit some other settings more easily than many fit these by chance.
    has_other = traced.other or (review.other and not is_far_ahead)
    return is_cleared and not has_other and explained_cells(traced) > explained_cells(review)


def reads_better(own: Review, rival: Review | None) -> bool:
    """Of a changed text. It explains more, or blames nothing where its rival cannot say why."""
    explained = explained_cells(rival) if rival else 0
    if own.is_settled:
        return (
            digits_of(mark.text for mark in own.check.marking.marks) > _FEW_DIGITS
            and explained_cells(own) >= explained
        )
    if rival and rival.has_slip and not own.has_slip and explained_cells(own) >= explained > 1:
        return True
    is_a_guess = rival and is_unexplained(rival) and not explained
    return explained_cells(own) > explained + 1 or bool(is_a_guess and own.doubt)
