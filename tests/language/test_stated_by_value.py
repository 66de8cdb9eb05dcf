"""Lines that become objects which a certificate states by value. Each expected value is derived by hand."""

import pytest

from exact import check_text
from tests.language.support import refusal, statuses

STEPS = "outcomes h, t\nparameter n in 1..\ndata coin = iid([1/3, 2/3])\n"


@pytest.mark.parametrize("others", [1, 40])
def test_a_chain_refuses_the_models_of_a_variable_with_its_values_in_another_order(others):
    error = refusal(f"""
        variable Z[1..{others}] in {{a, b}}
        variable Y[1..2] in {{b, a}}
        model chain = markov_chain(Y, [1, 0] on Z[1], {{a: [0, 1] on Z[1], b: [1/2, 1/2] on Z[1]}})
        claim chain.lower(Y[1] = a) = 1
    """)
    assert "needs the values {b, a}, in that order" in str(error)


def test_a_chain_takes_the_models_of_another_variable_with_the_same_values():
    assert statuses("""
        variable Z, Y1, Y2 in {b, a}
        model chain = markov_chain([Y1, Y2], [0, 1] on Z, {a: [3/4, 1/4] on Z, b: [1/2, 1/2] on Z})
        claim chain.lower(Y1 = a and Y2 = b) = 3/4
    """) == ["holds"]


@pytest.mark.parametrize("declared", ["variable X[1..3]", "variable X[1..40]", "exchangeable X[1..3]"])
def test_a_count_has_each_place_of_a_list_and_each_member_of_a_set(declared):
    found = statuses(f"""
        {declared} in {{h, t}}
        assume P(X[2] = h) = 1/3
        claim lower(count(h, [X[2], X[2]])) = 2/3
        claim lower(count(h, {{X[2], X[2]}})) = 1/3
        claim lower(count({{h, h}}, [X[2]])) = 1/3
    """)
    assert found == ["holds"] * 3


def test_a_quotient_by_a_count_of_n_steps_is_undecided():
    [claim] = check_text(STEPS + "claim coin.lower(1/(1 + count(h, X[1..n]))) > 0").claims
    assert claim.status == "undecided"


@pytest.mark.parametrize("divisor", ["0", "(n - n)"])
def test_a_count_of_n_steps_is_not_divided_by_zero(divisor):
    assert "division by zero" in str(refusal(STEPS + f"claim coin.lower(count(h, X[1..n])/{divisor}) > 0"))


ASSUMED_CHAIN = """
variable A, B in {{y, n}}
variable Z[1..{}] in {{y, n}}
assume markov_chain([B, A], [1, 0], {{y: {{[1/2, 1/2], [1/4, 3/4]}}, n: [1, 0]}})
claim lower(A = y) = 1/4
"""


@pytest.mark.parametrize("others", [1, 11])
def test_an_assumed_chain_is_the_same_on_each_side_of_4096_outcomes(others):
    assert statuses(ASSUMED_CHAIN.format(others)) == ["holds"]


def test_the_advice_for_assuming_a_named_model_works():
    blocks = "outcomes h, t\nmodel m:\n    assume P(h) >= 1/2\nmodel k:\n    assume {}\nclaim k.lower(h) = 1/2"
    assert "'assume NAME.assessments'" in str(refusal(blocks.format("m")))
    assert statuses(blocks.format("m.assessments")) == ["holds"]
    assert statuses("outcomes h, t\ncredal K = {[1/3, 2/3]}\nassume K.assessments\nclaim lower(h) = 1/3") == ["holds"]


def test_the_bounds_of_a_row_are_shown_as_formulas():
    error = refusal("""
        variable X[1..] in {a, b}
        parameter p in [0, 1]
        model chain = markov_chain(X, [1, 0], {a: {a: [0, 1], b: [p, 2*p]}, b: {b: 1}})
        claim chain.upper(X[2] = b) <= 1
    """)
    assert "the mass of b is in [p, 2*p]" in str(error)


