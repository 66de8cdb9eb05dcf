"""Proofs that need squares, and coherence with many bounds."""

from fractions import Fraction
from random import Random

import pytest

from exact import Model, P, Parameters, Space, check_text, verify
from exact.numbers.algebraic import Algebraic

RANGES = "parameter x, y in [0, 1], f, g, h in (-inf, inf)\nclaim "


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("min(x*(1 - y), (1 - x)*y) <= 1/4", "holds"),
        ("min(x*(1 - y), (1 - x)*y) < 1/4", "refuted"),
        ("x*(1 - x)*y <= 1/4", "holds"),
        ("f^2 + g^2 + h^2 >= f*g + g*h + f*h", "holds"),
        ("f^2 + g^2 + 1 > f*g + f", "holds"),
        ("f^2 + g^2 >= 3*f*g", "refuted"),
        ("f^2 + g^2 > 0", "refuted"),
        ("1/(f^2 + g^2 + 1) <= 1", "holds"),
    ],
)
def test_squares(claim, status):
    [result] = check_text(RANGES + claim).claims
    assert result.status == status
    assert verify(result.certificate)


def test_the_pieces_of_coherence_do_not_close_in_on_a_breakpoint_for_ever():
    """The third bound is tight from where 4x(1 - x) = (1 - 2x)/(1 - x), and the first up to 4x(1 - x) = 1 - x."""
    text = "outcomes a, b, c\nparameter x in (0, 1)\nassume P(b or c) >= 1 - x, P(a or c) >= 1 - x\n"
    [result] = check_text(text + "assume P(c | a or c) >= 4*x*(1 - x)\nclaim coherent").claims
    assert "for x in [(the root of 4*x^3 - 8*x^2 + 6*x - 1 near 0.228155493654), 1/4]" in result.reason


@pytest.mark.parametrize("seed", range(8))
def test_coherence_of_conditional_bounds_is_that_at_each_value(seed):
    random, space, parameters = Random(seed), Space(range(6)), Parameters({"e": "[0, 1]"})
    rows = [([random.randint(-3, 3) for _ in space], random.sample(range(6), 4)) for _ in range(5)]

    def assessments(e):
        ends = ((min(f[x] for x in given), Fraction(sum(f[x] for x in given), 4) + 1) for f, given in rows)
        return [
            P(space.gamble(f), given=space.event(given)) >= low + (high - low) * e
            for (f, given), (low, high) in zip(rows, ends, strict=True)
        ]

    answer = Model(space, assessments(parameters["e"]), parameters=parameters).is_coherent().solved()
    for e in [*(Fraction(k, 8) for k in range(9)), *(x for x in answer.breakpoints if isinstance(x, Fraction))]:
        assert answer.at(e=e) is bool(Model(space, assessments(e)).is_coherent())
    assert verify(answer.certificate)


def test_a_root_is_stated_between_short_numbers():
    """10/7 and 4/3 are the simplest numbers on either side of sqrt(2) in these bounds."""
    tiny = Fraction(1, 10**50)
    root = Algebraic([-2, 0, 1], Fraction(13, 10) + tiny, Fraction(3, 2) - tiny)
    assert root.to_json()["between"] == ["4/3", "10/7"]
