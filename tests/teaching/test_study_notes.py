"""Work as it is written in notes and homework: with markup, remarks, added columns and working."""

import random
from dataclasses import replace

import pytest

from gdtutor.data.problem import FormulaProblem
from gdtutor.descent.experiment import Experiment
from gdtutor.teaching.marking.pasted.markup import without_markup
from gdtutor.teaching.marking.pasted.working import without_working
from tests.teaching.test_printed_runs import BOWL, line, reviewed

POINTS = line((1, 2, 3), (2, 4, 6), 0.05)
SQUARE = Experiment(FormulaProblem("w^2"), 0.1, (("w", 3.0),))


def slips(review):
    return [(m.first.step, m.first.column, m.kinds[0]) for m in review.mistakes]


@pytest.mark.parametrize(
    ("marked_up", "plain"),
    [
        (r"$-0{,}75$", "-0.75"),
        (r"$\mathbf{2.5} \times 10^{-3}$", "2.5e-3"),
        ("4 × 10⁻⁵", "4e-5"),
        (r"\(\frac{\partial L}{\partial w_1}\)", "∂L/∂w_1"),
        (r"$\left(\frac{1}{4},\,-\frac12\right)^\top$", "(1/4, -1/2)"),
        (r"$\begin{bmatrix}1\\2\end{bmatrix}$", "[1, 2]"),
        (r"$\hat m_t \approx \boxed{4.7}$", "m̂_t ≈ 4.7"),
        (r"| $|g|$ | **b** | `w` |", "| ‖g‖ | b | w |"),
        ("x**2 + y**2", "x**2 + y**2"),
    ],
)
def test_markup_becomes_the_text_that_it_shows(marked_up, plain):
    assert without_markup(marked_up) == plain


@pytest.mark.parametrize(
    ("worked", "results"),
    [
        ("w = 0 - 0.1 × (-6) = 0.6", "w = 0.6"),
        ("g = (2/3) × [-3 - 10]\n  = -26/3\n  ≈ -8.67", "g = -8.67"),
        ("x = 6 - 0,3 · 8 = 3,6, so y = 2(3,6) = 7,2", "x = 3,6, so y = 7,2"),
        ("db = mean(error) = -4", "db = -4"),
        ("new w: 2 - 0.1(-8) = 2.8", "new w: 2.8"),
        ("price = 2.5 * area - 0.4", "price = ?; weight = 2.5, bias = -0.4"),
        ("f'(x) = 2.5x - 4", "f'(x) = ?"),
        ("loss=0.5 - acc=0.9", "loss=0.5 - acc=0.9"),
        ("w = 0.6 b = -0.3", "w = 0.6 b = -0.3"),
    ],
)
def test_working_is_cut_down_to_its_results(worked, results):
    assert " ".join(without_working(worked).split()) == results


# Each has {w} where the third weight, 1.464, goes.
NOTES = [
    "| Paso | $w$ | $L$ |\n|-|-|-|\n| 1 | $0{{,}}6$ | 5,76 |\n| 2 | 1,08 | 3,69 |\n| 3 | ${w}$ | |",
    "| n | w | loss |\n| 1 | 0.6 ✓ | 5.76 |\n| 2 | **1.08** (closer) | 3.69 |\n| 3 | ≈ {w} | |\n"
    "| 4 | ... and so on | |",
    "| t | w | Δw | gap to 3 |\n| 1 | 0.6 | 0.6 | 2.4 |\n| 2 | 1.08 | 0.48 | 1.92 |\n"
    "| 3 | {w} | 0.384 | 1.536 |\n| ∞ | 3 | 0 | 0 |",
    "| k | w | $g = 2(w-3)$ | $f''(w)$ |\n| 0 | 0 | -6 | 2 |\n| 1 | 0.6 | -4.8 | 2 |\n"
    "| 2 | 1.08 | -3.84 | 2 |\n| 3 | {w} | | |",
    r"\begin{{array}}{{|r|r|}}\hline \text{{Runde}} & w \\ 1 & 0.6"
    r"\\ 2 & 1.08 \\ 3 & {w} \end{{array}}",
    "Step\nWeight\nSlope\n1\n0.6\n-6\n2\n1.08\n-4.8\n3\n{w}\n-3.84",
    "| | first | second | third |\n| slope | -6 | -4.8 | -3.84 |\n| new w | 0.6 | 1.08 | {w} |",
    "        weight   slope   remark\npass 1  0.6      -6      a long way\n"
    "pass 2  1.08     -4.8    nearer\npass 3  {w}    -3.84   nearer still",
    "1. **Iteration 1:** `w^(1) = 0 - 0.1 * (-6) = 0.6`\n"
    "2. **Iteration 2:** `w^(2) = 0.6 + 0.48 = 1.08`\n"
    "3. **Iteration 3:** `w^(3) = 1.08 + 0.384 = {w}`",
    "The gradient is 2(0 - 3) = -6, so w = 0.6.\nNext, dJ/dw = 2(-2.4)\n  = -4.8\n=> new w = 1.08\n"
    "Last of all: derivative -3.84; w = 1.08 + 0.1·3.84 = {w}",
]


