"""The slips that the learner keeps making, counted from one launch to the next."""

from collections.abc import Iterable

from gdtutor.teaching.marking.kinds import KINDS
from gdtutor.ui.preferences import preferences

_GROUP = "slips"


def count(slips: Iterable[tuple[str, ...]]) -> None:
    """A slip with two explanations is counted as that pair, never as a guess at one."""
    kept, counts = preferences(), dict(counted())
    for kinds in slips:
        counts[kinds] = counts.get(kinds, 0) + 1
        kept.setValue(f"{_GROUP}/{'.'.join(kinds)}", counts[kinds])


def counted() -> list[tuple[tuple[str, ...], int]]:
    """The commonest first."""
    kept = preferences()
    kept.beginGroup(_GROUP)
    stored = ((tuple(key.split(".")), str(kept.value(key))) for key in kept.childKeys())
    valid = [(k, int(n)) for k, n in stored if n.isdecimal() and KINDS.keys() >= set(k)]
    return sorted(valid, key=lambda pair: -pair[1])


def forget() -> None:
    preferences().remove(_GROUP)
