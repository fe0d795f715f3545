"""LearningCommands."""

from pathlib import Path

from gdtutor.core.language import _
from gdtutor.ui.commands.base import Commands, Menus


class LearningCommands(Commands):
    def declare(self, menus: Menus) -> None:
        pass
