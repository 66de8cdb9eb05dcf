import subprocess
import sys
from ast import literal_eval
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
def test_a_mutated_file_gets_results_or_an_error_with_its_line():
    command = [sys.executable, "-m", "tests.language.fuzzing", "0", "200", "examples", "tests"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    counts = literal_eval(done.stdout.splitlines()[-1])
    assert "fault" not in counts, done.stdout
    assert min(counts["checked"], counts["refused"]) > 20
