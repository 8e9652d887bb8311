"""A column, and what its cells say: words, numbers, or yes and no. What cannot be read is NaN."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

NUMBER = r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?"
THOUSANDS = "[1-9][0-9]{0,2}([,. \xa0\u202f][0-9]{3})"
YES = "true|yes|y|t|(thumbs?.?)?up|liked?|positive|recommended"
NO = "false|no|n|f|(thumbs?.?)?down|disliked?|negative|not.?recommended"
TOP = 5000  #: so many rows mostly show that a column varies, and save looking at the rest
SAMPLE = 1000  #: so many cells, from top to bottom, show what kind of column it is


class Column:
    """One column of a table. What is found out about it is kept, as it may be read many times.

    Attributes:
        cells: its cells, indexed by their line or row.
        name: its heading or, if it has none, its number.
        number: its place in the table, from 1.
    """

    def __init__(self, cells: pd.Series, name: str | int, number: int = 0) -> None:
        self.cells, self.name, self.number = cells, name, number

    def __repr__(self) -> str:
        return repr(self.name)

    @cached_property
    def factors(self) -> tuple[np.ndarray, pd.Series]:
        """Each cell's place among the different values, and those values."""
        try:
            codes, distinct = pd.factorize(self.cells, use_na_sentinel=False)
        except (TypeError, NotImplementedError):  # A list cannot be looked up, but its text can.
            codes, distinct = pd.factorize(text(self.cells))
        return codes, pd.Series(distinct)

    @property
    def codes(self) -> np.ndarray:
        return self.factors[0]

    @cached_property
    def words(self) -> pd.Series:
        """The different values, as text."""
        return text(self.factors[1])

    @cached_property
    def sample(self) -> pd.Series:
        """Some of the filled cells, as text."""
        step = len(self.cells) // SAMPLE | 1  # An odd step sees both kinds of alternating rows.
        cells = text(self.cells.iloc[::step])
        return cells[cells != ""] if (cells != "").any() else self.words[self.words != ""][:SAMPLE]

    @cached_property
    def numbers(self) -> np.ndarray:
        """The cells as numbers."""
        return numbers(self.cells)

    @property
    def is_filled(self) -> bool:
        return bool(len(self.sample))

    @property
    def is_unique(self) -> bool:
        return len(self.words) == len(self.cells)

    @property
    def is_mostly_numbers(self) -> bool:
        return is_most(np.isfinite(numbers(self.sample)))

    def examples(self) -> str:
        """A few of its values."""
        return ", ".join(repr(word[:24]) for word in self.sample.unique()[:3])

    def spelt(self, pattern: str) -> np.ndarray:
        """For each of the `words`, whether it fits the pattern in any case."""
        return self.words.str.fullmatch(pattern, case=False).to_numpy(bool)

    def belongs_to(self, ids: "Column") -> bool:
        """Whether it is a fact about each of these ids: some repeat, and it never varies in one."""
        top = pd.DataFrame({"id": text(ids.cells.iloc[:TOP]), "value": text(self.cells.iloc[:TOP])})
        if top.drop_duplicates()["id"].duplicated().any():
            return False
        one_of_each = np.zeros(len(ids.words), self.codes.dtype)
        one_of_each[ids.codes] = self.codes
        return not ids.is_unique and bool((one_of_each[ids.codes] == self.codes).all())


def is_most(flags: Any) -> bool:
    """Whether more than half are true."""
    return bool(2 * np.sum(flags) > len(flags))


def text(cells: pd.Series) -> pd.Series:
    """The cells as text, and "" for those that are missing. A whole float has no decimals.

    >>> text(pd.Series([7.0, 2.5, None])).tolist()
    ['7', '2.5', '']
    """
    if cells.dtype == "str":
        return cells.fillna("") if cells.hasnans else cells
    words = cells.astype(str).fillna("")
    if cells.dtype.kind in "iubM":
        return words
    is_float = cells.astype(object).map(pd.api.types.is_float).astype(bool)
    return words.mask(is_float, words.str.removesuffix(".0"))


def numbers(cells: pd.Series, counts: bool = False) -> np.ndarray:
    """The cells as numbers. "3,5" is 3.5, and "1,234" is 1234 as a count but otherwise unclear."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(float, na_value=np.nan)
    with suppress(ValueError):  # Most columns are plain, and this is many times faster.
        if cells.dtype == "str" and not counts:
            return cells.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    column = Column(cells, "")
    words = column.words.str.strip()
    is_grouped = words.str.fullmatch(THOUSANDS + ("+" if counts else "{2,}"))
    words = words.mask(is_grouped, words.str.replace(r"\D", "", regex=True))
    words = words.mask(words.str.fullmatch(r"[1-9]\d{0,2},\d{3}"), "")
    words = words.where(words.str.fullmatch(NUMBER)).str.replace(",", ".").str.lstrip("+")
    return words.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)[column.codes]


def answers(column: Column) -> np.ndarray:
    """For each cell, 1 for a word such as "true" or "up", and 0 for "false" or "down"."""
    yes, no = (column.spelt(rf"\s*({words})\s*") for words in (YES, NO))
    return np.select([yes, no], [1, 0], np.nan)[column.codes]
