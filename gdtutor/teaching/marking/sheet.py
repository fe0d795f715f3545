"""A learner's table as they laid it out: headings over rows of text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gdtutor.base.errors import UserError
from gdtutor.base.language import _
from gdtutor.base.number_text import PERSIAN_SLASH
from gdtutor.base.numerals import grouped
from gdtutor.descent.descent import Descent
from gdtutor.descent.experiment import Experiment
from gdtutor.descent.step_table import split_column_key
from gdtutor.storage.experiment_file import is_experiment_file, open_experiment
from gdtutor.storage.tables import read_cells, read_text
from gdtutor.teaching.marking.columns import known_columns
from gdtutor.teaching.marking.pasted.aligned import plain_table
from gdtutor.teaching.marking.pasted.histories import with_subscripts_as_counts
from gdtutor.teaching.marking.pasted.labelled import labelled_lines
from gdtutor.teaching.marking.pasted.lines import PrintedLine
from gdtutor.teaching.marking.pasted.markup import without_markup, without_tags
from gdtutor.teaching.marking.pasted.other_tables import is_of_examples, is_of_results
from gdtutor.teaching.marking.pasted.printed import printed_grid
from gdtutor.teaching.marking.pasted.table_shapes import ROWS_ABOVE_HEADINGS, in_one_shape
from gdtutor.teaching.marking.pasted.typeset import (
    CellGrid,
    as_a_sum,
    typeset_table,
    with_single_tabs,
)
from gdtutor.teaching.marking.written import as_number, is_blank, tidied

MOST_ROWS = 20_000
MOST_BYTES = 5_000_000

_RULE = re.compile(r"[-=_+|:\s─━│┼┬┴├┤┌┐└┘═]*")
# A warning with the code that it quotes, a fence round code, and the sign of a comment.
_NO_OUTPUT = re.compile(r"(?m)^(?:.*[a-z]Warning: .*(?:\n  \S.*)?| *```.*| *(?:##|//)(?= ))")
_NO_FRACTION = re.compile(r"(?<!\d)۰/\d|\d/۰")  # so this table's slashes are decimal marks
_SLASH = "⁄"
_PERSIAN_DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
_SPACED_ENTRIES = re.compile(r"[(\[]-?[0-9]+,[0-9]+, -?[0-9]+,[0-9]+[,)\]]")
_LIST_NUMBER = re.compile(r"(?m)^ *(?:([0-9]+)[.)]|\(?(?:[a-e]|[iv]{1,4})\))(?= )")


@dataclass(frozen=True)
class Sheet:
    headings: list[str]  # "" where a column has none
    rows: CellGrid  # each as long as the headings
    text: str = ""  # that was pasted, if it may be a program's output
    lines: Sequence[PrintedLine] = ()  # all of that, if it was read as one
    outside: Sequence[PrintedLine] = ()  # the numbers that it printed in no row
    in_fractions: str = ""  # the text, if its Persian slashes may be no decimal marks

    @property
    def is_printed(self) -> bool:
        """Whether the headings are a program's own words. The first is then ours."""
        return bool(self.lines)

    @property
    def has_other_text(self) -> bool:
        """Whether more was pasted than one heading and rows of numbers."""
        cells = (cell for row in self.rows[:ROWS_ABOVE_HEADINGS] for cell in row)
        has_words = not all(is_blank(c) or as_number(c) or c.isalpha() for c in cells)
        return has_words or self.text.count("\n") > len(self.rows)


def open_sheet(path: Path, descent: Descent) -> Sheet:
    """From text, a workbook or a saved experiment, whose own settings are never used."""
    if is_experiment_file(path):
        return _of_hand(open_experiment(path).experiment, descent)
    if path.is_file():
        _require_size(path.stat().st_size <= MOST_BYTES)
    text = read_text(path)
    return _of_grid(read_cells(path), descent) if text is None else sheet_of_text(text, descent)


