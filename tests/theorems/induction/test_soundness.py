"""Random statements. Each that holds is tried at many n by the ordinary route, and each failure is the least one.

``python -m tests.theorems.induction.test_soundness 300`` runs a longer trial.
"""

import operator
import sys
from collections import Counter
from fractions import Fraction as Q
from itertools import starmap
from math import comb, prod
from math import factorial as plain_factorial
from random import Random

import pytest

from exact import (
    Adaptive,
    Bernstein,
    Bounds,
    Exchangeable,
    ExchangeableOfLength,
    IIDEnvelope,
    ImpreciseDirichlet,
    InfinitelyExchangeable,
    LocallyImprecise,
    P,
    Parameters,
    Space,
    Variables,
    binomial,
    factorial,
    markov_chain,
    product_over,
    shift,
    sum_over,
)
from exact.core.parameters.formulas import Formula, formula
from exact.theorems.induction import verdicts
from tests.certificates import wholly_accepted

COIN = Space("ht")
RELATIONS = (operator.le, operator.lt, operator.ge, operator.gt, operator.eq, operator.ne)


def varies(n):
    return isinstance(n, Formula)


def total(item, first, last):
    return sum_over(item, first, last) if varies(last) else sum(item(Q(k)) for k in range(int(first), int(last) + 1))


def product(item, first, last):
    return product_over(item, first, last) if varies(last) else prod(item(Q(k)) for k in range(first, int(last) + 1))


def power(base, n):
    return formula(base) ** n if varies(n) else base ** int(n)


def arithmetic(random):
    """Each maker gives a function of n. Called with a number, that uses nothing of the parameters' machinery."""
    a, b, ratio = random.randint(1, 3), random.randint(0, 3), random.choice([Q(1, 2), Q(2), Q(-1), Q(3, 2), Q(-1, 3)])
    parts = [
        lambda n: (n - b) ** 2 / a,
        lambda n: power(ratio, n - b),
        lambda n: (a * n + b) // 3,
        lambda n: abs(n - 2 * b) / (n + a),
        lambda n: total(lambda k: k - b, a, n),
        lambda n: total(lambda k: power(ratio, k), b, n + 1),
        lambda n: total(lambda k: 1 / (k + a), n, 2 * n),
        lambda n: product(lambda k: 1 + Q(1) / (k + b), a, n),
        lambda n: factorial(n + b) if varies(n) else plain_factorial(int(n) + b),
        lambda n: binomial(n, b) if varies(n) else comb(int(n), b),
    ]
    first, second = random.sample(parts, 2)
    return lambda n: first(n) + (b - 1) * second(n)


def random_gamble(random, steps):
    return (COIN**steps if steps > 1 else COIN).gamble([random.randint(-2, 2) for _ in range(2**steps)])


def exchangeable(random):
    gamble, side = random_gamble(random, 2), random.choice(["lower", "upper"])
    assessed = random.choice([[], [P([1, 0]) >= "2/3"], [P([1, 0]).between("1/4", "1/2")]])
    model = lambda n: ExchangeableOfLength(COIN, n, assessed) if varies(n) else Exchangeable(COIN, int(n), assessed)  # noqa: E731
    return lambda n: getattr(model(n + 1), side)(gamble)


def dirichlet(random):
    gamble, side, tails = random_gamble(random, 1), random.choice(["lower", "upper"]), random.randint(0, 3)
    return lambda n: getattr(ImpreciseDirichlet(COIN, 2, [n if varies(n) else int(n), tails]), side)(gamble)


def process(random):
    kind, side = random.choice([Adaptive, IIDEnvelope, LocallyImprecise]), random.choice(["lower", "upper"])
    ask, heads = getattr(kind([COIN.measure(["1/4", "3/4"]), COIN.measure(["2/3", "1/3"])]), side), COIN.event(["h"])
    relation, end, factor = *random.choice([("==", 0), (">", 0), ("==", 1), ("<", 1)]), random.choice([-2, 1])

    def value(n):
        count = sum_over(lambda i: shift(heads, i - 1), 1, n) if varies(n) else Variables(COIN).count("h", stop=int(n))
        return ask(factor * count.compare(relation, end * n) + 1) + ask(factor * count) / n

    return value


def chain(random):
    rows = {x: {"h": sorted(Q(random.randint(0, 4), 4) for _ in range(2)), "t": (0, 1)} for x in "ht"}
    model, gamble = markov_chain(COIN.measure([1, 0]), rows), random_gamble(random, random.randint(1, 2))
    return lambda n: model.lower(shift(gamble, n - 1 if varies(n) else int(n) - 1, COIN))


