"""The rate search: every trial's cost curve beside its verdict."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from gdtutor.core.arrays import Floats
from gdtutor.core.landscape import drawable
from gdtutor.core.language import _
from gdtutor.core.numerals import brief
from gdtutor.core.progress import Progress
from gdtutor.core.verdict import STATUSES
from gdtutor.teaching.comparing.rate_search import RateSearch, Trial, search_rates
from gdtutor.ui import theme
from gdtutor.ui.coach.comparison import Comparison
from gdtutor.ui.coach.run_table import RunTable
from gdtutor.ui.coach.status import status_colour
from gdtutor.ui.plots.plot import Plot
from gdtutor.ui.session import Session
from gdtutor.ui.widgets import button, column, named, note, row

_HEADROOM = 0.45  # above the start, as a share of the largest fall, to show curves that rise


class RateSearchPage(Comparison[RateSearch]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Searching for a rate…"))
        self.plot = Plot("ratePlot", _("The cost at each rate"))
        self.plot.label(_("step"), _("cost J"))
        self.plot.x_axis.is_whole = True
        self.table = RunTable("rateTable", _("Rates tried. Enter adopts one."))
        self.table.setFixedWidth(theme.px(290))
        self.table.chosen.connect(self._adopt)
        self.table.clicked.connect(lambda index: self._adopt(index.row()))
        self.table.selectionModel().currentChanged.connect(self._draw_current)
        self._summary = named(note(), "rateSummary")
        self._use = button("", self._adopt_recommended, "useRate")
        footer = row(self._summary, self._use)
        footer.setStretch(0, 1)
        self.set_body(column(row(self.plot, self.table), footer, spacing=2))

    def question(self) -> object:
        return replace(self.numbers_only(), rate=1)

    def work(self) -> Callable[[Progress], RateSearch]:
        return partial(search_rates, self.session.descent)

    def display(self, answer: RateSearch) -> None:
        trials = answer.trials
        cells = [[brief(t.rate), brief(t.costs[-1]), _(STATUSES[t.verdict.status])] for t in trials]
        looks = [(status_colour(trial.verdict.status), "o") for trial in trials]
        self.table.display(["α", _("cost"), _("verdict")], cells, looks)
        self.table.scrollToBottom()
        self._summary.setText(_("{limit} Click a rate to use it.", limit=answer.summary))
        self._use.setVisible(answer.recommended is not None)
        self._use.setText(_("Use α = {rate}", rate=brief(answer.recommended or 0)))
        self._draw(trials)
        self._draw_current()

    def _draw(self, trials: list[Trial]) -> None:
        plot, start = self.plot, float(np.nan_to_num(drawable(trials[0].costs[:1]))[0])
        low = min(float(np.nanmin(drawable(np.append(t.costs, start)))) for t in trials)
        fall = start - low or max(abs(start), 1)
        last = max(*(int(trial.steps[-1]) for trial in trials), 1)
        top = start + _HEADROOM * fall
        plot.show_range(-0.02 * last, 1.03 * last, low - 0.06 * fall, top)
        plot.still.clear()
        for trial in trials:
            plot.still.line(_curve(trial), status_colour(trial.verdict.status), 1)
        # Name the curves wherever they end far enough apart to be told apart.
        named_at = np.inf
        for trial in trials:
            end = _curve(trial)[-1]
            if not trial.rises and named_at - end[1] > 0.17 * fall:
                named_at = end[1]
                plot.still.words(end, brief(trial.rate), theme.colours().muted)
        plot.setAccessibleDescription(_("One cost curve for each rate in the table."))

    def _draw_current(self) -> None:
        self.plot.live.clear()
        if self.answer and 0 <= self.table.row < len(self.answer.trials):
            trial = self.answer.trials[self.table.row]
            self.plot.live.line(_curve(trial), status_colour(trial.verdict.status), 3)

    def _adopt(self, row: int) -> None:
        if self.answer:
            self.session.edit(rate=self.answer.trials[row].rate)

    def _adopt_recommended(self) -> None:
        if self.answer and self.answer.recommended:
            self.session.edit(rate=self.answer.recommended)


def _curve(trial: Trial) -> Floats:
    return np.column_stack([trial.steps, drawable(trial.costs)])
