"""What has no parameter enters a formula as a constant, which the certificate of the line must still answer for."""

import pytest

from exact import check_text, verify

HEAD = "outcomes a, b\nparameter e in [0, 1]\nmodel m:\n    assume P(a) >= 1/3\nlet v = 2*m.lower(a)*e\n"


def checked(line):
    [claim] = check_text(HEAD + line).claims
    return claim.status, verify(claim.certificate)


@pytest.mark.parametrize(
    ("line", "status", "reading"),
    [
        ("claim v <= 2/3", "holds", "m.lower(a) = 1/3"),
        ("refute v < 2/3", "holds", "m.lower(a) = 1/3"),
        ("claim max(m.lower(a) + 1, e) <= e", "refuted", "m.lower(a) + 1 = 4/3"),
        ("claim m.coherent and e >= 0", "holds", "m.coherent is true"),
        ("claim (m.upper(a) < 1) or e > 0", "refuted", "not (m.upper(a) < 1)"),
        ("claim always lower(a) <= m.upper(a)", "holds", "m.upper(a) = 1"),
    ],
)
def test_a_constant_is_tied_to_its_proof(line, status, reading):
    found, accepted = checked(line)
    assert (found, bool(accepted), accepted.uncovered) == (status, True, ())
    assert reading in accepted.reason


def test_a_constant_that_asks_no_question_is_worked_out_by_the_checker():
    accepted = checked("claim e*max(2*a) <= 2")[1]
    assert accepted
    assert "supremum(2*a) = 2" in accepted.reason
