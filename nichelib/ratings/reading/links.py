"""From columns with their roles to `Ratings`. Every row is kept, counted, or asked about."""

from typing import Any

import numpy as np
import pandas as pd

from nichelib.errors import NichelibError, listed
from nichelib.ratings.matrix import one_per_pair
from nichelib.ratings.reading.names import COUNT, called
from nichelib.ratings.reading.options import Options
from nichelib.ratings.reading.questions import SKIP, Answer, Log, Question
from nichelib.ratings.reading.roles import FEW_WORDS, IMPLICIT, Roles, is_liked, liked_offer
from nichelib.ratings.reading.times import NO_TIMES, holds_times, read_times
from nichelib.ratings.reading.values import NUMBER, Column, answers, is_most, numbers, text

TOTAL = "(grand |sub)?totals?:?|sum|all"
NOTHING = r"nan|null|none|n/a|\\N|#N/A|#[A-Z/0]+[!?]"  #: what exports write for a missing number
LIST = "[,;|]"
AS_TEXT = Answer("If the ids are right as they stand, give", {"ids": "text"})
ANY = -np.inf  # as `liked_from`: take the ratings, if there are any, on whatever scale
SUGGESTED = 0.7  #: how far up its scale a rating is offered as the least liked, as 4 is of 1 to 5


