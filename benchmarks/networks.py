"""The 504 queries of CREPO, beside the published results of Crema and the sampling of pyAgrum.

    python -m benchmarks.networks FOLDER --results results.jsonl

FOLDER holds ``queries.csv`` and ``models/`` with the V-CREDAL files of github.com/IDSIA/crepo. The columns of the
first are ``file``, ``target``, ``observed``, ``published_bounds`` and ``published_ms``. A query asks for the lower and
the upper probability of each state of the target, given state 0 of each observed node, by regular extension.
Each runs in a process of its own. A run that is stopped goes on from its results.
"""

import argparse
import csv
import json
import signal
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.measuring import apart, timed
from exact import CredalNetwork, Value, read_network, verify
from exact.core.variables import intersection

ROUNDING = 1e-9  # a published bound is a float, so it is refuted only if it is further off than this
Query = dict[str, str]


def bounds(net: CredalNetwork, query: Query) -> list:
    """The lower and the upper probability of each state in turn."""
    observed = [net.variables[int(node)][0] for node in query["observed"].split()]
    given, events = intersection(observed) if observed else None, list(net.variables[int(query["target"])].values())
    sides = (ask(events, given, rule="regular", budget=10**12) for ask in (net.lower_many, net.upper_many))
    return [bound for pair in zip(*sides) for bound in pair]


def ours(path: Path, query: Query) -> dict:
    """The time to solve includes reading the file. That to check includes writing the certificates as text."""
    answers, solving = timed(lambda: bounds(read_network(path), query))
    verdicts, checking = timed(lambda: [verify(answer.certificate) for answer in answers])
    assert all(isinstance(answer, Value) for answer in answers)
    assert not any(verdict.status == "refuted" for verdict in verdicts)
    is_certified = all(verdict.status == "holds" for verdict in verdicts)
    return {"bounds": list(map(str, answers)), "solving": solving, "checking": checking, "certified": is_certified}


def sampled(path: Path, query: Query) -> dict:
    """pyAgrum's Monte Carlo sampling, on one thread, until 100 samples in a row change nothing.

    From Python it takes no vertices, so it gets the least and the greatest mass of each state in each row.
    """
    import pyagrum as gum

    gum.setNumberOfThreads(1)
    gum.initRandom(1)
    graph, net = read_network(path).graph(), gum.CredalNet()
    for node, states in graph.nodes(data="states"):
        net.addVariable(f"X{node}", len(states))
    for node, parents in graph.nodes(data="parents"):
        for parent in parents:
            net.addArc(parent, node)
    for node, data in graph.nodes(data=True):
        rows = data["local"] if data["parents"] else {(): data["local"]}
        for values, row in rows.items():
            place = net.instantiation(node)
            for parent, value in zip(data["parents"], values if isinstance(values, tuple) else [values]):
                place.chgVal(f"X{parent}", value)
            masses = list(zip(*(map(float, point.vector) for point in row.points)))
            net.fillConstraint(node, place, list(map(min, masses)), list(map(max, masses)))
    net.intervalToCredal()
    engine, target = gum.CNMonteCarloSampling(net), int(query["target"])
    for node in query["observed"].split():
        engine.addEvidence(f"X{node}", 0)
    engine.setPeriodSize(100)
    _, seconds = timed(engine.makeInference)
    sides = engine.marginalMin(target).tolist(), engine.marginalMax(target).tolist()
    return {"bounds": [bound for pair in zip(*sides) for bound in pair], "solving": seconds}


def capped(job: Callable[[], dict], seconds: float) -> tuple[dict]:
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    return (job(),)


def run(folder: Path, queries: list[Query], results: Path, solvers: dict[str, Callable], cap: float) -> dict:
    """The result of each solver on each query, or None where the cap came first."""
    lines = results.read_text().splitlines() if results.exists() else []
    done = {tuple(key): result for key, result in map(json.loads, lines)}
    for name, solve in solvers.items():
        solve(folder / "models" / queries[0]["file"], queries[0] | {"observed": ""})  # imports are not timed
        for query in queries:
            if (key := (name, query["file"], query["target"], query["observed"])) not in done:
                job = partial(solve, folder / "models" / query["file"], query)
                [done[key]] = apart(partial(capped, job, cap)) or [None]
                with results.open("a") as file:
                    print(json.dumps([key, done[key]]), file=file)
    return {name: [done[name, q["file"], q["target"], q["observed"]] for q in queries] for name in solvers}


def gaps(found: list[float], result: dict) -> list[float]:
    """How far each bound lies outside the exact one. A negative gap is inside."""
    pairs = enumerate(zip(found, map(Fraction, result["bounds"]), strict=True))
    return [(bound - float(value)) * (1 if place % 2 else -1) for place, (bound, value) in pairs]


def report(queries: list[Query], results: dict, cap: float) -> None:
    closed = [(query, result) for query, result in zip(queries, results["exact"]) if result and result["certified"]]
    totals = [result["solving"] + result["checking"] for _, result in closed]
    print(f"Exact and certified within {cap:g} s of CPU time: {len(closed)} of {len(queries)}")
    print(
        f"Seconds to solve and check: median {median(totals):.4f}, at most {max(totals):.1f}, in all {sum(totals):.0f}"
    )
    published = [(query, result) for query, result in closed if query["published_bounds"]]
    theirs = [float(query["published_ms"]) for query, _ in published]
    print(f"Crema answered {len(published)} of those, with a median of {median(theirs):.0f} ms on its authors' machine")
    for words, parts in ("solve", ["solving"]), ("solve and check", ["solving", "checking"]):
        own = [1000 * sum(result[part] for part in parts) for _, result in published]
        ratio = median(their / our for their, our in zip(theirs, own))
        print(f"  to {words} them takes a median of {median(own):.1f} ms, and the median ratio is {ratio:.0f}")
    if "pyagrum" in results:
        pairs = [(peer, result) for peer, result in zip(results["pyagrum"], results["exact"]) if peer and result]
        misses = [max(map(abs, gaps(peer["bounds"], result))) for peer, result in pairs]
        print(f"pyAgrum ended on {len(pairs)}, in a median of {median(peer['solving'] for peer, _ in pairs):.3f} s")
        within = sum(miss < 1e-6 for miss in misses)
        print(f"  all its bounds are within 1e-6 on {within}. Its worst is off by a median of {median(misses):.4f}")
    print("Published bounds that the certificates refute:\nfile,target,observed,state,side,published,exact")
    for query, result in published:
        found = list(map(float, query["published_bounds"].split()))
        for place, gap in enumerate(gaps(found, result)):
            if abs(gap) > ROUNDING:
                where = query["file"], query["target"], query["observed"], place // 2, ("lower", "upper")[place % 2]
                print(*where, f"{found[place]:.9f}", f"{float(Fraction(result['bounds'][place])):.9f}", sep=",")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--results", type=Path, required=True, help="a file to which each result is added")
    parser.add_argument("--cap", type=float, default=60, help="seconds of CPU time for one query")
    parser.add_argument("--every", type=int, default=1, help="take one query in so many")
    parser.add_argument("--alone", action="store_true", help="leave out pyAgrum")
    options = parser.parse_args()
    with (options.folder / "queries.csv").open(newline="") as file:
        queries = list(csv.DictReader(file))[:: options.every]
    solvers = {"exact": ours} | ({"pyagrum": sampled} if find_spec("pyagrum") and not options.alone else {})
    report(queries, run(options.folder, queries, options.results, solvers, options.cap), options.cap)


if __name__ == "__main__":
    main()
