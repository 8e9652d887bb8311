"""Files as people have them give the links that were written, or a message with the cause."""

import csv
import gzip
import io
import os
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from scipy import sparse

import nichelib as nl
from nichelib.ratings.reading.loading import unjudged
from nichelib.ratings.sources import SOURCES

LINKS = {("007", "10"): 4.5, ("7", "10"): 2, ("7", "Amélie"): 5, ("NA", "9"): 1}
ROWS = [[user, item, f"{value:g}"] for (user, item), value in LINKS.items()]
FRAME = pd.DataFrame(ROWS, columns=["user", "item", "rating"]).astype({"rating": float})


def lines(separator=",", header=("user", "item", "rating"), rows=ROWS, end="\n"):
    return "".join(separator.join(row) + end for row in [*filter(None, [header]), *rows])


def links(data):
    frame = data.to_frame()
    values = frame.get("rating", [None] * len(frame))
    return dict(zip(zip(frame["user"], frame["item"], strict=True), values, strict=True))


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return buffer.getvalue()


VARIANTS = {
    "clean": lines(),
    "tabs": lines("\t"),
    "bars": lines("|"),
    "aligned with spaces": lines("   ", None, end=" \n"),
    "space after comma": lines(", "),
    "movielens": lines("::", None, [[*row, "978300760"] for row in ROWS]),
    "recbole": lines("\t", ["user_id:token", "item_id:token", "rating:float"]),
    "decimal comma": lines(";").replace(".", ","),
    "decimal comma, no header": lines(";", None).replace(".", ","),
    "quoted decimal comma": lines().replace("4.5", '"4,5"'),
    "crlf": lines(end="\r\n"),
    "cr": lines(end="\r"),
    "reversed": lines(",", ["Stars", "Movie ID", "USER_ID"], [row[::-1] for row in ROWS]),
    "title column": lines(
        ",", ["userId", "movieId", "rating", "title"], [[*r, '"a,\nb"'] for r in ROWS]
    ),
    "index column": pd.DataFrame(ROWS, columns=["user", "item", "rating"]).to_csv(),
    "title": "Our ratings, as of May\n\n" + lines(";"),
    "excel": "sep=;\n" + lines(";", end=";\n") + ";;;\n",
    "blank rows": "\n" + lines(end="\n  \n,,\n\n"),
    "bom": lines().encode("utf-8-sig"),
    "bom, no header": lines(header=None).encode("utf-8-sig"),
    "utf-16": lines("\t").encode("utf-16"),
    "windows": lines().encode("cp1252"),
    "xlsx": workbook(
        Notes=[["From the shop"]], Ratings=[["May", "", ""], ["user", "item", "rating"], *ROWS]
    ),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json array": FRAME.to_json(orient="records", indent=1),
    "pandas's numbers": pd.DataFrame(ROWS).to_csv(),
    "backslashes": lines(";", ["user", "item", "rating", "x"], [[*r, r'"\"a\""'] for r in ROWS]),
    "gzip": gzip.compress(lines().encode()),
    "zip": zipped({"a/export.txt": lines(), "__MACOSX/a/._export.txt": "x"}),
    "movielens zip": zipped({"ml/movies.csv": "x", "ml/ratings.csv": lines()}),
    "parquet": FRAME.to_parquet(),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_each_variant_gives_the_links_that_were_written(read, name):
    data = read(VARIANTS[name])
    assert links(data) == LINKS
    assert data.liked_from == 4
    assert data.users.tolist() == ["007", "7", "NA"]


FILE_IDS = st.text("abZ019é_-.,;:|/\" '", min_size=1, max_size=8).filter(lambda s: s == s.strip())
SEEDED = settings(
    derandomize=True,
    deadline=None,
    max_examples=120,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@SEEDED
@given(
    rows=st.lists(st.tuples(FILE_IDS, FILE_IDS, st.integers(1, 10)), min_size=5, max_size=30),
    order=st.permutations(range(4)),
    separator=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_csv_writer_writes_comes_back(read, rows, order, separator, end, quoting, encoding):
    rows = [
        (user, item, halves / 2, 1_600_000_000) for user, item, halves in [*rows, ("u", "i", 10)]
    ]
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows(
        [row[at] for at in order] for row in [("User", "Item", "Rating", "Time"), *rows]
    )
    highest = {(user, item): value for user, item, value, _ in sorted(rows)}
    assert links(read(out.getvalue().encode(encoding), ids="text")) == highest


@SEEDED
@given(
    at=st.integers(0, 60),
    cut=st.integers(0, 5),
    noise=st.binary(max_size=4),
    name=st.sampled_from(list(VARIANTS)),
)
def test_a_damaged_file_is_read_or_refused_by_name(read, at, cut, noise, name):
    content = VARIANTS[name].encode() if isinstance(VARIANTS[name], str) else VARIANTS[name]
    try:
        assert read(content[:at] + noise + content[at + cut :]).n_links > 0
    except nl.NichelibError as error:
        assert "mine.csv" in str(error)


@pytest.mark.parametrize(
    ("content", "options", "expected", "said"),
    [
        ("a,x\nb,y\n", {}, {"ax": None, "by": None}, "liked: every link"),
        ("a,x,881250949\nb,y,881250950\n", {}, {"ax": None, "by": None}, "every link"),
        ("a,x,2020-01-02 10:00\nb,y,2020-01-03 11:00\n", {}, {"ax": None, "by": None}, "every"),
        ("user,item,time\na,x,4\nb,y,5\n", {}, {"ax": None, "by": None}, "every link"),
        ("a x 1\nb y 1\n", {}, {"ax": None, "by": None}, "every link"),
        ("user,item,plays\na,x,2\nb,y,5\nb,x,0\n", {}, {"ax": None, "by": None}, "not links: 1"),
        (
            'user,item,plays\na,x,"1,234"\nb,y,5\n',
            {"liked_from": 9},
            {"ax": 1234, "by": 5},
            "9 and",
        ),
        ("a,x,0\nb,y,5\n", {}, {"ax": 0, "by": 5}, "0 or less, which are links like any other: 1"),
        ("a,x,-1\nb,y,1\n", {"liked_from": 0}, {"ax": -1, "by": 1}, "rated 0 and up"),
        ("a,x,80\nb,y,bad\n", {"implicit": True}, {"ax": None, "by": None}, "every link"),
        ("a,x,2\na,x,5\na,x,3\n", {}, {"ax": 5}, "highest value: 2"),
        ("wer,was,note\na,x,5\n", {"user": "Wer", "item": "was", "rating": "note"}, {"ax": 5}, ""),
        ("wer,was,alter\na,x,35\n", {"user": 1, "item": 2}, {"ax": None}, "not used: 'alter'"),
        ("user,item\na,x\n", {"user": 1, "item": 2}, {"ax": None}, ""),
        ("user,item,0\na,x,7\n", {"implicit": True}, {"ax": None}, "not used: '0'"),
        ("rating,title,user_id,parent_asin\n5,Fine,a,x\n", {}, {"ax": 5}, "_asin' is the item"),
        ("customer_id,name,StockCode\na,Al,x\n", {}, {"ax": None}, "not used: 'name'"),
        ("user,item,review_stars,views\na,x,5,0\nb,y,1,9\n", {}, {"ax": 5, "by": 1}, "rated 4"),
        ("a x 4,5\nb y 3,0\n", {"separator": "space"}, {"ax": 4.5, "by": 3}, ""),
        ("\ufeffa,x\na,y\n", {"encoding": "utf-8"}, {"ax": None, "ay": None}, "1 users"),
        ("5,x,a\n2,1,b\n", {"user": 3, "item": 2, "rating": 1}, {"ax": 5, "b1": 2}, "no header"),
        ("1:\n7,3,2005-09-06\n\n2:\n7,5,2005-05-13\n", {}, {"71": 3, "72": 5}, "rated 4"),
        (
            "a x y z\nb\n\nc x\n",
            {"adjacency": True},
            dict.fromkeys(["ax", "ay", "az", "cx"]),
            "no item: 1",
        ),
        ('a\t"Weird Al" Y\t5\nb\ty\t4\n', {}, {'a"Weird Al" Y': 5, "by": 4}, ""),
        ("a,x|y|z\nb,u|v|w\n", {"separator": ","}, {"ax|y|z": None, "bu|v|w": None}, ""),
        ("a,x y\nb,x\xa0y\n", {}, {"ax y": None, "bx\xa0y": None}, "Unicode form: 1"),
        ("a,x,1\nu,i,5\n", {}, {"ax": 1, "ui": 5}, "no header"),
        ("u,x\nu,y\n", {}, {"ux": None, "uy": None}, "no header"),
        ("user,item,plays\na,x,13\xa0883\n", {"liked_from": 9}, {"ax": 13883}, "a count"),
        ("Łódź,x,5\n".encode("cp1250"), {"encoding": "cp1250"}, {"Łódźx": 5}, ""),
    ],
)
def test_values_and_options_have_their_stated_meaning(read, content, options, expected, said):
    data = read(content, **options)
    assert {user + item: value for (user, item), value in links(data).items()} == expected
    assert said in repr(data)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("user,item\n", {}, "no ratings"),
        ("a\nb\n", {}, "no columns"),
        (lines() + "\nb,y\n", {}, "line 7: expected 3 fields but found 2"),
        (lines() + "b,Fly, The,4\n", {}, "line 6: expected 3 fields but found 4"),
        (lines() + "b,y,n/a\nc,y,\n", {}, r"line 6 \(and 1 more\): the rating 'n/a'"),
        (lines() + "b,y,inf\n", {}, "line 6: the rating 'inf'"),
        (lines() + "b,,2.5\n", {}, "line 6: the item is missing"),
        (lines() + 'b,"y,4\nc,z,5\n', {}, "line 6 has a stray or unclosed quote"),
        (lines() + 'b,"y,4\nc,z",5\n', {}, "line 6: .* line break"),
        ('user,item,rating,text\na,x,5,"two\nlines"\nb,y,?,z\n', {}, "line 4: the rating"),
        ("user,item\na,x\nuser,item\nb,y\n", {}, "line 3: the header is repeated"),
        ("a,x,7\nb,y,10\n", {}, "7 to 10.*--liked-from.*--implicit"),
        ("a,x,0\nb,y,1\n", {}, "0 to 1.*--liked-from"),
        ("a,x,-1\nb,y,5\n", {}, "-1 to 5.*--liked-from"),
        ("a;x;1,234\nb;y;5\n", {}, "line 1: the rating '1,234'"),
        ("user,item,plays\na,x,-2\n", {}, "line 2: the count -2 is negative"),
        ("user,item,plays\na,x,0\n", {}, "no links"),
        ("a,x,881250949,4\nb,y,881250950,5\n", {}, "column 4 may hold ratings"),
        ("a,x,881250949\n", {"rating": 3, "liked_from": 4}, "holds times"),
        ("wer,was,note\na,x,5\n", {}, "which column holds the user.*'wer'"),
        ("user,artist_id,track_id\na,x,y\n", {}, "which column holds the item"),
        ("item_no,customer_id,product_id\n1,a,x\n", {}, "which column holds the item"),
        ("user,item,note\na,x,5\nb,y,1\n", {}, "'note' may hold ratings.*--implicit"),
        ("user,item,views,critic_score\na,x,0,80\n", {}, "'critic_score' may hold ratings"),
        ("0,5,0,0,3,0,0,1,0\n4,0,0,2,0,0,0,0,5\n", {}, "9 columns and no header"),
        ("a\t2009-05-04T23:08:57Z\tx\n", {"implicit": True}, "holds dates.*--item-column"),
        ("1 10 4,5\n1 11 3,0\n2 10 5,0\n2 12 3,5\n", {}, "decimal comma.*--separator"),
        (pd.DataFrame({"user": [b"\xff"], "item": [1]}).to_parquet(), {}, "cannot decode"),
        (lines(), {"rating": "stars"}, "no column 'stars'"),
        (lines(), {"user": "item"}, "which column holds the item"),
        (lines(), {"liked_from": 6}, "nothing is liked"),
        (lines(), {"liked_from": float("nan")}, "must be a number"),
        (lines(), {"liked_from": 3, "implicit": True}, "not both"),
        ("a,x\n", {"liked_from": 3}, "no ratings for --liked-from"),
        (lines(), {"encoding": "klingon"}, "unknown encoding"),
        (lines(), {"encoding": "ascii"}, "cannot decode"),
        ("0 1 2 7\n1 4\n2 5 6\n", {}, "--adjacency"),
        (VARIANTS["gzip"][:-9], {}, "cannot read"),
        (workbook(May=ROWS, June=ROWS), {}, "workbook holds.*May"),
        ("user,item,date\na,x,2020-01-02\n", {"date_order": "myd"}, "must be one of"),
        (lines(), {"header_line": 900}, "--header-line must"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 5\n", {}, "cannot read"),
        (zipped({"a.csv": "", "b.csv": ""}), {}, "zip holds"),
        (zipped({"[Content_Types].xml": ""}), {}, "cannot read"),
        (bytes(range(256)), {}, "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_is_broken_or_ambiguous_is_refused_with_its_cause(read, content, options, message):
    with pytest.raises(nl.NichelibError, match=f"mine.csv: .*{message}"):
        read(content, **options)


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1252", "Amélie"),
        ("cp1252", "Größe"),
        ("cp1252", "Zoë 8"),
        ("cp1252", "café-01"),
        ("cp1252", "£5 gift"),
        ("cp1251", "Солярис"),
        ("cp932", "七人の侍"),
        ("gb18030", "霸王别姬"),
        ("cp949", "기생충"),
        ("utf-16-le", "Amélie"),
        ("utf-8", "Amélie"),
    ],
)
def test_one_foreign_id_among_many_numbers_comes_back(read, encoding, title):
    rows = [[str(at), str(at * 7 % 500), "4"] for at in range(2000)]
    assert read(lines(rows=[*rows, ["1", title, "5"]]).encode(encoding)).items[-1] == title


@pytest.mark.parametrize("step", [1, -1])
def test_a_quoted_id_comes_back_wherever_its_row_is(read, step):
    frame = pd.DataFrame({"user": range(300), "item": ["a"] * 299 + ['"Weird Al" Y']})
    assert read(frame[::step].to_csv(sep="\t", index=False)).items.tolist() == ['"Weird Al" Y', "a"]


def test_a_file_too_large_for_memory_is_refused(read, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=4000))
    with pytest.raises(nl.errors.TooLarge, match="free memory"):
        read(gzip.compress(b"a,x\n" * 1000))
    with pytest.raises(nl.errors.TooLarge, match="free memory"):
        read(zipped({"[Content_Types].xml": "x" * 5000}))


def test_a_frame_keeps_its_ids_and_parquet_gives_text(read):
    frame = pd.DataFrame({"Item": [10, 9], "userId": [2, 1], "score": [5, 1]})
    for table in (
        frame,
        frame.set_index(["userId", "Item"]),
        frame.convert_dtypes(dtype_backend="pyarrow"),
        frame.astype({"userId": "category"}),
        unnamed := pd.DataFrame([[2, 10, 5], [1, 9, 1]]),
    ):
        assert links(nl.load(table)) == {(1, 9): 1, (2, 10): 5}
    assert links(nl.load(unnamed, user=2, item=1, rating=3)) == {(9, 1): 1, (10, 2): 5}
    for kind in (object, "string", "string[pyarrow]", "category", pd.ArrowDtype(pa.string())):
        with pytest.raises(nl.NichelibError, match="row 1 .*: the user is missing"):
            nl.load(frame.assign(userId=pd.Series(["", None], dtype=kind)))
    assert links(read(frame.to_parquet())) == {("1", "9"): 1, ("2", "10"): 5}
    with pytest.raises(nl.NichelibError, match="row 2: the user is missing"):
        nl.load(frame.assign(userId=[1, None]))


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array, sparse.csc_array])
def test_a_matrix_keeps_its_shape_and_is_left_alone(kind):
    places = np.array([[0, 2, 2], [3, 0, 1]], np.int64)
    matrix = kind(([5.0, 2.0, 0.0], tuple(places)), shape=(4, 5))
    data = nl.load(matrix)
    assert (data.shape, links(data)) == ((4, 5), {(0, 3): 5, (2, 0): 2})
    assert matrix.nnz == 3 and matrix.data.flags.writeable
    assert nl.load(matrix > 0).liked_from is None


