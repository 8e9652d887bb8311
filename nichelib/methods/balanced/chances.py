"""From any method's scores to chances of a hit, whatever the scale of the scores.

A score counts only by its rank among all shortlisted scores, put as a normal deviate: the median
score is 0, and the one that beats 84% of the others is 1. A regression on the validation hits
turns that, and a few facts about the user and the item, into a chance.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr

from nichelib._engine.resources import in_blocks, one_blas_thread, require_memory
from nichelib.methods.base import Block, Method
from nichelib.methods.hit_regression import HitRegression, item_features
from nichelib.methods.parts import Part, fitted
from nichelib.methods.shortlists import DEPTH, Ranges
from nichelib.methods.validation import Validation, as_cut, shuffled_rows
from nichelib.metrics.accuracy import hits
from nichelib.ranker import Lists, as_candidates, rank
from nichelib.ratings.matrix import Ratings, scale_columns

VALIDATION_LINKS = 50_000  #: users are tested until they have this many links to find,
VALIDATION_USERS = 8000  #: or are this many. Their hits then give CI to about ±0.01.
SAMPLE_USERS = 2000  #: so many lists show an item's share of all lists to about ±0.5%
DEVIATES = np.linspace(-5, 5, 41)  #: their scores are looked up, and it is straight between them
BYTES_PER_PLACE = 150  #: a shortlist's item, score, features and chance, with working copies


class TwoFits(Part):
    """The base, fitted first without the validation links, and finally with them.

    One of these serves every target.
    """

    base: Method
    split: str

    def learn(self, train: Ratings) -> None:
        train = as_cut(train, self.split)
        self.validation = fitted(Validation(), train, self._shared)
        self.first = self.base.for_validation(train, self._shared)
        self.final = fitted(self.base, train, self._shared)
        self.by_length: dict[int, tuple[Chances, Chances]] = {}

    def chances(self, n: int) -> tuple["Chances", "Chances"]:
        """For lists of `n`: the chances from the first fit, and from the final one."""
        if n not in self.by_length:
            tested = self.validation.rows_with(VALIDATION_LINKS)[:VALIDATION_USERS]
            first = Shortlister(self.first, tested, n)
            final = Shortlister(self.final, tested[:SAMPLE_USERS], n)

            lists = first.tested
            is_hit = hits(lists, self.validation.links)
            regression = HitRegression(first.features(lists), is_hit, lists.items >= 0)
            self.by_length[n] = Chances(first, regression), Chances(final, regression)
        return self.by_length[n]


class Shortlister:
    """Draws up a fitted method's shortlists, for lists of `n`.

    Attributes:
        tested: those of some users who have validation links. They set the scale of the scores.
        audience: those of users drawn from everyone, light users included.
    """

    def __init__(self, method: Method, tested: np.ndarray, n: int) -> None:
        self.method, self.train, self.n = method.for_length(n), method.train, n
        self.ranges, self.depth = Ranges(self.train), max(n, DEPTH)
        self.of_items = item_features(self.train)
        audience = shuffled_rows(self.train.degrees > 0)[:SAMPLE_USERS]
        both = self.of_rows(np.union1d(tested, audience))
        self.tested = both.where(np.isin(both.rows, tested))
        self.audience = both.where(np.isin(both.rows, audience))

        scores = self.tested.scores[self.tested.items >= 0]
        marks = np.quantile(np.nan_to_num(scores) if len(scores) else [0], ndtr(DEVIATES))
        self.marks, which = np.unique(marks, return_inverse=True)
        self.deviates = np.bincount(which, DEVIATES) / np.bincount(which)  # Ties share their mean.

    def of(self, block: Block) -> Lists:
        """The shortlists of a block's users, with the method's own scores."""
        items, scores = self.ranges.shortlists(block, block.of(self.method), self.depth)
        return Lists(block.profiles, np.arange(len(block)), items, scores, self.n)

    def of_rows(self, rows: np.ndarray) -> Lists:
        """The same for any number of the training set's users, block by block."""
        places = min(self.depth * len(self.ranges.columns), self.train.shape[1])
        needed = float(BYTES_PER_PLACE * len(rows) * places)
        require_memory(needed, f"A ceiling on lists of {self.n:,}", "Ask for a smaller n.")

        def work(span: slice) -> Lists:
            return self.of(Block(self.train, rows[span]))

        blocks = in_blocks(work, len(rows), self.method.width(), "Shortlists")
        items = np.vstack([lists.items for lists in blocks])
        scores = np.vstack([lists.scores for lists in blocks])
        return Lists(self.train, rows, items, scores, self.n)

    def features(self, lists: Lists) -> np.ndarray:
        """Features × users × places: the score's lead, two of the user, and three of the item.

        A user's level is the mean deviate of their shortlist, and the lead is the rest. They are
        apart because many methods give heavy users higher scores for everything.
        """
        is_listed = lists.items >= 0
        deviate = np.interp(lists.scores, self.marks, self.deviates) * is_listed
        level = (deviate.sum(axis=1) / np.maximum(is_listed.sum(axis=1), 1))[:, None]
        activity = np.log1p(lists.train.degrees[lists.rows])[:, None]
        of_items = self.of_items.take(lists.items, axis=1)
        features = np.broadcast_arrays(deviate - level, level, activity, *of_items)
        return np.array(features, np.float32)


class Sample:
    """Some users' chances, and the lists of `n` that weights make of them."""

    def __init__(self, shortlists: Lists, chances: csr_array) -> None:
        self.train, self.rows, self.n = shortlists.train, shortlists.rows, shortlists.n
        self.chances = chances

    def lists(self, weights: np.ndarray) -> Lists:
        """Each user's items with the highest chance × weight."""
        items, worth, _ = rank(scale_columns(self.chances, weights.astype(np.float32)), self.n)
        return Lists(self.train, self.rows, items, worth, self.n)


class Chances(Method):
    """The chance of a hit for each item on a user's shortlist, with two samples of them."""

    def __init__(self, shortlister: Shortlister, regression: HitRegression) -> None:
        self.shortlister, self.regression, self.train = shortlister, regression, shortlister.train
        with one_blas_thread():
            self.tested = Sample(shortlister.tested, self.of(shortlister.tested))
            self.audience = Sample(shortlister.audience, self.of(shortlister.audience))

    def of(self, lists: Lists) -> csr_array:
        """Users × items: the chances on these shortlists."""
        chances = self.regression(self.shortlister.features(lists))
        return as_candidates(lists.items, chances, self.train.shape[1])

    def scores(self, block: Block) -> csr_array:
        return self.of(self.shortlister.of(block))
