"""`nl.experiment`, against the loop written out, and its cache and records."""

import os
import time
import warnings
from dataclasses import replace
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest

import nichelib as nl
from nichebook.checks import check_page
from nichelib import cache, records, trial
from nichelib._engine import resources, workers
from nichelib.errors import DataUnavailable, TooLarge
from nichelib.ratings import generate

DATA = generate(120, 90, 2400, seed=3)


@pytest.fixture(autouse=True)
def runs(monkeypatch, tmp_path):
    """An empty cache, and the seed and the number of methods of each split that is computed."""
    monkeypatch.setenv("NICHELIB_CACHE", str(tmp_path))
    calls, run = [], trial.Trial.run

    def counted(self, data, seed, methods):
        calls.append((seed, len(methods)))
        return run(self, data, seed, methods)

    monkeypatch.setattr(trial.Trial, "run", counted)
    return calls


class Together(nl.Method):
    power: float = 0.5

    def learn(self, train):
        scale = np.maximum(train.popularity, 1.0) ** -self.power
        self.weights = ((train.links.T @ train.links) * scale).tocsr()

    def scores(self, block):
        return block.links @ self.weights


@pytest.mark.parametrize("room", [trial.LIST_BYTES, 1])
def test_the_table_is_the_loop_written_out(room, monkeypatch):
    monkeypatch.setattr(trial, "LIST_BYTES", room)
    methods = {"sr": "sr", "iip:b=2": "iip:b=2", "Together:power=1": Together(1)}
    rows = []
    for seed in (4, 7):
        train, test = nl.split_links(DATA, 0.3, seed)
        for label, model in methods.items():
            found = nl.evaluate(nl.method(model).fit(train).recommend(5), train, test)
            rows.append({"split": seed, "method": label} | found)
    options = {"split": nl.split_links, "fraction": 0.3, "n": 5, "splits": [4, 7]}
    pd.testing.assert_frame_equal(
        nl.experiment(DATA, methods.values(), **options), pd.DataFrame(rows)
    )


def test_sweeps_lengths_and_functions_as_metrics():
    def extras(lists, train, test, seed, model):
        return {"seen": seed, "b_fitted": getattr(model, "b", 0), "counts": lists.counts}

    table = nl.experiment(
        DATA,
        {"A": "iip", "B": "pr"},
        sweep={"b": [1, 3]},
        n=[2, 6],
        splits=[5],
        metrics=["ndcg", extras],
    )
    assert list(table) == ["split", "method", "b", "n", "ndcg", "seen", "b_fitted", "counts"]
    assert table["b_fitted"].tolist() == [1, 1, 3, 3, 0, 0] and (table["seen"] == 5).all()
    assert table["counts"].map(sum).tolist() == [2 * 120, 6 * 120] * 3
    alone = nl.experiment(DATA, "iip:b=3", n=2, splits=[5], metrics="ndcg")
    assert table["ndcg"][2] == alone["ndcg"][0]


def test_methods_share_what_they_have_in_common():
    fits = []

    class Counted(Together):
        def learn(self, train):
            fits.append(train)
            super().learn(train)

    nl.experiment(DATA, [Counted()], sweep={"discount": [0, 0.5, 1]}, splits=2)
    assert len(fits) == 2


def test_what_a_method_holds_does_not_pass_from_one_split_to_the_next():
    class Wrapper(Together):
        def __init__(self):
            self.history = []

        def learn(self, train):
            assert not self.history
            self.history.append(train)
            super().learn(train)

    assert len(nl.experiment(DATA, [Wrapper()], splits=2)) == 2


def test_a_sweep_reaches_the_parameters_of_a_base():
    table = nl.experiment(DATA, "xquad", sweep={"base.l2": [1, 900]}, splits=1, metrics="ndcg")
    alone = nl.experiment(DATA, ["xquad:base.l2=1", "xquad:base.l2=900"], splits=1, metrics="ndcg")
    assert table["ndcg"].equals(alone["ndcg"]) and table["ndcg"].is_unique


def test_a_split_that_no_seed_varies_is_made_once():
    dated = replace(DATA, times=np.random.default_rng(0).random(DATA.n_links))
    for split in (nl.split_time, nl.split_last, partial(nl.split_time, fraction=0.3)):
        assert len(nl.experiment(dated, "popular", split=split)) == 1
    with pytest.warns(UserWarning, match="All 10 splits gave the same results"):
        nl.experiment(dated, "popular", split=lambda data, seed: nl.split_time(data, seed=seed))
    bound = nl.experiment(DATA, "sr", split=partial(nl.split_liked, seed=42))
    assert bound.equals(nl.experiment(DATA, "sr", splits=[42]))


