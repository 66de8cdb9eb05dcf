"""``network`` blocks."""

import pytest

from exact import ClaimFileError, check_text, verify

COINS = "variable A, B, C in {h, t}\nnetwork net:\n    assume P(A = h) in [1/3, 2/3]\n"
UNUSED = "variable U[1..12] in {0, 1}\n"  # with these, gambles stay expressions


def holds(text):
    report = check_text(text)
    assert [claim.status for claim in report.claims] == ["holds"] * len(report.claims)
    assert all(verify(claim.certificate) for claim in report.claims)
    return report


@pytest.mark.parametrize("more", ["", UNUSED, UNUSED.replace("12", "40")])
def test_the_same_claims_hold_however_many_variables_there_are(more):
    report = holds(
        f"""{more}variable N in 1..3
{COINS}    assume P(B = h) >= P(B = t)/2, P(B != h) >= 1/3
    for a in {{h, t}}:
        assume P(N | A = a and B = h) <= 2, 2*P(N = 3 | B != h and A = a) = 1
claim net.lower(A != B) = 4/9 and net.upper(A = h | B = t) = 2/3
claim net.upper(N) = 2/3 * 5/2 + 1/3 * 2
claim net.lower(B = t | N = 3) = (1/3 * 1/2) / (1/3 * 1/2 + 2/3 * 1/2)
claim net.lower((A = h) + (B = h) | A = h or B = h) = 6/5
claim net.desirable(N - 1) and net.consistent
claim net.lower(constant(5)) = 5
refute net.upper(A = B, width: 1/100) > 3/5
"""
    )
    assert "strong independence" in str(report.claims[0].about)


def test_a_long_chain_of_nodes():
    holds(
        """variable X[1..30] in {h, t}
network net:
    assume P(X[1] = h) = 1
    assume (P(X[i + 1] = h | X[i] = h) in [1/2, 3/4] and P(X[i + 1] = h | X[i] = t) = 0) for i in 1..29
claim net.upper(X[30] = h) = (3/4)^29
claim net.lower(sum((X[i] = h) for i in 1..20)) = 2 - (1/2)^19
claim net.lower(X[30] = h | all(X[i] = h for i in 1..28)) = 1/4
"""
    )


@pytest.mark.parametrize("more", ["", UNUSED])
@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["P(B = h | A = h) >= 1/2"], 4, "there is no row for B given A = t"),
        (["P(B = h | C = h) >= 1/2"], 4, "there is no row for C, which is a parent of B"),
        (["P(B = h | C = h) >= 0", "P(C = h | B = h) >= 0"], 5, "C is its own ancestor, on the cycle"),
        (["P(B = h | B = h) >= 0"], 4, "B is its own ancestor"),
        (["P(A = h | B = h) >= 0"], 4, "A is assessed given B here, and given nothing before"),
        (["P(A = h and B = h) >= 0"], 4, "about one variable, but this is about A, B"),
        (["P(C = h | A = h or B = h) >= 0"], 4, "gives one value to each parent"),
        (["P(C = h | A = B) >= 0"], 4, "gives one value to each parent"),
        (["P(B = h) >= 1/2", "P(B = t) >= 2/3"], 5, "in the row for B, no measure respects"),
        (["lower(A = h) = 1/4"], 4, "is stated with =, but its row gives 1/3"),
        (["desirable((B = h) - 1/2)"], 4, "a network is made of measures"),
        (["P(A = h and B = h) = P(A = h)*P(B = h)"], 4, "Independence is stated by a credal network"),
        (["P(B = h) = 1"], 5, "the network has no node C"),
    ],
)
def test_a_fault_is_placed(more, lines, line, cause):
    text = more + COINS + "".join(f"    assume {each}\n" for each in lines) + "claim net.lower(C = h) = 0"
    with pytest.raises(ClaimFileError) as raised:
        check_text(text)
    assert raised.value.line == line + bool(more) and cause in raised.value.cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("outcomes a, b\nnetwork n:\n  assume P(a) = 1", "about the variables of earlier 'variable' lines"),
        (COINS + "impossible A = B\nclaim net.lower(A = h) = 0", "no 'impossible' outcomes"),
        (COINS + "claim lower(A = h) = 1/3", "net"),
        ("variable A in {h, t}\nnetwork n", "write 'network NAME:'"),
    ],
)
def test_a_network_out_of_place(text, cause):
    with pytest.raises(ClaimFileError, match=cause):
        check_text(text)


def test_a_row_may_hold_a_parameter():
    text = "variable A in {h, t}\nparameter e in [0, 1]\nnetwork n:\n  assume P(A = h) >= e\nclaim n.lower(A = h) = e"
    [claim] = check_text(text).claims
    assert claim.status == "holds"
