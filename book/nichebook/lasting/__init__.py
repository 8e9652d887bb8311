"""Both papers' main conclusions on later ratings and on assigned ones."""

from nichebook.lasting.claims import CLAIMS, chosen_lambdas, effects, methods_for, verdicts
from nichebook.lasting.cuts import CUTS, Known, cuts_of, split_assigned
from nichebook.lasting.intervals import interval, jackknife

__all__ = [
    "CLAIMS",
    "CUTS",
    "Known",
    "chosen_lambdas",
    "cuts_of",
    "effects",
    "interval",
    "jackknife",
    "methods_for",
    "split_assigned",
    "verdicts",
]
