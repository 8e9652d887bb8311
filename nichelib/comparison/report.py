"""A comparison in plain words, and as a report."""

from typing import Any

import numpy as np
import pandas as pd

from nichelib.comparison.evidence import gap
from nichelib.comparison.findings import SLACK, Findings
from nichelib.methods.discount import Discounted
from nichelib.metrics import segments
from nichelib.metrics.summary import HEAD, Tally
from nichelib.plots import style
from nichelib.plots.frontier import bands, frontier
from nichelib.plots.report import Report
from nichelib.plots.tables import p_values
from nichelib.plots.zhang_hurley import long_tail
from nichelib.ratings import Ratings
from nichelib.studies.significance import LEVEL, means
from nichelib.studies.zhang_hurley.long_tail import SEGMENTS, describe_segment, popularity_curve

HEADINGS = {"spec": "Setting", "within": "Meets ceiling", "p": "p", "p_holm": "p (Holm)"}
FORMATS = {"Precision": ".4f"}  # On short profiles it is a few thousandths.
MOST_LISTED = 5  #: items shown of each kind
COUNTED = "hits on popular items", "hits on niche items", "items that get a hit"
HELD_OUT = {
    "liked": "a random {:.0%} of each user's links, drawn from those that they liked",
    "links": "a random {:.0%} of all links",
    "last": "later ratings: the latest {:.0%} of each user's links",
    "time": "later ratings: the latest {:.0%} of all links",
}
TERMS = (
    "Precision is the share of a list that its user is known to like. CI, the concentration index, "
    "is 0 when a liked niche item is found as often as a liked popular one, and nears 1 when only "
    f"the most popular are found. A setting meets the ceiling if its CI is at most {SLACK} above "
    "it, and if the rarest items get their share of the hits too. Tail recall is the share of "
    "held-out tail items found. Worst recall is that share in the band of popularity where it is "
    "lowest. Coverage is the share of the catalogue that gets listed. UPD is 0 when each list has "
    "the same mix of popular and niche items as its user's profile, and at most 1."
)
NOTES = (
    "A profile is the set of a user's items. SR, on which some methods build, ranks items by their "
    "similarity to the profile. A discount divides scores by a power of the item's popularity."
)


def headed(table: pd.DataFrame) -> pd.DataFrame:
    """A comparison's table with headings for people."""
    table = table.reset_index() if table.index.name else table
    table = table.assign(**{name: p_values(table[name]) for name in {"p", "p_holm"} & {*table}})
    return table.rename(columns=lambda name: HEADINGS.get(name) or style.metric_label(str(name)))


def verdict(found: Findings) -> list[str]:
    """Which setting to use, what else to know, and how it was tested."""
    advice, mean, target = found.advice, means(found.points).set_index("spec"), found.target_ci

    def figures(spec: str) -> str:
        return f"precision {mean.at[spec, 'precision']:#.3g} at CI {mean.at[spec, 'ci']:.2f}"

    if advice.use is None:
        which = f"that keeps the popularity bias (CI) to {target:g} " * bool(advice.free)
        said = [f"I cannot tell which method to use: no setting {which}clearly beats chance."]
    elif found.table(())["within"].any():
        bound = f", under your ceiling of {target:g} on popularity bias" if target < 1 else ""
        said = [f"Use {advice.use}. It has {figures(advice.use)}{bound}."]
    else:
        missed = f"No setting keeps the popularity bias to {target:g} at every popularity"
        said = [f"{missed}. The nearest that beats chance is {advice.use}: {figures(advice.use)}."]
    if advice.use and len(within := found.table(()).query("within")["spec"]) > 1:
        tests = found.tests(of=mean.at[advice.use, "method"]).join(within, how="inner")
        if len(tied := tests["spec"][tests["p_holm"] >= LEVEL]):
            said.append(f"These ratings cannot tell it from {' or '.join(tied)}.")
    plain = f"the baseline {advice.baseline}, which ignores taste,"
    if advice.better:
        said.append(f"For scale, {plain} has {figures(advice.baseline)}.")
    elif advice.free:
        said.append(f"On precision, {plain} is as good as any: no setting clearly beats it.")
    if advice.free and advice.free != advice.use:
        said.append(f"If only precision matters, use {advice.free}: {figures(advice.free)}.")
    lists, test = found.runs[advice.baseline][0]
    train, listed = lists.train, len(lists.rows)
    tested, users = np.sum(train.degrees * test.degrees > 0), np.sum(found.data.degrees > 0)
    held = HELD_OUT[train.cut.kind].format(train.cut.fraction) if train.cut else "your own split"
    drawn = f", and {listed:,} of those were drawn at random" if listed < tested else ""
    share = f"{tested:,} of the {users:,} users ({tested / users:.0%}) had an item to find{drawn}"
    return [*said, f"Tested on {held}. {share}. The figures are over them."]


