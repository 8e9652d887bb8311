"""The one loop: any methods, on any data, over any splits, as a tidy table."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import pandas as pd

from nichelib import cache, records
from nichelib._engine.workers import run_jobs
from nichelib.errors import DataUnavailable, NichelibError, check_number, listed
from nichelib.methods import Method, method, name_of
from nichelib.methods.discount import DISCOUNT_PARAMETERS
from nichelib.methods.parts import parameters
from nichelib.metrics.summary import METRICS, check_names
from nichelib.ratings import Ratings, load
from nichelib.splits import split_liked
from nichelib.trial import Row, Trial, called, takes

Entrant = tuple[Row, Method]  #: the cells that name a method in the table, and the method


def experiment(
    data: Any,
    methods: Any,
    *,
    split: Callable[..., tuple[Ratings, Ratings]] = split_liked,
    fraction: float | None = None,
    n: int | Iterable[int] = 20,
    splits: int | Iterable[int] | None = None,
    metrics: Iterable[str | Callable[..., Any]] | None = None,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    users: int | None = None,
) -> pd.DataFrame:
    """Split, fit, list and evaluate. The table has a row for each split and method.

    Args:
        data: anything that `load` takes.
        methods: names or `Method` objects. The keys of a dict become their labels.
        split: a function from ratings to a training and a test set. It is given `seed`, if it has
            that parameter, and `fraction`, unless that is None.
        n: the length of a list. Several lengths add a column `n`.
        splits: how many splits, from seed 0, or which seeds. By default 10, or 1 with no seed.
        metrics: names, and functions ``f(lists, train, test)`` that give a value or a dict of
            values. A value may be an array. A function that also has a parameter `model` or
            `seed` gets the fitted method or the split's seed. By default, all but `ranking_score`.
        sweep: parameter to values. A method that has the parameter runs at each value, which
            the table gives in a column. Any method has `discount` and `damping`.
        users: list for at most this many users, drawn from those with a test item.

    If a named set cannot be had and these very arguments were recorded, the record is returned,
    and `attrs["origin"]` is "record".

    >>> found = experiment("sample", ["popular", "iip"], sweep={"b": [1, 2]}, splits=1)
    >>> found[["split", "method", "b"]].values.tolist()
    [[0, 'popular', nan], [0, 'iip', 1.0], [0, 'iip', 2.0]]
    """
    entrants, trial = (
        swept(labelled(methods), sweep or {}),
        plan(split, fraction, n, metrics, users),
    )
    seeds = seeds_for(split, splits, usual=10)
    arguments = None
    with suppress(cache.Unkeyable):
        arguments = cache.describe([trial, seeds, entrants, isinstance(n, Iterable)])
    try:
        ratings = load(data)
    except DataUnavailable as error:
        return records.of_call(data, arguments, error)
    table = pd.DataFrame(
        {"split": seed} | cells | ({"n": length} if isinstance(n, Iterable) else {}) | row
        for seed, found in zip(seeds, run(trial, ratings, seeds, entrants), strict=True)
        for (cells, _), rows in zip(entrants, found, strict=True)
        for length, row in zip(trial.lengths, rows, strict=True)
    )
    table.attrs = records.origin("computed", ratings.name, ratings.fingerprint, arguments)
    return table


def run(
    trial: Trial, data: Ratings, seeds: list[int], entrants: list[Entrant]
) -> list[list[list[Row]]]:
    """For each seed and method, a row for each length: from the cache, or else computed."""
    models = [model for _, model in entrants]
    keys: dict[int, str] = {}
    for at, model in enumerate(models):
        # A result is kept under the library's code, so it must rest on no other.
        with suppress(cache.Unkeyable):
            keys[at] = repr(cache.describe(model))
    packages = [name for name in cache.CODE if name in repr(keys)]
    paths = [cache.entry(data, trial, seed, packages) if keys else None for seed in seeds]
    kept = [cache.read(path) or {} for path in paths]
    found: list[list[Any]] = [[old.get(keys.get(at)) for at in range(len(models))] for old in kept]
    missing = {s: gaps for s, rows in enumerate(found) if (gaps := absent(rows))}
    named = [(" ".join(map(str, pd.Series(cells).dropna())), model) for cells, model in entrants]
    jobs = [partial(job, trial, data, seeds[s], [named[at] for at in missing[s]]) for s in missing]
    # Small jobs end before a worker has started, and large ones need all the memory.
    parallel = 50_000 < data.n_links < 5_000_000 and data.shape[1] < 10_000
    raised: dict[str, Warning] = {}
    for s, (fresh, caught) in zip(missing, run_jobs(jobs, "Splits", parallel), strict=True):
        for at, rows in zip(missing[s], fresh, strict=True):
            found[s][at] = rows
        raised |= {str(warning): warning for warning in caught}
        if not caught:  # A kept result would not warn again.
            cache.write(paths[s], kept[s] | {keys[at]: found[s][at] for at in keys})
    for warning in raised.values():
        warnings.warn(warning, stacklevel=3)
    return found


def absent(rows: list[Any]) -> list[int]:
    """The places that hold None."""
    return [at for at, row in enumerate(rows) if row is None]


def job(trial: Trial, *arguments: Any) -> tuple[list[list[Row]], list[Any]]:
    """One split's rows, and its warnings, which a worker could not show."""
    with warnings.catch_warnings(record=True, action="default") as caught:
        return trial.run(*arguments), [warning.message for warning in caught]


