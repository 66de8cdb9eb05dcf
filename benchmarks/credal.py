"""Vertices, set functions, tables and decisions, beside other exact tools: ``python -m benchmarks.credal``.

Times are CPU seconds. Ours include building the model from ready-made gambles. ``check`` is the time to write the
certificate and verify it.
"""

import random
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from typing import Any

import exact
from benchmarks import peers, workloads
from benchmarks.measuring import checking, timed
from exact import CredalSet, Model, P, ProbabilityTable, SetFunction, Space
from exact.core.tables import Table
from exact.models.credal.enumeration import nearest_first
from exact.numbers.vectors import cleared

Bounds = list[tuple[Any, Fraction]]

SAMPLE = 8


def indicator(mask: int, size: int) -> list[int]:
    return [mask >> x & 1 for x in range(size)]


def envelope(size: int, count: int) -> Bounds:
    """The lower probability of every event under some random measures."""
    rng = random.Random(1)
    points = [[rng.randint(1, 50) for _ in range(size)] for _ in range(count)]
    events = [indicator(mask, size) for mask in range(2**size)]
    return [(a, min(Fraction(sum(map(int.__mul__, a, p)), sum(p)) for p in points)) for a in events]


def convex(size: int) -> Bounds:
    """A 2-monotone table, with a vertex for each order of the outcomes."""
    return [(indicator(mask, size), Fraction(mask.bit_count(), size) ** 2) for mask in range(2**size)]


def intervals(size: int) -> Bounds:
    rng = random.Random(1)
    lower = [(indicator(1 << x, size), Fraction(rng.randint(40, 60), 100 * size)) for x in range(size)]
    return lower + [([-v for v in one], -Fraction(rng.randint(140, 160), 100 * size)) for one, _ in lower]


def whole_rows(bounds: Bounds) -> list[list[int]]:
    return [cleared([value - bound for value in gamble])[0] for gamble, bound in bounds]


def bare_ppl(rows: Sequence[Sequence[int]], *, one_by_one: bool) -> int:
    """PPL sorts the rows that it converts together, so only ``one_by_one`` keeps their order."""
    from ppl import C_Polyhedron, Linear_Expression

    cone = C_Polyhedron(len(rows[0]), "universe")
    for row in rows:
        cone.add_constraint(Linear_Expression(row, 0) >= 0)
        if one_by_one:
            cone.is_bounded()
    return len([tuple(map(int, g.coefficients())) for g in cone.minimized_generators() if g.is_ray()])


def cddlib(rows: Sequence[Sequence[int]]) -> int:
    from cdd import RepType, gmp

    matrix = gmp.matrix_from_array([[0, *row] for row in rows], rep_type=RepType.INEQUALITY)
    return sum(not row[0] for row in gmp.copy_generators(gmp.polyhedron_from_matrix(matrix)).array)


def vertex_row(name: str, bounds: Bounds) -> list[object]:
    space = Space(range(size := len(bounds[0][0])))
    assessments = [P(space.gamble(gamble)) >= bound for gamble, bound in bounds]
    vertices, ours = timed(lambda: CredalSet(space, assessments).vertices(), 3)
    units, rows = [indicator(1 << x, size) for x in range(size)], whole_rows(bounds)
    deepest = sorted(rows, key=lambda row: Fraction(sum(row), max(row) - min(row) or 1))
    orders = [units + rows, units + sorted(rows, key=lambda row: [x > 0 for x in row]), units + deepest]
    orders.append(list(map(list, nearest_first(size, [tuple(row) for row in units + rows if min(row) < max(row)], []))))
    runs = [timed(lambda: bare_ppl(units + rows, one_by_one=False), 2)]
    runs += [timed(partial(bare_ppl, order, one_by_one=True)) for order in orders]
    other = [timed(lambda: cddlib(units + rows))] if find_spec("cdd") else []
    assert {count for count, _ in runs + other} == {len(vertices)}
    best, cdd = min(seconds for _, seconds in runs), f"{other[0][1]:.3f}" if other else "absent"
    return [name, len(vertices), f"{ours:.3f}", f"{best:.3f}", f"{ours / best:.2f}", cdd, f"{checking(vertices):.2f}"]


