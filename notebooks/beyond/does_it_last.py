# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does it last?
#
# Both papers hide ratings at random. But a real list is judged by what people do *next*. And people
# mostly rate popular things, so a random test favours popular items. We retry the main conclusions
# on two harder tests: later ratings, and items assigned at random.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
import pandas as pd
from IPython.display import Markdown, display

import nichelib as nl
from nichebook import lasting
from nichebook import notebook as nb
from nichebook.plots import lasting as plots
from nichebook.zeng_pages import several
from nichelib import published
from nichelib.plots import style

finding = display(Markdown(""), display_id=True)  # filled in once the results are known

# %% [markdown]
# ## Four ways to split
#
# | split | what is hidden |
# | --- | --- |
# | random | Some of each user's liked items, as in Part I (`nl.split_liked`). |
# | last | Each user's latest ratings (`nl.split_last`). |
# | date | Everybody's ratings after one date (`nl.split_time`). |
# | assigned | Ratings of coats that were handed to shoppers at random, and not chosen by them. |
#
# MovieLens 100K and [MovieTweetings](#cite-dooms2013) have dates, and [Coat](#cite-schnabel2016)
# has assigned ratings. Only liked items can hit, and an item with no training link is left out of
# the catalogue. Even the random splits are new tests: Zhang and Hurley used another MovieLens, and
# Zeng et al. let any rating hit.
#
# Zhang and Hurley's methods keep the paper's settings. `nl.tuned` chooses Zeng et al.'s λ on a
# [validation set](#zeng-validation), split off in the same way (for Coat, at random). As in the
# paper, precision and the ranking score each get their own λ.

# %% tags=["parameters"]
DATA = ["ml-100k", "movietweetings", "coat"]  # names of data sets, or your own dated files
N = 20  # the length of a list
FRACTION = 0.1  # the share of the ratings that is hidden
USERS = 5000  # the most users to test

# %%
LAMBDAS = [5, 2, 1, 0.5, 0, -0.25, -0.5, -0.75, -0.9, -1, -1.25, -1.5, -2, -3]
tuned = {
    "dissimilar": nl.tuned("dissimilar", lam=LAMBDAS, scoring="precision", cutoff=N),
    "for ranking": nl.tuned("dissimilar", lam=LAMBDAS, scoring="ranking_score"),
}
settings = {"fraction": FRACTION, "n": N, "splits": 1, "users": USERS}
runs = []
for data in several(DATA):
    methods = lasting.methods_for(data) | tuned  # Table II's, the two SCFs, `popular`, ...
    for cut, split in lasting.cuts_of(data).items():
        results = nl.experiment(
            data, methods, split=lasting.Known(split), metrics=[lasting.jackknife], **settings
        )
        runs.append((cut, results))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
AS_BOOK = (DATA, N, FRACTION, USERS) == (["ml-100k", "movietweetings", "coat"], 20, 0.1, 5000)
found, chosen = {}, {}
for cut, results in runs:
    nb.source(results, f"lasting-{cut}", tolerance=1e-3)
    test = results.attrs["dataset"], cut
    found[test] = results.set_index("method")
    chosen[test] = lasting.chosen_lambdas(found[test])
names = {test: f"{style.dataset_label(test[0])}, {test[1]}" for test in found}

