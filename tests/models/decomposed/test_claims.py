"""A claim file gives the same verdicts whether its gambles are tables or expressions."""

from random import Random

import pytest

from exact import ClaimFileError, check_text, names_of, verify
from exact.language import world
from exact.models.decomposed import assessed

HEAD = """
variable X[1..4] in {y, n}
variable D in 0..2
let A = X[1] = y
let B = X[2] = y
assume P(A) in [1/4, 1/2]
assume P(X[i + 1] = y | X[i] = y) >= 2/3 for i in 1..3
assume P(D | X[4] = n) <= 1
"""
ON_THE_TREE = """
claim coherent and consistent and avoids_sure_loss
claim lower(X[3] = y) = 1/9 and upper(count(n, X)) < 4
claim lower(B | A) = 2/3 and regular_lower(A | D = 2) = 0
claim lower(X[1] = X[2]) = 1/6 and lower(X[1] != X[4]) = 0
claim lower(max(D, 1) - min(A, B)) = 1/2 and upper(2^D) = 4 and upper((D - 1)^2/2) = 1/2
claim upper(cases(A, D, 3) + floor(D/2) + abs(D - 1)) <= 5 and lower(1/(D + 1)) = 1/3
claim lower(D in {0, 1}) = 0 and lower(constant(3)) = 3 and lower(everything) = 1
claim desirable(A - 1/5) and not desirable(A - 1/4) and almost_desirable(A - 1/4)
claim not desirable(A + (not A) - 1) and weakly_desirable(A + (not A) - 1)
claim (model given A).lower(B) = 2/3 and model.given(A).given(B).lower(X[3] = y) >= 0
claim (A and B) <= A and (A or not A) = everything and max(D + A) = 3
claim corrected.lower(A) = 1/4
claim lower(any(x = y for x in X) | count(y, X) < 2) = 0
refute lower(A) > 1/4
"""
ON_TABLES = [
    "claim size(A) = 24",
    "claim size({A or not A, everything, B or not B}) = 1",
    "claim sum(lower(E) for E in {A, A and (B or not B)}) = 1/4",
    "claim lower({(y, y, y, y, 0)}) = 0",
    "claim A((y, n, n, n, 0)) = 1 and (y, n, n, n, 0) in A",
    "let f[k] = cases(k = 1, A, size(A)*B) for k in 1..2\nclaim lower(f[2]) = 4",
    "model m:\n    assume P(A) >= 1/2, P(B) >= size(B)/48\nclaim m.lower(A + B) = 1",
    "model m:\n    assume P(A) >= 1/8\nclaim model implies m",
    "for k in 1..2:\n    for w in outcomes(A and B and D = k and X[3] = X[4]):\n        claim lower({w}) = 0",
    "let p = lower(A).measure\nclaim p(A) = 1/4",
    "claim weakly_desirable(A - 1/4) or almost_desirable(A - 1/4)",
    "claim size(maximal({A, B, A and B})) = 2",
    "impossible D = 2\nclaim upper(D) = 1",
    "let g = {(y, y, y, y, 0)}*3\nvariable Z in {u, v}\nclaim upper(g*(Z = u)) = 3/2",
    "parameter e in [0, 1]\nclaim lower(e*A) = e/4",
    "claim always lower(A and B) <= lower(A)",
]


def verdicts(text):
    return [(claim.line, claim.status, claim.uncovered) for claim in check_text(text).claims]


@pytest.fixture
def lazily(monkeypatch):
    def switch():
        monkeypatch.setattr(world, "FEW_OUTCOMES", 0)
        monkeypatch.setattr(world, "_LEAST_GAIN", 1)

    return switch


def test_the_usual_words_need_no_table(lazily, monkeypatch):
    expected = verdicts(HEAD + ON_THE_TREE)
    assert {(status, uncovered) for _, status, uncovered in expected} == {("holds", ())}
    lazily()
    monkeypatch.delattr(world.World, "prefer_list")
    assert verdicts(HEAD + ON_THE_TREE) == expected


@pytest.mark.parametrize("lines", ON_TABLES)
def test_a_line_that_needs_tables_gets_them(lines, lazily):
    text = f"{HEAD}{lines}\nclaim lower(B | A) = 2/3"
    expected = verdicts(text)
    assert {status for _, status, _ in expected} == {"holds"}
    lazily()
    assert verdicts(text) == expected


def random_event(draw, depth=2):
    if not depth or draw.random() < 0.3:
        single = [f"(X[{draw.randint(1, 4)}] = {draw.choice('yn')})", f"(D >= {draw.randint(1, 2)})"]
        return draw.choice([*single, single[0], "(count(y, X) >= count(n, X))", "(X[1] = X[4])"])
    return f"({random_event(draw, depth - 1)} {draw.choice(['and', 'or', 'or not'])} {random_event(draw, depth - 1)})"


