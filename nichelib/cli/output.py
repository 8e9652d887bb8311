"""How the commands write: messages to standard error, and tables in the format that is named."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from nichelib.errors import NichelibError
from nichelib.output import guarded

SHEET_ROWS = 2**20 - 1
COMPRESSED = (".gz", ".bz2", ".xz", ".zip", ".zst")


def say(message: str) -> None:
    """Tell the user something, away from the results."""
    print(f"nichelib: {message}", file=sys.stderr)


@contextmanager
def saying_logs() -> Iterator[None]:
    """Say whatever the library logs meanwhile."""
    logger, handler = logging.getLogger("nichelib"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("nichelib: %(message)s"))
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def write_text(table: pd.DataFrame, target: Any, separator: str = ",") -> None:
    """UTF-8, with each cell exactly as it is."""
    table.to_csv(target, sep=separator, index=False, lineterminator="\n", encoding="utf-8")


def write_guarded(table: pd.DataFrame, path: Path, separator: str = ",") -> None:
    """A text file, which someone may well open in a spreadsheet."""
    safe = guarded(table)
    write_text(safe, path, separator)
    if not safe.equals(table):
        say(
            "put an apostrophe before each id or title that a spreadsheet would run as a formula. "
            "For the exact text, use standard output or an .xlsx file."
        )


def write_workbook(table: pd.DataFrame, path: Path) -> None:
    """An .xlsx file in which text is typed as text: "007" keeps its zeros, and "=1+1" is not 2."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxFileError

    if len(table) > SHEET_ROWS:
        raise NichelibError(f"{len(table):,} rows do not fit in a spreadsheet. Write a .csv file.")
    book = Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True})
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, table.columns)
    for row, cells in enumerate(table.itertuples(index=False), 1):
        for column, cell in enumerate(cells):
            write = sheet.write_string if isinstance(cell, str) else sheet.write_number
            if write(row, column, cell):
                raise NichelibError("A text is too long for a spreadsheet. Write a .csv file.")
    try:
        book.close()
    except XlsxFileError as error:
        raise NichelibError(f"Cannot write {path.name}: {error}") from error


Writer = Callable[[pd.DataFrame, Path], Any]
TEXT: dict[str, Writer] = {
    ".csv": write_guarded,
    ".txt": write_guarded,
    ".tsv": partial(write_guarded, separator="\t"),
    ".json": partial(pd.DataFrame.to_json, orient="records"),
    ".jsonl": partial(pd.DataFrame.to_json, orient="records", lines=True),
}
BINARY: dict[str, Writer] = {
    ".xlsx": write_workbook,
    ".parquet": partial(pd.DataFrame.to_parquet, index=False),
}


def writer(path: Path) -> Writer:
    """The function that writes the format which the path's suffix names. With none, it is CSV."""
    name, formats = Path(path.name.lower()), TEXT | BINARY
    if name.suffix in COMPRESSED:
        name, formats = Path(name.stem), TEXT
    if (suffix := name.suffix or ".csv") not in formats:
        raise NichelibError(
            f"Cannot write {path.name}. End the name in one of {' '.join(TEXT | BINARY)}. "
            f"The first {len(TEXT)} may be compressed, as in lists.csv.gz."
        )
    return formats[suffix]
