"""All metrics of a set of lists, by name."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from nichelib.errors import NichelibError, listed, unknown
from nichelib.metrics import accuracy, calibration, concentration, diversity
from nichelib.metrics.accuracy import mean, share
from nichelib.metrics.concentration import area_index, concentration_curve, lorenz_curve
from nichelib.ranker import Lists
from nichelib.ratings.matrix import Ratings, check_ratings

HEAD, MID, TAIL = range(3)


class Tally:
    """The counts that metrics are made of, each worked out once.

    Users with no training link are left out: a personal method has nothing to go on for them.
    If no user has one, the lists were made for such users, and all of them count.
    """

    def __init__(self, lists: Lists, train: Ratings, test: Ratings) -> None:
        hit = accuracy.hits(lists, test)
        check_ratings("The training set", train)
        lists.train.require_apart(test)
        # Lists for new profiles share only their items with the training set.
        if train.users.equals(test.users) or not train.items.equals(test.items):
            train.require_apart(test)
        known = lists.train.degrees[lists.rows] > 0
        known |= not known.any()
        self.lists, self.left_out = lists.where(known), np.sum(~known)
        self.hit = hit[known] if self.left_out else hit
        self.test, self.popularity, self.users = (
            test,
            train.popularity,
            int(np.sum(train.degrees > 0)),
        )
        self.relevant, self.n = test.degrees[self.lists.rows], lists.n

    @cached_property
    def found(self) -> tuple[np.ndarray, np.ndarray]:
        """Each hit's list and item."""
        at = np.flatnonzero(self.hit)
        return at // self.hit.shape[1], self.lists.items.take(at)

    @cached_property
    def hits(self) -> np.ndarray:
        """Each item's hits."""
        return np.bincount(self.found[1], minlength=len(self.popularity))

    @cached_property
    def width(self) -> np.ndarray:
        """Each item's test links, among these users."""
        return np.bincount(self.test.matrix[self.lists.rows].indices, minlength=self.test.shape[1])

    @cached_property
    def segment(self) -> np.ndarray:
        """Each item's part of the catalogue: head, mid or tail."""
        return concentration.segments(self.popularity)

    def recall_in(self, group: np.ndarray, size: int) -> np.ndarray:
        """For each group of items, the share of its test links that the lists find."""
        return share(*(np.bincount(group, amount, size) for amount in (self.hits, self.width)))

    def by_band(self, count: int = 10) -> np.ndarray:
        """The same for each band of popularity."""
        return self.recall_in(concentration.bands(self.popularity, self.width, count), count)

    def tested(self, values: np.ndarray) -> np.ndarray:
        """A value for each list, but NaN if its user has no test item."""
        return np.where(self.relevant > 0, values, np.nan)

    def hits_in(self, part: int) -> np.ndarray:
        """Each list's hits on one part of the catalogue."""
        owner, item = self.found
        return np.bincount(owner, self.segment[item] == part, len(self.hit))

    def listed(self, per_item: np.ndarray) -> np.ndarray:
        """The sum of `per_item` over each list."""
        return np.append(per_item, 0.0).take(self.lists.items).sum(axis=1)

    def list_mean(self, per_item: np.ndarray) -> np.ndarray:
        """The mean of `per_item` over each list; NaN for an empty one."""
        return share(self.listed(per_item), (self.lists.items >= 0).sum(axis=1))

    def deviation(self) -> np.ndarray:
        """How far each list's mix of popularity is from that of its user's profile."""
        groups = calibration.groups(self.popularity)
        own = calibration.profile_mix(self.lists.train, groups)[self.lists.rows]
        return calibration.jensen_shannon(own, calibration.list_mix(self.lists.items, groups))

    def max_niche_share(self) -> float:
        """The largest share of the lists that holds one item from outside the head."""
        return diversity.largest_share(self.lists.counts[self.segment != HEAD], len(self.hit))

    def pop_reo(self) -> float:
        """The standard deviation over the mean of two recalls: on the tail, and on the rest."""
        recalls = self.recall_in(self.segment == TAIL, 2)
        return float(share(recalls.std(), recalls.mean()))


