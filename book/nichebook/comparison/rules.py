"""The rules of the recorded comparison: each paper's protocol, and the settings that are tried."""

from collections.abc import Callable
from dataclasses import dataclass

from nichelib.ratings import Ratings
from nichelib.splits import split_liked, split_links


@dataclass(frozen=True)
class Protocol:
    """How a paper tests a method: its split, the share held out, and the length of a list."""

    split: Callable[..., tuple[Ratings, Ratings]]
    fraction: float
    n: int

    def cut(self, data: Ratings, seed: int) -> tuple[Ratings, Ratings]:
        """The training and test sets."""
        return self.split(data, self.fraction, seed)


PROTOCOLS = {"zhang-hurley": Protocol(split_liked, 0.1, 20), "zeng": Protocol(split_links, 0.2, 50)}

DATASETS = ("ml-1m", "ml-100k", "netflix", "amazon")
SPLITS = (200, 201, 202)  #: not the seeds of development, but seen before a last revision
CEILINGS = (1.0, 0.25, 0.0)  #: the most CI that a choice may have; 1 asks only for precision

K = ("k=2", "k=5", "k=20", "k=80")
RANK = ("rank=25", "rank=50", "rank=100")
L2 = (100, 300, 900)
#: For each method, the values of its other parameters that the search tries.
PAPERS = {
    **dict.fromkeys(["sr", "pr", "rr", "iip", "uup"], K),
    **dict.fromkeys(["sr-svd", "iip-svd"], RANK),
    **dict.fromkeys(["l1", "kld", "ratio", "product", "difference", "wam"], K),
    "predict-select": ("rank=5", "rank=15", "rank=50"),
    **dict.fromkeys(["scf-cosine", "scf-jaccard", "dissimilar"], ("",)),
}
LATER = {
    "popular": ("",),
    "item-knn": ("k=20", "k=80", "k=320"),
    "rp3beta": tuple(f"k={k},alpha={alpha}" for k in (200, 800) for alpha in (0.4, 0.7, 1)),
    "hybrid": ("",),
    "spectral": RANK,
    "ease": tuple(f"l2={l2}" for l2 in L2),
    "dan": tuple(
        f"alpha={alpha},l2={l2},rated={rated}"
        for alpha, l2 in [(0, 25), (0, 75), (0, 225), (0.1, 75)]
        for rated in (0, 0.4)
    ),
    "xquad": tuple(f"base.l2={l2},head={head}" for l2 in L2 for head in (0.5, 0.8)),
    "calibrated": tuple(f"base.l2={l2},m={m}" for l2 in L2 for m in (100, 400)),
}
SETTINGS = PAPERS | LATER

#: The search then gives each method's best setting a damped discount, with each of these dampings.
DAMPINGS = 5, 20, 80, 320
#: Each of these is another baseline with its own rule against popularity added. A discount in
#: place of that rule would give the curve of that baseline again.
BUILT_ON = {
    **{"iip": "sr", "uup": "sr", "iip-svd": "sr-svd", "dissimilar": "scf-jaccard"},
    **{"xquad": "ease", "calibrated": "ease"},
}