class Links:
    """Reads one table's columns, and keeps track of the rows that are left out."""

    def __init__(self, roles: Roles, options: Options, log: Log, is_file: bool) -> None:
        self.roles, self.options, self.log, self.is_file = roles, options, log, is_file
        self.keep = np.ones(len(roles["item"].cells), bool)

    def refuse(self, bad: np.ndarray, column: Column, problem: str, *others: Answer) -> None:
        """Ask about the `bad` rows or, if the caller says so, leave them out."""
        if not (bad := bad & self.keep).any():
            return
        first, count = text(column.cells.iloc[[bad.argmax()]]), int(bad.sum())
        more = f" (and {count - 1:,} more)" if count > 1 else ""
        fault = f"{first.index.name} {first.index[0]}{more}: {problem.format(first.iloc[0][:40])}"
        choices = [*others, SKIP] if is_most(bad) else [SKIP, *others]
        self.log.bad_rows(Question(f"{fault}.", *choices), f"rows left out: {count:,}, at {fault}")
        self.keep &= ~bad

    def read(self) -> dict[str, Any]:
        """The arguments of `Ratings.from_links`."""
        users, items = self.roles["user"], self.roles["item"]
        if isinstance(users.name, str) and users.cells.dtype == items.cells.dtype == "str":
            is_again = [
                (one.words == str(one.name)).to_numpy()[one.codes] for one in (users, items)
            ]
            self.refuse(is_again[0] & is_again[1], users, "the header is repeated")
        links: dict[str, Any] = {"users": self.ids("user"), "items": self.ids("item")}
        values, liked_from = self.ratings()
        times = self.times()
        if not self.keep.any():
            raise NichelibError("; ".join(["there are no links in it", *self.log.notes]) + ".")
        if self.options.liked is not None and values is not None:
            self.keep_first_likes(values, times)

        links |= {"values": None if liked_from is None else values, "times": times}
        if not self.keep.all():
            links = {name: part[self.keep] for name, part in links.items() if part is not None}
        user, item = (links[role].iloc[:1].tolist()[0] for role in ("users", "items"))
        example = f"for example, user {user!r} has item {item!r}"
        if (users.name, items.name) == (1, 2):
            example += " (to swap them, give --user-column 2 --item-column 1, or user=2, item=1)"
        return links | {"liked_from": liked_from, "notes": (example, *self.log.notes)}

    def ids(self, role: str) -> pd.Series:
        """The users or the items. An id is never missing, a float, a list or a total."""
        column = self.roles[role]
        if column.cells.dtype.kind in "iu" and not (self.is_file or column.cells.hasnans):
            return column.cells
        words = column.words
        self.refuse((words == "").to_numpy()[column.codes], column, f"the {role} is missing")
        if self.options.ids == "numbers":
            words = words.str.replace(r"^(\d+)\.0+$", r"\1", regex=True)
        if self.options.ids != "text" and column.cells.dtype.kind not in "iu":
            self.check_ids(role, words)
        is_text = column.cells.dtype == "str"
        ids = words if is_text or self.is_file else column.factors[1]
        # As categories, they need not be looked up again.
        return pd.Series(pd.Categorical(ids).take(column.codes))

    def check_ids(self, role: str, words: pd.Series) -> None:
        """Ask about ids that an export seems to have damaged, or that are no ids at all."""
        column = self.roles[role]

        def spelt(pattern: str) -> np.ndarray:
            return words.str.fullmatch(pattern, case=False).to_numpy(bool)

        def refuse(is_bad: np.ndarray, problem: str, *others: Answer) -> None:
            self.refuse(is_bad[column.codes], column, problem, *others, AS_TEXT)

        refuse(spelt(r"(.*\n)+.*"), "{!r} runs over a line break")
        is_nothing = spelt(NOTHING)
        is_among_numbers = is_most(spelt(NUMBER)[~is_nothing & (words != "")])
        is_whole_float = spelt(r"\d+\.0+")
        if is_among_numbers and (is_whole_float[column.codes] & self.keep).any():
            at = is_whole_float[column.codes].argmax()
            where, word = column.cells.index, words[column.codes[at]]
            as_numbers = Answer("To read it as a whole number, give", {"ids": "numbers"})
            raise Question(
                f"{where.name} {where[at]}: the {role} {word!r} is a float.", as_numbers, AS_TEXT
            )
        refuse(spelt(r"\d([.,]\d+)?E\+\d+") | is_inexact(column), "the id {!r} may lack digits")
        if is_among_numbers:
            refuse(is_nothing, f"the {role} is {{!r}}, among numbers")
            refuse(spelt(r"\d+\.\d+"), f"the {role} {{!r}} is a float")
        refuse(
            are_lists(words), f"{{!r}} is a list, not one {role}. Each link needs a row of its own"
        )
        could_be_sum = self.options.wide | (np.arange(len(words)) == column.codes[-1])
        refuse(could_be_sum & spelt(TOTAL), f"{{!r}} is a sum, not one {role}")
        if alike := words.nunique() - words.str.normalize("NFKC").str.lower().nunique():
            self.log.notes.append(
                f"ids kept apart that differ only in case or Unicode form: {alike:,}"
            )

    def times(self) -> np.ndarray | None:
        if (column := self.roles.get("time")) is None:
            return None
        times = read_times(column, self.options.date_order)
        problem = "the time {!r} cannot be read as a believable date in the column's format"
        self.refuse(~np.isfinite(times), column, problem, NO_TIMES)
        return times

    def ratings(self) -> tuple[np.ndarray | None, float | None]:
        """The ratings, and the least of them that is liked. None if every link is liked."""
        column, least = self.roles.get("rating"), self.options.liked_from
        if self.options.liked is not None:
            return self.events(column)
        if column is None or self.options.implicit:
            return None, None if least == ANY else liked_rule(None, least)
        is_count = called(column.name, COUNT)
        if not is_count and holds_times(column):
            raise Question(f"column {column!r} holds times, and not ratings.")
        values = numbers(column.cells, counts=True) if is_count else column.numbers
        if is_words := column.cells.dtype.kind == "b" or np.isnan(values).all():
            values = answers(column)
        is_unread = ~(np.abs(values) <= np.finfo(np.float32).max)
        are_events = is_words and column.is_filled and len(column.words) <= FEW_WORDS
        others = [liked_offer(column), IMPLICIT] if are_events and is_unread.any() else [IMPLICIT]
        self.refuse(
            is_unread, column, "the rating {!r} is not a number such as 4, 3.5 or 1234", *others
        )
        if is_count:
            self.drop_empty_counts(column, values)
        if not len(kept := values[self.keep]) or (is_count and least is None):
            return None, None
        is_meant = is_words or self.options.rating is not None or called(column.name, "liked?")
        if is_meant and least is None and set(pd.unique(kept)) in ({0, 1}, {-1, 1}):
            self.log.notes.append(f"{column!r} says yes (1) or no")
            return values, 1
        if low := np.count_nonzero(kept <= 0):
            self.log.notes.append(f"ratings of 0 or less, which are links like any other: {low:,}")
        return values, liked_rule(kept, least, f"the values of column {column!r}")

    def drop_empty_counts(self, column: Column, counts: np.ndarray) -> None:
        """A count of 0 is no link, and one below 0 is a bad row."""
        self.refuse(counts < 0, column, "the count {} is negative")
        self.log.notes.append(f"{column!r} is a count")
        if zeros := np.count_nonzero(self.keep & (counts == 0)):
            self.log.notes.append(f"rows with a count of 0, which are not links: {zeros:,}")
            self.keep &= counts != 0

    def events(self, column: Column | None) -> tuple[np.ndarray | None, float | None]:
        """1 for the values that the caller calls liked, and 0 for the others."""
        liked = listed(self.options.liked)
        if self.options.liked_from != ANY:  # One profile need not have every kind of event.
            absent = [one for one in liked if column is None or not is_liked(column, one).any()]
            if absent or column is None:
                offers = [liked_offer(column)] if column else []
                raise Question(f"no row has the value {absent[:1]} of --liked.", *offers)
        if column is None:
            return None, None
        self.log.notes.append(f"column {column!r} says yes (1) for {', '.join(map(str, liked))}")
        return is_liked(column, liked)[column.codes].astype(float), 1

    def keep_first_likes(self, liked: np.ndarray, times: np.ndarray | None) -> None:
        """Of one user's events on one item, keep the first that is liked, or else the first."""
        users, items = self.roles["user"], self.roles["item"]
        rows = np.flatnonzero(self.keep)
        pairs = users.codes[rows].astype(np.int64) * len(items.words) + items.codes[rows]
        keys = [liked[rows]] if times is None else [-times[rows], liked[rows]]
        kept = rows[one_per_pair(pairs, keys)]
        if repeats := len(rows) - len(kept):
            self.log.notes.append(f"repeated pairs merged, keeping the first liked: {repeats:,}")
        self.keep[:] = False
        self.keep[kept] = True


