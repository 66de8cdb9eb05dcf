"""What people bring from papers is read as they mean it, or is refused with the way to write it."""

import pytest

from exact import check_text
from exact.cli import main
from tests.language.support import ABC, COINS, refusal, statuses

LOSING = "model M:\n    assume P(a) >= 2/3, P(b) >= 2/3\n"
DRAWS = "exchangeable X[1..4] in {h, t}\nassume P(X[1] = h) = 1/2\n"
OPTIONS = "outcomes h, t\nassume P(h) in [1/3, 2/3]\noptions x = h, y = t, cash = [2/5, 2/5]\n"

ADVICE = {
    LOSING + "claim coherent": "Write M.coherent, or model.coherent",
    "table T:\n    lower(a) = 1/2, lower(b) = 2/3\nclaim coherent": "Write T.coherent",
    "credal K = {[1, 0, 0]}\nclaim lower(a) <= 1/2": "Write K.lower",
    "data m = iid([1, 0, 0])\nclaim upper(b) > 0": "Write m.upper",
    "set R = {f : f(a) > 0}\nclaim coherent": "Write R.coherent",
    "model M[1]:\n    assume P(a) >= 2\nclaim consistent": "Write M[1].consistent",
    "parameter e in [0, 1]\nassume P(a) >= e\nclaim lower(a) = e for e in {1/2}": "cannot set the parameter e",
    "parameter e in [0, 1]\nclaim e > 0 for e in (0, 1]": "(e < 1) implies (S)",
    "credal K = {[1, 0, 0]}\nassume K": "assume NAME.assessments",
    "show lower(a | a, b)": "lower(f | A and B)",
    "show lower(a^c)": "write not A",
    "show lower(~a)": "write not A",
    "show lower({a, b} \\ a)": "A and not B",
    "show lower(I(a))": "its own indicator",
    "claim incoherent": "refute coherent",
    "claim lower(a) = 0.333...": "x ~ 0.333",
    "claim lower(a) = 1/2a": "to divide by both, (2*a)",
    "claim 1 = 1 iff 2 = 2": "(S) = (T)",
    "claim lower(A) >= 0 for all A in subsets": "'claim S for k in 1..9'",
    'claim "L1" coherent': 'claim "L1": ...',
    "claim coherent // surely": "comment with #",
    "gamble f = [1, 2, 3]": "'let f = ...'",
    "lower(a)": "write 'show'",
    "P(a) >= 1/2": "Write 'assume'",
}


@pytest.mark.parametrize(("lines", "advice"), ADVICE.items())
def test_the_refusal_says_what_to_write(lines, advice):
    assert advice in refusal(ABC + lines).cause


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (COINS + "show lower(X_1 = h)", "write X[1]"),
        (COINS + "claim X[1..2] = [h, h]", "two readings"),
        (COINS + "show lower(X[1..2] = (h, h, h))", "2 items, the other 3"),
        (DRAWS + "show lower(X = h)", "X[1..2] = (h, t)"),
    ],
)
def test_a_refusal_about_variables(text, advice):
    assert advice in refusal(text).cause


@pytest.mark.parametrize(
    "text",
    [
        ABC + LOSING + "claim model.coherent and not M.coherent",
        ABC + "model later = model given not a\nclaim upper(a) = 1 and later.upper(a) = 0",
        ABC + "assume P(c) >= 1/2\n" + LOSING + "claim lower(c) = 1/2",
        ABC + "credal K = {[1/2, 1/2, 0]}\nassume K.model.assessments\nclaim lower(a) = 1/2",
        ABC + "claim inf(2*a - b) = -1 and sup(2*a - b) = 2",
        "gambles f\nclaim always inf(f) <= lower(f) <= sup(f)",
        COINS + "claim (X[1..2] = (h, t)) = [0, 1, 0, 0] and ((X[2], X[1]) != [h, t]) = [1, 1, 0, 1]",
        COINS + "claim (X[1..2] in {(h, t), (t, h)}) = [0, 1, 1, 0]",
        DRAWS + "claim lower(X[2..3] = (h, h)) = 1/6 and upper(X[1..2] in {(h, t), (t, h)}) = 2/3",
        OPTIONS + "claim e_admissible <= maximal and maximal >= gamma_maximin and not maximal <= e_admissible",
    ],
)
def test_it_is_read_as_meant(text):
    assert statuses(text) == ["holds"]


@pytest.mark.parametrize("line", ["show M.lower(a)", "plot dominance(M, a, b)", "plot credal_set(M, mark: M.lower(a))"])
def test_a_line_with_nothing_to_show_fails_the_file(line, tmp_path, capsys):
    text = f"{ABC}{LOSING}claim 1 = 1\n{line}"
    assert (check_text(text).results[-1].status, bool(check_text(text))) == ("failed", False)
    (tmp_path / "void.claims").write_text(text)
    assert main(["check", str(tmp_path / "void.claims")]) == 1
    assert capsys.readouterr().out.endswith("1 claim: 1 holds. 1 line could not be shown.\n")


def test_the_inconsistency_itself_can_be_shown():
    assert check_text(ABC + LOSING + "show M.consistent")


def test_a_credal_set_shows_its_bounds():
    assert "P({a}) >= 1/3  line 2" in check_text(ABC + "assume P(a) >= 1/3\nshow credal_set").results[0].reason


def test_a_file_without_the_command(capsys):
    assert main(["mine.claims"]) == 2
    assert "exact check mine.claims" in capsys.readouterr().err
