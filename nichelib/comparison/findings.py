"""What a comparison found: its tables, its tests, and the setting that they support."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from nichelib.comparison.evidence import Metric, Runs, gap, over_chance
from nichelib.errors import check_number, listed, unknown
from nichelib.methods import Method
from nichelib.metrics import recall_by_popularity
from nichelib.ratings import Ratings
from nichelib.studies.significance import holm, means

BASELINES = ("popular", "trending")
SLACK = 0.01  #: this far over a ceiling still meets it: a method that aims at one lands either side
SHOWN = ("precision", "ci", "recall_tail", "worst_recall", "coverage", "upd")


@dataclass(frozen=True)
class Advice:
    """The settings that the evidence supports. Each is None if it supports none.

    Attributes:
        use: the most precise one under the ceiling, or the nearest to it if none meets it.
        free: the most precise one of all. It is the baseline, unless another is clearly better.
        baseline: `popular`, or `trending` if that is more precise.
        better: whether some setting is clearly more precise than the baseline.
    """

    use: str | None
    free: str | None
    baseline: str
    better: bool


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """What `compare` found, in numbers.

    Attributes:
        points: a row for each split and setting. `method` names its curve, `spec` the setting and
            `value` its knob's. The metrics are over the users who have a test item.
        left_out: the reason for each method that was too large to run.
        models: for each setting, its method, ready to fit.
        runs: for each setting, its lists and the test set in each split.
        functions: the metrics that were given as functions, by name.
    """

    data: Ratings
    n: int
    target_ci: float
    points: pd.DataFrame
    left_out: dict[str, str]
    models: dict[str, Method]
    runs: dict[str, Runs]
    functions: Mapping[Any, Metric]

    def table(self, metrics: Iterable[str] = SHOWN, ceiling: float | None = None) -> pd.DataFrame:
        """Each method at its most precise setting `within` the ceiling, or else its least biased.

        The ceiling is `target_ci` unless one is given here; 1 is none.
        """
        for name in set(metrics := listed(metrics)) - set(self.points):
            raise unknown("metric", name, self.points.columns[4:])
        rows = self._ranked(self.target_ci if ceiling is None else ceiling)
        return rows.drop_duplicates("method").set_index("method")[[*metrics, "within", "spec"]]

    def _ranked(self, ceiling: float) -> pd.DataFrame:
        """Every setting: by how far it is over the ceiling, and then by precision."""
        check_number("ceiling", ceiling, -1, 1)
        rows = means(self.points)
        rows["over"] = (rows["ceiling"].fillna(1) - ceiling - SLACK).clip(lower=0)
        rows["within"] = rows["over"] == 0
        return rows.sort_values(["over", "precision"], ascending=[True, False])

    def tests(
        self, metric: Metric = "precision", of: str | None = None, ceiling: float | None = None
    ) -> pd.DataFrame:
        """Paired tests over users: one row of `table`, by default the first, less each other row.

        `low` and `high` bound the 95% interval, and `p_holm` allows for the number of rows.
        """
        specs = self.table((), ceiling)["spec"]
        if (of := specs.index[0] if of is None else of) not in specs:
            raise unknown("method", of, specs.index)
        metric = self.functions.get(metric, metric)
        gaps = [gap(self.runs[specs[of]], self.runs[spec], metric) for spec in specs.drop(of)]
        rows = [(g.difference, g.difference - g.reach, g.difference + g.reach, g.p) for g in gaps]
        table = pd.DataFrame(rows, specs.index.drop(of), ["difference", "low", "high", "p"])
        return table.assign(p_holm=holm(table["p"]))

    def bands(self, ceiling: float | None = None) -> pd.DataFrame:
        """The rows of `table` × ten bands of popularity, rarest first: the recall in each."""

        def recall(spec: str) -> pd.Series:
            each = [recall_by_popularity(top, top.train, test) for top, test in self.runs[spec]]
            return pd.DataFrame(each, columns=range(1, 11)).mean()

        return self.table((), ceiling)["spec"].apply(recall)

    @cached_property
    def advice(self) -> Advice:
        """Only a setting that beats chance counts, after allowing for the number tried."""
        tried, ranked, table = len(self.runs), self.table((), 1)["spec"], self.table(())

        def first(specs: Iterable[str]) -> str | None:
            gaps = ((s, over_chance(self.runs[s], self.models[s].personal)) for s in specs)
            return next((spec for spec, found in gaps if found.is_gain(tried)), None)

        baseline, free = ranked[ranked.index.isin(BASELINES)].iloc[0], first(ranked)
        better = gap(self.runs[free or baseline], self.runs[baseline], "precision").is_gain(tried)
        free = free if better else first([baseline]) or free
        within = table["spec"][table["within"]].tolist()
        use = free if free in within else first(within or self._ranked(self.target_ci)["spec"])
        return Advice(use, free, baseline, better)
