from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import GambleSet, InputError, LimitError, Model, Space, desirable, verify
from tests.certificates import accepted

two, three = Space("ab"), Space("abc")
f = GambleSet.unknown(two)
a, b = f["a"], f["b"]
AXIOMS = ["D1", "D2", "D3", "D4", "D5", "WD1", "WD2", "WD3", "WD4"]


@pytest.mark.parametrize(
    ("gambles", "broken"),
    [
        (a + b > 0, "WD2 WD3"),
        ((a + b > 0).union((a + b == 0) & (a > 0)), "WD2 WD3"),
        (a + b >= 0, "D1 D5"),
        (a > 0, "D2 WD2 WD3"),
        (a >= 0, "D1 D5 WD1"),
        ((a > 0).union(b > 0), "D4 WD2 WD3 WD4"),
        (a + b > 1, "D2 D3 WD2 WD3"),
        (a + b > -1, "D1 D3 D4 D5 WD1 WD3 WD4"),
        (a != b, "D2 D4 D5 WD1 WD2 WD3 WD4"),
        (GambleSet(two), "D2 WD2"),
        (GambleSet.positive(two), "WD2 WD3"),
        (GambleSet.generated(two, open=[[1, 0], [0, 1]]), "D2 WD2 WD3"),
        (GambleSet.generated(two, closed=[[1, -1], [-1, 2]]), "WD2 WD3"),
        (GambleSet.generated(two, closed=[[1, -1], [-1, 1], [1, 1]]), "D1 D5"),
        (GambleSet.generated(two, open=[[1, 1]], closed=[[1, -1], [-1, 1]]), "WD2 WD3"),
    ],
)
def test_each_axiom_on_sets_worked_by_hand(gambles, broken):
    assert [name for name in AXIOMS if not accepted(gambles.satisfies(name))] == broken.split()


def test_a_failure_names_the_axiom_and_the_gambles():
    either = (a > 0).union(b > 0)
    verdict = accepted(either.is_coherent())
    first, second = verdict.gambles
    assert verdict.axiom == "D4"
    assert first.max() > 0 < second.max()
    assert (first + second).max() <= 0
    assert verdict.result == first + second
    scaling = (a + b > 1).satisfies("d3")
    assert sum(scaling.gambles[0]) > 1 >= sum(scaling.gambles[0] * scaling.factor)


def test_open_and_half_open_cones_of_conestrip():
    quadrant = GambleSet.generated(two, open=[[1, 0], [0, 1]])
    assert [bool(accepted(quadrant.contains(g))) for g in ([1, 1], [1, 0], [0, 1], [0, 0])] == [True] + [False] * 3
    half_open = GambleSet.generated(two, open=[[1, 2], [2, 1]]).union(GambleSet.generated(two, open=[[1, 2]]))
    asked = [[1, 1], [1, 2], [2, 4], [2, 1], [1, 3], [3, 1]]
    assert [bool(accepted(half_open.contains(g))) for g in asked] == [True] * 3 + [False] * 3
    assert accepted(half_open.equals(GambleSet.generated(two, open=[[1, 2]], closed=[[2, 1]])))


def test_lexicographic_sets_are_coherent_when_the_layers_reach_every_outcome():
    assert accepted(GambleSet.lexicographic(three, [[1, 0, 0], [0, "1/2", "1/2"]]).is_coherent())
    assert accepted(GambleSet.lexicographic(three, [[1, 0, 0], [0, 1, 0]]).is_coherent()).axiom == "D2"


def test_coherence_relative_to_a_subspace():
    g = GambleSet.unknown(three)
    updated = (g["a"] + g["b"] + g["c"] > 0) & (g["c"] == 0)
    assert not accepted(updated.is_coherent())
    assert accepted(updated.is_coherent(g["c"] == 0))
    assert accepted(updated.is_coherent([[1, 0, 0], [0, 1, 0]]))
    assert accepted(updated.is_coherent([[1, 0, 0]])).axiom == "inclusion in the subspace"
    with pytest.raises(InputError, match="linear subspace"):
        updated.is_coherent(g["c"] >= 0)


