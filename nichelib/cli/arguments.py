"""The commands' arguments and help, and the ratings that they name."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from dataclasses import fields
from pathlib import Path
from textwrap import fill

from nichelib.cli.reading import add_reading
from nichelib.methods.registry import METHODS, default_settings
from nichelib.ratings.named import NAMES

DATA = f"a ratings file, or a named set: {', '.join(NAMES)}"
OUT = "a new or empty folder for the report and its tables"
#: For each option, its kind of cut and its help.
SPLIT_OPTIONS = {
    "--date-split": (
        "time",
        "test on all ratings after one date (default, if enough users return)",
    ),
    "--last-split": (
        "last",
        "test on each user's latest ratings (default for other dated ratings)",
    ),
    "--random-split": ("liked", "test on random ratings (default if they have no dates)"),
}


def parser() -> ArgumentParser:
    """The parser of all four commands."""
    top = ArgumentParser(
        prog="nichelib",
        description="Recommend niche items, and measure how far lists lean to the popular ones.\n"
        "Try: nichelib compare sample --out report",
        epilog=methods_help(),
        formatter_class=RawDescriptionHelpFormatter,
    )
    commands = top.add_subparsers(
        dest="command", required=True, title="commands", metavar="COMMAND"
    )

    def command(name: str, about: str, epilog: str | None = None) -> ArgumentParser:
        return commands.add_parser(
            name, help=about, description=about, epilog=epilog, formatter_class=top.formatter_class
        )

    compare = command(
        "compare", "report whether the long tail is worth it, and which method suits it", top.epilog
    )
    compare.add_argument("data", metavar="DATA", help=DATA)
    compare.add_argument("--out", metavar="DIR", type=Path, required=True, help=OUT)
    compare.add_argument("-n", type=count, default=20, help="list length (default 20)")
    compare.add_argument(
        "--target-ci",
        type=float,
        metavar="X",
        help="the popularity bias that you accept: 0 is none, 1 is any (default: 0.25, raised if "
        "that costs over 15%% of the hits)",
    )
    compare.add_argument(
        "--methods",
        metavar="NAME",
        nargs="+",
        help="such as sr ease:l2=200 (default: a few of each kind)",
    )
    splits = compare.add_mutually_exclusive_group()
    for option, (kind, about) in SPLIT_OPTIONS.items():
        splits.add_argument(option, dest="split", action="store_const", const=kind, help=about)
    compare.add_argument(
        "--splits", type=count, help="how many (default 3, or 1 for a cut in time)"
    )
    compare.add_argument("--fraction", type=float, metavar="X", help="share held out (default 0.1)")
    add_reading(compare)

    recommend = command("recommend", "write lists as CSV: user,rank,item,score", top.epilog)
    recommend.add_argument("data", metavar="DATA", help=DATA)
    recommend.add_argument("--method", default="balanced", help="see below (default balanced)")
    recommend.add_argument("-n", type=count, default=20, help="list length (default 20)")
    recommend.add_argument(
        "--users", "--user", metavar="ID", nargs="+", action="extend", help="only these users"
    )
    recommend.add_argument(
        "--out",
        metavar="FILE",
        type=Path,
        help="a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file (default: standard output)",
    )
    recommend.add_argument("--exclude", metavar="FILE", help="item ids never to list, one a line")
    recommend.add_argument(
        "--profiles", metavar="FILE", help="list for the users of this ratings file, with no refit"
    )
    recommend.add_argument(
        "--fill",
        metavar="METHOD",
        help="top up short, empty and unknown users' lists from this, such as trending or popular",
    )
    add_reading(recommend)

    reproduce = command("reproduce", "regenerate a paper's tables and figures")
    reproduce.add_argument("paper", choices=["zhang-hurley", "zeng"])
    reproduce.add_argument("data", metavar="DATA", nargs="?", help=f"{DATA} (default: the paper's)")
    reproduce.add_argument("--out", metavar="DIR", type=Path, required=True, help=OUT)
    reproduce.add_argument("--splits", type=count, help="random splits (default 10, as published)")
    reproduce.add_argument("-n", type=count, help="list length (default: the paper's)")
    reproduce.add_argument("-k", type=count, help="neighbours of an item (default: the paper's)")
    reproduce.add_argument(
        "--fraction", type=float, metavar="X", help="the share held out (default: the paper's)"
    )
    add_reading(reproduce)

    for writes in (compare, recommend, reproduce):
        writes.add_argument("--force", action="store_true", help="replace an earlier --out")

    data = command("data", "list the named sets, or fetch and verify some")
    data.add_argument("names", metavar="NAME", nargs="*", help=", ".join(NAMES))
    return top


def count(text: str) -> int:
    """A whole number of at least 1, and within reason."""
    if not text.isdecimal() or not 1 <= int(text) <= 10**9:
        raise ArgumentTypeError(f"give a whole number from 1 to a billion, not {text!r}")
    return int(text)


def methods_help() -> str:
    """Every method with its parameters' defaults. A parameter is explained where it first comes."""
    lines = ["methods and their defaults, to be given as NAME or as in iip:k=50,b=2:"]
    for name, kind in METHODS.items():
        defaults = ",".join(default_settings(kind).values())
        lines.append(f"  {name}:{defaults}".removesuffix(":"))
        texts = [(kind.__doc__ or "").partition("\n")[0]]
        texts += [f"{p.name}: {p.metadata['about']}" for p in fields(kind) if p.metadata]
        filled = (
            fill(text, 79, initial_indent=" " * 6, subsequent_indent=" " * 6) for text in texts
        )
        lines += [text for text in filled if text not in lines]
    lines.append("Any method also takes discount=D and damping=C, which divide its scores by")
    lines.append("(popularity + C) to the power D. With rank_discount=D in place of discount,")
    lines.append("only the order of its scores counts.")
    return "\n".join(lines)
