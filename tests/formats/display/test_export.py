"""HTML and LaTeX."""

import shutil
import subprocess
from fractions import Fraction
from html.parser import HTMLParser

import pytest
import sympy

from exact import (
    InconsistentError,
    InputError,
    Model,
    P,
    Parameters,
    Space,
    check_text,
    desirable,
    minimum,
    to_html,
    to_latex,
)
from exact.formats.display.tex import escaped

LABELS = ["=1+1", "<b>", "a_b%", "\"q\" & 'r'", r"\input{x}$^^41#~", "[é]--Ω", "雨", "*\x1b[2J"]


def answers():
    space = Space(LABELS)
    first, second, third = (space.event([name]) for name in LABELS[:3])
    named = (P(first) >= "1/7").named("</td><script>$x_1$")
    model = Model(space, [named, P(second, given=~first) >= "1/3", desirable(third - second), P(first) >= "1/8"])
    gamble = space.gamble(range(8))
    wide = Space(range(150))
    bounds = [P(wide.event([k])) >= Fraction(1, 977 + k) for k in range(11)]
    return [
        *(model.lower(gamble), model.upper(gamble, given=~first), model.is_coherent(), model.generators()),
        *(model.is_desirable(first - second), Model(space, [P(first) >= 1, P(second) >= 1]).avoids_sure_loss()),
        Model(wide, bounds).upper(range(150)),
        Model(space, [P(first) >= Fraction(1, 7**6000)]).lower(first),
    ]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_labels_stay_text_in_html():
    page = Page(to_html(Space(LABELS).gamble(range(8))))
    assert set(LABELS[:-1]) <= set(page.texts)
    for answer in answers():
        assert Page(to_html(answer, proof=True)).tags <= {"div", "p", "table", "tr", "th", "td"}


@pytest.mark.parametrize(
    ("words", "latex"),
    [
        ("a_b%", r"a\_b\%"),
        ("<b>", "$<$b$>$"),
        ("<<", "$<${}$<$"),
        (r"\x{}", r"\texttt{\char92}x\{\}"),
        ("[a]--b", "{[}a{]}{-}{-}b"),
        ("P(a) >= -1/2", r"P(a) $\ge$ $-$1/2"),
        ("Gödel ε", r"G\"{o}del $\varepsilon$"),
        ("雨", "{[}U+96E8{]}"),
    ],
)
def test_labels_stay_text_in_latex(words, latex):
    assert escaped(words) == latex


@pytest.mark.parametrize(
    ("number", "latex"),
    [
        (Fraction(-1, 4), r"$-\frac{1}{4} = -0.25$"),
        (Fraction(3), "$3$"),
        (Fraction(1, 3 * 10**9), r"$\frac{1}{3000000000} \approx 3.33333 \cdot 10^{-10}$"),
        (sympy.Symbol("e") / 2, r"$\displaystyle \frac{e}{2}$"),
        (sympy.Symbol("a_b%"), r"$\displaystyle \text{a\_b\%}$"),
    ],
)
def test_numbers_and_formulas_are_typeset(number, latex):
    assert to_latex(number) == latex


def test_the_tables_of_a_proof_keep_their_cells():
    value = Model(Space(["no rain", "rain"]), [P([1, 0]) >= "1/3"]).lower([2, 0])
    cells = [text for text in Page(to_html(value, proof=True)).texts if text != "\n"]
    start = cells.index("outcome")
    assert cells[start : start + 12] == [
        *("outcome", "bets pay", "f - 2/3", "slack"),
        *("no rain", "4/3", "4/3", "0"),
        *("rain", "-2/3", "-2/3", "0"),
    ]


def test_an_inconsistency_exports_its_losing_bets_and_a_model_has_no_proof():
    model = Model(Space("ab"), [desirable([0, -1])])
    with pytest.raises(InconsistentError) as raised:
        model.lower([1, 0])
    assert "stake 1 on desirable" in to_latex(raised.value, proof=True)
    with pytest.raises(InputError, match="a Model is none"):
        to_latex(model, proof=True)


def test_a_report_exports_the_proof_of_each_claim():
    report = check_text("outcomes a, b\nassume P(a) >= 1/3\nclaim upper(b) = 1/2\nclaim lower(a) = 1/3")
    written = to_latex(report, proof=True)
    assert written.endswith("\n\n".join(to_latex(claim, proof=True) for claim in report.claims))
    assert written.count("The slack is never negative") == 2


def test_a_piecewise_formula_is_typeset_by_cases():
    e = Parameters({"e": "[0, inf)"})["e"]
    assert to_latex(minimum(e / 2, 1).solved()) == (
        r"$\begin{cases} \frac{e}{2} & \text{if } e \in \left[0, 2\right] \\ "
        r"1 & \text{if } e \in \left(2, \infty\right) \end{cases}$"
    )


def test_large_objects_abbreviate():
    gamble = Space(range(5000)).gamble(range(5000))
    for shown in gamble._repr_mimebundle_().values():
        assert "4980 more" in shown
        assert len(shown) < 3000


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_proofs_compile_and_fit_the_page(tmp_path):
    first, *others = answers()
    body = "\n\n".join(to_latex(answer, proof=True) for answer in others)
    document = to_latex(first, proof=True, document=True).replace(r"\end{document}", body + r"\end{document}")
    (tmp_path / "proofs.tex").write_text(document, encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "proofs.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout


def test_a_long_measure_prints_as_decimals_and_no_number_is_cut():
    third = Fraction(10**40 + 1, 3 * 10**40)
    measure = Space("ab").measure([third, 1 - third])
    assert str(measure) == "(a: ≈0.333333, b: ≈0.666667)"
    assert repr(measure).split() == ["Measure", "a", "≈0.333333", "b", "≈0.666667"]
