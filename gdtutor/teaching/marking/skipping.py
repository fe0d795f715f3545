"""Take the steps that a table skips, by the right rules or by a slip's."""

import math
from collections.abc import Callable, Hashable, Mapping

import numpy as np

from gdtutor.base.arrays import Floats
from gdtutor.descent.descent import Descent
from gdtutor.teaching.marking.leaps import affine_map, period_of, repeated
from gdtutor.teaching.marking.method import RowRules
from gdtutor.teaching.marking.rounding import Paper
from gdtutor.teaching.marking.row import StageRule, StageValues, WorkedRow

LONGEST_GAP_ON_PAPER = 40  # a longer run of skipped steps was done by a program
_SEARCH_WORK = 800_000_000  # in multiplications, for the skipped steps that are taken again
_SHORT_SEARCH = 5_000  # steps
_STEPS_COMPARED = 3  # rules that agree for so many are the same rules


def search_steps(truth: Descent) -> int:
    """How many skipped steps may be taken again, to find a slip that explains a cell."""
    # Another program's shuffled rows are not ours, so a long search would find nothing.
    is_shuffled = bool(truth.batches and truth.experiment.shuffle)
    return _SHORT_SEARCH if is_shuffled else max(_SEARCH_WORK // truth.work, _SHORT_SEARCH)


class LongGaps:
    """All the readings of one text cross the same gaps, so they share the ends and the budget."""

    def __init__(self, truth: Descent) -> None:
        self._steps_left = search_steps(truth)
        self._ends: dict[Hashable, StageValues] = {}

    def end(
        self,
        method: RowRules,
        above: StageValues,
        rules: Mapping[str, StageRule],
        skipped: range,
        kind: str | None,
        report: Callable[[], None],
    ) -> StageValues:
        """The last skipped row. `kind` is that of the slip in the rules, if they have one."""
        key: list[Hashable] = [kind, skipped.start, skipped.stop]
        for step in skipped[:_STEPS_COMPARED]:
            above = skipped_row(step, above, rules)
            key += [values.tobytes() for values in above.values()]
        if len(skipped) <= _STEPS_COMPARED:
            return above
        if (known := tuple(key)) not in self._ends:
            above, rest = _leap(method, above, rules, skipped[_STEPS_COMPARED:])
            self._ends[known] = self._stepped(method, above, rules, rest, kind is not None, report)
        return self._ends[known]

    def _stepped(
        self,
        method: RowRules,
        above: StageValues,
        rules: Mapping[str, StageRule],
        steps: range,
        is_a_search: bool,
        report: Callable[[], None],
    ) -> StageValues:
        for step in steps:
            if is_a_search and self._steps_left <= 0:
                return {stage: values * math.nan for stage, values in above.items()}
            above, last = skipped_row(step, above, rules), above
            self._steps_left -= is_a_search
            if step % 20 == 0:
                report()
                is_still = all((above[stage] == last[stage]).all() for stage in rules)
                if (is_still and period_of(method.descent) == 1) or np.isnan(above["after"]).all():
                    break
        return above


def skipped_row(
    step: int, above: StageValues, rules: Mapping[str, StageRule], paper: Paper | None = None
) -> StageValues:
    """With `paper`, its cells are rounded as each way would have carried them on."""
    row = WorkedRow(step, above)
    for stage, rule in rules.items():
        row.cells[stage] = paper.carried(rule(row)) if paper else rule(row)
    return row.cells


def _leap(
    method: RowRules, above: StageValues, rules: Mapping[str, StageRule], skipped: range
) -> tuple[StageValues, range]:
    """Over as many of the steps as a power of one epoch's map can take. Also those left."""
    period = period_of(method.descent)
    if not period or len(skipped) < 4 * period:
        return above, skipped
    ends = np.cumsum([method.widths[stage] for stage in rules])

    def stages(x: Floats) -> StageValues:
        return dict(zip(rules, np.split(x, ends[:-1], axis=1), strict=True))

    def epoch(x: Floats) -> Floats:
        cells = stages(x)
        for step in skipped[:period]:
            cells = skipped_row(step, cells, rules)
        return np.hstack([np.broadcast_to(v, (len(x), v.shape[1])) for v in cells.values()])

    x, count = np.hstack(list(above.values()))[0], len(skipped) // period
    if (affine := affine_map(epoch, x)) is None:
        return above, skipped
    return stages(repeated(affine, x, count)[None]), skipped[count * period :]
