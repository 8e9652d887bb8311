"""EASE with data-adaptive normalisation, DAN (Park, Yoon, Kim and Lee 2025).

With k the users' degrees and κ the items', P = (Xᵀ diag(k^−β) X + diag(l2 + λκ))⁻¹ gives EASE's
weights B = −P / diag(P). The weight from item i to item j is then κ_i^α B_ij / κ_j^α.
"""

import numpy as np
from scipy.sparse import csr_array

from nichelib.methods.base import Block, Method, parameter
from nichelib.methods.ease import EASE, ease_weights
from nichelib.methods.similarity import power
from nichelib.ranker import Scores
from nichelib.ratings.matrix import Ratings, scale_columns, scale_rows, with_values


class Taste:
    """X: for each link, 1 + `rated` × its lead over its user's mean rating, in deviations.

    A user's mean counts five more ratings at the overall mean, which steadies short profiles.
    """

    def __init__(self, train: Ratings, rated: float) -> None:
        stars = train.matrix.data.astype(float) if train.n_links else np.zeros(1)
        self.mean, self.deviation, self.rated = stars.mean(), float(stars.std()) or 1, rated

    def __call__(self, profiles: Ratings) -> csr_array:
        z = with_values(profiles.matrix, (profiles.matrix.data - self.mean) / self.deviation)
        lead = z.data - np.repeat(z.sum(axis=1) / (profiles.degrees + 5), profiles.degrees)
        return with_values(z, (1 + self.rated * lead).astype(np.float32))


class DAN(Method):
    """EASE in which heavy users count for less, and popular items are scaled down."""

    label, knob, grid = "DAN", "discount", EASE.grid

    alpha: float = parameter(0.1, "power of popularity that rescales each weight", 0, 2)
    beta: float = parameter(
        0.5, "power of their number of links that divides a user's weight", 0, 2
    )
    lam: float = parameter(0.05, "further ridge penalty for each link of an item", 0, 1e6)
    l2: float = parameter(30.0, "ridge penalty", 1e-3, 1e12)
    rated: float = parameter(0.0, "weight of rating values, which the paper does not use", 0, 10)
    items: int | None = parameter(
        None, "if given, only so many top items get a score", 1, whole=True
    )

    def learn(self, train: Ratings) -> None:
        by_popularity = np.argsort(-train.popularity, kind="stable")
        self.columns = np.sort(by_popularity[: self.items])
        popularity = train.popularity[self.columns]
        self.taste = Taste(train, self.rated)
        x = scale_rows(self.taste(train), power(train.degrees, -self.beta / 2))
        self.weights = ease_weights(x[:, self.columns], self.l2 + self.lam * popularity)
        self.scale = power(np.maximum(popularity, 1), self.alpha)

    def scores(self, block: Block) -> Scores:
        x = self.taste(block.profiles)[:, self.columns]
        found = self.weights.after(scale_columns(x, self.scale))
        found /= self.scale
        if len(self.columns) == self.train.shape[1]:
            return found
        scores = np.zeros(block.links.shape, np.float32)
        scores[:, self.columns] = found
        return scores
