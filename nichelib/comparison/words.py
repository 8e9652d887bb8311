"""A comparison in plain words. The terminal and the report say the same."""

from math import inf

import numpy as np

from nichelib.comparison.advice import Advice, hits_per_list
from nichelib.comparison.evidence import gap
from nichelib.comparison.findings import Findings
from nichelib.methods.balanced import MAX_LOSS, TARGET_CI, Balanced
from nichelib.ratings import Ratings
from nichelib.studies.significance import LEVEL

COUNTED = "hits on popular items", "hits on niche items", "items that get a hit"
MUCH_FUTURE = 0.005  #: a smaller share of later training links prints as 0%
Choice = tuple[str, str]  #: a setting, and the sentences that offer it


def figures(found: Findings, spec: str) -> str:
    """A setting's precision and CI."""
    precision, ci = (found.curves.mean(spec, metric) for metric in ("precision", "ci"))
    return f"precision {precision:#.3g} at CI {ci:z.2f}"


def answer(found: Findings, advice: Advice) -> str:
    """Is the long tail worth it?"""
    if advice.free is None:
        return "I cannot tell which method to use: no setting clearly beats chance."
    if advice.capped is None:
        top = found.ranked().iloc[0]
        if not top["within"]:
            return "I cannot tell: no setting is less biased than the best, and still beats chance."
        return (
            f"I cannot tell: {top['spec']} is the most precise setting that meets the ceiling, "
            f"with {figures(found, top['spec'])}, but it does not clearly beat chance."
        )
    if advice.capped == advice.free and found.is_raised:
        return (
            f"Not for {MAX_LOSS:.0%} of the hits: no setting tried lowers the bias at that price."
        )
    if advice.capped == advice.free:
        return "The ceiling costs nothing: the best choice for precision already meets it."
    if advice.break_even == inf:
        return "Not that these ratings can show: the ceiling brings no clear gain in niche hits."
    if advice.break_even <= 1:
        return "Yes: the ceiling gains at least as many niche hits as it gives up popular ones."
    only_if = f"Only if a niche hit is worth at least {advice.break_even:.1f} popular ones to you"
    if advice.use is None:
        return f"{only_if}, and you accept fewer hits than the bestsellers get."
    return f"{only_if}."


def choices(found: Findings, advice: Advice) -> list[Choice]:
    """The setting for a yes and the setting for a no, with the one that `answer` favours first."""
    capped, free = advice.capped, advice.free
    if free is None:
        return []
    use_free = f"Use {free}. It has {figures(found, free)}."
    if capped is None:
        return [(free, f"Without the ceiling: {use_free}")]
    if capped == free:
        return [(free, use_free)]

    if found.curves.meets(capped, found.target_ci):
        has = f"It has {figures(found, capped)}, and meets the ceiling of {found.target_ci:g}."
    else:
        has = (
            f"It has {figures(found, capped)}. No setting meets the ceiling of {found.target_ci:g} "
            "at every popularity, and this is the nearest that beats chance."
        )
    if advice.use is None:
        ours, theirs = (found.curves.mean(spec, "precision") for spec in (capped, advice.baseline))
        loss = f"{1 - ours / theirs:.1%} fewer hits"
        has += f" But it finds {loss} than the bestsellers, {advice.baseline}."
    if advice.use is None or advice.break_even == inf:
        all_the_same = f"Worth it all the same? The best setting for that is {capped}. {has}"
        return [(free, f"Without the ceiling: {use_free}"), (capped, all_the_same)]
    if advice.break_even <= 1:
        return [(capped, f"Use {capped}. {has}"), (free, f"Without the ceiling: {use_free}")]
    return [(capped, f"Worth it? Use {capped}. {has}"), (free, f"Not worth it? {use_free}")]


def about_its_target(found: Findings, spec: str) -> list[str]:
    """What a setting's own `target_ci` means beside the ceiling, and whether it will warn."""
    model, said = found.models[spec], []
    if isinstance(model, Balanced) and model.target_ci not in (None, found.target_ci):
        said.append(f"target_ci={model.target_ci:g} is the aim that did best under the ceiling.")
    if spec in found.curves.doubting:
        said.append(
            "balanced could not confirm that aim on its own validation links, so its command may "
            "warn. The figures here are measured on the test links."
        )
    return said


