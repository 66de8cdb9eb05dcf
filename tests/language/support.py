"""Checking short claim files from tests."""

from textwrap import dedent

import pytest

from exact import ClaimFileError, check_text
from tests.certificates import faultless

ABC = "outcomes a, b, c\n"
DOORS = "variable car in {1, 2, 3}\nvariable opened in {2, 3}\n"
COINS = "variable X[1..2] in {h, t}\n"


def checked(text):
    """The claims, once the checker has accepted the certificate of each."""
    claims = check_text(dedent(text)).claims
    for claim in claims:
        faultless(claim.certificate)
        assert claim.certificate.answer == (claim.status == "holds")
        assert claim.reason
    return claims


def statuses(text):
    return [claim.status for claim in checked(text)]


def refusal(text):
    with pytest.raises(ClaimFileError) as caught:
        check_text(dedent(text), "f.claims")
    return caught.value
