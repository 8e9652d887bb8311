"""What every method shares: a block of users in, scores out, and the way from scores to lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import nichelib
from nichelib._engine.resources import in_blocks, require_memory
from nichelib.errors import NichelibError, blamed, check_number
from nichelib.methods.filling import topped_up, with_empty_lists, with_users
from nichelib.methods.parts import Part, Shared, fitted, parameter, parameters
from nichelib.methods.profiles import aligned
from nichelib.methods.validation import Validation
from nichelib.ranker import Lists, Scores, rank, rescore
from nichelib.ratings.matrix import Ratings, with_values
from nichelib.ratings.reading.items import excluded_columns

__all__ = ["Block", "Method", "Part", "parameter", "recommend_all"]


class Block:
    """Some users, to be scored together. `len(block)` is their number.

    Attributes:
        links: their profiles, as a CSR matrix of ones.
        excluded: the columns of the items that may not be listed.

    >>> train = Ratings.from_links(["u", "v", "v"], ["a", "b", "c"])
    >>> Block(train, np.array([1])).links.toarray().tolist()
    [[0.0, 1.0, 1.0]]
    """

    def __init__(
        self, train: Ratings, rows: np.ndarray, excluded: Any = (), new: bool = False
    ) -> None:
        self._source, self._rows, self._new = train, rows, new
        self.links, self.excluded = train.links[rows], np.asarray(excluded, int)
        self.scored: dict[Method, Scores] = {}
        self.uses: Counter[Method] = Counter()

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def rows(self) -> np.ndarray:
        """Their rows in the training set. New users have none, so for them it is an error."""
        if self._new:
            raise NichelibError(
                "This method cannot list for new profiles: it uses what it learnt of each user "
                "(block.rows). Fit it again with these users, or use another, such as ease."
            )
        return self._rows

    @cached_property
    def profiles(self) -> Ratings:
        """Their profiles as `Ratings`, with the values, likes and times."""
        return self._source.take(self._rows)

    def of(self, method: Method) -> Scores:
        """The scores of a fitted method, worked out once. They are shared: do not change them."""
        if method not in self.scored:
            self.scored[method] = method.scores(self)
        self.uses[method] += 1
        return self.scored[method]

    def forget_single_uses(self) -> None:
        """Keep only the scores that several methods asked for, as later ones are likely to."""
        self.scored = {key: scores for key, scores in self.scored.items() if self.uses[key] > 1}

    def top(self, scores: Scores, n: int, probe: csr_array | None = None) -> tuple[np.ndarray, ...]:
        """Each user's best `n` items that are neither seen nor excluded, as `ranker.rank` gives."""
        if len(self.excluded):
            out = np.isin(np.arange(self.links.shape[1]), self.excluded)
            scores = rescore(scores, lambda score, barred: np.where(barred, -np.inf, score), out)
        return rank(scores, n, self.links, probe)


class Method(Part):
    """A recommender. Give it `scores`, and `learn` if it needs to.

    Attributes:
        label: its name in tables and figures. By default, the name of its class.
        knob: the parameter that `compare` turns to trade accuracy for less popularity bias.
            By default "rank_discount", which suits scores on any scale. None gives one point.
        grid: the values of that parameter to try, from the most biased lists to the least.
        personal: whether it needs a profile. If so, a user with no link gets an empty list.
        needs_times: whether it needs dated ratings. If so, `blend` leaves it out on others.

    >>> class Rarest(Method):
    ...     def scores(self, block):
    ...         return np.tile(-self.train.popularity, (len(block), 1))
    >>> train = Ratings.from_links(["u", "v", "v", "w"], ["a", "b", "c", "b"])
    >>> Rarest().fit(train).recommend(n=2, users=["u"]).to_frame()["item"].tolist()
    ['c', 'b']
    """

    label: ClassVar[str] = ""
    knob: ClassVar[str | None] = "rank_discount"
    grid: ClassVar[Sequence[float]] = (0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1)
    personal = True
    needs_times = False

    def __init_subclass__(cls) -> None:
        if "label" not in vars(cls):
            cls.label = cls.__name__
        super().__init_subclass__()

    def scores(self, block: Block) -> Scores:
        """Users × items, dense or CSR; higher is better. Several blocks may run at once."""
        raise NotImplementedError(f"{type(self).__name__} needs a scores(self, block) method.")

    def width(self) -> int:
        """About how many scores a user gets. The fewer, the more users share a block."""
        return self.train.shape[1]

    def for_length(self, n: int) -> Method:
        """This fitted method, or a copy in which the methods that it uses are tuned for `n`."""
        tuned = {}
        for name, part in vars(self).items():
            is_fitted = isinstance(part, Method) and hasattr(part, "train")
            if (
                is_fitted
                and name not in parameters(self)
                and (other := part.for_length(n)) is not part
            ):
                tuned[name] = other
        if not tuned:
            return self
        twin = copy(self)
        vars(twin).update(tuned)
        return twin

    def for_validation(self, train: Ratings, shared: Shared) -> Method:
        """A copy of this method, fitted on `train` without its validation links."""
        rest = fitted(Validation(), train, shared).rest
        return fitted(self, rest, shared)

    def recommend(
        self,
        n: int = 20,
        users: Any = None,
        probe: Ratings | None = None,
        *,
        profiles: Any = None,
        exclude: Any = None,
        fill: str | Method | None = None,
    ) -> Lists:
        """The best `n` unseen items for all users, or once for each id in `users`.

        Args:
            probe: a test set. The lists then also carry the ranks of its links.
            profiles: other users to list for, with no refit: anything that `load` takes, or a dict
                from each user to their items. Items that the training set lacks are left out.
            exclude: the ids of items that must not be listed, or a DataFrame with a column of them.
            fill: a method, such as "trending", whose best items top up any list that is short
                or empty. `users` may then hold unknown ids. Added items get negative scores. It
                is fitted at each call, unless it was fitted on the same ratings already.

        >>> import nichelib as nl
        >>> model = nl.method("ease").fit(nl.load("sample"))
        >>> model.recommend(5, profiles={"new": ["7", "12"]}, exclude=["1"])
        <top-5 lists for 1 users of sample>
        >>> model.recommend(2, users=["stranger"], fill="popular").to_frame()["score"].tolist()
        [-1.0, -2.0]
        """
        options = {"profiles": profiles, "exclude": exclude, "fill": fill}
        return recommend_all([self], n, users, probe, **options)[0]


