"""Methods by name."""

from dataclasses import fields
from numbers import Real
from typing import Any

from nichelib.errors import NichelibError, listed, unknown
from nichelib.methods import (
    balanced,
    blend,
    dan,
    discount,
    ease,
    graph,
    popular,
    probabilistic,
    reranking,
    sequel,
    spectral,
    sr,
    svdpp,
    user_cf,
)
from nichelib.methods.base import Method, Wrapper
from nichelib.methods.discount import DISCOUNT_PARAMETERS
from nichelib.methods.parts import fresh, parameters, set_parameters, unfitted

METHODS: dict[str, type[Method]] = {
    "sr": sr.SR,
    "sr-svd": sr.SRSVD,
    "pr": sr.PR,
    "rr": sr.RR,
    "iip": sr.IIP,
    "iip-svd": sr.IIPSVD,
    "uup": sr.UUP,
    "l1": probabilistic.L1,
    "kld": probabilistic.KLD,
    "ratio": probabilistic.Ratio,
    "product": probabilistic.Product,
    "difference": probabilistic.Difference,
    "wam": probabilistic.WAM,
    "predict-select": svdpp.PredictSelect,
    "scf-cosine": user_cf.SCFCosine,
    "scf-jaccard": user_cf.SCFJaccard,
    "dissimilar": user_cf.Dissimilar,
    "popular": popular.Popular,
    "trending": popular.Trending,
    "item-knn": graph.ItemKNN,
    "ease": ease.EASE,
    "dan": dan.DAN,
    "rp3beta": graph.RP3Beta,
    "hybrid": graph.Hybrid,
    "spectral": spectral.Spectral,
    "sequel": sequel.Sequel,
    "xquad": reranking.XQuAD,
    "calibrated": reranking.Calibrated,
    "blend": blend.Blend,
    "balanced": balanced.Balanced,
}


def parse(spec: str) -> tuple[str, dict[str, Any]]:
    """A method's name and parameters.

    >>> parse("ease:l2=500, discount=0.3")
    ('ease', {'l2': 500, 'discount': 0.3})
    """
    name, _, settings = str(spec).partition(":")
    parameters: dict[str, Any] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, equals, text = (word.strip() for word in setting.partition("="))
        if not equals or key in parameters:
            raise NichelibError(
                f"Cannot read {spec!r}. Set each parameter once, as in iip:k=9,b=2."
            )
        try:
            parameters[key] = int(text) if text.lstrip("+-").isdigit() else float(text)
        except ValueError:
            parameters[key] = text
    return name.strip(), parameters


def method(spec: str | Method, **given: Any) -> Method:
    """A method by name, or a copy of one. Parameters follow a colon, or are keywords.

    Any method takes `discount`, `rank_discount` and `damping`, your own included. A base's own
    parameters start with "base.". A blend's `methods` are a list, or text such as
    "ease+rp3beta:k=50;beta=0.3". A copy of a fitted method has learnt nothing.

    >>> method("iip:b=2", k=50)
    IIP(k=50, b=2)
    >>> method(ease.EASE(), discount=0.3)
    Discounted(method=EASE(l2=500.0), discount=0.3, damping=0.0, rank_discount=0.0)
    >>> method("xquad:base=rp3beta,base.k=50,base.beta=0.3").base
    RP3Beta(k=50, alpha=1.0, beta=0.3)
    """
    if isinstance(spec, discount.Discounted):
        return method(spec.method, **spec.settings() | given)
    if isinstance(spec, Method):
        # A discount leaves the fitting to `Discounted`, so that a sweep of it can share one fit.
        is_only_wrapped = given and given.keys() <= {*DISCOUNT_PARAMETERS} - {*parameters(spec)}
        model = unfitted(spec) if is_only_wrapped else fresh(spec)
    elif isinstance(spec, str):
        name, settings = parse(spec)
        if name not in METHODS:
            raise unknown("method", name, METHODS)
        model, given = METHODS[name](), settings | given
    else:
        raise NichelibError(
            f"A method is a name, or an object of a subclass of nichelib.Method, not {spec!r}. "
            "To make one from a class, call it: Mine()."
        )
    given = with_inner_methods(model, given)
    own = {key: given.pop(key) for key in parameters(model) if key in given}
    if own:
        set_parameters(model, own)
    for key in given.keys() - {*DISCOUNT_PARAMETERS}:
        raise unknown(f"parameter of {name_of(model).partition(':')[0]}", key, settable(model))
    return discount.Discounted(model, **given) if given else model


