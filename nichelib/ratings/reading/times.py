"""Times. A column has one format: the one under which most cells are believable dates."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from nichelib.ratings.matrix import seconds
from nichelib.ratings.reading.options import CHOICES
from nichelib.ratings.reading.questions import Answer, Question
from nichelib.ratings.reading.values import Column, is_most, numbers, text

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
WEEKDAY = "(mon|tue|wed|thu|fri|sat|sun)[a-z]*"
DAY = r"\d{4}[-/. ]+\d\d?[-/. ]+\d\d?|\d\d?[-/. ]+\d\d?[-/., ]+(\d\d|\d{4})"
DATE = rf"({DAY})([T ,.].*)?|({WEEKDAY},? )?(\d+\w*[-/. ]+)?{MONTH}[-/., ]+\d.*"
SPACE = "[ \xa0\u202f]"  # Some systems put a narrow one before PM.
CLOCK = rf"\d\d?:\d\d(:\d\d(\.\d+)?)?({SPACE}?[AaPp][Mm])?( ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?))?"
LARGE = 1e7  #: below 20240131 and any recent count of seconds, above any rating

# Believable times, in seconds since 1970. A year that is written in full may be earlier or later.
FIRST = pd.Timestamp("1980").timestamp()  #: 202401312105 is in 1976, if it counts milliseconds
YEAR = 366 * 86_400
FULL_YEARS = pd.Timestamp("1900").timestamp(), pd.Timestamp("2100").timestamp()
SPREADSHEET_1970 = 25_569  #: the number of that year's first day in a spreadsheet
#: For each length of a date with no punctuation: the form of its year, and of its time of day.
COMPACT = {6: ("y", ""), 8: ("Y", ""), 10: ("Y", "%H"), 12: ("Y", "%H%M"), 14: ("Y", "%H%M%S")}
NO_TIMES = Answer("If you do not need the times, give", {"time": "none"})
Readings = dict[
    str, np.ndarray
]  #: by format, each value as a time, or NaN if it is no believable one


def holds_dates(column: Column) -> bool:
    """Whether most cells are written as dates."""
    is_date = plain_spaces(column.sample).str.fullmatch(DATE, case=False)
    return column.cells.dtype.kind == "M" or is_most(is_date)


def holds_times(column: Column) -> bool:
    """Whether most cells are dates, or numbers as large as times are."""
    return holds_dates(column) or is_most(numbers(column.sample) >= LARGE)


def holds_clocks(column: Column) -> bool:
    """Whether most cells are times of day."""
    return is_most(plain_spaces(column.sample).str.fullmatch(CLOCK))


def plain_spaces(cells: pd.Series) -> pd.Series:
    return cells.str.replace(SPACE, " ", regex=True).str.strip()


def read_times(column: Column, order: str | None) -> np.ndarray:
    """The cells as seconds since 1970, or NaN. Small numbers that are no dates give an order."""
    if column.cells.dtype.kind == "M":
        return seconds(column.cells)
    if holds_dates(column):
        return read_dates(column, order)
    counts = column.numbers
    times = best(count_readings(counts) | compact_readings(counts), column, order)
    if np.isfinite(times).all():
        return times
    is_an_order = not is_most(np.isfinite(times)) and is_most(np.abs(counts) < FIRST)
    return np.where(np.abs(counts) < FIRST, counts, np.nan) if is_an_order else times


def best(readings: Readings, column: Column, order: str | None) -> np.ndarray:
    """The reading that fits the most cells. If several do and they differ, it is a question.

    Only readings in the `order` that is given count, unless none of those fits any cell.
    """
    fitted = {form: np.isfinite(times).sum() for form, times in readings.items()}
    fitted = {
        form: count for form, count in fitted.items() if count and form[:3] == order
    } or fitted
    forms = [form for form in fitted if fitted[form] == max(fitted.values())]
    first = readings[forms[0]]
    differs = [~np.isclose(readings[form], first, 0, 0.5, equal_nan=True) for form in forms[1:]]
    if np.any(differs) and is_most(np.isfinite(first)):
        at = np.any(differs, axis=0).argmax()
        choices = []
        for form in (form for form in forms if form[:3] in CHOICES["date_order"]):
            meant = pd.Timestamp(np.nan_to_num(readings[form][at]), unit="s")
            choices.append(Answer(f"If it is {meant:%d %B %Y}, give", {"date_order": form[:3]}))
        cells = text(column.cells.iloc[[at]])
        where = f"{cells.index.name} {cells.index[0]}"
        raise Question(f"{where}: {cells.iloc[0]!r} could be several dates.", *choices, NO_TIMES)
    return first


def believable(times: np.ndarray, has_full_year: bool = False) -> np.ndarray:
    """The times, with NaN for any that is not in believable years."""
    first, last = FULL_YEARS if has_full_year else (FIRST, pd.Timestamp.now().timestamp() + YEAR)
    return np.where((first <= times) & (times <= last), times, np.nan)


def count_readings(counts: np.ndarray) -> Readings:
    """As a count of some unit since 1970, or of days as a spreadsheet has them."""
    units = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
    readings = {unit: believable(counts / per_second) for unit, per_second in units.items()}
    with np.errstate(over="ignore"):
        return readings | {"days": believable((counts - SPREADSHEET_1970) * 86_400)}


def compact_readings(counts: np.ndarray) -> Readings:
    """As dates with no punctuation, such as 20240131. A number may have lost its leading 0."""
    some = counts[:: len(counts) // 100 + 1]  # Parsing is slow, so a few values must fit first.
    some = some[(some > 0) & (some < 10.0 ** max(COMPACT))]
    digits = len(str(int(np.median(some)))) if len(some) else 0
    width = digits + digits % 2
    if width not in COMPACT:
        return {}
    (year, clock), readings = COMPACT[width], {}

    def read(values: np.ndarray, one: str) -> np.ndarray:
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        words = text(pd.Series(distinct)).str.zfill(width)
        form = "%{}%{}%{}".format(*one.replace("y", year)) + clock
        return believable(parse(words.where(words.str.len() == width), form), year == "Y")[codes]

    for one in CHOICES["date_order"]:
        if is_most(np.isfinite(read(some, one))):
            readings[one] = read(counts, one)
    return readings


def parse(words: pd.Series, form: str) -> np.ndarray:
    """A time with no zone is taken as UTC."""
    return seconds(pd.to_datetime(words, format=form, utc=True, errors="coerce"))


def read_dates(column: Column, order: str | None) -> np.ndarray:
    """Dates with punctuation, and with or without a time of day."""
    cells = text(column.cells)
    with suppress(ValueError):  # Most columns are plain ISO 8601, and this is many times faster.
        zone = "UTC" if cells.iloc[0].endswith("Z") else None
        microseconds = pa.array(cells).cast(pa.timestamp("us", zone)).cast(pa.int64())
        return believable(np.asarray(microseconds) / 1e6, has_full_year=True)
    # Taken apart, the days and the times of day are few, and each is parsed only once.
    clock_codes, ends = pd.factorize(cells.str.replace(f"^[^:]*({SPACE}|T)", "", regex=True))
    clocks = plain_spaces(pd.Series(ends)).str.replace(f"^({CLOCK})?.*", r"\1", regex=True)
    day_codes, days = pd.factorize(cells.str.replace(f"T?{CLOCK}", "", regex=True))
    of_days = day_readings(pd.Series(days), order)
    readings = {
        form: times[day_codes] for form, times in of_days.items() if np.isfinite(times).any()
    }
    readings = readings or {"none": np.full(len(cells), np.nan)}
    return best(readings, column, order) + parse("1970-01-01 " + clocks, "mixed")[clock_codes]


def day_readings(days: pd.Series, order: str | None) -> Readings:
    """As a day, a month and a year in each order, with the month by number or by name.

    >>> readings = day_readings(pd.Series(["Thu, 1st February 2024", "24/01/31"]), None)
    >>> [(form, times.tolist()) for form, times in readings.items() if form == "dmy %d %b %Y"]
    [('dmy %d %b %Y', [1706745600.0, nan])]
    """
    days = plain_spaces(days).str.lower().str.replace(rf"^{WEEKDAY}", "", regex=True)
    days = days.str.replace(r"(\d)(st|nd|rd|th)\b", r"\1", regex=True)
    days = days.str.replace(MONTH, r"\1", regex=True)
    days = days.str.replace(r"[-/., ]+", " ", regex=True).str.strip()
    readings = {}
    for one in CHOICES["date_order"]:
        for month, year in ("mY", "my", "bY", "by"):
            form = "%{} %{} %{}".format(*one.replace("m", month).replace("y", year))
            if form != "%y %b %d" or order == "ymd":  # By custom, 05-Jan-24 has its year last.
                readings[f"{one} {form}"] = believable(parse(days, form), year == "Y")
    return readings
