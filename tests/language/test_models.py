"""Assumptions, named models and loops."""

import pytest

from tests.language.support import ABC, DOORS, checked, statuses


@pytest.mark.parametrize(
    ("assumption", "low", "high"),
    [
        ("P(a) >= 1/4", "1/4", "1"),
        ("1/4 <= lower(a)", "1/4", "1"),
        ("upper(a) <= 1/4", "0", "1/4"),
        ("upper(a) = 1/4", "0", "1/4"),
        ("1/4 = P(a)", "1/4", "1/4"),
        ("1/2 >= P(a) >= 1/4", "1/4", "1/2"),
        ("P(a) in [1/4, 1/2]", "1/4", "1/2"),
        ("P(a) >= 1/4 and P(b) >= 1/2", "1/4", "1/2"),
        ("P(a) >= 1/4, P(b) >= 1/2", "1/4", "1/2"),
        ("1 - 2*lower(a) <= 1/2", "1/4", "1"),
        ("P(a) >= 2*P(b) >= 2*P(c)", "1/2", "1"),
        ("P(a) + 1/2 <= P(b)/2 + P(c)", "0", "1/4"),
        ("P(a) = P(b) = P(c)", "1/3", "1/3"),
        ("P(a | a or b) >= 1/2", "0", "1"),
        ("desirable(a - 1/4)", "1/4", "1"),
    ],
)
def test_an_assumption(assumption, low, high):
    assert statuses(f"{ABC}assume {assumption}\nclaim lower(a) = {low} and upper(a) = {high}") == ["holds"]


def test_a_comparison_states_no_bound_that_could_be_raised():
    text = ABC + "assume P(a) >= 9/10\nassume {}\nclaim coherent"
    assert statuses(text.format("P(a) >= P(b)")) == ["holds"]
    assert statuses(text.format("P(a - b) >= 0")) == ["refuted"]


def test_incoherence_names_the_line_and_its_true_bound():
    [claim] = checked(ABC + "assume P(a) >= 1/3\nassume P(a or b) >= 1/4\nclaim coherent")
    assert claim.reason == "consistent, but line 3 is not tight: 1/4 rises to 1/3"
    assert claim.about == "the natural extension of lines 2 and 3"


def test_a_bound_that_is_wrongly_said_to_be_tight_fails_every_value_claim():
    claims = checked(
        ABC + "assume P(a) >= 1/3\nassume lower(a or b) = 1/4\nmodel post = model given not c\n"
        "claim lower(a) = 1/3\nrefute lower(a) = 1\nclaim post.upper(a) = 1\nclaim consistent\nrefute coherent"
    )
    assert [claim.status for claim in claims] == ["refuted"] * 3 + ["holds"] * 2
    assert claims[0].reason == "line 3 is stated with = but is not tight: 1/4 rises to 1/3"


@pytest.mark.parametrize("keyword", ["claim", "refute", "claim not"])
@pytest.mark.parametrize("statement", ["lower(a) = 0", "desirable(a)", "v = 0", "1 = 1 or v = 0", "model = model"])
def test_inconsistent_assumptions_fail_every_line_about_values(keyword, statement):
    [claim] = checked(f"{ABC}assume P(a) >= 2/3, P(b) >= 2/3\nlet v = upper(c)\n{keyword} {statement}")
    assert claim.status == "refuted"
    assert "inconsistent" in claim.reason
    assert "sure loss" in claim.reason


def test_inconsistency_itself_can_be_claimed():
    text = ABC + "assume desirable([0, -1, 0])\nrefute consistent\nclaim avoids_sure_loss and not avoids_partial_loss"
    assert statuses(text) == ["holds", "holds"]


def test_both_extensions_are_shown_only_where_they_differ():
    text = ABC + "assume P(a) = P(b)\nclaim lower(a | not c) = 0\nclaim regular_lower(a | not c) = 1/2\n"
    natural, regular, same = checked(text + "claim lower(a | not b) = 0")
    assert natural.notes == regular.notes
    assert "lower is 0 by natural extension, and regular_lower is 1/2" in natural.notes[0]
    assert not same.notes


