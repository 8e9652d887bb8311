"""From scores to lists: the one place that drops seen items, breaks ties and picks the top N.

Scores come in blocks of users × items, dense or CSR. A score of -inf, or an absent CSR entry,
means "not a candidate". Equal scores go to the earlier item.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from nichelib._engine import kernels
from nichelib._engine.products import parts
from nichelib.errors import NichelibError, check_number
from nichelib.ratings.matrix import Ratings, check_ratings, with_values, within

Scores = Any  #: a NumPy array or a SciPy CSR array, users × items


@dataclass(frozen=True, eq=False, repr=False)
class Lists:
    """A list of at most `n` items for each of some users.

    Attributes:
        train: the ratings that the lists were made from; it holds the ids.
        rows: each list's user, as a row of `train`.
        items: lists × places, as columns of `train`, best first; -1 where a list has run out.
        scores: the score at each place.
        n: the length asked for.
        ranks: if asked for, the mid-rank of each test link among its user's unseen items.

    >>> import nichelib as nl
    >>> lists = nl.method("sr").fit(nl.load("sample")).recommend(10, users=["7", "12"]).top(3)
    >>> lists.to_frame()["rank"].tolist(), int(lists.counts.sum())
    ([1, 2, 3, 1, 2, 3], 6)
    """

    train: Ratings
    rows: np.ndarray
    items: np.ndarray
    scores: np.ndarray
    n: int
    ranks: csr_array | None = field(default=None)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many lists hold each item."""
        return np.bincount(self.items.ravel() + 1, minlength=self.train.shape[1] + 1)[1:]

    def top(self, n: int) -> Lists:
        """The first `n` places of each list."""
        check_number("n", n, 1, self.n, whole=True)
        return Lists(self.train, self.rows, self.items[:, :n], self.scores[:, :n], n, self.ranks)

    def where(self, keep: np.ndarray) -> Lists:
        """The lists for which `keep` is true."""
        if keep.all():
            return self
        ranks = None if self.ranks is None else self.ranks[np.flatnonzero(keep)]
        return Lists(
            self.train, self.rows[keep], self.items[keep], self.scores[keep], self.n, ranks
        )

    def to_frame(self) -> pd.DataFrame:
        """Columns user, rank (from 1), item and score, with the caller's own ids."""
        row, place = np.nonzero(self.items >= 0)
        return pd.DataFrame(
            {
                "user": self.train.users[self.rows[row]],
                "rank": place + 1,
                "item": self.train.items[self.items[row, place]],
                "score": self.scores[row, place],
            }
        )

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, train: Ratings, n: int | None = None) -> Lists:
        """Lists made elsewhere, from columns user, item, and rank or score.

        A user of `train` with no row gets an empty list. `n` defaults to the longest list.
        Seen items are dropped, as they are from every list.

        >>> train = Ratings.from_links(["u", "v", "v"], ["a", "b", "c"])
        >>> frame = pd.DataFrame({"user": "u", "item": ["b", "c"], "score": [1, 2]})
        >>> Lists.from_frame(frame, train).to_frame()["item"].tolist()
        ['c', 'b']
        """
        check_ratings("The training set", train)
        if not ({"user", "item"} <= set(frame) and {"rank", "score"} & set(frame)):
            raise NichelibError(f"Lists need columns user, item, and rank or score: {list(frame)}.")
        rows, columns = train.rows_of(frame["user"]), train.columns_of(frame["item"])
        if frame.duplicated(["user", "item"]).any():
            raise NichelibError("A list holds the same item twice. Drop the repeated rows.")
        by, sign = ("rank", -1) if "rank" in frame else ("score", 1)
        given = sign * pd.to_numeric(frame[by], errors="coerce").astype(float)
        if given.isna().any():
            raise NichelibError(f"A {by} is missing, or is not a number. Mend or drop its row.")
        n = int(np.bincount(rows, minlength=1).max(initial=1)) if n is None else n
        check_number("n", n, 1, whole=True)
        # The ranker works in float32, where scores could tie. Their order within a list cannot.
        order = given.groupby(rows).rank("dense").where(given > -np.inf, -np.inf)
        keys, values = (
            csr_array((x.to_numpy(), (rows, columns)), train.shape) for x in (order, given)
        )
        items, scores, _ = rank(keys, n, train.links)
        if (listed := items >= 0).any():
            scores[listed] = values[listed.nonzero()[0], items[listed]]
        return cls(train, np.arange(train.shape[0]), items, scores, n)

    def __repr__(self) -> str:
        return f"<top-{self.n} lists for {len(self.rows):,} users of {self.train.name}>"


