"""What the recorded comparisons show, as small tables."""

from collections.abc import Mapping

import pandas as pd

from nichebook.comparison import fronts
from nichebook.comparison.experiments import choose
from nichebook.comparison.rules import PAPERS
from nichelib.plots import style
from nichelib.studies.significance import interval

Contests = Mapping[tuple[str, str], pd.DataFrame]  #: as `experiments.contests` gives
OURS_AT_0 = "balanced", "balanced", 0  #: its method, setting and value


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


def half_width(by_split: pd.Series) -> float:
    """Half of the 95% interval of a mean over splits."""
    low, high = interval(by_split)
    return (high - low) / 2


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
            row[f"{name}_error"] = half_width(by_split["balanced"] / by_split[rival])
        rows[title(key)] = row
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("comparison")


def with_error(table: pd.DataFrame, name: str) -> pd.Series:
    """A column of ratios as text, such as "1.02 ± 0.01"."""
    return table[name].map("{:.2f}".format) + table[f"{name}_error"].map(" ± {:.2f}".format)


def span(table: pd.DataFrame, name: str) -> str:
    """From a column's lowest ratio to its highest, each with its interval.

    >>> span(pd.DataFrame({"x": [1.5, 0.9, 1], "x_error": [0.1, 0.02, 0]}), "x")
    '0.90 ± 0.02 to 1.50 ± 0.10'
    """
    texts = with_error(table, name)
    return f"{texts[table[name].idxmin()]} to {texts[table[name].idxmax()]}"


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
    """`balanced` at a target of 0, against the baseline's row with the best worst band.

    `rival` names that baseline. `worst`, `rarest` and `precision` are ratios to it. `top` and
    `rival_top` are the largest shares of the lists that hold one niche item.
    """
    by_row = points.groupby(["method", "setting", "value"], dropna=False)
    mean = by_row.mean(numeric_only=True)
    rival = mean.drop("balanced")["worst_recall"].idxmax()
    ours, theirs = (by_row.get_group(key).set_index("split") for key in (OURS_AT_0, rival))
    ratio = mean.loc[OURS_AT_0] / mean.loc[rival]
    return {
        "rival": rival[0],
        "worst": ratio["worst_recall"],
        "worst_error": half_width(ours["worst_recall"] / theirs["worst_recall"]),
        "rarest": ratio["recall_rarest"],
        "precision": ratio["precision"],
        "top": ours["max_niche_share"].mean(),
        "rival_top": theirs["max_niche_share"].mean(),
    }


def evenness_of(contests: Contests) -> pd.DataFrame:
    """`evenness`, with a row for each comparison."""
    rows = {title(key): evenness(points) for key, points in contests.items()}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("comparison")


def excess(contests: Contests) -> float:
    """The most by which the mean CI of `balanced` passed its target, in any comparison."""
    rows = pd.concat(fronts.means(points) for points in contests.values())
    ours = rows[rows["method"] == "balanced"]
    return float((ours["ci"] - ours["value"]).max())