def against_soplex(name: str, ask: Callable[[], Any], bounds: Bounds, queries: list[Any], count: int) -> list[object]:
    answer, ours = timed(ask)
    if not peers.installed()["SoPlex"]:
        return [name, f"{ours:.3f}", "absent", "", f"{checking(answer):.2f}"]
    values, seconds = peers.soplex((bounds, queries), 60)
    assert values == Model(Space(range(len(queries[0]))), [P(f) >= c for f, c in bounds]).lower_many(queries)
    theirs = seconds / len(queries) * count
    return [name, f"{ours:.3f}", f"{theirs:.1f}", f"{theirs / ours:.0f}", f"{checking(answer):.2f}"]


def lp_rows() -> Iterator[list[object]]:
    rng, space = random.Random(1), Space(range(10))
    for name, bounds in (("an envelope", envelope(10, 40)), ("2-monotone", convex(10))):
        table = SetFunction(space, [bound for _, bound in bounds])
        sample = [event for event, _ in rng.sample(bounds[1:-1], SAMPLE)]
        ask = ProbabilityTable(space, lower=table).is_coherent
        yield against_soplex(f"coherence, 10 outcomes, {name}", ask, bounds, sample, 1022)
    space = Space(range(50))
    for count in (20, 100):
        bounds, options = workloads.dense(50, count, 200)
        assessments, gambles = [P(space.gamble(f)) >= c for f, c in bounds], list(map(space.gamble, options))
        sample = [list(f - g) for f, g in (rng.sample(gambles, 2) for _ in range(SAMPLE))]

        def choose(assessments: Any = assessments, gambles: Any = gambles) -> Any:
            return exact.maximal(Model(space, assessments), gambles)

        yield against_soplex(f"maximality, 200 options, {count} assessments", choose, bounds, sample, 200 * 199)


_MOEBIUS = """
import random, exact
from benchmarks.measuring import megabytes, timed
from fractions import Fraction
rng = random.Random(1)
function = exact.SetFunction(exact.Space(range(20)), [Fraction(rng.randrange({0}), {0}) for _ in range(2**20)])
masses, seconds = timed(function.moebius)
assert masses.moebius_inverse() == function
print(f"{{seconds:.2f}}", int(megabytes()))
"""


def moebius_row(digits: int) -> list[str]:
    """In a process of its own, whose peak memory includes the input."""
    script = _MOEBIUS.format(10**digits)
    return [f"{digits} digits", *subprocess.check_output([sys.executable, "-c", script], text=True).split()]


def main() -> None:
    CredalSet(Space(range(7)), [P(f) >= c for f, c in envelope(7, 2)]).vertices()  # loads the libraries
    cases = {
        "dense, 9 outcomes, 40 rows": workloads.dense(9, 40, 0)[0],
        "dense, 11 outcomes, 22 rows": workloads.dense(11, 22, 0)[0],
        "events, 16 outcomes, 14 rows": workloads.events(16, 14, 0)[0],
        "envelope, 7 outcomes": envelope(7, 5),
        "2-monotone, 7 outcomes": convex(7),
        "intervals, 12 outcomes": intervals(12),
    }
    header = ["", "vertices", "exact", "best PPL", "exact / PPL", "cddlib", "check"]
    print(Table("Vertices", header, [vertex_row(*case) for case in cases.items()]))
    header = ["", "exact", "SoPlex", "times faster", "check"]
    print(Table(f"Against one SoPlex solve for each event or pair, from a sample of {SAMPLE}", header, list(lp_rows())))
    print(Table("Möbius transform on 20 outcomes", ["values", "seconds", "peak MB"], [moebius_row(6), moebius_row(30)]))


if __name__ == "__main__":
    main()
