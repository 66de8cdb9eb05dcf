"""Parameters and ``always`` from claim files."""

import subprocess
import sys

import pytest

from exact import ClaimFileError, check_text
from tests.certificates import faultless

HALVES = "outcomes a, b, c\nparameter e in [0, 1]\nassume P(a) = P(b), P(c) <= 1 - e\n"
CLASH = "outcomes a, b\nparameter e in [0, 1]\nassume P(a) >= e, P(b) >= e\n"
EVENTS = "events A, B\ngambles f, g\n"


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        (HALVES + "claim lower(a) = e/2", "holds", "every e in [0, 1]"),
        (HALVES + "let good = a or b\nclaim lower(good) = 1", "refuted", "lower(good) is e"),
        (HALVES + "claim lower(a - lower(a)) = 0", "holds", "every e in [0, 1]"),
        (HALVES + "claim lower(a | a or b) = 1/2", "refuted", "fails at e = 0,"),
        (HALVES + "claim not lower(a) = 1/4", "refuted", "fails at e = 1/2"),
        (HALVES + "refute lower(a | a or b) = 1/2", "holds", "holds exactly for e in (0, 1]"),
        (HALVES + "refute lower(a) = e/2", "refuted", "holds for every e"),
        (HALVES + "claim sometimes lower(a) ~ 0.3", "holds", "holds at e = 1/2"),
        (HALVES + "claim sometimes lower(a) > 1/2", "refuted", "for no e"),
        (HALVES + "refute sometimes lower(a) > 1/2", "holds", "for no e"),
        (HALVES + "claim (e > 0) implies (lower(a | not c) = 1/2)", "holds", ""),
        (HALVES + "claim lower(max(e*a, b/4)) <= e and 1 < 2", "holds", ""),
        (HALVES + "claim lower(a) >= k*e/4 for k in 1..3", "refuted", "holds exactly for e = 0"),
        (HALVES + "claim always upper(a) >= e/2", "holds", ""),
        (HALVES + "refute always lower(a) <= e/2", "holds", "As a claim file"),
        (HALVES + "claim (1 < 2) = (e > 0)", "refuted", "holds exactly for e in (0, 1]"),
        (CLASH + "claim lower(a) = e", "refuted", "inconsistent for e in (1/2, 1]"),
        (CLASH + "claim (e <= 1/2) implies (lower(a) = e)", "refuted", "narrow the range"),
        (CLASH + "refute lower(a) = e", "refuted", "inconsistent for e in (1/2, 1]"),
        (CLASH + "claim always lower(a) >= 0", "refuted", "inconsistent"),
        (CLASH + "claim coherent = (e <= 1/2)", "holds", ""),
        (
            CLASH.replace("P(a) >= e, P(b) >= e", "lower(a) = e, P(a) >= 1/2") + "claim lower(a) >= 0",
            "refuted",
            "tight",
        ),
        ("parameter x, y in [0, 1] where x + y <= 1\nclaim x*y < 1", "holds", ""),
        ("parameter x, y in [0, 1]\nclaim x*y*(1 - x*y) <= 1/4", "holds", ""),
        ("parameter x, y in [0, 1]\nclaim (x^2 - 1/2)^2 + (y^2 - 1/3)^2 > 0", "undecided", "no proof"),
        ("parameter x, y in [0, 1], w in (0, 1)\nrefute (1 - w)*x + w*y < 1", "holds", "x = 1, y = 1"),
        (
            "parameter x, y, d in (-inf, inf), w in [0, 1]\nclaim (x < d and y < d) implies ((1 - w)*x + w*y <= d)",
            "holds",
            "",
        ),
        (EVENTS + "assume lower(A or not B) = 1/3\nclaim always lower(A) > 0", "refuted", "lower(A or not B) is 1/3"),
        (EVENTS + "claim always lower(f + A) >= lower(f) + lower(A)", "holds", ""),
        (EVENTS + "claim always upper(A or B) = upper(A) + upper(B)", "refuted", "upper(A or B) is 1"),
        (EVENTS + "refute always lower(f) <= upper(f)", "refuted", ""),
        (EVENTS + "claim always lower(A | B) <= upper(A | B)", "holds", "coherence"),
        (EVENTS + "claim always upper(abs(f)) >= 0", "holds", "coherence"),
        (EVENTS + "claim always lower(f*A) >= 0", "refuted", "let f = [-1]"),
        (HALVES + "claim lower(a > e) = 0", "undecided", "holds a parameter"),
        (HALVES + "claim 2^e >= 1", "undecided", "whole number"),
        (HALVES + "claim floor(e*a) = a", "undecided", "'floor' of a parameter"),
        (EVENTS + "assume P(f) >= P(g)\nclaim always lower(f) >= lower(g)", "holds", ""),
        (EVENTS + "assume lower(A) = 1/3\nclaim always lower(A and B) <= 1/3", "holds", ""),
        (EVENTS + "assume P(A) >= 1/3\nclaim always lower(A and B) <= 1/3", "refuted", ""),
        (EVENTS + "assume P(A) >= 2\nclaim always lower(A) >= 0", "refuted", "inconsistent"),
        (EVENTS + "assume P(A) >= 2\nrefute always lower(A) >= 3", "refuted", "inconsistent"),
        (EVENTS + "assume lower(A) <= -1\nclaim always lower(A) >= 0", "refuted", "no coherent model"),
        ("events A, B\nimpossible A and not B\nclaim always lower(A) <= lower(B)", "holds", ""),
        ("gambles f\nparameter c in (-inf, inf)\nclaim always lower(f + c) = lower(f) + c", "holds", ""),
    ],
)
def test_verdicts(text, status, reason):
    [result] = check_text(text).claims
    assert result.status == status
    assert reason in result.reason
    assert status == "undecided" or faultless(result.certificate).reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (EVENTS + "claim lower(A or B) <= lower(A) + lower(B)", "claim always"),
        (EVENTS + "claim always f >= g", r"min\(f - g\)"),
        (EVENTS + "claim always (A <= B) implies (lower(A) <= lower(B))", "impossible A and not B"),
        (EVENTS + "claim sometimes lower(A) > 0", "none is declared"),
        ("outcomes a, b\ngambles f\nclaim always lower(f) >= 0", "any space"),
        ("events A\nevents B\nclaim always lower(A) >= 0", "one line"),
        (HALVES + "claim lower(a)/e = 1/2", "division by zero at e = 0"),
        (HALVES + "assume P(a) >= 1/(2 - 4*e)\nclaim consistent", "division by zero at e = 1/2"),
        (HALVES + "claim lower(a) >= 0 for k in 1..2 if e > 1/2", "depends on a parameter"),
        (HALVES + "claim consistent\nparameter t in [0, 1]", "Move it up"),
        ("parameter e in (1, 1]\nclaim e > 0", "empty"),
        ("parameter e, x in [0, 1] where x > 2\nclaim sometimes e > 0", "empty"),
        ("parameter e, x in [0, 1], y in (x, 0]\nrefute e > 0", "empty"),
        ("parameter e in {1, 2, 3}\nclaim e > 0", "interval"),
        ("exchangeable X[1..3] in {h, t}\nclaim always lower(X[1] = h) >= 0", "plain models"),
    ],
)
def test_errors(text, cause):
    with pytest.raises(ClaimFileError, match=cause):
        check_text(text)


def test_show_prints_the_formula():
    assert check_text(HALVES + "show upper(a + 3*c)").results[0].reason == "3 - 5*e/2"


def test_a_claim_file_needs_no_sympy():
    code = f"import exact, sys; exact.check_text({HALVES + 'claim lower(a) = e/2'!r}); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
