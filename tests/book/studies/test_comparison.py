"""The recorded comparison: its rules, and what is read from its rows."""

import numpy as np
import pandas as pd
import pytest

import nichelib as nl
from nichebook.comparison import experiments, findings, fronts, headline
from nichebook.comparison.rules import BUILT_ON, CEILINGS, DAMPINGS, PROTOCOLS, SETTINGS, SPLITS
from nichelib.methods import METHODS
from nichelib.ratings import generate

DATA = generate(120, 150, 3000, seed=1)


def pairs(ratings):
    return set(ratings.to_frame()[["user", "item"]].itertuples(index=False))


def curves(**methods):
    """Each method's (ci, precision) points, in the order of its swept parameter."""
    rows = [
        (0, name, name, value, *point)
        for name, points in methods.items()
        for value, point in enumerate(points)
    ]
    return pd.DataFrame(rows, columns=["split", "method", "setting", "value", "ci", "precision"])


def test_every_method_is_compared_but_our_base_and_those_that_need_dates():
    left_out = {"blend", "sequel", "trending"}
    assert METHODS.keys() - SETTINGS.keys() == {"balanced", *left_out}
    for (dataset, _), points in experiments.contests().items():
        absent = {*left_out, "predict-select"} if dataset == "amazon" else left_out
        assert set(points["method"]) == METHODS.keys() - absent


@pytest.mark.parametrize(
    ("protocol", "cut", "n"), [("zhang-hurley", nl.split_liked, 20), ("zeng", nl.split_links, 50)]
)
def test_a_row_is_what_its_method_gives_alone(protocol, cut, n):
    models = experiments.curve("iip:k=5", [0.7]) | experiments.along(["pr", "ease"])
    points = experiments.measured(DATA, 3, protocol, models)
    train, test = cut(DATA, seed=3)
    for setting, value, spec in [
        ("iip:k=5", 0.7, "iip:k=5,b=0.7"),
        ("ease", 0.5, "ease:discount=0.5"),
    ]:
        row = points[(points["setting"] == setting) & (points["value"] == value)].squeeze()
        lists = nl.method(spec).fit(train).recommend(n)
        alone = nl.evaluate(lists, train, test)
        assert row[list(alone)].to_dict() == pytest.approx(alone, abs=1e-5, nan_ok=True)
        assert row[experiments.BANDS].min() == row["worst_recall"]
    assert (points["method"] == "pr").sum() == 1


@pytest.mark.parametrize("name", PROTOCOLS)
def test_the_search_scores_no_link_that_a_reported_split_tests(name):
    inner, held = map(pairs, experiments.VALIDATION[name].cut(DATA, SPLITS[0]))
    assert len(held) > 50 and not inner & held
    assert inner | held == pairs(PROTOCOLS[name].cut(DATA, SPLITS[0])[0])
    for seed in SPLITS:
        assert not held & pairs(PROTOCOLS[name].cut(DATA, seed)[1])


def test_the_choice_is_the_best_curve_and_the_value_that_just_meets_each_ceiling():
    tried = curves(peak=[(0.9, 0.35), (0.8, 0.1)], wide=[(0.7, 0.2), (0.5, 0.3), (0.1, 0.2)])
    chosen = experiments.choose(tried.assign(method="iip"))
    assert chosen[["setting", "ceiling"]].values.tolist() == [["wide", 1], ["wide", 0.25]]
    assert chosen["value"].tolist() == pytest.approx([1, 1.625], abs=0.006)


def test_a_method_is_shown_where_validation_aimed_it_or_at_its_least_biased():
    searched = curves(ease=[(0.5, 0.3), (0.25, 0.2), (0, 0.1)], xquad=[(0.6, 0.3), (0.4, 0.2)])
    tested = curves(ease=[(0.2, 0.9), (0.3, 0.5), (0, 0.1)], xquad=[(0.1, 0.3), (0.5, 0.2)])
    ours = curves(balanced=[(0, 0.6), (0.3, 0.7)]).assign(value=[0, 0.25])
    found = findings.aimed(pd.concat([tested, ours]), searched, 0.25)
    assert found["precision"].to_dict() == {"ease": 0.5, "xquad": 0.2, "balanced": 0.7}


@pytest.mark.parametrize("ceiling", CEILINGS)
def test_the_records_hold_every_method_at_its_chosen_value(ceiling):
    searches = experiments.contests(view="validation")
    for key, points in experiments.contests().items():
        shown = findings.aimed(points, searches[key], ceiling)
        assert sorted(shown.index) == sorted(set(points["method"]))


