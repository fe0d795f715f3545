"""CSV: one header line and the table, the same in every language."""

import csv
import io
from typing import BinaryIO

from gdtutor.core.arrays import Indices
from gdtutor.core.numerals import plain
from gdtutor.core.progress import Progress
from gdtutor.core.step_table import StepColumn
from gdtutor.export.report import Report


def write(report: Report, file: BinaryIO, progress: Progress) -> None:
    file.write(_lines([[column.header] for column in report.columns]))
    for steps in report.blocks(progress):
        file.write(_lines([_cells(report, column, steps) for column in report.columns]))


def _lines(columns: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue().encode()


def _cells(report: Report, column: StepColumn, steps: Indices) -> list[str]:
    table = report.table
    if column.role == "rows":
        return [" ".join(map(str, sorted(table.batch_numbers(step)))) for step in steps.tolist()]
    decimals = None if column.role in ("step", "epoch") else report.plain_decimals
    cells = [plain(number, decimals) for number in table.numbers(column, steps).tolist()]
    if steps[0] == 0:
        cells[0] = table.plain(0, column, decimals)
    return cells
