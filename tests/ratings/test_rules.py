"""The reader's rules: take only what is plain, ask once, and one way in."""

import json
import re
import shlex
import stat
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import nichelib as nl
from nichelib.cli import main
from nichelib.cli.reading import add_reading, reading

SEEDED = settings(
    derandomize=True,
    deadline=None,
    max_examples=80,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def typed(words):
    add_reading(parser := ArgumentParser())
    return reading(parser.parse_args(shlex.split(words))).given()


def shown(data):
    """Each link as user:item, with ! after those that are seen but not liked."""
    rows = zip(data.to_frame()[["user", "item"]].values, data.is_liked, strict=True)
    return " ".join(f"{user}:{item}{'' if liked else '!'}" for (user, item), liked in rows)


def lines(content):
    return content.replace(" / ", "\n") if isinstance(content, str) else content


def asked(read, content, **options):
    with pytest.raises(nl.NichelibError) as caught:
        read(lines(content), **options)
    return str(caught.value)


def pasted(message):
    return typed(message.splitlines()[-1].partition("right, add: ")[2])


EVENTS = "user,item,event / u1,a,view / u1,a,purchase / u2,b,cart / u2,a,view"
MARGINS = "user,x,y,All / a,5,,5 / b,3,1,2 / All,4,1,3"
#: A file, the options given, how many questions it has, and its links under the pasted answers.
QUESTIONS = [
    (EVENTS, "", 1, "u1:a u2:a! u2:b"),
    ("User_Id,Place_Id,Place_Ratings / 1,179,5 / 1,344,2", "", 2, "1:179 1:344!"),
    ("User_ID,Anime_ID,Feedback / 1,1,2 / 1,2,10 / 2,1,8", "", 2, "1:1! 1:2 2:1"),
    ("wer,was,note / a,x,9 / b,y,1", "", 4, "a:x b:y!"),
    ("user,item,date / 1.0,a,01/02/2024 / ,b,02/01/2024 / 2.0,a,03/01/2024", "", 3, "1:a 2:a"),
    ("user,item,rating / a,x,5 / b,y / c,,4 / d,x,? / e,x,1 / f,y,4", "", 3, "a:x e:x! f:y"),
    ("user,items / 1,a|b / 2,b|c / 3,a", "", 1, "1:a|b 2:b|c 3:a"),
    ('user,items / 1,"[1, 2]" / 2,[2]', "", 1, "1:[1, 2] 2:[2]"),
    ("user,item / 1,a / 2,b / 3,c / 4,a;b", "", 1, "1:a 2:b 3:c"),
    ("a,x,5001 / b,y,5009", "", 1, "a:x! b:y"),
    (MARGINS, "--wide", 2, "a:x b:x! b:y!"),
    ("x,y,z / 3,,5 / 2,1,", "--wide", 1, "0:x! 0:z 1:x! 1:y!"),
    ("user,x,y,z / a,1,0,0 / b,0,,1", "--wide --implicit", 1, "a:x b:z"),
    ("user,x,y,z / a,5,0,0 / b,0,,1", "--wide", 1, "a:x b:z!"),
    ("user,x,y,z / a,x,.,. / b,.,.,x", "--wide --implicit", 1, "a:x b:z"),
    ("user,item,status_code / a,x,liked / a,y,hated / b,x,liked", "", 1, "a:x a:y! b:x"),
    ("user,item,status / a,x,paid / a,y,refunded / b,x,paid", "", 1, "a:x a:y! b:x"),
    ("user,Total,x,y / a,2,1,1 / b,1,,1", "--wide --implicit", 1, "a:x a:y b:y"),
    ("user,item / 1,a|b / 2,c / 3,a / 4,d", "", 1, "2:c 3:a 4:d"),
    ('user,item / 1,"a, b" / 2,"a, c" / 3,"b, c"', "", 1, "1:a, b 2:a, c 3:b, c"),
    ("user,item / 1,a|b / 2,a|c / 3,d|e", "", 1, "1:a|b 2:a|c 3:d|e"),
    (",x,5 / a,x,5 / a,y,1", "", 1, "a:x a:y!"),
    (EVENTS, "--liked bought", 1, "u1:a u2:a! u2:b"),
]


@pytest.mark.parametrize("content, given, count, expected", QUESTIONS, ids=lambda x: str(x)[:24])
def test_one_error_has_every_question_and_options_to_paste(read, content, given, count, expected):
    message = asked(read, content, **typed(given))
    *questions, columns, _ = message.splitlines()
    assert len(questions) == count and columns.startswith("The columns are ")
    assert shown(read(lines(content), **typed(given) | pasted(message))) == expected


@pytest.mark.parametrize("content, given, _count, _links", QUESTIONS, ids=lambda x: str(x)[:24])
def test_no_answer_that_is_offered_fails(read, content, given, _count, _links):
    """After any answer, what is left to ask was in the message too."""
    message, earlier = asked(read, content, **typed(given)), typed(given)
    for question in message.splitlines()[:-2]:
        offered = re.findall(r"(?:give|with|as in) (--.*?)\.(?= [A-Z]|$)", question)
        for answer in map(typed, offered):
            try:
                read(lines(content), **earlier | answer)
            except nl.NichelibError as error:
                rest = pasted(str(error))
                assert rest and rest == {key: pasted(message).get(key) for key in rest}, answer
        earlier |= typed(offered[0])


@pytest.mark.parametrize(
    "content, given, expected",
    [
        (EVENTS, "--liked purchase", "u1:a u2:a! u2:b!"),
        (EVENTS, "--liked PURCHASE cart", "u1:a u2:a! u2:b"),
        ("user,item,kind / a,x,1 / a,y,3 / a,z,2", "--liked 1 2", "a:x a:y! a:z"),
        (
            "customer_id,article_id,sales_channel_id / c1,a,2 / c1,b,1 / c2,a,2",
            "",
            "c1:a c1:b c2:a",
        ),
        ("user,item / 1,#jazz / 2,#rock", "", "1:#jazz 2:#rock"),
        ("id,x,y / 1,5, / 1,,4 / 2,1,", "--wide", "1:x 1:y 2:x!"),
        ("user,x,y / a,1,- / b,-,1", "--wide --implicit", "a:x b:y"),
        ("101,5,0,1 / 102,0,4,0", "--wide", "101:0 101:2! 102:1"),
        ("user,x,y,z / a,like,,dislike / b,like,like,", "--wide", "a:x a:z! b:x b:y"),
        ("user,item,stars / a,x,5.0 / a,y,4 / a,z,5", "--liked 5", "a:x a:y! a:z"),
        ("Rows,1,2 / 7,5, / 8,,1", "--wide --header-line 1 --user-column 1", "7:1 8:2!"),
        (f"[{2**60 + 1}, 1] / [7.0, 1]", "", f"7:1 {2**60 + 1}:1"),
        ("user,anime / a,Steins;Gate / a,Gate / b,Up", "", "a:Gate a:Steins;Gate b:Up"),
        ("[1, 10] / [2, 10]", "", "1:10 2:10"),
        (pd.DataFrame({"user": [1, 2], "item": ["007", "b"]}).to_json(), "", "1:007 2:b"),
        ('{"user": 1, "item": 2}', "", "1:2"),
        pytest.param(f"user,item,review / a,x,{'so ' * 50_000}", "", "a:x", id="long field"),
    ],
)
def test_what_is_plain_is_read(read, content, given, expected):
    assert shown(read(lines(content), **typed(given))) == expected


@pytest.mark.parametrize(
    "content, given, said",
    [
        ("a,x,5001 / b,y,5009", "", "values of column 3 run from 5001"),
        ("Date,Title,Rating / 2024-01-05,Heat,5 / 2024-01-06,Up,3", "", "one person's"),
        (pd.DataFrame({"user": [1], "item": [2]}).to_json(orient="split"), "", "layout of JSON"),
        (pd.DataFrame({"user": [1], "item": [2]}).to_json(orient="index"), "", "layout of JSON"),
    ],
)
def test_the_cause_is_named(read, content, given, said):
    assert said in asked(read, content, **typed(given))


@pytest.mark.parametrize(
    "content, given, said",
    [
        (
            "%%MatrixMarket matrix coordinate real general / 2 2 2 / 1 1 5 / 2 2 0 / ",
            "",
            "links: 1",
        ),
        ("user,x,y / a,5,0 / b,0,0", "--wide", "rows with no link: 1"),
    ],
)
def test_what_is_no_link_is_counted(read, content, given, said):
    assert said in repr(read(lines(content), **typed(given)))


def test_a_later_view_does_not_undo_a_purchase(read):
    log = "user,item,event,time / a,x,view,1 / a,x,buy,2 / a,x,view,3 / a,x,buy,4 / b,x,view,5"
    data = read(lines(log), liked=["buy"])
    assert shown(data) == "a:x b:x!" and data.times.tolist() == [2, 5]


@pytest.fixture
def shop():
    """Links with their own dates, beside a date of each user and one of each item."""
    user, item = np.divmod(np.arange(12), 3)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(400), "D")
    dates = {"of_user": days[user], "of_item": days[50 + item], "of_link": days[100:112]}
    return pd.DataFrame({"user": user, "item": item, "rating": 5, **dates})


