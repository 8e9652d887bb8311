"""Our method: any method's scores, weighted so that the hits reach items of every popularity.

Read `ceiling` first: it finds the weights. `chances` turns scores into chances of a hit, `exposure`
keeps a rare item out of too many lists, and `forecast` says what to expect. `method` joins them.
"""

from nichelib.methods.balanced.forecast import Forecast, TargetMissed
from nichelib.methods.balanced.method import MAX_LOSS, TARGET_CI, Balanced
from nichelib.metrics.ceilings import target_curve

__all__ = ["MAX_LOSS", "TARGET_CI", "Balanced", "Forecast", "TargetMissed", "target_curve"]
