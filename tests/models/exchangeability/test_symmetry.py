import random
from itertools import permutations

import pytest

from exact import (
    Exchangeable,
    InconsistentError,
    InputError,
    Invariant,
    Model,
    P,
    Space,
    desirable,
    has_exchangeable_prevision,
    is_exchangeable,
    is_invariant,
    is_permutable,
    permuted,
)
from tests.certificates import accepted
from tests.models.exchangeability.definitions import COIN, THREE, Definition, swaps

TRIPLES = COIN**3


def only(*words):
    return TRIPLES.event(map(tuple, words))


def test_almost_desirability_loses_exchangeability_on_updating():
    first = TRIPLES.event(lambda x: x[0] == "h")
    model = Model(TRIPLES, [P(only("ttt")) == 1, P(only("hht"), given=first) == 1])
    assert accepted(has_exchangeable_prevision(model))
    lost = accepted(has_exchangeable_prevision(model.given(first), among=[2, 3]))
    assert (lost.status, lost.permutation) == ("refuted", (1, 3, 2))
    assert model.given(first).lower(lost.gamble - permuted(lost.gamble, lost.permutation)) == -1
    assert not accepted(is_exchangeable(model))


def test_weak_desirability_keeps_it():
    model = Model(TRIPLES, [P(TRIPLES.event([x])) >= "1/8" for x in TRIPLES])
    updated = model.given(lambda x: x[0] == "h")
    for test in (is_exchangeable, is_permutable, has_exchangeable_prevision):
        assert accepted(test(model))
        assert accepted(test(updated, among=[2, 3]))
        assert accepted(test(updated, among=[2]))
        assert not accepted(test(updated))
        assert accepted(test(Exchangeable(COIN, 100).observe("ht")))


def random_model(rng, space, group):
    """Closed under the group more often than not, so that every verdict occurs."""
    assessments = []
    for _ in range(rng.randint(0, 2)):
        f, given = space.gamble([rng.randint(-1, 2) for _ in space]), rng.sample(list(space), len(space) - 1)
        kind = rng.choice([lambda f, _: desirable(f), lambda f, _: P(f) >= 0, lambda f, b: P(f, b) >= 0])
        moves = group if rng.random() < 0.8 else group[:1]
        assessments += [kind(permuted(f, p), permuted(space.event(given), p)) for p in moves]
    if rng.random() < 0.6:
        units = [space.event([x]) for x in space]
        assessments += [P(unit) == P(permuted(unit, p)) for unit in units for p in group[1:]]
        assessments += [P(unit) >= "1/100" for unit in units if rng.random() < 0.7]
    return Model(space, assessments)


@pytest.mark.parametrize("seed", range(50))
def test_verdicts_follow_the_definitions(seed):
    rng = random.Random(seed)
    space = rng.choice([COIN**2, COIN**2, THREE**2, TRIPLES])
    group = list(permutations(range(1, len(space.factors) + 1)))
    model = random_model(rng, space, group)
    if not model.avoids_nonpositivity():
        with pytest.raises(InconsistentError):
            is_permutable(model)
        return
    if rng.random() < 0.3:
        model = model.given(lambda x: x != ("h", "h") and x != ("h", "h", "t"))
    differences = [f - permuted(f, p) for f in (space.event([x]) for x in space) for p in group[1:]]
    strong, weak, prevision = (accepted(t(model)) for t in (is_exchangeable, is_permutable, has_exchangeable_prevision))
    assert bool(strong) == all(map(model.is_weakly_desirable, differences))
    assert bool(prevision) == all(model.lower(difference) == 0 for difference in differences)
    if strong:
        assert weak
    else:
        assert model.is_desirable(strong.addend)
        assert not model.is_desirable(strong.gamble - permuted(strong.gamble, strong.permutation) + strong.addend)
    if weak:
        assert all(model.lower(permuted(d, p)) == model.lower(d) for d in differences[:4] for p in group)
    else:
        assert model.is_desirable(weak.gamble)
        assert not model.is_desirable(permuted(weak.gamble, weak.permutation))


@pytest.mark.parametrize("seed", range(25))
def test_invariant_models_follow_the_definition(seed):
    rng, space = random.Random(seed), Space(range(6))
    generators = [dict(zip(moved, rng.sample(moved, 3))) for moved in (rng.sample(range(6), 3) for _ in range(2))]
    f, g, h = (space.gamble([rng.randint(-2, 3) for _ in space]) for _ in range(3))
    first, second = (space.event(rng.sample(range(6), 4)) for _ in range(2))
    model = Invariant(space, generators, [desirable(f), P(g, given=first) >= rng.randint(-1, 1)])
    truth = Definition(space, [lambda x, move=move: move.get(x, x) for move in generators], model.assessments)
    assert bool(accepted(model.avoids_nonpositivity())) == truth.is_consistent()
    if truth.is_consistent():
        assert accepted(model.lower(h)) == truth.lower(h)
        assert accepted(model.given(first).lower(h, second)) == truth.lower(h, first & second)
        assert bool(accepted(model.is_desirable(h))) == truth.is_desirable(h)


def test_exchangeability_is_one_invariance():
    f, g = TRIPLES.gamble([-3, -1, 0, 2, -2, 1, 0, 1]), TRIPLES.gamble(range(8))
    assert Invariant(TRIPLES, swaps(3), [desirable(f)]).lower(g) == Exchangeable(COIN, 3, [desirable(f)]).lower(g)


def test_a_no_names_the_generator():
    model = Model(THREE, [P([1, 0, 0]) == "1/4", P([0, 1, 0]) == "1/4"])
    swap, turn = {"a": "b", "b": "a"}, {"a": "b", "b": "c", "c": "a"}
    for sense in ("strong", "weak", "prevision"):
        assert accepted(is_invariant(model, [swap], sense))
        assert accepted(is_invariant(model, [swap, turn.get], sense)).permutation == turn


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Invariant(THREE, [{"a": "b"}]), "nothing goes to a"),
        (lambda: Invariant(THREE, [{"a": "d"}]), "not an outcome"),
        (lambda: Invariant(THREE, [["b", "a", "c"]]), "as a dict or a function"),
        (lambda: Invariant(THREE, {"a": "b", "b": "a"}), "as a list"),
        (lambda: is_invariant(Model(THREE), [], "mild"), "the sense must be"),
        (lambda: is_exchangeable(Model(THREE)), "need variables"),
        (lambda: is_exchangeable(Model(COIN * THREE)), "same outcomes"),
        (lambda: is_exchangeable(Model(TRIPLES), among=[3, 4]), "from 1 to 3"),
        (lambda: is_exchangeable(Exchangeable(COIN, 2).given(["h"])), "only a plain Model"),
        (lambda: is_exchangeable(Model(COIN**13)), "at most 4,096"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
