"""`nl.compare`: its curves, its tests, and when it must decline to advise."""

import re
import shutil
import subprocess
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, log_softmax
from scipy.stats import ttest_rel

import nichelib as nl
from nichelib import compare
from nichelib.comparison import evidence
from nichelib.methods import ease, sr
from nichelib.ratings import generate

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
    return compare("sample", methods, splits=2, metrics=[longest], target_ci=0.25)


def drawn(users, items, each, seed, weights=None):
    """Ratings with no taste in them."""
    rng = np.random.default_rng(seed)
    picks = [rng.choice(items, each, replace=False, p=weights) for _ in range(users)]
    return nl.Ratings.from_links(np.arange(users).repeat(each), np.concatenate(picks))


def test_each_method_is_a_curve_and_a_set_knob_is_a_point(found):
    sizes = found.points.groupby("method")["spec"].nunique().to_dict()
    assert [name for name, size in sizes.items() if size == 1] == ["iip:b=1", "popular"]
    assert sizes["Together"] > 3 and sizes["ease:l2=10"] >= len(nl.method("ease").grid)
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


@pytest.mark.parametrize("seed", range(12))
def test_the_advice_follows_from_the_table_of_points(seed):
    rng = np.random.default_rng(seed)
    data = generate(300, 250, int(rng.integers(6000, 12_000)), seed=seed)
    asked = [None, 0.1, 0.25, 0.26, 0.4, 0.6][seed % 6]
    methods = rng.choice(["ease", "rp3beta", "iip", "dissimilar", "calibrated"], 2, replace=False)
    found = compare(data, methods.tolist(), n=10, target_ci=asked, splits=1 + seed % 2)
    advice, said = found.advice, str(found)

    mean = found.points.groupby("spec", sort=False)[["precision", "ci", "ceiling"]].mean()
    precision, within = mean["precision"], mean["ceiling"] <= found.target_ci
    assert advice.better and precision[advice.free] == precision.max()
    assert (mean["ci"][within] <= found.target_ci).all()
    if asked is None:
        assert precision[within].max() >= 0.85 * precision.max()
        stricter = mean["ceiling"] <= found.target_ci - 0.05 + 1e-9
        assert found.target_ci == 0.25 or not precision[stricter].max() >= 0.85 * precision.max()
    else:
        assert found.target_ci == asked
    top = found.table().iloc[0]
    assert top["within"] == within.any()
    if within.any():
        assert top["precision"] == precision[within].max() and top["spec"] in said
        assert advice.capped is None or precision[advice.capped] == top["precision"]
    for spec in re.findall(r"Use (\S+)\. ", said):
        assert precision[spec] >= precision["popular"] and spec in (advice.use, advice.free)


def test_the_advice_gives_the_break_even_and_a_setting_for_each_answer(found):
    assert f"Worth it? Use {found.advice.use}." in str(found)
    assert f"Not worth it? Use {found.advice.free}." in str(found)
    assert f"worth at least {found.advice.break_even:.1f} popular" in str(found)
    assert found.table(ceiling=1)["spec"].iloc[0] == found.advice.free and not found.left_out


@pytest.mark.parametrize("ceiling", [None, 0.1])
def test_a_finer_grid_changes_nothing(ceiling):
    class Coarse(ease.EASE):
        grid = 0, 1.5

    class Fine(ease.EASE):
        grid = np.arange(0, 1, 0.013).round(3).tolist()

    found = compare("sample", [Coarse(), Fine()], target_ci=0.25)
    coarse, fine = (found.table(ceiling=ceiling).loc[name] for name in ("Coarse", "Fine"))
    assert coarse["within"] and coarse["precision"] == pytest.approx(fine["precision"], rel=0.01)


def test_a_grid_that_stops_short_is_extended_within_the_knob_s_range():
    class Short(ease.EASE):
        grid = 0, 0.1

    class Unbounded(Together):
        grid = 0, 0.1

    found = compare("sample", [Short(), "ease", Unbounded()], target_ci=0.25, splits=1)
    precision = found.table()["precision"]
    assert precision["Short"] == pytest.approx(precision["ease"], rel=0.01)
    assert found.points.query("method == 'Unbounded'")["value"].tolist() == [0, 0.1]


def test_the_advice_says_when_balanced_doubts_its_own_target():
    data = generate(150, 100, 4000, seed=0)
    found = compare(data, "balanced", n=3, target_ci=0.15)
    with pytest.warns(nl.methods.balanced.TargetMissed):
        found.models[found.advice.capped].fit(data).recommend(3)
    assert "its command may warn" in str(found)


