"""The one loop: any methods, on any data, over any splits, as a tidy table."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pickle import PicklingError
from typing import Any

import pandas as pd

from nichelib import cache, records
from nichelib._engine.workers import run_jobs
from nichelib.errors import DataUnavailable, NichelibError, check_number, listed
from nichelib.methods import Method, method, name_of
from nichelib.methods.given import are_lists, given_lists
from nichelib.methods.registry import settable
from nichelib.methods.sweep import sweep as sweep_of
from nichelib.metrics.summary import METRICS, check_names
from nichelib.ratings import Ratings, load
from nichelib.ratings.ids import locate
from nichelib.splits import SPLITS, split_given, split_last, split_liked, split_time
from nichelib.trial import Row, Trial, called, joined, takes

Split = Callable[..., tuple[Ratings, Ratings]] | tuple[Any, Any]  #: a function, or the two sets
Entrant = tuple[Row, Method]  #: the cells that name a method in the table, and the method


def experiment(
    data: Any,
    methods: Any,
    *,
    split: Split = split_liked,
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
        methods: names or `Method` objects. The keys of a dict become their labels. Lists that
            were made elsewhere count too: `Lists`, or a table or file with the columns user, item,
            and rank or score. They need the `split` that they were made for.
        split: a function from ratings to a training and a test set. It is given `seed`, if it has
            that parameter, and `fraction`, unless that is None. Or the two sets themselves, as
            ``(train, test)``.
        n: the length of a list. Several lengths add a column `n`.
        splits: how many splits, from seed 0, or which seeds. By default 10, but 1 for a cut in
            time or a split that has no seed to vary.
        metrics: names, and functions ``f(lists, train, test)`` that give a value or a dict of
            values. A value may be an array. A function that also has a parameter `model` or
            `seed` gets the fitted method or the split's seed. By default, all but `ranking_score`.
        sweep: parameter to values. A method that has the parameter runs at each value, which
            the table gives in a column. They are named as in `method`, so any method has
            `discount`, and a base's start with "base.".
        users: list for at most this many users, drawn from those with a test item.

    If a named set cannot be had and these very arguments were recorded, the record is returned,
    and `attrs["origin"]` is "record".

    >>> found = experiment("sample", ["popular", "iip"], sweep={"b": [1, 2]}, splits=1)
    >>> found[["split", "method", "b"]].values.tolist()
    [[0, 'popular', nan], [0, 'iip', 1.0], [0, 'iip', 2.0]]
    """
    models = {label: as_method(given) for label, given in labelled(methods).items()}
    entrants = swept(models, sweep or {})
    trial = plan(split, fraction, n, metrics, users)
    seeds = seeds_for(trial.split, splits, usual=10)
    arguments = None
    with suppress(cache.Unkeyable):
        arguments = cache.describe([trial, seeds, entrants, isinstance(n, Iterable)])
    try:
        ratings = load(data)
    except DataUnavailable as error:
        return records.of_call(data, arguments, error)
    # Small jobs end before a worker has started, and large ones need all the memory. The caller's
    # own code stays in this process, with the random state and the resources that it counts on.
    is_middling = 50_000 < ratings.n_links < 5_000_000 and ratings.shape[1] < 10_000
    results = run(trial, ratings, seeds, entrants, parallel=is_middling and arguments is not None)
    is_own_split = getattr(trial.split, "func", trial.split) not in SPLITS.values()
    if is_own_split and len(seeds) > 1 and len({repr(found) for found in results}) == 1:
        question = f"Does the split {called(trial.split)} use its seed?"
        warnings.warn(f"All {len(seeds)} splits gave the same results. {question}", stacklevel=2)
    rows = []
    for seed, by_entrant in zip(seeds, results, strict=True):
        for (cells, _), by_length in zip(entrants, by_entrant, strict=True):
            for length, measured in zip(trial.lengths, by_length, strict=True):
                labels = {"split": seed} | cells
                if isinstance(n, Iterable):
                    labels["n"] = length
                rows.append(joined(labels, measured))
    table = pd.DataFrame(rows)
    table.attrs = records.origin("computed", ratings.name, ratings.fingerprint, arguments)
    return table


