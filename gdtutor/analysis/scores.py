"""How well a model does on a set of rows, beside the plainest guess; and which degree does best."""

from dataclasses import dataclass, replace

import numpy as np

from gdtutor.analysis.minimum import minimum_of
from gdtutor.base.arrays import Floats
from gdtutor.base.errors import UserError
from gdtutor.base.language import _
from gdtutor.base.progress import Progress, part_of, unwatched
from gdtutor.data.design import Examples
from gdtutor.data.problem import DataProblem
from gdtutor.descent.experiment import Experiment
from gdtutor.model.data_cost import DataCost
from gdtutor.model.model import Model, build_model, objective_on

_HIGHEST_DEGREE_TRIED = 10


@np.errstate(all="ignore")
def scores(model: Model, examples: Examples, weights: Floats) -> dict[str, float]:
    """RMSE, MAE and R²; or for a classifier, log loss and accuracy."""
    assert model.on_data
    assert isinstance(model.objective, DataCost)
    predicted = model.objective.predict(examples.X, weights)
    if model.classifies:
        cost = objective_on(model.on_data, examples).cost(weights)
        log_loss = cost if model.on_data.loss.mean else cost / len(examples.y)
        return _class_scores(predicted, examples.y, log_loss)
    return _fit_scores(predicted, examples.y)


@np.errstate(all="ignore")
def guessing_scores(model: Model, examples: Examples) -> dict[str, float]:
    """For always guessing the training rows' mean, which for classes is the commoner one."""
    assert model.design
    mean, y = np.full(len(examples.y), model.design.training.y.mean()), examples.y
    if model.classifies:
        return _class_scores(mean, y, 0.0 - float(np.log(np.where(y, mean, 1 - mean)).mean()))
    return _fit_scores(mean, y)


def _fit_scores(predicted: Floats, y: Floats) -> dict[str, float]:
    errors = predicted - y
    mean_square, variance = errors @ errors / len(y), y.var()
    return {
        "rmse": float(np.sqrt(mean_square)),
        "mae": float(np.abs(errors).mean()),
        "r2": float(1 - mean_square / variance) if variance else np.nan,
    }


def _class_scores(probabilities: Floats, y: Floats, log_loss: float) -> dict[str, float]:
    is_known = not np.isnan(probabilities).any()
    accuracy = float(np.mean((probabilities >= 0.5) == y)) if is_known else np.nan
    return {"log_loss": log_loss, "accuracy": accuracy}


@dataclass(frozen=True)
class DegreeTrial:
    degree: int
    training: float
    validation: float


def can_try_degrees(model: Model) -> bool:
    """Only where each degree's best weights can be found without descending."""
    loss = model.on_data.loss if model.on_data else None
    return bool(loss and model.is_linear and (loss.is_squared_error or loss.classifies))


def try_degrees(experiment: Experiment, progress: Progress = unwatched) -> list[DegreeTrial]:
    """Each degree's costs at its best weights, so that no learning rate colours the result."""
    problem = experiment.problem
    trials: list[DegreeTrial] = []
    assert isinstance(problem, DataProblem)
    highest = max(_HIGHEST_DEGREE_TRIED, problem.degree)
    for degree in range(1, highest + 1):
        tried = replace(problem, degree=degree)
        try:
            model = build_model(tried, experiment.seed, part_of(progress, len(trials), highest))
            if (minimum := minimum_of(model)) is None:
                raise UserError(_("The best weights of this model could not be found."))
        except UserError:
            if not trials:
                raise
            break  # past a limit on size or precision; the lower degrees still stand
        assert model.design and model.on_data and model.validation
        best = minimum.values
        with np.errstate(all="ignore"):
            training = objective_on(model.on_data, model.design.training).cost(best)
            trials.append(DegreeTrial(degree, training, model.validation.cost(best)))
    return trials
