"""The ways to cut a test set."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nichelib.ratings import Ratings, load
from nichelib.splits import split_given, split_last, split_liked, split_time

Parts = tuple[Ratings, Ratings]
Split = Callable[..., Parts]


def split_assigned(data: Ratings, fraction: float = 0, seed: int = 0) -> Parts:
    """Coat's own test: train on the coats that shoppers chose, and test on liked assigned ones.

    It takes the arguments of any split, and needs neither.
    """
    assigned = load("coat-random")
    return split_given(data, assigned.select(assigned.is_liked))


CUTS: dict[str, Split] = {
    "random": split_liked,
    "last": split_last,
    "date": split_time,
    "assigned": split_assigned,
}


def cuts_of(data: Any) -> dict[str, Split]:
    """The cuts that suit a data set. After one date, too few of MovieLens's users come back.

    >>> list(cuts_of("coat")), list(cuts_of("ratings.csv"))
    (['random', 'assigned'], ['random', 'last', 'date'])
    """
    special = {"ml-100k": ["random", "last"], "coat": ["random", "assigned"]}
    return {name: CUTS[name] for name in special.get(str(data), ["random", "last", "date"])}


@dataclass(frozen=True)
class Known:
    """A split that keeps only the users and items with a training link.

    A real catalogue does not hold next month's films, where a method that favours the unpopular
    would otherwise find them.
    """

    split: Split

    def __call__(self, data: Ratings, fraction: float = 0.1, seed: int = 0) -> Parts:
        train, test = self.split(data, fraction, seed)
        known = train.users[train.degrees > 0], train.items[train.popularity > 0]
        return train.among(*known), test.among(*known)
