"""The Model tab, one page at a time."""

from PySide6.QtWidgets import QWidget

from gdtutor.core.language import _
from gdtutor.ui.model.degrees import DegreesView
from gdtutor.ui.model.prediction import PredictionView
from gdtutor.ui.model.scores import ScoresView
from gdtutor.ui.model.weights import WeightsView
from gdtutor.ui.session import Session
from gdtutor.ui.view import Pages
from gdtutor.ui.widgets import column
from gdtutor.ui.working.diagram import ModelDiagram


class ModelView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        pages = Pages(
            session,
            {
                "diagramPage": (_("Diagram"), ModelDiagram),
                "weightsPage": (_("Weights"), WeightsView),
                "predictPage": (_("Predict"), PredictionView),
                "scoresPage": (_("Scores"), ScoresView),
                "degreesPage": (_("Degree"), DegreesView),
            },
        )
        self.setLayout(column(pages, margin=6))
