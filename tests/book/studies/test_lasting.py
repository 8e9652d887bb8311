"""The cuts, intervals and verdicts of "Does it last?"."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import nichelib as nl
from nichebook import lasting
from nichebook.lasting import ceiling
from nichelib import published
from nichelib.ratings import generate


@pytest.fixture(scope="module")
def dated():
    data = generate(200, 300, 5000, seed=2)
    return replace(data, times=np.random.default_rng(0).permutation(data.n_links) * 3600.0 + 1e9)


def pairs(ratings):
    return set(ratings.to_frame()[["user", "item"]].itertuples(index=False, name=None))


@pytest.mark.parametrize("split", [nl.split_liked, nl.split_last, nl.split_time])
def test_no_catalogue_has_unseen_items(dated, split):
    train, test = lasting.Known(split)(dated)
    assert pairs(train) == pairs(split(dated, 0.1)[0]) and pairs(test) <= pairs(
        split(dated, 0.1)[1]
    )
    assert split(dated, 0.1)[0].popularity.min() == 0 < train.popularity.min()
    assert train.cut == split(dated, 0.1)[0].cut


def test_coat_is_tested_on_liked_assigned_ratings_alone(real):
    chosen, assigned = real("coat"), real("coat-random")
    train, test = lasting.Known(lasting.split_assigned)(chosen)
    assert pairs(train) == pairs(chosen)
    assert pairs(test) == pairs(assigned.select(assigned.is_liked)) - pairs(chosen)


def test_the_jackknife_of_a_mean_is_students_interval_over_the_groups(dated):
    train, test = nl.split_liked(dated)
    lists = nl.method("sr").fit(train).recommend(10)
    each = nl.metrics.per_user(lists, train, test)["precision"]
    means = each.groupby(np.random.default_rng(0).permutation(200) % 20).mean()
    found = lasting.interval(lasting.jackknife(lists, train, test, ["precision"])["precision"])
    assert found == pytest.approx((each.mean(), *stats.ttest_1samp(means, 0).confidence_interval()))


def judged(lams=(-1, -1), **changes):
    """The verdicts if every metric of every method is 0.5, but for some (value, reach) pairs."""
    names = [*lasting.methods_for("coat"), "dissimilar", "for ranking"]
    table = {m: dict.fromkeys(names, np.full(21, 0.5)) for m in lasting.intervals.METRICS}
    for metric, cells in changes.items():
        for name, (value, reach) in cells.items():
            table[metric][name] = value + np.array([0, *[-1, 1] * 10]) * reach / (2.093 * 19**0.5)
    return lasting.verdicts(pd.DataFrame({m: pd.Series(c) for m, c in table.items()}), lams)


def test_the_conclusions_are_the_scorecards():
    main = published.table("claims").query("main == 'yes'")["key"]
    assert set(judged()) == set(lasting.CLAIMS) == set(main)


@pytest.mark.parametrize(("value", "verdict"), [(0.56, 1), (0.54, 0), (0.51, 0), (0.49, -1)])
def test_a_gain_must_pass_five_percent_with_its_whole_interval(value, verdict):
    assert judged(precision={"dissimilar": (value, 0.03)})["zeng-precision"] == verdict


def test_one_method_must_be_both_unbiased_and_precise():
    bias = {"iip": (0.1, 0), "ratio": (0.1, 0)}
    poor = {"ratio": (0.1, 0)}
    assert judged(ci=bias, precision=poor)["zh-small-cost"] == 1
    assert judged(ci=bias | {"iip": (0.21, 0.02)}, precision=poor)["zh-small-cost"] == 0
    assert judged(ci={"ratio": (0.1, 0)}, precision=poor)["zh-small-cost"] == -1


def test_a_positive_lambda_fails_however_well_it_does():
    better = {"precision": {"dissimilar": (0.6, 0)}, "ranking_score": {"for ranking": (0.4, 0)}}
    assert [judged(lams, **better)["zeng-negative"] for lams in [(-1, -1), (-1, 1)]] == [1, -1]


def test_each_cut_tests_the_setting_that_its_own_validation_chose(dated):
    found = ceiling.ceiling(dated, 0, ["ease"])["results"].set_index("cut")
    for cut in ("last", "date"):
        split, spec = lasting.Known(lasting.CUTS[cut]), f"ease:{found['chosen'][cut]}"
        expected = nl.experiment(dated, spec, split=split, splits=1, users=200)["precision"]
        assert found["precision"][cut][0] == pytest.approx(expected.item())


def test_the_chapter_runs_on_a_dated_file_without_ratings_and_states_no_finding(
    run_chapter, dated, tmp_path
):
    frame = dated.to_frame()[["user", "item"]].assign(timestamp=dated.times.astype(int))
    frame.to_csv(tmp_path / "shop.csv", index=False)
    page = run_chapter("beyond/does_it_last", DATA=tmp_path / "shop.csv", N=5)
    assert "lists of 5" in page
    assert "shop.csv, date" in page
    for text in ("The finding", "MovieLens", "Coat", "predicted"):
        assert text not in page
