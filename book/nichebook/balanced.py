"""For the chapter on `balanced`: its recorded ablation, and the tables that are read from it."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

import nichelib as nl
from nichebook.comparison.fronts import reach
from nichebook.lasting import Known, cuts_of
from nichelib.methods import blend, name_of
from nichelib.methods.balanced import TargetMissed
from nichelib.plots import style
from nichelib.studies.registry import Tables, study

DATASETS = "ml-1m", "ml-100k", "netflix", "amazon", "movietweetings"
DATED = "ml-100k", "movietweetings"
SPLITS = 300, 301, 302  #: seeds on which the method was not developed
FEW_RATINGS = 10  #: an item with no more than these is too little known to be offered to everyone


class WithoutUsersActivity(blend.Blend):
    """The blend, with an item's popularity as all that it knows of the item."""

    def item_features(self, train: nl.Ratings) -> np.ndarray:
        return super().item_features(train)[1:]


def blends() -> dict[str, nl.Method]:
    """The whole blend, the blend without each of its parts, and its first method alone."""
    found = {"blend": nl.method("blend")}
    for member in blend.METHODS:
        others = [other for other in blend.METHODS if other is not member]
        name = name_of(member).partition(":")[0]
        found[f"without {name}"] = nl.method("blend", methods=others)
    return found | {"without activity": WithoutUsersActivity(), "dan alone": blend.METHODS[0]}


CEILINGS = {
    "no ceiling": "balanced:target_ci=1",
    "default": "balanced",
    "held": "balanced:target_ci=0.25",
}


def barely_known_share(lists: nl.Lists, train: nl.Ratings, test: nl.Ratings) -> float:
    """The largest share of the lists that holds one item with `FEW_RATINGS` or fewer."""
    return float(lists.counts[train.popularity <= FEW_RATINGS].max(initial=0) / len(lists.rows))


@study(
    "balanced-ablation",
    DATASETS,
    splits=SPLITS,
    search=True,
    quick={"methods": ["default"]},
    tolerance=5e-4,
    loose=("ci", "hits_mid", "hits_tail", "barely_known_share"),
)
def ablation(
    data: nl.Ratings, split: int, methods: Sequence[str] = (*blends(), *CEILINGS)
) -> Tables:
    """Each blend and ceiling on a random split, and on later ratings where the data has dates."""
    every = {**blends(), **CEILINGS}
    chosen = {name: every[name] for name in methods}
    # A cut in time hardly depends on its seed, so it is made once.
    in_time = data.name in DATED and split == SPLITS[0]
    cuts = cuts_of(data.name) if in_time else {"random": nl.split_liked}
    metrics: list[Any] = ["precision", "ci", "hits_mid", "hits_tail", barely_known_share]
    found = []
    with warnings.catch_warnings(action="ignore", category=TargetMissed):  # A row shows its CI.
        for name, cut in cuts.items():
            rows = nl.experiment(data, chosen, split=Known(cut), splits=[split], metrics=metrics)
            found.append(rows.assign(cut=name))
    return {"points": pd.concat(found)}


def recorded(read: Callable[..., pd.DataFrame] = nl.table) -> pd.DataFrame:
    """The ablation's means, by test and method. `read` is like `nichelib.table`."""
    means = {}
    for dataset in DATASETS:
        for cut, rows in read("balanced-ablation.points", dataset).groupby("cut", sort=False):
            test = f"{style.dataset_label(dataset)}, {cut}"
            means[test] = rows.groupby("method", sort=False).mean(numeric_only=True)
    return pd.concat(means, names=["test"])


def parts_earned(means: pd.DataFrame) -> pd.DataFrame:
    """Tests × blends: the change in precision from the whole blend."""
    precision = means["precision"].unstack(sort=False)[list(blends())]
    return precision.drop(columns="blend").div(precision["blend"], axis=0) - 1


def trade(means: pd.DataFrame, method: str) -> pd.DataFrame:
    """For each test: a ceiling's CI, and its hits and niche hits over those with no ceiling."""
    ours, free = (means.xs(name, level="method") for name in (method, "no ceiling"))
    niche, free_niche = (rows["hits_mid"] + rows["hits_tail"] for rows in (ours, free))
    return pd.DataFrame(
        {
            "CI": ours["ci"],
            "hits": ours["precision"] / free["precision"] - 1,
            "niche hits": niche / free_niche - 1,
            "pushed": ours["barely_known_share"],
        }
    )


def curves(results: pd.DataFrame, *swept: str) -> pd.DataFrame:
    """The means over splits, by method and by the swept parameters."""
    return results.drop(columns="split").groupby(["method", *swept], sort=False).mean()


def precision_at(curve: pd.DataFrame, worst_recall: float) -> float:
    """The best precision with at least this recall in every band; NaN if no setting has it.

    Between two neighbouring settings, the curve is taken to be straight.

    >>> curve = pd.DataFrame({"worst_recall": [0, 0.1, 0.05], "precision": [0.3, 0.1, 0.05]})
    >>> precision_at(curve, 0.05), precision_at(curve, 0.2)
    (0.2, nan)
    """
    mirrored = curve.assign(value=np.arange(len(curve)), ci=-curve["worst_recall"])
    return float(reach(mirrored, [-worst_recall])[0])