def test_a_sum_in_a_law_cannot_rest_on_an_event_being_possible():
    """Where A is empty, the left side of the first law is 0."""
    law = "events A, B\nclaim always lower(A) + sum(1 for E in [A] if somewhere(E)) >= 1"
    assert "every combination" in str(refusal(law))
    assert "every combination" in str(refusal("events A, B\nclaim always size({A, B}) = 2"))
    pairs = "sum(upper(E and F) for E in [A, B] for F in [A, B] if E != F) = 2*upper(A and B)"
    assert statuses(f"events A, B\nclaim always {pairs}") == statuses("claim 1 = 1")


def test_a_rectangle_takes_its_sides_in_order():
    head = "outcomes h, t\ndata coin = iid([1/3, 2/3])\n"
    assert statuses(f"{head}claim coin.lower(rectangle([h, t, h])) = 2/27") == ["holds"]
    assert "a set has no order" in str(refusal(f"{head}claim coin.lower(rectangle({{h, t, h}})) = 2/27"))


def test_the_unknown_gamble_of_a_set_refuses_a_place_that_is_another_outcome():
    assert "two readings" in str(refusal("outcomes 2, 1\nclaim [5, 0] in {f : f[1] = 5}"))
    assert statuses("outcomes 2, 1\nclaim [5, 0] in {f : f(2) = 5}") == ["holds"]
    assert statuses("outcomes 1, 2\nclaim [5, 0] in {f : f[1] = 5}") == ["holds"]


@pytest.mark.parametrize(
    "law",
    [
        "(somewhere(A)) implies (desirable(A))",
        "max(A + f) >= max(A) + min(f)",
        "everywhere(A <= B) or desirable(A and not B)",
    ],
)
def test_a_true_law_is_not_refuted_on_one_space_with_a_value_from_another(law):
    assert "every combination" in str(refusal(f"events A, B\ngambles f\nclaim always {law}"))


def test_a_linear_law_is_refuted_on_the_space_with_every_combination():
    assert statuses("events A, B\nclaim always lower(A) >= max(A)\nclaim always A <= B") == ["refuted"] * 2


@pytest.mark.parametrize("factor", ["2^n", "cases(n = 1, 1, 2)", "sum(k for k in 1..n)"])
def test_a_law_with_a_power_a_choice_or_a_sum_up_to_a_parameter_is_undecided(factor):
    law = f"always {factor}*lower(f) <= {factor}*upper(f)"
    assert check_text(f"gambles f\nparameter n in 1..\nclaim {law}").status == "undecided"


# Each of these is certain that X = t and Y = h, and lists Y first.
REORDERED = [
    "{[0, 1, 0, 0]} on [Y, X]",
    "credal_set({[0, 0, 1, 0]}).marginal(Y, X)",
    "marginal_extension([1, 0] on Y, x -> ([0, 1] on X))",
    "markov_chain([Y, X], [1, 0], x -> [0, 1])",
]


@pytest.mark.parametrize("model", REORDERED)
def test_a_model_with_the_variables_in_another_order_is_not_read_in_that_of_the_file(model):
    head = f"variable X, Y in {{h, t}}\nlet K = {model}\n"
    claims = "claim K.lower_probabilities(Y = h) = 1\nclaim K.marginal(X, Y).vertices = {[0, 0, 1, 0]}"
    assert statuses(head + claims) == ["holds"] * 2
    for claim in ("K.vertices[1](Y = h) = 1", "[0, 0, 1, 0] in K", "K.lower(X = t).measure = [0, 0, 1, 0]"):
        assert "Write NAME.marginal(X, Y)" in str(refusal(f"{head}claim {claim}"))


@pytest.mark.parametrize("model", ["p on [Y, X]", "contaminated(p, 0, on: [Y, X])", "possibility(Y = h, on: [Y, X])"])
def test_what_is_on_the_outcomes_of_the_file_is_not_read_in_another_order(model):
    head = "variable X, Y in {h, t}\nmeasure p = [0, 0, 1, 0]\n"
    assert "two readings" in str(refusal(f"{head}claim ({model}).lower(Y = h) = 1"))