def test_every_curve_is_tried_with_every_damping_itself_or_as_the_method_it_is_built_on():
    for points in experiments.contests(view="validation").values():
        is_damped = points["setting"].str.contains("damping")
        tried = points[is_damped].groupby("method")["setting"].nunique()
        has_curve = {name for name in points["method"] if METHODS[name].knob} - {"balanced"}
        assert {BUILT_ON.get(name, name) for name in has_curve} == set(tried.index)
        assert (tried == len(DAMPINGS)).all()


def test_a_damped_setting_keeps_its_own_parameter_at_its_best_and_sweeps_the_discount():
    tried = curves(rp3beta=[(0.9, 0.1), (0.5, 0.3), (0.1, 0.2)], iip=[(0.5, 0.3), (0.1, 0.2)])
    settings = experiments.damped(tried)
    assert settings == [f"rp3beta:beta=1,damping={damping}" for damping in DAMPINGS]
    row = experiments.measured(DATA, 3, "zeng", experiments.curve(settings[0], [0.4])).squeeze()
    train, test = nl.split_links(DATA, seed=3)
    lists = nl.method("rp3beta:beta=1,damping=5,discount=0.4").fit(train).recommend(50)
    assert row["ci"] == pytest.approx(nl.evaluate(lists, train, test)["ci"], abs=1e-5)


def test_gains_by_hand():
    rivals = curves(dan=[(0.25, 0.25)], ease=[(0.3, 0.9)], iip=[(0.1, 0.1)], sr=[(0.2, 0.15)])
    points = pd.concat(
        pd.concat([curves(balanced=[(0.5, top), (0, 0.2)]), rivals]).assign(split=split)
        for split, top in enumerate([0.35, 0.4, 0.45])
    )
    found = findings.gains({("amazon", "zeng"): points}, 0.25).iloc[0].to_dict()
    # Over DAN the splits give 1.1, 1.2 and 1.3, and Student's t for three values is 4.303.
    error = 4.303 * 0.1 / 3**0.5
    expected = {"strongest": "dan", "stand_in": True, "over_papers": 2, "over_strongest": 1.2}
    expected |= {"over_strongest_error": error, "over_papers_error": error * 0.25 / 0.15}
    assert found == pytest.approx(expected, abs=1e-3)


def test_evenness_by_hand():
    rows = [
        ("balanced", 0.25, 0.3, 0.20, 0.05, 0.0, 0.1),
        ("balanced", 0, 0.01, 0.15, 0.18, 0.1, 0.2),
        ("ease", 0.5, 0.1, 0.21, 0.06, 0.3, 0.3),
        ("dan", 0.5, 0, 0.10, 0.09, 0.05, 0.4),
        ("popular", np.nan, 0.9, 0.30, 0, 0, 0),
    ]
    metrics = ["ci", "precision", "worst_recall", "recall_rarest", "max_niche_share"]
    one = pd.DataFrame(rows, columns=["method", "value", *metrics])
    points = pd.concat(one.assign(setting=one["method"], split=split) for split in range(2))
    expected = {"rival": "dan", "worst": 2, "worst_error": 0, "rarest": 2, "precision": 1.5}
    assert findings.evenness(points) == pytest.approx(expected | {"top": 0.2, "rival_top": 0.4})
    assert findings.excess({("sample", "zeng"): points}) == pytest.approx(0.05)
    most_even = experiments.most_even(one.assign(setting=one["method"])[:4])
    assert next(iter(most_even)) == ("balanced", "balanced", 0)


def test_reach_agrees_with_a_finely_drawn_curve():
    rng, bounds = np.random.default_rng(0), np.linspace(0, 1, 11)
    for _ in range(20):
        points = rng.random((5, 2))
        ci, precision = (np.interp(np.linspace(0, 4, 40_001), range(5), x) for x in points.T)
        plain = [precision[ci <= b].max() if (ci <= b).any() else np.nan for b in bounds]
        assert fronts.reach(curves(a=points), bounds) == pytest.approx(plain, abs=1e-3, nan_ok=True)


def test_the_front_figure_shows_the_strongest_other_method():
    strongest = headline.gains().loc[findings.title(headline.SHOWN), "strongest"]
    drawn = [text.get_text() for text in headline.figure().legends[0].get_texts()]
    assert drawn[:2] == ["Balanced", METHODS[strongest].label] and "Popular" in drawn


def test_the_baselines_chapter_claims_nothing_of_other_data(run_chapter):
    text = run_chapter("beyond/baselines", DATA="sample", N=5, SPLITS=1, DISCOUNT=0.2)
    assert "Generated sample, with lists of 5" in text
    assert "MovieLens" not in text and "more precise than SR" not in text