# %% [markdown]
# ## Which conclusions survive
#
# <a id="lasting-verdicts"></a>
#
# A conclusion holds if its whole 95% interval passes [the scorecard's line](#scorecard-rule). The
# intervals are over *users*: we leave out each of 20 groups in turn, and see how far the result
# moves (the *jackknife*). They omit the luck of choosing λ.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
verdicts = pd.DataFrame({test: lasting.verdicts(found[test], chosen[test]) for test in found})
verdicts = verdicts.reindex(lasting.CLAIMS).dropna(how="all")
signs = verdicts.map({1: "✓", 0: "≈", -1: "✗"}.get, na_action="ignore").fillna("–")
cells = {
    style.dataset_label(dataset): signs[dataset].apply(
        lambda row: f"{row['random']} → {' '.join(row.drop('random'))}", axis=1
    )
    for dataset in signs.columns.unique(0)
}
links = published.table("claims").set_index("key")["link"]
claims = [nb.Link(lasting.CLAIMS[key], f"#{links[key]}") for key in signs.index]
nb.show(
    pd.DataFrame({"Conclusion": claims, **cells}).reset_index(drop=True),
    "✓ holds, ✗ fails, ≈ too near to tell. Each cell reads: random split → harder test."
    " Two signs after the arrow are for last, then date.",
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
effects = pd.concat(
    lasting.effects(rows).assign(test=names[test], dataset=test[0], cut=test[1])
    for test, rows in found.items()
)
nb.figure(
    plots.effects(effects),
    "Some of the sizes behind the verdicts, with 95% intervals over users. Random splits are grey."
    " A result must pass the dashed line. SCF is SCF-Jaccard.",
    alt="Six panels. Each has a point and an interval for every data set and cut.",
    label="lasting-effects",
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
precision = pd.DataFrame({test: rows["precision"].str[0] for test, rows in found.items()}).T
shown = precision[["dissimilar", "scf-jaccard", "sr", "popular"]].rename(columns=style.label)
shown["λ"] = [lams[0] for lams in chosen.values()]
shown["Users"] = [rows["users"].iloc[0] for rows in found.values()]
nb.show(
    shown.set_axis(pd.Index(names.values(), name="Test")),
    f"Precision of lists of {N}, over the users with a liked test item, and the λ chosen for it.",
    formats=dict.fromkeys(shown, ".4f") | {"λ": ".2f"},
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
if AS_BOOK:
    harder = verdicts.drop(columns="random", level=1)
    sizes = effects.set_index(["effect", "dataset", "cut"]).sort_index()
    gain, sr = (
        sizes.loc["Precision: dissimilar over SCF, %"],
        sizes.loc["Precision: SR over popular, %"],
    )
    gain, sr = gain[["value", "low", "high"]] / 100, sr[["value", "low", "high"]] / 100
    before, after = gain.loc["ml-100k", "random"], gain.loc["ml-100k", "last"]
    later = [test for test in harder if test[1] != "assigned"]
    turns = pd.concat(harder[test] * verdicts[test[0], "random"] for test in later) < 0
    films, fall = precision.loc["ml-100k", "sr"], sizes.loc["IIP's fall in CI", "value"]
    coat, last = verdicts["coat"], precision.loc["ml-100k", "last"]
    shaky = (verdicts.xs("random", axis=1, level=1) < 1).any(axis=1) & (harder < 1).any(axis=1)

    assert set(harder.index[(harder == 1).all(axis=1)]) == {"zh-sr-biased", "zeng-diversity"}
    assert before["low"] > 0.05 and (gain.drop(index="random", level=1)["low"] < 0).all()
    assert (sr.loc["movietweetings"].loc[["last", "date"], "high"] < 0).all()
    assert chosen["ml-100k", "last"][0] < chosen["ml-100k", "last"][1] < 0
    assert turns.mean() < 0.1 and films["last"] < films["random"] / 2
    assert fall.drop("ml-100k").max() < 0.05
    assert all(chosen["movietweetings", cut][1] > 0 for cut in ("random", "last", "date"))
    assert coat.loc["zh-select-loses"].tolist() == [1, -1]
    assert sr.loc[("coat", "random"), "low"] > 0 > sr.loc[("coat", "assigned"), "low"]

    summary = (
        f"> **The finding.** Two of the {len(verdicts)} conclusions pass every harder test: SR's"
        " hits fall on popular items, and dissimilar users make lists more diverse. No harder test"
        " shows a clear gain in *precision* from dissimilar users. Of the other conclusions,"
        f" {shaky.sum()} already fall short on a random split of these data."
    )
    if finding:
        finding.update(Markdown(summary))
    nb.say(f"""
        - **Dissimilar users gain less precision over SCF.** On MovieLens the gain falls from
          {before["value"]:.0%} on the random split to {after["value"]:.0%} on later ratings, with
          an interval from −{-after["low"]:.0%} to {after["high"]:.0%}. The choice of λ matters: the
          milder one chosen for the ranking score gains
          {last["for ranking"] / last["scf-jaccard"] - 1:.0%}. On MovieTweetings there is no gain,
          and their better ranks come from a *positive* λ, the opposite of the paper's idea.
        - **Random splits overstate precision.** On MovieLens, SR's falls from {films["random"]:.3f}
          to {films["last"]:.3f}. On later MovieTweetings ratings, SR loses to `popular`.
        - **The data set decides more verdicts than the split.** Later ratings reverse only
          {turns.sum()} of {len(turns)} verdicts. But IIP, which cuts the bias on MovieLens, does
          almost nothing on the other two sets. UUP(8) earns its ✓ there by doing nothing either.
        - **The bias is not made by the test.** On Coat's assigned ratings, SR's CI is still
          {sizes.loc[("SR's CI", "coat", "assigned"), "value"]:.2f}. But SR no longer clearly beats
          `popular`, and picking the top predicted ratings no longer loses to it. Coat is too small
          to settle much else.
    """)

# %% [markdown]
# ## Does the ceiling last?
#
# <a id="lasting-ceiling"></a>
#
# [`balanced`](balanced.ipynb) promises a ceiling on CI, and sets it from the latest training links.
# We test it on the same later ratings. Beside it are `popular`, `trending` (what is popular lately)
# and EASE. The last two each get the best of five settings on the validation set. That search is
# long, so this part is recorded, and shows only while the settings above are unchanged.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
if AS_BOOK:
    later = {
        (dataset, cut): rows.set_index("method")
        for dataset in ("ml-100k", "movietweetings")
        for cut, rows in nb.table("lasting-ceiling.results", dataset).groupby("cut", sort=False)
    }
    ceilings = {f"balanced:target_ci={target}": target for target in (1, 0.25, 0)}
    labels = {
        name: "Balanced, " + (f"ceiling {target}" if target < 1 else "no ceiling")
        for name, target in ceilings.items()
    }
    labels["balanced"] = "Balanced, default"

    def with_reach(values, spec):
        value, _, high = lasting.interval(values)
        return f"{value:z{spec}} ± {high - value:{spec}}".replace("-", "−")

    for metric, title, spec in (("ci", "CI", ".2f"), ("precision", "Precision", ".4f")):
        cells = {
            names[test]: rows[metric].map(lambda v, s=spec: with_reach(v, s))
            for test, rows in later.items()
        }
        nb.show(
            pd.DataFrame(cells).rename(index=labels).rename_axis("Method"),
            f"**{title}** on later ratings, with a 95% interval over users.",
        )

# %% jupyter={"source_hidden": true} tags=["remove-input"]
if AS_BOOK:
    value = pd.concat(later)[["precision", "ci", "recall_tail"]].map(lambda values: values[0])
    hits, ci, tail = (value[metric].unstack() for metric in value)
    free, quarter, zero = ceilings
    over = max((ci[name] - ceilings[name]).max() for name in (quarter, zero))
    baselines = ["popular", "trending", "ease"]
    leads = pd.DataFrame(
        lasting.interval(rows["precision"][free] / rows["precision"][name] - 1)
        for test, rows in later.items()
        for name in [hits.loc[test, baselines].idxmax()]
    )
    cost, tweets = 1 - hits[quarter] / hits[free], hits.loc["movietweetings"]
    default_cost = 1 - hits["balanced"] / hits[free]

    assert 0 < over < 0.05 and leads[0].min() > 0 and (tail["balanced"] > tail[free]).all()
    assert (tweets[quarter] < tweets["popular"]).all() and (
        tweets["balanced"] > tweets["popular"]
    ).all()
    assert ci.loc[("movietweetings", "date"), quarter] < 0.15
    if finding:
        ending = " Our `balanced` keeps a limit on bias, but on MovieTweetings that is dear."
        finding.update(Markdown(summary + ending))
    nb.say(f"""
        - **The ceiling holds.** CI is never more than {over:.2f} above it. On the date split it
          lands far *below*, so the lists are more niche than was asked.
        - **With no ceiling, `balanced` has the highest precision.** It leads the best of the three
          baselines by {leads[0].min():.0%} to {leads[0].max():.0%}, and {(leads[1] > 0).sum()} of
          the {len(leads)} intervals are above zero. We developed it on these data sets, so
          expect less on yours.
        - **The price depends on the data.** A ceiling of 0.25 finds more of the tail. It costs
          {cost["ml-100k", "last"]:.0%} of the precision on MovieLens, but
          {cost["movietweetings"].min():.0%} to {cost["movietweetings"].max():.0%} on
          MovieTweetings, where it falls below `popular`.
        - **The default stops sooner.** It gives up {default_cost["movietweetings"].min():.0%} to
          {default_cost["movietweetings"].max():.0%} there, and settles for a higher CI.
    """)

# %% [markdown]
# ## Exercise
#
# **Exercise.** Why does IIP need popular items to be *very* popular? Its factor is $1 - q$, where
# $q$ is the share of the users who have the item. On `sample`, add more and more users who have
# nothing in common with the others, and watch IIP's CI.

# %% jupyter={"source_hidden": true} tags=["solution"]
ratings = nl.load("sample").to_frame()
for idle in (0, 1000, 10_000):
    extra = pd.DataFrame({"user": [f"idle {i}" for i in range(idle)], "item": "other", "rating": 1})
    wider = nl.load(pd.concat([ratings, extra]) if idle else ratings, liked_from=4)
    sr, iip = nl.experiment(wider, ["sr", "iip"], splits=1, metrics=["ci"])["ci"]
    print(f"{idle:>6,} more users: SR's CI is {sr:.2f}, and IIP's {iip:.2f}")
