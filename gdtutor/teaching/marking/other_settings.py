"""Other settings, under which the whole of a table is right."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from gdtutor.base.errors import UserError
from gdtutor.base.language import _, left_to_right
from gdtutor.base.numerals import brief, grouped
from gdtutor.data.problem import DataProblem
from gdtutor.data.scaling import SCALINGS
from gdtutor.descent.descent import Descent
from gdtutor.descent.experiment import Experiment
from gdtutor.descent.optimizers import MOMENTUM_FORMS, OPTIMIZERS
from gdtutor.formula.printing import pretty_name
from gdtutor.model.losses import LOSSES, loss_of
from gdtutor.teaching.marking.check import Check, check_reading
from gdtutor.teaching.marking.choosing import ReadingChooser
from gdtutor.teaching.marking.estimates import Estimator
from gdtutor.teaching.marking.leaps import affine_map, nearest_count, period_of, repeated
from gdtutor.teaching.marking.marks import UNEXPLAINED
from gdtutor.teaching.marking.pasted.runs import printed_rates
from gdtutor.teaching.marking.readings import TableReading
from gdtutor.teaching.marking.round_settings import other_methods, round_settings
from gdtutor.teaching.marking.series import WrittenSeries, significant_digits
from gdtutor.teaching.marking.written import as_number

_READINGS_TRIED, _MOST_WORK = 12, 3_000_000
_FEWEST_DIGITS = 3  # a shorter result is on the run somewhere by chance
_ROUNDING = 5e-3
_SETTINGS = ("rate", "start", "shuffle", "optimizer", "momentum_form", "beta", "beta2")
_DIGITS, _MOST_SHIFTED, _LONG_SHUFFLED_RUN = 8, 12, 2_000


@dataclass(frozen=True)
class OtherSettings:
    experiment: Experiment
    changes: dict[str, object]  # each setting that differs, by its key
    check: Check  # under them

    @property
    def listed(self) -> str:
        return "; ".join(self._described(key) for key in self.changes)

    @property
    def options(self) -> str:
        """As the command line takes them."""
        words = []
        for key, value in self.changes.items():
            if isinstance(value, dict):
                words += [f"--start {name}={number:.12g}" for name, number in value.items()]
            elif isinstance(value, bool):
                words += [] if value else [f"--no-{key}"]
            else:
                words.append(f"--{key.replace('_', '-')} {value}")
        return " ".join(words)

    def _described(self, key: str) -> str:
        experiment, value = self.experiment, self.changes[key]
        match key:
            case "rate":
                letter = pretty_name(experiment.style.letters.rate)
                return left_to_right(f"{letter} = {brief(experiment.rate, _DIGITS)}")
            case "start":
                values = (f"{pretty_name(n)} = {brief(v, _DIGITS)}" for n, v in experiment.start)
                start = left_to_right(", ".join(values))
                if any(m.stage == "before" or not m.step for m in self.check.marking.marks):
                    return _("the start {start}", start=start)
                return _("another start, such as {start}", start=start)
            case "beta" | "beta2":
                letter = "β₂" if key == "beta2" else "β"
                return left_to_right(f"{letter} = {brief(getattr(experiment, key))}")
            case "steps":
                return _("the number of steps set to {n}", n=grouped(experiment.steps))
            case "shuffle":
                return _("shuffled rows") if value else _("the rows in their own order")
            case "momentum_form":
                return _("momentum's form “{name}”", name=_(MOMENTUM_FORMS[str(value)].label))
            case "optimizer":
                return _("the method “{name}”", name=_(OPTIMIZERS[str(value)].label))
            case "scaling":
                return _("the scaling “{name}”", name=_(SCALINGS[str(value)].label))
        return _("the cost “{name}”", name=_(LOSSES[str(value)].label))


def other_settings(chooser: ReadingChooser, check: Check | None) -> OtherSettings | None:
    """`check` is under the given settings, unless the table could not be read under them."""
    given = chooser.truth
    tried = [given.experiment]
    for experiment in _candidates(chooser, check):
        is_alike = 0 < abs(experiment.rate / given.experiment.rate - 1) < 4 * _ROUNDING
        if is_alike and check and not check.marking.mistakes:
            continue  # it only fits the rounding more closely
        if experiment in tried or _is_no_other(experiment, given):
            continue
        tried.append(experiment)
        step = experiment.steps if experiment.runs_like(given.experiment) else chooser.result_step
        try:
            other = Descent(experiment, given.model)
            trial = chooser.under(other, step)
            searches = experiment.start != given.experiment.start
            reading = trial.faultless(check.keys if check else (), searches)
            found = reading and check_reading(trial, reading)
        except UserError:
            continue
        if found and not found.marking.mistakes and _reads_as_much(found, check):
            return OtherSettings(experiment, _changes(given.experiment, experiment), found)
    return None


def _is_no_other(other: Experiment, given: Descent) -> bool:
    """Such a start only shows that the first row was missed, or that the working was rounded."""
    if other.start == given.experiment.start:
        return False
    start = [dict(other.start)[name] for name in given.parameters]
    first = given.advance(1).trace.weights[int(other.rate == given.experiment.rate) : 2]
    return any(np.allclose(start, w, _ROUNDING, 0) for w in first)


def _reads_as_much(found: Check, check: Check | None) -> bool:
    if not check:
        return found.is_whole
    is_better = bool(check.marking.mistakes) or found.is_whole
    are_rows_read = set(found.unread_rows) <= set(check.unread_rows)
    return is_better and are_rows_read and set(found.unread_columns) <= set(check.unread_columns)


def _candidates(chooser: ReadingChooser, check: Check | None) -> Iterator[Experiment]:
    """The likeliest first."""
    truth, given = chooser.truth, chooser.truth.experiment
    readings = [reading for reading in chooser.readings() if not reading.is_rare]
    readings.sort(
        key=lambda reading: (reading.keys.count(""), not check or reading.keys != check.keys)
    )
    readings = readings[:_READINGS_TRIED]
    is_lone = bool(readings) and chooser.rows(readings[0].keys).is_lone
    if is_lone:
        yield from _other_steps(chooser, chooser.sheet.rows[next(iter(readings[0].steps))])
        if chooser.result_step is None:
            yield from _far_steps(chooser, readings)
    marks = [mark for mark in check.marking.marks if mark.kinds] if check else []
    is_unexplained = not marks or any(mark.kinds[0] in UNEXPLAINED for mark in marks[:9])
    # A slip that comes only after rows of right work is no other setting.
    steps = sorted({mark.step for mark in check.marking.marks}) if check else []
    if marks and marks[0].step not in steps[:4]:
        return
    is_one_late_cell = len(marks) == 1 and marks[0].step not in steps[:2]
    if is_one_late_cell:
        return
    is_quick = truth.work < _MOST_WORK or is_unexplained
    is_quick &= min(steps, default=0) <= 5 * chooser.series.horizon
    choices = list(_other_choices(truth)) if is_quick else []
    if truth.batches and given.shuffle and min(steps, default=0) > _LONG_SHUFFLED_RUN:
        yield from choices[:1]  # another program's shuffled rows are not ours under any setting
        return
    is_exact = check and _has_an_exact_step(check)
    if is_exact or (check and _has_the_given_cost(check)):
        choices = [choice for choice in choices if choice.problem is given.problem]
    yield from choices
    # The first step is the same for any β.
    yield from other_methods(readings, truth, chooser.sheet.text) if is_unexplained else ()
    if is_exact:
        return
    for rate in printed_rates(chooser.sheet.text)[:_READINGS_TRIED] if given.has_fixed_rate else ():
        yield replace(given, rate=rate)
    if readings and len(readings[0].steps) == 1 and is_unexplained:
        yield from round_settings(readings[0], truth)
    wanted = [(True, False)] * given.has_fixed_rate
    is_unexplained &= not (check and _has_the_given_start(check))
    if is_unexplained:
        wanted += [(False, True)] + [(True, True)] * given.has_fixed_rate
    if is_lone and check:
        # One row is the start only if it says so, or if its weights are round ones.
        readings = [r for r in readings if any(r.steps.values()) or _has_round_weights(r)]
    for rate, start in wanted:
        estimator = Estimator(truth, chooser.progress)
        for reading in readings:
            yield from estimator.experiments(reading, rate, start)
    factors = (c for c in choices if is_unexplained and _has_another_factor(given, c))
    for choice in factors if readings and "cost" in readings[0].keys else ():
        estimator = Estimator(Descent(choice), chooser.progress)
        for reading in islice(readings, 4):
            yield from estimator.experiments(reading, False, True)


def _has_an_exact_step(check: Check) -> bool:
    """Whether its first new weights are exactly the true ones, as no other settings give."""
    marks = (mark for mark in check.marking.marks if mark.step and mark.stage == "after")
    first = [(m, as_number(m.text)) for m in islice(marks, len(check.table.descent.parameters))]
    are_exact = (c and m.status == "right" and math.isclose(c.value, m.expected) for m, c in first)
    return any(cell and cell.value for _mark, cell in first) and all(are_exact)


def _has_the_given_start(check: Check) -> bool:
    """Whether it prints that start. A small random one may be printed as 0.00, so that is none."""
    start = [m for m in check.marking.marks if not m.step and m.stage == "after" and not m.kinds]
    cells = (as_number(mark.text) for mark in start)
    is_whole = len(start) == len(check.table.descent.parameters)
    return is_whole and all(cell and cell.decimals not in (1, 2) for cell in cells)


def _has_the_given_cost(check: Check) -> bool:
    """Whether its costs, after the first, are those of its own weights, as no others would be."""
    marks = check.marking.marks
    costs = [mark for mark in marks if mark.stage == "cost"]
    has_weights = sum(m.stage == "after" for m in marks) >= len(costs) * len(
        check.marker.truth.parameters
    )
    is_precise = sum(significant_digits(mark.text) > _FEWEST_DIGITS for mark in costs) > 3
    return has_weights and is_precise and not any(mark.kinds for mark in costs[1:])


def _other_steps(chooser: ReadingChooser, row: list[str]) -> Iterator[Experiment]:
    """Where a lone row's numbers are on the run, whatever each of them is."""
    series, truth = chooser.series, chooser.truth
    cells = [(series.main_keys, text) for text in row if as_number(text) and not text.isdecimal()]
    cells = [cell for cell in cells if series.first_step([cell], 1, series.horizon)]
    overflows = any((cell := as_number(text)) and math.isnan(cell.value) for _keys, text in cells)
    if overflows or sum(significant_digits(text) for _keys, text in cells) >= _FEWEST_DIGITS:
        # A cost may be a step behind the weights.
        for shifts in [(), *(-np.eye(len(cells), dtype=int))[: _MOST_SHIFTED * (len(cells) > 1)]]:
            if step := series.first_step(cells, 1, series.horizon, list(shifts)):
                yield replace(truth.experiment, steps=step, epsilon=None)
    elif series.first_step(cells, 1, 1):  # the first step is no chance, however few its digits
        yield replace(truth.experiment, steps=1, epsilon=None)


