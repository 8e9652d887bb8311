"""Does a fresh run still give what `data/results/` records?"""

import tempfile
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from nichelib import records
from nichelib.errors import NichelibError
from nichelib.ratings import load
from nichelib.studies import Study, Tables
from nichelib.studies.tables import computed, recorded

LOOSE = 4e-3  #: the tolerance of a study's `loose` columns
LOOSE_FACTOR = 10  #: or, if that is more, this many times the tolerance of its other columns
#: Loose columns that rest on so few links that one hit moves them by up to 0.008.
SCARCE = {"recall_rarest": 0.025, "worst_recall": 0.01} | {f"band_{b}": 0.01 for b in range(1, 11)}
#: The metrics that one hit, or one listed item, moves by more than a usual tolerance.
SENSITIVE = (
    *("ci", "gini", "coverage", "hits_head", "hits_mid", "hits_tail", "hit_rate", "mrr"),
    *("recall_head", "recall_mid", "recall_tail", "worst_recall", "pop_reo", "max_niche_share"),
)


def as_stored(tables: Tables) -> Tables:
    """The tables as they would read back from a record."""
    with tempfile.TemporaryDirectory() as scratch:
        records.write(Path(scratch, "run"), tables, {})
        return records.read(Path(scratch, "run"))


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with each array replaced by its mean, which is enough to show a change."""
    arrays = records.array_columns(frame)
    return frame.assign(**{c: [pd.Series(np.ravel(a)).mean() for a in frame[c]] for c in arrays})


def drift(
    fresh: pd.DataFrame,
    record: pd.DataFrame,
    tolerance: float,
    loose: Collection[str] = (),
    least_loose: float = 0,
) -> str | None:
    """The first row of `fresh` that is not in `record`, within the tolerance; or None."""
    fresh, record = flattened(fresh), flattened(record)
    if list(fresh) != list(record):
        return f"columns {list(fresh)}, but the record has {list(record)}"
    numbers = [name for name in fresh.select_dtypes("number") if name != "split"]
    wider = {name: max(SCARCE.get(name, LOOSE), least_loose) for name in loose}
    tolerances = np.array([wider.get(name, tolerance) for name in numbers])
    labels = [name for name in fresh if name not in numbers]
    fresh, record = (frame.fillna(dict.fromkeys(labels, "")) for frame in (fresh, record))
    groups = {key: rows[numbers].to_numpy(float) for key, rows in record.groupby(labels)}
    for key, rows in fresh.groupby(labels):
        old = groups.get(key, np.empty((0, len(numbers))))
        for row in rows[numbers].to_numpy(float):
            allowed = tolerances * np.maximum(1, np.abs(old))
            same = (np.abs(old - row) <= allowed) | (old == row) | (np.isnan(old) & np.isnan(row))
            if not same.all(axis=1).any():
                near = old[same.sum(axis=1).argmax()].tolist() if len(old) else "nothing"
                return f"{key}: {numbers} are {row.tolist()}, but the record has {near}"
    return None


def check(study: Study, dataset: str, quick: bool = False) -> None:
    """Recompute a record, or with `quick` its first split, and raise an error if it has drifted."""
    folder, data = recorded(study, dataset), load(dataset)
    where = f"The record of {study.name} on {dataset}"
    if folder is None or records.read_about(folder)["data"] != data.fingerprint:
        raise NichelibError(
            f"{where} is missing, or of other data or parameters. Run make results."
        )
    if study.timed:
        return
    some = {**study.quick, "splits": study.parameters()["splits"][:1]} if quick else {}
    fresh, record = as_stored(computed(study, data, **some)), records.read(folder)
    sizes = [{name: len(frame) for name, frame in tables.items()} for tables in (fresh, record)]
    if not (
        sizes[0].keys() <= sizes[1].keys() and any(sizes[0].values())
        if quick
        else sizes[0] == sizes[1]
    ):
        raise NichelibError(f"{where} has tables of {sizes[1]} rows, but the run gave {sizes[0]}.")
    least_loose = LOOSE_FACTOR * study.tolerance
    for name, frame in fresh.items():
        if problem := drift(frame, record[name], study.tolerance, study.loose, least_loose):
            raise NichelibError(f"{where} has drifted in {name}: {problem}.")


def check_page(results: pd.DataFrame, folder: Path, tolerance: float) -> None:
    """Raise an error unless the record in `folder` is of this very experiment, and agrees."""
    where = f"The record of {folder.parent.name} on {folder.name}"
    about = records.read_about(folder) if folder.exists() else {}
    if not results.attrs["about"].items() <= about.items():
        raise NichelibError(f"{where} is missing, or of other data or arguments. Run make results.")
    fresh, record = as_stored({"results": results})["results"], records.read(folder)["results"]
    if problem := drift(fresh, record, tolerance, [*SENSITIVE, *records.array_columns(fresh)]):
        raise NichelibError(f"{where} has drifted: {problem}.")
