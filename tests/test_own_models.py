"""A model of one's own starts each fit afresh, wherever it is run."""

import threading
from dataclasses import field
from functools import cached_property

import joblib
import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD

import nichelib as nl
from nichelib.ratings import generate

DATA = generate(120, 90, 2400, seed=3)


def precision(model, data=DATA, **options):
    options = {"splits": 2, "metrics": "precision"} | options
    return nl.experiment(data, {"Mine": model}, **options)["precision"].tolist()


class Estimating(nl.Method):
    rank: int = 2
    svd: object = field(default_factory=lambda: TruncatedSVD(random_state=0))

    def learn(self, train):
        self.svd.set_params(n_components=self.rank).fit(train.links)

    def scores(self, block):
        return self.svd.inverse_transform(self.svd.transform(block.links))


class Around(nl.Method):
    rank: int = 2
    inner: object = field(default_factory=Estimating)

    def learn(self, train):
        self.inner.rank = self.rank
        self.inner.fit(train)

    def scores(self, block):
        return self.inner.scores(block)


class Constructed(Estimating):
    def __init__(self, rank=2):
        self.rank, self.svd = rank, TruncatedSVD(rank, random_state=0)

    def learn(self, train):
        self.svd.fit(train.links)


class InTheClass(nl.Method):
    rank: int = 2
    svd = TruncatedSVD(random_state=0)
    learn, scores = Estimating.learn, Estimating.scores


class Lazy(nl.Method):
    @cached_property
    def together(self):
        return (self.train.links.T @ self.train.links).toarray()

    def scores(self, block):
        return block.links @ self.together


class LazyByHand(nl.Method):
    def scores(self, block):
        if not hasattr(self, "together"):
            self.together = (self.train.links.T @ self.train.links).toarray()
        return block.links @ self.together


@pytest.mark.parametrize("kind", [Estimating, Around, Constructed, InTheClass])
def test_each_setting_has_its_own_estimator_and_the_caller_s_stays_unfitted(kind):
    model, ranks = kind(), [2, 10, 40]
    swept = precision(model, sweep={"rank": ranks}, splits=1)
    assert swept == [precision(kind(rank), splits=1)[0] for rank in ranks]
    assert len(set(swept)) == 3
    train, test = nl.split_liked(DATA)
    copies = [nl.method(model, rank=rank).fit(train) for rank in ranks]
    assert swept == [nl.evaluate(each.recommend(), train, test)["precision"] for each in copies]
    assert not hasattr(getattr(model, "inner", model).svd, "components_")


@pytest.mark.parametrize("kind", [Lazy, LazyByHand])
@pytest.mark.parametrize("wrapped", ["", "discount", "base", "own"])
def test_an_object_that_has_seen_all_the_data_is_refitted_from_its_parameters(kind, wrapped):
    def wrap(model):
        if wrapped == "own":
            return Around(inner=model)
        if wrapped == "base":
            return nl.method("xquad", base=model)
        return nl.method(model, discount=0.2) if wrapped else model

    used = kind().fit(DATA)
    used.recommend()
    assert precision(wrap(used)) == precision(wrap(kind()))


def test_a_second_fit_forgets_cached_properties():
    train, model = nl.split_liked(DATA)[0], Lazy().fit(DATA)
    model.recommend()
    assert (model.fit(train).recommend().items == Lazy().fit(train).recommend().items).all()


class Forgetful(Estimating):
    def __init__(self, rank=2, seed=0):
        self.rank, self.svd = rank, TruncatedSVD(rank, random_state=seed)


class Inverting(Estimating):
    def __init__(self, rank=2, seed=2):
        self.rank, self.seed, self.svd = rank, 1 / seed, None


class Optioned(Estimating):
    def __init__(self, rank=2, **options):
        self.rank, self.options, self.svd = rank, options, None


@pytest.mark.parametrize("model", [Forgetful(seed=5), Inverting(), Optioned(n_iter=7)])
def test_an_init_that_does_not_keep_its_arguments_cannot_be_swept(model):
    with pytest.raises(nl.NichelibError, match="cannot be built with other parameters"):
        precision(model, sweep={"rank": [3]})


def test_an_init_does_not_reset_the_parameters_that_it_does_not_take():
    class Partial(Estimating):
        power: float = 0.0

        def __init__(self, rank=2):
            self.rank, self.power, self.svd = rank, 0.0, None

    class Casting(Estimating):
        def __init__(self, rank=2.0):
            self.rank, self.svd = float(rank), None

    assert nl.method(Partial(), rank=5, power=0.7).power == 0.7
    assert nl.method(Casting(), rank=5).rank == 5


def test_a_fitted_estimator_is_refused():
    with pytest.raises(nl.NichelibError, match="Estimating has been fitted, and its svd"):
        precision(Estimating().fit(DATA))


def test_a_sweep_of_the_discount_fits_a_model_with_an_estimator_once():
    fits = []

    class Built(Estimating):
        def __post_init__(self):
            self.extra = []

        def learn(self, train):
            fits.append(train)
            super().learn(train)

    precision(Built(), sweep={"rank_discount": [0, 0.2, 0.4]}, splits=1)
    assert len(fits) == 1


class Noisy(nl.Method):
    lock = threading.Lock()

    def learn(self, train):
        with self.lock:
            self.noise = np.random.random(train.shape[1])  # noqa: NPY002

    def scores(self, block):
        return np.tile(self.noise, (len(block), 1))


@pytest.mark.parametrize("links", [2400, 60_000])
def test_the_global_seed_and_a_lock_work_at_any_size(links):
    data, runs = generate(links // 40, 300, links, seed=0), []
    for _ in range(2):
        np.random.seed(0)  # noqa: NPY002
        runs.append(precision(Noisy(), data))
    assert runs[0] == runs[1]


def test_a_model_that_cannot_be_copied_or_sent_is_named():
    class Holding(Lazy):
        lock: object = field(default_factory=threading.Lock)

    class Sharing(Lazy):
        lock = threading.Lock()

    with pytest.raises(nl.NichelibError, match="Holding cannot be copied"):
        precision(Holding())
    sent = pytest.raises(nl.NichelibError, match="Mine cannot be sent to a worker")
    with sent, joblib.parallel_config("loky", n_jobs=2):
        precision(Sharing())
