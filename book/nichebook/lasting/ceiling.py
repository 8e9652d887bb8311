"""`balanced` on later ratings, against `popular`, and `trending` and EASE tuned on earlier ones."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from nichebook.lasting.cuts import Known, Validation, cuts_of
from nichebook.lasting.intervals import jackknife
from nichebook.searches import searched
from nichelib.experiments import experiment
from nichelib.methods.balanced import TargetMissed
from nichelib.ranker import Lists
from nichelib.ratings import Ratings
from nichelib.studies.registry import Tables, study

DATASETS = "ml-100k", "movietweetings"
TRIED = {
    "trending": [f"trending:days={days}" for days in (1, 3, 7, 30, 90)],
    "ease": [f"ease:l2={l2}" for l2 in (100, 300, 1000, 3000, 10000)],
}
CEILINGS = ["balanced", *(f"balanced:target_ci={target}" for target in (1, 0.25, 0))]
RECORDED: dict[str, Any] = {"search": True, "splits": 1, "loose": ("ci", "recall_tail")}


def later(data: Ratings, split: int, methods: Any, part: Any, metrics: list[Any]) -> pd.DataFrame:
    """For each cut in time, `methods(cut)` on the `part` of it, for every user with a test link."""
    run = partial(experiment, data, splits=[split], metrics=metrics, users=data.shape[0])
    cuts = {name: cut for name, cut in cuts_of(data.name).items() if name != "random"}
    found = [run(methods(name), split=part(cut)).assign(cut=name) for name, cut in cuts.items()]
    return pd.concat(found, ignore_index=True)


@study("lasting-search", DATASETS, quick={"methods": ["trending"]}, **RECORDED)
def search(data: Ratings, split: int, methods: Sequence[str] = tuple(TRIED)) -> Tables:
    """Each setting's precision on the latest of the training links."""
    specs = [spec for name in methods for spec in TRIED[name]]
    return {"trials": later(data, split, lambda _: specs, Validation, ["precision"])}


def warned(lists: Lists, train: Ratings, test: Ratings, model: Any) -> int:
    """1 if the method said that it could not reach its ceiling."""
    return int(not getattr(model, "reached", True))


@study(
    "lasting-ceiling",
    DATASETS,
    quick={"methods": ["trending", *CEILINGS]},
    tolerance=1e-3,
    **RECORDED,
)
def ceiling(
    data: Ratings, split: int, methods: Sequence[str] = ("popular", *TRIED, *CEILINGS)
) -> Tables:
    """The jackknife's arrays on the test links, with each baseline at its best setting."""
    trials = searched("lasting-search.trials", data)
    ranked = trials.sort_values("precision", kind="stable")
    best = {(row.cut, str(row.method).partition(":")[0]): row.method for row in ranked.itertuples()}

    def chosen(cut: str) -> dict[str, Any]:
        return {name: best.get((cut, name), name) for name in methods}

    metrics = [partial(jackknife, metrics=["precision", "ci", "recall_tail"]), warned]
    with warnings.catch_warnings(action="ignore", category=TargetMissed):
        return {"results": later(data, split, chosen, Known, metrics)}
