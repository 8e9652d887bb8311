"""Lists that another tool made, as a method that can stand beside live ones."""

import os
import warnings
from typing import Any

import numpy as np
import pandas as pd

from nichelib.errors import NichelibError
from nichelib.methods.base import Block, Method
from nichelib.methods.registry import METHODS
from nichelib.metrics import hits
from nichelib.output import FORMULA
from nichelib.ranker import Lists, Scores, as_candidates
from nichelib.ratings.ids import locate
from nichelib.ratings.matrix import Ratings
from nichelib.ratings.reading.names import called, named
from nichelib.ratings.reading.options import Options
from nichelib.ratings.reading.questions import Log, blaming
from nichelib.ratings.reading.table import Source

ANOTHER_SPLIT = (
    "They were made for another split. Give the one that they were made for, as "
    "split=(train, test)."
)


class GivenLists(Method):
    """Lists that were made elsewhere."""

    knob = None

    table: pd.DataFrame  #: the columns user, item, and rank or score
    learnt_from: int | None = None  #: how many links their method saw, if that is known

    def learn(self, train: Ratings) -> None:
        """There is nothing to learn. It checks that the lists belong to this training set."""
        rows = self.positions("user", train.users)
        columns = self.positions("item", train.items)
        if seen := np.count_nonzero(train.links[rows, columns]):
            raise NichelibError(
                f"The lists hold {seen:,} items that their users have in the training set. "
                f"{ANOTHER_SPLIT} If this is that split, have the tool leave out seen items."
            )
        if self.learnt_from not in (None, train.n_links):
            raise NichelibError(
                f"The lists come from {self.learnt_from:,} links, and the training set has "
                f"{train.n_links:,}. {ANOTHER_SPLIT}"
            )
        self.items = Lists.from_frame(self.table, train).items

    def positions(self, kind: str, ids: pd.Index) -> np.ndarray:
        """Where the table's users or items stand among the training set's."""
        found = locate(ids, self.table[kind])
        if (is_unknown := found < 0).any():
            raise NichelibError(
                f"The lists name the {kind} {self.table[kind][is_unknown].tolist()[0]!r}, and the "
                f"split has none: its ids look like {ids[:3].tolist()}. {ANOTHER_SPLIT} "
                "If that id only pads a short list, drop its rows."
            )
        return found

    def scores(self, block: Block) -> Scores:
        items = self.items[block.rows]
        places = np.arange(1, items.shape[1] + 1, dtype=np.float32)
        return as_candidates(items, np.broadcast_to(1 / places, items.shape), self.train.shape[1])

    def require_enough(self, n: int, test: Ratings, name: str) -> None:
        """Refuse lists that are all shorter than `n`, and warn of any that look like a mistake."""
        if (longest := self.items.shape[1]) < min(n, self.train.shape[1]):
            raise NichelibError(
                f"The lists hold at most {longest} items, and would lose to lists of {n} for that "
                f"alone. Give n={longest}, or longer lists."
            )
        is_tested = (self.train.degrees > 0) & (test.degrees > 0)
        if missing := np.sum(is_tested & (self.items[:, 0] < 0)):
            users = f"{missing:,} of the {is_tested.sum():,} users with a test link"
            warnings.warn(f"{name} has no list for {users}. They get no hit.", stacklevel=2)
        if 2 * np.sum(is_tested & (self.items[:, n - 1 : n] < 0).any(axis=1)) > is_tested.sum():
            warnings.warn(f"Most lists of {name} are shorter than {n}.", stacklevel=2)
        everyone = np.arange(len(self.items))
        if not hits(Lists(self.train, everyone, self.items, self.items, n), test).any():
            reason = "Were its lists made from all of the ratings, with the test links as seen?"
            warnings.warn(f"{name} has no hit at all. {reason}", stacklevel=2)


def are_lists(given: Any) -> bool:
    """Whether this stands for lists and not for a method: `Lists`, a table, or a file's path."""
    if isinstance(given, str):
        name = given.partition(":")[0].strip()
        return name not in METHODS and (os.path.isfile(given) or "." in name)
    return isinstance(given, Lists | pd.DataFrame | os.PathLike)


def given_lists(source: Any) -> GivenLists:
    """The method for anything that `are_lists`."""
    if isinstance(source, Lists):
        return GivenLists(with_roles(Source(source.to_frame())), source.train.n_links)
    if isinstance(source, pd.DataFrame):
        return GivenLists(with_roles(Source(source)))
    with blaming(str(source)):
        table = with_roles(Source(source))
    return GivenLists(table.assign(user=unguarded(table["user"]), item=unguarded(table["item"])))


def with_roles(source: Source) -> pd.DataFrame:
    """The columns user, item, and rank or score, found by their usual names.

    >>> frame = pd.DataFrame({"user_id": [1], "item_id": [2], "Score": [3], "x": [4]})
    >>> list(with_roles(Source(frame)))
    ['user', 'item', 'score']
    """
    options = Options(header_line=1)
    table = source.table(options, Log(options)).columns
    names, rows = [column.name for column in table], len(table[0].cells) if table else 0
    found = {role: named(names, role) for role in ("user", "item")}
    for role in ("rank", "score"):
        found[role] = [at for at, name in enumerate(names) if called(name, role)]
    columns = {role: table[at[0]].cells for role, at in found.items() if len(at) == 1}
    if not ({"user", "item"} < columns.keys() and rows):
        raise NichelibError(
            "Lists need a header with the columns user, item, and rank or score, and at least one "
            f"row. These have {rows:,} rows under {names[:6]}. If a file has no header, "
            "read it with pandas and name its columns."
        )
    return pd.DataFrame(columns).reset_index(drop=True)


def unguarded(ids: pd.Series) -> pd.Series:
    """Ids as they were, before `recommend` put an apostrophe in front of any like a formula.

    >>> unguarded(pd.Series(["'=1", "'til", "7"])).tolist()
    ['=1', "'til", '7']
    """
    guarded = [one for one in ids.unique() if str(one)[:1] == "'" and FORMULA.match(one[1:])]
    return ids.replace({one: one[1:] for one in guarded})
