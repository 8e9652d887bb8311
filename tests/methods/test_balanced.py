"""`balanced`: its parts against plain statements of them, and its promises on awkward ratings."""

import logging
import pickle
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array, eye_array, kron, vstack

import nichelib as nl
from nichelib._engine import resources
from nichelib.errors import TooLarge
from nichelib.methods.balanced import TargetMissed, ceiling, exposure, target_curve
from nichelib.metrics import recall_by_popularity
from nichelib.metrics.concentration import area_index
from nichelib.ratings import generate
from nichelib.ratings.matrix import row_of_entries, with_values

pytestmark = pytest.mark.filterwarnings("error", "ignore::nichelib.methods.balanced.TargetMissed")


@pytest.fixture(scope="module")
def data():
    return generate(1500, 400, 60_000, seed=3)


@pytest.fixture(scope="module")
def parts(data):
    return nl.split_liked(data, seed=1)


def measured(lists, test):
    return SimpleNamespace(**nl.evaluate(lists, lists.train, test))


def links_of(ratings):
    return ratings.to_frame()[["user", "item", "rating"]]


@pytest.mark.parametrize("target", [-1, -0.6, -0.2, 0, 0.25, 1 / 3, 0.5, 0.9, 1])
def test_the_target_curve_is_a_concentration_curve_with_the_target_as_its_ci(target):
    x = np.linspace(0, 1, 2001)
    y = target_curve(x, target)
    assert (y[0], y[-1]) == (0, 1) and (np.diff(y) >= -1e-12).all()
    assert area_index((x, y)) == pytest.approx(target, abs=1e-3)


@pytest.mark.parametrize("target", [0.2, 0])
def test_the_weights_find_nearly_the_hits_of_a_linear_programme(target):
    rng, users, n = np.random.default_rng(0), 400, 4
    band = np.arange(30) // 3  # ten popularities, with a tenth of the links each
    p = (0.03 + 0.007 * band) * rng.lognormal(0, 0.6, (users, 30))

    class Known(ceiling.Ceiling):
        """The chances are right, so the hits are their sum."""

        def __init__(self):
            self.edges = np.linspace(0, 1, 11)

        def outcome(self, log_weights, limit=True):
            is_listed = np.argsort(np.argsort(-p * np.exp(log_weights)[band])) < n
            hits = np.bincount(band, (p * is_listed).sum(axis=0))
            ci = area_index((self.edges, np.r_[0, hits.cumsum() / hits.sum()]))
            return ceiling.Outcome(hits, ci, hits[:5].sum(), real_hits=10**9)

    log_weights = Known().log_weights(target, max_loss=1)
    hits = Known().outcome(log_weights).by_band

    due = target_curve(np.arange(1, 10) / 10, target)
    cuts = [(p * (share - (band <= last))).ravel() for last, share in enumerate(due)]
    each_list = kron(eye_array(users), np.ones((1, 30)))
    limits = vstack([csr_array(np.array(cuts)), each_list]), [0] * 9 + [n] * users
    best = -linprog(-p.ravel(), *limits, bounds=(0, 1)).fun
    assert hits.sum() == pytest.approx(best, rel=0.02)
    assert best < 0.98 * np.sort(p)[:, -n:].sum()
    assert (hits.cumsum()[:-1] / hits.sum() > due - 0.015).all()
    assert (np.diff(log_weights) <= 1e-9).all()


@pytest.mark.parametrize("split", [nl.split_liked, nl.split_links])
def test_the_whole_curve_holds_on_unseen_links(split, data):
    train, test = split(data, seed=1)
    sweep = [nl.method("balanced", target_ci=t, n=10) for t in (1, 0.15, 0)]
    found = nl.recommend_all(nl.fit_all([*sweep, nl.method("iip")], train), 10)
    free, mild, level, iip = (measured(lists, test) for lists in found)
    assert free.ci > 0.25 and 0.07 < mild.ci < 0.18 and -0.08 < level.ci < 0.03
    assert free.precision > mild.precision > level.precision and free.precision > iip.precision
    recall = recall_by_popularity(found[2], train, test, 5)
    assert recall.min() > 0.75 * recall.mean()


