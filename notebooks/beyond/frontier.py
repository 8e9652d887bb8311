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
from nichebook.comparison.rules import PAPERS, SETTINGS, SPLITS
from nichelib.plots import frontier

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
assert all((rows["over_papers"] > 1).all() for rows in gains.values())
assert (found[0.25]["dan"] > found[0.25][list(PAPERS)].max(axis=1)).all()
assert found[0.25].iloc[0].nlargest(2).index.sort_values().tolist() == ["balanced", "dan"]
nb.say("""
    Our [`balanced`](balanced.ipynb) shares the frontier with [DAN](#dan), a method of 2025, given a
    discount. At a low bias (CI 0.25), both beat every method of either paper, on four data sets
    under both papers' tests.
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
assert lead[1].between(0.97, 1.1).all() and lead[0.25].between(0.97, 1.1).all()
assert lead[0.25].median() < 1.03 < lead[0].median()
nb.say(f"""
    It is well ahead of the papers, but often level with DAN. At CI 0, its lead over the best other
    method runs from {lead[0].min() - 1:z.0%} to {lead[0].max() - 1:.0%}.
""")
names = {1: "any CI", 0.25: "CI 0.25", 0: "CI 0"}
ratios = {
    (title, names[ceiling]): gains[ceiling][column]
    for column, title in [("over_strongest", "over any other"), ("over_papers", "over the papers")]
    for ceiling in gains
}
nb.show(
    pd.DataFrame(ratios),
    "The precision of `balanced`, divided by that of the best other method, at or below each CI.",
    formats=".2f",
    label="dominated",
)

# %% [markdown]
# ## The same CI can hide different lists
#
# CI is an average. Lists can reach 0 by neglecting the rarest and the most popular items alike.
# [Recall by band](#more-metrics) shows whether they do.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
aimed = findings.aimed(tested[HOME], searched[HOME], 0).sort_values("worst_recall", ascending=False)
ends = aimed.loc["iip", ["band_1", "band_10"]].max() / aimed.loc["iip", experiments.BANDS].max()
assert ends < 0.2 and aimed.index[:2].tolist() == ["balanced", "dan"]
assert aimed["upd"].idxmin() == "calibrated" and aimed.loc["calibrated", "ci"] > 0.25
nb.say("""
    IIP does neglect both ends. `balanced` serves its worst band best, and DAN is next. Calibrated
    popularity matches each user's own mix best, but its hits stay biased.
""")
nb.figure(
    exhibits.bands(aimed.loc[list(exhibits.LEADERS)]),
    "Recall in each band on MovieLens 1M, with each method aimed at CI 0. Level and high is best.",
    alt="Balanced and DAN are nearly level. IIP is a hump. Popular finds only the top bands.",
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
even, every = (
    pd.DataFrame([findings.evenness(points) for points in rows.values()], gains[0].index)
    for rows in (tested, searched)
)
assert min(even["worst"].min(), every["worst"].min()) > 1 > even["rarest"].min()
assert not even["beaten"].any() and not every["beaten"].any()
assert even["worst"].iloc[0] < 1.4 and even["rarest"].iloc[0] < 1.5
nb.say(f"""
    Mostly. Aimed at CI 0, its worst band beats every baseline's in every comparison, at every
    setting tried. But on the rarest 2.5% of test links it beats the most even baseline in only
    {(even["rarest"] > 1).sum()} of {len(even)}. In the first row below, we hoped for ratios of 1.4
    and 1.5, and missed both.

    No baseline ever beat it on precision, tail recall and worst band at once. Its mean CI on test
    links never exceeded its target by more than {even["excess"].max():.3f}.
""")
COLUMNS = {"worst": "worst band", "rarest": "rarest 2.5%"}
parts = {"test links": even, "validation links": every}
nb.show(
    pd.concat({name: rows[list(COLUMNS)] for name, rows in parts.items()}, axis=1).rename(
        columns=COLUMNS
    ),
    "The recall of `balanced` aimed at CI 0, divided by that of the *most even* baseline, whose"
    " worst band is highest. Test links cover each baseline's chosen setting."
    " [Validation links](#comparison-rules) cover every setting tried.",
    formats=".2f",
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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
assert len(SPLITS) == 3
nb.show(exhibits.searched(SETTINGS), "What the search tried. `balanced` tunes itself.")

# %% [markdown]
# ## What this does not show
#
# - **The search is small.** Some choices fall at the edge of their grid, such as RP3β's `k`. Each
#   baseline keeps one setting for its whole curve.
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
