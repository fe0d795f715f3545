"""What else a program may print of its run: moves, roots, predictions, errors and the data."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from gdtutor.analysis.minimum import minimum_of
from gdtutor.base.arrays import Floats, Indices
from gdtutor.data.problem import DataProblem
from gdtutor.model.data_cost import DataCost
from gdtutor.model.model import objective_on
from gdtutor.teaching.marking.look_ahead import look_ahead_weights
from gdtutor.teaching.marking.rounding import SINGLE_DIFFERENCE
from gdtutor.teaching.marking.series import (
    MOST_COLUMNS,
    TrueSeries,
    WrittenSeries,
)

_MOST_ROWS, _MOST_NUMBERS, _NEWTON_STEPS, _MOST_TRIALS = 30, 24, 20, 8
CUT_SHORT = 1.99  # half units of the last digit: 0.69 may be written 0.6, but 0.7 may not
_ROUGHLY = 0.002
_ROLES = ("gradient", "state", "derived", "rate")


class ByProducts:
    """Those of some steps, and of the steps beside them."""

    def __init__(self, series: TrueSeries, steps: Sequence[int]) -> None:
        self._series, self._model = series, series.truth.model
        self._rows = len(self._model.design.training.y) if self._model.design else 1
        self._steps = np.unique(np.add.outer([0, *steps], np.arange(-1, 3)).clip(0))

    def include(
        self, texts: Sequence[str], stage: str = "", name: str = "", slack: float = CUT_SHORT
    ) -> bool:
        """Numbers that are plainly named as of one `stage` or column can be few other things."""
        values = self._of_stage(stage, name) if stage else self._all
        written = WrittenSeries.by_hand(texts[:_MOST_NUMBERS], slack)
        agreed = written.agrees(values[:, None], 1, slack * SINGLE_DIFFERENCE / 10).any(axis=0)
        return bool((agreed | np.isnan(written.margins)).all())

    def include_roughly(self, text: str) -> bool:
        """As a sum gives one of them from rounded numbers."""
        return bool(WrittenSeries.of([text]).agrees(self._all, 1, _ROUGHLY).any())

    @np.errstate(all="ignore")
    def _of_stage(self, stage: str, name: str = "") -> Floats:
        """Its own numbers again, the best ones, or the moves in place of derivatives."""
        model, at, steps = self._model, self._series.at, self._steps
        best = minimum_of(model) if model.objective.is_quadratic else None
        if stage == "total":  # the cost by another convention
            rows = self._rows
            return np.outer(
                [rows, 2 * rows, 1 / rows, 0.5 / rows, 2, 0.5], at("cost", steps)
            ).ravel()
        if stage == "example":
            return np.concatenate([np.empty(0), *map(np.ravel, self._of_examples(with_sums=True))])
        if ":" in stage:
            return at(stage, steps)
        if stage == "cost":
            others = [model.objective.cost(w) for w in self._other_points]
            if model.on_data and model.design and model.design.problem.l2:  # without the penalty
                fit = objective_on(model.on_data, model.design.training)
                others += [fit.cost(w) for w in self._weights(steps).T]
            return np.concatenate([at("cost", steps), others, [best.cost] if best else []])
        if stage == "gradient":
            slopes = np.array([at(f"gradient:{own}", steps) for own in model.parameters])
            points = [*slopes.T, *self._moves.T, *-self._moves.T, np.zeros(len(slopes))]
            points += [np.full(len(g), np.linalg.norm(g)) for g in slopes.T]
        else:
            points = [*self._weights(steps).T, *self._other_points]
            points += [best.values] if best else []
            if model.design and model.design.is_scaled and model.is_linear:
                points += [model.design.in_original_units(w)[: len(w)] for w in points]
        return np.array(points)[:, [name in ("", own) for own in model.parameters]].ravel()

    @cached_property
    @np.errstate(all="ignore")
    def _all(self) -> Floats:
        at, steps, experiment = self._series.at, self._steps, self._series.truth.experiment
        columns = [c for c in self._series.table.columns if c.role in _ROLES][:MOST_COLUMNS]
        J, g = (
            at("cost", steps),
            np.array([at(c.key, steps) for c in columns if c.role == "gradient"]),
        )
        fall = at("cost", (steps - 1).clip(0)) - J
        squares = [np.square(vectors).sum(axis=0) for vectors in (g, self._moves)]
        signed = [*(at(column.key, steps) for column in columns), g / 2, fall, fall / J, np.sqrt(J)]
        signed += [g * self._rows, g / self._rows]
        signed += [J / (J + fall), np.sqrt(J / (J + fall))]
        states = [
            at(column.key, steps) for column in columns if column.role in ("state", "derived")
        ]
        signed += [1 - beta**steps for beta in (experiment.beta, experiment.beta2) if states]
        signed += [*np.sqrt(states), *experiment.rate * np.array(states)]
        signed += [
            self._moves / experiment.rate,
            self._moves[: len(g)] / g,
            *self._to_the_minimum(),
        ]
        sizes = np.concatenate([np.ravel(own) for own in (*signed, *self._of_examples())])
        settings = [experiment.rate, experiment.beta, experiment.beta2, experiment.guard]
        named = [self._of_stage(stage) for stage in ("after", "gradient", "cost")]
        return np.concatenate([*named, sizes, -sizes, *squares, *np.sqrt(squares), settings])

    def _to_the_minimum(self) -> Iterator[Floats]:
        """The distance that is left, and the second derivatives of a small formula."""
        model, weights = self._model, self._weights(self._steps)
        if (best := self._minimum) is not None:
            yield (apart := weights - best[:, None])
            yield np.linalg.norm(apart, axis=0)
            yield self._series.at("cost", self._steps) - model.objective.cost(best)
        if not model.on_data and len(weights) < 3:
            yield np.array([model.objective.hessian(w) for w in weights.T])

    @cached_property
    def _minimum(self) -> Floats | None:
        """On a formula with several, the one that Newton's method finds from the last step."""
        model, objective = self._model, self._model.objective
        if objective.is_quadratic:
            return best.values if (best := minimum_of(model)) else None
        w = self._weights(self._steps[-1:])[:, 0]
        for _iteration in range(0 if model.on_data or len(w) > _MOST_NUMBERS else _NEWTON_STEPS):
            H, g = objective.hessian(w), objective.gradient(w)
            if not (np.isfinite(H).all() and np.isfinite(g).all()):
                break
            w = w - (move := np.linalg.lstsq(H, g)[0])
            if np.allclose(move, 0, atol=1e-14):
                return w
        return None

    def _of_examples(self, with_sums: bool = False) -> Iterator[Floats]:
        objective, design, problem = self._model.objective, self._model.design, self._model.problem
        if not (design and isinstance(objective, DataCost) and isinstance(problem, DataProblem)):
            return
        yield from (column.values[:_MOST_ROWS] for column in problem.data.columns[:_MOST_ROWS])
        X, y = design.training.X[:_MOST_ROWS], design.training.y[:_MOST_ROWS]
        yield X
        for w in self._weights(self._steps).T:
            errors = (predictions := objective.predict(X, w)) - y
            yield from (objective.scores(X, w), predictions, errors, errors**2)
            yield from (errors[:, None] * X, 2 * errors[:, None] * X)
            if objective.loss.classifies:
                yield -np.log(np.where(y, predictions, 1 - predictions))
            if with_sums:
                terms = np.column_stack([errors[:, None] * X, errors, errors**2 / 2])
                yield from (terms, 2 * terms, terms.sum(axis=0), 2 * terms.sum(axis=0))

    @cached_property
    @np.errstate(all="ignore")
    def _moves(self) -> Floats:
        return self._weights(self._steps) - self._weights((self._steps - 1).clip(0))

    @cached_property
    @np.errstate(all="ignore")
    def _other_points(self) -> list[Floats]:
        """Those that Nesterov's method looks ahead from, and those that backtracking refuses."""
        experiment, steps = self._series.truth.experiment, self._steps
        points = list(look_ahead_weights(self._series, steps).T)
        if experiment.line_search == "backtracking":
            before, taken = self._weights((steps - 1).clip(0)), self._series.at("rate", steps)
            for rate in experiment.rate * experiment.shrink ** np.arange(_MOST_TRIALS):
                points += list((before + rate / taken * self._moves).T[rate > taken])
        return points

    def _weights(self, steps: Indices) -> Floats:
        names = self._series.truth.parameters
        return np.array([self._series.at(f"after:{name}", steps) for name in names])
