"""The evaluators and the case splits of the search and of the checker, against Python's own arithmetic."""

import operator
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from exact import EveryModel, Parameters, Space, maximum, minimum, verify
from exact.checker.topics.theorems.always.cases import CONSTANT, failures
from exact.core.parameters.expressions import Workspace, code_of
from exact.core.parameters.formulas import formula
from exact.theorems.always import linear_cases as search

RELATIONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]
NEAR = [0, Fraction(1, 10**30), Fraction(-1, 10**30)]


def number(random, unknowns, depth, linear):
    """A random formula, and a function that works out its value without it."""
    if depth == 0:
        place, constant = random.randrange(len(unknowns) + 1), Fraction(random.randint(-2, 2), 2)
        return (unknowns[place], lambda at: at[place]) if unknowns[place:] else (formula(constant), lambda _: constant)
    (x, f), (y, g) = (number(random, unknowns, random.randrange(depth), linear) for _ in range(2))
    same = [operator.add, operator.sub, lambda x, _: abs(x), lambda x, y: x / -2 + 3 * y]
    same += [] if linear else [operator.mul, lambda x, y: x / (1 + y**2)]
    ours, plain = random.choice([(minimum, min), (maximum, max), *zip(same, same, strict=True)])
    return ours(x, y), lambda at: plain(f(at), g(at))


def statement(random, unknowns, depth, linear):
    if depth == 0:
        (x, f), (y, g) = (number(random, unknowns, size, linear) for size in (2, 1))
        relation = random.choice(RELATIONS)
        return relation(x, y), lambda at: relation(f(at), g(at))
    (s, f), (t, g) = (statement(random, unknowns, size, linear) for size in (depth - 1, 0))
    return random.choice(
        [
            (s & t, lambda at: f(at) and g(at)),
            (s | t, lambda at: f(at) or g(at)),
            (s.implies(t), lambda at: g(at) or not f(at)),
            (~s, lambda at: not f(at)),
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_a_statement_has_its_own_truth_at_and_beside_each_breakpoint(seed):
    e = Parameters({"e": "(-inf, inf)"})["e"]
    asked, truth = statement(Random(seed), [e], seed % 3, linear=False)
    answer = (asked & (e == e)).solved()
    ends = [end for end in answer.breakpoints if isinstance(end, Fraction)]
    for x in (end + step for end in [*ends, *(Fraction(k, 2) for k in range(-4, 5))] for step in NEAR):
        assert answer.at(e=x) is truth([x])
    assert verify(answer.certificate)


@pytest.mark.parametrize("seed", range(60))
def test_the_cases_hold_exactly_where_the_statement_is_false(seed):
    unknowns = [EveryModel(Space("ab")).lower(gamble) for gamble in ([1, 0], [0, 1])]
    asked, truth = statement(Random(seed), unknowns, seed % 3, linear=True)
    places = {unknown.leaves[0]: place for place, unknown in enumerate(unknowns)}
    cases = failures(code_of(asked.term, places), Fraction)
    assert search.failures(asked.term, places, Workspace([], [])) == cases

    def is_met(form, strict, at):
        value = sum(factor * (1 if place == CONSTANT else at[place]) for place, factor in form.items())
        return value > 0 if strict else value >= 0

    for at in product([Fraction(k, 2) for k in range(-2, 3)], repeat=2):
        assert any(all(is_met(*each, at) for each in case) for case in cases) is not truth(at)
