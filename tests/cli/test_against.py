"""``exact verify --against``."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exact import checker

TEXT = "outcomes a, b\nassume P(a) >= 1/3\nlet f = 3*a\nclaim lower(f) = 1\nrefute upper(b) = 1\n"
SYMMETRIC = "exchangeable X[1..2] in {h, t}\nassume P(X[1] = h) >= 1/3\nclaim lower(X[2] = h) = 1/3\n"


def against(run, written, now):
    run("check f.claims --certificates out", {"f.claims": written})
    return run("verify out --against g.claims", {"g.claims": now})


@pytest.mark.parametrize("text", [TEXT, SYMMETRIC])
def test_lines_may_move_and_get_labels(run, text):
    status, out, _ = against(run, text, "# a comment\n\n" + text.replace("claim ", 'claim "Lemma 1": '))
    assert (status, "no certificate" in out) == (0, False)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("= 1\nrefute", "= 2\nrefute", 4),
        ("= 1\nrefute", ">= 1\nrefute", 4),
        ("3*a", "3*a + 0*b", 4),
        (">= 1/3", "= 1/3", 4),
        ("a, b", "a, b, c", 5),
        ("refute", "claim", 5),
        ("upper(b) = 1\n", "upper(b) = 1\nclaim 1 = 1", 6),
    ],
)
def test_a_claim_that_has_changed_is_not_proved(run, old, new, line):
    status, out, _ = against(run, TEXT, TEXT.replace(old, new))
    assert (status, f"g.claims:{line}: no certificate proves" in out) == (1, True)


def test_a_refutation_is_no_proof_of_the_claim(run):
    assert against(run, "claim 1 = 2", "claim 1 = 2")[0] == 1
    assert run("verify out")[0] == 0


def test_a_forged_proof_of_the_right_statement_fails(run):
    against(run, TEXT, TEXT)
    path = Path("out/f-4.json")
    path.write_text(path.read_text().replace('"stakes":{"0":"3"}', '"stakes":{}'))
    status, out, _ = run("verify out --against f.claims")
    assert (status, "REJECTED" in out, "prove 1 of 2 claims" in out) == (1, True, True)


def test_a_claim_file_with_an_error_or_no_claim_is_not_confirmed(run):
    assert against(run, TEXT, "claim x = 1")[0] == 2
    assert against(run, TEXT, "show 1")[0] == 1


def test_the_copied_checker_verifies_claims_on_its_own(run):
    run("check f.claims --certificates out", {"f.claims": TEXT})
    shutil.copytree(Path(checker.__file__).parent, "checker")
    done = subprocess.run([sys.executable, "-S", "-E", "-m", "checker", "out"], capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("accepted: ")) == (0, 2)
