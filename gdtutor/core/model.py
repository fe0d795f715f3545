"""A problem made ready to descend. It is the costly part, so runs share it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdtutor.core.arrays import Floats
from gdtutor.core.conventions import COSTS
from gdtutor.core.design import Design, Examples, build_design
from gdtutor.core.experiment import DataProblem, Experiment, FormulaProblem
from gdtutor.core.minimum import Minimum, best_classifier, bottom_of_bowl
from gdtutor.core.normal_equation import Solution, solve
from gdtutor.core.objective import Objective
from gdtutor.core.progress import Progress, part_of, unwatched
from gdtutor.core.regression import LeastSquares, LogLoss, Regression
from gdtutor.core.typed_cost import TypedCost


@dataclass(frozen=True, eq=False)
class Model:
    problem: FormulaProblem | DataProblem
    seed: int
    objective: Objective
    design: Design | None = None
    validation: Objective | None = None  # the same cost on the validation rows, with no penalty
    solution: Solution | None = None  # for least squares

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.objective.parameters

    @cached_property
    def minimum(self) -> Minimum | None:
        """The lowest point, where it can be found without descending."""
        if self.solution:
            return Minimum(self.solution.values, self.solution.cost)
        with np.errstate(all="ignore"):
            if isinstance(self.objective, LogLoss):
                return best_classifier(self.objective)
            return bottom_of_bowl(self.objective) if self.objective.is_quadratic else None

    def serves(self, experiment: Experiment) -> bool:
        is_split = isinstance(self.problem, DataProblem) and self.problem.split
        return self.problem == experiment.problem and (self.seed == experiment.seed or not is_split)

    def predict(self, example: Mapping[str, str], weights: Floats) -> float:
        """For a new example typed in the file's units; a probability in logistic regression."""
        assert self.design and isinstance(self.objective, Regression)
        X = self.design.matrix(self.design.read_example(example), 1)
        with np.errstate(all="ignore"):
            return float(self.objective.predict(X, weights)[0])


@np.errstate(all="ignore")
def build_model(experiment: Experiment, progress: Progress = unwatched) -> Model:
    problem, seed = experiment.problem, experiment.seed
    if isinstance(problem, FormulaProblem):
        return Model(problem, seed, TypedCost(problem.text))
    design = build_design(problem, seed, part_of(progress, 0, 2))
    training = objective_on(design, design.training, problem.l2, part_of(progress, 1, 2))
    validation = objective_on(design, design.validation) if len(design.validation.y) else None
    solution = solve(training) if isinstance(training, LeastSquares) else None
    return Model(problem, seed, training, design, validation, solution)


def objective_on(
    design: Design, examples: Examples, l2: float = 0.0, progress: Progress = unwatched
) -> LeastSquares | LogLoss:
    """The problem's cost on one set of its rows."""
    arguments = (design.parameters, examples.X, examples.y, COSTS[design.problem.cost], l2)
    if design.problem.is_logistic:
        return LogLoss(*arguments)
    objective = LeastSquares(*arguments)
    objective.reduce(progress)
    return objective
