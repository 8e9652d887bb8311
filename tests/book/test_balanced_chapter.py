"""The chapter on `balanced`: its findings agree with the records, and its exhibits follow a run."""

import re
from pathlib import Path

import jupytext
import pytest

from nichebook import ablation
from nichebook import balanced as exhibits
from nichebook.comparison.fronts import reach
from nichelib import records
from nichelib.methods import shortlists
from nichelib.methods.balanced import MAX_LOSS, TARGET_CI, ceiling, exposure

CHAPTER = jupytext.read(Path(__file__).parents[2] / "notebooks/beyond/balanced.py")
PROSE = " ".join(" ".join(c.source for c in CHAPTER.cells if c.cell_type == "markdown").split())


def says(*phrases):
    assert [phrase for phrase in phrases if phrase not in PROSE] == []


def page_record(name):
    return records.read(records.RESULTS / "pages" / name / "ml-1m")["results"]


def test_the_steps_give_the_library_s_constants():
    *ends, last = (f"{100 * end:g}" for end in shortlists.RANGE_ENDS)
    first, second = ceiling.SHAPE_STEPS[:2]
    says(
        f"the base's {shortlists.DEPTH} best unseen items",
        f"end at {', '.join(ends)} and {last}% of the links",
        f"steadied by {ceiling.PRIOR_HITS} more hits",
        f"Run {len(ceiling.SHAPE_STEPS)} rounds",
        f"steps of 6/{6 / first:g}, 6/{6 / second:g}",
        f"cut off at {ceiling.MOST_WEIGHT}.",
        f"under {exposure.RARE_SHARE:.0%} of the users have may be in {exposure.RARE_SHARE:.0%}",
        f"never under ${exposure.ROOM}N$",
        f"to {ceiling.STRENGTHS[-1]} at most",
        f"${ceiling.MARGIN} / ",
        f"aims at {TARGET_CI} but gives up at most {MAX_LOSS:.0%}",
    )


def test_the_default_s_findings():
    default, held = (ablation.trade(ablation.recorded(), each) for each in ("default", "held"))
    is_sparse = default.index.str.contains("MovieTweetings")
    dear, cheap = -held["hits"][is_sparse], -default["hits"][is_sparse]
    says(
        f"costs {dear.min():.0%} to {dear.max():.0%} of the hits",
        f"gives up {cheap.min():.0%} to {cheap.max():.0%}",
        f"at least {default['niche hits'][is_sparse].min():.0%} more niche hits",
        f"more than {default['pushed'].max():.1%} of the default's lists",
    )
    assert (held["hits"][~is_sparse] > -MAX_LOSS).all()
    assert (default - held)[~is_sparse].abs().max(axis=None) < 0.005


def test_the_ablation_s_findings():
    lost = -ablation.parts_earned(ablation.recorded(), "no ceiling", "precision")
    tail = -ablation.parts_earned(ablation.recorded(), "default", "hits_tail")
    says(
        f"loses {lost.at['without DAN', 'MovieLens']:.0%} of its precision on MovieLens",
        f"loses {lost.at['without Item-kNN', 'stand-ins']:.0%} on the stand-ins",
        f"`spectral` {lost.at['without Spectral', 'Gowalla']:.0%} on Gowalla",
        f"`sequel` is worth {lost.at['without Sequel', 'later ratings']:.0%}",
        f"`trending` {lost.at['without Trending', 'later ratings']:.0%}",
        f"RP3β finds {tail.at['without RP3β', 'MovieTweetings']:.0%} of the tail hits",
    )
    parts = lost.drop("DAN alone")
    assert parts.loc[["without users' activity", "without share liked"]].max(axis=None) < 0.01
    assert (parts.min(axis=1) < 0.01).all() and lost.at["DAN alone", "MovieLens"] < 0.01


def test_the_findings_on_the_discount():
    def lead(ceilings, discounts):
        precision = exhibits.duel(ceilings, discounts)["precision at the discount's"]
        return precision["ceiling"] / precision["discount"]

    ceilings, discounts = page_record("balanced-ceilings"), page_record("balanced-discounts")
    als, leads = records.read(records.RESULTS / "speed" / "als"), lead(ceilings, discounts)
    curves = (
        exhibits.curves(ceilings, "target_ci").loc["blend"],
        exhibits.curves(discounts, "damping", "discount").loc["blend", 20],
    )
    ours, theirs = (reach(curve.assign(value=curve.index), [0])[0] for curve in curves)
    says(
        f"the ceiling is {leads.min():.1f} to {leads.max():.1f} times as precise",
        f"the damped discount is {theirs / ours - 1:.0%} more precise",
        f"the same ratio is {lead(als['ceiling'], als['discount']).item():.1f},",
    )


def test_the_twenty_lines_nearly_equal_the_library(real):
    real("ml-1m")
    code = [cell.source for cell in CHAPTER.cells if cell.cell_type == "code"]
    (short,) = [source for source in code if "def scores_from" in source]
    assert len([line for line in short.splitlines() if line]) <= 22
    names = {}
    exec("\n".join(code[: code.index(short) + 2]), names)
    ours, theirs = (
        names["nl"].evaluate(names["lists"][name], names["train"], names["test"])
        for name in ("the twenty lines", "the library")
    )
    ci, percent = re.search(r"within ([\d.]+) of its CI, and within (\d+)%", PROSE).groups()
    assert ours["ci"] == pytest.approx(theirs["ci"], abs=float(ci))
    assert ours["precision"] == pytest.approx(theirs["precision"], rel=int(percent) / 100)


def test_it_runs_on_other_data(run_chapter):
    shown = run_chapter("beyond/balanced", DATA="sample", N=5, SPLITS=[0])
    assert "One split of Generated sample" in shown and "On Generated sample" in shown
    assert "On MovieLens" not in shown
