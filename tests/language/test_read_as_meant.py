"""Tables, comparisons and formulas that could be taken for something else, and Python's ``==`` on answers."""

import pickle
from operator import eq

import pytest

from exact import (
    CredalSet,
    GambleSet,
    ImpreciseDirichlet,
    Model,
    P,
    Parameters,
    Space,
    Variables,
    desirable,
    lower_variance,
    markov_chain,
    periodic,
)
from exact.errors import InputError
from tests.language.support import refusal, statuses

TWO = "outcomes a, b\nmeasure p = [1/4, 3/4]\nmeasure q = [1, 0]\n"
PAIR = "variable X[1..2] in {h, t}\n"
DIE = "outcomes 1..3\nparameter k in 1..3, e in [0, 1]\nmeasure p = [1/2, 1/3, 1/6]\n"
ORDERED = "outcomes a, b, c\nassume P(a) >= P(b), P(c) = 0\n"
VARYING = "variable X in {0, 1}\nparameter e in [0, 1/2]\nassume P(X) >= e\n"
SEEN = "outcomes a, b, c\nassume P(a | not c) >= 1/4\nlet seen = prior given not c\n"
SETS = "outcomes a, b, c\nlet A = a, B = a or b, inside(U, V) = U <= V\n"
EXTRA = "variable Y in {h, t}\nvariable X[1..2] in {h, t}\n"
ENTRIES = "outcomes a, b\nassume P(a) >= 1/4\ntable T:\n    lower(A) = lower(A) for A in subsets\n"
TURNED = "variable X, Y in {0, 1}\nmodel M = contaminated([1/10, 2/10, 3/10, 4/10], 0, on: [Y, X])\n"
GAP = "outcomes a, b, c\nimpossible b\nparameter e in [0, 1]\n"
NODES = """variable A, B, Z in {0, 1}
network N:
    assume P(A = 1) in [1/4, 1/2], P(B = 1 | A = 1) = 1, P(B = 1 | A = 0) = 1/2
"""


@pytest.mark.parametrize(
    ("head", "claim", "cause"),
    [
        (TWO, "[1, -1] in generated(open: {a: 1, b: -1})", "not a table"),
        (TWO, "positive_gambles.D2(relative_to: {a: 1, b: -1})", "not a table"),
        (TWO, "mixture([p, q], {0: 1/3, 1: 2/3}).lower(a) = 3/4", "not a table"),
        (PAIR, "on_sequences({0: 5, 1: 6, 2: 7}) = [7, 6, 6, 5]", "not a table"),
        (PAIR, "count_vector({h, t, h}) = [2, 1]", "each outcome once"),
        (DIE, "p(k) <= 1/2", "a formula that stands alone"),
        (DIE, "upper(cases(e > 1/2, 1, 2)) <= 1", "a formula that stands alone"),
        (DIE, "repeat([1, 2, 2, 3], 5).average(k, 4) <= 1/2", "a formula that stands alone"),
        (ORDERED, "(a >= b) in facets", "a comparison among facets"),
        (ORDERED, "facets = {a >= b, b}", "a comparison among facets"),
        (ORDERED, "(c = 0) in equalities", "a comparison among equalities"),
        (VARYING, "(X <= 1) not in facets", "a comparison among facets"),
        (SETS, "(U != {} and V != {}) implies ((U and V) != {}) for U in subsets for V in subsets", "two statements"),
        (SETS, "(not (B <= A)) implies (not (c <= A))", "two statements"),
        (SETS, "(1*a != 0*a and 1*b != 0*b) implies (a*b != 0*a)", "two statements"),
        (SETS, "(A <= B or B <= A) = (A = B)", "two statements"),
        (SETS, "(inside(B, A)) implies (inside(c, A))", "two statements"),
        ("events A, B\n", "always (A != {} and B != {}) implies ((A and B) != {})", "two statements"),
        (DIE, "3/2 in cases(e < 1/2, [j for j in 1..2], [1..2])", "two readings"),
        (EXTRA, "max(count(h)) = 3", "say which variables to count"),
        (EXTRA, "locally_precise([[1, 0], [0, 1], [0, 1]]).lower(X[1] = h) = 1", "it is step 2"),
        ("variable X[2..3] in {h, t}\n", "locally_precise(i -> [1/i, 1 - 1/i]).lower(X[2] = h) = 1/2", "it is step 1"),
        ("events A, B\n", "always A in positive_gambles", "any space"),
        ("events A, B\n", "always cases(coni({A - B}).D5, 1, 0) = 1", "any space"),
        ("events A, B\nlet S = A in {f : f != 0}\n", "always (not S) implies (upper(A) = 1)", "any space"),
        ("events A, B\n", "always size({A + B, A - B}) = 2", "any space"),
        ("events A, B\n", "always size({[A], [B]}) = 2", "any space"),
        (GAP, "[e, 1, 0] != [e, 2, 0]", "differ only at impossible outcomes"),
        (GAP, "[e, 1, 0] != [1/2, 2, 0]", "differ only at impossible outcomes"),
        (GAP, "size({[e, 1, 0], [e, 2, 0]}) = 2", "differ only at impossible outcomes"),
        (NODES, "N.lower_variance(A*Z) = 0", "no node Z"),
        (NODES, "N.given(B = 1).credal_set.lower(A) = 2/5", "no nodes of the network"),
        (VARYING, "upper(X = {0}) = 1 - e", "a variable and a set"),
        (DIE, "p(outcome != {2, 3}) = 1/2", "a variable and a set"),
        ("events A, B\n", "always possibility(everything).upper(A) = 1", "any space"),
        ("events A, B\nmeasure p = [1/4, 1/4, 1/4, 1/4]\n", "always p(A) > 0", "any space"),
        (SEEN, "a - 1/4 in seen.generators", "pays 0 outside B"),
    ],
)
def test_a_line_that_could_mean_something_else_is_refused(head, claim, cause):
    assert cause in str(refusal(f"{head}claim {claim}"))


