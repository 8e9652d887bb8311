"""Which column is which. A role goes to the one column whose name and contents both fit it."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nichelib.errors import NichelibError, listed
from nichelib.ratings.reading import names
from nichelib.ratings.reading.names import called, ends_in_id, named
from nichelib.ratings.reading.options import ROLES, SEPARATORS, Options
from nichelib.ratings.reading.questions import Answer, Question
from nichelib.ratings.reading.table import ADJACENCY, INDEX, Table
from nichelib.ratings.reading.times import NO_TIMES, holds_clocks, holds_dates, holds_times
from nichelib.ratings.reading.values import NO, NUMBER, YES, Column, answers, is_most, numbers, text

Roles = dict[str, Column]
WIDE = Answer("If each row is a user and each column an item, give", {"wide": True})
IMPLICIT = Answer("If it holds no opinions, count every link as liked with", {"implicit": True})
FEW_WORDS = 20  #: a column with more different words is free text, and no scale of opinions
FEW_KINDS = 5  #: and under a name such as status_code, one with more holds ids
MOST_OFFERED = 3  #: columns offered for one role. The error shows them all.
SAMPLE_COLUMNS = 20  #: so many show whether a table could be users × items
MOST_UNNAMED = 8  #: a table of links with no header has no more columns
#: These two only choose the values that a question suggests.
USUALLY_LIKED = "purchase|buy|bought|order|paid|transact|cart|fav|^like"
NEVER_LIKED = "remove|cancel|refund|return|dislike|skip|hate"


class Assignment:
    """Gives a table's columns their roles, one after the other."""

    def __init__(self, table: Table, options: Options, is_profiles: bool = False) -> None:
        self.table, self.options, self.is_profiles = table, options, is_profiles
        self.roles: Roles = {}
        # A column that only counts the rows has no role, unless the caller gives it one.
        self.free = [column for column in table.columns if not is_index(column, table)]
        self.places = list(self.free)

    def take(self, role: str, column: Column) -> None:
        self.roles[role] = column
        self.free = [other for other in self.free if other is not column]

    def take_given(self) -> None:
        """The columns that the caller has named or numbered."""
        for role in ROLES:
            given = getattr(self.options, role)
            if given is None or (role in ("user", "time") and given == "none"):
                continue
            found = column_called(self.table, given)
            if len(found) != 1 or found[0] in self.roles.values():
                problem = (
                    f"{given!r} is not one column of its own"
                    if found
                    else f"there is no column {given!r}"
                )
                raise Question(f"{problem}.", *self.offers(role, found or self.likeliest(role)))
            self.take(role, found[0])

    def usual(self, role: str) -> list[Column]:
        """The free columns with the best of the role's usual names."""
        return [self.free[at] for at in named([column.name for column in self.free], role)]

    def likeliest(self, role: str) -> list[Column]:
        """The free columns that could have a role: first by its usual names, then any with ids."""
        could = [column for column in self.free if column.is_filled]
        if role in ("user", "item"):
            others = [*self.usual("rating"), *self.usual("item" if role == "user" else "user")]
            others += [column for column in could if called(column.name, names.OPINION)]
            could = [column for column in could if column not in others and not holds_dates(column)]
        likely = names.LIKELY.get(role, "")
        could.sort(key=lambda one: (called(one.name, likely), ends_in_id(one.name)), reverse=True)
        return self.usual(role) or could

    def offers(self, role: str, columns: list[Column]) -> list[Answer]:
        """An answer for each column that could have the role."""
        offered = columns[:MOST_OFFERED]
        return [Answer(f"If it is {one!r}, give", {role: self.key(one)}) for one in offered]

    def key(self, column: Column) -> Any:
        """What the caller types for a column: its name if that is its own, or else its number."""
        is_own = column.name != "" and column_called(self.table, column.name) == [column]
        return column.name if is_own and column.name != "none" else column.number

    def take_ids(self, role: str) -> None:
        """The users or the items: by a usual name or, with no header, by their place."""
        if role in self.roles:
            return
        place = ROLES.index(role)
        found = self.usual(role) if self.table.has_names else self.places[place : place + 1]
        if len(found) == 1 and found[0] in self.free and not holds_dates(found[0]):
            return self.take(role, found[0])
        problem = f"cannot tell which column holds the {role}."
        if len(found) == 1 and holds_dates(found[0]):
            problem += f" Column {found[0]!r} holds dates."
        could = [column for column in self.likeliest(role) if not holds_dates(column)]
        if role == "user" and self.is_one_person():
            raise NichelibError(
                "it has no column of users, and looks like one person's ratings. Fit on many "
                "people's, and give this file as --profiles."
            )
        if role == "user" and self.is_profiles and self.table.has_names:
            one_person = Answer("Name it user. If it is one person's, give", {"user": "none"})
            raise Question(problem, one_person)
        offers = self.offers(role, could)
        if self.table.has_names and not found:
            if has_numbered_items(self.table):
                offers.insert(0, WIDE)
            elif could_be_wide(self.table):
                offers.append(WIDE)
        raise Question(problem, *offers)

    def is_one_person(self) -> bool:
        """Whether it names items, each once, and has no column that could hold users."""
        items = [self.roles["item"]] if "item" in self.roles else self.usual("item")
        if "user" in self.roles:
            return False
        if len(items) != 1 or not items[0].is_unique or has_numbered_items(self.table):
            return False
        others = self.likeliest("user")
        return not self.usual("user") and all(called(one.name, names.FACT) for one in others)

    def take_time(self) -> None:
        """The one column of times that varies within users and within items."""
        if self.options.time is not None:
            return
        ids = self.roles["user"], self.roles["item"]
        could = [column for column in self.free if self.could_be_time(column)]
        # Beside a real date, small numbers under "time" are more likely to be durations.
        could = [one for one in could if holds_times(one) or not called(one.name, "time")] or could
        # An item's date is never a link's. A user's may be, if each came only once.
        could = [one for one in could if not one.belongs_to(ids[1])] or could
        could = [could[at] for at in named([one.name for one in could], "time")] or could
        plain = [] if any(one.belongs_to(each) for one in could for each in ids) else could
        if len(plain) == 1:
            return self.take("time", plain[0])
        if doubtful := plain or [one for one in could if len(one.words) > 1]:
            problem = "cannot tell which column says when each link was made."
            if not plain:
                problem += " One never varies for a user, or for an item."
            raise Question(problem, *self.offers("time", doubtful), NO_TIMES)

    def could_be_time(self, column: Column) -> bool:
        """Whether both its name and its contents could be those of the time of a link."""
        if called(column.name, names.OTHER_DATE) or not column.is_filled:
            return False
        if called(column.name, "time"):
            return holds_dates(column) or column.is_mostly_numbers
        if named([column.name], "time") or holds_dates(column):
            return True
        return holds_times(column) and (not self.table.has_names or called(column.name, names.WHEN))

    def take_rating(self) -> None:
        """The one column that says which links are liked, unless another could say so too."""
        if "rating" in self.roles or self.options.implicit:
            return
        if self.options.liked is not None:
            return self.take_events()
        if self.table.has_names:
            found = self.usual("rating")
        else:
            found = [one for one in self.free if one in self.places[2:] and one.is_filled][:1]
            if "time" in self.roles:  # The rating's place is before the time's.
                found = [one for one in found if one.number < self.roles["time"].number]
        rivals = [one for one in self.free if one not in found and could_be_opinion(one)]
        if len(found) == 1 and (not rivals or self.is_plain_rating(found[0])):
            return self.take("rating", found[0])
        could = sorted(found + rivals, key=says_opinions, reverse=True)
        if could:
            offers = map(self.rating_offer, could[:MOST_OFFERED])
            raise Question(f"column {could[0]!r} may hold ratings.", *offers, IMPLICIT)

    def is_plain_rating(self, column: Column) -> bool:
        """Whether a column is the rating beside any other: by its name, and as no item's mean."""
        has_the_name = called(column.name, names.RATING) or not self.table.has_names
        is_all_ones = column.words.tolist() == ["1"]
        return has_the_name and not (is_all_ones or column.belongs_to(self.roles["item"]))

    def rating_offer(self, column: Column) -> Answer:
        """The answer that makes a column the rating."""
        if column.is_mostly_numbers or column.spelt(f"|{YES}|{NO}").all():
            when = f"If yes or a high value in {column!r} means liked, give"
            return Answer(when, {"rating": self.key(column)})
        return liked_offer(column)

    def take_events(self) -> None:
        """The one column that holds the values which the caller calls liked."""
        found = [column for column in self.free if is_liked(column, self.options.liked).any()]
        if len(found) == 1:
            return self.take("rating", found[0])
        if found:
            problem = "cannot tell which column --liked is about."
            raise Question(problem, *self.offers("rating", found))
        could = list(filter(could_be_opinion, self.free))
        if could:  # Reading it will name the values that it has.
            self.take("rating", max(could, key=says_opinions))

    def check_places(self) -> None:
        """With no header the user and the item come first. Ask if the columns do not look it."""
        columns = self.places
        if len(columns) < 2:
            tries = (Answer("If they have, give", {"separator": each}) for each in SEPARATORS)
            raise Question("found no columns. Each line needs a user and an item.", *tries)
        if self.options.user is not None or self.options.item is not None:
            return
        first, second, *rest = (column.number for column in columns)
        as_placed = Answer("If each row is one link, give", {"user": first, "item": second})
        is_small = (one.sample[1:].str.fullmatch(r"(\d|10)([.,]\d+)?").all() for one in columns[1:])
        is_grid = len(columns) > 3 and len(columns[0].cells) > 1 and all(is_small)
        if is_grid or len(columns) > MOST_UNNAMED:
            problem = f"there are {len(columns):,} columns and no header."
            raise Question(problem, WIDE, as_placed, ADJACENCY)
        if not self.options.separator and is_most(
            columns[0].sample.str.fullmatch(r"\S+\s+\S+\s+\d")
        ):
            problem = f"{columns[0].sample.iloc[0]!r} may be three fields and a decimal comma."
            spaces = Answer("If so, give", {"separator": "space"})
            raise Question(problem, spaces, as_placed)
        if rest and first == 1 and counts_rows(columns[0]):
            raise Question(
                "column 1 has another number in every row.",
                Answer("If it only counts the rows, give", {"user": second, "item": rest[0]}),
                Answer("If it holds the users, give", {"user": first}),
            )