def remarks(found: Findings, advice: Advice) -> list[str]:
    """What else to know of the choice."""
    said = []
    if found.is_raised:
        said.append(
            f"No setting tried meets a ceiling of {TARGET_CI:g} on popularity bias (CI) and keeps "
            f"{1 - MAX_LOSS:.0%} of the hits, so the ceiling was raised to {found.target_ci:g}. To "
            "hold one at any cost, give it as --target-ci (target_ci in Python)."
        )
    if advice.capped and advice.free and advice.capped != advice.free:
        said += about_its_target(found, advice.capped)
        if not gap(found.runs[advice.free], found.runs[advice.capped], "precision").is_gain():
            said.append("These ratings show no clear loss of precision from the ceiling.")
    within = found.table(()).query("within")["spec"]
    if advice.use and len(within) > 1 and advice.use in within.to_numpy():
        tests = found.tests(of=within.index[within == advice.use][0]).join(within, how="inner")
        if len(tied := tests["spec"][tests["p_holm"] >= LEVEL]):
            said.append(f"These ratings cannot tell {advice.use} from {' or '.join(tied)}.")
    knobs = {label: curve.knob for label, curve in found.curves.curves.items()}
    by_rank = [label for label in knobs if knobs[label] == "rank_discount"]
    if by_rank and "discount" in knobs.values():
        said.append(
            f"The discount acts on the ranks of {' and '.join(by_rank)}, and on the scores of the "
            "others. That alone can move precision by a tenth or more. For a like test, wrap a "
            "rival in nl.methods.RankScores."
        )
    plain = f"the baseline {advice.baseline}, which ignores taste,"
    if advice.better:
        said.append(f"For scale, {plain} has {figures(found, advice.baseline)}.")
    elif advice.free:
        said.append(f"On precision, {plain} is as good as any: no setting clearly beats it.")
    return said


def how_tested(found: Findings) -> str:
    """The test set, the users that the figures are over, and what the methods could foresee."""
    fold = found.curves.folds[0]
    listed = len(next(iter(found.runs.values()))[0][0].rows)
    tested = np.sum((fold.train.degrees > 0) & (fold.test.degrees > 0))
    users = np.sum(found.data.degrees > 0)
    drawn = f", and {listed:,} of those were drawn at random" if listed < tested else ""
    text = (
        f"Tested on {found.held_out}. {tested:,} of the {users:,} users ({tested / users:.0%}) had "
        f"an item to find{drawn}. Precision and all other figures are over the tested users alone."
    )
    if (future := future_share(fold.train, fold.test)) >= MUCH_FUTURE:
        text += (
            f" The methods could see the future: {future:.0%} of the training links are later than "
            "the average test link. A cut at one date (--date-split) rules that out, if enough "
            "users return after it."
        )
    return text


def future_share(train: Ratings, test: Ratings) -> float:
    """The share of the training links that are later than a test link, on average."""
    if train.times is None or test.times is None:
        return 0.0
    not_later = np.searchsorted(np.sort(train.times), test.times, side="right")
    return float(1 - not_later.mean() / train.n_links)


def price(found: Findings, advice: Advice) -> list[str]:
    """The hits that the ceiling gives up on the head of the catalogue, and gains on the rest."""
    before, after = advice.free, advice.capped
    if before is None or after is None or before == after:
        return []
    per_thousand = [1000, 1000, 1]
    old, new = (
        hits_per_list(found.runs[spec]).mul(per_thousand).round() for spec in (before, after)
    )
    head, niche, items = (
        f"{abs(b - a):,.0f} {'more' if b >= a else 'fewer'} {what} ({a:,.0f} become {b:,.0f})"
        for a, b, what in zip(old, new, COUNTED, strict=True)
    )
    return [
        f"Per 1,000 lists of {found.n}, a ceiling on popularity bias brings {head}, and {niche}. "
        f"Over the {len(found.runs[after][0][0].rows):,} lists tested, there are {items}.",
        "A hit is a listed item that the user liked, and that was hidden from the method. The "
        "popular items are the fewest that hold half of all links, and the rest are niche. This "
        f"sets {after} against the best choice for precision alone, {before}.",
    ]