@pytest.mark.parametrize(
    ("head", "claim"),
    [
        (TWO, "[1, -1] in generated(open: [{a: 1, b: -1}]) and size({a: 1, b: 2}) = 2"),
        (TWO, "not segment(p, q).attainable({a: 1/2, b: 1/2})"),
        (TWO, "interleave(periodic([p, q]), {a: 1/2, b: 1/2})[2] = [1/2, 1/2]"),
        (DIE, "p(cases(e > 1/2, {1}, {2})) = cases(e > 1/2, 1/2, 1/3) and lower(e) = e"),
        (DIE, "p(constant(k)) = k"),
        (ORDERED, "facets = {a - b, b} and c in equalities and 1*(a >= b) not in facets"),
        (SETS, "(everywhere(B <= A) and everywhere(A <= B)) implies (everywhere(B = c))"),
        (SETS, "everywhere((A <= B and B <= A) implies (A = B))"),
        (SETS, "not ((somewhere(B != {}) and somewhere(c != {})) implies (somewhere((B and c) != {})))"),
        (SETS, "(A and B) implies (A or c)"),
        (EXTRA, "(X[1] = h and Y = h) implies (count(h, X) >= 1 or Y = t)"),
        (f"{PAIR}variable Z in {{0, 1}}\n", "max(count(h)) = 2"),
        ("variable X[0..1] in {h, t}\n", "locally_precise([[1, 0], [0, 1]]).lower(X[0] = h) = 1"),
        (PAIR, "markov_chain({X[1], X[2]}, [1, 0], x -> [0, 1]).lower(X[2] = t) = 1"),
        (ENTRIES, "T.lower_probabilities(a) = 1/4"),
        (TURNED, "M.lower({(1, 1)}) = 2/5"),
        (GAP, "[e, e, 0] = [2*e - e, e, 0] and [e, 1, 0] != [e, 2, 1]"),
        ("outcomes a, b\n", "always (a in positive_gambles) implies (desirable(a))"),
        (VARYING, "upper(X in {0}) = 1 - e and everywhere(X = 1*{1})"),
        (VARYING, "(X = 0) in facets"),
        (NODES, "N.lower_variance(A) = 3/16 and N.upper_variance(A) = 1/4 and N.lower_variance(A | B = 1) = 2/9"),
        (f"parameter e in [0, 1]\n{NODES}", "N.lower_variance(e*A) = 3*e^2/16"),
        (NODES, "N.e_admissible({A, 1 - A, constant(1/4)}) = {A, 1 - A}"),
    ],
)
def test_a_line_with_one_reading_holds(head, claim):
    assert statuses(f"{head}claim {claim}") == ["holds"]


ABC, COIN = Space("abc"), Space("ht")
A, B, C = (ABC.event([outcome]) for outcome in ABC)
E = Parameters({"e": "[0, 1]"})["e"]


