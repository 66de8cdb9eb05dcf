"""Sums, hulls, images and complements of sets of gambles, against their definitions."""

from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact import (
    ExactError,
    Exchangeable,
    GambleSet,
    InconsistentError,
    InputError,
    Model,
    P,
    Space,
    check_text,
    desirable,
    ex,
    muhy,
    verify,
)
from tests.certificates import accepted

two, three = Space("ab"), Space("abc")
f = GambleSet.unknown(two)
a, b = f["a"], f["b"]
small = st.integers(-2, 2)
conditions = st.tuples(small, small, st.sampled_from([0, 0, 1, -1]), st.sampled_from(["__gt__", "__ge__", "__eq__"]))
unions = st.lists(st.lists(conditions, max_size=3), max_size=2)
GRID = list(product(range(-2, 3), repeat=2))


def written(pieces, x=a, y=b, t=1):
    """The union, with these forms for its two values, and its bounds times t."""
    everything = x * 0 == 0
    found = GambleSet(everything.space)
    for piece in pieces:
        part = everything
        for p, q, bound, relation in piece:
            part &= getattr(p * x + q * y - bound * t, relation)(0)
        found = found.union(part)
    return found


def has_member(gambles):
    """Decided by linear programs, which share nothing with the double description."""
    return not GambleSet(gambles.space).includes(gambles)


@given(unions, unions)
def test_a_sum_has_the_gambles_that_split(first, second):
    total = written(first) + written(second)
    for x, y in GRID:
        assert ([x, y] in total) == has_member(written(first) & written(second, x - a, y - b))


@given(unions)
def test_a_complement_has_all_other_gambles(pieces):
    gambles = written(pieces)
    assert not has_member(gambles & ~gambles)
    assert accepted(gambles.union(~gambles).includes(0 * a == 0))


@given(unions)
def test_a_conical_hull_has_the_combinations(pieces):
    hull, g = written(pieces).conical_hull(), GambleSet.unknown(Space(range(6)))
    multiples = [written([piece], g[k], g[k + 1], g[k + 2]) & (g[k + 2] > 0) for k, piece in zip((0, 3), pieces)]
    for x, y in GRID:
        ways = [multiple & (g[k] == x) & (g[k + 1] == y) for k, multiple in zip((0, 3), multiples)]
        ways += [one & other & (g[0] + g[3] == x) & (g[1] + g[4] == y) for one, other in combinations(multiples, 2)]
        assert ([x, y] in hull) == any(map(has_member, ways))


@given(unions, small, small)
def test_images_and_preimages(pieces, factor, shift):
    def moved(g):
        return g * [1, factor] + [shift, 0]

    gambles = written(pieces)
    image, preimage = gambles.image(moved), gambles.preimage(moved)
    for x, y in GRID:
        assert ([x, y] in image) == has_member(gambles & (a + shift == x) & (b * factor == y))
        assert ([x, y] in preimage) == ([x + shift, y * factor] in gambles)


triples = st.lists(small, min_size=3, max_size=3)


@settings(max_examples=30)
@given(st.lists(st.tuples(triples, st.sampled_from(["closed", "abc", "ab", "bc"])), max_size=3))
def test_the_set_of_a_model_agrees_with_its_answers(assessed):
    model = Model(three, [desirable(g) if on == "closed" else P(g, given=list(on)) >= 0 for g, on in assessed])
    if model.avoids_nonpositivity():
        gambles = GambleSet.desirable_in(model)
        weakly, later = gambles.weakly_desirable_gambles(), GambleSet.desirable_in(model.given(["a", "c"]))
        for g in [*map(list, product((-1, 0, 1), repeat=3)), *(g for g, _ in assessed)]:
            assert (g in gambles) == bool(model.is_desirable(g))
            assert (g in weakly) == bool(model.is_weakly_desirable(g))
            assert (g[::2] in later) == bool(model.given(["a", "c"]).is_desirable(g))


def test_observing_a_sample_or_its_counts():
    g = GambleSet.unknown(two**3)
    gambles = g.expectation([f"{k}/36" for k in range(1, 9)]) > 0
    rest = GambleSet.unknown(two**1)
    assert accepted(gambles.observe("ab").equals(rest.expectation(["3/7", "4/7"]) > 0))
    assert accepted(gambles.observe(counts={"a": 1, "b": 1}).equals(rest.expectation(["8/18", "10/18"]) > 0))


def test_the_maps_of_exchangeability_take_an_unknown():
    g = GambleSet.unknown(two**2)
    assert accepted((ex(g) == 0).equals(GambleSet.generated(two**2, closed=[[0, 1, -1, 0], [0, -1, 1, 0]])))
    counted = GambleSet.positive(two**2).image(muhy)
    assert accepted(counted.equals(GambleSet.positive(counted.space)))
    assert accepted(((two**2).event([("a", "b")]) * g >= 0).equals(g["a", "b"] >= 0))


def test_the_checker_covers_a_derived_set_and_states_its_definition():
    plain, derived = a > 0, ~(a <= 0)
    answers = [plain.equals(derived), plain.includes(derived), derived.contains([1, 0])]
    for answer in [*answers, (plain & derived).satisfies("D1"), plain.union(derived).satisfies("D1")]:
        verdict = verify(answer.certificate)
        assert not verdict.uncovered
        assert "is the complement of S" in verdict.reason


@pytest.mark.parametrize(
    "slip",
    [
        lambda: (a > 0) - (b > 0),
        lambda: (a > 0) + 1,
        lambda: (a > 0).image(abs),
        lambda: (a > 0).image(lambda g: g * g),
        lambda: (a > 0).image(lambda g: g if g["a"] > 0 else -g),
        lambda: (a > 0).preimage(lambda g: [1, 0]),
        lambda: (a > 0).preimage(lambda g: g, three),
        lambda: (a > 0).restricted([]),
        lambda: (a > 0).observe("a"),
        lambda: GambleSet.positive(two**2).observe("ab"),
        lambda: GambleSet.positive(two**2).observe({"a": 1}),
        lambda: f > 0,
        lambda: (a > 0).preimage(lambda g: g + f),
        lambda: (a > 0).image(lambda g: f),
        lambda: GambleSet.desirable_in(Exchangeable(two, 2)),
    ],
)
def test_slips_are_refused(slip):
    with pytest.raises(InputError):
        slip()


@pytest.mark.parametrize("inner", ["{g : g(a) > f(b)}", "above(f(b))", "by(x -> f(x))", "first([f])"])
def test_an_inner_set_cannot_use_the_gamble_of_an_outer_one(inner):
    words = "let above(c) = {g : g(a) > c}\nlet by(h) = {g : g(a) > h(b)}\nlet first(L) = {g : g >= L[1]}"
    with pytest.raises(ExactError, match="a set around it"):
        check_text(f"outcomes a, b\n{words}\nclaim {{f : 2*f in {inner}}}.D1")


def test_an_inconsistent_model_has_no_set():
    with pytest.raises(InconsistentError):
        GambleSet.desirable_in(Model(two, [desirable([0, 0])]))
