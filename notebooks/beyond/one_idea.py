# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Two papers, one idea
#
# > **The finding.** Zeng et al.'s dissimilar users are two penalties on popularity in disguise. One
# > is Zhang and Hurley's. The other, popularity among heavy users, gives the whole gain in
# > precision.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
import numpy as np

import nichelib as nl
from nichebook import notebook as nb
from nichebook.plots import one_idea as plots
from nichelib.plots.zeng import stack
from nichelib.studies import zeng
from nichelib.studies.significance import interval

results = stack(nb.table, "one-idea.results")
voices = stack(nb.table, "one-idea.voices")
trials = stack(nb.table, "one-idea.trials")

# %% [markdown]
# ## The dissimilar users drop out
#
# <a id="closed-form"></a>
#
# [Zeng et al.'s score](#zeng-eq-10) is $p^+ + \lambda p^-$: the votes of similar and of dissimilar
# users. There are $m$ users and $|E|$ links $a_{i\alpha}$. User $i$ has $k_i$ links, their
# *degree*. Two users share $s_{ij}$ objects, so they differ in
#
# $$ d_{ij} = k_i + k_j - 2 s_{ij} . $$
#
# Write $\sigma_i = \sum_j s_{ij}$, and add $d_{ij}$ up over the users who have object $\alpha$:
#
# $$ p^-_{i\alpha} = \frac{m k_i\, q_\alpha + |E|\, h_\alpha - 2 \sigma_i\, p^+_{i\alpha}}
#    {m k_i + |E| - 2 \sigma_i} . $$
#
# Here
#
# $$ q_\alpha = \frac{1}{m} \sum_j a_{j\alpha} , $$
#
# $$ h_\alpha = \frac{1}{|E|} \sum_j k_j\, a_{j\alpha} . $$
#
# The first is plain **popularity**, the share of users who have the object. The second counts each
# user once per link. We call it **popularity among heavy users**.
#
# Scaling a user's scores does not change their list. So for $\lambda \le 0$ the method ranks by
#
# $$ p^+_{i\alpha} - w_i \bigl[\, t_i\, q_\alpha + (1 - t_i)\, h_\alpha \bigr] , $$
#
# where, with $\bar k = |E| / m$ the mean degree,
#
# $$ t_i = \frac{k_i}{k_i + \bar k} , $$
#
# $$ w_i = \frac{-\lambda}{1 - 2 (1 + \lambda)\, \sigma_i / (m k_i + |E|)} . $$
#
# That is $p^+$ minus a blend of two popularities. In NumPy:


# %%
def closed_form(A, lam):
    """p⁺ − w (t q + (1 − t) h), users × objects like the 0/1 matrix A."""
    m, k = len(A), A.sum(axis=1, keepdims=True)
    q, h = A.mean(axis=0), (k * A).sum(axis=0) / A.sum()
    sigma = A @ A.sum(axis=0)[:, None]
    t = k / (k + k.mean())
    w = -lam / (1 - 2 * (1 + lam) * sigma / (m * k + A.sum()))
    return A @ (A.T @ A) / sigma - w * (t * q + (1 - t) * h)


# %% [markdown]
# On the generated `sample`, it ranks as Eqs. 4 to 10 do.

# %%
data = nl.load("sample")
A = data.links.toarray().astype(float)
s = A @ A.T
d = A @ (1 - A).T + (1 - A) @ A.T
plus, minus = (x / x.sum(axis=1, keepdims=True) @ A for x in (s, d))

for lam in (-0.5, -1, -2):
    paper, ours = plus + lam * minus, closed_form(A, lam)
    factor = np.abs(paper).sum(axis=1) / np.abs(ours).sum(axis=1)
    assert np.allclose(paper, factor[:, None] * ours)
print("The same ranking for every user.")

