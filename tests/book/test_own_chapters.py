"""The two chapters for readers' own work run to the end on a reader's file."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def noise(tmp_path):
    rng = np.random.default_rng(0)
    items = np.concatenate([rng.choice(120, 20, replace=False) for _ in range(100)])
    links = {"user": np.arange(100).repeat(20), "item": items}
    pd.DataFrame(links).assign(timestamp=rng.integers(1.6e9, 1.7e9, 2000)).to_csv(
        tmp_path / "noise.csv", index=False
    )
    return tmp_path / "noise.csv"


def test_own_ratings_declines_to_advise_on_noise(run_chapter, noise):
    titles = noise.with_name("titles.csv")
    titles.write_text("item,title\n" + "".join(f"{i},<b>Film {i}\n" for i in range(120)))
    shown = run_chapter("beyond/own_ratings", DATA=noise, TITLES=titles, N=5)
    assert "I cannot tell which method" in shown and "later ratings" in shown
    assert "&lt;b&gt;Film" in shown and "<b>Film" not in shown


def test_own_model_names_the_data_that_it_ran_on(run_chapter, noise):
    shown = run_chapter("beyond/own_model", DATA=noise, N=5)
    assert "of noise" in shown and "LowRank, balanced" in shown
    assert "Generated sample" not in shown and r"\toprule" in shown


def test_own_model_s_closing_finding_holds(real):
    real("movietweetings")
    page = Path(__file__).parents[2] / "notebooks/beyond/own_model.py"
    names = {"__name__": "chapter"}
    exec(page.read_text("utf-8").partition("# ## Draw the curves")[0], names)
    for winner, losers in {"ease": ["LowRank"], "trending": ["LowRank", "ease"]}.items():
        rows = names["found"].tests("ndcg", of=winner).loc[losers]
        assert (rows["difference"] > 0).all() and (rows["p_holm"] < 0.05).all()
