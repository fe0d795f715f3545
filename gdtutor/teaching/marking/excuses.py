"""Cells that the marker finds wrong, and that are only rounded or named in another way."""

import re
from dataclasses import replace

from gdtutor.teaching.marking.check import Check
from gdtutor.teaching.marking.marks import UNNAMED, Mark, Marking
from gdtutor.teaching.marking.series import significant_digits
from gdtutor.teaching.marking.written import as_number
from gdtutor.teaching.marking.wrong_sums import rounding_margins

_SUMS_IN_A_CHAIN = 3  # each adds its own rounding
_MOST_ROUNDING = 0.02  # of a number
_SEARCH_TOLERANCE = 1e-4  # a program's exact line search stops short of the minimum
_NAMED_MSE = re.compile(r"(?i)(?<![-_a-z½])(?<!half )(?<!/2 )mse\b(?! ?/ ?2)")


def excused(check: Check) -> Check:
    marks, text = check.marking.marks, check.sheet.text
    loss = (formulas := check.table.descent.model.on_data) and formulas.loss
    is_halved = bool(loss and loss.is_squared_error and loss.mean and loss.factor < 1)
    has_exact_search = check.table.descent.experiment.line_search == "exact"

    def is_excused(mark: Mark) -> bool:
        if mark.kinds == UNNAMED:
            is_searched = has_exact_search and _is_within(mark, _SEARCH_TOLERANCE)
            return is_searched or _is_last_digit(mark) or _is_rounding(mark, check)
        if mark.kinds == ("copied-wrong",):
            return _has_a_start_in_each_row(check)
        return is_halved and _is_twice_the_cost(mark) and bool(_NAMED_MSE.search(text))

    cleared = {id(mark) for mark in marks if mark.kinds and is_excused(mark)}
    if not cleared:
        return check
    first_slip = next((at for at, m in enumerate(marks) if m.kinds and id(m) not in cleared), None)
    own = [
        replace(mark, kinds=(), status="right")
        if first_slip is None or at < first_slip or id(mark) in cleared
        else mark
        for at, mark in enumerate(marks)
    ]
    return replace(check, marking=Marking(tuple(own)))


def _has_a_start_in_each_row(check: Check) -> bool:
    """Rows with no numbers may each show one step, from a round start of their own."""
    starts = [mark for mark in check.marking.marks if mark.stage == "before" and mark.step > 1]
    cells = ((as_number(mark.text), mark.expected) for mark in starts)
    are_new = (cell and cell.value % 1 == 0 and abs(cell.value - old) > 1 for cell, old in cells)
    return "step" not in check.keys and len(starts) > 1 and all(are_new)


def _is_last_digit(mark: Mark) -> bool:
    """It is cut short, as 1.8976 is to 1.897, or it has four digits and is rounded up."""
    cell, digits = as_number(mark.text), significant_digits(mark.text)
    if not (cell and (cell.decimals or 0) > 1 and digits > 1):
        return False
    is_cut = abs(cell.value) < abs(mark.expected)
    return (is_cut or digits > 3) and abs(cell.value - mark.expected) < 2 * cell.half_unit


def _is_within(mark: Mark, share: float) -> bool:
    cell = as_number(mark.text)
    return bool(cell and abs(cell.value - mark.expected) <= share * abs(mark.expected))


def _is_rounding(mark: Mark, check: Check) -> bool:
    """Whether a right sum gives it, from numbers that were rounded on the way."""
    margin = rounding_margins(check.sheet.text).get(mark.text.rstrip("."))
    if not (margin and (cell := as_number(mark.text))):
        return False
    allowed = min(_SUMS_IN_A_CHAIN * margin, _MOST_ROUNDING * abs(mark.expected))
    # Its rounding hides whether a cost is from before the update or after it.
    costs = check.table.descent.trace.costs[max(mark.step - 1, 0) : mark.step + 1]
    right = [mark.expected, *(costs if mark.column == "cost" else ())]
    return any(abs(cell.value - value) <= allowed + cell.half_unit for value in right)


def _is_twice_the_cost(mark: Mark) -> bool:
    """A run that descends half the mean squared error may report the whole of it, by that name."""
    cell = mark.column == "cost" and "factor-two" in mark.kinds and as_number(mark.text)
    return bool(cell and cell.value > mark.expected)
