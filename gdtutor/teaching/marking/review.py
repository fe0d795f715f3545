"""The whole answer to "is my work right?": the slips, other settings, and the coach's verdict."""

import math
from dataclasses import dataclass
from functools import cached_property

from gdtutor.base.language import _
from gdtutor.base.numerals import brief
from gdtutor.descent.experiment import Experiment
from gdtutor.teaching.coach import Advice
from gdtutor.teaching.marking.check import Check, advice_on
from gdtutor.teaching.marking.marks import UNNAMED, Mistake
from gdtutor.teaching.marking.other_settings import OtherSettings
from gdtutor.teaching.marking.pasted.equations import equations_in
from gdtutor.teaching.marking.series import significant_digits
from gdtutor.teaching.marking.written import as_number, as_shown, as_value
from gdtutor.teaching.marking.wrong_sums import WrongSum

_VAST = 1e12


@dataclass(frozen=True)
class ComparedRun:
    """One of several runs in a text, under the settings that are printed beside it."""

    name: str
    experiment: Experiment
    review: "Review | None"  # None if it could not be read

    @property
    def is_right(self) -> bool:
        return bool(self.review and self.review.is_settled and self.review.check.marking.has_work)

    @property
    def has_steps(self) -> bool:
        marks = self.review.check.marking.marks if self.review else ()
        return any(mark.step and significant_digits(mark.text) > 1 for mark in marks)

    @property
    def blows_up(self) -> bool:
        """Whether it and the true run are both vast, where a program's own rounding takes over."""
        first = self.review.mistakes[0].first if self.review and self.review.mistakes else None
        cell = first and as_number(first.text)
        return bool(first and cell and not min(abs(cell.value), abs(first.expected)) < _VAST)

    @property
    def summary(self) -> str:
        if not (self.review and self.is_right):
            said = _("blows up, as it should") if self.blows_up else _("not confirmed")
        elif other := self.review.other:
            said = _("right with {settings}", settings=other.listed)
        else:
            said = _("right ({verdict})", verdict=self.review.advice.label.lower())
        return f"{self.name}: {said}"


@dataclass(frozen=True)
class Review:
    check: Check  # under the other settings, if only they explain the table
    other: OtherSettings | None
    has_own_start: bool = False
    doubt: str = ""  # said in place of blame that may be the reader's fault
    wrong_sum: WrongSum | None = None
    looks_ahead: bool = False  # it is in the other form of Nesterov's method
    name: str = ""  # of this run, if the text has others
    compared: tuple[ComparedRun, ...] = ()  # those others

    @property
    def is_whole(self) -> bool:
        return self.check.is_whole and all(run.is_right for run in self.compared)

    @property
    def is_right(self) -> bool:
        return not (self.has_slip or self.other) and self.is_whole

    @property
    def has_slip(self) -> bool:
        return bool(self.check.marking.mistakes or self.wrong_sum)

    @property
    def is_settled(self) -> bool:
        """Whether all of it is right, under these settings or under others."""
        return self.is_right or bool(self.other and self.is_whole and not self.wrong_sum)

    @cached_property
    def advice(self) -> Advice:
        """On the run that the table describes."""
        return advice_on(self.other.check if self.other else self.check)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """A program that leaves the true run for no known reason does so once."""
        mistakes = self.check.marking.mistakes
        unexplained = [mistake for mistake in mistakes if mistake.kinds == UNNAMED]
        later = {id(mistake) for mistake in unexplained[1:] if self.check.sheet.is_printed}
        return [mistake for mistake in mistakes if id(mistake) not in later]

    @property
    def verdict(self) -> str:
        if self.wrong_sum and not self.mistakes:
            return _("A sum in your working is not right.")
        if self.compared and self.is_right:
            return _("All {n} runs are right.", n=len(self.compared) + 1)
        if self.compared and self.check.is_right and not self.other:
            return _("This run is right, but not all of the others could be confirmed.")
        if not self.other:
            return self.doubt or self.check.verdict
        if self.other.check.is_whole and not self.compared:
            return _("The whole table is right with {settings}.", settings=self.other.listed)
        return _("What could be checked is right with {settings}.", settings=self.other.listed)

    @property
    def coaching(self) -> str:
        """With a slip in the table, the verdict is on the run that it should have been."""
        said = f"{self.advice.label}. {self.advice.sentence}"
        if self.other or not self.has_slip:
            return _("This run: {verdict}", verdict=said)
        return _("The true run: {verdict}", verdict=said)

    @cached_property
    def notes(self) -> list[str]:
        own = _("Your start differs from the problem's. The steps were checked from yours.")
        form = _(
            "Your weights are those of Nesterov's method with a look-ahead point. The tutor's own "
            "table holds the look-ahead points."
        )
        notes = [own] * self.has_own_start + [form] * self.looks_ahead + self.check.notes
        first = self.mistakes[0] if self.mistakes else None
        marks = self.check.marking.marks
        if first and self.wrong_sum:
            notes = [self.wrong_sum.message] * (self.wrong_sum.result != first.first.text) + notes
        elif first and self._may_start_elsewhere(first) and first.first.step == marks[0].step:
            notes.append(_("If your program starts from random weights, enter them as the start."))
        others = "; ".join(run.summary for run in self.compared)
        shown = _("The run shown is “{name}”. The others are {list}.", name=self.name, list=others)
        return [shown] * bool(others) + (notes if marks else [])

    def label(self, mistake: Mistake) -> str:
        is_astray = self._is_unexplained(mistake) and not self._is_the_wrong_sum(mistake)
        return _("Off the true run") if is_astray else mistake.mark.label

    def message(self, mistake: Mistake) -> str:
        if self.wrong_sum and self._is_the_wrong_sum(mistake):
            return self.wrong_sum.message
        if not self._is_unexplained(mistake):
            return mistake.message
        expected, cell = mistake.first.expected, as_number(mistake.first.text)
        is_close = cell and math.isclose(cell.value, expected, rel_tol=1e-4)
        return _(
            "You have {wrote} where {expected} should be. None of the usual slips explains it.",
            wrote=as_shown(mistake.first.text),
            expected=brief(expected, 12 if is_close else 6),
        )

    def _is_unexplained(self, mistake: Mistake) -> bool:
        return mistake.kinds == UNNAMED and self.check.sheet.is_printed

    def _may_start_elsewhere(self, mistake: Mistake) -> bool:
        """Work that shows its sums was not done by a program."""
        return self._is_unexplained(mistake) and not any(equations_in(self.check.sheet.text))

    def _is_the_wrong_sum(self, mistake: Mistake) -> bool:
        return bool(self.wrong_sum and self.wrong_sum.result == as_value(mistake.first.text))
