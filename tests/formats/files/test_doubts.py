"""A file that has two readings is refused, and its neighbours with one reading give that one."""

from fractions import Fraction

import pandas as pd
import pytest
from openpyxl import Workbook

from exact import (
    InputError,
    Model,
    Space,
    check_file,
    from_floats,
    read_assessments,
    read_credal_set,
    read_gambles,
    read_sequence,
)

COIN, ABC, DIE = Space("ht"), Space("abc"), Space([1, 2, 3])
HALVES = Space([0, "x", Fraction(1, 2), 5])


@pytest.fixture
def saved(tmp_path):
    def save(content, suffix="csv", change=lambda sheet: None):
        path = tmp_path / f"data.{suffix}"
        if suffix == "xlsx":
            book = Workbook()
            for line in content.split("\n"):
                book.active.append([cell or None for cell in line.split(",")])
            change(book.active)
            book.save(path)
        else:
            path.write_bytes(content.encode())
        return path

    return save


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize(
    ("content", "column", "line"),
    [
        ("h\n\nt\nt", None, 2),
        ("h\n\nt", 1, 2),
        ("toss\nh\n\nt", "toss", 3),
        ("toss\nh\nt\n \nt", None, 4),
        ("toss\n\nh\nt", "toss", 2),
        ("Tosses of May\n\ntoss\n\nh\nt", None, 4),
        ("h\n\nt\n\n\n\nt\n\nh", None, 4),
        ("h\nt\n\nh\nt\n\nh\nt", None, 3),
        (",h\n,\n,t\n,t", None, 2),
        ("toss,note\nh,late\n,\nt,\nt,", "toss", 3),
    ],
)
def test_an_empty_cell_in_one_column_is_not_skipped(saved, suffix, content, column, line):
    with pytest.raises(InputError, match=f":{line}: this empty row could be a missing outcome"):
        read_sequence(saved(content, suffix), COIN, column)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "txt"])
@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("\n\nh\nt\nt\n\n\n", None),
        ("h\n\nt\n\nt\n", None),
        ("toss\n\nh\n\nt\n\nt\n", "toss"),
        ("toss\nh\n\nt\n\nt\n", None),
        ("Tosses of May\n\nh\nt\nt", None),
        ("Monday\n\ntoss\nh\nt\nt", None),
        ("Tosses\n\nhtt", None),
        ("n,toss\n\n1,h\n\n2,t\n3,t\n\n4", "toss"),
    ],
)
def test_empty_rows_that_people_leave(saved, suffix, content, column):
    assert list(read_sequence(saved(content, suffix), COIN, column)) == ["h", "t", "t"]


@pytest.mark.parametrize(
    ("content", "suffix", "column"),
    [
        ("h\n\n\nt\nt\n", "txt", None),
        ("toss\n\nh\nt\n\nt\n", "dat", "toss"),
        ("h\r\r\nt\r\r\nt\r\r\n", "csv", None),  # Python's csv module on Windows
        ('toss,note\nh,"two\nlines"\nt\nt\n\n', "csv", "toss"),
        ('toss\nh\nt\nt\n""\n', "csv", "toss"),
    ],
)
def test_breaks_in_text(saved, content, suffix, column):
    assert list(read_sequence(saved(content, suffix), COIN, column)) == ["h", "t", "t"]


