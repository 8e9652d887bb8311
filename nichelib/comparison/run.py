"""`compare`: methods along their curves on someone's own ratings, and which one to use."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nichelib.comparison import words
from nichelib.comparison.advice import BASELINES, Advice, advise
from nichelib.comparison.curves import Curve, Curves, knob_of, with_setting
from nichelib.comparison.findings import Findings
from nichelib.comparison.paper import paper_table
from nichelib.comparison.report import report
from nichelib.errors import NichelibError, TooLarge, check_number
from nichelib.experiments import Split, as_method, labelled, plan, seeds_for
from nichelib.methods import METHODS, Method, method, name_of
from nichelib.methods.balanced import MAX_LOSS, TARGET_CI
from nichelib.methods.registry import settable
from nichelib.methods.validation import split_of
from nichelib.plots.frontier import frontier
from nichelib.progress import progress
from nichelib.ratings import Ratings, load
from nichelib.splits import IN_TIME, SPLITS, split_last, split_liked, split_time
from nichelib.trial import Fold, Metric, Trial
from nichelib.tuning import Tuned

DEFAULT = ("balanced", "rp3beta", "item-knn", "dissimilar", "iip", "difference")
DENSE = ("ease", "dan", "calibrated")  #: also defaults, unless there are too many items
DENSE_ITEMS = 6000  #: past this, inverting items × items takes longer than all the rest
CELLS = 100_000_000  #: users × items ranked for each setting,
USERS = 1000, 20_000  #: for at least and at most so many users
FRACTION = 0.1  #: the share that is held out, in any split that `compare` chooses itself
ENOUGH_USERS, ENOUGH_SHARE = 500, 0.25  #: a cut at one date must test so many, or this share of all
CEILING_STEP = 0.05  #: a ceiling that costs too many hits is raised in these steps
Entrants = dict[str, tuple[Any, Method]]  #: by label: a method as it was given, and as an object
HELD_OUT = {
    "liked": "a random {:.0%} of each user's links, drawn from those that they liked",
    "links": "a random {:.0%} of all links",
    "last": "later ratings: the latest {:.0%} of each user's links",
    "time": "later ratings: the latest {:.0%} of all links, cut at one date",
}


class Comparison(Findings):
    """The findings, and the ways to show them. Printed, it says which setting to use."""

    @cached_property
    def advice(self) -> Advice:
        """The settings that the evidence supports, with the ceiling and without it."""
        return advise(self)

    def figure(self, x: str = "ci", y: str = "precision") -> Figure:
        """Each method's curve, with any two metrics as the axes. `savefig` writes PDF or SVG."""
        return frontier(self.points, x, y)

    def latex(
        self,
        table: pd.DataFrame | None = None,
        caption: str = "",
        label: str = "",
        names: Mapping[str, str] | None = None,
    ) -> str:
        """`table()`, or another table such as `tests()`, for a paper that loads booktabs.

        In a `table`, each metric's best value is bold. A dagger marks those that are worse in a
        paired test over users, at the 5% level after Holm's correction within the column.
        `names` gives other names to methods or columns. All text is escaped, the caption too.
        """
        return paper_table(self, table, caption, label, names)

    def report(
        self, folder: str | Path, force: bool = False, command: str | Mapping[str, str] = ""
    ) -> Path:
        """Write report.html with its tables and figures.

        `command` is shown by the setting `advice.use`. A dict gives one for each setting.
        """
        if isinstance(command, str):
            command = {self.advice.use: command} if command and self.advice.use else {}
        return report(self, self.advice, command).write(Path(folder), force)

    def sentences(self, commands: Mapping[str, str] | None = None) -> list[str]:
        """The answer, the settings to use with any of their `commands`, and how it was tested."""
        said = [words.answer(self, self.advice)]
        if self.advice.free:
            said[0] = f"Is the long tail worth it? {said[0]}"
        for spec, text in words.choices(self, self.advice):
            said.append(text)
            if commands and spec in commands:
                said.append(f"    {commands[spec]}")
        return [*said, *words.remarks(self, self.advice), words.how_tested(self)]

    def __repr__(self) -> str:
        return "\n".join(self.sentences())


