"""What a program prints beside its run: other answers, trials, the examples and tests."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from gdtutor.descent.descent import Descent
from gdtutor.teaching.marking.headings import Meaning
from gdtutor.teaching.marking.pasted.lines import Labelled, PrintedLine
from gdtutor.teaching.marking.series import WrittenSeries
from gdtutor.teaching.marking.vocabulary import says
from gdtutor.teaching.marking.written import as_number

_ITEMS_LOOKED_AT, _NUDGE = 100, 0.011


def other_answers(
    lines: Sequence[PrintedLine], meanings: Mapping[str, Meaning], rate: float
) -> Iterator[Labelled]:
    """Those that say so, with what they are answers for, and trials at other rates."""
    for line in lines:
        rates = (as_number(item.numbers[0]) for item in line.items if says(item.label, "rate"))
        is_trial = any(own and 0 < own.value != rate for own in rates)
        has_answer = any(map(line.is_other_answer, line.items))
        for item in line.items:
            is_given = has_answer and not meanings[item.label].stage
            yield from [item] * (is_trial or is_given or line.is_other_answer(item))


def beside_the_weights(
    lines: Sequence[PrintedLine], meanings: Mapping[str, Meaning], truth: Descent
) -> Iterator[Labelled]:
    """What could be taken for the weights, had those not been found."""
    rows = len(truth.model.design.training.y) if truth.model.design else 0
    for line in lines:
        for item in line.items:
            is_of_each_example = len(item.numbers) == rows > len(truth.parameters)
            if is_of_each_example and not (item.is_part or meanings[item.label].is_plain):
                yield item
        for argument, value in pairwise(line.items) if truth.model.on_data else ():
            if argument.label.endswith("argument") and value.label == "f":  # a prediction
                yield from (argument, value)
    items = [item for line in lines if not line.counts for item in line.items]
    for point, cost in pairwise(items[:_ITEMS_LOOKED_AT]):
        if _is_a_test_of_the_cost(point, cost, truth):
            yield from (point, cost)


def _is_a_test_of_the_cost(point: Labelled, cost: Labelled, truth: Descent) -> bool:
    """At round weights, or beside the start as for a finite difference."""
    w = WrittenSeries.of(point.numbers).values
    if len(w) != len(truth.parameters):
        return False
    nudges = abs(w - truth.trace.weights[0])
    if (w.round(1) != w).any() and not ((nudges > 0).sum() == 1 and nudges.max() < _NUDGE):
        return False
    with np.errstate(all="ignore"):  # the bias may be first
        costs = np.array([[truth.objective.cost(own)] for own in (w, np.roll(w, -1))])
    return bool(WrittenSeries.of(cost.numbers).agrees(costs).all(axis=1).any())
