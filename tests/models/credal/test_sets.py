import pickle
from fractions import Fraction as Q
from itertools import permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exact import CredalSet, InconsistentError, InputError, LimitError, Model, P, Space, probability_intervals, verify
from tests.certificates import accepted
from tests.models.credal.oracles import (
    SPACE,
    as_tuples,
    cut_out,
    dot,
    events,
    gambles,
    measures,
    models,
    point_lists,
    row_lists,
    shares,
    vertices_of,
)


@given(row_lists, gambles, measures)
def test_a_set_cut_out_by_constraints_agrees_with_brute_force(rows, f, p):
    credal, corners = cut_out(rows), vertices_of(rows)
    assert as_tuples(accepted(credal.vertices())) == corners
    assert accepted(credal.is_empty()) == (not corners)
    assert accepted(credal.contains(p)) == all(dot(p, row) >= 0 for row in rows)
    if corners:
        assert accepted(credal.lower(f)) == min(dot(corner, f) for corner in corners)
        assert accepted(credal.upper(f)) == max(dot(corner, f) for corner in corners)


@given(point_lists, measures)
def test_points_and_facets_describe_the_same_set(points, p):
    credal = CredalSet(SPACE, points)
    rows = [list(c.payoff) for c in accepted(credal.facets())]
    rows += [list(sign * c.payoff) for c in credal.equalities() for sign in (1, -1)]
    assert vertices_of(rows) == as_tuples(accepted(credal.vertices())) <= set(points)
    assert all(dot(point, row) >= 0 for point in points for row in rows)
    assert accepted(credal.contains(p)) == all(dot(p, row) >= 0 for row in rows)
    assert accepted(credal.equals(CredalSet.from_constraints(SPACE, [*credal.facets(), *credal.equalities()])))


@given(row_lists)
def test_facets_from_constraints_are_those_from_vertices(rows):
    corners = sorted(vertices_of(rows))
    assume(corners)
    both = [accepted(credal.facets()) for credal in (cut_out(rows), CredalSet(SPACE, corners))]
    faces = [sorted([dot(corner, facet.payoff) == 0 for corner in corners] for facet in each) for each in both]
    assert faces[0] == faces[1]
    assert not verify(both[0].certificate).uncovered


@given(row_lists, row_lists, st.booleans(), st.booleans())
def test_inclusion_in_every_pair_of_descriptions(first, second, first_by_points, second_by_points):
    corners = [sorted(vertices_of(rows)) for rows in (first, second)]
    outer = CredalSet(SPACE, corners[0]) if first_by_points and corners[0] else cut_out(first)
    inner = CredalSet(SPACE, corners[1]) if second_by_points and corners[1] else cut_out(second)
    verdict = accepted(outer.includes(inner))
    assert verdict == all(dot(corner, row) >= 0 for corner in corners[1] for row in first)
    assert verdict or (verdict.measure in inner and verdict.measure not in outer)
    assert accepted(outer.equals(inner)) == (corners[0] == corners[1])


@given(row_lists, events, gambles, st.sampled_from(["natural", "regular"]), st.booleans())
def test_conditioning_is_bayes_rule_on_the_vertices(rows, event, f, rule, by_points):
    corners, inside = sorted(vertices_of(rows)), [int(x in event) for x in SPACE]
    assume(corners)
    updates = [shares([a * b for a, b in zip(p, inside)]) for p in corners if dot(p, inside)]
    if not updates or (rule == "natural" and len(updates) < len(corners)):
        updates = [[int(x == y) for x in SPACE] for y in event]
    updated = (CredalSet(SPACE, corners) if by_points else cut_out(rows)).given(event, rule=rule)
    assert accepted(updated.lower(f)) == min(dot(p, f) for p in updates)
    assert as_tuples(accepted(updated.vertices())) == as_tuples(CredalSet(SPACE, updates).vertices())
    assert accepted(updated.equals(CredalSet(SPACE, updates)))
    accepted(updated.facets())


@given(models, events, gambles)
def test_the_set_of_an_updated_model_has_its_lower_previsions(model, event, f):
    credal = model.given(event).credal_set()
    assert accepted(credal.lower(f)) == model.lower(f, given=event) == min(dot(p, f) for p in credal.vertices())
    assert accepted(model.credal_set().model().credal_set().equals(model.credal_set()))


@given(row_lists, st.booleans())
def test_a_marginal_is_the_hull_of_the_marginals_of_the_vertices(rows, by_points):
    corners, joint = sorted(vertices_of(rows)), Space("xy") * Space("uv")
    assume(corners)
    credal = CredalSet(joint, corners) if by_points else CredalSet.from_constraints(joint, [P(r) >= 0 for r in rows])
    ends = {extreme(p[0] + p[2] for p in corners) for extreme in (min, max)}
    assert as_tuples(accepted(credal.marginal(1).vertices())) == {(end, 1 - end) for end in ends}
    swapped = {(p[0], p[2], p[1], p[3]) for p in corners}
    assert as_tuples(accepted(credal.marginal(1, 0).vertices())) == swapped


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 8)), min_size=4, max_size=4))
def test_the_vertices_of_probability_intervals(eighths):
    rows = [[8 * (x == y) - low for x in range(4)] for y, (low, _) in enumerate(eighths)]
    rows += [[high - 8 * (x == y) for x in range(4)] for y, (_, high) in enumerate(eighths)]
    assert as_tuples(accepted(cut_out(rows).vertices())) == vertices_of(rows)


