"""Keep unsaved work on disk as it changes, and offer what a killed window left behind."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QDateTime, QLockFile, QObject, QTimer

from gdtutor.core.errors import UserError
from gdtutor.core.experiment import DataProblem
from gdtutor.core.language import _
from gdtutor.core.progress import Progress
from gdtutor.storage.experiment_file import Saved
from gdtutor.storage.provenance import TypedData
from gdtutor.storage.shelf import Shelf, recovery_folder
from gdtutor.ui.notices import Notice
from gdtutor.ui.session import Session

_DELAY_MS = 700


class _Claim:
    """A shelf with its lock. The lock lapses with its process, which marks the shelf as left."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.lock = QLockFile(f"{shelf.folder}.lock")
        self.lock.setStaleLockTime(0)

    def discard(self) -> None:
        self.shelf.remove()
        self.lock.unlock()


class Recovery(QObject):
    def __init__(self, session: Session, unsaved: Callable[[], Saved | None]) -> None:
        super().__init__(session)
        self._session, self._unsaved = session, unsaved
        self._own = _Claim(Shelf(recovery_folder() / uuid.uuid4().hex))
        self._kept: Saved | None = None
        self._offered: list[_Claim] = []
        self._recovered: list[_Claim] = []  # each stays until this window has its own copy
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep)

    def note_change(self) -> None:
        # Not restarted, so that work which never pauses is kept too.
        if not self._timer.isActive() and self._unsaved() != self._kept:
            self._timer.start()

    def offer(self) -> None:
        for folder in recovery_folder().glob("*/"):
            claim = _Claim(Shelf(folder))
            if not claim.lock.tryLock(0):
                continue
            if claim.shelf.kept_at is None:
                claim.discard()
            else:
                self._offered.append(claim)
        self._offered.sort(key=lambda claim: claim.shelf.kept_at or 0)
        self._offer_newest()

    def close(self) -> None:
        """An offer that got no answer is made again at the next launch."""
        self._timer.stop()
        for claim in (self._own, *self._recovered):
            claim.discard()
        for claim in self._offered:
            claim.lock.unlock()

    def _keep(self) -> None:
        runner, work, own = self._session.runner, self._unsaved(), self._own
        if self in runner.jobs:
            return

        def keep(progress: Progress) -> Saved | None:
            if work is None:
                own.shelf.remove()
            else:
                with suppress(OSError):  # writing then says why it cannot
                    recovery_folder().mkdir(parents=True, exist_ok=True)
                    if own.lock.isLocked() or own.lock.tryLock(0):
                        own.shelf.folder.mkdir(mode=0o700, exist_ok=True)
                own.shelf.keep(work, progress)
            return work

        runner.start(self, keep, partial(self._was_kept, list(self._recovered)), self._warn)

    def _was_kept(self, replaced: list[_Claim], work: Saved | None) -> None:
        self._kept = work
        for claim in replaced:
            self._recovered.remove(claim)
            claim.discard()
        self.note_change()

    def _warn(self, error: UserError) -> None:
        if not self._has_warned:
            self._has_warned = True
            text = _("Unsaved work cannot be kept for recovery, so save it. {reason}", reason=error)
            self._session.notices.post(Notice(text, is_error=True), "autosave")

    def _offer_newest(self) -> None:
        if not self._offered:
            return
        claim = self._offered[-1]
        when = QDateTime.fromSecsSinceEpoch(int(claim.shelf.kept_at or 0))
        text = _(
            "gdtutor stopped before your work of {when} was saved.",
            when=when.toString("yyyy-MM-dd HH:mm"),
        )
        answers = [
            (_("Recover it"), partial(self._recover, claim)),
            (_("Discard it"), partial(self._discard, claim)),
        ]
        self._session.notices.post(Notice(text, answers), "recovery")

    def _recover(self, claim: _Claim) -> None:
        def arrive(saved: Saved) -> None:
            self._offered.remove(claim)
            self._recovered.append(claim)
            self._session.load(_as_unsaved(saved))
            self._offer_newest()

        def refuse(error: UserError) -> None:
            self._session.notices.refuse(error)
            self._offer_newest()

        self._session.runner.start(
            "recover", claim.shelf.take, arrive, refuse, _("Recovering…"), self._offer_newest
        )

    def _discard(self, claim: _Claim) -> None:
        self._offered.remove(claim)
        claim.discard()
        self._offer_newest()


def _as_unsaved(saved: Saved) -> Saved:
    """Recovered data may be the only copy, so closing asks about it."""
    problem = saved.experiment.problem
    if not isinstance(problem, DataProblem):
        return saved
    data = TypedData(problem.data.name, problem.data.columns, problem.data.note)
    return replace(saved, experiment=replace(saved.experiment, problem=replace(problem, data=data)))