class Rescaled(nl.Method):
    """EASE in other units, with every third item barred: as -inf, or as a gap in CSR."""

    scale: float = 1.0
    shift: float = 0.0
    sparse: bool = False

    def learn(self, train):
        self.ease = self.use(nl.method("ease"))

    def scores(self, block):
        scores = self.scale * block.of(self.ease) + self.shift
        barred = np.arange(scores.shape[1]) % 3 == 0
        return csr_array(scores * ~barred) if self.sparse else np.where(barred, -np.inf, scores)


def test_a_base_may_score_in_any_units_dense_or_sparse(parts):
    bases = Rescaled(), Rescaled(1e6, -3e6), Rescaled(1e-9, 1e-9, sparse=True)
    models = nl.fit_all([nl.method("balanced", base=base) for base in bases], parts[0])
    plain, *others = nl.recommend_all(models)
    assert (plain.items >= 0).all() and (plain.items % 3 != 0).all()
    assert measured(plain, parts[1]).ci < 0.28
    for lists in others:
        assert (lists.items[:, :, None] == plain.items[:, None]).any(axis=2).mean() > 0.98


def test_only_the_order_of_a_base_s_scores_matters(parts):
    class Exponential(Rescaled):
        def scores(self, block):
            return np.exp(10 * block.of(self.ease))

    bases = "ease", Exponential()
    one, other = (nl.method("balanced", base=b).fit(parts[0]).recommend().items for b in bases)
    assert (one[:, :, None] == other[:, None]).any(axis=2).mean() > 0.99


def test_a_model_that_the_base_holds_is_not_shared_by_its_two_fits(parts):
    class Holder(nl.Method):
        inner: nl.Method

        def learn(self, train):
            self.inner.fit(train)

        def scores(self, block):
            return self.inner.scores(block)

    bases = Holder(nl.method("ease")), "ease"
    held, plain = (nl.method("balanced", base=b).fit(parts[0]).recommend().items for b in bases)
    assert (held == plain).all()


def test_a_base_whose_scores_do_not_fit_the_items_is_refused(parts):
    class Wide(nl.Method):
        def scores(self, block):
            return np.ones((len(block), self.train.shape[1] + 1))

    with pytest.raises(nl.NichelibError, match="users × items"):
        nl.method("balanced", base=Wide()).fit(parts[0]).recommend()


@pytest.mark.parametrize("base", ["sr", "ease"])
def test_the_ceiling_beats_the_base_s_own_discount(base, parts):
    train, test = parts
    others = [nl.method(base, discount=d) for d in np.linspace(0, 1, 21)]
    models = nl.fit_all([nl.method("balanced", base=base, target_ci=0.1), *others], train)
    ours, *theirs = (measured(lists, test) for lists in nl.recommend_all(models))
    assert not any(
        each.precision >= ours.precision and each.worst_recall >= 0.9 * ours.worst_recall
        for each in theirs
    )


@pytest.mark.parametrize("n", [3, 60])
def test_the_ceiling_holds_for_the_length_asked_for(n, parts):
    model = nl.method("balanced", target_ci=0.05).fit(parts[0])
    (lists,) = nl.recommend_all([model], n)
    assert (lists.items >= 0).all() and -0.03 < measured(lists, parts[1]).ci < 0.1
    direct = nl.method("balanced", target_ci=0.05, n=n).fit(parts[0]).recommend(n)
    assert (lists.items == direct.items).all()


