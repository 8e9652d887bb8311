"""What every method promises."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import nichelib as nl
from nichelib._engine import resources
from nichelib.errors import TooLarge
from nichelib.methods import METHODS, similarity
from nichelib.ratings import generate

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::nichelib.methods.balanced.TargetMissed"
)


@pytest.fixture(scope="module")
def small(small):
    """The usual split, with times, which `trending` needs."""
    times = np.random.default_rng(0).integers(30 * 86_400, size=small[0].n_links)
    return replace(small[0], times=times), small[1]


every_method = pytest.mark.parametrize("name", [*METHODS, "sr:discount=0.5"])


@every_method
def test_lists_hold_unseen_items_once_in_order(name, small):
    train, before = small[0], small[0].matrix.copy()
    frame = nl.method(name).fit(train).recommend(n=12).to_frame()
    assert list(frame) == ["user", "rank", "item", "score"]
    assert frame["user"].nunique() == train.shape[0] and frame["rank"].max() == 12
    assert frame.merge(train.to_frame(), on=["user", "item"]).empty
    assert not frame.duplicated(["user", "item"]).any() and np.isfinite(frame["score"]).all()
    columns = train.columns_of(frame["item"])
    order = np.lexsort((columns, -frame["score"], train.rows_of(frame["user"])))
    assert (order == np.arange(len(frame))).all()
    assert (train.matrix != before).nnz == 0


@every_method
def test_lists_depend_on_nothing_but_the_ratings(name, small, monkeypatch):
    train, test = small
    model = nl.method(name).fit(train)
    full, scores = model.recommend(10).items, model.recommend(10).scores
    assert (model.recommend(10, train.users[[90, 3]]).items == full[[90, 3]]).all()
    assert (model.recommend(10, probe=test).items == full).all()
    assert (pickle.loads(pickle.dumps(model)).recommend(10).items == full).all()
    beside = nl.fit_all([nl.method("iip"), nl.method(name), nl.method("kld")], train)
    assert (nl.recommend_all(beside, 10)[1].items == full).all()
    monkeypatch.setattr(resources, "BLOCK_ROWS", 7)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    again = nl.method(name).fit(train).recommend(10)
    if name == "spectral":  # A dense product rounds by its size, which reorders equal items.
        np.testing.assert_allclose(again.scores, scores, atol=1e-6)
    else:
        assert (again.items == full).all()


@every_method
@pytest.mark.parametrize(
    "rows",
    [
        [[5, 4, 0, 0], [0, 5, 1, 0], [4, 0, 0, 0], [0, 0, 0, 0]],
        [[5, 5], [5, 5]],
        [[1, 0], [0, 2]],
        [[4]],
    ],
)
@pytest.mark.filterwarnings("ignore::nichelib.methods.balanced.TargetMissed")
def test_degenerate_ratings_give_lists_not_crashes(name, rows):
    matrix = csr_array(np.array(rows))
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    train = nl.Ratings(matrix, *map(pd.RangeIndex, matrix.shape), 4, times=np.arange(matrix.nnz))
    frame = nl.method(name).fit(train).recommend(3).to_frame()
    assert np.isfinite(frame["score"]).all()
    assert not np.array(rows)[frame["user"], frame["item"]].any()


@pytest.mark.parametrize("name", sorted(METHODS.keys() - {"predict-select", "sequel", "trending"}))
def test_rating_values_are_optional(name, small):
    train = nl.load(small[0].to_frame()[["user", "item"]])
    assert (nl.method(name).fit(train).recommend(3).items >= 0).all()


@pytest.mark.parametrize(
    "spec, message",
    [
        ("ipp", "Did you mean 'iip'"),
        ("iip:beta=2", "Choose from: k, b, discount, damping"),
        ("iip:b=-1", "b must be a number from 0 to 100"),
        ("iip:b=two", "not 'two'"),
        ("iip:b=nan", "not nan"),
        ("iip:b", "as in iip"),
        ("iip:b=1,b=2", "once"),
        ("sr:k=2.5", "whole number"),
        ("ease:discount=-1", "discount must be"),
    ],
)
def test_a_bad_name_or_value_gets_one_clear_error(spec, message):
    with pytest.raises(nl.NichelibError, match=message):
        nl.method(spec)


def test_calls_out_of_order_are_named(small):
    with pytest.raises(nl.NichelibError, match="fit"):
        nl.method("sr").recommend()
    with pytest.raises(nl.NichelibError, match="load"):
        nl.method("sr").fit(small[0].matrix)
    with pytest.raises(nl.NichelibError, match="n must be"):
        nl.method("sr").fit(small[0]).recommend(0)


def test_equal_parts_are_fitted_and_scored_once_and_unequal_ones_apart(small):
    calls = []

    class Counted(nl.Method):
        weight: float = 1.0

        def learn(self, train):
            calls.append("learn")

        def scores(self, block):
            calls.append("scores")
            return np.ones((len(block.rows), self.train.shape[1]))

    sweep = [nl.methods.discount.Discounted(Counted(w), d) for w in (1, 2) for d in (0, 0.5, 1)]
    nl.recommend_all(nl.fit_all(sweep, small[0]), users=small[0].users[:5])
    assert calls == ["learn", "learn", "scores", "scores"]


def test_more_popularity_never_raises_a_score():
    scores = np.array([[-1.0, -1.0, 2.0, 2.0, -np.inf]])
    shrunk = nl.methods.discount.shrink(scores, np.array([1, 0.1, 1, 0.1, 0.1]))
    assert shrunk.tolist() == [[-1, -1, 2, 0.2, -np.inf]]


def test_a_damped_discount_divides_by_a_power_of_popularity_plus_damping(small):
    train = small[0]
    block = nl.methods.Block(train, np.arange(9))
    models = nl.fit_all([nl.method("ease"), nl.method("ease:discount=0.5,damping=10")], train)
    plain, damped = (block.of(model) for model in models)
    expected = np.where(plain > 0, plain / (train.popularity + 10) ** 0.5, plain)
    np.testing.assert_allclose(damped, expected, rtol=1e-5)
    assert nl.methods.name_of(nl.method(models[1], discount=1)) == "ease:damping=10,discount=1"


def test_ease_on_a_huge_catalogue_is_refused_with_the_memory_and_a_way_out():
    train = nl.Ratings.from_links(np.arange(10**6) % 50, np.arange(10**6))
    with pytest.raises(TooLarge, match=r"8,000.0 GB .* rp3beta"):
        nl.method("ease").fit(train)


def test_ranking_every_item_for_every_user_takes_bounded_memory(monkeypatch):
    monkeypatch.setattr(similarity, "STORED_BYTES", 0)
    monkeypatch.setattr(resources, "BLOCK_ROWS", 64)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    train, test = nl.split_links(generate(4000, 2000, 40_000, seed=0))
    nl.method("dissimilar").fit(train).recommend(5, train.users[:1], probe=test)  # compile
    tracemalloc.start()
    nl.method("dissimilar").fit(train).recommend(5, probe=test)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 2000 * 4 / 3


NEED_A_FITTED_USER = "rr", "predict-select"


@every_method
def test_a_known_profile_gets_that_user_s_list_or_the_method_says_why_not(name, small):
    train = small[0]
    model, rows = nl.method(name).fit(train), np.array([90, 3, 41])
    copies = replace(train.take(rows), users=pd.Index(["x", "y", "z"]))
    if name in NEED_A_FITTED_USER:
        with pytest.raises(nl.NichelibError, match="cannot list for new profiles"):
            model.recommend(10, profiles=copies)
    else:
        lists = model.recommend(10, profiles=copies)
        assert (lists.items == model.recommend(10).items[rows]).all()
        assert lists.to_frame()["user"].unique().tolist() == ["x", "y", "z"]


@every_method
def test_excluded_items_stay_out_and_the_lists_stay_full(name, small):
    model = nl.method(name).fit(small[0])
    barred = np.argsort(-model.recommend(5).counts)[:20]
    items = model.recommend(5, exclude=small[0].items[barred]).items
    assert (items >= 0).all() and not np.isin(items, barred).any()


@every_method
def test_only_an_impersonal_method_lists_for_a_user_with_no_link(name, small):
    train = small[0].select(np.arange(small[0].n_links) >= small[0].degrees[0])
    items = nl.method(name).fit(train).recommend(5).items
    assert ((items[0] >= 0) == (name in ("popular", "trending"))).all()


@every_method
def test_a_method_s_text_and_grid_give_methods(name):
    model = nl.method(name)
    assert nl.methods.name_of(model) == name
    for value in model.grid if model.knob else ():
        turned = nl.method(model, **{model.knob: value})
        assert repr(nl.method(nl.methods.name_of(turned))).replace(".0", "") == repr(
            turned
        ).replace(".0", "")
