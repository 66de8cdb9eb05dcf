"""The recurrences and limits of chains with parameters agree with the previsions of chains with numbers."""

import random
from fractions import Fraction as Q

import pytest

from exact import ExactError, InputError, Model, P, Parameters, Space, UndecidedError, contaminated, markov_chain, shift
from tests.certificates import accepted, forged, rejected, skips_nothing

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


# Forgeries. Each limit is refuted at one value, so that its certificate has one piece.

by_ergodicity = (flip(p).lower_limit([1, 0]) == 0).for_all()
by_roots = (chain_of([HALF, p / 2, (1 - p) / 2], [0, 1, 0], [0, 0, 1]).lower_limit([0, 1, 0]) == 0).for_all()
at_each_step = (flip(e).lower(shift(AB.event(["a"]), n - 1)) == (1 + (1 - 2 * e) ** (n - 1)) / 2).for_all()
shown = flip(e).lower_by_step([1, 0]).solved()
PROOF, PIECE, CHAIN = "proof.pieces.0.proofs.0", "proof.questions.0.pieces.0", "problem.questions.0.chain"
SWAPPING = {f"{CHAIN}.rows": [{"points": [{"1": "1"}]}, {"points": [{"0": "1"}]}]}
SWAPPING |= {f"{PROOF}.trap.shares": [{"0": "1"}, {"1": "1"}, {"0": "1"}, {"2": "1"}, {"3": "1"}]}


@pytest.mark.parametrize(
    ("answer", "changes", "because"),
    [
        (by_ergodicity, {"proof.pieces.0.answers.0": "1/3"}, "not the limit"),
        (by_ergodicity, {f"{PROOF}.factors": ["1/2"]}, "do not obey"),
        (by_ergodicity, {f"{PROOF}.factors": ["0", "1"]}, "says nothing of the limit"),
        (by_ergodicity, {f"{PROOF}.factors": ...}, "has no share"),
        (by_ergodicity, {f"{PROOF}.trap.centre": ["1", "1"]}, "has no share"),
        (by_ergodicity, SWAPPING | {f"{PROOF}.factors": ["-1"]}, "cannot be reached"),
        (by_ergodicity, SWAPPING | {f"{PROOF}.factors": ["-1"], f"{PROOF}.ergodic": ...}, "unit circle"),
        (by_ergodicity, SWAPPING | {f"{PROOF}.factors": ["-1/2", "-3/2"], f"{PROOF}.ergodic": ...}, "unit circle"),
        (by_roots, {f"{PROOF}.factors": ["-1/2", "3/2"]}, "unit circle"),
        (shown, {"answer.values.2.factors.0": "0"}, "not the one stated"),
        (shown, {"problem.formula": "#0 #0 ="}, "no part of a formula"),
        (at_each_step, {f"{PIECE}.range.1": "e 1/2 <="}, "sign"),
        (at_each_step, {f"{PIECE}.range": ["e 0 >="]}, "malformed"),
        (at_each_step, {"problem.range.1": ["<=", "e", "2"]}, "sign"),
        (at_each_step, {"proof.questions.0.pieces": []}, "no recurrence"),
        (at_each_step, {"problem.questions.0.side": "other"}, "malformed"),
        (at_each_step, {f"{CHAIN}.rows.1.points.0": {"1": "1"}}, "where"),
    ],
)
def test_a_forgery_is_rejected(answer, changes, because):
    assert rejected(forged(accepted(answer), changes), because)


def test_one_piece_has_one_recurrence():
    chain = chain_of([[e, 1 - e], [HALF, HALF]], [0, 1])
    whole = chain.lower_by_step([1, 0]).solved().certificate
    piece = {"range": whole.problem["range"], "answer": whole.answer, "proof": whole.proof}
    verdict = accepted((chain.lower(shift(AB.event(["a"]), n - 1)) >= 0).for_all())
    assert rejected(forged(verdict, {"proof.questions.0.pieces": [piece]}), "several recurrences")


@pytest.mark.parametrize("answer", [by_roots, shown, at_each_step])
def test_no_part_of_a_problem_is_skipped(answer):
    assert skips_nothing(answer)


def test_a_row_of_bounds_that_is_empty_for_some_values_is_named():
    chain = chain_of(Model(AB, [P([1, 0]) >= e, P([1, 0]) <= HALF]), [HALF, HALF])
    with pytest.raises(ExactError, match="a model in it is inconsistent at e = "):
        chain.lower(shift(AB.event(["a"]), 1)).solved()


def test_a_step_that_is_a_parameter_is_undecided_where_a_row_is_inconsistent():
    chain = chain_of(Model(ABC, [P([1, 2, 0]) >= 2 * e, P([1, 2, 0]) <= 1]), [1, 0, 0], [1, 0, 0])
    with pytest.raises(UndecidedError, match="no formula where the assessments are inconsistent"):
        (chain.lower(shift(ABC.event(["a"]), n - 1)) >= 0).for_all()
