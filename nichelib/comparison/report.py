"""A comparison as a report: the answer first, then the evidence."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nichelib.comparison import words
from nichelib.comparison.advice import Advice, tries
from nichelib.comparison.findings import Findings
from nichelib.comparison.paper import FORMATS, headed, paper_table
from nichelib.methods import Method
from nichelib.methods.base import Wrapper
from nichelib.metrics import segments
from nichelib.metrics.summary import HEAD
from nichelib.plots import style
from nichelib.plots.frontier import bands, frontier
from nichelib.plots.report import Report
from nichelib.plots.zhang_hurley import long_tail
from nichelib.ratings import Ratings
from nichelib.studies.significance import means
from nichelib.studies.zhang_hurley.long_tail import SEGMENTS, describe_segment, popularity_curve

MOST_LISTED = 5  #: items shown of each kind
TESTED_PRECISION = "Precision, tested users"  #: `evaluate` may be given lists for all users
TERMS = (
    "Precision is the share of a list that its user is known to like, over the tested users. CI, "
    "the concentration index, is 0 when a liked niche item is found as often as a liked popular "
    "one, and nears 1 when only the most popular are found. A setting meets the ceiling if its CI "
    "is no higher, and if the rarest items get their share of the hits too. Tail recall is the "
    "share of held-out tail items found. Worst recall is that share in the band of popularity "
    "where it is lowest. Coverage is the share of the catalogue that gets listed. UPD is 0 when "
    "each list has the same mix of popular and niche items as its user's profile, and at most 1."
)
NOTES = (
    "A profile is the set of a user's items. SR, on which some methods build, ranks items by their "
    "similarity to the profile. A discount divides scores by a power of the item's popularity."
)


def summary_of(model: Method) -> str:
    """The first line of a method's docstring, or nothing."""
    if isinstance(model, Wrapper):
        return summary_of(model.method)
    return (type(model).__doc__ or "").strip().partition("\n")[0]


def title_of(data: Ratings, column: int) -> str:
    """An item's title, or else its id."""
    item = data.items[column]
    return str(data.titles.get(item, f"item {item}"))


def most_listed(page: Report, found: Findings, spec: str) -> None:
    """The items that one setting puts in the most lists: of the head, and of the niche."""
    lists = found.runs[spec][0][0]
    train = lists.train
    items = pd.DataFrame(
        {
            "Item": [title_of(train, column) for column in range(train.shape[1])],
            "Share of lists": lists.counts / len(lists.rows),
            "Users who have it": train.popularity,
            "Kind": np.where(segments(train.popularity) == HEAD, "popular", "niche"),
        }
    )
    items = items[lists.counts > 0].sort_values("Share of lists", ascending=False, kind="stable")
    page.add("heading", "The most listed items")
    caption = (
        f"The popular and the niche items that {spec} lists most, in the first split. An item "
        "that few users have, but many lists hold, is being pushed. The file has every item listed."
    )
    shown = items.groupby("Kind").head(MOST_LISTED)
    page.table("most-listed", items, caption, shown, {"Share of lists": ".1%"})


def examples(page: Report, found: Findings, before: str, after: str) -> None:
    """The top of three users' lists, without the ceiling and with it."""
    (old, test), (new, _) = found.runs[before][0], found.runs[after][0]
    train, part = new.train, segments(new.train.popularity)

    def marked(row: int, column: int) -> str:
        marks = ["niche"] * int(part[column] != HEAD) + ["hit"] * int(test.links[row, column])
        return (
            "" if column < 0 else title_of(train, column) + f" [{', '.join(marks)}]" * bool(marks)
        )

    page.add("heading", "A few lists, before and after")
    page.add("text", "Three users, drawn at random. Niche items and hits are marked.")
    for number, at in enumerate(np.random.default_rng(0).permutation(len(new.rows))[:3], 1):
        row, sides = new.rows[at], {"No ceiling": old, "With the ceiling": new}
        top = {name: [marked(row, c) for c in side.items[at, :5]] for name, side in sides.items()}
        liked = np.random.default_rng(0).permutation(train.liked[[row]].indices)[:3]
        titles = "; ".join(title_of(train, column) for column in liked)
        taste = f", whose liked items include {titles}" if titles else ""
        page.table(f"user-{number}", pd.DataFrame(top), f"User {train.users[row]}{taste}.")


