"""`nichelib compare`, beside the same command of the last release, in one run."""

import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from interfaces import python
from timing import best_time

ROOT = Path(__file__).parents[1]
RELEASE = "4c9fd31"
TARGET = 2  #: times as fast


def compare(code, dataset, folder):
    """Run the command of the library in `code`, with no cached tables and no earlier output."""
    for name in ("out", "cache/results"):
        shutil.rmtree(folder / name, ignore_errors=True)
    environment = {"PYTHONPATH": str(code), "NICHELIB_CACHE": str(folder / "cache")}
    environment["PYTHONSAFEPATH"] = "1"  # or the folder that it starts in would come first
    python("-m", "nichelib.cli", "compare", dataset, "--out", folder / "out", **environment)


def run():
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        print(f"The release is left out: this is no clone with {RELEASE}.", file=sys.stderr)
        return {}
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder / "release", filter="data")
        for dataset in ("ml-100k", "ml-1m"):
            # The first run of each compiles its loops, so the best of three leaves that out.
            old, new = (
                best_time(partial(compare, code, dataset, folder), 3, patience=90)[0]
                for code in (folder / "release", ROOT)
            )
            rows.append((dataset, RELEASE, old, new, TARGET))
    columns = ["dataset", "against", "peer_seconds", "seconds", "target"]
    return {"released": pd.DataFrame(rows, columns=columns)}