#: Metrics that are a mean over lists: each list's value, or NaN if it does not count.
BY_LIST: dict[str, Callable[[Tally], np.ndarray]] = {
    "precision": lambda t: t.hit.sum(axis=1) / t.n,
    "recall": lambda t: share(t.hit.sum(axis=1), t.relevant),
    "ndcg": lambda t: accuracy.ndcg_by_list(t.hit, t.relevant, t.n),
    "hits_head": lambda t: t.hits_in(HEAD),
    "hits_mid": lambda t: t.hits_in(MID),
    "hits_tail": lambda t: t.hits_in(TAIL),
    "hit_rate": lambda t: t.tested(t.hit.sum(axis=1) > 0),
    "mrr": lambda t: t.tested(accuracy.reciprocal_ranks(t.hit)),
    "arp": lambda t: t.list_mean(t.popularity),
    "aplt": lambda t: t.list_mean(t.segment == TAIL),
    "aclt": lambda t: t.listed(t.segment == TAIL),
    "upd": Tally.deviation,
}
#: Metrics of all the lists together.
POOLED: dict[str, Callable[[Tally], float]] = {
    "precision": lambda t: accuracy.precision(t.hit, t.n),
    "ci": lambda t: area_index(concentration_curve(t.hits, t.width, t.popularity)),
    "gini": lambda t: area_index(lorenz_curve(t.hits, t.width)),
    "diversity": lambda t: diversity.hamming(t.lists.counts, len(t.hit), t.n),
    "coverage": lambda t: diversity.coverage(t.lists.counts),
    "novelty": lambda t: diversity.novelty(t.lists.counts, t.popularity, t.users),
    "recall_head": lambda t: t.recall_in(t.segment, 3)[HEAD],
    "recall_mid": lambda t: t.recall_in(t.segment, 3)[MID],
    "recall_tail": lambda t: t.recall_in(t.segment, 3)[TAIL],
    "worst_recall": lambda t: np.fmin.reduce(t.by_band()),
    "pop_reo": Tally.pop_reo,
    "exposure_gini": lambda t: area_index(lorenz_curve(t.lists.counts, np.ones(len(t.hits)))),
    "entropy": lambda t: diversity.entropy(t.lists.counts),
    "max_niche_share": Tally.max_niche_share,
    "users_left_out": lambda t: t.left_out,
    "ranking_score": lambda t: accuracy.ranking_score(t.lists, test=t.test),
}
FIRST = "precision", "recall", "ndcg", "ci", "gini", "diversity", "coverage", "novelty"
METRICS = tuple(dict.fromkeys([*FIRST, *BY_LIST, *POOLED]))

#: For these, less is better. For `ci` it is nearer to 0, and for all others, more.
LESS_IS_BETTER = (
    *("gini", "arp", "upd", "pop_reo", "exposure_gini", "max_niche_share"),
    *("users_left_out", "ranking_score", "ceiling"),
)


def merit(metric: object, values: pd.Series) -> pd.Series:
    """A metric's values, turned so that the highest is the best.

    >>> merit("ci", pd.Series([-0.3, 0.1])).tolist(), merit("ndcg", pd.Series([0.2])).tolist()
    ([-0.3, -0.1], [0.2])
    """
    if metric == "ci":
        return -values.abs()
    return -values if metric in LESS_IS_BETTER else values


def check_names(names: Iterable[str]) -> None:
    """Refuse a name that is no metric's."""
    for name in names:
        if name not in METRICS:
            raise unknown("metric", name, METRICS)


def evaluate(
    lists: Lists, train: Ratings, test: Ratings, metrics: Iterable[str] | None = None
) -> dict[str, float]:
    """Metric name to value: the named `metrics`, or all that these lists allow.

    `ranking_score` needs lists made with `probe=test`.

    >>> import nichelib as nl
    >>> train, test = nl.split_liked(nl.load("sample"))
    >>> scores = evaluate(nl.method("pr").fit(train).recommend(10), train, test)
    >>> scores["ci"] > 0.5 and scores["recall_tail"] < scores["recall_head"]
    True
    """
    tally = Tally(lists, train, test)
    if metrics is None:
        metrics = METRICS[:-1] if lists.ranks is None else METRICS
    check_names(names := listed(metrics))
    return {
        name: float(POOLED[name](tally)) if name in POOLED else mean(BY_LIST[name](tally))
        for name in names
    }


def per_user(
    lists: Lists, train: Ratings, test: Ratings, metrics: Iterable[str] = tuple(BY_LIST)
) -> pd.DataFrame:
    """Users × the metrics that are means over lists. A column's mean is what `evaluate` gives.

    >>> import nichelib as nl
    >>> train, test = nl.split_liked(nl.load("sample"))
    >>> per_user(nl.method("sr").fit(train).recommend(), train, test, ["ndcg", "upd"]).shape
    (600, 2)
    """
    tally, names = Tally(lists, train, test), listed(metrics)
    check_names(names)
    for name in set(names) - BY_LIST.keys():
        raise NichelibError(f"{name} has no value for one user. These do: {', '.join(BY_LIST)}.")
    users = lists.train.users[tally.lists.rows].rename("user")
    return pd.DataFrame({name: BY_LIST[name](tally) for name in names}, users)


def recall_by_popularity(
    lists: Lists, train: Ratings, test: Ratings, bands: int = 10
) -> np.ndarray:
    """The share of each band's test links that the lists find, from the rarest band up.

    A band is a tenth of the test links, in order of their items' popularity. An item falls wholly
    in the band of its middle link, so a band can be empty, and its recall is then NaN.

    >>> import nichelib as nl
    >>> train, test = nl.split_liked(nl.load("sample"))
    >>> recall_by_popularity(nl.method("popular").fit(train).recommend(), train, test)[[0, -1]]
    array([0., 1.])
    """
    return Tally(lists, train, test).by_band(bands)
