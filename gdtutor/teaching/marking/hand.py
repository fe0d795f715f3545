"""The work that a learner does by hand, which lives in `Experiment.hand`."""

from collections.abc import Iterable
from dataclasses import replace

from gdtutor.core.descent import Descent
from gdtutor.core.numerals import brief
from gdtutor.teaching.marking.marker import Marker
from gdtutor.teaching.marking.marks import Mark, Marking
from gdtutor.teaching.marking.written import as_number


def mark_hand(descent: Descent) -> Marking:
    """The marks of the experiment's hand work. The descent itself is taken no further."""
    experiment = descent.experiment
    truth = Descent(experiment, descent.model)
    marker = Marker(truth, experiment.hand, experiment.style.cost_before)
    return marking_of(mark for row in marker.marks() for mark in row)


def hand_texts(descent: Descent) -> dict[tuple[int, str], str]:
    """The cells by (step, column key), with each row's "before" taken from the row above."""
    texts = {(step, column): text for step, column, text in descent.experiment.hand}
    for step in sorted({step for step, _column in texts if step > 0}):
        for name in descent.parameters:
            texts.setdefault((step, f"before:{name}"), carried_down(descent, texts, step, name))
    return texts


def carried_down(descent: Descent, texts: dict[tuple[int, str], str], step: int, name: str) -> str:
    """Where the learner's own work leaves a parameter before this step."""
    if step == 1:
        return brief(descent.trace.weights[0, descent.parameters.index(name)], 15)
    text = texts.get((step - 1, f"after:{name}"), "")
    cell = as_number(text)
    is_sum = cell and any(sign in text.strip()[1:] for sign in "+-−*×(=")
    return brief(cell.value, 12) if cell and is_sum else text


def marking_of(marks: Iterable[Mark]) -> Marking:
    """The marks as a whole. Weights that stand still in every row earn nothing at all."""
    marking = Marking(tuple(marks))
    weights = [mark for mark in marking.marks if mark.stage == "after" and mark.step > 0]
    values = {(mark.column, cell.value) for mark in weights if (cell := as_number(mark.text))}
    stands_still = len(weights) > len(values) == len({mark.column for mark in weights})
    if stands_still and any(mark.status != "right" for mark in weights):
        return Marking(
            tuple(m if m.status == "wrong" else replace(m, status="idle") for m in marking.marks)
        )
    return marking
