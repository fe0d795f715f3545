"""When a program's first slip may be a misreading or its own randomness, nothing is blamed."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from gdtutor.base.language import _
from gdtutor.base.numerals import grouped
from gdtutor.teaching.marking.beginnings import is_only_a_beginning
from gdtutor.teaching.marking.check import Check, advice_on
from gdtutor.teaching.marking.choosing import ReadingChooser
from gdtutor.teaching.marking.estimates import Estimator
from gdtutor.teaching.marking.marks import UNNAMED, Marking
from gdtutor.teaching.marking.method import COST_STAGES
from gdtutor.teaching.marking.misreadings import FirstSlip
from gdtutor.teaching.marking.series import (
    STEPS_BY_HAND,
    TrueSeries,
    WrittenSeries,
    digits_of,
)
from gdtutor.teaching.marking.still_runs import repeats_one_cost, stands_still
from gdtutor.teaching.marking.written import as_number, as_shown
from gdtutor.teaching.marking.wrong_sums import wrong_results

_TELLING_DIGITS = 6  # of right cells, which show the step of a lone row
_BLOWN_UP = 1e4  # times its first number


def doubt_about(check: Check, chooser: ReadingChooser) -> str:
    """What to say in place of the first slip, or ""."""
    mistakes = check.marking.mistakes
    are_unreadable = [mistake.kinds == ("unreadable",) for mistake in mistakes]
    if any(are_unreadable[:1]) and (all(are_unreadable) or mistakes[0].repeats):
        return _(
            "“{wrote}” could not be read as a number ({where}), so the tutor marked no further.",
            wrote=as_shown(mistakes[0].first.text),
            where=check.where(mistakes[0].first),
        )
    if not (mistakes and check.sheet.is_printed) or chooser.is_corrected:
        return ""
    if is_only_a_beginning(check):
        return _("Only the start was found. Paste the steps that follow it too.")
    if stands_still(check.marking.marks):
        return ""
    if not chooser.matcher:
        return _misreading(check, chooser)
    return _unplaced(check, chooser) or _randomness(check, chooser) or _misreading(check, chooser)


def _unplaced(check: Check, chooser: ReadingChooser) -> str:
    series, marking = chooser.series, check.marking
    if not (check.is_lone and chooser.result_step is None and marking.mistakes[0].kinds == UNNAMED):
        return ""
    is_placed = digits_of(mark.text for mark in marking.marks if not mark.kinds) > _TELLING_DIGITS
    if is_placed or series.last_searched < series.horizon or _is_left_behind(check, series):
        return ""
    return _(
        "This result is not in the first {n} steps of the true run. Say which step it is from.",
        n=grouped(series.horizon // 100 * 100 or series.horizon),
    )


@np.errstate(all="ignore")
def _is_left_behind(check: Check, series: TrueSeries) -> bool:
    """Whether a run whose cost only falls has already passed this result's cost."""
    truth, cells = series.truth, {mark.column: mark.text for mark in check.marking.marks}
    w = WrittenSeries.of([cells.get(f"after:{name}", "") for name in truth.parameters]).values
    cost = WrittenSeries.of([cells.get("cost", "")]).values[0]
    cost = truth.objective.cost(w) if np.isfinite(w).all() else cost
    costs = series.at("cost", np.arange(series.horizon))
    return bool((np.diff(costs) <= 0).all() and cost - costs[-1] > 0.01 * abs(costs[-1]))


