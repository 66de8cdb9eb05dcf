"""Every topic of the manual, at a usual size and at ten times that, through each way of asking.

Run ``python -m benchmarks.features``, or name some, as in ``python -m benchmarks.features vertices hitting``.
The ways are the Python call, which writes no certificate; ``exact check --certificates``, which writes and checks
them; the same with ``--jobs 2``; and ``exact verify`` on what was written. Times are CPU seconds with the libraries
loaded. Only those of ``--jobs`` include starting processes, and they are the sum over all of these.
"""

import argparse
import gc
import os
import pkgutil
import resource
import signal
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from fractions import Fraction
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import networkx as nx

import exact
from benchmarks.measuring import apart, megabytes, timed
from exact import CredalSet, Model, P, Space, Variables, cli

WAYS = ["python", "check", "jobs", "verify"]
COIN = Space("ht")
HEADS, SAME = COIN.event(["h"]), (COIN**2).event(lambda x: x[0] == x[1])
COINS = [COIN.measure(["1/3", "2/3"]), COIN.measure(["2/3", "1/3"])]
TWO_COINS = "outcomes h, t; measure p = [1/3, 2/3]; measure q = [2/3, 1/3]"


class Feature(NamedTuple):
    usual: int
    unit: str
    call: Callable[[int], object]
    lines: Callable[[int], str]

    def text(self, size):
        return self.lines(size).replace("; ", "\n")


FEATURES: dict[str, Feature] = {}


def feature(usual, unit, lines):
    """Enter a Python call, with the same question as the lines of a claim file. A semicolon ends a line."""

    def enter(call):
        FEATURES[call.__name__] = Feature(usual, unit, call, lines)

    return enter


def gambles(count, size, low=-9, high=9):
    random = Random(count * size)
    return [[random.randint(low, high) for _ in range(size)] for _ in range(count)]


def bounds(count, size):
    """Bounds that the uniform measure satisfies with room to spare."""
    return [(gamble, Fraction(sum(gamble), size) - 1) for gamble in gambles(count, size)]


def assumed(count, size):
    return f"outcomes 1..{size}; " + "; ".join(f"assume P({f}) >= {c}" for f, c in bounds(count, size))


def assessed(count, size):
    return Model(numbers(size), [P(gamble) >= bound for gamble, bound in bounds(count, size)])


def numbers(size):
    return Space(range(1, size + 1))


def measures(count, size):
    return [[Fraction(weight, sum(row)) for weight in row] for row in gambles(count, size, 1, 99)]


def listed(rows):
    return ", ".join("[" + ", ".join(map(str, row)) + "]" for row in rows)


# Models


@feature(100, "claims", lambda n: assumed(8, 8) + "".join(f"; claim lower({f}) <= 9" for f in gambles(n, 8)))
def queries(n):
    model = assessed(8, 8)
    return [model.lower(gamble) for gamble in gambles(n, 8)]


@feature(200, "outcomes", lambda n: assumed(10, n) + "; claim lower(outcome | outcome > 9) > 0")
def conditioning(n):
    return assessed(10, n).lower(list(numbers(n)), given=range(10, n + 1))


@feature(300, "outcomes", lambda n: f"outcomes 1..{n}; assume P({{k}}) >= 1/{2 * n} for k in 1..{n}; claim coherent")
def bound_each(n):
    space = numbers(n)
    return Model(space, [P(space.event([k])) >= Fraction(1, 2 * n) for k in space]).is_coherent()


@feature(
    20, "outcomes", lambda n: f"outcomes 1..{n}; assume P({{k}} | outcome >= k) = 1 for k in 1..{n}; claim coherent"
)
def null_conditions(n):
    space = numbers(n)
    return Model(space, [P(space.event([k]), space.event(range(k, n + 1))) == 1 for k in space]).is_coherent()


@feature(20, "assessments", lambda n: assumed(n, 12) + "; claim corrected.coherent")
def correction(n):
    return assessed(n, 12).corrected().is_coherent()


# Credal sets, set functions and decisions


