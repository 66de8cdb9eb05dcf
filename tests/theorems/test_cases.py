"""``cases`` on a condition that varies with a parameter, and the checker's reading of it."""

from fractions import Fraction as Q

import pytest
import sympy

from exact import InputError, Model, P, Parameters, Space, cases, check_text
from tests.certificates import accepted, forged, rejected

COIN, e = Space("ht"), Parameters({"e": "[0, 1]"})["e"]
h, t = COIN.event(["h"]), COIN.event(["t"])


def test_cases_may_be_bounds_and_gambles():
    model = Model(COIN, [P(h) >= cases(e < "1/2", e, "1/4"), P(t) >= "1/5"])
    found = accepted(model.lower(cases(e <= "1/4", t, 2 * h)).solved())
    assert [found.at(e=x) for x in ("1/4", "26/100", "49/100", "1/2")] == [Q(1, 5), Q(13, 25), Q(49, 50), Q(1, 2)]


def test_the_branch_that_applies_must_have_a_value():
    with pytest.raises(InputError, match="division by zero at e = 0"):
        cases(e == 1, 0, e / e).solved()
    with pytest.raises(InputError, match="division by zero at e = 0"):
        cases(1 / e > 2, 0, 0).solved()
    with pytest.raises(InputError, match="does not sum to 1"):
        cases(e < "1/2", COIN.measure([e, e]), COIN.measure([1, 0])).expectation(h).solved()


def test_a_measure_need_be_one_only_where_it_applies():
    chosen = cases(e <= "1/2", COIN.measure([2 * e, 1 - 2 * e]), COIN.measure([1, 0]))
    assert accepted(chosen.expectation(h).solved()).at(e="3/4") == 1


def test_what_cannot_be_chosen_is_refused():
    with pytest.raises(InputError, match="Python has already made False"):
        cases(sympy.Symbol("e") == 1, 0, 1)
    with pytest.raises(InputError, match="must be one too"):
        cases(e < 1, COIN.measure([1, 0]), h)
    head = "outcomes h, t\nparameter e in [0, 1]\nassume P(h) >= 1/3\n"
    assert check_text(head + "claim lower(h | cases(e < 1/2, h, t)) >= 0").status == "undecided"
    assert check_text(head + "claim always cases(e < 1/2, 1, 2)*lower(h) >= 1/3").status == "undecided"


@pytest.mark.parametrize(
    ("formula", "because"),
    [
        ("e 1 = 0 e e / @cases 1 <=", "division by zero"),
        ("e 0 = e e / 0 @cases 1 <=", "division by zero"),
        ("1 e / 0 > 0 0 @cases 1 <=", "division by zero"),
        ("e 0 = 0 e e / @cases e e / + 2 <=", "division by zero"),
        ("e 0 = 2 e e / @cases 1 <=", "the claim is false"),
        ("e 1/2 < 0 1 @cases 1 <=", "not shown to be the same"),
        ("e 0 1 @cases 1 <=", "mixes numbers and truth values"),
        ("e 0 = 0 0 = 0 0 = @cases", "mixes numbers and truth values"),
    ],
)
def test_the_checker_reads_the_branch_that_applies(formula, because):
    verdict = accepted((cases(e == 0, 0, e / e) <= 1).for_all())
    assert rejected(forged(verdict, {"problem.formula": formula}), because)
