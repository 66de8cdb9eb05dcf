"""On small random models, each answer in count space is the one that the definition gives on sequences."""

import random
from fractions import Fraction
from functools import partial

import pytest

from exact import CountSpace, Exchangeable, P, PartiallyExchangeable, Space, Variables, count_vector, desirable
from tests.certificates import accepted
from tests.models.exchangeability.definitions import COIN, THREE, Definition, spelled_out, swaps


def random_gamble(rng, groups, start=1):
    def piece():
        group = rng.choice(groups)
        positions = rng.sample(range(start, group.length + 1), rng.randint(1, group.length - start + 1))
        space = CountSpace(group.space, len(positions)) if rng.random() < 0.5 else group.space ** len(positions)
        return group.at(space.gamble([rng.randint(-2, 3) for _ in space]), *positions)

    return piece() if rng.random() < 0.5 else piece() - piece()


def random_event(rng, groups, start=1):
    gamble = random_gamble(rng, groups, start)
    return gamble.compare(">=", rng.choice(list(gamble)))


def random_assessments(rng, groups):
    def one():
        gamble, bound, kind = random_gamble(rng, groups), Fraction(rng.randint(-1, 2), 2), rng.randrange(5)
        given = random_event(rng, groups) if rng.random() < 0.5 else None
        kinds = [P(gamble, given) >= bound, P(gamble, given) <= bound, desirable(gamble), desirable(gamble + 1)]
        return kinds[kind] if kind < 4 else P(random_event(rng, groups)) >= rng.choice([1, "1/2"])

    return [one() for _ in range(rng.randint(0, 3))]


def definition(model, *groups):
    spell = partial(spelled_out, groups)
    space = spell(groups[0].count()).space
    return Definition(space, swaps(*(group.length for group in groups)), model.assessments, spell)


def agree(rng, model, truth, groups, start=1, seen=None):
    gamble, given = random_gamble(rng, groups, start), random_event(rng, groups, start)
    lower = accepted(model.lower(gamble))
    assert lower == truth.lower(gamble, seen)
    if seen is None or not (given & seen).is_empty:
        assert accepted(model.upper(gamble, given)) == -truth.lower(-gamble, given if seen is None else given & seen)
    assert bool(accepted(model.is_desirable(gamble - lower))) == truth.is_desirable(gamble - lower, seen)


def observe_after_given(rng, model, truth, X, event):
    sample = [rng.choice(list(X.space)) for _ in range(rng.randrange(X.length))]
    counts, numbers = count_vector(X.space, sample), range(1, len(sample) + 1)
    for arguments, space, outcome in [
        ({"sample": sample}, X.space ** max(len(sample), 1), tuple(sample)),
        ({"counts": counts}, CountSpace(X.space, len(sample)), counts),
    ]:
        if sample and not (seen := event & X.at(space.event([outcome]), *numbers)).is_empty:
            agree(rng, model.observe(**arguments), truth, [X], len(sample) + 1, seen)


@pytest.mark.parametrize("seed", range(60))
def test_exchangeable(seed):
    rng = random.Random(seed)
    X = Variables(*rng.choice([(COIN, 1), (COIN, 2), (COIN, 3), (COIN, 4), (THREE, 2), (THREE, 3), (Space("a"), 3)]))
    model = Exchangeable(X.space, X.length, random_assessments(rng, [X]))
    truth = definition(model, X)
    assert bool(accepted(model.avoids_nonpositivity())) == truth.is_consistent()
    accepted(model.is_coherent())
    if not truth.is_consistent():
        return
    agree(rng, model, truth, [X])
    event = random_event(rng, [X])
    agree(rng, model.given(event), truth, [X], seen=event)
    observe_after_given(rng, model.given(event), truth, X, event)
    seen = None
    for number in range(1, X.length):
        outcome = rng.choice(list(X.space))
        now = X.at(X.space.event([outcome]), number)
        model, seen = model.observe([outcome]), now if seen is None else seen & now
        agree(rng, model, truth, [X], number + 1, seen)


@pytest.mark.parametrize("seed", range(25))
def test_partially_exchangeable(seed):
    rng = random.Random(seed)
    shapes = rng.choice([[(COIN, 2), (COIN, 2)], [(THREE, 1), (COIN, 3)], [(COIN, 2), (COIN, 1), (COIN, 1)]])
    groups = [Variables(space, length, name) for (space, length), name in zip(shapes, "YXZ")]
    model = PartiallyExchangeable(groups, random_assessments(rng, groups))
    truth = definition(model, *groups)
    assert bool(accepted(model.avoids_nonpositivity())) == truth.is_consistent()
    if truth.is_consistent():
        agree(rng, model, truth, groups)
        outcome = rng.choice(list(model.space))
        event = model.space.event([outcome])
        assert model.upper(event) == accepted(model.upper(event)).measure[outcome]
