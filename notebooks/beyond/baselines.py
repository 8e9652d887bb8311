# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Strong baselines
#
# > **The question.** Each paper beat a baseline of its own day. What would it have to beat now?
#
# We run seven methods from outside the two papers, at their defaults, beside [SR](#zh-sec-5). The
# floor is `popular`, which offers everyone the same best-sellers. The test is Zhang and Hurley's.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy.spatial.distance import jensenshannon

import nichelib as nl
from nichebook import notebook as nb
from nichebook.comparison import exhibits
from nichebook.comparison.experiments import by_band

# %% tags=["parameters"]
DATA = "ml-1m"  # or "ml-100k", "sample", or the path of your own file
N = 20
SPLITS = 2
DISCOUNT = 0.5

# %%
methods = ["popular", "sr", "item-knn", "rp3beta", "hybrid", "ease", "dan"]
methods += ["xquad", "calibrated", f"ease:discount={DISCOUNT}"]
metrics = ["precision", "ci", "recall_tail", "worst_recall", "coverage"]
metrics += ["upd", by_band]
results = nl.experiment(DATA, methods, n=N, splits=SPLITS, metrics=metrics)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.source(results, "baselines")
AS_WRITTEN = (DATA, N, SPLITS, DISCOUNT) == ("ml-1m", 20, 2, 0.5)
mean = results.groupby("method", sort=False).mean()
if AS_WRITTEN:
    lead = mean["precision"] / mean.loc["sr", "precision"]
    assert lead.drop(["popular", "sr", methods[-1]]).min() > 1 and lead.idxmax() == "dan"
    assert lead.iloc[-1] < 1
    assert mean["band_1"].iloc[:-1].max() < 0.03 and mean["band_1"].iloc[-1] > 0.1
    nb.say(f"""
        **All seven are more precise than SR.** DAN is best, {lead["dan"] - 1:.0%} above it. But
        each one almost ignores the rarest films. The last row reaches them by a
        [discount](#discount) on popularity, and falls below SR.
    """)
exhibits.table(mean, f"The baselines on {nb.name(DATA)}, with lists of {N}.", "baselines-table")

# %% [markdown]
# <a id="more-metrics"></a>
#
# Precision and the bias of the hits, [CI](#zh-sec-3), come from the papers. One number can hide a
# lot, so Part III adds [four more](../../book/reference/metrics.md):
#
# - **Tail recall** is the share of the tail's test links that are found. The tail is the rarest
#   items, with a fifth of all links.
# - **Worst band** (`worst_recall`). Cut the test links into ten *bands* by popularity, and take the
#   lowest recall.
# - **Coverage** is the share of items that are in some list.
# - **Deviation** (`upd`) is how far a list's mix of popular and rare items is from its user's own,
#   from 0 to 1.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.figure(
    exhibits.bands(mean.loc[["popular", "sr", "ease", "calibrated", methods[-1]]]),
    f"Recall in each band, on {nb.name(DATA)}. Lists with no popularity bias give a level line.",
    alt="Five lines of recall against ten bands of popularity.",
)

# %% [markdown]
# ## Five methods, one shape
#
# Let $A$ be the users × items matrix, with a 1 for each link. User $u$ has $k_u$ items, and item
# $i$ has $\kappa_i$ users. Five of the methods score by $A S$, where $S_{ij}$ says how strongly
# having item $i$ speaks for item $j$.
#
# We work each one on seven users. Item `a` is a blockbuster, and `f` has one user. Each cell prints
# the list of the first user, who has `b` and `e`. Watch whether `a` or `f` comes first.

# %%
profiles = ["be", "abc", "abcd", "acd", "abef", "ac", "ad"]
links = [(user, item) for user in range(7) for item in profiles[user]]
toy = nl.load(pd.DataFrame(links, columns=["user", "item"]))
A = toy.links.toarray().astype(float)
k, kappa = A.sum(axis=1), A.sum(axis=0)