def run(
    trial: Trial, data: Ratings, seeds: list[int], entrants: list[Entrant], parallel: bool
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
    try:
        results = run_jobs(jobs, "Splits", parallel)
    except PicklingError as error:
        own = {str(cells["method"]) for at, (cells, _) in enumerate(entrants) if at not in keys}
        suspects = " or ".join(sorted(own)) or "Your split or metric"
        raise NichelibError(
            f"{suspects} cannot be sent to a worker. Make locks, "
            "connections and the like in learn(), or run without joblib.parallel_config."
        ) from error
    raised: dict[str, Warning] = {}
    for s, (fresh, caught) in zip(missing, results, strict=True):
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


def labelled(methods: Any) -> dict[Any, Any]:
    """The methods as they were given, by their labels in the table."""
    if not isinstance(methods, Mapping):
        given = [methods] if are_lists(methods) else listed(methods)
        names = [label_of(each) for each in given]
        for name in (name for name in names if names.count(name) > 1):
            raise NichelibError(f"Two methods are called {name!r}. Label them, with a dict.")
        methods = dict(zip(names, given, strict=True))
    if not methods:
        raise NichelibError("Give at least one method.")
    return dict(methods)


def label_of(given: Any) -> str:
    """What the table calls a method that has no label."""
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    return "lists" if are_lists(given) else name_of(method(given))


def as_method(given: Any) -> Method:
    """A method from its name, from an object, or from lists that were made elsewhere."""
    return given_lists(given) if are_lists(given) else method(given)


def swept(methods: Mapping[Any, Method], sweep: Mapping[str, Iterable[Any]]) -> list[Entrant]:
    """Each method at every combination of the swept parameters that it has."""
    grid = {name: listed(values) for name, values in sweep.items()}
    for name in grid.keys() & {"split", "method", "n"}:
        raise NichelibError(
            f"{name!r} cannot be swept: the table has a column of that name. Give each value as a "
            "method of its own. For several lengths of list, give n=[10, 20]."
        )
    entrants, unused = [], set(grid)
    for label, model in methods.items():
        own = {name: values for name, values in grid.items() if name in settable(model)}
        unused -= own.keys()
        for setting, variant in sweep_of(model, own):
            entrants.append(({"method": label} | dict.fromkeys(grid) | setting, variant))
    if unused:
        raise NichelibError(f"Nothing to sweep for {min(unused)!r}: no method has it.")
    return entrants


def plan(split: Any, fraction: Any, n: Any, metrics: Any, users: Any) -> Trial:
    """How the methods are to be tested, checked before any work is done."""
    if isinstance(split, tuple | list) and len(split) == 2:
        if fraction is not None:
            raise NichelibError("split=(train, test) is cut already. Leave out fraction.")
        split = fixed_split(*map(load, split))
    if not callable(split):
        raise NichelibError(
            f"split must be a function, such as nl.split_liked, or (train, test), not {split!r}."
        )
    lengths = tuple(n) if isinstance(n, Iterable) else (n,)
    for length in lengths or [None]:
        check_number("n", length, 1, whole=True)
    if users is not None:
        check_number("users", users, 1, whole=True)
    metrics = tuple(listed(METRICS[:-1] if metrics is None else metrics))
    check_names(metric for metric in metrics if not callable(metric))
    return Trial(split, fraction, lengths, metrics, users)


def fixed_split(train: Ratings, test: Ratings) -> Callable[[Ratings], tuple[Ratings, Ratings]]:
    """A split that gives these two sets. `split_given` joins any that were loaded apart."""
    parts = (train, test) if train.cut else split_given(train, test)

    def given(data: Ratings) -> tuple[Ratings, Ratings]:
        users = locate(data.users, train.users[train.degrees > 0])
        items = locate(data.items, train.items[train.popularity > 0])
        if (users < 0).any() or (items < 0).any():
            raise NichelibError(
                f"The training set has users or items that {data.name} lacks. As the data, give "
                "the ratings that were split, or the training set."
            )
        return parts

    return given


def seeds_for(split: Any, splits: int | Iterable[int] | None, usual: int) -> list[int]:
    """The seeds to cut with. A split that no seed can vary is made once.

    >>> seeds_for(split_liked, None, usual=3), seeds_for(partial(split_liked, seed=42), None, 3)
    ([0, 1, 2], [42])
    """
    function, bound = getattr(split, "func", split), getattr(split, "keywords", {})
    can_vary = bool(takes(split, seed=0)) and "seed" not in bound and function is not split_time
    if splits is None:
        # In `split_last` the seed only orders links of the same time.
        splits = usual if can_vary and function is not split_last else 1
    seeds = seeds_of(splits)
    if len(seeds) > 1 and not can_vary:
        raise NichelibError(
            f"The split {called(split)} has no parameter called seed, or a fixed or idle one, so "
            "all splits would be the same. Ask for one split."
        )
    if "seed" in bound and isinstance(splits, Iterable) and seeds != [bound["seed"]]:
        raise NichelibError(f"The split has the seed {bound['seed']} already. Leave out splits.")
    return [bound["seed"]] if "seed" in bound else seeds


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