@pytest.mark.parametrize("source", ["ml-2m", [1, 2], np.eye(2), Path(__file__).parent])
def test_other_sources_are_refused(source):
    with pytest.raises(nl.NichelibError):
        nl.load(source)


@pytest.mark.parametrize(
    ("name", "size", "liked_from"),
    [
        ("formats/ml-latest-small.csv", (671, 9066, 100_004), 4),
        ("formats/lastfm.dat", (1892, 17_632, 92_834), None),
        ("formats/netflix-blocks.txt", (228, 7, 252), 4),
        ("ml-100k/u.data", (943, 1682, 100_000), 4),
    ],
)
def test_real_files_have_their_published_sizes(name, size, liked_from):
    path = Path(os.environ.get("NICHELIB_DATA", "")) / name
    if not path.is_file():
        pytest.skip(f"{name} is not in NICHELIB_DATA")
    data = nl.load(path)
    assert (*data.shape, data.n_links, data.liked_from) == (*size, liked_from)


def test_coat_read_as_a_wide_file_is_the_named_set(real):
    data = real("coat")
    assert (
        nl.load(SOURCES["coat"].find() / "train.ascii", wide=True).fingerprint == data.fingerprint
    )


def test_matrix_market_gives_the_numbers_in_the_file_as_ids(read):
    head = "%%MatrixMarket matrix coordinate {} general\n% a remark\n9 9 2\n"
    assert links(read(head.format("real") + "1 7 5\n2 3 1\n")) == {("1", "7"): 5, ("2", "3"): 1}
    assert links(read(head.format("pattern") + "1 7\n2 3\n")) == {
        ("1", "7"): None,
        ("2", "3"): None,
    }


