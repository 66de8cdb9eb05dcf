"""Exact literals, the plain prompt and the IPython extension."""

import io
from argparse import ArgumentParser
from fractions import Fraction

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from exact.cli import repl


@pytest.fixture
def typed(monkeypatch, capsys):
    def run(text, *options):
        parser = ArgumentParser()
        repl.add_arguments(parser)
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        status = repl.run(parser.parse_args(options))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def shell(tmp_path):
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))
    shell.user_ns["Space"] = "mine"
    shell.run_cell("%load_ext exact")
    yield shell
    shell.run_cell("%unload_ext exact")
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


LITERALS = [
    ("1/3", "1/3"),
    ("0.1 + 0.2 == 0.3", "True"),
    ("2**-2, 2**3, 7//2", "(0.25, 8, 3)"),
    ("'é' and 0.100_000_000_000_000_000_001 - 0.1", "1/1" + "0" * 21),
    ("1e-400 * 10**400", "1"),
    ("n = 2; n /= 6; n", "1/3"),
    ("xs = [1]; xs[0] /= 3; xs[0]", "1/3"),
    ("(lambda k: k/len('abc'))(2)", "2/3"),
    ("f'{1/3} {0.5}', '0.1/3'", "('1/3 0.5', '0.1/3')"),
    ("float(1/4), 1j/2", "(0.25, 0.5j)"),
    ("import statistics; statistics.fmean([1, 2])", "1.5"),
    ("import numpy; (numpy.array([1, 2])/2).tolist()", "[0.5, 1.0]"),
    ("import pathlib; (pathlib.PurePosixPath('a')/'b').as_posix()", "'a/b'"),
    ("import sympy; sympy.Symbol('e')**-1/2 + 0.5", "1/2 + 1/(2*e)"),
    ("(Parameters({'e': '(0, 1]'})['e']**-1/2).solved().at(e=0.25)", "2"),
    ("list(Space('ab').gamble([1, 0.5])/3) == [1/3, 1/6]", "True"),
    ("Model(Space('ab'), [P([1, 0]) >= 0.1]).lower([1/3, 0])", "1/30"),
    (
        "x = 0.1; y = Fraction(1, 3); y += x; y, Fraction(1, 3) * x == 1/30, sum([x] * 10) == 1",
        "(Fraction(13, 30), True, True)",
    ),
    ("Space([0.1, 1/3]).gamble({0.1: 1, 1/3: 2/3})[1/3]", "2/3"),
    ("Model(Space('ab'), [P([1, 0]) >= 0.1]).lower([1, 0]) == 0.1", "True"),
    ("0.1 in Space([0.1, 1]), 0.2 not in Space([0.1, 1]), 0.1 in {Fraction(1, 10)}", "(True, True, True)"),
    ("Space([0.1, 0.2, 1/3]).event(lambda x: x in {0.1, 1/3})", "Event {1/10, 1/3}"),
    ("2 in iter([1, 2]), 'a' in 'cat', 0 < 1 in [1], 0.5 in {1: 2}", "(True, True, True, False)"),
    ("Model(Space('ab')).lower(lambda x: 0.1 if x == 'a' else 1/3)", "1/10"),
    (
        "import numpy as np; a = np.array([0.1, 0.9]); a *= 1/2; str(a.dtype), float(np.exp(0.5)) > 1.6",
        "('float64', True)",
    ),
    (
        "import pandas as pd; s = pd.Series([0.1, 1/3]); str(s.dtype), float(s.quantile([0.0, 0.1])[0.0])",
        "('float64', 0.1)",
    ),
    ("from matplotlib.figure import Figure; Figure(figsize=(4.5, 7/2)).get_size_inches().tolist()", "[4.5, 3.5]"),
]


@pytest.mark.parametrize(("source", "shown"), LITERALS)
def test_typed_numbers_are_exact_and_other_code_is_left_alone(typed, source, shown):
    assert typed(source) == (0, shown + "\n", "")


def test_blocks_patterns_and_the_last_value(typed):
    source = "def half(x):\n    match x:\n        case 0.5: return 0.25\n    return x/2\n\nhalf(0.5)\nhalf(3)\n_ + 1"
    assert typed(source)[1] == "1/4\n3/2\n5/2\n"


def test_it_can_be_switched_off_and_on(typed):
    assert typed("1/4\nexact_literals(True)\n1/4", "--floats")[1].split("\n")[::2] == ["0.25", "1/4"]
    assert typed("exact_literals(False)\n1/4")[1].endswith("\n0.25\n")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Space([])", "InputError: a space needs at least one outcome\n"),
        ("1e10000000", "LimitError: a number may have at most 100,000 digits\n"),
        ("raise KeyboardInterrupt", "Interrupted\n"),
    ],
)
def test_the_prompt_survives_an_error_and_shows_no_traceback(typed, source, message):
    assert typed(source + "\n1/2") == (2, "1/2\n", message)


def test_the_extension_rewrites_cells_and_magics_but_no_imported_file(shell, tmp_path):
    (tmp_path / "script.py").write_text("third = 1/4")
    shell.run_cell(f"%run {tmp_path / 'script.py'}")
    assert type(shell.user_ns["third"]) is float
    shell.run_cell("\n\nx = 1\n%time y = 0.100000000000000000001\nz = [1/3,\n 0.200000000000000000001]")
    assert shell.user_ns["y"] == Fraction(10**20 + 1, 10**21)
    assert shell.user_ns["z"] == [Fraction(1, 3), Fraction(2 * 10**20 + 1, 10**21)]
    assert shell.display_formatter.format([Fraction(1, 3)])[0]["text/plain"] == "[1/3]"


def test_the_extension_says_what_it_does_and_keeps_the_users_names(capsys, shell):
    assert "1/3 and 0.1 keep their exact values" in capsys.readouterr().out
    assert shell.user_ns["Space"] == "mine"
    shell.run_cell("exact.Space([])")
    assert capsys.readouterr().out == "InputError: a space needs at least one outcome\n"


def test_unloading_restores_floats_and_old_functions_go_on_working(shell):
    shell.run_cell("def third(x): return x/3")
    shell.run_cell("%unload_ext exact")
    assert shell.run_cell("third(1), 1/4").result == (Fraction(1, 3), 0.25)
    assert type(shell.run_cell("0.5").result) is float
    assert shell.custom_exceptions == ()


def test_a_cell_of_claims_shows_the_whole_report_and_its_plots(shell, capsys, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    shell.run_cell("%%claims\noutcomes a, b\nassume P(a) >= 0.25\nclaim upper(b) = 1/2\nplot cone")
    assert "upper(b) is 3/4 = 0.75, attained by the measure (a: 1/4, b: 3/4)" in capsys.readouterr().out
    assert [plot.title for plot in shown] == ["Desirable gambles"]


def test_a_claim_file_gives_its_model_and_names(typed, tmp_path):
    (tmp_path / "coin.claims").write_text("outcomes h, t\nassume P(h) >= 1/4\nlet f = 2*h\nclaim lower(f) = 9")
    assert typed("model.lower(f - 0.1), space.size", str(tmp_path / "coin.claims")) == (0, "(2/5, 2)\n", "")


def test_a_closed_pipe_ends_the_command(typed):
    with pytest.raises(BrokenPipeError):
        typed("raise BrokenPipeError\n1/2")
