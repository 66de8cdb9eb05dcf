import os
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_pytest(folder, *options, first="pass"):
    """What pytest prints, with only the plugin that the project declares. ``first`` runs before it."""
    [plugin] = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["pytest11"].values()
    return subprocess.run(
        [sys.executable, "-c", f"import pytest; {first}; pytest.main({['-p', plugin, *options]})"],
        cwd=folder,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


def test_a_project_may_have_its_own_module_named_exact(tmp_path):
    (tmp_path / "exact.py").write_text("OWN = True")
    (tmp_path / "test_own.py").write_text("import exact\ndef test_own(): assert exact.OWN")
    assert "1 passed" in run_pytest(tmp_path)
    (tmp_path / "a.claims").write_text("claim 1 = 1")
    assert "another module is named exact" in run_pytest(tmp_path)


def test_the_package_may_be_imported_first_when_warnings_are_errors(tmp_path):
    (tmp_path / "conftest.py").write_text("import pytest\npytest.register_assert_rewrite('exact')")  # as for a plugin
    (tmp_path / "a.claims").write_text("claim 1 = 1")
    assert "1 passed" in run_pytest(tmp_path, "-W", "error", first="import exact")


def test_each_claim_is_a_test_and_a_failure_shows_the_refutation(tmp_path):
    model = "outcomes a, b\nassume P(a) >= 1/3\n"
    (tmp_path / "good.claims").write_text(model + 'show 1\nfor k in 1..2:\n  claim "scale": lower(k*a) = 1/3')
    (tmp_path / "late.claims").write_text(model + "claim coherent\nassume P(b) >= 0")
    (tmp_path / "void.claims").write_text(model + "assume P(b) >= 1\nshow lower(a)")
    (tmp_path / "typo.claims").write_text("outcomes a, a")
    (tmp_path / "part.claims").write_text(model + "let p = lower(a).measure\nclaim p(a) = 1/3")
    out = run_pytest(tmp_path, "-v", "--continue-on-collection-errors")
    assert "good.claims::line 5 scale [k = 1] PASSED" in out
    assert "lower(k*a) is 2/3 ≈ 0.666667, attained by the measure (a: 1/3, b: 2/3)" in out
    assert "late.claims:4: this assumption comes after line 3" in out
    assert "typo.claims:1: the outcome a is listed twice" in out
    assert "part.claims::line 4 PASSED, not wholly checked" in out
    assert "3 failed, 3 passed, 1 error" in out
