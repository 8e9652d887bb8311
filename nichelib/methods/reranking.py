"""Two re-rankers that steer each list towards its user's own mix of popular and niche items.

Items fall into a few groups by popularity. The list is built place by place from another method's
top m. An item is worth (1 − λ) × its relevance + λ × a bonus that depends only on its group.
"""

from copy import copy
from dataclasses import field

import numpy as np

from nichelib.errors import NichelibError
from nichelib.methods.base import Block, Method, parameter
from nichelib.methods.ease import EASE
from nichelib.metrics import calibration, mid_quantiles
from nichelib.ranker import Scores, as_candidates
from nichelib.ratings.matrix import Ratings


class Reranker(Method):
    """The greedy search. A subclass says what the groups, a user's mix and the bonus are."""

    knob = "lam"

    lam: float = parameter(0.5, "0 keeps the base's order, and 1 heeds only the mix", 0, 1)
    m: int = parameter(200, "items taken from the base; no list is longer", 1, 10_000)
    base: Method = field(default=EASE(), metadata={"about": "the method to re-rank"})

    def __post_init__(self) -> None:
        if not isinstance(self.base, Method):
            raise NichelibError(f"base must be a method, such as item-knn, not {self.base!r}.")

    def groups(self, popularity: np.ndarray) -> np.ndarray:
        """Items × groups: 1 where the item is in the group."""
        raise NotImplementedError

    def mix(self, block: Block) -> np.ndarray:
        """Users × groups: each group's share of the profile."""
        raise NotImplementedError

    def bonus(self, mix: np.ndarray, taken: np.ndarray, length: int) -> np.ndarray:
        """Users × groups, given each group's count in a list of this length."""
        raise NotImplementedError

    def learn(self, train: Ratings) -> None:
        self.source, self.personal = self.use(self.base), self.base.personal
        self.member, self.length = self.groups(train.popularity), self.m

    def for_length(self, n: int) -> Method:
        """A copy that fills only `n` places. The other candidates follow in the base's order."""
        short = copy(super().for_length(n))
        short.length = n
        return short

    def scores(self, block: Block) -> Scores:
        """Relevance is the base's score, scaled from 0 to 1 over the top m. Place p scores 1/p."""
        items, found, _ = block.top(block.of(self.source), self.m)
        listed = items >= 0
        found = np.nan_to_num(found).astype(float)
        low = found.min(axis=1, keepdims=True, where=listed, initial=found.max(initial=0))
        spread = found[:, :1] - low
        relevance = (found - low) / np.where(spread > 0, spread, 1)
        worth = np.where(listed, (1 - self.lam) * relevance, -np.inf)
        places = self.places(worth, self.member.argmax(axis=1)[items], self.mix(block))
        return as_candidates(items, (1 / places).astype(np.float32), self.train.shape[1])

    def places(self, worth: np.ndarray, group: np.ndarray, mix: np.ndarray) -> np.ndarray:
        """Each candidate's place in its list. `worth` and `group` are users × m, best first.

        All items of a group get the same bonus, so each step only compares the best item left in
        each group. A tie goes to the earlier.
        """
        m, users, groups = worth.shape[1], np.arange(len(mix))[:, None], np.arange(mix.shape[1])
        # A queue of candidates for each user and group, closed by an m that is worth nothing.
        queues = np.full((*mix.shape, m + 1), m, np.int16)
        queues[..., :m] = np.sort(np.where(group[:, None] == groups[:, None], np.arange(m), m))
        worth = np.pad(worth, [(0, 0), (0, 1)], constant_values=-np.inf)
        taken, places = np.zeros(mix.shape, int), np.tile(np.arange(m) + m + 1, (len(mix), 1))
        for length in range(min(m, self.length)):
            first = queues[users, groups, taken]
            total = worth[users, first] + self.lam * self.bonus(mix, taken, length)
            best = total >= total.max(axis=1, keepdims=True) - 1e-12
            choice = np.where(best, first, m).min(axis=1, keepdims=True)
            places[users, choice] = length + 1
            taken += first == choice
        return places


class XQuAD(Reranker):
    """Another method's top m, with a bonus for the head or the tail if the list lacks it."""

    label, grid = "xQuAD", (0, 0.5, 0.8, 0.95, 0.99, 1)

    head: float = parameter(0.8, "share of all links that the short head holds", 0, 1)

    def groups(self, popularity: np.ndarray) -> np.ndarray:
        in_tail = mid_quantiles(popularity, popularity) < 1 - self.head
        return np.column_stack([~in_tail, in_tail]).astype(float)

    def mix(self, block: Block) -> np.ndarray:
        return block.links @ self.member / np.maximum(block.profiles.degrees, 1)[:, None]

    def bonus(self, mix: np.ndarray, taken: np.ndarray, length: int) -> np.ndarray:
        """P(c | u) Π_{i ∈ S} (1 − P(i | c, S)), where P(i | c, S) is group c's share of list S.

        This is the smooth form of Eq. 4 in Abdollahpouri, Burke and Mobasher (2019).

        >>> XQuAD().bonus(np.array([[0.5, 0.5]]), taken=np.array([[1, 1]]), length=2).tolist()
        [[0.125, 0.125]]
        """
        return mix * (1 - taken / max(length, 1)) ** length


class Calibrated(Reranker):
    """Another method's top m, re-ranked to match the profile's mix of head, mid and tail."""

    label, grid = "Calibrated popularity", (0, 0.5, 0.8, 0.9, 0.97, 1)
    lam = 0.9

    def groups(self, popularity: np.ndarray) -> np.ndarray:
        return calibration.groups(popularity)

    def mix(self, block: Block) -> np.ndarray:
        return np.nan_to_num(calibration.profile_mix(block.profiles, self.member))

    def bonus(self, mix: np.ndarray, taken: np.ndarray, length: int) -> np.ndarray:
        """−JS(the profile's mix, the list's with one more of the group): Abdollahpouri et al. 2021.

        >>> Calibrated().bonus(np.array([[1, 0, 0]]), np.zeros((1, 3)), length=0).tolist()
        [[-0.0, -1.0, -1.0]]
        """
        return -calibration.jensen_shannon(
            mix[:, None], (taken[:, None] + np.eye(3)) / (length + 1)
        )
