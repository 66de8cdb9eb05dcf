"""Files as people save them, and lines as a machine might mangle them."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import ClaimFileError, InputError, check_file, check_text, names_of
from tests.language.support import ABC, statuses

CLEAN = """outcomes rain, dry
model m:
    assume 1/4 <= P(rain) <= 1/2
claim m.lower(rain - dry) >= -1/2 and m.upper(rain) != 1
claim "No # comment": m.upper(2*rain) = 2   # a comment
"""
SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace("    ", "\t").replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").rstrip(),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "upper case": str.upper,
    "signs": lambda text: text.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠").replace("-", "−"),
    "quotes": lambda text: text.replace('"No', "“No").replace('":', "”:"),
    "names": lambda text: text.replace("rain", "बारिश").replace("dry", "se\u0301c", 1).replace("dry", "s\u00e9c"),
    "primes": lambda text: text.replace("dry", "rain'"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_saved_file_reads_like_the_clean_one(save, tmp_path):
    (path := tmp_path / "saved.claims").write_bytes(save(CLEAN).encode())
    claims = check_file(path).claims
    assert [(claim.line, claim.status) for claim in claims] == [(4, "holds"), (5, "refuted")]
    assert claims[1].label.casefold().split() == ["no", "#", "comment"]


def test_a_line_goes_on_inside_brackets_and_after_a_comma():
    [claim] = check_text("outcomes a,  # first\n\n  b\n\nclaim lower([1,  # on a\n  2]) = 1").claims
    assert (claim.line, claim.status) == (5, "holds")


def test_commas_without_spaces_separate_where_they_all_do():
    assert statuses("outcomes 1,2,3\nclaim lower([0,3,-3] | {1,2}) = 0") == ["holds"]


def test_another_encoding_is_named(tmp_path):
    (path := tmp_path / "wide.claims").write_text(CLEAN, encoding="utf-16")
    with pytest.raises(InputError, match="Save the file as UTF-8"):
        check_file(path)


@pytest.mark.parametrize("opening", ["(", "abs(", "-(", "(0 + 1*"])
def test_nesting_up_to_the_limit_is_read(opening):
    assert statuses(f"claim {opening * 200}1{')' * 200} = 1") == ["holds"]


def test_long_sums_and_long_numbers():
    text = ABC + "let v = upper(a)\nclaim " + " + ".join(["v"] * 3000) + " = 3000\nshow upper(a * 10^99999)"
    assert statuses(text) == ["holds"]
    assert check_text(text).results[1].reason == "1" + "0" * 99999


def test_names_come_as_python_values(tmp_path):
    (path := tmp_path / "f.claims").write_text(
        "variable X[1..2] in {h, t}, n in 1..2\nassume P(X[1] = h) >= 1/4\nlet v = lower(X[1] = h)\nclaim 1/0 = 1"
    )
    names = names_of(path)
    assert names["v"] == names["model"].lower(names["X"][1]["h"]) == Fraction(1, 4)
    assert (names["n"].max(), len(names["space"])) == (2, 8)


def _expressions(inner):
    signs = st.sampled_from(["+", "-", "*", "/"])
    return st.tuples(inner, signs, inner).map(" ".join) | inner.map("({})".format) | inner.map("-{}".format)


@given(st.recursive(st.sampled_from(["1", "2", "3", "7"]), _expressions, max_leaves=8))
def test_arithmetic_agrees_with_python(written):
    try:
        value = eval("".join(f"Fraction({sign})" if sign.isdigit() else sign for sign in written))
    except ZeroDivisionError:
        with pytest.raises(ClaimFileError, match="division by zero"):
            check_text(f"claim {written} = 0")
    else:
        traced = written.replace("1", "upper(a)")
        assert statuses(f"{ABC}claim {written} = {value}\nclaim {traced} = {value}") == ["holds", "holds"]


PIECES = "a b c f X[1] h 0 1 2.5 lower upper P desirable coherent model sum min size ( ) ( ) [ ] { } , : | . .. -> "
PIECES += '+ - * / ^ = != <= > ~ in not and or for if given implies "text"'


@settings(max_examples=300)
@given(st.sampled_from(["claim", "assume", "let g =", "show"]), st.lists(st.sampled_from(PIECES.split()), max_size=9))
def test_any_line_gets_a_verdict_or_a_plain_error(keyword, pieces):
    try:
        report = check_text(f"{ABC}let f = 2*a\n{keyword} {' '.join(pieces)}\nclaim coherent")
    except ClaimFileError as error:
        assert error.line == 3
    else:
        assert all(result.reason for result in report.results)