def test_drawn_users_all_have_a_test_item():
    def tested(lists, train, test):
        return np.sum(test.degrees[lists.rows] > 0)

    options = {"split": nl.split_links, "fraction": 0.02, "users": 9, "metrics": tested}
    assert nl.experiment(DATA, "popular", splits=2, **options)["tested"].tolist() == [9, 9]


def test_a_local_class_runs_in_workers_and_its_errors_and_warnings_come_back(monkeypatch):
    monkeypatch.undo()

    class Local(nl.Method):
        fails: str = ""

        def learn(self, train):
            warnings.warn("from a worker", stacklevel=1)
            assert self.fails != "learn", "no luck"

        def scores(self, block):
            return {"": np.ones(block.links.shape), "shape": np.ones(3)}[self.fails]

    def pid(lists, train, test):
        return os.getpid()

    with joblib.parallel_config("loky", n_jobs=2):
        with pytest.warns(UserWarning, match="from a worker"):
            table = nl.experiment(DATA, [Local()], splits=2, metrics=[pid])
        assert os.getpid() not in set(table["pid"])
        for fails, reason in {
            "learn": "no luck",
            "key": "KeyError",
            "shape": "users × items",
        }.items():
            with pytest.raises(nl.NichelibError, match=f"Mine failed on split .*{reason}"):
                nl.experiment(DATA, {"fine": "sr", "Mine": Local(fails), "too": "pr"}, splits=2)


def test_workers_share_the_threads_that_are_allowed(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert workers.run_jobs([resources.threads] * 2, "", parallel=True) == [1, 1]


def halves(data):
    return nl.split_links(data, 0.5)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"metrics": ["ndgc"]}, "Unknown metric 'ndgc'. Did you mean 'ndcg'"),
        ({"metrics": [len]}, "metric len failed"),
        ({"split": lambda data: data}, "<lambda> failed.* two Ratings.* not Ratings"),
        ({"split": lambda data: (data.to_frame(),) * 2}, "not DataFrame, DataFrame"),
        ({"split": lambda data: (data, data)}, "shares links"),
        ({"split": halves, "splits": 3}, "halves has no parameter called seed"),
        ({"split": halves, "fraction": 0.1}, "halves failed.*fraction"),
        ({"split": nl.split_last}, "split_last failed.*no times"),
        ({"split": "liked"}, "must be a function"),
        ({"methods": [Together]}, r"call it: Mine\(\)"),
        ({"methods": ["sr", "sr"]}, "Two methods are called 'sr'"),
        ({"methods": []}, "at least one method"),
        ({"sweep": {"bb": [1]}}, "'bb'"),
        ({"sweep": {"k": []}}, "grid of k is empty"),
        ({"methods": "balanced", "sweep": {"split": ["liked"]}}, "'split' cannot be swept"),
        ({"methods": "balanced", "sweep": {"n": [5]}}, "'n' cannot be swept"),
        ({"sweep": {"k": [5]}, "metrics": [lambda *_: {"k": 1}]}, "columns would be called 'k'"),
        ({"metrics": [lambda *_: {"split": 1}]}, "columns would be called 'split'"),
        ({"split": nl.split_time, "splits": 3}, "all splits would be the same"),
        ({"split": partial(nl.split_liked, seed=4), "splits": 3}, "all splits would be the same"),
        ({"split": halves(DATA), "fraction": 0.1}, "cut already"),
        ({"n": 0}, "n must be"),
        ({"splits": 0}, "splits must be"),
    ],
)
def test_bad_input_names_the_culprit(options, message):
    with pytest.raises(nl.NichelibError, match=message):
        nl.experiment(DATA, **{"methods": ["sr"]} | options)


def test_a_job_too_large_keeps_its_kind_of_error():
    wide = nl.Ratings.from_links(np.arange(10**6) % 50, np.arange(10**6))
    with pytest.raises(TooLarge, match="ease failed"):
        nl.experiment(wide, "ease", splits=1)


def test_only_the_missing_splits_and_methods_are_computed(runs):
    first = nl.experiment(DATA, ["sr", "pr"], splits=1)
    assert nl.experiment(DATA, ["sr", "pr"], splits=1).equals(first)
    nl.experiment(DATA, ["pr", "iip"], splits=2)
    assert runs == [(0, 2), (0, 1), (1, 2)]


@pytest.mark.parametrize(
    "change",
    [
        {"n": 19},
        {"fraction": 0.2},
        {"methods": "sr:k=19"},
        {"split": partial(nl.split_liked, fraction=0.2)},
        {"data": replace(DATA, liked_from=5)},
        {"data": replace(DATA, times=np.arange(DATA.n_links))},
    ],
)
def test_other_arguments_are_not_served_from_the_cache(runs, change):
    for more in ({}, change):
        nl.experiment(**{"data": DATA, "methods": "sr", "splits": 1} | more)
    assert len(runs) == 2


