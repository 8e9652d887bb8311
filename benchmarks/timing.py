"""How every side is timed."""

from time import perf_counter

PENALTIES = 25, 50, 100, 200, 400, 800, 1600, 3200  #: the values of l2 that every side tunes over


def best_time(work, repeats=7, patience=6.0):
    """The least of up to `repeats` runs, and the result. No run starts after `patience` seconds."""
    times = []
    while len(times) < repeats and sum(times) < patience:
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
    return min(times), result
