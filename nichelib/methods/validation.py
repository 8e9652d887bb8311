"""A training set's validation links, and samples of users, for methods that tune themselves."""

import numpy as np

from nichelib.methods.parts import Part
from nichelib.ratings import Ratings
from nichelib.splits import split_validation


class Validation(Part):
    """The training set, cut again. Every method that checks itself shares this one cut.

    Attributes:
        rest: the links to learn from.
        links: the validation links.
        rows: the users who have both, in a random order.
    """

    def learn(self, train: Ratings) -> None:
        self.rest, self.links = split_validation(train)
        has_both = (self.rest.degrees > 0) & (self.links.degrees > 0)
        self.rows = shuffled_rows(has_both)

    def rows_with(self, links: int) -> np.ndarray:
        """The first of `rows`: just enough to have so many validation links, or else all."""
        links_so_far = self.links.degrees[self.rows].cumsum()
        return self.rows[: links_so_far.searchsorted(links) + 1]


def shuffled_rows(wanted: np.ndarray) -> np.ndarray:
    """The rows of the `wanted` users in a random order. If there are none, the first stands in.

    A row's draw does not depend on the other rows, so a few more users change a sample little.
    """
    draw = np.random.default_rng(0).random(len(wanted))
    rows = np.flatnonzero(wanted) if wanted.any() else np.array([0])
    return rows[np.argsort(draw[rows])]
