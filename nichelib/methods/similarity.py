"""The one item-item similarity operator, S = diag(left) Xᵀ diag(weights) X diag(right)."""

from collections.abc import Callable
from functools import cached_property, partial, reduce
from itertools import pairwise
from math import ceil
from operator import iadd
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack, vstack

from nichelib._engine.products import Panels, dense_product, sparse_product
from nichelib._engine.resources import PANEL, in_blocks
from nichelib.ranker import Scores, as_candidates, rank
from nichelib.ratings.matrix import row_of_entries, with_values

STORED_BYTES = 2**29  #: S is stored up to this size, and applied factor by factor beyond it
SPARSE_COST = 20  #: one step of a sparse product costs about this many steps of a dense one
GROUP_USERS = 8192  #: products over more users are summed group by group, to stay in the cache
GROUP_LINKS = 64  #: but a group is only worth its extra sum with this many links per item
HUGE, FEW = 5000, 8  #: up to FEW profiles of over HUGE items are kept out of sparse products
HUGE_COST = 3  #: if they would take this many times the steps of all the others


def power(values: np.ndarray, exponent: float) -> np.ndarray:
    """values ** exponent in float32, and 0 where a value is 0."""
    return np.where(values > 0, np.where(values > 0, values, 1.0) ** exponent, 0).astype(np.float32)


