"""Words of different topics together. Each verdict is derived by hand, and each refusal has two readings."""

import subprocess
import sys

import pytest

from exact import ClaimFileError, LimitError, check_text, verify
from tests.language.support import ABC, checked, refusal, statuses

LESS = ABC + "let f = [1, 2, 3]\nimpossible c\n"
DIE = "outcomes 0..3\nlet f = [5, 6, 7, 8]\n"
VARYING = ABC + "parameter e in [0, 1]\nassume P(a) >= e\n"
NAMED = ABC + "assume P(a) >= 1/4\nmodel m:\n  assume P(a) >= 1/2\nmodel post = prior given not c\n"
LOOSE = ABC + "assume lower(a) = 1/4, P(not a) <= 1/2\n"
TOSSES = "outcomes h, t\nmeasure p = [1/3, 2/3]\nmeasure q = [2/3, 1/3]\nsequence w = [h, t, h]\ndata d = iid(p)\n"
URN = "exchangeable X[1..3] in {h, t}\nassume P(X[1] = h) = 1/2\n"
ENDLESS = "exchangeable X[1..] in {h, t}\n"
EVENTS = "events A, B\n"


@pytest.mark.parametrize(
    ("opening", "statement"),
    [
        ("", "3/2 in [sqrt(2), sqrt(3)] and 1 in (0, sqrt(2))"),
        (VARYING + "let g(e) = 1 - e\n", "g(1/4) = 3/4 and g(e) = upper(b)"),
        (ABC, "{a} - {b} = [1, -1, 0] and {a, b} - {b} = a and 1*{a, b} - {b, c} = [1, 0, -1]"),
        (VARYING + "measure p = [e, 1 - e, 0]\n", "p = [e, -e + 1, 0]"),
        (VARYING + "measure p = [e, 1 - e, 0], q = [1/2, 1/2, 0]\n", "sometimes p = q and p in {q}"),
        (VARYING, "([e, 0, 0] in {f : f(a) > 0}) = (e > 0)"),
        (VARYING + "set R = {e*a}\n", "R.D1 = (e > 0)"),
        (VARYING + "credal K = [1, 0, 0]\n", "(K.vertices = {[e, 1 - e, 0]}) = (e = 1)"),
        ("let I = [0, 1]\n", "1/2 in I"),
        ("variable X, Y in 1..3\n", "size(X in [1, Y]) = 6"),
        (LESS, "{a, c} = {a} and size({a, c}) = 1 and outcomes = {a, b, c}"),
        (LESS, "1*f = [1, 2, 4] and max(f(x) for x in outcomes) = 2 and sum(x for x in f) = 6"),
        ("outcomes 1..3\n", "[5, 6, 7][2] = 6"),
        (VARYING, "{lower(a), 1} = {1, e} and [lower(a), 1] = [e, 1] and lower(a) in {e, 7}"),
        (VARYING, "sometimes [lower(a), 1] = [1 - e, 1]"),
        (VARYING, "sometimes {e, 1 - e} = {1/2}"),
        (TOSSES, "{w[1]} = {w[3]} and size({w[1], w[2], w[3]}) = 2"),
        (TOSSES, "{p, [2/3, 1/3]} = {q, p} and size({p, [1/3, 2/3]}) = 1 and size({h, [1, 0]}) = 1"),
        (TOSSES, "{credal_set({p, q})} = {credal_set({q, p})}"),
        (URN, "{X[1] = h} = {X[1] = h and X[2] in {h, t}}"),
        (LOOSE, "model.consistent and not prior.coherent"),
        (NAMED, "always upper(a) >= lower(a) + m.lower(b)"),
        (ENDLESS + "assume lower(X[1] = h) = 1/2\n", "lower(X[2] = h) = 1/2"),
        (EVENTS, "always lower(C) <= lower(D) for C in {A and B, A} for D in {A, B} if C <= D"),
        (EVENTS, "always (A and B) <= A"),
        (ABC, "{f : f in {[1, 0, 0]}} = {f : f(a) = 1 and f(b) = 0 and f(c) in {0}}"),
        (ABC, "(1 = 1 and 1 = 2) implies (1 = 3)"),
    ],
)
def test_true_statements(opening, statement):
    assert statuses(f"{opening}claim {statement}\nrefute {statement}") == ["holds", "refuted"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("claim (1 = 2) and (1 = 1) implies (1 = 3)", "'implies' beside"),
        ("claim not (1 = 1) implies (1 = 1)", "'implies' beside"),
        (VARYING + "claim (e > 1) or (e > 0) implies (e = 2)", "'implies' beside"),
        (TOSSES + "claim d.upper((X[1] = h) and (X[2] = h) implies (X[3] = h)) = 1", "'implies' beside"),
        (TOSSES + "claim d.upper(not (X[1] = h) * (X[2] = h)) = 1", "two readings"),
        (ABC + "refute (1*a = b) implies (1*a = c)", "two statements"),
        (ABC + "refute (a <= b) = (b <= a)", "two statements"),
        ("gambles f\nclaim always f(1) = 0", "no values"),
        (URN + "show count(h).upper(1)", "has no 'upper'"),
        (URN + "show count([[1, 0]])", "count takes values"),
        (TOSSES + "show adaptive(1..10^30)", "not a range"),
        (TOSSES + "show locally_precise(X[1] = h)", "are needed here"),
        (ABC + "claim not (a or b) = (not a and not c)", "Write (not (a or b)) ="),
        (ABC + "claim not a <= b", "or not (a <= b)"),
        (ABC + "claim not {f : f(a) > 0} = {f : f(a) < 0}", "two readings"),
        (NAMED + "model n:\n  assume P(b) >= 0\n  claim prior.lower(a) = 0", "two readings in a block"),
        (NAMED + "model n:\n  assume prior.assessments", "two readings in a block"),
        (ABC + "assume E(a) = 0", "P(..) in an assumption"),
        (TOSSES + "show w + (1..10^30)", "does not apply"),
        (TOSSES + "claim periodic(w).cluster_set(h) = [h, t]", "a number or with [a, b]"),
        (TOSSES + "claim model.generators = w.frequencies(2)", "write them in braces"),
        (ABC + "assume P(a) = 0.3 +- 0.1", "a margin"),
        (ABC + "show lower({a, b} - {b, c})", "{a, b} and not {b, c}"),
        (VARYING + "let gap(e) = lower(a) - e\nclaim gap(1/2) = 0", "the argument e"),
        (VARYING + "let half = e/2, g(e) = half + e\nclaim g(1) = 3/2", "the argument e"),
        ("claim 3/2 in [k for k in 1..2]", "two items"),
        ("claim 1 in pair for pair in combinations(1..2, 2)", "two items"),
        (DIE + "claim upper(outcome in (1, 2)) = 0", "open interval"),
        (DIE + "claim f[1] = 5", "Write f(1) for that outcome, or f(0)"),
        (LESS + "claim max(f) = 3", "impossible outcomes"),
        (LESS + "claim sum(f) = 6", "impossible outcomes"),
        (LESS + "refute f = [1, 2, 4]", "impossible outcomes"),
        (LESS + "claim f(c) = 3", "is impossible"),
        (ABC + "assume P(a) >= 1 for k in 3..1\nclaim lower(a) = 0", "loop is empty"),
        ("claim all(k = 0 for k in 3..1)", "loop is empty"),
        (NAMED + "claim always m.lower(a) = 1/2", "'always' has two readings"),
        (NAMED + "claim always post.lower(a) <= lower(a)", "two readings"),
        (EVENTS + "claim always (everywhere(A <= B)) implies (lower(B) <= lower(A))", "any space"),
        (EVENTS + "claim always max(A) = 1", "any space"),
        (EVENTS + "let apart = somewhere(A and not B)\nclaim always apart", "any space"),
        (EVENTS + "model m:\n  assume P(A) >= 1/2\nclaim model.lower(A or B) <= model.lower(A)", "vacuous"),
        (URN + "claim size(X[1] = h) = 1", "never listed"),
        (URN + "claim size(outcomes) = 2", "never listed"),
        (ABC + "invariant (a, b)\nmodel q = contaminated([1, 0, 0], 1/2)\nclaim q.lower(b) = 0", "not be invariant"),
    ],
)
def test_refusals(text, cause):
    assert cause in refusal(text).cause


