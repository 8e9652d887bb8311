"""The popularity discount that any method takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import ndtri

from nichelib.errors import NichelibError
from nichelib.methods.base import Block, Method, Wrapper, parameter
from nichelib.ranker import Scores, as_candidates, rank, rescore
from nichelib.ratings import Ratings

DISCOUNT_PARAMETERS = "discount", "damping", "rank_discount"  #: any method takes these
DISCOUNT_GRID = 0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1.1  #: for a method with no grid of its own
#: A damped discount needs higher powers than a plain one, so its curve has a grid of its own.
DAMPED_GRID = 0, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.15, 1.35, 1.6, 2, 2.5, 3.2, 4


def shrink(scores: Scores, factor: np.ndarray) -> Scores:
    """Positive scores times their item's factor. Shrinking a negative score would promote it."""
    return rescore(scores, lambda score, scale: np.minimum(score, score * scale), factor)


class RankScores(Method):
    """Another method's order of each user's items, with the scores of a normal sample.

    Of m items, the one in place r scores Φ⁻¹(1 − r / (m + 1)), whatever its own score was.
    """

    method: Method

    def learn(self, train: Ratings) -> None:
        self.base = self.use(self.method)
        self.personal = self.base.personal
        size = train.shape[1]
        places = np.arange(1, size + 1)
        self.by_place = ndtri(1 - places / (size + 1)).astype(np.float32)

    def scores(self, block: Block) -> Scores:
        size = len(self.by_place)
        items, _, _ = rank(block.of(self.base), size, seen=block.links)
        return as_candidates(items, np.broadcast_to(self.by_place, items.shape), size)


class Discounted(Wrapper):
    """Another method's positive scores, divided by (popularity + damping) ** discount.

    With no damping, the rarest items gain the most by far, and a strong discount lists only them.
    A `rank_discount` divides the method's `RankScores` instead, so their scale does not matter.
    """

    discount: float = parameter(0.0, "power of popularity that divides positive scores", 0, 4)
    damping: float = parameter(0.0, "added to popularity before the discount", 0, 1e9)
    rank_discount: float = parameter(0.0, "a discount that heeds only the scores' order", 0, 4)

    def __post_init__(self) -> None:
        if self.discount and self.rank_discount:
            raise NichelibError("Give discount or rank_discount, not both.")

    @property
    def knob(self) -> str | None:  # type: ignore[override]
        """The method's own, unless a damping asks for a curve along a discount."""
        own = self.method.knob
        return "discount" if self.damping and own != "rank_discount" else own

    @property
    def grid(self) -> Sequence[float]:  # type: ignore[override]
        return DAMPED_GRID if self.damping else self.method.grid

    def settings(self) -> dict[str, Any]:
        """Those that are not 0. If all are, the discount shows that the method is wrapped."""
        given = {name: getattr(self, name) for name in ("damping", "discount", "rank_discount")}
        return {name: value for name, value in given.items() if value} or {"discount": 0}

    def learn(self, train: Ratings) -> None:
        self.base = self.use(RankScores(self.method) if self.rank_discount else self.method)
        self.personal = self.base.personal
        damped = np.maximum(train.popularity + self.damping, 1.0)
        self.factor = (damped ** -(self.discount or self.rank_discount)).astype(np.float32)

    def width(self) -> int:
        return self.base.width()

    def scores(self, block: Block) -> Scores:
        scores = shrink(block.of(self.base), self.factor)
        if isinstance(scores, np.ndarray) and (negative := scores.max(axis=1) <= 0).any():
            # With nothing to shrink, as with log-probabilities, popular items sink further below 0.
            scores[negative] /= self.factor
        return scores
