"""`nichelib compare`: `nichelib.compare` and its report."""

import shlex
from argparse import Namespace

from nichelib.cli.output import say
from nichelib.cli.reading import ratings, reading
from nichelib.comparison.run import FRACTION, compare
from nichelib.output import require_free
from nichelib.ratings.reading.options import typed
from nichelib.splits import SPLITS


def run(arguments: Namespace) -> None:
    """Run the comparison, say what it found, and write its report."""
    require_free(arguments.out, folder=True, force=arguments.force)
    data = ratings(arguments)
    found = compare(
        data,
        arguments.methods,
        n=arguments.n,
        target_ci=arguments.target_ci,
        split=SPLITS.get(arguments.split),
        fraction=FRACTION if arguments.fraction is None else arguments.fraction,
        splits=arguments.splits,
    )
    for name, reason in found.left_out.items():
        say(f"left out {name}. {reason}")
    offered = found.advice.capped, found.advice.free
    commands = {spec: command(arguments, spec) for spec in offered if spec}
    for sentence in found.sentences(commands):
        say(sentence)
    page = found.report(arguments.out, arguments.force, commands)
    say(f"wrote {page}, with its tables and figures")


def command(arguments: Namespace, spec: str) -> str:
    """The command that makes a setting's lists, reading DATA as it was read here."""
    words = ["nichelib", "recommend", arguments.data, "--method", spec, "-n", str(arguments.n)]
    options = reading(arguments).given()
    if arguments.titles:
        options["titles"] = arguments.titles
    return " ".join(filter(None, [shlex.join(words), typed(options), "--out lists.csv"]))
