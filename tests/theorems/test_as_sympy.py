"""Answers used as a sympy user would use them."""

import pickle

import pytest
import sympy

from exact import (
    IID,
    EveryModel,
    ExactError,
    Model,
    P,
    Parameters,
    Space,
    arbitrary_events,
    geometric,
    muhy_formula,
    verify,
)

e, SPACE, COIN = sympy.Symbol("e"), Space("abc"), Space("ht")
a, b, c = (SPACE.event([outcome]) for outcome in SPACE)
UNIT = {e: "[0, 1]"}
MODEL = Model(SPACE, [P(a) == P(b), P(c) <= 1 - e], parameters=UNIT)
HALF, JUMP = MODEL.lower(a), MODEL.lower(a, given=~c)


def test_a_comparison_that_is_the_same_everywhere_is_true_or_false():
    assert e / 2 == HALF
    value = MODEL.lower(a)
    assert value == e / 2
    assert 0 <= value <= 1
    assert (bool(value != e / 2), bool(value > 1)) == (False, False)


@pytest.mark.parametrize(
    "statement",
    [
        JUMP == "1/2",
        Model(SPACE, [P(a) >= e, P(b) >= e], parameters=UNIT).lower(a) == e,
        EveryModel(SPACE).lower(a) >= 0,
    ],
    ids=["one value differs", "partly inconsistent", "every model"],
)
def test_any_other_is_neither(statement):
    with pytest.raises(ExactError, match="for_all"):
        bool(statement)


def test_sympy_reads_an_answer():
    assert (JUMP.subs(e, 0), JUMP.solved().subs({e: 1}), HALF.simplify()) == (0, sympy.S.Half, e / 2)
    assert sympy.simplify(HALF - e / 2) == 0
    assert sympy.latex(HALF) == sympy.latex(HALF.solved()) == r"\frac{e}{2}"
    assert sympy.latex(MODEL.lower(a) > e) == r"\text{False}"


@pytest.mark.parametrize(
    "ask",
    [
        lambda: JUMP + HALF,
        MODEL.is_coherent,
        MODEL.avoids_sure_loss,
        lambda: MODEL.is_weakly_desirable([1, -1, e]),
        lambda: MODEL.implies(Model(SPACE, [P(a) >= "1/4"])),
        lambda: muhy_formula((COIN**2).event([("h", "h")]), [e + 2, 1], UNIT),
        lambda: IID(COIN.measure([e, 1 - e]), parameters=UNIT).lower((COIN**2).event([("h", "h")])),
        lambda: geometric([COIN.sequence("t"), COIN.sequence("hh")], e + 2, parameters=UNIT).corner(2, [1, 0]),
    ],
    ids=range(8),
)
def test_a_question_pickles(ask):
    copy = pickle.loads(pickle.dumps(ask())).solved()
    assert copy == ask().solved()
    assert verify(copy.certificate)


@pytest.mark.parametrize(
    ("word", "refused", "allowed"),
    [("positive", "[0, 1]", "(0, 1]"), ("nonnegative", "(-inf, 1]", "[0, 1]"), ("negative", "(-1, 0]", "(-1, 0)")],
)
def test_a_range_may_not_contradict_its_symbol(word, refused, allowed):
    """Otherwise sympy drops the case e = 0 from an answer, and decides e > 0 before it is asked."""
    symbol = sympy.Symbol("e", **{word: True})
    assert repr(Parameters({symbol: allowed})) == f"e in {allowed}"
    with pytest.raises(ExactError, match=f"takes e to be {word}"):
        Parameters({symbol: refused})


def test_an_arbitrary_event_may_be_empty():
    [event] = arbitrary_events("A")
    with pytest.raises(ExactError, match="which truth values"):
        EveryModel(event.space).supremum(event)


def test_a_parameter_is_known_by_its_name_whatever_its_symbol_assumes():
    positive, value = sympy.Symbol("x", positive=True), Parameters({"x": "(0, 1]"})["x"] / 2
    assert value.subs(positive, 1) == value.subs({positive: 1}) == value.subs([("x", 1)]) == sympy.S.Half
    assert (value > "1/4").subs(positive, 1) == sympy.true
    own = Parameters({positive: "(0, 1]"})[positive] / 2
    assert own.subs(sympy.Symbol("x"), 1) == own.solved().subs("x", 1) == sympy.S.Half
