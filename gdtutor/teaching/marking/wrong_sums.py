"""A written sum that does not give its own result. That is a slip however the rest is read."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdtutor.base.errors import UserError
from gdtutor.base.language import _, left_to_right
from gdtutor.base.numerals import brief, localised
from gdtutor.formula.evaluate import evaluate
from gdtutor.formula.parser import parse
from gdtutor.teaching.marking.by_products import ByProducts
from gdtutor.teaching.marking.pasted.equations import Equation, equations_in, with_names
from gdtutor.teaching.marking.series import (
    STEPS_BY_HAND,
    TrueSeries,
    WrittenSeries,
    significant_digits,
)
from gdtutor.teaching.marking.traced.families import FEWEST_DIGITS
from gdtutor.teaching.marking.written import as_number, as_shown

_MOST_SUMS = 100
_ROUNDED_ON_THE_WAY = 0.005  # of a result, unless it has so many digits that nothing was
_MANY_DIGITS = 6
_CANCELLATION = 5  # how much a difference of near numbers may enlarge their rounding
_USUAL_BETAS = "0.99", "0.999"
_UNITS = 1, 100, 1e3, 1e6  # a result may be in per cent, thousands or millions

_PLAIN_UPDATE = re.compile(r"-?[0-9.]+ [-+] [0-9.]+(?: ?[*×·] ?(?:[0-9.]+|\(-?[0-9.]+\)))?")

# People write 1/2×3 for 1/(2×3) and −3² for (−3)², and a comma parts decimals or thousands.
_OTHER_READINGS = [
    (re.compile(r"/([0-9.]+ ?(?:[×*·] ?[0-9.]+|\([0-9.]+\)))"), r"/(\1)"),
    (re.compile(r"(?<![0-9)] )(?<![0-9)])(-[0-9.]+)(?=[²^])"), r"(\1)"),
]


class WrongSum(NamedTuple):
    working: str
    result: str
    value: float

    @property
    def message(self) -> str:
        working = self.working.translate(str.maketrans("{}-", "()−"))
        return _(
            "{working} is {expected}, not {wrote}.",
            working=left_to_right(localised(working)),
            expected=brief(self.value, max(significant_digits(self.result), _MANY_DIGITS)),
            wrote=as_shown(self.result),
        )


def first_wrong_sum(text: str, series: TrueSeries) -> WrongSum | None:
    """A result that is on the run is not blamed, unless its working is too plain to misread."""
    run = ByProducts(series, range(min(series.truth.experiment.steps, STEPS_BY_HAND) + 1))

    def is_a_cell(text: str) -> bool:
        return any(run.include([text], stage) for stage in ("after", "gradient", "cost"))

    for (working, result, _following), value, _margin, is_right in _judged(text):
        if is_right:
            continue
        # A short number is somewhere on the run by chance, so a working that gives a weight wins.
        is_short = significant_digits(result.rstrip("0")) < FEWEST_DIGITS
        is_short &= not WrittenSeries.of([result]).agrees(np.array([-value])).all()
        if is_a_cell(result):
            is_wrong = is_short and value != 0 and is_a_cell(f"{value:.4e}")
            is_wrong |= bool(_PLAIN_UPDATE.fullmatch(working))
        else:
            is_wrong = is_a_cell(f"{value:.4e}") or not run.include([result])
            is_wrong |= run.include([f"{value:.6e}"], "example") and not run.include(
                [result], "example"
            )
        if is_wrong:
            return WrongSum(working, result, value)
    return None


def intermediate_results(text: str) -> set[str]:
    """Those of right sums, without their signs, that a later right sum goes on from."""
    results, used = set[str](), set[str]()
    for equation, _value, _margin, is_right in _judged(text):
        if is_right:
            used |= results.intersection(equation.operands)
            results.add(equation.result.lstrip("+-"))
    return used


def operands_behind(results: Iterable[str], text: str) -> set[str]:
    """Those, without their signs, of the right sums that lead to any of these results."""
    wanted, operands = {result.strip("+-.") for result in results}, set[str]()
    for own in reversed(_judged(text)):
        if own.is_right and own.equation.result.strip("+-.") in wanted | operands:
            operands.update(own.equation.operands)
    return operands


def wrong_results(text: str) -> set[str]:
    return {own.equation.result for own in _judged(text) if not own.is_right}


@lru_cache(maxsize=4)
def rounding_margins(text: str) -> dict[str, float]:
    """By the result of each right sum, how far the rounding of its operands could have moved it."""
    return {own.equation.result.rstrip("."): own.margin for own in _judged(text) if own.is_right}


class _Judged(NamedTuple):
    equation: Equation
    value: float  # nan if it cannot be read
    margin: float
    is_right: bool


@lru_cache(maxsize=4)
def _judged(text: str) -> list[_Judged]:
    """A result takes its rounding on to the sums that use it, and an exact one takes none."""
    judged, errors, worst = list[_Judged](), dict.fromkeys(_USUAL_BETAS, 0.0), 0.0
    for own in islice(equations_in(text), _MOST_SUMS):
        value, margin = next(_values(own.working, _MANY_DIGITS, errors), (math.nan, 0.0))
        # Rounding also reaches later sums by ways that the text does not show.
        reach = max(margin, _CANCELLATION * worst * abs(value))
        judged.append(_Judged(own, value, reach, _is_right(own, errors)))
        if (cell := as_number(own.result)) and abs(cell.value - value) <= 2 * cell.half_unit:
            errors[own.result.strip("+-.")] = min(margin + abs(cell.value - value), cell.half_unit)
            worst = max(worst, abs(cell.value / value - 1) if value else 0)
    return judged


def _is_right(equation: Equation, errors: Mapping[str, float]) -> bool:
    """In some fair reading. So is a sum that cannot be read."""
    if not (cell := as_number(equation.result)):
        return True
    digits = significant_digits(equation.result)
    results = [own.value * unit for own in (cell, cell.other) if own for unit in _UNITS]
    # In "4 + 9 = 13/2 = 6.5" the first sum gives only the start of the second.
    goes_on = WrittenSeries.of(Equation(equation.following, "", "").operands)
    last_digit = cell.half_unit * (4 if (cell.decimals or 0) > 1 else 1.99)
    if cell.value and not cell.decimals:
        last_digit = min(last_digit, max(0.1 * abs(cell.value), cell.half_unit))
    found = list(_values(equation.working, digits, errors))
    for value, margin in found:
        # A sum that comes out evenly at the decimals written left nothing to round on the way.
        is_even = cell.decimals and math.isclose(value, round(value, cell.decimals), rel_tol=1e-12)
        share = _ROUNDED_ON_THE_WAY if digits < _MANY_DIGITS and not is_even else 1e-6
        margin += (cell.half_unit if is_even else last_digit) + share * abs(value)
        is_right = not all(abs(value - result) > margin for result in results)
        if is_right or goes_on.agrees(np.array([abs(value)]))[:1].any():
            return True
    return not found


def _values(
    working: str, digits: int, errors: Mapping[str, float]
) -> Iterator[tuple[float, float]]:
    """In each fair reading, with how far its rounded operands could move it."""
    working = working.replace("x", "×").replace("e×p", "exp")
    spellings = [working.replace(",", "."), working.replace(",", "")]
    spellings += [pattern.sub(other, spellings[0]) for pattern, other in _OTHER_READINGS]
    for spelling in dict.fromkeys(spellings):
        formula, names = with_names(spelling)
        texts = Equation(spelling, "", "").operands
        # The first column has the operands as written, and each other one nudges one of them.
        columns = np.array([[float(text)] for text in texts])
        roundings = map(errors.get, texts, _roundings(texts, digits))
        columns = columns + np.diag([*roundings], 1)[:-1]
        with suppress(UserError), np.errstate(all="ignore"):
            if not re.search(r"[0-9.] +[0-9.]", spelling):
                values = evaluate(parse(formula, names), dict(zip(names, columns, strict=True)))
                if np.ndim(values) and np.isfinite(values).all():
                    yield float(values[0]), float(abs(values - values[0]).sum())


def _roundings(operands: Sequence[str], digits: int) -> list[float]:
    """One with few digits, and fewer than the result has, is exact."""
    fewest = max(min(digits, 3), 2)
    cells = (
        as_number(t) if "." in t and significant_digits(t) >= fewest else None for t in operands
    )
    return [cell.half_unit if cell else 0.0 for cell in cells]
