"""Tables about items: their titles, or a list of those to exclude."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nichelib.errors import NichelibError, listed
from nichelib.ratings.ids import locate
from nichelib.ratings.matrix import Ratings
from nichelib.ratings.reading.names import USUAL, called, named
from nichelib.ratings.reading.options import Options
from nichelib.ratings.reading.questions import Log, blaming
from nichelib.ratings.reading.roles import Assignment, could_be_opinion
from nichelib.ratings.reading.table import Source
from nichelib.ratings.reading.values import Column, text

ITEM = "|".join([*USUAL["item"], "id"])
NAME_OF_A_THING = "(?!.*(status|state|stock)).*name"  #: such as supplier_name; it bars no item
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def is_header(row: list[str]) -> bool:
    """Whether a row names the items' column. "Film" may be an id, so that needs a second name."""
    is_outright = any(
        called(name, "item|.*id|sku|asin|isbn") and called(name, ITEM) for name in row
    )
    is_usual = [called(name, ITEM) or bool(named([name], "title")) for name in row]
    return not row[0].isdecimal() and (is_outright or sum(is_usual) > 1)


def item_table(source: Source, separator: str | None = None) -> tuple[Column, list[Column]]:
    """A table about items: its column of ids, and its other columns."""
    head = source.head(separator, None)
    # Below the first line, a lone name may be an id, with others above it.
    headers = (
        line for line, row in head.items() if is_header(row) and (line == min(head) or len(row) > 1)
    )
    header = next(headers, 0)
    options = Options(separator=separator, header_line=header)
    table = source.table(options, Log(options))
    free = Assignment(table, options).free
    names = [column.name for column in free]
    by_name = [at for at in named(names, "item") if not named([names[at]], "title")]
    found = (
        by_name
        or [at for at, name in enumerate(names) if called(name, "id")]
        or named(names, "item")
    )
    if not table.has_names or len(free) == 1:
        found = [0]
    if len(found) != 1 or not free:
        raise NichelibError(f"cannot tell which column holds the item. Name it item. {table}")
    ids = free.pop(found[0])
    return ids, free


def title_column(columns: list[Column], ids: Column) -> Column | None:
    """The column with a title's name in which each item has one value."""
    could = [one for one in columns if ids.is_unique or one.belongs_to(ids)]
    found = named([column.name for column in could], "title")
    return could[found[0]] if found else None


def titles_in(ids: Column, titles: Column) -> dict[Any, str]:
    pairs = zip(text(ids.cells), text(titles.cells), strict=True)
    return {item: title for item, title in pairs if title}


def read_titles(source: Any) -> dict[Any, str]:
    """Item id to title, from a mapping, a DataFrame, or a file such as MovieLens's movies.csv."""
    if isinstance(source, Mapping | pd.Series):
        return {item: str(title) for item, title in source.items() if pd.notna(title)}
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise NichelibError(f"titles must be a file or a mapping, not {type(source).__name__}.")
    with blaming("DataFrame" if isinstance(source, pd.DataFrame) else str(source)):
        ids, others = item_table(Source(source))
        by_name = [others[at] for at in named([column.name for column in others], "title")]
        words = [one for one in others if one.is_filled and not one.is_mostly_numbers]
        if not (found := by_name or words):
            raise NichelibError("found no titles. Give a column of item ids and one named title.")
        return titles_in(ids, found[0])


def with_titles(data: Ratings, source: Any) -> Ratings:
    """The ratings, with these titles for their items."""
    given = read_titles(source)
    ids, names = pd.Index(list(given)), list(given.values())
    places = zip(data.items, locate(ids, data.items), strict=True)
    titles = {item: names[at] for item, at in places if at >= 0}
    if not titles:
        raise NichelibError(
            f"The titles fit none of the items. Their ids look like {ids[:3].tolist()}, "
            f"and those of the ratings like {data.items[:3].tolist()}."
        )
    without = len(data.items) - len(titles)
    notes = [f"items with no title: {without:,}"] if without else []
    return replace(data, titles=titles, notes=(*data.notes, *notes))


def read_ids(path: str | os.PathLike[str] | pd.DataFrame) -> list[str]:
    """The item ids in a file or a DataFrame: one on each line, or a table's column of items."""
    source = Source(path)
    with blaming(str(path) if source.is_file else "DataFrame"):
        if source.is_file and not source.content.removeprefix(BYTE_ORDER_MARK).strip():
            return []
        # With no header, a comma or a space may be part of an id.
        lines = source.head("tab", None).values()
        fields = (re.split("[,;|]", line[0]) for line in lines)
        is_table = any(len(row) > 1 and is_header(row) for row in fields)
        ids, others = item_table(source, None if is_table else "tab")
        if named([column.name for column in others], "user"):
            raise NichelibError("it has a column of users. Give only the items, for everyone.")
        others = [column for column in others if not called(column.name, NAME_OF_A_THING)]
        for column in filter(could_be_opinion, others):
            raise NichelibError(
                f"column {column!r} ({column.examples()}) may say which rows count. Keep only the "
                "rows to exclude, and only their column of items."
            )
        return [item for item in ids.words if item]


def excluded_columns(train: Ratings, given: Any) -> np.ndarray:
    """The columns of the items to exclude. An item that the ratings lack is never listed anyway.

    But it is an error if no id is in the ratings, or if one is there in another spelling.
    """
    ids = read_ids(given) if isinstance(given, pd.DataFrame | os.PathLike) else listed(given)
    found = locate(train.items, ids)
    unknown = [one for one, column in zip(ids, found, strict=True) if column < 0]
    if unknown:
        known = {loosely(item): item for item in train.items}
        for one in unknown:
            # It may start with an id: up to a separator or, if that has a digit, up to a space.
            starts = re.findall(r"^[^,;|\t]+", str(one)) + re.findall(r"^\S*\d\S*", str(one))
            spellings = (loosely(spelling) for spelling in [one, *starts])
            for meant in (known[spelling] for spelling in spellings if spelling in known):
                raise NichelibError(
                    f"The ratings have no item {one!r} to exclude, but they have {meant!r}. Give "
                    "each id alone, spelt as the ratings spell it."
                )
    if ids and len(unknown) == len(ids):
        raise NichelibError(
            f"No item to exclude is in the ratings. Those given look like {ids[:3]}, and the "
            f"ratings' ids like {train.items[:3].tolist()}."
        )
    return np.unique(found[found >= 0])


def loosely(item: Any) -> str:
    """An id, without what a spreadsheet or a typist may change in it.

    >>> [loosely(item) for item in (" Heat", "007", "745.0", 745)]
    ['heat', '7', '745', '745']
    """
    word = str(item).strip(" '\"").casefold()
    if re.fullmatch(r"\d(\.\d+)?e\+\d\d?", word):
        word = f"{float(word):.0f}"
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", word)
