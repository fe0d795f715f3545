import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdtutor.base.errors import UserError
from gdtutor.data.dataset import Column, Dataset
from gdtutor.data.problem import DataProblem, FormulaProblem
from gdtutor.data.scaling import SCALINGS
from gdtutor.descent.descent import Descent
from gdtutor.descent.experiment import Experiment
from gdtutor.descent.optimizers import OPTIMIZERS
from gdtutor.descent.step_table import StepTable
from gdtutor.descent.table_style import TableStyle
from gdtutor.model.losses import EXAMPLE_LOSSES, LOSSES
from gdtutor.teaching.working import (
    cell_working,
    prediction_working,
    scaling_working,
    step_working,
)

LINE = DataProblem(Dataset.of_numbers("line", {"x": [1, 2, 3], "y": [2, 4, 6]}), "y", ("x",))
FORMULAS = [
    "(w - 3)^2",
    "x^2 + 20y^2",
    "w^4 - 3w^2 + w",
    "sin(w) + exp(-w/2)",
    "-w^2/3 + |w - 1|",
    "ln(w) - sqrt(w + 2)",
    "2^w - 1/w",
    "(1 - x)^2 + 100(y - x^2)^2",
]
NAMES = {"sin": np.sin, "cos": np.cos, "exp": np.exp, "ln": np.log, "sqrt": np.sqrt}


def table_of(experiment):
    return StepTable(Descent(experiment).run())


def work(experiment, step, key):
    table = table_of(experiment)
    return cell_working(table, step, next(c for c in table.columns if c.key == key))


def answer(experiment, step, key):
    return next(line.text for line in work(experiment, step, key).lines if line.cell == key)


def redo(text):
    """Read written arithmetic as a learner with a calculator would."""
    digits = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"^({power[0].translate(digits)})", text)
    text = re.sub(r"(\d)\(", r"\1*(", re.sub(r"\|([^|]+)\|", r"abs(\1)", text))
    for written, python in {"−": "-", "×": "*", "^": "**", "√": "sqrt"}.items():
        text = text.replace(written, python)
    return float(eval(text, {**NAMES, "sign": np.sign, "σ": lambda z: 0.5 + np.tanh(z / 2) / 2}))  # noqa: S307


def random_data(rows, features, seed=0, is_logistic=False):
    random = np.random.default_rng(seed)
    columns = {f"f{j}": random.normal(j % 3, 1 + j % 4, rows).round(2) for j in range(features)}
    y = np.arange(rows) % 2 if is_logistic else random.integers(-9, 10, rows)
    return Dataset.of_numbers("random", {**columns, "y": y}), tuple(columns)


