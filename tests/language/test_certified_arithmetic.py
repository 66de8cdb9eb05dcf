"""The checker works out each operation itself."""

import pytest

from exact import verify
from tests.certificates import document, rejected
from tests.language.support import ABC, checked, statuses

SEVEN_HALVES = ABC + "let v = upper(7/2*a)\n"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("v + 1", "9/2"),
        ("v - 1", "5/2"),
        ("3*v", "21/2"),
        ("1/v", "2/7"),
        ("-v", "-7/2"),
        ("v^-2", "4/49"),
        ("abs(-v)", "7/2"),
        ("floor(v)", "3"),
        ("ceil(v)", "4"),
        ("min(v, 1, 9)", "1"),
        ("max(v, 1, 9)", "9"),
        ("sum(v, v, 1)", "8"),
        ("product(v, v, 4)", "49"),
        ("mod(v, 2)", "3/2"),
        ("factorial(2*v)", "5040"),
        ("binomial(2*v, 2)", "21"),
        ("binomial(2*v, 0)", "1"),
        ("binomial(2*v, -1)", "0"),
    ],
)
def test_an_operation(written, value):
    assert statuses(f"{SEVEN_HALVES}claim {written} = {value}\nclaim {written} = 11") == ["holds", "refuted"]


@pytest.mark.parametrize(
    ("relation", "truths"), [("<", "001"), ("<=", "011"), ("=", "010"), ("!=", "101"), (">=", "110"), (">", "100")]
)
def test_a_relation(relation, truths):
    found = statuses(f"{SEVEN_HALVES}for c in {{3, 7/2, 4}}:\n  claim v {relation} c")
    assert "".join(str(int(status == "holds")) for status in found) == truths


def test_a_listing_is_compared_with_a_set_in_any_order():
    text = ABC + "assume P(a) >= 1/2\nclaim vertices = {{[1/2, 0, 1/2], [1, 0, 0]{}}}"
    [right], [wrong] = checked(text.format(", [1/2, 1/2, 0]")), checked(text.format(""))
    assert (right.status, wrong.status) == ("holds", "refuted")
    assert "missing in {[1/2, 0, 1/2], [1, 0, 0]}: (a: 1/2, b: 1/2)" in wrong.reason
    assert verify(right.certificate)
    forged = document(right)
    next(term for term in forged["problem"]["terms"] if isinstance(term, list) and term[0] == "set").pop()
    assert rejected(forged, "do not show")