def check(method, scores):
    """Check the library against `scores`, and print the first list."""
    lists = nl.method(method).fit(toy).recommend(n=4)
    by_hand = np.take_along_axis(scores, lists.items, axis=1)
    agree = np.isclose(lists.scores, by_hand, atol=1e-5)
    assert agree[lists.items >= 0].all()
    print(*lists.to_frame().query("user == 0")["item"], " from", method)


# %% [markdown]
# ### Item-kNN
#
# <a id="item-knn"></a>
#
# Take the cosine between items, and keep only the $K$ largest in each row. SR adds up every
# similarity, which favours popular items: they are a little like everything. Item-kNN drops those
# many small terms.


# %%
def nearest(S, K):
    S = S - np.diag(S.diagonal())
    return S * (np.sort(S)[:, [-K]] <= S)


cosine = A.T @ A / np.sqrt(np.outer(kappa, kappa))
check("item-knn:k=2", A @ nearest(cosine, 2))

# %% [markdown]
# ### RP3β
#
# <a id="rp3beta"></a>
#
# Walk at random from an item to one of its users, and on to one of their items. Such walks tend to
# end at popular items. So [Paudel et al. (2017)](#cite-paudel2017) divide by a power $\beta$ of
# the end's popularity. The power $\alpha$ sharpens or flattens each step:
#
# $$ S_{ij} = \frac{1}{\kappa_j^{\beta}} \sum_u
#    \Bigl(\frac{a_{ui}}{\kappa_i}\Bigr)^{\alpha} \Bigl(\frac{a_{uj}}{k_u}\Bigr)^{\alpha} . $$

# %%
walk = (A / kappa).T @ (A / k[:, None])  # α = 1
for beta in (0, 0.5):
    check(f"rp3beta:k=5,beta={beta}", A @ nearest(walk / kappa**beta, 5))

# %% [markdown]
# ### HeatS-ProbS
#
# <a id="hybrid"></a>
#
# [Zhou et al. (2010)](#cite-zhou2010) blend two such walks. ProbS ($\lambda = 1$) shares out a
# mass, and popular items collect most of it. HeatS ($\lambda = 0$) averages a temperature, so a
# rare item with one warm user comes out hot:
#
# $$ S_{ij} = \frac{1}{\kappa_i^{\lambda}\, \kappa_j^{1 - \lambda}}
#    \sum_u \frac{a_{ui}\, a_{uj}}{k_u} . $$

# %%
for lam in (1, 0):
    S = A.T @ (A / k[:, None]) / np.outer(kappa**lam, kappa ** (1 - lam))
    check(f"hybrid:lam={lam}", A @ S)

# %% [markdown]
# ### EASE
#
# <a id="ease"></a>
#
# EASE ([Steck, 2019](#cite-steck2019)) predicts each column of $A$ from all the others, by ridge
# regression. Items that say the same thing then share one vote. One inverse solves every
# regression, but its memory grows with the square of the catalogue:
#
# $$ P = (A^\top A + \ell_2 I)^{-1} , $$
#
# $$ S_{ij} = -P_{ij} / P_{jj}, \qquad S_{ii} = 0 . $$


# %%
def regressions(matrix):
    P = np.linalg.inv(matrix)
    return np.eye(6) - P / P.diagonal()


ease = A @ regressions(A.T @ A + 2 * np.eye(6))
check("ease:l2=2", ease)

# %% [markdown]
# ### DAN
#
# <a id="dan"></a>
#
# [Park et al. (2025)](#cite-park2025) normalise EASE in three ways. A user weighs $1 / k_u^\beta$.
# An item's penalty grows by $\lambda \kappa_i$. Each weight $S_{ij}$ is scaled by
# $(\kappa_i / \kappa_j)^\alpha$.

# %%
S = regressions(A.T @ (A / k[:, None] ** 0.5) + np.diag(1 + 0.1 * kappa))
S *= (kappa[:, None] / kappa) ** 0.2
check("dan:alpha=0.2,beta=0.5,lam=0.1,l2=1", A @ S)

