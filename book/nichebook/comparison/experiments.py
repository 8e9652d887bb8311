"""The recorded comparison: a search on validation links, then each method's curve on test links.

A *setting* is a method with all but its swept parameter fixed, such as "iip:k=5". One that has a
damping sweeps its discount. `balanced` needs no search, and has a study of its own.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import nichelib as nl
from nichebook.comparison import fronts
from nichebook.comparison.rules import (
    BUILT_ON,
    CEILINGS,
    DAMPINGS,
    DATASETS,
    PROTOCOLS,
    SETTINGS,
    SPLITS,
    Protocol,
)
from nichebook.searches import searched
from nichelib.methods import METHODS, name_of
from nichelib.methods.balanced import TargetMissed
from nichelib.methods.sweep import sweep
from nichelib.metrics import METRICS, recall_by_popularity
from nichelib.ranker import Lists
from nichelib.ratings.matrix import Ratings, row_of_entries
from nichelib.studies.registry import Tables, study

Models = dict[tuple[str, str, float], nl.Method]  #: by method, setting and the knob's value
EVERY = tuple(SETTINGS)
KEYS = ["protocol", "method", "setting", "value"]
BANDS = [f"band_{band}" for band in range(1, 11)]


def recall_rarest(lists: Lists, train: Ratings, test: Ratings) -> float:
    """Recall on the rarest 2.5% of the test links."""
    return float(recall_by_popularity(lists, train, test, 40)[0])


def by_band(lists: Lists, train: Ratings, test: Ratings) -> dict[str, float]:
    """Recall in each of the ten bands of popularity, from the rarest."""
    return dict(zip(BANDS, recall_by_popularity(lists, train, test), strict=True))


SEARCHED: tuple[Any, ...] = (
    "precision",
    "ci",
    "recall_tail",
    "worst_recall",
    "max_niche_share",
    recall_rarest,
)
TESTED: tuple[Any, ...] = (*(m for m in METRICS if m != "ranking_score"), recall_rarest, by_band)
# Another processor's rounding reorders a few near ties, and one hit moves all but precision a lot.
OPTIONS: dict[str, Any] = {
    "search": True,
    "tolerance": 3e-4,
    "loose": tuple({*METRICS, *BANDS, "recall_rarest"} - {"precision"}),
}


def link_numbers(ratings: Ratings) -> np.ndarray:
    """A number for each link, the same in every part of one data set."""
    rows = row_of_entries(ratings.matrix).astype(np.int64)
    return rows * ratings.shape[1] + ratings.matrix.indices


def validation_split(
    rules: Protocol, data: Ratings, fraction: float, seed: int
) -> tuple[Ratings, Ratings]:
    """A split's training set, cut again by the protocol.

    Links that any of `SPLITS` tests go back to the training side, so none is ever scored here.
    """
    train = rules.split(data, fraction, seed)[0]
    tested = np.concatenate([link_numbers(rules.split(data, fraction, each)[1]) for each in SPLITS])
    drawn = link_numbers(rules.split(train, fraction, max(SPLITS) + 1)[1])
    held = np.isin(link_numbers(train), np.setdiff1d(drawn, tested))
    return train.select(~held), train.select(held)


VALIDATION = {
    name: replace(rules, split=partial(validation_split, rules))
    for name, rules in PROTOCOLS.items()
}


def curve(setting: str, values: Iterable[float] | None = None) -> Models:
    """A setting at these values of its knob, or along its grid. With no knob it is one point."""
    model, name = nl.method(setting), setting.partition(":")[0]
    if model.knob is None:
        return {(name, setting, np.nan): model}
    variants = sweep(model, {model.knob: model.grid if values is None else values})
    return {(name, setting, turned[model.knob]): variant for turned, variant in variants}


def along(settings: Iterable[str]) -> Models:
    """Each of these settings along its grid."""
    return {key: model for setting in settings for key, model in curve(setting).items()}


def measured(
    data: Ratings, seed: int, protocol: str, models: Models, validate: bool = False
) -> pd.DataFrame:
    """A row for each model."""
    rules, metrics = (VALIDATION[protocol], SEARCHED) if validate else (PROTOCOLS[protocol], TESTED)
    # A row shows the CI that was reached, so a missed target needs no warning.
    with warnings.catch_warnings(action="ignore", category=TargetMissed):
        labelled = dict(enumerate(models.values()))
        found = nl.experiment(data, labelled, **vars(rules), splits=[seed], metrics=metrics)
    rows = pd.DataFrame([(protocol, *key) for key in models], columns=KEYS)
    return rows.join(found.drop(columns=["split", "method"]).round(5))


@study(
    "comparison-search", DATASETS, splits=SPLITS[:1], quick={"methods": ["iip", "ease"]}, **OPTIONS
)
def search(data: Ratings, split: int, methods: Sequence[str] = EVERY) -> Tables:
    """Every setting of every baseline on the validation links, and then the best ones damped."""
    able = [name for name in methods if name != "predict-select" or data.liked_from is not None]
    settings = [f"{name}:{more}".removesuffix(":") for name in able for more in SETTINGS[name]]
    found = []
    for protocol in PROTOCOLS:
        plain = measured(data, split, protocol, along(settings), validate=True)
        found += [plain, measured(data, split, protocol, along(damped(plain)), validate=True)]
    return {"points": pd.concat(found)}


def damped(points: pd.DataFrame) -> list[str]:
    """Each curve's chosen setting with each damping. A parameter of its own stays at its best."""
    settings = []
    for row in choose(points).query("ceiling == 1").itertuples():
        knob = METHODS[row.method].knob
        if knob is not None and row.method not in BUILT_ON:
            own = {} if knob == "discount" else {knob: row.value}
            start = name_of(nl.method(row.setting, **own))
            joint = "," if ":" in start else ":"
            settings += [f"{start}{joint}damping={damping}" for damping in DAMPINGS]
    return settings


