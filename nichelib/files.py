"""Where nichelib keeps things, and how it writes them."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
#: The folder with `published/` and `results/`: inside an installed wheel, or beside a checkout.
BUNDLED = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent / "data"


def cache_folder() -> Path:
    """Downloads and computed tables go here: `NICHELIB_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("NICHELIB_CACHE") or platformdirs.user_cache_dir("nichelib"))


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `path` only if all goes well.

    A link stays a link, and what it points to is replaced. A file keeps its permissions.
    """
    name, path = path.name, path.resolve()  # The name's suffix may choose a format.
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        scratch = Path(folder) / name
        yield scratch
        if path.is_file():
            shutil.copymode(path, scratch)
        scratch.replace(path)
