"""What a run is doing at a step. The ε test alone never earns "converged"."""

import math
from dataclasses import dataclass

import numpy as np

from gdtutor.core.curvature import Curvature, curvature_at, stable_limit
from gdtutor.core.descent import Descent
from gdtutor.core.formula.evaluate import first_fault
from gdtutor.core.language import N_

STATUSES = {
    "descending": N_("Descending"),
    "converged": N_("Converged"),
    "slow": N_("Slow"),
    "oscillating": N_("Oscillating"),
    "diverging": N_("Diverging"),
    "undefined": N_("Undefined"),
}

_NEAR, _NEAR_ENOUGH_FOR_EPSILON = 1e-3, 0.05  # shares of the problem's own size
_SLOW_BEYOND = 1_000  # steps to cover two thirds of what is left
_RECENT = 20


@dataclass(frozen=True)
class Verdict:
    status: str
    reason: str = ""  # "overflow", "not-a-minimum" or "epsilon-misleads"


@np.errstate(all="ignore")
def judge(descent: Descent, step: int) -> Verdict:
    trace, objective, experiment = descent.trace, descent.objective, descent.experiment
    w, costs = trace.weights[step], trace.costs[: step + 1]
    if not (math.isfinite(costs[-1]) and np.isfinite(w).all()):
        before = trace.weights[max(step - 1, 0)]
        fault = first_fault(lambda: (step and objective.gradient(before), objective.cost(w)))
        return Verdict("undefined") if fault == "undefined" else Verdict("diverging", "overflow")

    passed = step > 0 and abs(costs[-1] - costs[-2]) < (experiment.epsilon or 0)
    misled = "epsilon-misleads" if passed else ""
    gradient, curvature = objective.gradient(w), curvature_at(objective, w)
    limit = stable_limit(experiment, curvature) if curvature else None
    if gradient.any() and objective.is_quadratic and limit and not descent.batches:
        if math.isclose(experiment.rate, limit, rel_tol=1e-9):
            return Verdict("oscillating", misled)
        if experiment.rate > limit:
            return Verdict("diverging", misled)
    if curvature and _is_near_a_minimum(descent, step, curvature, passed):
        return Verdict("converged")
    if not gradient.any():
        return Verdict("slow", "not-a-minimum")

    recent = costs[-_RECENT:]
    if step > 0 and costs[-1] > costs[0] and costs[-1] >= recent.max() and not descent.batches:
        return Verdict("diverging")
    half = len(recent) // 2
    if half > 1 and recent[half:].min() >= recent[:half].min() and not descent.batches:
        return Verdict("oscillating", misled)
    bowl = curvature.values[curvature.values > 0] if curvature else w[:0]
    crawls = (
        len(bowl) and experiment.optimizer == "gd" and experiment.rate * bowl[0] * _SLOW_BEYOND < 1
    )
    return Verdict("slow" if passed or crawls else "descending", misled)


def _is_near_a_minimum(descent: Descent, step: int, curvature: Curvature, passed: bool) -> bool:
    """Every way out of a small ball around the weights leads uphill."""
    objective, weights = descent.objective, descent.trace.weights
    w = weights[step]
    travelled = float(np.linalg.norm(w - weights[0]))
    size = min(max(float(np.linalg.norm(w)), 1), travelled) or 1e-6
    radius = 2 * size * (_NEAR_ENOUGH_FOR_EPSILON if passed else _NEAR)
    ways = np.vstack([curvature.directions.T, -curvature.directions.T])
    around, here = objective.costs(w + radius * ways), float(objective.costs(w[None])[0])
    return bool(np.all(around >= here - 1e-14 * abs(here)) and np.any(around > here))
