"""Adding, moving and deleting points on the fit plot."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from gdtutor.ui.plots.fit import FitPane


class PointEditing(QObject):
    def __init__(self, pane: "FitPane") -> None:
        super().__init__(pane)
