"""Training and test sets: cut in the two papers' ways, in time, or as the caller has them."""

from dataclasses import replace

import numpy as np

from nichelib.errors import NichelibError, check_number
from nichelib.ratings.ids import encode
from nichelib.ratings.matrix import Cut, Ratings, check_ratings, row_of_entries


def split_links(data: Ratings, fraction: float = 0.2, seed: int = 0) -> tuple[Ratings, Ratings]:
    """Zeng et al.'s split: a random `fraction` of all links, rounded down, is the test set.

    >>> data = Ratings.from_links([1, 1, 1, 2, 2], ["a", "b", "c", "a", "b"])
    >>> [part.n_links for part in split_links(data, 0.4)]
    [3, 2]
    """
    order = generator(data, fraction, seed).permutation(data.n_links)
    return hold_out(data, order[: int(fraction * data.n_links + 1e-6)], Cut("links", fraction))


def split_liked(data: Ratings, fraction: float = 0.1, seed: int = 0) -> tuple[Ratings, Ratings]:
    """Zhang and Hurley's split: each user's test set is drawn from the items that they liked.

    Its size is `fraction` of the user's whole profile, rounded to the nearest (halves go up),
    or all of their liked items if those are fewer.

    >>> data = Ratings.from_links([1, 1, 1, 1], ["a", "b", "c", "d"], [1, 5, 2, 3], liked_from=4)
    >>> split_liked(data, 0.5)[1].to_frame().values.tolist()
    [[1, 'b', 5.0]]
    """
    rng = generator(data, fraction, seed)
    owner = row_of_entries(data.liked)
    order = np.argsort(owner + rng.random(len(owner)) / 2)
    place = np.arange(len(owner)) - data.liked.indptr[owner]
    held = order[place < quota(data, fraction)[owner]]
    return hold_out(data, np.flatnonzero(data.is_liked)[held], Cut("liked", fraction))


def split_last(data: Ratings, fraction: float = 0.1, seed: int = 0) -> tuple[Ratings, Ratings]:
    """Cut off each user's latest `fraction` of links. Those that they liked are the test set.

    The size is rounded as in `split_liked`. The seed orders links of the same time.

    >>> data = Ratings.from_links([1] * 4, list("abcd"), [5, 5, 2, 4], liked_from=4)
    >>> train, test = split_last(replace(data, times=np.array([10, 40, 30, 20])), 0.5)
    >>> train.to_frame()["item"].tolist(), test.to_frame()["item"].tolist()
    (['a', 'd'], ['b'])
    """
    shuffled = generator(data, fraction, seed).permutation(data.n_links)
    latest_first = shuffled[np.argsort(-times_of(data)[shuffled], kind="stable")]
    owner = row_of_entries(data.matrix)
    order = latest_first[np.argsort(owner[latest_first], kind="stable")]
    place = np.arange(len(owner)) - data.matrix.indptr[owner]
    train, later = hold_out(
        data, order[place < quota(data, fraction)[owner]], Cut("last", fraction)
    )
    return train, later.select(later.is_liked)


def split_time(data: Ratings, fraction: float = 0.15, seed: int = 0) -> tuple[Ratings, Ratings]:
    """Cut off the latest `fraction` of all links, at one date. The liked ones are the test set.

    Links of the same time stay on one side, so the share is the nearest that their times allow.
    Nothing is drawn at random, and the seed has no effect.

    >>> data = replace(Ratings.from_links([1, 1, 2, 2], list("abab")), times=np.array([1, 4, 2, 3]))
    >>> split_time(data, 0.25)[1].to_frame()[["user", "item"]].values.tolist()
    [[1, 'b']]
    """
    check_arguments(data, fraction, seed)
    times = times_of(data)
    dates, earlier = np.unique(np.sort(times), return_index=True)
    wanted = data.n_links - int(fraction * data.n_links + 1e-6)
    # The first date would leave nothing to learn from.
    miss = np.where(earlier > 0, np.abs(earlier - wanted), np.inf)
    held = np.flatnonzero(times >= dates[miss.argmin()])
    train, later = hold_out(data, held, Cut("time", fraction))
    return train, later.select(later.is_liked)


