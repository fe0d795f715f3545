"""Estimate the rate or the start that a table was worked with, by least squares on its cells."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import TypeAlias

import numpy as np

from gdtutor.base.arrays import Floats, Indices
from gdtutor.base.cache import CachedPerObject
from gdtutor.base.progress import Progress, unwatched
from gdtutor.descent.descent import Descent
from gdtutor.descent.experiment import Experiment
from gdtutor.descent.step_table import split_column_key
from gdtutor.formula.tree import Name, Negative
from gdtutor.teaching.marking.leaps import affine_map, period_of, repeated
from gdtutor.teaching.marking.readings import LAST_STEP, TableReading
from gdtutor.teaching.marking.rounding import MOST_DRIFTING_STEPS, SINGLE_PRECISION, drift_size
from gdtutor.teaching.marking.series import WrittenSeries

Residuals: TypeAlias = Callable[[Floats], Floats]

_ROWS, _STEPS, _MOST_PARAMETERS, _ITERATIONS = 40, 2_000, 8, 30
_WORK = 1_000_000_000  # in multiplications, for all the runs of one search
_STEPS_WORTH_A_LEAP, _FEW_STEPS = 30, 100
_GUESSES = 5  # at a start that is not printed
_NEAR_START, _THIN = 10, 2e-3
_DIGITS_FOR_EACH = 3.5  # unknown; fewer fit by chance
_NEAR = 20  # margins; rounding on paper builds up to several
_ROUGHLY = 3  # margins
_RATE_FACTORS = [10 ** (n / 3) for n in range(-9, 10)]


class WrittenCells:
    """A reading's finite weights, derivatives and costs, each with its place in a run."""

    def __init__(self, reading: TableReading, names: tuple[str, ...]) -> None:
        count, found = len(names), []
        for step, key, text in reading.cells:
            part, name = split_column_key(key)
            if part in ("after", "before", "gradient"):
                column = names.index(name) + count * (part == "gradient")
                found.append((max(step - (part != "after"), 0), column, text))
            elif part == "cost":
                found.append((max(step - reading.cost_before, 0), 2 * count, text))
        written = WrittenSeries.of([text for _point, _column, text in found])
        kept = np.isfinite(written.values)
        # A point is the number of steps taken to the weights that a cell tells of.
        self.points, self.columns = np.array([f[:2] for f in found], int).reshape(-1, 2)[kept].T
        self.distinct, self._places = np.unique(self.points, return_inverse=True)
        self.values, self.count = written.values[kept], count
        # A program's own rounding builds up over the steps that it does not print.
        skipped = self.points - self._places  # before each cell
        drift = np.maximum(np.minimum(skipped, MOST_DRIFTING_STEPS) / 5, 1)
        is_earlier = (self.columns == self.columns[:, None]) & (self.points <= self.points[:, None])
        largest = (is_earlier * abs(self.values)).max(axis=1, initial=0)
        size = np.where((self.columns < count) & (drift > 1), largest, abs(self.values))
        is_cost = self.columns == 2 * count
        size = np.where(is_cost, drift_size(size, largest, True) / 25, size).clip(size)
        self.margins = written.margins[kept] + SINGLE_PRECISION * drift * size + 1e-12

    @property
    def blows_up(self) -> bool:
        costs = self.values[self.columns == 2 * self.count]
        return len(costs) > 1 and bool((costs[1:] > 2 * costs[:-1]).all())

    def evidence(self, from_point: int) -> int:
        """How many independent numbers there are. One point has at most one for each weight."""
        cells = zip(self.columns.tolist(), self.values.tolist(), strict=True)
        points = dict(zip(cells, self.points.tolist(), strict=True)).values()
        return sum(min(n, self.count) for p, n in Counter(points).items() if p >= from_point)

    def first_weights(self, default: Floats) -> tuple[Floats, bool]:
        """The earliest that are written, and whether they are the whole start."""
        w, at_start = default.copy(), set()
        for place in np.argsort(-self.points):
            if (column := self.columns[place]) < self.count:
                w[column] = self.values[place]
                at_start |= set() if self.points[place] else {column}
        return w, len(at_start) == self.count

    def residuals(self, run: Floats) -> Floats:
        """In margins. Far from the cell they grow as a logarithm, which tames a diverging run."""
        true, size = run[self._places, self.columns], abs(self.values) + self.margins
        apart = np.arcsinh(true / size) - np.arcsinh(self.values / size)
        return np.asarray(np.fmax(np.fmin(apart, 800), -800) * self._scale(size))  # nan is 800 too

    def _scale(self, size: Floats) -> Floats:
        return np.asarray(np.hypot(size, self.values) / self.margins)


