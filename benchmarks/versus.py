"""nichelib beside the peer libraries, on the same links, with a check that the results agree."""

import os
import subprocess
import sys
import tempfile
import venv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import save_npz
from timing import PENALTIES, best_time

import nichelib as nl
from nichelib import cache
from nichelib.ratings import generate
from nichelib.splits import split_validation

HERE = Path(__file__).parent
#: RecTools wants NumPy 1 and irspack NumPy 2, so the peers need two environments.
ENVIRONMENTS = {
    "peers": ["similaripy==0.7.0", "implicit==0.7.3", "irspack==0.5.2", "pandas"],
    "rectools": ["rectools==0.19.0"],
}
#: task: list length, peers, and the ratio aimed for on MovieLens 1M. Elsewhere it is 2.
TASKS = {
    "item-knn": (20, ["similaripy", "implicit"], 3),
    "scf-cosine": (50, ["similaripy", "irspack"], 10),
    "ease": (20, ["irspack", "rectools"], 5),
    "rp3beta": (20, ["similaripy"], 3),
    "metrics": (20, ["rectools", "irspack"], 3),
    "balanced": (20, ["irspack", "rectools"], 1),  # against the peers' plain EASE
    "experiment": (20, ["rectools"], 5),
    "tuning": (20, ["irspack", "rectools"], 8),
}
#: Dense items × items or users × users matrices, which are too large there.
SKIPPED = {("gowalla", task) for task in ("ease", "experiment", "balanced", "tuning")}


def python_of(peer):
    """The interpreter that has this peer, set up on first use."""
    name = "rectools" if peer == "rectools" else "peers"
    folder, wanted = HERE / f".venv-{name}", ENVIRONMENTS[name]
    python, done = folder / "bin" / "python", folder / "installed.txt"
    if not done.exists() or done.read_text().split() != wanted:
        venv.create(folder, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "-qq", *wanted], check=True)
        done.write_text("\n".join(wanted))
    return python


def data_sets():
    """Each benchmark set's name and links."""
    yield from ((name, nl.load(name)) for name in ("ml-1m", "ml-100k"))
    gowalla = Path(os.environ.get("NICHELIB_DATA", "."), "gowalla", "checkins.csv.gz")
    if gowalla.exists():
        yield "gowalla", nl.load(gowalla)
    else:
        print(f"Gowalla is left out: there is no {gowalla}.", file=sys.stderr)
    yield "generated", generate(12_000, 5_000, 600_000, seed=2027)


def experiment(data, n):
    """Five splits of three methods, with nothing cached. It gives their precision and nDCG."""
    cache.prune(days=0)
    methods, names = ["item-knn", "ease", "popular"], ["precision", "ndcg", "coverage"]
    options = {"split": nl.split_links, "fraction": 0.1, "n": n, "splits": 5, "metrics": names}
    # Like RecTools, it lists for the users who have a test item, and averages over them.
    table = nl.experiment(replace(data), methods, users=data.shape[0], **options)
    return table.groupby("method", sort=False)[names[:2]].mean().to_numpy().ravel()


def ours(task, train, test, given, n):
    """Our time and result. Each run starts from ratings with nothing worked out yet."""
    if task == "experiment":
        return best_time(lambda: experiment(train, n), 3, 20)
    if task != "metrics":
        model = nl.tuned("ease", l2=PENALTIES) if task == "tuning" else task
        seconds, lists = best_time(lambda: nl.method(model).fit(replace(train)).recommend(n))
        return seconds, lists.items
    names = ["precision", "ndcg", "coverage"]
    seconds, got = best_time(lambda: nl.evaluate(replace(given), train, replace(test), names))
    # The peers average precision over users with a test item; we do so over all users.
    return seconds, np.array([got["precision"] / np.mean(test.degrees > 0), got["ndcg"]])


def agreement(own, other):
    """The share of our listed items that the peer lists too; for metrics, the worst ratio."""
    if own.ndim == 1:
        return np.min(np.minimum(own, other) / np.maximum(own, other))
    return (own[:, :, None] == other[:, None, :]).any(axis=2)[own >= 0].mean()


def compare(name, data, tasks=TASKS):
    """One row for each task and peer on this data set."""
    train, test = nl.split_links(nl.load(data.links), fraction=0.1)
    given = nl.method("item-knn").fit(train).recommend(20)
    with tempfile.TemporaryDirectory() as folder:
        rest, validation = split_validation(train)  # The peers tune on the very same links.
        parts = {"train": train, "test": test, "rest": rest, "validation": validation}
        for part, ratings in parts.items():
            save_npz(f"{folder}/{part}.npz", ratings.links, compressed=False)
        np.save(f"{folder}/lists.npy", given.items)
        for task in tasks:
            n, peers, target = TASKS[task]
            same = "ease" if task == "balanced" else task
            for peer in peers if (name, task) not in SKIPPED else []:
                command = [python_of(peer), "-Wignore", HERE / "peers.py", peer, same, str(n)]
                subprocess.run([*command, folder], check=True)
                theirs = np.load(f"{folder}/peer.npz")
                seconds, result = ours(task, train, test, given, n)
                row = {
                    "dataset": name,
                    "task": task,
                    "peer": f"{peer} {theirs['version']}",
                    "peer_seconds": float(theirs["seconds"]),
                    "seconds": seconds,
                    "target": target if name == "ml-1m" else min(target, 2),
                    "agreement": agreement(result, theirs["result"]) if same == task else np.nan,
                }
                print(*row.values(), f"{row['peer_seconds'] / seconds:.1f}x", flush=True)
                if row["agreement"] < 0.9:
                    sys.exit(f"{peer} and nichelib disagree on {task}: the times mean nothing.")
                yield row


def run():
    """The table of all tasks on all sets."""
    return {"peers": pd.DataFrame([row for pair in data_sets() for row in compare(*pair)])}
