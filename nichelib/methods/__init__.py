"""Methods: each fits on a training set and scores items for a block of users."""

from nichelib.methods.base import Block, Method, recommend_all
from nichelib.methods.discount import RankScores
from nichelib.methods.parts import Part, fit_all, parameter
from nichelib.methods.registry import METHODS, method, name_of

__all__ = [
    "METHODS",
    "Block",
    "Method",
    "Part",
    "RankScores",
    "fit_all",
    "method",
    "name_of",
    "parameter",
    "recommend_all",
]
