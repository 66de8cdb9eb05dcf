"""An answer that rests on the convex hull of a model's laws says so."""

import pytest

from exact import check_text

COINS = """outcomes h, t
let M = {[1/4, 3/4], [3/4, 1/4]}
data two = iid_envelope(M)
data one = iid([1/4, 3/4])
"""


@pytest.mark.parametrize(
    ("statement", "is_noted"),
    [
        ("two.upper_variance(h) = 1/4", True),  # each coin has 3/16, and their even mixture is fair
        ("two.given(X[1] = h).upper_variance(X[2] = h) = 1/4", True),
        ("two.upper_entropy = log(2)", True),
        ("size(two.e_admissible({h, t, constant(3/5)})) = 3", True),
        ("size(M.e_admissible({h, t, constant(3/5)})) = 2", False),
        ("two.lower_variance(h) = 3/16", False),
        ("one.upper_variance(h) = 3/16", False),
        ("credal_set(M).upper_variance(h) = 1/4", False),
    ],
)
def test_the_report_says_where_mixtures_count(statement, is_noted):
    [claim] = check_text(f"{COINS}claim {statement}").claims
    assert claim.status == "holds"
    assert any("mixtures of the model's laws" in note for note in claim.notes) == is_noted
