"""Time against users, on generated sets with MovieLens 1M's items and ratings per user."""

from functools import partial
from timeit import timeit

import pandas as pd
from interfaces import UNDATED, lists

from nichelib.ratings import generate

GROWN = [name for name in UNDATED if name != "scf-jaccard"]  # It compares every pair of users.
SLOW = ("balanced", "blend", "predict-select")  # They take seconds at any size.
ROUNDS = 3


def run():
    """The sizes take turns, and the smaller run repeatedly, so that each is timed about as long.

    On a busy machine the best of some short runs is luckier than the best of some long ones.
    """
    sets = {times: generate(6040 * times, 3706, 1_000_209 * times, seed=1) for times in (1, 3, 10)}
    rows = []
    for name in GROWN:
        for _ in range(ROUNDS):
            for times, data in sets.items():
                runs = 1 if name in SLOW else 10 // times
                seconds = timeit(partial(lists, name, data), number=runs) / runs
                rows.append({"method": name, "users": data.shape[0], "seconds": seconds})
    best = pd.DataFrame(rows).groupby(["method", "users"], sort=False, as_index=False).min()
    return {"growth": best}
