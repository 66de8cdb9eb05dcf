from fractions import Fraction

import pytest

from exact import InputError, Model, P, Space, desirable, read_assessments, read_gambles, read_sequence

space = Space(["sun", "fog", "rain"])
sun, fog, rain = (space.event([outcome]) for outcome in space)
CLEAN = "name,sun,fog,rain\npicnic,2.5,1/3,-1\nfilm,0.25,0,1250\n"
GAMBLES = {"picnic": space.gamble(["5/2", "1/3", -1]), "film": space.gamble(["1/4", 0, 1250])}


def saved(folder, content):
    (folder / "table.csv").write_bytes(content.encode())
    return folder / "table.csv"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "Bets, 2026\n;;;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Our bets; draft,,,\n" + CLEAN.replace("\n", ",,\n") + ",,,\n",
        ',RAIN, Sun ,fog\npicnic,−1,250%,1/3\n"film","1,250.00",25 %,0\n',
        "sun,fog,rain,Name\n2.5,1/3,-1,picnic\n.25,0,1.25E+03,film",
        CLEAN.replace(",", ", "),
        CLEAN.replace("rain", "rain,Notes").replace("-1", "-1,from the forecast"),
    ],
)
def test_files_as_spreadsheets_save_them(tmp_path, content):
    assert read_gambles(saved(tmp_path, content), space) == GAMBLES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *(
            (CLEAN.replace("1/3", date), ":2: cell C2: .* is a date")
            for date in ("01-Mar", "3-Jan", "Jan-03", "1/3/2027", "01.03.2027", "2027-01-03", "01. Mrz", "01/03")
        ),
        (CLEAN.replace("1/3", ""), "C2: the cell is empty"),
        (CLEAN.replace("1/3", "#DIV/0!"), "C2: .* not a number"),
        (CLEAN.replace("1/3", "1 1/3"), "C2: .* not a number"),
        (CLEAN.replace("2.5", "2,5"), "E2: .* decimal comma"),
        (CLEAN.replace("1250", '"1,250"'), "D3: '1,250' could be 1250 or 1.250"),
        ("name;sun;fog;rain\nx;1.250;0;0,5\n", "B2: '1.250' could be"),
        (CLEAN + "Total,2.75,1/3,1249", "A4: .* sum of the rows"),
        (CLEAN.replace("film", "picnic"), ":3: .* used twice"),
        (CLEAN.replace("rain", "rian"), "D1: .* Did you mean 'rain'"),
        (CLEAN.replace("rain", "fog"), "stands twice"),
        (CLEAN.replace(",rain", ""), "no column for rain"),
        ("name,sun,fog,rain\n", "no row below"),
        ("", "no row has the headings"),
    ],
)
def test_errors_name_the_cell_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_gambles(saved(tmp_path, content), space)


def test_other_cells_settle_the_decimal_mark(tmp_path):
    for content in ("name;sun;fog;rain\nx;1,250;0;0", "name\tsun\tfog\train\nx\t1.250\t0.0\t0"):
        assert read_gambles(saved(tmp_path, content), space)["x"]["sun"] == Fraction(5, 4)


def test_every_kind_of_assessment(tmp_path):
    content = (
        "Forecast\nsun;fog;rain;Event;Given;Lower;Upper;Desirable\n"
        ";;;sun;;20%;0,5\n;;;{fog};Fog or rain;1/4\n3;0;-1;;;;;yes\n1;2;0;;sun, fog;;1,75;no\n"
    )
    written = [P(sun).between("1/5", "1/2"), P(fog, ~sun) >= "1/4", desirable([3, 0, -1]), P([1, 2, 0], ~rain) <= "7/4"]
    assert Model(space, read_assessments(saved(tmp_path, content), space)) == Model(space, written)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("event,lower\nsnow,0.1", "A2: 'snow' is not an outcome"),
        ("event,lower\nsun,", "assesses nothing"),
        ("event,lower,uper\nsun,0,1", "C1: 'uper'"),
        ("event,lower,sun,fog,rain\nsun,0.1,1,0,0", "both an event and values"),
        ("event,desirable\nsun,maybe", "yes or no"),
    ],
)
def test_bad_assessments(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_assessments(saved(tmp_path, content), space)


@pytest.mark.parametrize(
    "content",
    [
        "event,lower,source\nsun,0.4,Smith 2020; Jones 2021\nfog,0.1,Smith 2020; Lee 2019\n",
        "event,lower,source\nsun,0.4,Smith\t2020\nfog,0.1,Lee\t2019\n",
        "Forecast, Monday\nBy Smith, Jones, Lee\nevent;lower;note\nsun;0,4;wet, then dry\nfog;0,1;a, b\n",
        "a; b\nc; d\ne; f\ng; h\ni; j\nk; l\nm; n\nevent,lower\nsun,0.4\nfog,0.1\n",
    ],
)
def test_a_separator_in_a_note_or_a_title_is_text(tmp_path, content):
    assert Model(space, read_assessments(saved(tmp_path, content), space)).lower_many([sun, fog]) == ["2/5", "1/10"]


@pytest.mark.parametrize("column", ["sky", 1])
def test_a_separator_in_a_note_beside_observations_is_text(tmp_path, column):
    content = "sky,note\n" * (column == "sky") + "sun,dry; warm\nfog,damp; cold\n"
    assert list(read_sequence(saved(tmp_path, content), space, column)) == ["sun", "fog"]
