"""Results kept between runs, under a key of their code, libraries, data and arguments.

Whatever cannot be keyed safely is not kept: a class or function from outside `CODE`, or anything
once that code has been edited under a running process.
"""

import gzip
import hashlib
import pickle
import pkgutil
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

import nichelib
from nichelib.files import PACKAGE, cache_folder, whole
from nichelib.ratings import Ratings

#: For each package whose results may be kept, the files that those depend on.
CODE = {"nichelib": [p for p in PACKAGE.rglob("*.py") if not {"cli", "plots"} & {*p.parts[-3:-1]}]}
LIBRARIES = "numba", "numpy", "pandas", "scikit-learn", "scipy"
KEPT_DAYS = 30  #: an entry that nobody has read for this long is deleted


class Unkeyable(Exception):
    """An argument whose name does not say all that it does."""


def describe(value: Any) -> Any:
    """An argument as JSON holds it, with classes and functions by their full names.

    >>> describe([nichelib.method("iip"), range(2)])
    [{'nichelib.methods.sr:IIP': {'k': 20, 'b': 1.0}}, [0, 1]]
    """
    if isinstance(value, np.ndarray | np.generic):
        return describe(value.tolist())
    if isinstance(value, int | float | str | None):
        return value
    if isinstance(value, list | tuple | range):
        return [describe(each) for each in value]
    if isinstance(value, Mapping):
        return [[describe(key), describe(each)] for key, each in value.items()]
    if isinstance(value, partial):
        return describe([value.func, value.args, value.keywords])
    if is_dataclass(value) and not isinstance(value, type):
        if vars(value).keys() == {spec.name for spec in fields(value)}:
            return {describe(type(value)): {k: describe(v) for k, v in vars(value).items()}}
    else:
        with suppress(AttributeError, ImportError, ValueError):
            name = f"{value.__module__}:{value.__qualname__}"
            if value.__module__.partition(".")[0] in CODE and pkgutil.resolve_name(name) is value:
                return name
    raise Unkeyable(value)


@cache
def digest(*paths: Path) -> str:
    """A hash of the files' contents and of the numeric libraries' versions."""
    total = hashlib.sha256(repr([version(name) for name in LIBRARIES]).encode())
    for path in sorted(paths):
        total.update(path.read_bytes())
    return total.hexdigest()


def entry(data: Ratings, *arguments: Any) -> Path | None:
    """The file for the result of these arguments on these ratings, if it may be kept."""
    try:
        text = repr(describe(arguments))
        files = [path for name in CODE if name == "nichelib" or name in text for path in CODE[name]]
        if max(path.stat().st_mtime for path in files) > nichelib.IMPORTED:
            return None
    except (Unkeyable, OSError):
        return None
    about = data.fingerprint, data.name, data.liked_from, data.cut, [*data.titles.items()]
    total = hashlib.sha256(
        repr([digest(*files), about, data.users[:9], data.items[:9], text]).encode()
    )
    if data.times is not None:
        total.update(data.times.tobytes())
    return cache_folder() / "results" / f"{total.hexdigest()[:32]}.gz"


def read(path: Path | None) -> Any:
    """What the entry holds. None if it is missing, or damaged: gzip's checksum tells."""
    found = None
    with suppress(Exception):
        if path:
            found = pickle.loads(gzip.decompress(path.read_bytes()))
            path.touch()
    return found


def write(path: Path | None, result: Any) -> None:
    """Keep a result, if there is a place for it."""
    with suppress(OSError):
        if path:
            with whole(path) as scratch:
                scratch.write_bytes(gzip.compress(pickle.dumps(result), 1))
            prune(KEPT_DAYS)


def prune(days: float) -> None:
    """Delete the entries that nobody has read in the last `days`."""
    for path in (cache_folder() / "results").glob("*.gz"):
        with suppress(OSError):
            if path.stat().st_mtime <= time.time() - days * 86_400:
                path.unlink()