def _randomness(check: Check, chooser: ReadingChooser) -> str:
    truth, marks, first = chooser.truth, check.marking.marks, check.marking.mistakes[0].first
    if _blows_up_from_another_start(check) and advice_on(check).status == "diverging":
        return _(
            "Your run blows up, as the true run does. Its numbers differ from the first row on, "
            "as they would if your program starts from random weights."
        )
    if first.kinds != UNNAMED or any(0 < mark.step < first.step for mark in marks):
        return ""
    if repeats_one_cost(marks):
        return _(
            "Your cost never changes. Weights that are never updated would do that, and so would "
            "a tiny α or a start at the minimum. To tell which, print the weights too."
        )
    is_late_result = len(marks) <= len(truth.parameters) and first.step > STEPS_BY_HAND
    if is_late_result and not (truth.model.on_data or truth.experiment.start):
        return _(
            "This result is not what a start of 0 gives. Another start would do that, and so would "
            "a bug. To tell which, enter your program's start."
        )
    if truth.batches and truth.experiment.shuffle:
        return _(
            "Your numbers differ from the first step on, but each program shuffles the rows in "
            "its own way. To check yours, turn shuffling off in it and here."
        )
    has_only_costs = all(mark.stage in COST_STAGES for mark in marks)
    if has_only_costs and first is marks[0] and _may_start_elsewhere(check, chooser):
        return _(
            "Your costs differ from the first row on. A random start would do that, and so would "
            "a bug. To tell which, enter your program's starting weights as the start."
        )
    return ""


def _may_start_elsewhere(check: Check, chooser: ReadingChooser) -> bool:
    """Of a log of costs. Only on a quadratic cost can the search for a start be trusted."""
    truth, (first, *later) = chooser.truth, check.marking.marks
    if first.text.startswith("-") or not truth.model.on_data:  # no start makes a loss negative
        return False
    if not truth.objective.is_quadratic:
        return True
    estimator = Estimator(truth, chooser.progress)
    is_unknown = len(later) > 1 and not truth.experiment.start
    readings = (own for own in chooser.readings() if own.keys == check.keys)
    return is_unknown and any(map(estimator.may_start_elsewhere, readings))


def _misreading(check: Check, chooser: ReadingChooser) -> str:
    slip = FirstSlip(check)
    if check.marking.mistakes[0].first.text in wrong_results(check.sheet.text):
        return ""
    if chooser.matcher and slip.is_a_guess(chooser.matcher):
        return _("The tutor could not tell what these numbers are. Say what each column is.")
    if slip.is_astray(chooser.series) and not _is_a_clean_loop(check, chooser):
        return _(
            "{wrote} is not what the tutor looked for there. It may have read the output wrongly, "
            "so it marked no further.",
            wrote=as_shown(check.marking.mistakes[0].first.text),
        )
    return ""


def _is_a_clean_loop(check: Check, chooser: ReadingChooser) -> bool:
    """Then a wrong number that is somewhere else on the run is there by chance."""
    marks, first = check.marking.marks, check.marking.mistakes[0].first
    if any(mark.text == first.text and mark.step == first.step - 1 for mark in marks):
        return False  # it may number its half steps
    rows = [check.sheet.rows[row] for row in check.reading.steps]
    is_plain = chooser.matcher and list(check.keys) == chooser.matcher.certain
    is_borne_out = sum(m.column == first.column and m.status == "right" for m in marks) > 3
    return bool(rows[3:] and all(check.keys) and all(map(all, rows)) and (is_plain or is_borne_out))


def _blows_up_from_another_start(check: Check) -> bool:
    """Whether it blows up from an unexplained first row, with too few weights to test a start."""
    marks, first = check.marking.marks, check.marking.mistakes[0].first
    written = WrittenSeries.of([mark.text for mark in marks if mark.column == first.column]).values
    finite = (m for m in marks if (cell := as_number(m.text)) and np.isfinite(cell.value))
    steps_with_weights = {mark.step for mark in finite if mark.stage in ("before", "after")}
    blows_up = not abs(written[-1]) < min(_BLOWN_UP * abs(written[0]), _BLOWN_UP**3)
    # Another start multiplies every late cost of such a run by one factor.
    is_first = first.kinds in (UNNAMED, ("constant-factor",)) and first.step == marks[0].step
    return is_first and blows_up and len(steps_with_weights) < 2


def up_to_first_slip(check: Check) -> Check:
    marks = tuple(takewhile(lambda mark: not mark.kinds, check.marking.marks))
    rest = {check.reading.places[m.step, m.column][0] for m in check.marking.marks[len(marks) :]}
    return replace(check, marking=Marking(marks), unread_rows=sorted({*check.unread_rows, *rest}))
