# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Balanced: a ceiling on any model
#
# <a id="balanced"></a>
#
# > **Our claim.** Say how much popularity bias you accept, and ten weights steer any model's lists
# > to it, with no tuning. The lists serve their worst band of popularity better than a discount's
# > do, and the weights put no rare item in more than about 5% of them. At the same CI they are
# > *not* more precise than a good model with a well-tuned discount.
#
# Every method so far has a parameter, $b$ or $\lambda$ or a discount, whose effect you learn only
# by trying it. The parameter of `balanced` is the effect itself. `target_ci` is a ceiling on the
# [concentration index](#zh-sec-3) (CI) of the hits.
#
# The method has two parts, and you can read either alone. The **ceiling** puts weights on the
# scores of any model, which we call its *base*. The [**blend**](#blend) is the default base.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
import warnings

import numpy as np
from scipy.optimize import linprog

import nichelib as nl
from nichebook import ablation
from nichebook import balanced as exhibits
from nichebook import notebook as nb
from nichelib.methods import Block
from nichelib.methods.balanced import TargetMissed, target_curve
from nichelib.splits import split_validation

warnings.simplefilter("ignore", TargetMissed)  # The tables show what was reached.

# %% tags=["parameters"]
# The findings in the text are for these settings. The exhibits follow yours.
DATA = "ml-1m"
N = 20
TARGET = 0.25
SPLITS = [300, 301, 302]

# %% [markdown]
# ## A mean is not enough
#
# Line up the held-out links from the least popular item to the most. Let $F_i$ be where item $i$
# stands on that line, from 0 to 1. A *band* is a tenth of the line. CI depends only on
# $\overline{F}$, the mean of $F$ over the hits:
#
# $$ \mathrm{CI} = 2\, \overline{F} - 1 . $$
#
# Lists that hit only in the middle have a CI of 0, and find no niche item at all. So we set the
# ceiling on the whole curve. We let recall rise in a straight line with $F$, just steeply enough
# to give a CI of $t$, which is `target_ci`. The rarest $x$ of the links are then *due* this share
# of the hits:
#
# $$ D(x) = x - 3t\, x\, (1 - x) . $$
#
# At $t = 0$ every band is due a tenth. Past $t = 1/3$ the line meets zero, and the rarest links are
# due nothing. At $t = 1$ there is no ceiling. `target_curve` gives $D$ for any $t$.
#
# ## A ceiling is a set of prices
#
# Suppose that we knew $p_{ui}$, the chance that item $i$ is a hit for user $u$. We want the lists
# with the most expected hits, $H = \sum p_{ui}$. Write $H_x$ for the part of $H$ that falls on
# items with $F_i \le x$. At each of several cuts $x$, the ceiling asks for
#
# $$ H_x - D(x)\, H \ge 0 . $$
#
# These demands tie all users together. But each is a plain sum over the listed items. So we pay
# a price $\mu_x \ge 0$ for any surplus, charge it for any shortfall, and maximise
#
# $$ \mathcal{L} = H + \sum_x \mu_x \bigl[H_x - D(x)\, H\bigr] . $$
#
# Collect the terms of one listed item. It adds $p_{ui}\, w(F_i)$ to $\mathcal{L}$, where
#
# $$ w(F) = 1 - \sum_x \mu_x D(x) + \sum_{x \ge F} \mu_x . $$
#
# An item earns the price of every cut above it, so $w$ falls as popularity rises. Each user's list
# can now be chosen alone. That leaves the whole rule:
#
# $$ \text{rank by}\quad p_{ui}\, w(F_i) . $$
#
# **No other lists do better.** Raise the prices until every demand is met, with no surplus where
# the price is above 0. These lists are paid nothing, so their hits equal their $\mathcal{L}$,
# which is the largest possible. Other lists that meet the ceiling have no more hits than their
# own $\mathcal{L}$.
#
# A [discount](#discount) is a guess at $w$ with one or two parameters. A ceiling measures $w$.
#
# ## A ceiling in twenty lines
#
# We cannot see the test links, so we hide some training links and aim at those. These are the
# *validation links*. EASE's scores stand in for the chances $p$. In each round, a band that gets
# less than its due has its weight raised, and one that gets more has it lowered.

