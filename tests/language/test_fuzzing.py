import subprocess
import sys
from ast import literal_eval
from pathlib import Path

import pytest

from exact import ClaimFileError, check_text


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
def test_a_mutated_file_gets_results_or_an_error_with_its_line():
    command = [sys.executable, "-m", "tests.language.fuzzing", "0", "200", "examples", "tests"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    counts = literal_eval(done.stdout.splitlines()[-1])
    assert "fault" not in counts, done.stdout
    assert min(counts["checked"], counts["refused"]) > 20


def test_numbers_past_the_limit_of_str_are_written():
    [law] = check_text("events A\nassume P(A or not A) >= P(-10^5000)\nrefute always lower(A) >= upper(A)").claims
    [bound] = check_text("parameter x in (0, 1), y in (1/10^5000, 1)\nclaim x*y > 1/2").claims
    assert (law.status, bound.status) == ("holds", "refuted")
    assert bound.explain()


def test_a_network_is_not_asked_about_in_its_first_line():
    with pytest.raises(ClaimFileError, match=":3: an assumption cannot ask about the model"):
        check_text("variable X in {a, b}\nnetwork net:\n    assume P(X = a) >= 1/4, P(X = b) >= net.lower(X = a)")
