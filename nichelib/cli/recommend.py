"""`nichelib recommend`: one method's lists, for all users, the named ones, or new ones."""

import sys
import warnings
from argparse import Namespace
from pathlib import Path

import numpy as np

from nichelib.cli.output import say, saying_logs, write_text, writer
from nichelib.cli.reading import ratings, reading
from nichelib.errors import NichelibError
from nichelib.files import whole
from nichelib.methods.profiles import aligned
from nichelib.methods.registry import method
from nichelib.output import require_free
from nichelib.ratings import Ratings, read_ids
from nichelib.ratings.reading.items import excluded_columns
from nichelib.ratings.reading.loading import unjudged


def run(arguments: Namespace) -> None:
    """Whatever can be refused is refused before the method is fitted."""
    model, out, n = method(arguments.method), arguments.out, arguments.n
    fill = arguments.fill and method(arguments.fill)
    if out:
        require_free(out, folder=False, force=arguments.force)
        require_apart(
            out, [arguments.data, arguments.titles, arguments.exclude, arguments.profiles]
        )
        write = writer(out)
    data = ratings(arguments)
    exclude = arguments.exclude and read_ids(arguments.exclude)
    if exclude:
        known = len(excluded_columns(data, exclude))
        say(f"excluding {known:,} items. Ids that the ratings lack: {len(exclude) - known:,}")
    profiles = arguments.profiles and unjudged(arguments.profiles, reading(arguments))
    if profiles and not fill:
        with warnings.catch_warnings(action="ignore"):  # Listing will give them.
            aligned(profiles, data)
    users = arguments.users and user_ids(arguments.users, profiles or data)
    if users and not fill:
        users = known_users(users, profiles or data)

    fill = fill and fill.fit(data)
    with saying_logs():  # `balanced` logs what it expects of its lists.
        lists = model.fit(data).recommend(n, users, profiles=profiles, exclude=exclude, fill=fill)
    if short := np.count_nonzero((lists.items >= 0).sum(axis=1) < n):
        remedy = "" if fill else ". See --fill"
        say(f"lists shorter than {n}, for want of candidates: {short:,}{remedy}")
    table = lists.to_frame()
    # A program expects four columns, so titles come unasked only where a person reads them.
    for_a_person = out.suffix.lower() == ".xlsx" if out else sys.stdout.isatty()
    if arguments.titles or (data.titles and for_a_person):
        table["title"] = table["item"].map(data.titles).fillna("")
    if not out:
        write_text(table, sys.stdout.buffer)
        return
    with whole(out) as scratch:
        write(table, scratch)
        require_free(out, folder=False, force=arguments.force)
    say(f"wrote {out}")


def require_apart(out: Path, inputs: list[object]) -> None:
    """Refuse to write over a file that this command reads."""
    for path in (Path(name) for name in inputs if isinstance(name, str)):
        if out.exists() and path.exists() and out.samefile(path):
            raise NichelibError(f"{out} is an input of this command. Name another --out.")


def user_ids(words: list[str], data: Ratings) -> list[str]:
    """The ids in `words`. Commas part ids, unless the whole word is one."""
    ids = []
    for word in words:
        ids += [word] if word in data.users else word.split(",")
    return [user for user in ids if user] or words


def known_users(ids: list[str], data: Ratings) -> list[str]:
    """Those of the ids that the ratings have."""
    if not (known := [user for user in ids if user in data.users]):
        return data.users[data.rows_of(ids)].tolist()  # It raises the error that names them.
    if others := [user for user in dict.fromkeys(ids) if user not in data.users]:
        names = ", ".join(map(repr, others))
        say(f"warning: no list for these unknown users, without --fill: {names}")
    return known
