"""Parameters in exchangeable models, data models, sequences and MuHy, against the answers with numbers."""

from fractions import Fraction as Q

import pytest
import sympy

import exact
from exact import (
    CountSpace,
    ExactError,
    Exchangeable,
    P,
    Parameters,
    Space,
    geometric,
    likelihood_formula,
    muhy_formula,
)
from tests.certificates import accepted

coin, UNIT = Space("ht"), Parameters({"p": "[0, 1]"})
p, heads, same = UNIT["p"], coin.event(["h"]), (coin**2).event([("h", "h"), ("t", "t")])
VALUES = [Q(0), Q(1, 4), Q(2, 7), Q(1, 2), Q(9, 10), Q(1)]


def agrees(compute):
    answer = accepted(compute(p, {"parameters": UNIT}).solved())
    return all(answer.at(p=value) == compute(value, {}) for value in VALUES)


def test_exchangeable_models():
    def model(x, ranges):
        return Exchangeable(coin, 4, [P(heads) == x, P(x * same) >= x / 2], **ranges)

    assert agrees(lambda x, ranges: model(x, ranges).lower(same))
    assert agrees(lambda x, ranges: model(x, ranges).observe(["h"]).upper(heads * x - 1))
    X = exact.Variables(coin, 4)
    assert agrees(lambda x, ranges: model(x, ranges).lower(x * X.at(heads, 1) + X.at(heads, 3), given=X.at(heads, 2)))


@pytest.mark.parametrize("kind", ["IIDEnvelope", "LocallyImprecise", "Adaptive", "LocallyPrecise"])
def test_data_models(kind):
    def model(x, ranges):
        return getattr(exact, kind)(
            [coin.measure([x, 1 - x]), coin.measure(["1/3", "2/3"]), coin.measure([x * x, 1 - x * x])], **ranges
        )

    counts = CountSpace(coin, 3).gamble([2, "1/2", 0, 1])
    assert agrees(lambda x, ranges: model(x, ranges).lower(same))
    assert agrees(lambda x, ranges: model(x, ranges).upper(counts))
    for rule in ("natural", "regular") if kind != "Adaptive" else ():
        assert agrees(lambda x, ranges: model(x, ranges).upper(counts, given=heads, rule=rule))  # noqa: B023


def test_an_iid_probability_is_a_polynomial():
    x = sympy.Symbol("x")
    chance = exact.IID(coin.measure([x, 1 - x]), parameters={x: "[0, 1]"}).lower(CountSpace(coin, 5).event([(2, 3)]))
    assert sympy.expand(chance.expression - 10 * x**2 * (1 - x) ** 3) == 0
    with pytest.raises(ExactError, match=r"negative somewhere .* at x = 2"):
        exact.IID(coin.measure([x, 1 - x]), parameters={x: "[0, 2]"}).lower(heads).solved()


def test_the_cluster_set_as_a_function_of_the_ratio():
    phases = [coin.sequence("t"), coin.sequence("hht"), coin.sequence([["1/3", "2/3"]])]
    assert agrees(lambda x, ranges: geometric(phases, 2 + 9 * x).liminf(heads))
    assert agrees(lambda x, ranges: geometric(phases, 2 + 9 * x).limsup(heads))
    corners = [[mass.at(p=1) for mass in corner] for corner in geometric(phases, 2 + p).cluster_set()]
    assert corners == [list(corner) for corner in geometric(phases, 3).cluster_set()]
    with pytest.raises(ExactError, match="not above 1 at p = 0"):
        geometric(phases, 1 + p).liminf(heads).solved()


def test_muhy_and_the_likelihood_with_symbolic_counts():
    counts = Parameters({"m": "[0, inf)", "n": "[0, inf)"}, where=[sum(sympy.symbols("m n")) >= 3])
    m, n, pattern = counts["m"], counts["n"], (coin**3).gamble([1, 0, 5, "1/2", 0, 0, -2, 3])
    average, chance = muhy_formula(pattern, [m, n]), likelihood_formula(coin, {"h": 2, "t": 1}, [m, n])
    for urn in CountSpace(coin, 7):
        assert accepted(average.solved()).at(m=urn[0], n=urn[1]) == exact.muhy(pattern, 7)[urn]
    assert accepted((chance == 3 * m * (m - 1) * n / ((m + n) * (m + n - 1) * (m + n - 2))).for_all())


def test_only_whole_counts_refute():
    both = muhy_formula((coin**2).event([("h", "h")]), [4 * p, 4 - 4 * p])
    assert (both >= 0).for_all().status == "undecided"  # it is negative between the counts 0 and 1
    assert accepted((both > 0).for_all()).point == {"p": 0}
