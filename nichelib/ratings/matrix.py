"""`Ratings`: an immutable sparse matrix with its user and item ids."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from nichelib.errors import NichelibError, check_number, check_type
from nichelib.ratings.ids import encode, positions

#: For each test set, the training sets that passed `require_apart`, as a sweep asks many times.
APART: WeakKeyDictionary[Ratings, WeakSet[Ratings]] = WeakKeyDictionary()


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    """The entries of `matrix`, holding other values."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def frozen(array: np.ndarray) -> np.ndarray:
    """The array, made read-only: everyone who loads a named set gets the same one."""
    array.flags.writeable = False
    return array


def row_of_entries(matrix: csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def scale_rows(matrix: csr_array, scale: np.ndarray) -> csr_array:
    """diag(scale) @ matrix, in float32."""
    values = matrix.data * np.repeat(scale, np.diff(matrix.indptr))
    return with_values(matrix, values.astype(np.float32, copy=False))


def scale_columns(matrix: csr_array, scale: np.ndarray) -> csr_array:
    """matrix @ diag(scale), in float32."""
    values = matrix.data * scale.take(matrix.indices)
    return with_values(matrix, values.astype(np.float32, copy=False))


def within(indices: np.ndarray, size: int) -> bool:
    """Whether all of these int32 indices lie in range(size). The compiled loops do not look."""
    return not indices.size or bool(indices.view(np.uint32).max() < size)


def check_ratings(name: str, value: object) -> None:
    """Refuse anything that has not been through `load`."""
    check_type(name, value, Ratings, "Pass it through nichelib.load first.")


def keep_entries(matrix: csr_array, keep: np.ndarray) -> csr_array:
    """`matrix` with only the stored entries where `keep` is true."""
    kept = np.flatnonzero(keep)
    indptr = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    arrays = matrix.data[kept], matrix.indices[kept], indptr
    return csr_array(tuple(map(frozen, arrays)), shape=matrix.shape)


def one_per_pair(pairs: np.ndarray, keys: list[np.ndarray]) -> np.ndarray:
    """Positions that sort `pairs`. Of equal pairs, only the last by `np.lexsort(keys)` is given."""
    order = np.argsort(pairs)
    pairs = pairs[order]
    is_last = np.append(pairs[1:] != pairs[:-1], True)[: len(pairs)]
    repeated = np.flatnonzero(~(is_last & np.roll(is_last, 1)))
    among = order[repeated]
    order[repeated] = among[np.lexsort([*(key[among] for key in keys), pairs[repeated]])]
    return order[is_last]


def seconds(times: Any) -> np.ndarray:
    """Datetimes as seconds since 1970, and numbers as they are. Anything else is NaN."""
    column = pd.Series(times, copy=False)
    if column.dtype.kind == "M":
        moments = pd.DatetimeIndex(pd.to_datetime(column, utc=True, cache=False)).tz_localize(None)
        return (moments.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    return pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)


class Titles(Mapping[Any, str]):
    """Item id to title. Read-only like the arrays, and unlike a mapping proxy it pickles."""

    def __init__(self, titles: Mapping[Any, str]) -> None:
        self._titles = dict(titles)

    def __getitem__(self, item: Any) -> str:
        return self._titles[item]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._titles)

    def __len__(self) -> int:
        return len(self._titles)

    def __repr__(self) -> str:
        return repr(self._titles)


