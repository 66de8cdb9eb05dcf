"""Short files that ask for huge work are refused before it starts, and long work says where it is."""

import subprocess
import sys

import pytest

from exact import ClaimFileError, Model, check_text
from exact.core.progress import listener


@pytest.mark.parametrize(
    ("outcomes", "line", "cause"),
    [
        (100_000, "assume P(outcome * k) >= 1 for k in 1..3000", "assessments of a model times its outcomes"),
        (100_000, "claim lower(sum(outcome + k for k in 1..3000)) > 0", "gambles in one list or sum"),
        (20_000, "assume possibility(outcome/20000)", "assessments of a model times its outcomes"),
        (20_000, "assume p_box(outcome/20000, outcome/20000)", "assessments of a model times its outcomes"),
    ],
)
def test_too_many_values_are_an_error(outcomes, line, cause):
    with pytest.raises(ClaimFileError, match=cause):
        check_text(f"outcomes 1..{outcomes}\n{line}\nclaim consistent")


@pytest.mark.parametrize(
    ("claim", "cause"), [("upper_entropy > 1", "at most 5,000 outcomes"), ("size(vertices) > 1", "7,071 outcomes")]
)
def test_a_question_that_grows_with_the_square_of_the_outcomes_is_undecided(claim, cause):
    [result] = check_text(f"outcomes 1..10000\nassume P(outcome) >= 5\nclaim {claim}").claims
    assert result.status == "undecided" and cause in result.reason


def test_lines_and_loops_report_their_progress():
    reported = []

    def listen(items, doing, total):
        reported.append((doing, total))
        return items

    token = listener.set(listen)
    try:
        check_text("outcomes a, b\nclaim k^2 >= k for k in 1..7")
    finally:
        listener.reset(token)
    assert {("Line 2", None), ("Unrolling a loop", 7), ("Deciding each turn", 7)} <= set(reported)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped only on Linux")
def test_the_command_keeps_to_a_share_of_the_memory(tmp_path):
    (tmp_path / "f.claims").write_text("outcomes 1..10000000\nclaim lower(outcome) = 1")
    on_a_small_machine = (
        "import os, resource, sys; from exact.cli import main;"
        "os.sysconf = {'SC_PHYS_PAGES': 2**16, 'SC_PAGE_SIZE': 4096}.get;"
        "sys.exit(main() if resource.getrlimit(resource.RLIMIT_DATA)[0] < 0 else 99)"
    )
    command = [sys.executable, "-c", on_a_small_machine, "check", str(tmp_path / "f.claims")]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    if ended.returncode == 99:
        pytest.skip("a limit is already set")
    assert ended.returncode == 2 and "f.claims:1: there is not enough memory" in ended.stderr


def test_a_law_about_all_pairs_asks_about_each_event_once(monkeypatch):
    asked, lower = [], Model.lower
    monkeypatch.setattr(Model, "lower", lambda *given, **named: asked.append(given) or lower(*given, **named))
    law = "lower(A or B) + lower(A and B) >= lower(A) + lower(B) for A in subsets for B in subsets"
    assert check_text(f"outcomes a, b, c\nassume P(a) >= 1/4, P(b) >= 1/3\nclaim {law}")
    assert len(asked) == 2**3
