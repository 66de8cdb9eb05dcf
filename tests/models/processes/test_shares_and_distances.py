"""``total_variation`` and ``frequentist_contamination`` with parameters."""

from fractions import Fraction as Q

import pytest

from exact import (
    IID,
    CountSpace,
    InputError,
    LocallyPrecise,
    Parameters,
    SelectionBound,
    Space,
    frequentist_contamination,
    periodic,
    selection_estimate,
    selection_rule,
    total_variation,
)
from tests.certificates import accepted, forged, rejected

COIN, DIE = Space("ht"), Space("abc")
e, y = Parameters({"e": "[0, 1]"})["e"], Parameters({"y": "[0, 1]"})["y"]
FAIR = COIN.measure(["1/2", "1/2"])
EVERY_SECOND = periodic(selection_rule([0, 1]))


def bent(x):
    return COIN.measure([x, 1 - x])


@pytest.mark.parametrize(
    "ask",
    [
        lambda x: total_variation(IID(bent(x)), IID(FAIR), 5),
        lambda x: total_variation(IID(DIE.measure([x / 2, x / 2, 1 - x])), IID(DIE.measure([0, "1/3", "2/3"])), 3),
        lambda x: total_variation(LocallyPrecise([FAIR, bent(x), bent(1 - x)]), IID(bent(x * x)), 3),
        lambda x: total_variation(frequentist_contamination(FAIR, [1, 0], x), IID(FAIR), 4),
        lambda x: frequentist_contamination(FAIR, [1, 0], x).lower(
            (COIN**4).gamble(lambda path: path.index("h") if "h" in path else 9)
        ),
        lambda x: frequentist_contamination(FAIR, bent(x), "1/3").upper(CountSpace(COIN, 6).event([(3, 3)])),
        lambda x: LocallyPrecise(periodic(COIN.sequence([FAIR, bent(x)]))).lower(CountSpace(COIN, 4).count("h")),
        lambda x: LocallyPrecise(lambda i: bent(x / i)).lower(CountSpace(COIN, 3).event([(1, 2)])),
        lambda x: selection_estimate(COIN.sequence([FAIR, bent(x), "h", "h"]), [EVERY_SECOND])[0]["h"],
    ],
)
def test_a_formula_agrees_with_numbers(ask):
    solved = accepted(ask(e).solved())
    ends = {Q(0), Q(1, 2), Q(1), *(Q(x) for x in solved.breakpoints if isinstance(x, Q))}
    for x in {end + step for end in ends for step in (0, Q(1, 1000), Q(-1, 1000))}:
        assert not 0 <= x <= 1 or solved.at(e=x) == ask(x), x


def test_formulas_derived_by_hand():
    assert accepted((total_variation(IID(bent(e)), IID(bent(y)), 1) == abs(e - y)).for_all())
    assert accepted((total_variation(IID(bent(e)), IID(bent(0)), 3) == 1 - (1 - e) ** 3).for_all())
    heads = frequentist_contamination(FAIR, [1, 0], e).lower(CountSpace(COIN, 4).count("h"))
    assert [heads.at(e=x) for x in ("1/5", "1/4", "7/10", "3/4", 1)] == [2, Q(5, 2), 3, Q(7, 2), 4]


@pytest.mark.parametrize(
    ("ask", "because"),
    [
        (lambda: frequentist_contamination(FAIR, [1, 0], 2 * e), "between 0 and 1"),
        (lambda: total_variation(IID(FAIR), IID(FAIR), Parameters({"n": "1.."})["n"]), "is a count"),
        (lambda: total_variation(LocallyPrecise(lambda i: bent(e if i == 1 else y)), IID(FAIR), 2).solved(), "later"),
        (lambda: SelectionBound([bent(e)] * 2, [EVERY_SECOND], 2, 1, "1/2"), "exponential"),
    ],
)
def test_a_refusal_says_why(ask, because):
    with pytest.raises(InputError, match=because):
        ask()


@pytest.mark.parametrize(
    ("changes", "because"),
    [
        ({"proof.pieces.0.answers.0": "1/2"}, "the distance is"),
        ({"problem.questions.0.measures.1.1": ["1", "0"]}, "the distance is"),
        ({"problem.questions.0.measures.0.1": ["e", "1 e +"], "proof.point": ["1/2"]}, "sum to 1"),
        ({"problem.questions.0.measures.1.1": ...}, "entries instead of"),
    ],
)
def test_the_checker_works_out_the_distance_again(changes, because):
    verdict = accepted((total_variation(IID(bent(e)), IID(FAIR), 2) == 0).for_all())
    assert rejected(forged(verdict, changes), because)