@pytest.mark.parametrize("name", ["launch_date", "dob", "premiere", "erschienen", "date"])
@pytest.mark.parametrize("other", ["of_user", "of_item"])
def test_the_time_varies_within_users_and_within_items(read, shop, name, other):
    frame = shop[["user", "item", "rating", other]].rename(columns={other: name})
    content = frame.assign(order_date=shop["of_link"]).to_csv(index=False)
    if other == "of_user" and name in ("erschienen", "date"):  # Each user may have come once.
        assert "never varies" in asked(read, content)
    else:
        assert read(content).to_frame()["time"].tolist() == shop["of_link"].tolist()
    try:
        assert read(frame.to_csv(index=False)).times is None
    except nl.NichelibError as error:
        assert "never varies" in str(error)


def test_two_times_of_a_link_are_a_question(read, shop):
    frame = shop[["user", "item"]].assign(ordered=shop["of_link"], shipped=shop["of_link"])
    message = asked(read, frame.to_csv(index=False))
    assert "--time-column ordered" in message and "--time-column shipped" in message


def test_a_date_is_joined_to_its_time_of_day(read):
    content = "user,item,rating,date,time / ann,a,1,2024-01-05,18:00 / ann,a,5,2024-01-05,09:00"
    assert read(lines(content), liked_from=1).matrix.data.tolist() == [1]