def test_one_s_own_model_has_a_like_control_and_weakens_no_baseline():
    class Same(nl.Method):
        def learn(self, train):
            self.ease = self.use(nl.method("ease"))

        def scores(self, block):
            return block.of(self.ease)

    control = nl.methods.RankScores(nl.method("ease"))
    methods = {"Same": Same(), "control": control, "ease": "ease"}
    found, alone = (compare("sample", each, target_ci=0.25, splits=1) for each in (methods, "ease"))
    assert found.tests(of="Same").loc["control", "difference"] == 0
    assert found.table().loc["ease"].equals(alone.table().loc["ease"])
    assert "acts on the ranks of Same and control" in str(found)


def test_a_missed_ceiling_is_not_said_to_be_met():
    found = compare("sample", "ease:discount=0.68", splits=1, target_ci=-0.1)
    assert not found.table()["within"].any() and "meets" not in str(found)


def test_a_raised_ceiling_is_not_said_to_cost_nothing():
    said = str(compare("sample", "ease", splits=1, curves=False))
    assert "raised to" in said and "costs nothing" not in said


def test_a_metric_cannot_take_the_name_of_a_column():
    with pytest.raises(nl.NichelibError, match="columns would be called 'value'"):
        compare("sample", "pr", splits=1, metrics=[lambda *_: {"value": 1}])


def test_a_bias_that_is_as_large_the_other_way_is_not_marked_as_worse():
    found = compare("sample", ["ease:discount=0.65", "ease:discount=0.75"], splits=1, target_ci=1)
    table = found.table("ci").drop("popular")
    assert table["ci"].prod() < 0 and found.tests("ci")["p_holm"].max() < 0.05
    assert r"\rlap" not in found.latex(table)


def test_the_share_after_one_date_is_the_true_one():
    data = nl.load("sample")
    two_days = replace(data, times=np.random.default_rng(0).integers(2, size=data.n_links))
    assert "the latest 50% of all links" in str(compare(two_days, "pr", splits=3))


def test_a_curve_does_not_depend_on_the_scale_of_the_scores():
    class Scaled(Together):
        knob, grid = nl.Method.knob, nl.Method.grid
        scale: object = np.positive

        def scores(self, block):
            scores = super().scores(block).toarray()
            return self.scale(scores / scores.max())

    scales = {"x": np.positive, "expit": expit, "log": partial(log_softmax, axis=1)}
    methods = {name: Scaled(scale=scale) for name, scale in scales.items()}
    table = compare("sample", methods, target_ci=0.4, splits=1).table().loc[list(scales)]
    assert table["within"].all()
    assert table["precision"].tolist() == pytest.approx([table["precision"]["x"]] * 3, rel=0.01)


def test_lists_that_lose_to_the_bestsellers_are_not_advised():
    found = compare("sample", ["item-knn", "iip"], target_ci=0, splits=1)
    precision = found.points.set_index("spec")["precision"]
    assert precision[found.advice.capped] < precision["popular"] and found.advice.use is None
    assert f"Use {found.advice.capped}" not in str(found) and "the bestsellers" in str(found)


def test_by_default_the_ceiling_is_raised_to_keep_85_percent_of_the_hits():
    default, held = (compare("sample", "iip", target_ci=each, splits=1) for each in (None, 0.25))
    assert held.table()["precision"]["iip"] < 0.85 * held.points["precision"].max()
    assert default.table()["precision"]["iip"] >= 0.85 * default.points["precision"].max()
    assert f"raised to {default.target_ci:g}" in str(default) and "raised" not in str(held)


def test_methods_share_their_fits(monkeypatch):
    fits = []
    for kind in (ease.EASE, sr.Cosine):

        def counted(self, train, learn=kind.learn):
            fits.append(type(self).__name__)
            learn(self, train)

        monkeypatch.setattr(kind, "learn", counted)
    str(compare("sample", ["ease", "calibrated", "iip", "difference"], splits=2))
    assert sorted(fits) == ["Cosine", "Cosine", "EASE", "EASE"]


def test_without_curves_each_method_runs_as_it_is_given():
    found = compare("sample", ["ease", Together()], splits=1, curves=False)
    assert found.points["spec"].tolist() == ["ease", "Together", "popular"]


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
    assert row["low"] < row["difference"] < row["high"]
    assert (row["p"] < 0.05) == (row["low"] * row["high"] > 0) == (metric in ("ci", "coverage"))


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
        return nl.evaluate(lists, train, test)["ci"], nl.metrics.ceiling(lists, train, test)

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


def dated(returning):
    """The sample with times. Unless they are `returning`, users come one after the other."""
    data = nl.load("sample")
    times = np.arange(data.n_links) * 3600.0
    return replace(data, times=np.random.default_rng(0).permutation(times) if returning else times)


def test_dated_ratings_are_cut_at_one_date_if_users_return():
    found = compare(dated(returning=True), ["pr"])
    lists, test = found.runs["pr"][0]
    assert lists.train.times.max() < test.times.min()
    assert "at one date" in str(found) and "future" not in str(found)
    assert {*found.points["method"]} == {"pr", "popular", "trending"}


