"""One plot as PNG or SVG, with its caption and the set-up in small type under it."""

from typing import BinaryIO

from gdtutor.core.language import _
from gdtutor.core.progress import Progress
from gdtutor.export.plots import draw
from gdtutor.export.report import Report
from gdtutor.export.set_up import as_text, set_up_facts
from gdtutor.export.typesetting import picture


def write(report: Report, ending: str, file: BinaryIO, progress: Progress) -> None:
    drawing = draw(report, report.choices.plot, progress)
    facts = (
        _("{label}: {value}", label=label, value=as_text(value)) if label else as_text(value)
        for label, value in set_up_facts(report)
    )
    file.write(picture(drawing, "png" if ending == ".png" else "svg", "  ·  ".join(facts)))
