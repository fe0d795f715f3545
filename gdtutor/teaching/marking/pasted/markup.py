"""Markdown and LaTeX as the plain text that they would show."""

import html
import re

from gdtutor.base.numerals import FROM_SUPERSCRIPTS
from gdtutor.formula.tokens import GREEK

_SIGNS = GREEK | {
    "varepsilon": "ε", "Delta": "Δ", "quad": " ", "qquad": " ",
    ",": " ", ";": " ", " ": " ", "!": "",
    "cdot": "·", "times": "×", "div": "/", "approx": "≈", "simeq": "≈", "sim": "~", "infty": "∞",
    "partial": "∂", "nabla": "∇", "sum": "Σ", "sqrt": "√", "top": "T", "prime": "'", "ell": "l",
    "dots": "…", "ldots": "…", "cdots": "…", "vdots": "…", "leftarrow": "←", "gets": "←",
    "to": "→", "rightarrow": "→", "Rightarrow": "→", "implies": "→", "therefore": "→",
    "bigtriangledown": "∇", "triangledown": "∇", "Longrightarrow": "→", "longrightarrow": "→",
    "|": "‖", "Vert": "‖", "lVert": "‖", "rVert": "‖",
    "{": "(", "}": ")", "langle": "(", "rangle": ")",
    "%": "%", "_": "_", "#": "#", "&": "and", "(": "", ")": "", "[": "", "]": "",
}  # fmt: skip
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_ARGUMENT = rf" ?(?:{_GROUP}|(\w))"
_DEPTH = 3  # of commands inside commands

_FRAME = re.compile(
    rf"\\(?:begin|end)\{{[a-z*]+\}}(?:\[\w+\])?(?:{_GROUP})*|\\(?:caption|label|cline|[a-z]*color){_GROUP}"
    r"|\\(?:hline|[a-z]+rule|end[a-z]+|addlinespace|centering|gdrtl|gdltr)\b(?:\[[\w.]+\])?"
    rf"|\\(?:left|right|[bB]igg?[lr]?|displaystyle|nonumber|rm|bf|pmb(?!\{{))(?![A-Za-z])"
    rf"|(?:\||\\vert)_(?:{_GROUP}|\w)"
)
_MATRIX = re.compile(
    r"(?:\\left[(\[] *)?\\begin\{(?:[bp]?matrix|array\}\{[clr](?=\}))\}(.{0,400}?)"
    r"\\end\{(?:[bp]?matrix|array)\}(?: *\\right[)\]])?",
    re.DOTALL,
)
_DISPLAY = re.compile(r"\$\$[^$]{1,2000}\$\$|(?<!\\)\\\[[^$]{1,2000}?\\\]")
_BREAK_IN_A_FORMULA = re.compile(
    r"(?<![\\$\[\s])\s*\n\s*(?=[-+=]|\\(?:begin\{[bp]m|approx|times|cdot|left))|(?<=[-+=])[ ]*\n\s*"
)
_FONT = re.compile(
    rf"\\(?:math[a-z]+|text[a-z]*|boxed|boldsymbol|bm|pmb|vec|emph|underline|ensuremath|num|mbox"
    rf"|operatorname|multicolumn\{{[0-9]+\}}\{{[^{{}}]*\}}) ?{_GROUP}"
)
_FRACTION = re.compile(rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}")
_HAT = re.compile(rf"\\(?:wide)?hat{_ARGUMENT}")
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|(.))( (?=\w))?")
_DECIMAL_COMMA = re.compile(r"\b0\{,\}|\{,\}(?![0-9]{3}\b)")
_IN_DOLLARS = re.compile(r"\$[^$\n]{0,200}[^$\s]\$")

_EMPHASIS = re.compile(r"\*\*(?:(?<![\w)]..)|(?<=\S..)(?![\w(]))|`|</?su[bp]>")
_TAG = re.compile(r"</?(?:[bip]|em|strong|code|pre|span|div|li|[ou]l|h[1-6])(?: [^<>\n]*)?>")
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#[0-9]{2,5});")
_LINE_BREAK = re.compile(r"(?<=([0-9]))<br ?/?>|<br ?/?>")
_UNIT_VECTORS = re.compile(r"(-?[0-9.]+) ?i\u0302? ?(?:\+|(-)) ?([0-9.]+) ?j\u0302?(?![A-Za-z])")
_SPACED_DOTS = re.compile(r"\.(?: \.){2,}|…{2,}|·{3,}")
_LEFT_OUT = re.compile(
    r"(?im)^[^\w\n]*+(?:(?:[0-9]+ )?(?:\w+ ){,2}?(?:snip(?:ped)?|skipped|omitted|truncated)|etc"
    r"|(?:中间)?(?:省|中)?略|중략|생략)[^\w\n]*$"
)
_QUOTED_ROW = re.compile(r"(?m)^> ?(?=\|)")
_POWER_OF_TEN = re.compile(r"(?<=[0-9]) ?[×x·*] ?10(?:\^[{(]?([-+]?[0-9]+)[})]?|(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))")
_LENGTH = re.compile(r"\|\|?([\w∇∂](?:[^|\n]{0,30}[^\s|])?)\|\|?(?= ?[=:<>] ?-?[0-9.])")
_RAISED_COUNT = re.compile("⁽([⁰¹²³⁴⁵⁶⁷⁸⁹]+)⁾")
_BRACED_INDEX = re.compile(r"\{(?<=[_^].)([\w\u0302]+|\(\w+\)|\[[0-9]\])\}")
_LAYER = re.compile(r"\^(?<=(?:[^\W\d]|').)\[([0-9])\]")
_ANGLED_VECTOR = re.compile(r"[<⟨](?<== .)(?=\S)([^<>\n=]+,[^<>\n=]+)[>⟩]")
_PRIMES = str.maketrans({"′": "'", "´": "'", "″": "''"})
_FORTRAN_EXPONENT = re.compile(r"D(?<=[0-9]D)(?=[-+][0-9]{2}\b)")
_TRANSPOSE = re.compile(r"[\^ᵀ](?<=[)\]].)(?:(?<=ᵀ)|\{?[T⊤]\}?)")


