"""What the cost's curvature says about learning rates and about the distance still to go."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gdtutor.core.arrays import Floats
from gdtutor.core.experiment import Experiment
from gdtutor.core.objective import Objective


@dataclass(frozen=True, eq=False)
class Curvature:
    values: Floats  # the Hessian's eigenvalues, in rising order
    directions: Floats  # its eigenvectors, as columns

    @property
    def steepest(self) -> float:
        return float(self.values[-1])


def curvature_at(objective: Objective, w: Floats) -> Curvature | None:
    with np.errstate(all="ignore"):
        hessian = objective.hessian(w)
    return _decompose(hessian.tobytes(), len(w)) if np.isfinite(hessian).all() else None


@lru_cache(maxsize=4)
def _decompose(hessian: bytes, size: int) -> Curvature:
    return Curvature(*np.linalg.eigh(np.frombuffer(hessian).reshape(size, size)))


def stable_limit(experiment: Experiment, curvature: Curvature) -> float | None:
    """The rate below which full-batch steps settle on a bowl of this curvature."""
    beta = experiment.beta
    reach = {"gd": 2, "momentum": 2 * (1 + beta), "nesterov": 2 * (1 + beta) / (1 + 2 * beta)}
    if experiment.optimizer not in reach or curvature.steepest <= 0:
        return None
    return reach[experiment.optimizer] / curvature.steepest
