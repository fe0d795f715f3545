"""Small workbooks for a class, in which a name stays text whatever it begins with."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from xlsxwriter import Workbook

from gdtutor.export.text import printable
from gdtutor.storage.atomic import atomic_write

Cell = str | float | None  # None is a ruled cell to fill in

_NARROWEST, _WIDEST = 12, 60


def write_workbook(path: Path, sheets: Mapping[str, Sequence[Sequence[Cell]]]) -> None:
    """Each sheet's first row is its heading."""
    with atomic_write(path) as file, Workbook(file, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        # In a cell with no number format, a spreadsheet takes 8/3 for a date.
        to_fill = book.add_format(
            {"border": 1, "border_color": "#c4cad3", "num_format": "0.00####"}
        )
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, cells in enumerate(zip(*rows, strict=True)):
                longest = max(len(cell) for cell in cells if isinstance(cell, str))
                sheet.set_column(column, column, min(max(longest + 2, _NARROWEST), _WIDEST))
                for row, cell in enumerate(cells):
                    if cell is None:
                        sheet.write_blank(row, column, None, to_fill)
                    elif not isinstance(cell, str):
                        sheet.write_number(row, column, cell)
                    elif cell:
                        sheet.write_string(row, column, printable(cell), None if row else heading)
