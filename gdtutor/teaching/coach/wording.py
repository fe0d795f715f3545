"""Numbers and names as the coach's sentences need them."""

import math
from collections.abc import Sequence

from gdtutor.core.descent import Descent
from gdtutor.core.language import _, left_to_right
from gdtutor.core.notation import symbols
from gdtutor.core.numerals import brief, localised
from gdtutor.core.step_table import StepTable

_MOST_LISTED = 5


def listed(names: Sequence[str]) -> str:
    return _(", ").join([*names[:_MOST_LISTED], *["…"] * (len(names) > _MOST_LISTED)])


def percent(share: float) -> str:
    """With enough digits to tell a share from the whole: 99.998%, not 100%."""
    gap = abs(1 - share)
    digits = min(2 - math.floor(math.log10(gap)), 15) if 0 < gap < 0.1 else 3
    return _("{number}%", number=brief(100 * share if share > 1e-12 else 0, digits))


def count(number: float) -> str:
    return localised(f"{number:,.0f}") if number < 1e12 else brief(number, 2)


def roughly(number: float) -> str:
    return count(float(f"{number:.2g}"))


def row_number(descent: Descent, step: int) -> str:
    """A step as the course's table numbers it."""
    return count(StepTable(descent).label(step) or 0)


def place(descent: Descent, step: int) -> str:
    """Such as "x = 1, y = −2"."""
    w, named = (
        descent.trace.weights[step],
        symbols(descent.model, descent.experiment.style.notation),
    )
    parts = [f"{symbol.text} = {brief(w[symbol.index])}" for symbol in named[: _MOST_LISTED + 1]]
    return left_to_right(listed(parts))
