# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # One frontier for all methods
#
# > **The question.** The two papers use different data and different tests. If every method takes
# > the same tests, which are still worth using?
#
# Nearly every method has a parameter that trades precision for less popularity bias. So we draw
# each as a curve, and compare them at equal bias. The highest curves form the *frontier*.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
import pandas as pd

import nichelib as nl
from nichebook import notebook as nb
from nichebook.comparison import exhibits, experiments, findings, fronts
from nichebook.comparison.rules import DAMPINGS, PAPERS, SETTINGS, SPLITS
from nichelib.plots import frontier, style

tested = experiments.contests(nb.table)
searched = experiments.contests(nb.table, view="validation")
HOME = ("ml-1m", "zhang-hurley")
gains = {ceiling: findings.gains(tested, ceiling) for ceiling in (1, 0.25, 0)}

# %% [markdown]
# ## Later methods beat both papers
#
# <a id="frontier"></a>

# %% jupyter={"source_hidden": true} tags=["remove-input"]
found = {ceiling: findings.within(tested, ceiling) for ceiling in gains}
assert (gains[0.25]["over_papers"] > 1).all()
assert (found[0.25]["dan"] > found[0.25][list(PAPERS)].max(axis=1)).all()
assert found[0.25].iloc[0].nlargest(2).index.sort_values().tolist() == ["balanced", "dan"]
nb.say("""
    Our [`balanced`](balanced.ipynb) shares the frontier with [DAN](#dan), a method of 2025, given a
    damped discount. At a low bias (CI 0.25), both beat every method of either paper, on four data
    sets under both papers' tests.
""")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
marks = fronts.means(tested[HOME]).query("method in @exhibits.LEADERS")
nb.points(
    exhibits.curves(tested[HOME]),
    marks[["method", *exhibits.COLUMNS]].rename(columns=exhibits.COLUMNS),
    "Precision against [popularity bias](#zh-sec-3) on MovieLens 1M, under Zhang and Hurley's test."
    " Up and to the left is better. The 95% intervals are too short to see.",
    x="CI",
    y="precision",
    alt="Curves of precision against CI. Balanced and DAN are highest. Popular is a single point at"
    " the far right.",
    label="frontier-figure",
)
nb.figure(
    exhibits.panels({findings.title(key): points for key, points in tested.items()}),
    "The same in all eight comparisons. Each row is a data set, and each column one paper's test.",
    alt="Eight panels of precision against CI. The curves are closest on the Amazon stand-in.",
)

# %% [markdown]
# ## How far ahead is `balanced`?

# %% jupyter={"source_hidden": true} tags=["hide-input"]
lead = {ceiling: rows["over_strongest"] for ceiling, rows in gains.items()}
on_movielens = ~gains[0]["stand_in"]
assert lead[0.25][on_movielens].between(0.97, 1.01).all() and (lead[0][on_movielens] < 0.95).all()
assert all(rows.filter(like="Amazon").min() > 1.04 for rows in lead.values())
nb.say(f"""
    **On MovieLens it is not ahead of a well-tuned DAN.** The two are level at CI 0.25. At CI 0,
    `balanced` is {1 - lead[0][on_movielens].max():.0%} to {1 - lead[0][on_movielens].min():.0%}
    *behind*, as it pays to serve every band and DAN does not. Its clear leads are all on the
    stand-ins, above all the sparse Amazon one.
""")
names = {1: "any CI", 0.25: "CI 0.25", 0: "CI 0"}
for column, rival in [("over_strongest", "other method"), ("over_papers", "method of the papers")]:
    ratios = {names[ceiling]: findings.with_error(rows, column) for ceiling, rows in gains.items()}
    nb.show(
        pd.DataFrame(ratios),
        f"The precision of `balanced`, divided by that of **the best {rival}**, at or below each"
        " CI. Each ± is a 95% interval over the three splits.",
        label="dominated" if column == "over_strongest" else None,
    )

# %% [markdown]
# ## The same CI can hide different lists
#
# CI is an average. Lists can reach 0 by neglecting the rarest and the most popular items alike.
# [Recall by band](#more-metrics) shows whether they do.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
aimed = findings.aimed(tested[HOME], searched[HOME], 0).sort_values("worst_recall", ascending=False)
ends = aimed.loc["iip", ["band_1", "band_10"]].max() / aimed.loc["iip", experiments.BANDS].max()
assert ends < 0.2 and aimed.index[0] == "balanced"
assert aimed.loc["dan", "band_1"] < 0.5 * aimed.loc["balanced", "band_1"]
assert aimed["upd"].idxmin() == "calibrated" and aimed.loc["calibrated", "ci"] > 0.25
nb.say("""
    IIP does neglect both ends. DAN, tuned for precision, neglects the rarest band. `balanced`
    serves its worst band best. Calibrated popularity matches each user's own mix best, but its
    hits stay biased.
""")
nb.figure(
    exhibits.bands(aimed.loc[list(exhibits.LEADERS)]),
    "Recall in each band on MovieLens 1M, with each method aimed at CI 0. Level and high is best.",
    alt="Balanced is nearly level. DAN dips at the rare end, and IIP is a hump. Popular finds"
    " only the top bands.",
)
exhibits.table(
    aimed,
    "Every method aimed at CI 0, on MovieLens 1M. The aim is set before the test, so it can"
    " miss. A method that cannot get there is shown at its least biased.",
    "frontier-table-zh",
)

