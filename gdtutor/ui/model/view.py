"""The Model tab, one page at a time."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from gdtutor.core.language import _
from gdtutor.ui.model.degrees import DegreesView
from gdtutor.ui.model.prediction import PredictionView
from gdtutor.ui.model.scores import ScoresView
from gdtutor.ui.model.weights import WeightsView
from gdtutor.ui.session import Session
from gdtutor.ui.view import Lazy
from gdtutor.ui.widgets import button, column, row
from gdtutor.ui.working.diagram import ModelDiagram


class ModelView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        pages = (
            ("diagram", _("Diagram"), ModelDiagram),
            ("weights", _("Weights"), WeightsView),
            ("predict", _("Predict"), PredictionView),
            ("scores", _("Scores"), ScoresView),
            ("degrees", _("Degree"), DegreesView),
        )
        stack, choices = QStackedWidget(), QButtonGroup(self)
        for name, title, view in pages:
            choice = button(title, name=f"{name}Page", quiet=True)
            choice.setCheckable(True)
            choices.addButton(choice, stack.addWidget(Lazy(partial(view, session))))
        choices.button(0).setChecked(True)
        choices.idClicked.connect(stack.setCurrentIndex)
        self.setLayout(column(row(*choices.buttons(), None, spacing=0), stack, margin=6))
