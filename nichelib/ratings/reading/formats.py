"""From a file to rows. Its first bytes name the format, and one library call reads each."""

import csv
import gzip
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

import chardet
import clevercsv
import pandas as pd
from scipy.io import mmread
from scipy.sparse import coo_array

from nichelib._engine.resources import free_memory
from nichelib.errors import NichelibError, TooLarge
from nichelib.ratings.reading.options import SEPARATORS

#: Each row's line number and its fields.
Rows = Iterator[tuple[int, list[str]]]
#: What a file holds: a table if its format names the columns, a matrix, or a way to get its rows.
Parsed: TypeAlias = pd.DataFrame | coo_array | Callable[[], Rows]

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
WINDOWS = ("cp1252", "cp932", "gb18030", "cp949", "cp1251")
#: Hidden from the separator's finder, which would weigh them as quotes and escapes.
NOT_SYNTAX = re.compile(r'[^\w\s".,;:|+-]')
#: Some databases write a quote inside a quoted id as \", where CSV would double it.
BACKSLASHED = re.compile(r'\\"(?=[^",;|\t\n]|"([,;|\t\n]|$))')
QUOTING = re.compile(r'(^|[,;|\t])"')
HIDDEN = re.compile(r"/$|(^|/)\.[^/]*$")  # in a zip: folders, and what macOS adds
NETFLIX_FILM = re.compile(r"\s*(\d+):\s*")
JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*([\[{"]|-?\d[\d.]*\s*(,|\]\s*$)))')
LONGEST_FIELD = 2**31 - 1  #: Python's own limit is 131,072 characters, which a review can pass
QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def parse(content: bytes, separator: str | None, encoding: str | None) -> tuple[Parsed, list[str]]:
    """What these bytes hold, and any note on it. No id passes through a float."""
    if content[:4] == content[-4:] == b"PAR1":
        return pd.read_parquet(io.BytesIO(content), dtype_backend="numpy_nullable"), []
    if content[:4] == b"PK\3\4":
        sheets = pd.read_excel(
            io.BytesIO(content), None, header=None, dtype=str, na_filter=False, engine="calamine"
        )
        filled = [name for name, sheet in sheets.items() if sheet.size]
        cells = sheets[the_one(filled, "workbook")].to_numpy().tolist()
        return partial(enumerate, cells, 1), []
    if content.startswith(b"%%MatrixMarket"):
        return coo_array(mmread(io.BytesIO(content), spmatrix=False)), []
    if JSON.match(content):
        return from_json(content.decode("utf-8-sig")), []
    found = encoding or encoding_of(content)
    is_guess = not encoding and found.lower() not in UNICODE
    notes = [f"read as {found} (if ids look wrong, give --encoding)"] if is_guess else []
    return text_rows(content, found, separator), notes


def from_json(text: str) -> pd.DataFrame:
    """The table in a list of rows, a row on each line, or an object of columns."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    has_a_row_on_each_line = len(lines) > 1 and lines[0][-1] in "}]" and lines[1][0] in "{["
    table = json.loads(f"[{','.join(lines)}]" if has_a_row_on_each_line else text)
    if isinstance(table, dict) and not any(map(is_nested, table.values())):
        table = [table]
    if isinstance(table, dict):
        is_read = is_object_of_columns(table)
    else:
        kinds = set(map(type, table))
        is_read = len(kinds) == 1 or not kinds & {dict, list}
    if not is_read:
        raise NichelibError(
            "this layout of JSON is not read. Give a list of rows, a row on each line, or an "
            "object of named columns with numbered rows. A row is an object or a list."
        )
    return pd.DataFrame(table, dtype=object).apply(narrowed)


def is_nested(value: Any) -> bool:
    """Whether a value of JSON is an object or a list."""
    return isinstance(value, dict | list)


def is_object_of_columns(table: dict[str, Any]) -> bool:
    """Whether its keys name columns, and the keys within those number the rows."""
    if "data" in table or not all(map(is_nested, table.values())):
        return False
    keyed = [column for column in table.values() if isinstance(column, dict)]
    has_numbered_rows = all(map(str.isdecimal, chain.from_iterable(keyed)))
    has_named_columns = not all(map(str.isdecimal, table))
    return has_numbered_rows and has_named_columns


def narrowed(column: pd.Series) -> pd.Series:
    """A column of Python's objects in a type of their own, if they have one that allows gaps."""
    if pd.api.types.infer_dtype(column) == "mixed-integer-float":  # A float would round long ids.
        return column
    return pd.Series(pd.array(column.to_numpy()), column.index)


def unpack(path: Path) -> bytes:
    """The bytes of a file, or of the ratings inside it if it is a gzip or zip archive."""
    if path.is_dir():
        raise NichelibError("this is a folder. Give the file in it, or join its parts.")
    with path.open("rb") as file:
        stream: Any = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        limit, content, inside = free_memory() // 7, io.BytesIO(), 0
        if file.peek(4)[:4] == b"PK\3\4":
            archive = zipfile.ZipFile(file)
            names = [name for name in archive.namelist() if not HIDDEN.search(name)]
            file.seek(0)
            if "[Content_Types].xml" in names:  # A workbook is a zip too, and is read whole.
                inside = sum(member.file_size for member in archive.infolist())
            else:
                stream = archive.open(the_one(names, "zip"))
        while content.write(stream.read(2**20)):
            if max(content.tell(), inside) > limit:
                raise TooLarge(
                    f"it is over {limit / 1e9:.1f} GB, a seventh of the free memory. "
                    "Keep only the columns that are used, or fewer users."
                )
        return content.getvalue()


def the_one(names: list[str], holder: str) -> str:
    """The only file or sheet, or the only one named as MovieLens or RecBole name ratings."""
    usual = re.compile(r"ratings?(\.\w+)?|u\.data|.*\.inter", re.IGNORECASE)
    found = [name for name in names if usual.fullmatch(PurePosixPath(name).name)] or names
    if len(found) != 1:
        raise NichelibError(f"the {holder} holds {found[:6]}. Save the right one by itself.")
    return found[0]


def encoding_of(content: bytes) -> str:
    """The encoding of some text."""
    if content.isascii() and 0 not in content:
        return "ascii"
    # Lines of plain ASCII read alike in any of these encodings, and would drown the rest.
    telling = b"".join(line for line in io.BytesIO(content) if not line.isascii() or 0 in line)
    # Cyrillic letters come in runs. One that stands alone is an accent, as in "café".
    windows = WINDOWS if re.search(rb"[\xc0-\xff]{3}", telling) else WINDOWS[:-1]
    guess = chardet.detect(telling, max_bytes=len(telling) + 1, include_encodings=UNICODE + windows)
    if not (encoding := guess["encoding"]):
        raise NichelibError("this is not text, Parquet or .xlsx. Save it as CSV.")
    return encoding


def text_rows(content: bytes, encoding: str, separator: str | None) -> Callable[[], Rows]:
    """A way to get the rows of delimited text, or of Netflix's blocks."""
    colons = SEPARATORS["::"]  # A separator must be one character.
    has_quotes = b'"' in content
    has_backslashes = has_quotes and b'\\"' in content

    def lines() -> Iterator[str]:
        found = io.TextIOWrapper(io.BytesIO(content), encoding)
        every = chain([found.readline().removeprefix("\ufeff")], found)
        if not has_backslashes:
            return every
        return (BACKSLASHED.sub('""', line) if QUOTING.search(line) else line for line in every)

    filled = [line for line in islice(lines(), 200) if line.strip()]
    if filled and NETFLIX_FILM.fullmatch(filled[0]):
        return lambda: netflix_rows(lines())
    sample = NOT_SYNTAX.sub("x", "".join(filled)[:20_000].replace("::", colons))
    dialect = clevercsv.Detector().detect(sample, list(SEPARATORS.values()))
    between = SEPARATORS[separator] if separator else getattr(dialect, "delimiter", "") or "\t"
    # In CSV a quote always quotes. Elsewhere it is often just part of a title.
    quoted = between in ",;" or getattr(dialect, "quotechar", "") == '"'

    def rows() -> Rows:
        texts = (one.replace("::", colons) for one in lines()) if between == colons else lines()
        csv.field_size_limit(LONGEST_FIELD)
        quote = '"' if quoted else None
        reader = csv.reader(
            texts, delimiter=between, quotechar=quote, skipinitialspace=True, strict=True
        )
        return numbered(reader, quoted) if has_quotes else enumerate(reader, 1)

    return rows


def numbered(reader: Any, quoted: bool) -> Rows:
    """A reader's rows, with the lines that they start on. A quoted field can run over several."""
    line = 1
    try:
        for row in reader if quoted else map(unquoted, reader):
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise NichelibError(f"line {line} has a stray or unclosed quote ({error}).") from None


def unquoted(row: list[str]) -> list[str]:
    """A row less the quotes that a CSV writer would have put around a field and doubled in it."""
    if '"' not in "".join(row):
        return row
    return [one[1:-1].replace('""', '"') if QUOTED.fullmatch(one) else one for one in row]


def netflix_rows(lines: Iterable[str]) -> Rows:
    for line, text in enumerate(lines, 1):
        if match := NETFLIX_FILM.fullmatch(text):
            film = match[1]
        elif text.strip():
            user, *rest = text.strip().split(",")
            yield line, [user, film, *rest]
