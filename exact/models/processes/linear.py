"""Expectations under independent products. Masses are integers: the caller divides by their sums."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from math import log2, prod
from operator import mul
from typing import Any, TypeAlias

from exact.core.spaces import Space
from exact.core.variables.counts import CountSpace, count_vectors
from exact.core.variables.diagrams import CountDiagram, Diagram, expected_payoffs
from exact.limits import require_digits
from exact.models.processes.limits import require_work
from exact.numbers.rings import InRing

WholeMasses: TypeAlias = tuple[int, ...]

_COINS_AT_ONCE = 8  # the recurrence for the number of heads has one term for each coin


def denominator_bits(steps: Sequence[WholeMasses]) -> int:
    """The size of the denominator of a product measure, which is refused if it is past the limit on digits."""
    bits = sum(times * log2(sum(masses)) for masses, times in Counter(steps).items())
    require_digits(bits * 0.30103)
    return int(bits)


def scale_of(steps: Sequence[WholeMasses]) -> int:
    """The denominator of a product measure."""
    return prod(sum(masses) ** times for masses, times in Counter(steps).items())


def expectation(diagram: Diagram, steps: Sequence[WholeMasses]) -> int:
    """The expected payoff under a product measure, times its denominator."""
    bits = denominator_bits(steps)
    if not isinstance(diagram, CountDiagram):
        require_work(diagram.states() * diagram.outcomes, bits)
        return int(expected_payoffs(diagram, steps)[0])
    # Order does not matter, so the frequent measures go first, where their law has a closed form.
    frequent = dict(Counter(steps).most_common(_COINS_AT_ONCE if diagram.outcomes == 2 else 1))
    rare = [masses for masses in steps if masses not in frequent]
    require_work(sum(diagram.width(diagram.length - back) for back in range(len(rare) + 1)) * diagram.outcomes, bits)
    values = expected_payoffs(diagram, rare)
    if diagram.outcomes == 2:
        return sum(map(mul, _heads(frequent), values))
    ((masses, times),) = frequent.items()
    return int(iid_expectation(values, times, masses))


def _heads(coins: Mapping[WholeMasses, int]) -> Iterator[int]:
    """The coefficients of ``P``, the product of ``(tails + heads x)^times``, from the equation ``Q P' = R P``."""
    q, r, first, degree, certain = [1], [0], 1, 0, 1
    for (heads, tails), times in coins.items():
        if tails:
            r = [tails * a + heads * b + times * heads * c for a, b, c in zip([*r, 0], [0, *r], [*q, 0])]
            q = [tails * a + heads * b for a, b in zip([*q, 0], [0, *q])]
            first, degree = first * tails**times, degree + times
        else:
            certain *= heads**times
            yield from [0] * times
    recent = [first * certain]
    for power in range(degree + 1):
        yield recent[0]
        terms = ((r[back] - (power - back) * q[back + 1]) * term for back, term in zip(range(len(q) - 1), recent))
        recent = [sum(terms) // (q[0] * (power + 1)), *recent[: len(q)]]


def iid_expectation(values: Sequence[int], total: int, masses: Sequence[InRing]) -> InRing:
    """The multinomial expectation of a gamble on count vectors. The masses may lie in any ring."""

    @cache
    def power(outcome: int, exponent: int) -> InRing:
        return masses[outcome] ** exponent

    def within(start: int, total: int, outcome: int) -> InRing:
        others = len(masses) - outcome - 1
        if not others or not total:
            return values[start] * power(outcome, total)
        terms, ways = [], 1
        for count in range(total + 1):
            terms.append(ways * (values[start] if others == 1 else within(start, total - count, outcome + 1)))
            start += count_vectors(total - count, others)
            ways = ways * (total - count) // (count + 1)
        return halves(terms, outcome, others == 1)

    def halves(terms: Sequence[InRing | int], outcome: int, last: bool) -> InRing:
        """The sum of ``terms[j] x^j`` for two or more, where the last two outcomes also bring ``y^(degree - j)``."""
        middle = len(terms) // 2
        low = halves(terms[:middle], outcome, last) if middle > 1 else terms[0]
        high = halves(terms[middle:], outcome, last) if len(terms) > 2 else terms[1]
        if last:
            low = power(outcome + 1, len(terms) - middle) * low
        return power(outcome, middle) * high + low

    return within(0, total, 0)


def multisets(measures: int, length: int) -> CountSpace:
    """The ways to choose one of the measures at each step, when order does not matter."""
    return CountSpace(Space(range(measures)), length)


def multiset_expectations(diagram: Diagram, rows: Sequence[WholeMasses]) -> list[int]:
    """For each of the ``multisets``, the expectation averaged over its orders, times a number that is the same for all.

    They are the Bernstein coefficients of the iid expectation under a mixture of the rows.
    """
    import flint

    length, count = diagram.length, len(rows)
    forms: list[Any]
    if count == 2:
        forms = [flint.fmpz_poly([second, first]) for first, second in zip(*rows)]
    else:
        ring = flint.fmpz_mpoly_ctx.get(("t", count))
        forms = [sum(map(mul, masses, ring.gens())) for masses in zip(*rows)]
    if isinstance(diagram, CountDiagram):
        polynomial: Any = iid_expectation(diagram.leaves, length, forms)
    else:
        polynomial = expected_payoffs(diagram, [forms] * length)[0]
    terms = (polynomial[counts[0] if count == 2 else counts] for counts in multisets(count, length))
    factorials = list(accumulate(range(1, length + 1), mul, initial=flint.fmpz(1)))
    weighted = (term * prod(map(factorials.__getitem__, c)) for term, c in zip(terms, multisets(count, length)))
    common = factorials[-1] if isinstance(diagram, CountDiagram) else 1
    return [int(term // common) for term in weighted]
