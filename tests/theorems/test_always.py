"""Claims about every coherent model."""

from fractions import Fraction as Q
from random import Random

import pytest

from exact import (
    EveryModel,
    ExactError,
    InconsistentError,
    P,
    Parameters,
    Space,
    arbitrary_events,
    arbitrary_gambles,
    check_text,
    desirable,
    minimum,
)
from tests.certificates import accepted

A, B, C, D = arbitrary_events("A B C D")
f, g = arbitrary_gambles("f g")
every = EveryModel(A.space)
lower, upper, nothing = every.lower, every.upper, A & ~A


def distance(first, second):
    return upper((first & ~second).union(second & ~first))


def refuted(verdict):
    """The counterexample is a claim file, in which natural extension refutes the same claim for its own sake."""
    assert not accepted(verdict)
    [result] = check_text(verdict.counterexample).claims
    assert result.status == "refuted"
    assert "not tight" not in result.reason
    assert "inconsistent" not in result.reason
    return verdict


THEOREMS = {
    "bounds": (lower(nothing) == 0) & (upper(nothing) == 0) & (lower(~nothing) == 1) & (upper(~nothing) == 1),
    "monotone": (lower(A & B) <= lower(B)) & (upper(A & B) <= upper(B)),
    "subadditive": upper(A.union(B)) <= upper(A) + upper(B),
    "superadditive": lower(A.union(B)) >= lower(A & ~B) + lower(B),
    "T1": distance(A & B, nothing) <= distance(B, nothing),
    "T2": distance(~nothing, nothing) == 1,
    "T3": distance(A, ~nothing) == distance(~A, nothing),
    "T4": distance(A & B, C) <= distance(A, C) + distance(B, C),
    "T5": distance(A & B, C & D) <= distance(A, C) + distance(B, D),
    "sure gain": (lower(f) >= every.infimum(f)) & (upper(f) <= every.supremum(f)),
    "superadditive gambles": lower(f + g) >= lower(f) + lower(g),
    "mixed": (lower(f + A) <= lower(f) + upper(A)) & (lower(f + 3) == lower(f) + 3),
    "monotone gambles": (every.infimum(f - g) >= 0).implies(lower(f) >= lower(g)),
    "minimum": lower(A & B) <= minimum(lower(A), lower(B)),
    "continuous": abs(lower(f) - lower(g)) <= abs(upper(f - g)) + abs(lower(f - g)),
}


@pytest.mark.parametrize("name", THEOREMS)
def test_theorems_hold(name):
    assert accepted(every.always(THEOREMS[name]))


@pytest.mark.parametrize(
    "claim",
    [
        lower(A.union(B)) + lower(A & B) >= lower(A) + lower(B),
        lower(f + g) == lower(f) + lower(g),
        lower(A) < upper(A),
        lower(f) <= every.infimum(f),
        lower(f + A) >= lower(f) + upper(A),
        lower(A, given=B) >= lower(A),
        lower(A & B) >= lower(A) * lower(B),
        lower(f, given=A) <= upper(f),
    ],
    ids=lambda claim: claim.text[:40],
)
def test_false_claims_have_a_counterexample_that_runs(claim):
    refuted(every.always(claim))


def test_assumptions_narrow_the_models():
    some = EveryModel(A.space, [P(B) >= "1/2", P(A, given=B) >= "1/3", desirable(C - D), P(f) >= P(g)])
    assert accepted(some.always((some.lower(A) >= "1/6") & (some.lower(C) >= some.lower(D))))
    assert accepted(some.always(some.upper(f) >= some.upper(g)))
    refuted(some.always(some.lower(A) > "1/6"))
    assert accepted(some.always(some.lower(A & B) <= "1/4", assuming=[some.lower(A) <= "1/4"]))
    assert "no coherent model" in some.always(some.lower(A) == 7, assuming=[some.lower(A) <= "1/7"]).reason
    with pytest.raises(InconsistentError):
        EveryModel(A.space, [desirable(-A)]).always(lower(A) >= 0)


def test_the_space_matters():
    for size, holds in ((3, True), (4, False)):
        space = Space(range(size))
        on, first, second = EveryModel(space), space.event([0, 1]), space.event([1, 2])
        claim = on.lower(first.union(second)) + on.lower(first & second) >= on.lower(first) + on.lower(second)
        assert bool(accepted(on.always(claim))) == holds


def test_parameters_in_gambles():
    k = Parameters({"k": "[-1, inf)"})["k"]
    verdict = refuted(every.always(lower(k * f) == k * lower(f)))
    assert verdict.point == {"k": -1}
    assert "it holds exactly for k in [0, inf)" in verdict.reason


@pytest.mark.parametrize("seed", range(25))
def test_what_some_model_does_is_never_ruled_out(seed):
    random, space = Random(seed), Space(range(4))
    terms = [(random.choice([-1, 1, 2]), space.gamble([random.randint(-2, 2) for _ in space])) for _ in range(4)]
    on, masses = EveryModel(space), [[random.randint(0, 3) + (x == k) for x in space] for k in range(3)]
    measures = [space.measure([Q(mass, sum(each)) for mass in each]) for each in masses]
    value = sum(factor * min(p.expectation(gamble) for p in measures) for factor, gamble in terms)
    total = sum(factor * on.lower(gamble) for factor, gamble in terms)
    refuted(on.always(total != value))
    assert accepted(on.always(total >= sum(min(factor * x.min(), factor * x.max()) for factor, x in terms)))


def test_bad_input():
    for attempt in (
        lambda: f / g,
        lambda: f**-1,
        lambda: f >= g,
        lambda: ~f,
        lambda: every.infimum(A),
        lower(A).solved,
    ):
        with pytest.raises(ExactError):
            attempt()
    with pytest.raises(ExactError, match="at most 14"):
        arbitrary_events([f"A{i}" for i in range(15)])
