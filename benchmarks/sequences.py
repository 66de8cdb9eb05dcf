"""Time and memory for sequences: ``python -m benchmarks.sequences``. Times are CPU seconds."""

import random
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import numpy as np

from benchmarks.measuring import checking, megabytes, timed
from exact import Space, Target, concatenate, construct, short_construction
from exact.core.tables import Table
from exact.numbers.rationals import text

COIN, ABC = Space("ht"), Space("abc")
VERTICES = [1, 0, 0], [0, 1, 0], [0, 0, 1]
TARGETS = {
    "segment [2/5, 3/5]": Target.hull(COIN, [["3/5", "2/5"], ["2/5", "3/5"]]),
    "segment [0, 1]": Target.hull(COIN, [[1, 0], [0, 1]]),
    "triangle's boundary": Target.path(ABC, VERTICES, closed=True),
    "filled triangle": Target.hull(ABC, VERTICES),
}
OBSERVED = 10_000_000


def seconds(*times):
    return [f"{time:.3f}" for time in times]


def by_blocks(count, digits):
    rng = random.Random(0)
    words = [COIN.sequence(rng.choices("ht", k=5)) * rng.randrange(10**digits) for _ in range(count)]
    s = concatenate(*words)
    _, average = timed(lambda: s.average([1, 0], s.length // 3))
    low, lowest = timed(lambda: s.lowest_average([1, 0], s.length // 10))
    check = checking(low)
    return [count, len(text(s.length)), *seconds(average, lowest, check)]


def construction(name, stages):
    tolerances = [Fraction(1, 2**stage) for stage in range(1, stages + 1)]
    built, build = timed(lambda: construct(TARGETS[name], tolerances))
    check = checking(built.confirmed)
    short, shorten = timed(lambda: short_construction(TARGETS[name], tolerances))
    checking(short.confirmed)
    blocks = sum(len(stage.visits) for stage in built.stages)
    peak = int(megabytes())
    digits = [len(text(each.length)) for each in (built, short)]
    return [name, stages, blocks, digits[0], *seconds(build, check), peak, digits[1], *seconds(shorten)]


def fraction_loop(outcomes, values, start):
    total, least = Fraction(0), None
    for index, outcome in enumerate(outcomes, 1):
        total += values[outcome]
        if index >= start and (least is None or total / index < least):
            least = total / index
    return least


def observed(name, outcomes):
    """The exact time includes reading the array. The loop runs on a twentieth, and its time is scaled up."""
    space, values, start = Space(range(3)), [Fraction(1, 3), Fraction(-2), Fraction(5, 7)], 1000
    floats = np.array(values, float)
    low, exact = timed(lambda: space.sequence(outcomes).lowest_average(values, start), 3)
    rough, plain = timed(lambda: (floats[outcomes].cumsum() / np.arange(1, OBSERVED + 1))[start - 1 :].min(), 3)
    part = outcomes[: OBSERVED // 20].tolist()
    least, loop = timed(lambda: fraction_loop(part, values, start))
    assert abs(float(low) - rough) < 1e-6 and least == space.sequence(part).lowest_average(values, start)
    return [name, *seconds(exact, plain, 20 * loop), f"{exact / plain:.2f}", f"{20 * loop / exact:.0f}"]


def main():
    cases = [("segment [2/5, 3/5]", 10), ("segment [0, 1]", 7), ("segment [0, 1]", 10)]
    cases += [("triangle's boundary", 6), ("triangle's boundary", 9), ("filled triangle", 4)]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:  # for each one's peak memory
        rows = list(pool.map(construction, *zip(*cases)))
    header = "target", "stages", "blocks", "digits", "build+confirm", "check", "peak MB", "short: digits", "time"
    print(Table("Constructions, with tolerances 1/2, 1/4, ...", header, rows), flush=True)

    rows = [by_blocks(count, digits) for count in (2000, 20_000) for digits in (10, 100)]
    print(Table("Averages", ("blocks", "digits of length", "average", "lowest", "check"), rows), flush=True)

    rng, steps = np.random.default_rng(0), np.arange(OBSERVED)
    kinds = {
        "independent": rng.integers(0, 3, OBSERVED),
        "periodic, many ties": steps % 3,
        "drifting down": np.where(rng.random(OBSERVED) < steps / OBSERVED, 1, 2 * (steps % 2)),
    }
    header = "outcomes", "exact", "float numpy", "Fraction loop", "exact/float", "loop/exact"
    print(Table(f"The lowest average of {OBSERVED:,} outcomes", header, [observed(*kind) for kind in kinds.items()]))


if __name__ == "__main__":
    main()
