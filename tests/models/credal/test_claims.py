import pytest

from exact import ExactError, check_text, verify

MATCH = """
outcomes win, draw, loss
assume P(win) <= 1/2, P(win) >= P(draw), P(draw) >= P(loss)
credal K = {[1/3, 1/3, 1/3], [1/2, 1/4, 1/4], [1/2, 1/2, 0]}
options a = win, b = draw, c = 1/3
options f[k] = win - k/10 for k in 1..2
table T:
    lower(win) = 1/4, lower(draw) = 1/4, lower({win, draw}) = 1/3
masses m:
    win = 1/2, {win, draw} = 1/2
"""
COINS = """
variable X, Y in {h, t}
model first:
    assume 1/3 <= P(X = h) <= 2/3
model second:
    assume probability_intervals([1/4, 1/2], [1/2, 3/4], on: Y)
model closed:
    assume desirable((X = h) - 1/2)
model both:
    assume first.assessments, irrelevant(X, second.assessments)
"""


@pytest.mark.parametrize(
    ("head", "true", "false"),
    [
        (MATCH, "K = credal_set", "K != credal_set"),
        (MATCH, "vertices = K.vertices and [1/2, 1/2, 0] in K", "[1, 0, 0] in K"),
        (MATCH, "K.includes(credal_set({[1/2, 1/2, 0]}))", "credal_set({[1/2, 1/2, 0]}).includes(K)"),
        (MATCH, "(K given not loss).upper(win) = 2/3", "K.empty"),
        (MATCH, "K.regular_lower(loss | loss) = 1", "K.model.lower(win) = 1/2"),
        (MATCH, "maximal = {a, b, c}", "maximal = {a, b}"),
        (MATCH, "{c, a} = gamma_maximin", "b in gamma_maximin"),
        (MATCH, "K.maximal(f) = {f[k] for k in 1..1}", "any(f[k] in e_admissible for k in 1..2)"),
        (MATCH, "hurwicz({b, c}, optimism: 1/2) = {b}", "interval_dominance = maximal"),
        (MATCH, 'gamma_maximax(gamma_maximin) = {"a"}', "gamma_maximax != {a, b}"),
        (MATCH, "T.P1 and T.P2 and T.P3 and T.dominated", "T.P4 or T.axioms or T.coherent or T.undominated"),
        (MATCH, "lower_probabilities.moebius(win) = 1/3", "upper_probabilities(loss) = 1/2"),
        (MATCH, "belief_function(m).lower_probabilities = m.moebius_inverse", "m = m.moebius_inverse"),
        (MATCH, "m.moebius_inverse.choquet([3, 1, 0]) = 2", "m.n_monotone(1)"),
        (COINS, "strong_product(second on Y, first on X).upper(X = h and Y = t) = 1/2", "both = first"),
        (COINS, "both = marginal_extension(first on X, x -> (second on Y))", "both.lower(Y = h | X = t) = 0"),
        (COINS, "both.marginal(Y) = ({[1/4, 3/4], [1/2, 1/2]} on Y)", "both.marginal(Y) = both.marginal(X)"),
        (COINS, "both.marginal(Y).vertices = {[1/4, 3/4], [1/2, 1/2]}", "[1, 0] in both.marginal(Y)"),
        (COINS, "both.marginal(Y, X).upper(X = h and Y = t) = 1/2", "(both on Y).lower(Y = h) = 1/3"),
        (
            COINS,
            "independent_natural_extension(closed on X, second on Y).desirable((X = h) - 1/2)",
            "independent_natural_extension(closed.marginal(X), second on Y).desirable((X = h) - 1/2)",
        ),
    ],
)
def test_claims_are_decided_and_certified(head, true, false):
    claims = check_text(f"{head}claim {true}\nclaim {false}\n").claims
    assert [claim.status for claim in claims] == ["holds", "refuted"]
    assert all(verify(claim.certificate) for claim in claims)


def test_a_rejected_option_is_reported_with_its_reason():
    [claim] = check_text(f"{MATCH}claim b in gamma_maximin").claims
    assert "b is not chosen, since its lower prevision is 1/4, and a has 1/3" in claim.reason
    assert not verify(claim.certificate).uncovered


@pytest.mark.parametrize(
    ("head", "lines", "message"),
    [
        (MATCH, "claim maximal = {win + 1}", "not one of the options"),
        (MATCH, "claim maximal = {a}\noptions d = loss", "come after line"),
        (MATCH, "claim K = {[1, 0, 0]}", "convex hull"),
        (MATCH, "claim facets = K.facets", "many ways"),
        (MATCH, "claim [[1, 0, 0]] = vertices", "no order"),
        (MATCH, "claim T.lower(win) = 1/4", "two readings"),
        (MATCH, "claim K = model", "credal_set"),
        (MATCH, "claim T.moebius(win) = 1/4", "partial"),
        (MATCH, "table U:\n    lower(win) >= 1/4", ":12: write each row as"),
        (MATCH, "table U:\n    lower(win) = 0, lower({win}) = 0", "already has a value"),
        (COINS, "claim first.maximal = {}", "declare the options"),
        (COINS, "claim both.marginal(X).lower(Y = h) = 0", "of X alone"),
        (COINS, "claim both.marginal(Y, X) = both.credal_set", "different orders"),
        (COINS, "claim strong_product(first, second).empty", "NAME on X"),
        (COINS, "claim strong_product(first on X, second on X).empty", "different variables"),
        (COINS, "claim irrelevant(X, first)", "is an assumption"),
    ],
)
def test_a_line_with_no_meaning_or_two_is_refused(head, lines, message):
    with pytest.raises(ExactError, match=message):
        check_text(head + lines)
