"""The options that say how to read a table."""

from argparse import ArgumentParser, Namespace

from gdtutor.core.dataset import Dataset
from gdtutor.storage.tables import ReadOptions, read_table


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--skip-rows", type=int, default=0)


def read_data(options: Namespace) -> Dataset:
    return read_table(options.data, ReadOptions(skip_rows=options.skip_rows))