@pytest.mark.parametrize("note", NOTES)
def test_a_note_is_right_or_has_its_one_slip_found(note):
    assert reviewed(note.format(w="1.464")).is_right
    assert slips(reviewed(note.format(w="1.464").replace("1.464", "1.864"))) == [
        (3, "after:w", "arithmetic")
    ]


def worked_out(steps, factor=2, rng=random):
    """Least squares on three points, with each sum written out in one of several ways."""
    w, b, lines = 0.0, 0.0, []
    for _step in range(steps):
        errors = [round(w * x + b - 2 * x, 4) for x in (1, 2, 3)]
        terms = " + ".join(f"({e})·{x}" for x, e in enumerate(errors, 1))
        dw = round(factor / 3 * sum(e * x for x, e in enumerate(errors, 1)), 4)
        db = round(factor / 3 * sum(errors), 4)
        lines += rng.choice([[], ["Step 1: find the errors"], [f"errors = {errors}"]])
        lines.append(
            rng.choice(["∂J/∂w = (2/3)[{}] = {}", r"$\frac{{dL}}{{dw}} = \frac23({}) \approx {}$"])
            .format(terms, dw)
        )  # fmt: skip
        lines.append(rng.choice(["∂J/∂b = {}", "and db = 2 · mean(e) = {}"]).format(db))
        old, w, b = w, round(w - 0.05 * dw, 4), round(b - 0.05 * db, 4)
        lines.append(
            rng.choice(["w ← {0} - 0.05({1}) = {2}, b ← {3}", "- new w = {2}\n- new b = {3}"])
            .format(old, dw, w, b)
        )  # fmt: skip
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(12))
def test_working_in_prose_is_followed_from_step_to_step(seed):
    assert reviewed(worked_out(2 + seed % 2, rng=random.Random(seed)), POINTS).is_right
    halved = reviewed(worked_out(2 + seed % 2, 1, random.Random(seed)), POINTS)
    assert not halved.is_right
    assert halved.other or slips(halved)[0] == (1, "gradient:w", "factor-two")


def test_a_wrong_derivative_in_prose_is_not_excused_as_an_earlier_move():
    text = "dJ/dw = -6\nw = 0.6\nNow the derivative, dJ/dw = 0.6"
    assert not reviewed(text).is_right


def test_a_column_that_agrees_only_at_first_is_not_blamed():
    """Adam's m̂ and RMSProp's root both begin as something else."""
    adam = "t,g,$\\hat m$,w\n1,6.000,6.000,2.900\n2,5.800,5.895,2.800\n3,5.600,5.786,2.700"
    assert reviewed(adam, replace(SQUARE, optimizer="adam")).is_right
    root = "t,g,wortel,w\n1,6.000,6.000,2.900\n2,5.800,8.345,2.830\n3,5.661,10.084,2.774"
    assert reviewed(root, replace(SQUARE, optimizer="adagrad")).is_right


def test_a_velocity_that_holds_the_rate_is_no_slip():
    text = "t,g,v,w\n1,6,0.6,2.4\n2,4.8,1.02,1.38\n3,2.76,1.194,0.186"
    assert reviewed(text, replace(SQUARE, optimizer="momentum")).is_right


def test_a_wrong_cost_beside_right_weights_is_blamed():
    text = "step,w,cost\n1,0.6,7.31\n2,1.08,4.02\n3,1.464,3.77"
    assert slips(reviewed(text))[0][:2] == (1, "cost")


def test_a_last_row_is_passed_over_only_if_it_is_the_minimum():
    text = "k,w,J\n1,0.6,5.76\n2,1.08,3.69\nbest,{}"
    assert reviewed(text.format("3,0")).is_right
    assert not reviewed(text.format("3.5,0.25")).is_right
    assert not reviewed(text.format("3,1.5")).is_right


