"""One run and the user's choices: what every format is written from."""

from collections.abc import Iterator

from gdtutor.core.arrays import Indices
from gdtutor.core.descent import Descent
from gdtutor.core.errors import UserError
from gdtutor.core.language import _
from gdtutor.core.progress import Progress
from gdtutor.core.step_table import StepTable, choose_steps
from gdtutor.export.choices import Choices

_CELLS_PER_BLOCK = 4_000


class Report:
    def __init__(self, descent: Descent, choices: Choices, last: int | None = None) -> None:
        """The report ends at step `last`, however far the descent goes on meanwhile."""
        self.descent, self.choices = descent, choices
        self.experiment, self.model = descent.experiment, descent.model
        self.last = descent.trace.last if last is None else last
        self.table = StepTable(descent, choices.style)
        self.steps = choose_steps(choices.rows, self.last)
        self.columns = [column for column in self.table.columns if column.role in choices.columns]
        if not len(self.steps):
            message = _("None of those rows exist: the run ends at step {last}.", last=self.last)
            raise UserError(message, "rows")
        if all(column.role == "step" for column in self.columns):
            raise UserError(_("Choose at least one column of numbers."), "columns")

    @property
    def plain_decimals(self) -> int | None:
        """The decimals of the formats that programs read."""
        is_exact = self.choices.full_precision and self.experiment.rounding is None
        return None if is_exact else self.table.decimals

    def blocks(self, progress: Progress) -> Iterator[Indices]:
        """The chosen steps, a few milliseconds' work at a time."""
        size = max(1, _CELLS_PER_BLOCK // len(self.columns))
        for first in range(0, len(self.steps), size):
            progress(first / len(self.steps))
            yield self.steps[first : first + size]