MAKERS = (arithmetic, arithmetic, exchangeable, dirichlet, process, chain)


def trial(seed, tried):
    """The other side is the value at some n, or that at the next n, so that most statements are close to true."""
    random = Random(seed)
    value, relation = MAKERS[seed % len(MAKERS)](random), random.choice(RELATIONS)
    values = {n: Q(value(Q(n))) for n in range(1, tried + 2)}
    bound = random.choice([None, min(values.values()), max(values.values()), values[tried] + Q(1, 50)])
    if random.random() < 3 / 4:  # one that is true at the first few values, if there is one
        early = [(values[n], values[n + 1] if bound is None else bound) for n in range(1, 6)]
        relation = next((each for each in random.sample(RELATIONS[:5], 5) if all(starmap(each, early))), relation)
    n = Parameters({"n": "1.."})["n"]
    verdict = relation(value(n), value(n + 1) if bound is None else bound).for_all()
    failing = [n for n in range(1, tried + 1) if not relation(values[n], values[n + 1] if bound is None else bound)]
    if verdict.status == "holds":
        assert not failing
    elif verdict.status == "refuted":
        [at] = verdict.point.values()
        assert not relation(value(at), value(at + 1) if bound is None else bound)
        assert not verdict.is_least or at == min(failing, default=at)
    assert "cannot be certified" not in verdict.reason
    return verdict.status if verdict.status == "undecided" else wholly_accepted(verdict).status


def test_random_statements(monkeypatch):
    monkeypatch.setattr(verdicts, "FIRST_SCAN", 0)  # so that the search for a proof meets the false ones too
    monkeypatch.setattr(verdicts, "PROOF_WORK", 20_000)
    monkeypatch.setattr(verdicts, "SECOND_SCAN", 10_000)
    monkeypatch.setattr(verdicts, "FAR_SCAN", 2_000)
    found = Counter(trial(seed, 12) for seed in range(18))
    assert found["holds"] >= 5 and found["refuted"] >= 5


def by_urn(gamble, amounts, steps):
    """The expectation under a Pólya urn, sequence by sequence."""
    chances = (prod(amounts[x] + path[:k].count(x) for k, x in enumerate(path)) for path in gamble.space)
    return sum(map(operator.mul, chances, gamble)) / prod(sum(amounts.values()) + k for k in range(steps))


@pytest.mark.parametrize("seed", range(6))
def test_several_draws_against_every_prior_on_a_grid(seed):
    random = Random(seed)
    space, steps = (COIN, 3) if seed % 2 else (Space("htx"), 2)
    gamble = (space**steps).gamble([random.randint(-3, 3) for _ in space**steps])
    counts = {x: random.randint(0, 2) for x in space}
    found = wholly_accepted(ImpreciseDirichlet(space, 3, counts).lower(gamble))
    low, high = found if isinstance(found, Bounds) else (found, found)

    def expected(shares):
        return by_urn(gamble, {x: counts[x] + 3 * Q(share) for x, share in zip(space, shares)}, steps)

    grid = [(Q(i, 8), Q(j, 8), Q(8 - i - j, 8)) for i in range(9) for j in range(9 - i) if i + j == 8 or seed % 2 == 0]
    assert low <= min(map(expected, grid)) and high == expected(found.shares) and high - low <= Q(1, 10**9)


@pytest.mark.parametrize("seed", range(8))
def test_an_endless_sequence_against_long_ones_and_independent_draws(seed):
    random = Random(seed)
    gamble, assessed = random_gamble(random, 2), [P([1, 0]).between("1/7", "3/5")] * (seed % 2)
    low, high = wholly_accepted(InfinitelyExchangeable(COIN, assessed).lower(gamble))
    assert low == high and 0 <= low - Exchangeable(COIN, 200, assessed).lower(gamble) <= Q(2, 199)
    assert all(low <= Bernstein(gamble)([Q(k, 35), 1 - Q(k, 35)]) for k in range(5, 22))


if __name__ == "__main__":
    verdicts.FIRST_SCAN, verdicts.PROOF_WORK, verdicts.SECOND_SCAN, verdicts.FAR_SCAN = 0, 30_000, 15_000, 2_000
    print(Counter(trial(seed, 30) for seed in range(100, 100 + int(sys.argv[1]))))