def test_a_date_beats_durations_under_the_name_time(read, shop):
    frame = shop[["user", "item"]].assign(time=range(12, 0, -1), played_at=shop["of_link"])
    assert read(frame.to_csv(index=False)).to_frame()["time"].tolist() == shop["of_link"].tolist()


def test_a_spreadsheet_s_days_under_date_beat_another_date(read, shop):
    frame = shop[["user", "item"]].assign(date=range(45300, 45312), ship_date=shop["of_link"])
    assert "dated 2024-01-09" in repr(read(frame.to_csv(index=False)))


def test_seconds_among_milliseconds_are_a_question(read):
    content = "user,item,timestamp / a,x,1706778300000 / a,y,1706778301000 / b,x,1706778300"
    assert "line 4: the time '1706778300'" in asked(read, content)


DAYS = [
    between.join(order)
    for between in ("/", "-", ".", " ", "")
    for year in ("%Y", "%y")
    for order in (("%d", "%m", year), ("%m", "%d", year), (year, "%m", "%d"))
] + ["%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%A, %d %B %Y", "%Y-%b-%d", "%b %d %y"]
CLOCKS = ["", " %H:%M", "T%H:%M:%S", " %I:%M\u202f%p", ", %H:%M:%S %z", "%H%M", "%H%M%S", " %H.%M"]


@settings(SEEDED, max_examples=300)
@given(
    day=st.sampled_from(DAYS),
    clock=st.sampled_from(CLOCKS),
    size=st.sampled_from([2, 3, 40]),
    days=st.sampled_from([3, 300, 9000]),
    seed=st.integers(0, 99),
)
def test_no_spelling_of_a_date_gives_a_wrong_time(read, day, clock, size, days, seed):
    rng = np.random.default_rng(seed)
    last = pd.Timestamp("2025-12-31", tz="+02:00") - pd.Timedelta(days=int(rng.integers(900)))
    moments = last - pd.to_timedelta(rng.choice(days * 1440, size, replace=False), "min")
    frame = pd.DataFrame({"user": "u", "item": range(size), "date": moments.strftime(day + clock)})
    meant = moments if "%z" in clock else moments.tz_localize(None).tz_localize("UTC")
    meant = np.array([each.timestamp() for each in (meant if clock else meant.normalize())])
    try:
        times = read(frame.to_csv(index=False)).times
    except nl.NichelibError as error:
        is_usual = day in ("%Y-%m-%d", "%d %b %Y") and clock in CLOCKS[:5]
        assert "--time-column none" in str(error) and not is_usual
        order = "".join(re.findall("[dmy]", day.lower()))
        if f"--date-order {order}" not in str(error):
            return
        times = read(frame.to_csv(index=False), date_order=order).times
    assert (len(set(meant)) == 1) if times is None else times.tolist() == meant.tolist()


IDS = st.one_of(
    st.integers(0, 2**63 - 1),
    st.from_regex(r"0{0,2}[0-9]{1,20}(\.0|\.5|E\+12)?", fullmatch=True),
    st.text("abNA#é_-.,;|/' []", min_size=1, max_size=6).filter(lambda text: text == text.strip()),
)


