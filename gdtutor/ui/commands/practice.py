"""PracticeCommands."""

from gdtutor.core.language import _
from gdtutor.ui.commands.base import Commands, Menus


class PracticeCommands(Commands):
    def declare(self, menus: Menus) -> None:
        menus.add("learn/20", "byHand", _("By hand"), lambda: None, ["Ctrl+H"])
