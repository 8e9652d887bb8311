"""A low-rank model: users and items as points along the main directions of taste.

With X the profiles, k the users' degrees and κ the items', let R = X / √((k + 10)(κ + 10)). The
rows of V, the leading eigenvectors of RᵀR, are the items' points. A user's point is the sum of
their items' points, each divided by κ^0.3. An item scores its cosine with that.
"""

import numpy as np

from nichelib._engine.resources import one_blas_thread
from nichelib.methods.base import Block, Method, parameter
from nichelib.methods.dan import Taste
from nichelib.methods.discount import DISCOUNT_GRID
from nichelib.methods.similarity import power
from nichelib.ratings.matrix import Ratings, scale_columns, scale_rows

DAMPING = 10  #: added to k and κ, or each pair of a rare item and a light user would be a direction
POPULAR_POWER = -0.3  #: a popular item says less about its user's taste than a rare one
ITEMS_PER_DIRECTION = 32  #: a wider catalogue holds more tastes
LINKS_PER_DIRECTION = 1000  #: but a direction that rests on fewer links is noise
FEWEST_DIRECTIONS = 16  #: even a small set holds some
MOST_WORK = 500_000_000  #: directions × links: the decomposition then takes some ten seconds
#: Power steps of the randomised decomposition. More give lists that are no better, but steadier
#: from one fit to the next. So it takes as many as `STEPS_WORK` pays for, within this range.
POWER_STEPS = 3, 12
STEPS_WORK = 100_000_000  #: steps × directions × links: about a tenth of a second


def unit_rows(points: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A row of zeros stays so."""
    return points * power(np.linalg.norm(points, axis=1), -1)[:, None]


class Spectral(Method):
    """The cosine between a user and an item, along the main directions of taste."""

    knob, grid = "discount", DISCOUNT_GRID

    rank: int = parameter(0, "directions kept; 0 chooses by the size of the data", 0)
    rated: float = parameter(0.0, "weight of rating values", 0, 10)

    def learn(self, train: Ratings) -> None:
        from sklearn.utils.extmath import randomized_svd

        self.taste = Taste(train, self.rated)
        r = scale_rows(self.taste(train), power(train.degrees + DAMPING, -0.5))
        r = scale_columns(r, power(train.popularity + DAMPING, -0.5))
        known = np.flatnonzero(train.popularity)
        rank = min(self.rank or self.usual_rank(train), train.shape[0], len(known))
        self.points = np.zeros((train.shape[1], rank), np.float32)
        if rank:
            steps = int(np.clip(STEPS_WORK // (rank * train.n_links), *POWER_STEPS))
            with one_blas_thread():
                _, _, vt = randomized_svd(
                    r[:, known], rank, n_iter=steps, flip_sign=False, random_state=0
                )
            self.points[known] = vt.T
        self.points *= power(train.popularity, POPULAR_POWER)[:, None]
        self.directions = unit_rows(self.points)

    @staticmethod
    def usual_rank(train: Ratings) -> int:
        """More directions for more items, as far as the links can tell them and time allows."""
        wanted = int(np.count_nonzero(train.popularity)) // ITEMS_PER_DIRECTION
        learnable = train.n_links // LINKS_PER_DIRECTION
        affordable = MOST_WORK // max(train.n_links, 1)
        return max(FEWEST_DIRECTIONS, min(wanted, learnable, affordable))

    def scores(self, block: Block) -> np.ndarray:
        users = self.taste(block.profiles) @ self.points
        return unit_rows(users) @ self.directions.T
