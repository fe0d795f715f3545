"""Right weights confirm the working around them, but not a number that contradicts them."""

from dataclasses import replace

import pytest

from gdtutor.data.problem import FormulaProblem
from gdtutor.descent.experiment import Experiment
from gdtutor.teaching.marking.pasted.equations import equations_in
from gdtutor.teaching.marking.pasted.markup import without_markup
from tests.teaching.test_printed_runs import BOWL, line, reviewed
from tests.teaching.test_worked_solutions import SMALL, VALLEY

CLASSES = line((1, 3), (0, 1), 0.4, cost="log-loss")  # then w = 0.2 and b = 0
STEEP = Experiment(FormulaProblem("3*x^2"), 1, start=(("x", 1.0),), line_search="backtracking")

# Each has the text, and a result in it with a wrong number to put in its place.
NOTES = [
    (
        VALLEY,
        "∇²f = diag(2, 4)\n∇f = (4, 4)\nnew point: (2, 1) - 0.1(4, 4) = (1.6, 0.6)\n"
        "∇f = (3.2, 2.4)\n-∇f = (-3.2, -2.4)\nnew point: (1.6, 0.6) - 0.1(3.2, 2.4) = (1.28, 0.36)",
        "0.36)",
        "0.46)",
    ),
    (
        SMALL,
        "∂J/∂b = -(2/m) Σ r\n(a) ∂J/∂w = -56/3 = -18.667; ∂J/∂b = -24/3 = -8\n"
        "(b) w = 0 - 0.05(-18.667) = 0.933; b = 0 - 0.05(-8) = 0.4",
        "0.933",
        "0.833",
    ),
    (
        CLASSES,
        "| i | x | p |\n|---|---|---|\n| 1 | one | 0.5 |\n| 2 | three | 0.5 |\n\n"
        "grad_w = (0.5 - 1.5)/2 = -0.5\nw = 0 - 0.4 × (-0.5) = 0.2\nb = 0 - 0.4 × 0 = 0",
        "= 0.2",
        "= 0.3",
    ),
    (
        VALLEY,
        r"$\nabla f = (4, 4)$, so $(x, y) = (2 - 0{,}4,1 - 0{,}4) = (1{,}6,0{,}6)$",
        "1{,}6",
        "1{,}4",
    ),
    (VALLEY, "∇f = (4, 4)\n(x, y) = (2 - 0,4, 1 - 0,4) = (1,6, 0,6)", "1,6", "1,4"),
    (
        STEEP,
        "α = 1 gives x = -5, f = 75\nα = 0.5 gives x = -2, f = 12\n"
        "α = 0.25 gives x = 1 - 0.25 × 6 = -0.5, f = 0.75",
        "= -0.5",
        "= -0.4",
    ),
    (BOWL, "w = 0 + 0.6 = 0.6. J goes from (0 - 3)^2 = 9 to (0.6 - 3)^2 = 5.76", "5.76", "5.26"),
    (
        BOWL,
        "<pre>w = 0 - 0.1&times;(-6) = 0.6\nw = 0.6 + 0.1&times;4.8 = 1.08</pre>",
        "1.08",
        "1.28",
    ),
    (
        BOWL,
        "start: w = 0\nI am starting at w = 0.\nstep 1: g = 2(0 - 3) = -6\nw = 0 + 0.6 = 0.6\n"
        "step 2: g = 2(0.6 - 3) = -4.8\nw = 0.6 + 0.48 = 1.08",
        "1.08",
        "1.18",
    ),
    (
        BOWL,
        "| step | w | dJ/dw | note |\n|---|---|---|---|\n| 0 | 0 | -6 | |\n"
        "| 1 | 0.6 | -4.8 | 0 + 0.1 × 6 |\n| 2 | 1.08 | -3.84 | 0.6 + 0.1 × 4.8 |\n"
        "| 3 | 1.464 | -3.072 | 1.08 + 0.1 × 3.84 |",
        "-3.072",
        "-3.372",
    ),
    (BOWL, "update   1: w=0.600\nupdate   5: w=2.017\nupdate  12: w=2.794", "2.017", "2.117"),
]


@pytest.mark.parametrize(("experiment", "text", "right", "wrong"), NOTES, ids=range(len(NOTES)))
def test_it_is_right_until_a_result_is_spoiled(experiment, text, right, wrong):
    assert reviewed(text, experiment).is_right
    assert not reviewed(text.replace(right, wrong), experiment).is_right


def test_rounding_is_followed_from_sum_to_sum():
    neuron = Experiment(FormulaProblem("(sigmoid(w) - 0.6)^2"), 0.1, start=(("w", 0.71),))
    text = (
        "a = 1/(1 + e^(-0.71)) = 0.67\nL = (0.67 - 0.6)^2 = 0.0049\n"
        "∂L/∂w = 2 × 0.07 × 0.2211 = 0.030954\nw = 0.71 - 0.1 × 0.030954 = 0.7069046"
    )
    assert not reviewed(text, neuron).has_slip


@pytest.mark.parametrize(("cost", "is_right"), [("2.360", True), ("2.361", False)])
def test_less_than_one_unit_of_a_fourth_digit_is_not_blamed(cost, is_right):
    text = f"step,w,cost\n1,0.6,5.76\n2,1.08,3.686\n3,1.464,{cost}"  # it is 2.359296
    assert reviewed(text).is_right == is_right


def test_a_sum_that_comes_out_evenly_has_no_rounding_to_excuse_it():
    assert reviewed("w = 0 + 0.6 = 0.6\nJ = 5 + 0.76 + 0 = 5.78").has_slip


def test_a_dot_product_is_a_sum():
    (own,) = equations_in("[1, 2] · [3, 4] = 11")
    assert own.operands == ["1", "3", "2", "4"] and own.result == "11"


def test_a_root_stays_under_its_fraction_line():
    assert without_markup(r"$\frac{3}{2\sqrt7}$") == "3/(2√7)"


def test_prose_that_has_no_step_yet_is_not_blamed():
    text = (
        "Find the lowest point of this bowl.\nIts minimum lies clearly at w = 3.\nStart at w_0 = 0."
    )
    assert not reviewed(text, replace(BOWL, steps=3), 3).mistakes
