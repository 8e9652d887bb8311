"""`blend`, and the methods that it is made of, against plain statements of them."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, log_softmax

import nichelib as nl
from nichelib._engine import resources
from nichelib.methods import Block, blend, name_of
from nichelib.methods.hit_regression import HitRegression
from nichelib.ratings import generate
from nichelib.splits import split_validation

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def parts():
    return nl.split_liked(generate(1500, 400, 60_000, seed=3), seed=1)


def scores_of(spec, train):
    return nl.method(spec).fit(train).scores(Block(train, np.arange(train.shape[0])))


def precision(model, train, test):
    return nl.evaluate(nl.method(model).fit(train).recommend(), train, test)["precision"]


def test_spectral_is_the_cosine_along_the_leading_eigenvectors():
    rng = np.random.default_rng(0)
    camp = np.arange(200)[:, None] % 4 == np.arange(60) % 4  # four tastes, so four clear directions
    train = nl.Ratings.from_links(*np.nonzero(rng.random(camp.shape) < np.where(camp, 0.7, 0.03)))
    X, kappa = train.links.toarray().astype(float), train.popularity
    R = X / np.sqrt(np.outer(train.degrees + 10, kappa + 10))
    V = np.linalg.eigh(R.T @ R)[1][:, -4:]
    users = X / kappa**0.3 @ V
    cosine = users @ V.T / np.outer(np.linalg.norm(users, axis=1), np.linalg.norm(V, axis=1))
    np.testing.assert_allclose(scores_of("spectral:rank=4", train), cosine, atol=0.02)


def test_sequel_counts_the_liked_links_that_came_soon_after():
    train = generate(60, 30, 600, seed=0)
    train = replace(train, times=np.random.default_rng(0).permutation(train.n_links))
    C, X = np.zeros((30, 30)), np.zeros(train.shape)
    for user, history in train.to_frame().sort_values("time").groupby("user"):
        items, liked = train.columns_of(history["item"]), (history["rating"] >= 4).tolist()
        for at, item in enumerate(items):
            X[train.rows_of(user), item] = 0.5 ** ((len(items) - 1 - at) / 2)
            for later in range(at + 1, min(at + 4, len(items))):
                C[item, items[later]] += liked[later] * (1 - (later - at - 1) / 3)
    S = C / np.sqrt(np.outer(train.popularity + 5, train.popularity + 5))
    found = scores_of("sequel:window=3,memory=2", train).toarray()
    np.testing.assert_allclose(found, X @ S, atol=1e-5)


def test_sequel_refuses_ratings_with_no_times(parts):
    with pytest.raises(nl.NichelibError, match="needs times"):
        nl.method("sequel").fit(parts[0])


def test_dan_on_the_most_popular_items_is_dan_on_those_columns():
    train = generate(200, 60, 2500, seed=0)
    head = np.sort(np.argsort(-train.popularity, kind="stable")[:20])
    found = scores_of("dan:beta=0,items=20", train)
    alone = scores_of("dan:beta=0", train.among(train.users, train.items[head]))
    np.testing.assert_allclose(found[:, head], alone, atol=1e-6)
    assert not np.delete(found, head, axis=1).any()


def test_the_regression_finds_a_product_of_two_features_from_only_some_of_the_misses():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(2, 2000, 100)).astype(np.float32)
    truth = expit(features[0] * (1 + 0.3 * features[1]) - 3)
    is_hit = rng.random(truth.shape) < truth
    found = HitRegression(features, is_hit, np.ones_like(is_hit))(features)
    assert np.abs(found - truth).mean() < 0.08 * truth.mean()


def test_its_scores_are_about_the_chances_of_a_hit(parts):
    lists = nl.method("blend").for_validation(parts[0], {}).recommend()
    is_hit = nl.metrics.hits(lists, split_validation(parts[0])[1])
    assert lists.scores.mean() == pytest.approx(is_hit.mean(), rel=0.1)


def test_it_learns_to_ignore_a_useless_method_however_large_its_scores(parts):
    class Noise(nl.Method):
        def scores(self, block):
            return 1e9 * np.sin(np.outer(block.rows + 1, np.arange(self.train.shape[1])))

    noisy = nl.method("blend", methods=["ease", Noise()])
    assert precision(noisy, *parts) > 0.9 * precision("ease", *parts)


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x + 3,
        lambda x: 1e-6 * x - 1e-4,
        lambda x: log_softmax(x, axis=1),
        lambda x: np.where(x > 0.9, np.inf, x),
    ],
)
def test_a_method_may_score_on_any_scale(change, parts):
    class Changed(nl.Method):
        def learn(self, train):
            self.ease = self.use(nl.method("ease"))

        def scores(self, block):
            return np.where(block.links.toarray(), -1e9, change(block.of(self.ease)))

    changed, plain = (nl.method("blend", methods=[each]) for each in (Changed(), "ease"))
    assert precision(changed, *parts) > 0.95 * precision(plain, *parts)


def test_sequel_gives_links_of_one_day_no_order_by_their_ids():
    users, items = np.divmod(np.arange(6000), 3)
    train = nl.Ratings.from_links(users, items, times=users)
    nearest = nl.method("sequel").fit(train).nearest.toarray()
    np.testing.assert_allclose(nearest, nearest.T, rtol=0.15)


def test_a_discounted_method_that_needs_times_is_left_out_too(parts):
    both, alone = (nl.method("blend", methods=m) for m in ("ease+trending:discount=0.2", "ease"))
    assert precision(both, *parts) == precision(alone, *parts)


def test_it_is_as_precise_as_the_best_of_its_methods(parts):
    alone = [precision(member, *parts) for member in blend.METHODS if not member.needs_times]
    assert precision("blend", *parts) > 0.98 * max(alone)


def test_under_a_ceiling_each_method_is_fitted_twice_and_once_without_validation_links(parts):
    seen = []

    class Watched(nl.Method):
        def learn(self, train):
            seen.append(train.n_links)

        def scores(self, block):
            return np.tile(self.train.popularity, (len(block), 1))

    nl.method("balanced", base=nl.method("blend", methods=[Watched()])).fit(parts[0]).recommend()
    assert sorted(seen) == [split_validation(parts[0])[0].n_links, parts[0].n_links]


def test_its_methods_can_be_named_in_text():
    model = nl.method("balanced:base.methods=ease+rp3beta")
    assert [name_of(each) for each in model.base.methods] == ["ease", "rp3beta"]
    assert name_of(model) == "balanced:base=blend,base.methods=ease+rp3beta"
    model = nl.method("blend", methods=["ease:l2=10,discount=0.3", "rp3beta"])
    assert repr(nl.method(name_of(model))) == repr(model)


@pytest.mark.parametrize("methods, message", [("trending", "needs no times"), ("eas", "'ease'")])
def test_methods_that_cannot_be_blended_are_refused(methods, message, parts):
    with pytest.raises(nl.NichelibError, match=message):
        nl.method("blend", methods=methods).fit(parts[0])


def test_a_wide_catalogue_needs_no_dense_items_by_items_matrix(monkeypatch):
    monkeypatch.setattr(resources, "BLOCK_ROWS", 64)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    train = generate(200, 20_000, 8000, seed=0)
    tracemalloc.start()
    lists = nl.method("balanced", target_ci=1).fit(train).recommend(20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (lists.items >= 0).all() and peak < 20_000**2 * 4 / 4
