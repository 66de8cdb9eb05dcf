"""Roots, exponentials and logarithms, in claim files and as margins and windows."""

from fractions import Fraction as Q

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exact import ExactError, Space, check_text, walley_fine

HEAD = """outcomes h, t
data coin = iid([1/3, 2/3])
let lowest(c, ones, n) = interval_estimator({[0, 0], [1, 1]}, margin: c).estimate(ones, n)
"""


def checked(statement):
    [claim] = check_text(f"{HEAD}claim {statement}").claims
    return claim


@pytest.mark.parametrize(
    "statement",
    [
        "sqrt(9/4) = 3/2 and 8^(-2/3) = 1/4 and 0^(1/2) = 0 and 4^(1/4) = sqrt(2)",
        "sqrt(2) * sqrt(8) = 4 and sqrt(2) / -sqrt(18) = -1/3 and (-sqrt(2))^3 = -sqrt(8) and (-sqrt(2))^2 = 2",
        "sqrt(10^200 + 1) > 10^100 > sqrt(10^200 - 1) and floor(sqrt(10^200 - 1)) = 10^100 - 1",
        "floor(-sqrt(2)) = -2 and ceil(-sqrt(2)) = -1 and ceil(exp(-1000)) = 1 and abs(1 - sqrt(2)) ~ 0.4142",
        "exp(1) ~ 2.718281828459045 and log(2) ~ 0.693147180559945 and 2^sqrt(2) ~ 2.665144",
        "log(1) = 0 and exp(0) = 1 and log(exp(3)) = 3 and exp(log(3)) = 3 and log(3) - log(3) = 0",
        "log(3) / log(3) = 1 and 0 * log(3) = 0 and log(1/2)^3 ~ -0.333025 and 1 / log(2) ~ 1.442695",
        "log(4) = 2 * log(2) and log(6) - log(3) = log(2) and log(4) / log(2) = 2",
        "floor(log(4) / log(2)) = 2 and ceil(log(8) / log(2)) = 3",
        "max(sqrt(2), 7/5, log(4)) = sqrt(2) and min(sqrt(2), 7/5, log(4)) = log(4)",
        "sqrt(2) != 1.4142135623730950488016887242097 and 2^(1/1001) ~ 1.000693",
        "lowest(n -> log(n) / sqrt(n), 921, 10000) = [0, 0] and lowest(n -> log(n) / sqrt(n), 922, 10000) = [1, 0]",
        "lowest(n -> n^(-1/3), 99, 1000) = [0, 0] and lowest(n -> n^(-1/3), 100, 1000) = [1, 0]",
        "lowest(n -> sqrt(2 / n), 3, 8) = [0, 0] and lowest(n -> sqrt(2 / n), 4, 8) = [1, 0]",
        "walley_fine([h, h, t, t, t, h, t], h, window: n -> log(n)^2) = (2/5, 1/2)",
    ],
)
def test_true_statements(statement):
    assert checked(statement).status == "holds"


@given(st.fractions(0, 50, max_denominator=9), st.integers(1, 6), st.fractions(0, 4, max_denominator=6))
def test_a_root_compares_as_its_power_does(radicand, degree, number):
    sign = "<" if radicand < number**degree else ">" if radicand > number**degree else "="
    assert checked(f"({radicand})^(1/{degree}) {sign} {number}").status == "holds"


@pytest.mark.parametrize(
    "statement", ["exp(1) * exp(1) = exp(2)", "exp(1) * exp(1) != exp(2)", "floor(exp(1) * exp(1) / exp(2)) = 1"]
)
def test_a_tie_that_is_not_recognised_is_undecided(statement):
    assert checked(statement).status == "undecided"


@pytest.mark.parametrize(("relation", "status"), [("<", "holds"), (">=", "refuted")])
def test_the_certificate_proves_the_answer_and_its_comparison(relation, status):
    claim = checked(f"coin.lower(count(h, X[1..100]) = 100) {relation} exp(-109)")  # 100 log 3 is 109.86
    assert (claim.status, claim.checked, len(claim.certificate.proof["questions"])) == (status, True, 1)


@pytest.mark.parametrize(
    ("number", "message"),
    [
        ("sqrt(-1)", "negative"),
        ("log(0)", "positive number"),
        ("sqrt(2) / 0", "division by zero"),
        ("0^(-1/2)", "divides by zero"),
        ("sqrt(h)", "takes a number"),
        ("exp(exp(exp(10)))", "200,000"),
        ("2^(10^9 + 1/2)", "digits"),
        ("sum(log(k) for k in 1..1000)", "200 parts"),
        ("lowest(n -> log(n), 1, 1)", "at n = 1 it is 0"),
    ],
)
def test_refusals(number, message):
    with pytest.raises(ExactError, match=message):
        checked(f"{number} = 1")


def test_a_window_may_be_a_sympy_number():
    seen = Space("ht").sequence("hhttththt")
    assert walley_fine(seen, [1, 0], window=lambda n: sympy.pi + sympy.log(n)) == (Q(3, 7), Q(1, 2))
    with pytest.raises(ExactError, match="is not made of"):
        walley_fine(seen, [1, 0], window=sympy.sin)
