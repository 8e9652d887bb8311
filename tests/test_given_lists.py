"""Lists made elsewhere, beside live methods."""

from pathlib import Path

import pandas as pd
import pytest

import nichelib as nl
from nichelib.cli import main

DATA = nl.load("sample")
SPLIT = TRAIN, TEST = nl.split_liked(DATA, seed=7)
LISTS = nl.method("ease").fit(TRAIN).recommend(20)
FRAME = LISTS.to_frame()


def run(given, data=DATA, **options):
    table = nl.experiment(data, {"theirs": given, "ours": "ease"}, **{"split": SPLIT} | options)
    return [row for _, row in table.drop(columns="method").iterrows()]


def saved(path, frame=FRAME):
    shuffled = frame.sample(frac=1, random_state=0)
    if path.suffix == ".parquet":
        shuffled.to_parquet(path)
    else:
        shuffled.to_csv(path, index=False, sep="\t" if path.suffix == ".tsv" else ",")
    return path


@pytest.mark.parametrize(
    "form",
    [
        lambda _: LISTS,
        lambda _: FRAME,
        lambda _: FRAME.drop(columns="rank").astype({"user": int, "item": int}),
        lambda _: FRAME.rename(columns={"user": "user_id", "item": "item_id"}),
        lambda folder: saved(folder / "run.csv"),
        lambda folder: str(saved(folder / "run.tsv", FRAME.drop(columns="score"))),
        lambda folder: saved(folder / "run.csv.gz"),
        lambda folder: saved(folder / "run.parquet"),
    ],
)
def test_given_lists_score_as_the_method_that_made_them(form, tmp_path):
    for theirs, ours in (run(form(tmp_path)), run(form(tmp_path), n=5)):
        pd.testing.assert_series_equal(theirs, ours, check_names=False)


def test_the_two_sets_may_be_loaded_apart():
    theirs, _ = run(FRAME, split=[part.to_frame() for part in SPLIT], metrics="precision")
    assert theirs["precision"] == nl.evaluate(LISTS, *SPLIT)["precision"]


def test_they_are_a_point_in_a_comparison():
    found = nl.compare(DATA, {"theirs": FRAME, "ours": "ease:discount=0"}, split=SPLIT)
    assert found.tests(of="theirs").loc["ours", ["difference", "p"]].tolist() == [0, 1]
    assert "your own split" in str(found)


def test_the_command_s_own_file_comes_back_with_ids_that_look_like_formulas(tmp_path):
    odd = [nl.load(part.to_frame().assign(item=lambda f: "-x" + f["item"])) for part in SPLIT]
    odd[0].to_frame().to_csv(tmp_path / "train.csv", index=False)
    out = tmp_path / "lists.csv"
    assert main(["recommend", str(tmp_path / "train.csv"), "--method=ease", f"--out={out}"]) == 0
    assert "'-x" in out.read_text()
    theirs, ours = run(out, odd[0], split=odd, metrics="precision")
    assert theirs["precision"] == ours["precision"]


@pytest.mark.parametrize(
    "given, options, message",
    [
        (
            FRAME,
            {"split": nl.split_liked},
            "theirs failed.* training set. They were made for anoth",
        ),
        (FRAME.replace({"item": {FRAME["item"][0]: "x"}}), {}, "item 'x'.* another split"),
        (FRAME.replace({"user": {"1": "x"}}), {}, "user 'x'.* another split"),
        (nl.method("ease").fit(DATA).recommend(), {}, "24,000 links.* another split"),
        (LISTS.top(10), {}, "at most 10 items.* n=10"),
        (FRAME[["user", "item"]], {}, "rank or score"),
        (FRAME[:0], {}, "0 rows"),
        ("no-such-run.csv", {}, "no-such-run.csv"),
        (Path("no-such-run"), {}, "no-such-run"),
    ],
)
def test_lists_that_do_not_fit_are_refused(given, options, message):
    with pytest.raises(nl.NichelibError, match=message):
        run(given, **options)


def test_a_table_of_lists_from_all_the_ratings_is_suspected():
    with pytest.warns(UserWarning, match="theirs has no hit at all"):
        run(nl.method("ease").fit(DATA).recommend().to_frame())


def test_a_split_of_other_ratings_is_refused():
    with pytest.raises(nl.NichelibError, match="users or items that sample lacks"):
        nl.experiment(DATA.core(20), "popular", split=SPLIT)


def test_mostly_short_lists_are_named():
    with pytest.warns(UserWarning, match="Most lists of theirs are shorter than 20"):
        run(FRAME[(FRAME["rank"] <= 5) | (FRAME["user"] == "1")])


def test_tested_users_with_no_list_are_counted():
    with pytest.warns(UserWarning, match="theirs has no list for 1 of the"):
        run(FRAME[FRAME["user"] != "1"])
