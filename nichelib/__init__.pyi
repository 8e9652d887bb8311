from . import errors, methods, metrics, ranker, ratings, splits, studies
from .comparison.run import Comparison, compare
from .errors import NichelibError
from .experiments import experiment
from .methods import Method, fit_all, method, recommend_all
from .metrics import evaluate
from .ranker import Lists
from .ratings import Ratings, load
from .splits import split_given, split_last, split_liked, split_links, split_time
from .studies import table
from .tuning import tuned

IMPORTED: float

__all__ = [
    "errors",
    "methods",
    "metrics",
    "ranker",
    "ratings",
    "splits",
    "studies",
    "Comparison",
    "Lists",
    "Method",
    "NichelibError",
    "Ratings",
    "compare",
    "evaluate",
    "experiment",
    "fit_all",
    "load",
    "method",
    "recommend_all",
    "split_given",
    "split_last",
    "split_liked",
    "split_links",
    "split_time",
    "table",
    "tuned",
]