@feature(20, "assessments", lambda n: assumed(n, 6) + "; claim size(vertices) > 5")
def vertices(n):
    return assessed(n, 6).credal_set().vertices()


@feature(20, "points", lambda n: f"outcomes 1..4; credal K = {{{listed(measures(n, 4))}}}; claim size(K.vertices) > 3")
def hull(n):
    return CredalSet(numbers(4), measures(n, 4)).vertices()


@feature(30, "outcomes", lambda n: assumed(5, n) + "; claim upper_variance(outcome) >= lower_variance(outcome)")
def variance(n):
    model = assessed(5, n)
    return exact.upper_variance(model, list(model.space)), exact.lower_variance(model, list(model.space))


@feature(10, "outcomes", lambda n: f"outcomes 1..{n}; assume P(outcome) <= {n}/3; claim upper_entropy > 1")
def entropy(n):
    return exact.upper_entropy(Model(numbers(n), [P(list(numbers(n))) <= Fraction(n, 3)]))


@feature(
    50,
    "outcomes",
    lambda n: (
        f"outcomes 1..{n}; assume p_box([(k/{n})^2 for k in 1..{n}], [k/{n} for k in 1..{n}]); claim lower(outcome) > 1"
    ),
)
def p_box(n):
    space = numbers(n)
    upper = [Fraction(k, n) for k in space]
    return exact.p_box(space, [bound**2 for bound in upper], upper).lower(list(space))


@feature(
    5,
    "points",
    lambda n: (
        f"variable X, Y in 1..3; credal K = {{{listed(measures(n, 3))}}} on X; "
        f"credal L = {{{listed(measures(n, 3))}}} on Y; "
        "claim independent_natural_extension(K, L).lower(X = Y) <= strong_product(K, L).lower(X = Y)"
    ),
)
def products(n):
    factor = CredalSet(numbers(3), measures(n, 3))
    kinds = exact.independent_natural_extension, exact.strong_product
    return [kind(factor, factor).lower(lambda x: x[0] == x[1]) for kind in kinds]


@feature(
    500,
    "events",
    lambda n: (
        f"outcomes 1..{n.bit_length()}; claim set_function(A -> (size(A)/{n.bit_length()})^2).completely_monotone"
    ),
)
def set_function(n):
    size = n.bit_length()
    values = [Fraction(mask.bit_count(), size) ** 2 for mask in range(2**size)]
    return exact.SetFunction(numbers(size), values).is_completely_monotone()


@feature(
    25,
    "events",
    lambda n: (
        f"outcomes 1..{n.bit_length()}; table T:;   lower(A) = (size(A)/{n.bit_length()})^2 for A in subsets; "
        "claim T.coherent"
    ),
)
def table(n):
    size = n.bit_length()
    lower = exact.SetFunction(numbers(size), [Fraction(mask.bit_count(), size) ** 2 for mask in range(2**size)])
    return exact.ProbabilityTable(numbers(size), lower=lower).is_coherent()


def options(n):
    return assumed(10, 10) + "; options " + ", ".join(f"f{k} = {f}" for k, f in enumerate(gambles(n, 10)))


@feature(20, "options", lambda n: options(n) + "; claim e_admissible <= maximal")
def decisions(n):
    model, named = assessed(10, 10), {f"f{k}": f for k, f in enumerate(gambles(n, 10))}
    return exact.e_admissible(model, named), exact.maximal(model, named)


@feature(
    3,
    "outcomes",
    lambda n: f"outcomes 1..{n}; assume P(outcome) >= 2; set R = desirable_gambles; claim R.coherent and R.includes(R)",
)
def axioms(n):
    desirable = exact.GambleSet.desirable_in(Model(numbers(n), [P(list(numbers(n))) >= 2]))
    return desirable.is_coherent(), desirable.includes(desirable)


# Exchangeability and symmetries


@feature(
    5000,
    "variables",
    lambda n: f"exchangeable X[1..{n}] in {{h, t}}; assume P(X[1] = h) = 1/2; claim observe(h).lower(X[2] = h) < 1/2",
)
def exchangeable(n):
    return exact.Exchangeable(COIN, n, [P(HEADS) == "1/2"]).observe(["h"]).lower(HEADS)


