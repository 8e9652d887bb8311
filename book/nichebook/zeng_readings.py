"""Two checks on Zeng et al.'s results: λ chosen without the probe set, and other stand-ins."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from nichelib import tuned
from nichelib.ratings import Ratings, stand_in
from nichelib.ratings.named import STAND_INS
from nichelib.splits import split_links
from nichelib.studies.registry import Tables, study
from nichelib.studies.zeng import LENGTHS, grid, table_2, table_3
from nichelib.studies.zeng.lambdas import RANKING, refine, tables
from nichelib.studies.zeng.paper import BASELINES, DATASETS, TOLERANCE, protocol

COARSE, STEP = grid(-3, 0.25, 0.25), 0.05
#: The values to tune over. They are closer around −1, where the lists change fastest.
LAMBDAS = [0, -0.25, *grid(-1.5, -0.5, 0.05)[::-1], *grid(-3, -1.75, 0.25)[::-1]]


@study("zeng-validation", DATASETS, tolerance=TOLERANCE)
def validation(
    data: Ratings, split: int, lengths: Sequence[int] = LENGTHS, fraction: float = 0.2
) -> Tables:
    """Choose λ on a part of this split's training links, refit on all of them, and test.

    Splits do not pool their choices: one split's validation links are another's probe links.
    """
    train = split_links(data, fraction, split)[0]

    def best_lambda(**scored: Any) -> float:
        return float(tuned("dissimilar", lam=LAMBDAS, **scored).fit(train).best["lam"])

    chosen = {n: best_lambda(cutoff=n) for n in lengths}
    for_ranking = best_lambda(scoring=RANKING)
    lams = {"lam": sorted({*chosen.values(), for_ranking})}
    test = protocol(data, [split], lengths, fraction)
    curves, ranking = tables(test(["dissimilar"], sweep=lams)).values()
    return {
        "curves": curves[curves["lam"] == curves["n"].map(chosen)].sort_values("n"),
        "ranking": ranking[ranking["lam"] == for_ranking],
    }


@study("zeng-draws", STAND_INS, search=True, tolerance=TOLERANCE)
def draws(
    data: Ratings, split: int, lengths: Sequence[int] = (50,), fraction: float = 0.2
) -> Tables:
    """Tables 1 to 3 on a fresh draw of a stand-in. `split` also seeds the draw."""
    drawn = stand_in(data.name, split)
    run = protocol(drawn, [split], lengths, fraction)
    curves, ranking = tables(pd.concat([refine(run, COARSE, STEP), run(BASELINES)])).values()
    shared = len(drawn.users.intersection(data.users)) / len(data.users)
    shape = {"objects": drawn.shape[1], "links": drawn.n_links, "users_in_common": shared}
    return {"shape": pd.DataFrame([shape]), "curves": table_2(curves), "ranking": table_3(ranking)}