# %%
train, test = nl.split_liked(nb.load(DATA), seed=SPLITS[0])
rest, validation = split_validation(train)
users = np.arange(train.shape[0])


def scores_from(ratings):  # Items that a user has are out.
    scores = nl.method("ease").fit(ratings).scores(Block(ratings, users))
    return np.where(ratings.links.toarray(), -np.inf, scores)


band = nl.metrics.bands(rest.popularity, validation.popularity)  # 0 to 9
due = np.diff(target_curve(np.linspace(0, 1, 11), TARGET))
scores, is_wanted = scores_from(rest), validation.links.toarray()
w = np.ones(10)
for step in 3 / np.arange(3, 18):  # The steps shrink, so that the weights settle.
    listed = np.argpartition(-scores * w[band], N)[:, :N]
    is_hit = np.take_along_axis(is_wanted, listed, axis=1)
    hits = np.bincount(band[listed].ravel(), is_hit.ravel(), minlength=10)
    got = hits / hits.sum()
    w *= np.exp(step * (due - got) / (due + got + 1e-9))

worth = scores_from(train) * w[band]
listed = np.argsort(-worth)[:, :N]
ours = nl.Lists(train, users, listed, np.take_along_axis(worth, listed, axis=1), N)
print("weights, from the rarest band:", (w / w[-1]).round(1))

# %% [markdown]
# **Those lines nearly equal the library.** On MovieLens 1M they land within 0.02 of its CI, and
# within 6% of its precision.

# %%
model = nl.method("balanced", base="ease", target_ci=TARGET).fit(train)
lists = {
    "EASE alone": nl.method("ease").fit(train).recommend(N),
    "the twenty lines": ours,
    "the library": model.recommend(N),
}
exhibits.show_lists(lists, test)
nb.say(f"> {model.forecast(N)}")

# %% [markdown]
# ## What the library adds
#
# <a id="balanced-steps"></a>
#
# The twenty lines need positive scores, and thousands of validation hits. On sparse ratings they
# would pay any price for a band that no list can reach. These are the library's steps.
#
# 1. **Fit the base twice:** first without the validation links, and finally with them.
#    `split_validation` cuts those as the test set was cut. It drops links to an item that nobody
#    else has. For $F$, items are ordered by their links $\kappa$ in the first fit, and take up room
#    by their validation links. Equally popular items share the middle of their stretch. In the
#    final fit, an item takes the $F$ of $\kappa$ × (links in the first fit ÷ links in the final).
# 2. **Draw up shortlists.** Each user gets the base's 30 best unseen items from each of six ranges
#    of popularity, or $N$ if that is more. From the rarest item up, the ranges end at 5, 15, 30, 50
#    and 75% of the links. Only these items can be listed.
# 3. **Turn scores into chances.** A score counts only by its rank among all shortlisted scores of
#    its fit, put as a normal deviate. So its scale does not matter. A logistic regression learns
#    $p$ from the validation hits. It has a ridge penalty, and sees six standardised features, their
#    squares and their products.
#    - Two are the mean deviate of the user's shortlist, and this item's lead over that.
#    - Two are $\log(1 + k)$ and $\log(1 + \kappa)$, for the user's links and the item's.
#    - Two describe the item's users: their mean $\log(1 + k)$, and the log of the share who
#      liked it. Both start from a few average links, which steadies rare items.
# 4. **Forecast the hits** that some weights would give. In each fit, sum the chances of the listed
#    items, for a sample of the users who have validation links. Take the mean of the two fits. Then
#    multiply each band by its real validation hits over those that the first fit promised. That
#    ratio is steadied by 30 more hits, at the ratio of all bands together. The forecast CI is
#    $2\overline{F} - 1$ over the forecast hits.
# 5. **Find the shape.** Run 12 rounds of the loop above on the forecast, with steps of 6/3, 6/4 and
#    so on. An item's $\log w$ is read off a straight line between the middles of the bands, and is
#    flat beyond them. After each round:
#    - Neighbouring bands whose weights rise with popularity share the mean of their $\log w$,
#      weighted by `due + got`.
#    - $w$ is scaled so that the average hit weighs 1, and cut off at 5. A band that is still short
#      at that price is out of reach, and the shape gives it no more.
# 6. **Limit exposure.** An item that under 5% of the users have may be in 5% of the lists, or in as
#    many as with no ceiling. While it is in more, its weight is multiplied by 0.95 and divided by
#    the fourth root of its excess. Long lists from few items need more room, so the limit is never
#    under $2N$ over the number of items.
# 7. **Set the strength.** Use $w^\theta$, with step 6 applied to it. Start at $\theta = 1$, and
#    raise it, to 3 at most, until the forecast CI is one standard error under the target. For $m$
#    validation hits that is $0.55 / \sqrt{m + 30}$. If the forecast gives up more than `max_loss`
#    of the hits with no weights, lower $\theta$ until it does not.
#
# The lists rank the final fit's chances by those weights.
#
# ## A default that a shop could ship
#
# <a id="balanced-default"></a>
#
# CI is a matter of shares. Throwing popular hits away lowers it as surely as finding niche ones.
# So with no `target_ci`, `balanced` aims at 0.25 but gives up at most 15% of the expected hits.
# A target that you give is held, whatever it costs.
#
# **The default matters on sparse ratings.** On MovieTweetings, holding 0.25 costs 49% to 64% of the
# hits. The default gives up 9% to 20%, and still finds at least 62% more niche hits. On the other
# sets 0.25 costs under 15%, so the two make the same lists. No barely known item is in more than
# 5.1% of the default's lists.

