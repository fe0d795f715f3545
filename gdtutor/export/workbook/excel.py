"""Formulas and cells as Excel wants them."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from xlsxwriter.utility import quote_sheetname, xl_range_abs

from gdtutor.core.formula.printing import Binding, Printer
from gdtutor.core.formula.tree import Expression
from gdtutor.core.language import is_right_to_left
from gdtutor.export.drawing import ACCENT, INK, QUIET
from gdtutor.export.text import marked_runs, printable, without_isolates

ROWS = 1_048_576
LONGEST_FORMULA = 8_192
_LONGEST_TEXT = 32_000

# XlsxWriter ships no types.
Book: TypeAlias = Any
Sheet: TypeAlias = Any
Format: TypeAlias = Any


class _ExcelPrinter(Printer):
    def constant(self, name: str) -> str:
        return {"pi": "PI()", "e": "EXP(1)"}[name]

    def negative(self, operand: Expression) -> str:
        # Excel reads -x^2 as (-x)^2.
        return "-" + self.write(operand, Binding.ATOM)

    def call(self, function: str, argument: Expression) -> str:
        return super().call(function.upper(), argument)


def as_excel(formula: Expression, cells: Mapping[str, str]) -> str:
    """Without spaces, which Excel can take for an operator."""
    return _ExcelPrinter(cells).write(formula).replace(" ", "")


def column_range(sheet: str, column: int, first: int, count: int) -> str:
    return f"{quote_sheetname(sheet)}!{xl_range_abs(first, column, first + count - 1, column)}"


def write_text(sheet: Sheet, row: int, column: int, text: str, look: Format = None) -> None:
    line = printable(text)[:_LONGEST_TEXT]
    if line != without_isolates(line):
        line = "".join(part for part, _backward in marked_runs(line, is_right_to_left()))
    # XlsxWriter would copy "<r>…</r>" into the file as XML.
    guard = " " if line.startswith("<r>") else ""
    sheet.write_string(row, column, line + guard, look)


class Looks:
    def __init__(self, book: Book, decimals: int | None) -> None:
        pattern = "General" if decimals is None else f"0.{'0' * decimals}".rstrip(".")
        self.title = book.add_format({"bold": True, "font_size": 16, "font_color": ACCENT})
        self.note = book.add_format({"font_color": QUIET, "valign": "top"})
        self.wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        self.header = book.add_format({"bold": True, "align": "right", "bottom": 1, "top": 1})
        self.number = book.add_format({"num_format": pattern, "align": "right"})
        self.scientific = book.add_format({"num_format": "0.000E+00"})
        self.right = book.add_format({"align": "right"})
        self.input = book.add_format({"bg_color": "#e6effb", "border": 1, "border_color": INK})
