"""One split of an experiment: cut the data, fit the methods, make their lists, measure them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

import numpy as np

from nichelib._engine.resources import free_memory
from nichelib.errors import NichelibError
from nichelib.methods import Block, Method
from nichelib.methods.base import Wrapper, ranked
from nichelib.methods.given import GivenLists
from nichelib.methods.parts import Part, Shared, fitted
from nichelib.methods.sweep import as_text
from nichelib.metrics import evaluate
from nichelib.ranker import Lists
from nichelib.ratings import Ratings

Row = dict[str, Any]
Metric = str | Callable[..., Any]  #: a name, or a function of lists, train and test
Named = Sequence[tuple[str, Method]]  #: methods, each with what an error calls it
LIST_BYTES = 2**28  #: methods are listed together until their lists take this much memory


def takes(function: Callable[..., Any], **offered: Any) -> dict[str, Any]:
    """Those of the offered arguments that the function has by name."""
    return {name: offered[name] for name in offered if name in signature(function).parameters}


def called(function: object) -> str:
    """A function's name."""
    return getattr(getattr(function, "func", function), "__name__", repr(function))


@contextmanager
def naming(what: str, where: str, culprits: Mapping[Any, str] | None = None) -> Iterator[None]:
    """Turn any error into one that says what failed. Its cause is chained to it."""
    try:
        yield
    except Exception as error:
        what = (culprits or {}).get(vars(error).pop("culprit", None), what)
        ours = isinstance(error, NichelibError)
        reason = f"{error}" if ours else f"{type(error).__name__}: {error}"
        kind = type(error) if ours else NichelibError
        raise kind(f"{what} failed on {where}. {reason}") from error


@dataclass(frozen=True)
class Trial:
    """How methods are tested. The fields are the arguments of `experiment`."""

    split: Callable[..., Any]
    fraction: float | None
    lengths: tuple[int, ...]
    metrics: tuple[Metric, ...]
    users: int | None

    def cut(self, data: Ratings, seed: int) -> tuple[Ratings, Ratings]:
        """The training and test sets, checked."""
        share = {} if self.fraction is None else {"fraction": self.fraction}
        with naming(f"The split {called(self.split)}", f"split {seed}"):
            parts = self.split(data, **share, **takes(self.split, seed=seed))
            kinds = [type(part) for part in (parts if isinstance(parts, tuple | list) else [parts])]
            if len(kinds) != 2 or not all(issubclass(kind, Ratings) for kind in kinds):
                raise NichelibError(
                    "It must return two Ratings, the training and the test set, not "
                    f"{', '.join(kind.__name__ for kind in kinds[:3])}. See split_given."
                )
            parts[0].require_apart(parts[1])
            if not parts[1].n_links:
                raise NichelibError(
                    f"{data.name} is too small for it: the test set is empty. "
                    "If users have few links each, hold out a larger fraction."
                )
        return parts[0], parts[1]

    def fold(self, train: Ratings, test: Ratings, seed: int) -> "Fold":
        """One split, ready for methods to be run on it."""
        everyone = np.arange(train.shape[0])
        rows = everyone if self.users is None else drawn_rows(train, test, self.users, seed)
        return Fold(train, test, rows, f"split {seed}", seed)

    def run(self, data: Ratings, seed: int, methods: Named) -> list[list[Row]]:
        """For each named method, a row for each length."""
        return self.fold(*self.cut(data, seed), seed).run(methods, self.lengths, self.metrics)


def drawn_rows(train: Ratings, test: Ratings, most: int, seed: int) -> np.ndarray:
    """The rows of the users with a training and a test link, or of a draw of so many of them."""
    testable = np.flatnonzero((train.degrees > 0) & (test.degrees > 0))
    return np.sort(np.random.default_rng(seed).permutation(testable)[:most])


@dataclass
class Fold:
    """A training and a test set. What is fitted on it is kept for later runs, if memory allows.

    Attributes:
        rows: the users who get lists.
        where: what an error calls this fold.
        blocks: if it is a dict, the scores that methods share are kept in it for later runs.
    """

    train: Ratings
    test: Ratings
    rows: np.ndarray
    where: str
    seed: int = 0
    shared: Shared = field(default_factory=dict)
    blocks: dict[tuple[int, int], Block] | None = None

    def run(
        self, methods: Named, lengths: Sequence[int], metrics: Sequence[Metric]
    ) -> list[list[Row]]:
        """For each named method, a row for each length."""
        needs_ranks = any("ranking_score" in (m, *getattr(m, "needs", ())) for m in metrics)
        probe = self.test if needs_ranks else None
        n, found = max(lengths), []
        for batch in self.batches(methods, n):
            with naming("Listing", self.where, dict(batch)):
                models = [model for model, _ in batch]
                longest = ranked(models, self.train, self.rows, n, probe, (), False, self.blocks)
            for (model, name), lists in zip(batch, longest, strict=True):
                with naming(name, self.where):
                    each = [shortened(lists, model, length, probe) for length in lengths]
                    found.append([self.measure(top, model, metrics) for top in each])
        return found

    def batches(self, methods: Named, n: int) -> Iterator[list[tuple[Method, str]]]:
        """The methods, fitted, as many at a time as memory allows."""
        batch: list[tuple[Method, str]] = []
        reserve = 0.75 * free_memory()
        for name, unfitted in methods:
            with naming(name, self.where):
                model = fitted(unfitted, self.train, self.shared)
                if isinstance(model, GivenLists):
                    model.require_enough(n, self.test, name)
            batch.append((model, name))
            is_short_of_memory = free_memory() < reserve
            if is_short_of_memory or 8 * n * self.train.shape[0] * len(batch) > LIST_BYTES:
                yield batch
                batch.clear()
            if is_short_of_memory:
                self.shared.clear()
        if batch:
            yield batch

    def measure(self, lists: Lists, model: Method, metrics: Sequence[Metric]) -> Row:
        """Every metric of these lists, in the order asked for, and what a tuned method chose."""
        given = lists, self.train, self.test
        named = evaluate(*given, [metric for metric in metrics if isinstance(metric, str)])
        row: Row = {}
        for metric in dict.fromkeys(metrics):
            if isinstance(metric, str):
                value = {metric: named[metric]}
            else:
                with naming(f"Its metric {called(metric)}", self.where):
                    value = metric(*given, **takes(metric, model=model, seed=self.seed))
            row = joined(row, value if isinstance(value, Mapping) else {called(metric): value})
        if chosen := chosen_in(model):
            row = joined(row, {"chosen": as_text(chosen)})
        return row


def chosen_in(part: Part) -> dict[str, Any]:
    """What a fitted method chose by tuning, or else what the parts that it uses chose."""
    if isinstance(part, Wrapper) and part.chosen():
        return part.chosen()
    used = [each for each in vars(part).values() if isinstance(each, Part) and each is not part]
    final = [each for each in used if getattr(each, "train", None) is part.train]
    return {name: value for each in final for name, value in chosen_in(each).items()}


def joined(row: Row, cells: Mapping[str, Any]) -> Row:
    """The row with more cells. None of them may overwrite another."""
    for name in row.keys() & cells.keys():
        raise NichelibError(
            f"Two columns would be called {name!r}. Rename a metric's function, or have it return "
            "a dict from another name to its value."
        )
    return row | dict(cells)


def shortened(lists: Lists, model: Method, n: int, probe: Ratings | None) -> Lists:
    """Lists of `n`: the start of longer ones, unless the method tunes itself to the length."""
    if n == lists.n or model.for_length(n) is model.for_length(lists.n):
        return lists.top(n)
    return model.recommend(n, lists.train.users[lists.rows], probe)
