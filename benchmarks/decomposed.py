"""Models of many variables, beside SoPlex on the ready-made program on the bags, if ``soplex`` is installed.

Run ``python -m benchmarks.decomposed``, or name sizes as in ``python -m benchmarks.decomposed 200,4 1000,8``:
the number of binary variables, and the width. Each has bounds on its probability, a lower bound given two earlier
variables of which one is that far back, and an upper bound on a conjunction. The question is the lower prevision of a
sum over all neighbours. Times are CPU seconds. Ours includes the decomposition and the proof of consistency. SoPlex is
given the one program for the value, is timed without reading it, and is stopped at ``--patience`` times ours.
"""

import argparse
import re
import shutil
from fractions import Fraction
from functools import partial
from importlib import import_module
from itertools import product
from math import ceil
from pathlib import Path
from random import Random
from subprocess import run
from tempfile import TemporaryDirectory

from benchmarks.measuring import apart, checking, megabytes, timed
from exact import DecomposedModel, P, Space, Variables
from exact.core.variables import intersection, total

SIZES = ["50,8", "100,8", "250,4", "250,8"]


def workload(length, width, seed):
    """Bounds (event, condition, side, number) and the terms (factor, event) of the query. An event is a dict."""
    random, bounds = Random(seed), []

    def percent(low, high):
        return Fraction(random.randint(low, high), 100)

    def event(*places):
        return {place: random.randint(0, 1) for place in places}

    for i in range(1, length + 1):
        bounds += [({i: 1}, {}, 1, percent(40, 49)), ({i: 1}, {}, -1, percent(51, 60))]
        if i > width:
            one, other = random.sample(range(i - width + 1, i), 2)
            bounds += [
                (event(i), event(i - width, one), 1, percent(50, 70)),
                (event(i, other), {}, -1, percent(22, 30)),
            ]
    return bounds, [(random.randint(-5, 5), {i: 1, i + 1: 1}) for i in range(1, length)]


def ours(length, bounds, terms):
    import_module("exact.models.decomposed.answers"), import_module("networkx")  # loading a library is not timed
    X = Variables(Space([0, 1]), length)

    def event(values):
        return intersection(X.at(X.space.event([value]), place) for place, value in values.items())

    previsions = [(P(event(own), given=event(given) if given else None), *rest) for own, given, *rest in bounds]
    assessments = [prevision >= bound if side > 0 else prevision <= bound for prevision, side, bound in previsions]
    query = total(event(values) * factor for factor, values in terms)

    def answer():
        model = DecomposedModel(X, assessments)
        model.avoids_nonpositivity()
        return model.lower(query)

    value, seconds = timed(answer)
    return Fraction(value), seconds, checking(value), len(value.certificate.to_json()) / 1e6, megabytes()


def write_program(path, length, width, bounds, terms):
    """In MPS format. The bag that ends at variable ``i`` has it and the ``width`` before it."""
    by_bag = {last: [] for last in range(width + 1, length + 1)}
    for row, (own, given, side, bound) in enumerate(bounds):
        by_bag[max(width + 1, *own)].append((f"b{row}", own, given, side, bound if given else 0))
    for factor, values in terms:
        by_bag[max(width + 1, *values)].append(("cost", values, {}, factor, 0))
    states = 2**width
    with path.open("w") as file:
        file.write("NAME bags\nROWS\n N cost\n E total\n")
        file.writelines(f" G b{row}\n" for row in range(len(bounds)))
        file.writelines(f" E s{last}_{state}\n" for last in range(width + 1, length) for state in range(states))
        file.write("COLUMNS\n")
        for last, rows in by_bag.items():
            for cell, listed in enumerate(product([0, 1], repeat=width + 1)):
                values = dict(enumerate(listed, last - width)).items()
                column = {f"s{last - 1}_{cell // 2}": -1} if last > width + 1 else {"total": 1}
                column |= {f"s{last}_{cell % states}": 1} if last < length else {}
                for name, own, given, factor, price in rows:
                    if given.items() <= values:
                        column[name] = column.get(name, 0) + factor * ((own.items() <= values) - price)
                file.writelines(f"    x{last}_{cell} {name} {entry}\n" for name, entry in column.items() if entry)
        file.write("RHS\n    right total 1\n")
        plain = ((row, side * bound) for row, (_, given, side, bound) in enumerate(bounds) if not given)
        file.writelines(f"    right b{row} {bound}\n" for row, bound in plain)
        file.write("ENDATA\n")


def soplex(length, width, bounds, terms, limit):
    """Its value, or None if it was stopped, and its own time to solve."""
    with TemporaryDirectory() as folder:
        write_program(path := Path(folder, "bags.mps"), length, width, bounds, terms)
        command = ["soplex", "--readmode=1", "--solvemode=2", "--int:timer=1", "-f0", "-o0", f"-t{limit}", "-X", path]
        output = run(command, capture_output=True, text=True, check=False).stdout
    seconds = float(re.findall(r"Solving time \(sec\) *: (\S+)", output)[0])
    if "[optimal]" not in output:
        assert "time limit" in output, output
        return None, seconds
    point = [
        (int(last), int(cell), Fraction(x)) for last, cell, x in re.findall(r"^x(\d+)_(\d+)\t(\S+)$", output, re.M)
    ]
    value = sum(
        factor * mass
        for last, cell, mass in point
        for factor, values in terms
        if max(width + 1, *values) == last and all(cell >> last - place & 1 for place in values)
    )
    return value, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=SIZES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--patience", type=float, default=3, help="0 leaves SoPlex out")
    arguments = parser.parse_args()
    print("| Variables | Width | Answer | Check | Certificate, MB | Memory, MB | SoPlex | Ratio |\n" + "|---" * 8 + "|")
    for size in arguments.sizes:
        length, width = map(int, size.split(","))
        bounds, terms = workload(length, width, arguments.seed)
        value, seconds, checked, written, memory = apart(partial(ours, length, bounds, terms))
        cells = ["not run", ""]
        if arguments.patience and shutil.which("soplex"):
            theirs, spent = soplex(length, width, bounds, terms, ceil(arguments.patience * seconds))
            if theirs not in (None, value):
                raise SystemExit(f"SoPlex disagrees on {size}")
            cells = [f"{'> ' * (theirs is None)}{number:.1f}" for number in (spent, spent / seconds)]
        row = [length, width, f"{seconds:.1f}", f"{checked:.1f}", f"{written:.1f}", f"{memory:.0f}", *cells]
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


if __name__ == "__main__":
    main()
