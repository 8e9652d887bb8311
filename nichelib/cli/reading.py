"""The options that say how to read a ratings file."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields, replace

from nichelib.cli.output import say
from nichelib.ratings import Ratings, load
from nichelib.ratings.reading.options import CHOICES, SEPARATORS, Options, flag


def add_reading(command: ArgumentParser) -> None:
    """The options of `nichelib.load`."""
    add = command.add_argument_group("reading DATA").add_argument
    for role in ("user", "item", "rating"):
        add(flag(role), dest=role, metavar="NAME", help="its name, or its number from 1")
    add(flag("time"), dest="time", metavar="NAME", help="likewise, or none to do without times")
    add("--liked-from", type=float, metavar="X", help="the least liked value (default: 4 of 5)")
    add(
        "--liked",
        nargs="+",
        action="extend",
        metavar="VALUE",
        help="the events that mean liked, such as purchase cart; the other rows are only seen",
    )
    add("--implicit", action="store_true", help="ignore the values: every link is liked")
    add("--adjacency", action="store_true", help="each line is a user and then that user's items")
    add("--wide", action="store_true", help="each row is a user, and each column an item")
    add(
        "--no-link",
        metavar="X",
        help="with --wide: what marks a cell with no link, besides a blank",
    )
    add("--skip-bad-rows", action="store_true", help="leave out broken rows, and count them")
    add("--date-order", choices=CHOICES["date_order"], help="for dates such as 01/02/2024")
    add("--ids", choices=CHOICES["ids"], help="take ids as they stand, or read 7.0 as 7")
    add("--header-line", type=int, metavar="N", help="0 if there is no header (default: found)")
    add("--separator", metavar="SEP", help=f"one of {' '.join(SEPARATORS)} (default: found)")
    add("--encoding", metavar="NAME", help="such as cp1250 (default: found)")
    add(
        "--titles",
        nargs="?",
        const=True,
        metavar="FILE",
        help="show titles beside item ids: those in FILE, or else DATA's own",
    )


def reading(arguments: Namespace) -> Options:
    """The options that say how to read DATA."""
    return Options(*(getattr(arguments, field.name) for field in fields(Options)))


def ratings(arguments: Namespace) -> Ratings:
    """Load DATA, and say what was read."""
    options = reading(arguments)
    if options.user == "none" and not options.wide:  # It says that --profiles is one person's.
        options = replace(options, user=None)
    data = load(arguments.data, **vars(options), titles=arguments.titles)
    say(f"read {data}")
    return data
