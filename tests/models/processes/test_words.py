"""Gambles on steps in claim files, where a word is about all their values or needs a function of them."""

import pytest

from exact import ExactError, check_text, verify
from tests.certificates import faultless

COINS = """outcomes h, t
measure p = [1/3, 2/3]
data coins = locally_imprecise({p, [2/3, 1/3]})
let heads(n) = count(h, X[1..n])
"""
DICE = "outcomes 1..3\ndata dice = iid([1/2, 1/3, 1/6])\n"


def checked(text):
    [claim] = check_text(text).claims
    faultless(claim.certificate)
    return claim


@pytest.mark.parametrize(
    "statement",
    [
        "min(heads(3)) = 0 and max(heads(3) - 2 * heads(1)) = 2",
        "coins.lower(heads(3) - min(heads(3))) = 1",
        "coins.lower(max(heads(k) for k in 1..1)) = 1/3",
        "everywhere(heads(3) >= heads(2)) and somewhere(heads(3) = 2) and not somewhere(heads(3) = 4)",
        "everywhere(h or t) and cases(h, 1, 2) = [1, 2]",
        "coins.lower(cases(X[1] = h, 3, heads(2))) = 1 + 2/9",
        "coins.lower(mod(heads(3), 2)) = (1 - 1/27) / 2",
        "iid(p).lower(ceil(heads(2) / 2)) = 5/9 and iid(p).lower(abs(heads(2) - 1)) = 5/9",
        "coins.lower(2^heads(3)) = (4/3)^3 and iid(p).lower(heads(1)^0) = 1",
        "coins.lower(1 / (1 + heads(1))) = 2/3",
        "iid(p).lower(heads(2) < sqrt(2)) = 8/9 and iid(p).lower(sqrt(2) < heads(2)) = 1/9",
        "iid(p).lower(X[1..2] = [h, t]) = 2/9 and iid(p).lower(X[1..2] != X[3..4]) = 1 - (5/9)^2",
        "iid(p).lower(X[1..2] in {(h, t), (t, h)}) = 4/9",
        "iid(p).lower(h in X[1..3]) = 1 - 8/27 and iid(p).lower(X[1] in X[2..3]) = 1 - 2/9",
    ],
)
def test_statements_about_coins(statement):
    assert checked(f"{COINS}claim {statement}").status == "holds"


@pytest.mark.parametrize(
    "statement",
    [
        "dice.lower(sum(X[1..3])) = 5",
        "dice.lower(max(X[1..2]) = 1) = 1/4 and dice.lower(max(X[2..2])) = 5/3",
        "dice.lower(all(x < 3 for x in X[2..3])) = 25/36",
        "max(X[1]) = 3 and min(X[1] - X[2]) = -2",
    ],
)
def test_statements_about_dice(statement):
    assert checked(f"{DICE}claim {statement}").status == "holds"


def test_an_event_that_is_not_sure_has_a_proof_and_a_counterexample():
    claim = checked(f"{COINS}claim everywhere(X[1..3] != [h, t, h])")
    assert (claim.status, verify(claim.certificate).uncovered) == ("refuted", ())
    assert "false for the outcomes h, t, h" in " ".join(claim.notes)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("X[1] = h", r"Write everywhere\("),
        ("everywhere(heads(2))", "values other than 0 and 1"),
        ("coins.lower(1 / heads(1)) = 1", "division by zero"),
        ("coins.lower(X[1..2] = [h]) = 1", "one side has 2"),
        ("coins.lower(X[1..2] = {h, t}) = 1", "a list of outcomes"),
        ("iid_envelope(segment(p, [1, 0])).lower(h) = 1", "this is a target"),
    ],
)
def test_refusals(statement, message):
    with pytest.raises(ExactError, match=message):
        check_text(f"{COINS}claim {statement}")
