"""The popularity discount that any method takes."""

import numpy as np

from nichelib.methods.base import Block, Method, parameter
from nichelib.ranker import Scores, rescore
from nichelib.ratings import Ratings

DISCOUNT_PARAMETERS = "discount", "damping"  #: any method takes these


def shrink(scores: Scores, factor: np.ndarray) -> Scores:
    """Positive scores times their item's factor. Shrinking a negative score would promote it."""
    return rescore(scores, lambda score, scale: np.minimum(score, score * scale), factor)


class Discounted(Method):
    """Another method's positive scores, divided by (popularity + damping) ** discount.

    With no damping, the rarest items gain the most by far, and a strong discount lists only them.
    """

    #: A damped discount needs higher powers than a plain one, so its curve has a grid of its own.
    grid = 0, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.15, 1.35, 1.6, 2, 2.5, 3.2, 4

    method: Method
    discount: float = parameter(0.0, "power of popularity that divides positive scores", 0, 4)
    damping: float = parameter(0.0, "added to popularity before the discount", 0, 1e9)

    @property
    def needs_times(self) -> bool:  # type: ignore[override]
        return self.method.needs_times

    def learn(self, train: Ratings) -> None:
        self.base, self.personal = self.use(self.method), self.method.personal
        damped = np.maximum(train.popularity + self.damping, 1.0)
        self.factor = (damped**-self.discount).astype(np.float32)

    def width(self) -> int:
        return self.base.width()

    def scores(self, block: Block) -> Scores:
        scores = shrink(block.of(self.base), self.factor)
        if isinstance(scores, np.ndarray) and (negative := scores.max(axis=1) <= 0).any():
            # With nothing to shrink, as with log-probabilities, popular items sink further below 0.
            scores[negative] /= self.factor
        return scores
