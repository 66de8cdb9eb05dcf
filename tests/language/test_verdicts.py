"""Lines that once had a wrong verdict, because their meaning rested on a name, a label or a route."""

from pathlib import Path

import pytest

from exact import check_file
from tests.language.support import refusal

FOLDER = Path(__file__).with_name("verdicts")
REFUSED = {
    "always-over-subsets": "'gambles' is about any space",
    "count-at-another-length": "this model has 6 variables and the file 4",
    "list-as-gamble": "these lists are also gambles",
}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_a_file_holds_or_is_refused_for_its_two_readings(path):
    if path.stem in REFUSED:
        cause = refusal(path.read_text(encoding="utf-8")).cause
        assert "two readings" in cause
        assert REFUSED[path.stem] in cause
    else:
        assert {claim.status for claim in check_file(path).claims} == {"holds"}
