"""RunsView."""

from gdtutor.ui.session import Change
from gdtutor.ui.view import View


class RunsView(View):
    def refresh(self, change: Change) -> None:
        pass
