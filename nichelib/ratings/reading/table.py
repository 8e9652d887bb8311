"""From any source to a table of columns: where the header is, and whether every row fits it."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, islice, zip_longest
from pathlib import Path
from statistics import multimode
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import coo_array, issparse

from nichelib.errors import NichelibError
from nichelib.ratings.reading.formats import Rows, parse, unpack
from nichelib.ratings.reading.names import called, named
from nichelib.ratings.reading.options import Options
from nichelib.ratings.reading.questions import SKIP, Answer, Log, Question
from nichelib.ratings.reading.values import Column

Head = dict[int, list[str]]  #: a file's first filled rows, by line
HEAD = 200  #: rows in which the header is looked for
CHUNK = 4096  #: rows held as Python's strings at a time, which take ten times the room of Arrow's
NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,:/ TZeE+-]*")  # a number or a date
INDEX = "", "Unnamed: 0"  #: the heading that pandas gives its row numbers
ADJACENCY = Answer("If each line lists one user's items, give", {"adjacency": True})


@dataclass
class Table:
    """Some columns, and what was found on the way to them.

    Attributes:
        has_header: whether its columns have headings. If not, they go by their numbers.
        has_names: whether the headings are names. If they only count 0, 1, 2, they are not.
        misfits: the question about rows with too few or too many fields, and a note on them.
    """

    columns: list[Column]
    has_header: bool
    has_names: bool
    notes: list[str] = field(default_factory=list)
    misfits: tuple[Question, str] | None = None

    @classmethod
    def of(cls, frame: pd.DataFrame, **found: Any) -> "Table":
        """A frame's columns. With no header, they go by their numbers."""
        has_header = not isinstance(frame.columns, pd.RangeIndex)
        columns = [
            Column(frame.iloc[:, at], name if has_header else at + 1, at + 1)
            for at, name in enumerate(frame.columns)
        ]
        has_names = any(
            str(each.name) not in INDEX and not str(each.name).isdecimal() for each in columns
        )
        return cls(columns, has_header, has_names, **found)

    def __str__(self) -> str:
        shown = [f"{column!r} ({column.examples()})" for column in self.columns[:12]]
        return f"The columns are {'; '.join(shown)}{'; ...' if len(self.columns) > 12 else '.'}"


class Source:
    """A file, a DataFrame or a sparse matrix. It is parsed once, however often it is read."""

    def __init__(self, given: Any) -> None:
        self.given = given
        self.is_file = not (isinstance(given, pd.DataFrame) or issparse(given))
        self.parsed, self.head, self.rows = (
            cache(self._parsed),
            cache(self._head),
            cache(self._rows),
        )
        self.whole = cache(self._whole)

    @cached_property
    def content(self) -> bytes:
        return unpack(Path(self.given).expanduser())

    def _parsed(self, separator: str | None, encoding: str | None) -> tuple[Any, list[str]]:
        """What the source holds, and the notes on how its text was decoded."""
        if self.is_file:
            return parse(self.content, separator, encoding)
        return coo_array(self.given) if issparse(self.given) else self.given, []

    def _head(self, *layout: str | None) -> Head:
        """The first rows of text or of a workbook. Other sources have none."""
        rows = self.parsed(*layout)[0]
        return head_of(rows()) if callable(rows) else {}

    def _rows(self, header: int, *layout: str | None) -> Table:
        return tabulate(self.parsed(*layout)[0](), self.head(*layout), header)

    def _whole(self, wide: bool, *layout: str | None) -> Table:
        """The table of a source that has no header to find."""
        parsed = self.parsed(*layout)[0]
        if isinstance(parsed, pd.DataFrame):
            return Table.of(flat(parsed, wide))
        return adjacent(parsed()) if callable(parsed) else entries(parsed, first=int(self.is_file))

    def release(self) -> None:
        """Free what was parsed. The caches refer to this source, so Python would not do so soon."""
        vars(self).clear()

    def table(self, options: Options, log: Log) -> Table:
        """The source's table, under these options."""
        layout = options.separator, options.encoding
        if options.adjacency or not (head := self.head(*layout)):
            table = self.whole(options.wide, *layout)
        elif options.header_line is None:
            table = self.rows(find_header(head, options), *layout)
        else:
            table = self.rows(options.header_line, *layout)
        log.notes += [*self.parsed(*layout)[1], *table.notes]
        if table.misfits:
            log.bad_rows(*table.misfits)
        return table


def filled(row: list[str]) -> int:
    """The number of fields, less the empty ones at the end."""
    return max((at + 1 for at, field in enumerate(row) if field.strip()), default=0)


def head_of(rows: Rows) -> Head:
    """The first rows that are not blank."""
    top = islice(((line, row) for line, row in rows if filled(row)), HEAD)
    if not (head := {line: [field.strip() for field in row] for line, row in top}):
        raise NichelibError("the file is empty.")
    return head


