"""`make bench`: time everything, and record it in data/results/speed/ for the book's speed page."""

import argparse
import platform

import als
import gowalla
import growth
import interfaces
import released
import scale
import sweeps
import versus

from nichelib import records

PARTS = {
    "peers": versus.run,
    "sweeps": sweeps.run,
    "interfaces": interfaces.run,
    "released": released.run,
    "growth": growth.run,
    "scale": scale.run,
    "gowalla": gowalla.run,
    "als": als.run,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    wanted = parser.parse_args().parts or list(PARTS)
    if unknown := set(wanted) - set(PARTS):
        parser.error(f"unknown: {', '.join(unknown)}")
    for name in wanted:
        if not (tables := PARTS[name]()):
            continue
        about = {"hardware": records.hardware(), "python": platform.python_version()}
        records.write(records.RESULTS / "speed" / name, tables, about)
        for frame in tables.values():
            print(frame.round(4).to_string(index=False), end="\n\n", flush=True)
