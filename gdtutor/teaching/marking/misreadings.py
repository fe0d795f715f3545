"""Signs that a table's first slip is the reader's fault, and not the learner's."""

from collections import Counter
from itertools import dropwhile

import numpy as np
from numpy.typing import NDArray

from gdtutor.base.arrays import Floats
from gdtutor.teaching.marking.by_products import ByProducts
from gdtutor.teaching.marking.check import Check
from gdtutor.teaching.marking.headings import meanings_of
from gdtutor.teaching.marking.marks import UNEXPLAINED, UNNAMED, Mark
from gdtutor.teaching.marking.matching import ColumnMatcher, is_named
from gdtutor.teaching.marking.series import (
    MOST_COLUMNS,
    TrueSeries,
    WrittenSeries,
    digits_of,
    significant_digits,
)
from gdtutor.teaching.marking.traced.families import FEWEST_DIGITS, as_written, numbers_of
from gdtutor.teaching.marking.vocabulary import is_aside, is_vague, says_only_when, words_of
from gdtutor.teaching.marking.written import as_value

_STAGES = ("after", "gradient", "cost")
_SHORT_TEXT = 20  # lines, or cells
_STEPS_IN_PROSE, _WORDS_IN_A_LABEL = 5, 2


class FirstSlip:
    def __init__(self, check: Check) -> None:
        self._check, self._marks = check, check.marking.marks
        self._mistake = check.marking.mistakes[0]
        self._first, self._place = self._mistake.first, self._place_of(self._mistake.first)
        self._is_unnamed = self._mistake.kinds == UNNAMED
        self._column = [mark for mark in self._marks if mark.column == self._first.column]
        self._off = [mark for mark in self._marks if mark.status != "right"]
        self._numbers = numbers_of(check.sheet.lines[:_SHORT_TEXT])
        self._labels = [n.item.label for n in self._numbers if n.text == self._first.text]
        # One letter, such as f or g, may name any part of the working.
        meanings = meanings_of(self._labels, check.table.descent).items()
        are_plain = (
            own.is_plain and (label[1:] or own.stage == "after") and not says_only_when(label)
            for label, own in meanings
        )
        self._is_plainly_named = not meanings or any(are_plain)

    def misread_column(self, matcher: ColumnMatcher) -> int | None:
        """The place of one that is likely something else."""
        place = self._mostly_wrong_column(matcher)
        is_astray = not matcher.certain[self._place] and self._is_printed_elsewhere()
        return self._place if place is None and (is_astray or self._has_a_twin()) else place

    def is_a_guess(self, matcher: ColumnMatcher) -> bool:
        """Whether too little shows what the wrong number is meant to be."""
        check, first, place = self._check, self._first, self._place
        is_sure, is_hinted = (
            own[place] == first.column for own in (matcher.certain, matcher.hints)
        )
        is_borne_out, has_unread = is_hinted or matcher.followed[place], check.unread_columns[1:]
        is_short = digits_of(mark.text for mark in self._marks) < FEWEST_DIGITS
        if is_short and self._labels and not self._is_plainly_named and first.text.isdecimal():
            return True
        # Nothing is right, and so one number that a slip gives may be chance.
        is_alone = len(self._marks) == 1 and significant_digits(first.text) < FEWEST_DIGITS
        if is_alone and is_named(check.sheet, place) and not (is_sure or is_borne_out):
            return True
        if not self._is_unnamed:
            return bool(has_unread) and not (is_sure or is_borne_out)
        # A program that prints decimals does not print one short whole number among them.
        are_decimal = ["." in mark.text for mark in self._column if mark.step]
        if first.text.lstrip("+").isdecimal() and 2 * sum(are_decimal) > len(are_decimal):
            return True
        widths = {sum(map(bool, check.sheet.rows[row][1:])) for row in check.reading.steps}
        is_thin = len(widths) > 1 or digits_of(m.text for m in self._marks) < FEWEST_DIGITS
        # So many bare numbers, none of them right, may be predictions or anything else.
        is_crowd = (
            check.is_lone and len(self._off) == len(self._marks) > len(matcher.truth.parameters) + 1
        )
        is_thin |= is_crowd
        # Right weights beside it show that a vector under unknown words is something else.
        has_weights = any(
            m.stage == "after" and m.status == "right" and m.step for m in self._marks
        )
        if has_weights and first.stage == "before" and not self._is_plainly_named:
            return True
        is_added = check.sheet.headings[place] and has_weights and first.stage != "after"
        is_unknown = (is_named(check.sheet, place) or is_added) and not is_borne_out
        return not is_sure and bool(is_unknown or has_unread or (is_thin and not is_hinted))

    def is_astray(self, series: TrueSeries) -> bool:
        """Whether the wrong number seems to belong somewhere else."""
        return (
            self._is_in_a_sentence()
            or self._is_printed_elsewhere()
            or self._is_of_the_run(series)
            or self._is_a_trial()
        )

    def _is_a_trial(self) -> bool:
        """Whether backtracking refused it, and the right number follows it."""
        texts = dropwhile(self._first.text.__ne__, (number.text for number in self._numbers))
        later = WrittenSeries.of(list(texts))
        is_mended = later.agrees(np.array([self._first.expected])).any()
        return "wrong-trial" in self._mistake.kinds and bool(is_mended)

    def _mostly_wrong_column(self, matcher: ColumnMatcher) -> int | None:
        """A cost or a weight that is plainly named is what it says, however wrong it is."""
        sheet, counts, wrong = self._check.sheet, Counter[int](), Counter[int]()
        for mark in self._marks:
            counts[place := self._place_of(mark)] += 1
            is_a_guess = mark.kinds and is_named(sheet, place) and not matcher.hints[place]
            # Courses keep a velocity in many ways, with the same weights.
            if is_a_guess or {*mark.kinds} & {*UNEXPLAINED, "other-form"}:
                wrong[place] += 1
        for place in wrong if len(counts) > 1 else ():
            is_cost = matcher.hints[place] == "cost" and not is_vague(sheet.headings[place])
            is_plain = is_cost or sheet.headings[place] in matcher.truth.parameters
            if 2 * wrong[place] >= max(counts[place], 3) and not is_plain:
                return place
        return None

    def _has_a_twin(self) -> bool:
        """Whether an unread column holds what this one should, as MSE may beside SSE."""
        check, marks = self._check, self._column[:_SHORT_TEXT]
        rows = [check.sheet.rows[check.reading.places[m.step, m.column][0]] for m in marks]
        unread = (at for at, key in enumerate(check.keys[:MOST_COLUMNS]) if not key)
        columns = ([row[at] for row in rows] for at in unread)
        # The working beside a result is no other result.
        twins = (WrittenSeries.of(own) for own in columns if as_value(own[0]) == own[0].strip())
        right = np.array([mark.expected for mark in marks])
        return len(marks) > 1 and any(_are_near(twin, right).mean() > 0.7 for twin in twins)

    def _is_printed_elsewhere(self) -> bool:
        """Whether a short text also has the right number, which a slip would have replaced."""
        check = self._check
        numbers = [n for n in self._numbers if not (n.is_other_answer or is_aside(n.item.label))]
        counters = [at for at, key in enumerate(check.keys) if key == "step"]
        used = [row[at] for row in check.sheet.rows[:_SHORT_TEXT] for at in counters]
        # A swap puts the number in another cell, and a right cell may have it by chance.
        used += [mark.text for mark in self._marks if "swapped-derivatives" in self._mistake.kinds]
        is_named, first = self._labels and self._is_plainly_named, self._first
        right = (mark for mark in self._marks if not mark.kinds)
        used += [
            m.text for m in right if is_named or (m.step, m.stage) == (first.step, first.stage)
        ]
        spare = Counter(n.text for n in numbers if n.text != self._first.text) - Counter(used)
        written = as_written([number for number in numbers if number.text in spare])
        is_there = _are_near(written, np.array([self._first.expected])).any()
        return len(self._marks) < _SHORT_TEXT and bool(is_there) and not self._has_its_own_costs()

    def _has_its_own_costs(self) -> bool:
        """Whether the printed costs follow from the wrong numbers, which are then the weights."""
        costs = [m.text for m in self._marks if m.stage == "cost" and m.status == "carried"]
        return self._first.stage == "after" and len(costs) > 1 and digits_of(costs) >= FEWEST_DIGITS

    def _is_in_a_sentence(self) -> bool:
        """Whether the one wrong number, among right ones, has unknown words before it."""
        is_wordy = any(len(words_of(label)) > _WORDS_IN_A_LABEL for label in self._labels[:1])
        is_alone = len(self._off) == 1 < len(self._marks) and len(self._column) < 3
        return self._is_unnamed and is_wordy and is_alone and not self._is_plainly_named

    def _is_of_the_run(self, series: TrueSeries) -> bool:
        """A slip makes a number that the run does not have. A misreading makes none."""
        keys = [self._first.column] if self._is_plainly_named else series.main_keys
        if self._is_unnamed and series.is_telling(self._first.text, keys):
            return True
        steps = [mark.step for mark in self._marks]
        if self._is_prose and significant_digits(self._first.text) >= FEWEST_DIGITS:
            counts = [line.number or 0 for line in self._check.sheet.lines]
            near = ByProducts(series, [n for n in (1, *counts) if n < series.horizon])
            stages = [self._first.stage] if self._is_plainly_named else _STAGES
            is_there = any(near.include([self._first.text], own, slack=1) for own in stages)
            if is_there and not (self._is_plainly_named and self._first.stage != "cost"):
                return True
        is_a_habit = len(self._mistake.steps) > 1 + self._is_unnamed
        is_thin = digits_of(mark.text for mark in self._marks) < FEWEST_DIGITS
        if is_a_habit or is_thin or steps[-1] > _STEPS_IN_PROSE:
            return False
        run, texts = (
            ByProducts(series, steps),
            [m.text for m in self._off if m.text not in ("0", "1")],
        )
        if not self._is_plainly_named:
            return run.include(texts, slack=1)
        are_there = (any(run.include([text], own, slack=1) for own in _STAGES) for text in texts)
        return self._is_unnamed and all(are_there)

    @property
    def _is_prose(self) -> bool:
        """Whether its rows are pieced together from sentences, and so are no loop."""
        sheet = self._check.sheet
        sentences = sum(len(words_of(n.item.label)) > _WORDS_IN_A_LABEL for n in self._numbers)
        return len(sheet.lines) < _SHORT_TEXT and len(sheet.rows) < 3 and sentences > 1

    def _place_of(self, mark: Mark) -> int:
        return self._check.reading.places[mark.step, mark.column][1]


@np.errstate(all="ignore")
def _are_near(written: WrittenSeries, right: Floats) -> NDArray[np.bool_]:
    """As after some rounding on the way. A number of very few digits must be nearly exact."""
    error = abs(written.values - right) / abs(right)
    return np.asarray((error < 1e-3) | (written.agrees(right, 3) & (error < 1e-2)))
