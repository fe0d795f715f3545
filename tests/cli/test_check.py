from dataclasses import replace

import pytest

from gdtutor.core.experiment import Experiment, HandCell
from gdtutor.storage.experiment_file import Saved, save_experiment

BOWL = ("--function", "(w-3)^2")


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.txt").write_text(text, encoding="utf-8")
        return tmp_path / "table.txt"

    return write


@pytest.fixture
def line(tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n1,2\n2,4\n3,6\n4,7\n")
    return ("--data", tmp_path / "data.csv", "--rate", "0.05")


def test_a_slip_in_json_and_in_words(cli, table):
    path = table("iter,θ,grad,new θ\n0,0,-3,0.3\n1,0.3,-5.4,0.84")
    result = cli.json("check", path, *BOWL)
    (mistake,) = result["mistakes"]
    assert result["correct"] is False and "−3" in mistake["message"] and "−6" in mistake["message"]
    assert (mistake["step"], mistake["column"], mistake["kind"]) == (1, "dJ/dw", "factor-two")
    status, out, _err = cli("check", path, *BOWL)
    assert status == 1 and "Step 0, grad: Factor of two" in out


@pytest.mark.parametrize("ending", ["csv", "xlsx", "md", "tex"])
@pytest.mark.parametrize(
    "more",
    ["", "--round 2", "--batch 2 --optimizer momentum", "--split 50/50/0 --l2 1 --scaling max"],
)
def test_our_own_exports_are_right(cli, tmp_path, line, ending, more):
    path, problem = tmp_path / f"steps.{ending}", (*line, *more.split(), "--steps", "4")
    assert cli("run", *problem, "-o", path)[0] == 0
    result = cli.json("check", path, *problem)
    assert (result["correct"], result["mistakes"]) == (True, []) and result["cells_checked"] > 28
    assert cli("check", path, *problem, "--rate", "0.005")[0] == 1


def test_another_convention_is_named(cli, tmp_path, line):
    cli("run", *line, "--cost", "half-mse", "-o", tmp_path / "steps.csv")
    status, out, _err = cli("check", tmp_path / "steps.csv", *line)
    assert status == 1 and "--cost half-mse" in out


@pytest.mark.parametrize("text", ["", "a,b\n1,2", "step,w\n", "\0\1\2"])
def test_a_table_that_cannot_be_checked_exits_with_2(cli, table, text):
    status, out, err = cli("check", table(text), *BOWL, "--format", "json")
    assert (status, out) == (2, "") and err.startswith("gdtutor: ")


def test_columns_can_be_named(cli, table):
    path = table("a,b,c\n1,7,0.6\n2,7,1.08")
    assert cli("check", path, *BOWL, "--columns", "step,-,w")[0] == 0
    assert cli("check", path, *BOWL, "--columns", "step,w")[0] == 2


def test_hand_work_in_a_saved_experiment(cli, tmp_path):
    hand = (HandCell(1, "gradient:w", "-6"), HandCell(1, "after:w", "0 + 0.1*(-6)"))
    save_experiment(tmp_path / "work.gdt", Saved(replace(Experiment(), hand=hand)))
    assert cli.json("check", tmp_path / "work.gdt")["mistakes"][0]["kind"] == "wrong-direction"
