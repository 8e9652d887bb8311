"""Tables as people read them: each cell as text, for a page or for LaTeX."""

from collections.abc import Mapping, Sequence
from math import floor, inf, log10
from typing import Any

import pandas as pd

from nichelib.plots import style

#: One format specification for all columns of floats, or one for each named column.
#: A column without one gets as many digits as its size needs.
Formats = str | Mapping[str, str] | None
#: Columns whose cells, and levels whose headings, get the book's labels.
LABELS = {"method": style.label, "dataset": style.dataset_label}
_JOINED = {"_sd": " ± {}", "_published": " ({})"}
_TEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # At the start of a row, these would extend \\.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "±": r"$\pm$", "×": r"$\times$"}
    | {"α": r"$\alpha$", "β": r"$\beta$", "λ": r"$\lambda$", "≤": r"$\le$", "≥": r"$\ge$"}
    | {"–": "--", "\n": " "}
)


def formatted(frame: pd.DataFrame, formats: Formats = None) -> pd.DataFrame:
    """Numbers, truth values and gaps as text. Columns x_sd and x_published join the column x.

    >>> table = pd.DataFrame({"id": ["007"], "x": -0.25, "x_sd": 0.01, "x_published": 0.3})
    >>> formatted(table.assign(n=1e3, rare=0.00123, method="sr")).to_numpy().tolist()
    [['007', '−0.250 ± 0.010 (0.300)', '1,000', '0.0012', 'SR']]
    """
    joined = [f"{name}{suffix}" for name in frame for suffix in _JOINED]
    shown, columns = frame.loc[:, [name not in joined for name in frame]], []
    for name, column in shown.items():
        levels = [str(level) for level in (name if isinstance(name, tuple) else [name])]
        spec = formats if isinstance(formats, str) else (formats or {}).get(levels[-1])
        spec = spec or _fitting(column)
        named = LABELS.get(levels[0].lower(), str)
        cells = [named(value) if isinstance(value, str) else _text(value, spec) for value in column]
        for suffix, form in _JOINED.items():
            for row, value in enumerate(frame.get(f"{name}{suffix}", [])):
                cells[row] += "" if pd.isna(value) else form.format(_text(value, spec))
        columns.append(cells)
    return pd.DataFrame(columns, index=shown.columns, columns=frame.index, dtype=object).T


def spread(
    frame: pd.DataFrame,
    by: str | Sequence[str],
    values: Sequence[str],
    *,
    published: pd.DataFrame | None = None,
    formats: Formats = None,
) -> pd.DataFrame:
    """Cells that read "mean ± standard deviation (published)", from one row for each split.

    `published` has the columns `by` and any of `values`; where it has no value, none is shown.

    >>> ours = pd.DataFrame({"method": "sr", "split": [0, 1], "precision": [0.11, 0.13]})
    >>> paper = pd.DataFrame({"method": ["sr"], "precision": [0.125]})
    >>> spread(ours, "method", ["precision"], published=paper).loc["sr", "precision"]
    '0.120 ± 0.014 (0.125)'
    """
    groups = frame.groupby(by, sort=False)[list(values)]
    parts = [groups.mean(), groups.std().add_suffix("_sd")]
    if published is not None:
        parts.append(published.set_index(by).reindex_like(parts[0]).add_suffix("_published"))
    return formatted(pd.concat(parts, axis=1), formats)


def latex(
    frame: pd.DataFrame,
    caption: str = "",
    *,
    label: str = "",
    formats: Formats = None,
    forms: pd.DataFrame | None = None,
    notes: Sequence[str] = (),
) -> str:
    r"""The table for a paper that loads booktabs. All text is escaped. A named index is shown.

    `forms` holds LaTeX to put cells into, such as "\textbf{%s}". `notes` are lines of LaTeX that
    stand under the table.

    >>> print(latex(pd.DataFrame({"method": ["rp3beta", "my_model"], "ci": [0.25, -0.1]})), end="")
    \begin{tabular}{lr}
    \toprule
    method & ci \\
    \midrule
    RP3$\beta$ & 0.250 \\
    my\_model & $-$0.100 \\
    \bottomrule
    \end{tabular}
    """
    cells = formatted(flat(frame), formats)
    sides = "".join("r" if is_numeric(column) else "l" for _, column in cells.items())
    cells = cells.map(escaped).rename(columns=escaped).rename_axis(columns=escaped)
    for name, column in () if forms is None else forms.items():
        heading = escaped(name)
        cells[heading] = [form % cell for form, cell in zip(column, cells[heading], strict=True)]
    text = cells.to_latex(
        index=False,
        escape=False,
        column_format=sides,
        multicolumn_format="c",
        caption=escaped(caption) or None,
        label=label or None,
    )
    under = "".join(
        rf"\multicolumn{{{len(sides)}}}{{l}}{{\footnotesize {note}}} \\" + "\n" for note in notes
    )
    text = text.replace("\\end{tabular}", under + "\\end{tabular}")
    return text.replace("\\begin{table}\n", "\\begin{table}\n\\centering\n")


def p_values(values: pd.Series) -> list[Any]:
    """P-values for a table, where a small one must not read as 0."""
    return ["< 0.001" if p < 1e-3 else p for p in values]


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with its index as columns, unless that index only numbers the rows."""
    if frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index):
        return frame
    return frame.reset_index(names=[name or "" for name in frame.index.names])


def is_numeric(cells: pd.Series) -> bool:
    """Whether formatted cells all read as numbers, and so align to the right."""
    number = r"[-−+<>\[]{0,2} ?\.?\d[-−+–±\d .,%()\[\]×ex]*|–|"
    return bool(cells.astype(str).str.fullmatch(number).all())


def _fitting(column: pd.Series) -> str:
    """Three decimals; none from 100 up; and up to six, to show two digits of small values."""
    sizes = (abs(value) for value in column if pd.api.types.is_float(value))
    largest = max((size for size in sizes if 0 < size < inf), default=1)
    return ",.0f" if largest >= 100 else f".{min(6, max(3, 1 - floor(log10(largest))))}f"


def _text(value: Any, spec: str) -> Any:
    """A number, truth value or gap as text. An object of any other kind stays as it is."""
    if not pd.api.types.is_scalar(value):
        return value
    if pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if pd.api.types.is_integer(value):
        return f"{value:,}".replace("-", "−")
    return format(value, spec).replace("-", "−") if pd.api.types.is_float(value) else str(value)


def escaped(text: object) -> str:
    """Text that LaTeX prints as it stands."""
    return "" if text is None else str(text).translate(_TEX)
