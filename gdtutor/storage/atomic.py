"""Write a file so that a failure at any moment leaves the earlier one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gdtutor.core.errors import UserError
from gdtutor.core.language import _


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    target = path.resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        message = _("“{name}” could not be written: {reason}.", name=path, reason=error.strerror)
        raise UserError(message) from error
    finally:
        with suppress(OSError):
            draft.unlink()
