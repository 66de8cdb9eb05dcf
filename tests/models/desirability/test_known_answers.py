"""Figures from the documentation and tests of improb and murasyp, from the papers, and derived by hand."""

import pickle
from fractions import Fraction

import pytest

from exact import InconsistentError, InputError, Model, P, Space, desirable
from tests.certificates import accepted

two, three, four = Space("ab"), Space("abc"), Space("abcd")
a, b, c = (three.event([outcome]) for outcome in three)
TINY = Fraction(1, 10**30)

SINGLETONS = Model(three, [P(a) >= "0.1", P(b) >= "0.2", P(c) >= "0.15"])
MONTY_HALL = Model(four, [P(car) >= "1/3" for car in ([1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1])])
ROBINSON = Model(four, [P([1, "2/3", 0, 2]) <= "1/2", P([0, 1, 3, 0]) <= "3/2"])
ROUNDED = Model(four, [P([1, "0.66667", 0, 2]) <= "1/2", P([0, 1, 3, 0]) <= "3/2"])
ELLSBERG = Model(three, [P(a) == "1/3"])
FOOTBALL = Model(three, [P([-1, 1, 1]) >= 0, P(a) >= P(b), P(b) >= P(c)])
TWO_COINS = Model(four, [P([1, 1, 0, 0]) == "1/2", P([1, 0, 1, 0]) == "1/2"])
FAIR = [P([1, -1]) >= 0, P([-1, 1]) >= 0]


@pytest.mark.parametrize(
    ("model", "gamble", "given", "lower", "upper"),
    [
        (Model(three, [P([1, 2, 3]).between("3/2", "5/2")]), [1, 2, 3], None, "3/2", "5/2"),
        (MONTY_HALL, [1, 1, 0, 0], "ad", 0, "1/2"),
        (MONTY_HALL, [0, 0, 1, 1], "ad", "1/2", 1),
        (SINGLETONS, [1, 1, 0], None, "3/10", "17/20"),
        (SINGLETONS, a, "ab", "2/17", "13/17"),
        (SINGLETONS, b, "ab", "4/17", "15/17"),
        (SINGLETONS, a, "ac", "1/8", "13/16"),
        (SINGLETONS, c, "bc", "1/6", "7/9"),
        (ROBINSON, [0, 2, 2, 0], None, 1, 2),
        (ROUNDED, [0, 2, 2, 0], None, 1, 1),
        (ROBINSON, [1, 0, 0, 0], "ad", 0, 1),
        (ELLSBERG, b, None, 0, "2/3"),
        (ELLSBERG, a + c, None, "1/3", 1),
        (ELLSBERG, b + c, None, "2/3", "2/3"),
        (FOOTBALL, a, None, "1/3", "1/2"),
        (FOOTBALL, b, None, "1/4", "1/2"),
        (FOOTBALL, c, None, 0, "1/3"),
        (TWO_COINS, [1, 0, 1, 0], None, "1/2", "1/2"),
        (TWO_COINS, [1, 0, 1, 0], "ab", 0, 1),
        (Model(three, [P(a) == 1]), c, "bc", 0, 1),
        (Model(three, [P(a) == 1]), c, None, 0, 0),
        (Model(three, [P(a) == "1/4"]), b, None, 0, "3/4"),
        (Model(three, [P(a, given=~c) >= "1/2"]), a, None, 0, 1),
        (Model(three), [3, -1, 2], None, -1, 3),
        (Model(three, [P(a) == P(b)]), a, "ab", 0, 1),
        (Model(three, [desirable([2, -1, -1]), desirable([-1, 2, -1])]), a, None, "1/3", "2/3"),
        (Model(three, [desirable(a - b)]), [1, 1, 1], None, 1, 1),
        (Model(three, [desirable(a - b)]), a + b, None, 0, 1),
        (Model(three, [desirable(a - b)]), a, "ab", "1/2", 1),
        (Model(three, [P(a - b) >= 0]), a, "ab", 0, 1),
        (Model(three, [P(c) >= 1, P(a, given=~c) >= "1/3"]), a, "ab", "1/3", 1),
        (Model(two, [*FAIR, desirable([1, -1])]), [-1, 1], None, 0, 0),
        *(
            (Model(two, [P([k, 0]) >= k / 3]), [1, 0], None, "1/3", 1)
            for k in (Fraction(10) ** power for power in (25, -12, 400, -400))
        ),
    ],
)
def test_bounds(model, gamble, given, lower, upper):
    given = given and list(given)
    assert accepted(model.lower(gamble, given)) == lower
    assert accepted(model.upper(gamble, given)) == upper
    assert accepted((model.given(given) if given else model).lower_many([gamble])[0]) == lower


def test_regular_extension():
    assert accepted(ROBINSON.lower([1, 0, 0, 0], ["a", "d"], rule="regular")) == 1
    assert accepted(Model(three, [P(a) == P(b)]).lower(a, ~c, rule="regular")) == "1/2"
    assert accepted(Model(three, [P(c) >= 1, P(a, given=~c) >= "1/3"]).lower(a, ~c, rule="regular")) == "1/3"


