"""The recorded ablation of `balanced`: what each part of the blend earns, and what limits cost."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

import nichelib as nl
from nichebook.lasting import Known, cuts_of
from nichelib import records
from nichelib.methods import blend
from nichelib.methods.balanced import TARGET_CI, TargetMissed
from nichelib.plots import style
from nichelib.studies.registry import Tables, study

DATASETS = "ml-1m", "ml-100k", "netflix", "amazon", "movietweetings"
DATED = "ml-100k", "movietweetings"
SPLITS = 300, 301, 302  #: not the seeds of development, but seen before the last revision
#: The columns of the ablation's tables, and the pattern of the tests that each one averages.
GROUPS = {
    "MovieLens": "MovieLens.*random",
    "stand-ins": "stand-in",
    "MovieTweetings": "MovieTweetings, random",
    "later ratings": "last|date",
    "Gowalla": "Gowalla",
}
FEW_RATINGS = 10  #: an item with no more than these is too little known to be offered to everyone


class WithoutFeature(blend.Blend):
    """The blend, with one row of its item features left out."""

    row: int = 0

    def item_features(self, train: nl.Ratings) -> np.ndarray:
        return np.delete(super().item_features(train), self.row, axis=0)


def blends() -> dict[str, nl.Method]:
    """The whole blend, the blend without each of its parts, and its first method alone."""
    found = {"whole": nl.method("blend")}
    for member in blend.METHODS:
        others = [other for other in blend.METHODS if other is not member]
        found[f"without {member.label}"] = nl.method("blend", methods=others)
    found["without users' activity"] = WithoutFeature(row=0)
    found["without share liked"] = WithoutFeature(row=1)
    found["DAN alone"] = blend.METHODS[0]
    return found


def variants() -> dict[str, nl.Method]:
    """`balanced` on each of those bases: with no ceiling, and at its default."""
    found = {}
    for name, base in blends().items():
        found[f"{name}: no ceiling"] = nl.method("balanced", base=base, target_ci=1)
        found[f"{name}: default"] = nl.method("balanced", base=base)
    return found | {"whole: held": nl.method("balanced", target_ci=TARGET_CI)}


def barely_known_share(lists: nl.Lists, train: nl.Ratings, test: nl.Ratings) -> float:
    """The largest share of the lists that holds one item with `FEW_RATINGS` or fewer."""
    return float(lists.counts[train.popularity <= FEW_RATINGS].max(initial=0) / len(lists.rows))


METRICS: list[Any] = ["precision", "ci", "hits_mid", "hits_tail", barely_known_share]


@study(
    "balanced-ablation",
    DATASETS,
    splits=SPLITS,
    search=True,
    quick={"methods": ["whole: default"]},
    tolerance=1e-3,
    loose=("ci", "hits_mid", "hits_tail", "barely_known_share"),
)
def ablation(data: nl.Ratings, split: int, methods: Sequence[str] = tuple(variants())) -> Tables:
    """Each variant on a random split, and on later ratings where the data has dates."""
    every = variants()
    chosen = {name: every[name] for name in methods}
    # A cut in time hardly depends on its seed, so it is made once.
    in_time = data.name in DATED and split == SPLITS[0]
    cuts = cuts_of(data.name) if in_time else {"random": nl.split_liked}
    found = []
    with warnings.catch_warnings(action="ignore", category=TargetMissed):  # A row shows its CI.
        for name, cut in cuts.items():
            rows = nl.experiment(data, chosen, split=Known(cut), splits=[split], metrics=METRICS)
            found.append(rows.assign(cut=name))
    return {"points": pd.concat(found)}


def recorded(read: Callable[..., pd.DataFrame] = nl.table) -> pd.DataFrame:
    """The ablation's means, by test and method, with Gowalla's from `make bench`.

    `read` is like `nichelib.table`.
    """
    means = {}
    for dataset in DATASETS:
        for cut, rows in read("balanced-ablation.points", dataset).groupby("cut", sort=False):
            test = f"{style.dataset_label(dataset)}, {cut}"
            means[test] = rows.groupby("method", sort=False).mean(numeric_only=True)
    gowalla = records.read(records.RESULTS / "speed" / "gowalla")["ablation"]
    means["Gowalla"] = gowalla.set_index("method")
    return pd.concat(means, names=["test"])


def parts_earned(means: pd.DataFrame, setting: str, metric: str) -> pd.DataFrame:
    """Blends × groups of tests: the mean change in a metric from that of the whole blend."""
    by_test = means[metric].unstack("test", sort=False)
    changes = by_test.loc[[f"{name}: {setting}" for name in blends()]].set_axis(list(blends()))
    changes = changes.drop("whole") / changes.loc["whole"] - 1
    groups = {name: changes.filter(regex=tests).mean(axis=1) for name, tests in GROUPS.items()}
    return pd.DataFrame(groups).rename_axis("blend")


def trade(means: pd.DataFrame, setting: str) -> pd.DataFrame:
    """For each test: a ceiling's CI, and its hits and niche hits over those with no ceiling."""
    ours, free = (means.xs(f"whole: {each}", level="method") for each in (setting, "no ceiling"))
    niche, free_niche = (rows["hits_mid"] + rows["hits_tail"] for rows in (ours, free))
    return pd.DataFrame(
        {
            "CI": ours["ci"],
            "hits": ours["precision"] / free["precision"] - 1,
            "niche hits": niche / free_niche - 1,
            "pushed": ours["barely_known_share"],
        }
    )
