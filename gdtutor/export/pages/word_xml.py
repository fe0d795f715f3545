"""Word's XML for text, equations and tables. python-docx is too slow cell by cell."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape, quoteattr

from gdtutor.core.language import is_right_to_left
from gdtutor.core.notation import Equation
from gdtutor.export.document import Table
from gdtutor.export.drawing import INK, RULE
from gdtutor.export.pages.layout import column_widths
from gdtutor.export.pages.mathml import is_typeset, mathml
from gdtutor.export.text import has_right_to_left, printable, runs

_TWIPS = 20  # in a point
_STRUCTURES = {
    "mfrac": ("f", "num", "den"),
    "msup": ("sSup", "e", "sup"),
    "msub": ("sSub", "e", "sub"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munderover": ("sSubSup", "e", "sub", "sup"),
}


def paragraph(value: str | Equation, style: str = "Normal") -> str:
    backward = is_right_to_left()
    if isinstance(value, str):
        content = _runs(value, backward)
    elif is_typeset(value):
        # The space keeps Word from centring the equation on a line of its own.
        content = f"<m:oMath>{_math(mathml(value))}</m:oMath>{_runs(' ', False)}"
    else:
        content = _runs(f"\u2066{value.text}\u2069", backward)
    direction = "<w:bidi/>" if backward else ""
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{direction}</w:pPr>{content}</w:p>'


def facts(rows: Sequence[tuple[str, str | Equation]]) -> str:
    """Paragraphs with a hanging label, so that the only tables are tables of numbers."""
    return "".join(
        paragraph(value, "Fact").replace(
            "</w:pPr>", f"</w:pPr>{_runs(label, is_right_to_left(), 'Label')}<w:r><w:tab/></w:r>", 1
        )
        for label, value in rows
    )


def table_start(table: Table) -> str:
    """Up to and including the header, which repeats on every page."""
    widths = [round(_TWIPS * width) for width in column_widths(table)]
    borders = _border("top", 8, INK) + _border("bottom", 8, INK)
    if table.to_fill_in:
        borders += _border("insideH", 4, RULE) + _border("insideV", 4, RULE)
    margins = '<w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/>'
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:jc w:val="{"right" if is_right_to_left() else "left"}"/>'
        f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
        + _row(table, table.header, "<w:tblHeader/>", _border("bottom", 4, INK), "TableHeader")
    )


def table_row(table: Table, number: int) -> str:
    begins_group = table.group > 1 and number and not number % table.group
    height = '<w:trHeight w:val="520"/>' if table.to_fill_in else ""
    border = _border("top", 4, RULE) if begins_group else ""
    return _row(table, table.rows[number], height, border, "TableCell")


def _row(table: Table, cells: Sequence[str], settings: str, border: str, style: str) -> str:
    look = f"<w:tcBorders>{border}</w:tcBorders>" if border else ""
    parts = []
    for column, cell in enumerate(cells):
        backward = is_right_to_left() and has_right_to_left(cell)
        # In a right-to-left paragraph, Word's "left" is the side on which reading starts.
        at_start = backward or (column in table.words and not is_right_to_left())
        side = ("<w:bidi/>" if backward else "") + ('<w:jc w:val="left"/>' if at_start else "")
        parts.append(
            f'<w:tc><w:tcPr>{look}<w:vAlign w:val="center"/></w:tcPr><w:p><w:pPr>'
            f'<w:pStyle w:val="{style}"/>{side}</w:pPr>{_runs(cell, backward)}</w:p></w:tc>'
        )
    return f"<w:tr><w:trPr><w:cantSplit/>{settings}</w:trPr>{''.join(parts)}</w:tr>"


def _border(side: str, eighths: int, colour: str) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:color="{colour[1:]}"/>'


def _runs(text: str, backward: bool, style: str = "") -> str:
    pieces, is_mixed = [], backward or has_right_to_left(text)
    for part, right_to_left in runs(printable(text), backward):
        look = (f'<w:rStyle w:val="{style}"/>' if style else "") + "<w:rtl/>" * right_to_left
        # These marks keep a minus sign or a bracket with its own stretch.
        held = f"\u200e{part}\u200e" if is_mixed and not right_to_left else part
        pieces.append(
            f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(held)}</w:t></w:r>'
        )
    return "".join(pieces)


def _math(node: Element) -> str:
    parts = [_math(child) for child in node]
    if node.tag in _STRUCTURES:
        whole, *slots = _STRUCTURES[node.tag]
        filled = (f"<m:{s}>{part}</m:{s}>" for s, part in zip(slots, parts, strict=True))
        return f"<m:{whole}>{''.join(filled)}</m:{whole}>"
    if node.tag == "msqrt":
        square = '<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>'
        return f"<m:rad>{square}<m:e>{''.join(parts)}</m:e></m:rad>"
    if node.tag == "mover":
        accent = "\u0302" if node[1].text == "^" else "\u0305"
        return f'<m:acc><m:accPr><m:chr m:val="{accent}"/></m:accPr><m:e>{parts[0]}</m:e></m:acc>'
    if len(node) > 1 and node[0].get("form") == "prefix":
        opening, closing = quoteattr(node[0].text or ""), quoteattr(node[-1].text or "")
        brackets = f"<m:dPr><m:begChr m:val={opening}/><m:endChr m:val={closing}/></m:dPr>"
        return f"<m:d>{brackets}<m:e>{''.join(parts[1:-1])}</m:e></m:d>"
    if not node.text:
        return "".join(parts)
    is_word = node.tag == "mtext" or (node.tag == "mi" and len(node.text) > 1) or node.text == "∑"
    upright = "<m:rPr><m:nor/></m:rPr>" if is_word else ""
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    return f'<m:r>{upright}{font}<m:t xml:space="preserve">{escape(node.text)}</m:t></m:r>'
