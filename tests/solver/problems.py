"""Random programs, and the test of a result against its definition."""

from array import array
from fractions import Fraction
from random import Random

from exact.solver import Infeasible, Optimal, Row, Unbounded


def dot(dense, sparse):
    return sum(dense[j] * x for j, x in sparse.items())


def assert_feasible(rows, point, homogeneous=False):
    assert all(x > 0 for x in point.values())
    for coefficients, bound, equal in rows:
        slack = dot(coefficients, point) - (0 if homogeneous else bound)
        assert slack == 0 if equal else slack >= 0


def proved_bound(rows, multipliers, cost):
    assert all(y > 0 or (rows[i].equal and y != 0) for i, y in multipliers.items())
    for j, c in enumerate(cost):
        assert sum(y * rows[i].coefficients[j] for i, y in multipliers.items()) <= c
    return dot([row.bound for row in rows], multipliers)


def assert_proved(rows, cost, result):
    """By weak duality, a result that passes is the true one."""
    if isinstance(result, Optimal):
        assert_feasible(rows, result.point)
        assert dot(cost, result.point) == result.value == proved_bound(rows, result.multipliers, cost)
    elif isinstance(result, Infeasible):
        assert proved_bound(rows, result.multipliers, [0] * len(cost)) > 0
    else:
        assert_feasible(rows, result.point)
        assert_feasible(rows, result.ray, homogeneous=True)
        assert dot(cost, result.ray) < 0


def assert_batch_proved(rows, costs, batch):
    if isinstance(batch, Infeasible):
        assert_proved(rows, costs[0], batch)
        return
    for i, cost in enumerate(costs):
        assert_proved(rows, cost, batch.optimum(i))
        assert type(batch.numerators[i]) is type(batch.denominators[i]) is int
        assert batch.denominators[i] > 0
        assert Fraction(batch.numerators[i], batch.denominators[i]) == batch.optimum(i).value


ENTRIES = {
    "degenerate": lambda rng: rng.choice([-1, 0, 0, 1]),
    "plain": lambda rng: rng.randint(-100, 100),
    "near 64 bits": lambda rng: rng.choice([-(2**63), 2**63 - 1, 2**62, -(2**31), 2**32, 1, 0]),
    "near ties": lambda rng: rng.randint(-1, 1) * 10**25 + rng.randint(-3, 3),
    "any size": lambda rng: rng.randint(-9, 9) * 10 ** rng.choice([0, 0, 10, 20, 400, 800]),
}


def vector(rng, kind, width):
    entries = [ENTRIES[kind](rng) for _ in range(width)]
    fits = all(-(2**63) <= x < 2**63 for x in entries)
    return array("q", entries) if fits and rng.random() < 0.9 else tuple(entries)


def program(rng, kind, width, height, bounded=False):
    """Rows through or near a random point, so that feasibility is often a close call."""
    point = {j: Fraction(rng.randint(1, 5), 7) for j in range(width) if rng.random() < 0.6}
    gaps = rng.choice([[0], [0, 1], [1, 2, 30], [0, 1, 1, -1]])
    unit = rng.choice([1, 1, Fraction(1, 10), Fraction(1, 10**30), Fraction(1, 10**400)])
    rows = [Row((1,) * width, sum(point.values()), True)] if bounded else []
    for _ in range(height):
        coefficients, equal = vector(rng, kind, width), rng.random() < 0.15
        gap = 0 if equal and rng.random() < 0.8 else rng.choice(gaps) * unit
        rows.append(Row(coefficients, dot(coefficients, point) - gap, equal))
    return rows


def assert_results_prove_themselves(solver, kind, shapes):
    """On a random program of each shape. All three kinds of result must occur."""
    rng, seen = Random(kind), set()
    for width, height in shapes:
        rows = program(rng, kind, width, height, bounded=rng.random() < 0.5)
        solved = solver(width, rows)
        for _ in range(2):
            cost = vector(rng, kind, width)
            result = solved.minimise(cost)
            assert_proved(rows, cost, result)
            seen.add(type(result))
    assert seen == {Optimal, Infeasible, Unbounded}
