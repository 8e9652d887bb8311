"""The one way to build a sweep: a method at every combination of some parameters' values."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from nichelib.errors import NichelibError, listed
from nichelib.methods.base import Method
from nichelib.methods.registry import method, name_of, spelt

Setting = dict[str, Any]  #: a value for each of some parameters


def sweep(model: str | Method, grid: Mapping[str, Any]) -> list[tuple[Setting, Method]]:
    """Each combination of the grid's values, and the method so set. The last varies fastest.

    >>> sweep("iip", {"k": 5, "b": [1, 2]})
    [({'k': 5, 'b': 1}, IIP(k=5, b=1)), ({'k': 5, 'b': 2}, IIP(k=5, b=2))]
    """
    values = {name: listed(each) for name, each in grid.items()}
    for name in values:
        if not values[name]:
            raise NichelibError(f"The grid of {name} is empty. Give it at least one value.")
    settings = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
    return [(setting, method(model, **setting)) for setting in settings]


def as_text(setting: Setting) -> str:
    """A setting as it stands in a method's name.

    >>> as_text({"l2": 50.0, "base": method("sr:k=5"), "layers": (8, 4)})
    'l2=50,base=sr:k=5,layers=(8, 4)'
    """

    def text(value: Any) -> str:
        if isinstance(value, Method):
            return name_of(value)
        if isinstance(value, tuple) and all(isinstance(each, Method) for each in value):
            return spelt(value)[0]
        return getattr(value, "__name__", None) or str(value).removesuffix(".0")

    return ",".join(f"{name}={text(value)}" for name, value in setting.items())