def assign(table: Table, options: Options, notes: list[str], may_be_one_person: bool) -> Roles:
    """The roles in a table of links."""
    assignment = Assignment(with_times_of_day(table), options, may_be_one_person)
    assignment.take_given()
    if not table.has_names:
        assignment.check_places()
    if options.user == "none" and (not may_be_one_person or assignment.usual("user")):
        raise NichelibError("--user-column none is for one person's profile, with no such column.")
    if may_be_one_person and (options.user == "none" or assignment.is_one_person()):
        assignment.take("user", Column(pd.Series("profile", table.columns[0].cells.index), "user"))
    assignment.take_ids("user")
    assignment.take_ids("item")
    assignment.take_time()
    assignment.take_rating()

    roles = {role: assignment.roles[role] for role in ROLES if role in assignment.roles}
    unused = [one for one in assignment.free if one.is_filled or table.has_names]
    if (
        unused
        or not table.has_names
        or ("time" in roles and not named([roles["time"].name], "time"))
    ):
        places = ", ".join(f"column {column!r} is the {role}" for role, column in roles.items())
        notes.append(places if table.has_names else f"no header: {places}")
    if unused:
        more = ", ..." if len(unused) > MOST_UNNAMED else ""
        notes.append(f"columns not used: {', '.join(map(repr, unused[:MOST_UNNAMED]))}{more}")
    return roles