def _far_steps(chooser: ReadingChooser, readings: list[TableReading]) -> Iterator[Experiment]:
    """Beyond the search, plain descent on a quadratic cost can be followed by leaps."""
    truth, series = chooser.truth, chooser.series
    given, start, objective = truth.experiment, truth.trace.weights[0], truth.objective
    if period_of(truth) != 1 or truth.optimizer.state or series.last_searched < series.horizon:
        return
    affine = affine_map(
        lambda ws: np.array([w - given.rate * objective.gradient(w) for w in ws]), start
    )
    for reading in readings:
        texts = {cell.column: cell.text for cell in reading.cells}
        written = WrittenSeries.of([texts.get(f"after:{name}", "") for name in truth.parameters])
        if affine is not None and np.isfinite(written.values).all():
            step = nearest_count(affine, start, written.values, series.horizon, truth.most_steps)
            if written.agrees(repeated(affine, start, step)).all():
                yield replace(given, steps=step, epsilon=None)


def _other_choices(truth: Descent) -> Iterator[Experiment]:
    given, problem = truth.experiment, truth.experiment.problem
    if truth.batches:
        yield replace(given, shuffle=not given.shuffle)
    if truth.optimizer.has_inertia and not given.has_line_search:
        yield from (replace(given, momentum_form=form) for form in MOMENTUM_FORMS)
    if not isinstance(problem, DataProblem):
        return
    for cost, loss in LOSSES.items() if problem.loss is None else ():
        if loss.classifies == loss_of(problem).classifies:
            yield replace(given, problem=replace(problem, cost=cost))
    for scaling in SCALINGS:
        yield replace(given, problem=replace(problem, scaling=scaling))


def _has_another_factor(given: Experiment, other: Experiment) -> bool:
    ours, theirs = given.problem, other.problem
    if not (isinstance(ours, DataProblem) and isinstance(theirs, DataProblem)):
        return False
    return ours.cost != theirs.cost and loss_of(ours).formula == loss_of(theirs).formula


def _has_round_weights(reading: TableReading) -> bool:
    cells = (as_number(cell.text) for cell in reading.cells if cell.column.startswith("after:"))
    return all(cell and cell.value == round(cell.value, 2) for cell in cells)


def _changes(given: Experiment, other: Experiment) -> dict[str, object]:
    pairs: list[tuple[str, object, object]] = [
        (key, given.problem, other.problem) for key in ("cost", "scaling")
    ]
    pairs += [(key, given, other) for key in _SETTINGS]
    changes = {
        key: dict(other.start) if key == "start" else getattr(theirs, key)
        for key, ours, theirs in pairs
        if getattr(ours, key, None) != getattr(theirs, key, None)
    }
    return changes or {"steps": other.steps}
