"""Exploring a claim file at the prompt, in its own language and in Python."""

import io

import pytest

from exact.cli import main

URN = "exchangeable X[1..4] in {h, t}\nassume P(X[1] = h) = 1/2\nfor k in 1..2:\n    claim k = 9  # never checked"


@pytest.fixture
def typed(monkeypatch, capsys, tmp_path):
    def run(lines, file=URN):
        (tmp_path / "urn.claims").write_text(file)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        return main(["repl", *["urn.claims"] * bool(file)]), *capsys.readouterr()

    return run


def test_a_typed_claim_is_about_the_file(typed):
    status, printed, _ = typed("show upper(count(h))\nclaim lower(X[1] = X[2]) = 1/2")
    assert (status, printed.split("\n")[:2]) == (
        0,
        ["2", "refuted, about the exchangeable natural extension of line 2"],
    )
    assert "is 1/3" in printed


def test_the_file_is_read_again(typed):
    lines = "show lower(a)\nwith open('urn.claims', 'a') as f: _ = f.write('assume P(a) >= 1')\n\nshow lower(a)"
    assert typed(lines, "outcomes a, b\n") == (0, "0\n1\n", "")


def test_the_keywords_stay_free_as_python_names(typed):
    assert typed("show = 1\nclaim = 1 + show\nclaim") == (0, "2\n", "")


def test_a_mistake_is_named_without_a_line(typed):
    assert typed("show lowr(X[1] = h)")[::2] == (2, "InputError: unknown name 'lowr'. Did you mean 'lower'?\n")


def test_declarations_are_typed_and_saved(typed, tmp_path):
    lines = [
        "outcomes a, b",
        "assume P(a) >= 0.25",
        "let f = 4*a",
        "show lower(f)",
        "assume P(a) >= 1/2",
        "claim lower(f) = 2",
    ]
    status, printed, errors = typed(
        "\n".join([*lines[:2], "assume P(c) >= 1", *lines[2:], "save_claims('new.claims')"]), ""
    )
    assert (status, printed.split("\n")[0], printed.split("\n")[1][:5]) == (2, "1", "holds")
    assert errors.startswith("InputError: unknown name 'c'")
    assert (tmp_path / "new.claims").read_text().split("\n") == [*lines[:3], lines[4], lines[3], lines[5], ""]
    assert "exists" in typed("show 1\nsave_claims('new.claims')", "")[2]


def test_the_variables_work_in_python(typed):
    lines = "model.lower(X[2][h], given=X[1][h]), model.upper(X.count(h))\nX[1][h] & X[3][t]"
    assert typed(lines) == (0, "(1/3, 2)\nEvent {X[1] = h} and {X[3] = t}\n", "")


def test_a_proof_prints_as_a_page_and_steers_no_terminal(typed):
    assert typed("'a\\n\\x1b[2J'\n'a'\n['a\\nb']")[1] == "a\n\\x1b[2J\n'a'\n['a\\nb']\n"
