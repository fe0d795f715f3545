"""LessonView."""

from gdtutor.ui.session import Change
from gdtutor.ui.view import View


class LessonView(View):
    def refresh(self, change: Change) -> None:
        pass