def test_facets_and_equalities_are_equal_however_they_are_written():
    by_points = CredalSet(ABC, [["1/3", "1/3", "1/3"], ["1/2", "1/4", "1/4"], ["1/2", "1/2", 0]])
    by_bounds = CredalSet(ABC, [P(B) >= P(C), P(A) <= "1/2", P(A) >= P(B)])
    assert by_points.facets() == by_bounds.facets() == list(by_bounds.facets())[::-1]
    assert by_points.facets() != list(by_bounds.facets())[:2]
    assert by_points.facets() != by_bounds.equalities()
    assert CredalSet(ABC, [P(A) == 1]).equalities() == CredalSet(ABC, [P(B) == 0, P(C) == P(B)]).equalities()
    with pytest.raises(InputError, match="in place of the assessment"):
        assert by_points.facets() == [P(A) >= P(B)]


def test_generators_are_equal_in_any_order_but_not_if_one_is_open():
    strict = Model(ABC, [desirable(A - B), desirable(B - C)]).generators()
    assert strict == Model(ABC, [desirable(2 * B - 2 * C), desirable(A - B)]).generators()
    assert strict != Model(ABC, [P(A) >= P(B), desirable(B - C)]).generators()


def test_the_generators_of_an_updated_model_take_bets_that_are_called_off():
    generators = pickle.loads(pickle.dumps(Model(ABC, [P(A, given=~C) >= "1/4"]).given(~C).generators()))
    assert (A - "1/4") * ~C in generators
    with pytest.raises(InputError, match="pays 0 outside B"):
        generators.contains(A - "1/4")


def test_a_gamble_with_parameters_equals_what_a_plain_one_would():
    assert E * A - E * A == 0
    assert E * (A + B + C) == E
    assert eq(E * A + (1 - E) * A, {"a"})
    assert E * A != 0
    gamble, unknown = E * A, GambleSet.unknown(ABC)
    assert (gamble == unknown).contains([E, 0, 0]).for_all()


def test_gambles_on_variables_are_equal_whichever_variables_they_name():
    X, heads = Variables(COIN), COIN.event(["h"])
    assert E * X[1]["h"] + E * X[2]["h"] == E * X.count("h", stop=2)
    assert E * X[1]["h"] != E * X[2]["h"]
    assert E * X[1]["h"] != E * A
    assert X[1]["h"] == E * X[1]["h"] + (1 - E) * X[1]["h"]
    assert heads == E * heads + (1 - E) * heads
    assert heads == X[1]["h"] != A
    assert X[1]["h"] & X[2]["h"] == (COIN**2).event([("h", "h")]) != X[2]["h"]


def test_recurrences_are_equal_if_they_agree_at_every_step():
    chain = markov_chain(COIN.measure([1, 0]), {"h": [["1/2", "1/2"], ["3/4", "1/4"]], "t": [0, 1]})
    halving = markov_chain(COIN.measure([1, 0]), {"h": ["1/2", "1/2"], "t": [0, 1]})
    assert chain.lower_by_step([1, 0]) == halving.upper_by_step([1, 0]) != chain.upper_by_step([1, 0])
    with pytest.raises(InputError, match="call it with a step"):
        assert chain.lower_by_step([0, 0]) == 0


def test_a_corner_with_parameters_is_a_measure():
    assert [E / 2, 1 - E / 2] in periodic(COIN.sequence([COIN.measure([E, 1 - E]), "t"])).cluster_set()


def test_a_sample_is_no_condition_on_dirichlet_draws():
    model = ImpreciseDirichlet(COIN, 2, {"h": 1, "t": 5})
    with pytest.raises(InputError, match="two readings"):
        model.given(Variables(COIN)[2]["h"]).lower([1, 0], given=["h", "h"])
    with pytest.raises(InputError, match="two readings"):
        lower_variance(model, [1, 0], given=("h", "t"))


NULL = "outcomes a, b, c\nassume P(a | a or b) >= 1/3\n"


@pytest.mark.parametrize("bound", ["assume P(c) = 1", "parameter e in [0, 1]\nassume P(c) >= e"])
def test_a_regular_update_does_not_drop_an_assessment_about_a_null_event(bound):
    assert "upper probability 0" in str(refusal(f"{NULL}{bound}\nclaim regular_given(a or b).lower(a) = 0"))


def test_a_regular_update_on_a_possible_event_keeps_the_assessment():
    assert statuses(f"{NULL}claim regular_given(a or b).lower(a) = 1/3") == ["holds"]


def test_a_law_about_any_space_does_not_ask_a_model_of_one_space():
    # If A is sure, its lower probability is 1 in the Dirichlet model too.
    assert "any space" in str(refusal("events A\nclaim always dirichlet(1).lower(A) <= 0*lower(A)"))
    assert "any space" in str(refusal("events A\nmeasure p = [1/2, 1/2]\nclaim always 0*lower(A) < p(A)"))
    assert statuses("events A\nclaim always lower(A) >= model.lower(A)") == ["holds"]
