"""The -o option of `gdtutor run`, and its choices."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gdtutor.core.descent import Descent
from gdtutor.core.experiment import TableStyle


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path)


def table_style(options: Namespace, descent: Descent) -> TableStyle:
    return descent.experiment.style


def check_output(options: Namespace, descent: Descent) -> None:
    """Refuse before the run, so that nobody waits for nothing."""


def write_output(options: Namespace, descent: Descent) -> None:
    raise NotImplementedError
