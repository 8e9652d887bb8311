# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Your own ratings
#
# Is the long tail worth it for your users, which method suits them, and what should each be shown?
# In a terminal, two [commands](../../book/reference/commands.md) answer that:
#
# ```bash
# nichelib compare ratings.csv --out report
# nichelib recommend ratings.csv -n 10 --out lists.csv
# ```
#
# This chapter takes the same steps in Python. Put your own file in place of `"sample"`, which is
# generated and says nothing about real people.

# %% tags=["parameters"]
DATA = "sample"  # a named set, a DataFrame, or the path of your own ratings
TITLES = None  # the path of a file of item ids and titles, if you have one
N = 20  # the length of a list
CEILING = None  # the popularity bias that you accept: 0 is none, 1 is any, None is the default

# %% jupyter={"source_hidden": true} tags=["hide-input"]
import nichelib as nl
from nichebook import notebook as nb
from nichelib.comparison import words
from nichelib.comparison.paper import headed
from nichelib.comparison.report import TERMS

# %% [markdown]
# ## Read the ratings
#
# A file needs a user and an item on each line, and may have a rating and a date.
# [Most formats](../../book/reference/files.md) are read as they are.

# %%
data = nl.load(DATA, titles=TITLES)
print(data)

# %% [markdown]
# Check that line before going on, and above all its rule for *liked*. Every result below counts
# liked items found.
#
# ## Which method suits them?
#
# `nl.compare` hides some of each user's liked items, and tries each method at several settings. If
# the ratings are dated it hides the latest, since real lists are judged by what people do next.
# Expect a much lower precision from that than from a random split.
#
# It looks for the most precise lists under a *ceiling* on popularity bias. By default the ceiling
# is 0.25, or higher if that would cost over 15% of the hits.

# %%
found = nl.compare(data, n=N, target_ci=CEILING)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.say("\n>\n".join(f"> {sentence}" for sentence in found.sentences()))
nb.figure(
    found.figure(),
    f"Each curve is one method at its settings, on {nb.name(data)}. Choose the bias that you accept"
    " on the horizontal axis, and take the highest curve there.",
    alt="Precision against popularity bias, with one curve for each method.",
)
nb.show(
    headed(found.table().drop(columns="spec")),
    "Each method at its most precise setting under the ceiling, or else at its least biased.",
)
nb.say(TERMS)

# %% [markdown]
# `print(found)` gives that advice, and `found.report("report")` writes the command's report. If no
# setting clearly beats chance, the advice is "I cannot tell", and you need more ratings.
#
# ## What does the ceiling cost?

# %% jupyter={"source_hidden": true} tags=["hide-input"]
for paragraph in words.price(found, found.advice):
    nb.say(paragraph)

# %% [markdown]
# ## Make the lists
#
# Nothing needs hiding now, so fit on all of the ratings. The ids are your own. `exclude` keeps out
# items that must not be shown, such as those out of stock, and the lists stay full.

# %%
model = nl.method(found.advice.use or found.advice.free or "popular").fit(data)
sold_out = data.items[:5]
lists = model.recommend(N, exclude=sold_out).to_frame()
if data.titles:
    lists["title"] = lists["item"].map(data.titles)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
assert not lists["item"].isin(sold_out).any()
nb.show(lists.head(5), "The top of the first list. `lists.to_csv(...)` saves them all.")

# %% [markdown]
# ## A new user
#
# There is no need to fit again for someone who has just arrived. Give their items as a *profile*.
# Someone with no items yet gets the list of the method named in `fill`.

# %%
basket = data.to_frame()["item"].head(3)
welcome = model.recommend(
    3, profiles={"visitor": basket, "stranger": []}, fill="popular"
).to_frame()

# %% jupyter={"source_hidden": true} tags=["hide-input"]
nb.show(welcome, "Lists for two users that the model has never seen. Filled places score below 0.")

# %% [markdown]
# To list without fitting at each run, [keep the fitted model](../../book/reference/methods.md).
# To test a method of your own in the same way, see [Your own model](own_model.ipynb).
#
# ## Exercise
#
# You will accept no popularity bias at all. Which setting is best, and what precision is left?
# `found.table` takes any ceiling.

# %% jupyter={"source_hidden": true} tags=["solution"]
print(found.table(["precision", "ci"], ceiling=0).head(3).round(3))
