"""The four commands, as someone in a terminal meets them."""

import csv
import io
import os
import re
import shlex
import signal
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import nichelib as nl
from nichelib.cli import main, output
from nichelib.methods.registry import METHODS

ODD = ["=1+1", "<script>alert(1)</script>", "007", "NA", 'Amélie, "the" $film$']
COMMAND = [sys.executable, "-m", "nichelib.cli"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line in a folder that holds only mine.csv, with no named set at hand."""
    data = nl.ratings.generate(80, 60, 1200)
    popular = data.items[(-data.popularity).argsort()[: len(ODD)]]
    ids = {"item": dict(zip(popular, ODD, strict=True)), "user": {"1": "007", "2": "NA"}}
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setenv("NICHELIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NICHELIB_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("NICHELIB_OFFLINE", "1")
    data.to_frame().replace(ids).to_csv("mine.csv", index=False)

    def run(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return run


def here():
    return sorted(path.name for path in Path().iterdir())


def rows(text):
    return list(csv.reader(io.StringIO(text)))


def test_recommend_writes_the_librarys_lists_and_only_them(run):
    out, err = run("recommend mine.csv --method iip:b=2 -n 60")
    expected = nl.method("iip", b=2).fit(nl.load("mine.csv")).recommend(60).to_frame()
    assert rows(out) == [["user", "rank", "item", "score"], *expected.astype(str).values.tolist()]
    assert {row[2] for row in rows(out)} >= set(ODD)
    assert "80 users" in err and "rated 4 and up" in err and "shorter" in err


def test_a_csv_file_differs_from_standard_output_only_by_its_guarded_formulas(run):
    out, err = run("recommend mine.csv --method pr")
    assert ",=1+1," in out and "apostrophe" not in err
    assert "apostrophe" in run("recommend mine.csv --method pr --out lists.csv").err
    assert Path("lists.csv").read_text("utf-8") == out.replace(",=1+1,", ",'=1+1,")
    assert "apostrophe" not in run("recommend sample --method pr --out plain.csv").err


def test_recommend_defaults_to_balanced_at_the_length_asked_for(run):
    expected = nl.method("balanced", n=5).fit(nl.load("sample")).recommend(5).to_frame()
    assert [row[2] for row in rows(run("recommend sample -n 5").out)[1:]] == list(expected["item"])


def test_compare_tries_balanced_at_the_ceiling_that_was_asked_for(run):
    run("compare mine.csv --methods balanced --target-ci 0.12 --splits 1 --out report")
    assert 0.12 in pd.read_csv("report/splits.csv")["value"].tolist()


def test_a_missed_target_is_one_line(run):
    err = run("recommend mine.csv --method balanced:target_ci=-1").err
    assert "nichelib: warning: " in err and ".py" not in err
    assert err.count("In lists of 20, balanced") == 1


def test_the_default_says_once_what_it_expects_of_the_length_asked_for(run):
    err = run("recommend sample -n 5").err
    assert err.count("balanced expects") == 1 and "warning" not in err
    assert "In lists of 5," in err and "hits in all" in err and "on niche items" in err


def test_fill_gives_unknown_users_and_unknown_profiles_a_list(run):
    popular = rows(
        run("recommend mine.csv --method popular -n 3 --users nobody --fill popular").out
    )
    assert [row[2] for row in popular[1:]] == ODD[:3]
    out, err = run("recommend mine.csv --method sr -n 3 --users nobody,7 --fill popular")
    assert rows(out)[:4] == popular and len(rows(out)) == 7 and "warning" not in err
    Path("new.csv").write_text("user,item\nnobody,unheard of\n")
    line = "recommend mine.csv --method sr -n 3 --profiles new.csv --fill popular"
    assert rows(run(line).out) == popular


def test_the_report_names_the_most_listed_items(run):
    run("compare sample --methods ease --splits 1 --out report")
    items = pd.read_csv("report/most-listed.csv")
    assert items["Share of lists"].is_monotonic_decreasing
    assert items["Share of lists"].sum() == pytest.approx(20)
    niche = items[items["Kind"] == "niche"].iloc[0]
    shares = pd.read_csv("report/methods.csv")["max_niche_share"]
    assert (shares - niche["Share of lists"]).abs().min() < 1e-9
    assert f">{niche['Item']}<" in Path("report/report.html").read_text("utf-8")


def test_named_users_get_their_rows_of_the_full_run(run):
    full = rows(run("recommend mine.csv --method sr -n 3").out)
    some = rows(run("recommend mine.csv --method sr -n 3 --users NA 007,7 NA").out)
    assert some[1:] == [row for user in ("NA", "007", "7") for row in full if row[0] == user]


def test_an_unknown_user_does_not_lose_the_batch(run):
    out, err = run("recommend mine.csv --method sr -n 3 --users 7 nobody 12")
    assert [row[0] for row in rows(out)[1:]] == ["7"] * 3 + ["12"] * 3 and "'nobody'" in err


def test_excluded_items_give_way_to_the_next_best(run):
    Path("out.txt").write_text("\n".join(ODD[:4]))
    longer = rows(run("recommend mine.csv --method popular -n 9 --users 7").out)[1:]
    kept = rows(run("recommend mine.csv --method popular -n 5 --users 7 --exclude out.txt").out)[1:]
    assert [row[2] for row in kept] == [row[2] for row in longer if row[2] not in ODD[:4]][:5]
    assert kept != longer[:5]


@pytest.mark.parametrize("columns", [["user", "item", "rating"], ["user", "item"]])
def test_a_new_user_with_a_known_profile_gets_that_list(run, columns):
    table = pd.read_csv("mine.csv", dtype=str, keep_default_na=False)
    table[table["user"] == "7"].assign(user="new")[columns].to_csv("new.csv", index=False)
    known = run("recommend mine.csv --method ease -n 5 --users 7").out
    new = run("recommend mine.csv --method ease -n 5 --profiles new.csv").out
    assert new == known.replace("\n7,", "\nnew,")


def test_titles_are_a_last_column_on_request_and_stay_text(run):
    Path("titles.csv").write_text("item,title\n007,=SUM(A1)\nNA,Up\n")
    line = "recommend mine.csv --method popular"
    plain, titled = rows(run(line).out), rows(run(f"{line} --titles titles.csv").out)
    assert [row[:4] for row in titled] == plain
    assert {(row[2], row[4]) for row in titled[1:] if row[4]} == {("007", "=SUM(A1)"), ("NA", "Up")}
    run(f"{line} --titles titles.csv --out l.csv")
    assert ",'=SUM(A1)" in Path("l.csv").read_text("utf-8")


def test_a_named_sets_titles_come_unasked_only_in_a_workbook(real, tmp_path, capsys):
    real("ml-100k")
    line = ["recommend", "ml-100k", "--method", "popular", "--users", "3"]
    for more, titled in (([], False), (["--titles"], True)):
        assert main([*line, *more]) == 0
        assert ("Star Wars" in capsys.readouterr().out) == titled
    main([*line, "--out", str(tmp_path / "l.xlsx")])
    assert b"Star Wars" in zipfile.ZipFile(tmp_path / "l.xlsx").read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("l.tsv", partial(pd.read_csv, sep="\t")),
        ("l.CSV.gz", pd.read_csv),
        ("l.parquet", pd.read_parquet),
        ("l.json", pd.read_json),
        ("l.jsonl", partial(pd.read_json, lines=True)),
    ],
)
def test_the_suffix_names_the_format(run, name, read):
    expected = pd.read_csv(io.StringIO(run("recommend sample --method sr -n 2").out))
    run(f"recommend sample --method sr -n 2 --out {name}")
    assert read(name).astype(float).to_numpy() == pytest.approx(expected.to_numpy())


def test_force_replaces_the_lists(run):
    run("recommend mine.csv --method pr --out lists.csv")
    assert "--force" in run("recommend mine.csv --method pr -n 1 --out lists.csv", status=1).err
    run("recommend mine.csv --method pr -n 1 --out lists.csv --force")
    assert len(pd.read_csv("lists.csv")) == 80


def test_a_variant_of_the_file_gives_the_same_lists(run):
    table = pd.read_csv("mine.csv", dtype={"user": str, "item": str}, keep_default_na=False)
    table = table.sample(frac=1, random_state=0).iloc[:, ::-1].rename(columns=str.upper)
    table.to_csv("other.csv.gz", sep=";", decimal=",", index=False, encoding="cp1252")
    assert (
        run("recommend other.csv.gz --method sr").out == run("recommend mine.csv --method sr").out
    )


def test_a_workbook_holds_ids_as_text(run):
    run("recommend mine.csv --method pr --out lists.xlsx")
    sheet = zipfile.ZipFile("lists.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=1+1</t>" in sheet and "<t>007</t>" in sheet and "<f>" not in sheet


def test_compare_recommends_the_best_setting_within_the_target(run):
    run("compare sample --out . --methods pr iip", status=1)
    err = run("compare sample --out r --methods pr iip rp3beta --target-ci 0.1 --splits 2").err
    means = pd.read_csv("r/splits.csv").groupby("spec")[["precision", "ceiling"]].mean()
    best = means["precision"][means["ceiling"] <= 0.1].idxmax()
    page = Path("r/report.html").read_text("utf-8")
    commands = re.findall("<pre>nichelib (.*)</pre>", page)
    named = {re.search(r"--method (\S+)", command)[1] for command in commands}
    assert named == {best, means["precision"].idxmax()}
    assert re.search('"verdict">(.*?)<', page)[1] in err
    for command in commands:
        assert command in err
        run(f"{command} --force")
    assert "lists.csv" in here()


def test_compare_tests_dated_ratings_on_the_later_ones_unless_told(run):
    table = pd.read_csv("mine.csv", dtype=str, keep_default_na=False).sample(frac=1, random_state=0)
    table.assign(timestamp=range(10**9, 10**9 + len(table))).to_csv("dated.csv", index=False)
    line = "compare dated.csv --out r --force --methods pr --fraction 0.2"
    assert "the latest 20% of all links" in run(line).err
    assert "trending" in set(pd.read_csv("r/methods.csv")["method"])
    assert "the latest 20% of each user's" in run(f"{line} --last-split").err
    assert "a random 20%" in run(f"{line} --random-split").err
    assert "has no times" in run("compare mine.csv --out s --date-split", status=1).err


def test_the_report_stands_alone_and_keeps_ids_text(run):
    Path("r").mkdir()
    run("compare mine.csv --out r --methods iip --splits 1")
    page = Path("r/report.html").read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;alert(1)" in page
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:"}
    items = [row[0] for row in rows(Path("r/items.csv").read_text("utf-8"))]
    assert "'=1+1" in items and "=1+1" not in items and "007" in items


@pytest.mark.parametrize("cause", ["memory", "time"])
def test_compare_leaves_out_what_is_too_large(run, monkeypatch, cause):
    def refuse(*_):
        raise nl.errors.TooLarge("EASE would need 9 GB.")

    monkeypatch.setattr("nichelib.comparison.run.DEFAULT", ("pr",))
    monkeypatch.setattr("nichelib.comparison.run.DENSE", ("ease",))
    if cause == "memory":
        monkeypatch.setattr("nichelib.methods.ease.inverse_gram", refuse)
    else:
        monkeypatch.setattr("nichelib.comparison.run.DENSE_ITEMS", 10)
    run("compare mine.csv --out r --splits 1")
    assert set(pd.read_csv("r/methods.csv")["method"]) == {"pr", "popular"}
    reason = {"memory": "EASE would need 9 GB", "time": "It inverts a matrix"}
    assert f"ease was left out. {reason[cause]}" in Path("r/report.html").read_text("utf-8")


@pytest.fixture
def undrawn(monkeypatch):
    """Figures are made but not turned into pixels, which is most of a report's time."""
    monkeypatch.setattr("nichelib.plots.style.render", lambda *_: b"")


@pytest.mark.parametrize("paper", ["zeng", "zhang-hurley"])
def test_reproduce_runs_on_ones_own_ratings(run, undrawn, paper):
    run(f"reproduce {paper} mine.csv --out r --splits 1")
    table = pd.read_csv("r/table-2.csv")
    assert table["precision"].between(0, 1).all() and "precision_published" not in table
    assert "<script" not in Path("r/report.html").read_text("utf-8")


@pytest.mark.parametrize("paper", ["zeng", "zhang-hurley"])
def test_reproduce_says_when_it_shows_the_records(run, undrawn, paper):
    assert "recorded" in run(f"reproduce {paper} --out r").err
    assert "not computed here" in Path("r/report.html").read_text("utf-8")
    assert pd.read_csv("r/table-2.csv")["precision_published"].notna().any()


def test_data_lists_every_set_and_fails_on_one_that_it_cannot_get(run):
    out = run("data").out
    assert re.search("ml-1m +not here", out) and re.search("sample +600 users", out)
    assert "files.grouplens.org" in run("data sample ml-1m", status=1).err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("recommend none.csv", "no file or data set 'none.csv'"),
        ("recommend mine.csv --method eese", "Did you mean 'ease'"),
        ("recommend mine.csv --method iip:b=x", "b must be a number"),
        ("recommend mine.csv --users nobody", "no user 'nobody'"),
        ("recommend mine.csv --out mine.csv", "already exists"),
        ("recommend mine.csv --out ./mine.csv --force", "is an input"),
        ("recommend mine.csv --out lists.xls", "End the name in"),
        ("recommend mine.csv --titles", "no titles of its own"),
        ("recommend mine.csv --exclude none.txt", "none.txt"),
        ("compare mine.csv --out . --force", "already exists"),
        ("compare mine.csv --out mine.csv/r", "Cannot write"),
        ("compare mine.csv --out r --target-ci 7", "from -1 to 1"),
        ("compare mine.csv --out r --methods nope", "Unknown method"),
        ("reproduce zeng --out r --implicit", "need DATA"),
        ("reproduce zeng --out r --splits 2", "needs ml-100k"),
        ("data ml-2m", "Unknown data set"),
    ],
)
def test_bad_input_gets_one_error_and_changes_nothing(run, line, message):
    before = Path("mine.csv").read_bytes()
    out, err = run(line, status=1)
    assert out == "" and message in err.splitlines()[-1]
    assert here() == ["mine.csv"] and Path("mine.csv").read_bytes() == before


