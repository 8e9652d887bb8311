"""What the recorded comparisons show, as small tables."""

from collections.abc import Mapping

import pandas as pd

from nichebook.comparison import fronts
from nichebook.comparison.experiments import choose
from nichebook.comparison.rules import PAPERS
from nichelib.plots import style
from nichelib.studies.significance import interval

Contests = Mapping[tuple[str, str], pd.DataFrame]  #: as `experiments.contests` gives
THREE = ["precision", "recall_tail", "worst_recall"]


def title(contest: tuple[str, str]) -> str:
    """A short name for a data set under a protocol.

    >>> title(("netflix", "zeng"))
    'Netflix stand-in, Zeng'
    """
    return f"{style.dataset_label(contest[0])}, {'Zeng' if contest[1] == 'zeng' else 'Zhang'}"


def within(contests: Contests, ceiling: float) -> pd.DataFrame:
    """Comparisons × methods: the best mean precision within a ceiling on CI, if any meets it."""
    found = {
        title(key): fronts.reaches(fronts.means(points), [ceiling]).iloc[0]
        for key, points in contests.items()
    }
    return pd.DataFrame(found).T.rename_axis("comparison")


def gains(contests: Contests, ceiling: float) -> pd.DataFrame:
    """The precision of `balanced` over the best of the papers' methods, and of all others.

    Each ratio has an `_error` column: half the width of its 95% interval over the splits.
    """
    rows = {}
    for key, points in contests.items():
        precision = fronts.reaches(fronts.means(points), [ceiling]).iloc[0]
        others = precision.drop("balanced")
        rivals = {
            "over_papers": others.filter(list(PAPERS)).idxmax(),
            "over_strongest": others.idxmax(),
        }
        by_split = pd.concat(fronts.reaches(own, [ceiling]) for _, own in points.groupby("split"))
        row = {"strongest": rivals["over_strongest"], "stand_in": key[0] in style.STAND_INS}
        for name, rival in rivals.items():
            row[name] = precision["balanced"] / precision[rival]
            low, high = interval(by_split["balanced"] / by_split[rival])
            row[f"{name}_error"] = (high - low) / 2
        rows[title(key)] = row
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("comparison")


def with_error(gains: pd.DataFrame, name: str) -> pd.Series:
    """A column of `gains` as text, such as "1.02 ± 0.01"."""
    return gains[name].map("{:.2f}".format) + gains[f"{name}_error"].map(" ± {:.2f}".format)


def aimed(points: pd.DataFrame, searched: pd.DataFrame, ceiling: float) -> pd.DataFrame:
    """Each method's test means at the value that validation links chose for a ceiling.

    A method that met it at no value is shown at its least biased. `balanced` is told the ceiling.
    """
    choices = choose(searched[searched["method"] != "balanced"])
    kept = searched[searched["setting"].isin(choices["setting"])]
    values = kept.loc[kept.groupby("method")["ci"].idxmin()].set_index("method")["value"].to_dict()
    values |= choices[choices["ceiling"] == ceiling].set_index("method")["value"].to_dict()
    wanted = pd.Series(values | {"balanced": ceiling}, name="value").rename_axis("method")
    return fronts.means(points).merge(wanted.reset_index()).set_index("method")


def evenness(points: pd.DataFrame) -> dict[str, float | str]:
    """How `balanced` treats both ends of the catalogue, against every other row of `points`.

    `best` is the baseline with the highest `worst_recall` at any setting. `worst` and `rarest` are
    ratios to it, of `balanced` at a target of 0. `excess` is the most by which CI passed a target.
    `beaten` counts the targets at which one baseline's row is higher on all of `THREE`.
    """
    rows = points.groupby(["method", "setting", "value"], dropna=False).mean(numeric_only=True)
    ours, others = rows.loc["balanced", "balanced"], rows.drop("balanced")
    best = others.iloc[others["worst_recall"].argmax()]
    higher = others[THREE].to_numpy() > ours[THREE].to_numpy()[:, None]
    return {
        "best": best.name[0],
        "worst": ours.loc[0, "worst_recall"] / best["worst_recall"],
        "rarest": ours.loc[0, "recall_rarest"] / best["recall_rarest"],
        "excess": (ours["ci"] - ours.index).max(),
        "beaten": int(higher.all(axis=2).any(axis=1).sum()),
    }