@CachedPerObject
def _runs_tried(_truth: Descent) -> dict[tuple[bytes, bytes], Floats]:
    """Each reading and layout of a text tries much the same rates and starts."""
    return {}


class Estimator:
    """The unknowns are one vector: ln α, and then the start."""

    def __init__(self, truth: Descent, progress: Progress) -> None:
        self.truth, self._progress, self._work_left = truth, progress, _WORK
        self._given = np.append(np.log(truth.experiment.rate), truth.trace.weights[0])
        self._runs = _runs_tried(truth)
        is_plain = (
            truth.optimizer.direction == Negative(Name("g")) and truth.experiment.rounding is None
        )
        self._period = period_of(truth) * is_plain
        self._maps: dict[float, Floats | None] = {}  # of one period, by its α

    def experiments(self, reading: TableReading, rate: bool, start: bool) -> Iterator[Experiment]:
        """Those that the reading's cells are close to, if they are enough to tell."""
        names = self.truth.parameters
        cells = WrittenCells(reading.head(_ROWS, LAST_STEP if self._period else _STEPS), names)
        w, has_start = cells.first_weights(self._given[1:])
        has_weights = (cells.columns < len(names)).any()
        if cells.points.max(initial=0) * self.truth.work > _WORK / 20 and not self._period:
            return
        if start and has_start and not rate and len(reading.cells) > len(names):
            yield self._experiment(np.append(self._given[0], w))
        unknown = np.flatnonzero([rate, *[start] * len(names)])
        # Once a run blows up, its costs tell only of the start's cost and of one direction.
        needed = min(len(unknown), 2) if cells.blows_up and not has_weights else len(unknown)
        spare = cells.evidence(0 if start else 1) - needed
        if start and not rate and not spare and has_weights and len(unknown) <= _MOST_PARAMETERS:
            yield from self._forgotten_start(cells, unknown)
        digits = np.log10(1 + abs(cells.values) / cells.margins).sum()
        # Costs alone fit some start more easily, so one spare cost must have many digits.
        is_thin = start and not has_weights and digits < _DIGITS_FOR_EACH * (needed + 1)
        if spare < 1 + is_thin or len(unknown) > _MOST_PARAMETERS + 1:
            return
        if start and ((rate and not has_weights) or digits < _DIGITS_FOR_EACH * needed + 1):
            return
        if not start and digits < _DIGITS_FOR_EACH / 2:
            return
        few = WrittenCells(
            reading.head(3, _FEW_STEPS) if has_weights else reading.head(4 + len(names)), names
        )
        starts = [w if start else self._given[1:]]
        if start and has_weights and not rate:
            starts.append(self._start_that_leads_to(cells))
        if start and not has_weights:
            starts = list(w + np.random.default_rng(0).normal(size=(_GUESSES, len(names))))
            starts = [*self._start_with_the_costs(cells), *starts]
        for guess in (np.append(self._given[0], each) for each in starts if len(few.values)):
            with np.errstate(all="ignore"):
                found = self._estimate(guess, unknown, few, cells)
            if found is not None and (start or spare > 1 or _digits(np.exp(found[0])) <= 2):
                yield self._experiment(found)
                return

    @np.errstate(all="ignore")
    def may_start_elsewhere(self, reading: TableReading) -> bool:
        """Whether some start gives these costs, though they may be too few to say which."""
        cells = WrittenCells(reading.head(_ROWS), self.truth.parameters)
        starts = (np.append(self._given[0], w) for w in self._start_with_the_costs(cells))
        return any(abs(self._residuals(cells, x)).max() < _ROUGHLY for x in starts)

    @np.errstate(all="ignore")
    def _start_that_leads_to(self, cells: WrittenCells) -> Floats:
        """The one that gives the first written weights, if the run is linear in its start."""
        is_weight, given = cells.columns < cells.count, self._given
        first = is_weight & (cells.points == cells.points[is_weight].min(initial=LAST_STEP))
        tried = given + np.eye(len(given))[1:]
        runs = [self._run(x, cells.points[first][:1]) for x in (given, *tried) if first.any()]
        if {run.shape for run in runs} != {(1, 2 * cells.count + 1)} or not np.isfinite(runs).all():
            return given[1:]
        here, *moved = (run[0, cells.columns[first]] for run in runs)
        slopes = np.array(moved).T - here[:, None]
        return given[1:] + np.linalg.lstsq(slopes, cells.values[first] - here, rcond=1e-5)[0]

    @np.errstate(all="ignore")
    def _start_with_the_costs(self, cells: WrittenCells) -> list[Floats]:
        """On a quadratic, Jₜ = J* + Σ cᵢ (1 − αλᵢ)²ᵗ, where cᵢ = λᵢzᵢ²/2 and z = w₀ − w*."""
        objective, w, is_cost = (
            self.truth.objective,
            self._given[1:],
            cells.columns == 2 * cells.count,
        )
        if self._period != 1 or not is_cost.any():
            return []
        H = objective.hessian(w)
        curvatures, axes = np.linalg.eigh(H)
        offset = np.linalg.lstsq(H, objective.gradient(w))[0]
        t, margins = cells.points[is_cost, None], cells.margins[is_cost]
        decays = (1 - self.truth.experiment.rate * curvatures) ** (2 * t) / margins[:, None]
        if not np.isfinite(decays).all():
            return []
        c = _non_negative_fit(
            decays, (cells.values[is_cost] - objective.cost(w - offset)) / margins
        )
        z = np.copysign(np.sqrt(np.nan_to_num(2 * c / abs(curvatures), posinf=0)), offset @ axes)
        return [w - offset + axes @ z]

    @np.errstate(all="ignore")
    def _forgotten_start(self, cells: WrittenCells, unknown: Indices) -> Iterator[Experiment]:
        """One result can tell, if the starts near the given one all end in a thin layer."""
        found = self._estimate(self._given, unknown, cells, cells)
        if found is None or abs(found - self._given).max() > _NEAR_START:
            return
        is_weight = cells.columns < cells.count
        slopes = _jacobian(partial(self._residuals, cells), found, unknown)[is_weight]
        margins, size = cells.margins[is_weight], 1 + abs(cells.values[is_weight]).max()
        thickness = _NEAR_START * np.linalg.svd(slopes * margins[:, None], compute_uv=False).min()
        if thickness + margins.max() < _THIN * size:
            yield self._experiment(found)

    def _estimate(
        self, guess: Floats, unknown: Indices, few: WrittenCells, cells: WrittenCells
    ) -> Floats | None:
        if len(unknown) == 1 and 0 in unknown and not self._moves_along_the_gradient(few):
            return None
        if 0 in unknown:
            factors = [*_RATE_FACTORS, *self._first_move_ratios(few)]
            tried = [guess + np.log(factor) * np.eye(len(guess))[0] for factor in factors]
            guess = min(tried, key=lambda x: np.square(self._residuals(few, x)).sum())
        for written in (few, cells):
            residuals = partial(self._residuals, written)
            guess = _gauss_newton(residuals, guess, unknown)
            if abs(residuals(guess)).max() > _NEAR:
                return None
        return _shortest(residuals, _minimax(residuals, guess, unknown), unknown)

    def _first_move_ratios(self, cells: WrittenCells) -> Floats:
        ratios, _margins = self._first_moves(cells)
        return ratios[ratios > 0]

    def _moves_along_the_gradient(self, cells: WrittenCells) -> bool:
        """Whether one α can give every weight's first move."""
        ratios, margins = self._first_moves(cells)
        margins = _NEAR * margins + 1e-3 * abs(ratios)
        return bool((ratios - margins).max(initial=0) <= (ratios + margins).min(initial=np.inf))

    def _first_moves(self, cells: WrittenCells) -> tuple[Floats, Floats]:
        """As multiples of the true ones, with their margins. They are in proportion to α."""
        weights = self.truth.advance(1).trace.weights
        is_first = (cells.points == 1) & (cells.columns < cells.count)
        start, true = weights[0, cells.columns[is_first]], weights[:2][-1, cells.columns[is_first]]
        ratios = (cells.values[is_first] - start) / (true - start)
        margins = cells.margins[is_first] / abs(true - start)
        return ratios[np.isfinite(ratios)], margins[np.isfinite(ratios)]

    def _residuals(self, cells: WrittenCells, x: Floats) -> Floats:
        if (run := self._runs.get(key := (x.tobytes(), cells.distinct.tobytes()))) is None:
            run = np.full((len(cells.distinct), 2 * cells.count + 1), np.nan)
            if self._work_left > 0 and np.isfinite(x).all() and abs(x[0]) < 100:
                reached = self._run(x, cells.distinct)
                run[: len(reached)] = reached
                self._runs[key] = run
        return cells.residuals(run)

    @np.errstate(all="ignore")
    def _run(self, x: Floats, points: Indices) -> Floats:
        self._progress(0)
        if self._period and points[-1] > _STEPS_WORTH_A_LEAP * self._period:
            return self._leaping_run(np.exp(x[0]), x[1:], points)
        self._work_left -= int(points[-1] + 1) * self.truth.work
        descent = Descent(self._experiment(x), self.truth.model)
        return cells_at(points, descent, lambda _share: self._progress(0))

    def _leaping_run(self, rate: float, w: Floats, points: Indices) -> Floats:
        truth, period, objective = self.truth, self._period, self.truth.objective

        def stepped(w: Floats, count: int) -> Floats:
            for step in range(1, count + 1):
                w = w - rate * objective.gradient(w, truth.batch_rows(step))
            self._work_left -= count * truth.work
            return w

        if rate not in self._maps:
            self._maps[rate] = affine_map(lambda ws: np.array([stepped(v, period) for v in ws]), w)
        if (affine := self._maps[rate]) is None:
            return np.full((1, 1), np.nan)
        self._work_left -= 5 * len(points) * truth.work
        rows = []
        for point in points.tolist():
            at = stepped(repeated(affine, w, point // period), point % period)
            slopes = objective.gradient(at, truth.batch_rows(point + 1))
            rows.append([*at, *slopes, objective.cost(at)])
        return np.array(rows)

    def _experiment(self, x: Floats) -> Experiment:
        changes: dict[str, object] = {}
        if x[0] != self._given[0]:
            changes["rate"] = float(f"{np.exp(x[0]):.12g}")
        if (x[1:] != self._given[1:]).any():
            changes["start"] = tuple(
                zip(self.truth.parameters, (x[1:] + 0.0).tolist(), strict=True)
            )
        return replace(self.truth.experiment, **changes)  # type: ignore[arg-type]


def cells_at(points: Indices, descent: Descent, progress: Progress = unwatched) -> Floats:
    """A row for each point: its weights, its derivatives and its cost. It is nan past the end."""
    trace = descent.advance(int(points[-1]) + 1, progress=progress).trace
    here, next_step = np.minimum(points, trace.last), np.minimum(points + 1, trace.last)
    rows = np.column_stack([trace.weights[here], trace.gradients[next_step], trace.costs[here]])
    return np.where(points[:, None] > trace.last, np.nan, rows)


def _non_negative_fit(A: Floats, b: Floats) -> Floats:
    """The x ≥ 0 with Ax nearest to b. There are few columns, so each set of them is tried."""
    scale, fits = 1 / np.fmax(abs(A).max(axis=0), 1e-300), [np.zeros(A.shape[1])]
    for used in product((0, 1), repeat=A.shape[1]):
        x = np.linalg.lstsq(A * scale * used, b)[0] * scale * used
        fits += [x] * bool((x >= 0).all())
    return min(fits, key=lambda x: float(np.square(A @ x - b).sum()))


def _jacobian(residuals: Residuals, x: Floats, unknown: Indices) -> Floats:
    nudges = np.diag(1e-6 * (1e-2 + abs(x)))[unknown]
    here = residuals(x)
    return np.column_stack([(residuals(x + h) - here) / h.sum() for h in nudges])


def _gauss_newton(residuals: Residuals, x: Floats, unknown: Indices) -> Floats:
    for _iteration in range(_ITERATIONS):
        r, move = residuals(x), np.zeros(len(x))
        move[unknown] = np.linalg.lstsq(_jacobian(residuals, x, unknown), -r, rcond=1e-7)[0]
        trials = (x + move / 4**n for n in range(5))
        better = next((t for t in trials if np.square(residuals(t)).sum() < r @ r), x)
        x = better
        if np.square(residuals(x)).sum() > 0.95 * (r @ r) - 1e-3:
            break
    return x


def _minimax(residuals: Residuals, x: Floats, unknown: Indices) -> Floats:
    """Lawson's reweighting, since every cell must be within its margin."""
    r, slopes = residuals(x), _jacobian(residuals, x, unknown)
    weights, moved = np.ones(len(r)), x.copy()
    for _iteration in range(_ITERATIONS if abs(r).max() > 0.9 else 0):
        root = np.sqrt(weights)
        move = np.linalg.lstsq(slopes * root[:, None], -r * root, rcond=1e-7)[0]
        weights = weights * (abs(r + slopes @ move) + 1e-9)
        weights /= weights.sum()
        moved[unknown] = x[unknown] + move
    return min(x, moved, key=lambda point: abs(residuals(point)).max())


def _shortest(residuals: Residuals, x: Floats, unknown: Indices) -> Floats:
    """With no more digits than the cells call for."""
    worst = abs(residuals(x)).max()
    for digits in range(12):
        short = np.append(np.log(float(f"{np.exp(x[0]):.{digits}e}")), x[1:].round(digits))
        short = np.where(np.isin(range(len(x)), unknown), short, x)
        if abs(residuals(short)).max() <= (1.01 if worst <= 1 else 3 * worst):
            return short
    return x


def _digits(value: float) -> int:
    return len(f"{value:.9e}".partition("e")[0].replace(".", "").rstrip("0"))
