"""Fröhlich and Williamson, section 5: statements that are checked on every case of a size, or on random ones."""

from fractions import Fraction
from itertools import compress, product
from math import ceil, prod, sqrt
from random import Random

from exact import SelectionBound, Space, selection_rule, walley_fine_trajectory
from proofs.entries import entry

coin = Space("ht")
WINDOWS = [lambda n: ceil(sqrt(n)), lambda n: (n + 1) // 2, lambda n: n, lambda n: n if n % 3 else n // 3]


@entry(
    "Proposition 5.2 (proof)",
    "The least estimate from index m on is the least average from the earliest start of those windows on.",
    instances="all 512 sequences of nine tosses, with every m and four windows, of which one is not monotone.",
    wrong={"from the start of the window at m": {"earliest": lambda starts: starts[0]}},
)
def least_estimate(earliest=min):
    for tosses, window in product(product("ht", repeat=9), WINDOWS):
        estimates = [lower for lower, _ in walley_fine_trajectory(coin.sequence(list(tosses)), [1, 0], window=window)]
        averages = [Fraction(tosses[:n].count("h"), n) for n in range(1, 10)]
        starts = list(map(window, range(1, 10)))
        yield all(min(estimates[m:]) == min(averages[earliest(starts[m:]) - 1 :]) for m in range(9))


def random_case(random, n):
    """Measures on three outcomes, and two rules that each select about three steps in four."""
    space = Space("abc")
    weights = [[random.randint(1, 4) for _ in space] for _ in range(n)]
    measures = [space.measure([Fraction(w, sum(row)) for w in row]) for row in weights]
    rules = [[1] + [int(random.random() < 0.75) for _ in range(n - 1)] for _ in range(2)]
    return measures, rules


def misses(outcomes, measures, rule, within):
    """Whether a frequency along the rule is that far from its mean."""
    seen, used = list(compress(outcomes, rule)), list(compress(measures, rule))
    return any(abs(seen.count(x) - sum(m[x] for m in used)) >= within * len(used) for x in "abc")


@entry(
    "Proposition 5.8, on three outcomes",
    "The bound holds for any measures and rules, and so does Hoeffding's.",
    instances="""ten seeded random cases of 14 steps and two rules, in which Hoeffding's bound is below 1. In ten of
    five steps, the exact probability is also summed over all sequences.""",
    wrong={"rules with too few steps count too": {"counted": lambda least: 1}},
)
def selection_bounds(counted=lambda least: least):
    random = Random(58)
    for _ in range(10):
        measures, rules = random_case(random, 14)
        tail = SelectionBound(measures, map(selection_rule, rules), 14, min(map(sum, rules)), "1/2")
        yield tail.holds()
        yield tail.holds(hoeffding=True)
        yield tail.hoeffding.upper < 1
    for _ in range(10):
        measures, rules = random_case(random, 5)
        least, within = max(map(sum, rules)), Fraction(2, 5)
        yield SelectionBound(measures, map(selection_rule, rules), 5, least, within).probability == sum(
            prod(m[x] for m, x in zip(measures, outcomes))
            for outcomes in product("abc", repeat=5)
            if any(misses(outcomes, measures, rule, within) for rule in rules if sum(rule) >= counted(least))
        )
