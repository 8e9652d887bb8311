"""Cores and memory: how work is cut into blocks, spread over threads, or refused."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any, TypeVar

import psutil

from nichelib.errors import TooLarge
from nichelib.progress import progress

T = TypeVar("T")

PANEL = 64  #: columns that the compiled products keep in the processor's registers
BLOCK_ROWS = 1024  #: the most rows in a block
BLOCK_BYTES = 30 * 2**20  #: a block has fewer rows (but one panel at least) to stay below this


@cache
def cores() -> int:
    """The cores that this process may use."""
    from joblib import cpu_count

    return int(cpu_count())


def threads() -> int:
    """All cores, or `OMP_NUM_THREADS`, which joblib and Dask set in their workers."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(asked)) if asked.isdigit() else cores()


@cache
def blas() -> Any:
    """The controller of NumPy's and SciPy's threads for matrix products."""
    import scipy.linalg  # noqa: F401  It must be loaded to be found.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[Any]:
    """Keep matrix products to their caller's thread.

    After a product, the other threads wait busily for a tenth of a second, and hold up any work
    that follows. So they only pay for a large product, with nothing running beside it.
    """
    return blas().limit(limits=1)


def in_blocks(work: Callable[[slice], T], rows: int, columns: int, label: str) -> list[T]:
    """`work` on each block of a rows × columns job, in threads. Results come in order."""
    most = min(BLOCK_ROWS, max(PANEL, BLOCK_BYTES // (4 * max(columns, 1)) // PANEL * PANEL))
    count = threads() * ceil(max(rows, 1) / (most * threads()))  # the same for every thread
    size = min(most, PANEL * ceil(max(rows, 1) / (count * PANEL)))
    blocks = [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
    if len(blocks) == 1:
        return [work(blocks[0])]
    with ThreadPoolExecutor(threads()) as pool, one_blas_thread():
        return list(progress(pool.map(work, blocks), label, total=len(blocks)))


def free_memory() -> int:
    """Bytes that this process can still take, within any container or `ulimit -v` cap."""
    free = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        if (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
            free.append(cap - used.vms)
        free += [limit - used.rss for limit in container_limits()]
    return int(min(free))


def container_limits(root: Path = Path("/")) -> Iterator[int]:
    """The memory limit of this process's control group and of each above it, in v1 or v2."""
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, own = line.split(":", 2)
        if not controllers or "memory" in controllers.split(","):
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            for group in (Path(own), *Path(own).parents):
                with suppress(OSError, ValueError):  # no such file, or "max"
                    folder = root / "sys/fs/cgroup" / controllers / group.relative_to("/")
                    yield int((folder / name).read_text())


def require_memory(needed: float, job: str, instead: str) -> None:
    """Refuse a job that needs more bytes than are free."""
    if needed > BLOCK_BYTES and needed > (free := free_memory()):
        raise TooLarge(
            f"{job} would need {needed / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {instead}"
        )
