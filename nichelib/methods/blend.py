"""A blend of methods: a logistic regression learns from their scores which items become hits."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import field

import numpy as np
from scipy.sparse import issparse

from nichelib._engine.resources import in_blocks, one_blas_thread
from nichelib.errors import NichelibError, check_type
from nichelib.methods.base import Block, Method
from nichelib.methods.dan import DAN
from nichelib.methods.discount import DISCOUNT_GRID
from nichelib.methods.graph import ItemKNN, RP3Beta
from nichelib.methods.hit_regression import HitRegression, item_features
from nichelib.methods.parts import Shared, fitted
from nichelib.methods.popular import Trending
from nichelib.methods.sequel import Sequel
from nichelib.methods.shortlists import DEPTH, Ranges
from nichelib.methods.spectral import Spectral
from nichelib.methods.validation import (
    Validation,
    as_cut,
    check_split,
    shuffled_rows,
    split_parameter,
)
from nichelib.metrics.accuracy import hits
from nichelib.ranker import Lists, Scores, as_candidates, check_scores
from nichelib.ratings import Ratings
from nichelib.splits import IN_TIME, usual_cut

#: The same settings serve every data set. The chapter on `balanced` shows what each method adds.
METHODS = (
    DAN(alpha=0.0, lam=0.1, rated=0.4, items=4000),  # More items would cost their cube in time.
    RP3Beta(k=100, alpha=0.7, beta=0.3),
    ItemKNN(k=5),
    Spectral(rated=0.4),
    Sequel(),
    Trending(),
)
UNIT_USERS = 64  #: each method's origin and unit are set from its scores for this many users
UNIT = 0.1  #: of a usual top score. Arsinh is straight below the unit, and a logarithm above it.
EXAMPLE_LINKS = 20_000  #: the regression learns from users who have about this many to find


class Features:
    """Shortlists from some fitted methods, and what is known of each place on them."""

    def __init__(
        self, methods: Sequence[Method], describe: Callable[[Ratings], np.ndarray]
    ) -> None:
        self.methods, self.train = methods, methods[0].train
        self.ranges = Ranges(self.train)
        sample = Block(self.train, shuffled_rows(self.train.degrees > 0)[:UNIT_USERS])
        is_known = self.train.popularity > 0
        with one_blas_thread():
            self.scales = [scale_of(dense_scores(sample, each)[:, is_known]) for each in methods]
        self.of_items = describe(self.train)

    def of(self, block: Block, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """The shortlists, users × places; and their features, features × users × places."""
        scores = [dense_scores(block, method) for method in self.methods]
        total = np.zeros(block.links.shape, np.float32)
        for each, (_, unit) in zip(scores, self.scales, strict=True):
            total += each / unit
        items, _ = self.ranges.shortlists(block, total, depth)

        features = []
        cells = items + total.shape[1] * np.arange(len(block))[:, None]
        for each, (origin, unit) in zip(scores, self.scales, strict=True):
            listed = np.where(items >= 0, each.take(cells), origin)
            features.append(np.arcsinh(np.nan_to_num((listed - origin) / unit)))
        activity = np.log1p(np.diff(block.links.indptr))
        features.append(np.broadcast_to(activity[:, None], items.shape))
        features += [feature.take(items) for feature in self.of_items]
        return items, np.array(features, np.float32)


def dense_scores(block: Block, method: Method) -> np.ndarray:
    """A method's scores as users × items. An item that sparse scores leave out gets 0."""
    scores = block.of(method)
    check_scores(scores, block.links.shape)
    return scores.toarray() if issparse(scores) else scores


def scale_of(scores: np.ndarray) -> tuple[float, float]:
    """An origin and a unit for users × items of scores on any scale.

    The origin is the median score. The unit is a share of the lead that users' top scores have.

    >>> scale_of(np.array([[5, 5, 5, 25, -np.inf]]))
    (5.0, 2.0)
    """
    finite = np.isfinite(scores)
    if not finite.any():
        return 0.0, 1.0
    origin = float(np.median(scores[finite]))
    leads = np.sort(np.where(finite, scores - origin, 0))[:, -DEPTH:]
    return origin, UNIT * float(leads[leads > 0].mean()) if (leads > 0).any() else 1.0


class Blend(Method):
    """Several methods' scores, weighed by a regression on validation links."""

    knob, grid = "discount", DISCOUNT_GRID

    methods: tuple[Method, ...] = field(
        default=METHODS, metadata={"about": "the methods to blend, such as ease+rp3beta"}
    )
    split: str = split_parameter()

    def __post_init__(self) -> None:
        check_split(self.split)
        for member in self.methods:
            check_type("A method to blend", member, Method, "Make one with nichelib.method.")

    def learn(self, train: Ratings) -> None:
        train = as_cut(train, self.split)
        # After a random cut, the links to find are no later than the others: times tell nothing.
        in_time = usual_cut(train).kind in IN_TIME
        members = [member for member in self.methods if in_time or not member.needs_times]
        if not members:
            raise NichelibError("Give blend a method that needs no times, such as ease.")
        self.depth = DEPTH
        first_fits = [member.for_validation(train, self._shared) for member in members]
        final_fits = [fitted(member, train, self._shared) for member in members]
        self.first = Features(first_fits, self.item_features)
        self.features = Features(final_fits, self.item_features)
        self.regression = self.regress(fitted(Validation(), train, self._shared))
        self.deeper: dict[int, Blend] = {}

    def item_features(self, train: Ratings) -> np.ndarray:
        """Features × items: what the regression knows of an item, apart from its scores."""
        return item_features(train)

    def regress(self, validation: Validation) -> HitRegression:
        """The regression of validation hits on the features of their shortlists."""
        rows = validation.rows_with(EXAMPLE_LINKS)

        def work(span: slice) -> tuple[np.ndarray, np.ndarray]:
            return self.first.of(Block(validation.rest, rows[span]), DEPTH)

        blocks = in_blocks(work, len(rows), self.width(), "Shortlists")
        items = np.vstack([items for items, _ in blocks])
        features = np.hstack([features for _, features in blocks])
        is_hit = hits(Lists(validation.rest, rows, items, features[0], DEPTH), validation.links)
        return HitRegression(features, is_hit, items >= 0)

    def for_validation(self, train: Ratings, shared: Shared) -> Method:
        """Its methods were fitted without the validation links already, and its weights stay."""
        twin = copy(fitted(self, train, shared))
        vars(twin).update(features=twin.first, train=twin.first.train, deeper={})
        return twin

    def for_length(self, n: int) -> Method:
        if n <= self.depth:
            return self
        if n not in self.deeper:
            self.deeper[n] = copy(self)
            self.deeper[n].depth = n
        return self.deeper[n]

    def width(self) -> int:
        return len(self.features.methods) * super().width()

    def scores(self, block: Block) -> Scores:
        items, features = self.features.of(block, self.depth)
        return as_candidates(items, self.regression(features), self.train.shape[1])
