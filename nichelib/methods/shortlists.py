"""Shortlists: each user's best items from every range of popularity, so that rare ones get in."""

import numpy as np

from nichelib.methods.base import Block
from nichelib.metrics.concentration import mid_quantiles
from nichelib.ranker import Scores, check_scores, rank
from nichelib.ratings import Ratings

#: The shares of all links at which one range ends and the next begins, from the rarest items up.
#: The rare ranges are narrow, as they hold most of the items.
RANGE_ENDS = 0.05, 0.15, 0.3, 0.5, 0.75
DEPTH = 30  #: items taken from each range: more than a usual list, which one range could fill


class Ranges:
    """The items that have a link, in a few ranges of popularity."""

    def __init__(self, train: Ratings) -> None:
        known = np.flatnonzero(train.popularity)
        popularity = train.popularity[known]
        which = np.digitize(mid_quantiles(popularity, popularity), RANGE_ENDS)
        self.columns = [known[which == each] for each in range(len(RANGE_ENDS) + 1)]

    def shortlists(self, block: Block, scores: Scores, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """Users × places: the best `depth` unseen items of each range, or -1; and their scores."""
        check_scores(scores, block.links.shape)
        items, values = [], []
        for columns in self.columns:
            allowed = np.setdiff1d(columns, block.excluded, assume_unique=True)
            part = (
                np.take(scores, allowed, 1)
                if isinstance(scores, np.ndarray)
                else scores.tocsr()[:, allowed]
            )
            places, best, _ = rank(part, depth, seen=block.links[:, allowed])
            items.append(np.append(allowed, -1)[places])
            values.append(best)
        return np.hstack(items), np.hstack(values)
