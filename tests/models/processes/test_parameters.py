"""The optimisers that need only a field, against those for numbers, which have certificates of another kind."""

import random
from fractions import Fraction as Q

import pytest

import exact
from exact import Adaptive, CredalSet, IIDEnvelope, LocallyImprecise, LocallyPrecise, Space, Variables
from tests.certificates import document, rejected, wholly_accepted

COIN = Space("ht")
X = Variables(COIN)
e = exact.Parameters({"e": "[0, 1]"})["e"]


def toss(chance):
    return COIN.measure([chance, 1 - chance])


@pytest.mark.parametrize("kind", [LocallyPrecise, IIDEnvelope, LocallyImprecise, Adaptive])
@pytest.mark.parametrize("seed", range(4))
def test_a_formula_has_the_values_with_numbers(kind, seed):
    rng = random.Random(seed)
    gamble = (COIN**2).gamble([rng.randrange(4) for _ in range(4)])
    given = (COIN**2).event(rng.sample(list(COIN**2), rng.randint(2, 3)))
    other, rule = Q(rng.randrange(4), 3), ["natural", "regular"][seed % 2]

    def ask(x):
        return kind([toss(x), toss(other)]).upper(gamble + x * given * gamble * gamble, given, rule=rule)

    formula = wholly_accepted(ask(e).solved())
    assert all(formula.at(e=x) == wholly_accepted(ask(x)) for x in (Q(0), Q(1, 3), Q(3, 7), Q(1)))


def test_a_condition_that_only_a_change_of_coins_rules_out():
    # Under one coin, two tosses can always agree. The chance that they are then heads grows with that of heads.
    same = (COIN**2).event(lambda x: x[0] == x[1])
    model = IIDEnvelope(CredalSet(COIN, [toss(e), toss(Q(1))]))
    value = model.lower(X[1]["h"], same)
    assert wholly_accepted((value == e**2 / (e**2 + (1 - e) ** 2)).for_all())


def test_a_vertex_that_rules_out_the_condition_makes_the_answer_vacuous():
    model = IIDEnvelope(CredalSet(COIN, [toss(Q(0)), toss(Q(1, 2))]))
    natural = wholly_accepted((model.lower((1 + e) * X[2]["t"], X[1]["h"]) == 0).for_all())
    forgery = document(natural)
    forgery["problem"]["questions"][0]["rule"] = "regular"
    assert rejected(forgery)
