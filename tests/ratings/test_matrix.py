import io
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_array, csr_array

import nichelib as nl
from nichelib import NichelibError, Ratings


def test_ids_stay_distinct_and_take_one_order():
    data = Ratings.from_links(["40", "NA", "7", "10", "007"], list("aaaaa"))
    assert data.users.tolist() == ["007", "7", "10", "40", "NA"]


def test_a_repeated_pair_is_one_link_whatever_the_row_order():
    for values in ([2, 5], [5, 2]):
        data = Ratings.from_links([1, 1], [9, 9], values, liked_from=4)
        assert data.matrix.data.tolist() == [5] and data.notes[0].endswith(": 1")


def test_a_rating_of_zero_is_a_link():
    data = Ratings.from_links([1, 1], [8, 9], [0, 5], liked_from=4)
    assert data.links.toarray().tolist() == [[1, 1]] and data.liked.toarray().tolist() == [[0, 1]]


def test_the_fingerprint_follows_each_part_of_a_triple():
    variants = [([1], [2], [3]), ([9], [2], [3]), ([1], [9], [3]), ([1], [2], [4])]
    assert len({Ratings.from_links(*triple).fingerprint for triple in variants}) == 4


def test_nothing_that_ratings_hand_out_can_be_changed():
    made = Ratings.from_links(
        [1, 1, 2], [7, 8, 7], [5, 1, 4], [1, 2, 3], liked_from=4, titles={7: "Up"}
    )
    parts = [
        made.select(made.is_liked),
        made.take(np.array([1])),
        made.among(made.users, made.items),
    ]
    for data in (made, *parts):
        matrices = (data.matrix, data.links, data.liked)
        arrays = [getattr(one, name) for one in matrices for name in ("data", "indices", "indptr")]
        arrays += [data.times, data.is_liked, data.degrees, data.popularity, data.items.values]
        assert not any(array.flags.writeable for array in arrays)
        with pytest.raises(TypeError):
            data.titles[7] = "Down"
    assert pickle.loads(pickle.dumps(made)).titles == {7: "Up"}
    frame = made.to_frame()
    frame.loc[0, "rating"] = 2
    assert made.matrix.data[0] == 5


def test_whole_numbers_find_text_ids_and_back_unless_two_fit():
    data = Ratings.from_links(["1", "007", "8", "08"], [5, 5, 6, 6])
    assert data.users[data.rows_of([1, 7.0, "8"])].tolist() == ["1", "007", "8"]
    assert data.columns_of(["6", 5]).tolist() == [1, 0]
    for unclear in (8, "7", 1.5, None):
        with pytest.raises(NichelibError, match="no user"):
            data.rows_of([unclear])


def test_exported_lists_come_back_through_pandas():
    train = nl.load("sample")
    train = replace(train, users=train.users.astype(str), items=train.items.astype(str))
    lists = nl.method("popular").fit(train).recommend(3).to_frame()
    again = nl.Lists.from_frame(pd.read_csv(io.StringIO(lists.to_csv(index=False))), train)
    assert again.to_frame()["item"].equals(lists["item"])


def test_stars_with_no_rule_for_liked_are_kept_everywhere_and_all_liked():
    data = Ratings.from_links([1, 1, 2], ["a", "b", "a"], [5, 2, 4])
    assert data.matrix.data.tolist() == data.to_frame()["rating"].tolist() == [5, 2, 4]
    assert data.is_liked.all() and nl.load(data.to_frame()).fingerprint == data.fingerprint


@pytest.mark.parametrize("seed", range(5))
def test_a_core_is_what_dropping_one_link_at_a_time_leaves(seed):
    data, k = nl.ratings.generate(40, 60, 500, seed=seed), 3 + seed
    data = replace(data, times=np.arange(data.n_links) * 86_400.0)
    frame = data.to_frame()
    while len(short := frame[degree(frame, "user").lt(k) | degree(frame, "item").lt(k)]):
        frame = frame.drop(short.index[0])
    core = data.core(k)
    assert 0 < core.n_links < data.n_links
    assert core.to_frame().values.tolist() == frame.values.tolist()
    assert min(core.degrees.min(), core.popularity.min()) >= k


def degree(frame, role):
    return frame.groupby(role)[role].transform("size")


@pytest.mark.parametrize("k, message", [(500, "500-core of sample is empty"), (0, "k must be")])
def test_a_core_that_leaves_nothing_is_refused(k, message):
    with pytest.raises(NichelibError, match=message):
        nl.load("sample").core(k)


def test_ids_that_differ_only_in_type_are_noted_and_take_one_order():
    for users in ([7, "7"], ["7", 7]):
        data = Ratings.from_links(users, ["a", "a"])
        assert data.users.tolist() == [7, "7"] and "only in type" in data.notes[0]


def test_a_matrix_stored_by_columns_is_not_transposed():
    data = Ratings(csc_array([[0, 1], [0, 0]]), pd.RangeIndex(2), pd.RangeIndex(2))
    assert data.to_frame().values.tolist() == [[0, 1]]


def test_parts_that_do_not_fit_each_other_are_refused():
    one = pd.RangeIndex(1)
    for matrix in (csr_array([[1, 1]]), csr_array(([1], [5], [0, 1]), shape=(1, 1))):
        with pytest.raises(NichelibError, match="must fit"):
            Ratings(matrix, one, one)
    with pytest.raises(NichelibError, match="one per link"):
        Ratings.from_links([1, 2], [1, 2], [3, 4, 5])
    with pytest.raises(NichelibError, match="one flag"):
        Ratings.from_links([1, 2], [1, 2]).select([True])