def test_a_statement_about_events_that_fails_in_one_space_is_refuted():
    assert statuses(EVENTS + "refute always A <= B") == ["holds"]


def test_a_function_that_a_word_calls_is_about_the_model_of_the_line():
    text = ABC + "let g(A) = lower(A)\nmodel m:\n  assume P(a) >= 3/4\n  claim set_function(g)(a) = 3/4"
    assert statuses(text) == ["holds"]


def test_a_bound_on_endless_variables_must_be_tight_if_it_says_so():
    [claim] = checked(ENDLESS + "assume lower(X[1] = h) = 1/4, P(X[2] = h) >= 1/2\nclaim lower(X[1] = h) = 1/2")
    assert claim.status == "refuted"
    assert "not tight" in claim.reason


def test_bounds_in_a_set_decide_nothing_that_they_leave_open():
    text = ENDLESS + "let v = lower((X[1..3] = [h, h, h]) - (X[1] = h))\nrefute {v} = {-0.385}"  # it is -2/sqrt(27)
    assert check_text(text).status == "undecided"


def test_a_range_is_decided_at_once_also_before_any_topic_is_loaded(tmp_path):
    (file := tmp_path / "a.claims").write_text(
        "outcomes h, t\nclaim periodic([h, t]).average(h, n) >= 1/2 for n in 1..10^100"
    )
    assert not subprocess.run([sys.executable, "-m", "exact", "check", file], capture_output=True).returncode