# %% [markdown]
# ## Are the lists of `balanced` the most even?

# %% jupyter={"source_hidden": true} tags=["hide-input"]
even = findings.evenness_of(experiments.contests(nb.table, view="even"))
assert even["worst"].min() > 1 and (even["rarest"] < 1).mean() > 0.5
assert (even["top"] < even["rival_top"]).mean() < 0.5
is_clear = even["worst"] - even["worst_error"] > 1
nb.say(f"""
    Here each baseline takes the searched setting with the best worst band on validation links. The
    rival is then picked on the test links, which favours it.

    - **The worst band is better.** It has {findings.span(even, "worst")} times the recall of the
      most even baseline's. In {is_clear.sum()} of the {len(even)} comparisons, the interval is
      above 1.
    - **The very rarest items are not.** On the rarest 2.5% of the test links, `balanced` is ahead
      in only {(even["rarest"] > 1).sum()} of them. Its weights stop rising
      within the rarest band, and a discount's go on.
    - **Nor is the most listed niche item.** It is in fewer lists than the rival's in only
      {(even["top"] < even["rival_top"]).sum()} comparisons. Such items are fairly well known here,
      and the limit on exposure is for rare ones. It matters [on sparse ratings](#balanced-default).
    - **It needs no tuning.** Its mean CI never passed its target by more than
      {findings.excess(tested):.3f}.
""")
shown = {
    "rival": even["rival"].map(style.label),
    "worst band": findings.with_error(even, "worst"),
    "rarest 2.5%": even["rarest"],
    "precision": even["precision"],
    "top niche item": even["top"],
    "the rival's": even["rival_top"],
}
nb.show(
    pd.DataFrame(shown),
    "`balanced` aimed at CI 0, against the baseline with the best worst band. Three columns are"
    " ratios to that rival: two recalls, and precision. The last two give the largest share of the"
    " lists that holds one niche item.",
    formats=dict.fromkeys(shown, ".2f") | {"top niche item": ".0%", "the rival's": ".0%"},
    label="frontier-evenness",
)

# %% [markdown]
# ## The rules
#
# <a id="comparison-rules"></a>
#
# Zhang and Hurley's test holds out liked items, a tenth of each profile, and lists 20. Zeng et
# al.'s holds out a fifth of all links, and lists 50. Results are means over three splits.
#
# Each baseline is tuned on *validation links*, which are cut from the first split's training set.
# None of them is a test link in any split. A baseline keeps the setting whose curve is highest, on
# average over CI from 0 to 1. A method with no parameter for bias gets the [discount](#discount).
# So the papers' methods do better here than in Parts I and II. DAN may use the stars, as `balanced`
# does.
#
# The search then gives each baseline's best setting a damped discount, with a damping of 5, 20, 80
# or 320, and keeps it if its curve is higher. IIP, UUP, the dissimilar users and the two re-rankers
# get that through the method that they are built on: SR, SCF or EASE. The four methods that are
# single points get none.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
assert len(SPLITS) == 3 and DAMPINGS == (5, 20, 80, 320)
nb.show(
    exhibits.searched(SETTINGS),
    "What the search tried before any damping. `balanced` tunes itself.",
)

# %% [markdown]
# ## What this does not show
#
# - **The search is small.** Some choices fall at the edge of their grid, such as RP3β's `k` and
#   some dampings. Each baseline keeps one setting for its whole curve, and only that one is
#   damped.
# - **`balanced` had more care.** We developed it on other splits of these data sets, and revised it
#   after a first run of these comparisons.
# - **The splits are random, and share their ratings.** The intervals cover only the noise of
#   splitting. Two of the data sets are stand-ins. [Another chapter](#lasting-verdicts) tests on
#   later ratings.
# - **A hit is an item that the user found anyway.** No such test can credit an item that they never
#   met.
# - **No neural model took part.**
#
# ## Run a comparison yourself
#
# The records above come from calls like this one. Change the data or the methods.

# %% tags=["parameters"]
DATA = "sample"  # or "ml-1m", or the path of your own file
METHODS = ["sr", "scf-cosine", "dan"]
DISCOUNTS = [0, 0.25, 0.5, 0.75, 1]
N = 20

# %%
sweep = {"discount": DISCOUNTS}
results = nl.experiment(DATA, METHODS, sweep=sweep, n=N, splits=3)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.figure(
    frontier.frontier(results.assign(spec=results["discount"].astype(str))),
    f"Each method along its discount, on {nb.name(DATA)}.",
    alt="A curve of precision against CI for each method.",
)

# %% [markdown]
# **Exercise.** Zeng et al. care about diversity, not CI. Draw that frontier from the records of
# their test on MovieLens 100K.

# %% jupyter={"source_hidden": true} tags=["solution"]
shown = ["balanced", "dan", "scf-cosine", "dissimilar", "popular"]
nb.figure(
    frontier.frontier(tested["ml-100k", "zeng"], x="diversity", methods=shown),
    "Here up and to the right is better. A curve turns back when all get the same rare items.",
    alt="Curves of precision against diversity. Balanced and DAN are highest.",
)