def split_given(train: Ratings, test: Ratings) -> tuple[Ratings, Ratings]:
    """Your own split, such as two files or a cut in time: both sets, with the ids of both.

    Only the liked test links are kept, as in `split_last`. A pair that is in both sets can never be
    listed, so it stays in the training set alone. Print the test set to see how many were left out.
    The training set notes whether the test links come later, so that methods validate alike.

    >>> import nichelib as nl, pandas as pd
    >>> log = pd.DataFrame({"user": [2, 1, 1], "item": ["b", "b", "a"], "year": [2009, 2010, 2008]})
    >>> late = log["year"] >= 2010
    >>> train, test = split_given(nl.load(log[~late]), nl.load(log[late]))
    >>> train.shape, test.to_frame().values.tolist()
    ((2, 2), [[1, 'b']])
    """
    check_ratings("The training set", train)
    check_ratings("The test set", test)
    for kind, old, new in (("user", train.users, test.users), ("item", train.items, test.items)):
        if not new.astype(object).isin(old).any():
            raise NichelibError(
                f"The two sets share no {kind}. Their {kind} ids look like {old[:3].tolist()} "
                f"and {new[:3].tolist()}: load both in the same way."
            )
    users = encode(train.users.append(test.users))[1]
    items = encode(train.items.append(test.items))[1]
    train, test = (part.among(users, items) for part in (train, test))
    seen = train.links[row_of_entries(test.matrix), test.matrix.indices] > 0
    if seen.all():
        raise NichelibError("Every test link is in the training set too. Leave them out of it.")
    if (seen | ~test.is_liked).all():
        raise NichelibError("No test link is liked. Load the test set with a lower liked_from.")
    counts = {
        "links left out, as they are in the training set": seen.sum(),
        "links left out, as they are not liked": np.sum(~seen & ~test.is_liked),
        "users left out of the metrics, as they have no training link": np.sum(train.degrees == 0),
    }
    notes = [f"{what}: {count:,}" for what, count in counts.items() if count]
    test, notes = test.select(~seen), [*test.notes, *notes]
    cut = cut_between(train, test)
    return replace(train, cut=cut), replace(test.select(test.is_liked), notes=tuple(notes))


def cut_between(train: Ratings, test: Ratings) -> Cut:
    """The kind of cut that could have given these two sets, which have the same ids."""
    kind = "liked"
    if train.times is not None and test.times is not None:
        last = np.full(train.shape[0], -np.inf)
        np.maximum.at(last, row_of_entries(train.matrix), train.times)
        if (test.times >= last[row_of_entries(test.matrix)]).all():
            kind = "time" if test.times.min() >= last.max() else "last"
    return Cut(kind, test.n_links / (train.n_links + test.n_links))


def generator(data: Ratings, fraction: float, seed: int) -> np.random.Generator:
    """The random numbers of one split, once its arguments are checked."""
    check_arguments(data, fraction, seed)
    return np.random.default_rng(seed)


def check_arguments(data: Ratings, fraction: float, seed: int) -> None:
    """Refuse arguments that no split can use."""
    check_ratings("The data", data)
    check_number("fraction", fraction, 0, 1)
    check_number("seed", seed, 0, whole=True)
    if fraction in (0, 1):
        raise NichelibError(f"fraction={fraction} leaves one side empty. Try 0.1 or 0.2.")


def quota(data: Ratings, fraction: float) -> np.ndarray:
    """`fraction` of each user's number of links, rounded to the nearest; halves go up."""
    return np.floor(fraction * data.degrees + 0.5 + 1e-9)


def times_of(data: Ratings) -> np.ndarray:
    """Each link's time, for a cut in time."""
    if data.times is None or not data.n_links:
        raise NichelibError(
            f"{data.name} has no times, or the same time for every link, so it cannot be cut in "
            "time. Load ratings with a column of dates, or cut at random with split_liked "
            "(--random-split)."
        )
    return data.times


def hold_out(data: Ratings, links: np.ndarray, cut: Cut) -> tuple[Ratings, Ratings]:
    """The training and test sets, given the positions of the test links."""
    held = np.zeros(data.n_links, bool)
    held[links] = True
    return replace(data.select(~held), cut=cut), data.select(held)


#: Each kind of `Cut`, and the split that makes it.
SPLITS = {"liked": split_liked, "links": split_links, "last": split_last, "time": split_time}
IN_TIME = "last", "time"  #: the kinds whose test links come after their users' training links
#: A validation set holds at least enough links to judge by, and leaves most of them to learn from.
VALIDATION_FRACTIONS = 0.1, 0.2


def usual_cut(train: Ratings) -> Cut:
    """How `train` was cut. If it was not: each user's latest links, or with no times, any liked."""
    kind = "liked" if train.times is None else "last"
    return train.cut or Cut(kind, VALIDATION_FRACTIONS[0])


def split_validation(train: Ratings) -> tuple[Ratings, Ratings]:
    """Cut a training set again, as it was cut: the links to learn from, and the validation links.

    Links to an item that nobody else has are left out, as no method could find them.

    >>> data = Ratings.from_links([1] * 5 + [2], list("abcdee"), times=[1, 2, 3, 4, 5, 6])
    >>> split_validation(data)[1].to_frame()[["user", "item"]].values.tolist()
    [[1, 'e']]
    """
    kind, fraction = usual_cut(train)
    fraction = float(np.clip(fraction, *VALIDATION_FRACTIONS))
    # Short profiles need a larger fraction, or it would round to no link at all.
    lengths = train.degrees[train.degrees > 1]
    if len(lengths):
        typical = np.quantile(lengths, 0.5, weights=lengths, method="inverted_cdf")
        fraction = max(fraction, 0.5 / float(typical))
    rest, validation = SPLITS[kind](train, fraction)
    can_be_found = rest.popularity[validation.matrix.indices] > 0
    return rest, validation.select(can_be_found)
