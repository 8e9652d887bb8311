"""The variants of Zeng et al.'s score, against their formulas written out."""

import numpy as np
import pandas as pd
import pytest

import nichelib as nl
from nichebook import one_idea
from nichelib.methods import Block
from nichelib.methods.registry import METHODS
from nichelib.ratings import generate

DATA = generate(50, 120, 1000, seed=1)
A = DATA.links.toarray().astype(float)
K = A.sum(axis=1)
PLUS = A @ A.T / (A @ A.T).sum(axis=1, keepdims=True) @ A
Q, H = A.mean(axis=0), np.average(A, axis=0, weights=K)


def scores(variant, weight):
    model, parameter, _ = one_idea.VARIANTS[variant]
    model = nl.method(model, **{parameter: -weight if parameter == "lam" else weight}).fit(DATA)
    return model.scores(Block(DATA, np.arange(len(A))))


@pytest.mark.parametrize(
    ("variant", "expected"),
    {
        "minus-popularity": PLUS - 0.7 * Q,
        "minus-both": PLUS - 0.7 * (Q + H) / 2,
        "minus-heavy": PLUS - 0.7 * H,
        "iip-form": PLUS * (1 - Q) ** 0.7,
        "over-popularity": PLUS / np.maximum(Q * len(A), 1) ** 0.7,
        "over-heavy": PLUS / np.maximum(H * K.sum(), 1) ** 0.7,
    }.items(),
)
def test_a_variant_follows_its_formula_and_is_not_public(variant, expected):
    np.testing.assert_allclose(scores(variant, 0.7), expected, atol=1e-6)
    np.testing.assert_allclose(scores(variant, 0), PLUS, atol=1e-6)
    assert variant not in METHODS


def test_at_minus_one_the_paper_subtracts_a_weighted_mean_of_the_two_penalties():
    own = (K / (K + K.mean()))[:, None]
    closed, found = PLUS - own * Q - (1 - own) * H, scores("paper", 1)
    scale = np.abs(closed).sum(axis=1, keepdims=True) / np.abs(found).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(found * scale, closed, atol=1e-5)


def test_every_variant_gets_as_many_weights():
    assert {len(set(weights)) for *_, weights in one_idea.VARIANTS.values()} == {25}


def test_the_control_depends_on_popularity_alone_and_is_near_h():
    guess = pd.Series(one_idea.smoothed(DATA))
    assert (guess.groupby(Q).nunique() == 1).all()
    assert np.abs(guess - H).mean() < np.abs(Q - H).mean() / 2


def test_a_voice_is_the_mean_similarity_that_others_give_a_user():
    shares = A @ A.T / (A @ A.T).sum(axis=1, keepdims=True)
    np.fill_diagonal(shares, 0)
    heaviest = np.argsort(K, kind="stable")[-5:]
    expected = [values[heaviest].mean() / values.mean() for values in (K, shares.sum(axis=0))]
    assert one_idea.voices(DATA).iloc[-1].tolist() == pytest.approx([9, *expected], rel=1e-5)


def test_each_split_is_tested_at_the_weight_that_its_own_validation_chose():
    tables = one_idea.tested(DATA, 1, ["minus-heavy"], n=10)
    weight = tables["trials"].set_index("weight")["precision"].idxmax()
    row = tables["results"].set_index("variant").loc["minus-heavy"]
    train, test = nl.split_links(DATA, 0.2, 1)
    lists = one_idea.Subtracted(weight, one_idea.heavy_popularity).fit(train).recommend(10)
    assert row["weight"] == weight > 0
    assert row["precision"] == nl.evaluate(lists, train, test)["precision"]
