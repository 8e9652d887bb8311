"""A logistic regression that says how likely a shortlisted item is to become a hit.

The log odds are c + a·z + zᵀBz, where z holds the standardised features. So each feature counts
alone, squared, and times each other one: a score may mean more for a rare item, or a heavy user.
"""

import numpy as np
from scipy.special import expit

from nichelib._engine.resources import one_blas_thread
from nichelib.ratings import Ratings

MISSES = 40_000  #: it learns from every hit and about this many misses; more add little but time
PENALTY = 200  #: L2. It keeps the weight of a product small, unless many hits attest it.
TOLERANCE = 3e-3  #: on the gradient; a further step of the solver changes next to no list
LINEAR_SCALE = 3  #: a feature on its own is made this much larger, and so is penalised less
LEAST_SPREAD = 0.05  #: added to each deviation, so that a nearly constant feature stays small
FEWEST_HITS = 30  #: with fewer, nothing is learnt, and the first feature ranks alone,
TIE_BREAK = 1e-4  #: with ties going by the last one,
USUAL_LOG_ODDS = -4  #: at the chance of about 2% that a shortlisted item usually has
PRIOR_LINKS = 2  #: an item's means start from a few average links, which steadies rare items


def item_features(train: Ratings) -> np.ndarray:
    """3 × items: how active an item's users are, how many of them like it, and how many."""
    popularity, activity = train.popularity, np.log1p(train.degrees)
    usual = activity @ train.degrees / max(train.n_links, 1)
    users_activity = train.links.T @ (activity - usual) / (popularity + PRIOR_LINKS)
    liked_share = (train.liked.sum(axis=0) + PRIOR_LINKS) / (popularity + 2 * PRIOR_LINKS)
    return np.array([users_activity, np.log(liked_share), np.log1p(popularity)], np.float32)


class HitRegression:
    """A function from features × users × places to the chance of a hit at each place."""

    def __init__(self, features: np.ndarray, is_hit: np.ndarray, is_listed: np.ndarray) -> None:
        """`is_hit` and `is_listed` are users × places. A place that is not listed is empty."""
        is_miss = is_listed & ~is_hit
        self.has_learnt = min(is_hit.sum(), is_miss.sum()) >= FEWEST_HITS
        if self.has_learnt:
            share = min(1, MISSES / is_miss.sum())
            is_drawn = np.random.default_rng(0).random(is_miss.shape) < share
            kept = is_hit | (is_miss & is_drawn)
            self.learn(features[:, kept], is_hit[kept])
            self.c += np.log(share)  # Dropping misses raised the odds by 1 / share.

    def learn(self, examples: np.ndarray, is_hit: np.ndarray) -> None:
        """Set a, B and c from features × examples."""
        from sklearn.linear_model import LogisticRegression

        examples = np.ascontiguousarray(examples)
        self.low, self.high = examples.min(1, keepdims=True), examples.max(1, keepdims=True)
        self.mean = examples.mean(1, keepdims=True)
        self.spread = examples.std(1, keepdims=True) + LEAST_SPREAD
        z = self.standardised(examples)
        first, second = np.triu_indices(len(z))
        terms = np.vstack([LINEAR_SCALE * z, z[first] * z[second]])
        model = LogisticRegression(C=1 / PENALTY, solver="newton-cholesky", tol=TOLERANCE)
        with one_blas_thread():
            weights = model.fit(terms.T, is_hit).coef_[0]
        self.a = LINEAR_SCALE * weights[: len(z), None]
        self.b = np.zeros((len(z), len(z)))  # in float64, so that equal items still tie
        self.b[first, second] = weights[len(z) :]
        self.c = float(model.intercept_[0])

    def standardised(self, features: np.ndarray) -> np.ndarray:
        """z. A feature is held within the examples' range, beyond which a parabola runs off."""
        return (features.clip(self.low, self.high) - self.mean) / self.spread

    def __call__(self, features: np.ndarray) -> np.ndarray:
        if self.has_learnt:
            z = self.standardised(features.reshape(len(features), -1))
            log_odds = self.c + np.einsum("fp,fp->p", self.a + self.b @ z, z)
        else:
            log_odds = USUAL_LOG_ODDS + features[0].astype(float) + TIE_BREAK * features[-1]
        return expit(log_odds).astype(np.float32).reshape(features.shape[1:])
