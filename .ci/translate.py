"""Bring each catalogue up to date with the source, compile it, and list what is left to do.

python .ci/translate.py        every language
python .ci/translate.py de     one language, whose catalogue is started if it has none
"""

import ast
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
TRANSLATIONS = ROOT / "resources" / "translations"
MARKERS = {"_": 1, "N_": 1, "gettext": 1, "ngettext": 2}  # and how many texts each takes


class SteadyCatalog(Catalog):
    """With no dates or versions in its header, the same texts always give the same bytes."""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        kept = ("Language", "Content-Type", "Plural-Forms")
        return [header for header in super().mime_headers if header[0] in kept]


def codes() -> list[str]:
    return sorted(path.name for path in TRANSLATIONS.iterdir() if path.is_dir())


def po_file(code: str) -> Path:
    return TRANSLATIONS / code / "LC_MESSAGES" / "gdtutor.po"


def marked_in(source: str) -> Iterator[Message]:
    """Babel's own extractor overlooks a text that is marked inside an f-string."""
    lines = source.splitlines()
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and (count := MARKERS.get(called_name(call))):
            forms = tuple(
                text.value for text in call.args[:count] if isinstance(text, ast.Constant)
            )
            above = lines[call.lineno - 2].strip()
            notes = [above[2:]] if above.startswith("# Translators:") else []
            if forms:
                yield Message(forms if count > 1 else forms[0], auto_comments=notes)


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def marked_texts() -> list[Message]:
    texts = Catalog()
    for path in sorted((ROOT / "gdtutor").rglob("*.py")):
        for text in marked_in(path.read_text("utf-8")):
            texts[text.id] = text
    return [text for text in texts if text.id]


def read(code: str) -> Catalog:
    if not po_file(code).exists():
        return Catalog(locale=code, header_comment="")
    with po_file(code).open("rb") as file:
        return read_po(file)


def merged(old: Catalog, texts: list[Message]) -> Catalog:
    """Today's texts, with the translations that still have one."""
    new = SteadyCatalog(locale=old.locale, header_comment=old.header_comment, fuzzy=False)
    for text in texts:
        blank = Message(text.id, ("",) * new.num_plurals if text.pluralizable else "")
        known = old.get(text.id)
        if known is None or known.id != text.id:
            known = blank
        message = new.add(
            text.id,
            known.string,
            auto_comments=text.auto_comments,
            user_comments=known.user_comments,
        )
        message.flags = known.flags & {"fuzzy"}
    return new


def wordings(text: str | tuple[str, ...] | list[str]) -> list[str]:
    """A text, or each of its plural forms."""
    return [text] if isinstance(text, str) else list(text)


def unfinished(catalogue: Catalog) -> list[str]:
    return [
        wordings(message.id)[0]
        for message in catalogue
        if message.id and (message.fuzzy or not all(wordings(message.string)))
    ]


def compiled(catalogue: Catalog) -> bytes:
    file = BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def save(code: str, catalogue: Catalog) -> None:
    path = po_file(code)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, sort_output=True)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))


def main() -> int:
    texts, left = marked_texts(), 0
    for code in sys.argv[1:] or codes():
        old = read(code)
        new = merged(old, texts)
        save(code, new)
        for message in old:
            if message.id and message.id not in new:
                print(f"{code}: dropped: {message.id!r}, which was {message.string!r}")
        for text in unfinished(new):
            print(f"{code}: to translate: {text!r}")
            left += 1
    print(f"{len(texts)} texts, {left} to translate.")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
