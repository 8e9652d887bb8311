"""The limit on exposure: a weight must not push one rare item on everyone."""

import numpy as np

from nichelib.methods.balanced.chances import Sample

RARE_SHARE = 0.05  #: an item that fewer of the users have may be in only this share of the lists,
ROOM = 2  #: or, in long lists from few items, in this many times its share under an even spread
LOWERING = 0.95  #: each round, the weight of an item in too many lists is multiplied by this,
LOWERING_POWER = 0.25  #: and divided by this power of its excess, as its share falls far faster
ROUNDS = 100  #: they end much sooner, unless an item is all that some users can get


class ExposureLimit:
    """How many of a sample's lists may hold each item. As many as the base's always may."""

    def __init__(self, audience: Sample) -> None:
        self.audience, train = audience, audience.train
        even_share = audience.n / max(int(np.count_nonzero(train.popularity)), 1)
        allowed = max(RARE_SHARE, ROOM * even_share) * len(audience.rows)
        in_base = audience.lists(np.ones(train.shape[1])).counts
        is_rare = train.popularity < RARE_SHARE * np.count_nonzero(train.degrees)
        self.most_lists = np.where(is_rare, np.maximum(allowed, in_base), np.inf)

    def applied(self, weights: np.ndarray) -> np.ndarray:
        """The weights, with those of rare items lowered until none is in too many lists."""
        weights = weights.copy()
        for _ in range(ROUNDS):
            excess = self.audience.lists(weights).counts / self.most_lists
            is_over = excess > 1
            if not is_over.any():
                break
            weights[is_over] *= LOWERING / excess[is_over] ** LOWERING_POWER
        return weights
