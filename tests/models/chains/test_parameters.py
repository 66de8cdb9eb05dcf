"""The recurrences and limits of chains with parameters agree with the previsions of chains with numbers."""

import random
from fractions import Fraction as Q

import pytest

from exact import ExactError, InputError, Model, P, Parameters, Space, UndecidedError, contaminated, markov_chain, shift
from tests.certificates import accepted

RANGES = Parameters({"e": "[0, 1]", "p": "(0, 1)", "n": "1.."})
e, p, n = RANGES["e"], RANGES["p"], RANGES["n"]
AB, ABC = Space("ab"), Space("abc")
HALF, QUARTER = Q(1, 2), Q(1, 4)


def chain_of(*rows):
    states = Space("abcde"[: len(rows)])
    return markov_chain(states.measure([1] + [0] * (len(rows) - 1)), dict(zip(states, rows)))


def blurred(share, *rows):
    return chain_of(*(contaminated(ABC.measure(row), share) for row in rows))


def ring(x):
    return chain_of([1 - x, x, 0], [0, 1 - x, x], [x, 0, 1 - x])


def ruin(x):
    return chain_of({"b": x, "d": 1 - x}, {"c": x, "a": 1 - x}, {"c": 1}, {"a": x, "e": 1 - x}, {"e": 1})


def flip(x):
    return chain_of([1 - x, x], [x, 1 - x])


CHAINS = {
    "periodic at an end": lambda x: (flip(x), [1, 0]),
    "two measures": lambda x: (chain_of([[x, 1 - x], [HALF, HALF]], [QUARTER, 3 * QUARTER]), [1, 0]),
    "gamble": lambda x: (chain_of([[HALF, HALF], [1, 0]], [[QUARTER, 3 * QUARTER], [HALF, HALF]]), [x, 1 - x]),
    "complex roots": lambda x: (ring(x), [1, 0, 0]),
    "a double root": lambda x: (chain_of([1 - x, x, 0], [0, HALF, HALF], [0, 0, 1]), [0, 1, 0]),
    "monotone": lambda x: (blurred(x, [HALF, HALF, 0], [QUARTER, HALF, QUARTER], [0, HALF, HALF]), [2, 1, 0]),
    "absorbing": lambda x: (ruin(x), [0, 0, 1, 0, 0]),
}


def assert_agrees(build, side):
    chain, gamble = build(e)
    solved = accepted(getattr(chain, f"{side}_by_step")(gamble).solved())
    ends = {Q(0), HALF, Q(1), *(Q(x) for x in solved.breakpoints if isinstance(x, Q))}
    for x in {end + step for end in ends for step in (0, Q(1, 100), Q(-1, 100)) if 0 <= end + step <= 1}:
        (chain, gamble), found = build(x), solved.at(e=x)
        for step in (1, 2, 3, 4, 25):
            expected = getattr(chain, side)(chain.variables.at(chain.states.gamble(gamble), step))
            assert found(step) == expected, (x, step)
            if found.closed_form is not None and step >= found.start:
                assert sum(c * step**degree * ratio ** (step - 1) for c, degree, ratio in found.closed_form) == expected


@pytest.mark.parametrize("side", ["lower", "upper"])
@pytest.mark.parametrize("name", CHAINS)
def test_a_recurrence_gives_the_prevision_at_each_step(name, side):
    assert_agrees(CHAINS[name], side)


@pytest.mark.parametrize("seed", range(6))
def test_so_it_does_in_a_random_chain_of_two_states(seed):
    def build(x):
        draw = random.Random(seed)
        masses = [[(draw.randint(0, 4) * x + draw.randint(0, 4) * (1 - x)) / 4 for _ in range(2)] for _ in range(2)]
        return chain_of(*([[mass, 1 - mass] for mass in row] for row in masses)), [1, 0]

    assert_agrees(build, "lower")


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        (lambda: ring(p).lower_limit([1, 0, 0]), Q(1, 3)),
        (
            lambda: chain_of([1 - p, p, 0], [QUARTER, HALF, QUARTER], [0, HALF, HALF]).lower_limit([1, 0, 0]),
            1 / (1 + 6 * p),
        ),
        (lambda: ruin(e).upper_limit([0, 0, 1, 0, 0]), e**2 / (e**2 + (1 - e) ** 2)),
    ],
)
def test_a_limit_is_found_also_where_the_chain_mixes_slowly(limit, expected):
    assert accepted((limit() == expected).for_all())


def test_a_limit_whose_best_measures_turn_round():
    def limit(x):
        return blurred(x, [HALF, HALF, 0], [0, HALF, HALF], [HALF, 0, HALF]).lower_limit([1, 0, 0])

    solved = accepted(limit(e).solved())
    assert all(solved.at(e=x) == limit(x) for x in (Q(0), Q(1, 100), HALF, Q(1)))


def test_one_closed_form_reaches_the_edges_of_a_square():
    """On an edge a mass is 0, so the form fits only because that edge makes some curved polynomials 0."""
    x, y = (Parameters({"x": "[0, 1]", "y": "[0, 1]"})[name] for name in "xy")
    solved = accepted(chain_of([1 - x, x], [y, 1 - y]).lower_by_step([1, 0]).solved())
    assert str(solved.at(x=1, y=HALF)) == "1/3 + 2/3*(-1/2)^(n - 1)"
    assert [solved.at(x=a, y=b)(4) for a, b in ((1, 1), (HALF, 0), (0, 0))] == [0, Q(1, 8), 1]


def test_a_recurrence_is_called_with_a_step():
    chance = flip(e).lower_by_step([e, 0])
    assert accepted((chance(2) == e * (1 - e)).for_all())
    assert accepted((chance(n) == e * (1 + (1 - 2 * e) ** (n - 1)) / 2).for_all())


def test_what_has_no_answer_says_why():
    with pytest.raises(InputError, match="tends in turn to 1, 0 at e = 1"):
        flip(e).lower_limit([1, 0]).solved()
    with pytest.raises(InputError, match="no comparison"):
        flip(e).lower_by_step([1, 0]) == flip(e).upper_by_step([1, 0])  # noqa: B015
    with pytest.raises(UndecidedError, match="irrational value"):
        chain_of([[e**2, 1 - e**2], [HALF, HALF]], [0, 1]).lower(shift(AB.event(["a"]), n - 1))


def test_a_row_of_bounds_that_is_empty_for_some_values_is_named():
    chain = chain_of(Model(AB, [P([1, 0]) >= e, P([1, 0]) <= HALF]), [HALF, HALF])
    with pytest.raises(ExactError, match="a model in it is inconsistent at e = "):
        chain.lower(shift(AB.event(["a"]), 1)).solved()


def test_a_step_that_is_a_parameter_is_undecided_where_a_row_is_inconsistent():
    chain = chain_of(Model(ABC, [P([1, 2, 0]) >= 2 * e, P([1, 2, 0]) <= 1]), [1, 0, 0], [1, 0, 0])
    with pytest.raises(UndecidedError, match="no formula where the assessments are inconsistent"):
        (chain.lower(shift(ABC.event(["a"]), n - 1)) >= 0).for_all()
