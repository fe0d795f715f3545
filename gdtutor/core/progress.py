"""How long work reports its progress and is cancelled."""

from collections.abc import Callable
from typing import TypeAlias

# Called often with the share done, from 0 to 1. It raises Cancelled to stop the work.
Progress: TypeAlias = Callable[[float], None]


class Cancelled(Exception):
    """The result is no longer wanted."""


def unwatched(share: float) -> None:
    """The progress of work that nobody watches."""
