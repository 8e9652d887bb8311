"""Zhang and Hurley's SR, its baselines and its popularity discounts (sections V and VII).

All of them choose from one candidate set: the K nearest items of each item in the profile.
"""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from nichelib._engine.products import sparse_product, truncated_svd
from nichelib.methods.base import Block, Method, Part, parameter
from nichelib.methods.similarity import Similarity
from nichelib.ranker import Scores, rescore
from nichelib.ratings.matrix import Ratings, row_of_entries, scale_rows, with_values


def relative_popularity(train: Ratings) -> np.ndarray:
    """p_i, the share of users who rated each item."""
    return (train.popularity / train.shape[0]).astype(np.float32)


def inverse_popularity(train: Ratings, b: float) -> np.ndarray:
    """Eq. 1: InvPop(i) = (1 − p_i)^b."""
    return (1 - relative_popularity(train)) ** np.float32(b)


def profile_utility(train: Ratings, b: float) -> np.ndarray:
    """Eq. 2: U(u), the mean of InvPop over the user's profile."""
    return train.links @ inverse_popularity(train, b) / np.maximum(train.degrees, 1)


class Cosine(Method):
    """Each item's cosine with the items of the whole profile, summed."""

    def vectors(self, train: Ratings) -> csr_array:
        """A column for each item: its ratings."""
        return train.matrix

    def learn(self, train: Ratings) -> None:
        self.similarity = Similarity.cosine(self.vectors(train)).store()

    def scores(self, block: Block) -> Scores:
        return self.similarity.after(block.links)


class UtilityCosine(Cosine):
    """Section V-B: the cosine after each user's ratings are multiplied by U(u)."""

    b: float = 1.0

    def vectors(self, train: Ratings) -> csr_array:
        return scale_rows(train.matrix, profile_utility(train, self.b))


class Factors(Part):
    """The first columns of V in A = UΣVᵀ, as the rows of `vt`, with their singular values."""

    rank: int = 50

    def learn(self, train: Ratings) -> None:
        ratings = train.matrix.astype(float)
        if not ratings.count_nonzero():
            sigma, vt = np.zeros(1), np.zeros((1, train.shape[1]))
        elif self.rank < min(train.shape):
            sigma, vt = truncated_svd(ratings, self.rank)
        else:
            _, sigma, vt = np.linalg.svd(ratings.toarray(), full_matrices=False)
        order = np.argsort(-sigma)[: np.sum(sigma > 1e-6 * sigma.max())]
        # A cosine would blow up the rounding noise of an item outside the factors' span.
        self.sigma, self.vt = sigma[order], np.where(np.abs(vt[order]) > 1e-10, vt[order], 0)


class FactorCosine(Cosine):
    """Section VII: the cosine between rows of V, cut to `rank` columns."""

    rank: int = 50
    factors: Factors | None = None  #: a longer decomposition to cut, so that a sweep makes one

    def vectors(self, train: Ratings) -> csr_array:
        factors = self.use(self.factors or Factors(self.rank))
        return csr_array(factors.vt[: self.rank].astype(np.float32))


class Candidates(Method):
    """The scores of `source`, for the candidate set only."""

    source: Cosine
    k: int

    def learn(self, train: Ratings) -> None:
        self.sums = self.use(self.source)
        self.nearest = self.sums.similarity.nearest(self.k)

    def scores(self, block: Block) -> Scores:
        found = sparse_product(block.links, self.nearest)
        return with_values(found, block.of(self.sums)[row_of_entries(found), found.indices])


class SR(Method):
    """The candidates most similar to the whole profile."""

    knob: ClassVar[str | None] = "discount"
    grid: ClassVar[Sequence[float]] = (0, 0.1, 0.2, 0.3, 0.4, 0.5)

    k: int = parameter(20, "nearest items of each profile item that become candidates", 1)

    def cosine(self) -> Cosine:
        """The similarity; variants of SR swap it."""
        return Cosine()

    def learn(self, train: Ratings) -> None:
        self.candidates = self.use(Candidates(self.cosine(), self.k))

    def scores(self, block: Block) -> Scores:
        return block.of(self.candidates)


class PR(SR):
    """The most popular of SR's candidates."""

    knob = None

    def scores(self, block: Block) -> Scores:
        return rescore(super().scores(block), lambda _, count: count, self.train.popularity)


class RR(SR):
    """SR's candidates in random order."""

    knob = None

    seed: int = parameter(0, "seed of the random order", 0, 2**63)

    def learn(self, train: Ratings) -> None:
        super().learn(train)
        rng = np.random.default_rng(self.seed)
        self.tags = [rng.integers(2**64, size=size, dtype=np.uint64) for size in train.shape]

    def scores(self, block: Block) -> Scores:
        """A hash of the user's and the item's random tags, whichever block they are in."""
        found = super().scores(block)
        users = np.repeat(self.tags[0][block.rows], np.diff(found.indptr))
        return with_values(found, (users | 1) * self.tags[1].take(found.indices) / 2.0**64)


class IIP(SR):
    """SR's score times the item's inverse popularity."""

    knob = "b"
    grid: ClassVar[Sequence[float]] = (0, 0.5, 1, 1.5, 2, 3, 6, 12, 24, 48)

    b: float = parameter(1.0, "strength of the discount", 0, 100)

    def scores(self, block: Block) -> Scores:
        return rescore(super().scores(block), np.multiply, inverse_popularity(self.train, self.b))


class UUP(SR):
    """SR with a cosine that gives more weight to users of unpopular items."""

    knob, grid = "b", (1, 8, 64)

    b: float = parameter(1.0, "strength of the discount", 0, 100)

    def cosine(self) -> Cosine:
        return UtilityCosine(self.b)


class SRSVD(SR):
    """SR with the cosine between the items' SVD factors."""

    label = "SR(SVD)"
    grid: ClassVar[Sequence[float]] = (0, 0.15)

    rank: int = parameter(50, "number of factors", 1, 2000)

    def cosine(self) -> Cosine:
        return FactorCosine(self.rank)


class IIPSVD(IIP, SRSVD):
    """IIP with the cosine between the items' SVD factors."""

    label, grid = "IIP(SVD)", (0.5, 1, 4)
