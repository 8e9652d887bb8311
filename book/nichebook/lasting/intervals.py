"""Intervals over users, by the library's jackknife, in a form that an experiment can record."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nichelib.comparison import evidence
from nichelib.ranker import Lists
from nichelib.ratings import Ratings

METRICS = "precision", "ci", "gini", "diversity", "coverage", "ranking_score"


def jackknife(
    lists: Lists, train: Ratings, test: Ratings, metrics: Sequence[str] = METRICS
) -> dict[str, Any]:
    """Each metric as an array: its value for all the users, and then without each group."""
    arrays = evidence.jackknife([(lists, test)], metrics)
    return {"users": len(lists.rows)} | {name: arrays[name] for name in metrics}


jackknife.needs = ("ranking_score",)  # type: ignore[attr-defined]


def interval(values: np.ndarray) -> tuple[float, float, float]:
    """The value and its 95% interval, from an array of `jackknife`, or any function of such.

    For a mean, it is Student's interval over the groups. Here their means are 1, 2 and 3:

    >>> np.round(interval(np.array([2, 2.5, 2, 1.5])), 2).tolist()
    [2.0, -0.48, 4.48]
    """
    gap = evidence.jackknife_gap(values)
    return gap.difference, gap.difference - gap.reach, gap.difference + gap.reach
