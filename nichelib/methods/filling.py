"""Topping up short and empty lists from another method's, for users known and unknown."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from nichelib.errors import NichelibError, listed
from nichelib.ranker import Lists
from nichelib.ratings.ids import locate
from nichelib.ratings.matrix import Ratings


def with_users(data: Ratings, users: Any) -> Ratings:
    """The ratings, followed by an empty row for each of these users that they lack.

    >>> with_users(Ratings.from_links(["u"], ["a"]), ["v", "u", "v"]).degrees.tolist()
    [1, 0]
    """
    ids = pd.Index(listed(users))
    if ids.hasnans:
        raise NichelibError("A user's id is missing. Fill it in, or leave that user out.")
    unknown = ids[locate(data.users, ids) < 0].unique()
    if unknown.empty:
        return data
    everyone, old = data.users.append(unknown), data.matrix
    indptr = np.pad(old.indptr, (0, len(unknown)), mode="edge")
    matrix = csr_array((old.data, old.indices, indptr), (len(everyone), data.shape[1]))
    return replace(data, matrix=matrix, users=everyone)


def with_empty_lists(lists: Lists, everyone: Ratings, rows: np.ndarray) -> Lists:
    """A list for each of these rows of `everyone`: an empty one where `lists` has none."""
    shape, has_list = (len(rows), lists.items.shape[1]), np.isin(rows, lists.rows)
    items, scores = np.full(shape, -1, np.int32), np.full(shape, -np.inf, np.float32)
    items[has_list], scores[has_list] = lists.items, lists.scores
    return Lists(everyone, rows, items, scores, lists.n)


def topped_up(lists: Lists, spare: Lists) -> Lists:
    """The lists, each followed by those of its user's `spare` items that it does not hold.

    Two methods' scores cannot be compared, so added items score 1, 2, … below both 0 and the rest.
    """
    items, scores = lists.items.copy(), lists.scores.copy()
    positions = pd.Index(lists.rows).get_indexer(spare.rows)
    for at, offered in zip(positions, spare.items, strict=True):
        own = items[at][items[at] >= 0]
        is_new = (offered >= 0) & ~np.isin(offered, own)
        room = items.shape[1] - len(own)
        added = offered[is_new][:room]
        places = len(own) + np.arange(len(added))
        lowest = scores[at, : len(own)].min(initial=0)
        items[at, places] = added
        scores[at, places] = lowest - np.arange(1, len(added) + 1)
    return replace(lists, items=items, scores=scores)