def test_a_strictly_convex_capacity_has_a_vertex_for_each_order():
    space = Space(range(5))
    bounds = [P([mask >> x & 1 for x in space]) >= Q(mask.bit_count() ** 2, 25) for mask in range(32)]
    expected = set(permutations([Q(2 * k + 1, 25) for k in range(5)]))
    assert as_tuples(accepted(CredalSet(space, bounds).vertices())) == expected
    assert CredalSet(space, [*bounds, P([1, 1, 0, 0, 0]) >= "9/10"]).vertices() == []


def test_too_many_vertices_are_refused(monkeypatch):
    monkeypatch.setattr("exact.models.credal.enumeration.MAX_ENTRIES", 10_000)
    with pytest.raises(LimitError, match="masses in all"):
        probability_intervals(Space(range(40)), [0] * 40, ["1/20"] * 40).credal_set().vertices()


def test_a_list_of_vertices_that_would_be_too_long_is_refused(monkeypatch):
    monkeypatch.setattr("exact.solver.ray_count.MAX_RAYS", 500)

    def pairs(count):
        """Each pair of outcomes has the same mass, which leaves a cube with 2^count vertices."""
        space = Space(range(2 * count))
        return CredalSet(space, [P(space.event([x, x + count])) >= Q(1, count) for x in range(count)])

    with pytest.raises(LimitError, match="about 500 vertices"):
        pairs(30).vertices()
    assert len(pairs(7).vertices()) == 2**7


def test_many_vertices_are_refused_although_random_gambles_favour_a_few():
    def above_the_middle(size):
        """The vertices are the upper half of the outcomes, and a mixture for each pair from both halves."""
        return CredalSet(Space(range(size)), [P(list(range(size))) >= Q(size - 1, 2)])

    with pytest.raises(LimitError, match="about 50,000 vertices"):
        above_the_middle(1000).vertices()
    assert len(above_the_middle(30).vertices()) == 15 + 15 * 15


def test_a_list_of_facets_that_would_be_too_long_is_refused(monkeypatch):
    monkeypatch.setattr("exact.solver.ray_count.MAX_RAYS", 500)

    def cross(count):
        """A cross-polytope around the uniform measure, which has 2^count facets."""
        moves = [[sign * ((x == k) - (x == count)) for x in range(count + 1)] for k in range(count) for sign in (1, -1)]
        return CredalSet(Space(range(count + 1)), [[Q(1 + step, count + 1) for step in move] for move in moves])

    with pytest.raises(LimitError, match="about 500 vertices or facets"):
        cross(30).facets()
    assert len(cross(8).facets()) == 2**8


def test_a_certificate_shows_that_a_vertex_list_is_complete():
    square = cut_out([[1, 1, -1, -1], [-1, -1, 1, 1]])
    assert not verify(square.vertices().certificate).uncovered
    assert not verify(CredalSet(SPACE, square.vertices()).vertices().certificate).uncovered
    assert not verify(cut_out([]).vertices().certificate).uncovered


def test_an_empty_set_has_no_expectations():
    with pytest.raises(InconsistentError, match="sure loss"):
        cut_out([[-1, -1, -1, -1]]).lower([1, 0, 0, 0])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: CredalSet(SPACE, []), "at least one"),
        (lambda: CredalSet(SPACE, [[1, 0, 0, 0], P([1, 0, 0, 0]) >= 0]), "either points or constraints"),
        (lambda: CredalSet(SPACE, [[1, 1, 0, 0]]), "sum to 2"),
        (lambda: cut_out([]).given([]), "empty"),
        (lambda: cut_out([]).lower([1, 0, 0, 0], rule="bayes"), "rule must be"),
        (lambda: cut_out([]).marginal(0), "product space"),
        (lambda: cut_out([]).includes(Model(SPACE)), "only with a CredalSet"),
        (lambda: list(cut_out([])), "vertices"),
    ],
)
def test_bad_input_is_named(action, message):
    with pytest.raises(InputError, match=message):
        action()


def test_sets_and_their_answers_pickle():
    credal = cut_out([[1, -1, 0, 0]]).given(["a", "b"], rule="regular")
    copy, listing = pickle.loads(pickle.dumps((credal, credal.vertices())))
    assert (copy, hash(copy)) == (credal, hash(credal))
    assert as_tuples(accepted(listing)) == {(1, 0, 0, 0), (Q(1, 2), Q(1, 2), 0, 0)}
