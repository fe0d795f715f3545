"""Notes that stop before their first update, whose givens must not be taken for wrong results."""

import re

import numpy as np

from gdtutor.teaching.marking.check import Check
from gdtutor.teaching.marking.headings import meanings_of
from gdtutor.teaching.marking.marks import Mark
from gdtutor.teaching.marking.pasted.equations import equations_in
from gdtutor.teaching.marking.series import WrittenSeries
from gdtutor.teaching.marking.vocabulary import names_end, words_of

_WORDS_OF_A_LOG, _LONGEST_NOTE = 8, 5_000


def is_only_a_beginning(check: Check) -> bool:
    sheet, marks = check.sheet, check.marking.marks
    if not (sheet.is_printed and check.marking.mistakes) or len(sheet.text) > _LONGEST_NOTE:
        return False
    if any(
        mark.step and mark.stage == "after" and mark.status == "right" and _has_digits(mark)
        for mark in marks
    ):
        return False
    sums, truth = list(equations_in(sheet.text)), check.table.descent
    is_prose = bool(sums) or len({*re.findall(r"[^\W\d]{3,}", sheet.text)}) > _WORDS_OF_A_LOG
    results = {own.result.rstrip(".") for own in sums}

    def is_meant(mark: Mark) -> bool:
        """As a cell, by its label and by the sum that gives it."""
        heading = sheet.headings[check.reading.places[mark.step, mark.column][1]]
        is_plain = meanings_of([heading], truth)[heading].is_plain and "at" not in words_of(heading)
        return is_plain and (mark.text.rstrip(".") in results or not sums)

    is_right_in_part = any(mark.step and mark.status == "right" for mark in marks)
    if is_prose and not (
        is_right_in_part or any(map(_has_digits, marks)) or all(map(is_meant, marks))
    ):
        return True
    weights = [
        mark for mark in marks if mark.stage == "after" and mark.text.rstrip(".") not in results
    ]
    suspects = [check.marking.mistakes[0].first, *weights]
    has_others = sheet.outside or "" in check.keys[1:]
    is_no_loop = (check.is_lone and has_others) or (sums and len(check.reading.steps) < 4)
    is_a_result = any(map(names_end, sheet.headings)) or suspects[0].text.rstrip(".") in results
    return bool(is_no_loop) and not is_a_result and _are_given(suspects, check)


def _has_digits(mark: Mark) -> bool:
    return len(mark.text.strip("-.")) > 1


def _are_given(marks: list[Mark], check: Check) -> bool:
    """As the start, α and the number of rows are."""
    truth = check.table.descent
    rows = [len(truth.model.design.training.y)] if truth.model.design else []
    given = [*truth.trace.weights[0], truth.experiment.rate, *rows]
    return bool(np.isin(WrittenSeries.of([mark.text for mark in marks]).values, given).all())
