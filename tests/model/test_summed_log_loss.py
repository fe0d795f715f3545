"""The log loss without its 1/m, on few rows and on many."""

import numpy as np
import pytest

from gdtutor.analysis.scores import scores
from gdtutor.descent.descent import Descent
from tests.teaching.test_printed_runs import line, reviewed


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def classes(rows):
    random = np.random.default_rng(rows)
    x = random.normal(size=rows).round(2)
    return x, (x + random.normal(size=rows) > 0).astype(float)


def by_hand(x, y, rate, steps):
    w = b = 0.0
    for _ in range(steps):
        errors = sigmoid(w * x + b) - y
        w, b = w - rate * errors @ x, b - rate * errors.sum()
        p = sigmoid(w * x + b)
        yield w, b, -(y * np.log(p) + (1 - y) * np.log(1 - p)).sum()


@pytest.mark.parametrize("rows", [6, 5_000])
def test_its_steps_are_the_textbooks_and_its_score_is_still_a_mean(rows):
    x, y = classes(rows)
    descent = Descent(line(x, y, 1 / rows, cost="sum-log-loss")).advance(8)
    *_, (w, b, cost) = by_hand(x, y, 1 / rows, 8)
    assert descent.trace.weights[8] == pytest.approx([w, b])
    assert descent.trace.costs[8] == pytest.approx(cost)
    model = descent.model
    score = scores(model, model.design.training, descent.trace.weights[8])["log_loss"]
    assert score == pytest.approx(cost / rows)


def test_a_program_that_sums_is_offered_that_cost():
    x, y = classes(6)
    run = enumerate(by_hand(x, y, 0.1, 6), 1)
    text = "\n".join(f"epoch {t}: w={w:.4f} b={b:.4f} loss={J:.4f}" for t, (w, b, J) in run)
    assert reviewed(text, line(x, y, 0.1, cost="sum-log-loss")).is_right
    review = reviewed(text, line(x, y, 0.1, cost="log-loss"))
    assert review.other.changes == {"cost": "sum-log-loss"}