def test_otherwise_each_user_s_last_links_are_tested_and_the_leak_is_named():
    data = dated(returning=False)
    found = compare(data, ["pr"])
    lists, test = found.runs["pr"][0]
    assert lists.train.fingerprint == nl.split_last(data)[0].fingerprint
    later = np.mean(lists.train.times > test.times[:, None])
    assert "too few users return" in str(found) and f"future: {later:.0%} of" in str(found)


@pytest.mark.parametrize(
    "split",
    [lambda data: nl.split_last(data), lambda data: nl.split_given(*nl.split_time(data))],
)
def test_a_split_of_one_s_own_is_called_so_and_keeps_trending(split):
    found = compare(dated(returning=True), ["pr"], split=split)
    assert "Tested on your own split" in str(found) and "trending" in found.runs


@pytest.mark.filterwarnings("ignore::nichelib.methods.balanced.TargetMissed")
@pytest.mark.parametrize("fraction", [0.1, 0.17, 0.3])
@pytest.mark.parametrize("split", [nl.split_liked, nl.split_time])
@pytest.mark.parametrize("name", ["balanced:target_ci=0.3", "blend:discount=0"])
def test_a_setting_s_name_makes_the_model_that_was_tested(name, split, fraction):
    found = compare(dated(returning=True), [name], split=split, fraction=fraction, splits=1)
    spec = found.table()["spec"][name]
    tested = found.runs[spec][0][0]
    as_from_a_file = replace(tested.train, cut=None)
    again = nl.method(spec).fit(as_from_a_file).recommend(20, tested.train.users[tested.rows])
    assert (again.items == tested.items).all()


def test_the_paper_s_table_marks_the_best_and_those_clearly_worse(found):
    table = found.table(["precision", "ci", "upd", "longest"]).drop(columns="spec")
    lines = found.latex(table, "Results & more.").split(r"\midrule")[1].splitlines()[1:]
    cells = pd.DataFrame([line.split(" & ")[1:] for line in lines[: len(table)]], table.index)
    bold, dagger = (cells.map(lambda cell, m=mark: m in cell) for mark in ("textbf", "dagger"))
    best = [table["precision"].idxmax(), table["ci"].abs().idxmin(), table["upd"].idxmin()]
    for column, (metric, name) in enumerate(zip(table, best, strict=False)):
        assert bold.index[bold[column]].tolist() == [name]
        clear = found.tests(metric, of=name)["p_holm"] < 0.05
        assert dagger[column].drop(name).equals(clear) and clear.any()
    assert not (bold[3] | dagger[3]).any() and "textbf" not in found.latex(found.tests())


def test_the_paper_s_table_takes_other_names_and_refuses_renamed_rows(found):
    table = found.table(["precision", "ndcg"]).drop(columns="spec")
    best = table["precision"].idxmax()
    plain, named = found.latex(table), found.latex(table, names={best: "Ours", "ndcg": "nDCG@20"})
    assert r"Ours & \textbf" in named and "& nDCG@20 &" in named
    assert named.count("dagger") == plain.count("dagger")
    with pytest.raises(nl.NichelibError, match="names="):
        found.latex(table.rename(index={best: "Ours"}))
    tests = found.tests("ndcg", of="Together")
    assert "nDCG of Ours, less" in found.latex(tests, names={"Together": "Ours"})


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_paper_s_tables_compile(found, tmp_path):
    tables = found.latex(caption="100% of a_b.") + found.latex(found.tests(), "Tests.", "tab:t")
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(start + tables + r"\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)


def test_a_class_with_no_docstring_gets_no_line(tmp_path):
    class Mine(Together):
        pass

    page = compare("sample", Mine(), splits=1, curves=False).report(tmp_path).read_text("utf-8")
    assert "Mine: " not in page and "Popular: " in page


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


def test_what_would_mislead_a_comparison_is_refused():
    with pytest.raises(nl.NichelibError, match="name of a baseline"):
        compare("sample", {"popular": Together()})
    with pytest.raises(nl.NichelibError, match="grid of Empty is empty"):
        compare("sample", type("Empty", (Together,), {"grid": ()})())
    with pytest.raises(nl.NichelibError, match="all splits would be the same"):
        compare("sample", "iip", split=lambda data: nl.split_links(data), splits=3)


def test_the_nearest_to_a_missed_ceiling_is_sought_along_the_whole_curve():
    assert compare("sample", "iip", target_ci=-1, splits=1).advice.capped.startswith("iip:b=")


def test_a_damping_asks_for_a_curve_along_the_discount():
    points = nl.compare("sample", ["rp3beta:damping=10"], splits=1).points.set_index("spec")
    ci = points["ci"]
    assert ci["rp3beta:damping=10,discount=0"] > ci["rp3beta:damping=10,discount=1"] + 0.1
