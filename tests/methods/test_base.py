"""Parameters, new profiles, exclusions and the two impersonal baselines."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import norm

import nichelib as nl
from nichelib.methods.popular import DAY
from nichelib.methods.sr import SR


def listed(lists):
    return lists.to_frame().groupby("user")["item"].agg(list).to_dict()


def test_a_plain_attribute_in_a_subclass_is_the_parameter_s_default(small):
    class Five(SR):
        k = 5

    five, twenty = (nl.method("sr", k=k).fit(small[0]).recommend().items for k in (5, 20))
    assert (Five().fit(small[0]).recommend().items == five).all() and (five != twenty).any()
    assert Five(k=7).k == 7
    with pytest.raises(nl.NichelibError, match="k must be a whole number"):
        Five(k=0)


def test_a_parameter_set_after_fitting_needs_another_fit(small):
    model = nl.method("sr").fit(small[0])
    model.k = 5
    with pytest.raises(nl.NichelibError, match="after changing a parameter"):
        model.recommend()
    expected = nl.method("sr:k=5").fit(small[0]).recommend().items
    assert (model.fit(small[0]).recommend().items == expected).all()


class Given(nl.Method):
    table: object = None

    def scores(self, block):
        return self.table


@pytest.mark.parametrize("indices", [[2, 2, 2, 4], [2, 4, 2, 0, 2, 0, 0]])
def test_repeated_sparse_scores_are_summed(indices):
    values = [{2: 1, 4: 0.5, 0: 9}[index] for index in indices]
    table = csr_array((values, indices, [0, len(indices)]), shape=(1, 5))
    lists = Given(table).fit(nl.load(csr_array([[1, 0, 0, 0, 0]]))).recommend(4)
    assert lists.items.tolist() == [[2, 4, -1, -1]] and lists.scores[0, :2].tolist() == [3, 0.5]


def test_any_object_takes_a_discount():
    train = nl.load(csr_array([[1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 1, 0], [0, 1, 1]]))
    model = nl.method(Given(np.array([[0, 4, 3]])), discount=0.5).fit(train)
    assert model.recommend(2, users=[0]).scores.tolist() == [[3, 2]]


def test_a_rank_discount_divides_the_normal_scores_of_the_places():
    train = nl.load(csr_array([[1, 0, 0, 0, 0], *[[0, 1, 0, 0, 0]] * 4, [0, 0, 1, 1, 1]]))
    model = nl.method(Given(np.array([[9, -1, -50, -70, -80]])), rank_discount=1).fit(train)
    lists = model.recommend(2, users=[0])
    assert lists.items.tolist() == [[2, 1]]
    assert lists.scores[0] == pytest.approx([norm.ppf(4 / 6), norm.ppf(5 / 6) / 4])
    with pytest.raises(nl.NichelibError, match="not both"):
        nl.method("ease:discount=1,rank_discount=1")


@pytest.fixture
def shop():
    users, items = list("aaabbcd"), ["1", "2", "3", "1", "2", "1", "4"]
    return nl.Ratings.from_links(users, items, [5, 4, 2, 5, 4, 3, 5], liked_from=4)


@pytest.mark.parametrize(
    "profiles",
    [
        {"new": ["2", "unheard of"]},
        {"new": [2]},
        pd.DataFrame({"user": ["new"], "item": [2]}),
        pd.DataFrame({"user": ["new"], "item": ["2"], "rating": [1]}),
        pd.DataFrame({"user": ["new"], "item": ["2"], "timestamp": [1_500_000_000]}),
    ],
)
def test_a_new_profile_comes_in_any_form(shop, profiles):
    model = nl.method("item-knn").fit(shop)
    assert listed(model.recommend(profiles=profiles)) == {"new": ["1", "3"]}


def test_a_matrix_of_profiles_has_the_training_set_s_columns():
    train = nl.load("sample")
    model = nl.method("ease").fit(train)
    assert (model.recommend(profiles=train.links).items == model.recommend().items).all()
    with pytest.raises(nl.NichelibError, match="800 columns, not 799"):
        model.recommend(profiles=train.links[:, 1:])


def test_a_profile_with_no_known_item_is_named(shop):
    model = nl.method("ease").fit(shop)
    with pytest.raises(nl.NichelibError, match="profile of 'new'"):
        model.recommend(profiles={"new": ["x"]})
    with pytest.warns(UserWarning, match="profile of 'lost'"):
        assert list(listed(model.recommend(profiles={"lost": ["x"], "new": ["1"]}))) == ["new"]


def test_items_are_excluded_by_their_spelling_and_a_useless_list_is_refused(shop):
    model = nl.method("popular").fit(shop)
    assert listed(model.recommend(2, "d", exclude=[1, 99])) == {"d": ["2", "3"]}
    with pytest.raises(nl.NichelibError, match="No item to exclude"):
        model.recommend(exclude=["one"])


def test_trending_counts_the_last_week_before_each_user_s_cut():
    users, items = list("abcdefg"), list("xxxyyzw")
    days = np.array([1, 2, 3, 20, 21, 22, 4])
    train = nl.Ratings.from_links(users, items, times=days * DAY)
    assert listed(nl.method("popular").fit(train).recommend(3, "g")) == {"g": ["x", "y", "z"]}
    assert listed(nl.method("trending").fit(train).recommend(3, "g")) == {"g": ["y", "z", "x"]}
    own_cuts = replace(train, cut=nl.ratings.matrix.Cut("last", 0.1))
    assert listed(nl.method("trending").fit(own_cuts).recommend(1, "g")) == {"g": ["x"]}
    with pytest.raises(nl.NichelibError, match="needs times"):
        nl.method("trending").fit(replace(train, times=None))
