"""A slip in prose that is carried on, unfinished notes, and output inside a question."""

from dataclasses import replace

import pytest

from tests.teaching.test_printed_runs import BOWL, line, reviewed
from tests.teaching.test_worked_solutions import SMALL, VALLEY

QUESTION = "Hello, my loop began from np.zeros(2) and I ran it 3 times with no luck at all.\n"


@pytest.mark.parametrize(
    ("text", "cell", "kind"),
    [
        (
            "first: 0 + 0.1*6 = 0.6\nsecond: 0.6 + 0.1*4.8 = 1.08\nthird: 1.8 + 0.1*2.4 = 2.04",
            (3, "before:w"),
            "copied-wrong",
        ),
        (
            "2 × (-3) = -6, therefore w = 0.6.\nNext, 2 × (-2.4) = -4.8, therefore w = 1.28.",
            (2, "after:w"),
            "arithmetic",
        ),
        (
            "w^(1) = 0 - 0.1(-6) = 0.6\nw^(2) = 0.6 - 0.1(-4.8) = 1.08\n"
            "w^(3) = 1.08 - 0.1(-3.48) = 1.428",
            (3, "after:w"),
            "arithmetic",
        ),
    ],
)
def test_the_slip_is_marked_at_its_own_step(text, cell, kind):
    review = reviewed(text)
    slip = review.mistakes[0]
    assert (slip.first.step, slip.first.column) == cell and kind in slip.kinds
    assert "third" not in " ".join(review.notes)  # it was checked


def test_a_wrong_cost_is_not_taken_for_a_much_later_one():
    text = "w = 0 + 0.6 = 0.6\nNew loss = 0.26 + 0.106 = 0.366"  # the cost at step 7 is 0.396
    assert not reviewed(text).is_right
    assert not reviewed(text.replace("0.106 = 0.366", "0.136 = 0.396")).is_right


def test_a_derivative_at_rounded_weights_leaves_no_doubt():
    text = (
        "∂J/∂w = -56/3 = -18.667\n(w, b) = (0, 0) - 0.05(-18.667, -8) = (0.93, 0.4)\n"
        "∂J/∂w = (2/3)(-12.58) = -8.387\n(w, b) = (0.93, 0.4) - 0.05(-8.387, -3.48) = (1.35, 0.57)"
    )
    assert reviewed(text, SMALL).is_right


def test_persian_fractions_in_prose_are_not_taken_for_decimals():
    text = "w۱ = ۳ - (۱/۴)(۶) = ۳/۲\nw۲ = ۳/۲ + (۱/۴)(۳) = ۹/۴\nw۳ = ۹/۴ + (۱/۴)(۳/۲) = ۲۱/۸"
    assert reviewed(text, replace(BOWL, rate=0.25)).is_right


@pytest.mark.parametrize(
    "text",
    [
        "Start: w = 0, b = 0, α = 0.05, m = 3\nErrors: 0 - 2 = -2\n∂J/∂b = -24/3 = -8",
        "Given w = 0 and b = 0\n∂J/∂w = (2/3)(-2 - 8 - 18) = -18.667",
    ],
)
def test_notes_that_stop_before_the_update_are_not_blamed(text):
    assert not reviewed(text, SMALL, 1).has_slip


def test_the_question_around_an_output_is_passed_over():
    output = "[(2.0, 1.0), (1.6, 0.6), (1.28, 0.36), (1.024, 0.216)]"
    assert reviewed(QUESTION + output, VALLEY).is_right
    slip = reviewed(QUESTION + output.replace("0.36", "0.46"), VALLEY).mistakes[0]
    assert slip.first.text == "0.46"


def test_a_sentence_that_gives_a_result_is_not_passed_over():
    output = "step 1: w = 0.6\nstep 2: w = 1.08\nstep 3: w = 1.464\n"
    assert not reviewed(
        output + "After I let it run for very much longer the weight = nan"
    ).is_right


def test_a_count_may_follow_its_number():
    assert reviewed("I get 2.01696 after 5 steps, 2.67788 after 10 and 2.96541 after 20.").is_right


def test_predictions_do_not_hide_the_rest_of_their_paragraph():
    text = (
        "The model predicts 0 and 0. The gradient comes to -10 for the weight and -6 for the bias. "
        "With a rate of 0.1 the weight becomes 1.0 and the bias becomes {}."
    )
    assert reviewed(text.format(0.6), line((1, 2), (2, 4), 0.1), 1).is_right
    assert not reviewed(text.format(0.7), line((1, 2), (2, 4), 0.1), 1).is_right