@pytest.mark.parametrize(
    "options",
    [
        {"methods": Together()},
        {"methods": nl.method("xquad", base=Together())},
        {"methods": "sr", "split": halves},
        {"methods": "sr", "metrics": [lambda *_: 1]},
    ],
)
def test_a_user_s_own_code_is_never_cached(runs, options):
    for _ in range(2):
        nl.experiment(DATA, splits=1, **options)
    assert len(runs) == 2


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b"", lambda b: b[:40] + b"x" + b[41:]]
)
def test_a_damaged_entry_is_computed_again(runs, tmp_path, damage):
    first = nl.experiment(DATA, "sr", splits=1)
    (path,) = tmp_path.rglob("*.gz")
    path.write_bytes(damage(path.read_bytes()))
    assert nl.experiment(DATA, "sr", splits=1).equals(first) and len(runs) == 2


def test_code_edited_under_a_running_process_is_not_cached(runs, tmp_path, monkeypatch):
    (source := tmp_path / "module.py").write_text("N = 10")
    monkeypatch.setitem(cache.CODE, "nichelib", [source])
    nl.experiment(DATA, "sr", splits=1)
    assert not list(tmp_path.rglob("*.gz"))


def test_entries_that_nobody_reads_are_deleted(tmp_path):
    nl.experiment(DATA, "sr", splits=1)
    (old,) = tmp_path.rglob("*.gz")
    os.utime(old, (0, time.time() - 31 * 86_400))
    nl.experiment(DATA, "sr", splits=[1])
    assert not old.exists() and len(list(tmp_path.rglob("*.gz"))) == 1


def test_without_the_data_only_the_recorded_arguments_give_a_table(monkeypatch, tmp_path):
    options = {"splits": 2, "metrics": ["precision", nl.metrics.recall_by_popularity]}
    table, folder = nl.experiment(DATA, ["sr"], **options), tmp_path / "pages/page/ml-1m"
    records.write(folder, {"results": table}, table.attrs["about"])
    monkeypatch.setattr(records, "RESULTS", tmp_path)
    monkeypatch.setenv("NICHELIB_DATA", str(tmp_path))
    record = nl.experiment("ml-1m", ["sr"], **options)
    assert record.attrs["origin"] == "record"
    for name in table.columns[2:]:
        np.testing.assert_allclose(np.vstack(record[name]), np.vstack(table[name]), rtol=1e-5)
    for methods in (["sr:k=5"], {"sr": Together()}):
        with pytest.raises(DataUnavailable, match="need ml-1m"):
            nl.experiment("ml-1m", methods, **options)
    check_page(table, folder, 1e-4)
    for column in table.columns[2:]:
        with pytest.raises(nl.NichelibError, match="drifted"):
            check_page(table.assign(**{column: table[column] * 1.1}), folder, 1e-4)


class Scaled(nl.Method):
    """Popularity, in other units."""

    unit: float = 1.0

    def scores(self, block):
        return np.tile(self.train.popularity * self.unit, (len(block), 1))


class Logarithm(Scaled):
    def scores(self, block):
        return np.log((super().scores(block) + 1) / 1000)


def test_two_metrics_of_one_name_do_not_overwrite_each_other():
    with pytest.raises(nl.NichelibError, match="Two columns would be called '<lambda>'"):
        nl.experiment(DATA, "popular", splits=1, metrics=[lambda *_: 1, lambda *_: 2])


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("unit", [1e-60, 1e60])
def test_scores_that_float32_cannot_order_are_refused(unit):
    with pytest.raises(nl.NichelibError, match="float32"):
        nl.experiment(DATA, Scaled(unit=unit), splits=1)


def test_a_discount_demotes_popular_items_even_if_all_scores_are_negative():
    found = nl.experiment(DATA, Logarithm(), sweep={"discount": [0, 2]}, splits=1, metrics="arp")
    assert found["arp"][1] < found["arp"][0] / 2


def test_one_value_stands_for_a_list_of_one():
    assert nl.experiment(DATA, "iip", sweep={"b": 2}, splits=1, metrics="ci")["b"].tolist() == [2]
    model = nl.method("sr").fit(nl.load("sample"))
    lists = model.recommend(2, profiles={"new": "712"})
    assert lists.train.to_frame()["item"].tolist() == ["712"]
    with pytest.raises(nl.NichelibError, match="give a DataFrame"):
        model.recommend(2, profiles={"new": {"7": 1, "12": 5}})
