"""The ceiling: rank by chance × weight, with weights that give rare items their due of the hits.

F is an item's place on the axis of popularity, from 0 to 1. The weights are found in three steps.
Their *shape* gives each band of F its due. Their *strength* is a power of that shape: raised until
CI meets the target, or lowered to limit the loss. Last, no rare item may be in too many lists.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nichelib.methods.balanced.chances import Chances
from nichelib.methods.balanced.exposure import ExposureLimit
from nichelib.metrics.accuracy import hits
from nichelib.metrics.ceilings import target_curve
from nichelib.metrics.concentration import item_hits, mid_quantiles, segments
from nichelib.metrics.summary import HEAD
from nichelib.ranker import Lists
from nichelib.ratings.matrix import Ratings

BANDS = 10  #: the same tenths of the axis by which `worst_recall` judges the lists
MOST_WEIGHT = 5  #: in average hits; a band that is still short at this price is out of reach
SHAPE_STEPS = 6 / np.arange(3, 15)  #: they shrink, so that the weights settle
STRENGTHS = 0, 1, 1.25, 3  #: tried in turn; a target that the last does not meet is out of reach
STRENGTH_TOLERANCE = 0.004  #: a change of strength that moves CI by about 0.001
PRIOR_HITS = 30  #: in a band, so many real hits count as much as the chances do
TRACE = 1e-9  #: of a link or a hit, added where a share would otherwise be 0 / 0
MARGIN = 0.55  #: the CI of m hits has a standard error of 0.55 / √m, and it aims that much lower


class Fit:
    """One fit of the base, with its items on the axis.

    Attributes:
        place, band, is_niche: for each item, its F, its band, and whether it is past the head.
    """

    def __init__(self, chances: Chances, place: np.ndarray) -> None:
        self.users, self.limit = chances.tested, ExposureLimit(chances.audience)
        self.place, self.band = place, (BANDS * place).astype(int)
        self.is_niche = segments(chances.train.popularity) != HEAD

    def promised(self, weights: np.ndarray) -> tuple[Lists, np.ndarray]:
        """The tested users' lists, and for each item, the sum of its chances in them."""
        lists = self.users.lists(weights)
        is_listed = lists.items >= 0
        worth = np.bincount(lists.items[is_listed], lists.scores[is_listed], len(weights))
        return lists, worth / weights


def correction(real: np.ndarray, promised: np.ndarray) -> np.ndarray:
    """For each band, real hits over promised ones. With few, it nears the ratio of all bands.

    >>> correction(np.array([0, 3000, 0]), np.array([1000, 2000, 0])).round(2).tolist()
    [0.03, 1.49, 1.0]
    """
    overall = (real.sum() + 1) / (promised.sum() + 1)
    return overall * (real + PRIOR_HITS) / (overall * promised + PRIOR_HITS)


class Outcome(NamedTuple):
    """What some weights are expected to give. Hits are counted as if on the validation links."""

    by_band: np.ndarray
    ci: float
    niche_hits: float
    real_hits: int

    @property
    def hits(self) -> float:
        return float(self.by_band.sum())


class Ceiling:
    """Finds weights from both fits' chances and the validation links.

    Weights are given by their logarithms at the middles of the bands, and are straight between.
    """

    def __init__(self, first: Chances, final: Chances, validation: Ratings) -> None:
        # The validation links mark out the axis. A trace of a link gives every item a place.
        popularity = first.train.popularity
        width = validation.take(first.tested.rows).popularity + TRACE
        place = mid_quantiles(popularity, width)
        self.first, self.validation_links = Fit(first, place), validation

        # In the final fit, an item stands where items of the same share of the links stood.
        scale = first.train.n_links / max(final.train.n_links, 1)
        counts, example = np.unique(popularity, return_index=True)
        final_place = np.interp(scale * final.train.popularity, counts, place[example])
        self.final = Fit(final, final_place)

        band_width = np.bincount(self.first.band, width, BANDS)
        self.edges = np.r_[0, band_width.cumsum()] / band_width.sum()
        self.middles = (self.edges[:-1] + self.edges[1:]) / 2

    def due(self, target_ci: float) -> np.ndarray:
        """Each band's share of the hits under the target."""
        return np.diff(target_curve(self.edges, target_ci))

    def weights(self, fit: Fit, log_weights: np.ndarray, limit: bool = True) -> np.ndarray:
        """Each item's weight in one of the two fits."""
        weights = np.exp(np.interp(fit.place, self.middles, log_weights))
        return fit.limit.applied(weights) if limit else weights

    def outcome(self, log_weights: np.ndarray, limit: bool = True) -> Outcome:
        """The forecast for some weights: what the chances promise, corrected by real hits.

        Only the first fit can be checked against validation links, but the final one makes the
        lists. Each alone misjudges CI by a few hundredths, so we take their mean.
        """
        first, final = self.first, self.final
        lists, by_first = first.promised(self.weights(first, log_weights, limit))
        _, by_final = final.promised(self.weights(final, log_weights, limit))
        by_final *= len(first.users.rows) / len(final.users.rows)  # as if for as many users

        real = item_hits(lists, hits(lists, self.validation_links))
        factor = correction(
            np.bincount(first.band, real, BANDS), np.bincount(first.band, by_first, BANDS)
        )

        # The items of both fits, one after the other.
        band, place = np.r_[first.band, final.band], np.r_[first.place, final.place]
        found = factor[band] * np.r_[by_first, by_final] / 2 + TRACE
        mean_place = np.average(place, weights=found)
        is_niche = np.r_[first.is_niche, final.is_niche]
        return Outcome(
            by_band=np.bincount(band, found, BANDS),
            ci=float(2 * mean_place - 1),
            niche_hits=float(found @ is_niche),
            real_hits=int(real.sum()),
        )

    def shape(self, target_ci: float) -> np.ndarray:
        """Raise the log weight of each band that gets less than its due, and lower the others."""
        from scipy.optimize import isotonic_regression

        due, log_weights = self.due(target_ci), np.zeros(BANDS)
        for step in SHAPE_STEPS:
            found = self.outcome(log_weights, limit=False)
            got = found.by_band / found.hits
            both = due + got + TRACE
            log_weights = log_weights + step * (due - got) / both
            # A ceiling never favours popular items, so bands that would rise share their mean.
            log_weights = isotonic_regression(log_weights, weights=both, increasing=False).x
            log_weights -= np.log(got @ np.exp(log_weights))  # The average hit now weighs 1.
            log_weights = np.minimum(log_weights, np.log(MOST_WEIGHT))
        return log_weights

    def log_weights(self, target_ci: float, max_loss: float) -> np.ndarray:
        """The shape, made stronger until CI meets the target, or weaker to keep to `max_loss`."""
        from scipy.optimize import brentq

        if target_ci == 1:
            return np.zeros(BANDS)
        shape = self.shape(target_ci)
        fewest_hits = (1 - max_loss) * self.outcome(np.zeros(BANDS)).hits

        @cache
        def room_at(strength: float) -> float:
            """Above 0 while more strength is wanted, and there are hits left to pay for it."""
            found = self.outcome(strength * shape)
            aim = target_ci - MARGIN / np.sqrt(found.real_hits + PRIOR_HITS)
            wanted = max(1 - strength, found.ci - aim)  # The bands get their due at strength 1.
            return min(wanted, 1 - fewest_hits / found.hits)

        for weaker, stronger in pairwise(STRENGTHS):
            if room_at(stronger) <= 0:
                return shape * brentq(room_at, weaker, stronger, xtol=STRENGTH_TOLERANCE)
        return shape * STRENGTHS[-1]
