"""Everything that defines a run, as one frozen value. An invalid one cannot be made."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from gdtutor.core import limits
from gdtutor.core.conventions import COSTS
from gdtutor.core.dataset import Dataset
from gdtutor.core.errors import UserError, require_choice
from gdtutor.core.language import N_, _
from gdtutor.core.numerals import grouped
from gdtutor.core.optimizers import OPTIMIZERS
from gdtutor.core.scaling import METHODS

NOTATIONS = {"w": N_("w and b"), "theta": N_("θ₀ … θₙ")}
NUMBERINGS = {
    "start-0": N_("The start is row 0"),
    "start-1": N_("The start is row 1"),
    "update-0": N_("The first update is row 0"),
}


def _require(holds: bool, field: str, message: str, **values: object) -> None:
    if not holds:
        raise UserError(_(message, **values), field)


def require_seed(seed: int) -> None:
    message = N_("The seed must be a whole number from 0 to {n}.")
    _require(0 <= seed <= limits.SEED, "seed", message, n=grouped(limits.SEED))


def _require_decimals(decimals: int | None, field: str) -> None:
    message = N_("The number of decimals must be from 0 to {n}.")
    _require(0 <= (decimals or 0) <= limits.DECIMALS, field, message, n=limits.DECIMALS)


@dataclass(frozen=True)
class FormulaProblem:
    text: str


@dataclass(frozen=True)
class DataProblem:
    data: Dataset
    target: str  # like each feature, a column's exact name or a formula over columns
    features: tuple[str, ...]
    bias: bool = True
    degree: int = 1  # adds each feature's powers up to this
    scaling: str = "none"
    scaling_overrides: tuple[tuple[str, str], ...] = ()  # (feature, method)
    cost: str = "mse"
    l2: float = 0.0
    split: tuple[float, float, float] | None = None  # training, validation, test, in per cent

    def __post_init__(self) -> None:
        require_choice(self.cost, COSTS, "cost")
        for method in (self.scaling, *dict(self.scaling_overrides).values()):
            require_choice(method, METHODS, "scaling")
        message = N_("The degree must be from 1 to {n}.")
        _require(1 <= self.degree <= limits.DEGREE, "degree", message, n=limits.DEGREE)
        _require(0 <= self.l2 < math.inf, "l2", N_("The ridge penalty λ must be 0 or more."))
        if self.split:
            total = sum(self.split)
            message = N_("The shares must add up to 100, as in 60/20/20. These add up to {total}.")
            _require(math.isclose(total, 100), "split", message, total=f"{total:g}")
            message = N_("Training needs a share above 0, and no share can be negative.")
            _require(min(self.split) >= 0 and self.split[0] > 0, "split", message)

    @property
    def is_logistic(self) -> bool:
        return self.cost == "log-loss"


@dataclass(frozen=True)
class TableStyle:
    """How the course writes its table. It changes no number."""

    notation: str = "w"
    decimals: int | None = 4  # None is full precision
    numbering: str = "start-0"
    cost_before: bool = False

    def __post_init__(self) -> None:
        require_choice(self.notation, NOTATIONS, "notation")
        require_choice(self.numbering, NUMBERINGS, "numbering")
        _require_decimals(self.decimals, "decimals")


class HandCell(NamedTuple):
    """One cell as the learner wrote it."""

    step: int
    column: str  # a StepColumn's key, or "direction:w" for the predicted direction
    text: str


@dataclass(frozen=True)
class Experiment:
    problem: FormulaProblem | DataProblem = FormulaProblem("(w - 3)^2")
    rate: float = 0.1
    start: tuple[tuple[str, float], ...] = ()  # any parameter not named starts at 0
    steps: int = 10  # how far Run goes
    epsilon: float | None = None  # Run stops once a step changes the cost by less
    rounding: int | None = None  # decimals carried from cell to cell, as on paper
    optimizer: str = "gd"
    beta: float = 0.9
    beta2: float = 0.999
    guard: float = 1e-8
    batch: int | None = None
    shuffle: bool = True
    seed: int = 0
    style: TableStyle = TableStyle()
    example: tuple[tuple[str, str], ...] = ()  # (column, typed value) to predict for
    hand: tuple[HandCell, ...] = ()

    def __post_init__(self) -> None:
        message = N_("The learning rate α must be a positive number, such as 0.1.")
        _require(0 < self.rate < math.inf, "rate", message)
        finite = all(math.isfinite(value) for _name, value in self.start)
        _require(finite, "start", N_("Each parameter must start at a finite number."))
        message = N_("The number of steps must be from 0 to {n}.")
        _require(0 <= self.steps <= limits.STEPS, "steps", message, n=grouped(limits.STEPS))
        message = N_("ε must be a positive number, such as 0.001.")
        _require(self.epsilon is None or 0 < self.epsilon < math.inf, "epsilon", message)
        _require(0 < self.guard < math.inf, "guard", message)
        _require_decimals(self.rounding, "rounding")
        require_choice(self.optimizer, OPTIMIZERS, "optimizer")
        for field, beta in (("beta", self.beta), ("beta2", self.beta2)):
            _require(0 <= beta < 1, field, N_("β must be at least 0 and less than 1."))
        require_seed(self.seed)
        if self.batch is not None:
            _require(self.batch >= 1, "batch", N_("A batch needs at least one row."))
            has_rows = isinstance(self.problem, DataProblem)
            _require(has_rows, "batch", N_("Batches need data: a formula has no rows."))

    @property
    def hand_by_cell(self) -> dict[tuple[int, str], str]:
        return {(step, column): text for step, column, text in self.hand}

    def runs_like(self, other: "Experiment") -> bool:
        """Whether both give the same number in every cell."""
        unrelated = ("steps", "epsilon", "style", "example", "hand")
        return replace(self, **{name: getattr(other, name) for name in unrelated}) == other
