"""ExportingCommands."""

from pathlib import Path

from gdtutor.core.language import _
from gdtutor.ui.commands.base import Commands, Menus


class ExportingCommands(Commands):
    def declare(self, menus: Menus) -> None:
        menus.add("file/40", "export", _("Export…"), lambda: None, ["Ctrl+E"])
