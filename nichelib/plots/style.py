"""One label and one look for each method and data set, and the frame that every figure shares."""

import io
import zlib
from collections.abc import Callable, Iterable
from functools import wraps
from itertools import cycle
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import matplotlib.style
from matplotlib.figure import Figure

from nichelib.methods import METHODS

SHEET = Path(__file__).with_name("nichelib.mplstyle")

# Okabe and Ito's palette, and three dark colours from Paul Tol's. There are more methods than
# safe colours, so no two methods share both a colour and a marker, or a colour and a dash.
BLUE = "#0072B2"
SKY = "#56B4E9"
GREEN = "#009E73"
ORANGE = "#E69F00"
RED, PINK, BLACK, GREY = "#D55E00", "#CC79A7", "#000000", "#888888"
INDIGO, WINE, OLIVE = "#332288", "#882255", "#999933"

#: name -> colour, marker, dash
LOOKS = {
    "sr": (BLACK, "o", "-"),
    "sr-svd": (BLACK, "s", "--"),
    "pr": (GREY, "^", "-"),
    "rr": (GREY, "x", ":"),
    "predict-select": (GREY, "v", "--"),
    "iip": (BLUE, "D", "-"),
    "iip-svd": (BLUE, "s", "--"),
    "uup": (SKY, "v", "-"),
    "l1": (OLIVE, "<", "-"),
    "kld": (WINE, ">", "-"),
    "ratio": (GREEN, "^", "-"),
    "product": (PINK, "P", "-"),
    "difference": (ORANGE, "X", "-"),
    "wam": (INDIGO, "h", ":"),
    "scf-cosine": (SKY, "o", "--"),
    "scf-jaccard": (ORANGE, "s", "--"),
    "dissimilar": (WINE, "D", "-."),
    "popular": (GREY, "D", "-."),
    "trending": (GREY, "*", (0, (5, 1))),
    "item-knn": (OLIVE, "o", "--"),
    "ease": (INDIGO, "s", "-"),
    "rp3beta": (GREEN, "P", "--"),
    "hybrid": (PINK, "d", "--"),
    "xquad": (BLUE, "p", ":"),
    "dan": (PINK, "v", "-."),
    "calibrated": (SKY, "X", ":"),
    "spectral": (ORANGE, "h", "-."),
    "sequel": (GREEN, ">", ":"),
    "blend": (RED, "o", "--"),
    "balanced": (RED, "*", "-"),
}
STAND_INS = {"netflix": "Netflix stand-in", "amazon": "Amazon stand-in"}
DATASETS = {
    "ml-100k": "MovieLens 100K",
    "ml-1m": "MovieLens 1M",
    "sample": "Generated sample",
    "movietweetings": "MovieTweetings",
    "coat": "Coat",
    **STAND_INS,
}
METRICS = {
    "ci": "CI",
    "ndcg": "nDCG",
    "recall_tail": "Tail recall",
    "worst_recall": "Worst recall",
    "max_niche_share": "Top niche item",
    "pop_reo": "PopREO",
    **{name: name.upper() for name in ("arp", "aplt", "aclt", "upd", "mrr")},
}
_SYMBOLS = {"lam": "λ", "alpha": "α", "beta": "β"}


def label(spec: str) -> str:
    """What the book calls a method. A name that it does not know comes back as given.

    >>> label("dissimilar:lam=-0.9"), label("sr-svd"), label("mine:depth=2")
    ('Dissimilar users (λ=−0.9)', 'SR(SVD)', 'mine:depth=2')
    """
    name, _, settings = spec.partition(":")
    if name not in METHODS:
        return spec
    pairs = (setting.partition("=") for setting in settings.split(","))
    shown = ", ".join(_SYMBOLS.get(key, key) + sign + value for key, sign, value in pairs)
    return METHODS[name].label + (f" ({shown})".replace("=-", "=−") if shown else "")


def dataset_label(name: str) -> str:
    """What the book calls a data set. The two stand-ins always say that they are."""
    return DATASETS.get(name, name)


def metric_label(name: str) -> str:
    """What a table's heading or an axis calls a metric.

    >>> metric_label("ndcg"), metric_label("hit_rate")
    ('nDCG', 'Hit rate')
    """
    return METRICS.get(name, name[:1].upper() + name[1:].replace("_", " "))


def line(spec: str, **changes: Any) -> dict[str, Any]:
    """Keyword arguments for `Axes.plot` or `Axes.errorbar` that draw and label a method.

    A variant such as `uup:b=8` keeps its method's colour, with hollow markers and its own dash.
    A method from outside the library gets a colour chosen by its name, and a marker of its own.
    """
    name, _, settings = spec.partition(":")
    spare = (RED, GREEN, PINK, ORANGE, BLUE, WINE)[zlib.crc32(name.encode()) % 6]
    shade, marker, dash = LOOKS.get(name, (spare, "H", "-."))
    look: dict[str, Any] = {"color": shade, "marker": marker, "linestyle": dash}
    look["markersize"] = 9 if marker == "*" else 5
    if settings:
        stroke = 1 + zlib.crc32(settings.encode()) % 7
        look |= {"markerfacecolor": "white", "linestyle": (0, (stroke, 1.2, 1, 1.2, 1, 1.2))}
    return look | {"label": literal(label(spec))} | changes


def lines(specs: Iterable[str]) -> dict[str, dict[str, Any]]:
    """`line` for each method of one figure. Variants and outsiders get looks that are free."""
    looks = {spec: line(spec) for spec in specs}
    taken = {look["color"] for spec, look in looks.items() if spec in LOOKS}
    for spec, marker in zip([spec for spec in looks if spec not in LOOKS], cycle("Hsv^D<>")):
        look, own = looks[spec], LOOKS.get(spec.partition(":")[0], ())[:1]
        colours = *own, BLACK, RED, GREEN, ORANGE, BLUE, PINK, WINE, SKY, OLIVE, INDIGO
        look["marker"] = look["marker"] if own else marker
        look["color"] = next((shade for shade in colours if shade not in taken), colours[0])
        taken.add(look["color"])
    return looks


def colour(spec: str) -> str:
    """A method's colour, for bars and bands."""
    return line(spec)["color"]


def literal(text: str) -> str:
    """Text that matplotlib will draw as it stands, and not as mathematics."""
    return text.replace("$", r"\$")


P = ParamSpec("P")
T = TypeVar("T")


def styled(plot: Callable[P, T]) -> Callable[P, T]:
    """Decorate a function so that it draws in the book's style, and leaves the caller's alone."""

    @wraps(plot)
    def draw(*args: P.args, **kwargs: P.kwargs) -> T:
        with matplotlib.style.context(SHEET):
            return plot(*args, **kwargs)

    return draw


class StyledFigure(Figure):
    """A figure that keeps the style when it is saved, and so embeds TrueType fonts in a PDF."""

    savefig = styled(Figure.savefig)


def subplots(
    rows: int = 1, columns: int = 1, *, width: float = 7, height: float = 3.8, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as `pyplot.subplots` gives, but with no window or global state."""
    figure = StyledFigure(figsize=(width, height))
    return figure, figure.subplots(rows, columns, **options)


@styled
def render(figure: Figure, kind: str, **options: Any) -> bytes:
    """The figure as the contents of a file of this `kind`, such as "png" or "svg"."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, **options)
    return buffer.getvalue()
