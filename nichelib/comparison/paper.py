"""A comparison's tables as people read them, and as LaTeX for a paper."""

import pandas as pd

from nichelib.comparison.evidence import paired, samples
from nichelib.comparison.findings import Findings
from nichelib.metrics import METRICS
from nichelib.metrics.summary import merit
from nichelib.plots import style
from nichelib.plots.tables import latex, p_values
from nichelib.studies.significance import LEVEL, holm

HEADINGS = {"spec": "Setting", "within": "Meets ceiling", "p": "p", "p_holm": "p (Holm)"}
FORMATS = {"Precision": ".4f"}  # On short profiles it is a few thousandths.
PRINTED = "precision", "ndcg", "ci", "recall_tail"  #: as many as fit across a page
BOLD, WORSE = r"\textbf{%s}", r"%s\rlap{$^\dagger$}"  # The mark takes no room, so digits line up.
NOTES = (
    r"Over users with a test item. Bold: the best. $^\dagger$: worse than the best",
    r"(paired over users, Holm-corrected $p < 0.05$).",
)


def headed(table: pd.DataFrame) -> pd.DataFrame:
    """A comparison's table with headings for people."""
    table = table.reset_index() if table.index.name else table
    table = table.assign(**{name: p_values(table[name]) for name in {"p", "p_holm"} & {*table}})
    return table.rename(columns=lambda name: HEADINGS.get(name) or style.metric_label(str(name)))


def marks(found: Findings, table: pd.DataFrame) -> pd.DataFrame:
    """For each cell of a `Findings.table`: `BOLD` for a column's best, `WORSE` if clearly below it.

    Only the library's metrics are marked. Of any other, it is not known whether more is better.
    """
    specs = {row: spec for row, spec in table.attrs.get("specs", {}).items() if row in table.index}
    metrics = [name for name in table if name in (*METRICS, "ceiling")] if specs else []
    evidence = {
        row: samples(found.runs[spec], [found.metric(name) for name in metrics])
        for row, spec in specs.items()
    }
    found_marks = pd.DataFrame("%s", table.index, table.columns)
    for name in metrics:
        merits = merit(name, table.loc[list(specs), name]).dropna()
        is_best = merits == merits.max()
        best, others = merits.index[is_best], merits.index[~is_best]
        metric = found.metric(name)
        p = [paired(evidence[best[0]][metric], evidence[row][metric]).p for row in others]
        found_marks.loc[best, name] = BOLD
        found_marks.loc[others[holm(p) < LEVEL], name] = WORSE
    return found_marks


def paper_table(
    found: Findings, table: pd.DataFrame | None = None, caption: str = "", label: str = ""
) -> str:
    """The table as LaTeX, with its `marks` and a note that explains them."""
    if table is None:
        table = found.table(PRINTED).drop(columns="spec")
        if found.target_ci == 1:
            table = table.drop(columns="within")
    shown = headed(table)
    forms = marks(found, table).reset_index(drop=True)
    if (forms == "%s").all(axis=None):
        return latex(shown, caption, label=label, formats=FORMATS)
    forms.columns = shown.columns[-forms.shape[1] :]
    return latex(shown, caption, label=label, formats=FORMATS, forms=forms, notes=NOTES)