def test_a_cell_that_cannot_be_read_is_no_slip_and_is_not_right():
    review = reviewed("step,w,cost\n1,0.6,five\n2,1.08,3.69")
    assert not review.is_right and not review.mistakes and "five" in review.verdict


def test_exact_rows_rule_out_another_rate():
    slope = Experiment(FormulaProblem("3w"), 1)
    review = reviewed("step,w\n1,-3\n2,-6\n3,-9\n10,-33", slope)
    assert not review.other and review.mistakes[0].first.step == 10


def test_a_lone_result_that_the_run_has_passed_is_off_it():
    slow = replace(BOWL, rate=1e-4)
    assert reviewed("w = -1.234567", slow).mistakes
    assert not reviewed("w = 2.99999991", replace(slow, problem=FormulaProblem("(w-3)^4"))).mistakes


@pytest.mark.parametrize(
    "text",
    [
        "∇J = -6. New w = 0.6.\n∇J = -4.8. New w = 1.08.",
        "loss = 3^2 = 9\nslope = -6\nnew w = 0.6\nnew loss = 2.4^2 = 5.76",
        "dL/dh = -2, dh/dw = 3, so dL/dw = -6 and w = 0.6",
        "The slope at 0 is -6, so w = 0.6.\nThe slope at 0.6 is -4.8, so w = 1.08.",
        "w⁽¹⁾ = 0 - ... = 0.6\nw⁽²⁾ = 1.08\nw⁽³⁾ = 1.464",
        "w(1) = 0.6, w(2) = 1.08, w(3) = 1.464",
        "k = 1  w = 0.6  |grad| = 4.8\nk = 2  w = 1.08  |grad| = 3.84\n"
        "k = 3  w = 1.464  |grad| = 3.072",
        "| Step | w | loss |\n| 1 | 0 → 0.6 | 5.76 |\n| 2 | 0.6 → 1.08 | 3.69 |\n"
        "| 3 | 1.464 | done! |",
    ],
)
def test_other_ways_to_write_the_right_steps(text):
    assert reviewed(text).is_right


@pytest.mark.parametrize(
    "text",
    [
        "Now w = 0.6, the error is -2.4, and the loss has gone from 9 to 5.76.",
        "g = 3, f = 7, L = 9, dL/dw = -6, w = 0.6",
        "w = 0.6, loss = 5.76. A nudge of 0.01 would change the loss by about 0.05.",
        "The slope is -6 for the weight and 0.6 is where it lands, so w = 0.6.",
    ],
)
def test_right_work_in_sentences_is_never_blamed(text):
    assert not reviewed(text).mistakes


def test_of_two_costs_the_one_that_follows_the_run_is_marked():
    text = "step,w,b,SSE,MSE\n1,0.9333,0.4000,11.2889,3.7630\n2,1.3511,0.5733,2.4166,0.8055"
    assert reviewed(text, POINTS).is_right


def test_a_line_for_each_parameter_may_end_with_the_cost():
    text = "name|before|gradient|after\nw|0|-18.667|0.933\nb|0|-8|0.4\nloss|18.667||{}"
    assert reviewed(text.format("3.763"), POINTS).is_right
    assert slips(reviewed(text.format("4.763"), POINTS)) == [(1, "cost", "arithmetic")]


@pytest.mark.parametrize(
    "text",
    [
        "k|위치 (w_k)|loss|slope\n0|0|9|-6\n1|0.6|5.76|-4.8\n2|5.76|3.69|-3.84",
        "step 1: dw = -4.8, w = 0.6\nstep 2: dw = -4.8, w = 1.08",
        "dJ/dw = -6, w = 0.6, and then dJ/dw = -4.8, w = 1.17",
    ],
)
def test_a_wrong_number_is_not_passed_over_or_put_down_to_other_settings(text):
    review = reviewed(text)
    assert not review.is_right and not review.other


@pytest.mark.parametrize(
    "failure", ["Math ERROR", "Error", "division by zero", "OverflowError", "not a number"]
)
@pytest.mark.parametrize("later", ["", "| 4 | 1.7712 |"])
def test_a_calculators_failure_is_not_a_remark(failure, later):
    table = "| step | w |\n| 1 | 0.6 |\n| 2 | 1.08 |\n| 3 | {} |\n" + later
    assert not reviewed(table.format(failure)).is_right
    assert reviewed(table.format("and so on")).is_right
