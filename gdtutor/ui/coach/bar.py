"""CoachBar."""

from gdtutor.ui.session import Change
from gdtutor.ui.view import View


class CoachBar(View):
    def refresh(self, change: Change) -> None:
        pass