def describe(page: Report, data: Ratings) -> None:
    """How far the ratings themselves lean to the head."""
    segment = segments(data.popularity)
    parts = pd.DataFrame(
        {"reading": "shares", "segment": name, **describe_segment(data, segment == part)}
        for part, name in enumerate(SEGMENTS)
    )
    (head, _, tail), size = parts.to_dict("records"), data.shape[1]
    page.add("heading", "The long tail of these ratings")
    page.figure(
        "long-tail",
        long_tail(popularity_curve(data), parts),
        f"The head is the {head['items'] / size:.1%} of the items that hold half of the links, and "
        f"the tail is the rarest {tail['items'] / size:.0%}. For {tail['users_over_fifth']:.0%} of "
        "users, over a fifth of their items are in the tail.",
    )
    page.save("long-tail", parts.drop(columns="reading"))
    items = pd.DataFrame({"item": data.items, "users": data.popularity})
    if data.titles:
        items.insert(1, "title", items["item"].map(data.titles))
    items["segment"] = [SEGMENTS[part] for part in segment]
    items = items.sort_values("users", ascending=False, kind="stable")
    page.table("items", items, "The most popular items; the file has them all.", items.head(5))


def report(found: Findings, advice: Advice, commands: Mapping[str, str]) -> Report:
    """The page. `commands` has, for any of the advised settings, the one that makes its lists."""
    page = Report(f"{style.dataset_label(found.data.name)}: is the long tail worth it?")
    before, after, table = advice.free, advice.capped, found.table()
    page.add("verdict", words.answer(found, advice))
    for text in words.price(found, advice):
        page.add("text", text)
    if before and after and before != after:
        examples(page, found, before, after)
    if advised := after or before:
        most_listed(page, found, advised)

    page.add("heading", "Which method to use")
    for spec, text in words.choices(found, advice):
        page.add("verdict", text)
        if spec in commands:
            page.add("command", commands[spec])
    page.add("text", " ".join([*words.remarks(found, advice), words.how_tested(found)]))
    caption = (
        "Each method at its most precise setting under the ceiling, or else at its least biased. "
        "The file has every setting."
    )
    shown = headed(table).rename(columns={"Precision": TESTED_PRECISION})
    page.table(
        "methods", means(found.points), caption, shown, {TESTED_PRECISION: FORMATS["Precision"]}
    )
    page.files["methods.tex"] = paper_table(found).encode()
    page.add("text", TERMS)
    caption = "Each curve is one method at its settings. Higher, and nearer to 0, is better."
    page.figure("frontier", frontier(found.points), caption)
    caption = (
        "Recall by popularity, for the table's first rows. Each band holds a tenth of the held-out "
        "links. A level line serves niche and popular items alike."
    )
    recall = found.bands()
    page.figure(
        "bands", bands(recall.loc[pd.Index([*recall.index[:5], "popular"]).unique()]), caption
    )
    page.save("bands", recall.reset_index())
    caption = "Diversity is the share of two users' lists that differs. Further right is better."
    page.figure("diversity", frontier(found.points, "diversity"), caption)

    page.add("heading", "The methods")
    for name, spec in table["spec"].items():
        if summary := summary_of(found.models[spec]):
            page.add("text", f"{style.label(name)}: {summary}")
    page.add("text", NOTES)
    for name, reason in found.left_out.items():
        page.add("text", f"{name} was left out. {reason}")
    describe(page, found.data)
    page.add("heading", "How this was measured")
    page.add(
        "text",
        f"{found.data}. Splits: {found.points['split'].nunique()}. A held-out item that no other "
        "user has is never counted. “Clearly” means a paired test over users at the 5% level; "
        f"against chance and the baseline, it allows for the best of {tries(found)} tries. The "
        "advised setting is the best on these same splits, so expect a little less of it. Bars in "
        "a figure are 95% intervals over splits. No offline test says how people will respond.",
    )
    page.save("splits", found.points)
    return page
