"""Formulas in one parameter, against hand derivations and against the models with numbers."""

import pickle
from fractions import Fraction as Q
from random import Random

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import ExactError, InconsistentError, Model, P, Parameters, Space, desirable, maximum, minimum
from tests.certificates import accepted

SPACE = Space("abc")
a, b, c = (SPACE.event([outcome]) for outcome in SPACE)
UNIT = Parameters({"e": "[0, 1]"})
e = UNIT["e"]


def test_answers_are_sympy_expressions_in_the_users_symbol():
    x = sympy.Symbol("x", nonnegative=True)
    model = Model(SPACE, [P(a) == P(b), P(c) <= 1 - x], parameters={x: sympy.Interval(0, 1)})
    assert accepted(model.upper(a + 3 * c).solved()).expression == 3 - 5 * x / 2
    assert sympy.sympify(model.lower(a, given=~c)) == sympy.Piecewise((0, sympy.Eq(x, 0)), (sympy.S.Half, True))
    assert accepted((model.lower(x * a) == x**2 / 2).for_all())
    for value in (model, model.lower(a, given=~c).solved()):
        assert pickle.loads(pickle.dumps(value)) == value


def test_a_jump_at_an_irrational_point_alone_is_found():
    model = Model(SPACE, [P(a) == P(b), P(c) <= 1 - (e**2 - "1/2") ** 2], parameters=UNIT)
    verdict = accepted((model.lower(a, given=~c) == "1/2").for_all())
    assert not verdict
    assert sympy.sympify(verdict.point["e"]) == 1 / sympy.sqrt(2)
    assert "it holds exactly for e in [0, sqrt(2)/2) or e in (sqrt(2)/2, 1]" in verdict.reason
    assert model.lower(a, given=~c).at(verdict.point) == 0
    assert accepted((model.lower(a, given=~c, rule="regular") == "1/2").for_all())


def test_the_sets_of_consistency_and_coherence():
    line = Parameters({"t": "(-inf, inf)"})
    t = line["t"]
    model = Model(SPACE, [P(a) >= t, P(b) >= t**2, P(a + b) >= "1/2"], parameters=line)
    assert str(accepted(model.avoids_sure_loss().solved())).startswith("true for t in [-1, -1/2 + sqrt(5)/2];")
    assert str(accepted(model.is_coherent().solved())).startswith("true for t in [0, -1/2 + sqrt(3)/2];")
    verdict = accepted((model.lower(a) >= 0).for_all())
    assert (verdict.status, verdict.point) == ("refuted", {"t": 1})
    assert "inconsistent" in verdict.reason
    assert not accepted((model.lower(a) > 1).for_some())


def _random_assessments(random, space, value):
    def number():
        return random.choice([0, 0, 1, -1, 2]) + random.choice([0, 0, 0, 1, -2]) * value ** random.choice([1, 1, 2])

    def event():
        return random.choice([None, None, random.sample(list(space), random.randint(1, len(space)))])

    def assessment():
        gamble = space.gamble([number() for _ in space])
        return desirable(gamble + 1) if random.random() < 0.2 else P(gamble, given=event()) >= number() / 2 - Q(1, 2)

    assessments = [P(space.event([0])) >= value**2 / 4, *(assessment() for _ in range(random.randint(1, 3)))]
    return assessments, space.gamble([number() for _ in space]), event()


QUESTIONS = [
    lambda model, f, given: model.lower(f, given),
    lambda model, f, given: model.upper(f, given, rule="regular"),
    lambda model, f, given: model.given(given or [0, 1]).upper(f),
    lambda model, f, given: model.is_desirable(f),
    lambda model, f, given: model.is_weakly_desirable(f),
    lambda model, f, given: model.is_marginally_desirable(f),
    lambda model, f, given: model.is_coherent(),
    lambda model, f, given: model.avoids_partial_loss(),
    lambda model, f, given: model.implies(Model(model.space, [P(model.space.event([0])) >= "1/5"])),
]


def _outcome(compute):
    try:
        return compute()
    except ExactError as error:
        assert isinstance(error, InconsistentError) or "inconsistent" in str(error)
        return None


@pytest.mark.parametrize("seed", range(72))
def test_formulas_equal_the_numeric_answers(seed):
    space, ask, wide = Space(range(3 + seed % 2)), QUESTIONS[seed % len(QUESTIONS)], Parameters({"t": "[-2, 2]"})
    assessments, *query = _random_assessments(Random(seed), space, wide["t"])
    found = ask(Model(space, assessments, parameters=wide), *query)
    answer, random = accepted(found.solved()), Random(seed)
    near = [x if isinstance(x, Q) else x.bounds(Q(1, 10**9))[0] for x in answer.breakpoints]
    beside = [x + step for x in near for step in (0, Q(1, 10**8), -Q(1, 10**8))]
    for value in [*beside, Q(-2), Q(2), *(Q(random.randint(-200, 200), 100) for _ in range(4))]:
        if abs(value) <= 2:
            numeric, *query = _random_assessments(Random(seed), space, value)
            expected = _outcome(lambda: ask(Model(space, numeric), *query))  # noqa: B023
            assert expected == _outcome(lambda: answer.at(t=value))  # noqa: B023


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.fractions(Q(1, 100), Q(99, 100), max_denominator=10**6), st.booleans())
def test_an_error_on_a_tiny_interval_is_found(start, in_model):
    width = Q(1, 10**30)
    bump = maximum(0, minimum(e - start, start + width - e))
    model = Model(SPACE, [P(a) == P(b), P(c) <= 1 - e + bump * in_model], parameters=UNIT)
    verdict = accepted((model.lower(a) == e / 2 + bump * (not in_model)).for_all())
    assert not verdict
    assert start < verdict.point["e"] < start + width


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Model(SPACE, [P(a) >= 1 / (3 * e - 1)], parameters=UNIT), "division by zero at e = 1/3"),
        (lambda: (e / e == 1).for_all(), "division by zero at e = 0"),
        (lambda: (0 * (1 / (2 * e**2 - 1)) == 0).for_all(), r"division by zero at e = sqrt\(2\)/2"),
        (lambda: Model(SPACE, [P(a) >= sympy.Symbol("x")], parameters=UNIT), "x has no range"),
        (lambda: Model(SPACE, [P(a) >= sympy.Symbol("x")]).lower(a).solved(), "x has no range"),
        (lambda: e + sympy.sqrt(sympy.Symbol("e")), "whole number"),
        (lambda: e + sympy.exp(sympy.Symbol("e")), "not exp"),
        (lambda: e + 0.5 * sympy.Symbol("e"), "float"),
        (lambda: Parameters({"e": (0, 1)}), "which ends"),
        (lambda: Parameters({"e": "[1, 1)"}), "empty"),
        (lambda: (e > 0).for_all(Parameters({"e": "[0, 1]"}, where=[e > 2])), "empty"),
        (lambda: (e > 0).for_all({"e": "[0, 2]"}), "two ranges"),
        (lambda: bool(0 < e <= 1), "for_all"),
        (lambda: e.at(e=2), "outside the range"),
        (lambda: SPACE.measure([e, e, 1 - 2 * e]).expectation(a).solved(), "negative somewhere .* at e = 1"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ExactError, match=message):
        attempt()
