"""What the caller may say about a source of ratings, and how that is typed."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

ROLES = "user", "item", "rating", "time"
SEPARATORS = {",": ",", ";": ";", "tab": "\t", "|": "|", "space": " ", "::": "\x1f"}
CHOICES = {"separator": SEPARATORS, "date_order": ("dmy", "mdy", "ymd"), "ids": ("text", "numbers")}


@dataclass(frozen=True)
class Options:
    """See `nichelib.load`."""

    user: Any = None
    item: Any = None
    rating: Any = None
    time: Any = None
    liked_from: float | None = None
    liked: Any = None
    implicit: bool = False
    adjacency: bool = False
    wide: bool = False
    no_link: Any = None
    skip_bad_rows: bool = False
    date_order: str | None = None
    ids: str | None = None
    header_line: int | None = None
    separator: str | None = None
    encoding: str | None = None

    def given(self) -> dict[str, Any]:
        """Those that are not at their defaults."""
        return {
            key: value for key, value in vars(self).items() if value is not getattr(Options, key)
        }


def flag(option: str) -> str:
    """The command line's name for one of the `Options`, such as --user-column for `user`."""
    name = option.replace("_", "-")
    return f"--{name}-column" if option in ROLES else f"--{name}"


def typed(options: Mapping[str, Any]) -> str:
    """Options as they are typed in a shell.

    >>> typed({"item": "Place Id", "liked": ["buy", "cart"], "wide": True, "no_link": "-x"})
    "--item-column 'Place Id' --liked buy cart --wide --no-link=-x"
    """
    words = []
    for option, value in options.items():
        texts = [str(each) for each in (value if isinstance(value, list | tuple) else [value])]
        if value is True:
            words.append(flag(option))
        elif any(text.startswith("-") for text in texts):  # or it would be taken for an option
            words += [f"{flag(option)}={text}" for text in texts]
        else:
            words += [flag(option), *texts]
    return shlex.join(words)


def in_python(message: str) -> str:
    """The arguments of `load` for the command line's options that a message names."""
    names = {flag(key): f"{key}=" for key in vars(Options())}
    names |= {flag(key): f"{key}=True" for key, off in vars(Options()).items() if off is False}
    names["--time-column none"] = 'time="none"'
    named = [option for option in names if re.search(rf"{option}(?![\w-])", message)]
    return " and ".join(f"{option} is {names[option]}" for option in named)
