"""Checking what a program printed, from its text to the whole answer."""

import gc
from functools import partial

import numpy as np
from harness import Figure, seconds

from gdtutor.data.dataset import Dataset
from gdtutor.data.problem import DataProblem
from gdtutor.descent.descent import Descent
from gdtutor.descent.experiment import Experiment
from gdtutor.teaching.marking.reviewing import review_sheet
from gdtutor.teaching.marking.sheet import sheet_of_text

X, Y = np.array([[1, 1], [2, 1], [4, 1], [5, 1]]), np.array([3, 4, 9, 12])
PROBLEM = DataProblem(Dataset.of_numbers("d", {"x": X[:, 0], "y": Y}), "y", ("x",))
LABELS = np.array([0, 1, 0, 1])
CLASSES = DataProblem(
    Dataset.of_numbers("d", {"x": X[:, 0], "y": LABELS}), "y", ("x",), cost="log-loss"
)


def measure():
    for name, text in {
        "right": _log(20, 0.02),
        "with a bug": _log(20, 0.02, keeps=1),
        "from another start": _log(20, 0.02, start=(0.81, -0.43)),
    }.items():
        took = min(seconds(partial(_check, text, 0.02)) for _again in range(3))
        yield Figure(f"Check 20 printed rows, {name}", 1000 * took, "ms", 100)
    for name, rate in {"right": 1e-4, "at another rate": 3e-4}.items():
        took = seconds(partial(_check, _log(20_000, rate), 1e-4))
        yield Figure(f"Check 20,000 printed lines, {name}", took, "s", 2)
    text, descent = _sparse_log(), Descent(Experiment(CLASSES, 0.01))
    took = seconds(lambda: review_sheet(sheet_of_text(text, descent), descent))
    yield Figure("Check every 1,000th step of log loss, with an unknown bug", took, "s", 2)


def _sparse_log():
    w, lines = np.zeros(2), []
    for step in range(10_001):
        p = 1 / (1 + np.exp(-X @ w))
        cost = -np.mean(np.log(np.where(LABELS, p, 1 - p)))
        lines += [f"step {step}: cost {cost:.5f} weights {w.round(4)}"] * (step % 1000 == 0)
        w = w - 0.01 * (p - LABELS) @ np.sqrt(X) / len(X)
    return "\n".join(lines)


def _check(text, rate):
    descent = Descent(Experiment(PROBLEM, rate))
    gc.disable()  # as it is during any of the window's jobs
    review = review_sheet(sheet_of_text(text, descent), descent)
    gc.enable()
    assert review.is_right or review.other or review.mistakes[0].kinds == ("accumulated-gradient",)
    return review.notes


def _log(steps, rate, start=(0, 0), keeps=0):
    w, g, lines = np.array(start, float), 0, []
    for step in range(1, steps + 1):
        errors = X @ w - Y
        g = keeps * g + 2 * errors @ X / len(Y)
        w = w - rate * g
        lines.append(
            f"epoch {step}: w = {w[0]:.6f}, b = {w[1]:.6f}, loss = {np.mean(errors**2):.6f}"
        )
    return "\n".join(lines)