def with_times_of_day(table: Table) -> Table:
    """The table with its column of days joined to the times of day beside it, if it has both."""
    clocks = [one for one in table.columns if called(one.name, r"time|\d+") and holds_clocks(one)]
    if len(clocks) != 1:
        return table
    for column in table.columns:
        if abs(column.number - clocks[0].number) > 1:
            continue
        if not holds_dates(column) or called(column.name, names.OTHER_DATE):
            continue
        days = text(column.cells).str.removesuffix(" 00:00:00")
        if not days.str.contains(":").any():
            joined = Column(days + " " + text(clocks[0].cells), column.name, column.number)
            others = [one for one in table.columns if one is not clocks[0]]
            return replace(table, columns=[joined if one is column else one for one in others])
    return table


def column_called(table: Table, given: Any) -> list[Column]:
    """The columns that have this name, or else this number."""
    headings = [column.name if table.has_names else "" for column in table.columns]
    found = [table.columns[at] for at in named(headings, "", given)]
    return found or [column for column in table.columns if str(column.number) == str(given)]


def has_numbered_items(table: Table) -> bool:
    """Whether its headings end in a number, as those of a users × items table mostly do."""
    return str(table.columns[-1].name).isdecimal()


def could_be_wide(table: Table) -> bool:
    """Whether its rows mostly start with different ids, and go on with ratings."""
    first, *others = table.columns
    rating = f"{NUMBER}|{YES}|{NO}"
    cells = (column.sample for column in others[:SAMPLE_COLUMNS])
    has_ratings = [sample.str.fullmatch(rating, case=False).any() for sample in cells]
    return 2 * len(first.words) > len(first.cells) and is_most(has_ratings)


