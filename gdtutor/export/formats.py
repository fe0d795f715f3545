"""The formats, by file ending. A writer is imported when it is first used."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from gdtutor.core.errors import UserError
from gdtutor.core.language import N_, _
from gdtutor.core.progress import Progress, unwatched
from gdtutor.export.report import Report
from gdtutor.storage.atomic import atomic_write


@dataclass(frozen=True)
class Format:
    label: str
    module: str


FORMATS = {".csv": Format(N_("CSV table"), "csv_table")}


def export(report: Report, path: Path, progress: Progress = unwatched) -> None:
    """Write the format that the file's ending names. A failure leaves any earlier file whole."""
    if (ending := path.suffix.lower()) not in FORMATS:
        message = _("“{name}” must end in one of: {list}.", name=path.name, list=" ".join(FORMATS))
        raise UserError(message)
    with atomic_write(path) as file:
        import_module(f"gdtutor.export.{FORMATS[ending].module}").write(report, file, progress)
