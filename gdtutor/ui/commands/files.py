"""FileCommands."""

from pathlib import Path

from gdtutor.core.language import _
from gdtutor.ui.commands.base import Commands, Menus


class FileCommands(Commands):
    def declare(self, menus: Menus) -> None:
        menus.add("file/10", "open", _("Open…"), lambda: None, ["Ctrl+O"])

    def open_path(self, path: Path) -> None:
        pass