def find_header(head: Head, options: Options) -> int:
    """The header's line, or 0 if there is none.

    It can only be the first line with a user's and an item's column, or else the first full one.
    """

    def role_names(line: int, role: str) -> list[str]:
        given = None if str(getattr(options, role)).isdecimal() else getattr(options, role)
        return [head[line][at] for at in named(head[line], role, given)]

    width = max(multimode(map(filled, head.values())))
    full = [line for line in head if filled(head[line]) >= width]
    naming_both = (line for line in head if role_names(line, "user") and role_names(line, "item"))
    line = next(naming_both, full[0])
    row, names = head[line], role_names(line, "user") + role_names(line, "item")
    rest = (head[other] for other in head if other > line and head[other] != row)
    below = [list(filter(None, cells)) for cells in zip_longest(*rest)]

    def recurs(lines: Iterable[int]) -> bool:
        """Whether a field of these lines comes again further down its column, as ids do."""
        pairs = (pair for other in lines for pair in zip(head[other], below, strict=False))
        return any(field in cells for field, cells in pairs)

    question = Question(
        f"line {line}, {','.join(row[:6])}, may be a header.",
        Answer("If it is, give", {"header_line": line}),
        Answer("If it holds ratings, give", {"header_line": 0}),
    )
    links_above = recurs(other for other in full if other < line)
    is_outright = any(called(name, "user|item|.*id") or name == options.user for name in names)
    counting = [str(at) for at in range(len(row))]
    has_corner = not row[0] and (options.wide or row[1:] == counting[:-1])  # as pandas writes
    if is_outright or has_corner:
        if links_above:
            raise question
        return line
    if any(map(NUMERIC.fullmatch, row)):
        could_be_items = options.wide and len({*row} - {"0", ""}) == len(row)
        if could_be_items or row == counting:
            raise question
        return 0
    if links_above or recurs([line]):
        return 0
    is_above_numbers = any(cells and all(map(NUMERIC.fullmatch, cells)) for cells in below)
    if is_above_numbers or role_names(line, "user"):
        return line
    if len(head) > 3 and not re.search(r"\d", "".join(row)):  # Words that never come again.
        raise question
    return 0


def tabulate(rows: Rows, head: Head, header: int) -> Table:
    """The rows below the header as columns of text, indexed by line."""
    if header and header not in head:
        raise NichelibError(f"--header-line must be 0, or one of the first {HEAD} filled lines.")
    shape = [head[header]] if header else list(head.values())
    least, width = max(multimode(map(filled, shape))), max(multimode(map(len, shape)))
    lines, chunks, misfits, problem = array("q"), [], 0, ""
    first_rows = [(line, row) for line, row in islice(rows, header) if line > header]
    rows = chain(first_rows, rows)
    for first in rows:
        cells: list[str] = []
        for line, row in chain([first], islice(rows, CHUNK)):
            if len(row) != width:
                if filled(row) and (len(row) < least or filled(row) > width):
                    misfits += 1
                    problem = (
                        problem or f"line {line}: expected {least} fields but found {len(row)}"
                    )
                    continue
                row = (row + [""] * width)[:width]
            lines.append(line)
            cells += row
        chunk = pc.utf8_trim_whitespace(pa.array(cells, pa.large_string()))
        chunks.append([chunk.take(np.arange(at, len(cells), width)) for at in range(width)])
    columns = [pa.chunked_array([one[at] for one in chunks], "large_string") for at in range(width)]
    frame = pd.concat([pd.Series(column, dtype="str") for column in columns], axis=1)
    frame.index = pd.Index(np.asarray(lines), name="line")
    is_filled = np.logical_or.reduce([pc.not_equal(column, "") for column in columns])
    frame = frame if is_filled.all() else frame[is_filled]
    table = Table.of(frame.set_axis(head[header] if header else pd.RangeIndex(width), axis=1))
    if above := sum(line < header for line in head):
        table.notes.append(f"lines skipped above the header on line {header}: {above}")
    if misfits:
        answers = [SKIP] if header else [SKIP, ADJACENCY]
        if misfits > len(frame) / 4:  # These are too many to be accidents.
            answers.reverse()
        question = Question(
            f"{problem}. Put quotes around any field that holds the separator.", *answers
        )
        table.misfits = question, f"rows left out, as they do not have {least} fields: {misfits:,}"
    return table


def adjacent(rows: Rows) -> Table:
    """One row for each link, from rows of a user followed by that user's items."""
    lines, users, items, alone = array("q"), [], [], 0
    for line, row in rows:
        linked = [field.strip() for field in row[1:] if field.strip()]
        alone += filled(row[:1]) and not linked
        lines.extend([line] * len(linked))
        users += [field.strip() for field in row[:1]] * len(linked)
        items += linked
    frame = pd.DataFrame({"user": users, "item": items}, pd.Index(np.asarray(lines), name="line"))
    return Table.of(frame, notes=[f"lines with a user and no item: {alone:,}"] if alone else [])


def entries(matrix: coo_array, first: int) -> Table:
    """One row for each entry of a matrix, whose rows and columns count from `first`."""
    is_link = matrix.data != 0
    users, items = matrix.row[is_link] + first, matrix.col[is_link] + first
    frame = pd.DataFrame({"user": users, "item": items, "rating": matrix.data[is_link]})
    zeros = np.sum(~is_link)
    notes = [f"stored zeros, which are not links: {zeros:,}"] if zeros else []
    return Table.of(frame.set_axis(pd.Index(users, name="row")), notes=notes)


def flat(frame: pd.DataFrame, wide: bool = False) -> pd.DataFrame:
    """The table with its rows numbered from 1. An index that holds ids becomes columns."""
    frame = frame.set_axis(frame.columns.get_level_values(-1), axis=1) if wide else frame
    unused = any(frame.index.names) and not set(frame.index.names) <= set(frame.columns)
    if unused or (wide and not isinstance(frame.index, pd.RangeIndex)):
        frame = frame.reset_index(allow_duplicates=True)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))
