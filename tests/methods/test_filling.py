"""`fill=`: short, empty and unknown users' lists are topped up from another method."""

import numpy as np
import pytest

import nichelib as nl

pytestmark = pytest.mark.filterwarnings("error")

#: By popularity the items run a, b, c, d, e, f. Only f is a neighbour of e.
PROFILES = {"u": "ef", "v": "e", "w": "abcd", "x": "abcd", "y": "abc", "z": "ab"}
TRAIN = nl.Ratings.from_links(
    [user for user, items in PROFILES.items() for _ in items], list("".join(PROFILES.values()))
)
MODEL = nl.method("item-knn").fit(TRAIN)


def shown(lists):
    return lists.to_frame().groupby("user", sort=False)["item"].sum().to_dict()


def test_short_empty_and_unknown_users_lists_are_topped_up_in_the_order_asked():
    assert shown(MODEL.recommend(3, ["v", "u", "z"])) == {"v": "f", "z": "cd"}
    lists = MODEL.recommend(3, ["new", "v", "u", "z", "new"], fill="popular")
    assert [*shown(lists).items()] == [("new", "abc"), ("v", "fab"), ("u", "abc"), ("z", "cde")]


def test_own_scores_stay_and_added_items_score_below_them_and_below_zero():
    own, filled = (MODEL.recommend(3, ["v"], fill=fill).scores[0] for fill in (None, "popular"))
    assert filled.tolist() == [own[0], -1, -2]


def test_excluded_and_seen_items_stay_out_even_if_the_list_stays_short():
    lists = MODEL.recommend(3, ["new", "w"], exclude=["a", "f"], fill="popular")
    assert shown(lists) == {"new": "bcd", "w": "e"}


@pytest.mark.parametrize("profiles", [{"p": []}, {"p": [], "q": ["e"]}])
def test_a_new_profile_may_be_empty(profiles):
    expected = {"p": "ab", "q": "fa"}
    lists = MODEL.recommend(2, profiles=profiles, fill="popular")
    assert shown(lists) == {user: expected[user] for user in profiles}


def test_a_profile_of_unknown_items_is_filled_but_reported():
    with pytest.warns(UserWarning, match="No item of the profile of 'p'"):
        lists = MODEL.recommend(2, profiles={"p": ["unheard of"], "q": []}, fill="popular")
    assert shown(lists) == {"p": "ab", "q": "ab"}


def test_a_fitted_method_is_not_fitted_again_and_an_unfitted_one_stays_so():
    fits = []

    class Rarest(nl.Method):
        personal = False

        def learn(self, train):
            fits.append(train)

        def scores(self, block):
            return np.tile(-self.train.popularity, (len(block), 1))

    unfitted, fitted = Rarest(), Rarest().fit(TRAIN)
    for fill in (fitted, unfitted):
        assert shown(MODEL.recommend(1, ["new"], fill=fill)) == {"new": "f"}
    assert len(fits) == 2 and not hasattr(unfitted, "train")


def test_full_lists_do_not_change_and_filled_ones_can_be_evaluated(small):
    train, test = small
    model = nl.method("item-knn:k=1").fit(train)
    own, filled = model.recommend(10), model.recommend(10, fill="popular")
    assert (own.items < 0).any() and (filled.items >= 0).all()
    assert (filled.items == own.items)[own.items >= 0].all()
    before, after = (nl.evaluate(lists, train, test)["recall"] for lists in (own, filled))
    assert after > before


@pytest.mark.parametrize(
    "options, message",
    [
        ({"fill": "trending"}, "needs times"),
        ({"fill": "ease", "users": ["new"]}, "EASE needs a user's links"),
        ({"fill": "populr"}, "mean 'popular'"),
        ({"fill": "popular", "probe": TRAIN}, "not both"),
        ({"fill": "popular", "users": ["u", None]}, "id is missing"),
    ],
)
def test_what_cannot_be_filled_is_refused(options, message):
    with pytest.raises(nl.NichelibError, match=message):
        MODEL.recommend(3, **options)
