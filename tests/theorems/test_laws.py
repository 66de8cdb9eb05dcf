"""Claims about every model that are not linear: conditioning, arbitrary gambles, desirability and families."""

import pickle
from fractions import Fraction as Q
from pathlib import Path
from random import Random

import pytest

from benchmarks import laws
from exact import (
    EveryModel,
    ExactError,
    P,
    Parameters,
    Space,
    arbitrary_events,
    arbitrary_gambles,
    check_text,
    desirable,
    maximum,
    verify,
)
from exact.errors import InputError
from exact.theorems.always import deciding, proofs
from tests.certificates import wholly_accepted
from tests.theorems.random_laws import trial

CASES = [
    each for name in ("conditioning", "gambles") for each in laws.lines(Path(__file__).with_name(f"{name}.claims"))
]
SAMPLE = [each for path in sorted(laws.FOLDER.glob("*.claims")) for each in laws.lines(path)][::7]
ANY = "events A, B, C\ngambles f, g\n"
ABC = "outcomes a, b, c\n"


def result(text):
    found = check_text(text).claims[-1]
    assert not found.uncovered
    assert found.status == "undecided" or found.explain()
    return found


@pytest.mark.parametrize(("declarations", "line"), CASES + SAMPLE, ids=[line[:60] for _, line in CASES + SAMPLE])
def test_standard_results(declarations, line):
    assert result(f"{declarations}\n{line}").status == "holds"


@pytest.mark.parametrize("seed", range(25))
def test_random_laws_agree_with_ordinary_models(seed):
    assert trial(seed, models=8)[0] != "undecided"


@pytest.mark.parametrize(("bound", "status"), [("9/11", "holds"), ("9/11 + 1/10^9", "refuted")])
def test_assumptions_and_hypotheses_give_the_same(bound, status):
    conclusion = f"lower(C | A or B) >= {bound}"
    assumed = f"assume P(C | A) >= 0.9, P(C | B) >= 0.9\nclaim always {conclusion}"
    supposed = f"claim always (lower(C | A) >= 0.9 and lower(C | B) >= 0.9) implies ({conclusion})"
    assert result(ANY + assumed).status == result(ANY + supposed).status == status


@pytest.mark.parametrize("seed", range(8))
def test_a_bound_from_natural_extension_is_the_best_law(seed):
    """On the space of all truth values, one ordinary model gives the best bound that holds on every space."""
    random, events = Random(seed), ["A", "B", "C", "A or B", "A and C", "B and not C", "not A", "B or C"]
    first, second, asked = (" | ".join(random.sample(events, 2)) for _ in range(3))
    x, y = (random.choice(["1/2", "2/3", "0.9", "1"]) for _ in range(2))
    assumed, supposed = (
        f"assume P({first}) >= {x}, P({second}) >= {y}\n",
        f"lower({first}) >= {x} and lower({second}) >= {y}",
    )
    if check_text(f"events A, B, C\n{assumed}claim consistent").claims[0].status == "refuted":
        assert result(f"{ANY}claim always not ({supposed})").status == "holds"
        return
    best = check_text(f"events A, B, C\n{assumed}claim lower({asked}) = 2").claims[0].answers[-1][1]
    for bound, status in ((best, "holds"), (f"{best} + 1/1000", "refuted")):
        assert result(f"{ANY}{assumed}claim always lower({asked}) >= {bound}").status == status
        assert result(f"{ANY}claim always ({supposed}) implies (lower({asked}) >= {bound})").status == status


