"""The figures are from de Cooman and Quaeghebeur, Exchangeability for sets of desirable gambles, or by hand."""

import pickle
from fractions import Fraction as Q

import pytest

from exact import (
    CountSpace,
    Exchangeable,
    InconsistentError,
    InputError,
    Model,
    P,
    PartiallyExchangeable,
    Variables,
    desirable,
    likelihood,
    muhy,
    shifted,
)
from tests.certificates import accepted
from tests.models.exchangeability.definitions import COIN, HEADS, SAME, THREE

AGREEING = [desirable(SAME - Q(3, 4)), desirable(HEADS - Q(1, 3)), desirable(Q(2, 3) - HEADS)]


def test_consistent_but_not_under_exchangeability():
    f = (COIN**2).gamble([0, 1, -2, 0])
    assert list(muhy(f)) == [0, Q(-1, 2), 0]
    assert accepted(Model(COIN**2, [desirable(f)]).avoids_nonpositivity())
    model = Exchangeable(COIN, 2, [desirable(f)])
    assert not accepted(model.avoids_nonpositivity())
    assert not accepted(model.avoids_partial_loss())
    assert accepted(model.avoids_sure_loss())
    with pytest.raises(InconsistentError):
        model.observe(["h"]).lower(HEADS)


def test_the_kernel_is_weakly_desirable_and_never_desirable():
    model, difference = Exchangeable(COIN, 3), (COIN**2).gamble([0, 1, -1, 0])
    assert list(muhy(difference * 0)) == list(muhy(difference)) == [0, 0, 0]
    assert accepted(model.is_weakly_desirable(difference))
    assert accepted(model.is_marginally_desirable(difference))
    assert not accepted(model.is_desirable(difference))
    assert not accepted(model.is_weakly_desirable(HEADS - Q(1, 2)))


@pytest.mark.parametrize(
    ("length", "gain", "weight"),
    [(2, "0 0 1", "0 1/2 1"), (3, "0 0 1/3 1", "0 1/3 2/3 1"), (4, "0 0 1/6 1/2 1", "0 1/4 1/2 3/4 1")],
)
def test_an_update_weighs_by_the_likelihood(length, gain, weight):
    chances = likelihood(COIN, {"h": 1}, length - 1)
    assert list(shifted(chances, {"h": 1})) == list(map(Q, weight.split()))
    assert list(shifted(chances * muhy(HEADS, length - 1), {"h": 1})) == list(map(Q, gain.split()))
    model = Exchangeable(COIN, length, AGREEING).observe(["h"])
    assert (accepted(model.lower(HEADS)), accepted(model.upper(HEADS))) == (Q(5, 8), 1)
    assert model.count_model().lower(muhy(HEADS, length - 1)) == Q(5, 8)


def test_updating_at_probability_zero_and_again():
    assert accepted(Exchangeable(COIN, 3).observe(["h"]).lower((COIN**2).gamble([0, 1, -1, 0]))) == 0
    X = Variables(COIN, 5)
    first, second, third = (X.at(HEADS, number) for number in (1, 2, 3))
    model = Exchangeable(COIN, 5, [P(first) == 0, P(second, first) == 0, P(third, first & second) >= "2/3"])
    assert accepted(model.observe(["h"]).upper(HEADS)) == 0
    assert accepted(model.observe(["h"]).observe(["h"]).lower(HEADS)) == Q(2, 3)
    assert accepted(model.observe(["h"]).lower(third, given=second, rule="regular")) == Q(2, 3)


def test_counts_are_sufficient():
    model = Exchangeable(COIN, 6, AGREEING)
    by_counts = model.observe(counts={"h": 2, "t": 1})
    assert model.observe("hth") == model.observe(["t"]).observe(counts=[2, 0]) == by_counts != model.observe("htt")
    assert by_counts.remaining == 3
    assert model.observe([]) == model == pickle.loads(pickle.dumps(model))
    assert pickle.loads(pickle.dumps(by_counts)).lower(HEADS) == by_counts.lower(HEADS)


def test_a_condition_is_multiplied_in_before_averaging():
    X = Variables(COIN, 2)
    model = Exchangeable(COIN, 2, [P(X.at(HEADS, 2), given=HEADS) >= "3/4"])
    assert accepted(model.upper(~SAME)) == Q(2, 5)