def rank(
    scores: Scores, n: int, seen: csr_array | None = None, probe: csr_array | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's best `n` items outside `seen`, their scores, and the mid-ranks of `probe`.

    >>> items, _, ranks = rank(
    ...     np.array([[9, 1, 1, 5]]), 2, csr_array([[1, 0, 0, 0]]), csr_array([[0, 0, 1, 0]])
    ... )
    >>> items.tolist(), ranks.tolist()
    ([[3, 1]], [2.5])
    """
    check_scores(scores, *(other.shape for other in (seen, probe) if other is not None))
    rows, columns = scores.shape
    nothing = np.zeros(rows + 1, np.int32), np.zeros(0, np.int32)
    for array in nothing:
        array.flags.writeable = False
    if issparse(scores):
        indptr, indices, data = parts(scores.tocsr())
        if not within(indices, columns):
            raise NichelibError(f"Sparse scores must lie in columns 0 to {columns - 1}.")
    else:
        indptr, indices = np.arange(rows + 1) * columns, nothing[1]
        data = np.ascontiguousarray(scores, np.float32).ravel()
        data.flags.writeable = False
    items = np.empty((rows, min(n, columns)), np.int32)
    values = np.empty(items.shape, np.float32)
    ranks = np.empty(0 if probe is None else probe.nnz)
    stopped = kernels.ranking.rank_rows(
        (indptr.astype(np.int64), indices, data.view(np.int32)),
        columns,
        nothing if seen is None else parts(seen)[:2],
        nothing if probe is None else parts(probe)[:2],
        (items, values.view(np.int32)),
        ranks,
    )
    if stopped == kernels.ranking.REPEATED:  # To SciPy, repeated entries mean their sum.
        return rank(scores.tocoo().tocsr(), n, seen, probe)
    if stopped:
        raise NichelibError("A score is NaN. Give -inf to an item that is not a candidate.")
    if getattr(scores, "dtype", None) == np.float64:
        require_range(scores, items, values)
    return items, values, ranks


def check_scores(scores: Scores, *shapes: tuple[int, ...]) -> None:
    """Refuse scores that are not a users × items array, or that differ from any of these shapes."""
    if len(getattr(scores, "shape", ())) != 2:
        given = (
            f"one of shape {scores.shape}" if hasattr(scores, "shape") else type(scores).__name__
        )
        raise NichelibError(f"Scores must be a users × items array, not {given}.")
    for shape in shapes:
        if shape != scores.shape:
            raise NichelibError(f"Scores must be users × items, {shape}, not {scores.shape}.")


def require_range(scores: Scores, items: np.ndarray, values: np.ndarray) -> None:
    """Refuse lists in which scores became 0 or infinite as float32, and so lost their order."""
    rows, places = np.nonzero((items >= 0) & ((values == 0) | np.isinf(values)))
    given = (scores.tocsr() if issparse(scores) else scores)[rows, items[rows, places]]
    if len(rows) and (np.ravel(given) != values[rows, places]).any():
        raise NichelibError(
            "Scores are ranked as float32, which holds sizes from 1e-38 to 1e38. "
            "Scale yours, or give their logarithms."
        )


def as_candidates(items: np.ndarray, scores: np.ndarray, columns: int) -> csr_array:
    """Ranked items and their scores as a CSR block, in which nothing else is a candidate."""
    listed = items >= 0
    indptr = np.concatenate([[0], listed.sum(axis=1).cumsum()]).astype(np.int32)
    return csr_array((scores[listed], items[listed], indptr), shape=(len(items), columns))


def rescore(scores: Scores, formula: Callable[..., np.ndarray], *per_item: np.ndarray) -> Scores:
    """formula(score, *that item's values), for each entry of a dense or CSR block."""
    if issparse(scores):
        scores = scores.tocsr()
        return with_values(
            scores, formula(scores.data, *(v.take(scores.indices) for v in per_item))
        )
    return formula(np.asarray(scores), *per_item)