VARIANCE = "let spread(x) = upper((x - upper(x))^2)\n"
DILATES = "let dilates(X, Y) = lower(X | Y) < lower(X) and lower(X | not Y) < lower(X)\n"
CHAIN = """events A, B, C, D
claim always lower(A and B and C and D) >= lower(A) * lower(B | A) * lower(C | A and B) * lower(D | A and B and C)"""
CYCLE = "lower(a or b) + lower(a or c) + lower(b or c) <= 1 + lower(a) + lower(b) + lower(c)"


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        (ANY + VARIANCE + "claim always spread(2*f + 1) = 4*spread(f)", "holds", ""),
        (ANY + DILATES + "claim always not dilates(A, B)", "refuted", "outcomes w1, w2, w3, w4\n"),
        (ANY + "claim always (upper(f) <= 0 and upper(f^2) <= 2) implies (upper(f >= 3) <= 2/11)", "holds", ""),
        (ANY + "claim always (somewhere(f > 0) and everywhere(f >= 0)) implies (desirable(f))", "holds", ""),
        (ANY + "claim always (everywhere(f > 0)) implies (lower(f) > 0)", "undecided", "gave no counterexample"),
        (ANY + "claim always (weakly_desirable(f) and min(f) < 0) implies (desirable(f))", "refuted", "lower(f) = 0"),
        (ANY + "claim always upper(f^2) <= 10^400", "refuted", ""),
        (ANY + "claim always upper(f^2) >= upper(f)/1000", "refuted", "outcomes w1\n"),
        (ANY + "claim always upper((f + g)^6) >= 0", "holds", ""),
        ("events A\nclaim always (desirable(A)) implies (desirable(2*A))", "holds", ""),
        (ANY + "parameter n in 1..\nclaim always lower(n*f | B) = n*lower(f | B)", "holds", ""),
        (ANY + "parameter n in 0..\nclaim always lower(A | B) * n <= 3", "refuted", "n is 4"),
        (ANY + "models precise\nclaim always P(A | B) * P(B) = P(B | A) * P(A)", "holds", ""),
        (ANY + "claim always (everywhere(f >= 0) and somewhere(f != 0)) implies (desirable(f))", "holds", ""),
        (ANY + "claim always (everywhere(f = g)) implies (lower(f | A) = lower(g | A))", "holds", ""),
        (ANY + "claim always (somewhere(f = g)) implies (lower(f) = lower(g))", "refuted", ""),
        (ANY + "claim always (max(f) <= 0 and min(f) < 0) implies (not weakly_desirable(f))", "holds", ""),
        (ANY + "claim always (lower(B) = 1) implies (lower(f | B) = lower(f))", "holds", ""),
        (ANY + "claim always (upper(B) = 0) implies (upper(B*f) = 0)", "holds", ""),
        (CHAIN, "holds", ""),
        (ANY + "claim always lower(lower(f)) = lower(f)", "holds", ""),
        (ANY + "claim always lower(f | f >= lower(f)) >= lower(f)", "holds", ""),
        (ANY + "claim always lower(f | f > max(f)) = 7", "refuted", "with each condition possible"),
        (ANY + "refute always lower(f | f > max(f)) = 7", "refuted", "with each condition possible"),
        (ANY + "claim always upper(A and B)/upper(B) <= 1", "undecided", "divides by upper(B), which may be 0"),
        (ANY + "claim always upper(f/lower(B)) >= 0", "undecided", "Multiply it out"),
        (ANY + "claim always upper(2^f) >= 0", "undecided", "whole power"),
        (ANY + "claim always lower(A) * lower(B) <= lower(A and B)", "refuted", "the right side is 0"),
        (ANY + "claim always desirable(A)", "refuted", "let A = not {w1}"),
        (ANY + "impossible A and not B\nclaim always desirable(B)", "refuted", ""),
        (ANY + "impossible A and not B\nclaim always lower(A | B) >= lower(A)", "holds", ""),
        (ANY + "assume P(f | A) >= 2\nclaim always lower(A*f) >= 2*lower(A)", "holds", ""),
        (ANY + "assume desirable(f), desirable(-f)\nclaim always lower(f) = 1", "refuted", "no coherent model"),
        (ANY + "assume P(A | B) >= 2\nclaim always lower(A | B) >= 0", "refuted", "inconsistent"),
        (
            ANY + "parameter x in [0, 2]\nassume P(A | B) >= x\nclaim always lower(A | B) >= x",
            "refuted",
            "inconsistent",
        ),
        (ANY + "parameter x in [0, 1]\nassume P(A | B) >= x\nclaim always upper(A | B) >= x", "holds", ""),
        (ANY + "models precise\nclaim always lower(f | B) = upper(f | B)", "holds", "every precise model"),
        (ANY + "models precise\nmodels coherent\nclaim always lower(f | B) = upper(f | B)", "refuted", ""),
        (ANY + "models precise\nclaim always lower(A | B) * lower(B) != 0.3719", "refuted", "3719/10000"),
        (ANY + "models precise\nassume lower(A) = 0, upper(A) = 1\nclaim always lower(B) = 2", "refuted", "no precise"),
        (ABC + "claim always desirable(b)", "holds", ""),
        (ABC + "assume P(a) >= 1/5\nclaim always lower(a | a or b) > 1/5", "refuted", "outcomes a, b, c"),
        (ABC + f"models belief_functions\nclaim always {CYCLE}", "holds", "every belief function"),
        (ABC + f"assume P(a) >= 1/5\nmodels two_monotone\nclaim always {CYCLE}", "refuted", ""),
        (ABC + "models two_monotone\nclaim always lower([1, 2, 4]) = 1 + lower(b or c) + 2*lower(c)", "holds", ""),
        (ABC + "claim always lower([1, 2, 4]) = 1 + lower(b or c) + 2*lower(c)", "refuted", ""),
    ],
)
def test_verdicts(text, status, words):
    found = result(text)
    assert (found.status, words in found.reason) == (status, True), found.reason


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ANY + "models nice", "takes coherent, precise"),
        (ANY + "models two_monotone\nclaim always lower(A) >= 0", "needs given outcomes"),
        ("outcomes a, b, c, d, e, h\nmodels belief_functions\nclaim always lower(a) >= 0", "at most 5 outcomes"),
        (ANY + "claim always lower(f | g) >= 0", "an event is needed"),
        (ANY + "claim always lower(not f) >= 0", "an event is needed"),
    ],
)
def test_bad_input(text, words):
    with pytest.raises(ExactError, match=words):
        check_text(text)


