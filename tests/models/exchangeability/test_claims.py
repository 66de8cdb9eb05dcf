import pytest

from exact import ExactError, check_text
from tests.certificates import faultless

TOSSES = """exchangeable X[1..4] in {h, t}
assume desirable((X[1] = X[2]) - 3/4)
assume desirable((X[1] = h) - 1/3), desirable(2/3 - (X[1] = h))
"""
PAIRS = "variable X[1..2] in {h, t}\n"

FILES = [
    TOSSES
    + """claim avoids_nonpositivity and exchangeable and extendable
claim lower(X[2] = h | X[1] = h) = 5/8
claim lower(X[1] = h | X[4] = h) = 5/8
claim lower(count(h) = 4 or count(t) = 4) = 1/2
claim lower(X[3] = X[3]) = 1 and lower(3) = 3 and upper(count({h, t}, X[2..4])) = 3
model post = observe(h)
claim post.lower(X[2] = h) = 5/8 and post = prior.observe({h: 1}) and post.upper(2 < count(h, X[2..4])) = 1
claim (prior given count(h, [X[1], X[3]]) = 2).lower(X[2] in {h, t}) = 1
refute lower(X[2] = h | X[1] = h) = 5/11
claim muhy(X[1] = X[2]) = [1, 1/2, 1/3, 1/2, 1] and muhy(X[1] = X[2] | {h: 2, t: 2}) = 1/3 and muhy(2, 1) = [2, 2]
claim ex(X[3] = h) = count(h) / 4
claim on_sequences([0, 1, 2, 3, 4]) = count(h)
claim atom({h: 3, t: 1}) = (count(t) = 1)
claim shifted(likelihood({h: 1}, 2), {h: 1}) = [0, 1/3, 2/3, 1]
claim atom_size(count_vector(h, t, h)) = 3 and atom_size({h: 2, t: 2}) = 6
claim bernstein(X[1] = X[4])([1/3, 2/3]) = 5/9 and bernstein(X[1] = X[2], 3).coefficients = [1, 1/3, 1/3, 1]
show count_model""",
    """exchangeable D[1..30] in 1..3
assume P(D[1]) >= 5/2
claim lower(sum(D)) = 75 and lower(sum(D[1..4])) = 10 and lower(D[7] >= 3) = 1/2
claim upper(D[1] < D[2] | count(1) = 0 and count(2) = 15) = 15/58""",
    """exchangeable X[1..20] in {h, t}, Y[1..3] in {t, u, v}
assume P(X[1] = h) = 1, P(Y[1] = t) >= 1/3
claim upper(X[2] = Y[2]) = 0 and lower(count(t, Y) + count(h, X)) = 21""",
    """exchangeable X[1..2] in {h, t}
assume P(X[1] = X[2]) <= 2/5
claim extendable(6) and not extendable(7) and with_length(6).consistent
refute extendable""",
    """exchangeable X[1..] in {h, t}
assume P(X[1] = h) = 1/2
claim consistent and lower(X[1] = X[2]) in [0.49, 0.5] and lower(1) = 1
claim observe(h).lower(X[2] = h, width: 1/1000) ~ 0.50 and (prior given X[2] = h).upper(X[1] = t) <= 0.51""",
    PAIRS
    + """claim permutable and not exchangeable and not exchangeable_prevision(X[1], X[2])
claim ex([0, 1, -2, 0]) = [0, -1/2, -1/2, 0]
claim permuted(X[1] = h, [2, 1]) = (X[2] = h)
claim upper(count(h)) = 2 and muhy(atom([1, 1])) = [0, 1, 0]""",
    PAIRS + "impossible X[1] = X[2]\nassume P(X[1] = h) = 1/2\nclaim exchangeable(X)",
    """outcomes a, b, c, d
assume P(a) = 1/4, P(b) = 1/4
claim invariant_prevision((a, b)) and weakly_invariant([(a, b), (c, d)]) and not invariant({c: d, d: c})""",
    """outcomes 1..6
invariant x -> 7 - x
invariant (1, 2, 3)
claim lower({1}) = 1/6""",
    """outcomes red, green, blue
model bag = dirichlet(2, {red: 1, green: 2}).observe(blue, blue, blue)
claim bag.lower(red) = 1/8 and bag.upper(red | not blue) = 3/5""",
]


@pytest.mark.parametrize("text", FILES, ids=range(len(FILES)))
def test_claims_hold_with_certificates(text):
    claims = check_text(text).claims
    assert claims
    for claim in claims:
        assert claim.status == "holds", claim.reason
        faultless(claim.certificate)


def test_endless_assumptions_that_may_be_inconsistent_decide_nothing():
    text = "exchangeable X[1..] in {h, t}\nassume P(X[1] = X[2]) <= 0.499\n"
    text += "claim lower(X[1] = h, budget: 50) >= 0\nclaim lower(X[1] = h) >= 0"
    assert [claim.status for claim in check_text(text).claims] == ["undecided", "refuted"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exchangeable X in {h, t}", "from 1"),
        ("exchangeable X[0..3] in {h, t}", "from 1"),
        ("outcomes a, b\nexchangeable X[1..3] in {h, t}", "already declared"),
        (TOSSES + "show lower(h)", "which variables"),
        (TOSSES + "show lower([1, 0])", "which variables"),
        (TOSSES + "show lower(X[5] = h)", r"no X\[5\]"),
        (TOSSES + "show lower(X[2..3][1] = h)", "index X itself"),
        (TOSSES + "show lower(count(X[1] = h))", "takes values"),
        (TOSSES + "show observe({h: -1})", "count of h must be a whole number"),
        (TOSSES + "show observe({h: 1/2})", "count of h must be a whole number"),
        (TOSSES + "show observe({h: 4})", "none to predict"),
        (TOSSES + "show observe([1, 0])", "write a sample"),
        (TOSSES + "show observe(h).lower(X[1] = h)", "has been observed"),
        (TOSSES + "claim consistent\nexchangeable Y[1..2] in {h, t}", "after line 4"),
        (TOSSES + "exchangeable Y[1..2] in {h, t}\nshow count(h)", "which variables to count"),
        (PAIRS + "impossible X[1] = h and X[2] = t\nclaim permutable", "impossible"),
        ("outcomes a, b\ninvariant (a, b, a)", "twice"),
        ("outcomes a, b\nmodel m:\n  invariant (a, b)", "every model"),
        ("outcomes a, b\ninvariant {a, b}", "write a permutation"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(ExactError, match=message):
        check_text(text)
