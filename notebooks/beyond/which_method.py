# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which method when
#
# <a id="which-method"></a>
#
# | If you want | use |
# | --- | --- |
# | the most hits, whatever the bias | [`blend`](#blend) |
# | more niche hits, for at most 15% of all hits | [`balanced`](balanced.ipynb) as it comes |
# | to set a ceiling on popularity bias | `balanced`, with your `target_ci` |
# | that ceiling on a model that you already have | `balanced`, with it as the `base` |
# | the most hits at one CI, if you can tune | [`dan`](#dan) with a [damped discount](#discount) |
# | lists that mirror each user's own mix | [`calibrated`](#xquad) |
# | a sparse model, with no matrix to invert | [`rp3beta`](#rp3beta) |
# | a method from the papers | [`scf-cosine`](#zeng-eq-2) with a strong, damped discount |
#
# ## The evidence
#
# It comes from [eight comparisons](frontier.ipynb) on random splits.
# [On later ratings](#lasting-ceiling), a ceiling can cost far more precision. [CI](#zh-sec-3) is
# the bias, and 0 is none.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
import pandas as pd

import nichelib as nl
from nichebook import notebook as nb
from nichebook.comparison import exhibits, experiments, findings, fronts
from nichebook.comparison.rules import PAPERS

tested = experiments.contests(nb.table)
SHOWN = ["balanced", "dan", "ease", "calibrated", "rp3beta", "scf-cosine", "iip", "popular"]
CEILINGS = {"any CI": 1, "CI 0.25": 0.25, "CI 0": 0}
found = {name: findings.within(tested, ceiling) for name, ceiling in CEILINGS.items()}
share = {name: rows.div(rows.max(axis=1), axis=0) for name, rows in found.items()}


def span(values, spec):
    """From the least to the most, if the method got there in every comparison."""
    ends = dict.fromkeys(format(end, spec) for end in (values.min(), values.max()))
    return "–" if values.isna().any() else "–".join(ends).replace("%–", "–")


def needed(name, ceiling):
    """In each comparison, the most precise value of a method's parameter within a ceiling."""
    curves = (fronts.means(rows[rows["method"] == name]) for rows in tested.values())
    return pd.Series([experiments.value_for(rows, ceiling) for rows in curves], dtype=float)


def dampings(name):
    """In each comparison, the damping that was chosen for a method."""
    settings = (rows.loc[rows["method"] == name, "setting"].iloc[0] for rows in tested.values())
    return pd.Series([getattr(nl.method(each), "damping", None) for each in settings], dtype=float)


nb.show(
    pd.DataFrame({name: rows[SHOWN].apply(span, spec=".0%") for name, rows in share.items()}),
    "Each method's precision as a share of the best, from its worst comparison to its best. A dash"
    " means that it did not always reach that CI.",
)
swept = dict.fromkeys(["dan", "ease", "scf-cosine"], "discount") | {"iip": "b"}
starts = [
    {"method": name, "damping": span(dampings(name), "g"), "parameter": parameter}
    | {title: span(needed(name, ceiling), ".2g") for title, ceiling in CEILINGS.items()}
    for name, parameter in swept.items()
]
nb.show(
    pd.DataFrame(starts),
    "The parameter's best value at or below each CI, over the comparisons. A larger damping needs"
    " a larger discount, so take these only as a place to start.",
)

# %% [markdown]
# ## Take-aways

# %% jupyter={"source_hidden": true} tags=["remove-input"]
free, low, none = found.values()
over_papers = low["dan"] / low[list(PAPERS)].max(axis=1)
kept = none["balanced"] / free["balanced"]
sr = share["any CI"]["sr"]
assert over_papers.min() > 1 and share["any CI"].mean().drop("balanced").idxmax() == "dan"
assert share["CI 0.25"][list(PAPERS)].fillna(0).mean().idxmax() == "scf-cosine"
assert share["CI 0"][list(PAPERS)].fillna(0).mean().idxmax() == "scf-cosine"
assert share["any CI"]["balanced"].min() > 0.99
assert sr.filter(like="Amazon").min() > sr.filter(like="1M").max()
nb.say(f"""
    1. **The two papers have one idea.** Both take from an item what its popularity alone would earn
       it. [The dissimilar users](one_idea.ipynb) do so in disguise.
    2. **Compare curves, not points.** Almost any method can be made less biased. What counts is the
       precision that is left.
    3. **Start from a good score.** At CI 0.25, DAN with a tuned discount is at least
       {over_papers.min():.2f} times as precise as any method of either paper.
    4. **Removing all bias has a price.** In the median comparison, `balanced` keeps
       {kept.median():.0%} of its precision.
    5. **The gaps can be small.** On the sparse Amazon stand-in, even SR has at least
       {sr.filter(like="Amazon").min():.0%} of the best precision.
""")

# %% [markdown]
# ## Try them on your data
#
# Put your file here, and edit the shortlist. [`compare`](own_ratings.ipynb) goes further: it draws
# each curve, and tests the differences.

# %% tags=["parameters"]
DATA = "sample"  # or the path of your own file
METHODS = ["balanced", "dan:discount=0.5,damping=20", "calibrated", "iip", "popular"]
N = 20

# %%
results = nl.experiment(DATA, METHODS, n=N, splits=2)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
exhibits.table(
    results.groupby("method", sort=False).mean(),
    f"The shortlist on {nb.name(DATA)}, untuned, with lists of {N}.",
)
