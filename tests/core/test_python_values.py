"""Python, numpy and pandas values mean what their user means, or are refused."""

import pickle
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy

from exact import (
    Event,
    Gamble,
    GambleSet,
    ImpreciseDirichlet,
    InputError,
    LimitError,
    Measure,
    Model,
    P,
    SetFunction,
    Space,
    Target,
    atom,
    belief_function,
    check_text,
    from_floats,
    gamma_maximin,
    lower_probabilities,
    maximal,
    sequence,
    verify,
)
from exact.solver import LinearProgram, Row

abc = Space("abc")
a = abc.event(["a"])
model = Model(abc, [P(a) >= "1/5"])
four = Space(range(4))
uniform = Model(four, [P(four.event([x])) >= "1/4" for x in four])
animals = Space(["cat", "dog", "fox"])


def test_numpy_integers_inside_a_fraction_do_not_wrap_around():
    f = [Fraction(np.int64(t * 10**9), np.int64(b)) for t, b in [(1, 100003), (2, 100019), (3, 100043)]]
    for gamble in (f, dict(zip(abc, f)), np.array(f), pd.Series(f, list(abc)), dict(zip(abc, f)).get):
        lower = Model(abc).lower(gamble)
        assert lower == Fraction(10**9, 100003) and verify(lower.certificate)
    large = Fraction(np.int64(2**62), np.int64(3))
    assert (a * large * large)["a"] == model.upper(a) * large * large == Fraction(2**124, 9)
    assert Model(abc, [large * P(a) * large >= 2**120]).lower(a) == "9/16"


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint32", "int64", "uint64"])
def test_numpy_integers_of_each_width(dtype):
    values = np.array([100, 0, 1], dtype)
    assert abc.gamble(values) ** 20 == [10**40, 0, 1]
    assert values[0] * abc.gamble(values) - values == values * abc.gamble([99, 0, 99])
    assert Space(values).gamble(lambda x: (x - 1) ** 21) == [99**21, -1, 0]
    assert Space(zip(values, values)).gamble(lambda x: x[0] ** 20) == [10**40, 0, 1]


x = np.arange(4)
MASKS = {
    "array": lambda: x >= 2,
    "list": lambda: [False, False, True, True],
    "list of numpy bools": lambda: list(x >= 2),
    "generator": lambda: (k >= 2 for k in four),
    "Series": lambda: pd.Series([3, 0, 2, 1], [3, 0, 2, 1]) >= 2,
    "nullable Series": lambda: pd.Series(x >= 2, dtype="boolean"),
    "dict": lambda: {k: k >= 2 for k in (3, 0, 2, 1)},
    "masked array": lambda: np.ma.array(x) >= 2,
}


@pytest.mark.parametrize("mask", MASKS.values(), ids=MASKS)
def test_a_mask_is_the_event_where_it_is_true(mask):
    assert uniform.lower(x, given=mask()) == uniform.given(mask()).lower(x) == "5/2"
    assert uniform.lower(mask()) == "1/2"
    assert (four.everything & mask()).outcomes == (2, 3)
    assert Model(four, [P(x, given=mask()) >= "5/2"]).lower(x, given=[2, 3], rule="regular") == "5/2"


def test_masks_on_two_outcomes_and_on_products():
    assert Space([0, 1]).event([False, True]).outcomes == (1,)
    assert Space([1, 0]).event([False, True]).outcomes == (0,)
    assert Space([False, True]).event([True]).outcomes == (True,)
    assert (Space("ab") ** 2).event(np.eye(2, dtype=bool)).outcomes == (("a", "a"), ("b", "b"))
    with pytest.raises(InputError, match="same condition"):
        P(x, given=x >= 2) + P(x, given=x < 2)


@pytest.mark.parametrize(
    ("space", "given"),
    [
        (four, [True]),
        (four, {True, False}),
        (four, [True, 2]),
        (four, np.True_),
        (four, x[:3] >= 2),
        (four, np.ma.array(x, mask=[0, 0, 0, 1]) >= 2),
        (four, pd.Series([True, None, True, False], dtype="boolean")),
        (four, pd.Series([0, 0, 1, 1])),
        (four, b"\x01"),
        (four, np.array(1)),
        (Space([0, 1]), Space([0, 1]).measure([1, 0])),
        (Space([False, True]), np.array([False, True])),
    ],
)
def test_an_event_in_doubt_is_refused(space, given):
    with pytest.raises(InputError):
        space.event(given)
    with pytest.raises(InputError):
        Model(space, [P(space.everything, given=given) >= 0])


