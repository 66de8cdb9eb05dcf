from fractions import Fraction as Q

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exact import (
    CredalSet,
    Exchangeable,
    InconsistentError,
    InputError,
    Model,
    P,
    Space,
    desirable,
    e_admissible,
    gamma_maximax,
    gamma_maximin,
    hurwicz,
    interval_dominance,
    maximal,
)
from tests.certificates import accepted
from tests.models.credal.oracles import SPACE, cut_out, dot, events, gambles, models, row_lists, vertices_of

option_lists = st.lists(gambles, min_size=1, max_size=6)


def minus(g, f):
    return [a - b for a, b in zip(g, f)]


def best(scores):
    return [place for place, score in enumerate(scores) if score == max(scores)]


@given(row_lists, option_lists, st.booleans())
def test_each_criterion_agrees_with_its_definition_on_the_vertices(rows, options, by_points):
    corners = sorted(vertices_of(rows))
    assume(corners)
    credal, places = CredalSet(SPACE, corners) if by_points else cut_out(rows), range(len(options))
    lower, upper = ([extreme(dot(p, f) for p in corners) for f in options] for extreme in (min, max))
    assert accepted(gamma_maximin(credal, options)) == best(lower)
    assert accepted(gamma_maximax(credal, options)) == best(upper)
    assert accepted(hurwicz(credal, options, optimism="1/4")) == best([3 * a + b for a, b in zip(lower, upper)])
    assert accepted(interval_dominance(credal, options)) == [f for f in places if upper[f] >= max(lower)]
    gains = [[minus(g, f) for g in options] for f in options]
    unbeaten = [f for f in places if not any(all(dot(p, gain) > 0 for p in corners) for gain in gains[f])]
    assert accepted(maximal(credal, options, dominance="positive")) == unbeaten
    assert accepted(maximal(credal, options)) == [
        f for f in unbeaten if not any(min(g) >= 0 < max(g) for g in gains[f])
    ]
    admissible = [f for f in places if vertices_of(rows + [minus(options[f], g) for g in options])]
    assert accepted(e_admissible(credal, options)) == admissible


@given(models, st.none() | events, option_lists)
def test_maximality_under_a_model_is_desirability_of_differences(model, event, options):
    model = model if event is None else model.given(event)
    choice = accepted(maximal(model, options))
    assert choice == [k for k, f in enumerate(options) if not any(model.is_desirable(minus(g, f)) for g in options)]
    assert all(model.is_desirable(minus(options[g], options[f])) for f, why in choice.rejected.items() for g in why.by)
    assert accepted(gamma_maximin(model, options)) == best(model.lower_many(options))
    accepted(e_admissible(model, options))


def test_a_mixture_rejects_an_option_that_is_maximal():
    options = {"heads": [1, 0], "tails": [0, 1], "cash": ["2/5", "2/5"]}
    coin = CredalSet(Space("ht"), [["1/3", "2/3"], ["2/3", "1/3"]])
    choice = accepted(e_admissible(coin, options))
    why = choice.rejected["cash"]
    assert maximal(coin, options) == list(options)
    assert set(why.by) == {"heads", "tails"} == set(choice.measures)
    assert sum(why.by.values()) == 1
    assert coin.lower([why.by["heads"], why.by["tails"]]) - Q(2, 5) >= why.margin > 0


def test_an_updated_exchangeable_model_decides_about_the_next_toss():
    coin = Space("ht")
    heads, same = coin.event(["h"]), (coin**2).event(lambda x: x[0] == x[1])
    bets = [desirable(same - Q(3, 4)), desirable(heads - Q(1, 3)), desirable(Q(2, 3) - heads)]
    after = Exchangeable(coin, 4, bets).observe(["h"])
    options = {"heads": heads, "tails": ~heads, "cash": ["3/5", "3/5"]}
    assert accepted(gamma_maximin(after, options)).values["heads"] == Q(5, 8)
    assert accepted(maximal(after, options)) == accepted(e_admissible(after, options)) == ["heads"]


def test_a_tie_is_certified_under_a_condition_that_always_holds():
    """The difference (1, -1) has lower prevision 0 and may lose, so neither option beats the other."""
    coin = Space("ht")
    model = Model(coin, [P([1, 0], given=coin.everything) >= "1/2"])
    assert accepted(maximal(model, [[1, 0], [0, 1]])) == [0, 1]


def test_an_inconsistent_model_chooses_nothing():
    with pytest.raises(InconsistentError):
        maximal(Model(SPACE, [desirable([0, -1, 0, 0])]), [[1, 0, 0, 0]])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda m: maximal(m, {}), "at least one option"),
        (lambda m: maximal(m, {"short": [1, 2]}), "option short: the gamble has 2 values"),
        (lambda m: maximal(m, {(0, 0, 0, 0), (1, 1, 1, 1)}), "as a list"),
        (lambda m: maximal(m, [[0] * 4], dominance="strict"), "dominance must be"),
        (lambda m: hurwicz(m, [[0] * 4], optimism=2), "between 0 and 1"),
        (lambda m: maximal([m], [[0] * 4]), "a Model or a CredalSet"),
        (lambda m: e_admissible([m], [[0] * 4]), "a finite set needs one or more measures"),
    ],
)
def test_bad_input_is_named(action, message):
    with pytest.raises(InputError, match=message):
        action(Model(SPACE))
