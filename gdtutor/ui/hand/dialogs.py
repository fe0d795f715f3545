"""What the practice and teachers' dialogs share."""

from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from gdtutor.core.errors import UserError
from gdtutor.core.language import _
from gdtutor.ui import theme
from gdtutor.ui.session import Session
from gdtutor.ui.widgets import Choice, Part, button, column, label, row

Widget = TypeVar("Widget", bound=QWidget)


class Dialog(QDialog):
    """It never blocks the window, and its background work ends with it."""

    def __init__(self, window: QWidget, session: Session, name: str, title: str) -> None:
        super().__init__(window)
        self.session = session
        self.setObjectName(name)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fault = label(colour=theme.colours().error, wrap=True)
        self.fault.setObjectName(f"{name}Fault")
        self.fault.hide()

    def arrange(self, *parts: Part, actions: tuple[QWidget, ...] = (), width: int = 460) -> None:
        close = QPushButton(_("Close"), autoDefault=False)
        close.clicked.connect(self.reject)
        self.setLayout(
            column(*parts, self.fault, row(None, *actions, close), margin=14, spacing=10)
        )
        self.setMinimumWidth(min(theme.px(width), 1200))

    def refuse(self, error: UserError | None) -> None:
        self.fault.setText(f"⚠ {error}" if error else "")
        self.fault.setVisible(error is not None)

    def done(self, result: int) -> None:
        self.session.runner.drop(self)
        super().done(result)


def named(widget: Widget, name: str, title: str) -> Widget:
    widget.setObjectName(name)
    widget.setAccessibleName(title)
    return widget


def main_button(text: str, name: str) -> QPushButton:
    return named(QPushButton(text, default=True), name, text)


def choice(name: str, title: str, options: dict[str, str], chosen: str) -> Choice:
    """A drop-down that is read when it is needed. Its labels are translated here."""
    made = Choice(name, title, {key: _(text) for key, text in options.items()}, lambda _key: None)
    made.display(chosen)
    return made


def text_field(name: str, title: str, text: str = "") -> QLineEdit:
    return named(QLineEdit(text), name, title)


def form(*fields: QWidget) -> QFormLayout:
    """Each field beside its accessible name."""
    layout = QFormLayout()
    layout.setSpacing(theme.px(8))
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        layout.addRow(label(field.accessibleName()), field)
    return layout


class FolderField(QWidget):
    def __init__(self, name: str, title: str, text: str = "") -> None:
        super().__init__(accessibleName=title)
        self.field = text_field(name, title, text)
        self.field.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setLayout(row(self.field, button(_("Choose…"), self._choose)))

    def path(self) -> Path:
        if not (typed := self.field.text().strip()):
            raise UserError(_("Choose a folder for “{name}”.", name=self.accessibleName()))
        return Path(typed)

    def _choose(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(
            self, self.accessibleName(), self.field.text()
        ):
            self.field.setText(chosen)
