from fractions import Fraction as Q
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import CredalSet, InputError, ProbabilityTable, SetFunction, Space, lower_probabilities
from tests.certificates import accepted
from tests.models.credal.oracles import SPACE, point_lists

SMALL = Space("abc")
ALL = frozenset(SMALL)
EVENTS = [frozenset(part) for size in range(4) for part in combinations(ALL, size)]
EVENTS.sort(key=lambda event: (len(event), sorted(event)))
near = {event: st.sampled_from([2 * len(event) + step for step in (0, 0, 0, -1, -2, 1)]) for event in EVENTS}
sixths = st.fixed_dictionaries(near) | st.fixed_dictionaries({}, optional=near)


@given(sixths, st.sampled_from(["lower", "upper"]))
def test_the_axioms_agree_with_every_instance(numerators, side):
    stated = {event: Q(numerator, 6) for event, numerator in numerators.items()}
    given_side = {frozenset(): 0, ALL: 1} | stated
    other_side = {ALL - event: 1 - value for event, value in given_side.items()}
    lower, upper = (given_side, other_side) if side == "lower" else (other_side, given_side)
    expected = {
        "P1": lower[frozenset()] == 0 and lower[ALL] == 1,
        "P2": all(lower[a] <= lower[b] for a, b in product(lower, lower) if a <= b),
        "P3": all(upper[a | b] <= upper[a] + upper[b] for a, b in product(upper, upper) if a | b in upper),
        "P4": all(
            lower[a | b] >= lower[a] + lower[b] for a, b in product(lower, lower) if a | b in lower and not a & b
        ),
    }
    table = ProbabilityTable(SMALL, **{side: stated})
    assert {axiom: bool(accepted(table.satisfies(axiom))) for axiom in expected} == expected
    assert accepted(table.satisfies()) == all(expected.values())
    assert not accepted(table.is_coherent()) or all(expected.values())


@given(point_lists)
def test_an_envelope_is_coherent_and_keeps_the_axioms(points):
    lower = lower_probabilities(CredalSet(SPACE, points))
    table = ProbabilityTable(SPACE, lower=lower, upper=lower.conjugate())
    assert accepted(table.satisfies()) and accepted(table.is_dominated()) and accepted(table.is_coherent())


def test_a_table_can_keep_the_axioms_and_not_be_coherent():
    # The three pairs inside {b, c, d} cover it twice, so it has at least (1/4 + 1/2 + 1/2) / 2.
    pairs, by_size = {"bc": "1/4", "bd": "1/2", "cd": "1/2"}, [0, 0, 0, "1/2", 1]
    function = SetFunction(SPACE, lambda event: pairs.get("".join(sorted(event)), by_size[len(event)]))
    table = ProbabilityTable(SPACE, lower=function)
    assert accepted(table.satisfies()) and accepted(table.is_dominated())
    raised = accepted(table.is_coherent()).raised
    assert {str(entry.gamble): value for entry, value in raised.items()} == {"{b, c, d}": Q(5, 8)}


def test_a_table_can_keep_the_axioms_and_be_undominated():
    # Any two lines of the Fano plane meet, and each point is on three of the seven, so no measure gives each 1/2.
    lines = [{start % 7, (start + 1) % 7, (start + 3) % 7} for start in range(7)]
    space = Space(range(7))
    function = SetFunction(space, lambda a: 1 if len(a) == 7 else Q(any(line <= a for line in lines), 2))
    table = ProbabilityTable(space, lower=function)
    assert accepted(table.satisfies())
    assert not accepted(table.is_dominated()) and not accepted(table.is_coherent())


def test_a_failure_is_worded_on_the_side_that_was_written():
    table = ProbabilityTable(SMALL, upper={"a": "1/2", ("a", "b"): "1/3"})
    assert table.satisfies("p2").reason == "P2 fails: upper({a}) = 1/2 is above upper({a, b}) = 1/3"


def test_a_pair_that_is_not_conjugate_is_incoherent_and_has_no_axioms():
    table = ProbabilityTable(Space("ab"), lower={"a": "1/4"}, upper={"b": "1/2"})
    assert list(accepted(table.is_coherent()).raised.values()) == [Q(1, 2)]
    with pytest.raises(InputError, match="no conjugate pair"):
        table.satisfies()


def test_a_partial_table_is_no_set_function():
    with pytest.raises(InputError, match=r"no lower probability of \{b\}"):
        ProbabilityTable(SMALL, lower={"a": 0}).lower_probabilities()


@pytest.mark.parametrize("loosened", [(), (0b1111110,), (0b0111111, 0b1011111)])
def test_coherence_of_a_table_with_many_entries(loosened):
    """Under one measure with unrelated masses, the singletons fix every event. So a lowered entry rises back."""
    space, weights = Space(range(7)), [3**power + 10**25 for power in range(7)]
    values = [Q(sum(w for x, w in enumerate(weights) if mask >> x & 1), sum(weights)) for mask in range(128)]
    table = SetFunction(space, [value - Q(mask in loosened, 10**40) for mask, value in enumerate(values)])
    verdict = accepted(ProbabilityTable(space, lower=table).is_coherent())
    assert bool(verdict) == (not loosened)
    assert sorted(verdict.raised.values()) == sorted(values[mask] for mask in loosened)
