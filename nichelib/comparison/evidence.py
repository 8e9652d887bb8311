"""What a setting's lists show, judged over users: splits share their ratings, and users do not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from nichelib.metrics import evaluate, per_user
from nichelib.metrics.summary import BY_LIST, Tally
from nichelib.ranker import Lists
from nichelib.ratings import Ratings
from nichelib.studies.significance import LEVEL, standard_error
from nichelib.trial import Metric

Runs = Sequence[tuple[Lists, Ratings]]  #: one setting's lists and test set, in each split
GROUPS = 20  #: of users, for the jackknife


class Gap(NamedTuple):
    """A difference, with its standard error and degrees of freedom."""

    difference: float
    error: float
    freedom: int

    @property
    def p(self) -> float:
        """The two-sided t-test. A gap that nothing can be said of has 1."""
        if not (abs(self.difference) > 0 and self.error >= 0):
            return 1.0
        return 2 * stdtr(self.freedom, -abs(self.difference) / self.error) if self.error else 0.0

    @property
    def reach(self) -> float:
        """Half of the 95% interval."""
        return float(stdtrit(self.freedom, 1 - LEVEL / 2) * self.error)

    def is_gain(self, tried: int = 1) -> bool:
        """Whether it is above 0, even as the best of so many that were `tried` (Bonferroni)."""
        return bool(self.difference > 0 and self.p * tried < LEVEL)


def user_means(by_split: Sequence[pd.Series]) -> pd.Series:
    """Each user's mean over the splits that tested them."""
    return pd.concat(by_split).groupby(level=0, sort=False).mean()


def t_test(differences: pd.Series) -> Gap:
    """The paired t-test, from each user's difference."""
    values = differences.dropna()
    return Gap(values.mean(), standard_error(values.to_numpy()), len(values) - 1)


def jackknife(runs: Runs, metrics: Sequence[Metric]) -> dict[Metric, np.ndarray]:
    """Each metric for all the users, and then again without each of `GROUPS` random groups.

    Any lists for the same users lose the same groups. So a difference or a ratio of two such arrays
    is one too, and `jackknife_gap` gives its error.
    """
    users = np.unique(np.concatenate([lists.rows for lists, _ in runs]))
    group_of_user = np.random.default_rng(0).permutation(len(users)) % GROUPS
    names = [metric for metric in metrics if isinstance(metric, str)]

    def measured(lists: Lists, test: Ratings) -> list[float]:
        given = lists, lists.train, test
        named = evaluate(*given, names)
        return [named[metric] if isinstance(metric, str) else metric(*given) for metric in metrics]

    by_split = []
    for lists, test in runs:
        group = group_of_user[np.searchsorted(users, lists.rows)]
        parts = [lists.where(group != left_out) for left_out in np.unique(group_of_user)]
        by_split.append([measured(part, test) for part in [lists, *parts]])
    return dict(zip(metrics, np.mean(by_split, axis=0).T, strict=True))


def jackknife_gap(values: np.ndarray) -> Gap:
    """A value and its error, from an array of `jackknife`.

    For a mean, it is the standard error over the groups. Here their means are 1, 2 and 3:

    >>> round(jackknife_gap(np.array([2, 2.5, 2, 1.5])).error, 3)
    0.577
    """
    whole, parts = values[0], values[1:]
    freedom = len(parts) - 1
    return Gap(float(whole), float(np.sqrt(freedom * parts.var())), freedom)


def samples(runs: Runs, metrics: Sequence[Metric]) -> dict[Metric, pd.Series | np.ndarray]:
    """What each metric's test rests on: the users' own values, or else `jackknife`."""
    own = [metric for metric in metrics if isinstance(metric, str) and metric in BY_LIST]
    pooled = [metric for metric in metrics if metric not in own]
    found: dict[Metric, pd.Series | np.ndarray] = {}
    if own:
        tables = [per_user(lists, lists.train, test, own) for lists, test in runs]
        found |= {name: user_means([table[name] for table in tables]) for name in own}
    if pooled:
        found |= jackknife(runs, pooled)
    return found


def paired(one: pd.Series | np.ndarray, other: pd.Series | np.ndarray) -> Gap:
    """The paired test of two settings' `samples` of one metric."""
    difference = one - other
    return t_test(difference) if isinstance(difference, pd.Series) else jackknife_gap(difference)


def gap(one: Runs, other: Runs, metric: Metric) -> Gap:
    """`metric` of one setting's lists less another's, for the same users."""
    return paired(samples(one, [metric])[metric], samples(other, [metric])[metric])


def over_chance(runs: Runs, personal: bool) -> Gap:
    """Each user's hits, less those expected if their test items had nothing to do with them.

    Such items are drawn evenly. A `personal` list must also beat a draw from all users' test links,
    which any pattern of popularity would pass, even one that the split itself made.
    """
    surplus, expected = [], []
    for lists, test in runs:
        tally, seen = Tally(lists, lists.train, test), lists.train.links[lists.rows]
        weights = [(tally.popularity > 0) * 1.0, tally.width * 1.0][: 1 + personal]
        shares = [tally.listed(w) / (w.sum() - seen @ w) for w in weights]
        chance = tally.relevant * np.max(shares, axis=0)
        surplus.append(pd.Series(tally.hit.sum(axis=1) - chance, lists.rows))
        expected.append(chance.mean())
    found = t_test(user_means(surplus))
    # A few users can agree by luck, so the error is at least that of hits that come at random.
    return found._replace(error=max(found.error, np.sqrt(np.mean(expected) / (found.freedom + 1))))
