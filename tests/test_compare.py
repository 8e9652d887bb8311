"""`nl.compare`: its curves, its tests, and when it must decline to advise."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

import nichelib as nl
from nichelib import compare
from nichelib.comparison import evidence

QUICK = ["ease", "dissimilar"]


class Together(nl.Method):
    """Counts the users that two items share."""

    power: float = 0.5
    knob, grid = "power", (0, 0.5, 1)

    def learn(self, train):
        self.weights = (train.links.T @ train.links) * np.maximum(
            train.popularity, 1.0
        ) ** -self.power

    def scores(self, block):
        return block.links @ self.weights


def longest(lists, train, test):
    return lists.counts.max()


@pytest.fixture(scope="module")
def found():
    methods = [Together(), "ease:l2=10", "ease:l2=500", "iip:b=1"]
    return compare("sample", methods, splits=2, metrics=[longest])


def drawn(users, items, each, seed, weights=None):
    """Ratings with no taste in them."""
    rng = np.random.default_rng(seed)
    picks = [rng.choice(items, each, replace=False, p=weights) for _ in range(users)]
    return nl.Ratings.from_links(np.arange(users).repeat(each), np.concatenate(picks))


def test_each_method_is_a_curve_and_a_set_knob_is_a_point(found):
    sizes = found.points.groupby("method")["spec"].nunique().to_dict()
    ease = len(nl.method("ease").grid) + 3  # at the ceiling
    assert sizes == {
        "Together": 3 + 3,
        "ease:l2=10": ease,
        "ease:l2=500": ease,
        "iip:b=1": 1,
        "popular": 1,
    }
    assert sorted(found.table().index) == sorted(sizes)
    looks = [line for line in found.figure().axes[0].lines if "EASE" in line.get_label()]
    assert len({line.get_color() for line in looks}) == 2


def test_a_point_is_what_the_method_gives_alone(found):
    train, test = nl.split_liked(nl.load("sample"), seed=1)
    test = test.select(train.popularity[test.matrix.indices] > 0)
    lists = Together(1).fit(train).recommend(20, train.users[test.degrees > 0])
    row = found.points.query("spec == 'Together:power=1' and split == 1").iloc[0]
    for name, value in nl.evaluate(lists, train, test).items():
        assert row[name] == pytest.approx(value), name
    assert row["longest"] == lists.counts.max()


def test_the_advice_is_the_most_precise_setting_under_the_ceiling(found):
    mean = found.points.groupby("spec")[["precision", "ci", "ceiling"]].mean()
    assert found.advice.use == mean["precision"][mean["ceiling"] <= 0.26].idxmax()
    assert found.advice.free == mean["precision"].idxmax() and found.advice.better
    assert mean["ci"][found.advice.use] <= 0.26 and f"Use {found.advice.use}." in str(found)
    assert found.table(ceiling=1)["spec"].iloc[0] == found.advice.free and not found.left_out


def test_a_test_over_users_is_scipys():
    found = compare("sample", ["iip:b=1", "item-knn:discount=0"], splits=1)
    (one, test), (other, _) = (found.runs[spec][0] for spec in ("iip:b=1", "item-knn:discount=0"))
    expected = ttest_rel(*(nl.metrics.per_user(x, x.train, test)["ndcg"] for x in (one, other)))
    row = found.tests("ndcg", of="iip:b=1").loc["item-knn:discount=0"]
    assert row["p"] == pytest.approx(expected.pvalue)
    assert (row["low"], row["high"]) == pytest.approx(tuple(expected.confidence_interval()))


def test_the_jackknife_agrees_with_the_t_test_where_both_apply(found, monkeypatch):
    one, other = (found.runs[spec][:1] for spec in ("iip:b=1", "popular"))
    one, other = ([(a.where(a.rows < 60), b)] for ((a, b),) in (one, other))
    monkeypatch.setattr(evidence, "GROUPS", 60)
    pooled = evidence.gap(one, other, lambda *split: nl.evaluate(*split, "recall")["recall"])
    assert pooled == pytest.approx(evidence.gap(one, other, "recall"))


@pytest.mark.parametrize("metric", ["ci", "coverage", "longest", longest])
def test_any_metric_can_be_tested(found, metric):
    means = found.table([getattr(metric, "__name__", metric)]).iloc[:, 0]
    row = found.tests(metric, of="Together").loc["popular"]
    assert row["difference"] == pytest.approx(means["Together"] - means["popular"])
    assert row["p"] <= row["p_holm"] < 0.001


def test_an_unknown_name_is_refused(found):
    for call in (
        found.tests,
        found.figure,
        lambda x: found.table([x]),
        lambda x: found.tests(of=x),
    ):
        with pytest.raises(nl.NichelibError, match=r"Unknown \w+ 'nope'"):
            call("nope")


def test_one_end_cannot_pay_for_the_other():
    """Ten items of rising popularity, each held out by 100 users."""
    train = nl.Ratings.from_links(
        [*range(1000), *(1000 + k for i in range(10) for k in range(i + 1))],
        [*[10] * 1000, *(i for i in range(10) for _ in range(i + 1))],
    )
    wanted = np.arange(1000) % 10
    train, test = nl.split_given(train, nl.Ratings.from_links(range(1000), wanted))

    def judged(found):
        items = np.where(np.isin(wanted, found), wanted, -1)[:, None]
        lists = nl.Lists(train, np.arange(1000), items, np.ones((1000, 1)), 1)
        return nl.evaluate(lists, train, test)["ci"], evidence.ceiling(lists, train, test)

    assert judged(range(10)) == pytest.approx((0, 0), abs=1e-9)
    ci, ceiling = judged([3, 4, 5, 6])
    assert ci == pytest.approx(0, abs=1e-9) and ceiling > 0.4


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("items", [300, 20_000])
def test_noise_gets_no_advice(items, seed):
    found = compare(drawn(100, items, 50, seed), ["dissimilar", "rp3beta", "item-knn"])
    assert found.advice.use is None and found.advice.free is None
    assert str(found).startswith("I cannot tell")
    lists, test = found.runs["popular"][0]
    assert lists.train.popularity[test.matrix.indices].min() > 0


def test_a_pattern_that_the_split_made_gets_no_advice():
    """Every item has ten users, so the fewer it has in training, the more it has in the test."""
    links = drawn(500, 200, 10, 0).to_frame()
    found = compare(nl.Ratings.from_links(links["item"], links["user"]), QUICK)
    assert found.advice.use is None


def test_three_lucky_users_are_no_evidence():
    """Each finds their one test item, in a list that holds half of the candidates."""
    train = nl.Ratings.from_links([0, 1, 2, *[3] * 5], [0, 0, 0, *range(5)])
    train, test = nl.split_given(train, nl.Ratings.from_links([0, 1, 2], [1, 1, 1]))
    lists = nl.Lists(train, np.arange(3), np.tile([1, 2], (3, 1)), np.ones((3, 2)), 2)
    surplus = evidence.over_chance([(lists, test)], personal=False)
    assert surplus.difference == 0.5 and not surplus.is_gain()


def test_popularity_without_taste_gets_the_baseline(tmp_path):
    weights = 1 / np.arange(5, 305)
    data = drawn(400, 300, 20, 0, weights / weights.sum())
    found = compare(data, QUICK, target_ci=1)
    assert found.advice.use == "popular" and "as good as any" in str(found)
    assert replace(found, target_ci=0.25).advice.use is None


def test_users_with_nothing_to_find_do_not_count():
    busy = nl.load("sample").to_frame()
    idle = pd.DataFrame({"user": [f"idle {i}" for i in range(5400)], "item": busy["item"][0]})
    data = nl.load(pd.concat([busy, idle.assign(rating=5.0)]))
    crowded, alone = (compare(each, ["ease:discount=0"], splits=1) for each in (data, "sample"))
    precision = [c.table()["precision"]["ease:discount=0"] for c in (crowded, alone)]
    assert precision[0] == pytest.approx(precision[1], rel=0.1)
    assert "of the 6,000 users (10%)" in str(crowded)


def test_dated_ratings_are_tested_on_the_later_ones():
    data = nl.load("sample")
    dated = replace(data, times=np.random.default_rng(0).random(data.n_links) * 1e7)
    later = compare(dated, ["pr"])
    assert "later ratings" in str(later) and {*later.points["method"]} == {
        "pr",
        "popular",
        "trending",
    }
    assert later.runs["pr"][0][0].train.fingerprint == nl.split_last(dated)[0].fingerprint
    assert "a random 10%" in str(compare(dated, ["pr"], split=nl.split_liked, splits=1))


def test_the_report_opens_with_the_price_of_the_ceiling(found, tmp_path):
    page = found.report(tmp_path / "r").read_text("utf-8")
    mean = found.points.groupby("spec")[["hits_head", "hits_mid", "hits_tail"]].mean() * 1000
    head, mid, tail = mean.loc[found.advice.use] - mean.loc[found.advice.free]
    said = re.search(r"(\d+) fewer hits on popular .* (\d+) more hits on niche", page).groups()
    assert [*map(int, said)] == pytest.approx([-head, mid + tail], abs=1)
    assert f"worth at least {-head / (mid + tail):.1f} popular" in page
    assert "Together: Counts the users that two items share." in page
    assert b"/FontFile2" in (pdf := (tmp_path / "r/frontier.pdf").read_bytes())
    assert b"/Type3" not in pdf
    assert (tmp_path / "r/methods.tex").read_text() == found.latex()
    assert pd.read_csv(tmp_path / "r/bands.csv").shape == (5, 11)


def test_a_users_failing_method_is_named():
    class Broken(nl.Method):
        def scores(self, block):
            raise KeyError("oops")

    with pytest.raises(nl.NichelibError, match=r"Broken.*oops"):
        compare("sample", [Broken()], splits=1)


def test_a_coarse_grid_is_refined_where_it_meets_the_ceiling(found):
    curve = found.points.query("method == 'Together' and split == 0")
    assert curve["value"].tolist() == [0, 0.5, 0.6, 0.8, 0.9, 1]
    assert found.table("ci").loc["Together", "spec"] != "Together:power=1"


def test_what_would_mislead_a_comparison_is_refused():
    with pytest.raises(nl.NichelibError, match="name of a baseline"):
        compare("sample", {"popular": Together()})
    with pytest.raises(nl.NichelibError, match="all splits would be the same"):
        compare("sample", "iip", split=lambda data: nl.split_links(data), splits=3)


def test_the_nearest_to_a_missed_ceiling_is_sought_along_the_whole_curve():
    assert compare("sample", "iip", target_ci=-1, splits=1).advice.use.startswith("iip:b=")


def test_a_damping_asks_for_a_curve_along_the_discount():
    points = nl.compare("sample", ["rp3beta:damping=10"], splits=1).points.set_index("spec")
    ci = points["ci"]
    assert ci["rp3beta:damping=10,discount=0"] > ci["rp3beta:damping=10,discount=1"] + 0.1
