"""The size of a list of vertices, facets, equalities or generators, and what is in it."""

import pickle
from fractions import Fraction as Q

import pytest

from exact import CredalSet, Model, P, Parameters, Space, verify
from tests.certificates import document, forged, rejected, skips_nothing, wholly_accepted, written

e = Parameters({"e": "[0, 1]"})["e"]
three = Space("abc")
a, b, c = (three.event([outcome]) for outcome in three)
segment = CredalSet(three, [[1, 0, 0], ["1/4", "3/4", 0]])
# Of these bounds on one measure, the first three imply the others.
FIRST, LAST = [P(x) >= "1/3" for x in (a, b, c)], [P(a) <= "1/3", P(b) <= "1/3", P(a - b) >= 0]
precise = Model(three, [FIRST, LAST])

size, vertex = segment.facets().size, segment.vertices().contains([1, 0, 0])
facet, all_facets = segment.facets().contains([3, -1, 7]), segment.facets().equals([b, 4 * a - 1, 2 * b + c])
level, count = segment.equalities().equals([-2 * c]), precise.generators().size
NOT_STATED = "not the one stated"
SWAPPED = [0, 1, 2], [0, 2, 1]


def test_the_answers_are_those_found_by_hand():
    assert (size, count) == (2, 3)
    assert all([vertex, facet, all_facets, level])
    facets, equalities = segment.facets(), segment.equalities()
    refuted = [facets.contains([-3, 1, 0]), facets.contains(a), facets.contains(c), facets.equals([b])]
    refuted += [equalities.equals([]), equalities.contains(a), precise.generators().contains(a)]
    assert not any(refuted)
    for answer in (size, vertex, facet, all_facets, level, count, *refuted):
        assert skips_nothing(wholly_accepted(answer))
    assert wholly_accepted(pickle.loads(pickle.dumps(precise.generators())).size) == 3


@pytest.mark.parametrize(
    ("answer", "changes", "because"),
    [
        (size, {"answer": "1"}, NOT_STATED),
        (size, {"problem.kind": "listings.equalities"}, NOT_STATED),
        (size, {"answer": "1", "proof.listed.facets.1": ..., "proof.valid.1": ...}, "a facet is missing"),
        (vertex, {"problem.vectors.0": ["2", "0", "0"]}, "does not sum to 1"),
        (vertex, {"problem.asked": "all"}, NOT_STATED),
        (facet, {"problem.vectors.0": ["-3", "1", "0"]}, NOT_STATED),
        (facet, {"problem.vectors.0": ["2", "-1", "0"]}, NOT_STATED),
        (facet, {"problem.vectors.0": ["0", "0", "1"]}, NOT_STATED),
        (facet, {"problem.vectors.0": ["3", "-1"]}, "other outcomes"),
        (facet, {"answer": False}, NOT_STATED),
        (all_facets, {"problem.vectors.1": ...}, NOT_STATED),
        (level, {"problem.vectors": []}, NOT_STATED),
        (level, {"problem.vectors.0": ["1", "0", "0"]}, NOT_STATED),
        (count, {"proof.earliest.0": ...}, "entries instead"),
        (count, {"proof.earliest.3": {"stakes": {}}}, "should pay at most"),
        (count, {"proof.earliest.0": document(count)["proof"]["earliest"][3]}, "measure 1"),
    ],
)
def test_forgeries(answer, changes, because):
    assert rejected(forged(answer, changes), because)


def test_the_items_are_each_listed_once():
    honest = document(vertex)
    problem = {"kind": "listings.vertices", "asked": "items", "set": honest["problem"]["set"]}
    first, second = ["1", "0", "0"], ["1/4", "3/4", "0"]
    for items in ([first, second], [second, first]):
        assert not rejected(written(problem, items, honest["proof"]))
    for items in ([first], [first, first], [first, second, first], [first, ["0", "0", "1"]]):
        assert rejected(written(problem, items, honest["proof"]), NOT_STATED)


def test_the_assessment_that_is_kept_has_its_own_condition():
    """Where c is negligible beside a, a bet on a - b is the same whether or not c calls it off."""
    bets = [P(c, ~b) <= 0, P(a - b) >= 0, P(a - b, ~c) >= 0]
    honest, other = (document(Model(three, [bets[k] for k in order]).generators().size) for order in SWAPPED)
    assert rejected(with_list_of(other, honest, SWAPPED[1]), "not the assessment that is kept")


def with_list_of(other, honest, places):
    """The other model's list is proved for the honest one, in which its bets have these places, and conversely."""
    forgery = other | {"problem": honest["problem"]}
    proof = forgery["proof"]
    for held in proof["held"]:
        for key in ("stakes", "direction"):
            held[key] = {str(places[int(place)]): stake for place, stake in held.get(key, {}).items()}
    proof["spanned"] = [proof["spanned"][place] for place in places]
    proof["earliest"] = honest["proof"]["earliest"]
    return forgery


def test_another_irredundant_list_gives_no_other_answer():
    """Either three of these six bounds leave only the uniform measure."""
    twice = Model(three, [P(a) >= "1/3", P(b) >= "1/3", P(c) >= "1/3", P(a - b) >= 0, P(b - c) >= 0, P(c - a) >= 0])
    other = Model(three, [*twice.assessments[3:], *twice.assessments[:3]])
    honest, false = twice.generators().contains(a - b), other.generators().contains(a - b)
    assert (bool(honest), bool(false)) == (False, True)
    forgery = with_list_of(document(false), document(honest), [3, 4, 5, 0, 1, 2])
    assert rejected(forgery, "not the assessment that is kept")


def test_the_generators_of_an_update_are_not_singled_out():
    assert verify(precise.given(~c).generators().size.certificate).uncovered
    updated = Model(three, [P(a) >= e]).given(~c).generators()
    assert "open [1 - e, -e, 0] + eps × [1, 1, 0]" in str(wholly_accepted(updated.solved()))
    assert "each irredundant list" in (updated.size == 2).for_all().reason


def test_facets_on_the_pieces_of_a_range():
    """The hull of (e, 1 - e, 0), b and c has the side (1 - e) P(a) <= e P(b), unless it is the segment from b to c."""
    facets = CredalSet(three, [[e, 1 - e, 0], [0, 1, 0], [0, 0, 1]]).facets()
    assert wholly_accepted((facets.equals([a, c, e * b - (1 - e) * a]) == (e > 0)).for_all())
    assert sorted(map(str, facets.at(e=Q(1, 3)))) == ["P([-2, 1, 0]) >= 0", "P({a}) >= 0", "P({c}) >= 0"]
    shown = wholly_accepted(facets.solved())
    assert rejected(forged(shown, {"answer.values.2.0": ["0", "1", "0"]}), NOT_STATED)
    assert rejected(forged(shown, {"proof.pieces.2.answers.0.0": ["0", "1", "0"]}), NOT_STATED)
