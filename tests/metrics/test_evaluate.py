from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy, rankdata

import nichelib as nl
from nichelib import metrics


def measure(lists, held, n):
    """The metrics of hand-written lists, over users 0 to 2 and items 0 to 19."""
    wanted = np.zeros((3, 20))
    for user, items in held.items():
        wanted[user, items] = 1
    ids = pd.RangeIndex(3), pd.RangeIndex(20)
    train, test = (nl.Ratings(csr_array(x), *ids) for x in (np.eye(3, 20, 17), wanted))
    rows = [(user, item, -place) for user in lists for place, item in enumerate(lists[user])]
    frame = pd.DataFrame(rows, columns=["user", "item", "score"])
    return nl.evaluate(nl.Lists.from_frame(frame, train, n), train, test)


def test_precision_divides_by_n_even_for_a_short_list():
    got = measure({u: [4] for u in range(3)}, {u: [4] for u in range(3)}, n=10)
    assert (got["precision"], got["recall"], got["ndcg"]) == (0.1, 1, 1)


def test_a_user_with_no_test_item_or_no_list_leaves_the_means_finite():
    got = measure({0: [4], 1: [4]}, {0: [4], 2: [5]}, n=1)
    assert (got["precision"], got["recall"], got["ndcg"]) == (1 / 3, 0.5, 0.5)


def test_a_perfect_list_has_ndcg_one_however_many_test_items():
    assert measure({0: range(9)}, {0: list(range(9))}, n=3)["ndcg"] == pytest.approx(1)


def test_no_hits_leave_concentration_undefined():
    got = measure({0: [1]}, {0: [2]}, n=1)
    assert got["precision"] == 0 and np.isnan(got["ci"]) and np.isnan(got["gini"])


def test_equal_counts_have_gini_zero():
    assert metrics.area_index(metrics.lorenz_curve(np.full(4, 3), np.ones(4))) == 0