class Wrapper(Method):
    """A method around another. It goes by the other's name, and takes its parameters too."""

    method: Method

    @property
    def needs_times(self) -> bool:  # type: ignore[override]
        return self.method.needs_times

    def settings(self) -> dict[str, Any]:
        """What it adds to that name."""
        raise NotImplementedError

    def chosen(self) -> dict[str, Any]:
        """Once it is fitted: the parameters that were tuned, with the values that won."""
        return {}


def recommend_all(
    methods: Iterable[Method],
    n: int = 20,
    users: Any = None,
    probe: Ratings | None = None,
    *,
    profiles: Any = None,
    exclude: Any = None,
    fill: str | Method | None = None,
) -> list[Lists]:
    """The lists of each method from `fit_all`, scoring each block once for what they share.

    >>> import nichelib as nl
    >>> sweep = nl.fit_all([nl.method("iip", b=b) for b in (0, 1, 2)], nl.load("sample"))
    >>> recommend_all(sweep, n=10)[2]
    <top-10 lists for 600 users of sample>
    """
    given = list(methods)
    train = require_ready(given, n)
    excluded = () if exclude is None else excluded_columns(train, exclude)
    is_new = profiles is not None
    source = aligned(profiles, train, may_be_empty=fill is not None) if is_new else train
    everyone = source if fill is None or users is None else with_users(source, users)
    rows = np.arange(source.shape[0]) if users is None else pd.unique(everyone.rows_of(users))
    if fill is None:
        return ranked(given, source, rows, n, probe, excluded, is_new)

    if probe is not None:
        raise NichelibError("Give fill or probe, not both: ranks are those of a single method.")
    is_fitted = getattr(fill, "train", None) is train
    filler = fill if isinstance(fill, Method) and is_fitted else nichelib.method(fill).fit(train)
    is_known, found = rows < source.shape[0], []
    if filler.personal and not is_known.all():
        raise NichelibError(
            f"{filler.label} needs a user's links, so it cannot fill an unknown user's list. "
            "Fill from popular or trending."
        )
    for own in ranked(given, source, rows[is_known], n, None, excluded, is_new):
        lists = with_empty_lists(own, everyone, rows)
        short = rows[lists.items[:, -1] < 0]
        (spare,) = ranked([filler], everyone, short, n, None, excluded, everyone is not train)
        found.append(topped_up(lists, spare))
    return found


def require_ready(methods: Sequence[Method], n: int) -> Ratings:
    """The training set of methods that can make lists of `n` together. Others are refused."""
    check_number("n", n, 1, 2**31, whole=True)
    trains = {getattr(model, "train", None) for model in methods}
    if len(trains) != 1 or None in trains:
        raise NichelibError(
            "Call fit(train), or fit_all(methods, train), before asking for lists, and again "
            "after changing a parameter."
        )
    return methods[0].train


def ranked(
    given: Sequence[Method],
    source: Ratings,
    rows: np.ndarray,
    n: int,
    probe: Ratings | None,
    excluded: Any,
    is_new: bool,
    kept: dict[tuple[int, int], Block] | None = None,
) -> list[Lists]:
    """Each method's lists for these rows of `source`, which `is_new` if it is not their own.

    `kept` holds blocks from one call to the next, with the scores that methods share.
    """
    shape = len(given), len(rows), min(n, source.shape[1])
    require_memory(8.0 * np.prod(shape), "These lists", "Ask for fewer users or a smaller n.")
    models = [model.for_length(n) for model in given]
    if probe is not None:
        source.require_apart(probe)
    wanted = csr_array((len(rows), source.shape[1])) if probe is None else probe.links[rows]
    items, scores = np.empty(shape, np.int32), np.empty(shape, np.float32)
    ranks = np.empty((len(models), wanted.nnz))

    def work(span: slice) -> None:
        block = Block(source, rows[span], excluded, is_new)
        if kept is not None:
            block = kept.setdefault((span.start, span.stop), block)
        own = None if probe is None else wanted[span]
        links = slice(wanted.indptr[span.start], wanted.indptr[span.stop])
        for i, model in enumerate(models):
            with blamed(given[i]):
                # A method's own scores are not kept, or a sweep would hold one block per value.
                found = block.scored[model] if model in block.scored else model.scores(block)
                items[i, span], scores[i, span], ranks[i, links] = block.top(found, n, own)
        block.forget_single_uses()

    in_blocks(work, len(rows), max(model.width() for model in models), "Ranking")
    no_profile = np.ix_([model.personal for model in models], source.degrees[rows] == 0)
    items[no_profile], scores[no_profile] = -1, -np.inf
    return [
        Lists(source, rows, items[i], scores[i], n, probe and with_values(wanted, ranks[i]))
        for i in range(len(models))
    ]