def test_a_series_is_read_by_its_labels():
    counts, fox = pd.Series({"fox": 8, "dog": 3, "cat": 1}), animals.event(["fox"])
    assert ImpreciseDirichlet(animals, 2).observe(counts=counts).lower(fox) == "4/7"
    assert ImpreciseDirichlet(animals, 2).observe(counts=pd.Series(["fox"]).value_counts()).lower(fox) == "1/3"
    assert animals.gamble(counts) == [1, 3, 8]
    assert fox * counts == counts * fox == [0, 0, 8]
    assert animals.measure(counts, normalize=True) == ["1/12", "1/4", "2/3"]
    assert Model(animals, [P(counts) >= 8]).lower(fox) == 1


def test_a_frame_is_a_gamble_on_its_rows_and_columns():
    table = pd.DataFrame({"y": [1, 2], "x": [3, 4]}, index=["b", "a"])
    assert (Space("ab") * Space("xy")).gamble(table) == [4, 2, 3, 1]
    assert (Space("ab") * Space("xy")).gamble(table.to_numpy()) == [1, 3, 2, 4]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (pd.Series([1, 2, 3, 4], [*"abca"]), "a stands twice"),
        (pd.Series([1, 2, 3]), "read by its labels"),
        (pd.Series([1, 2], [*"ab"]), "no value for c"),
        (pd.Series([1, 2, None], [*"abc"], dtype="Int64"), "not an exact number"),
        (pd.DataFrame([[5, 6, 7]]), "not an outcome"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), "masked"),
        (np.array([1, 2, 3], "timedelta64[s]"), "not an exact number"),
        (np.array([1, 2, 3], complex), "not an exact number"),
        (np.array([0.1, 2, 3], "float32"), '"1/10".*from_floats'),
        ([sympy.Float(0.5), 0, 0], "from_floats"),
        ([Decimal("NaN"), 0, 0], "not a finite"),
        (np.array(3), "as a list"),
        (b"abc", "as a list"),
        (bytearray(b"abc"), "as a list"),
        ({1, 2, 3}, "as a list"),
        (dict.fromkeys([1, 2, 3]).keys(), "as a list"),
        (Space("cba").measure([1, 0, 0]), "is on"),
    ],
)
def test_a_gamble_in_doubt_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        abc.gamble(given)
    with pytest.raises(InputError, match=cause):
        Model(abc, [P(given) >= 0])


def test_outcomes():
    assert list(Space({"b": 1, "a": 2}.keys())) == ["b", "a"]
    alike = Space([1, "1"])
    assert Model(alike, [P(alike.event(["1"])) >= 1]).upper(alike.event([1])) == 0
    for outcomes in ([1, True], [float("nan"), 1], b"ab", {1, 2}, np.array(1)):
        with pytest.raises(InputError):
            Space(outcomes)


FIFTHS = {
    "difference": lambda: 1 - model.upper(~a),
    "longer arithmetic": lambda: abs(-((Fraction(2) * model.lower(a)) ** 2) / "4/5"),
    "sum": lambda: sum([model.lower(a), 0]),
    "mass": lambda: model.lower(a).measure["a"],
    "listed mass": lambda: next(iter(model.lower(a).measure)),
    "expectation": lambda: model.lower(a).measure.expectation(a),
    "maximum": lambda: (a / 5).max(),
    "bound": lambda: model.assessments[0].bound,
    "pickled": lambda: pickle.loads(pickle.dumps(1 - model.upper(~a))),
}


@pytest.mark.parametrize("fifth", FIFTHS.values(), ids=FIFTHS)
def test_derived_numbers_compare_as_answers_do(fifth):
    number = fifth()
    assert number == "1/5" and number == Decimal("0.2") and "0.19" < number <= "0.2" and number != "1/4"
    assert isinstance(number, Fraction) and hash(number) == hash(Fraction(1, 5))
    for other in (0.2, np.float32(0.2), sympy.Float(0.2), "a fifth"):
        with pytest.raises(InputError):
            _ = number == other


def test_gambles_and_measures_compare_with_what_they_are_made_from():
    for same in ([2, 0, 0], ("2", 0, 0), {"c": 0, "b": 0, "a": 2}, np.array([2, 0, 0]), pd.Series([0, 0, 2], [*"cba"])):
        assert 2 * a == same and same == 2 * a and 3 * a != same
    assert a + ~a == 1 and a / 2 + ~a / 2 == "1/2" and a != 1
    assert a == ["a"] and a == {"a"} and a == [1, 0, 0] and a != ["b"]
    measure = abc.measure(["1/5", "4/5", 0])
    assert measure == ["1/5", "4/5", 0] == list(measure) and measure != [0, 1, 0]
    one = Space([0, 1]).event([0])
    for left, right in [(a, [1.0, 0, 0]), (2 * a, [2, 0]), (a, 1.0), (a, "a"), (measure, [0.2, 0.8, 0]), (one, [1, 0])]:
        with pytest.raises(InputError):
            _ = left == right