@pytest.mark.parametrize("command", ["compare", "reproduce zeng", "reproduce zhang-hurley"])
def test_ratings_too_few_to_split_are_refused(run, command):
    Path("mine.csv").write_text("a,x\nb,y\n")
    assert "too small" in run(f"{command} mine.csv --out r", status=1).err


def test_help_prints_on_a_console_without_greek_letters():
    console = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*COMMAND, "--help"], capture_output=True, env=console)
    assert (done.returncode, done.stderr) == (0, b"") and b"dissimilar" in done.stdout


def test_an_absurd_length_is_bad_usage(run):
    with pytest.raises(SystemExit, match="2"):
        run("recommend mine.csv -n 100000000000000000000")
    assert len(rows(run("recommend mine.csv --method popular -n 1000000000").out)) == 80 * 60 - 1199


def test_sigterm_while_writing_keeps_the_old_file(run, monkeypatch):
    def stopped(table, path):
        path.write_text("half")
        signal.raise_signal(signal.SIGTERM)

    Path("lists.csv").write_text("old")
    monkeypatch.setitem(output.TEXT, ".csv", stopped)
    with pytest.raises(SystemExit, match="143"):
        run("recommend mine.csv --method pr --out lists.csv --force")
    assert here() == ["lists.csv", "mine.csv"] and Path("lists.csv").read_text() == "old"