def test_a_workbook_keeps_whole_numbers_whole_and_its_dates(read):
    days = pd.to_datetime(["2024-02-01", "2024-03-01"])
    data = read(
        workbook(One=[["user", "item", "day"], [1, 9780140449136, days[0]], [2, 7, days[1]]])
    )
    assert data.to_frame().values.tolist() == [["1", "9780140449136", days[0]], ["2", "7", days[1]]]


def test_backslashes_before_quotes_are_escapes_only_where_csv_forbids_them(read):
    crossing = '"User-ID";"ISBN";"Book-Rating"\n"1";"034545104X";"0"\n"2";"\\"0000000002\\"";"7"\n'
    assert read(crossing, liked_from=7).items.tolist() == ['"0000000002"', "034545104X"]
    items = ["C:\\a b,\\", 'a\\"b']
    assert read(pd.DataFrame({"item": items, "user": "u"}).to_csv()).items.tolist() == items


def test_the_summary_shows_a_user_and_an_item_and_how_to_swap_them(read):
    amazon = "B0000AAAA1,A1XXXXXXXXXXX1,5.0,1005177600\n"
    assert "user 'B0000AAAA1' has item 'A1XXXXXXXXXXX1'" in repr(read(amazon))
    assert "--user-column 2 --item-column 1" in repr(read(amazon))
    assert links(read(amazon, user=2, item=1)) == {("A1XXXXXXXXXXX1", "B0000AAAA1"): 5}


def test_the_rule_for_liked_and_the_times_survive_a_frame():
    data = nl.Ratings.from_links([1, 1, 2], list("aba"), [3, 5, 4], [1.5e9, 7, 9.25], liked_from=5)
    for again in (nl.load(data), nl.load(data.to_frame()), nl.load(data.to_frame()[::-1].copy())):
        assert (again.liked_from, again.times.tolist()) == (5, [1.5e9, 7, 9.25])
    with pytest.raises(nl.NichelibError, match="6 to 10"):
        nl.load(data.to_frame().assign(rating=[6, 10, 8]))
    assert (
        nl.load(data, implicit=True).times is not None and nl.load(data, time="none").times is None
    )


def test_a_few_ratings_can_be_read_without_judging_their_scale():
    frame = pd.DataFrame({"user": "new", "item": ["a", "b"]})
    assert unjudged(frame).liked_from is None
    for values in ([1, 1], [0, 9]):
        assert unjudged(frame.assign(rating=values)).matrix.data.tolist() == values
