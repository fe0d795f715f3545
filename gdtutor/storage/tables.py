"""Read a table from a file or from pasted text."""

from dataclasses import dataclass
from pathlib import Path

from gdtutor.core.dataset import Dataset
from gdtutor.core.numerals import parse_number
from gdtutor.core.progress import Progress, unwatched
from gdtutor.storage.opening import opened


@dataclass(frozen=True)
class ReadOptions:
    skip_rows: int = 0
    sheet: str | None = None


def cells_of_text(text: str) -> list[list[str]]:
    separator = next((mark for mark in "\t;," if mark in text), None)
    return [line.split(separator) for line in text.splitlines() if line.strip()]


def read_cells(path: Path) -> list[list[str]]:
    with opened(path) as file:
        return cells_of_text(file.read().decode())


def read_table(
    path: Path, options: ReadOptions = ReadOptions(), progress: Progress = unwatched
) -> Dataset:
    with opened(path) as file:
        rows = cells_of_text("\n".join(file.read().decode().splitlines()[options.skip_rows :]))
    named = rows[0][0][0].isalpha()
    names = rows.pop(0) if named else [f"col{j + 1}" for j in range(len(rows[0]))]
    columns = {name: [parse_number(row[j]) for row in rows] for j, name in enumerate(names)}
    return Dataset.of_numbers(path.name, columns)