def test_from_floats_keeps_each_precision_and_shape():
    for kind in (float, np.float16, np.float32, np.float64):
        assert from_floats(kind(0.1)) == Fraction(1, 10)
    assert from_floats(np.float32(1 / 3)) == "0.33333334"
    assert from_floats({"k": [(0.5, 2), "1/3"], 0.1: 1e-320}) == {"k": [("1/2", 2), "1/3"], 0.1: "1e-320"}
    assert from_floats(np.array([[0.1], [0.7]], "float32")).tolist() == [["1/10"], ["7/10"]]
    table = pd.DataFrame({"n": ["x", "y"], "p": np.array([0.1, np.nan], "float32"), "k": [2**60 + 1, 0]}, ["r", "s"])
    assert from_floats(table).to_dict("index") == {
        "r": {"n": "x", "p": "1/10", "k": 2**60 + 1},
        "s": {"n": "y", "p": None, "k": 0},
    }
    assert abc.measure(from_floats(pd.Series({"c": 0.7, "a": 0.1, "b": 0.2}))) == ["1/10", "1/5", "7/10"]


def test_from_floats_within_a_tolerance():
    assert from_floats([0.33333, 0.1 + 0.2, -1e-17, 1499.9999], 1e-3) == ["0.333", "0.3", 0, 1500]
    assert from_floats(0.1, "1e-30") == "1/10"


def test_from_floats_names_what_it_refuses():
    endless = []
    endless.append(endless)
    for data, cause in [
        (np.array([[0, np.nan]]), r"nan at \[0, 1\]"),
        ({"a": float("inf")}, r"inf at \['a'\]"),
        (np.ma.array([0.5], mask=True), "masked"),
        ({0.5}, "no order"),
        (endless, "nested"),
    ]:
        with pytest.raises(InputError, match=cause):
            from_floats(data)


def test_weights_are_scaled_only_when_that_is_asked():
    assert abc.measure([1, 1, 2], normalize=True) == ["1/4", "1/4", "1/2"]
    assert Space([1, 0]).measure({0: 3, 1: 1}, normalize=True) == ["1/4", "3/4"]
    assert abc.measure(Counter("caca"), normalize=True) == ["1/2", 0, "1/2"]
    with pytest.raises(InputError, match=r"sum to 4.*normalize=True"):
        abc.measure([1, 1, 2])
    with pytest.raises(InputError, match=r"not to 1$"):
        check_text("outcomes a, b\nshow credal_set([1, 1])")
    for weights in ([0, 0, 0], [-1, -1, -2]):
        with pytest.raises(InputError, match="weight"):
            abc.measure(weights, normalize=True)


def test_arrays_of_floats():
    assert np.array(a / 4, dtype=float).tolist() == [0.25, 0, 0]
    assert np.array(a, dtype=bool).tolist() == [True, False, False]
    assert np.array(a / 3).tolist() == [Fraction(1, 3), 0, 0]
    vertices = np.array(model.credal_set().vertices(), dtype=float)
    assert sorted(vertices.tolist()) == [[0.2, 0, 0.8], [0.2, 0.8, 0], [1, 0, 0]]
    with pytest.raises(InputError, match="not whole"):
        np.array(a / 4, dtype=int)


def test_gambles_with_too_many_digits_are_refused_in_advance():
    outcome = Space(range(1, 100_001)).gamble(range(1, 100_001))
    for compute in (
        lambda: 1 / outcome,
        lambda: 2**outcome,
        lambda: 2**-outcome,
        lambda: outcome**10_000,
        lambda: outcome * 10**50_000,
        lambda: outcome.space.gamble(lambda k: Fraction(1, k)),
    ):
        with pytest.raises(LimitError, match="digits in all"):
            compute()
    f = abc.gamble([-1, 2, 3])
    assert f.powers_of("2/3") == ["3/2", "4/9", "8/27"]
    assert abc.gamble(["1/2", 0, 6]) / (f / 5) == ["-5/2", 0, 10]