def worth(found: Findings) -> list[str]:
    """The hits that the ceiling gives up on the head of the catalogue, and gains on the rest."""
    before, after = found.advice.free, found.advice.use
    if not (before and after) or (before == after and not found.table(())["within"].any()):
        return ["I cannot tell: no setting both meets the ceiling and clearly beats chance."]
    if before == after:
        return ["Your ceiling costs nothing: the best choice for precision already meets it."]

    def hits(*split: Any) -> tuple[float, float, int]:
        tally = Tally(*split)
        rate, head = 1000 * tally.hits / len(tally.hit), tally.segment == HEAD
        return rate[head].sum(), rate[~head].sum(), int(np.count_nonzero(rate))

    old, new = (
        np.mean([hits(lists, lists.train, test) for lists, test in found.runs[spec]], axis=0)
        for spec in (before, after)
    )
    lost, gained = old[0] - new[0], new[1] - old[1]
    if not gap(found.runs[after], found.runs[before], lambda *split: hits(*split)[1]).is_gain():
        answer = "Not that these ratings can show: the ceiling brings no clear gain in niche hits."
    elif lost <= gained:
        answer = "Yes: the ceiling gains at least as many niche hits as it gives up popular ones."
    else:
        answer = f"Only if a niche hit is worth at least {lost / gained:.1f} popular ones to you."
    head, niche, items = (
        f"{abs(b - a):,.0f} {'more' if b >= a else 'fewer'} {what} ({a:,.0f} become {b:,.0f})"
        for a, b, what in zip(old.round(), new.round(), COUNTED, strict=True)
    )
    return [
        answer,
        f"Per 1,000 lists of {found.n}, a ceiling on popularity bias brings {head}, and {niche}. "
        f"Over the {len(found.runs[after][0][0].rows):,} lists tested, there are {items}.",
        "A hit is a listed item that the user liked, and that was hidden from the method. The "
        "popular items are the fewest that hold half of all links, and the rest are niche. This "
        f"sets {after} against the best choice for precision alone, {before}.",
    ]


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


def report(found: Findings, command: str = "") -> Report:
    """The answer first, then the evidence. `command` is the one that makes the advised lists."""
    page = Report(f"{style.dataset_label(found.data.name)}: is the long tail worth it?")
    before, after, table = found.advice.free, found.advice.use, found.table()
    for place, text in enumerate(worth(found)):
        page.add("text" if place else "verdict", text)
    if before and after and before != after:
        examples(page, found, before, after)
    if advised := after or before:
        most_listed(page, found, advised)

    page.add("heading", "Which method to use")
    choice, *remarks = verdict(found)
    page.add("verdict", choice)
    if command:
        page.add("command", command)
    page.add("text", " ".join(remarks))
    caption = (
        "Each method at its most precise setting under the ceiling, or else at its least biased. "
        "The file has every setting."
    )
    page.table("methods", means(found.points), caption, headed(table), FORMATS)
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
        model = found.models[spec]
        kind = type(model.method if isinstance(model, Discounted) else model)
        page.add("text", f"{style.label(name)}: {(kind.__doc__ or '').strip().splitlines()[0]}")
    page.add("text", NOTES)
    for name, reason in found.left_out.items():
        page.add("text", f"{name} was left out. {reason}")
    describe(page, found.data)
    page.add("heading", "How this was measured")
    page.add(
        "text",
        f"{found.data}. Splits: {found.points['split'].nunique()}. A held-out item that no other "
        "user has is never counted. “Clearly” means a paired test over users at the 5% level; "
        f"against chance and the baseline, it allows for the {len(found.runs)} settings tried. The "
        "advised setting is the best on these same splits, so expect a little less of it. Bars in "
        "a figure are 95% intervals over splits. No offline test says how people will respond.",
    )
    page.save("splits", found.points)
    return page