def test_from_python():
    (A, B), (f, g) = arbitrary_events("A B"), arbitrary_gambles("f g")
    every, k = EveryModel(A.space), Parameters({"k": "(0, inf)"})["k"]
    lower, upper = every.lower, every.upper
    for claim in (
        lower(B * lower(f, given=B) + ~B * lower(f, given=~B)) <= lower(f),
        lower(f, given=B, rule="regular") >= lower(f, given=B),
        upper(maximum(f, g, 0)) >= upper(f * A),
        k * upper(abs(f).compare(">=", k) & A) <= upper(abs(f)),
        lower(A.compare(">=", lower(A)), given=A) == 1,
        (every.is_desirable(f) & every.everywhere(g.compare(">=", f))).implies(every.is_almost_desirable(g)),
    ):
        assert wholly_accepted(every.always(claim)), claim.text
    verdict = pickle.loads(pickle.dumps(wholly_accepted(every.always(lower(f, given=B) * k < 2))))
    assert verdict.point["k"] > 0
    assert check_text(verdict.counterexample).claims[0].status == "refuted"
    some = EveryModel(A.space, [desirable(f), P(g, given=B) >= 1])
    assert wholly_accepted(some.always(some.is_desirable(f + B * g)))


def test_counterexamples_have_the_fewest_outcomes():
    """One outcome makes every model precise, and two make the lower probability 2-monotone, as do three."""
    A, B = arbitrary_events("A B")
    every = EveryModel(A.space)
    for claim, size in (
        (every.lower(A, given=B) < 1, 1),
        (every.lower(A) * every.lower(~A) <= Q(249, 1000), 2),
        (every.lower(A.union(B)) + every.lower(A & B) >= every.lower(A) + every.lower(B), 4),
    ):
        assert len(every.always(claim).counterexample.split("\n")[0].split(",")) == size


def test_a_prevision_of_every_model_is_no_part_of_one_model():
    space = Space("ab")
    every, a = EveryModel(space), space.event(["a"])
    with pytest.raises(ExactError):
        EveryModel(space, [P(a) >= every.lower(a)])
    with pytest.raises(ExactError, match="another model"):
        every.always(every.lower(a * EveryModel(Space("abc")).lower([1, 0, 0])) >= 0)


def test_a_proof_names_its_bets():
    explained = result(ANY + "claim always lower(A and B) >= lower(A | B) * lower(B)").explain()
    assert "B*(A - lower(A | B))" in explained
    assert "lower(A | B) * (B - lower(B))" in explained


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("events A\nmodels precise\nclaim always lower((A - lower(A))^2) <= 1/4", "holds"),
        ("gambles f, g\nassume weakly_desirable(f), desirable(g)\nclaim always desirable(f + g)", "holds"),
        ("gambles f\nassume weakly_desirable(f)\nclaim always desirable(f)", "refuted"),
        ("events A, B\nimpossible A and not B\nassume P(A) >= 1/2\nclaim lower(B and (A or B)) = 1/2", "holds"),
    ],
)
def test_these_have_whole_certificates(text, status):
    [claim] = check_text(text).claims
    assert claim.status == status and not verify(claim.certificate).uncovered


def test_a_search_ends_with_its_budget(monkeypatch):
    monkeypatch.setattr(proofs, "BUDGETS", (50_000,) * 3)
    monkeypatch.setattr(deciding, "TURNS", deciding.TURNS[:1])
    text = "gambles f, g\nclaim always upper(abs(f*g)^3)^2 <= upper(f^6) * upper(g^6)"
    [claim] = check_text(text).claims
    assert claim.status == "undecided" and "limit" in claim.reason and "gave no counterexample" in claim.reason


def test_a_comparison_that_python_has_decided_is_no_law():
    f, g = arbitrary_events("A B")
    every = EveryModel(f.space)
    with pytest.raises(InputError, match="already made True or False"):
        every.always(f != g)
    with pytest.raises(InputError, match="already made True or False"):
        every.always(every.lower(f) >= 0, assuming=[f == g])
