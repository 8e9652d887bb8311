"""Times, in the spellings that people save, come back as the seconds that they mean."""

import numpy as np
import pandas as pd
import pytest

import nichelib as nl

MOMENTS = pd.to_datetime(["2024-02-01 09:05", "2023-11-23 21:30", "2024-01-02 00:00"])
SECONDS = [1706778300, 1700775000, 1704153600]
MIDNIGHTS = [at - at % 86_400 for at in SECONDS]


def table(times, name="date"):
    return pd.DataFrame({"user": "u", "item": list("abc"), "rating": [5, 4, 1], name: times})


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y-%m-%d %H:%M:%S UTC",
        "%Y/%m/%d %H:%M",
        "%d/%m/%Y",
        "%m/%d/%Y %I:%M %p",
        "%m/%d/%y",
        "%d.%m.%Y, %H:%M",
        "%d-%m-%Y",
        "%m %d, %Y",
        "%d %b %Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%Y%m%d",
        "%Y%m%d%H%M%S",
    ],
)
def test_each_spelling_of_a_date_is_read(read, form):
    frame = table(MOMENTS.strftime(form))
    for data in (
        read(frame.to_csv()),
        read(frame.to_csv(index=False, header=False)),
        nl.load(frame),
    ):
        assert data.times.tolist() == (SECONDS if "%M" in form else MIDNIGHTS)


@pytest.mark.parametrize(
    "times",
    [
        *(np.array(SECONDS) * unit for unit in (1, 1.0, 10**3, 10**6, 10**9)),
        np.array(SECONDS) / 86_400 + 25_569,
        [f"{at:,}" for at in SECONDS],
        MOMENTS,
        MOMENTS.tz_localize("UTC").tz_convert("Asia/Tokyo"),
    ],
)
def test_counts_of_any_unit_and_datetimes_are_read(read, times):
    frame = table(times)
    for data in (nl.load(frame), read(frame.to_csv(index=False)), read(frame.to_parquet())):
        assert data.times == pytest.approx(SECONDS, abs=0.01)
        assert "dated 2023-11-23 to 2024-02-01" in repr(data)


@pytest.mark.parametrize(
    ("times", "name", "kept"),
    [
        (MOMENTS, "gesehen", True),
        (SECONDS, "created_at", True),
        (SECONDS, "watched_at", True),
        (MOMENTS, "played_at", True),
        ([3, 1, 2], "timestamp", True),
        (MOMENTS, "release_date", False),
        (SECONDS, "order_id", False),
        ([3, 1, 2], "time", True),
        ([0, 0, 0], "timestamp", False),
        ([None] * 3, "timestamp", False),
    ],
)
def test_only_a_column_that_says_when_is_the_time(times, name, kept):
    assert (nl.load(table(times, name)).times is not None) == kept


def test_any_column_can_be_named_as_the_time():
    assert nl.load(table([3, 1, 2], "step"), time="step").times.tolist() == [3, 1, 2]


def test_two_digit_years_with_dashes_may_come_first():
    frame = table(MOMENTS.strftime("%y-%m-%d"))
    with pytest.raises(nl.NichelibError, match="--date-order ymd"):
        nl.load(frame)
    assert nl.load(frame, date_order="ymd").times.tolist() == MIDNIGHTS


def test_repeated_pairs_merge_as_a_plain_loop_does():
    users, items, values, times = np.random.default_rng(0).integers(1, 6, (4, 60))
    rows = list(zip(users, items, times, values, strict=True))
    later = {(user, item): (value, time) for user, item, time, value in sorted(rows)}
    data = nl.Ratings.from_links(users, items, values, times, liked_from=4)
    assert list(zip(data.matrix.data, data.times, strict=True)) == list(later.values())
    first = {(user, item): time for user, item, time, _ in sorted(rows, reverse=True)}
    assert (
        nl.Ratings.from_links(users, items, times=times).times.tolist() == [*first.values()][::-1]
    )
    with pytest.raises(nl.NichelibError, match="every time"):
        nl.Ratings.from_links([1, 2], [1, 2], times=[5, None])
