"""Natural extension straight from its definition, by Fourier-Motzkin elimination. It shares no code with exact.

A bet is a payoff and the set of outcomes where it needs slack, which is empty for a closed one.
"""

from fractions import Fraction
from itertools import combinations


def eliminated(rows, count):
    """Rows (coefficients..., constant), each > 0 or >= 0, without their first ``count`` variables."""
    for _ in range(count):
        scaled = [([entry / (abs(row[0]) or 1) for entry in row], strict) for row, strict in rows]
        above, below, rest = ([each for each in scaled if each[0][0] == sign] for sign in (1, -1, 0))
        rest += [([x + y for x, y in zip(p, q)], s or t) for p, s in above for q, t in below]
        rows = {(tuple(row[1:]), strict) for row, strict in rest}
    return rows


def prices(bets, gain, weight):
    """For each nonempty set of bets, the rows in mu under which they support ``gain - mu * weight``."""
    for size in range(1, len(bets) + 1):
        for used in combinations(bets, size):
            needed = set().union(*(where for _, where in used))
            rows = [([Fraction(j == k) for j in range(size + 2)], True) for k in range(size)]
            for x, (g, w) in enumerate(zip(gain, weight)):
                rows.append(([*(-Fraction(payoff[x]) for payoff, _ in used), Fraction(-w), Fraction(g)], x in needed))
            yield eliminated(rows, size)


def feasible(rows):
    return all(row[0] > 0 if strict else row[0] >= 0 for row, strict in eliminated(rows, 1))


def desirable(bets, gamble):
    return (min(gamble) >= 0 and any(gamble)) or any(map(feasible, prices(bets, gamble, [0] * len(gamble))))


def supremum(bets, gain, weight):
    """Of the mu for which some bets support ``gain - mu * weight``, or None."""
    systems = filter(feasible, prices(bets, gain, weight))
    return max((min(-row[1] / row[0] for row, _ in rows if row[0] < 0) for rows in systems), default=None)


def lower(bets, gamble, given):
    gain = [value * inside for value, inside in zip(gamble, given)]
    vacuous, supported = min(value for value, inside in zip(gamble, given) if inside), supremum(bets, gain, given)
    return vacuous if supported is None else max(vacuous, supported)


def loses(bets, loss):
    """Whether some multiple of ``-loss`` is desirable."""
    systems = prices(bets, [0] * len(loss), loss)
    return any(feasible({*rows, ((Fraction(1), Fraction(0)), True)}) for rows in systems)


def with_any_part(bets, gamble, addend, epsilon=Fraction(1, 10**2000)):
    """Whether a sliver of the addend, thinner than any gap in these problems, makes the gamble desirable."""
    return desirable(bets, [value + epsilon * extra for value, extra in zip(gamble, addend)])


def regular_lower(bets, gamble, given):
    """The natural extension with each bet closed and an arbitrarily small gain on the condition."""
    closed = [(payoff, set()) for payoff, _ in bets]
    return lower(bets if loses(closed, given) else closed, gamble, given)