class Similarity:
    """S, from a users × items matrix X, a weight per user, and two scales per item.

    >>> S = Similarity(csr_array([[1, 1, 0], [1, 1, 1]]))
    >>> S.after(csr_array([[1, 0, 1]])).tolist()
    [[3.0, 3.0, 2.0]]
    >>> S.nearest(1).toarray().tolist()
    [[0.0, 2.0, 0.0], [2.0, 0.0, 0.0], [1.0, 0.0, 0.0]]
    """

    def __init__(self, x: csr_array, weights: Any = None, left: Any = 1, right: Any = 1) -> None:
        self.x, self.weights, self.size = x, weights, x.shape[1]
        users, self.groups = x.shape[0], []  # Xᵀ diag(weights) and Xᵀ, for each group of users
        count = max(1, min(ceil(users / GROUP_USERS), x.nnz // (GROUP_LINKS * self.size)))
        for start, stop in pairwise(users * np.arange(count + 1) // count):
            xt = (x[start:stop] if count > 1 else x).T.tocsr()
            data = xt.data if weights is None else xt.data * weights[start:].take(xt.indices)
            self.groups.append((with_values(xt, data), xt))
        self.left, self.right = (np.full(self.size, scale, np.float32) for scale in (left, right))
        self.stored: Panels | None = None

    @classmethod
    def cosine(cls, x: csr_array) -> "Similarity":
        """The cosine between columns of X. A column of zeros has cosine 0 with everything."""
        scale = power(np.bincount(x.indices, np.square(x.data, dtype=float), x.shape[1]), -0.5)
        return cls(x, left=scale, right=scale)

    @cached_property
    def diagonal(self) -> np.ndarray:
        """Each item's similarity to itself."""
        own = sum(
            np.bincount(row_of_entries(b), a.data * b.data, self.size) for a, b in self.groups
        )
        return (own * self.left * self.right).astype(np.float32)

    def rows(self, span: slice) -> np.ndarray:
        """Some rows of S, dense."""
        if self.stored is not None:
            return self.stored[span]
        terms = (dense_product(a[span], b, self.left[span], self.right) for a, b in self.groups)
        return reduce(iadd, terms)

    def sparse_rows(self, span: slice, keep: int = 0) -> csr_array:
        """The same rows, as CSR. With `keep`, a row is sure to hold only that many largest."""
        weighted = hstack([a[span] for a, _ in self.groups], format="csr")
        return sparse_product(weighted, self.x, self.left[span], self.right, keep)

    def store(self) -> "Similarity":
        """Keep S in memory if it fits, which makes `after` faster."""
        if self.stored is None and 4 * self.size**2 <= STORED_BYTES:
            stored = Panels(self.size, self.size)

            def work(span: slice) -> None:
                stored[span] = self.rows(span)

            in_blocks(work, self.size, self.size, "Similarities")
            self.stored = stored
        return self

    def after(self, profiles: csr_array) -> np.ndarray:
        """profiles @ S: each item's similarity, summed over each profile."""
        if self.stored is not None:
            return self.stored.after(profiles)
        scaled = with_values(profiles, profiles.data * self.left.take(profiles.indices))
        return reduce(iadd, (through_users(scaled, a, b, self.right) for a, b in self.groups))

    def nearest(self, k: int) -> csr_array:
        """Items × items: in each row, the `k` other items of highest positive similarity."""
        degrees = np.diff(self.x.indptr)
        steps, huge = np.square(degrees, dtype=float), degrees > HUGE
        costly = steps[huge].sum() > HUGE_COST * steps[~huge].sum()
        huge &= costly and huge.sum() <= FEW and self.x.data.min(initial=0) >= 0
        sparse_steps = steps[~huge].sum()
        dense_steps = (self.x.nnz + SPARSE_COST * self.size) * float(self.size)
        sparse = SPARSE_COST * sparse_steps < dense_steps
        rows: Callable[[slice], Scores] = (
            partial(self.sparse_rows, keep=k + 1) if sparse else self.rows
        )
        if sparse and huge.any():
            rows = self.rows_with(huge, k + 1)
        width = min(self.size, 2 * sparse_steps / self.size) if sparse else self.size
        return strongest(rows, k, self.size, int(width))

    def rows_with(self, huge: np.ndarray, keep: int) -> Callable[[slice], csr_array]:
        """Like `sparse_rows`, without the items² steps that each `huge` profile would cost.

        Items that these users rate alike get the same row from them. So a row's `keep` largest lie
        among that row's largest, and the entries that the other users add to.
        """
        weights = np.ones(len(huge), np.float32) if self.weights is None else self.weights
        others = Similarity(self.x[~huge], weights[~huge], self.left, self.right)
        theirs = self.x[huge].toarray()
        first, second = theirs.T * weights[huge], theirs * self.right
        kinds, kind = np.unique(first, axis=0, return_inverse=True)
        tops = in_blocks(lambda s: rank(kinds[s] @ second, keep)[0], len(kinds), self.size, "Tops")
        largest = as_candidates(items := np.vstack(tops), np.ones(items.shape), self.size)

        def rows(span: slice) -> csr_array:
            rest = others.sparse_rows(span)
            places = rest + largest[kind[span]]
            i, j = row_of_entries(places) + span.start, places.indices
            added = np.einsum("eu,ue->e", first[i], second[:, j]) * self.left[i]
            return rest + with_values(places, added)

        return rows


def strongest(rows: Callable[[slice], Scores], k: int, size: int, width: int) -> csr_array:
    """Of an items × items matrix, each row's `k` largest positive entries off the diagonal.

    `rows(span)` gives some of its `size` rows, which hold about `width` entries each.
    """
    itself = eye_array(size, dtype=np.float32, format="csr")

    def work(span: slice) -> Scores:
        items, values, _ = rank(rows(span), k, seen=itself[span])
        return as_candidates(np.where(values > 0, items, -1), values, size)

    return vstack(in_blocks(work, size, width, "Neighbours"), format="csr")


def through_users(
    profiles: csr_array, first: csr_array, second: csr_array, right: Any = 1, between: Any = None
) -> np.ndarray:
    """profiles @ first @ second.T @ diag(right), where both matrices are items × users.

    `between(overlap, span)` may change the values of the CSR matrix profiles[span] @ first.
    That matrix is only ever held for one panel of profiles.
    """
    out = np.empty((profiles.shape[0], second.shape[0]), np.float32)
    for start in range(0, len(out), PANEL):
        span = slice(start, start + PANEL)
        overlap = sparse_product(profiles[span], first)
        if between is not None:
            overlap.data = between(overlap, span)
        dense_product(overlap, second, 1, right, out[span])
    return out
