"""What Python would answer by itself about formulas. Each expected value is derived by hand."""

from itertools import count

import pytest
import sympy

from exact import (
    EveryModel,
    ExchangeableOfLength,
    InputError,
    Model,
    P,
    Parameters,
    Space,
    arbitrary_gambles,
    blocks_by_formula,
    eventually,
    periodic,
    sum_over,
)

n, e = (Parameters({"n": "1..", "e": "[0, 1]"})[name] for name in "ne")
COIN = Space("ht")


def test_a_list_beside_a_sequence_with_a_parameter_holds_letters():
    ones, letters = Space([0, 1]).sequence([1]) * n, [1, 0]
    assert (ones + letters).length == n + 2
    assert (letters + ones).average([0, 1]) == (n + 1) / (n + 2)
    assert (COIN.sequence("h") * n + "ht").has("t", n + 2)


def test_measures_and_gambles_are_equal_if_they_agree_for_all_values():
    tosses = periodic(COIN.sequence("ht"))
    assert tosses.frequencies(2 * n) == COIN.measure(["1/2", "1/2"])
    assert tosses.frequencies(n) != ["1/2", "1/2"]
    gamble = COIN.gamble([e, 1])
    assert gamble + gamble == 2 * gamble
    assert gamble * gamble != gamble


def test_the_index_of_a_step_is_not_looked_up_by_its_hash():
    with pytest.raises(InputError, match="every step at once"):
        sum_over(lambda k: 1 if k in {1, 2} else 0, 1, n)
    with pytest.raises(InputError, match="every step at once"):
        blocks_by_formula(COIN, lambda j: {0: "h"}.get(j % 2, "t"))
    with pytest.raises(TypeError, match="unhashable"):
        assert periodic(COIN.sequence("h"))[n] in {"h", "t"}


def test_sequences_with_a_parameter_are_not_told_apart_by_identity():
    with pytest.raises(InputError, match="no comparison"):
        assert COIN.sequence("h") * n == COIN.sequence("h") * n


def test_two_statements_are_equal_where_both_are_true_or_both_are_false():
    assert (e > 0) == (e * e > 0)
    assert not (e > 0) != (2 * e > 0)  # noqa: SIM202  (the operator is under test)
    assert ((e > 0) == (e >= 0)).for_all().point == {"e": 0}


def test_and_does_not_drop_one_of_two_events():
    count = ExchangeableOfLength(COIN, n).count("h")
    for first, second in [(eventually(["h"]), eventually(["t"])), (count.compare(">", 0), count.compare("<", n))]:
        with pytest.raises(InputError, match="neither true nor false"):
            assert first and second


def test_a_comparison_of_arbitrary_gambles_by_python_is_no_event():
    f, g = arbitrary_gambles("f g")
    with pytest.raises(InputError, match="agree varies"):
        EveryModel().always(f + g != g + f)
    with pytest.raises(InputError, match="a bool is not a gamble"):
        EveryModel(COIN).lower(COIN.event(["h"]) == 1)


def test_a_condition_that_python_has_decided_by_names_is_refused():
    x = sympy.Symbol("x")
    with pytest.raises(InputError, match=r"sympy\.Ne"):
        Parameters({x: "[0, 1]"}, where=[x != 0])
    assert Parameters({x: "[0, 1]"}, where=[sympy.Ne(x, 0)])["x"] > 0


def test_a_generator_serves_a_question_that_is_asked_again():
    space, e = Space("abc"), Parameters({"e": "[0, 1]"})["e"]
    model = Model(space, [P([1, 0, 0]) >= e])
    assert model.lower(x for x in [3, 1, 2]) == 1 + 2 * e
    assert model.lower([1, 0, 0], given=iter("ab")) == e
    assert Model(space, []).lower(iter([2, e, 3])) == e
    with pytest.raises(InputError):
        model.lower(count())
    with pytest.raises(TypeError, match="map"):
        model.lower(map)  # the class has __next__ but is no iterator, so it is called like any function
