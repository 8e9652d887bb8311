"""Writing for the user: never over their own files, and with their text kept as text."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from nichelib.errors import NichelibError

#: Text that a spreadsheet would run as a formula. A signed number is harmless.
FORMULA = re.compile(r"(?![-+][\d.]+$)\s*[-+=@]")
#: In a report's folder: the list of its files, and the place where they wait until all are ready.
CONTENTS, PARTIAL = ".nichelib-contents", ".nichelib-partial"


def require_free(path: Path, folder: bool, force: bool = False) -> None:
    """Refuse a path that cannot be written, or that is taken.

    `force` frees a file, or the folder of a report. An unfinished report is always free.
    """
    if folder and path.is_dir():
        held = {entry.name for entry in path.iterdir()}
        unfinished = PARTIAL in held and not {CONTENTS, "report.html"} <= held
        replaceable = CONTENTS in held
        free = not held - {PARTIAL} or (replaceable and unfinished)
    else:
        replaceable, free = not folder and path.is_file(), not os.path.lexists(path)
    if not (free or (force and replaceable)):
        kind = "a new or empty folder" if folder else "a new file"
        other = ", or replace it with --force (force=True in Python)" if replaceable else ""
        raise NichelibError(f"{path} already exists. Name {kind}{other}.")
    nearest = next(place for place in (path, *path.absolute().parents) if place.is_dir())
    in_the_way = any(place.is_file() for place in path.absolute().parents)
    if in_the_way or not os.access(nearest, os.W_OK):
        raise NichelibError(f"Cannot write {path}. Name another place.")


def write_folder(folder: Path, files: Mapping[str, bytes], force: bool = False) -> None:
    """Write all of these files or none, in place of any that an earlier call wrote.

    The folder stays itself, as a shell may be in it. The last file marks the rest as complete:
    it is the first to go, and the last to arrive.
    """
    require_free(folder, folder=True, force=force)
    made, waiting, contents = not folder.exists(), folder / PARTIAL, folder / CONTENTS
    listed = contents.read_text("utf-8").splitlines() if contents.exists() else []
    old = {entry.name for entry in folder.glob("*")} & set(listed)
    for name in files.keys() - old:
        if os.path.lexists(folder / name):
            raise NichelibError(f"{folder / name} is in the way. Move it, or name a new folder.")
    shutil.rmtree(waiting, ignore_errors=True)
    try:
        waiting.mkdir(parents=True)
        for name, content in files.items():
            (waiting / name).write_bytes(content)
            if (folder / name).is_file():
                shutil.copymode(folder / name, waiting / name)
    except BaseException:
        shutil.rmtree(folder if made else waiting, ignore_errors=True)
        raise
    for name in reversed([name for name in listed if name in old]):
        (folder / name).unlink()
    contents.write_text("\n".join(files), "utf-8")
    for name in files:
        (waiting / name).replace(folder / name)
    waiting.rmdir()


def guarded(table: pd.DataFrame) -> pd.DataFrame:
    """The table, with an apostrophe before any text that a spreadsheet would run as a formula.

    >>> guarded(pd.DataFrame({"id": ["=1+1", "-7", "a=b"]}))["id"].tolist()
    ["'=1+1", '-7', 'a=b']
    """
    safe = table.copy()
    for name, column in table.select_dtypes(exclude="number").items():
        texts = (cell for cell in column.unique() if isinstance(cell, str))
        if formulas := list(filter(FORMULA.match, texts)):
            safe[name] = column.astype(object).mask(column.isin(formulas), "'" + column.astype(str))
    return safe
