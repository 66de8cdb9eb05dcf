"""Claims with parameters and claims about every model, beside Z3 on the same claims.

Run it as ``python -m benchmarks.symbolic``. Times are CPU seconds, from the assessments to the verdict, with the
libraries already loaded. Z3's leave out the building of its terms. Its limit is CPU time too, and a time-out counts
as that limit. Each time is the least of three runs, but Z3 runs once if that takes over half a second. The ratios are
given without the checker, and with writing and checking the certificate, which Z3 does not do.
"""

import argparse
import operator
import threading
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from random import Random
from statistics import geometric_mean
from typing import Any, NamedTuple

import z3

from benchmarks.measuring import checking, timed
from exact import EveryModel, Model, P, Parameters, Space, arbitrary_events, maximum

RUNS = 3


class Claim(NamedTuple):
    name: str
    ours: Callable[[], Any]
    theirs: Callable[[], list[Any]]  # constraints that have a solution exactly when the claim is false


def measure(name: str, size: int) -> tuple[list[Any], list[Any]]:
    masses = z3.RealVector(name, size)
    return masses, [z3.Sum(masses) == 1, *(mass >= 0 for mass in masses)]


def dot(values: list[Any], masses: list[Any]) -> Any:
    return z3.Sum([value * mass for value, mass in zip(values, masses) if not isinstance(value, int) or value])


def random_model(size: int, seed: int, in_gambles: bool) -> tuple[list[Any], list[int]]:
    """Assessments ``P(f + e g) >= a + e b`` that the uniform measure meets for all e in [0, 1], and a query."""
    random, rows = Random(seed), []
    for _ in range(size):
        f, g = ([random.randint(-9, 9) * wanted for _ in range(size)] for wanted in (1, in_gambles))
        start, end = (Fraction(random.randint(1, 20), 10) for _ in range(2))
        rows.append((f, g, Fraction(sum(f), size) - start, Fraction(sum(g), size) + start - end))
    return rows, [random.randint(-9, 9) for _ in range(size)]


def lower(rows: list[Any], query: list[int]) -> Any:
    parameters = Parameters({"e": "[0, 1]"})
    e, space = parameters["e"], Space(range(len(query)))
    assessments = [P(space.gamble(f) + e * space.gamble(g)) >= a + b * e for f, g, a, b in rows]
    return Model(space, assessments, parameters=parameters).lower(query)


def one_parameter(size: int, in_gambles: bool, seed: int) -> Iterator[Claim]:
    """A bound just below the least lower prevision on a grid, and one just above it."""
    rows, query = random_model(size, seed, in_gambles)
    formula = lower(rows, query).solved()
    least = min(formula.at(e=Fraction(step, 200)) for step in range(201)).limit_denominator(1000)

    def theirs(bound: Fraction) -> list[Any]:
        e, (masses, constraints) = z3.Real("e"), measure("p", size)
        met = [dot(f, masses) + e * dot(g, masses) >= a + b * e for f, g, a, b in rows]
        return [e >= 0, e <= 1, *constraints, *met, dot(query, masses) < bound]

    for word, bound in (("true", least - Fraction(1, 100)), ("false", least + Fraction(1, 100))):
        name = f"{size} x {size}, e in the {'gambles' if in_gambles else 'bounds'}, {word} bound"
        yield Claim(name, lambda b=bound: (lower(rows, query) >= b).for_all(), lambda b=bound: theirs(b))

    top = max(formula.at(e=Fraction(step, 200)) for step in range(201)).limit_denominator(1000) + Fraction(1, 100)

    def exceeds() -> list[Any]:
        """By duality, the lower prevision is above the bound where some stakes show it."""
        e, stakes = z3.Real("e"), z3.RealVector("y", size)
        paid = (dot([f[x] - a + e * (g[x] - b) for f, g, a, b in rows], stakes) for x in range(size))
        return [e >= 0, e <= 1, *(y >= 0 for y in stakes), *(q - top > total for q, total in zip(query, paid))]

    name = f"{size} x {size}, e in the {'gambles' if in_gambles else 'bounds'}, true upper bound"
    yield Claim(name, lambda: (lower(rows, query) <= top).for_all(), exceeds)


def frechet(count: int, precise: bool) -> Claim:
    """The lower Fréchet bound. Z3 looks for a measure below it, or for stakes that prove more."""
    names, atoms = [f"x{i}" for i in range(count)], list(product((1, 0), repeat=count))
    assessed = operator.eq if precise else operator.ge

    def ours() -> Any:
        parameters = Parameters(dict.fromkeys(names, "[0, 1]"))
        events, xs = arbitrary_events([f"A{i}" for i in range(count)]), [parameters[name] for name in names]
        model = Model(events[0].space, [assessed(P(event), x) for event, x in zip(events, xs)], parameters=parameters)
        return (model.lower(reduce(operator.and_, events)) == maximum(0, sum(xs) - count + 1)).for_all()

    def theirs() -> list[Any]:
        xs, stakes, (masses, constraints) = z3.Reals(names), z3.RealVector("y", count), measure("p", len(atoms))
        bound = z3.If(z3.Sum(xs) > count - 1, z3.Sum(xs) - count + 1, 0)
        below = [
            *constraints,
            *(assessed(dot([a[i] for a in atoms], masses), x) for i, x in enumerate(xs)),
            masses[0] < bound,
        ]
        above = [min(atom) - bound > dot([a - x for a, x in zip(atom, xs)], stakes) for atom in atoms]
        ranges = [z3.And(x >= 0, x <= 1, precise or y >= 0) for x, y in zip(xs, stakes)]
        return [*ranges, z3.Or(z3.And(below), z3.And(above))]

    return Claim(f"Fréchet bound, {count} {'precise' if precise else 'lower'} probabilities", ours, theirs)


