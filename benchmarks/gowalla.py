"""`balanced` on a wide catalogue: LightGCN's split of Gowalla, on which many papers report."""

import os
import sys
from functools import partial
from pathlib import Path

import pandas as pd
from timing import best_time

import nichelib as nl
from nichebook import ablation

FOLDER = Path(os.environ.get("NICHELIB_DATA", "."), "gowalla")
METHODS = (
    "balanced",
    *(f"balanced:target_ci={target}" for target in (1, 0.25, 0)),
    *("rp3beta:k=200,beta=0.3", "popular"),
)
METRICS = ("recall", "ndcg", "ci", "worst_recall")


def split():
    """The test links are those of test.txt, with a user and their items on each line."""
    lines = [line.split() for line in (FOLDER / "test.txt").read_text().splitlines()]
    test = pd.DataFrame([(int(row[0]), int(item)) for row in lines for item in row[1:]])
    links = pd.read_csv(FOLDER / "checkins.csv.gz")
    held = pd.MultiIndex.from_frame(links).isin(pd.MultiIndex.from_frame(test))
    return nl.split_given(nl.load(links[~held]), nl.load(links[held]))


def lists_of(name, train):
    return nl.method(name).fit(train).recommend(20)


def run():
    """Each method's accuracy at 20, and its seconds to fit and to list for everyone.

    Then the ablation of the chapter on `balanced`.
    """
    if not (FOLDER / "test.txt").exists():
        print(
            f"Gowalla needs checkins.csv.gz and LightGCN's test.txt in {FOLDER}.", file=sys.stderr
        )
        return {}
    (train, test), rows = split(), []
    for name in METHODS:
        seconds, lists = best_time(partial(lists_of, name, train), 1)
        rows.append({"method": name, "seconds": seconds} | nl.evaluate(lists, train, test, METRICS))
    options = {"split": lambda _: (train, test), "metrics": ablation.METRICS}
    parts = nl.experiment(train, ablation.variants(), **options)
    return {"gowalla": pd.DataFrame(rows), "ablation": parts}
