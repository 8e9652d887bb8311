"""A comparison's tables as people read them, and as LaTeX for a paper."""

from collections.abc import Mapping

import pandas as pd

from nichelib.comparison.evidence import paired, samples
from nichelib.comparison.findings import Findings
from nichelib.errors import NichelibError
from nichelib.metrics import METRICS
from nichelib.metrics.summary import merit
from nichelib.plots import style
from nichelib.plots.tables import escaped, latex, p_values
from nichelib.studies.significance import LEVEL, holm

HEADINGS = {"spec": "Setting", "within": "Meets ceiling", "p": "p", "p_holm": "p (Holm)"}
FORMATS = {"Precision": ".4f"}  # On short profiles it is a few thousandths.
PRINTED = "precision", "ci", "recall_tail"  #: as many as fit across a page
BOLD, WORSE = r"\textbf{%s}", r"%s\rlap{$^\dagger$}"  # The mark takes no room, so digits line up.
MARKED = r"Bold: the best. $^\dagger$: worse in a paired test (Holm, $p < 0.05$)."


def headed(table: pd.DataFrame) -> pd.DataFrame:
    """A comparison's table with headings for people."""
    table = table.reset_index() if table.index.name else table
    table = table.assign(**{name: p_values(table[name]) for name in {"p", "p_holm"} & {*table}})
    return table.rename(columns=lambda name: HEADINGS.get(name) or style.metric_label(str(name)))


def marks(found: Findings, table: pd.DataFrame) -> pd.DataFrame:
    """For each cell of a `Findings.table`: `BOLD` for a column's best, `WORSE` if clearly below it.

    Only the library's metrics are marked. Of any other, it is not known whether more is better.
    """
    for row in set(table.index) - table.attrs["specs"].keys():
        raise NichelibError(
            f"The row {row!r} is not one of the methods. Leave the table's names as they are, and "
            "give others to latex as names={old: new}."
        )
    specs = {row: table.attrs["specs"][row] for row in table.index}
    metrics = [name for name in table if name in (*METRICS, "ceiling")]
    evidence = {
        row: samples(found.runs[spec], [found.metric(name) for name in metrics])
        for row, spec in specs.items()
    }
    found_marks = pd.DataFrame("%s", table.index, table.columns)
    for name in metrics:
        merits = merit(name, table[name]).dropna()
        is_best = merits == merits.max()
        best, others = merits.index[is_best], merits.index[~is_best]
        sample = {row: evidence[row][found.metric(name)] for row in specs}
        if name == "ci":  # The best is the nearest to 0, on either side.
            sample = {row: abs(values) for row, values in sample.items()}
        p = [paired(sample[best[0]], sample[row]).p for row in others]
        found_marks.loc[best, name] = BOLD
        found_marks.loc[others[holm(p) < LEVEL], name] = WORSE
    return found_marks


def paper_table(
    found: Findings,
    table: pd.DataFrame | None = None,
    caption: str = "",
    label: str = "",
    names: Mapping[str, str] | None = None,
) -> str:
    """The table as LaTeX, with its `marks`, and notes that say what it holds."""
    if table is None:
        table = found.table(PRINTED).drop(columns="spec")
        if found.target_ci == 1:
            table = table.drop(columns="within")
    names = dict(names or {})
    shown = headed(table.rename(index=names))
    headings = dict(zip(table.columns, shown.columns[-table.shape[1] :], strict=True))
    renamed = {headings[name]: names[name] for name in headings if name in names}
    formats = {renamed.get(heading, heading): spec for heading, spec in FORMATS.items()}

    notes, forms = [f"Lists of {found.n}, over the users with a test item."], None
    if "tested" in table.attrs:
        metric, of = table.attrs["tested"]
        ours = style.label(names.get(of, of))
        notes.insert(0, escaped(f"{metric} of {ours}, less that of each other method."))
    if "specs" in table.attrs and table.index.name == "method":
        forms = marks(found, table).rename(columns=headings).rename(columns=renamed)
        notes.append(MARKED)
    shown = shown.rename(columns=renamed)
    return latex(shown, caption, label=label, formats=formats, forms=forms, notes=notes)
