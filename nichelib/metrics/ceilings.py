"""The one rule that says whether lists meet a ceiling on popularity bias.

A low CI is not enough, as lists can reach it by neglecting the rarest and the most popular items
alike. So the rarest items must also get most of the hits that are due to them.
"""

from bisect import bisect_left
from typing import Any

import numpy as np

from nichelib.metrics.concentration import Curve, area_index, concentration_curve
from nichelib.metrics.summary import Tally
from nichelib.ranker import Lists
from nichelib.ratings import Ratings

DUE = 0.8  #: the share of their due that is enough. Lists that aim at all of it land either side.
TENTHS = np.arange(1, 10) / 10  #: it is checked for the rarest tenth of the test links, and so on
CEILINGS = np.arange(-1000, 1001) / 1000  #: every ceiling, as finely as CI can be measured


def target_curve(x: Any, target_ci: float) -> np.ndarray:
    """The least share of the hits that is due to the rarest `x` of the test links.

    It is the concentration curve of a recall that changes in a straight line with x, and whose
    CI is `target_ci`. Beyond ±1/3 that line meets zero, and stays there.

    >>> [target_curve([0.1, 0.5], t).round(4).tolist() for t in (0, 0.25, 1)]
    [[0.1, 0.5], [0.0325, 0.3125], [0.0, 0.0]]
    """
    x = np.asarray(x, float)
    if target_ci < 0:
        return 1 - target_curve(1 - x, -target_ci)
    if target_ci <= 1 / 3:
        return x - 3 * target_ci * x * (1 - x)
    served = max(1.5 * (1 - target_ci), 1e-9)  # the share of the links that is due any hits
    return np.square((1 - (1 - x) / served).clip(0))


def lowest_ceiling(ci: float, curve: Curve, hits: int) -> float:
    """The lowest ceiling that lists meet, from their CI, concentration curve and number of hits.

    Their CI is at most that ceiling. And at each of `TENTHS`, their curve is at least `DUE` of its
    `target_curve`, give or take one hit. Lists with no hit meet only 1, which is no ceiling.

    >>> even, hump = ([0, 1], [0, 1]), ([0, 0.3, 0.7, 1], [0, 0, 1, 1])
    >>> lowest_ceiling(0.0, even, hits=1000), lowest_ceiling(0.0, hump, hits=1000)
    (0.0, 0.517)
    """
    if not hits:
        return 1.0
    shares = np.interp(TENTHS, *curve) + 1 / hits

    def is_enough(target_ci: float) -> bool:
        return bool((shares >= DUE * target_curve(TENTHS, target_ci)).all())

    return max(ci, float(CEILINGS[bisect_left(CEILINGS, True, key=is_enough)]))


def ceiling(lists: Lists, train: Ratings, test: Ratings) -> float:
    """`lowest_ceiling` as a metric. The lists meet this `target_ci`, and any that is higher."""
    tally = Tally(lists, train, test)
    curve = concentration_curve(tally.hits, tally.width, tally.popularity)
    return lowest_ceiling(area_index(curve), curve, tally.hits.sum())
