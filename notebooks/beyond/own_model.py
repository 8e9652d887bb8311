# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Your own model
#
# You have an idea for a recommender, and a paper to write. A reviewer will ask five things. This
# chapter answers them for a ten-line model, and ends with a figure and a LaTeX table.
#
# | the reviewer asks | the answer |
# | --- | --- |
# | Which data, and could a method see the future? | `data.core`, `nl.split_time` |
# | Were the baselines tuned as well as your model? | `nl.tuned` |
# | What about the method from another library? | its run file |
# | Is the difference significant? | `found.tests` |
# | Does it win only by listing bestsellers? | `found.figure` |

# %% tags=["parameters"]
DATA = "movietweetings"  # a named set, or the path of your own ratings
CORE = 10  # the fewest links that a user or an item may have
N = 20  # the length of a list
CEILING = 0.25  # the popularity bias that you accept: 0 is none, 1 is any

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# %% [markdown]
# ## Write the model
#
# A method learns from a training set, and scores every item for a block of users. The library does
# the rest: it drops the items that a user already has, breaks ties and builds the lists.
#
# Let $A$ be the users × items matrix, with 1 for each rating, or *link*. Our model keeps its
# strongest singular vectors $V$, and projects a user's row $a_u$ onto them:
#
# $$ \text{scores}_u = a_u V V^\top $$
# %%
from scipy.sparse.linalg import svds

import nichelib as nl
from nichebook import notebook as nb
from nichelib.comparison.paper import headed


class LowRank(nl.Method):
    """Projects a user's items onto the strongest patterns of taste."""

    rank: int = 10

    def learn(self, train):
        _, _, vt = svds(train.links, k=self.rank, random_state=0)
        self.v = vt.T  # items × rank

    def scores(self, block):
        return block.links @ self.v @ self.v.T  # users × items


# %% [markdown]
# An attribute with a type, such as `rank`, is a parameter. To bring in a model from another
# library, call its training in `learn` and its prediction in `scores`. Each fit gets
# [a fresh copy](../../book/reference/methods.md#your-own-class) of your object.
#
# ## Fix the data and the split
#
# The *ten-core* is the part of the data in which every user and every item has at least ten links.
# Many papers use it. It also drops the rarest items, so say that you did.
#
# We cut everybody's ratings at one date, and test on the liked ones after it. No method can then
# learn from the future. Ratings with no dates have to be cut at random.

# %%
data = nb.load(DATA).core(CORE)  # nl.load, or the generated sample if DATA cannot be had
split = nl.split_liked if data.times is None else nl.split_time
train, test = split(data)
print(train, test, sep="\n")

# %% [markdown]
# ## Tune every method
#
# An untuned baseline is easy to beat. `nl.tuned` cuts the training set once more, in the same way,
# and tries each setting on those *validation links*. It then refits at the best one. The test set
# plays no part.

# %%
tuning = {"scoring": "ndcg", "cutoff": N}
methods = {
    "LowRank": nl.tuned(LowRank(), rank=[1, 2, 4, 8, 16, 32, 64], **tuning),
    "ease": nl.tuned("ease", l2=[10, 30, 100, 300, 1000, 3000, 10_000], **tuning),
    "item-knn": nl.tuned("item-knn", k=[2, 5, 20, 80, 320], **tuning),
}
trials = nl.method(methods["LowRank"]).fit(train).trials

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.show(
    headed(trials),
    f"LowRank's search, on the validation links of {nb.name(data)}. *nDCG* rewards hits near the"
    " top of a list.",
)

# %% [markdown]
# If the best value is at an end of its grid, widen the grid.
#
# ## Bring in another tool's lists
#
# Give the other tool your training set, as `train.to_frame().to_csv(...)` writes it. Take back its
# *run file*: a row for each user and listed item, under the header `user,item,score` or
# `user,item,rank`. Here scikit-learn's NMF plays that tool. In a paper, tune it too.

# %%
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd
from sklearn.decomposition import NMF

nmf = NMF(8, max_iter=1000, random_state=0)
scores = nmf.fit_transform(train.links) @ nmf.components_
unseen = pd.DataFrame(scores, train.users, train.items).mask(train.links.toarray() > 0)
run = unseen.stack().dropna().rename_axis(["user", "item"]).reset_index(name="score")
run = run.sort_values("score", ascending=False, kind="stable").groupby("user").head(N)

methods["NMF"] = Path(mkdtemp()) / "run.csv"
run.to_csv(methods["NMF"], index=False)

# %% [markdown]
# The file goes wherever a method does. It is refused if it holds a user's training items, or ids
# that the split lacks: it was then made for another split.
#
# ## Compare them
#
# `nl.compare` runs every method on the split, and adds the bestsellers: `popular`, and on later
# ratings also `trending`, the bestsellers of the last week. With `curves=False` it runs each
# method just as we gave it. `target_ci=1` sets no ceiling on popularity bias.