def test_an_expected_time_that_is_infinite_at_one_value_is_not_finite_for_all():
    """The time to leave ``a`` is 1/p."""
    chain = "parameter p in %s\nvariable X[1..] in {a, b}\n"
    chain += "model c = markov_chain(X, [1, 0], {a: [1 - p, p], b: [0, 1]})\n"
    claims = "claim c.lower(hitting_time(b)) < inf\nclaim sometimes c.lower(hitting_time(b)) = inf"
    assert [claim.status for claim in check_text(chain % "[0, 1]" + claims).claims] == ["undecided"] * 2
    assert statuses(chain % "(0, 1]" + claims) == ["holds", "refuted"]


@pytest.mark.parametrize("claim", ["1/e < inf", "-inf < 1/e", "1/e in (-inf, inf)"])
def test_a_formula_is_finite_only_where_it_has_a_value(claim):
    assert "division by zero at e = 0" in str(refusal(f"parameter e in [0, 1]\nclaim {claim}"))
    assert statuses(f"parameter e in (0, 1]\nclaim {claim}") == ["holds"]


def test_the_ends_of_an_estimated_interval_are_not_taken_for_its_only_members():
    head = "let ends = interval_estimator({[0, 1/4], [1/2, 1]}, margin: 1/10).estimate(1, 4)\n"
    assert "two readings" in str(refusal(f"{head}claim 1/8 in ends"))
    assert statuses(f"{head}claim 1/8 in [ends[1], ends[2]]") == ["holds"]


@pytest.mark.parametrize("gamble", ["[1, 2, 3]", "{c: 3, a: 1, b: 2}", "a + 2*b + 3*c"])
def test_a_gamble_has_the_same_extremes_however_it_is_written(gamble):
    claims = ["lower(f - max(f)) = -2", "upper(f - f.min) = 2", "upper(f in {1, 2}) = 1"]
    text = f"outcomes a, b, c\nlet f = {gamble}\n" + "".join(f"claim {claim}\n" for claim in claims)
    assert statuses(text) == ["holds"] * 3


def test_a_table_or_an_event_in_braces_is_not_its_own_sum_or_maximum():
    assert "sum(f(x) for x in outcomes)" in str(refusal("outcomes a, b\nclaim lower(sum({a: 1, b: 2})) = 3"))
    assert "two readings" in str(refusal("outcomes a, b, c\nlet A = {a, b}\nclaim lower(A - max(A)) = -1"))


@pytest.mark.parametrize(
    "claim",
    ["strong_product(model on X, [1, 0] on Y).lower(X = a) = 1/2", "squared_distance([1/2, 0, 1/2, 0], model) = 0"],
)
def test_nothing_that_is_made_from_inconsistent_assumptions_has_a_value(claim):
    """The two gambles sum to zero, and yet the measures with P(X = a) = 1/2 give neither a loss."""
    text = f"variable X, Y in {{a, b}}\nassume desirable((X = a) - 1/2), desirable((X = b) - 1/2)\nclaim {claim}"
    [result] = check_text(text).claims
    assert result.status == "refuted"
    assert "inconsistent" in result.reason


def test_a_model_with_a_parameter_has_a_credal_set_where_it_is_consistent():
    head = "outcomes a, b\nparameter e in [0, 1]\n"
    assert statuses(f"{head}assume P(a) >= e\nclaim credal_set.lower(a) = e") == ["holds"]
    assert check_text(f"{head}assume desirable(a - e)\nclaim credal_set.lower(a) = e").status == "undecided"


def test_a_loop_in_parentheses_after_sometimes_has_one_value_for_all_its_turns():
    found = statuses("""
        parameter x in [0, 1]
        claim sometimes x = k/4 for k in 1..3
        claim sometimes (x = k/4 for k in 1..3)
        claim sometimes (x = k/4 for k in 1..j) for j in 1..2
        claim sometimes (x >= k/4 for k in 1..j) for j in 1..2
    """)
    assert found == ["holds", "refuted", "refuted", "holds"]