@st.composite
def experiments(draw):
    def one_of(*options):
        return draw(st.sampled_from(options))

    batch = None
    if draw(st.integers(0, 2)) == 0:
        problem = FormulaProblem(one_of(*FORMULAS))
    else:
        cost, rows = one_of(*LOSSES), one_of(5, 7, 30, 4_000)
        data, features = random_data(
            rows, one_of(1, 2, 5), one_of(0, 1, 2), LOSSES[cost].classifies
        )
        problem = DataProblem(
            data,
            "y",
            features,
            bias=draw(st.booleans()),
            scaling=one_of(*SCALINGS),
            cost=cost,
            l2=one_of(0, 0.5, 3),
            split=one_of(None, (60, 20, 20)),
        )
        batch = one_of(None, 1, 2, rows * 6 // 10 - 1)
    return Experiment(
        problem,
        rate=one_of(0.001, 0.05, 0.3, 1.2),
        start=tuple((name, one_of(0.5, -1.25, 2, 1 / 3)) for name in ("w", "w1", "x", "b")),
        steps=one_of(1, 2, 5, 40),
        rounding=one_of(None, None, 0, 2, 4),
        optimizer=one_of(*OPTIMIZERS),
        batch=batch,
        style=TableStyle(
            one_of("w", "theta"), one_of(4, 1, 8, None), cost_before=draw(st.booleans())
        ),
    )


@settings(max_examples=400)
@given(experiments())
def test_the_workings_numbers_are_the_tables(experiment):
    table = table_of(experiment)
    step = table.descent.trace.last
    whole = {line.cell: line for part in step_working(table, step) for line in part.lines}
    for column in table.columns:
        working = cell_working(table, step, column)
        assert "nan" not in working.text
        if column.role in ("step", "epoch", "rows") or table.is_empty(step, column):
            continue
        (line,) = [line for line in working.lines if line.cell == column.key]
        cell, result = table.shown(step, column), line.spans[-1].text
        if not math.isfinite(table.value(step, column)):
            assert result == cell
            assert re.search("undefined, so|overflow|is undefined", working.text)
            continue
        assert redo(result) == redo(cell)
        if column.role == "before" or step == 0:
            continue
        assert whole[column.key] == line
        # After the name and the rule, every stage can be redone from the digits that it shows.
        stages = re.split(" [=≈←] ", line.text)[2:]
        unit = 0 if table.decimals is None else 1.6 * 10**-table.decimals
        for stage in stages:
            assert redo(stage) == pytest.approx(
                redo(cell),
                rel=2e-5 if "e" not in cell else 0.05 if table.decimals in (0, 1, 2) else 1e-3,
                abs=unit + 1e-9,
            )
        if "≈" not in line.text and experiment.rounding is None:
            assert redo(stages[0]) == pytest.approx(table.value(step, column), rel=1e-9, abs=1e-12)


@settings(max_examples=150)
@given(experiments().filter(lambda e: isinstance(e.problem, DataProblem)))
def test_each_examples_part_and_the_total_follow_from_the_data(experiment):
    table = table_of(replace(experiment, steps=2, rate=0.001, optimizer="gd"))
    descent, step = table.descent, 2
    training, batch = descent.model.design.training, descent.batch_rows(step)
    used = np.arange(len(training.y)) if batch is None else batch
    z = training.X[used] @ descent.trace.weights[step - 1]
    with np.errstate(over="ignore"):
        errors = (1 / (1 + np.exp(-z)) if descent.model.classifies else z) - training.y[used]
    errors = np.sign(errors) if experiment.problem.cost == "mae" else errors
    column = next(c for c in table.columns if c.role == "gradient" and c.symbol.feature)
    parts = dict(zip(training.rows[used], errors * training.X[used, column.index], strict=True))
    grid = cell_working(table, step, column).grid
    assert len(grid.examples) == (len(used) if len(used) <= 8 else 5)
    for example, row in zip(grid.examples, grid.rows, strict=False):
        assert row[0] == str(example + 1)
        assert redo(row[-1]) == pytest.approx(parts[example], rel=1e-3, abs=1e-9)
    assert grid.has_total or experiment.rounding is not None
    if grid.has_total:
        assert redo(grid.rows[-1][-1]) == pytest.approx(sum(parts.values()), rel=1e-3, abs=1e-9)


def test_the_bowl_reads_like_a_textbook():
    assert [part.text for part in step_working(table_of(Experiment()), 2)] == [
        "Derivative\ndJ/dw = 2(w − 3) = 2(0.6 − 3) = −4.8",
        "Update\nw ← w − α·dJ/dw = 0.6 − 0.1 × (−4.8) = 1.08",
        "Cost after the update\nJ = (w − 3)² = (1.08 − 3)² = 3.6864",
    ]


def test_data_shows_each_example_and_then_an_exact_fraction():
    working = work(Experiment(replace(LINE, bias=False), 0.05), 1, "gradient:w")
    assert working.grid.headers == ("row", "x", "ŷ", "y", "ŷ − y", "(ŷ − y)x")
    assert [row[-2:] for row in working.grid.rows] == [
        ("−2", "−2"),
        ("−4", "−8"),
        ("−6", "−18"),
        ("", "−28"),
    ]
    assert "dJ/dw = (2/m) Σ(ŷ − y)x = (2/3) × (−28) = −56/3 ≈ −18.6667" in working.text


def test_a_tiny_derivative_gets_the_digits_that_explain_it():
    assert answer(Experiment(steps=60), 60, "gradient:w").endswith("2(2.99999425 − 3) ≈ −1.149e−5")


def test_paper_rounding_is_followed_and_said():
    experiment = Experiment(LINE, 0.05, rounding=2)
    assert answer(experiment, 1, "after:w").endswith("0 − 0.05 × (−18.67) = 0.9335 ≈ 0.93")
    assert "rounded to 2 decimals" in work(experiment, 1, "after:w").text
    assert "rounded to 2 decimals" in step_working(table_of(experiment), 1)[0].text


def test_a_batch_uses_only_its_rows_and_its_share_of_the_penalty():
    experiment = Experiment(replace(LINE, l2=3), start=(("w", 1),), batch=2, shuffle=False)
    assert work(experiment, 2, "gradient:w").grid.examples == (2,)
    assert answer(experiment, 1, "gradient:w") == (
        "∂J/∂w = (2/k) [Σ(ŷ − y)x + (k/m)λw] = (2/2) × (−5 + (2/3) × 3 × 1) = −3"
    )
    assert "λ" not in answer(experiment, 1, "gradient:b")
    assert work(experiment, 1, "cost").grid.examples == (0, 1, 2)
    assert "batch 1 of 2 in epoch 2" in work(experiment, 3, "epoch").text


def test_momentum_uses_the_old_state_and_then_the_new():
    experiment = Experiment(optimizer="momentum")
    assert answer(experiment, 2, "v:w") == "v(w) ← β·v + g = 0.9 × (−6) + (−4.8) = −10.2"
    assert answer(experiment, 2, "after:w") == "w ← w − α·v = 0.6 − 0.1 × (−10.2) = 1.62"


def test_a_cost_before_table_works_the_cost_first_at_the_old_weights():
    experiment = Experiment(style=TableStyle(cost_before=True, numbering="update-0"))
    first = step_working(table_of(experiment), 2)[0]
    assert first.text == "Cost before the update\nJ = (w − 3)² = (0.6 − 3)² = 5.76"
    assert work(experiment, 2, "cost").title == "Step 1: cost before"
    assert "9" not in "".join(part.text for part in step_working(table_of(experiment), 0))


def test_the_validation_cost_uses_the_validation_rows_without_the_penalty():
    data, features = random_data(10, 1)
    experiment = Experiment(DataProblem(data, "y", features, l2=1, split=(60, 20, 20)))
    held_out = Descent(experiment).model.design.validation.rows
    assert work(experiment, 1, "validation").grid.examples == tuple(held_out)
    assert "λ" not in answer(experiment, 1, "validation")


@pytest.mark.parametrize(
    ("formula", "start", "reason"),
    [
        ("sqrt(w)", -4, "√(−4) is undefined"),
        ("1 + 1/w", 0, "1/0 is undefined"),
        ("exp(w) - w", 1000, "exp(1000) overflows"),
    ],
)
def test_a_cell_that_is_not_a_number_says_why(formula, start, reason):
    assert (
        reason in work(Experiment(FormulaProblem(formula), start=(("w", start),)), 0, "cost").text
    )


def test_an_overflow_on_data_says_so():
    table = table_of(Experiment(LINE, rate=1e30))
    assert "overflow" in step_working(table, table.descent.trace.last)[-1].text


def test_log_loss_stays_finite_when_the_model_is_sure_and_wrong():
    data = Dataset.of_numbers("sure", {"x": [40, -40], "y": [0, 1]})
    problem = DataProblem(data, "y", ("x",), bias=False, cost="log-loss")
    assert answer(Experiment(problem, start=(("w", 1),)), 0, "cost").endswith("(1/2) × 80 = 40")


def test_a_very_long_formula_gives_its_value_and_says_what_is_left_out():
    formula = " + ".join(f"(w - {n})^2" for n in range(100))
    working = work(Experiment(FormulaProblem(formula), steps=0), 0, "cost")
    assert working.lines[0].text == "J = 328350"
    assert "too long" in working.text


@pytest.mark.parametrize("cost", ["mse", "log-loss"])
@pytest.mark.parametrize("batch", [None, 10, 20_000])
def test_large_data_is_not_read_again(cost, batch):
    data, features = random_data(30_000, 2, is_logistic=True)
    table = table_of(Experiment(DataProblem(data, "y", features, cost=cost), steps=2, batch=batch))
    expected = step_working(table, 2)
    shown = [row for part in expected if part.grid for row in part.grid.examples]
    needed = [*shown, *(table.descent.batch_rows(2) if batch == 10 else [])]
    table.descent.objective.X[np.setdiff1d(np.arange(30_000), needed)] = np.nan
    assert step_working(table, 2) == expected
    assert expected[0].grid.has_total and "undefined" not in expected[0].text


def test_a_whole_step_covers_every_parameter_unless_it_is_limited():
    data, features = random_data(30, 200)
    table = table_of(Experiment(DataProblem(data, "y", features), 0.001, steps=1))
    assert sum(bool(line.cell) for part in step_working(table, 1) for line in part.lines) == 403
    assert "198 more parameters" in step_working(table, 1, most=3)[0].text


@pytest.mark.parametrize(
    ("method", "line"),
    [
        ("max", "x ← x/max = 2/3 ≈ 0.6667"),
        ("min-max", "x ← (x − min)/(max − min) = (2 − 1)/2 = 0.5"),
        ("mean", "x ← (x − μ)/(max − min) = (2 − 2)/2 = 0"),
        ("z-score-sample", "x ← (x − μ)/s = (2 − 2)/1 = 0"),
    ],
)
def test_a_scaled_value_has_working(method, line):
    table = table_of(Experiment(replace(LINE, scaling=method)))
    assert scaling_working(table, 1).lines[0].text == line


def test_a_row_that_is_left_out_is_not_scaled():
    data = Dataset.of_numbers("gap", {"x": [1, np.nan, 3], "y": [2, 4, 6]})
    table = table_of(Experiment(DataProblem(data, "y", ("x",), scaling="max")))
    assert "missing value" in scaling_working(table, 1).text


def test_a_prediction_shows_raw_inputs_being_built_and_scaled():
    town = Column("town", np.array([0.0, 1, 0]), ("north", "south"))
    data = Dataset("towns", (*LINE.data.columns, town))
    problem = DataProblem(data, "y", ("x^2", "town"), scaling_overrides=(("x^2", "max"),))
    start, example = (("w1", 3), ("w2", -1), ("b", 0.5)), (("x", "6"), ("town", "south"))
    table = table_of(Experiment(problem, start=start, example=example))
    assert [line.text for line in prediction_working(table, 0).lines if not line.is_sentence] == [
        "x^2 = 6² = 36",
        "x₁ = x^2/max = 36/9 = 4",
        "x₂ = [town = south] = 1",
        "ŷ = w₁x₁ + w₂x₂ + b = 3 × 4 + (−1) × 1 + 0.5 = 11.5",
    ]


@pytest.mark.parametrize("cost", ["mse", "log-loss"])
@pytest.mark.parametrize("count", [1, 30])
def test_a_predictions_last_line_can_be_redone(cost, count):
    data, features = random_data(40, count, is_logistic=True)
    typed = dict.fromkeys(features, "1.5")
    problem = DataProblem(data, "y", features, cost=cost, scaling="z-score")
    table = table_of(Experiment(problem, example=tuple(typed.items())))
    line = [line for line in prediction_working(table, 5).lines if not line.is_sentence][-1]
    expected = table.descent.model.predict(typed, table.descent.trace.weights[5])
    for stage in re.split(" [=≈] ", line.text)[2:]:
        assert redo(stage) == pytest.approx(expected, abs=2e-4)


def test_an_unreadable_example_is_refused():
    with pytest.raises(UserError, match="not a number"):
        prediction_working(table_of(Experiment(LINE, example=(("x", "many"),))), 0)


def texts(experiment, step, key):
    return [line.text for line in work(experiment, step, key).lines]


def formula(text, start, maximize=False, **settings):
    return Experiment(FormulaProblem(text, maximize), start=tuple(start.items()), **settings)


def test_an_exact_search_on_a_quadratic_is_solved_in_fractions_and_the_courses_letters():
    style = TableStyle(fractions=True, rate_letter="eta")
    bowl = formula("f = x^2 + 2y^2", {"x": 1, "y": 1}, line_search="exact", style=style)
    assert texts(bowl, 1, "rate") == [
        "d = −g = (−2, −4)",
        "x(η) = 1 − 2η",
        "y(η) = 1 − 4η",
        "φ(η) = f(x(η), y(η)) = (1 − 2η)² + 2(1 − 4η)² = 3 − 20η + 36η²",
        "φ′(η) = −20 + 72η = 0",
        "η = −φ′(0)/φ″(0) = 20/72 = 5/18",
    ]
    assert answer(bowl, 1, "after:x") == "x ← x − η·∂f/∂x = 1 − (5/18) × 2 = 4/9"
    assert answer(bowl, 2, "rate").endswith("= 5/12")


def test_an_exact_search_multiplies_out_a_polynomial_and_is_honest_otherwise():
    quartic = formula("(x - 2)^4 + (x - 2y)^2", {"x": 0, "y": 3}, line_search="exact", steps=1)
    assert "φ′(α) = −2512 + 109856α − 2044416α² + 14992384α³ = 0" in texts(quartic, 1, "rate")
    other = work(formula("exp(x) + x^2", {"x": 1}, line_search="exact", steps=1), 1, "rate")
    assert "solved numerically" in other.text and other.grid.rows[2][2] == "0"


def test_backtracking_lists_each_rate_that_it_tried():
    experiment = formula("5x^2", {"x": 1}, rate=1, line_search="backtracking", armijo=0.1)
    assert work(experiment, 1, "rate").grid.rows == (
        ("1", "405", "−5", "no"),
        ("0.5", "80", "0", "no"),
        ("0.25", "11.25", "2.5", "no"),
        ("0.125", "0.3125", "3.75", "yes"),
    )


def test_newton_shows_the_hessian_and_the_solve():
    experiment = formula("(x - 2)^4 + (x - 2y)^2", {"y": 3}, rate=1, optimizer="newton")
    lines = texts(experiment, 1, "after:x")
    assert "∂²J/∂x² = 12(x − 2)² + 2 = 12(0 − 2)² + 2 = 50" in lines
    assert "50·p(x) + (−4)·p(y) = −44" in lines
    assert lines[-1] == "x ← x − α·p = 0 − 1 × (−2/3) = 2/3 ≈ 0.6667"


def test_a_parameter_called_v_is_told_from_the_velocity():
    experiment = formula("v^2", {"v": 1}, optimizer="momentum", state=(("v", 0.5),))
    assert answer(experiment, 1, "after:v") == "v ← v − α·v(v) = 1 − 0.1 × 2.45 = 0.755"
    assert texts(experiment, 0, "v:v") == [
        "v(v) = 0.5",
        "This starting value is given in the set-up.",
    ]


@pytest.mark.parametrize(
    ("stop", "line"), [("gradient", "‖g‖"), ("move", "‖Δ‖"), ("cost", "J"), ("cost-change", "|ΔJ|")]
)
def test_the_stopping_test_passes_at_the_last_step_only(stop, line):
    table = table_of(Experiment(steps=200, epsilon=0.01, stop=stop))
    before, last = (step_working(table, table.descent.trace.last - k)[-1] for k in (1, 0))
    assert last.lines[0].text.startswith(line)
    assert "not below ε = 0.01" in before.text and "is below ε = 0.01" in last.text


def test_a_typed_loss_shows_the_branch_that_applies():
    experiment = Experiment(replace(LINE, loss=EXAMPLE_LOSSES["Huber"]), start=(("w", 1.5),))
    table = table_of(experiment)
    near, far = (cell_working(table, 1, table.column("gradient", 0), row) for row in (0, 2))
    assert "The branch for |ŷ − y| ≤ 1 applies, as 0.5 ≤ 1." in near.text
    assert "The branch for |ŷ − y| > 1 applies, as 1.5 > 1." in far.text
    branch = near.grid.headers.index("|ŷ − y| ≤ 1")
    assert [row[branch] for row in near.grid.rows[:3]] == ["yes", "yes", "no"]


def test_the_chain_rule_is_worked_link_by_link():
    experiment = formula("x = 2; z = w*x + b; a = z^2; (a - 1)^2", {"w": 1, "b": 1})
    assert texts(experiment, 1, "gradient:w") == [
        "Forward pass",
        "x = 2",
        "z = w·x + b = 1 × 2 + 1 = 3",
        "a = z² = 3² = 9",
        "J = (a − 1)² = (9 − 1)² = 64",
        "Backward pass",
        "∂J/∂a = 2(a − 1) = 2(9 − 1) = 16",
        "∂a/∂z = 2z = 2 × 3 = 6",
        "∂J/∂z = ∂J/∂a · ∂a/∂z = 16 × 6 = 96",
        "Derivative",
        "∂z/∂w = x = 2",
        "∂J/∂w = ∂J/∂z · ∂z/∂w = 96 × 2 = 192",
    ]


def test_hidden_units_that_start_alike_are_said_to_stay_alike():
    experiment = Experiment(replace(LINE, hidden=2), steps=3)
    alike = replace(experiment, start=tuple((n, 0.5) for n in Descent(experiment).parameters))
    assert "h₁ and h₂ have equal weights" in work(alike, 3, "gradient:w1").text
    in_turn = replace(alike, optimizer="coordinate")
    assert "equal weights" not in work(in_turn, 1, "gradient:w1").text
    assert "equal weights" not in work(experiment, 3, "gradient:w1").text


@pytest.mark.parametrize("model", [{"hidden": 2}, {"model": "a*exp(b*x)"}])
def test_any_models_prediction_is_worked(model):
    problem = replace(LINE, scaling="z-score", **model)
    table = table_of(Experiment(problem, 0.01, (("a", 1),), example=(("x", "4"),)))
    expected = table.descent.model.predict({"x": "4"}, table.descent.trace.weights[3])
    line = prediction_working(table, 3).lines[-1]
    assert line.text.startswith("ŷ = ")
    for stage in re.split(" [=≈] ", line.text)[2:]:
        assert redo(stage) == pytest.approx(expected, abs=2e-4)


@settings(max_examples=150)
@given(
    st.sampled_from(["(w - 3)^2", "(w - 1)^2/2", "w^3/3 + w^2", "(3w - 1)^2/6", LINE]),
    st.sampled_from([0.05, 0.15, 0.25, 0.5, 0.0499999]),
    st.integers(-300, 300),
    st.integers(1, 3),
)
def test_on_paper_the_numbers_shown_round_to_the_cell(problem, rate, start, decimals):
    problem = FormulaProblem(problem) if isinstance(problem, str) else problem
    table = table_of(Experiment(problem, rate, (("w", start / 100),), 3, rounding=decimals))
    for step in range(1, table.descent.trace.last + 1):
        for line in (
            line for part in step_working(table, step) for line in part.lines if line.cell
        ):
            *stages, cell = map(redo, re.split(" [=≈←] ", line.text)[2:])
            for stage in stages if abs(cell) < 1e5 else ():
                units = math.floor(round(abs(stage) * 10**decimals, 7) + 0.5)
                assert units == round(abs(cell) * 10**decimals), line.text
