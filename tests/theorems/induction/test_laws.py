"""Standard results and their near misses, from claim files."""

from pathlib import Path

import pytest

from exact import ClaimFileError, check_file, check_text
from exact.theorems.induction import verdicts
from tests.theorems.induction.laws import CHAIN, COIN, COINS, LAWS, N

ENDLESS = "exchangeable X[1..] in {h, t}"
BIASED = """outcomes h, t
parameter n in 1.., p in [0, 1]
data coin = iid([p, 1 - p]), coins = adaptive({[p, 1 - p], [1/2, 1/2]})"""
SLOW_TO_REFUTE = (2, 35)


def result(head, claim):
    [found] = check_text(f"{head}\nclaim {claim}").claims
    return found


@pytest.mark.parametrize("place", range(len(LAWS)))
def test_a_law_holds(place):
    found = result(*LAWS[place][:2])
    assert found.status == "holds" and found.checked
    assert "To show" in found.explain()


@pytest.mark.parametrize("place", [place for place in range(len(LAWS)) if place not in SLOW_TO_REFUTE])
def test_a_near_miss_fails_first_where_it_should(place):
    head, _, claim, least = LAWS[place]
    found = result(head, claim)
    assert found.status == "refuted" and found.checked
    assert f"fails first at {least}," in found.reason


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.claims")), ids=lambda path: path.stem)
def test_sample_files(path):
    report = check_file(path)
    assert report.status == "holds" and all(claim.checked for claim in report.claims)


@pytest.mark.parametrize(
    ("head", "claim", "status"),
    [
        (N, "sometimes 2*n = 3", "refuted"),
        (N, "sometimes n^2 = 49", "holds"),
        (N, "product((k + 300)/k for k in 1..n) > n", "holds"),  # its roots are too far apart for a closed form
        (N, "(n >= 59) implies (2^n > n^10)", "holds"),
        (N, "(n > 1) implies (1/(n - 1) <= 1)", "holds"),
        (N, "cases(n = 1, 0, 1/(n - 1)) <= 1", "holds"),
        (N, "sum(k for k in 5..n) = n*(n + 1)/2 - 10", "refuted"),  # the sum is empty below 4
        (N, "sum(sum(k for k in 1..k) for k in 1..n) = binomial(n + 2, 3)", "holds"),
        (N, "recursion((k, u, v) -> u + v, [0, 1], n) < 2^n", "holds"),
        ("parameter n in -3..", "n^3 >= n", "refuted"),
        ("parameter n in 0..", "0^n = 0", "refuted"),
        ("parameter n in 0..\nparameter p in [0, 1]", "p^(n + 1)*(1 - p) > 0", "refuted"),
        ("parameter n in 1..8", "sum(binomial(n, k) for k in 0..n) = 2^n", "holds"),
        ("outcomes h, t\nparameter n in 1..\nassume P(h) >= 1/n", "lower(h) = 1 or lower(h) <= 1/2", "holds"),
        ("outcomes h, t\nparameter n in 1..\nassume P(h) >= 1/n", "lower(h) > 1/5", "refuted"),
        ("outcomes h, t\nparameter n in 1..\nassume P(h) >= (1/2)^n", "lower(h) > 0", "undecided"),
        ("outcomes h, t\nparameter n in 1..", "lower(h/(2*n - 3)) <= 0", "holds"),  # undefined at 3/2 only
        ("events A, B\nparameter n in 0..", "always n*lower(A) <= n^2*upper(A)", "holds"),
        (COIN, "lower(X[1] = h | X[2] = h) = 0", "holds"),
        (COIN, "lower(X[1] = h | X[1] = h or X[2] = h) > 0", "holds"),  # exchangeability makes it at least 1/2
        (COIN, "upper(X[1] = h | X[1] = h or X[2] = h) < 1", "refuted"),
        (COIN, "lower(count(h) | X[1] = h) = 1", "undecided"),
        (COIN, "lower(1/count(h)) > 0", "undecided"),
        (COIN, "lower(count(h) + (X[1] = h)) = 0", "undecided"),
        (COIN, "lower(count(h)) = 0", "holds"),
        (COIN, "maximal({X[1] = h, X[1] = t}) = {X[1] = h}", "undecided"),
        (COIN + "\nassume lower(X[1] = h) = 1/2", "upper(X[1] = t) = 1/2", "holds"),
        ("parameter n in 1.. where mod(n, 2) = 0", "(-1)^n = 1", "holds"),
        ("outcomes h, t\nparameter n in 1..", "dirichlet(2, {h: n}).lower([n, 0]) > 0", "undecided"),
        # The expectation is a*(a + 1)*(4 - a)/120 for a in [1, 3], which is greatest at a = 1 + sqrt(7/3).
        (ENDLESS, "dirichlet(2, {h: 1, t: 1}).upper(X[1..3] = [h, h, t]) ~ 0.1094", "holds"),
        (COIN + "\nassume P(X[1] = X[2]) <= 2/5", "upper(X[1] = h) <= 1", "undecided"),  # inconsistent from 7 on
        (COINS.format("adaptive"), "coins.lower(-2*count(h, X[2..n + 1]) + n) = -n/3", "holds"),
        (COINS.format("adaptive"), "coins.lower(count(h, X[1..n]) < n) = 1 - (2/3)^n", "holds"),
        (COINS.format("adaptive"), "coins.lower(X[n] = X[1]) = 1", "undecided"),
        (COINS.format("adaptive"), "coins.lower(count(h, X[1..n]) = 1) >= 0", "undecided"),
        (BIASED, "coin.upper(count(h, X[1..n])/n) = p and coin.lower(count(h, X[1..n]) = 0) = (1 - p)^n", "holds"),
        (BIASED, "coins.lower(all(X[i] = h for i in 1..n)) = min(p, 1/2)^n", "holds"),
        (BIASED, "coins.upper(X[n] = t) = 1 - p", "refuted"),
        (BIASED, "coins.upper(X[n] = X[n + 1]) > 0", "undecided"),
        (CHAIN, "chain.lower(X[n] = a | X[1] = a) > 0", "undecided"),
        (CHAIN, "chain.lower(X[n + 1] = a and X[n] = b) > 0", "refuted"),
    ],
)
def test_verdicts(head, claim, status):
    assert result(head, claim).status == status


