"""Claim files as LaTeX."""

import shutil
import subprocess
from pathlib import Path

import pytest

from exact import Model, P, Parameters, Space, check_text, to_latex
from exact.cli import main
from exact.language.typesetting import fragment, prose

EXAMPLES = Path(__file__).parents[2] / "examples"
AWKWARD = r"""## 50% of {\bad} $
outcomes a_1, "\input{x}$", alpha, 雨
parameter e in [0, 1]
assume "#\end{quote}": P(a_1) >= e/2
claim "}&^": lower(a_1) = e/2 and upper({"\input{x}$"}) = 1 - e/2
refute lower(alpha or 雨) > 0
show lower(a_1 | a_1 or 雨) + abs(abs(e - 1/2) - 1/4)
"""


@pytest.mark.parametrize(
    ("words", "latex"),
    [
        ("x*y/(x + y - x*y)", r"\frac{x\,y}{x + y - x\,y}"),
        ("m.lower(f | not B) >= 1/3", r"\underline{P}_{m}(f \mid \neg B) \ge \tfrac{1}{3}"),
        ("(1/2)^(n - 1)", r"{\left(\frac{1}{2}\right)}^{n - 1}"),
        ("2*3 - (a - b)", r"2 \cdot 3 - (a - b)"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("a/b/c", r"\frac{\frac{a}{b}}{c}"),
        ("not X[1] = h", r"\neg \left({X}_{1} = h\right)"),
        ("sum(k + 1 for k in 1..n)", r"\sum_{k \in \{1, \dots, n\}} (k + 1)"),
        ("two words", ""),
    ],
)
def test_an_expression_keeps_its_meaning(words, latex):
    assert fragment(words) == latex


def test_prose_keeps_every_word():
    assert (
        prose("upper(b) is 2/3, by line 8 (item 1) #x/y")
        == r"$\overline{P}(b)$ is $\tfrac{2}{3}$, by line 8 (item 1) \#x/y"
    )


@pytest.mark.parametrize("line", ["refute upper(b) = 1/2", "claim upper(b) = 1/2"])
def test_a_false_statement_reads_as_a_refutation(line):
    written = to_latex(check_text(f"outcomes a, b\nassume P(a) >= 1/3\n{line}"))
    assert r"P(a) \ge \tfrac{1}{3}" in written
    assert "Refutation" in written and "This is false" in written and "Claim" not in written
    assert r"measure $(a \colon \tfrac{1}{3},\allowbreak b \colon \tfrac{2}{3})$" in written


def test_a_formula_is_typeset_with_its_proof():
    e = Parameters({"e": "[0, 1]"})["e"]
    value = Model(Space("ab"), [P([1, 0]) >= e / 2]).lower([1, 0])
    assert to_latex(value) == value._repr_mimebundle_()["text/latex"] == r"$\displaystyle \frac{e}{2}$"
    assert to_latex(value, proof=True).startswith(to_latex(value) + "\n\n")


def test_a_claim_file_is_never_the_target(tmp_path):
    (source := tmp_path / "a.txt").write_text("claim 1 = 1")
    assert main(["check", str(source), "--latex", str(source)]) == 2
    assert source.read_text() == "claim 1 = 1"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_examples_and_awkward_labels_compile(tmp_path):
    (source := tmp_path / "awkward_1.claims").write_text(AWKWARD, encoding="utf-8")
    files = [source, *(EXAMPLES / f"{name}.claims" for name in ("slips", "monty-hall", "null-events", "robinson"))]
    assert main(["check", *map(str, files), "--latex", str(tmp_path / "out.tex")]) == 1
    written = (tmp_path / "out.tex").read_text()
    assert r"\input" not in written and r"\begin{cases}" in written
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "out.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize("options", [[], ["--json"], ["--explain"]])
def test_a_latex_file_changes_nothing_that_is_printed(tmp_path, capsys, options):
    source = tmp_path / "two.claims"
    source.write_text("outcomes a, b\nassume P(a) >= 1/3\nclaim lower(a) = 1/3\nclaim upper(b) = 1/2")
    printed = []
    for more in [], ["--latex", str(tmp_path / "out.tex")]:
        assert main(["check", str(source), *options, *more]) == 1
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1]
