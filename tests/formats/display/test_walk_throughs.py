"""The scripts in examples/ and docs/images run, and say what their comments promise."""

import runpy
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def printed(name):
        monkeypatch.chdir(tmp_path)
        runpy.run_path(ROOT / "examples" / name, run_name="__main__")
        return capsys.readouterr().out, sorted(path.name for path in tmp_path.iterdir())

    return printed


def test_checking_a_derivation(run):
    out, files = run("check_a_derivation.py")
    by_bayes_rule = Fraction(2 * 100, 2 * 100 + 98 * 4)
    assert f"is {by_bayes_rule} " in out
    assert "accepted: " in out
    assert files == ["proof.tex"]


def test_exploring_a_model(run):
    out, files = run("explore_a_model.py")
    assert "Between 4/3 and 2 points" in out
    assert files == ["bets.png", "credal.png"]


def test_trying_a_float_solver(run):
    out, files = run("try_a_float_solver.py")
    assert "ordinary:  0 of 20 wrong" in out
    assert "float-trap: 20 of 20 wrong" in out
    assert files == ["test_natural_extension.py"]


def test_each_stored_picture_has_its_source():
    folder = ROOT / "docs" / "images"
    assert set(runpy.run_path(folder / "draw.py")["pictures"]()) == {path.stem for path in folder.glob("*.png")}
