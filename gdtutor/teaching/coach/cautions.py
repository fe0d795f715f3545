"""Warnings about the data, which hold whatever the rate."""

from gdtutor.core.conventions import COSTS
from gdtutor.core.descent import Descent
from gdtutor.core.design import Design
from gdtutor.core.language import _, ngettext
from gdtutor.core.numerals import brief
from gdtutor.teaching.coach import cures
from gdtutor.teaching.coach.advice import Cure, Remark, remark
from gdtutor.teaching.coach.overfitting import overfits_after
from gdtutor.teaching.coach.survey import survey
from gdtutor.teaching.coach.wording import listed, row_number

_WIDE_GAP = 5  # times the training cost, for each example


def cautions(descent: Descent, step: int, has_converged: bool) -> list[Remark]:
    """The gravest first."""
    if (design := descent.model.design) is None:
        return []
    found, remarks = survey(descent.model), []
    if found.leak:
        sentence = _(
            "“{name}” gives the target away: a low cost proves nothing unless it is "
            "really known before “{target}” is.",
            name=found.leak,
            target=design.problem.target,
        )
        remarks.append(remark(sentence, cures.leave_out(descent, found.leak)))
    if overfitting := _overfitting(descent, design, step, has_converged):
        remarks.append(overfitting)
    if found.dependent:
        remarks.append(_dependent(descent, design, found.dependent))
    if found.repeats:
        sentence = ngettext(
            "{count} held-out row is also a training row, so the held-out scores flatter the model.",
            "{count} held-out rows are also training rows, so the held-out scores flatter the model.",
            found.repeats,
        )
        remarks.append(remark(sentence))
    return remarks


def _overfitting(descent: Descent, design: Design, step: int, has_converged: bool) -> Remark | None:
    trace = descent.trace
    if (best := overfits_after(descent, step)) is not None:
        number = row_number(descent, best)
        sentence = _(
            "Overfitting: the validation cost was lowest at step {step} ({lowest}), and has "
            "risen to {now} while the training cost fell.",
            step=number,
            lowest=brief(trace.validation_costs[best]),
            now=brief(trace.validation_costs[step]),
        )
        return remark(
            sentence, Cure(_("Go to step {step}", step=number), best), cures.add_ridge(descent)
        )
    if not (has_converged and descent.model.validation) or survey(descent.model).is_noise_free:
        return None
    training, validation = trace.costs[step], trace.validation_costs[step]
    if not COSTS[design.problem.cost].mean:
        training, validation = (
            training / len(design.training.y),
            validation / len(design.validation.y),
        )
    if not validation > _WIDE_GAP * training > 0:
        return None
    sentence = _(
        "Overfitting: the model's cost for each validation row is {times} times that for "
        "each training row.",
        times=brief(validation / training, 2),
    )
    return remark(sentence, cures.add_ridge(descent))


def _dependent(descent: Descent, design: Design, columns: tuple[int, ...]) -> Remark:
    features = [design.features[j] for j in columns if j < len(design.features)]
    names = [_("“{name}”", name=feature.name) for feature in features]
    if len(features) < len(columns):
        names.append(_("the bias's column of ones"))
    if len(design.training.y) < len(design.parameters):
        sentence = _(
            "With more parameters than training rows, the columns {names} are dependent, "
            "so many answers fit equally well.",
            names=listed(names),
        )
        return remark(sentence, cures.add_ridge(descent))
    if len(names) == 1:
        sentence = _(
            "{name} is 0 in every row, so any weight for it fits equally well.", name=names[0]
        )
    else:
        sentence = _(
            "These columns are dependent, so many answers fit equally well: {names}.",
            names=listed(names),
        )
    last = features[-1]
    is_alone = sum(feature.source == last.source for feature in design.features) == 1
    return remark(sentence, cures.leave_out(descent, last.source) if is_alone else None)