def sheet_of_text(text: str, descent: Descent) -> Sheet:
    _require_size(len(text) <= MOST_BYTES and text.count("\n") <= MOST_ROWS)
    # ۲/۵ may be a fraction or 2.5, which only its own digits can show.
    text = PERSIAN_SLASH.sub("." if _NO_FRACTION.search(text) else _SLASH, text)
    in_fractions = tidied(text).replace(_SLASH, "/") if _SLASH in text else ""
    text = without_markup(_NO_OUTPUT.sub("", tidied(text)))
    text = _LIST_NUMBER.sub(lambda item: item[0][:-1] + " " if item[1] else "", text)
    names = descent.parameters
    lines = [as_a_sum(line, names) for line in text.splitlines() if not _RULE.fullmatch(line)]
    lines = with_single_tabs(lines)
    text = _with_points(without_tags("\n".join(lines)).replace(_SLASH, "."))
    grid = typeset_table(lines, names) or plain_table(lines, names)
    grid = grid or typeset_table(lines, names, "\t")
    if grid and not (is_of_examples(grid, descent) or is_of_results(grid, names)):
        cells = [[_with_slash(cell) if _SLASH in cell else cell for cell in row] for row in grid]
        table = _of_grid(cells, descent)
        if table.rows or not re.search(r"[0-9]\.[0-9]", text):
            return replace(table, text=text, in_fractions=in_fractions)
    return replace(printed_sheet(text, descent), in_fractions=in_fractions)


def printed_sheet(text: str, descent: Descent) -> Sheet:
    lines = list(with_subscripts_as_counts(labelled_lines(text), set(descent.parameters)))
    if not any(line.items for line in lines):
        raise _empty_error()
    per_epoch = descent.batches.per_epoch if descent.batches else 1
    (headings, *rows), outside = printed_grid(lines, descent.parameters, per_epoch)
    # A line with thousands of numbers counts as many lines.
    _require_size(max(len(rows), 4 * len(headings)) <= MOST_ROWS)
    _require_size(len(rows) * len(headings) <= MOST_BYTES)
    return Sheet(headings, rows, text, lines, outside)


def _with_points(text: str) -> str:
    """In a vector such as (1,6, 0,6), a comma with no space after it is a decimal mark."""
    if not _SPACED_ENTRIES.search(text):
        return text
    return re.sub(
        r"[(\[][^()\[\]\n]*, [^()\[\]\n]*[)\]]",
        lambda vector: re.sub(r"(?<=[0-9]),(?=[0-9])", ".", vector[0]),
        text,
    )


def _with_slash(cell: str) -> str:
    return cell.replace(_SLASH, "/").translate(_PERSIAN_DIGITS)


def _require_size(fits: bool) -> None:
    if not fits:
        message = _(
            "A table to check can have up to {rows} lines and {size} MB. Check a part of it.",
            rows=grouped(MOST_ROWS),
            size=MOST_BYTES // 1_000_000,
        )
        raise UserError(message, "table")


def _of_hand(experiment: Experiment, descent: Descent) -> Sheet:
    texts = experiment.hand_by_cell
    written = {key: split_column_key(key) for _step, key in texts}
    columns = [key for key, (part, _name) in written.items() if part != "direction"]
    if not columns:
        raise UserError(_("This experiment holds no work done by hand."), "table")
    steps = sorted({step for step, _column in texts})
    rows = [[str(step), *(texts.get((step, key), "") for key in columns)] for step in steps]
    known = known_columns(descent, replace(descent.experiment.style, cost_before=False))
    headings = (known[k].header if k in known else " ".join(written[k]) for k in columns)
    return Sheet(["step", *headings], rows)


def _of_grid(grid: CellGrid, descent: Descent) -> Sheet:
    _require_size(len(grid) <= MOST_ROWS + 1)
    if not (table := in_one_shape(grid, descent)):
        raise _empty_error()
    return Sheet(table[0], table[1:])


def _empty_error() -> UserError:
    return UserError(_("The table is empty. Paste its rows, or open its file."), "table")
