"""Every method, the reader and each command, on a small and a large input; and the first call."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from timing import best_time

import nichelib as nl
from nichelib.methods import METHODS

#: The methods to time: not every set has times.
UNDATED = [name for name, kind in METHODS.items() if not kind.needs_times]


def python(*arguments, **environment):
    """Run a new interpreter."""
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def command(line, folder):
    """Run `nichelib LINE` with no cached tables and no earlier output."""
    for name in ("out", "cache/results"):
        shutil.rmtree(folder / name, ignore_errors=True)
    words = [
        {"FILE": folder / "ratings.csv", "DIR": folder / "out"}.get(w, w) for w in line.split()
    ]
    python("-m", "nichelib.cli", *words, NICHELIB_CACHE=str(folder / "cache"))


def lists(name, data):
    return nl.method(name).fit(replace(data)).recommend(20)


def tasks(name, folder):
    """Kind, label and work of each task on one data set."""
    data = nl.load(name)
    data.to_frame().to_csv(folder / "ratings.csv", index=False)
    yield from (("method", method, partial(lists, method, data)) for method in UNDATED)
    yield "library", "nl.load(FILE)", partial(nl.load, folder / "ratings.csv")
    yield "library", "nl.split_liked(data)", lambda: nl.split_liked(replace(data))
    for line in (
        "recommend FILE",
        "recommend FILE --method item-knn",
        "compare FILE --out DIR",
        "reproduce zeng FILE --out DIR",
        "reproduce zhang-hurley FILE --out DIR",
    ):
        yield "command", f"nichelib {line}", partial(command, line, folder)


def start_up(folder):
    """New processes. The first to make lists compiles the loops; the next finds them cached."""
    code = "import nichelib as nl; nl.method('sr').fit(nl.load('sample')).recommend()"
    every = "from nichelib import *"
    first = partial(python, "-c", code, NUMBA_CACHE_DIR=str(folder / "compiled"))
    return [
        (every, best_time(partial(python, "-c", every), 3)[0]),
        ("nichelib --help", best_time(partial(command, "--help", folder), 3)[0]),
        ("nichelib data", best_time(partial(command, "data", folder), 3)[0]),
        ("first lists ever, with compilation", best_time(first, 1)[0]),
        ("first lists of a later process", best_time(first, 3)[0]),
    ]


def run():
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            (name, kind, label, best_time(work, 3, 3)[0])
            for name in ("ml-100k", "ml-1m")
            for kind, label, work in tasks(name, Path(scratch))
        ]
        return {
            "tasks": pd.DataFrame(rows, columns=["dataset", "kind", "task", "seconds"]),
            "start": pd.DataFrame(start_up(Path(scratch)), columns=["task", "seconds"]),
        }
