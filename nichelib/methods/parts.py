"""Parameters, fitting, and how methods share what they learn.

A method is built from parts. Parts with equal parameters are fitted once, however many methods in
one call use them. Each such fit starts from a fresh copy, so no fit can see what another learnt.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from copy import copy, deepcopy
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from inspect import isroutine, signature
from math import inf
from numbers import Number
from pathlib import PurePath
from typing import Any, Self, TypeVar, dataclass_transform

from nichelib.errors import NichelibError, check_number, check_type
from nichelib.ratings.matrix import Ratings, check_ratings

P = TypeVar("P", bound="Part")
Shared = dict[Hashable, tuple[Any, Any]]


def parameter(
    default: float | None, about: str, low: float = -inf, high: float = inf, whole: bool = False
) -> Any:
    """A numeric parameter and its range. It takes whole numbers if `default` is an int.

    With a default of None it may be left out, and `whole` asks for whole numbers.

    >>> import nichelib as nl
    >>> class Damped(nl.Method):
    ...     damping: float = parameter(0.5, "how much is lost at each step", 0, 1)
    >>> Damped(), Damped(damping=1)
    (Damped(damping=0.5), Damped(damping=1))
    """
    about_it = {"about": about, "range": (low, high), "whole": whole or isinstance(default, int)}
    return field(default=default, metadata=about_it)


@dataclass_transform(eq_default=False)
@dataclass(eq=False)
class Part:
    """Anything learnt from a training set. Annotated class attributes are its parameters."""

    def __init_subclass__(cls) -> None:
        # `k = 5` in a subclass is a new default for the parameter k, with or without a type.
        for old in fields(cls):
            given = vars(cls).get(old.name, MISSING)
            if given is not MISSING and not isinstance(given, type(old)):
                cls.__annotations__.setdefault(old.name, old.type)
                setattr(cls, old.name, field(default=given, metadata=old.metadata))
        docstring = cls.__doc__
        dataclass(cls, eq=False)  # type: ignore[call-overload]
        cls.__doc__ = docstring  # Where there is none, `dataclass` makes one up.

    def __post_init__(self) -> None:
        """Check the parameters. Those made by `parameter` are checked whenever they are set."""

    def __setattr__(self, name: str, value: Any) -> None:
        for spec in (spec for spec in fields(self) if spec.name == name):
            left_out = value is None and spec.default is None
            if "range" in spec.metadata and not left_out:
                low, high = spec.metadata["range"]
                check_number(name, value, low, high, spec.metadata.get("whole", False))
            if "_shared" not in vars(self):  # What was learnt belongs to the old value.
                vars(self).pop("train", None)
        super().__setattr__(name, value)

    def learn(self, train: Ratings) -> None:
        """Learn whatever scoring will need."""

    def fit(self, train: Ratings, shared: Shared | None = None) -> Self:
        """Learn from `train`. Fits that pass the same dict as `shared` share their parts."""
        check_ratings("The training set", train)
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), cached_property):
                del vars(self)[name]  # It was worked out from an earlier training set.
        vars(self).setdefault("_given", frozenset(vars(self)))  # All else will have been learnt.
        self.train, self._shared = train, {} if shared is None else shared
        try:
            self.learn(train)
        except BaseException:
            del self.train
            raise
        finally:
            del self._shared
        return self

    def use(self, part: P) -> P:
        """Within `learn`: `part`, fitted on the same training set."""
        return fitted(part, self.train, self._shared)


def parameters(part: Part) -> dict[str, Any]:
    """A part's parameters, by name."""
    return {spec.name: getattr(part, spec.name) for spec in fields(part)}


def identity(value: Any) -> Hashable:
    """What makes two parts the same: their class, and all that they hold."""
    if isinstance(value, Part) and "_given" not in vars(value):
        return type(value), *((name, identity(held)) for name, held in vars(value).items())
    if isinstance(value, tuple):
        return tuple(map(identity, value))
    return value if isinstance(value, int | float | str) else (id(value),)


