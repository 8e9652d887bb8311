"""Three made-up viewers' lists, from the most popular films to no bias."""

import re

import numpy as np
import pandas as pd

import nichelib as nl
from nichelib.metrics.concentration import segments
from nichelib.studies import Tables, study

#: Each viewer's taste, and the five films that they are known to like.
VIEWERS = {
    "Likes horror": (
        "The Exorcist (1973)",
        "Halloween (1978)",
        "The Shining (1980)",
        "A Nightmare on Elm Street (1984)",
        "Night of the Living Dead (1968)",
    ),
    "Likes old musicals": (
        "Singin' in the Rain (1952)",
        "My Fair Lady (1964)",
        "West Side Story (1961)",
        "An American in Paris (1951)",
        "The King and I (1956)",
    ),
    "Likes science fiction": (
        "Blade Runner (1982)",
        "Alien (1979)",
        "2001: A Space Odyssey (1968)",
        "The Day the Earth Stood Still (1951)",
        "Planet of the Apes (1968)",
    ),
}
#: The slider's stops, and the method behind each.
STOPS = {
    "most popular": "popular",
    "most accurate": "balanced:target_ci=1",
    "less bias": "balanced:target_ci=0.25",
    "little bias": "balanced:target_ci=0.1",
    "no bias": "balanced:target_ci=0",
}
PARTS = "head", "mid", "tail"


def spoken(title: str) -> str:
    """A MovieLens title as people say it, without its other names.

    >>> spoken("Bicycle Thief, The (Ladri di biciclette) (1948)")
    'The Bicycle Thief (1948)'
    """
    title = re.sub(r" \(.*\)(?= \(\d{4}\)$)", "", title)
    return re.sub(r"^(.*), (The|An?|L[ae]s?|Il)(?= \(\d{4}\)$)", r"\2 \1", title)


# Near ties swap on another processor. So a check asks only that the top films stay near the top.
@study("front-page", ["ml-1m"], splits=1, search=True, quick={"top": 5}, tolerance=1)
def lists(data: nl.Ratings, split: int, top: int = 10) -> Tables:
    """The `top` of each viewer's ten films at each stop. The methods learn from all ratings."""
    titles = pd.Series({item: spoken(data.titles[item]) for item in data.items})
    parts = pd.Series(np.take(PARTS, segments(data.popularity)), data.items)
    ids = dict(zip(titles, titles.index, strict=True))
    profiles = {viewer: [ids[film] for film in films] for viewer, films in VIEWERS.items()}
    models = nl.fit_all([nl.method(name) for name in STOPS.values()], data)
    rows = pd.concat(
        model.recommend(10, profiles=profiles).to_frame().assign(stop=stop)
        for stop, model in zip(STOPS, models, strict=True)
    )
    rows = rows[rows["rank"] <= top]
    rows = rows.assign(title=rows["item"].map(titles), part=rows["item"].map(parts))
    return {"lists": rows[["stop", "user", "rank", "title", "part"]]}
