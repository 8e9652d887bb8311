"""Which settings a comparison supports: one for precision alone, and one under the ceiling."""

from dataclasses import dataclass
from math import inf

import pandas as pd

from nichelib.comparison.evidence import Runs, gap, over_chance, paired, samples
from nichelib.comparison.findings import Findings
from nichelib.metrics.summary import HEAD, Tally

BASELINES = ("popular", "trending")  #: the bestsellers: of all time, and of the last days
#: A test of the best setting allows for this many tries on each curve. Its neighbours give much
#: the same lists, so a finer grid is no further try.
TRIES_PER_CURVE = 10


@dataclass(frozen=True)
class Advice:
    """The settings that the evidence supports. Each is None if it supports none.

    Attributes:
        use: the one to use if you want the ceiling: `capped`, unless it loses to the baseline.
        free: the most precise of all. But if that is not clearly better than the baseline, and
            `capped` is no more precise than the baseline, it is the baseline.
        baseline: `popular`, or `trending` if that is more precise.
        better: whether the most precise setting clearly beats the baseline.
        capped: the most precise under the ceiling, if it clearly beats chance. If none meets the
            ceiling, the nearest that beats chance.
        break_even: the popular hits that `capped` gives up for each niche hit that it gains on
            `free`. It is infinite if there is no clear gain, and 0 if the two are the same.
    """

    use: str | None
    free: str | None
    baseline: str
    better: bool
    capped: str | None
    break_even: float


def tries(found: Findings) -> int:
    """How many tries the best setting was the best of."""
    return sum(TRIES_PER_CURVE if curve.knob else 1 for curve in found.curves.curves.values())


def advise(found: Findings) -> Advice:
    """Only a setting that clearly beats chance counts."""
    ranked = found.ranked().set_index("spec")
    precision = ranked["precision"].sort_values(ascending=False, kind="stable")

    def beats_chance(spec: str) -> bool:
        return over_chance(found.runs[spec], found.models[spec].personal).is_gain(tries(found))

    best, baseline = precision.index[0], precision[ranked["method"].isin(BASELINES)].index[0]
    lead = gap(found.runs[best], found.runs[baseline], "precision")
    better = lead.is_gain(tries(found)) and beats_chance(best)
    free = best if better else next(filter(beats_chance, [baseline, best]), None)

    if free is None or ranked.at[free, "within"]:
        return Advice(free, free, baseline, better, free, 0)
    candidates = ranked.index[:1] if ranked["within"].any() else ranked.index
    capped = next(filter(beats_chance, candidates), None)
    if capped in (None, free):
        return Advice(None, free, baseline, better, None, inf)
    if precision[capped] > precision[free]:
        free = best  # The baseline cannot be the choice for precision beside a more precise one.
    if capped == free and ranked.at[free, "within"]:
        return Advice(free, free, baseline, better, free, 0)
    if capped == free:
        return Advice(None, free, baseline, better, None, inf)
    price = break_even(found.runs[free], found.runs[capped])
    use = capped if precision[capped] >= precision[baseline] else None
    return Advice(use, free, baseline, better, capped, price)


def break_even(before: Runs, after: Runs) -> float:
    """The popular hits given up for each niche hit gained, or infinity if no gain is clear."""
    old, new = (samples(runs, ["hits_mid", "hits_tail"]) for runs in (before, after))
    niche = paired(new["hits_mid"] + new["hits_tail"], old["hits_mid"] + old["hits_tail"])
    if not niche.is_gain():
        return inf
    change = hits_per_list(after) - hits_per_list(before)
    return float(-change["popular"] / change["niche"]) if change["niche"] > 0 else inf


def hits_per_list(runs: Runs) -> pd.Series:
    """The mean hits on `popular` and on `niche` items, and the number of `items` that get one."""
    rows = []
    for lists, test in runs:
        tally = Tally(lists, lists.train, test)
        rate, is_popular = tally.hits / len(tally.hit), tally.segment == HEAD
        rows.append([rate[is_popular].sum(), rate[~is_popular].sum(), (rate > 0).sum()])
    return pd.DataFrame(rows, columns=["popular", "niche", "items"]).mean()
