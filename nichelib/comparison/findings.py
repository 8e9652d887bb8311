"""What a comparison found, as tables: each method's best setting, its tests and its bands."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nichelib.comparison.curves import Curves
from nichelib.comparison.evidence import Runs, paired, samples
from nichelib.errors import check_number, listed, unknown
from nichelib.methods import Method
from nichelib.metrics import recall_by_popularity
from nichelib.plots import style
from nichelib.ratings import Ratings
from nichelib.studies.significance import holm, means
from nichelib.trial import Metric, called

SHOWN = ("precision", "ci", "recall_tail", "worst_recall", "coverage", "upd")


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """What `compare` found, in numbers. Every metric is over the users who have a test item.

    Attributes:
        target_ci: the ceiling on popularity bias.
        is_raised: whether that is above 0.25 because none was given, and 0.25 cost too many hits.
        held_out: the test set, in words.
        left_out: the reason for each method that was too large to run.
    """

    data: Ratings
    n: int
    target_ci: float
    is_raised: bool
    held_out: str
    left_out: dict[str, str]
    curves: Curves

    @property
    def points(self) -> pd.DataFrame:
        """A row for each setting and split, with every metric.

        `method` names the curve, `spec` the setting, and `value` is its knob's. `ceiling` is the
        lowest that the lists meet, and `chosen` says what a tuned method chose.
        """
        return self.curves.points()

    @property
    def models(self) -> dict[str, Method]:
        """For each setting, its method, ready to fit."""
        return self.curves.models

    @property
    def runs(self) -> dict[str, Runs]:
        """For each setting, its lists and the test set in each split."""
        return self.curves.runs

    def table(self, metrics: Iterable[str] = SHOWN, ceiling: float | None = None) -> pd.DataFrame:
        """Each method at its most precise setting `within` the ceiling, or else its least biased.

        The ceiling is `target_ci` unless one is given here; 1 is none. For a new ceiling the
        methods are fitted again, to take them to its edge, and `points` gains those settings.
        """
        rows = self.ranked(ceiling).drop_duplicates("method").set_index("method")
        measured = [name for name in self.points.columns[4:] if name in rows]
        for name in set(metrics := listed(metrics)) - set(measured):
            raise unknown("metric", name, measured)
        table = rows[[*metrics, "within", "spec"]]
        table.attrs["specs"] = rows["spec"].to_dict()  # `latex` needs them, even if `spec` is cut.
        return table

    def ranked(self, ceiling: float | None = None) -> pd.DataFrame:
        """Every setting's means: those `within` the ceiling by precision, then the rest by bias."""
        ceiling = self.target_ci if ceiling is None else ceiling
        check_number("ceiling", ceiling, -1, 1)
        self.curves.take_to_edge(ceiling)
        self.curves.forget_fits()
        rows = means(self.points)
        rows["within"] = [self.curves.meets(spec, ceiling) for spec in rows["spec"]]
        bias = rows["ceiling"].mask(rows["within"], -1)
        return rows.iloc[np.lexsort([-rows["precision"], bias])]

    def metric(self, name: Metric) -> Metric:
        """A metric that was given as a function, by its name. Any other stays as it is."""
        functions = {called(each): each for each in self.curves.metrics if callable(each)}
        return functions.get(name, name) if isinstance(name, str) else name

    def tests(
        self, metric: Metric = "precision", of: str | None = None, ceiling: float | None = None
    ) -> pd.DataFrame:
        """Paired tests over users: one row of `table`, by default the first, less each other row.

        `low` and `high` bound the 95% interval, and `p_holm` allows for the number of rows.
        """
        specs, metric = self.table((), ceiling)["spec"], self.metric(metric)
        if (of := specs.index[0] if of is None else of) not in specs:
            raise unknown("method", of, specs.index)
        found = {name: samples(self.runs[spec], [metric])[metric] for name, spec in specs.items()}
        gaps = [paired(found[of], found[name]) for name in specs.index.drop(of)]
        rows = [(g.difference, g.difference - g.reach, g.difference + g.reach, g.p) for g in gaps]
        table = pd.DataFrame(rows, specs.index.drop(of), ["difference", "low", "high", "p"])
        table["p_holm"] = holm(table["p"])
        name = style.metric_label(called(metric) if callable(metric) else metric)
        table.attrs["tested"] = name, of
        return table

    def bands(self, ceiling: float | None = None) -> pd.DataFrame:
        """The rows of `table` × ten bands of popularity, rarest first: the recall in each."""

        def recall(spec: str) -> pd.Series:
            each = [recall_by_popularity(top, top.train, test) for top, test in self.runs[spec]]
            return pd.DataFrame(each, columns=range(1, 11)).mean()

        return self.table((), ceiling)["spec"].apply(recall)
