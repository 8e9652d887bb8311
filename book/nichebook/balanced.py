"""The exhibits of the chapter on `balanced`."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import nichelib as nl
from nichebook import notebook as nb
from nichebook.ablation import FEW_RATINGS, parts_earned, trade
from nichebook.comparison.fronts import reach
from nichelib.plots import frontier, style

SHOWN = ["precision", "ci", "worst_recall", "max_niche_share"]


def show_lists(lists: Mapping[str, nl.Lists], test: nl.Ratings) -> None:
    """A few metrics for each set of lists."""
    rows = {name: nl.evaluate(each, each.train, test, SHOWN) for name, each in lists.items()}
    table = pd.DataFrame(rows).T.rename(columns=style.metric_label).rename_axis("Lists")
    caption = (
        f"One split of {nb.name(test)}. *Worst recall* is the recall in the band where it is"
        " lowest. *Top niche item* is the largest share of the lists that holds one niche item."
    )
    nb.show(table, caption, formats=".3f")


def show_trades(means: pd.DataFrame) -> None:
    """What the default and a held target cost and gain, in each test of the ablation."""
    default, held = trade(means, "default"), trade(means, "held")
    table = pd.concat({"the default": default, "target_ci=0.25": held[["CI", "hits"]]}, axis=1)
    kinds = {"CI": ".2f", "hits": "+z.0%", "niche hits": "+z.0%", "pushed": ".1%"}
    caption = (
        "Recorded, for lists of 20. Hits are set against those with no ceiling. Niche items are"
        " those outside the head. *Pushed* is the largest share of the lists that holds one item"
        f" with {FEW_RATINGS} ratings or fewer. *Last* and *date* are"
        " [tests on later ratings](does_it_last.ipynb)."
    )
    nb.show(table, caption, formats=kinds)


def show_ablation(means: pd.DataFrame) -> None:
    """What each part of the blend earns, in precision and in the tail."""
    caption = (
        "**Precision** with no ceiling, against that of the whole blend. Recorded, for lists of 20."
        " Each column is a mean of three to six splits, but Gowalla has one. It is a wide catalogue"
        " of places that people visited. *DAN alone* has the chances of step 3 on top."
    )
    nb.show(parts_earned(means, "no ceiling", "precision"), caption, formats="+z.1%")
    caption = "**Hits on the tail** under the default ceiling, against those of the whole blend."
    nb.show(parts_earned(means, "default", "hits_tail"), caption, formats="+z.0%")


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


def duel(ceilings: pd.DataFrame, discounts: pd.DataFrame) -> pd.DataFrame:
    """For each base: the best worst band of each rule, and their precision at the discount's."""
    ours, theirs = curves(ceilings, "target_ci"), curves(discounts, "damping", "discount")
    rows = {}
    for base in ours.index.unique("method").intersection(theirs.index.unique("method")):
        ceiling, discount = ours.loc[base], theirs.loc[base]
        best = discount.iloc[discount["worst_recall"].fillna(0).argmax()]
        rows[style.label(base)] = {
            ("best worst recall", "ceiling"): ceiling["worst_recall"].max(),
            ("best worst recall", "discount"): best["worst_recall"],
            ("precision at the discount's", "ceiling"): precision_at(ceiling, best["worst_recall"]),
            ("precision at the discount's", "discount"): best["precision"],
        }
    return pd.DataFrame(rows).T.rename_axis("base")


@style.styled
def duel_figure(ceilings: pd.DataFrame, discounts: pd.DataFrame) -> Figure:
    """For each base, precision against CI and against the worst band's recall."""
    ours, theirs = curves(ceilings, "target_ci"), curves(discounts, "damping", "discount")
    bases = ours.index.unique("method").intersection(theirs.index.unique("method"))
    figure, axes = style.subplots(
        2, len(bases), height=5.6, sharex="row", sharey=True, squeeze=False
    )
    for row, metric in zip(axes, ["ci", "worst_recall"], strict=True):
        for ax, base in zip(row, bases, strict=True):
            by_damping = theirs.loc[base].groupby("damping")
            for (damping, curve), look in zip(by_damping, cycle(["sr", "iip", "ratio"])):
                label = f"Discount, damping {damping:g}"
                ax.plot(metric, "precision", data=curve, **style.line(look, label=label))
            ax.plot(
                metric, "precision", data=ours.loc[base], **style.line("balanced", label="Ceiling")
            )
            ax.set_title(style.label(base))
        row[0].set_ylabel("Precision")
        row[len(row) // 2].set_xlabel(frontier.AXES[metric])
    axes[0, 0].set(xlim=(-0.2, None), ylim=(0, None))
    frontier.legend(figure, list(axes[0, 0].lines))
    return figure


def show_duels(ceilings: pd.DataFrame, discounts: pd.DataFrame) -> None:
    """Each base under a ceiling and under a discount: as curves, and at their most even."""
    data = nb.name(ceilings.attrs["dataset"])
    nb.figure(
        duel_figure(ceilings, discounts),
        f"Precision on {data}, against CI (top) and against recall in the worst band (bottom)."
        " Each curve runs from no ceiling or discount to a strong one.",
        alt="Two rows of panels, one for each base, with curves for the ceiling and the discounts.",
    )
    caption = (
        f"On {data}: the highest worst recall that each rule reaches, and the precision of both"
        " where the discount reaches its own. The discount is chosen on the test links, which"
        " favours it."
    )
    nb.show(duel(ceilings, discounts), caption, formats=".3f")
