"""Judge each cell from the learner's own earlier cells, and name the slip in a wrong one."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, takewhile

import numpy as np

from gdtutor.base.arrays import Floats
from gdtutor.base.progress import Progress, unwatched
from gdtutor.descent.descent import Descent
from gdtutor.descent.experiment import HandCell
from gdtutor.descent.step_table import column_key
from gdtutor.teaching.marking.columns import result_letter
from gdtutor.teaching.marking.kinds import KINDS, slips_of
from gdtutor.teaching.marking.marks import UNNAMED, Mark, Status
from gdtutor.teaching.marking.method import COST_STAGES, RowRules
from gdtutor.teaching.marking.rounding import (
    AS_WRITTEN,
    MOST_DRIFTING_STEPS,
    SINGLE_OVERFLOW,
    WAY_COUNT,
    Paper,
    drift_size,
    is_as_printed,
    settled,
)
from gdtutor.teaching.marking.row import StageValues, WorkedRow
from gdtutor.teaching.marking.series import WrittenSeries, significant_digits
from gdtutor.teaching.marking.skipping import (
    LONGEST_GAP_ON_PAPER,
    LongGaps,
    search_steps,
    skipped_row,
)
from gdtutor.teaching.marking.slips.right_ways import original_units, printed_costs, right_ways
from gdtutor.teaching.marking.slips.slip import Slip
from gdtutor.teaching.marking.written import Written, as_number, is_blank

DIRECTIONS = {"up": 1, "down": -1, "stay": 0}

_WEIGHTS = ("before", "after")
_ROWS_OF_A_HABIT, _STEPS_BY_HAND, _MOST_DECIMALS = 5, 5, 20
_MOST_UNEXPLAINED = 2  # after so many rows, a slip that gives a much later cell is chance
_DOUBLE = 1e-3  # 64-bit weights may still come from 32-bit data
_STEPS_PER_LINE_SEARCH = 400  # what one counts as, where no formula gives its α


class Marker:
    """One pass down one table. `truth` is the marker's own descent, which it takes further."""

    def __init__(
        self,
        truth: Descent,
        cells: Sequence[HandCell],
        cost_before: bool,
        progress: Progress = unwatched,
        names_slips: bool = True,
        by_program: bool = False,
        is_printed: bool = False,
        long_gaps: LongGaps | None = None,
    ) -> None:
        self._names_slips = names_slips  # finding them takes most of the time
        self._by_program = by_program  # so it may have a program's bugs, and a program's ways
        self._is_printed = is_printed  # so its format, and no person, chose its decimals
        self.truth, self.progress = truth, progress
        self.method = RowRules(truth, cost_before, {cell.column for cell in cells})
        self.texts, self._keys = self._by_step_and_stage(cells)
        self.paper = self._paper()
        self.has_slipped = False
        self.rows: dict[int, WorkedRow] = {}  # the learner's own numbers, for the steps so far
        self._sizes: dict[tuple[str, int], float] = {}
        self._skipped = 0  # all the steps so far that the table leaves out
        self._habits: list[Slip] = []
        self._unexplained = 0  # the latest rows in which nothing explains any cell
        self._search_left, self._long_gaps = search_steps(truth), long_gaps or LongGaps(truth)
        self._last, self._gap = self._start(), 0  # the row above, and the steps skipped since

    def marks(self) -> Iterator[list[Mark]]:
        """The marks of each written row in turn."""
        for step in sorted(self.texts):
            self.truth.advance(step, progress=lambda share: self._report())
            self._report()
            with np.errstate(all="ignore"):
                marks = self._mark_row(step)
            yield marks

    def _mark_row(self, step: int) -> list[Mark]:
        texts, self._gap = self.texts[step], step - self._last.step - 1
        self._skipped += max(self._gap, 0)
        typed = {index: as_number(text) for index, text in texts.get("after", {}).items()}
        new_weights = {index: cell.value for index, cell in typed.items() if cell}
        row = WorkedRow(step, self._skip_to(step), new_weights=new_weights)
        marks: list[Mark] = []
        for stage, rule in self.method.rules.items():
            if step == 0 and stage in self.method.carried:
                row.cells[stage] = row.above[stage].copy()
            elif stage in texts or stage in self.method.carried:
                row.cells[stage] = self._noted(rule(row), texts.get(stage, {}))
            trials: dict[Slip, WorkedRow] = {}
            marks += [self._mark(row, stage, index, trials) for index in texts.get(stage, {})]
            if stage == "before":
                # Starting again from the true weights leaves any earlier slip behind.
                if sum(mark.status == "right" for mark in marks) == len(self.truth.parameters):
                    self.has_slipped &= bool(self.truth.optimizer.state)
                marks += [self._direction(row, index) for index in texts.get("direction", {})]
        self._last = self.rows[step] = row
        # A program's costs follow from its own weights, however wrong those are.
        judged = (m for m in marks if m.kinds or self._gap <= LONGEST_GAP_ON_PAPER)
        is_unexplained = {mark.kinds for mark in judged} == {UNNAMED}
        self._unexplained = self._unexplained + 1 if is_unexplained else 0
        if self.has_slipped and self._goes_nowhere(row):
            return [m if m.status == "wrong" else replace(m, status="idle") for m in marks]
        return marks

    def _mark(self, row: WorkedRow, stage: str, index: int, trials: dict[Slip, WorkedRow]) -> Mark:
        text, values = self.texts[row.step][stage][index], row.cells[stage][:, index]
        expected, true = float(values[AS_WRITTEN]), self.method.true(row.step, stage)[index]
        status: Status = "wrong"
        kinds: tuple[str, ...] = ("unreadable",)
        slips: list[Slip] = []
        if cell := as_number(text):
            if cell.other and abs(cell.other.value - expected) < abs(cell.value - expected):
                cell = cell.other
            is_true = self._fits(cell, np.array([true]), stage, index)
            may_be_cut = len(self.texts) == 1 or significant_digits(text) > 2
            is_true |= self._is_printed and is_as_printed(cell, true, may_be_cut)
            source: Floats | None = values
            kinds = ()
            if not self._fits(cell, values, stage, index):
                if is_true:
                    source = np.full(WAY_COUNT, true)
                else:
                    kinds, slips, source = self._explain(cell, row, stage, index, trials)
            elif self._habits and self._by_program and stage == "after":
                source = self._with_habit(cell, row, index)
            row.cells[stage][:, index] = settled(cell, source, stage in _WEIGHTS, index)
            if not kinds:
                status = "carried" if self.has_slipped and not is_true else "right"
        if math.isfinite(expected) and (not self.has_slipped or (row.step == 1 and not kinds)):
            self._sizes[stage, index] = max(self._sizes.get((stage, index), 0), abs(expected))
        self.has_slipped |= bool(kinds)
        method, experiment = self.method, self.truth.experiment
        return Mark(
            row.step,
            self._keys[row.step, stage, index],
            text,
            status,
            expected,
            kinds,
            before=float(row.cells["before"][AS_WRITTEN, index * (stage in method.per_parameter)]),
            rate=float(row.cells["rate"][AS_WRITTEN, 0])
            if "rate" in row.cells
            else experiment.rate,
            links=self._links(stage, slips) if kinds else (),
            is_optional=stage not in method.carried and stage not in COST_STAGES,
            climbs=self.truth.optimizer.climbs,
            rate_letter=experiment.style.letters.rate,
            follows_gap=self._gap > 0 and "before" not in self.texts[row.step],
        )

    def _with_habit(self, cell: Written, row: WorkedRow, index: int) -> Floats:
        """Near the minimum, rounding can hide a habit. One way goes on with its unseen digits."""
        values, stages = row.cells["after"][:, index].copy(), self._open_stages(row.step, "after")
        if "gradient" not in self.texts[row.step] and self._gap <= LONGEST_GAP_ON_PAPER:
            habit = self._trial(self._habits[0], row, "after", stages).cells["after"][:1, index]
            values[0] = habit[0] if self._fits(cell, habit, "after", index) else values[0]
        return values

    def _links(self, stage: str, slips: list[Slip]) -> tuple[str, ...]:
        """The right equation for each line of the model that may have gone wrong."""
        names = [slip.link for slip in slips if slip.link] or [self.method.lines.get(stage, "")]
        if not names[0] or not self.truth.model.formulas.lines[1:]:
            return ()
        chain, letter = self.method.sums.chain, result_letter(self.truth)
        return tuple(chain.equation(n, letter) for n in dict.fromkeys(names) if n in chain.lines)

    def _direction(self, row: WorkedRow, index: int) -> Mark:
        text, before = self.texts[row.step]["direction"][index], row.cells["before"][:, index]
        moves = self.method.moved(row, self.method.gradient(row))[:, index] - before
        signs = np.sign(np.where(np.abs(moves) > 1e-12 * (1 + np.abs(before)), moves, 0))
        status: Status = "right" if DIRECTIONS.get(text) in signs.tolist() else "wrong"
        key = self._keys[row.step, "direction", index]
        return Mark(row.step, key, text, status, float(signs[AS_WRITTEN]))

    def _explain(
        self, cell: Written, row: WorkedRow, stage: str, index: int, trials: dict[Slip, WorkedRow]
    ) -> tuple[tuple[str, ...], list[Slip], Floats | None]:
        """The kinds and the slips that give this cell, and the first one's unrounded values."""
        open_stages, gap = self._open_stages(row.step, stage), self._gap
        if not open_stages:
            return ("copied-wrong",), [], None

        is_slow = self.truth.experiment.has_line_search and "rate" in open_stages[:-1]
        searching = _STEPS_PER_LINE_SEARCH * (is_slow and not self.truth.objective.is_quadratic)

        def explains(slip: Slip) -> bool:
            if slip.rules.keys().isdisjoint(open_stages) or (cell.decimals or 0) > slip.decimals:
                return False
            if gap > 0 and slip.kind and self._unexplained >= _MOST_UNEXPLAINED:
                return False
            is_paper_way = not slip.kind and slip.is_habit and "gradient" in slip.rules
            if is_paper_way and gap > LONGEST_GAP_ON_PAPER:
                return False
            is_a_printed_cost = not slip.kind and slip.rules.keys() == {"cost"}
            if math.isnan(cell.value) and not (slip in self._habits or is_a_printed_cost):
                return False  # too many slips end in an overflow for it to name one
            if slip not in trials:
                trials[slip] = self._trial(slip, row, stage, open_stages)
                self._search_left -= searching * (1 + max(gap, 0) * slip.is_habit)
            return self._fits(cell, trials[slip].cells[stage][:, index], stage, index)

        # Over very many steps the search is slow, so there a known habit settles the matter.
        is_long = max(gap, len(self.rows)) > LONGEST_GAP_ON_PAPER
        is_long |= self._by_program and len(self.rows) > _ROWS_OF_A_HABIT
        effort = searching * (1 + max(gap, 0))
        found = [slip for slip in self._habits if is_long and explains(slip)] or [
            slip for slip in self._slips if effort < max(self._search_left, 1) and explains(slip)
        ]
        if gap > 0 and not found:
            once = (replace(slip, is_habit=False) for slip in self._slips)
            found = [s for s in once if searching < max(self._search_left, 1) and explains(s)]
        if not found:
            return UNNAMED, [], None
        found = [slip for slip in found if not slip.kind] or found
        found.sort(key=lambda slip: (slip not in self._habits, stage not in slip.rules))
        self._habits = found
        self._adopt(trials[found[0]], row, stage, index)
        named = {slip.kind for slip in found}
        kinds = tuple(kind for kind in KINDS if kind in named)
        return kinds, found, trials[found[0]].cells[stage][:, index]

    def _open_stages(self, step: int, stage: str) -> list[str]:
        """Where a slip could show first in this stage: in it, or in unwritten cells before it."""
        carried, texts = self.method.carried, self.texts[step]
        full = [s for s in carried if len(texts.get(s, ())) == self.method.widths[s]]
        own = [] if stage == "before" else [stage]
        if step == 0:
            return own if stage not in carried else []
        if stage in COST_STAGES and ("before" if self.method.cost_before else "after") in full:
            return own
        if self._gap > 0 and (stage == "before" or "before" not in full):
            return carried + own
        earlier = takewhile(stage.__ne__, self.method.rules)
        return [s for s in earlier if s in carried[1:] and s not in full] + own

    def _trial(self, slip: Slip, row: WorkedRow, stage: str, open_stages: list[str]) -> WorkedRow:
        """The row as far as this stage, had the slip been made wherever nothing is written."""
        texts = self.texts[row.step]
        is_earlier = slip.is_habit and "before" in open_stages
        is_earlier &= not slip.rules.keys().isdisjoint(self.method.carried)
        above = self._skip_to(row.step, slip) if is_earlier else row.above
        trial = WorkedRow(row.step, above, dict(row.cells), row.new_weights)
        for name in (name for name in row.cells if name in open_stages):
            rule = slip.rules.get(name, self.method.rules[name])
            values = trial.cells[name] = self._noted(rule(trial), texts.get(name, {}))
            for index in texts.get(name, {}) if name != stage else ():
                values[:, index] = row.cells[name][:, index]
        return trial

    def _adopt(self, trial: WorkedRow, row: WorkedRow, stage: str, index: int) -> None:
        """Carry the slip on in the unwritten cells, but not those of a parameter judged apart."""
        texts, method = self.texts[row.step], self.method
        each = [name for name in method.carried if name in method.per_parameter]
        judged = {other for name in each for other in texts.get(name, {})}
        judged -= {index} if stage in each else set()
        free = np.array([other not in judged for other in range(len(self.truth.parameters))])
        above = {}
        for name in method.carried:
            taken = free if name in each else np.array([name not in texts])
            above[name] = np.where(taken, trial.above[name], row.above[name])
            if name in row.cells:
                row.cells[name][:, taken] = trial.cells[name][:, taken]
        row.above = above

    def _skip_to(self, step: int, slip: Slip | None = None) -> StageValues:
        """The row above this one, reached through any steps that the table skips."""
        last, method, wrong_rules = self._last, self.method, slip.rules if slip else {}
        skipped, above = range(last.step + 1, step), last.cells
        if "after" in wrong_rules and last.step and "after" not in self.texts[last.step]:
            above = {**above, "after": wrong_rules["after"](last)}
        if not skipped:
            return above
        rules = {stage: wrong_rules.get(stage, method.rules[stage]) for stage in method.carried}
        if len(skipped) <= LONGEST_GAP_ON_PAPER:
            self._search_left -= len(skipped) * bool(slip)
            for number in skipped:
                above = skipped_row(number, above, rules, self.paper)
            self._report()
        else:
            above = {stage: values[:1] for stage, values in above.items()}
            # The true run ends where its cost overflows, which its weights may outlast.
            known = min(step - 1, self.truth.trace.last)
            if known > last.step and not (slip or self.has_slipped):
                above = {stage: method.true(known, stage)[None] for stage in rules}
                skipped = range(known + 1, step)
            kind = slip.kind if slip else None
            above = self._long_gaps.end(method, above, rules, skipped, kind, self._report)
        return {s: np.resize(values, (WAY_COUNT, values.shape[1])) for s, values in above.items()}

    def _noted(self, values: Floats, written: Mapping[int, str]) -> Floats:
        """A stage's values, with those that are not written rounded as each way would."""
        if len(written) == values.shape[1]:
            return values.copy()
        noted = self.paper.carried(values)
        for index in written:
            noted[:, index] = values[:, index]
        return noted

    def _fits(self, cell: Written, values: Floats, stage: str, index: int) -> bool:
        # Dividing by a rounded state can scatter the ways too far to accept all between them.
        between = stage != "after" or not self.truth.optimizer.state
        between &= stage != "rate" or self.truth.experiment.line_search != "backtracking"
        # A program's own rounding builds up over the steps that it does not print.
        size = self._sizes.get((stage, index), 0.0)
        if self._by_program and self._skipped and math.isfinite(cell.value):
            first = self.method.true(int(stage != "cost"), stage)[index]
            size = drift_size(cell.value, first, stage == "cost")
        if self._is_printed and stage == "after" and self.truth.model.on_data:
            size = max(size, 5 * abs(self.truth.trace.weights[0, index]))
        drifts = min(self._skipped + 1, MOST_DRIFTING_STEPS)
        # With no data to subtract, weights that fall to 0 leave their early errors behind.
        if stage == "after" and not self.truth.model.on_data and math.isfinite(cell.value):
            weights = self.truth.trace.weights[: self._last.step + self._gap + 2][-1]
            size = max(size, 5 * drifts * np.nanmax([abs(cell.value), *abs(weights)]))
        else:
            size *= drifts
        return self.paper.fits(cell, values.tolist(), size * self._precision, between)

    @cached_property
    def _precision(self) -> float:
        """Of its program, as a share of that of 32-bit numbers. A cost may be averaged in 64."""
        rows = islice(self.texts.values(), _ROWS_OF_A_HABIT)
        stages = (row.get(stage, {}) for row in rows for stage in ("after", "gradient"))
        written = WrittenSeries.of([text for stage in stages for text in stage.values()])
        is_double = (~written.may_be_single & (abs(written.values) < SINGLE_OVERFLOW)).any()
        return _DOUBLE if is_double else 1

    def _goes_nowhere(self, row: WorkedRow) -> bool:
        before = row.cells["before"][AS_WRITTEN]
        stays = all(value == before[index] for index, value in row.new_weights.items())
        moved = any(
            not math.isclose(value, self.method.true(row.step, "after")[index], rel_tol=1e-3)
            for index, value in row.new_weights.items()
        )
        return row.step > 0 and stays and moved

    def _start(self) -> WorkedRow:
        cells = {s: np.tile(v, (WAY_COUNT, 1)) for s, v in self.method.start().cells.items()}
        return WorkedRow(0, {}, cells | {s: self.paper.carried(cells[s]) for s in _WEIGHTS})

    def _by_step_and_stage(
        self, cells: Sequence[HandCell]
    ) -> tuple[dict[int, dict[str, dict[int, str]]], dict[tuple[int, str, int], str]]:
        """The cells' texts, and their column keys."""
        names = enumerate(self.truth.parameters)
        places = self.method.places | {
            column_key("direction", n): ("direction", j) for j, n in names
        }
        at_start = (*_WEIGHTS, *COST_STAGES, *self.truth.optimizer.state)
        texts: dict[int, dict[str, dict[int, str]]] = {}
        keys = {}
        for step, column, text in cells:
            stage, index = places.get(column, ("", 0))
            if stage and (step or stage in at_start) and not is_blank(text):
                texts.setdefault(step, {}).setdefault(stage, {})[index] = text
                keys[step, stage, index] = column
        return texts, keys

    def _paper(self) -> Paper:
        if (rounding := self.truth.experiment.rounding) is not None:
            return Paper(rounding, is_set=True)
        rows = self.texts.values()
        if self._is_printed and max(self.texts, default=0) > 2 * len(rows) + _STEPS_BY_HAND:
            return Paper(_MOST_DECIMALS, is_set=False)  # a program rounds only what it prints
        for stages in (_WEIGHTS, ("gradient", "cost")):
            texts = [text for row in rows for s in stages for text in row.get(s, {}).values()]
            if cells := [cell for cell in map(as_number, texts) if cell]:
                return Paper(
                    min(max(cell.decimals or 0 for cell in cells), _MOST_DECIMALS), is_set=False
                )
        return Paper(0, is_set=False)

    def _report(self) -> None:
        self.progress(len(self.rows) / len(self.texts))

    @cached_property
    def _slips(self) -> list[Slip]:
        slips = slips_of(self.method, self._by_program) if self._names_slips else []
        printed = printed_costs(self.method) if self._by_program else ()
        unscaled = original_units(self.method) if self._is_printed and len(self.texts) == 1 else ()
        return [*slips, *right_ways(self.method), *printed, *unscaled]
