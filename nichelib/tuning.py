"""`tuned`: a method that chooses its own setting, on links cut from its training set."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from nichelib.errors import NichelibError, check_number, listed
from nichelib.methods import Block, Method, registry
from nichelib.methods.base import Wrapper
from nichelib.methods.parts import fitted
from nichelib.methods.sweep import as_text, sweep
from nichelib.methods.validation import as_cut, check_split, split_parameter
from nichelib.metrics.summary import check_names, merit
from nichelib.ranker import Scores
from nichelib.ratings import Ratings
from nichelib.splits import split_validation
from nichelib.trial import Fold, Metric, called, drawn_rows

MOST_USERS = 20_000  #: so many validation users tell apart any two settings that matter


class Tuned(Wrapper):
    """A method at the setting that did best on validation links. Make one with `tuned`.

    Attributes:
        best: once it is fitted, the chosen value of each parameter.
        trials: a row for each setting that was tried, with its score on the validation links.
        base: the method at the best setting, fitted on the whole training set.
    """

    choices: tuple[tuple[str, tuple[Any, ...]], ...]  #: each parameter, with its values
    scoring: Metric = "precision"
    cutoff: int = 20
    split: str = split_parameter()

    def __post_init__(self) -> None:
        if not self.choices:
            raise NichelibError("The grid is empty. Give values to try, as in l2=[50, 200, 800].")
        sweep(self.method, dict(self.choices))  # A bad value is refused before anything is fitted.
        check_names([] if callable(self.scoring) else [self.scoring])
        check_number("cutoff", self.cutoff, 1, whole=True)
        check_split(self.split)

    @property
    def knob(self) -> str | None:  # type: ignore[override]
        """The method's own. If that is tuned, a discount has to make its curve."""
        return Method.knob if self.method.knob in dict(self.choices) else self.method.knob

    @property
    def grid(self) -> Sequence[float]:  # type: ignore[override]
        return self.method.grid if self.knob == self.method.knob else Method.grid

    def settings(self) -> dict[str, Any]:
        return {name: "tuned" for name, _ in self.choices}

    def learn(self, train: Ratings) -> None:
        train = as_cut(train, self.split)
        settings, models = zip(*sweep(self.method, dict(self.choices)), strict=True)
        rest, validation = split_validation(train)
        rows = drawn_rows(rest, validation, MOST_USERS, seed=0)
        if not len(rows):
            raise NichelibError(
                f"{train.name} gives no validation link to tune on: it is too small, or its "
                "training links all have one date."
            )

        fold = Fold(rest, validation, rows, where="the validation links")
        named = list(zip(map(as_text, settings), models, strict=True))
        metric = called(self.scoring) if callable(self.scoring) else self.scoring
        scores = pd.Series(
            [row[metric] for (row,) in fold.run(named, [self.cutoff], [self.scoring])]
        )
        if scores.isna().all():
            raise NichelibError(f"No setting has a value of {metric} on the validation links.")

        winner = int(merit(self.scoring, scores).argmax())  # Of equal scores, the first.
        self.best = settings[winner]
        self.trials = pd.concat([pd.DataFrame(settings), scores.rename(metric)], axis=1)
        self.base = fitted(models[winner], train, self._shared)
        self.personal = self.base.personal

    def chosen(self) -> dict[str, Any]:
        return self.best

    def width(self) -> int:
        return self.base.width()

    def scores(self, block: Block) -> Scores:
        return block.of(self.base)


def tuned(
    method: str | Method, /, *, scoring: Metric = "precision", cutoff: int = 20, **grid: Any
) -> Tuned:
    """A method that tries each setting of a grid on validation links, and refits at the best.

    The validation links are cut from the training set as that was cut itself, so the test set
    plays no part. It goes wherever a method does, and `experiment` shows what it has `chosen`.

    Args:
        method: a name, or an object of your own class.
        scoring: the metric to choose by. Where less is better, as for `ranking_score`, it takes
            the least. A function ``f(lists, train, test)`` must give more for better lists.
        cutoff: the length of the lists that are scored.
        grid: for each parameter, the values to try. Every combination is tried.

    >>> import nichelib as nl
    >>> model = tuned("ease", l2=[1, 100, 10_000]).fit(nl.load("sample"))
    >>> model.best, list(model.trials)
    ({'l2': 100}, ['l2', 'precision'])
    """
    choices = tuple((name, tuple(listed(values))) for name, values in grid.items())
    return Tuned(registry.method(method), choices, scoring, cutoff)