@pytest.mark.parametrize(
    ("space", "assessments", "avoided"),
    [
        (four, [P([1, 2, 3, 0]) >= "5/2", P([3, 2, 1, 0]) >= "5/2"], 0),
        (four, [P([1, 0, 0, 0]) >= 1, *(P(four.event([x]), given=list("bcd")) >= "2/3" for x in "bc")], 1),
        (three, [desirable([-1, -1, 1]), desirable([-1, 1, -1])], 1),
        (three, [desirable([-1, -1, 1]), desirable([1, -1, -1]), desirable([-1, 1, -1])], 0),
        (three, [desirable(-b)], 1),
        (three, [P(a, given=~c) >= "2/3", P(b, given=~c) >= "2/3"], 1),
        (three, [P(a) == "0.1", P(b) == "0.2", P(c) == "0.7"], 3),
        (two, [P([0, 1]) >= "1/2", P([1, 0]) >= Fraction(1, 2) + TINY], 0),
        (two, [P([0, 1]) >= "1/2", P([1, 0]) >= Fraction(1, 2) - TINY], 3),
        (two, [P([2, 3]) == 1], 0),
        (two, [desirable([1, -1]), desirable([-1, 1])], 2),
        (two, [*FAIR, desirable([1, -1])], 3),
        (Space("a"), [desirable([0])], 2),
        (three, [], 3),
        (three, [P(a) >= 1, P(b) >= "1/2", desirable([1, 1, 1]), desirable([1, 1, 1])], 0),
        (
            four,
            [P([1, 0, 0, 0]) >= 1, P([-3, 1, 1, 3], ["b", "d"]) >= -1, desirable([1] * 4), P([0, -1, 5, 2]) >= "5/2"],
            0,
        ),
    ],
)
def test_sure_loss_partial_loss_and_nonpositivity(space, assessments, avoided):
    model = Model(space, assessments)
    verdicts = model.avoids_sure_loss(), model.avoids_partial_loss(), model.avoids_nonpositivity()
    assert [bool(accepted(verdict)) for verdict in verdicts] == [rank < avoided for rank in range(3)]
    assert bool(accepted(model.is_coherent())) == (avoided == 3)
    if avoided < 3:
        with pytest.raises(InconsistentError) as raised:
            model.is_desirable(space.everything)
        assert pickle.loads(pickle.dumps(raised.value)).stakes


def test_the_boundary_of_a_fair_coin():
    fair, leaning = Model(two, FAIR), Model(two, [*FAIR, desirable([1, -1])])
    assert not accepted(fair.is_desirable([1, -1]))
    assert accepted(fair.is_weakly_desirable([-1, 1]))
    assert not accepted(leaning.is_weakly_desirable([-1, 1]))
    assert accepted(leaning.is_marginally_desirable([-1, 1]))
    assert accepted(leaning.is_almost_desirable([-1, 1]))
    assert accepted(leaning.implies(fair))
    assert not accepted(fair.equals(leaning))


def test_a_closed_generator_with_losses_can_be_the_margin_of_a_limit():
    model = Model(three, [desirable([3, -1, -1]), P([-1, -1, 2]) >= "1/2", P(b, given=~a) >= "1/12"])
    gamble = three.gamble([-1, 0, 1])
    assert accepted(model.is_weakly_desirable(gamble - model.lower(gamble)))


def test_coherence_names_each_raised_bound():
    loose, high = P(a + b) >= "1/4", P(c) <= "0.9"
    model = Model(three, [P(a) >= "1/5", P(b) >= "1/5", loose, high, P(a + b + c) >= P(a)])
    assert accepted(model.is_coherent()).raised == {loose: Fraction(2, 5), high: Fraction(3, 5)}
    assert accepted(model.corrected().is_coherent())
    assert accepted(model.corrected().equals(model))


def test_generators_leave_out_what_follows():
    model = Model(two, [desirable([1, -1]), desirable([2, -1]), P([-1, 2]) >= 0, P([-1, 3]) >= 0])
    assert [(list(g.gamble), g.closed) for g in accepted(model.generators())] == [([1, -1], True), ([-1, 2], False)]
    updated = Model(three, [desirable([1, -1, -1])]).given(~c)
    assert {tuple(g.gamble) for g in accepted(updated.generators())} == {(1, -1, 0), (0, 1, 0)}


def test_models_and_answers_compare_hash_and_pickle():
    updated = FOOTBALL.given(~a)
    for thing in (FOOTBALL, updated, updated.upper(c), FOOTBALL.is_coherent(), FOOTBALL.generators()):
        copy = pickle.loads(pickle.dumps(thing))
        assert (copy, hash(copy)) == (thing, hash(thing))
    assert accepted(pickle.loads(pickle.dumps(updated.upper(c)))) == "1/2"


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: a | b, "given=B"),
        (lambda: 0 <= P(a) <= 1, "between"),
        (lambda: P(a) > 0, "desirable"),
        (lambda: P(a) >= 0.5, '"1/2"'),
        (lambda: P(a == b), "compare"),
        (lambda: FOOTBALL.lower(a) == 1 / 3, '"1/3"'),
        (lambda: FOOTBALL.lower(a, given=a & b), "empty"),
        (lambda: Model(Space(range(3))).upper([3, 5, 7], given=[0, 0, 1]), "looks like an indicator"),
        (lambda: FOOTBALL.lower(a, given=[1, 1, 0]), "looks like an indicator"),
        (lambda: FOOTBALL.lower([1, 0]), "2 values"),
        (lambda: FOOTBALL.lower(a, rule="bayes"), "regular"),
        (lambda: P(a, given=~b) >= P(c), "same condition"),
        (lambda: three.event(["a", "d"]), "'d' is not an outcome"),
        (lambda: FOOTBALL.implies(MONTY_HALL), "same outcomes"),
    ],
)
def test_slips_say_what_to_write(slip, advice):
    with pytest.raises(InputError, match=advice):
        slip()
