"""A file's whole text, for what is not laid out in cells: a program's output, a list of names."""

from pathlib import Path

from gdtutor.storage.opening import opened
from gdtutor.storage.reader.options import ReadOptions
from gdtutor.storage.reader.sources import file_source
from gdtutor.storage.reader.workbook import is_workbook


def read_text(path: Path) -> str | None:
    """None for a workbook."""
    with opened(path) as file:
        if is_workbook(file):
            return None
        with file_source(file, path.stat().st_size, ReadOptions()) as source:
            return path.read_text(source.options.encoding, errors="replace")