def test_set_functions_read_masks_labels_and_strings():
    three = Space(range(3))
    table = lower_probabilities(Model(three, [P([0, 0, 1]) >= "1/2"]))
    for last in ([False, False, True], np.arange(3) >= 2, pd.Series({2: True, 1: False, 0: False}), iter([2])):
        assert table[last] == "1/2"
    assert table == [0, 0, 0, 0, "1/2", "1/2", "1/2", 1] == list(table)
    values = pd.Series({frozenset("ab"): 1, frozenset("b"): "1/2", frozenset("a"): 0, frozenset(): 0})
    assert list(SetFunction(Space("ab"), values)) == [0, 0, "1/2", 1]
    assert belief_function(abc, pd.Series({"c": "1/4", "a": "3/4"})).lower(a) == "3/4"
    assert belief_function(three, {(False, False, True): 1}).lower([0, 0, 1]) == 1


def test_the_rows_of_a_frame_as_measures_and_gambles():
    coin = Space("ht")
    rows = pd.DataFrame({"t": ["3/4", 1], "h": ["1/4", 0]})
    for letters in (rows, [rows.iloc[0], rows.iloc[1]], [np.array(["1/4", "3/4"]), "t"]):
        assert coin.sequence(letters).average([1, 0]) == "1/8"
    assert Target.hull(coin, rows).parts == Target.hull(coin, [["1/4", "3/4"], [0, 1]]).parts
    cone = GambleSet.generated(coin, closed=rows)
    assert cone.contains([1, 4]) and not cone.contains([4, 1])


def test_counts_are_not_taken_for_a_sample_or_the_other_way_round():
    prior = ImpreciseDirichlet(four, 2)
    assert prior.observe(pd.Series([3, 3])).lower(x >= 3) == "1/2"
    for attempt in (lambda: prior.observe(pd.Series([3, 3]).value_counts()), lambda: prior.observe(counts="0123")):
        with pytest.raises(InputError, match="counts"):
            attempt()


@pytest.mark.parametrize("bound", [np.int64(2**62), Fraction(np.int64(2**62), np.int64(1))])
def test_the_solver_takes_numpy_bounds(bound):
    assert LinearProgram(1, [Row(np.array([1]), bound)]).minimise(np.array([8])).value == 2**65


def test_methods_take_what_their_names_suggest_or_say_what_to_write():
    assert (abc * four).lift([1, 2, 3], 0) == [1] * 4 + [2] * 4 + [3] * 4
    assert abc.sequence("ab") == ["a", "b"] and abc.sequence("ab") == "ab" and abc.sequence("ab") != "ba"
    assert abc == ["a", "b", "c"] and abc != ["b", "a", "c"]
    for kind in (Gamble, Event, Measure):
        with pytest.raises(InputError, match=f"write space.{kind.__name__.lower()}"):
            kind(abc, [1, 0, 0])
    for make in (Target.hull, Target.path, GambleSet.of, GambleSet.lexicographic, atom, sequence):
        with pytest.raises(InputError, match="a Space is needed"):
            make(["a", "b"], [[1, 0]])


def test_vertices_and_choices_compare_as_sets():
    space = Space("abc")
    a, b, c = (space.event([x]) for x in space)
    model = Model(space, [P(a) >= "1/2"])
    corners = [(1, 0, 0), ("1/2", 0, "1/2"), ("1/2", "1/2", 0)]
    vertices = model.credal_set().vertices()
    assert vertices == corners and vertices == corners[::-1] and vertices == set(corners)
    assert vertices == set(map(space.measure, corners)) and vertices >= corners[:1]
    assert vertices != corners[:2] and vertices != [*corners[:2], corners[0]] and vertices != {*corners, (0, 1, 0)}
    options = {"second": 2 * b, "first": a, "none": 0 * c}
    kept, best = maximal(model, options), gamma_maximin(model, options)
    assert kept == {"first", "second"} and kept == ["first", "second"] and kept != {"first"}
    assert best < kept <= set(options) and kept > best and not kept <= best
    assert not gamma_maximin(model, {"another": a}) <= kept
    with pytest.raises(InputError, match="names of options"):
        _ = a in maximal(model, [a, b])
    with pytest.raises(InputError, match="by inclusion"):
        _ = model.generators() <= vertices


def test_facets_are_compared_with_gambles_and_not_with_assessments():
    coin = Space("ht")
    heads, tails = coin.event(["h"]), coin.event(["t"])
    facets = Model(coin, [P(heads) >= "1/4"]).credal_set().facets()
    assert facets == [[0, 1], [3, -1]] and facets == {tails, 3 * heads - tails} and facets != [tails]
    assert Model(coin).generators() == [tails, heads]
    with pytest.raises(InputError, match="in place of the assessment"):
        _ = (P(tails) <= 0) in facets