def always(name: str, count: int, terms: list[tuple[int, Callable[[tuple[int, ...]], Any]]], constant: int) -> Claim:
    """The claim that the sum of factor * lower(gamble) is at least the constant."""
    atoms = list(product((1, 0), repeat=count))
    gambles = [(factor, [int(gamble(atom)) for atom in atoms]) for factor, gamble in terms]

    def ours() -> Any:
        every = EveryModel(arbitrary_events([f"A{i}" for i in range(count)])[0].space)
        return every.always(sum(factor * every.lower(values) for factor, values in gambles) >= constant)

    def theirs() -> list[Any]:
        """Only a lower prevision that is to be small needs a measure of its own."""
        lowers = z3.RealVector("y", len(gambles))
        found = [dot([factor for factor, _ in gambles], lowers) < constant]
        for place, (factor, own) in enumerate(gambles):
            if factor > 0:
                masses, constraints = measure(f"p{place}", len(atoms))
                found += [*constraints, dot(own, masses) == lowers[place]]
                found += [dot(values, masses) >= y for (_, values), y in zip(gambles, lowers)]
        return found

    return Claim(f"always, {count} events: {name}", ours, theirs)


def every_model(count: int) -> Iterator[Claim]:
    singles = [operator.itemgetter(i) for i in range(count)]
    pairs = [lambda atom, i=i, j=j: atom[i] and atom[j] for i, j in combinations(range(count), 2)]
    missed = [lambda atom, pair=pair: -pair(atom) for pair in pairs]
    yield always("Fréchet", count, [(1, all), *((-1, event) for event in singles)], 1 - count)
    yield always("Bonferroni", count, [(1, any), *((-1, gamble) for gamble in singles + missed)], 0)
    yield always("Bonferroni, false", count, [(1, any), *((-1, e) for e in singles), *((1, e) for e in pairs)], 0)


def claims(are_others: bool = False) -> Iterator[Claim]:
    """The others are of the same kinds, with other sizes and numbers. No method was tuned to them."""
    for size, in_gambles in product((9, 14) if are_others else (6, 20), (False, True)):
        yield from one_parameter(size, in_gambles, 7 if are_others else 1)
    yield from map(frechet, (3, 5, 7, 2, 4) if are_others else (2, 4, 6, 3, 5), (False, False, False, True, True))
    for count in (4, 5) if are_others else (3, 6):
        yield from every_model(count)


def solved_by_z3(constraints: list[Any], limit: float) -> tuple[Any, float]:
    """Z3's own limit is wall time, which load uses up. So a thread watches the CPU time instead."""
    solver, done, end = z3.Solver(), threading.Event(), time.process_time() + limit

    def watch() -> None:
        while not done.wait(0.05):
            if time.process_time() > end:
                solver.interrupt()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        found, seconds = timed(lambda: solver.check(*constraints))
    finally:
        done.set()
        watcher.join()
    return found, min(seconds, limit)


def beside_z3(limit: float, are_others: bool) -> None:
    print(f"{'claim':<50}{'verdict':>9}{'exact':>9}{'checker':>9}{'Z3':>10}{'ratio':>9}")
    rows = []
    solved_by_z3([z3.Real("x") > 0], limit)  # its first call is slower
    for claim in claims(are_others):
        verdict, ours = timed(claim.ours, RUNS)
        checked = min(checking(claim.ours()) for _ in range(RUNS))
        found, theirs = solved_by_z3(claim.theirs(), limit)
        if theirs < 0.5:
            theirs = min(theirs, *(solved_by_z3(claim.theirs(), limit)[1] for _ in range(RUNS - 1)))
        assert found == z3.unknown or (found == z3.unsat) == bool(verdict), claim.name
        rows.append((found != z3.unknown, theirs / ours, theirs / (ours + checked)))
        shown = "time-out" if found == z3.unknown else f"{theirs:.4f}"
        print(f"{claim.name:<50}{verdict.status:>9}{ours:>9.4f}{checked:>9.4f}{shown:>10}{theirs / ours:>9.1f}")
    for words, kept in (("claims", rows), ("claims that Z3 finishes", [row for row in rows if row[0]])):
        alone, checked = (geometric_mean(row[place] for row in kept) for place in (1, 2))
        print(f"Geometric mean of the ratios on the {len(kept)} {words}: {alone:.2f}, and {checked:.2f} with the check")


def by_pieces() -> None:
    """The time of a whole formula, over its number of pieces."""
    print(f"\n{'20 x 20, whole formula':<30}{'pieces':>8}{'seconds':>10}{'ms a piece':>12}")
    for in_gambles, seed in product((False, True), (1, 2, 3)):
        answer, seconds = timed(lambda s=seed, g=in_gambles: lower(*random_model(20, s, g)).solved())
        pieces, name = len(answer.pieces), f"e in the {'gambles' if in_gambles else 'bounds'}, seed {seed}"
        print(f"{name:<30}{pieces:>8}{seconds:>10.3f}{1000 * seconds / pieces:>12.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=5, help="CPU seconds that Z3 may take for each claim")
    parser.add_argument("--others", action="store_true", help="claims of other sizes, to which nothing was tuned")
    options = parser.parse_args()
    beside_z3(options.limit, options.others)
    by_pieces()
