"""A study's table for a page, with one notice that says where the page's numbers come from."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.display import DisplayHandle, Markdown

import nichelib
from nichebook.checks import check_page
from nichelib import records
from nichelib.errors import DataUnavailable, NichelibError
from nichelib.plots import style
from nichelib.ratings import Ratings
from nichelib.ratings.sources import SOURCES

_SENTENCES = {
    "record": "**Recorded results.** This run had no copy of {}, so the page shows the tables"
    " recorded in `data/results/`. To recompute them, fetch the data with `nichelib data {names}`"
    " and run the page again.",
    "generated": "**Generated data.** This run had no copy of {}, so cells that need the ratings"
    " themselves use the generated sample.",
    "search": "**Recorded search.** The long searches on {} are shown as recorded."
    " `make results` runs them again.",
    "stand-in": "**Stand-in data.** Zeng et al.'s own samples are not available. Numbers for {}"
    " come from other samples of the same shape, so only their patterns can be compared.",
}


@dataclass
class _Notice:
    """One box for the page, which later tables add to."""

    datasets: dict[str, list[str]] = field(default_factory=dict)
    handle: DisplayHandle = field(default_factory=DisplayHandle)
    cell: str | None = None
    run: int = 0

    def add(self, kind: str, dataset: str) -> None:
        if dataset not in self.datasets.setdefault(kind, []):
            self.datasets[kind].append(dataset)
        shell = get_ipython()
        history = shell.user_ns["In"] if shell else [""]
        # Running a cell again clears its output, and the box with it.
        if self.cell is None or (self.cell == history[-1] and self.run != len(history)):
            self.cell, self.run = history[-1], len(history)
            self.handle.display(Markdown(self.text()))
        else:
            self.handle.update(Markdown(self.text()))

    def text(self) -> str:
        lines = []
        for kind, names in self.datasets.items():
            *rest, last = [
                "the " * (name in style.STAND_INS) + style.dataset_label(name) for name in names
            ]
            listed = f"{', '.join(rest)} and {last}" if rest else last
            lines.append("> " + _SENTENCES[kind].format(listed, names=" ".join(names)))
        return "\n>\n".join(lines)


_notice = _Notice()


def name(data: Any) -> str:
    """What a caption calls the data: a named set's label, or a file's name, safe in Markdown."""
    own = getattr(data, "name", data) if isinstance(data, str | Path | Ratings) else "your ratings"
    label = style.dataset_label(Path(str(own)).name)
    return re.sub(r"[^\w\s.,-]|_", lambda sign: f"&#{ord(sign[0])};", label)


def load(data: Any) -> Ratings:
    """`nichelib.load`. For a named set that cannot be had: the generated sample, and a notice."""
    try:
        return nichelib.load(data)
    except DataUnavailable:
        _notice.add("generated", data)
        return nichelib.load("sample")


def table(name: str, data: Any = None, **parameters: Any) -> pd.DataFrame:
    """`nichelib.table`, and a notice on the page if the table is a record or from a stand-in."""
    frame = nichelib.table(name, data, **parameters)
    _note(frame)
    return frame


def source(results: pd.DataFrame, name: str, tolerance: float = 3e-4) -> None:
    """The same notice for a table of `nichelib.experiment`, which is recorded under `name`.

    With `NICHEBOOK_RECORDS=write` it writes that record, and with `=check` it fails on a drift.
    """
    _note(results)
    action, about = os.environ.get("NICHEBOOK_RECORDS"), results.attrs["about"]
    if action and results.attrs["origin"] == "computed" and results.attrs["dataset"] in SOURCES:
        if not about["call"]:
            raise NichelibError(f"{name} uses the notebook's own code, so it cannot be recorded.")
        folder = records.RESULTS / "pages" / name / results.attrs["dataset"]
        if action == "write":
            records.write(folder, {"results": results}, about)
        else:
            check_page(results, folder, tolerance)


def _note(frame: pd.DataFrame) -> None:
    origin, dataset = frame.attrs["origin"], frame.attrs["dataset"]
    if origin != "computed":
        _notice.add(origin, dataset)
    if dataset in style.STAND_INS:
        _notice.add("stand-in", dataset)
