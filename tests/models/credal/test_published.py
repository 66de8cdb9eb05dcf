"""Figures from the tests and documentation of improb (Troffaes), and from the classic examples named."""

from fractions import Fraction as Q

import pytest

from exact import (
    CredalSet,
    Model,
    P,
    Space,
    contaminated,
    e_admissible,
    gamma_maximax,
    gamma_maximin,
    interval_dominance,
    lower_probabilities,
    maximal,
)
from tests.certificates import accepted
from tests.models.credal.oracles import as_tuples

TWO, THREE, FOUR = Space("ab"), Space("abc"), Space("abcd")
TINY = Q(1, 10**30)


def robinson(two_thirds):
    return [P([1, two_thirds, 0, 2]) <= "1/2", P([0, 1, 3, 0]) <= "3/2"]


@pytest.mark.parametrize(
    ("space", "constraints", "vertices"),
    [
        (THREE, [P([1, 2, 3]).between("3/2", "5/2")], "0 1/2 1/2, 0 1 0, 1/4 0 3/4, 1/2 1/2 0, 3/4 0 1/4"),
        (FOUR, robinson("2/3"), "1/2 0 1/2 0, 0 3/4 1/4 0"),
        (FOUR, robinson("0.66667"), "1/2 0 1/2 0"),
        (THREE, [P(f) >= 0 for f in ([-1, 1, 1], [1, -1, 0], [0, 1, -1])], "1/3 1/3 1/3, 1/2 1/4 1/4, 1/2 1/2 0"),
        (THREE, [P([1, 0, 0]) == "0.1", P([0, 1, 0]) == "0.2", P([0, 0, 1]) == "0.7"], "1/10 1/5 7/10"),
        (THREE, [P([1, 0, 0]) >= "3/5"], "1 0 0, 3/5 2/5 0, 3/5 0 2/5"),
        (THREE, [P([1, 0, 0]) <= 1 - TINY], f"0 1 0, 0 0 1, {1 - TINY} {TINY} 0, {1 - TINY} 0 {TINY}"),
        (TWO, [P([0, 1]) >= "1/2", P([1, 0]) >= Q(1, 2) - TINY], f"1/2 1/2, {Q(1, 2) - TINY} {Q(1, 2) + TINY}"),
        (TWO, [P([0, 1]) >= "1/2", P([1, 0]) >= Q(1, 2) + TINY], ""),
        (TWO, [P([2, 3]) == 1], ""),
    ],
)
def test_vertices(space, constraints, vertices):
    expected = {tuple(map(Q, vertex.split())) for vertex in vertices.split(",") if vertex}
    assert as_tuples(accepted(Model(space, constraints).credal_set().vertices())) == expected


def test_the_two_rules_of_conditioning_on_robinsons_example():
    credal = CredalSet(FOUR, robinson("2/3"))
    assert [accepted(credal.lower([1, 0, 0, 0], ["a", "d"], rule=rule)) for rule in ("natural", "regular")] == [0, 1]


def overlapping(union):
    bounds = {"ab": "1/5", "bc": "1/5", "abc": union, "b": "1/10"}
    return Model(FOUR, [P(FOUR.event(list(event))) >= bound for event, bound in bounds.items()])


def focal(function):
    return {"".join(event): str(mass) for event, mass in accepted(function.moebius()).nonzero().items()}


def test_a_choquet_integral_is_not_the_natural_extension_without_2_monotonicity():
    model = overlapping("1/5")
    lower = lower_probabilities(model)
    assert not accepted(lower.is_n_monotone(2))
    assert focal(lower) == {"b": "1/10", "ab": "1/10", "bc": "1/10", "abc": "-1/10", "abcd": "4/5"}
    assert (model.lower([1, 2, 1, 0]), accepted(lower.choquet([1, 2, 1, 0]))) == (Q(2, 5), Q(3, 10))


def test_a_belief_function_is_completely_monotone():
    lower = lower_probabilities(overlapping("3/10"))
    assert accepted(lower.is_n_monotone(4))
    assert focal(lower) == {"b": "1/10", "ab": "1/10", "bc": "1/10", "abcd": "7/10"}


def chosen(model, options, *criteria):
    return [list(accepted(criterion(model, options))) for criterion in criteria]


def test_the_six_options_of_troffaes():
    model = Model(TWO, [P([1, 0]).between("0.28", "0.7")])
    options = [[4, 0], [0, 4], [3, 2], ["1/2", 3], ["47/20", "47/20"], ["41/10", "-3/10"]]
    found = chosen(model, options, gamma_maximin, gamma_maximax, maximal, interval_dominance)
    assert found == [[4], [1], [0, 1, 2, 4], [0, 1, 2, 4, 5]]


def test_overtime_is_e_admissible_at_no_vertex():
    model, options = Model(TWO, [P([1, 0]).between("1/2", "4/5")]), [[440, 260], [420, 300], [370, 370]]
    found = chosen(model, options, gamma_maximin, gamma_maximax, interval_dominance, maximal, e_admissible)
    assert found == [[2], [0], [0, 1, 2], [0, 1, 2], [0, 1, 2]]


def test_ellsbergs_urn():
    model = Model(THREE, [P([1, 0, 0]) == "1/3"])
    assert chosen(model, [[1, 0, 0], [0, 1, 0]], gamma_maximin) == [[0]]
    assert chosen(model, [[1, 0, 1], [0, 1, 1]], gamma_maximin) == [[1]]


@pytest.mark.parametrize(("s", "bounds"), [(2, (Q(1, 8), Q(3, 8))), (1, (Q(1, 7), Q(2, 7)))])
def test_walleys_bag_of_marbles_is_a_contaminated_frequency(s, bounds):
    model = contaminated(TWO.measure(["1/6", "5/6"]), Q(s, 6 + s))
    assert (model.lower([1, 0]), model.upper([1, 0])) == bounds