def test_a_failure_far_past_the_values_that_are_tried_in_turn(monkeypatch):
    monkeypatch.setattr(verdicts, "SECOND_SCAN", 100)
    assert "fails at n = 1000000000," in result(N, "n < 10^9").reason


def test_many_true_values_prove_nothing():
    found = result(N, "sum(1/k for k in 1..2^n) >= 1 + n/2")
    assert found.status == "undecided" and "tried up to n = " in found.reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{N}\nclaim 1/(n - 3) < 5", "division by zero at n = 3"),
        (f"{N}\nclaim sum(1/(k - 2) for k in 1..n) = sum(1/(k - 2) for k in 1..n)", "division by zero at n = 2"),
        (f"{N}\nclaim factorial(n - 2) > 0", "at least 0 is needed, not -1 at n = 1"),
        (f"{COIN}\nclaim lower(X[3] = h) = 0", r"no X\[3\] among 2 variables"),
        (f"{CHAIN}\nclaim chain.lower(X[n - 1] = a) > 0", "at n = 1"),
        ("parameter n in 1/2..\nclaim n > 0", "must be whole numbers"),
        ("parameter x in [0, 1], n in 0..x\nclaim n < 2", "must be whole numbers"),
        ("parameter n in 1.. where 2*n = 3\nclaim n < 0", "the range is empty"),
        (f"{N}\nclaim sum(n for n in 1..n) > 0", "cannot set the parameter"),
    ],
)
def test_errors(text, cause):
    with pytest.raises(ClaimFileError, match=cause):
        check_text(text)


def test_show_gives_a_closed_form():
    shown = [
        each.reason for each in check_text(f"{CHAIN}\nshow chain.lower(X[n] = a)\nshow sum(2*k for k in 1..n)").results
    ]
    assert shown == ["1/3 + 2/3*(1/4)^(n - 1)", "n*(n + 1)"]
