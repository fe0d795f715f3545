"""The Runs tab: pinned runs, the rate search, scaled beside unscaled, and the race."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from gdtutor.core.language import N_, _
from gdtutor.ui.coach.pinned import PinnedPage
from gdtutor.ui.coach.race import RacePage
from gdtutor.ui.coach.rate_search import RateSearchPage
from gdtutor.ui.coach.scaling import ScalingPage
from gdtutor.ui.session import Change, Session
from gdtutor.ui.view import Lazy, View
from gdtutor.ui.widgets import button, column, holding, note, row

_PAGES: dict[str, tuple[str, Callable[[Session], QWidget]]] = {
    "pinnedPage": (N_("Pinned"), PinnedPage),
    "ratePage": (N_("Rate search"), RateSearchPage),
    "scalingPage": (N_("Scaled beside unscaled"), ScalingPage),
    "racePage": (N_("Race the optimisers"), RacePage),
}


class RunsView(View):
    follows = Change.MODEL | Change.HAND

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pages, self._choices = QStackedWidget(), QButtonGroup(self)
        self._buttons = {}
        for index, (name, (title, page)) in enumerate(_PAGES.items()):
            self._buttons[name] = choice = button(_(title), name=name, quiet=True)
            choice.setCheckable(True)
            choice.setChecked(index == 0)
            self._choices.addButton(choice, index)
            self._pages.addWidget(Lazy(partial(page, session)))
        self._choices.idToggled.connect(self._turn_page)
        self._body = holding(
            column(row(*self._buttons.values(), None, spacing=2), self._pages, spacing=2)
        )
        self._hidden = note(
            _("Comparisons would give the answers away, so they wait until you leave By hand.")
        )
        self.setLayout(column(self._body, self._hidden, margin=4))

    def refresh(self, change: Change) -> None:
        has_data, scaling = (
            self.session.descent.model.design is not None,
            self._buttons["scalingPage"],
        )
        if scaling.isChecked() and not has_data:
            self._buttons["pinnedPage"].setChecked(True)
        scaling.setVisible(has_data)
        self._body.setVisible(not self.session.by_hand)
        self._hidden.setVisible(self.session.by_hand)

    def _turn_page(self) -> None:
        self._pages.setCurrentIndex(self._choices.checkedId())
