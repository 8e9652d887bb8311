from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import nichelib as nl
from nichelib.ratings.matrix import Cut
from nichelib.splits import split_validation


@pytest.mark.parametrize("split", [nl.split_links, nl.split_liked])
def test_a_split_is_a_seeded_partition_with_all_ids(split):
    data = nl.load("sample")
    train, test = split(data, seed=3)
    assert train.links.multiply(test.links).nnz == 0
    assert (train.matrix + test.matrix != data.matrix).nnz == 0
    assert train.users.equals(data.users) and test.items.equals(data.items)
    shuffled = nl.load(data.to_frame().sample(frac=1, random_state=0))
    assert split(shuffled, seed=3)[1].to_frame().equals(test.to_frame())
    assert split(data, seed=4)[1].fingerprint != test.fingerprint


def test_the_liked_split_takes_a_tenth_of_the_profile_from_the_liked_items():
    data = nl.load("sample")
    test = nl.split_liked(data)[1]
    assert test.matrix.data.min() >= 4
    liked = (data.matrix.toarray() >= 4).sum(axis=1)
    assert (test.degrees == np.minimum((data.degrees + 5) // 10, liked)).all()


def test_each_liked_item_is_as_likely_to_be_held_out():
    users, items = np.divmod(np.arange(40_000), 10)
    data = nl.Ratings.from_links(users, items, np.where(items < 4, 5, 1), liked_from=4)
    assert nl.split_liked(data)[1].popularity == pytest.approx([1000] * 4 + [0] * 6, rel=0.1)


def test_a_given_split_keeps_each_side_s_links_among_all_ids():
    columns = ["user", "item", "rating"]
    early = pd.DataFrame([[9, "b", 0], [10, "a", 5], [9, "a", 4]], columns=columns)
    late = pd.DataFrame([[10, "c", 5], [9, "b", 4], [2, "a", 0]], columns=columns)
    train, test = nl.split_given(nl.load(early), nl.load(late))
    assert train.users.tolist() == test.users.tolist() == [2, 9, 10]
    assert train.to_frame().values.tolist() == [[9, "a", 4], [9, "b", 0], [10, "a", 5]]
    assert test.to_frame().values.tolist() == [[10, "c", 5]]
    assert "as they are not liked: 1" in repr(test)
    assert "in the training set: 1" in repr(test)
    with pytest.raises(nl.NichelibError, match="share no user"):
        nl.split_given(train, nl.load(late.astype({"user": str})))
    with pytest.raises(nl.NichelibError, match="Every test link"):
        nl.split_given(train, nl.load(early))
    with pytest.raises(nl.NichelibError, match="split_given"):
        nl.load(early).select(early["item"] == "a")


def test_lists_are_not_scored_on_links_that_they_were_fitted_on():
    data = nl.load("sample")
    (train, test), other = nl.split_liked(data, seed=0), nl.split_liked(data, seed=1)[1]
    assert nl.evaluate(nl.method("sr").fit(train).recommend(), train, test)["precision"] > 0
    for fitted_on, scored_on in ((data, test), (train, other), (train, data), (train, train)):
        with pytest.raises(nl.NichelibError, match="shares links"):
            nl.evaluate(nl.method("sr").fit(fitted_on).recommend(), train, scored_on)


def test_a_user_who_is_named_twice_counts_once():
    train, test = nl.split_liked(nl.load("sample"))
    model, users = nl.method("sr").fit(train), test.to_frame()["user"]
    assert (
        model.recommend(users=users)
        .to_frame()
        .equals(model.recommend(users=users.unique()).to_frame())
    )


@pytest.mark.parametrize(
    "options", [{"fraction": 0}, {"fraction": 1}, {"fraction": 20}, {"seed": -1}, {"seed": None}]
)
def test_values_out_of_range_are_refused(options):
    with pytest.raises(nl.NichelibError, match=next(iter(options))):
        nl.split_links(nl.load("sample"), **options)


def diary(rows):
    """Ratings from "user item rating time" rows."""
    users, items, stars, times = zip(*map(str.split, rows.split(",")), strict=True)
    return nl.Ratings.from_links(
        users, items, np.float32(stars), times=np.float64(times), liked_from=4
    )


def pairs(ratings):
    return " ".join(ratings.to_frame()[["user", "item"]].sum(axis=1))


DIARY = "u a 5 1, u b 2 7, u c 4 6, u d 5 2, u e 3 3, v a 4 4, v c 5 5, v e 1 0, w b 5 8"


def test_the_last_split_cuts_each_user_s_latest_links_and_tests_the_liked_ones():
    # u gives up 0.4 × 5 = 2 links, b and c, but did not like b. v gives up 1.2, and w 0.4.
    train, test = nl.split_last(diary(DIARY), 0.4)
    assert (pairs(train), pairs(test)) == ("ua ud ue va ve wb", "uc vc")
    assert train.cut == ("last", 0.4) and train.times.tolist() == [1, 2, 3, 4, 0, 8]


def test_the_time_split_cuts_everyone_at_one_date():
    # 0.4 × 9 links rounds down to 3: those at times 6, 7 and 8. u did not like b.
    train, test = nl.split_time(diary(DIARY), 0.4)
    assert (pairs(train), pairs(test)) == ("ua ud ue va vc ve", "uc wb")
    assert train.cut == ("time", 0.4) and train.users.tolist() == ["u", "v", "w"]


def test_the_seed_orders_a_user_s_links_of_the_same_time_and_no_others():
    data = diary("u a 5 1, u b 5 2, u c 5 2, u d 5 3")
    assert {pairs(nl.split_last(data, 0.5, seed)[1]) for seed in range(20)} == {"ub ud", "uc ud"}


@pytest.mark.parametrize(
    "fraction, held", [(0.05, "ue"), (0.25, "ue"), (0.7, "ub uc ud ue"), (0.99, "ub uc ud ue")]
)
def test_the_day_of_a_cut_at_one_date_stays_on_one_side(fraction, held):
    data = diary("u a 5 1, u b 5 2, u c 5 2, u d 5 2, u e 5 3")
    assert {pairs(nl.split_time(data, fraction, seed)[1]) for seed in range(5)} == {held}


def test_a_given_split_tests_what_the_last_split_does():
    data = diary(DIARY)
    train, test = nl.split_last(data, 0.4)
    given = nl.split_given(train, diary("u b 2 7, u c 4 6, v c 5 5"))[1]
    assert pairs(given) == pairs(test)
    with pytest.raises(nl.NichelibError, match="No test link is liked"):
        nl.split_given(train, diary("u b 2 7"))


@pytest.mark.parametrize("split", [nl.split_last, nl.split_time])
def test_a_cut_in_time_needs_times(split):
    with pytest.raises(nl.NichelibError, match="has no times"):
        split(nl.load("sample"))


@pytest.mark.parametrize(
    "test, kind",
    [
        ("u c 5 9, v b 2 8", "time"),
        ("u c 5 3, v b 5 8", "last"),
        ("u c 5 0, v b 4 8", "liked"),
        ("u c 5 0, v b 2 8", "liked"),
    ],
)
def test_a_given_split_notes_how_it_was_cut(test, kind):
    train = nl.split_given(diary("u a 5 1, u b 1 2, v a 4 5, v c 3 6"), diary(test))[0]
    assert train.cut == (kind, 2 / 6)


@pytest.mark.parametrize("kind", ["last", "time", "liked"])
def test_validation_links_are_cut_as_the_training_set_was(kind):
    users, items = [1] * 10 + [2], list("abcdefghijj")
    data = nl.Ratings.from_links(users, items, [1] * 9 + [5, 1], [*range(10), 0], liked_from=4)
    rest, validation = split_validation(replace(data, cut=Cut(kind, 0.1)))
    assert rest.n_links == 10 and rest.cut.kind == kind
    assert validation.to_frame()[["user", "item"]].values.tolist() == [[1, "j"]]


def test_validation_takes_links_from_short_profiles_and_none_to_an_item_that_nobody_else_has():
    items = ["a", "b"] * 20 + ["b", "a"] * 20 + ["a", "unique"]
    data = nl.Ratings.from_links(np.arange(82) // 2, items, times=range(82))
    rest, validation = split_validation(data)
    assert rest.n_links == 41 and validation.popularity.tolist() == [20, 20, 0]
