"""The theorem's finite content, on every small family."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import prod

from exact import IID, IntervalEstimator, LocallyPrecise, Space, estimable, total_variation
from proofs import entry

INTERVALS = list(combinations_with_replacement([Fraction(k, 4) for k in range(5)], 2))
COIN = Space([0, 1])


def coin(chance):
    return COIN.measure([1 - chance, chance])


def is_disjoint(family):
    """Condition (ii), word for word."""
    counted = [interval for interval in family if interval not in ((0, 0), (1, 1))]
    return all(high < other or top < low for (low, high), (other, top) in combinations(counted, 2))


def families():
    return (family for size in (1, 2, 3) for family in combinations(INTERVALS, size))


@entry(
    "Theorem, (ii) implies (i), on all small families",
    """Under (ii), both estimates are right whenever the mean is less than the margin from the true interval and the
    tosses are not all alike. The law of large numbers does the rest.""",
    instances="each family of up to three intervals with ends at quarters, for 40 tosses and the margin 1/8.",
    wrong={"with the margin 1/4": {"margin": Fraction(1, 4)}},
)
def estimates(margin=Fraction(1, 8)):
    for family in filter(is_disjoint, families()):
        estimator = IntervalEstimator(family, margin)
        for low, high in family:
            near = [ones for ones in range(1, 40) if low - margin < Fraction(ones, 40) < high + margin]
            counts = [40 * low] if low == high and low in (0, 1) else near
            yield all(tuple(estimator.estimate(ones, 40)) == (low, high) for ones in counts)


def is_confusable(first, second, alpha):
    """Whether chances at both ends of either interval give four tosses the same law, or laws within 1/100."""
    obstacle = estimable([first, second]).obstacle
    if hasattr(obstacle, "mixtures"):
        ends = [tuple(mixture.space) for mixture in obstacle.mixtures]
        laws = [[_chance(mixture, path) for path in COIN**4] for mixture in obstacle.mixtures]
        has_both = sorted(ends) == sorted(tuple(dict.fromkeys(interval)) for interval in (first, second))
        return has_both and all(map(all, obstacle.mixtures)) and laws[0] == laws[1]
    point = obstacle.point
    far_ends = min(first[0], second[0]), max(first[1], second[1])
    laws = [LocallyPrecise([coin(point + alpha * (end - point) / n) for n in range(1, 5)]) for end in far_ends]
    distance = sum(total_variation(law, IID(coin(point)), 4) for law in laws)
    return distance <= obstacle.bound(alpha).lower and obstacle.bound(alpha).upper < Fraction(1, 100)


def _chance(mixture, path):
    """Of a path, when each toss first draws its own chance from the mixture."""
    draws = product(mixture.space, repeat=len(path))
    return sum(prod(mixture[p] * (p if x else 1 - p) for p, x in zip(chances, path)) for chances in draws)


@entry(
    "Theorem, (i) implies (ii), on all small pairs",
    "Two intervals that break (ii) have chances that give the tosses the same law, or nearly so.",
    instances="""each such pair with ends at quarters. The laws are compared on four tosses, and by Pinsker's bound on
    all. The step from there to all estimators is the slides' own.""",
    wrong={"with chances that start half way to the far end": {"alpha": Fraction(1, 2)}},
)
def obstacles(alpha=Fraction(1, 200)):
    for pair in combinations(INTERVALS, 2):
        if not is_disjoint(pair):
            yield is_confusable(*pair, alpha)
