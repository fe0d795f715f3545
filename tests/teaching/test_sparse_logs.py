"""Logs that print one step in many: their gaps, their precision and their unprinted settings."""

from dataclasses import replace

import numpy as np
import pytest

from gdtutor.base.errors import UserError
from gdtutor.teaching.marking import skipping
from tests.teaching.test_printed_runs import BOWL, line, reviewed

X, Y = np.array([0.5, 1, 2, 2.5, 4]), np.array([0, 0, 1, 0, 1])
CLASSES = line(X, Y, 0.02, cost="log-loss")


def classes_log(printed, slope=lambda errors: errors @ X):
    w, b, lines = 0.0, 0.0, []
    for step in range(max(printed) + 1):
        p = 1 / (1 + np.exp(-(w * X + b)))
        cost = -np.mean(Y * np.log(p) + (1 - Y) * np.log(1 - p))
        lines += [f"step {step}: w={w:.6f} b={b:.6f} loss={cost:.6f}"] * (step in printed)
        w, b = w - 0.02 * slope(p - Y) / 5, b - 0.02 * np.mean(p - Y)
    return "\n".join(lines)


def test_gaps_of_unlike_lengths_each_end_at_their_own_step():
    assert reviewed(classes_log({0, 1, 10, 100, 1000, 3000}), CLASSES).is_right


def test_a_bug_is_named_across_long_gaps():
    text = classes_log(range(0, 2001, 500), slope=np.sum)
    assert "missing-input" in reviewed(text, CLASSES).mistakes[0].kinds


def test_all_the_readings_share_one_search(monkeypatch):
    steps, take = [], skipping.skipped_row
    monkeypatch.setattr(skipping, "skipped_row", lambda t, *rest: steps.append(t) or take(t, *rest))
    text = classes_log(range(0, 2001, 200), slope=lambda errors: errors @ np.sqrt(X))
    assert reviewed(text, CLASSES).has_slip
    assert len(steps) < 30_000


def test_a_vast_first_cost_excuses_no_later_one_of_a_64_bit_program():
    x, y = np.array([140.0, 90, 60, 45]), np.array([5.0, 6, 6.5, 7])
    w, b, rows = 4000.0, 90.0, []
    for step in range(1, 302):
        errors = w * x + b - y
        dw = 2 * errors @ x
        w, b = w - 1e-5 * dw, b - 1e-5 * 2 * errors.sum()
        rows += [[step, dw, w, b, ((w * x + b - y) ** 2).sum()]] * (step % 100 == 1)
    experiment = replace(line(x, y, 1e-5, cost="sse"), start=(("w", 4000.0), ("b", 90.0)))
    form = "step {}: dw = {:.4f}, w = {:.4f}, b = {:.4f}, L = {:.4f}"
    assert reviewed("\n".join(form.format(*row) for row in rows), experiment).is_right
    rows[2][-1] *= 1.02
    assert reviewed("\n".join(form.format(*row) for row in rows), experiment).has_slip


def momentum_log(beta, title=""):
    w, v, lines = 0.0, 0.0, [title]
    for step in range(1, 22):
        v = beta * v + 2 * (w - 3)
        w -= 0.1 * v
        lines += [f"step {step}: w = {w:.5f}"] * (step % 5 == 1)
    return "\n".join(lines)


@pytest.mark.parametrize("beta", [0.5, 0.8, 0.95])
def test_another_usual_beta_is_offered(beta):
    experiment = replace(BOWL, optimizer="momentum")
    assert reviewed(momentum_log(beta), experiment).other.changes == {"beta": beta}
    assert not reviewed(momentum_log(beta - 0.013), experiment).is_settled


def test_a_method_is_offered_only_if_the_text_names_it():
    assert reviewed(momentum_log(0.9, "Using momentum")).other.changes == {"optimizer": "momentum"}
    assert not reviewed(momentum_log(0.9)).is_settled


def test_a_result_past_the_last_step_is_refused():
    with pytest.raises(UserError, match="up to step"):
        reviewed("Final weight: 1.93417, final bias: 0.7718", line(rate=1e-7), 4_000_000)