# %% [markdown]
# This explains [the cliff in Fig. 2](#zeng-fig-2). At $\lambda = -1$, $w_i$ is 1 for every user,
# and the penalty cancels what an object gets from popularity alone. Any further, and popularity
# counts *against* an object.
#
# ## One penalty is Zhang and Hurley's
#
# Their [methods](#zh-sec-5) also correct a score by $q$, which they call $p_i$.
#
# - **Difference** ranks by $p_L - q$, where $p_L$ is the chance that the user likes the item. For a
#   very heavy user at $\lambda = -1$, Zeng et al.'s rule is the same, with $p^+$ for $p_L$.
# - **IIP** ranks by $s\,(1 - q)^b$, where $s$ is the item's similarity to the profile. For
#   small $q$ that is about $s - b s\, q$.
#
# Neither has $h$.
#
# ## The other penalty earns the gain
#
# <a id="two-penalties"></a>
#
# We keep $p^+$ and swap only the correction. Each variant has one weight $w$. Each of ten splits
# picks the most precise of 25 weights on a [validation set](#zeng-validation), cut from its
# *training* links.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
peaks = trials.groupby(["variant", "dataset", "weight"])["precision"].mean().unstack().max(axis=1)
assert (peaks["minus-heavy"] > peaks["minus-popularity"]).all()
nb.figure(
    plots.weights(trials),
    "The search: mean precision on the validation links. Subtracting $h$ peaks higher than"
    " subtracting $q$.",
    alt="Three panels of four humped curves. On two, all fall steeply near a weight of 1.",
)
nb.figure(
    plots.gains(results),
    "The result on the probe sets, with one standard deviation. The vertical line is the paper's"
    " method. Only variants that use $h$ pass it. The next section explains $\\hat h$.",
    alt="Bars for the gain in precision of nine variants on three data sets.",
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
means = results.groupby(["variant", "dataset"])[["precision", "diversity"]].mean()
cells = means["precision"].map("{:.4f}".format) + means["diversity"].map(" ({:.2f})".format)
cells = cells.unstack().loc[list(plots.LOOKS), list(zeng.DATASETS)]
nb.show(
    cells.rename(index=lambda name: plots.look(name)["label"]).rename_axis("Score"),
    "Mean precision, with diversity in brackets, for lists of 50.",
    label="one-idea-table",
)
precision, diversity = (
    results.pivot(index=["dataset", "split"], columns="variant", values=metric)
    for metric in ("precision", "diversity")
)
earned = precision.groupby("dataset").mean()
earned = earned.sub(earned["plain"], axis=0)
share = earned.div(earned["paper"], axis=0)  # of the gain of the paper's method


def span(variant):
    """A variant's share of the paper's gain, from the least to the most over the data sets."""
    return f"{share[variant].min():.0%} to {share[variant].max():.0%}"


def lead(variant, dataset):
    """A variant's gain in precision over the paper's method, with its 95% interval."""
    gain = (precision[variant] / precision["paper"] - 1)[dataset]
    return "{:.1%} ({:.1%} to {:.1%})".format(gain.mean(), *interval(gain)).replace("-", "−")


cost = (diversity["paper"] - diversity["minus-heavy"]).groupby("dataset").mean()

# %% jupyter={"source_hidden": true} tags=["remove-input"]
only_q = ["minus-popularity", "minus-smoothed", "difference-form", "iip-form", "over-popularity"]
assert (share[only_q] < 1).all(axis=None)
assert (share["minus-heavy"] >= 1).all()
assert cost.max() > 0
nb.say(f"""
    Take the gain of the paper's method over $p^+$ alone as 100%.

    - **Subtracting $q$ earns {span("minus-popularity")} of it**, depending on the data set. IIP's
      form earns {span("iip-form")}.
    - **Subtracting $h$ earns {span("minus-heavy")}.** On MovieLens it beats the paper's precision
      by {lead("minus-heavy", "ml-100k")}; the brackets hold a 95% interval over splits. Its
      diversity is at most {cost.max():.2f} lower.
    - **Dividing tells the same story.** A power of $h$ earns {span("over-heavy")}, and a power of
      $q$ {span("over-popularity")}.
""")

# %% [markdown]
# These are Zhang and Hurley's *corrections* on Zeng et al.'s score.
# [Another chapter](frontier.ipynb) compares their whole methods.
#
# ## Why heavy users?
#
# Both penalties are sums over the users who have the object, as $p^+$ is. So each changes the
# weight of a *voter*:
#
# $$ p^+_{i\alpha} - w\, q_\alpha = \sum_j \Bigl( \hat s_{ij} - \frac{w}{m} \Bigr) a_{j\alpha} , $$
#
# $$ p^+_{i\alpha} - w\, h_\alpha =
#    \sum_j \Bigl( \hat s_{ij} - \frac{w\, k_j}{|E|} \Bigr) a_{j\alpha} . $$
#
# Here $\hat s_{ij} = s_{ij} / \sigma_i$. If nobody had any taste, overlaps would grow with degree,
# and $\hat s_{ij}$ would be about $k_j / |E|$. Subtracting $h$ counts each voter by how much *more*
# they resemble you than that. Subtracting $q$ takes the same from everyone, so heavy users still
# dominate.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
assert voices["degree"].corr(voices["voice"]) > 0.95
nb.figure(
    plots.voices(voices),
    "Users in ten groups by degree. A user's weight in other people's scores grows almost in"
    " proportion to their degree, as $h$ assumes.",
    alt="Points for three data sets rise along the diagonal, far from the flat line.",
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
nb.say(f"""
    Is $h$ merely a better-shaped function of popularity? Then $\\hat h$, a smooth curve that
    predicts $h$ from $q$, would do as well. It earns only {span("minus-smoothed")} of the paper's
    gain. What counts is *who* has the object.

    > **Verdict.** Both papers subtract what an item would score anyway. Allowing for heavy users is
    > enough: $p^+ - w h$ is one line of code, and at least as precise as the published method on
    > all three data sets.
""")

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** Write $p^+ - w h$ as a method of your own. On a split of `sample`, compare it with
# `dissimilar` over a few weights.


# %% jupyter={"source_hidden": true} tags=["solution"]
class LessHeavy(nl.Method):
    w: float

    def learn(self, train):
        self.votes = self.use(nl.method("dissimilar", lam=0))
        self.h = train.links.T @ train.degrees / train.n_links

    def scores(self, block):
        return block.of(self.votes) - self.w * self.h


weights = [0.0, 0.5, 0.8, 1.0, 1.2]
found = nl.experiment(
    data,
    {"p⁺ − w·h": LessHeavy(w=1), "Dissimilar users": "dissimilar"},
    split=nl.split_links,
    n=50,
    splits=1,
    sweep={"w": weights, "lam": [-w for w in weights]},
)
found["w"] = found["w"].fillna(-found["lam"])
table = found.pivot(index="w", columns="method", values="precision")
nb.show(table, "Precision at $L = 50$.", formats={"w": ".1f"})

# %% [markdown]
# **Exercise 2.** Show that if all users have the same degree, the two penalties are one. Check it
# by giving every user of `sample` only their first five objects.

# %% jupyter={"source_hidden": true} tags=["solution"]
# With k_j = k for all j, |E| = m k, so h = k Σ a / (m k) = q.
B = A * (A.cumsum(axis=1) <= 5)
B = B[B.sum(axis=1) == 5]
print(np.allclose(B.mean(axis=0), B.sum(axis=1) @ B / B.sum()))
