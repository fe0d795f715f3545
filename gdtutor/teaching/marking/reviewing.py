"""Review pasted work: as several runs or one, and as rows or a solution in prose."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from gdtutor.base.errors import UserError
from gdtutor.base.progress import Progress, unwatched
from gdtutor.descent.descent import Descent
from gdtutor.teaching.marking.check import check_reading
from gdtutor.teaching.marking.choosing import ReadingChooser
from gdtutor.teaching.marking.comparisons import as_results, comparison
from gdtutor.teaching.marking.excuses import excused
from gdtutor.teaching.marking.hand import private_copy
from gdtutor.teaching.marking.layouts import review_in_rows, review_of_slips
from gdtutor.teaching.marking.marks import UNNAMED
from gdtutor.teaching.marking.pasted.equations import equations_in
from gdtutor.teaching.marking.pasted.sentences import without_sentences
from gdtutor.teaching.marking.pasted.typeset import is_step_heading
from gdtutor.teaching.marking.review import Review
from gdtutor.teaching.marking.rivals import names_its_slip, reads_better, right_cells
from gdtutor.teaching.marking.sheet import Sheet, sheet_of_text
from gdtutor.teaching.marking.worked_solution import WorkedSolution
from gdtutor.teaching.marking.written import as_value
from gdtutor.teaching.marking.wrong_sums import first_wrong_sum

_MANY_SUMS, _FEW_ROWS = 3, 8


def review_sheet(
    sheet: Sheet,
    descent: Descent,
    keys: Sequence[str] | None = None,
    progress: Progress = unwatched,
    result_step: int | None = None,
) -> Review:
    """`keys` corrects the match of the columns, and `result_step` says which step a lone row is."""
    review = partial(
        _of_all_its_runs, truth=private_copy(descent), progress=progress, result_step=result_step
    )
    others = () if keys else _other_texts(sheet, descent)
    try:
        best = review(sheet, keys)
    except UserError:
        if not (found := _best_of(others, descent, review, None)):
            raise
        return found
    return best if best.is_settled else _best_of(others, descent, review, best) or best


def _other_texts(sheet: Sheet, descent: Descent) -> Iterator[str]:
    output = without_sentences(sheet.text, descent.experiment.rate, descent.parameters)
    yield from (text for text in (sheet.in_fractions, output) if text and text != sheet.text)


def _best_of(
    texts: Iterable[str],
    descent: Descent,
    review: Callable[[Sheet, None], Review],
    rival: Review | None,
) -> Review | None:
    """The first that reads better than the text as it was pasted."""
    for text in texts:
        with suppress(UserError):
            if reads_better(own := review(sheet_of_text(text, descent), None), rival):
                return own
    return None


def _of_all_its_runs(
    sheet: Sheet,
    keys: Sequence[str] | None,
    truth: Descent,
    progress: Progress,
    result_step: int | None,
) -> Review:
    def of_one_run(own: Sheet, truth: Descent) -> Review:
        chooser = ReadingChooser(own, truth, keys, result_step, progress)
        return _with_its_sums(_in_rows_or_in_prose(chooser), chooser)

    if not keys and (compared := comparison(sheet, truth, of_one_run)):
        # A part that shows no step may be only a title, with the settings of the one run.
        has_no_steps = not any(run.has_steps for run in compared.compared)
        has_no_steps |= not compared.check.marking.has_work
        # A method may be named only in passing.
        settings = {(run.experiment.rate, run.experiment.start) for run in compared.compared}
        is_in_passing = settings == {(truth.experiment.rate, truth.experiment.start)}
        if not compared.has_slip and (has_no_steps or (is_in_passing and not compared.is_right)):
            with suppress(UserError):
                if (whole := of_one_run(sheet, truth)).is_right:
                    return whole
        return compared
    review = of_one_run(sheet, truth)
    if keys or not (review.has_slip and sheet.is_printed):
        return review
    last_step = None if review.has_own_start else result_step or truth.experiment.steps
    return as_results(sheet, truth, of_one_run, last_step) or review


def _with_its_sums(review: Review, chooser: ReadingChooser) -> Review:
    """A slip that has a name says more than a sum that does not come out."""
    is_named = review.mistakes and review.mistakes[0].kinds != UNNAMED
    if is_named or not (wrong := first_wrong_sum(chooser.sheet.text, chooser.series)):
        return review
    return replace(review, other=None, wrong_sum=wrong)


def _in_rows_or_in_prose(chooser: ReadingChooser) -> Review:
    sheet, solution = chooser.sheet, cache(partial(WorkedSolution, chooser))
    if not chooser.matcher:
        return review_in_rows(chooser)
    is_a_table = not sheet.is_printed and is_step_heading(sheet.headings[0])
    is_mostly_sums = len([*islice(equations_in(sheet.text), _MANY_SUMS)]) == _MANY_SUMS
    if is_mostly_sums and not is_a_table and solution().accounts_for_all:
        own = _as_a_solution(chooser, solution(), None)
        if own and own.is_right:
            return own
    try:
        review = review_in_rows(chooser)
    except UserError:
        if own := _as_a_solution(chooser, solution(), None):
            return own
        raise
    is_a_table |= "step" in review.check.keys and not review.check.sheet.is_printed
    is_a_table &= len({*review.check.keys} - {"", "step"}) > 1 or names_its_slip(review)
    if review.check.has_failure or (is_a_table and review.mistakes):
        return review
    if review.is_settled:
        return _with_its_prose(review, chooser, solution, is_a_table)
    is_a_loop = len(review.check.reading.steps) > _FEW_ROWS and not any(equations_in(sheet.text))
    return review if is_a_loop else _as_a_solution(chooser, solution(), review) or review


def _with_its_prose(
    review: Review,
    chooser: ReadingChooser,
    solution: Callable[[], WorkedSolution],
    is_a_table: bool,
) -> Review:
    """Rows that are right may have passed over a wrong result, or over all the updates."""
    has_sums = not is_a_table and any(equations_in(chooser.sheet.text))
    if has_sums and (doubts := solution().contradictions(review.check)):
        own = _as_a_solution(chooser, solution(), None)
        in_doubt = Review(replace(review.check, find_outside=lambda: doubts), None)
        return own if own and own.has_slip else in_doubt
    has_weights = any(m.step and m.stage == "after" for m in review.check.marking.marks)
    own = None if has_weights else _as_a_solution(chooser, solution(), review)
    return own if own and own.has_slip else review


def _as_a_solution(
    chooser: ReadingChooser, solution: WorkedSolution, rival: Review | None
) -> Review | None:
    """It must account for every number that its rival blames, and leave less in doubt."""
    mistakes = rival.mistakes if rival else []
    with suppress(UserError):
        if not (layout := solution.layout(with_slips=not mistakes)):
            return None
        own = chooser.of(*layout)
        check = solution.with_the_rest(excused(check_reading(own, own.as_numbered())))
        if check.marking.mistakes:
            # The sum that ends in a number shows what it is meant to be.
            own.is_corrected = solution.is_a_result(check.marking.mistakes[0].first)
            review = review_of_slips(own, check, tries_settings=False)
            is_a_slip = any(
                m.kinds and not solution.has_found(m) for m in review.check.marking.marks
            )
            return review if is_a_slip and not (rival and rival.other) else None
        review = Review(check, None)
        blamed = (as_value(mark.text) for slip in mistakes for mark in (slip.first, *slip.repeats))
        is_better = (
            review.is_right or not rival or (mistakes and right_cells(review) > right_cells(rival))
        )
        if mistakes and rival and not solution.has_sums:  # then it may be a loop with a slip
            is_better = is_better and right_cells(review) >= right_cells(rival)
        doubtful = {text for leftover in check.unread_outside for text in leftover.texts}
        is_cleared = all(
            (solution.accounts_for(text) or (text.isdecimal() and solution.has_every_weight))
            and text not in doubtful
            for text in blamed
        )
        return review if is_better and is_cleared else None
    return None