def with_inner_methods(model: Method, given: dict[str, Any]) -> dict[str, Any]:
    """The given parameters, where those of the methods inside `model` have become such methods."""
    known, given = parameters(model), dict(given)
    if "base" in known and isinstance(base := given.get("base", known["base"]), str | Method):
        keys = [key for key in given if key.startswith("base.")]
        inner = {key.removeprefix("base."): given.pop(key) for key in keys}
        if inner or isinstance(base, str):
            given["base"] = method(base, **inner)
    if isinstance(model, blend.Blend) and "methods" in given:
        members = given["methods"]
        if isinstance(members, str):
            members = members.replace(";", ",").split("+")
        given["methods"] = tuple(method(member) for member in listed(members))
    if isinstance(model, Wrapper):
        # A discount goes around a tuned method, unless it was tuned with one.
        around = () if isinstance(model.method, discount.Discounted) else DISCOUNT_PARAMETERS
        inner = {key: given.pop(key) for key in list(given) if key not in (*known, *around)}
        for key in inner.keys() & model.settings():
            raise NichelibError(f"{key} is tuned in {name_of(model)}, so it cannot be set.")
        if inner:
            given["method"] = method(model.method, **inner)
    return given


def settable(model: Method) -> dict[str, Any]:
    """Every parameter that `method` can set in this one, with its value.

    >>> list(settable(method("xquad")))[:5]
    ['lam', 'm', 'base', 'head', 'base.l2']
    """
    found = parameters(model)
    if isinstance(model, Wrapper):
        found = settable(model.method) | found
    elif isinstance(base := found.get("base"), Method):
        found |= {f"base.{key}": value for key, value in settable(base).items()}
    return found | {key: 0.0 for key in DISCOUNT_PARAMETERS if key not in found}


def name_of(model: Method) -> str:
    """A method as text: its name, or else its label, and the parameters that are not defaults.

    >>> name_of(sr.IIP(b=2)), name_of(method("xquad", base="sr:k=5", discount=0.5))
    ('iip:b=2', 'xquad:base=sr,base.k=5,discount=0.5')
    """
    name, settings = spelt(model)
    return f"{name}:{','.join(settings)}".removesuffix(":")


def default_settings(kind: type[Method]) -> dict[str, str]:
    """For each parameter that has a default short enough to type, that setting as text.

    >>> default_settings(sr.IIP), default_settings(blend.Blend)
    ({'k': 'k=20', 'b': 'b=1'}, {'split': 'split=auto'})
    """
    typed = [spec for spec in fields(kind) if not isinstance(spec.default, tuple | None)]
    return {spec.name: f"{spec.name}={spelt(spec.default)[0]}" for spec in typed}


def spelt(value: Any) -> tuple[str, list[str]]:
    """A method or another value as text, with its own settings that are not defaults."""
    if isinstance(value, Real | str | None):
        return str(value).removesuffix(".0"), []
    if isinstance(value, tuple) and all(isinstance(each, Method) for each in value):
        return "+".join(map(name_of, value)).replace(",", ";"), []
    if not isinstance(value, Method):
        return getattr(value, "__name__", type(value).__name__), []
    if isinstance(value, Wrapper):
        name, settings = spelt(value.method)
        return name, [*settings, *(f"{k}={spelt(v)[0]}" for k, v in value.settings().items())]
    settings = []
    for spec in fields(value):
        text, inner = spelt(getattr(value, spec.name))
        if (text, inner) != spelt(spec.default):
            settings += [f"{spec.name}={text}", *(f"{spec.name}.{each}" for each in inner)]
    return {kind: name for name, kind in METHODS.items()}.get(type(value), value.label), settings