def is_inexact(column: Column) -> np.ndarray:
    """For each different value, whether it is a float too large to hold every digit."""
    values = column.factors[1]
    if values.dtype.kind != "f":
        return np.zeros(len(values), bool)
    sizes = np.abs(values.to_numpy(getattr(values.dtype, "numpy_dtype", values.dtype), na_value=0))
    return np.asarray(~(np.spacing(sizes) <= 1))


def are_lists(words: pd.Series) -> np.ndarray:
    """For each id, whether it is a list: it is in brackets, or other ids have its parts too.

    A title may well hold a comma or a semicolon, so there one shared part is not enough.

    >>> are_lists(pd.Series(["a", "b", "a|c", "a, b", "[1, 2]", "Fly, The", "Fly"])).tolist()
    [False, False, True, True, True, False, False]
    """
    has_parts = words.str.contains(rf"[^,;|]{LIST}[^,;|]|^\[\d*\]$")
    if not has_parts.any():
        return has_parts.to_numpy(bool)
    parts = words[has_parts].str.split(LIST, regex=True).explode().astype("str").str.strip()
    is_id = parts.isin(words[words != ""])
    has_bar = words[has_parts].str.contains("|", regex=False)
    recurs = is_id | parts.duplicated(keep=False)
    if is_most(has_parts) and (recurs.any() if has_bar.all() else is_most(recurs)):
        return has_parts.to_numpy(bool)
    is_list = is_id.groupby(level=0).all() | (has_bar & is_id.groupby(level=0).any())
    is_list |= words[has_parts].str.fullmatch(r"\[.*\]")
    return is_list.reindex(words.index, fill_value=False).to_numpy(bool)


def liked_rule(
    values: np.ndarray | None, least: float | None, what: str = "the values"
) -> float | None:
    """The least liked value, or None if the values say nothing and every link is liked."""
    if values is None:
        if least is None:
            return None
        raise NichelibError("there are no ratings for --liked-from to apply to. Leave it out.")
    low, high = values.min(), values.max()
    if least is None and low == high == 1:
        return None
    if least is None and low >= 0 and 4 <= high <= 5:
        return 4
    if least is not None and np.float32(least) <= np.float32(high):
        return least
    usual = float(values[values >= min(low + SUGGESTED * (high - low), high)].min())
    offer = Answer(
        "Give the least value that means liked, as in",
        {"liked_from": int(usual) if usual % 1 == 0 else usual},
    )
    if least is not None:
        raise Question(f"nothing is liked from {least:g}: the highest value is {high:g}.", offer)
    raise Question(
        f"{what} run from {low:g} to {high:g}, which is not a five-star scale.", offer, IMPLICIT
    )