@pytest.mark.parametrize("relation", ["=", "implies"])
def test_chains_on_other_steps_of_a_large_model_are_not_taken_for_each_other(relation):
    head = "variable X[1..40] in {a, b}\nlet chain(steps) = markov_chain(steps, [1, 0], x -> [0, 1])\n"
    assert "other variables" in str(refusal(f"{head}claim chain(X[1..2]) {relation} chain([X[2], X[1]])"))
    assert statuses(f"{head}claim chain(X[1..2]) {relation} chain([X[1], X[2]])") == ["holds"]


def test_models_of_one_variable_differ_in_a_gamble_on_the_boundary():
    found = statuses("""
        variable X, Y in {a, b}
        model strict:
            assume desirable((X = a) - 1/2)
        model weak:
            assume P(X = a) >= 1/2
        claim (strict on X) = (weak on X)
        claim (strict on X).credal_set = (weak on X).credal_set
    """)
    assert found == ["refuted", "holds"]


def test_an_assumption_of_a_law_cannot_rest_on_an_event_being_possible():
    """Where A is empty, the first assumption says nothing."""
    law = "claim always lower(B) >= 1/2"
    assert "every combination" in str(refusal(f"events A, B\nassume P(B) >= max(A)/2\n{law}"))
    assert statuses(f"events A, B\nassume P(E) >= 1/2 for E in subsets if E = B\n{law}") == ["holds"]


def test_there_is_no_way_to_choose_fewer_than_no_items():
    assert statuses("claim size(combinations(1..3, k)) = [0, 1, 3, 3, 1, 0][k + 2] for k in -1..4") == ["holds"]


@pytest.mark.parametrize("ends", ["[Y - 1, Y + 1]", "(Y - 1, Y + 1)", "[Y, 2*Y]"])
def test_two_gambles_after_in_are_not_taken_for_a_set(ends):
    head = "variable X, Y in 1..3\nassume P(X = 2 and Y = 2) = 1\n"
    assert "two readings" in str(refusal(f"{head}claim lower(X in {ends}) = 1"))
    assert (
        statuses(f"{head}claim lower(Y - 1 <= X <= Y + 1) = 1\nclaim upper(X in {{Y - 1, Y + 1}}) = 0") == ["holds"] * 2
    )


def test_two_variables_with_labels_after_in_are_a_list():
    assert statuses("variable X, Y, Z in {h, t}\nassume P(Y = Z) = 0\nclaim lower(X in [Y, Z]) = 1") == ["holds"]


def test_a_set_has_a_variable_and_its_gamble_once():
    assert statuses("variable X in 1..3\nclaim lower(sum({X, X + 0})) = 1") == ["holds"]


def test_an_infinite_number_is_in_an_interval_that_is_closed_there():
    head = "variable X[1..] in {a, b}\nlet t = markov_chain(X, [1, 0], x -> [1, 0]).lower(hitting_time(b))\n"
    claims = ["t in [0, inf]", "t not in [0, inf)", "inf not in (0, inf)", "[0, inf) = [0, inf]"]
    assert check_text(head + "".join(f"claim {claim}\n" for claim in claims)).status == "holds"


def test_two_values_of_an_unknown_gamble_after_in_are_not_taken_for_a_set():
    assert "two readings" in str(refusal("outcomes a, b, c\nclaim [1, 0, 2] in {f : f(a) in [f(b), f(c)]}"))
    assert statuses("outcomes a, b, c\nclaim [1, 0, 2] in {f : f(a) in [0, f(c)]}") == ["holds"]


@pytest.mark.parametrize("condition", ["X - 1 in {2*Y - 1, Y + 1}", "(X + Y, X - Y) = (3, 1)"])
def test_a_comparison_of_several_gambles_is_an_event_where_one_is_needed(condition):
    head = "variable X, Y in 1..3\nassume P(X = 2 and Y = 1) = 1\n"
    assert statuses(f"{head}claim lower({condition}) = 1") == ["holds"]
    assert "two readings" in str(refusal(f"{head}claim lower(cases({condition}, 5, 7)*X) = 10"))