@pytest.mark.parametrize(
    ("content", "space", "column", "cause"),
    [
        ('toss\n""\nh\nt\n', COIN, "toss", ":2: the outcome is missing"),
        ('""\nh\nt\n', COIN, None, ":1: the outcome is missing"),
        ('1.0\n""\n2.0\n', DIE, None, ":2: the outcome is missing"),
        ('n,toss,note\n1,h,"\n2,t,"\n3,t,\n', COIN, "toss", ":2: a quote opens here.* line 3"),
        ("size\n0\n0,50\n", HALVES, "size", "A3: '0,50' could be two cells"),
        ("size,note\n0,5\n", HALVES, "size", "A2: '0,5' could be two cells"),
        ("weight,die,note\n7,2,3\n", DIE, "die", "A2: '7,2' could be two cells"),
        ("n,day,die\n1,Mon,1\n,Grand total,1\n", DIE, "die", "C3: .* summary"),
    ],
)
def test_doubtful_observations(saved, content, space, column, cause):
    with pytest.raises(InputError, match=cause):
        read_sequence(saved(content, "txt"), space, column)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("event,lower,upper\na,0,25", "B2: '0,25' could be two cells.* '0.25'"),
        ("event,upper,lower\na,0,1", "B2: '0,1' could be two cells"),
        ("event,lower,upper\na,0,01", "B2: '0,01'"),
        ("event,lower,upper\na,1,0", "B2: '1,0'"),
        ("event,lower,upper\na,12,5%", "B2: '12,5%'"),
        ("event,lower,note\nb,0.5,dry\na,0,25", "B3: '0,25'"),
        ("event,lower,upper,note\na,,0,25", "C2: '0,25'"),
        ("event,lower,upper,note,source\na,0,1,0,5", "B2: '0,1'"),
        ("event,lower,desirable\na,0,1", "B2: '0,1'"),
        ("a,b,c,lower,upper\n0,1,3,1,5", "D2: '1,5'"),
        ("a,b,c,lower,note\n2,5,1,3,1/2", "A2: '2,5'"),
        ("event;upper\na;40", "B2: 40 is no probability"),
        ("lowr,upper,event\n0,1/2,a", "A1: .*'lowr' could hold names.* 'lower'"),
        ("min,upper,event\n0.1,1/2,a", "A1: .*'min' could hold names.* 'lower'"),
        ("# lower,upper,a,b,c\n0,1,1,2,3", "A1: .*'# lower' could hold names"),
        ("a,0.1,0.2\nevent,lower,upper\nb,0.1,0.2", ":1: this could be a row of the table"),
        ("name,event,lower\n# old,a,0.1\nnew,a,0.2", "A2: the # could"),
        ('event,lower,note\na,0.1,"\nb,0.2,"\nc,0.3,', ":2: a quote opens here.* line 3"),
        ('event,lower,note\na,0.1,"unsure\nb,0.2,', ":2: a quote opens here"),
        ("name;a;b;c;lower;source\nf;1.250;0;0;1;3.2", "B2: '1.250' could be"),
    ],
)
def test_doubtful_assessments(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_assessments(saved(content), ABC)


@pytest.mark.parametrize(
    ("content", "bounds"),
    [
        ("event,lower,upper\na,0,1", [0, 1]),
        ("event,lower,upper\na,0,25%", [0, "1/4"]),
        ("event,lower,upper\na,1,1", [1, 1]),
        ("event,lower,upper\na,0,0", [0, 0]),
        ("a,b,c,lower,upper\n10,0,0,1,5", ["1/10", "1/2"]),
        ("a,b,c,lower,upper\n4,0,0,1, 5", ["1/4", 1]),
        ("a,b,c,lower,upper\n4,0,0,-100,100", [0, 1]),
        ("event,lower,source\nb,0.25,2019\na,0,2020", [0, "3/4"]),
        ('event,lower,source\na,0,"2020"', [0, 1]),
        ('event,lower,note\na,0.5,"see\nb, and c"', ["1/2", 1]),
        ('name,a,b,c,lower\n"two\nlines",1,0,0,0.5', ["1/2", 1]),
        ('"event";"lower"\n"a";"0,5"', ["1/2", 1]),
        ('id,note,event,lower\n1,"wet\nthen, dry",a,0.5', ["1/2", 1]),
        ("id,event,lower\n1,a,0.5\n2,b,0.25", ["1/2", "3/4"]),
        ("name,event,lower\n#1,a,0.5", ["1/2", 1]),
        ('"","event","given","lower","upper"\n"1","a",NA,0.5,NA\n"2","b",NA,0.25,1', ["1/2", "3/4"]),  # from R
        (",outcome,lower,upper\n0,a,0.5,\n1,b,0.25,", ["1/2", "3/4"]),  # from pandas
        ("event,lower\na,0.5\nEvent,Lower\nb,0.25\nb,0.25", ["1/2", "3/4"]),
    ],
)
def test_assessments_with_one_reading(saved, content, bounds):
    model, a = Model(ABC, read_assessments(saved(content), ABC)), ABC.event(["a"])
    assert [model.lower(a), model.upper(a)] == bounds


def test_bounds_that_cross_are_read_as_they_stand(saved):
    assert not Model(ABC, read_assessments(saved("event,lower,upper\na,0.5,0.25"), ABC)).avoids_sure_loss()


@pytest.mark.parametrize(
    ("content", "space", "cause"),
    [
        ("event;lower\n0,5;1/2", HALVES, "A2: '0,5' could be one outcome or two"),
        ("event,lower,upper\n2,1,0.5", DIE, "A2: '2,1' could be one event"),
        ("event,lower,given\n1,0,2", DIE, "B2: '0,2' could be two cells"),
    ],
)
def test_outcomes_that_are_numbers(saved, content, space, cause):
    with pytest.raises(InputError, match=cause):
        read_assessments(saved(content), space)


def test_rows_that_are_no_gambles(saved):
    top = "name,1,2,3\nf,4,0,0\n"
    assert read_gambles(saved(top + "name,1,2,3\ng,0,1,0"), DIE) == {"f": [4, 0, 0], "g": [0, 1, 0]}
    for row, cause in [("name,3,2,1\ng,0,1,0", "another order"), ("Average,4,0,0", "sum"), ("Total:,4,0,0", "sum")]:
        with pytest.raises(InputError, match=f":3: .*{cause}"):
            read_gambles(saved(top + row), DIE)


def test_the_index_of_a_frame():
    bets = pd.DataFrame({"name": ["f"], "a": [1], "b": [2], "c": [3]})
    assert read_gambles(bets, ABC) == {"f": [1, 2, 3]}
    table = pd.DataFrame({"name": ["first"], "given": ["a or b"], "event": ["a"], "lower": ["1/2"]})
    model, a = Model(ABC, table.set_index(["name", "given"])), ABC.event(["a"])
    assert [model.lower(a), model.lower(a, given=["a", "b"])] == [0, "1/2"]


def test_a_row_of_a_frame_keeps_its_labels():
    frame = pd.DataFrame({"c": [0.5], "b": [0.25], "a": [0.25]})
    row = from_floats(next(frame.itertuples(index=False)))
    with pytest.raises(InputError, match="the field c is not in the place"):
        ABC.measure(row)
    assert ABC.measure(row._asdict()) == ["1/4", "1/4", "1/2"]
    assert Space("cba").measure(row) == ["1/2", "1/4", "1/4"]


def test_a_comment_hides_no_statement(saved):
    with pytest.raises(InputError, match=r":2: .*line separator"):
        check_file(saved("outcomes a, b\n# Then:\u2028assume lower(a) >= 1/2\nclaim lower(a) = 0", "claims"))


def test_hidden_cells(saved):
    table, seen = "event,lower,upper\na,0.1,0.5\nb,0.2,0.5", "n,toss\n1,h\n2,t"

    def hide_row(sheet):
        sheet.row_dimensions[3].hidden = True

    def hide(first, last):
        return lambda sheet: sheet.column_dimensions.group(first, last, hidden=True)

    for change, cell in [(hide_row, "A3"), (hide("C", "D"), "C1")]:
        with pytest.raises(InputError, match=f"cell {cell}: the cell is hidden"):
            read_assessments(saved(table, "xlsx", change), ABC)
    with pytest.raises(InputError, match="cell B3: the cell is hidden"):
        read_sequence(saved(seen, "xlsx", hide_row), COIN, "toss")
    assert list(read_sequence(saved(seen, "xlsx", hide("A", "A")), COIN, "toss")) == ["h", "t"]


@pytest.mark.parametrize("top", ["", "V representation", "V–representation"])
def test_points_without_their_mark(saved, top):
    with pytest.raises(InputError, match="look like points"):
        read_credal_set(saved(f"{top}\nbegin\n2 3 rational\n1 1/4 3/4\n1 1/2 1/2\nend", "ext"), COIN)


@pytest.mark.parametrize("word", ["linearty", "linearity:", "linear", "equalities"])
def test_a_mistyped_linearity(saved, word):
    with pytest.raises(InputError, match=r":1: .*Did you mean 'linearity'"):
        read_credal_set(saved(f"{word} 1 1\nbegin\n1 3 rational\n-1/4 1 0\nend", "ine"), COIN)