def test_a_long_sequence_with_known_counts():
    X = Variables(THREE, 60)
    model = Exchangeable(THREE, 60, [P(CountSpace(THREE, 60).event([(10, 20, 30)])) == 1])
    assert accepted(model.lower(X.count("a", start=5, stop=34))) == 5
    assert accepted(model.observe(counts=[9, 5, 6]).upper(THREE.event(["a"]))) == Q(1, 40)
    assert accepted(model.lower(X.at([0, 1, 0], 60), given=X.count("b", stop=58).compare("==", 19))) == Q(1, 2)


def test_the_other_questions_of_a_model():
    loose, tight = (
        Exchangeable(COIN, 3, [P(HEADS) >= "1/2", P(Variables(COIN).at(HEADS, 3)) >= bound]) for bound in (0, "3/4")
    )
    assert list(accepted(loose.is_coherent()).raised.values()) == [Q(1, 2)]
    assert accepted(loose.corrected().is_coherent())
    assert accepted(tight.implies(loose))
    assert not accepted(loose.equals(tight))
    assert not accepted(loose.observe("h").implies(tight.observe("h")))
    assert [str(each) for each in accepted(tight.generators()) if not each.closed] == [
        "open [-3/4, -5/12, -1/12, 1/4] + eps × [1, 1, 1, 1]"
    ]


def test_the_count_representation_in_both_directions():
    X = Variables(COIN, 3)
    model = Exchangeable(COIN, 3, [*AGREEING, P(X.at(HEADS, 3), given=~SAME) >= "1/3"])
    counts = model.count_model()
    assert type(counts) is Model
    assert accepted(Exchangeable.from_count_model(counts).equals(model))
    for f in (SAME, HEADS, (COIN**3).gamble(range(8))):
        assert counts.lower(muhy(f, 3)) == model.lower(f)


X4, MODEL = Variables(COIN, 4), Exchangeable(COIN, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MODEL.observe(counts={"h": -1}), "count of h must be a whole number of at least 0, not -1"),
        (lambda: MODEL.observe(counts={"h": "1/2"}), "whole number of at least 0, not 1/2"),
        (lambda: MODEL.observe(counts={"h": 0.5}), "float"),
        (lambda: MODEL.observe("hh").observe("ht"), "leaves none to predict"),
        (lambda: MODEL.observe(["x"]), "not an outcome"),
        (lambda: MODEL.observe(["h"], counts=[1, 0]), "either a sample"),
        (lambda: MODEL.observe("h").lower(X4.count("h")), r"X\[1\] has been observed"),
        (lambda: MODEL.observe("h").lower(CountSpace(COIN, 4).count("h")), "there are 3 to predict"),
        (lambda: MODEL.observe("hhh").lower(SAME), "about 2 variables, but there are 1"),
        (lambda: MODEL.given(SAME).observe("ht"), "condition is empty"),
        (lambda: MODEL.given(SAME).observe("h").lower(X4.at(HEADS, 1)), "has been observed"),
        (lambda: MODEL.given(SAME).count_model(), "need not be exchangeable"),
        (lambda: MODEL.lower(lambda x: x[0] == "h"), "say what this gamble"),
        (lambda: MODEL.lower(THREE.event(["a"])), "must be on"),
        (lambda: MODEL.lower(Variables(COIN).at(HEADS, 5)), r"no X\[5\]"),
        (lambda: MODEL.lower(Variables(COIN, 4, "Y").count("h")), "no variables named Y"),
        (lambda: MODEL.lower(HEADS, given=X4.at(HEADS, 1) & ~X4.at(HEADS, 1)), "condition is empty"),
        (lambda: X4.at(SAME, 1, 1), "2 different ones"),
        (lambda: X4.at(HEADS, 0), "at least 1"),
        (lambda: Variables(COIN, 4, "Y").at(HEADS, 1) + HEADS, "say which variables"),
        (lambda: X4.count("h", start=3, stop=2), "after its stop"),
        (lambda: Exchangeable(COIN, 0), "at least 1"),
        (lambda: PartiallyExchangeable([X4, X4]), "a name of its own"),
        (lambda: PartiallyExchangeable([X4, Variables(COIN, 2, "Y")]).lower(HEADS), "say which variables"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
