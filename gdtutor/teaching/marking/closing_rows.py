"""A table's last row may be no step, but the minimum or the result once more."""

from collections.abc import Sequence

import numpy as np

from gdtutor.analysis.minimum import minimum_of
from gdtutor.descent.descent import Descent
from gdtutor.descent.step_table import column_key
from gdtutor.teaching.marking.readings import TableReading
from gdtutor.teaching.marking.series import TrueSeries, WrittenSeries
from gdtutor.teaching.marking.written import as_number

_MOST_WEIGHTS = 8


def is_a_closing_row(place: int, reading: TableReading, series: TrueSeries) -> bool:
    pairs = zip(reading.keys, reading.sheet.rows[place], strict=True)
    cells = [(key, text) for key, text in pairs if as_number(text)]
    last = max(reading.steps, default=place)
    return _is_the_minimum(cells, series.truth) or (
        place > last and _restates(cells, reading.steps[last], series)
    )


@np.errstate(all="ignore")
def _is_the_minimum(cells: Sequence[tuple[str, str]], truth: Descent) -> bool:
    """Whether it has weights at which the slope is 0, and their cost."""
    texts = {key.replace("before:", "after:"): text for key, text in cells}
    w = WrittenSeries.of([texts.get(column_key("after", name), "") for name in truth.parameters])
    if not np.isfinite(w.values).all() or len(w.values) > _MOST_WEIGHTS:
        return False
    H, g = truth.objective.hessian(w.values), truth.objective.gradient(w.values)
    if not np.isfinite(H).all() or not np.isfinite(g).all():
        return False
    best = w.values - np.linalg.lstsq(H, g)[0]
    cost = WrittenSeries.of([texts["cost"]] if "cost" in texts else [])
    return bool(w.agrees(best).all() and cost.agrees(np.array([truth.objective.cost(best)])).all())


def _restates(cells: Sequence[tuple[str, str]], step: int, series: TrueSeries) -> bool:
    """Whether it has only that step's cells again, or the best weights."""
    written, truth = WrittenSeries.of([text for _key, text in cells]), series.truth
    if all(key in series.main_keys for key, _text in cells):
        true = np.hstack([series.at(key, np.array([step])) for key, _text in cells])
        return bool(written.agrees(true).all())
    best = minimum_of(truth.model) if truth.objective.is_quadratic else None
    found = written.agrees(best.values[:, None]).any(axis=0) if best else np.array([])
    return found.sum() >= len(truth.parameters)