def is_index(column: Column, table: Table) -> bool:
    """Whether it is the column of row numbers that pandas saves."""
    is_unnamed = column.number == 1 and column.name in INDEX
    return is_unnamed and (not table.has_names or counts_rows(column))


def counts_rows(column: Column) -> bool:
    """Whether these are whole numbers, all different, and either many or counting up from 0."""
    values = numbers(column.sample)
    if not ((np.floor(values) == values).all() and len(set(values)) == len(values)):
        return False
    is_from_zero = values.tolist() == list(range(max(2, len(values))))
    return is_from_zero or (len(values) >= 10 and column.is_unique)


def could_be_opinion(column: Column) -> bool:
    """Whether it could say which links are liked: by its name, or as numbers or a few words."""
    if not column.is_filled or holds_dates(column) or holds_clocks(column):
        return False
    if called(column.name, names.OPINION):
        return not (
            holds_times(column) or (ends_in_id(column.name) and len(column.words) > FEW_WORDS)
        )
    if len(column.words) <= FEW_WORDS and {0, 1} <= set(answers(Column(column.words, ""))):
        return True
    if called(column.name, names.FACT) or holds_times(column):
        return False
    if (
        ends_in_id(column.name)
        or called(column.name, ".*name")
        or (column.number == 1 and counts_rows(column))
    ):
        # It holds ids, unless it repeats a few values that no ids have, as like and skip, or -1.
        is_few = 1 < len(column.words) <= FEW_KINDS and not column.is_unique
        return is_few and not (numbers(column.words) > 0).all()
    return len(column.words) > 1 and (column.is_mostly_numbers or len(column.words) <= FEW_WORDS)


def says_opinions(column: Column) -> bool:
    """Whether its name or its words are those of opinions, which makes it the first to offer."""
    is_event = len(column.words) <= FEW_WORDS and column.spelt(f".*({USUALLY_LIKED}).*").any()
    return called(column.name, names.OPINION) or bool(is_event)


def is_liked(column: Column, liked: Any) -> np.ndarray:
    """For each of a column's `words`, whether it is one of those that mean liked, in any case."""
    wanted = text(pd.Series(listed(liked), dtype=object)).str.casefold()
    is_word = column.words.str.strip().str.casefold().isin(wanted).to_numpy(bool)
    is_number = (
        np.isin(numbers(column.words), numbers(wanted))
        if np.isfinite(numbers(wanted)).any()
        else False
    )
    return is_word | is_number


def liked_offer(column: Column) -> Answer:
    """The answer that calls some of a column's words liked: the usual ones, or the rarest."""
    counts = pd.Series(np.bincount(column.codes), column.words).drop("", errors="ignore")
    neutral = [word for word in counts.index if not re.search(NEVER_LIKED, word.lower())]
    usual = [word for word in neutral if re.search(USUALLY_LIKED, word.lower())]
    has = ", ".join(map(repr, counts.index[:FEW_WORDS]))
    when = f"Of the values of {column!r} ({has}), name those that mean liked, as in"
    return Answer(when, {"liked": usual or list(counts[neutral].nsmallest(1).index) or ["yes"]})
