"""The typed expression: equality, sharing, substitution and printing."""

import pickle
from fractions import Fraction

from exact.core.printing import spelled
from exact.core.terms import (
    TRUE,
    Apply,
    Binder,
    Binding,
    Constant,
    Named,
    Role,
    Sort,
    Symbol,
    free_symbols,
    number,
    substituted,
    walk,
)

n = Symbol("n", Sort.NUMBER, Role.PARAMETER)
k = Symbol("k", Sort.NUMBER, Role.BOUND)


def arithmetic(sign, *operands):
    return Apply(sign, operands, Sort.NUMBER)


def test_a_name_is_a_comment():
    plain, named = arithmetic("+", n, number(1)), arithmetic("+", Named("size", n), Named("one", number(1)))
    assert plain == named and hash(plain) == hash(named)
    assert (spelled(named), spelled(named, names=False)) == ("size + one", "n + 1")


def test_sorts_tell_terms_apart():
    assert number(1) != TRUE
    assert Apply("=", [n, k], Sort.EVENT) != Apply("=", [n, k], Sort.TRUTH)


def test_long_shared_chains_need_no_recursion():
    term = n
    for _ in range(3000):
        term = arithmetic("+", term, term)
    copy = pickle.loads(pickle.dumps(term))
    assert copy == term and hash(copy) == hash(term)
    assert len(list(walk(copy))) == 3001
    assert not free_symbols(substituted(term, {n: number(2)}))


def test_substitution_captures_nothing():
    total = Binder(Binding.SUM, [k], Apply("..", [number(1), n], Sort.RANGE), arithmetic("*", k, n), Sort.NUMBER)
    assert free_symbols(total) == {n}
    assert spelled(substituted(total, {k: number(5)})) == "sum(k*n for k in 1..n)"
    assert spelled(substituted(total, {n: k})) == "sum(k'*k for k' in 1..k)"


def test_parentheses_keep_the_meaning():
    half = number(Fraction(1, 2))
    assert spelled(arithmetic("/", n, half)) == "n/(1/2)"
    assert spelled(arithmetic("-", n, arithmetic("-", n, k))) == "n - (n - k)"
    assert spelled(arithmetic("^", number(-1), n)) == "(-1)^n"
    f, event = Symbol("f", Sort.GAMBLE, Role.ARBITRARY), Symbol("B", Sort.EVENT, Role.ARBITRARY)
    question = Apply("lower", [Named("m", Constant([], Sort.MODEL)), f], Sort.NUMBER, {"given": event})
    assert spelled(question) == "m.lower(f | B)"
