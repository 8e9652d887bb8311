"""The two penalties inside Zeng et al.'s score, each tried alone, and in Zhang and Hurley's forms.

Every variant starts from p⁺ and has one weight, which does nothing at 0.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

from nichelib import tuned
from nichelib.methods import Method, method
from nichelib.methods.base import Block
from nichelib.methods.discount import shrink
from nichelib.methods.similarity import power
from nichelib.methods.sr import inverse_popularity, relative_popularity
from nichelib.methods.user_cf import Similar
from nichelib.ranker import Scores
from nichelib.ratings import Ratings
from nichelib.splits import split_links
from nichelib.studies.registry import Tables, study
from nichelib.studies.zeng.lambdas import grid
from nichelib.studies.zeng.paper import DATASETS, TOLERANCE, protocol

METRICS = ["precision", "diversity", "coverage"]


def heavy_popularity(train: Ratings) -> np.ndarray:
    """h = Aᵀk / |E|: the share of users who have each item, each user counted once per link."""
    return (train.links.T @ train.degrees.astype(float) / max(train.n_links, 1)).astype(np.float32)


def midway(train: Ratings) -> np.ndarray:
    """The mean of popularity and h."""
    return (relative_popularity(train) + heavy_popularity(train)) / 2


def smoothed(train: Ratings) -> np.ndarray:
    """A control: h as far as popularity predicts it, by a cubic in their logarithms."""
    held = train.popularity > 0
    x, weights = np.log(np.maximum(train.popularity, 1)), np.sqrt(train.popularity[held])
    curve = Polynomial.fit(x[held], np.log(heavy_popularity(train)[held]), 3, w=weights)
    return (held * np.exp(curve(x))).astype(np.float32)


class Subtracted(Method):
    """p⁺ − weight × each item's `penalty(train)`."""

    weight: float
    penalty: Callable[[Ratings], np.ndarray]

    def learn(self, train: Ratings) -> None:
        self.similar, self.loss = self.use(Similar()), self.weight * self.penalty(train)

    def scores(self, block: Block) -> Scores:
        return block.of(self.similar) - self.loss


class Scaled(Method):
    """p⁺ times each item's `factor(train, weight)`."""

    weight: float
    factor: Callable[[Ratings, float], np.ndarray]

    def learn(self, train: Ratings) -> None:
        self.similar, self.scale = self.use(Similar()), self.factor(train, self.weight)

    def scores(self, block: Block) -> Scores:
        return shrink(block.of(self.similar), self.scale)


def inverse_heavy(train: Ratings, weight: float) -> np.ndarray:
    """h to the power −weight, up to a constant that keeps it from exceeding 1."""
    return power(heavy_popularity(train) * train.n_links, -weight)


# 25 weights each. A subtracted penalty changes fastest just below 1, where it cancels p⁺'s mean.
SHARES = [0, 0.2, 0.4, 0.6, 0.7, 0.75, *grid(0.8, 1, 0.02), 1.1, *grid(1.2, 2, 0.2), 2.4, 2.8]
EXPONENTS = [0, *np.geomspace(0.25, 64, 24).round(2).tolist()]
POWERS = grid(0, 1.2, 0.05)

#: For each variant: its method, the parameter that is its weight, and the values to try.
VARIANTS: dict[str, tuple[Method, str, list[float]]] = {
    "paper": (method("dissimilar"), "lam", [-share for share in SHARES]),
    "minus-popularity": (Subtracted(0, relative_popularity), "weight", SHARES),
    "minus-both": (Subtracted(0, midway), "weight", SHARES),
    "minus-heavy": (Subtracted(0, heavy_popularity), "weight", SHARES),
    "minus-smoothed": (Subtracted(0, smoothed), "weight", SHARES),
    "iip-form": (Scaled(0, inverse_popularity), "weight", EXPONENTS),
    "over-popularity": (Similar(), "discount", POWERS),
    "over-heavy": (Scaled(0, inverse_heavy), "weight", POWERS),
}
#: The lists that have nothing to tune, by variant and weight.
FIXED: dict[tuple[str, float], Method] = {
    ("popular", np.nan): method("popular"),
    ("plain", 0): method("dissimilar", lam=0),
    ("difference-form", 1): Subtracted(1, relative_popularity),
}


def voices(train: Ratings) -> pd.DataFrame:
    """Users in ten groups by degree: their degree, and their mean ŝ to the other users.

    Both are relative to the mean over all users.
    """
    links, k = train.links, train.degrees
    scale = power(links @ train.popularity.astype(float), -1)
    voice = links @ (links.T @ scale.astype(float)) - k * scale
    users = pd.DataFrame({"degree": k / k.mean(), "voice": voice / voice.mean()})
    tenth = np.argsort(np.argsort(k, kind="stable")) * 10 // len(k)
    return users.groupby(tenth).mean().reset_index(names="tenth")


@study("one-idea", DATASETS, search=True, quick={"variants": ["minus-heavy"]}, tolerance=TOLERANCE)
def tested(
    data: Ratings,
    split: int,
    variants: Sequence[str] = tuple(VARIANTS),
    n: int = 50,
    fraction: float = 0.2,
) -> Tables:
    """Each variant's weights on validation links, and the best one on the probe set."""
    train = split_links(data, fraction, split)[0]
    methods, trials = dict(FIXED), []
    for name in variants:
        model, parameter, values = VARIANTS[name]
        search = tuned(model, cutoff=n, **{parameter: values}).fit(train)  # type: ignore[arg-type]
        methods[name, abs(search.best[parameter])] = method(model, **search.best)
        tried = {"weight": np.abs(values), "precision": search.trials["precision"]}
        trials.append(pd.DataFrame({"variant": name} | tried))
    found = protocol(data, [split], [n], fraction)(methods, metrics=METRICS)
    results = pd.DataFrame(list(methods), columns=["variant", "weight"]).join(found[METRICS])
    return {"trials": pd.concat(trials), "results": results, "voices": voices(train)}