def labelled(methods: Any) -> dict[Any, Method]:
    """The methods, by their labels in the table."""
    if not isinstance(methods, Mapping):
        given = listed(methods)
        names = [each if isinstance(each, str) else name_of(method(each)) for each in given]
        for name in (name for name in names if names.count(name) > 1):
            raise NichelibError(f"Two methods are called {name!r}. Label them, with a dict.")
        methods = dict(zip(names, given, strict=True))
    if not methods:
        raise NichelibError("Give at least one method.")
    return {label: method(each) for label, each in methods.items()}


def swept(methods: Mapping[Any, Method], sweep: Mapping[str, Iterable[Any]]) -> list[Entrant]:
    """Each method at every combination of the swept parameters that it has."""
    values, entrants = {name: listed(each) for name, each in sweep.items()}, []
    unused = set(values)
    for label, model in methods.items():
        undiscounted = getattr(model, "method", model)
        has = {*parameters(model), *parameters(undiscounted), *DISCOUNT_PARAMETERS}
        own = [name for name in values if name in has]
        for combination in product(*(values[name] for name in own)):
            setting = dict(zip(own, combination, strict=True))
            cells = {"method": label} | dict.fromkeys(values) | setting
            entrants.append((cells, method(model, **setting)))
            unused -= set(own)
    if unused:
        raise NichelibError(f"Nothing to sweep for {min(unused)!r}: no method has it, or no value.")
    return entrants


def plan(split: Any, fraction: Any, n: Any, metrics: Any, users: Any) -> Trial:
    """How the methods are to be tested, checked before any work is done."""
    if not callable(split):
        raise NichelibError(f"split must be a function, such as nl.split_liked, not {split!r}.")
    lengths = tuple(n) if isinstance(n, Iterable) else (n,)
    for length in lengths or [None]:
        check_number("n", length, 1, whole=True)
    if users is not None:
        check_number("users", users, 1, whole=True)
    metrics = tuple(listed(METRICS[:-1] if metrics is None else metrics))
    check_names(metric for metric in metrics if not callable(metric))
    return Trial(split, fraction, lengths, metrics, users)


def seeds_for(split: Any, splits: int | Iterable[int] | None, usual: int) -> list[int]:
    """The seeds to cut with. A split that takes none is made once."""
    seeded = bool(takes(split, seed=0))
    seeds = seeds_of((usual if seeded else 1) if splits is None else splits)
    if len(seeds) > 1 and not seeded:
        raise NichelibError(
            f"The split {called(split)} has no parameter called seed, so all splits would be the "
            "same. Give it one, or ask for splits=1."
        )
    return seeds


def seeds_of(splits: int | Iterable[int]) -> list[int]:
    """The seeds themselves, or the first so many.

    >>> seeds_of(3), seeds_of([7])
    ([0, 1, 2], [7])
    """
    if not isinstance(splits, Iterable):
        check_number("splits", splits, 1, whole=True)
        return list(range(splits))
    seeds: Sequence[int] = list(splits)
    for seed in seeds:
        check_number("A seed in splits", seed, 0, whole=True)
    if not seeds:
        raise NichelibError("splits holds no seed. Give some, or how many.")
    return [int(seed) for seed in seeds]
