"""`compare`: methods along their curves on someone's own ratings, and which one to use."""

import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nichelib.comparison.evidence import Metric, bare, ceiling
from nichelib.comparison.findings import BASELINES, SLACK, Findings
from nichelib.comparison.report import FORMATS, headed, report, verdict
from nichelib.errors import NichelibError, TooLarge, check_number
from nichelib.experiments import experiment, labelled, plan, seeds_for
from nichelib.methods import Method, method, name_of
from nichelib.methods.balanced import TARGET_CI, Balanced, TargetMissed
from nichelib.methods.discount import Discounted
from nichelib.methods.registry import spelt
from nichelib.metrics import METRICS
from nichelib.plots.frontier import frontier
from nichelib.plots.tables import latex
from nichelib.progress import progress
from nichelib.ratings import Ratings, load
from nichelib.splits import split_last, split_liked, split_time
from nichelib.trial import Trial, called

DEFAULT = ("balanced", "rp3beta", "item-knn", "dissimilar", "iip", "difference")
DENSE = ("ease", "dan", "calibrated")  #: also defaults, unless there are too many items
DENSE_ITEMS = 6000  #: past this, inverting items × items takes longer than all the rest
CELLS = 100_000_000  #: users × items ranked for each setting, for 1,000 to 20,000 users
Settings = dict[str, tuple[Any, Method]]  #: by name: the value of the knob, and the method so set


class Comparison(Findings):
    """The findings, and the ways to show them. Printed, it says which setting to use."""

    def figure(self, x: str = "ci", y: str = "precision") -> Figure:
        """Each method's curve, with any two metrics as the axes. `savefig` writes PDF or SVG."""
        return frontier(self.points, x, y)

    def latex(self, table: pd.DataFrame | None = None, caption: str = "", label: str = "") -> str:
        """`table()`, or another table such as `tests()`, for a paper that loads booktabs."""
        table = headed(self.table() if table is None else table)
        return latex(table, caption, label=label, formats=FORMATS)

    def report(self, folder: str | Path, force: bool = False, command: str = "") -> Path:
        """Write report.html with its tables and figures, showing `command` by the advice."""
        return report(self, command).write(Path(folder), force)

    def __repr__(self) -> str:
        return "\n".join(verdict(self))


