"""An equation as MathML, from which the web page and the PDF both typeset it."""

from collections.abc import Iterable
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

from latex2mathml.converter import convert

from gdtutor.core.notation import Equation

_LONGEST_TYPESET = 120


def is_typeset(equation: Equation) -> bool:
    """One with no LaTeX, or too long for a line, is written as text, which can wrap."""
    return bool(equation.latex) and len(equation.text) <= _LONGEST_TYPESET


def mathml(equation: Equation) -> Element:
    root = fromstring(convert(equation.latex))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    for row in list(root.iter("mrow")):
        row[:] = [
            part for upright, run in groupby(row, _is_upright) for part in _join(upright, run)
        ]
    return root


def _is_upright(element: Element) -> bool:
    return element.tag == "mi" and element.get("mathvariant") == "normal"


def _join(upright: bool, run: Iterable[Element]) -> list[Element]:
    """A name must be one piece of text, or its Persian letters would not join."""
    if not upright:
        return list(run)
    word = Element("mtext")
    word.text = "".join(letter.text or "" for letter in run)
    return [word]
