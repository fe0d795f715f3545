"""The ways a person carries numbers from cell to cell, so that rounding is never blamed.

A calculator keeps digits that the page does not show, and paper keeps only those written.
The marker follows every way at once: each value is an array with one row for each way.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdtutor.base.arrays import Floats
from gdtutor.teaching.marking.written import Written

# Whether it goes on from the written weights; from the written derivatives and state;
# the decimals it keeps beyond the table's own; and which way a trailing 5 goes.
_WAYS = (
    (False, False, math.inf, 0),
    (False, True, math.inf, 0),
    (False, False, 1, 1),
    (False, False, 2, 1),
    (True, False, math.inf, 0),
    (True, True, math.inf, 0),
    (True, True, 0, 1),
    (True, True, 0, -1),
)
WAY_COUNT = len(_WAYS)
AS_WRITTEN = 5

_KEEPS_WEIGHTS, _KEEPS_OTHERS, _SPARE_DECIMALS, _TIES = map(np.array, zip(*_WAYS, strict=True))
_HALVES = 0.5 + 1e-7 * _TIES[:, None]
_CORNERS = np.array([[1, -1, 1, -1, 0, 0, 0, 0], [1, -1, -1, 1, 0, 0, 0, 0]])
SINGLE_PRECISION = 1e-6  # many programs work with 32-bit numbers
SINGLE_DIFFERENCE = 1e-4
MOST_DRIFTING_STEPS = 50
SINGLE_OVERFLOW = 1e32  # those end at 3e38, which a sum on the way to a cell reaches sooner


@dataclass(frozen=True)
class Paper:
    """The decimals that a table is worked to."""

    decimals: int
    is_set: bool  # the problem asks for them; otherwise they are what the table shows

    @np.errstate(over="ignore", invalid="ignore")
    def carried(self, values: Floats) -> Floats:
        """Cells that the table leaves out, as each way would have carried them on."""
        units = np.floor(np.abs(values) * self._scales + _HALVES)
        # A value too large to scale has no decimals to round.
        is_rounded = (units < math.inf) & (units >= (not self.is_set))
        return np.where(is_rounded, np.copysign(units, values) / self._scales, values)

    @cached_property
    def _scales(self) -> Floats:
        """They are infinite for the ways that do not round."""
        decimals = self.decimals if self.is_set else max(self.decimals, 2)
        return np.asarray(10.0 ** (decimals + _SPARE_DECIMALS[:, None]))

    def fits(self, cell: Written, values: list[float], size: float, between: bool) -> bool:
        """Whether the cell is one of these values, or `between` them, at the precision written.

        `size` is that of the column's earlier numbers, which limits a program's accuracy.
        """
        finite = list(filter(math.isfinite, values))
        if not math.isfinite(cell.value):
            return len(finite) < len(values) or max(map(abs, finite)) > SINGLE_OVERFLOW
        if not finite:
            return False
        if between and min(finite) <= cell.value <= max(finite):
            return True
        distances = [abs(value - cell.value) for value in finite]
        nearest = finite[distances.index(min(distances))]
        allowed = cell.half_unit
        if cell.decimals is not None and cell.decimals < 2:
            # Trailing zeros get dropped: in a table of four decimals, 0 may be 0.0000.
            padded = 0.5 * 10.0**-self.decimals if self.is_set or self.decimals >= 2 else 0.0
            allowed = min(allowed, max(0.1 * abs(nearest), padded))
        slack = SINGLE_PRECISION * (abs(nearest) + size / 5) + 1e-12
        return abs(nearest - cell.value) <= allowed + slack


def settled(cell: Written, values: Floats | None, is_weight: bool, index: int) -> Floats:
    """What each way goes on with after this cell. `values` explain it, if anything does."""
    if values is None:
        # Unseen digits may lie on either side.
        doubt = cell.half_unit if (cell.decimals or 0) >= 2 else 0.0
        return cell.value + doubt * _CORNERS[index % 2].astype(float)
    if not math.isfinite(cell.value):
        return values
    unseen = np.fmin(np.fmax(values, cell.value - cell.half_unit), cell.value + cell.half_unit)
    return np.where(_KEEPS_WEIGHTS if is_weight else _KEEPS_OTHERS, cell.value, unseen)


def is_as_printed(cell: Written, true: float, may_be_cut: bool) -> bool:
    """Whether a program may print this for the true number. One that is quoted may be cut short."""
    error = true - cell.value
    is_cut = may_be_cut and 0 <= error * math.copysign(1, true) < 2 * cell.half_unit
    is_rounded = abs(error) <= cell.half_unit * (1 + 1e-9)
    # A 32-bit number that comes from a small difference has lost some of its digits.
    is_single = abs(float(np.float32(cell.value)) - cell.value) <= cell.half_unit
    is_single |= cell.half_unit > 1e-10 * abs(true)
    is_near = is_single and math.isclose(cell.value, true, rel_tol=SINGLE_DIFFERENCE)
    return is_near or ((cell.decimals or 0) > 0 and (is_rounded or is_cut))


def drift_size(value: Any, first: Any, is_cost: bool) -> Any:
    """What a program's own rounding in a column is a share of, given the column's first value.

    A cost is a sum of squares, so its error falls only as its root does.
    """
    value, first = abs(value), abs(first)
    return np.fmax(value, np.sqrt(value) * np.sqrt(first) + 1e-5 * first if is_cost else first)