# %%
recorded = ablation.recorded(nb.table)
exhibits.show_trades(recorded)

# %% [markdown]
# ## A ceiling against a discount
#
# We give three bases a ceiling, and then a discount, with and without [damping](#discount).

# %%
bases = ["sr", "ease", "blend"]
metrics = ["precision", "ci", "worst_recall", "max_niche_share"]
shared = {"n": N, "splits": SPLITS, "metrics": metrics}

methods = {base: nl.method("balanced", base=base) for base in bases}
sweep = {"target_ci": [1, 0.4, 0.25, 0.1, 0]}
ceilings = nl.experiment(DATA, methods, sweep=sweep, **shared)

sweep = {"damping": [0, 20], "discount": [tenths / 10 for tenths in range(13)]}
discounts = nl.experiment(DATA, bases, sweep=sweep, **shared)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.source(ceilings, "balanced-ceilings", tolerance=1e-3)
nb.source(discounts, "balanced-discounts", tolerance=1e-3)

# %% [markdown]
# **The ceiling wins on the worst band, and not on CI alone.** Where a discount serves its worst
# band best, the ceiling is 1.2 to 1.7 times as precise. But on the blend at CI 0, the damped
# discount is 4% more precise. On SR and EASE, part of the ceiling's gain comes from step 3, which
# helps with no ceiling too.

# %%
exhibits.show_duels(ceilings, discounts)

# %% [markdown]
# The base can come from another library. With [implicit](https://github.com/benfred/implicit)'s
# ALS, the same ratio is 1.5, as recorded by `make bench`. [The next chapter](frontier.ipynb) tunes
# the damping for every baseline, on four data sets.
#
# ## The blend
#
# <a id="blend"></a>
#
# `blend` is an ordinary method, made of ordinary methods. Each has one setting for all data sets.
#
# | method | what it scores |
# | --- | --- |
# | [`dan`](#dan) | the 4,000 most popular items, by regression on the profile |
# | [`rp3beta`](#rp3beta) | the ends of short walks, which reach the rarest items too |
# | [`item-knn`](#item-knn) with $k = 5$ | the closest ties, such as the next book of a series |
# | `spectral` | the cosine of user and item, along the [main directions](#cite-halko2011) |
# | `sequel`, on dated ratings | what others liked soon after the user's latest items |
# | `trending`, on dated ratings | what is popular this week |
#
# Each method's scores are counted from their median, in tenths of a usual top score. Their sum
# draws up shortlists, as in step 2. A logistic regression, as in step 3, then learns the chance of
# a hit. It sees the arsinh of each score, and the last four features of that step. Under a
# ceiling, the blend keeps this regression for both fits. So that part of the first fit has seen
# the validation links.
#
# **Each method earns its place on some kind of data, and none on all.**
#
# - Without DAN, the blend loses 4% of its precision on MovieLens. Without item-kNN it loses 2% on
#   the stand-ins, and without `spectral` 7% on Gowalla.
# - On later ratings `sequel` is worth 7%, and `trending` 3%.
# - RP3β finds 20% of the tail hits on MovieTweetings.
# - Leaving one of the two features of an item's users out of the blend costs under 1% of the
#   precision. But step 3 still sees both, so these rows understate them.
#
# On MovieLens with a random split, DAN alone is within 1% of the whole blend. The blend is for
# sparse, wide or dated ratings.

