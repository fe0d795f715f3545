"""The losses. Each is one formula about one example, with no gradient and no mean."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from gdtutor.base import limits
from gdtutor.base.errors import UserError
from gdtutor.base.language import N_, _
from gdtutor.data.problem import DataProblem
from gdtutor.formula import tree
from gdtutor.formula.parser import parse
from gdtutor.formula.tree import Expression, Name

TARGET, PREDICTION, SCORE = "y", "ŷ", "z"

_SQUARED = "(ŷ − y)²"
_PREDICTION_SPELLINGS = (PREDICTION, "yhat", "y_hat", "y_pred", "ypred")
LOSS_NAMES = (TARGET, "y_true", *_PREDICTION_SPELLINGS)


@dataclass(frozen=True)
class Loss:
    """J = (factor × Σ loss + penalty factor × λΣw²), divided by m if it is a mean."""

    label: str
    text: str
    mean: bool = True
    factor: Fraction = Fraction(1)
    penalty_factor: Fraction = Fraction(1)
    output: str = ""  # the function that turns the weighted sum z into ŷ, if any
    stable: str = ""  # the same loss in z, where the textbook's form overflows
    slope: str = ""  # its derivative by z, likewise
    classifies: bool = False  # y is 0 or 1, and ŷ is the probability of 1
    is_convex: bool = False  # in z; False also where that is not known
    is_never_negative: bool = False  # likewise

    @cached_property
    def formula(self) -> Expression:
        return read_loss(self.text)

    @cached_property
    def is_squared_error(self) -> bool:
        return not self.output and self.formula in map(read_loss, (_SQUARED, "(y − ŷ)²"))

    @property
    def has_floor_at_zero(self) -> bool:
        return self.is_never_negative or self.is_squared_error

    def stated(self, text: str) -> Expression:
        return parse(text, (TARGET, PREDICTION, SCORE))


_HALF = Fraction(1, 2)
_LOG_LOSS = Loss(
    N_("Log loss (logistic regression)"),
    "−(y ln ŷ + (1 − y) ln(1 − ŷ))",
    penalty_factor=_HALF,
    output="sigmoid",
    stable="softplus((1 − 2y) z)",
    slope="ŷ − y",
    classifies=True,
    is_convex=True,
    is_never_negative=True,
)

LOSSES = {
    "mse": Loss(N_("Mean squared error"), _SQUARED, is_convex=True),
    "half-mse": Loss(N_("½ mean squared error"), _SQUARED, True, _HALF, _HALF, is_convex=True),
    "sse": Loss(N_("Sum of squared errors"), _SQUARED, False, is_convex=True),
    "half-sse": Loss(N_("½ sum of squared errors"), _SQUARED, False, _HALF, _HALF, is_convex=True),
    "mae": Loss(N_("Mean absolute error"), "|ŷ − y|", is_convex=True, is_never_negative=True),
    "log-loss": _LOG_LOSS,
    "sum-log-loss": replace(_LOG_LOSS, label=N_("Sum of log losses"), mean=False),
}

CLASS_LOSS = next(key for key, loss in LOSSES.items() if loss.classifies)

EXAMPLE_LOSSES = {
    N_("Huber"): "if(|ŷ - y| <= 1, (ŷ - y)^2/2, |ŷ - y| - 1/2)",
    N_("Hinge, for y = ±1"): "max(0, 1 - y*ŷ)",
}


def loss_of(problem: DataProblem) -> Loss:
    if problem.loss is None:
        return LOSSES[problem.cost]
    return Loss(N_("Mean of a typed loss"), problem.loss)


def read_loss(text: str) -> Expression:
    """As one formula in ŷ and y, with any named lines written into it."""
    typed = parse(text, LOSS_NAMES, "loss", is_open=True)
    if tree.is_larger(typed, limits.LOSS_TERMS):
        raise UserError(_("This loss is too long to work with. Simplify it."), "loss")
    meanings = dict.fromkeys(_PREDICTION_SPELLINGS, Name(PREDICTION)) | {"y_true": Name(TARGET)}
    formula = tree.substituted(typed, meanings)
    names = tree.names(formula)
    if PREDICTION not in names:
        message = _("A loss must use the prediction ŷ. Type it as yhat, as in (yhat - y)^2.")
        raise UserError(message, "loss")
    if unknown := [name for name in names if name not in (TARGET, PREDICTION)]:
        message = _(
            "A loss can use only ŷ and y. To give “{name}” a value, begin with {example}",
            name=unknown[0],
            example=f"{unknown[0]} = 1;",
        )
        raise UserError(message, "loss")
    return formula
