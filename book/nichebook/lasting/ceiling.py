"""`balanced` on later ratings, against `popular`, and `trending` and EASE tuned on earlier ones."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

import nichelib as nl
from nichebook.lasting.cuts import Known, cuts_of
from nichebook.lasting.intervals import jackknife
from nichelib.methods.balanced import TargetMissed
from nichelib.studies.registry import Tables, study

TUNED = {
    "trending": nl.tuned("trending", days=[1, 3, 7, 30, 90]),
    "ease": nl.tuned("ease", l2=[100, 300, 1000, 3000, 10000]),
}
CEILINGS = ["balanced", *(f"balanced:target_ci={target}" for target in (1, 0.25, 0))]


def warned(lists: nl.Lists, train: nl.Ratings, test: nl.Ratings, model: Any) -> int:
    """1 if the method said that it could not reach its ceiling."""
    return int(not getattr(model, "reached", True))


@study(
    "lasting-ceiling",
    ("ml-100k", "movietweetings"),
    search=True,
    splits=1,
    quick={"methods": ["trending", *CEILINGS]},
    tolerance=1e-3,
    loose=("ci", "recall_tail"),
)
def ceiling(
    data: nl.Ratings, split: int, methods: Sequence[str] = ("popular", *TUNED, *CEILINGS)
) -> Tables:
    """For each cut in time, the jackknife's arrays over every user with a test link."""
    models = {name: TUNED.get(name, name) for name in methods}
    metrics: list[Any] = [partial(jackknife, metrics=["precision", "ci", "recall_tail"]), warned]
    run = partial(nl.experiment, data, models, splits=[split], metrics=metrics, users=data.shape[0])
    cuts = {name: cut for name, cut in cuts_of(data.name).items() if name != "random"}
    with warnings.catch_warnings(action="ignore", category=TargetMissed):
        found = [run(split=Known(cut)).assign(cut=name) for name, cut in cuts.items()]
    return {"results": pd.concat(found, ignore_index=True)}
