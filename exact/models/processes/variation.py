"""The total variation distance between two product measures."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, product
from math import gcd, prod

from exact.core.answers import Evidence, Value
from exact.core.certificates import Certificate
from exact.core.measures import Measure
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import lifted
from exact.core.progress import track
from exact.core.terms import Sort
from exact.errors import InputError, LimitError
from exact.models.processes.limits import horizon
from exact.models.processes.linear import denominator_bits
from exact.models.processes.models import LocallyPrecise
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text

MAX_RATIOS = 300_000
MAX_FORMULAS = 2_000
_MAX_UPDATES = 5_000_000


def _by_likelihood(steps: Sequence[tuple[Measure, Measure]]) -> list[tuple[Fraction, int, int]]:
    """For each likelihood ratio ``a : b`` of the sequences, ``a / (a + b)`` and the numerators of their two masses."""
    classes, updates = {(1, 1): (1, 1)}, 0
    for first, second in track(steps, "steps", len(steps)):
        pairs = [pair for pair in zip(first.vector.numerators, second.vector.numerators) if any(pair)]
        updates += len(classes) * len(pairs)
        if len(classes) * len(pairs) > MAX_RATIOS or updates > _MAX_UPDATES:
            raise LimitError("the exact distance needs too many likelihood ratios. Try fewer steps")
        longer: dict[tuple[int, int], tuple[int, int]] = {}
        for (a, b), (p, q) in classes.items():
            for x, y in pairs:
                if common := gcd(a * x, b * y):
                    ratio = a * x // common, b * y // common
                    so_far = longer.get(ratio, (0, 0))
                    longer[ratio] = so_far[0] + p * x, so_far[1] + q * y
        classes = longer
    return [(Fraction(a, a + b), p, q) for (a, b), (p, q) in classes.items()]


@lifted(Sort.NUMBER)
def total_variation(first: LocallyPrecise, second: LocallyPrecise, n: int) -> Value:
    """The greatest difference between the probabilities that two precise models give an event on ``n`` steps.

    The models are ``first`` and ``second``.

    >>> from exact import IID, Space, total_variation
    >>> coin = Space("ht")
    >>> print(total_variation(IID(coin.measure(["1/3", "2/3"])), IID(coin.measure(["2/3", "1/3"])), 3))
    13/27
    """
    if not isinstance(first, LocallyPrecise) or not isinstance(second, LocallyPrecise):
        raise InputError("the total variation distance is between two precise models, IID or LocallyPrecise")
    first.space.require_same(second.space, "second model")
    if varies(n):
        raise InputError("the number of steps of total_variation is a count, so it takes no parameter")
    length = horizon(n)
    laws = first.steps(length), second.steps(length)
    value = _by_paths(*laws) if current_point() else _by_sorting(*laws)

    def certify() -> Certificate:
        stated = [[measure.to_json() for measure in law] for law in laws]
        problem = {"kind": "estimation.variation", "space": first.space.to_json(), "measures": stated}
        return Certificate(problem, text(value), {})

    return Value(value, Evidence(certify, f"half the sum of the differences in mass, over {length:,} steps"))


def _by_paths(*laws: Sequence[Measure]) -> Fraction:
    """The definition. Sorting likelihood ratios that hold parameters would cut their range wherever two cross."""
    paths = Counter({(Fraction(1), Fraction(1)): 1})  # by their masses under the two laws
    for first, second in zip(*laws):
        if len(paths) * len(first.space) > MAX_FORMULAS:
            raise LimitError(f"with parameters, the paths may have at most {MAX_FORMULAS:,} masses. Try fewer steps")
        longer = Counter[tuple[Fraction, Fraction]]()
        for ((p, q), count), (x, y) in product(paths.items(), zip(first.vector, second.vector)):
            longer[p * x, q * y] += count
        paths = longer
    return sum((count * (p - q) for (p, q), count in paths.items() if p > q), Fraction(0))


def _by_sorting(*laws: Sequence[Measure]) -> Fraction:
    denominator_bits([tuple(measure.vector.numerators) for law in laws for measure in law])
    left, right = (prod(measure.vector.denominator for measure in law) for law in laws)
    steps, length = list(zip(*laws)), len(laws[0])

    # Meet in the middle: a start and an end together favour the first model when their ratios multiply to enough.
    starts, ends = _by_likelihood(steps[: length // 2]), _by_likelihood(steps[length // 2 :])
    ends.sort(key=lambda end: (float(end[0]), end[0]))  # rounding keeps the order, and ties go to the Fraction
    keys = [(float(share), share) for share, _, _ in ends]
    masses = [end[1] for end in ends], [end[2] for end in ends]
    above = [list(accumulate(reversed(side), initial=0))[::-1] for side in masses]
    excess = 0
    for _, p, q in starts:
        even = Fraction(q * left, q * left + p * right)
        place = bisect_right(keys, (float(even), even))
        excess += p * above[0][place] * right - q * above[1][place] * left
    return Fraction(excess, left * right)
