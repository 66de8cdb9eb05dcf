"""Excel workbooks and DataFrames give what the same cells in a CSV file give."""

from datetime import date
from fractions import Fraction

import pandas as pd
import pytest
from openpyxl import Workbook

from exact import (
    CredalSet,
    InputError,
    LimitError,
    Model,
    Space,
    check_file,
    from_floats,
    gamma_maximin,
    read_assessments,
    read_gambles,
    read_sequence,
)

space = Space(["sun", "fog", "rain"])
sun, fog, rain = (space.event([outcome]) for outcome in space)
BETS = [["Our bets"], [], ["name", "rain", "Sun", "fog"], ["picnic", -1, 2.125, "1/3"], [2026, 1250, 0.1, "25%"]]


def saved(folder, *, merged=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def test_each_reader_finds_its_sheet(tmp_path):
    forecast = [["event", "given", "lower"], ["fog", "fog or rain", 0.25], ["rain", None, 0.5]]
    path = saved(
        tmp_path,
        Notes=[["see the others"]],
        Bets=BETS,
        Days=[["day"], ["fog"], ["sun"]],
        Forecast=forecast,
        merged="B2:B3",
    )
    assert read_gambles(path, space) == {"picnic": ["17/8", "1/3", -1], "2026": ["1/10", "1/4", 1250]}
    assert list(read_sequence(path, space, "day")) == ["fog", "sun"]
    assert Model(space, read_assessments(path, space, sheet="forecast")).lower(rain, given=~sun) == "1/2"
    with pytest.raises(InputError, match="'Bets', 'Forecast' could each be meant"):
        read_assessments(path, space)
    with pytest.raises(InputError, match="Did you mean 'Bets'"):
        read_gambles(path, space, sheet="Bet")


def test_a_claim_file_reads_a_workbook(tmp_path):
    saved(tmp_path, Sheet=[["outcome", "lower", "upper"], ["sun", 0.4, None], ["fog", 0.1, 0.2]])
    text = 'outcomes sun, fog, rain\nassume read_assessments("book.xlsx")\nclaim upper(rain) = 1/2'
    (tmp_path / "a.claims").write_text(text)
    assert [claim.status for claim in check_file(tmp_path / "a.claims").claims] == ["holds"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (1 / 3, "may have rounded"),
        (0.333333333333333, "may have rounded"),
        ("=1/4", "no value was saved"),
        (date(2026, 1, 3), "is a date"),
        ("#DIV/0!", "not a number"),
        (True, "not a number"),
    ],
)
def test_a_cell_that_is_no_exact_number_is_named(tmp_path, cell, cause):
    with pytest.raises(InputError, match=f"book.xlsx:2: cell B2: .*{cause}"):
        read_assessments(saved(tmp_path, Sheet=[["event", "lower", "upper"], ["sun", cell, 1]]), space)


def test_files_that_are_no_workbook(tmp_path):
    (tmp_path / "text.xlsx").write_text("event,lower\nsun,0")
    for name, cause in [("text.xlsx", "not an .xlsx workbook"), ("lost.xlsx", "No such file"), ("a.xls", "save")]:
        with pytest.raises(InputError, match=cause):
            read_assessments(tmp_path / name, space)
    book = Workbook()
    book.active["XFD1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(LimitError):
        read_gambles(tmp_path / "far.xlsx", space)


def test_assessments_in_a_frame():
    by_index = pd.DataFrame({"upper": [0.2, None], "lower": [0.1, 0.405]}, index=["fog", "sun"])
    by_column = pd.DataFrame({"event": [["fog"], "sun"], "lower": [Fraction(1, 10), "40.5%"]})
    for table in (from_floats(by_index), by_column):
        assert Model(space, table).upper(rain) == CredalSet(space, table).upper(rain) == "0.495"
    with pytest.raises(InputError, match=r"row fog, column lower: the float 0\.1 .*from_floats"):
        Model(space, by_index)


def test_options_and_points_in_a_frame():
    counts = pd.DataFrame({"rain": [2, 0], "fog": [1, 1], "sun": [1, 3]})
    credal_set = CredalSet(space, counts, normalize=True)
    options = pd.DataFrame({"rain": [-8, 1], "sun": [4, 0], "fog": [0, 0]}, index=["picnic", "film"])
    assert credal_set.lower_many(options) == [-3, 0]
    assert list(gamma_maximin(credal_set, options)) == ["film"]
    assert read_gambles(options, space) == {"picnic": [4, 0, -8], "film": [0, 0, 1]}
    with pytest.raises(InputError, match="film stands twice"):
        gamma_maximin(credal_set, options.rename(index={"picnic": "film"}))
    with pytest.raises(InputError, match="normalize=True"):
        CredalSet(space, counts)