@feature(
    1000,
    "variables",
    lambda n: f"exchangeable X[1..2] in {{h, t}}; assume P(X[1] = X[2]) <= 1/2; claim extendable({n})",
)
def extendable(n):
    return exact.Exchangeable(COIN, 2, [P(SAME) <= "1/2"]).is_extendable(n)


@feature(
    4,
    "draws",
    lambda n: (
        f"exchangeable X[1..] in {{h, t}}; assume P(X[1] = h) = 1/3; claim upper(count(h, X[1..{n}]) = {n // 2}) < 1/2"
    ),
)
def infinite(n):
    half = Variables(COIN, n).count("h").compare("==", n // 2)
    return exact.InfinitelyExchangeable(COIN, [P(HEADS) == "1/3"]).upper(half)


@feature(
    4,
    "draws",
    lambda n: (
        "exchangeable X[1..] in {h, t}; model coin = dirichlet(2, {h: 1, t: 5}); "
        f"claim coin.upper(count(h, X[1..{n}]) >= {n // 2}) < 1"
    ),
)
def dirichlet(n):
    half = Variables(COIN, n).count("h").compare(">=", n // 2)
    return exact.ImpreciseDirichlet(COIN, 2, {"h": 1, "t": 5}).upper(half)


@feature(
    1000,
    "outcomes",
    lambda n: f"outcomes 1..{n}; invariant x -> {n + 1} - x; assume P({{1}}) >= 1/4; claim upper({{2}}) = 1/4",
)
def invariant(n):
    space = numbers(n)
    model = exact.Invariant(space, [{x: n + 1 - x for x in space}], [P(space.event([1])) >= "1/4"])
    return model.upper(space.event([2]))


# Sequences, data models and estimation


@feature(
    200,
    "blocks",
    lambda n: (
        f"{TWO_COINS}; sequence s = blocks(j -> repeat([cases(mod(j, 2) = 0, p, q)], j)); "
        f"claim s.lowest(h, 10..{n * n // 2}) > 1/3"
    ),
)
def averages(n):
    blocks = exact.from_blocks(COIN, lambda j: COIN.sequence([COINS[j % 2]]) * j)
    return blocks.lowest_average(HEADS, 10, n * n // 2)


@feature(
    1000,
    "letters",
    lambda n: f"{TWO_COINS}; sequence s = periodic([p, q]); claim select(s, every({n + 1})).cluster_set(h) = 1/2",
)
def selection(n):
    rule = exact.periodic(exact.selection_rule([0] * n + [1]))
    return exact.select(exact.periodic(COIN.sequence(COINS)), rule).cluster_set()


@feature(
    50,
    "steps in a stage",
    lambda n: (
        f"{TWO_COINS}; target N = segment([3/5, 2/5], [2/5, 3/5]); "
        f"claim construct(N, [1/4, 1/{n}], using: {{p, q}}).confirmed"
    ),
)
def construction(n):
    target = exact.Target.hull(COIN, [["3/5", "2/5"], ["2/5", "3/5"]])
    return exact.construct(target, ["1/4", Fraction(1, n)], COINS).confirmed


@feature(
    60,
    "steps",
    lambda n: (
        f"{TWO_COINS}; data D = adaptive({{p, q}}); let half = count(h, X[1..{n}]) = {n // 2}; "
        "claim locally_imprecise({p, q}).upper(half) <= D.upper(half)"
    ),
)
def data_models(n):
    half = Variables(COIN, n).count("h").compare("==", n // 2)
    return exact.LocallyImprecise(COINS).upper(half), exact.Adaptive(COINS).upper(half)


@feature(
    2000,
    "tosses",
    lambda n: (
        f"outcomes h, t; sequence seen = [{', '.join(Random(1).choices('ht', k=n))}]; claim walley_fine(seen, h)[1] < 1"
    ),
)
def walley_fine(n):
    return exact.walley_fine(COIN.sequence(Random(1).choices("ht", k=n)), HEADS)


@feature(
    300, "intervals", lambda n: f"outcomes h, t; claim estimable({{[k/{n}, (2*k + 1)/{2 * n}] for k in 0..{n - 1}}})"
)
def estimability(n):
    return exact.estimable([(Fraction(k, n), Fraction(2 * k + 1, 2 * n)) for k in range(n)])


# Chains, networks and many variables


def walk(n):
    """A walk on a line, which steps down with a probability from 1/2 to 2/3."""
    rows = {k: {max(k - 1, 1): ("1/2", "2/3"), k + 1: ("1/3", "1/2")} for k in range(1, n)} | {n: {n - 1: 1}}
    return exact.markov_chain(numbers(n).measure([0] * (n - 1) + [1]), rows)


def walk_lines(n):
    rows = ", ".join(f"{k}: {{{max(k - 1, 1)}: [1/2, 2/3], {k + 1}: [1/3, 1/2]}}" for k in range(1, n))
    start = [0] * (n - 1) + [1]
    return f"variable X[1..] in 1..{n}; model walk = markov_chain(X, {start}, {{{rows}, {n}: {{{n - 1}: 1}}}})"


@feature(100, "steps", lambda n: walk_lines(10) + f"; claim walk.lower(X[{n}] = 1) > 0")
def chain(n):
    model = walk(10)
    return model.lower(model.variables.at(numbers(10).event([1]), n))


@feature(50, "states", lambda n: walk_lines(n) + "; claim walk.upper(hitting_time({1})) > 1")
def hitting(n):
    return walk(n).upper(exact.hitting_time([1]))


@feature(
    20,
    "nodes",
    lambda n: (
        f"variable X[1..{n}] in {{h, t}}; network line:;   assume P(X[1] = h) in [1/3, 2/3]; "
        f"  assume P(X[i + 1] = x | X[i] = x) in [3/4, 4/5] for i in 1..{n - 1} for x in {{h, t}}; "
        f"claim line.lower(X[1] = h | X[{n}] = h) < 1/2"
    ),
)
def network(n):
    graph = nx.path_graph([f"X{i}" for i in range(1, n + 1)], nx.DiGraph)
    stay = {"h": [["3/4", "1/4"], ["4/5", "1/5"]], "t": [["1/4", "3/4"], ["1/5", "4/5"]]}
    graph.add_nodes_from(list(graph), states="ht", local=stay)
    graph.add_node("X1", local=[["1/3", "2/3"], ["2/3", "1/3"]])
    line = exact.credal_network(graph)
    return line.lower(line.variables["X1"]["h"], given=line.variables[f"X{n}"]["h"])


@feature(
    30,
    "variables",
    lambda n: (
        f"variable X[1..{n}] in {{h, t}}; assume P(X[i] = h) in [1/3, 2/3] for i in 1..{n}; "
        f"assume P(X[i + 1] = h | X[i] = h) >= 3/4 for i in 1..{n - 1}; claim lower(count(h)) = {n}/3"
    ),
)
def many_variables(n):
    X = Variables(COIN, n)
    stated = [P(X[i]["h"]).between("1/3", "2/3") for i in range(1, n + 1)]
    stated += [P(X[i + 1]["h"], X[i]["h"]) >= "3/4" for i in range(1, n)]
    return exact.DecomposedModel(X, stated).lower(X.count("h"))


# Theorems


@feature(
    5,
    "pieces",
    lambda n: (
        f"outcomes 1..{n}; parameter t in [0, 1/{n}]; assume P({{k}}) <= 1/{n} + k*t for k in 1..{n}; "
        "claim lower(outcome) >= 1"
    ),
)
def parameter(n):
    space, t = numbers(n), exact.Parameters({"t": f"[0, 1/{n}]"})["t"]
    model = Model(space, [P(space.event([k])) <= Fraction(1, n) + k * t for k in space])
    return (model.lower(list(space)) >= 1).for_all()


def union_bound(n):
    names = [f"A{i}" for i in range(n.bit_length())]
    total = " + ".join(f"upper({name})" for name in names)
    return f"events {', '.join(names)}; claim always upper({' or '.join(names)}) <= {total}"


@feature(25, "cells", union_bound)
def every_model(n):
    events = exact.arbitrary_events(" ".join(f"A{i}" for i in range(n.bit_length())))
    every = exact.EveryModel(events[0].space)
    return every.always(every.upper(events[0].union(*events)) <= sum(map(every.upper, events)))


@feature(2, "degrees", lambda d: f"parameter n in 1..; claim sum((k + 1)^{d} - k^{d} for k in 1..n) = (n + 1)^{d} - 1")
def whole_numbers(d):
    n = exact.Parameters({"n": "1.."})["n"]
    return (exact.sum_over(lambda k: (k + 1) ** d - k**d, 1, n) == (n + 1) ** d - 1).for_all()


# Files


def spreadsheet_lines(n):
    rows = [[*numbers(10), "lower"], *([*gamble, bound] for gamble, bound in bounds(n, 10))]
    Path("bounds.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return 'outcomes 1..10; assume read_assessments("bounds.csv"); claim consistent'


@feature(200, "rows", spreadsheet_lines)
def spreadsheet(n):
    return Model(numbers(10), exact.read_assessments("bounds.csv", numbers(10))).avoids_nonpositivity()


def load_libraries():
    for module in pkgutil.walk_packages(exact.__path__, "exact."):
        if not any(part in module.name for part in ("display", "__main__", "fixtures", "pytest")):
            import_module(module.name)
    import_module("sympy")
    assessed(40, 40).lower(range(40))
    exact.check_text(FEATURES["queries"].text(1))


def command(*words):
    with redirect_stdout(StringIO()) as report:
        status = cli.main(words)
    assert status == 0, report.getvalue()[-2000:]


def measured(job, limit):
    """The CPU seconds of a job and of the processes that it starts, and its peak memory."""
    signal.setitimer(signal.ITIMER_VIRTUAL, limit)
    _, seconds = timed(job, clock=lambda: sum(os.times()[:4]))
    return seconds, max(megabytes(), megabytes(resource.getrusage(resource.RUSAGE_CHILDREN)))


def run(chosen, size, ways, limit):
    """The seconds and the memory of each way, or None where it was stopped."""
    check = partial(command, "check", "feature.claims", "--certificates")
    jobs = {
        "python": partial(chosen.call, size),
        "check": partial(check, "proofs"),
        "jobs": partial(check, "shared", "--jobs", "2"),
        "verify": partial(command, "verify", "proofs"),
    }
    found = {}
    with TemporaryDirectory() as folder, chdir(folder):
        Path("feature.claims").write_text(chosen.text(size))
        for way in ways:
            is_hopeless = way in ("jobs", "verify") and found["check"] is None
            found[way] = None if is_hopeless else apart(partial(measured, jobs[way], limit))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(FEATURES), help=", ".join(FEATURES))
    parser.add_argument("--no-jobs", action="store_true", help="leave out --jobs")
    parser.add_argument("--scale", type=float, default=1, help="multiply the sizes")
    parser.add_argument("--limit", type=float, default=10, help="stop a run after so many seconds")
    arguments = parser.parse_args()
    ways = [way for way in WAYS if way != "jobs" or not arguments.no_jobs]
    load_libraries()
    gc.freeze()  # or each forked process would copy all that is loaded
    print("| Feature | Sizes | " + " | ".join(ways) + " | Peak MB |\n" + "|---" * (len(ways) + 3) + "|")
    for name in arguments.names:
        chosen = FEATURES[name]
        size = round(chosen.usual * arguments.scale)
        runs = [run(chosen, each, ways, arguments.limit) for each in (size, 10 * size)]
        cells = [", ".join(f"{each[way][0]:.2f}" if each[way] else "stopped" for each in runs) for way in ways]
        memory = max((found[1] for each in runs for found in each.values() if found), default=0)
        print(f"| {name} | {size:,} and {10 * size:,} {chosen.unit} | {' | '.join(cells)} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
