"""Read a table from a file or from pasted text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gdtutor.core.dataset import Dataset
from gdtutor.core.errors import UserError
from gdtutor.core.language import _
from gdtutor.core.progress import Progress, unwatched
from gdtutor.storage import limits
from gdtutor.storage.atomic import protect
from gdtutor.storage.opening import opened
from gdtutor.storage.reader.options import Ambiguous, ReadOptions
from gdtutor.storage.reader.sources import Source, file_source, text_source
from gdtutor.storage.reader.table import Reading, TableReader
from gdtutor.storage.reader.workbook import is_workbook, workbook_source

__all__ = [
    "Ambiguous", "ReadOptions", "Reading", "cells_of_text", "examine", "read_cells", "read_table",
]  # fmt: skip

_GUESS = ReadOptions()


def read_table(
    path: Path, options: ReadOptions = _GUESS, progress: Progress = unwatched
) -> Dataset:
    """The table in a file. One that can be read in two ways raises Ambiguous."""
    reading = examine(path, options, progress)
    if reading.doubt:
        raise reading.doubt
    return reading.data


def examine(
    origin: Path | str,
    options: ReadOptions = _GUESS,
    progress: Progress = unwatched,
    whole: bool = True,
) -> Reading:
    """A file or pasted text, with how it was understood. Unless `whole`, just its first rows."""
    name = origin.name if isinstance(origin, Path) else _("Pasted data")
    with _source(origin, options) as source:
        reading = TableReader(source).read(name, progress, whole)
    if isinstance(origin, Path):
        protect(origin)
    return reading


def read_cells(path: Path) -> list[list[str]]:
    """Each cell as it was written, without empty rows."""
    return _cells(path)


def cells_of_text(text: str) -> list[list[str]]:
    return _cells(text)


def _cells(origin: Path | str) -> list[list[str]]:
    with _source(origin, _GUESS) as source:
        rows = list(source.head)
        for block in source.rest:
            rows += source.rows(block)
            limits.require_shape(len(rows), len(rows[-1].cells))
    return [list(map(str, row.cells)) for row in rows]


@contextmanager
def _source(origin: Path | str, options: ReadOptions) -> Iterator[Source]:
    if options.skip_rows < 0:
        raise UserError(_("The number of lines to skip cannot be negative."), "skip_rows")
    if isinstance(origin, str):
        limits.require_bytes(len(origin))
        yield text_source(io.StringIO(origin, newline=None), len(origin), options)
        return
    with opened(origin) as file:
        if is_workbook(file):
            yield workbook_source(file, options)
        else:
            with file_source(file, origin.stat().st_size, options) as source:
                yield source
