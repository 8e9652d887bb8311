"""Metrics: pure functions of lists, the training set and the test set."""

from nichelib.metrics.accuracy import hits, ndcg, precision, ranking_score, recall
from nichelib.metrics.ceilings import ceiling
from nichelib.metrics.concentration import (
    area_index,
    bands,
    concentration_curve,
    cumulative_curve,
    item_hits,
    lorenz_curve,
    mid_quantiles,
    segments,
)
from nichelib.metrics.diversity import coverage, entropy, hamming, novelty
from nichelib.metrics.summary import METRICS, evaluate, per_user, recall_by_popularity

__all__ = [
    "METRICS",
    "area_index",
    "bands",
    "ceiling",
    "concentration_curve",
    "coverage",
    "cumulative_curve",
    "entropy",
    "evaluate",
    "hamming",
    "hits",
    "item_hits",
    "lorenz_curve",
    "mid_quantiles",
    "ndcg",
    "novelty",
    "per_user",
    "precision",
    "ranking_score",
    "recall",
    "recall_by_popularity",
    "segments",
]
