"""A users × items table, taken apart into the roles of a table of links."""

import numpy as np
import pandas as pd

from nichelib.errors import NichelibError
from nichelib.ratings.reading.names import ends_in_id, named
from nichelib.ratings.reading.options import Options
from nichelib.ratings.reading.questions import Answer, Question
from nichelib.ratings.reading.roles import Roles, column_called
from nichelib.ratings.reading.table import INDEX, Table
from nichelib.ratings.reading.values import Column, answers, numbers, text

BLANK = "|na|nan|n/a|null|-"  #: cells that are never a link


def unpivot(table: Table, options: Options, notes: list[str]) -> Roles:
    """The links in a users × items table. Users and items with no name are numbered from 0."""
    ids = id_column(table, options)
    columns = [column for column in table.columns if column is not ids]
    columns = [one for one in columns if one.is_filled or str(one.name) not in INDEX]
    if not columns:
        raise NichelibError("there are no columns of items in it.")
    index = columns[0].cells.index
    cells = Column(pd.concat([column.cells for column in columns]), "rating")
    is_link = ~is_no_link(cells, options, notes)[cells.codes].reshape(len(columns), len(index))

    rows, places = np.nonzero(is_link.T)
    if not len(rows):
        raise NichelibError("there are no links in it.")
    if empty := np.sum(~is_link.any(axis=0)):
        notes.append(f"rows with no link: {empty:,}")
    headings = [column.name for column in columns]
    across = (
        pd.Series(headings, dtype=object).infer_objects().array[places]
        if table.has_header
        else places
    )
    down = ids.cells.array[rows] if ids else rows
    user, item = (across, down) if ids and named([ids.name], "item") else (down, across)
    parts = {"user": user, "item": item, "rating": cells.cells.array[places * len(index) + rows]}
    return {role: Column(pd.Series(part, index[rows]), role) for role, part in parts.items()}


def id_column(table: Table, options: Options) -> Column | None:
    """The column that names the rows, if there is one. Unless it is given, it is the first."""
    if options.user == "none":
        return None
    if options.user is not None:
        # Its headings may be numbers too, so here a number is always a place.
        by_place = [one for one in table.columns if str(one.number) == str(options.user)]
        if len(found := by_place or column_called(table, options.user)) != 1:
            raise NichelibError(f"there is no column {options.user!r}, or several.")
        return found[0]
    first, *others = table.columns
    is_rating = np.isfinite(first.numbers) | np.isfinite(answers(first))
    is_blank = first.spelt(BLANK)[first.codes]
    largest = max((np.nanmax(one.numbers, initial=0) for one in others), default=0)
    is_unlike_ratings = (~is_rating | (first.numbers > largest)) & ~is_blank
    if is_unlike_ratings.all() and (first.is_unique or not is_rating.any()):
        return first
    if not table.has_header:
        return None
    is_only_word = table.has_names and all(str(one.name).isdecimal() for one in others)
    is_usual = named([first.name], "user") or named([first.name], "item")
    if is_usual or is_only_word or ends_in_id(first.name) or first.name in (*INDEX, "index"):
        return first
    ids = Answer("If it holds the users, give", {"user": 1})
    cells = Answer("If it is an item like the others, give", {"user": "none"})
    raise Question(f"column {first!r} may hold users or ratings.", cells, ids)


def is_no_link(cells: Column, options: Options, notes: list[str]) -> np.ndarray:
    """For each different value, whether it marks a cell with no link."""
    values = numbers(cells.words)
    is_blank = cells.spelt(BLANK)
    yes_or_no = answers(Column(cells.words, ""))
    is_zero = (values == 0) | (yes_or_no == 0)
    if options.no_link is not None:
        mark = text(pd.Series([options.no_link], dtype=object))
        is_same_word = cells.words.str.casefold() == mark[0].casefold()
        is_same_number = values == numbers(mark)[0]
        return is_blank | is_same_word.to_numpy(bool) | is_same_number
    if is_zero.any() and not is_blank.any():
        notes.append("0 means no rating")
        return is_zero

    # A value that is no rating, and is commoner than the blanks, may be the real blank.
    counts = np.bincount(cells.codes)
    is_other_word = np.isnan(values) & (yes_or_no != 1)
    is_no_rating = (is_zero | is_other_word) & ~is_blank
    has_several_values = np.sum(~is_blank) > 1
    is_common = counts > counts[is_blank].sum()
    is_doubtful = is_no_rating & is_common & has_several_values
    if options.implicit:
        is_doubtful |= is_zero  # It would be a like.
    if is_doubtful.any():
        word = cells.words[np.where(is_doubtful, counts, 0).argmax()]
        raise Question(
            f"{word!r} may mean that there is no link.",
            Answer("If so, give", {"no_link": word}),
            Answer("If only blank cells mean that, give", {"no_link": ""}),
        )
    return is_blank
