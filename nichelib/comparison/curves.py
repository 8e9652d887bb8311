"""Each method along its knob, on the same splits, and from there to the edge of a ceiling."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from itertools import pairwise
from math import floor, log10
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from nichelib._engine.resources import free_memory
from nichelib.comparison.evidence import Runs
from nichelib.methods import Method, name_of
from nichelib.methods.balanced import Balanced, TargetMissed
from nichelib.methods.base import Wrapper
from nichelib.methods.discount import Discounted
from nichelib.methods.registry import settable
from nichelib.methods.sweep import as_text, sweep
from nichelib.metrics import METRICS, ceiling
from nichelib.ranker import Lists
from nichelib.ratings import Ratings
from nichelib.trial import Fold, Metric, Row, joined

DISCOUNTS = {"discount", "rank_discount"}  #: a method takes only one of them
OWN_COLUMNS = "split", "method", "spec", "value", "within"  #: those of the tables, before metrics
EDGE = 0.002  #: a setting this near to the ceiling is at its edge,
SAME_PRECISION = 0.003  #: and so is one within this share of the precision just over the edge
MOST_STEPS = 8  #: the search ends even where a curve jumps across the ceiling
MOST_EXTENSIONS = 3  #: each doubles the last step of a grid that stops short of the ceiling
KEPT_CELLS = 100_000_000  #: users × items, over all splits, of which the scores are kept: 400 MB
LEAST_STEP = 0.15  #: each new value keeps this share of the gap from its neighbours, so gaps shrink


@dataclass
class Curve:
    """One method, and the values of its knob in the order of its grid. With no knob it is a point.

    Attributes:
        name: what its settings' names start with.
    """

    name: str
    model: Method
    knob: str | None
    values: list[Any]

    def spec(self, value: Any) -> str:
        """The name of the setting at this value."""
        return with_setting(self.name, {self.knob: value} if self.knob else {})

    def settings(self, values: Sequence[Any]) -> dict[str, Method]:
        """The method at each of these values, by name."""
        variants = sweep(self.model, {self.knob: values} if self.knob else {})
        return {self.spec(value): model for value, (_, model) in zip(values, variants, strict=True)}


def with_setting(name: str, setting: dict[str, Any]) -> str:
    """A method's name with more parameters.

    >>> with_setting("iip", {"b": 2}), with_setting("iip:k=5", {"b": 2}), with_setting("iip", {})
    ('iip:b=2', 'iip:k=5,b=2', 'iip')
    """
    if not setting:
        return name
    return name + ("," if ":" in name else ":") + as_text(setting)


def parameters_in(name: str) -> set[str]:
    """The parameters that a method's name sets.

    >>> parameters_in("blend:methods=ease:discount=0.3+sr")
    {'methods'}
    """
    settings = name.partition(":")[2].split(",")
    return {setting.partition("=")[0].strip() for setting in settings}


def knob_of(label: str, given: Any, model: Method) -> str | None:
    """The parameter to turn in a method as it was `given`. None if a name has set it already.

    >>> from nichelib import method
    >>> knob_of("uup", "uup", method("uup")), knob_of("uup:b=1", "uup:b=1", method("uup"))
    ('b', None)
    """
    name = given if isinstance(given, str) else name_of(model)
    named = parameters_in(label) | parameters_in(name)
    if named & DISCOUNTS:
        named |= DISCOUNTS
    return None if model.knob in named else model.knob


def kept(lists: Lists, train: Ratings, test: Ratings, model: Method) -> Row:
    """As a metric: the lists themselves, and whether the method doubts its target."""
    if isinstance(model, Balanced) and model.target_ci is not None:
        return {"kept": (lists, not model.forecast(lists.n).reached)}
    return {"kept": (lists, False)}


class Curves:
    """Methods' curves, measured on the same folds. Every setting shares what was fitted on those.

    Attributes:
        models: for each setting, its method, ready to fit.
        runs: for each setting, its lists and the test set in each split.
        doubting: the settings that would warn of a missed target.
    """

    def __init__(self, folds: Sequence[Fold], n: int, metrics: Sequence[Metric]) -> None:
        self.folds, self.n = folds, n
        self.metrics = [*METRICS[:-1], ceiling, *metrics, kept]
        self.curves: dict[str, Curve] = {}
        self.models: dict[str, Method] = {}
        self.runs: dict[str, Runs] = {}
        self.rows: dict[str, list[Row]] = {}
        self.doubting: set[str] = set()
        self.reached: set[float] = set()  # the ceilings whose edge every curve was taken to
        self.reserve = free_memory() / 2

    def add(self, label: str, curve: Curve, target_ci: float) -> None:
        """Measure a curve at its values, and take it to the edge of the ceiling."""
        with self.keeping_scores():
            self.measure(curve.settings(curve.values))
            self.approach(curve, target_ci)
        self.curves[label] = curve

    @contextmanager
    def keeping_scores(self) -> Iterator[None]:
        """Meanwhile, each step along a curve reuses the last one's scores, if they fit."""
        cells = sum(len(fold.rows) * fold.train.shape[1] for fold in self.folds)
        for fold in self.folds:
            fold.blocks = {} if cells <= KEPT_CELLS else None
        try:
            yield
        finally:
            for fold in self.folds:
                fold.blocks = None

    def measure(self, settings: dict[str, Method]) -> None:
        """Run the settings that are new on every fold."""
        new = [(spec, model) for spec, model in settings.items() if spec not in self.rows]
        by_fold = []
        # A row shows the bias that was reached, so a missed target needs no warning.
        with warnings.catch_warnings(action="ignore", category=TargetMissed):
            for fold in self.folds:
                if free_memory() < self.reserve:
                    self.forget_fits()
                by_fold.append([row for (row,) in fold.run(new, [self.n], self.metrics)])
        for (spec, model), *rows in zip(new, *by_fold, strict=True):
            lists, doubts = zip(*(row.pop("kept") for row in rows), strict=True)
            self.runs[spec] = list(zip(lists, (fold.test for fold in self.folds), strict=True))
            joined(dict.fromkeys(OWN_COLUMNS), rows[0])  # No metric may take one of their names.
            if any(doubts):
                self.doubting.add(spec)
            self.models[spec], self.rows[spec] = model, rows

    def forget_fits(self) -> None:
        """Free the memory that the fitted methods hold. They are fitted again if need be."""
        for fold in self.folds:
            fold.shared.clear()

    def mean(self, spec: str, metric: str) -> float:
        """A setting's metric, over the splits."""
        return float(np.mean([row[metric] for row in self.rows[spec]]))

    def meets(self, spec: str, target_ci: float) -> bool:
        """Whether a setting meets a ceiling."""
        return self.mean(spec, "ceiling") <= target_ci

    def best_precision(self, target_ci: float, curve: Curve | None = None) -> float:
        """The highest precision under a ceiling, on one curve or on any. 0 if none meets it."""
        specs = map(curve.spec, curve.values) if curve else self.rows
        within = (spec for spec in specs if self.meets(spec, target_ci))
        return max((self.mean(spec, "precision") for spec in within), default=0.0)

    def take_to_edge(self, target_ci: float, precision: float = 0) -> None:
        """Try more values where a curve crosses the ceiling, so that no grid is a handicap.

        Crossings that cannot give the `precision` that is asked for are left as they are.
        """
        if target_ci in self.reached:
            return
        for curve in self.curves.values():
            self.approach(curve, target_ci, precision)
        if not precision:
            self.reached.add(target_ci)

    def approach(self, curve: Curve, target_ci: float, precision: float = 0) -> None:
        """The same for one curve."""
        for _ in range(MOST_EXTENSIONS):
            if not self.extend(curve, target_ci, precision):
                break
        for _ in range(MOST_STEPS):
            to_beat = max(precision, self.best_precision(target_ci, curve))
            if not self.step_to_edge(curve, target_ci, to_beat):
                return

    def extend(self, curve: Curve, target_ci: float, precision: float) -> bool:
        """Go past the end of a grid that stops short of the ceiling, if the knob's range allows."""
        limits = range_of(curve.model, curve.knob)
        if limits is None or len(curve.values) < 2:
            return False
        specs = [curve.spec(value) for value in curve.values]
        *others, last = (self.mean(spec, "ceiling") for spec in specs)
        is_still_falling = target_ci < last <= min(others)
        if not is_still_falling or self.mean(specs[-1], "precision") < precision:
            return False
        before, end = curve.values[-2:]
        value = round(min(max(end + 2 * (end - before), limits[0]), limits[1]), 6)
        if value == end:
            return False
        self.measure(curve.settings([value]))
        curve.values.append(value)
        return True

    def step_to_edge(self, curve: Curve, target_ci: float, to_beat: float) -> bool:
        """Measure one more value, between two on either side of the ceiling, if one could help."""
        for place, ends in enumerate(pairwise(curve.values), start=1):
            inside, outside = sorted(
                ends, key=lambda value: self.mean(curve.spec(value), "ceiling")
            )
            if not self.meets(curve.spec(inside), target_ci):
                continue
            if self.meets(curve.spec(outside), target_ci):
                continue
            low, high = (self.mean(curve.spec(value), "ceiling") for value in (inside, outside))
            at_best = self.mean(curve.spec(outside), "precision")
            if target_ci - low <= EDGE or at_best <= to_beat * (1 + SAME_PRECISION):
                continue
            # If the curve is straight, this lands just under the ceiling.
            share = (target_ci - EDGE / 2 - low) / (high - low)
            value = between(inside, outside, share, is_whole(curve))
            if value not in ends:
                self.measure(curve.settings([value]))
                curve.values.insert(place, value)
                return True
        return False

    def points(self) -> pd.DataFrame:
        """A row for each setting and split. A setting on two curves stays with the first."""
        table = pd.DataFrame(
            {"split": fold.seed, "method": label, "spec": curve.spec(value), "value": value} | row
            for label, curve in self.curves.items()
            for value in curve.values
            for fold, row in zip(self.folds, self.rows[curve.spec(value)], strict=True)
        )
        return table.drop_duplicates(["split", "spec"], ignore_index=True)


