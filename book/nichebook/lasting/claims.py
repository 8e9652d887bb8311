"""The main conclusions, by the scorecard's bounds. `found` is methods × the jackknife's arrays."""

from typing import Any

import numpy as np
import pandas as pd

from nichebook.lasting.intervals import interval
from nichebook.scorecard.zeng_claims import SLIGHT_GAIN
from nichebook.scorecard.zh_claims import GREAT_FALL, NEAR, SMALL_LOSS
from nichelib import published
from nichelib.ratings import load
from nichelib.studies.zeng.paper import BASELINES, NEUTRAL

ZHANG_HURLEY = published.table("zh-table-2")["method"].tolist()
FAILS, UNCLEAR, HOLDS = -1, 0, 1
#: The scorecard's key for each main conclusion, and a short name for it.
CLAIMS = {
    "zh-sr-biased": "SR's hits are strongly biased",
    "zh-select-loses": "Top predicted ratings lose to SR",
    "zh-iip-ci": "IIP is much less biased",
    "zh-ratio-ci": "So are Ratio and WAM, at more cost",
    "zh-small-cost": "Niche hits come at a small cost",
    "zh-uup-like-iip": "UUP(8) is like IIP in bias",
    "zh-better-precision": "Product and Difference beat SR",
    "zh-svd-best-gini": "SR(SVD)'s hits are the most even",
    "zeng-diversity": "Dissimilar users: more diverse",
    "zeng-more-items": "Dissimilar users: more items",
    "zeng-precision": "Dissimilar users: more precise",
    "zeng-ranking": "Dissimilar users: better ranks",
    "zeng-negative": "The best λ is negative",
}


def methods_for(data: Any) -> dict[str, str]:
    """`popular`, and the papers' methods that need no tuning. Only rated data can be predicted."""
    rated = data in ("ml-100k", "movietweetings", "coat") or load(data).liked_from is not None
    names = ["popular", *["predict-select"] * rated, *ZHANG_HURLEY, *BASELINES, NEUTRAL]
    return {name: name for name in names}


def chosen_lambdas(found: pd.DataFrame) -> tuple[float, float]:
    """The λ that the rows "dissimilar" and "for ranking" chose."""
    texts = found["chosen"].str.removeprefix("lam=")
    return float(texts["dissimilar"]), float(texts["for ranking"])


def above(values: np.ndarray, bound: float = 0) -> int:
    """`HOLDS` if the whole interval is above the bound, and `FAILS` if it is all below."""
    _, low, high = interval(values)
    return int(low > bound) - int(high < bound)


@np.errstate(all="ignore")
def verdicts(found: pd.DataFrame, lams: tuple[float, float]) -> dict[str, int]:
    """Each conclusion's verdict. `min` means that all tests must hold, and `max` that one must.

    `lams` are those of the rows "dissimilar" and "for ranking".
    """
    precision, ci, gini, rank = (found[m] for m in ("precision", "ci", "gini", "ranking_score"))
    lost = {name: 1 - values / precision["sr"] for name, values in precision.items()}
    unbiased = {name: above(ci["sr"] - values, GREAT_FALL) for name, values in ci.items()}
    ratios, products = ("ratio", "wam"), ("product", "difference")
    proposed = [name for name in ZHANG_HURLEY if name not in ("sr", "pr")]
    gap = ci["uup:b=8"] - ci["iip"]

    def beats_scf(metric: str) -> int:
        gains = (found[metric]["dissimilar"] / found[metric][name] - 1 for name in BASELINES)
        return min(above(gain, SLIGHT_GAIN) for gain in gains)

    judged = {
        "zh-sr-biased": above(ci["sr"], 0.5),
        "zh-iip-ci": unbiased["iip"],
        "zh-ratio-ci": min(
            min(unbiased[b], above(precision[a] - precision[b])) for a in products for b in ratios
        ),
        "zh-small-cost": max(min(unbiased[m], above(SMALL_LOSS - lost[m])) for m in proposed),
        "zh-uup-like-iip": min(above(NEAR - gap), above(NEAR + gap)),
        "zh-better-precision": min(above(-lost[name]) for name in products),
        "zh-svd-best-gini": min(
            above(gini[m] - gini["sr-svd"]) for m in ZHANG_HURLEY if m != "sr-svd"
        ),
        "zeng-diversity": beats_scf("diversity"),
        "zeng-more-items": beats_scf("coverage"),
        "zeng-precision": beats_scf("precision"),
        "zeng-ranking": min(above(rank[name] - rank["for ranking"]) for name in BASELINES),
        "zeng-negative": min(
            HOLDS if max(lams) < 0 else FAILS,
            above(precision["dissimilar"] - precision[NEUTRAL]),
            above(rank[NEUTRAL] - rank["for ranking"]),
        ),
    }
    if "predict-select" in lost:
        judged["zh-select-loses"] = above(lost["predict-select"], SMALL_LOSS)
    return judged


@np.errstate(all="ignore")
def effects(found: pd.DataFrame) -> pd.DataFrame:
    """The sizes behind some of the verdicts, with their intervals and the bounds to pass."""
    precision, ci, diversity = (found[metric] for metric in ("precision", "ci", "diversity"))

    def gain(values: pd.Series, new: str, old: str) -> Any:
        return 100 * (values[new] / values[old] - 1)

    slight = 100 * SLIGHT_GAIN
    sizes = {
        "SR's CI": (ci["sr"], 0.5),
        "IIP's fall in CI": (ci["sr"] - ci["iip"], GREAT_FALL),
        "Precision: dissimilar over SCF, %": (gain(precision, "dissimilar", "scf-jaccard"), slight),
        "Diversity: dissimilar over SCF, %": (gain(diversity, "dissimilar", "scf-jaccard"), slight),
        "Precision: SR over popular, %": (gain(precision, "sr", "popular"), 0),
        "Precision: dissimilar over popular, %": (gain(precision, "dissimilar", "popular"), 0),
    }
    rows = [(name, *interval(values), bound) for name, (values, bound) in sizes.items()]
    return pd.DataFrame(rows, columns=["effect", "value", "low", "high", "bound"])