def value_for(rows: pd.DataFrame, ceiling: float) -> float | None:
    """The most precise value on a curve within a ceiling on CI, or None if no value meets it.

    It may lie between two of the values tried, so a coarse grid is no handicap.

    >>> rows = pd.DataFrame({"value": [0, 2], "ci": [0.6, 0.2], "precision": [0.3, 0.1]})
    >>> value_for(rows, 1), value_for(rows, 0.301), value_for(rows, 0)
    (0.0, 1.5, None)
    """
    steps = np.linspace(0, len(rows) - 1, 100 * (len(rows) - 1) + 1)
    value, ci, precision = (
        np.interp(steps, range(len(rows)), rows[name]) for name in ("value", "ci", "precision")
    )
    allowed = ci <= ceiling
    return float(f"{value[allowed][precision[allowed].argmax()]:.3g}") if allowed.any() else None


def choose(points: pd.DataFrame) -> pd.DataFrame:
    """From one protocol's search: each method's setting, and its value for each ceiling.

    The setting kept has the most precision, summed over all ceilings from 0 to 1.
    """
    chosen = []
    for name, tried in points.groupby("method", sort=False):
        curves = dict(list(tried.groupby("setting", sort=False)))
        areas = [np.nansum(fronts.reach(curve)) for curve in curves.values()]
        setting = list(curves)[np.argmax(areas)]
        for ceiling in CEILINGS:
            if (value := value_for(curves[setting], ceiling)) is not None:
                chosen.append([name, setting, ceiling, value])
    return pd.DataFrame(chosen, columns=["method", "setting", "ceiling", "value"])


@study("comparison-curves", DATASETS, splits=SPLITS, **OPTIONS)
def curves(data: Ratings, split: int, methods: Sequence[str] = EVERY) -> Tables:
    """On the test links: each baseline's chosen curve, and its `most_even` point."""
    chosen, even = [], []
    tried = searched("comparison-search.points", data)
    for protocol, points in tried[tried["method"].isin(methods)].groupby("protocol", sort=False):
        chosen.append(measured(data, split, str(protocol), chosen_curves(points)))
        even.append(measured(data, split, str(protocol), most_even(points)))
    return {"points": pd.concat(chosen), "even": pd.concat(even)}


def chosen_curves(points: pd.DataFrame) -> Models:
    """From one protocol's search: each method's setting, along its grid and at chosen values."""
    models: Models = {}
    for setting, values in choose(points).groupby("setting", sort=False)["value"]:
        grid = nl.method(str(setting)).grid
        models |= curve(str(setting), sorted({*grid, *values}, reverse=grid[0] > grid[-1]))
    return models


def most_even(points: pd.DataFrame) -> Models:
    """From one protocol's search: each method's setting and value with the best worst band."""
    best = points.sort_values("worst_recall", ascending=False, kind="stable")
    best = best.drop_duplicates("method").sort_index()
    models: Models = {}
    for setting, value in zip(best["setting"], best["value"], strict=True):
        models |= curve(setting, [value])
    return models


# Here a few reordered ties also move the weights, and so every list a little.
@study("comparison-balanced", DATASETS, splits=SPLITS, **OPTIONS | {"tolerance": 1.5e-3})
def balanced(data: Ratings, split: int) -> Tables:
    """`balanced` along its grid: on the test links, and on those that the search scores."""
    tables = {"points": False} | ({"validation": True} if split == SPLITS[0] else {})
    models = curve("balanced")
    return {
        name: pd.concat(measured(data, split, each, models, validate) for each in PROTOCOLS)
        for name, validate in tables.items()
    }


#: The recorded tables, of the baselines and of `balanced`, behind each view of the comparison.
VIEWS = {
    "test": ["curves.points", "balanced.points"],
    "even": ["curves.even", "balanced.points"],
    "validation": ["search.points", "balanced.validation"],
}


def contests(
    read: Callable[..., pd.DataFrame] = nl.table, view: str = "test"
) -> dict[tuple[str, str], pd.DataFrame]:
    """For each data set and protocol, every method's rows. `read` is like `nichelib.table`."""
    found = {}
    for dataset in DATASETS:
        points = pd.concat(
            [read(f"comparison-{name}", dataset) for name in VIEWS[view]], ignore_index=True
        )
        points["spec"] = points["setting"] + points["value"].map(" at {:g}".format)
        for protocol in PROTOCOLS:
            found[dataset, protocol] = points[points["protocol"] == protocol].drop(
                columns="protocol"
            )
    return found