class Cut(NamedTuple):
    """How a test set was held out: "liked", "links", "last" or "time", and which share."""

    kind: str
    fraction: float


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Who is linked to what, and with which rating. Make one with `nichelib.load`.

    Attributes:
        matrix: users × items, CSR. Every stored entry is a link, even a rating of 0.
        users: the id of each row.
        items: the id of each column.
        liked_from: the least rating that counts as liked. None if there are no rating values:
            every entry is then 1, and every link is liked.
        name: what the data set is called.
        titles: item id to title, where the source has titles.
        notes: what loading found, such as repeated pairs merged.
        times: for each link, in row order, its time in seconds since 1970. None if unknown.
        cut: for a training set, how its test set was held out.

    >>> data = Ratings.from_links(["u", "u", "v"], ["a", "b", "b"], [5, 2, 4], liked_from=4)
    >>> data.shape, data.n_links, data.degrees.tolist(), data.popularity.tolist()
    ((2, 2), 3, [2, 1], [1, 2])
    >>> data.links.toarray().tolist(), data.liked.toarray().tolist()
    ([[1.0, 1.0], [0.0, 1.0]], [[1.0, 0.0], [0.0, 1.0]])
    """

    matrix: csr_array
    users: pd.Index
    items: pd.Index
    liked_from: float | None = None
    name: str = "ratings"
    titles: Mapping[Any, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    times: np.ndarray | None = None
    cut: Cut | None = None

    def __post_init__(self) -> None:
        given = csr_array(self.matrix)
        arrays = (
            np.asarray(given.data, np.float32),
            np.asarray(given.indices, np.int32),
            np.asarray(given.indptr, np.int32),
        )
        if given.shape != self.shape or not within(arrays[1], self.shape[1]):
            raise NichelibError(
                f"The matrix must fit its {self.shape[0]:,} users × {self.shape[1]:,} items. "
                "To number its rows and columns, pass it to nichelib.load."
            )
        matrix = csr_array(arrays, shape=given.shape)
        if self.times is not None:
            if np.shape(self.times) != (matrix.nnz,):
                raise NichelibError(f"Give one time for each of the {matrix.nnz:,} links.")
            dated = with_values(matrix, np.asarray(self.times, float))
            times = (dated if matrix.has_sorted_indices else dated.sorted_indices()).data
            object.__setattr__(self, "times", frozen(times))
        if not matrix.has_sorted_indices:
            matrix = matrix.sorted_indices()
        for array in (matrix.data, matrix.indices, matrix.indptr):
            frozen(array)
        object.__setattr__(self, "matrix", matrix)
        if not isinstance(self.titles, Titles):
            object.__setattr__(self, "titles", Titles(self.titles))

    @classmethod
    def from_links(
        cls, users: Any, items: Any, values: Any = None, times: Any = None, **about: Any
    ) -> Ratings:
        """Build from one user id, item id and (optionally) rating and time in seconds per link.

        A repeated pair becomes one link. Its latest rating stands, and the highest where the times
        do not tell. With no ratings it keeps its first time, when the user found the item.
        The same time for every link is no time. With values but no `liked_from`, all are liked.

        >>> links = ["a", "a", "b"], [7, 7, 9], [5, 2, 3]
        >>> data = Ratings.from_links(*links, liked_from=4)
        >>> data.matrix.toarray().tolist(), data.notes
        ([[5.0, 0.0], [0.0, 3.0]], ('repeated pairs merged, keeping the highest value: 1',))
        >>> Ratings.from_links(*links, times=[10, 20, 10], liked_from=4).matrix.data.tolist()
        [2.0, 3.0]
        """
        (rows, user_ids), (columns, item_ids) = encode(users), encode(items)
        if any(len(part) != len(rows) for part in (columns, values, times) if part is not None):
            raise NichelibError("Give as many items, values and times as users: one per link.")
        notes = list(about.pop("notes", ()))
        for ids in (user_ids, item_ids):
            if ids.dtype == object and (twins := ids.astype(str).duplicated().sum()):
                notes += [f"ids kept apart that differ only in type, as 7 and '7' do: {twins:,}"]
        if times is not None:
            if not np.isfinite(times := seconds(times)).all():
                raise NichelibError("Give every time as a number of seconds or a datetime.")
            times = times if times.size and times.min() < times.max() else None
        if values is None:
            values, rule = np.ones(len(rows), np.float32), "first"
            keys = [] if times is None else [-times]
        else:
            values = np.asarray(values, np.float32)
            if about.get("liked_from") is None and (values != 1).any():
                about["liked_from"] = float(values.min())
            keys, rule = [values], "highest value"
            if times is not None:
                keys, rule = [values, times], "later (or the highest, at equal times)"
        shape = len(user_ids), len(item_ids)
        kept = one_per_pair(rows.astype(np.int64) * shape[1] + columns, keys)
        if repeats := len(rows) - len(kept):
            notes += [f"repeated pairs merged, keeping the {rule}: {repeats:,}"]
        indptr = np.searchsorted(rows[kept], np.arange(shape[0] + 1, dtype=np.int32))
        matrix = csr_array((values[kept], columns[kept], indptr.astype(np.int32)), shape=shape)
        times = None if times is None else times[kept]
        return cls(matrix, user_ids, item_ids, notes=tuple(notes), times=times, **about)

    @property
    def shape(self) -> tuple[int, int]:
        """Users, items."""
        return len(self.users), len(self.items)

    @property
    def n_links(self) -> int:
        """The number of user-item pairs."""
        return int(self.matrix.nnz)

    @cached_property
    def links(self) -> csr_array:
        """The adjacency matrix, with 1 for every link."""
        return with_values(self.matrix, frozen(np.ones(self.n_links, np.float32)))

    @cached_property
    def is_liked(self) -> np.ndarray:
        """For each link, in row order, whether its user liked the item."""
        least = np.float32(-np.inf if self.liked_from is None else self.liked_from)
        return frozen(self.matrix.data >= least)

    @cached_property
    def liked(self) -> csr_array:
        """1 for every liked link."""
        return keep_entries(self.links, self.is_liked)

    @cached_property
    def degrees(self) -> np.ndarray:
        """The number of items of each user."""
        return frozen(np.diff(self.matrix.indptr).astype(np.int64))

    @cached_property
    def popularity(self) -> np.ndarray:
        """The number of users of each item."""
        return frozen(np.bincount(self.matrix.indices, minlength=self.shape[1]))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the sorted (user, item, rating) triples, whatever file they came from."""
        digest = hashlib.sha256(
            repr([list(map(str, ids)) for ids in (self.users, self.items)]).encode()
        )
        for array in (self.matrix.indptr, self.matrix.indices, self.matrix.data):
            digest.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
        return digest.hexdigest()[:16]

    def select(self, keep: np.ndarray) -> Ratings:
        """The links where `keep`, one flag for each entry of `matrix`, is true. All ids stay.

        >>> data = Ratings.from_links(["v", "u", "u"], ["b", "b", "a"])
        >>> data.select(data.matrix.indices == 1).popularity.tolist()
        [0, 2]
        """
        if isinstance(keep, pd.Series) or np.shape(keep) != (self.n_links,):
            raise NichelibError(
                f"select needs an array of one flag for each of the {self.n_links:,} links, in "
                "the matrix's order. To cut a table by its own rows, use split_given."
            )
        times = None if self.times is None else self.times[np.asarray(keep, bool)]
        return replace(self, matrix=keep_entries(self.matrix, keep), times=times, notes=())

    def take(self, rows: np.ndarray) -> Ratings:
        """The users in these rows, in this order, with all of the items.

        >>> Ratings.from_links(["u", "v", "v"], ["a", "b", "c"]).take(np.array([1])).shape
        (1, 3)
        """
        times = None if self.times is None else with_values(self.matrix, self.times)[rows].data
        return replace(self, matrix=self.matrix[rows], users=self.users[rows], times=times)

    def among(self, users: pd.Index, items: pd.Index) -> Ratings:
        """The same links, with these ids for rows and columns. Those of other ids are left out.

        >>> data = Ratings.from_links(["u", "u"], ["a", "b"])
        >>> data.among(data.users, pd.Index(["b", "c"])).links.toarray().tolist()
        [[1.0, 0.0]]
        """
        rows = users.get_indexer(self.users)[row_of_entries(self.matrix)]
        columns = items.get_indexer(self.items)[self.matrix.indices]
        kept = np.flatnonzero((rows >= 0) & (columns >= 0))
        places = csr_array((kept, (rows[kept], columns[kept])), (len(users), len(items)))
        matrix = with_values(places, self.matrix.data[places.data])
        times = None if self.times is None else self.times[places.data]
        return replace(self, matrix=matrix, users=users, items=items, times=times)

    def core(self, k: int) -> Ratings:
        """The `k`-core: the most users and items that all have at least `k` links among them.

        Dropping an item can leave a user with too few, so it drops both in turn until all stay.

        >>> data = Ratings.from_links(list("uuvvww"), list("ababbc"))
        >>> data.core(2).users.tolist(), data.core(2).items.tolist()
        (['u', 'v'], ['a', 'b'])
        """
        check_number("k", k, 1, whole=True)
        rows, columns = row_of_entries(self.matrix), self.matrix.indices
        while True:
            stays = (np.bincount(rows)[rows] >= k) & (np.bincount(columns)[columns] >= k)
            if stays.all():
                break
            rows, columns = rows[stays], columns[stays]
        if not len(rows):
            raise NichelibError(
                f"The {k}-core of {self.name} is empty: no users and items all have {k} links "
                "among them. Ask for a smaller core."
            )
        core = self.among(self.users[np.unique(rows)], self.items[np.unique(columns)])
        return replace(core, notes=(f"{k}-core, of {self.n_links:,} links",))

    def require_same_ids(self, other: Ratings) -> None:
        """Refuse ratings whose rows and columns mean other users or items."""
        check_ratings("The test set", other)
        if not (self.users.equals(other.users) and self.items.equals(other.items)):
            raise NichelibError(
                "The training and test sets must share their users and items. "
                "If they were loaded apart, pass them through split_given before you fit."
            )

    def require_apart(self, test: Ratings) -> None:
        """Refuse a test set with other ids, or with links that are in this training set."""
        self.require_same_ids(test)
        if self not in APART.get(test, ()):
            if shared := self.links.multiply(test.links).nnz:
                raise NichelibError(
                    f"The test set shares links with the training set ({shared:,}), and no list "
                    "can hit those. Fit on the training set of the same split."
                )
            APART.setdefault(test, WeakSet()).add(self)

    def rows_of(self, users: Any) -> np.ndarray:
        """The row of each of these user ids."""
        return positions(self.users, users, "user")

    def columns_of(self, items: Any) -> np.ndarray:
        """The column of each of these item ids."""
        return positions(self.items, items, "item")

    def to_frame(self) -> pd.DataFrame:
        """One row per link: user, item and, where known, rating and time. `load` reads it back."""
        users, items = self.users[row_of_entries(self.matrix)], self.items[self.matrix.indices]
        frame = pd.DataFrame({"user": users, "item": items})
        if self.liked_from is not None:
            frame["rating"] = values = self.matrix.data
            span = (float(values.min()), float(values.max())) if len(values) else (0, 0)
            frame.attrs["liked"] = (float(self.liked_from), *span)
        if self.times is not None:
            frame["time"] = np.round(self.times * 1e6).astype("datetime64[us]")
        return frame

    def __deepcopy__(self, memo: dict[int, Any]) -> Ratings:
        return self  # It never changes.

    def __repr__(self) -> str:
        rule = "every link" if self.liked_from is None else f"rated {self.liked_from:g} and up"
        size = f"{self.shape[0]:,} users, {self.shape[1]:,} items, {self.n_links:,} links"
        facts = [f"{self.name}: {size}", f"liked: {rule}"]
        if self.times is not None and self.n_links:
            first, last = (np.array([self.times.min(), self.times.max()]) // 86_400).astype("M8[D]")
            dated = last >= np.datetime64("1971")  # Smaller numbers only give an order.
            facts += [f"dated {first} to {last}" if dated else "timed"]
        return "; ".join([*facts, *self.notes])