def test_named_models_are_apart_from_each_other_and_from_the_files_own():
    claims = checked("""
        outcomes a, b, c
        assume P(c) = 1
        model weak:
            assume P(a) >= P(b)
            claim upper(a) = 1
        model strong:
            assume desirable(a - b)
        model post = strong given a or b
        claim strong implies weak and not weak implies strong and weak != strong
        claim post.lower(a) = 1/2 and upper(a) = 0
        """)
    assert [claim.status for claim in claims] == ["holds"] * 3
    assert claims[0].about == "weak, the natural extension of line 5"


def test_a_loop_reports_each_turn():
    claims = checked("""
        outcomes a, b
        for k in 1..3:
            let price = k/4
            model m[k]:
                assume P(a) >= price
            for j in 1..k if j != 2:
                claim m[k].lower(a) > m[j].lower(a)
        """)
    assert [(claim.where, claim.status) for claim in claims] == [
        ("k = 1, j = 1", "refuted"),
        ("k = 2, j = 1", "holds"),
        ("k = 3, j = 1", "holds"),
        ("k = 3, j = 3", "refuted"),
    ]


def test_a_quantified_claim_names_the_instance_that_fails():
    [claim] = checked(ABC + "assume P(a) >= 1/4\nclaim lower(k*a) < 1 for k in 1..9")
    assert claim.reason.startswith("at k = 4: lower(k*a) is 1,")


def test_each_term_of_a_sum_is_told_apart():
    [claim] = checked(ABC + "claim sum(upper(x) for x in {a, b}) = 1")
    assert [line.partition(",")[0] for line in claim.reason.split("\n")] == [
        "upper(x) at x = a is 1",
        "upper(x) at x = b is 1",
        "the left side is 2",
    ]


def test_a_long_sum_still_shows_its_total():
    [claim] = checked("outcomes 1..16\nrefute sum(upper({x}) for x in outcomes) = 1")
    assert claim.reason.endswith("and so on\nthe left side is 16, and the right side is 1")


def test_an_impossible_outcome_is_stronger_than_probability_zero():
    claim = "claim lower(-c) = 0\nclaim weakly_desirable(-c)"
    assert statuses(f"{ABC}impossible c\n{claim}") == ["holds", "holds"]
    assert statuses(f"{ABC}assume P(c) = 0\n{claim}") == ["holds", "refuted"]


def test_gambles_and_assumptions_carry_over_to_later_variables_and_impossible_lines():
    text = DOORS + "assume P(car = k) = 1/3 for k in 1..2\nlet win = car != 1\nimpossible car = opened\n"
    assert statuses(text + "variable Z in 0..1\nclaim lower(win + Z | opened = 2) = 1/2") == ["holds"]


def test_a_gamble_with_two_names_is_carried_over_once():
    text = "outcomes a, b, c, d\nlet f[1] = b + 2*c + 3*d\nlet g = f\nimpossible a\nclaim g[1] = [1, 2, 3]"
    assert statuses(text) == ["holds"]


def test_a_name_in_an_always_claim_is_one_number_or_asks_each_model():
    text = ABC + "let v = model.lower(a)\nlet each() = lower(a)\nclaim always each() >= v\nclaim always each() = v"
    assert statuses(text) == ["holds", "refuted"]


def test_a_declared_name_wins_over_a_word():
    text = "outcomes lower, in, given\nlet coherent = 3\nlet max(x, y) = x\nassume P(in or given) <= 1/4\n"
    assert statuses(text + "claim lower(lower) = 3/4 and coherent = 3 and max(1, 2) = 1") == ["holds"]


def test_a_rounded_value_is_refuted_with_a_hint():
    near, far = checked(ABC + "assume P(a) >= 1/3\nclaim lower(a) = 0.33\nclaim lower(a) = 0.34")
    assert near.status == far.status == "refuted"
    assert ("~ 0.33" in near.reason, "~" in far.reason) == (True, False)