@pytest.mark.parametrize("users", [slice(None), slice(10, 90, 2)])
def test_every_metric_agrees_with_its_definition(small, users):
    train, test = small
    model, n = nl.method("scf-cosine:discount=0.8").fit(train), 15
    lists = model.recommend(n, train.users[users], probe=test)
    seen, held = train.links.toarray()[users] > 0, test.links.toarray()[users] > 0
    popularity, tested = train.links.toarray().sum(axis=0), held.any(axis=1)
    hit = np.take_along_axis(held, lists.items, axis=1)
    gain = 1 / np.log2(np.arange(2, n + 2))
    # One observation for each test link: its item's popularity, and its item's hit rate.
    link_items, hit_items = np.nonzero(held)[1], lists.items[hit]
    quantile = [np.mean(popularity[link_items] < popularity[i]) for i in hit_items]
    quantile = np.add(
        quantile, [np.mean(popularity[link_items] == popularity[i]) / 2 for i in hit_items]
    )
    rate = np.array([np.sum(hit_items == i) / np.sum(link_items == i) for i in link_items])
    by_popularity = np.argsort(-popularity, kind="stable")
    ends = np.searchsorted(popularity[by_popularity].cumsum(), np.array([0.5, 0.8]) * train.n_links)
    parts = np.split(by_popularity, ends + 1)
    scores = model.scores(nl.methods.Block(train, lists.rows))
    relative = [
        rankdata(-s[~a])[h[~a]] / np.sum(~a) for s, a, h in zip(scores, seen, held, strict=True)
    ]
    found = np.array([i in lists.items[u] for u, i in zip(*np.nonzero(held), strict=True)])
    of_links = popularity[link_items]
    band = np.array([(np.sum(of_links < p) + np.sum(of_links == p) / 2) for p in of_links])
    band = (10 * band // len(band)).astype(int)
    by_band = [found[band == b].mean() if (band == b).any() else np.nan for b in range(10)]
    in_tail = np.isin(link_items, parts[2])
    two = [found[in_tail].mean(), found[~in_tail].mean()]
    counts = np.bincount(lists.items.ravel(), minlength=train.shape[1])
    cuts = np.searchsorted(popularity[by_popularity].cumsum(), np.array([0.2, 0.8]) * train.n_links)
    groups, stars = np.split(by_popularity, cuts + 1), train.matrix.toarray()[users]
    deviations = [
        jensenshannon([r[g].sum() for g in groups], [np.isin(own, g).sum() for g in groups], 2) ** 2
        for r, own in zip(stars.astype(float), lists.items, strict=True)
    ]
    np.testing.assert_allclose(metrics.recall_by_popularity(lists, train, test), by_band)
    expected = {
        "recall_head": found[np.isin(link_items, parts[0])].mean(),
        "recall_mid": found[np.isin(link_items, parts[1])].mean(),
        "recall_tail": two[0],
        "worst_recall": np.nanmin(by_band),
        "pop_reo": np.std(two) / np.mean(two),
        "arp": popularity[lists.items].mean(),
        "aplt": np.isin(lists.items, parts[2]).mean(),
        "aclt": np.isin(lists.items, parts[2]).sum(axis=1).mean(),
        "upd": np.mean(deviations),
        "exposure_gini": np.abs(counts[:, None] - counts).mean() / (2 * counts.mean()),
        "entropy": entropy(counts, base=2),
        "hit_rate": hit[tested].any(axis=1).mean(),
        "mrr": np.mean([1 / (list(h).index(True) + 1) if h.any() else 0 for h in hit[tested]]),
        "max_niche_share": np.delete(counts, parts[0]).max() / len(hit),
        "users_left_out": 0,
        "precision": hit.mean(),
        "recall": np.mean(hit.sum(axis=1)[tested] / held.sum(axis=1)[tested]),
        "ndcg": np.mean(
            [h @ gain / gain[: t.sum()].sum() for h, t in zip(hit, held, strict=True) if t.any()]
        ),
        "ci": 2 * quantile.mean() - 1,
        "gini": np.abs(rate[:, None] - rate).mean() / (2 * rate.mean()),
        "diversity": np.mean([1 - len({*a} & {*b}) / n for a, b in combinations(lists.items, 2)]),
        "coverage": len(np.unique(lists.items)) / train.shape[1],
        "novelty": -np.log2(popularity[lists.items] / train.shape[0]).mean(),
        "hits_head": np.isin(hit_items, parts[0]).sum() / len(hit),
        "hits_mid": np.isin(hit_items, parts[1]).sum() / len(hit),
        "hits_tail": np.isin(hit_items, parts[2]).sum() / len(hit),
        "ranking_score": np.mean([own.mean() for own in relative if len(own)]),
    }
    assert nl.evaluate(lists, train, test) == pytest.approx(expected)
    for name, values in metrics.per_user(lists, train, test).items():
        assert values.mean() == pytest.approx(expected[name])
    assert metrics.ranking_score(lists, False) == pytest.approx(np.concatenate(relative).mean())


def test_mistakes_are_named(small):
    train, test = small
    model = nl.method("pr").fit(train)
    with pytest.raises(nl.NichelibError, match="Did you mean 'ndcg'"):
        nl.evaluate(model.recommend(), train, test, ["nDCG"])
    with pytest.raises(nl.NichelibError, match="probe=test"):
        nl.evaluate(model.recommend(), train, test, ["ranking_score"])
    with pytest.raises(nl.NichelibError, match="share their users and items"):
        nl.evaluate(model.recommend(), train, nl.load("sample"))
    with pytest.raises(nl.NichelibError, match="shares links"):
        model.recommend(probe=train)


@pytest.mark.parametrize(
    "rows, items", [([0], [[200]]), ([0], [[-2]]), ([150], [[0]]), ([-1], [[0]]), ([0, 1], [[0]])]
)
def test_lists_made_by_hand_must_lie_within_the_ratings(small, rows, items):
    lists = nl.Lists(small[0], np.array(rows), np.array(items), np.ones((1, 1)), 1)
    with pytest.raises(nl.NichelibError, match="row and column numbers"):
        nl.evaluate(lists, *small)


def test_arguments_of_the_wrong_kind_or_order_get_a_remedy(small):
    train, test = small
    model, frame = nl.method("pr").fit(train), test.to_frame()
    lists = model.recommend()
    for remedy, function, *arguments in [
        ("Fit on the training set", nl.evaluate, lists, test, train),
        ("shares links", nl.evaluate, lists, test, test),
        ("from_frame", nl.evaluate, lists.to_frame(), train, test),
        ("nichelib.load", nl.evaluate, lists, train, frame),
        ("nichelib.load", model.recommend, 5, None, frame),
        ("nichelib.load", nl.split_liked, frame),
        ("nichelib.load", nl.fit_all, [model], frame),
        ("nichelib.method", nl.fit_all, ["sr"], train),
    ]:
        with pytest.raises(nl.NichelibError, match=remedy):
            function(*arguments)


def test_the_reviewers_metrics_on_an_example_worked_by_hand():
    # Of 10 training links, a has 5 (the head), b 3 (mid), and c and d one each (the tail).
    train, test = nl.split_given(
        nl.Ratings.from_links(list("pqrstpquvw"), list("aaaaabbbcd")),
        nl.Ratings.from_links(list("rruuv"), list("bcada")),
    )
    frame = pd.DataFrame({"user": list("rruuvv"), "item": list("dcacbd"), "rank": [1, 2] * 3})
    lists = nl.Lists.from_frame(frame, train).where(train.users.isin(list("ruv")))
    # r finds c in second place, u finds a in first, and v finds nothing.
    expected = {
        "hit_rate": 2 / 3,
        "mrr": (1 / 2 + 1 + 0) / 3,
        "recall_head": 1 / 2,
        "recall_mid": 0,
        "recall_tail": 1 / 2,
        "worst_recall": 0,
        "pop_reo": (1 / 2 - 1 / 3) / (1 / 2 + 1 / 3),
        "arp": (1 + 3 + 2) / 3,
        "aplt": (1 + 1 / 2 + 1 / 2) / 3,
        "aclt": (2 + 1 + 1) / 3,
        "entropy": 2 / 6 * np.log2(6) + 4 / 6 * np.log2(3),
        "exposure_gini": 1 / 6,
        # r's and u's lists share no group with their profiles; v's is half tail, of a tail profile.
        "upd": (1 + 1 + (np.log2(4 / 3) + (1 + np.log2(2 / 3)) / 2) / 2) / 3,
    }
    assert nl.evaluate(lists, train, test, expected) == pytest.approx(expected)


def test_the_ranking_score_is_of_the_test_set_given(small):
    train, test = small
    part, model = test.select(np.arange(test.n_links) % 3 == 0), nl.method("ease").fit(train)
    of_part, of_all = (model.recommend(probe=probe) for probe in (part, test))
    assert nl.evaluate(of_all, train, part) == nl.evaluate(of_part, train, part)
    with pytest.raises(nl.NichelibError, match="lack some test links"):
        nl.evaluate(of_part, train, test)


def test_users_with_no_training_link_are_counted_and_change_nothing_else(small):
    frames = [part.to_frame() for part in small]
    newcomers = pd.DataFrame({"user": ["x", "y"], "item": small[0].items[:2], "rating": 5})
    found = []
    for more in (newcomers[:0], newcomers):
        train, test = nl.split_given(nl.load(frames[0]), nl.load(pd.concat([frames[1], more])))
        found.append(nl.evaluate(nl.method("ease").fit(train).recommend(), train, test))
    assert found[1] == found[0] | {"users_left_out": 2}