# %%
found = nl.compare(data, methods, split=(train, test), n=N, curves=False, target_ci=1)
results = found.points.set_index("method")[["ndcg", "precision", "ci", "chosen"]]

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.show(
    headed(results),
    f"On the test links of {nb.name(data)}, over the users who have one. *CI* is the popularity"
    " bias of the hits: 0 is none. See [Metrics](../../book/reference/metrics.md).",
)

# %% [markdown]
# Keep the bestsellers in your table. On later ratings they are often the hardest to beat.
#
# ## Test the difference
#
# `found.tests` sets one method against each of the others, on the same users.

# %%
tests = found.tests("ndcg", of="LowRank")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.show(
    headed(tests),
    "LowRank's nDCG minus each other method's. *Low* and *high* bound the 95% interval. Holm's"
    " correction allows for testing several rows at once. A difference is clear if the last column"
    " is under 0.05.",
)

# %% [markdown]
# The test is over users, not splits. Splits share their ratings, so enough of them would make any
# small gap look significant. You can test `"ci"` and `"coverage"` too.
#
# ## Draw the curves
#
# One row for each method can mislead, because nearly any method can trade precision for less bias.
# So by default `nl.compare` gives each method a curve, by a rising *discount* on popular items.
# For your own class it discounts the *ranks*, so the scale of your scores does not matter. That
# gives another curve than a discount on scores, so we add EASE by its ranks too, as a control.
#
# [`balanced`](balanced.ipynb) is another way to lower the bias, and takes any model as its base.

# %%
methods["EASE, by rank"] = nl.methods.RankScores(methods["ease"])
methods["LowRank, balanced"] = nl.method("balanced", base=methods["LowRank"])
curves = nl.compare(data, methods, split=(train, test), n=N, target_ci=CEILING)
figure = curves.figure(x="ci", y="precision")  # any two metrics

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.figure(
    figure,
    f"Precision against popularity bias, on {nb.name(data)}. Compare the curves at equal bias: the"
    " higher is better. A run file cannot be discounted, so it is one point.",
    alt="Precision against popularity bias: a curve for each live method, and points for the rest.",
)
nb.show(
    headed(curves.table(["precision", "ci", "worst_recall"]).drop(columns="spec")),
    f"Each method at its most precise setting that meets a ceiling of {CEILING}, or else at its"
    " least biased. *Worst recall* is the lowest recall in any band of popularity.",
)

# %% [markdown]
# `figure.savefig("curves.pdf")` writes the figure for a paper. SVG works too.
#
# A low CI does not meet the ceiling alone: the rarest items must get their share of the hits too.
# Each curve is taken to the very edge of
# [that rule](../../book/reference/metrics.md#meeting-a-ceiling), so no method loses for its grid.
# That edge is found on the test links, for all methods alike. Say so if you print this table.
#
# ## Make the table
#
# The best value of each metric is bold, and a dagger marks those that are significantly worse. The
# LaTeX needs only the `booktabs` package. `names={"ndcg": "nDCG@20"}` renames a column or a row,
# and `found.latex(tests)` gives the tests instead.

# %%
table = found.table(["ndcg", "precision", "ci", "coverage"]).drop(columns=["within", "spec"])
print(found.latex(table, "Results on the ten-core.", label="tab:ours"))

# %% [markdown]
# With the book's settings, the reviewer gets an honest answer: LowRank is not a better model. It
# clearly loses to tuned EASE in nDCG, and both clearly lose to `trending`.
#
# ## Exercises
#
# **Exercise 1.** A higher rank lets the model see rarer items. Make `compare` vary the rank, and
# not the discount. A class names the parameter to vary as `knob`, and its values as `grid`.


# %% jupyter={"source_hidden": true} tags=["solution"]
class ByRank(LowRank):
    knob, grid = "rank", (5, 10, 20, 40)


points = nl.compare(data, [ByRank()], split=(train, test), n=N, target_ci=1).points
print(points.groupby("value")[["precision", "ci"]].mean().round(3))

# %% [markdown]
# **Exercise 2.** Would a random split have told another story? Run the tuned methods and `popular`
# on three of them with `nl.experiment`. Why must the run file stay out?

# %% jupyter={"source_hidden": true} tags=["solution"]
# Its lists were made from one training set. In any other split, some test links are in that set.
live = {name: methods[name] for name in ("LowRank", "ease", "item-knn")} | {"popular": "popular"}
again = nl.experiment(data, live, split=nl.split_liked, n=N, splits=3)
print(again.groupby("method")[["ndcg", "ci"]].mean().round(3))
