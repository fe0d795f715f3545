"""The preview: pictures of pages, or the text of a file."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from gdtutor.core.language import _
from gdtutor.ui import theme
from gdtutor.ui.widgets import named, scrolling

_GAP = 10


class _Pages(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.images: Sequence[QImage] = ()

    def display(self, images: Sequence[QImage]) -> None:
        self.images = images
        self.setMinimumHeight(max((place.bottom() + _GAP for place in self._places()), default=0))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.display(self.images)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().rule))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for image, place in zip(self.images, self._places(), strict=True):
                if place.intersects(event.rect()):
                    painter.drawImage(place, image)

    def _places(self) -> list[QRect]:
        places, top, width = [], _GAP, self.width() - 2 * _GAP
        for image in self.images:
            places.append(QRect(_GAP, top, width, width * image.height() // image.width()))
            top += places[-1].height() + _GAP
        return places


class PreviewPane(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pages = _Pages()
        area = scrolling(self.pages)
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "exportText")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.text.setFont(theme.code_font())
        for view in (area, self.text):
            view.setAccessibleName(_("Preview"))
            self.addWidget(view)

    @property
    def pixels(self) -> int:
        """How wide a picture should be. Twice the room it gets keeps small type smooth."""
        return round(self.width() * max(2, self.devicePixelRatioF()))

    def display(self, text: str, images: Sequence[QImage]) -> None:
        scrolled = self.text.verticalScrollBar().value()
        self.text.setPlainText(text)
        self.text.verticalScrollBar().setValue(scrolled)
        self.pages.display(images)
        self.setCurrentIndex(1 if text else 0)
