"""Real algebraic numbers and the checker's root counting, against sympy and against each other."""

import pickle
from fractions import Fraction as Q
from itertools import combinations

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import ExactError
from exact.checker.arithmetic.polynomials import Point, count_roots, sign_between
from exact.numbers.algebraic import evaluate, polynomial, real_json, real_roots, sign_at, simplest_between

X = sympy.Symbol("x")
factors = st.lists(st.integers(-4, 4), min_size=2, max_size=4).filter(lambda c: c[-1])
quick = settings(max_examples=40, derandomize=True, deadline=None)


def product(*parts):
    total = polynomial([1])
    for part in parts:
        total *= polynomial(part)
    return [int(c) for c in total.coeffs()]


@quick
@given(factors, factors)
def test_roots_agree_with_sympy(p, q):
    both = product(p, q, q)
    expected = sorted({float(root) for root in sympy.Poly(both[::-1], X).real_roots()})
    assert [float(root) for root in real_roots(both)] == pytest.approx(expected)
    assert count_roots(both, None, None) == len(expected)


@quick
@given(factors, factors, factors)
def test_the_checker_agrees_on_order_signs_and_counts(p, q, r):
    roots, other = real_roots(product(p, q)), product(q, r, r)
    points = [Point(real_json(root)) for root in roots]
    for root, point in zip(roots, points):
        assert point.sign_of(other) == sign_at(other, root)
        assert point.compare(Point(real_json(root))) == 0
        assert count_roots(other, point, None) == len(real_roots(other, root))
        assert float(evaluate(r, root)) == pytest.approx(sum(c * float(root) ** k for k, c in enumerate(r)), abs=1e-9)
    for (a, low), (b, high) in combinations(zip(roots, points), 2):
        assert (low.compare(high), high.compare(low)) == (-1, 1)
        expected = None if real_roots(other, a, b) else sign_at(other, simplest_between(a, b))
        assert sign_between(other, low, high) == expected


@pytest.mark.parametrize(
    ("low", "high", "simplest"),
    [(0, 1, "1/2"), (None, None, 0), (None, -2, -3), (2, None, 3), ("1/3", "1/2", "2/5"), ("-1/2", 0, "-1/3")],
)
def test_simplest_between(low, high, simplest):
    assert simplest_between(*(end if end is None else Q(end) for end in (low, high))) == Q(simplest)


def test_an_algebraic_number_is_a_value():
    small, golden = real_roots([-1, -1, 1])
    assert (str(small), str(golden)) == ("1/2 - sqrt(5)/2", "1/2 + sqrt(5)/2")
    assert sympy.sympify(golden) == (1 + sympy.sqrt(5)) / 2
    assert pickle.loads(pickle.dumps(golden)) == golden != small
    assert Q(8, 5) < golden < Q(13, 8)
    assert str(real_roots([-2, 0, 0, 1])[0]) == "(the root of x^3 - 2 near 1.25992104989)"
    with pytest.raises(ExactError, match="float"):
        assert golden < 1.7
