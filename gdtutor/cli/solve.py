"""gdtutor solve: the normal equation's answer."""

from argparse import ArgumentParser, Namespace

from gdtutor.cli.options import add_format_option, add_problem_options, descent_from
from gdtutor.cli.summary import model_facts, result_lines, set_up_lines
from gdtutor.cli.terminal import print_json
from gdtutor.core.errors import UserError
from gdtutor.core.language import _
from gdtutor.core.normal_equation import dependent_sentence
from gdtutor.core.notation import symbols
from gdtutor.core.numerals import brief


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_options(parser)
    add_format_option(parser)


def main(options: Namespace) -> int:
    descent = descent_from(options)
    model, notation = descent.model, descent.experiment.style.notation
    if model.design and model.design.problem.is_logistic:
        message = _(
            "The normal equation solves least squares only. Log loss has no such formula, "
            "because the weights sit inside the sigmoid. Use “gdtutor run”."
        )
        raise UserError(message)
    if (best := model.minimum) is None:
        message = _("Only data, or a quadratic with one minimum, can be solved. Use “gdtutor run”.")
        raise UserError(message)
    if options.format == "json":
        print_json(model_facts(descent, best.values) | {"values": best.values, "cost": best.cost})
        return 0
    answer = [f"{s.text} = {brief(best.values[s.index], 12)}" for s in symbols(model, notation)]
    answer.append(f"J = {brief(best.cost, 12)}")
    if model.design and model.solution and model.solution.dependent:
        answer.append(dependent_sentence(model.design, model.solution))
    lines = [
        *set_up_lines(descent, notation),
        "",
        *answer,
        *result_lines(descent, best.values, notation),
    ]
    print("\n".join(lines))
    return 0