def compare(
    data: Any,
    methods: Any = None,
    *,
    n: int = 20,
    target_ci: float = TARGET_CI,
    split: Callable[..., tuple[Ratings, Ratings]] | None = None,
    fraction: float | None = None,
    splits: int | Iterable[int] | None = None,
    metrics: Iterable[Metric] = (),
) -> Comparison:
    """Run each method along its `knob` and `grid`, beside `popular`. See `Comparison`.

    Args:
        data, methods, n, fraction: as in `experiment`. A method whose knob is set in its name,
            or off its default, is one point.
        target_ci: the ceiling on popularity bias that a recommended setting must meet.
        split: by default `split_last` if the ratings are dated, and otherwise `split_liked`.
            Test links to items that have no training link are dropped.
        splits: by default 3, or 1 for a cut in time, which hardly depends on its seed.
        metrics: more metrics for the table of points: functions that give a number.

    >>> found = compare("sample", ["iip"], splits=1)
    >>> found.table().index.tolist(), found.advice.use.partition("=")[0]
    (['iip', 'popular'], 'iip:b')
    """
    check_number("target_ci", target_ci, -1, 1)
    check_number("n", n, 1, whole=True)
    data, left_out = load(data), {}
    split = split or (split_liked if data.times is None else split_last)
    in_time, size = getattr(split, "func", split) in (split_last, split_time), data.shape[1]
    if methods is None and size > DENSE_ITEMS:
        reason = f"It inverts a matrix of {size:,} × {size:,} items. To try it, name it."
        left_out = dict.fromkeys(DENSE, reason)
    defaults = [name for name in (*DEFAULT, *DENSE) if name not in left_out]
    entrants = labelled(defaults if methods is None else methods)
    for name in {*BASELINES} & {*entrants}:
        if not isinstance(entrants[name], type(method(name))):
            raise NichelibError(f"{name!r} is the name of a baseline. Give yours another label.")
    entrants |= {name: method(name) for name in BASELINES[: 1 + in_time] if name not in entrants}
    trial = plan(split, fraction, n, metrics, None)
    seeds = seeds_for(split, splits, usual=1 if in_time else 3)
    cuts = {seed: cut(trial, data, seed) for seed in seeds}
    metrics = [*METRICS[:-1], ceiling, *trial.metrics]

    def tested(settings: Settings) -> pd.DataFrame:
        # A row shows the bias that was reached, so a missed target needs no warning.
        with warnings.catch_warnings(action="ignore", category=TargetMissed):
            return experiment(
                data,
                {spec: setting for spec, (_, setting) in settings.items()},
                split=lambda _, seed: cuts[seed],
                splits=seeds,
                n=n,
                metrics=[*metrics, bare],
                users=min(max(1000, CELLS // size), 20_000),
            ).set_index("method")

    curves, models = [], dict[str, Method]()
    for label, model in progress(entrants.items(), "Methods"):
        try:
            found = tested(settings := curve(str(label), model, target_ci))
            meets = found["ceiling"].groupby("method", sort=False).mean() <= target_ci + SLACK
            settings = curve(str(label), model, target_ci, first=int(meets.argmax()))
            if more := {spec: settings[spec] for spec in settings if spec not in meets}:
                found = pd.concat([found, tested(more)])
        except TooLarge as error:
            left_out[label] = str(error.__cause__ or error)
            if label in BASELINES or {*entrants} - {*left_out} <= {*BASELINES}:
                raise
            continue
        found = found.loc[list(settings)].reset_index(names="spec")
        found.insert(0, "split", found.pop("split"))
        found.insert(1, "method", str(label))
        found.insert(3, "value", [settings[spec][0] for spec in found["spec"]])
        curves.append(found)
        models |= {spec: setting for spec, (_, setting) in settings.items()}

    # A setting can lie on a curve and be named as well.
    points = pd.concat(curves).drop_duplicates(["split", "spec"], ignore_index=True)
    runs: dict[str, Any] = {spec: [] for spec in models}
    for spec, seed, lists in zip(points["spec"], points["split"], points.pop("bare"), strict=True):
        runs[spec].append((replace(lists, train=cuts[seed][0]), cuts[seed][1]))
    functions = {called(metric): metric for metric in metrics if callable(metric)}
    return Comparison(data, n, target_ci, points, left_out, models, runs, functions)


def cut(trial: Trial, data: Ratings, seed: int) -> tuple[Ratings, Ratings]:
    """A split, less the test links to items with no training link.

    Such an item is in the catalogue only because it is in the test set, which gives it away.
    """
    train, test = trial.cut(data, seed)
    test = test.select(train.popularity[test.matrix.indices] > 0)
    if not test.degrees[train.degrees > 0].any():
        raise NichelibError(f"{data.name} is too small: nobody else has the items held out.")
    return train, test


def curve(label: str, model: Method, target_ci: float, first: int = 0) -> Settings:
    """The settings along a method's grid, with more just before the `first` that meets the ceiling.

    >>> curve("uup", method("uup"), 0.25)["uup:b=8"], list(curve("uup:b=1", method("uup"), 0.25))
    ((8, UUP(k=20, b=8)), ['uup:b=1'])
    """
    # A damping asks for a curve along the discount, whatever the method's own knob.
    own = model.method if isinstance(model, Discounted) and not model.damping else model
    if not own.knob or re.search(rf"[:,] *{own.knob} *=", f"{label} {name_of(model)}"):
        return {label: (np.nan, model)}
    grid = sorted({*own.grid, target_ci})[::-1] if isinstance(own, Balanced) else list(own.grid)
    if first and (kind := np.array(grid).dtype.kind) in "if":
        grid[first:first] = between(grid[first - 1], grid[first], whole=kind == "i")
    start = f"{label}{',' if ':' in label else ':'}{own.knob}="
    return {start + spelt(value)[0]: (value, method(model, **{own.knob: value})) for value in grid}


def between(start: float, end: float, whole: bool) -> list[float]:
    """Round values at about the quarters of the way.

    >>> between(0.45, 0.6, whole=False), between(8, 64, whole=True)
    ([0.49, 0.53, 0.56], [22, 36, 50])
    """
    digits = None if whole else 1 - round(np.log10(abs(end - start)))
    values = [round(value, digits) for value in np.linspace(start, end, 5)[1:-1].tolist()]
    return [value for value in values if value not in (start, end)]