def can_learn(value: Any) -> bool:
    """Whether a fit could have changed this value in place, as it does an estimator."""
    if isinstance(value, tuple):
        return any(map(can_learn, value))
    fixed = Number | str | bytes | PurePath | Ratings | type | None
    return not (isinstance(value, fixed | Part) or isroutine(value))


def unfitted(part: P) -> P:
    """A shallow copy of `part`, without anything that it has learnt.

    >>> import nichelib as nl
    >>> vars(unfitted(nl.method("ease").fit(nl.load("sample"))))
    {'l2': 500.0}
    """
    twin = copy(part)
    if "_given" in vars(part):
        for name in vars(part).keys() - vars(part)["_given"] - parameters(part).keys():
            del vars(twin)[name]
        for name, value in vars(twin).items():
            if can_learn(value):
                raise NichelibError(
                    f"This {type(part).__name__} has been fitted, and its {name} may still hold "
                    "what it learnt. Give a new one that has not been fitted."
                )
    for name, value in vars(twin).items():
        if isinstance(value, Part):
            vars(twin)[name] = unfitted(value)
    return twin


def set_parameters(part: Part, changes: dict[str, Any]) -> None:
    """Change some parameters, and build again whatever the class builds from them."""
    for name, value in changes.items():
        setattr(part, name, value)
    arguments = signature(type(part)).parameters.values()
    names = [
        each.name for each in arguments if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    if has_options := any(each.kind is each.VAR_KEYWORD for each in arguments):
        names += [name for name in changes if name not in names]
    if changes.keys() & {*names}:
        rebuild(part, names, has_options)
        vars(part).update(changes)
    part.__post_init__()


def rebuild(part: Part, names: list[str], has_options: bool) -> None:
    """Call `__init__` again with the attributes of these names. Plain parameters stay the same."""
    before = dict(vars(part))
    plain = {name: value for name, value in parameters(part).items() if not can_learn(value)}
    lost = [name for name in names if not hasattr(part, name)]
    if not lost:
        given = {name: getattr(part, name) for name in names}
        type(part).__init__(part, **given)
        # In lists, a NaN that was kept equals itself.
        lost = [
            name
            for name in names
            if isinstance(given[name], Number) and [getattr(part, name)] != [given[name]]
        ]
        options = (name for name in before if has_options and isinstance(before[name], dict))
        lost += [name for name in options if before[name].keys() - getattr(part, name).keys()]
    if lost:
        raise NichelibError(
            f"{type(part).__name__} cannot be built with other parameters: its __init__ must name "
            f"each argument and keep it unchanged, as in self.{lost[0]} = {lost[0]}."
        )
    vars(part).update(plain)


def fresh(part: P) -> P:
    """A copy of `part` that shares no state with it, nor with any other copy."""
    twin = unfitted(part)
    if type(part).__module__.startswith("nichelib."):
        return twin  # The library's own parts never change what they are given.
    for name in set(dir(type(part))) - vars(twin).keys():
        held = getattr(type(part), name, None)
        if hasattr(held, "fit") and not isinstance(held, type):  # an estimator kept in the class
            vars(twin)[name] = held
    try:
        return deepcopy(twin)
    except Exception as error:
        raise NichelibError(
            f"{type(part).__name__} cannot be copied ({error}), and each fit needs a copy of its "
            "own. Make locks, connections and the like in learn()."
        ) from error


def fitted(part: P, train: Ratings, shared: Shared) -> P:
    """A fitted copy of `part`, or its twin from `shared`."""
    check_type("A method", part, Part, "Make one with nichelib.method.")
    check_ratings("The training set", train)
    key = identity(part), train
    if key not in shared:
        shared[key] = part, fresh(part).fit(train, shared)
    return shared[key][1]  # type: ignore[no-any-return]


def fit_all(methods: Iterable[P], train: Ratings) -> list[P]:
    """Fitted copies of `methods`, which share the parts that they have in common.

    >>> import nichelib as nl
    >>> sr, iip = fit_all([nl.method("sr"), nl.method("iip")], nl.load("sample"))
    >>> sr.candidates is iip.candidates
    True
    """
    shared: Shared = {}
    return [fitted(method, train, shared) for method in methods]