@pytest.mark.parametrize("text", ["show product(1..30000)", "outcomes 1..10^4\nshow lower(outcome^30000)"])
def test_a_number_past_the_limit_is_refused_before_the_smaller_ones_are_worked_out(text):
    assert "100,000 digits" in refusal(text).cause


@pytest.mark.parametrize(
    "lines",
    [
        "{} credal_set.lower(c) = 1",
        "{} credal_set.upper(a) != 1",
        "data d = adaptive(model)\n{} d.lower(X[1] = c) = 1",
    ],
)
@pytest.mark.parametrize("keyword", ["claim", "refute"])
def test_partial_loss_leaves_no_value_through_the_credal_set(lines, keyword):
    opening = ABC + "assume P(a | not c) >= 2/3, P(b | not c) >= 2/3\nclaim vertices = {[0, 0, 1]}\n"
    report = check_text(opening + lines.format(keyword))
    assert [claim.status for claim in report.claims] == ["holds", "refuted"]
    assert "inconsistent" in report.claims[1].reason
    assert verify(report.claims[1].certificate)


def test_a_prevision_in_a_list_or_a_table_varies_with_the_model():
    # The last is 3/3 + 2/3 * 1/3 = 11/9 if only P(a) >= 1/3 is known.
    report = check_text(
        """outcomes a, b, c
assume P(a) >= 1/3
claim always lower([lower(a), upper(b), 0]) = lower(lower(a)*a + upper(b)*b)
refute always lower([lower(a), upper(b), 0]) = lower(lower(a)*b + upper(b)*a)
claim always lower({a: lower(a), b: 2, c: 3}) >= 1/3
refute always lower({c: lower(a), b: 2, a: 3}) > 11/9"""
    )
    assert report and all(claim.checked for claim in report.claims)


def test_a_prevision_at_an_impossible_outcome_does_not_count():
    assert check_text("outcomes a, b, c\nimpossible b\nclaim always lower([1, lower(a), 1]) = 1")


@pytest.mark.parametrize(
    ("condition", "chance"), [("x = a", "1/2"), ("b != x", "2/3"), ("x in {a, b}", "5/6"), ('x = "c"', "1/6")]
)
def test_the_rows_of_an_endless_chain_may_compare_a_state_with_an_outcome(condition, chance):
    chain = f"markov_chain(X, [1/2, 1/3, 1/6], x -> cases({condition}, [1, 0, 0], [0, 1, 0]))"
    assert check_text(f"variable X[1..] in {{a, b, c}}\nclaim {chain}.lower(X[2] = a) = {chance}")


def test_a_gamble_on_steps_may_hold_a_parameter():
    assert check_text(
        """outcomes h, t
process X
parameter p in [0, 1]
claim iid([p, 1 - p]).lower(p*(X[1] = h)) = p^2
claim iid([p, 1 - p]).lower(p*(X[2] = h) - p*(X[1] = t)) = 2*p^2 - p"""
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("variable A in {h, t}\nnetwork net:\n  assume P(A = h) >= 1/3\nclaim net.coherent", ": 'coherent' does not"),
        (
            "outcomes h, t\nprocess X\nparameter n in 1..\nclaim iid([1/2, 1/2]).lower(count(h, X[3..n])) = n/2 - 1",
            r"over the steps 3 to 1\) has no value at n = 1",
        ),
        ('outcomes a, b\nclaim "z" != a', "the label z cannot be compared"),
    ],
)
def test_a_refusal_uses_the_words_of_the_file(text, cause):
    with pytest.raises(ClaimFileError, match=cause):
        check_text(text)


def test_a_function_calls_itself_only_so_often(monkeypatch):
    monkeypatch.setattr("exact.language.file.MAX_OWN_CALLS", 30)
    doubling = "let f(n) = cases(n = 0, 1, f(n - 1) + f(n - 1))\n"
    assert check_text(doubling + "claim f(4) + f(4) = 32 for k in 1..3")
    with pytest.raises(LimitError, match="may call itself at most 30 times"):
        check_text(doubling + "claim f(100) > 0")


@pytest.mark.parametrize(
    "members",
    [
        "segment(p, q), segment(q, p)",
        "periodic([h]), periodic([h, h])",
        "(1, periodic([h])), (1, periodic([h, h]))",
    ],
)
def test_members_that_may_be_the_same_are_not_counted_as_two(members):
    with pytest.raises(ClaimFileError, match="cannot tell whether two members"):
        check_text(f"outcomes h, t\nmeasure p = [1/3, 2/3], q = [1/2, 1/2]\nclaim size({{{members}}}) = 2")
