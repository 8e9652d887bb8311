"""`nl.tuned`, against the search written out."""

from dataclasses import replace

import numpy as np
import pytest

import nichelib as nl
from nichelib.ratings import generate
from nichelib.splits import split_validation

DATA = generate(300, 200, 9000, seed=5)
DATED = replace(DATA, times=np.random.default_rng(0).random(DATA.n_links) * 1e7)
L2 = [1, 30, 300, 30_000]


class Together(nl.Method):
    power: float = 0.5

    def learn(self, train):
        scale = np.maximum(train.popularity, 1.0) ** -self.power
        self.weights = (train.links.T @ train.links).toarray() * scale

    def scores(self, block):
        return block.links @ self.weights


@pytest.mark.parametrize("split", [nl.split_liked, nl.split_links, nl.split_last, nl.split_time])
@pytest.mark.parametrize("scoring, best", [("ndcg", np.argmax), ("ranking_score", np.argmin)])
def test_it_validates_as_its_training_set_was_cut_and_refits(split, scoring, best):
    train = split(DATED, 0.2)[0]
    rest, held = split(train, 0.2)
    held = held.select(rest.popularity[held.matrix.indices] > 0)
    users, scores = rest.users[(held.degrees > 0) & (rest.degrees > 0)], []
    for l2 in L2:
        lists = nl.method("ease", l2=l2).fit(rest).recommend(7, users, probe=held)
        scores.append(nl.evaluate(lists, rest, held)[scoring])

    model = nl.tuned("ease", l2=L2, scoring=scoring, cutoff=7).fit(train)
    assert model.trials[scoring].tolist() == pytest.approx(scores)
    assert model.best == {"l2": L2[best(scores)]}
    refitted = nl.method("ease", **model.best).fit(train)
    assert (model.recommend().items == refitted.recommend().items).all()


def test_the_test_set_cannot_change_its_choice():
    """Each test set is what one setting lists, so that setting would win on it by far."""
    train, powers = nl.split_liked(DATA)[0], [0, 0.5, 1.5]
    chosen, winners = set(), []
    for power in powers:
        listed = Together(power).fit(train).recommend(5).to_frame()
        test = nl.load(listed[["user", "item"]]).among(train.users, train.items)
        options = {"split": (train, test), "n": 5, "metrics": "precision"}
        swept = nl.experiment(DATA, Together(), sweep={"power": powers}, **options)
        winners.append(swept["power"][swept["precision"].idxmax()])
        chosen |= {*nl.experiment(DATA, nl.tuned(Together(), power=powers), **options)["chosen"]}
    assert winners == powers and len(chosen) == 1


def test_every_combination_is_tried_and_a_function_can_score():
    def arp(lists, train, test):
        return -nl.evaluate(lists, train, test, "arp")["arp"]

    model = nl.tuned("ease", l2=[10, 500], discount=[0, 1], scoring=arp).fit(DATA)
    assert model.trials[["l2", "discount"]].values.tolist() == [
        [10, 0],
        [10, 1],
        [500, 0],
        [500, 1],
    ]
    assert model.best["discount"] == 1


@pytest.mark.filterwarnings("ignore::nichelib.methods.balanced.TargetMissed")
@pytest.mark.parametrize("outer", ["balanced", "xquad"])
def test_it_serves_as_a_base(outer):
    train, tuned = nl.split_liked(DATA)[0], nl.tuned(Together(), power=[0.4, 9])
    assert tuned.fit(train).best == {"power": 0.4}
    found, expected = (
        nl.method(outer, base=base).fit(train).recommend().items for base in (tuned, Together(0.4))
    )
    assert (found == expected).all()
    table = nl.experiment(DATA, nl.method(outer, base=tuned), splits=1)
    assert table["chosen"].tolist() == ["power=0.4"]


def test_it_can_tune_a_base_s_parameter_and_take_others():
    model = nl.method(nl.tuned("xquad", **{"base.l2": L2}), lam=0).fit(DATA)
    assert model.best["base.l2"] == nl.tuned("ease", l2=L2).fit(DATA).best["l2"]


def test_in_a_comparison_it_tunes_once_for_its_whole_curve():
    fitted_on = []

    class Counted(Together):
        def learn(self, train):
            fitted_on.append(train.n_links)
            super().learn(train)

    found = nl.compare(DATA, {"mine": nl.tuned(Counted(), power=[0, 0.5])}, splits=1, target_ci=0.3)
    train = nl.split_liked(DATA)[0]
    assert fitted_on == [split_validation(train)[0].n_links] * 2 + [train.n_links]
    points = found.points.query("method == 'mine'")
    assert len(points) > 5 and points["chosen"].nunique() == 1


def test_a_tuned_knob_leaves_the_curve_to_a_discount():
    assert nl.tuned("rp3beta", k=[5, 50]).knob == "beta"
    assert nl.tuned("rp3beta", beta=[0, 1]).knob == "rank_discount"


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: nl.tuned("ease"), "grid is empty"),
        (lambda: nl.tuned("ease", l2=[]), "grid of l2 is empty"),
        (lambda: nl.tuned("ease", l3=[1]), "Unknown parameter of ease 'l3'"),
        (lambda: nl.tuned("ease", l2=[5, -1]), "l2 must be"),
        (lambda: nl.tuned("ease", l2=L2, scoring="ndgc"), "Unknown metric"),
        (lambda: nl.method(nl.tuned("ease", l2=L2), l2=5), "l2 is tuned"),
        (
            lambda: nl.tuned("ease", l2=L2).fit(nl.Ratings.from_links([1], [1])),
            "no validation link",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(nl.NichelibError, match=message):
        call()
