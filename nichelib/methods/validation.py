"""A training set's validation links, and samples of users, for methods that tune themselves."""

from dataclasses import field, replace
from typing import Any

import numpy as np
import pandas as pd

from nichelib.errors import check_number, unknown
from nichelib.methods.parts import Part
from nichelib.ratings import Ratings
from nichelib.ratings.matrix import Cut
from nichelib.splits import SPLITS, VALIDATION_FRACTIONS, split_validation, usual_cut


def split_parameter() -> Any:
    """The parameter `split` of a method that validates itself."""
    about = "how to validate: auto (as data was cut), liked, links, last or time; or like time@0.2"
    return field(default="auto", metadata={"about": about})


def check_split(split: str) -> None:
    """Refuse a `split` that names no cut."""
    if split != "auto":
        cut_of(split)


def cut_of(split: str) -> Cut:
    """The cut that a `split` names: a kind, and after any @, the share to hold out.

    >>> cut_of("time"), cut_of("last@0.2")
    (Cut(kind='time', fraction=0.1), Cut(kind='last', fraction=0.2))
    """
    kind, _, share = str(split).partition("@")
    if kind not in SPLITS:
        raise unknown("split", split, ("auto", *SPLITS))
    fraction = float(pd.to_numeric(share or VALIDATION_FRACTIONS[0], errors="coerce"))
    check_number(f"The share in split={split}", fraction, *VALIDATION_FRACTIONS)
    return Cut(kind, fraction)


def split_of(train: Ratings) -> str:
    """The `split` that says how validation links are cut from these ratings."""
    kind, fraction = usual_cut(train)
    fraction = float(np.clip(fraction, *VALIDATION_FRACTIONS))
    return kind if fraction == VALIDATION_FRACTIONS[0] else f"{kind}@{fraction:.6g}"


def as_cut(train: Ratings, split: str) -> Ratings:
    """The training set, marked so that validation links are cut from it as `split` says."""
    if split in ("auto", usual_cut(train).kind, split_of(train)):
        return train
    return replace(train, cut=cut_of(split))


class Validation(Part):
    """The training set, cut again. Every method that checks itself shares this one cut.

    Attributes:
        rest: the links to learn from.
        links: the validation links.
        rows: the users who have both, in a random order.
    """

    def learn(self, train: Ratings) -> None:
        self.rest, self.links = split_validation(train)
        has_both = (self.rest.degrees > 0) & (self.links.degrees > 0)
        self.rows = shuffled_rows(has_both)

    def rows_with(self, links: int) -> np.ndarray:
        """The first of `rows`: just enough to have so many validation links, or else all."""
        links_so_far = self.links.degrees[self.rows].cumsum()
        return self.rows[: links_so_far.searchsorted(links) + 1]


def shuffled_rows(wanted: np.ndarray) -> np.ndarray:
    """The rows of the `wanted` users in a random order. If there are none, the first stands in.

    A row's draw does not depend on the other rows, so a few more users change a sample little.
    """
    draw = np.random.default_rng(0).random(len(wanted))
    rows = np.flatnonzero(wanted) if wanted.any() else np.array([0])
    return rows[np.argsort(draw[rows])]
