"""Baselines that walk the graph of links: item-kNN, RP3β, and the hybrid of HeatS and ProbS.

A is the adjacency matrix, k the users' degrees and κ the items'. Rating values are not used.
"""

from collections.abc import Sequence
from typing import ClassVar

from nichelib._engine.products import sparse_product
from nichelib.methods.base import Block, Method, parameter
from nichelib.methods.similarity import Similarity, power
from nichelib.ranker import Scores
from nichelib.ratings import Ratings


class ItemKNN(Method):
    """Each item of the profile adds its cosine to each of its k nearest items."""

    label = "Item-kNN"
    knob: ClassVar[str | None] = "discount"
    grid: ClassVar[Sequence[float]] = (0, 0.15, 0.3, 0.5, 0.8, 1.2)

    k: int = parameter(20, "nearest items kept for each item", 1)

    def similarity(self, train: Ratings) -> Similarity:
        """The full similarity, of which each row's top k are kept."""
        scale = power(train.popularity, -0.5)
        return Similarity(train.links, left=scale, right=scale)

    def learn(self, train: Ratings) -> None:
        self.nearest = self.similarity(train).nearest(self.k)

    def scores(self, block: Block) -> Scores:
        return sparse_product(block.links, self.nearest)

    def width(self) -> int:
        return min(super().width(), int(self.k * self.train.degrees.mean()))


class RP3Beta(ItemKNN):
    """A random walk from item to user to item, which penalises popular end points."""

    label, knob, grid = "RP3β", "beta", (0.3, 0.5, 0.65, 0.73, 0.8, 0.87, 0.95)

    k: int = parameter(200, "nearest items kept for each item", 1)
    alpha: float = parameter(1.0, "power of each step's probability", 0, 3)
    beta: float = parameter(0.5, "power of popularity that divides the score", 0, 3)

    def similarity(self, train: Ratings) -> Similarity:
        """S_ij = Σ_u (a_ui / κ_i)^α (a_uj / k_u)^α / κ_j^β."""
        k, kappa = train.degrees, train.popularity
        left, right = power(kappa, -self.alpha), power(kappa, -self.beta)
        return Similarity(train.links, power(k, -self.alpha), left, right)


class Hybrid(Method):
    """Heat spreading (λ = 0), mass diffusion (λ = 1), or anything between."""

    label, knob, grid = "HeatS-ProbS", "lam", (1, 0.5, 0.3, 0.2, 0.1, 0.04, 0)

    lam: float = parameter(0.5, "0 is HeatS and 1 is ProbS", 0, 1)

    def learn(self, train: Ratings) -> None:
        """S_ij = Σ_u a_ui a_uj / k_u, over κ_i^λ κ_j^(1 − λ), from profile item i to item j."""
        left, right = power(train.popularity, -self.lam), power(train.popularity, self.lam - 1)
        self.similarity = Similarity(train.links, power(train.degrees, -1), left, right).store()

    def scores(self, block: Block) -> Scores:
        return self.similarity.after(block.links)