def test_long_lists_are_full_or_refused_at_once(small, monkeypatch):
    model = nl.method("balanced").fit(small[0])
    unseen = (small[0].popularity > 0).sum() - small[0].degrees
    assert ((model.recommend(10**6).items >= 0).sum(axis=1) == unseen).all()
    monkeypatch.setattr(resources, "free_memory", lambda: 10**6)
    monkeypatch.setattr(resources, "BLOCK_BYTES", 10**6)
    with pytest.raises(TooLarge, match="lists of 150.*smaller n"):
        model.recommend(150)


def test_lists_stay_full_when_everything_that_they_held_is_excluded(parts):
    model = nl.method("balanced").fit(parts[0])
    users = parts[0].users[:3]
    barred = model.recommend(30, users).to_frame()["item"]
    frame = model.recommend(20, users, exclude=barred).to_frame()
    assert len(frame) == 60 and not frame["item"].isin(barred).any()


def test_a_sweep_shares_one_fit_and_a_loose_ceiling_costs_nothing(parts):
    sweep = [nl.method("balanced", target_ci=t) for t in (0.9, 1, 0)]
    loose, none, tight = nl.fit_all(sweep, parts[0])
    assert loose.fits is none.fits is tight.fits
    assert np.ptp(loose.weights) < 1e-3 and np.ptp(none.weights) == 0 and np.ptp(tight.weights) > 1
    assert loose.reached and loose.expected_ci < 0.9


def test_the_rarest_band_gets_its_due_even_if_ci_is_low_enough_already():
    sweep = [nl.method("balanced", target_ci=t) for t in (1, 0.25)]
    free, held = (model.forecast(35) for model in nl.fit_all(sweep, nl.load("sample")))
    due = held.bands.loc[1, "due"]
    assert free.ci < 0.24 and free.bands.loc[1, "expected"] < 0.75 * due
    assert held.reached and held.bands.loc[1, "expected"] > 0.9 * due


def test_a_forecast_needs_a_fitted_model_and_a_length(small):
    model = nl.method("balanced:base=ease").fit(small[0])
    for unfitted in (nl.method("balanced"), nl.method(model, target_ci=0)):
        with pytest.raises(nl.NichelibError, match="Call fit"):
            unfitted.forecast(10)
    with pytest.raises(nl.NichelibError, match="n must be"):
        model.forecast(0)


def test_a_band_out_of_reach_is_named_with_its_shortfall(parts):
    class HeadOnly(Rescaled):
        def scores(self, block):
            common = self.train.popularity > np.quantile(self.train.popularity, 0.6)
            return np.where(common, block.of(self.ease), -np.inf)

    with pytest.warns(TargetMissed, match="rarest items get too few hits .* out of reach"):
        model = nl.method("balanced", base=HeadOnly(), target_ci=0).fit(parts[0])
        model.recommend()
    assert not model.reached and model.bands.loc[1, "expected"] < 1e-9
    assert measured(model.recommend(), parts[1]).ci < 0.03


def test_the_ceiling_holds_when_nobody_has_five_links(data):
    frame = links_of(data).sample(frac=1, random_state=0)
    first = frame.groupby("user").cumcount() < 4
    train, test = nl.split_given(*(nl.load(frame[rows], liked_from=1) for rows in (first, ~first)))
    sweep = [nl.method("balanced", target_ci=t) for t in (1, 0.25)]
    lists = nl.recommend_all(nl.fit_all(sweep, replace(train, cut=None)))
    free, held = (measured(each, test).ci for each in lists)
    assert free > 0.4 and -0.1 < held < 0.28


def test_a_crowd_of_idle_users_changes_little(parts):
    train, test = parts
    rng, frame = np.random.default_rng(0), links_of(train)
    idle = {"user": np.arange(100_000).astype(str), "item": rng.choice(frame["item"], 100_000)}
    idle = pd.DataFrame(idle).assign(user=lambda rows: "idle " + rows["user"], rating=4.0)
    crowd = nl.load(pd.concat([frame.astype({"user": object}), idle]), liked_from=4)
    alone = measured(nl.method("balanced").fit(train).recommend(), test)
    lists = nl.method("balanced").fit(crowd).recommend(20, train.users)
    among = measured(nl.Lists.from_frame(lists.to_frame(), train), test)
    assert among.precision > 0.96 * alone.precision and among.ci < 0.28