# %%
exhibits.show_ablation(recorded)

# %% [markdown]
# Differences of about 1% in precision, or 5% in tail hits, are within the noise. We chose the parts
# and their settings on other splits of these same data sets, and on earlier periods. We revised the
# method after a first look at the splits shown here. So expect a little less on your own ratings.
#
# ## Limits
#
# <a id="balanced-limits"></a>
#
# - **The ceiling is about the hits of all users together.** It says nothing of one user's list.
#   Items that you `exclude`, and places that you `fill`, are not allowed for. Nor are new
#   profiles that are unlike the known users.
# - **It is a forecast.** The future must resemble the validation links. After a change of fashion,
#   CI [can land far from the target](#lasting-ceiling). The gain in niche hits is the roughest
#   figure, and tends to be too high after a random split.
# - **It is about items that have a training link.** No list can hold any other. If a share $c$ of
#   your test links goes to such items, `evaluate` counts them. It then gives a CI that is higher
#   by about $c$.
# - **A band is a tenth of the links.** The rarest band holds most of the catalogue, and its hits
#   fall mostly on its better-known items.
# - **The base is fitted twice,** so it must learn in its `learn`. Scores that were worked out
#   beforehand have seen the validation links.
#
# ## Credit
#
# The parts are not new. DAN's regression is [Steck's (2019)](#cite-steck2019). Blending models with
# weights that depend on the user and the item is the idea of [Sill et al. (2009)](#cite-sill2009).
# [Agarwal et al. (2012)](#cite-agarwal2012) use prices to meet overall constraints with personal
# recommendations. Our part is to treat Zhang and Hurley's curve as such a constraint.
#
# ## Exercises
#
# **Exercise 1.** Is the last per cent of loss as well spent as the first? Predict, and then read
# the forecast for a few values of `max_loss`.

# %% jupyter={"source_hidden": true} tags=["solution"]
# It is not: the cheapest niche hits are bought first.
sweep = [nl.method("balanced", base="ease", target_ci=0, max_loss=m) for m in (0.05, 0.1, 0.2)]
for each in nl.fit_all(sweep, train):
    forecast = each.forecast(N)
    print(f"{forecast.loss:.0%} fewer hits in all, {forecast.niche_gain:.0%} more niche hits")

# %% [markdown]
# **Exercise 2.** Check that no other lists do better. Make up chances for 200 users and six items
# in three bands, and find the weights for lists of two. Then ask a linear programme for the most
# hits that any lists could have under the same ceiling.

# %% jupyter={"source_hidden": true} tags=["solution"]
band = np.array([0, 0, 1, 1, 2, 2])
p = np.random.default_rng(0).random((200, 6)) * np.array([0.1, 0.2, 0.4])[band]
due = np.diff(target_curve([0, 1 / 3, 2 / 3, 1], target_ci=0.1))

w = np.ones(3)
for _ in range(200):
    listed = np.argsort(np.argsort(-p * w[band])) < 2
    hits = np.bincount(band, (p * listed).sum(axis=0))
    w *= (due / (hits / hits.sum() + 1e-3)) ** 0.1

demands = [(p * (due[: cut + 1].sum() - (band <= cut))).ravel() for cut in (0, 1)]
two_each = np.kron(np.eye(200), np.ones(6))
best = linprog(-p.ravel(), demands, [0, 0], two_each, [2] * 200, bounds=(0, 1))
print("weights", (w / w[2]).round(1))
print("shares", (hits / hits.sum()).round(2), "due", due.round(2))
print(f"hits: {hits.sum():.0f} by the rule, {-best.fun:.0f} at best")
assert abs(hits.sum() + best.fun) < 0.01 * hits.sum()
