"""How widely the lists spread. Each metric takes `counts`: how many lists hold each item."""

import numpy as np


def hamming(counts: np.ndarray, lists: int, n: int) -> float:
    """1 − common items / n, averaged over all pairs of lists (Zeng, Eq. 13).

    An item in c lists is common to c(c − 1) ordered pairs, so no pair has to be visited.

    >>> hamming(np.array([3, 1, 1, 1]), lists=3, n=2)
    0.5
    """
    pairs = lists * (lists - 1)
    return float(1 - np.sum(counts * (counts - 1.0)) / pairs / n) if pairs else np.nan


def coverage(counts: np.ndarray) -> float:
    """The share of the catalogue that is in some list.

    >>> coverage(np.array([3, 2, 1, 0]))
    0.75
    """
    return float(np.mean(counts > 0))


def largest_share(counts: np.ndarray, lists: int) -> float:
    """The share of the lists that hold the most listed of these items.

    >>> largest_share(np.array([3, 2, 0]), lists=4)
    0.75
    """
    return float(counts.max(initial=0) / lists) if lists else np.nan


def novelty(counts: np.ndarray, popularity: np.ndarray, users: int) -> float:
    """−log2 of the share of users who have the item, averaged over all places, in bits.

    An item that nobody has counts as had by one.

    >>> novelty(np.array([3, 3]), popularity=np.array([4, 1]), users=8)
    2.0
    """
    bits = np.log2(users / np.maximum(popularity, 1))
    return float(np.average(bits, weights=counts)) if counts.any() else np.nan


def entropy(counts: np.ndarray) -> float:
    """Shannon's entropy of the items' shares of all places, in bits.

    >>> entropy(np.array([2, 1, 1, 0]))
    1.5
    """
    shares = counts[counts > 0] / counts.sum()
    return float(shares @ np.log2(1 / shares)) if counts.any() else np.nan