def range_of(model: Method, knob: str | None) -> tuple[float, float] | None:
    """The values that a knob may take, if its `parameter` gives both ends.

    >>> from nichelib import method
    >>> range_of(method("iip:discount=1"), "b"), range_of(method("sr"), "k")
    ((0, 100), None)
    """
    for spec in (*fields(model), *fields(Discounted)):
        if spec.name == knob:
            limits = spec.metadata.get("range", [np.inf])
            return limits if np.isfinite(limits).all() else None
    return range_of(model.method, knob) if isinstance(model, Wrapper) else None


def is_whole(curve: Curve) -> bool:
    """Whether a knob takes only whole numbers: its grid does, and its own value is no float."""
    has_whole_grid = all(isinstance(value, Integral) for value in curve.values)
    return has_whole_grid and isinstance(settable(curve.model)[str(curve.knob)], Integral)


def between(start: Any, end: Any, share: float, whole: bool) -> Any:
    """A round value at about this share of the way. Between values that are no numbers, `start`.

    >>> between(0.45, 0.6, 0.52, whole=False), between(64, 8, 0.01, whole=True)
    (0.53, 56)
    """
    if not (isinstance(start, Real) and isinstance(end, Real)):
        return start
    gap = float(end) - float(start)
    value = float(start) + gap * float(np.clip(share, LEAST_STEP, 1 - LEAST_STEP))
    return round(value) if whole else round(value, 1 - floor(log10(abs(gap))))