def test_one_more_user_redraws_the_validation_links_and_still_changes_few_places(parts):
    frame = links_of(parts[0])
    new = frame.drop_duplicates("item").head(5).assign(user=type(frame["user"][0])(0))
    assert not new["user"].isin(frame["user"]).any()
    before, after = (
        nl.method("balanced").fit(nl.load(rows, liked_from=4)).recommend(20, parts[0].users).items
        for rows in (frame, pd.concat([new, frame]))
    )
    assert (before[:, :, None] == after[:, None]).any(axis=2).mean() > 0.9


@pytest.fixture(scope="module")
def fashions(data):
    """Each item is rated around a date of its own, so the latest links fall on the latest items."""
    rng = np.random.default_rng(0)
    dates = rng.random(data.shape[1])[data.matrix.indices] + rng.normal(0, 0.1, data.n_links)
    return replace(data, times=1e9 + 1e7 * dates)


@pytest.mark.parametrize("split", [nl.split_last, nl.split_time])
def test_changing_the_test_period_changes_no_list(split, fashions):
    train, test = split(fashions)
    later = train.links[row_of_entries(fashions.matrix), fashions.matrix.indices] == 0
    frame = links_of(fashions).assign(time=fashions.times)
    rated = set(frame["item"][~later])
    # In the test period, people now give other ratings to other items, and some items are new.
    frame.loc[later, "rating"] = 6 - frame["rating"][later]
    frame["item"] = frame["item"].astype(str).where(~later, "new " + frame["item"].astype(str))
    columns = [frame[name] for name in ("user", "item", "rating")]
    changed = nl.Ratings.from_links(*columns, times=frame["time"], liked_from=4)
    one, other = (
        nl.method("balanced").fit(part).recommend().to_frame().astype({"item": str})
        for part in (train, split(changed)[0])
    )
    assert len(one) == len(other) and set(other["item"]) <= set(map(str, rated))
    assert (one["item"] == other["item"]).mean() > 0.999 and test.n_links > 1000


def test_on_dated_ratings_that_were_not_cut_it_uses_recency(fashions):
    train, test = nl.split_time(fashions)
    dated, undated = (
        measured(nl.method("balanced", target_ci=1).fit(each).recommend(), test).precision
        for each in (replace(train, cut=None), replace(train, cut=None, times=None))
    )
    assert dated > 1.5 * undated


def test_after_a_random_cut_times_play_no_part(parts, fashions):
    dated = nl.split_liked(fashions, seed=1)[0]
    one, other = (nl.method("balanced").fit(each).recommend().items for each in (parts[0], dated))
    assert (one == other).all()
    told = (nl.method("balanced:split=liked").fit(replace(dated, cut=None))).recommend().items
    assert (told == one).all()