def test_exchangeability_is_stronger_than_permutability():
    pairs = two**2
    g = GambleSet.unknown(pairs)
    assert accepted((g.expectation(["1/8", "1/4", "1/4", "3/8"]) > 0).is_exchangeable())
    tilted = g.expectation(["1/8", "1/8", "3/8", "3/8"]) > 0
    assert not accepted(tilted.is_permutable())
    assert accepted(tilted.is_exchangeable()).axiom == "exchangeability"
    assert accepted(GambleSet.positive(pairs).is_permutable())
    assert not accepted(GambleSet.positive(pairs).is_exchangeable())


def test_every_pair_of_neighbours_is_swapped():
    g = GambleSet.unknown(three**3)
    assert "2 and 3" in accepted((g["a", "a", "b"] > 0).is_permutable()).reason
    assert accepted((g["a", "a", "b"] + g["a", "b", "a"] + g["b", "a", "a"] > 0).is_permutable())


def test_a_boundary_gamble_need_not_be_weakly_desirable():
    assert accepted((a + b > 0).is_weakly_desirable([-1, 1]))
    assert not accepted((a + b > 0).union((a + b == 0) & (a > 0)).is_weakly_desirable([-1, 1]))


def test_claims_about_generators_are_covered_whole():
    cone = GambleSet.generated(two, closed=[[1, -1], [0, 1]])
    assert not verify(cone.is_coherent().certificate).uncovered
    assert not verify(cone.contains([1, 0]).certificate).uncovered
    assert not verify((a + b >= 0).includes(cone).certificate).uncovered


gambles = st.lists(st.integers(-2, 2), min_size=3, max_size=3)


@given(st.lists(gambles, max_size=3), gambles)
def test_generated_sets_agree_with_natural_extension(assessed, asked):
    cone = GambleSet.generated(three, closed=[*assessed, [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    model = Model(three, map(desirable, assessed))
    assert bool(accepted(cone.is_coherent())) == bool(model.avoids_nonpositivity())
    if model.avoids_nonpositivity():
        assert bool(accepted(cone.contains(asked))) == bool(model.is_desirable(asked))
        assert bool(accepted(cone.is_weakly_desirable(asked))) == bool(model.is_weakly_desirable(asked))


conditions = st.tuples(st.integers(-1, 1), st.integers(-1, 1), st.sampled_from(["__gt__", "__ge__", "__eq__"]))


@given(st.lists(st.lists(conditions, min_size=1, max_size=2), min_size=1, max_size=3))
def test_sums_agree_with_a_grid(pieces):
    def inside(x, y):
        return any(all(getattr(p * x + q * y, relation)(0) for p, q, relation in piece) for piece in pieces)

    sets = [[getattr(p * a + q * b, relation)(0) for p, q, relation in piece] for piece in pieces]
    union = GambleSet(two).union(*(piece[0] & piece[-1] for piece in sets))
    members = [point for point in product(range(-6, 7), repeat=2) if inside(*point)]
    closed = all(inside(x + z, y + w) for (x, y), (z, w) in product(members, repeat=2))
    assert bool(accepted(union.satisfies("D4"))) == closed


@pytest.mark.parametrize(
    "slip",
    [
        lambda: 0 < a < b,
        lambda: (a > 0) | (b > 0),
        lambda: a * b,
        lambda: a > 0.5,
        lambda: (a > 0).satisfies("D6"),
        lambda: (a > 0).is_exchangeable(),
        lambda: (a > 0).union(GambleSet.positive(three)),
    ],
)
def test_slips_are_refused(slip):
    with pytest.raises(InputError):
        slip()


def test_too_many_pieces_are_refused():
    with pytest.raises(LimitError):
        (a > 0).union(*[b > 0] * 1000)