def compare(
    data: Any,
    methods: Any = None,
    *,
    n: int = 20,
    target_ci: float | None = None,
    split: Split | None = None,
    fraction: float | None = None,
    splits: int | Iterable[int] | None = None,
    metrics: Iterable[Metric] = (),
    curves: bool = True,
) -> Comparison:
    """Run each method along its `knob` and `grid`, beside `popular`. See `Comparison`.

    Args:
        data: anything that `load` takes.
        methods: names, `Method` objects or lists made elsewhere, as in `experiment`. A method whose
            knob is set in its name, or off its default, is one point.
        n: the length of a list.
        target_ci: the ceiling on popularity bias; 1 is none. If left out it is 0.25, raised as far
            as is needed to keep 85% of the best setting's hits.
        split: a function, or ``(train, test)``. By default `split_liked`. On dated ratings it is
            `split_time`, or `split_last` if too few users return. Test links to items that have no
            training link are dropped.
        fraction: the share of the links that is held out.
        splits: how many, or which seeds. By default 3, or 1 for a cut in time. At one date,
            there is only one.
        metrics: more metrics for the table of points: functions that give a number.
        curves: if false, each method is one point, so nothing is chosen on the test links.

    >>> found = compare("sample", ["iip"], splits=1)
    >>> found.table().index.tolist(), found.advice.use.partition("=")[0]
    (['iip', 'popular'], 'iip:b')
    """
    if target_ci is not None:
        check_number("target_ci", target_ci, -1, 1)
    check_number("n", n, 1, whole=True)
    data = load(data)
    chose_split = split is None
    if split is None:
        split = usual_split(data, fraction)
        splits = (
            None if getattr(split, "func", None) is split_time else splits
        )  # There is only one.
    users = int(np.clip(CELLS // data.shape[1], *USERS))
    trial = plan(split, fraction, n, metrics, users)
    folds = [fold_of(trial, data, seed) for seed in seeds_for(trial.split, splits, usual=3)]

    measured = Curves(folds, n, trial.metrics)
    entrants, left_out = entrants_of(methods, folds[0].train)
    for label, (given, model) in progress(entrants.items(), "Methods"):
        fixed = validated_as(model, folds[0].train, data)
        knob = knob_of(label, given, model) if curves else None
        values = grid_of(model, target_ci) if knob else [np.nan]
        curve = Curve(with_setting(label, fixed), method(model, **fixed), knob, values)
        try:
            measured.add(label, curve, TARGET_CI if target_ci is None else target_ci)
        except TooLarge as error:
            left_out[label] = str(error.__cause__ or error)
            if label in BASELINES or {*entrants} - {*left_out} <= {*BASELINES}:
                raise

    ceiling = affordable_ceiling(measured) if target_ci is None else target_ci
    measured.take_to_edge(ceiling)
    measured.forget_fits()
    is_raised = target_ci is None and ceiling > TARGET_CI
    held_out = described(trial, data, folds[0].train)
    if chose_split and trial.split is split_last:
        held_out += ", as too few users return after one date"
    return Comparison(data, n, ceiling, is_raised, held_out, left_out, measured)


def usual_split(data: Ratings, fraction: float | None) -> Split:
    """Dated ratings are cut at one date, if enough users have links on both sides of it."""
    if data.times is None:
        return split_liked
    at_one_date = partial(split_time, fraction=FRACTION if fraction is None else fraction)
    train, test = at_one_date(data)
    returning = np.sum((train.degrees > 0) & (findable(train, test).degrees > 0))
    enough = min(ENOUGH_USERS, ENOUGH_SHARE * np.sum(data.degrees > 0))
    return at_one_date if returning >= enough else split_last


def findable(train: Ratings, test: Ratings) -> Ratings:
    """The test links to items that have a training link.

    Any other item is in the catalogue only because it is in the test set, which gives it away.
    """
    return test.select(train.popularity[test.matrix.indices] > 0)


def fold_of(trial: Trial, data: Ratings, seed: int) -> Fold:
    """One split, with its `findable` test links."""
    train, test = trial.cut(data, seed)
    test = findable(train, test)
    if not test.degrees[train.degrees > 0].any():
        raise NichelibError(
            f"{data.name} is too small: no held-out link has both a user and an item that are in "
            "the training set."
        )
    return trial.fold(train, test, seed)


def entrants_of(methods: Any, train: Ratings) -> tuple[Entrants, dict[str, str]]:
    """The methods to run, with the baselines; and the reason for any default that is left out."""
    size, left_out = train.shape[1], {}
    if methods is None:
        if size > DENSE_ITEMS:
            reason = f"It inverts a matrix of {size:,} × {size:,} items. To try it, name it."
            left_out = dict.fromkeys(DENSE, reason)
        methods = [name for name in (*DEFAULT, *DENSE) if name not in left_out]
    given = {str(label): each for label, each in labelled(methods).items()}
    given.setdefault("popular", "popular")
    if train.cut and train.cut.kind in IN_TIME:
        given.setdefault("trending", "trending")
    entrants = {label: (each, as_method(each)) for label, each in given.items()}
    for label in entrants.keys() & {*BASELINES}:
        model = entrants[label][1]
        if not isinstance(model.method if isinstance(model, Tuned) else model, METHODS[label]):
            raise NichelibError(f"{label!r} is the name of a baseline. Give yours another label.")
    return entrants, left_out


def grid_of(model: Method, target_ci: float | None) -> list[Any]:
    """The values of a method's knob. One that aims at a ceiling also gets the one asked for."""
    if not len(model.grid):
        raise NichelibError(f"The grid of {name_of(model)} is empty. Give values of {model.knob}.")
    if model.knob == "target_ci" and target_ci is not None:
        return sorted({*model.grid, target_ci}, reverse=True)
    return list(dict.fromkeys(model.grid))


def validated_as(model: Method, train: Ratings, data: Ratings) -> dict[str, str]:
    """The setting that makes a method validate itself on all the `data` as it does on `train`.

    With it in their names, the advised settings make the very models that were tested.
    """
    if split_of(train) == split_of(data):
        return {}
    for name, value in settable(model).items():
        if name.rpartition(".")[2] == "split" and isinstance(value, str) and value == "auto":
            return {name: split_of(train)}
    return {}


def affordable_ceiling(curves: Curves) -> float:
    """The lowest ceiling from `TARGET_CI` up that costs at most `MAX_LOSS` of the hits."""
    ceiling = TARGET_CI
    needed = (1 - MAX_LOSS) * curves.best_precision(1)
    while True:
        if curves.best_precision(ceiling) < needed:
            curves.take_to_edge(ceiling, needed)
        if curves.best_precision(ceiling) >= needed:
            return ceiling
        ceiling = round(ceiling + CEILING_STEP, 2)


def described(trial: Trial, data: Ratings, train: Ratings) -> str:
    """What was held out, in words."""
    function = getattr(trial.split, "func", trial.split)
    if train.cut is None or function not in SPLITS.values():
        return "your own split"
    kind, fraction = train.cut
    if kind == "time":  # Links of one date stay together, so the share may be far from that asked.
        fraction = 1 - train.n_links / data.n_links
    return HELD_OUT[kind].format(fraction)