def test_with_no_validation_hits_lists_still_follow_taste_and_it_says_so():
    rng = np.random.default_rng(0)
    users = np.repeat(np.arange(100), 3)  # two camps, and nothing that anybody likes
    items = 10 * (users % 2) + rng.integers(10, size=300)
    train = nl.Ratings.from_links(users, items, np.ones(300), liked_from=4)
    with pytest.warns(TargetMissed, match="0 validation hits are too few to aim with"):
        model = nl.method("balanced", target_ci=0.25, n=3).fit(train)
        frame = model.recommend(3).to_frame()
    assert not model.reached and len(frame) == 300
    assert (frame["item"] // 10 == frame["user"] % 2).all()


def test_users_with_one_item_each_get_popular_items():
    items = np.repeat(np.arange(100), np.arange(1, 101) // 10 + 1)
    train = nl.Ratings.from_links(np.arange(len(items)), items)
    lists = nl.method("balanced", target_ci=1, n=1).fit(train).recommend(1)
    assert (lists.items >= 0).all() and train.popularity[lists.items].min() >= 10


def test_the_rating_scale_does_not_matter(parts):
    train = parts[0]
    values = 20 * train.matrix.data - 60  # negative ratings, and ratings of 0
    other = replace(train, matrix=with_values(train.matrix, values), liked_from=20)
    first, second = (nl.method("balanced", n=10).fit(d).recommend(10).items for d in (train, other))
    assert (first == second).mean() > 0.99


@pytest.fixture(scope="module")
def sparse():
    """Short profiles over many items, where a CI of 0.25 is dear."""
    train, test = nl.split_links(generate(6000, 4000, 100_000, seed=5))
    return train, test.select(train.popularity[test.matrix.indices] > 0)


def test_the_default_limits_its_loss_and_a_given_target_does_not(sparse):
    settings = ["target_ci=1", "", "max_loss=0.05", "target_ci=0.25", "target_ci=0.25,max_loss=0.3"]
    models = nl.fit_all(
        [nl.method(f"balanced:base=item-knn,{each}") for each in settings], sparse[0]
    )
    free, default, careful, held, limited = (
        measured(lists, sparse[1]) for lists in nl.recommend_all(models)
    )
    for found, max_loss in ((default, 0.15), (careful, 0.05), (limited, 0.3)):
        assert 1 - found.precision / free.precision == pytest.approx(max_loss, abs=0.06)
    assert held.ci < 0.3 and held.precision < limited.precision
    assert default.hits_mid + default.hits_tail > 1.1 * (free.hits_mid + free.hits_tail)


def test_the_forecast_is_near_to_what_happens(real):
    train, test = nl.split_liked(real("ml-100k"), seed=1)
    models = nl.fit_all([nl.method("balanced", target_ci=t) for t in (1, 0.1)], train)
    free, held = (measured(lists, test) for lists in nl.recommend_all(models))
    forecast = models[1].forecast()
    niche = (held.hits_mid + held.hits_tail) / (free.hits_mid + free.hits_tail)
    assert (forecast.base_ci, forecast.ci) == pytest.approx((free.ci, held.ci), abs=0.06)
    assert forecast.loss == pytest.approx(1 - held.precision / free.precision, abs=0.05)
    assert 1 + forecast.niche_gain == pytest.approx(niche, rel=0.3) and niche > 1.5


def test_it_speaks_once_for_the_length_asked_and_warns_only_of_a_given_target(sparse, caplog):
    caplog.set_level(logging.INFO, "nichelib")
    model = nl.method("balanced:base=item-knn").fit(sparse[0])
    with pytest.warns(TargetMissed) as warned:
        model.recommend(5), model.recommend(5)
        nl.method(model, target_ci=0.25, max_loss=0.1).fit(sparse[0]).recommend(5)
    (said,), (warning,) = caplog.messages, warned
    assert said == str(model.forecast(5)) and said.startswith("In lists of 5,")
    assert "15% fewer hits" in said and "more on niche items" in said and "max_loss=0.15" in said
    assert "10% fewer hits" in str(warning.message)


def test_no_rare_item_is_pushed_on_everyone(sparse, monkeypatch):
    def largest_share():
        lists = nl.method("balanced", base=Fame(), target_ci=0.25).fit(train).recommend(10)
        return lists.counts[train.popularity < 0.05 * train.shape[0]].max() / len(lists.rows)

    class Fame(nl.Method):
        """Popularity, and a little taste: a weight moves an item in nearly all lists at once."""

        def scores(self, block):
            taste = np.sin(np.outer(block.rows + 1, np.arange(self.train.shape[1])))
            return self.train.popularity * (1 + 0.3 * taste)

    train = sparse[0]
    assert largest_share() < 0.065
    monkeypatch.setattr(exposure, "ROUNDS", 0)
    assert largest_share() > 0.15


def test_a_rare_item_may_stay_in_as_many_lists_as_with_no_ceiling(parts):
    favourite = np.argsort(parts[0].popularity)[150]

    class Fond(Rescaled):
        def scores(self, block):
            return block.of(self.ease) + 9 * (np.arange(self.train.shape[1]) == favourite)

    sweep = [nl.method("balanced", base=Fond(), target_ci=t) for t in (1, None)]
    free, held = (
        lists.counts[favourite] for lists in nl.recommend_all(nl.fit_all(sweep, parts[0]))
    )
    assert parts[0].popularity[favourite] < 0.05 * 1500 and 0.15 * 1500 < 0.9 * free < held <= free


class Wrapper(nl.Method):
    def learn(self, train):
        self.inner = self.use(nl.method("balanced:base=ease,target_ci=0.1"))

    def scores(self, block):
        return block.of(self.inner)


@pytest.mark.parametrize(
    "wrapped",
    [
        "balanced:base=ease,target_ci=0.1,discount=0",
        "xquad:lam=0,m=300,base=balanced,base.base=ease,base.target_ci=0.1",
        Wrapper(),
    ],
)
def test_a_method_around_it_asks_it_for_the_right_length(wrapped, parts):
    plain = nl.method("balanced:base=ease,target_ci=0.1").fit(parts[0]).recommend(250).items
    assert (plain[:, 220] >= 0).any()
    assert (nl.method(wrapped).fit(parts[0]).recommend(250).items == plain).all()


def test_a_fitted_model_is_kept_between_runs(parts, tmp_path):
    model = nl.method("balanced").fit(parts[0])
    expected = model.recommend(10, profiles={"new": parts[0].items[:5]}).items.tolist()
    (tmp_path / "model").write_bytes(pickle.dumps(model))
    code = (
        "import pickle; model = pickle.load(open('model', 'rb'));"
        "print(model.recommend(10, profiles={'new': model.train.items[:5]}).items.tolist())"
    )
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert shown.strip() == str(expected)


def test_a_shop_could_ship_the_default_on_movietweetings(real):
    data, day = real("movietweetings"), 86_400
    today = pd.Timestamp("2013-08-18").timestamp()

    def lists_at(end):
        train = data.select(data.times < end)
        train = train.among(train.users[train.degrees > 0], train.items[train.popularity > 0])
        models = nl.fit_all([nl.method("balanced"), nl.method("balanced:target_ci=1")], train)
        return nl.recommend_all(models, 10)

    (default, free), (tomorrow, _) = lists_at(today), lists_at(today + day)
    train = default.train
    test = data.select((data.times >= today) & data.is_liked).among(train.users, train.items)
    assert measured(default, test).precision > 0.75 * measured(free, test).precision
    assert default.counts[train.popularity <= 10].max() < 0.06 * train.shape[0]
    rows = tomorrow.train.rows_of(train.users)
    is_idle = train.degrees == tomorrow.train.degrees[rows]
    before = tomorrow.train.columns_of(train.items)[default.items[is_idle]]
    after = tomorrow.items[rows[is_idle]]
    assert (before[:, :, None] == after[:, None]).any(axis=2).mean() > 0.75


def test_on_coat_it_says_that_there_are_too_few_hits(real):
    model = nl.method("balanced", target_ci=0).fit(nl.split_liked(real("coat"))[0])
    with pytest.warns(TargetMissed, match="too few to aim with"):
        model.recommend(10)


@pytest.mark.parametrize(
    "settings, message",
    [
        ("target_ci=1.5", "from -1 to 1"),
        ("max_loss=2", "from 0 to 1"),
        ("n=0", "at least 1"),
        ("split=like", "mean 'liked'"),
        ("base=3", "The base"),
        ("split=last", "has no times"),
    ],
)
def test_bad_settings_are_refused(settings, message, small):
    with pytest.raises(nl.NichelibError, match=message):
        nl.method(f"balanced:{settings}").fit(small[0])
