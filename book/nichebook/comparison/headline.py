"""The front page's finding and figure, from the recorded comparisons alone."""

import pandas as pd
from matplotlib.figure import Figure

from nichebook.comparison import exhibits, findings
from nichebook.comparison.experiments import contests
from nichebook.comparison.rules import PAPERS
from nichelib.plots import style

CEILING = 0.25
SHOWN = ("ml-1m", "zhang-hurley")
ALT = (
    "Curves of precision against popularity bias on MovieLens 1M. Balanced and DAN run close"
    " together at the top. The papers' methods lie well below them."
)


def gains() -> pd.DataFrame:
    """For each comparison: `over_papers`, `over_strongest` and `strongest`, at `CEILING`."""
    return findings.gains(contests(), CEILING)


def sentence() -> str:
    """The range of each headline ratio over the comparisons, in Markdown."""
    found, even = gains(), findings.evenness_of(contests(view="even"))
    (rival,) = set(found["strongest"])
    behind = 1 - findings.gains(contests(), 0).query("strongest == 'dan'")["over_strongest"].min()
    on_movielens, on_stand_ins = found[~found["stand_in"]], found[found["stand_in"]]
    return (
        f"At an equally low popularity bias, our method, `balanced`, is"
        f" {findings.span(found, 'over_papers')} times as precise as the papers' best. Against"
        f" {style.label(rival)} with a tuned discount, the ratio is"
        f" {findings.span(on_movielens, 'over_strongest')} on MovieLens, and"
        f" {findings.span(on_stand_ins, 'over_strongest')} on the stand-ins. Aimed at no bias,"
        f" it is up to {behind:.0%} less precise than DAN. What it adds is a target that needs no"
        f" tuning, and {findings.span(even, 'worst')} times the best rival's recall in the band of"
        " popularity that it serves worst."
    )


def figure() -> Figure:
    """`balanced` beside the strongest other method, the papers' methods and `popular`."""
    points = contests()[SHOWN]
    found = findings.within({SHOWN: points}, CEILING).iloc[0].drop("balanced")
    best = found.idxmax(), found[list(PAPERS)].idxmax()
    return exhibits.curves(
        points, [*dict.fromkeys(["balanced", *best, "dissimilar", "iip", "popular"])]
    )
