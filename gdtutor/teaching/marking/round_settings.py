"""Try the usual values of a setting, where it cannot be estimated from the numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from gdtutor.base.arrays import Floats
from gdtutor.descent.descent import Descent
from gdtutor.descent.experiment import Experiment
from gdtutor.teaching.marking.estimates import WrittenCells, cells_at
from gdtutor.teaching.marking.readings import TableReading
from gdtutor.teaching.marking.vocabulary import METHOD, method_named

_RATES = sorted(
    {float(f"{digit}e-{power}") for digit in (1, 2, 3, 5) for power in range(1, 6)}
    | {n / 10 for n in range(1, 16)}
)
_STARTS = sorted(range(-10, 11), key=abs)
_USUAL = {"beta": (0.9, 0.5, 0.6, 0.7, 0.8, 0.85, 0.95, 0.99, 0.999), "beta2": (0.999, 0.99, 0.9)}
_ROWS, _STEPS, _TITLE_LENGTH = 4, 100, 1_000
_FEWEST_DIGITS = 6  # after the first step, which is the same for any β
_MOST_WORK = 40_000_000  # in multiplications, for each run
_SETTLED = 1e-3
_APART = 20  # margins, from the result of any other setting: nearer than that it may be chance


def round_settings(reading: TableReading, truth: Descent) -> Iterator[Experiment]:
    """If just one of the usual choices gives the weights at the step that the result names."""
    cells, given = WrittenCells(reading, truth.parameters), truth.experiment
    is_weight = cells.columns < cells.count
    step = int(cells.points.max(initial=0))
    if is_weight.sum() != cells.count or not 0 < step * truth.work < _MOST_WORK:
        return
    written, margins = np.empty(cells.count), np.empty(cells.count)
    written[cells.columns[is_weight]] = cells.values[is_weight]
    margins[cells.columns[is_weight]] = cells.margins[is_weight]

    def result(experiment: Experiment) -> Floats:
        return Descent(experiment, truth.model).advance(step).trace.weights[: step + 1][-1]

    rates = [replace(given, rate=rate) for rate in _RATES] * given.has_fixed_rate
    starts = [replace(given, start=((truth.parameters[0], float(w)),)) for w in _STARTS]
    for choices in (rates, starts * (cells.count == 1)):
        with np.errstate(all="ignore"):
            distances = np.array([max(abs(result(own) - written) / margins) for own in choices])
        is_alone = (distances < _APART).sum() == 1
        # Near the minimum the starts are hard to tell apart, but any of them will do.
        is_settled = choices is not rates and np.allclose(result(given), written, _SETTLED, 0)
        if (distances <= 1).any() and (is_alone or is_settled):
            yield choices[int(np.nanargmin(distances))]


def other_methods(
    readings: Sequence[TableReading], truth: Descent, text: str
) -> Iterator[Experiment]:
    """The problem's method with another β, or a method that the text names."""
    given = truth.experiment
    named = {method_named(name) for name in re.findall(METHOD, text[:_TITLE_LENGTH])}
    choices = list(_with_usual_betas(truth))
    for method in sorted(named - {"", "newton", given.optimizer}) if given.has_fixed_rate else ():
        other = replace(given, optimizer=method)
        choices += [other, *_with_usual_betas(Descent(other, truth.model))]
    heads = (reading.head(_ROWS, _STEPS) for reading in readings if choices)
    tables = [own for head in heads if _tells(own := WrittenCells(head, truth.parameters), truth)]
    for choice in choices if tables else ():
        run = Descent(choice, truth.model)
        with np.errstate(all="ignore"):
            residuals = (own.residuals(cells_at(own.distinct, run)) for own in tables)
            is_near = any(abs(own).max() < _APART for own in residuals)
        if is_near:
            yield choice


def _with_usual_betas(descent: Descent) -> Iterator[Experiment]:
    keys = [key for key in _USUAL if key in descent.setting_keys.values()]
    for values in product(*map(_USUAL.__getitem__, keys)) if keys else ():
        yield replace(descent.experiment, **dict(zip(keys, values, strict=True)))  # type: ignore[arg-type]


def _tells(cells: WrittenCells, truth: Descent) -> bool:
    digits = np.log10(1 + abs(cells.values) / cells.margins)[cells.points > 1].sum()
    return bool(digits >= _FEWEST_DIGITS and cells.points.max() * truth.work < _MOST_WORK / 10)