@SEEDED
@given(
    ids=st.lists(IDS, min_size=2, max_size=8),
    whole=st.booleans(),
    kind=st.sampled_from(["csv", "json", "parquet"]),
)
def test_no_id_is_changed(read, ids, whole, kind):
    """With a missing id among them, which is what makes a library turn integers into floats."""
    ids = [one for one in ids if isinstance(one, int)] + [7] if whole else list(map(str, ids))
    users = pd.Series([*ids, None], dtype="Int64" if whole else "str")
    frame = pd.DataFrame({"user": users, "item": range(len(users))})
    content = {
        "csv": lambda: frame.to_csv(index=False),
        "parquet": frame.to_parquet,
        "json": lambda: json.dumps([{"user": u, "item": i} for i, u in enumerate([*ids, None])]),
    }[kind]()
    try:
        data = read(content, skip_bad_rows=True)
    except nl.NichelibError:
        data = read(content, skip_bad_rows=True, ids="text")
    kept = data.to_frame()
    assert kept["user"].tolist() == [str(ids[int(item)]) for item in kept["item"]]
    left_out = re.findall(r"rows left out: (\d+)", repr(data))
    assert len(kept) + sum(map(int, left_out)) == len(users)


def test_floats_that_have_lost_digits_are_no_ids():
    frame = pd.DataFrame({"user": [2.0**60, 2.0**61], "item": [1.0, 2.0]})
    with pytest.raises(nl.NichelibError, match="may lack digits"):
        nl.load(frame)
    assert nl.load(frame.assign(user=[1.0, 2.0])).users.tolist() == [1, 2]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run `recommend` on a small shop's ratings, with one more file called other."""
    monkeypatch.chdir(tmp_path)
    links = "user,item,product_name / a,745,Heat / b,745,Heat / b,12,Up / c,12,Up / c,3,Jaws"
    Path("shop.csv").write_text(lines(links))

    def run(line, other="", status=0):
        Path("other").write_text(lines(other))
        assert main(["recommend", "shop.csv", "--method=popular", *shlex.split(line)]) == status
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "content",
    [
        "745",
        ",item / 0,745",
        "sku,title / 745,Heat",
        "745 / 999",
        "745 / sku / 3",
        "sku,maker_name / 745,A / 3,A / 4,B",
        "[3, 745]",
    ],
)
def test_a_plain_exclusion_is_kept(run, content):
    out = run("--exclude other", content).out
    assert ",745," not in out and ",12," in out


@pytest.mark.parametrize(
    "content, said",
    [
        ("745,Heat", "but they have '745'"),
        ("12 / 745.0", "but they have '745'"),
        ("12 / 0745", "but they have '745'"),
        ("12 / 745 Heat", "but they have '745'"),
        ("12 / 7.45E+02", "but they have '745'"),
        ("sku,status_name / 745,gone / 12,sold / 3,sold", "'status_name'"),
        ("999", "No item to exclude"),
        ("sku,in_stock / 745,false / 12,true", "'in_stock'"),
        ("0\t745 / 1\t12", "may say which rows count"),
    ],
)
def test_an_unclear_exclusion_stops_the_run(run, content, said):
    out, err = run("--exclude other", content, status=1)
    assert out == "" and said in err


def test_a_frame_of_exclusions_is_read_as_a_file_is():
    model = nl.method("popular").fit(nl.load("sample"))
    top = model.recommend(1).to_frame()["item"].mode()[0]
    for frame in (pd.DataFrame({"item": [float(top)]}), pd.DataFrame({"barred": [top]})):
        assert top not in set(model.recommend(5, exclude=frame).to_frame()["item"])


def test_titles_come_from_the_ratings_on_request(run):
    assert ",Up\n" in run("--titles").out and "Up" not in run("").out


def test_one_person_s_export_is_one_profile(run):
    out = run("--profiles other", "Date,Item,Rating / 2024-01-05,745,9 / 2024-01-06,3,2").out
    assert out.splitlines()[1].startswith("profile,1,12,")


def test_a_profile_with_other_columns_is_asked_about_once(run):
    export = "Const,Item,Rating / tt1,745,9 / tt2,3,2"
    assert "add: --user-column none" in run("--profiles other", export, status=1).err
    assert "no such column" in run("--profiles other --user-column none", "user,item / p,3", 1).err
    assert "profile,1,12," in run("--profiles other --user-column none", export).out


def test_force_keeps_a_file_s_mode_and_a_link(run):
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    run("--out link.csv --force")
    assert Path("link.csv").is_symlink() and Path("real.csv").read_text().startswith("user,")
    assert stat.S_IMODE(Path("real.csv").stat().st_mode) == 0o600


def test_the_manual_s_example_is_what_the_reader_says(read):
    page = (Path(__file__).parents[2] / "book/reference/files.md").read_text("utf-8")
    _, content, printed = re.findall(r"```text\n(.*?)```", page, re.S)
    said = asked(read, content).partition("mine.csv")[2].splitlines()
    for ours, line in zip(said, printed.removeprefix("places.csv").splitlines(), strict=True):
        assert ours.startswith(line.removesuffix(" ..."))
