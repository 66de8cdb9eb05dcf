"""The expectation of a graph's whole payoffs when the steps are independent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from math import comb, factorial, prod
from operator import mul

from ...allowance import spend
from ...arithmetic.counts import count_vectors, number_of_count_vectors
from ...arithmetic.graphs import Graph
from ...kernel.recurrences import Row, afford, mix

_MOST_COINS = 8  # the law of the counts is worked out at once for so many distinct coins


def _multinomial_law(row: Row, total: int) -> Iterator[int]:
    """The weight of each count vector after one row is repeated."""
    bits = total * (sum(row) * total).bit_length()
    spend(number_of_count_vectors(total, len(row)) * len(row) * 3, bits // 2, bits // 2)
    factorials = [factorial(count) for count in range(total + 1)]
    powers = [[mass**count for count in range(total + 1)] for mass in row]
    for counts in count_vectors(total, len(row)):
        orders = factorials[total] // prod(factorials[count] for count in counts)
        yield orders * prod(power[count] for power, count in zip(powers, counts))


def _law_of_heads(tosses: dict[Row, int]) -> Iterator[int]:
    """The weight of each number of heads, after each coin is tossed so many times.

    These are the coefficients of P, the product of ``(tails + heads x) ** times``. With Q the product of the distinct
    factors, it solves Q P' = R P for a polynomial R, which gives each coefficient from the few before it.
    """
    q, r = [1], [0]
    lowest, sure_heads, degree = 1, 0, 0
    for (heads, tails), times in tosses.items():
        lowest *= (tails or heads) ** times
        if tails:
            r = [tails * a + heads * b + times * heads * c for a, b, c in zip([*r, 0], [0, *r], [*q, 0])]
            q = [tails * a + heads * b for a, b in zip([*q, 0], [0, *q])]
            degree += times
        else:
            sure_heads += times
    yield from [0] * sure_heads
    latest = [lowest]  # the last first
    for j in range(degree + 1):
        yield latest[0]
        following = sum([(r[i] - (j - i) * q[i + 1]) * term for i, term in enumerate(latest[: len(q) - 1])])
        latest = [following // (q[0] * (j + 1)), *latest[: len(q)]]


def _count_law(uses: dict[Row, int]) -> Iterator[int]:
    """The law of the count vector, after one row repeated or after some coins repeated."""
    row, total = next(iter(uses.items()))
    return _multinomial_law(row, total) if len(row) > 2 else _law_of_heads(uses)


def expectation(graph: Graph[int], steps: Sequence[Row]) -> int:
    """Under the product of the rows, times the product of their sums.

    On counts the order of the steps does not matter, so the commonest rows go first, all at once.
    """
    commonest: dict[Row, int] = {}
    if graph.layers is None:
        commonest = dict(Counter(steps).most_common(_MOST_COINS if graph.outcomes == 2 else 1))
    others = [row for row in steps if row not in commonest]
    values = graph.payoffs
    states = (len(others) + 1) * len(values) if graph.layers is None else graph.states()
    afford(states * graph.outcomes // 2, sum((sum(row) - 1).bit_length() for row in steps))
    for back, row in enumerate(reversed(others), 1):
        values = mix(row, graph.branches(graph.length - back, values))
    return sum(map(mul, _count_law(commonest), values)) if commonest else int(values[0])


def multiset_values(graph: Graph[int], rows: Sequence[Row]) -> list[int]:
    """On counts, the expectation for each number of times that each row is used, in ascending order."""
    size = comb(graph.length + len(rows) + graph.outcomes - 2, graph.length)
    afford(4 * size * graph.outcomes, graph.length * (sum(rows[0]) - 1).bit_length())

    def law_of_last(total: int) -> list[int]:
        return list(_count_law({rows[-1]: total}))

    law = cache(law_of_last) if len(rows) > 2 else law_of_last  # with two rows, no total comes twice

    def using(values: Sequence[int], left: int, index: int) -> Iterator[int]:
        if index == len(rows) - 1 or not left:
            yield sum(map(mul, law(left), values))
            return
        for rest in range(left, -1, -1):
            yield from using(values, rest, index + 1)
            values = mix(rows[index], graph.branches(rest - 1, values))

    return list(using(graph.payoffs, graph.length, 0))


def on_counts(graph: Graph[int]) -> Graph[int]:
    """The average payoff over the orders of each count vector, times a positive number."""
    if graph.layers is None:
        return graph
    afford(graph.states() * graph.outcomes * number_of_count_vectors(graph.length, graph.outcomes))
    units = [(graph.length + 1) ** x for x in range(graph.outcomes)]  # a count vector is one integer here
    sums: Sequence[dict[int, int]] = [{0: payoff} for payoff in graph.payoffs]
    for time in reversed(range(graph.length)):
        earlier = []
        for branches in zip(*graph.branches(time, sums)):
            total: dict[int, int] = {}
            for unit, later in zip(units, branches):
                for counts, payoff in later.items():
                    total[counts + unit] = total.get(counts + unit, 0) + payoff
            earlier.append(total)
        sums = earlier
    vectors = count_vectors(graph.length, graph.outcomes)
    payoffs = [sums[0][sum(map(mul, units, counts))] * prod(map(factorial, counts)) for counts in vectors]
    return Graph(graph.outcomes, graph.length, payoffs)
