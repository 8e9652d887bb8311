"""Zeng et al.'s studies, against the paper's equations written out and its published tables."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

import nichelib as nl
from nichebook import zeng_readings as readings
from nichelib import published, records
from nichelib.ratings import generate
from nichelib.studies import catalogue, zeng
from nichelib.studies.zeng import lambdas
from nichelib.tuning import Tuned


@pytest.fixture(scope="module")
def data():
    return generate(60, 150, 1500, seed=3)


def recorded(name, dataset):
    study, _, part = name.partition(".")
    return records.read(records.RESULTS / study / dataset)[part]


def by_the_equations(train, test, lam, n):
    a, probe = train.links.toarray().astype(float), test.links.toarray() > 0
    s, d = a @ a.T, a @ (1 - a).T + (1 - a) @ a.T
    score = (s / s.sum(1, keepdims=True) + lam * d / d.sum(1, keepdims=True)) @ a
    lists = np.argsort(np.where(a > 0, np.inf, -score.round(12)), kind="stable")[:, :n]
    places = [
        rankdata(-row[own == 0].round(12))[wanted[own == 0]] / sum(own == 0)
        for row, own, wanted in zip(score, a, probe, strict=True)
    ]
    times = np.bincount(lists.ravel(), minlength=a.shape[1])
    return times, {
        "precision": np.take_along_axis(probe, lists, 1).mean(),
        "diversity": np.mean([1 - len({*i} & {*j}) / n for i, j in combinations(lists, 2)]),
        "distinct": len(np.unique(lists)),
        "most": times.max(),
        "steepness": np.abs(times[:, None] - times).mean() / (2 * times.mean()),
        "ranking_score": np.mean([own.mean() for own in places if len(own)]),
        "ranking_score_links": np.concatenate(places).mean(),
    }


# A round λ gives exact ties between unlike objects, which float32 may break either way.
@pytest.mark.parametrize("lam", [0.317, 0.0, -0.873, -2.137])
@pytest.mark.parametrize("n", [5, 20])
def test_the_sweep_follows_the_equations(data, lam, n):
    train, test = nl.split_links(data)
    found = zeng.sweep(train, test, [-0.5, lam], lengths=[5, 20])
    times, expected = by_the_equations(train, test, lam, n)
    here = f"lam == {lam} and n == {n}"
    row = found["curves"].merge(found["ranking"]).query(here).iloc[0]
    assert row[list(expected)].to_dict() == pytest.approx(expected, abs=1e-4)
    points = found["spread"].query(here)
    assert points["times"].tolist() == np.sort(times)[::-1][points["rank"] - 1].tolist()
    assert points["rank"].agg(["min", "max"]).tolist() == [1, expected["distinct"]]


@pytest.mark.parametrize(
    ("lams", "lengths"), [([np.nan], [5]), (["low"], [5]), ([], [5]), ([0], []), ([0], [0, 5])]
)
def test_a_sweep_refuses_bad_values(data, lams, lengths):
    with pytest.raises(nl.NichelibError):
        zeng.sweep(*nl.split_links(data), lams, lengths)


def test_the_best_lambda_is_that_of_the_mean_curve_and_of_no_one_split():
    rows = pd.DataFrame({"lam": [-3, -2, -1] * 2, "precision": [5, 4, 0, 0, 4, 5]})
    assert zeng.best(rows, "precision") == -2
    assert zeng.best(rows.rename(columns={"precision": "ranking_score"}), "ranking_score") == -1


def test_refining_finds_each_optimum_to_the_step_and_runs_no_value_twice():
    asked = []

    def run(methods, sweep):
        asked.extend(sweep["lam"])
        lam = np.array(sweep["lam"])
        rows = pd.DataFrame({"lam": lam, "ranking_score": abs(lam + 0.42)})
        peaks = {20: -1.23, 50: -9}
        return pd.concat(rows.assign(n=n, precision=-abs(lam - at)) for n, at in peaks.items())

    found = lambdas.refine(run, [-2.0, -1.0, 0.0])
    assert zeng.best_lambdas(found) == {20: -1.23, 50: -2}
    assert zeng.best(found, "ranking_score") == -0.42
    assert len(asked) == len(set(asked)) < 120


def test_the_study_keeps_fig_3_for_every_row_of_table_2(data):
    tables = catalogue()["zeng-sweep"].run(data, splits=[4], lams=[-1.0, -0.8, 0.0])
    second = zeng.table_2(tables["curves"])
    assert second["method"].value_counts().to_dict() == dict.fromkeys(
        ["popular", *zeng.BASELINES, "dissimilar:lam=0", "dissimilar"], 3
    )
    drawn = zeng.table_2(tables["curves"], tables["spread"]).groupby(["method", "n"])["rank"].max()
    assert drawn.to_dict() == second.set_index(["method", "n"])["distinct"].to_dict()


def test_the_study_takes_other_lengths_and_another_fraction(data):
    row = nl.table("zeng-sweep.curves", data, splits=[2], lams=[-0.873], lengths=[7], fraction=0.35)
    row = row.set_index("method").loc["dissimilar"]
    expected = by_the_equations(*nl.split_links(data, 0.35, 2), -0.873, 7)[1]
    assert (row["n"], row["precision"]) == (7, pytest.approx(expected["precision"]))


def test_validation_chooses_lambda_without_the_probe_links(data, monkeypatch):
    train, seen, learn = nl.split_links(data, 0.2, 1)[0], [], Tuned.learn

    def watched(self, given):
        seen.append(given.fingerprint)
        learn(self, given)

    monkeypatch.setattr(Tuned, "learn", watched)
    found = readings.validation(data, 1)
    assert set(seen) == {train.fingerprint}
    row = found["curves"].query("n == 20").iloc[0]
    expected = by_the_equations(*nl.split_links(data, 0.2, 1), row["lam"], 20)[1]
    assert row["precision"] == pytest.approx(expected["precision"])


# The records stand for the real data here: the check for drift holds them to it.


@pytest.mark.parametrize("dataset", zeng.DATASETS)
def test_each_recorded_optimum_has_both_neighbours_on_all_ten_splits(dataset):
    curves, ranking = (recorded(f"zeng-sweep.{name}", dataset) for name in ("curves", "ranking"))
    splits = ranking.groupby("lam")["split"].nunique()
    for lam in [*zeng.best_lambdas(curves).values(), zeng.best(ranking, "ranking_score")]:
        assert splits[lambdas.grid(lam - 0.01, lam + 0.01, 0.01)].tolist() == [10, 10, 10]


def test_movielens_precision_and_diversity_are_within_4_percent_of_table_2():
    paper = published.table("zeng-table-2").query("dataset == 'ml-100k'").set_index(["n", "method"])
    ours = zeng.table_2(recorded("zeng-sweep.curves", "ml-100k")).groupby(["n", "method"]).mean()
    assert len(paper) == 9
    for metric in ("precision", "diversity"):
        np.testing.assert_allclose(ours.loc[paper.index, metric], paper[metric], rtol=0.04)


def test_movielens_ranking_scores_are_within_0_005_of_table_3():
    paper = published.table("zeng-table-3").query("dataset == 'ml-100k'").set_index("method")
    ours = zeng.table_3(recorded("zeng-sweep.ranking", "ml-100k")).groupby("method").mean()
    assert len(paper) == 3
    np.testing.assert_allclose(
        ours.loc[paper.index, "ranking_score"], paper["ranking_score"], rtol=0, atol=0.005
    )