# %% [markdown]
# We add one option of our own. With `rated=0.4`, a link counts for more when its rating is above
# its user's mean.
#
# ## A discount for any method
#
# <a id="discount"></a>
#
# Any method takes a `discount` $d$, which divides its positive scores by $\kappa_i^d$. Dividing a
# negative score would reward popularity, so it does not.
#
# That favours the very rarest items most: at $d = 0.5$, an item with one link gains ten times on
# one with a hundred. A `damping` $c$ tames this, by dividing by $(\kappa_i + c)^d$.

# %%
check("ease:l2=2,discount=0.5", np.minimum(ease, ease / kappa**0.5))
check("ease:l2=2,discount=0.5,damping=10", np.minimum(ease, ease / (kappa + 10) ** 0.5))

# %% [markdown]
# ## Two re-rankers
#
# <a id="xquad"></a>
#
# A discount treats all users alike. A re-ranker lets each user's history set their share of rare
# items. It rebuilds the top of a *base* method's list, one place at a time. An item is worth
#
# $$ (1 - \lambda) \times \text{relevance} + \lambda \times \text{bonus} . $$
#
# We scale the base's top scores from 0 to 1 to get the relevance. The bonus depends only on the
# item's group $c$. Let $p_c$ be that group's share of the profile, and $q_c$ its share of the list
# $L$ so far.
#
# - **xQuAD** ([Abdollahpouri et al., 2019](#cite-abdollahpouri2019), the smooth form of Eq. 4) has
#   two groups, head and tail. Its bonus is $p_c (1 - q_c)^{|L|}$.
# - **Calibrated popularity** ([Abdollahpouri et al., 2021](#cite-abdollahpouri2021)) has three,
#   with 20%, 60% and 20% of the links. Its bonus is minus the list's *deviation* once the item is
#   in. That is the Jensen-Shannon divergence between $p$ and $q$.


# %%
def xquad(p, counts, c):
    return p[c] * (1 - counts[c] / max(counts.sum(), 1)) ** counts.sum()


def calibrated(p, counts, c):
    return -(jensenshannon(p, counts + np.eye(3)[c], base=2) ** 2)


unseen = np.flatnonzero(A[6] == 0)  # the last user has a and d
relevance = (ease[6] - ease[6, unseen].min()) / np.ptp(ease[6, unseen])
for bonus, method, group in [
    (xquad, "xquad:head=0.7", [0, 0, 0, 1, 1, 1]),
    (calibrated, "calibrated", [0, 1, 1, 1, 2, 2]),
]:
    p, counts, order = np.bincount(group, A[6], 3) / k[6], np.zeros(3), []
    while left := [i for i in unseen if i not in order]:
        extra = np.array([bonus(p, counts, group[i]) for i in left])
        order.append(left[np.argmax(0.1 * relevance[left] + 0.9 * extra)])
        counts[group[order[-1]]] += 1
    lists = nl.method(method, base="ease:l2=2", lam=0.9).fit(toy).recommend(4)
    assert lists.items[6].tolist() == order
    print(*toy.items[order], " from", method)

# %% [markdown]
# Within a group, both still take the base's favourites first. That limits how much bias they can
# remove. [A later chapter](frontier.ipynb) tunes every method, and compares them at equal bias.
#
# ## Exercise
#
# Can a discount list more rare items, yet find fewer of the right ones? Turn EASE's discount from 0
# to 2 on `sample`.

# %% jupyter={"source_hidden": true} tags=["solution"]
sweep = {"discount": [0.0, 0.5, 1.0, 2.0]}
found = nl.experiment("sample", "ease:l2=100", sweep=sweep, splits=1).set_index("discount")
assert found["aplt"].is_monotonic_increasing and found["recall_tail"].idxmax() < 2
nb.show(
    found[["aplt", "recall_tail"]].set_axis(["tail's share of a list", "tail recall"], axis=1),
    "Yes. Listing rare items is easy, and listing the right ones is not.",
)
