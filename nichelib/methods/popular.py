"""The baselines that know nothing of taste: what is popular, and what is popular now."""

import numpy as np

from nichelib.errors import NichelibError
from nichelib.methods.base import Block, Method, parameter
from nichelib.ranker import Scores
from nichelib.ratings.matrix import Ratings, row_of_entries

DAY = 86_400


class Popular(Method):
    """The items with the most users, the same for everyone."""

    label, knob, personal = "Popular", None, False

    def scores(self, block: Block) -> Scores:
        return np.tile(self.train.popularity.astype(np.float32), (len(block), 1))


class Trending(Popular):
    """The items with the most new users in the last days. It needs dated ratings.

    "Now" is the training set's latest time. Under `split_last` each user has a cut of their own,
    so it is their last visit. Ties go to the more popular item.
    """

    label, needs_times = "Trending", True
    days: float = parameter(7.0, "length of the window, in days", 0)

    def learn(self, train: Ratings) -> None:
        if train.times is None:
            raise NichelibError(f"trending needs times, and {train.name} has none. Use popular.")
        order = np.argsort(train.times)
        self.times, self.items = train.times[order], train.matrix.indices[order]
        self.tie_break = train.popularity / (train.popularity.max(initial=0) + 1)

    def now(self, profiles: Ratings) -> np.ndarray:
        """The end of each user's window."""
        if profiles.times is None or not self.train.cut or self.train.cut.kind != "last":
            return np.full(profiles.shape[0], self.times.max(initial=-np.inf))
        last = np.full(profiles.shape[0], -np.inf)
        np.maximum.at(last, row_of_entries(profiles.matrix), profiles.times)
        return last

    def scores(self, block: Block) -> Scores:
        ends, which = np.unique(self.now(block.profiles), return_inverse=True)
        windows = np.searchsorted(self.times, [ends - self.days * DAY, ends], side="right").T
        counts = [np.bincount(self.items[a:b], minlength=len(self.tie_break)) for a, b in windows]
        return (counts + self.tie_break).astype(np.float32)[which]
