"""What people liked next: item-to-item counts that follow the order in time.

C_ij sums, over all users, 1 − (g − 1) / window for each liked link to j that came g ≤ window links
after one to i. With κ the items' degrees, S_ij = C_ij / √((κ_i + 5)(κ_j + 5)).
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array

from nichelib._engine.products import sparse_product
from nichelib.errors import NichelibError
from nichelib.methods.base import Block, Method, parameter
from nichelib.methods.discount import DISCOUNT_GRID
from nichelib.methods.similarity import power, strongest
from nichelib.ranker import Scores
from nichelib.ratings.matrix import Ratings, row_of_entries, with_values

DAMPING = 5  #: added to κ, so that one chance meeting of two rare items counts for little


def ages(profiles: Ratings) -> np.ndarray:
    """For each link, how many of its user's links are later. One of the same time counts half.

    >>> ages(Ratings.from_links([1, 1, 1, 1, 2], list("abcda"), times=[5, 9, 5, 1, 3])).tolist()
    [1.5, 0.0, 1.5, 3.0, 0.0]
    """
    times = np.zeros(profiles.n_links) if profiles.times is None else profiles.times
    by_user = pd.Series(times).groupby(row_of_entries(profiles.matrix))
    return by_user.rank(ascending=False).to_numpy() - 1


class Sequel(Method):
    """The items that people liked soon after the user's latest ones. It needs dated ratings."""

    knob, grid, needs_times = "discount", DISCOUNT_GRID, True

    window: int = parameter(40, "how many of a user's next links count as following one", 1, 1000)
    memory: float = parameter(5.0, "a link's weight halves with every so many later links", 0.1)
    k: int = parameter(200, "nearest items kept for each item", 1)

    def learn(self, train: Ratings) -> None:
        if train.times is None:
            raise NichelibError(f"sequel needs times, and {train.name} has none. Use item-knn.")
        # All histories in one line: user by user, and each in order of time. Links of the same
        # time come in a random order, or a day's basket would run from low ids to high ones.
        random_draw = np.random.default_rng(0).random(train.n_links)
        order = np.lexsort([random_draw, train.times, row_of_entries(train.matrix)])
        items, is_liked = train.matrix.indices[order], train.is_liked[order]
        history_ends = np.repeat(train.matrix.indptr[1:], train.degrees)
        size, positions = train.shape[1], np.arange(train.n_links)
        occurs_at = csr_array((train.links.data, (items, positions)), (size, train.n_links))

        gaps = np.arange(1, self.window + 1, dtype=np.int32)
        nearness = (1 - (gaps - 1) / self.window).astype(np.float32)
        scale = power(train.popularity + DAMPING, -0.5)
        identity = eye_array(size, dtype=np.float32, format="csr")

        def rows(span: slice) -> csr_array:
            starts = occurs_at[span]
            later = starts.indices[:, None] + gaps
            counts = later < history_ends[starts.indices, None]
            counts &= is_liked.take(later, mode="clip")
            followers = items.take(later, mode="clip")
            entries = (counts * nearness).ravel(), followers.ravel(), starts.indptr * self.window
            # The product sums the entries that a row has for one follower, and scales them.
            return sparse_product(
                csr_array(entries, (len(scale[span]), size)), identity, scale[span], scale
            )

        widest = int(train.popularity.max()) * self.window
        self.nearest = strongest(rows, self.k, size, widest)

    def scores(self, block: Block) -> Scores:
        recency = 0.5 ** (ages(block.profiles) / self.memory)
        return sparse_product(with_values(block.links, recency), self.nearest)