def random_gamble(draw, depth=2):
    if not depth or draw.random() < 0.2:
        return draw.choice([random_event(draw, 1), "(1*D)", "count(y, X)"])
    form = draw.choice(["({} + {})", "({} - {}/3)", "({}*{})", "min({}, {})", "abs({} - {})", "(-{} + 2*{})"])
    return form.format(random_gamble(draw, depth - 1), random_gamble(draw, depth - 1))


@pytest.mark.parametrize("seed", range(8))
def test_random_questions_have_the_same_values(seed, lazily, monkeypatch):
    draw = Random(seed)
    questions = [f"lower({random_gamble(draw)} | {random_event(draw)} or D = 0)" for _ in range(4)]
    shown = check_text(HEAD + "\n".join(f"show {question}" for question in questions)).results
    claims = [f"claim {question} = {result.reason.split()[0]}" for question, result in zip(questions, shown)]
    lazily()
    monkeypatch.setattr(assessed, "WHOLE_QUERY", 2 + seed % 3)
    monkeypatch.delattr(world.World, "prefer_list")
    assert {verdict[1:] for verdict in verdicts(HEAD + "\n".join(claims))} == {("holds", ())}


def test_twenty_two_propositions_have_a_short_certificate():
    [claim] = check_text("""
variable X[1..22] in {h, t}
assume P(X[i] = h) in [1/3, 2/3] for i in 1..22
claim lower(count(h) >= 4) = 13/57
""").claims
    # Markov's inequality for the 22 - count tails, whose mean is at most 44/3: P(tails >= 19) <= 44/57.
    assert claim.status == "holds"
    assert len(claim.certificate.to_json()) < 30_000
    assert verify(claim.certificate)


def test_hundreds_of_variables():
    assert {verdict[1:] for verdict in verdicts(HUNDREDS)} == {("holds", ())}


HUNDREDS = """
variable X[1..120] in {yes, no}
model rules:
    assume P(X[1] = yes) >= 1/2
    assume P(X[i + 1] = yes | X[i] = yes) >= 1/2 for i in 1..119
model marginals:
    assume P(X[i] = yes) in [999/1000, 9999/10000] for i in 1..120
claim rules.coherent and marginals.coherent
claim rules.lower(X[120] = yes) = 1/2^120
claim marginals.lower(all(x = yes for x in X)) = 1 - 120/1000
claim marginals.upper(sum((x = yes) for x in X)) = 120*9999/10000
claim marginals.upper(count(no) | X[1] = no) = 120
claim max(count(yes) - count(no)) = 120 and all(x = yes for x in X) <= (X[7] = yes)
"""


def test_an_inconsistent_model_refutes_its_claims():
    text = "variable X[1..40] in {h, t}\nassume P(X[i] = h) >= 99/100 for i in 1..40\n"
    [claim] = check_text(text + "assume P(all(x = h for x in X)) <= 1/2\nclaim lower(X[1] = h) >= 0").claims
    assert claim.status == "refuted"
    assert verify(claim.certificate)


def test_a_bound_that_is_stated_as_tight():
    text = "variable X[1..40] in {h, t}\nassume lower(X[1] = h) = 1/2\nassume P(X[1] = h and X[2] = h) >= "
    assert verdicts(text + "1/3\nclaim consistent") == [(4, "holds", ())]
    assert verdicts(text + "2/3\nclaim lower(X[3] = h) = 0") == [(4, "refuted", ())]


def test_a_model_that_is_too_wide_is_undecided_with_its_width():
    text = """
variable X[1..30] in {h, t}
assume P(X[i] = h and X[j] = h) >= 1/10 for i in 1..30 for j in 1..i
claim coherent
"""
    [claim] = check_text(text).claims
    assert claim.status == "undecided"
    assert "width 29" in claim.reason


def test_an_empty_condition_is_an_error():
    with pytest.raises(ClaimFileError, match="the condition is empty"):
        check_text("variable X[1..40] in {h, t}\nclaim lower(X[1] = h | count(h) > 40) = 0")


def test_the_names_of_a_file_are_tables_if_they_can_be(tmp_path):
    path = tmp_path / "coins.claims"
    path.write_text("variable X[1..13] in {h, t}\nassume P(X[1] = h) >= 1/4")
    names = names_of(path)
    assert len(names["space"]) == len(names["X"][1]["h"].vector) == 2**13
    assert names["model"].upper(names["X"][1]["t"]) == "3/4"
