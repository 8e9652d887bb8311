"""Another library's model as the base of `balanced`: implicit's ALS, against its discount."""

import subprocess
import tempfile

import numpy as np
from scipy.sparse import save_npz
from versus import python_of

import nichelib as nl
from nichebook.comparison.rules import DAMPINGS
from nichelib.methods.discount import DAMPED_GRID

#: implicit lives in the peers' environment, so it is fitted there and its factors are read back.
FIT = """
import sys, numpy as np, scipy.sparse as sp
from implicit.als import AlternatingLeastSquares
model = AlternatingLeastSquares(factors=64, regularization=20, alpha=2, random_state=0)
model.fit(sp.csr_matrix(sp.load_npz(sys.argv[1] + "/links.npz")), show_progress=False)
np.savez(sys.argv[1] + "/factors.npz", users=model.user_factors, items=model.item_factors)
"""
SWEEPS = {
    "ceiling": {"target_ci": [1, 0.4, 0.25, 0.1, 0]},
    "discount": {"damping": [0, *DAMPINGS], "discount": DAMPED_GRID},
}
METRICS = ["precision", "ci", "worst_recall", "recall_tail", "coverage", "upd"]


class ALS(nl.Method):
    """Alternating least squares for implicit feedback."""

    python: str

    def learn(self, train):
        with tempfile.TemporaryDirectory() as folder:
            save_npz(f"{folder}/links.npz", train.links, compressed=False)
            subprocess.run([self.python, "-Wignore", "-c", FIT, folder], check=True)
            with np.load(f"{folder}/factors.npz") as factors:
                self.users, self.items = factors["users"], factors["items"]

    def scores(self, block):
        return self.users[block.rows] @ self.items.T


def run():
    """Both rules along their sweeps, on the splits of the chapter on `balanced`."""
    model = ALS(str(python_of("implicit")))
    methods = {"ceiling": nl.method("balanced", base=model), "discount": model}
    options = {"splits": [300, 301, 302], "metrics": METRICS}
    return {
        rule: nl.experiment("ml-1m", {"ALS": methods[rule]}, sweep=sweep, **options)
        for rule, sweep in SWEEPS.items()
    }
