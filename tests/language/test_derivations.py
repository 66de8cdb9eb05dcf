"""A chain or a loop that is false names its first wrong step."""

import pytest

from tests.language.support import ABC, checked

THIRD = "outcomes a, b\nassume P(a) >= 1/3\n"
VARYING = ABC + "parameter e in [0, 1]\nassume P(a) >= e\n"
ANY = "gambles f, g\n"


@pytest.mark.parametrize(
    ("text", "place", "sides"),
    [
        ("claim 1 < 2 < 1 + 1 < 0", "at step 2 of 3, 2 < 1 + 1:", "left side is 2, and the right side is 2"),
        (THIRD + "claim 0 <= lower(k*a) <= (k + 1)/4 for k in 1..9", "at k = 4: at step 2 of 2", "right side is 5/4"),
        (VARYING + "claim 1 - upper(c) = e <= e^2 + 1/8 <= 1/2", "at step 2 of 3", "1/2 and the right side is 3/8"),
        (VARYING + "claim lower(k*a) <= k*e <= 3 for k in 1..60", "at k = 4, at step 2 of 2", "left side is 4 and"),
        (VARYING + "claim (e > 0) implies (e*e <= e < 2*lower(a) <= 1)", "at step 3 of 3", "left side is 2 and"),
        (ANY + "claim always lower(f) <= upper(f) <= lower(f) + 1 <= 0", "at step 2 of 3", "upper(f) is"),
        (ANY + "claim always lower(k*f) = k*lower(f) for k in [3, 2, 0, -1, -2]", "at k = -1", "lower(f) is"),
    ],
)
def test_the_first_wrong_step_is_named(text, place, sides):
    [claim] = checked(text)
    assert claim.status == "refuted"
    assert claim.reason.startswith(place)
    assert sides in " ".join([claim.reason, *claim.notes])
    assert len(claim.reason) < 600


def test_a_refutation_shows_the_step_that_fails():
    [claim] = checked(VARYING + "refute lower(k*a) <= 3 for k in 1..60")
    assert (claim.status, claim.reason[:9]) == ("holds", "at k = 4:")


def test_a_derivation_that_holds_names_no_step():
    assert ["step" in claim.reason for claim in checked(VARYING + "claim 0 <= lower(a) <= 1\nclaim 1 < 2 < 3")] == [
        False
    ] * 2
