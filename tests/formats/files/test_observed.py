import tracemalloc
from pathlib import Path

import pytest

from exact import InputError, LimitError, Space, check_file, periodic, read_sequence, write_sequence

COIN = Space(["h", "t"])


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(content, column=None, space=COIN):
    Path("seen.csv").write_bytes(content.encode())
    return list(read_sequence("seen.csv", space, column))


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("h\nt\nt\n", None),
        ("\ufeffH\r\n\r\n t \r\n\r\nT", None),
        ("h\rt\rt\r", None),
        ('"h",\n,\n"t",\n,\n"t",\n', None),
        (";h\n;t\n;t\n", None),
        ("h,t,t\n", None),
        ("h t t\n", None),
        ("HTT", None),
        ("toss\nh\nt\nt\n", "toss"),
        ("toss\nh\nt\nt\n", None),
        ('Monday, early\r\n\r\n"Toss 1"\r\nH\r\nt\r\n"t"', None),
        ('"Tosses of\n2 May"\nh\nt\nt\n', None),
        (";Tosses\n;h\n;t\n;t\n", None),
        ("Tosses\nhtt\n", None),
        ("Monday, early\n\nround;Toss ;note\n1;h;\n;;\n2;t;late, again\n3;t\n4;;none\n", "toss"),
        ("1\th\n2\tt\n3\tt\n", 2),
    ],
)
def test_files_as_people_save_them(content, column):
    assert read(content, column) == ["h", "t", "t"]


@pytest.mark.parametrize("top", ["Outcome", "# May", "Place: Oslo", "Rain report\n\nresults"])
def test_a_heading_above_words(top):
    assert read(f"{top}\nsun\nrain\n", space=Space(["sun", "rain"])) == ["sun", "rain"]


@pytest.mark.parametrize(
    ("outcomes", "tops"),
    [
        (["h", "t"], ["x", "NA", "#N/A", "null", "7", "hhtxhty", "maybe h"]),
        ([1, 2], ["7", "l", "NaN", "#DIV/0!", "1e5", "about 1"]),
        (["sun", "rain"], ["snow", "rian", "light rain", "#N/A", "sun rian sun", "rain:"]),
    ],
)
def test_what_could_be_an_outcome_is_no_heading(outcomes, tops):
    for top in tops:
        with pytest.raises(InputError, match=r"seen.csv:1: .*name the column"):
            read(f"{top}\n{outcomes[0]}\n{outcomes[1]}\n", space=Space(outcomes))


def test_numbers_are_read_by_value():
    assert read("face\n6\n01\n", space=Space(range(1, 7))) == [6, 1]
    assert read("n;face\n1;6,0\n2;01\n3;6.00\n", "face", Space(range(1, 7))) == [6, 1, 6]


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("h\n\nx\n", None, "seen.csv:3: cell A3: 'x' is not an outcome"),
        ("hh\nt\nt\n", None, "seen.csv:1: .*name the column"),
        ("h t x", None, "outcome 3 of the line"),
        ("round,toss\n1,h\n2,t\n", None, "seen.csv:2: .*several columns"),
        ("toss\nabsent\nh\nt\n", None, "seen.csv:2: cell A2: 'absent' is not an outcome"),
        ("heads\ntails\n", None, "seen.csv:1: cell A1: 'heads' is not an outcome"),
        ("toss\nh\ntotal\n", None, "seen.csv:3: cell A3: 'total' is not an outcome"),
        ("h,t\nt,h\n", None, "several columns"),
        ("h\nt,h\n", None, "seen.csv:2: .*another column"),
        ("n,toss\n1,h\n2,\n3,t\n", "toss", "cell B3: the outcome is missing"),
        ('toss\nh\n""\nt\n', "toss", "seen.csv:3: the outcome is missing"),
        ('h\r\n""\r\nt\r\n', None, "seen.csv:2: the outcome is missing"),
        ("n,toss\n1,h\ntotal,1\n", "toss", "cell B3: '1' is not an outcome"),
        ("n,toss\n1,h\n", "tos", "Did you mean 'toss'"),
        ("toss,Toss\nh,t\n", "toss", "two columns"),
        ("toss\n", "toss", "no outcomes"),
        ("\n\n", None, "no outcomes"),
        ("h\n", 0, "at least 1"),
    ],
)
def test_doubtful_files_name_the_place(content, column, message):
    with pytest.raises(InputError, match=message):
        read(content, column)


@pytest.mark.parametrize("outcomes", [["a,b", 'say "c"'], ["=1+1", "-x"], [-1, 1], ["x;y", "z"], list(COIN**2)])
def test_what_is_written_reads_back_and_is_no_formula(outcomes):
    s = Space(outcomes).sequence(outcomes) * 3
    for length in 1, None:
        write_sequence("out.csv", s, length)
        assert read_sequence("out.csv", s.space) == s.prefix(length or s.length)
    assert not any(line.startswith(("=", "-x")) for line in Path("out.csv").read_text().splitlines())


def test_measures_are_written_as_masses():
    write_sequence("out.csv", periodic(COIN.sequence([["1/3", "2/3"], "h"])), 3)
    assert Path("out.csv").read_text() == "h,t\n1/3,2/3\n1,0\n1/3,2/3\n"


def test_a_prefix_is_streamed():
    s = COIN.sequence("htt") * 10**100
    write_sequence("out.txt", s, 5000)
    tracemalloc.start()
    write_sequence("out.txt", s, 3_000_001)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000 and Path("out.txt").read_text() == "h\nt\nt\n" * 10**6 + "h\n"
    with pytest.raises(LimitError, match="Give a length"):
        write_sequence("out.txt", s)


def test_a_claim_file_reads_next_to_itself():
    Path("study").mkdir()
    Path("study/seen.csv").write_text("toss\nh\nt\nt\n")
    Path("study/a.claims").write_text('outcomes h, t\nclaim read_sequence("seen.csv", column: "toss").lowest(h) = 1/3')
    assert [claim.status for claim in check_file("study/a.claims").claims] == ["holds"]


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ('"x"\t"y"\n"1"\t3\t1\n"2"\t3\t1\n', "y", "more cells than there are headings"),  # from R's write.table
        ("weight,die\n2,3\n1,2,3\n", "die", "more cells than there are headings"),  # a decimal comma
        ("2\n3\n1\n3\n", "1", "no column has the heading '1'"),
    ],
)
def test_a_heading_is_not_matched_with_other_data(tmp_path, text, column, cause):
    (path := tmp_path / "dice.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_sequence(path, Space([1, 2, 3]), column)
