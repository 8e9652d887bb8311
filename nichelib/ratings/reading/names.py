"""The usual names of columns. A pattern is for a name in lower case, with no punctuation."""

import re
from collections.abc import Sequence
from typing import Any

PEOPLE = "customer|cust|client|member|visitor|reviewer|listener|reader|account|person|u"
THINGS = (
    "movie|film|product|book|artist|song|track|album|game|app|anime|business|venue|article|video"
    "|content|recipe|joke|object|i"
)
ID = "(id|idx|no|number|key|code)"
TITLE = f"(item|{THINGS})(title|name)|title"
RATING = f"(user|item|star|my|review|{THINGS})?ratings?(val|value)?|(review)?(stars?|overall)|rate"
SCORE = "(user|my|review)?score|vote|grade|value|label|liked?|preference"
COUNT = (
    "(n|num|total)?(count|cnt|play|playtime|listen|view|click|visit|checkin|purchase|quantity|qty"
    "|frequency|weight)s?(count)?"
)
#: For each role, the usual names of its column, best first.
USUAL = {
    "user": (f"user{ID}?|uid", f"({PEOPLE}){ID}", f"{PEOPLE}|username|users"),
    "item": (
        "item(id|idx)?|iid",
        f"(item|{THINGS}){ID}|asin|isbn|sku|stockcode",
        f"{THINGS}|parentasin|items",
        TITLE,
    ),
    "rating": (RATING, SCORE, COUNT),
    "time": ("timestamp|datetime|unix.*time", "date", "time"),
    "title": (TITLE, ".*title|name|description"),
}
#: A column of large numbers is a time only under such a name. Under others, it may hold ids.
WHEN = ".*(time|stamp.*|date|datum)|ts|when|.*ed(at|on)?"
#: The dates of a user or of an item, and not of a link.
OTHER_DATE = ".*(releas|launch|premier|publi|birth|signup|regist|join).*|dob"
#: Such a column may hold opinions whatever its values are, and a `FACT` does not.
OPINION = f"{SCORE}|.*(rating|stars|score|thumb|like|feedback|recommend|event|behavio).*|action.*"
FACT = (
    f"(country|city|genre|category|brand|store|shop)s?({ID}|name)?|.*(title|date|stamp|url|uri)"
    "|index|time|ts|year|age|gender|description|comment|(unit)?price|name|"
    + "|".join(USUAL["user"] + USUAL["item"])
)
#: Where no name is usual, these are offered first.
LIKELY = {"user": ".*(user|customer|mail).*", "item": ".*(item|product|sku).*(id|sku)"}


def called(name: Any, pattern: str) -> bool:
    """Whether a column's name fits `pattern`, whatever its case, punctuation or RecBole type."""
    bare = re.sub(r":(token|float)\w*\s*$|[\W_]", "", str(name).casefold())
    return bool(re.fullmatch(pattern, bare))


def ends_in_id(name: Any) -> bool:
    """Whether the last word of a name is one such as "id" or "code".

    >>> [ends_in_id(name) for name in ("sales_channel_id", "OrderNo", "id", "valid")]
    [True, True, True, False]
    """
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", str(name).partition(":")[0])
    return bool(words) and called(words[-1], ID)


def named(names: Sequence[Any], role: str, given: Any = None) -> list[int]:
    """The positions of the name that is `given`, or else of the best usual names for `role`."""
    if given is not None:
        wanted = str(given).strip().casefold()
        return [at for at, name in enumerate(names) if str(name).casefold() == wanted]
    for pattern in USUAL[role]:
        if found := [at for at, name in enumerate(names) if called(name, pattern)]:
            return found
    return []
