"""`load`: the one way in for ratings."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.sparse import issparse

from nichelib.errors import NichelibError, check_number, listed
from nichelib.ratings.matrix import Ratings
from nichelib.ratings.named import NAMES, load_named
from nichelib.ratings.reading.items import title_column, titles_in, with_titles
from nichelib.ratings.reading.links import ANY, Links, liked_rule
from nichelib.ratings.reading.options import CHOICES, Options, flag
from nichelib.ratings.reading.questions import Log, asking_once, blaming
from nichelib.ratings.reading.roles import assign
from nichelib.ratings.reading.table import Source
from nichelib.ratings.reading.wide import unpivot

FOR_FILES = {"adjacency", "header_line", "separator", "encoding"}
CLASHES = {
    "implicit": {"rating", "liked_from", "liked"},
    "liked": {"liked_from"},
    "adjacency": {"user", "item", "rating", "time", "liked_from", "liked", "wide", "header_line"},
    "wide": {"item", "rating", "time"},
}


def load(
    source: Any,
    *,
    user: str | int | None = None,
    item: str | int | None = None,
    rating: str | int | None = None,
    time: str | int | None = None,
    liked_from: float | None = None,
    liked: Sequence[Any] | str | None = None,
    implicit: bool = False,
    adjacency: bool = False,
    wide: bool = False,
    no_link: str | float | None = None,
    skip_bad_rows: bool = False,
    date_order: str | None = None,
    ids: str | None = None,
    header_line: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    titles: Mapping[Any, str] | str | os.PathLike[str] | pd.DataFrame | bool | None = None,
) -> Ratings:
    """Ratings from a named set, a file, a DataFrame or a SciPy sparse matrix (users × items).

    Print the result to see what was read. If anything is unclear, one error lists every question,
    with the options that answer it.

    Args:
        source: a named set such as "ml-100k" or "sample", a path, or the data itself.
        user: the users' column, by name or by number from 1, if its name is not a usual one.
        item: the items' column, likewise.
        rating: the ratings' column, likewise.
        time: the times' column, likewise, or "none" to do without times.
        liked_from: the least value that means liked. Needed unless the scale is five stars.
        liked: in a log of events, the values that mean liked, such as ["purchase"]. The other rows
            are seen, and not liked.
        implicit: ignore the values, and count every link as liked.
        adjacency: each line of the file is a user followed by that user's items.
        wide: each row is a user, and each column an item.
        no_link: with `wide`, the value that marks a cell with no link, besides a blank.
        skip_bad_rows: leave out the rows that would be an error, and count them.
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/2024.
        ids: "text" takes ids as they stand, and "numbers" reads 7.0 as 7.
        header_line: the header's line number, or 0 if there is none.
        separator: ",", ";", "tab", "|", "space" or "::", if it is not found rightly.
        encoding: the file's encoding, if it is not found rightly.
        titles: a file or table with the items' ids and titles, a mapping from one to the other, or
            True for those in the ratings themselves.

    >>> load(pd.DataFrame({"userId": [1, 1, 2], "movieId": [7, 9, 7], "stars": [4.5, 2, 5]}))
    DataFrame: 2 users, 2 items, 3 links; liked: rated 4 and up; for example, user 1 has item 7
    """
    options = Options(**{key: value for key, value in locals().items() if hasattr(Options, key)})
    if isinstance(source, str) and source in NAMES:
        source = load_named(source)
    with blaming(name := name_of(source)):
        data = read(source, options, wants_titles=titles is True)
    if not isinstance(source, Ratings):
        data = replace(data, name=Path(name).name)
    if titles is True and not data.titles:
        raise NichelibError(f"{data.name} has no titles of its own. Give --titles a file.")
    return data if titles is None or isinstance(titles, bool) else with_titles(data, titles)


def unjudged(source: Any, options: Options | None = None) -> Ratings:
    """New profiles: a few ratings on whatever scale, perhaps with no column of users."""
    with blaming(name_of(source)):
        return read(source, replace(options or Options(), liked_from=None), is_profiles=True)


def name_of(source: Any) -> str:
    """What to call `source` in messages. It must be something that `load` reads."""
    if isinstance(source, Ratings | pd.DataFrame):
        return source.name if isinstance(source, Ratings) else "DataFrame"
    if issparse(source) and source.ndim == 2:
        return "matrix"
    if not isinstance(source, str | os.PathLike):
        raise NichelibError(
            f"Cannot load a {type(source).__name__}. Give a named set, a path, "
            "a DataFrame or a two-dimensional SciPy sparse matrix."
        )
    if not os.path.exists(os.path.expanduser(source)):
        raise NichelibError(
            f"There is no file or data set {str(source)!r}. "
            f"Check the path, or choose from {', '.join(NAMES)}."
        )
    return str(source)


def check(options: Options, source: Any) -> None:
    """Refuse options that contradict each other, or that would have no effect on this source."""
    given = set(options.given())
    given -= {"time"} if options.time == "none" else set()
    usable = given - FOR_FILES if isinstance(source, pd.DataFrame) else {"liked_from", "implicit"}
    if (idle := given - usable) and not isinstance(source, str | os.PathLike):
        raise NichelibError(f"{flag(min(idle))} does not apply to it. Leave it out.")
    for option in sorted(given):
        if clash := given & CLASHES.get(option, set()):
            raise NichelibError(f"give {flag(option)} or {flag(min(clash))}, not both.")
        if option in CHOICES and getattr(options, option) not in CHOICES[option]:
            raise NichelibError(f"{flag(option)} must be one of {list(CHOICES[option])}.")
    if "no_link" in given and not options.wide:
        raise NichelibError("--no-link is for a users × items table. Give --wide too.")
    if "liked" in given and not listed(options.liked):
        raise NichelibError("--liked needs at least one value.")
    if "liked_from" in given:
        check_number("--liked-from", options.liked_from)


def read(
    given: Any, options: Options, is_profiles: bool = False, wants_titles: bool = False
) -> Ratings:
    """The ratings in any source, or one error with every open question."""
    source = None if isinstance(given, Ratings) else Source(given)

    def attempt(options: Options, log: Log) -> Any:
        """All that can go wrong, under these options. It gives the arguments of `from_links`."""
        if not is_profiles:
            check(options, given)
        if source is None:
            return reread(given, options)
        if is_profiles and not options.implicit:
            options = replace(options, liked_from=ANY)
        elif isinstance(given, pd.DataFrame):
            options = with_rule(given, options)
        table = source.table(options, log)
        if not (table.columns and len(table.columns[0].cells)):
            raise NichelibError("there are no ratings in it.")
        if options.wide:
            roles = unpivot(table, options, log.notes)
        else:
            roles = assign(table, options, log.notes, may_be_one_person=is_profiles)
        links = Links(roles, options, log, source.is_file).read()
        others = [column for column in table.columns if column not in roles.values()]
        if wants_titles and not options.wide and (titles := title_column(others, roles["item"])):
            links["titles"] = titles_in(roles["item"], titles)
        return links

    def about(options: Options) -> str:
        options = replace(options, skip_bad_rows=True)
        with suppress(NichelibError):
            return str(source.table(options, Log(options))) if source else ""
        return ""

    found = asking_once(attempt, options, about)
    if source is None:
        return found  # type: ignore[no-any-return]
    source.release()
    titles = found.pop("titles", None)
    data = Ratings.from_links(**found)
    if issparse(given):  # Its empty rows and columns stay.
        data = data.among(*map(pd.RangeIndex, given.shape))
    return with_titles(data, titles) if titles else data


def with_rule(frame: pd.DataFrame, options: Options) -> Options:
    """The options, with the rule for "liked" that `Ratings.to_frame` left on its table."""
    least, low, high = frame.attrs.get("liked", (None, 0, 0))
    if options.given().keys() & {"implicit", "rating", "liked_from", "liked"}:
        return options
    unchanged = "rating" in frame and least is not None and frame["rating"].between(low, high).all()
    return replace(options, liked_from=least) if unchanged else options


def reread(data: Ratings, options: Options) -> Ratings:
    """The same links, under the caller's rule for "liked"."""
    data = replace(data, times=None) if options.time == "none" else data
    if options.implicit:
        return replace(data, matrix=data.links, liked_from=None)
    if options.liked_from is None:
        return data
    values = None if data.liked_from is None else data.matrix.data
    return replace(data, liked_from=liked_rule(values, options.liked_from))
