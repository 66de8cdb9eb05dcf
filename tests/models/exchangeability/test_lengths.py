"""Extendability, infinite exchangeability and the imprecise Dirichlet model, against closed forms."""

import pickle
from fractions import Fraction as Q

import pytest

from exact import (
    CountSpace,
    Exchangeable,
    ImpreciseDirichlet,
    InconsistentError,
    InfinitelyExchangeable,
    InputError,
    P,
    Variables,
    desirable,
)
from tests.certificates import accepted
from tests.models.exchangeability.definitions import COIN, HEADS, SAME, THREE

X = Variables(COIN)


@pytest.mark.parametrize(("bound", "longest"), [(0, 2), ("1/3", 4), ("2/5", 6), ("49/100", 50), ("499/1000", 500)])
def test_disagreement_limits_the_length(bound, longest):
    """With N = 2n - 1 or 2n variables, two agree with probability at least (n - 1) / (2n - 1)."""
    assessment = P(SAME) <= bound
    verdict = accepted(Exchangeable(COIN, 2, [assessment]).is_extendable())
    assert (verdict.status, verdict.longest, verdict.length, len(verdict.stakes)) == (
        "refuted",
        longest,
        longest + 1,
        1,
    )
    model = Exchangeable(COIN, 1000, [assessment])
    assert accepted(model.is_extendable(longest))
    assert accepted(model.is_extendable(10**30)).longest == longest


def test_a_closed_assessment_fails_at_the_boundary():
    assert accepted(Exchangeable(COIN, 2, [desirable(Q(2, 5) - SAME)]).is_extendable()).longest == 4


def test_no_length_will_do():
    verdict = accepted(Exchangeable(COIN, 5, [P(HEADS) >= "2/3", P(X.at(HEADS, 3)) <= "1/3"]).is_extendable())
    assert (verdict.longest, verdict.length) == (None, 3)


@pytest.mark.parametrize(
    "assessments",
    [
        [],
        [P(SAME) <= "1/2"],
        [P(HEADS) == "37/100", P(X.at(HEADS, 1) & X.at(HEADS, 2)) == "1369/10000"],
        [P(HEADS) == 0, P(X.at(HEADS, 2), given=HEADS) >= "1/2"],
    ],
)
def test_extendable_to_every_length(assessments):
    assert accepted(Exchangeable(COIN, 2, assessments).is_extendable())
    assert accepted(Exchangeable(COIN, 2, assessments).is_extendable(10**30))


def test_a_finite_search_proves_nothing_about_every_length():
    model = InfinitelyExchangeable(COIN, [P(SAME) <= "4999/10000"])
    assert model.avoids_nonpositivity(budget=100).status == "undecided"
    bounds = model.lower(HEADS, budget=100)
    assert (*bounds, bounds.status) == (0, 1, "undecided")
    assert accepted(model.avoids_nonpositivity()).longest == 5000
    with pytest.raises(InconsistentError) as error:
        model.lower(HEADS)
    assert error.value.length == 5001


@pytest.mark.parametrize("width", ["1/10", "1/1000"])
def test_bounds_enclose_the_limit(width):
    """By Jensen's inequality, each extreme is at independent fair tosses."""
    model = InfinitelyExchangeable(COIN, [P(HEADS) == "1/2"])
    cases = [
        (model.lower(SAME, width=width), Q(1, 2)),
        (model.upper(~SAME, width=width), Q(1, 2)),
        (model.observe("h").lower(HEADS, width=width), Q(1, 2)),
        (model.given(HEADS).upper(X.at(~HEADS, 7), width=width), Q(1, 2)),
        (model.lower(CountSpace(COIN, 3).event([(3, 0)]), width=width), Q(1, 8)),
    ]
    for bounds, limit in cases:
        assert limit in accepted(bounds)
        assert bounds.status == "holds"
        assert bounds.width <= Q(width)


def test_an_irrational_limit():
    """The greatest p with p^2 <= 1/2."""
    model = pickle.loads(pickle.dumps(InfinitelyExchangeable(COIN, [P((COIN**2).event([("h", "h")])) <= "1/2"])))
    low, high = accepted(model.upper(HEADS, width="1/2000"))
    assert low**2 < Q(1, 2) < high**2
    assert high - low <= Q(1, 2000)


def test_the_budget_ends_first():
    """The expectation is p^3 - p, whose least value -2/sqrt(27) is irrational."""
    gamble = (COIN**3).gamble(lambda x: (x == ("h", "h", "h")) - (x[0] == "h"))
    bounds = accepted(InfinitelyExchangeable(COIN).lower(gamble, width=0, budget=13))
    of_twelve = min(Q(m * (m - 1) * (m - 2), 12 * 11 * 10) - Q(m, 12) for m in range(13))
    assert (bounds.lower, bounds.status, bounds.length) == (of_twelve, "undecided", 12)
    assert bounds.upper < 0 and bounds.upper**2 < Q(4, 27) < bounds.lower**2


def test_dirichlet_predictions():
    model = ImpreciseDirichlet(THREE, 2).observe("abb").observe(counts={"c": 3})
    assert (accepted(model.lower([3, 1, 0])), accepted(model.upper([3, 1, 0]))) == (Q(5, 8), Q(11, 8))
    assert accepted(model.lower([3, 1, 0], given=["a", "b"])) == Q(7, 5)
    assert accepted(ImpreciseDirichlet(THREE, "1/2").upper([3, 1, 0], given=["b", "c"])) == 1
    assert accepted(ImpreciseDirichlet(COIN, 1, [10**5000, 0]).lower(HEADS)) == 1 - Q(1, 10**5000 + 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ImpreciseDirichlet(COIN, 0), "must be positive"),
        (lambda: ImpreciseDirichlet(COIN, 1).observe(counts={"h": -1}), "count of h"),
        (lambda: ImpreciseDirichlet(THREE, 1).lower(SAME), "the gamble is on"),
        (lambda: InfinitelyExchangeable(COIN).lower(HEADS, width=-1), "not be negative"),
        (lambda: InfinitelyExchangeable(COIN).lower(HEADS, budget=0), "budget"),
        (lambda: X.count("h"), "never ends"),
        (lambda: Exchangeable(COIN, 3, [P(SAME) >= 0]).is_extendable(1), "at least 2"),
        (lambda: Exchangeable(COIN, 3).observe("h").is_extendable(), "before the update"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
