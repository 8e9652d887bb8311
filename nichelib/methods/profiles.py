"""The caller's own ids, matched to a training set's: new users' profiles."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nichelib.errors import NichelibError, listed
from nichelib.ratings.ids import encode, locate
from nichelib.ratings.matrix import Ratings, with_values
from nichelib.ratings.reading.loading import unjudged


def with_item_ids(profiles: Ratings, train: Ratings) -> Ratings:
    """A matrix has no ids: its columns are those of the training set."""
    is_matrix = isinstance(profiles.items, pd.RangeIndex)
    if not is_matrix or isinstance(train.items, pd.RangeIndex):
        return profiles
    if profiles.shape[1] != train.shape[1]:
        raise NichelibError(
            f"A matrix of profiles needs the training set's {train.shape[1]:,} columns, not "
            f"{profiles.shape[1]:,}. To name items by their ids, give a table or a dict."
        )
    return replace(profiles, items=train.items)


def aligned(profiles: Any, train: Ratings, may_be_empty: bool = False) -> Ratings:
    """The profiles, with the training set's columns and its rule for what is liked.

    Items that it lacks are left out. A link with no rating counts as an average liked one.
    A profile that loses all of its items is reported. One may have none if it `may_be_empty`.

    >>> train = Ratings.from_links(["u", "u", "v"], ["a", "b", "c"], [5, 2, 4], liked_from=4)
    >>> aligned({"new": ["c", "z"]}, train).matrix.toarray().tolist()
    [[0.0, 0.0, 4.5]]
    """
    if isinstance(profiles, Mapping):
        if any(isinstance(items, Mapping) for items in profiles.values()):
            raise NichelibError("Give each user a list of items. For ratings, give a DataFrame.")
        pairs = pd.Series({user: listed(items) for user, items in profiles.items()}).explode()
        if pairs.empty or (pairs.isna().any() and not may_be_empty):
            raise NichelibError("Give at least one profile, and an item in each or a fill method.")
        links = pairs.dropna()
        profiles = Ratings.from_links(links.index, links.infer_objects())
        profiles = profiles.among(encode(pairs.index)[1], profiles.items)
    else:
        profiles = with_item_ids(unjudged(profiles), train)
    found = locate(train.items, profiles.items)
    new = replace(profiles, items=pd.Index(np.where(found < 0, -1 - np.arange(len(found)), found)))
    new = new.among(new.users, pd.RangeIndex(train.shape[1]))
    had_items = profiles.degrees > 0 if may_be_empty else True
    if len(lost := new.users[(new.degrees == 0) & had_items]):
        text = (
            f"No item of the profile of {lost[0]!r} is in the training set, whose item ids look "
            f"like {train.items[:3].tolist()}."
        )
        if len(lost) == len(new.users) and not may_be_empty:
            raise NichelibError(text)
        warnings.warn(f"{text} Such profiles get no personal list: {len(lost):,}.", stacklevel=4)
    matrix = new.links if train.liked_from is None else new.matrix
    if train.liked_from is not None and new.liked_from is None:
        liked = train.matrix.data[train.is_liked]
        usual = liked.mean(dtype=float) if len(liked) else train.liked_from
        matrix = with_values(matrix, np.full(new.n_links, usual))
    return replace(train, matrix=matrix, users=new.users, times=new.times, notes=())