def test_a_workbook_that_cannot_be_written_is_one_error(run, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("xlsxwriter.workbook.ZipFile", full)
    assert "No space left" in run("recommend mine.csv --method pr --out l.xlsx", status=1).err
    assert here() == ["mine.csv"]


def test_help_lists_every_method_and_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert set(re.findall(r"^  ([\w-]+)", done.stdout, re.MULTILINE)) >= set(METHODS)
    assert "it aims at 0.25" in done.stdout
    assert "pandas" in done.stderr and not re.search(r" (matplotlib|numba)\b", done.stderr)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("how", "status"), [("pipe", 141), ("interrupt", 130)])
def test_a_closed_pipe_and_ctrl_c_are_quiet(how, status):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A job that a shell starts in the background ignores Ctrl-C, and so would its children.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [*COMMAND, "recommend", "sample", "--method", "ease"]
    with subprocess.Popen(command, preexec_fn=listen, **pipes) as child:
        assert child.stdout.readline() == b"user,rank,item,score\n"
        if how == "pipe":
            child.stdout.close()
        else:
            child.send_signal(signal.SIGINT)
            child.stdout.read()
        assert child.stderr.read().count(b"\n") == 1
        assert child.wait() == status


def test_ctrl_c_is_quiet_while_the_libraries_load(tmp_path):
    (tmp_path / "numpy.py").write_text("raise KeyboardInterrupt")
    done = subprocess.run([*COMMAND, "data"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_compression_that_is_not_installed_is_an_error_and_leaves_no_file(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "zstandard", None)
    assert "zstandard" in run("recommend sample --method pr --out lists.zst", status=1).err
    assert not list(Path().glob("*lists*"))