def without_markup(text: str) -> str:
    text = _QUOTED_ROW.sub("", _EMPHASIS.sub("", text)).translate(_PRIMES)
    text = _LINE_BREAK.sub(lambda found: "; " if found[1] else " ", text)
    text = _FORTRAN_EXPONENT.sub("e", text)
    if "\\" in text or "$" in text:
        text = _without_latex(text)
    text = _RAISED_COUNT.sub(lambda count: f"^({count[1].translate(FROM_SUPERSCRIPTS)})", text)
    text = _ANGLED_VECTOR.sub(r"(\1)", _LAYER.sub(r"_\1", _BRACED_INDEX.sub(r"\1", text)))
    text = _SPACED_DOTS.sub("…", _LENGTH.sub(r"‖\1‖", text))
    if re.search("nip|kipped|mitted|runcated|etc|略|략", text):  # which is quicker on a long log
        text = _LEFT_OUT.sub("…", text)
    if "j" in text:
        text = _UNIT_VECTORS.sub(r"(\1, \2\3)", text)
    if re.search(r"10[\^⁻⁰¹²³⁴⁵⁶⁷⁸⁹]", text):  # which is much quicker on a long log
        text = _POWER_OF_TEN.sub(lambda p: "e" + (p[1] or p[2].translate(FROM_SUPERSCRIPTS)), text)
    text = re.sub(r"10\^(?<![\w.]...)(?:\{(-[0-9]+)\}|\((-[0-9]+)\)|(-[0-9]+))", r"1e\1\2\3", text)
    return _TRANSPOSE.sub("", text)


def without_tags(text: str) -> str:
    """For running text. A table's headings stay as they were typed."""
    return _ENTITY.sub(lambda found: html.unescape(found[0]), _TAG.sub("", text))


def _without_latex(text: str) -> str:
    text = _DISPLAY.sub(lambda maths: _BREAK_IN_A_FORMULA.sub(" ", maths[0]), text)
    text = _MATRIX.sub(_vector, text)
    text = re.sub(r"\\\\\*?(?:\[\w+\])?", "\n", text.replace(r"\textsubscript", "_"))
    if _DECIMAL_COMMA.search(text):  # only its braces tell it from the commas of a vector
        text = text.replace("{,}", ".")
    text = re.sub(r"(?<=[0-9])(?:\{([,.])\}|\\,)(?=[0-9])", r"\1", _FRAME.sub("", text))
    # A bar inside a formula parts no cells, and nor does the & that lines up its signs.
    text = _IN_DOLLARS.sub(lambda maths: maths[0].replace("\\|", "‖").replace("|", "‖"), text)
    text = re.sub(r"&(?= ?=|\\approx)", "", text.replace("~", " "))
    text = re.sub(rf"(?<=[0-9]) (?=\\(?:{'|'.join(GREEK)}))", "", text)  # 2 θ is a product
    for _level in range(_DEPTH):
        text = _HAT.sub(lambda hat: f"{hat[1] or hat[2]}\u0302", _FONT.sub(r"\1", text))
        text = _FRACTION.sub(_fraction, text)
    text = re.sub(r"(?<=[0-9]) ?e\^\{([-+][0-9]{2})\}", r"e\1", text)  # a program's, typeset
    return _COMMAND.sub(_command, text).replace("$", "")


def _vector(matrix: re.Match[str]) -> str:
    entries = (entry.strip() for entry in re.split(r"&|\\\\(?:\[\w+\])?", matrix[1]))
    return f"[{', '.join(filter(None, entries))}]"


def _fraction(found: re.Match[str]) -> str:
    top, bottom = (found[1] or found[2] or "").strip(), (found[3] or found[4] or "").strip()
    top = f"({top})" if re.search(r".[-+/]", top) else top
    bottom = (
        f"({bottom})"
        if re.search(r".[-+/*]|[0-9] ?(?:\(|\\(?:times|cdot|sqrt))", bottom)
        else bottom
    )
    # Digits on either side multiply it, and are no part of its own numbers.
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    return f"{'·' * before.isdecimal()}{top}/{bottom}{'·' * after.isdecimal()}"


def _command(found: re.Match[str]) -> str:
    name, space = found[1] or found[2], found[3] or ""
    if _SIGNS.get(name) in ("∂", "∇", "Δ"):
        space = ""
    return _SIGNS.get(name, f" {name}") + space
