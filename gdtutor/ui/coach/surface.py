"""The cost as a surface."""

from collections.abc import Callable

from gdtutor.ui.session import Change, Session
from gdtutor.ui.view import View


class SurfaceView(View):
    def __init__(self, session: Session, axes: Callable[[], tuple[int, ...]]) -> None:
        super().__init__(session)

    def refresh(self, change: Change) -> None:
        pass
