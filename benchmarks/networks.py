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
    Those are widened by 1e-5, since it rounds them and fails if a row is then empty. Version 3.3.1 gave bounds only for
    its first node, and seemed to use one sample if nothing was observed. So the target comes first, and a spare
    node is observed.
    """
    import pyagrum as gum

    gum.setNumberOfThreads(1)
    gum.initRandom(1)
    graph, net = read_network(path).graph(), gum.CredalNet()
    target = int(query["target"])
    ids = {
        node: net.addVariable(f"X{node}", len(graph.nodes[node]["states"])) for node in {target: 0} | dict(graph.nodes)
    }
    spare = net.addVariable("spare", 2)
    for node, parents in graph.nodes(data="parents"):
        for parent in parents:
            net.addArc(ids[parent], ids[node])
    net.fillConstraints(spare, [0.4, 0.4], [0.6, 0.6])
    for node, data in graph.nodes(data=True):
        rows = data["local"] if data["parents"] else {(): data["local"]}
        first_fastest = sorted(rows, key=lambda values: values[::-1] if isinstance(values, tuple) else values)
        points = ([map(float, point.vector) for point in rows[values].points] for values in first_fastest)
        masses = [of_a_state for row in points for of_a_state in zip(*row)]
        net.fillConstraints(ids[node], [max(min(x) - 1e-5, 0) for x in masses], [min(max(x) + 1e-5, 1) for x in masses])
    net.intervalToCredal()
    engine = gum.CNMonteCarloSampling(net)
    engine.addEvidence("spare", 0)
    for node in query["observed"].split():
        engine.addEvidence(f"X{node}", 0)
    engine.setPeriodSize(100)
    _, seconds = timed(engine.makeInference)
    sides = engine.marginalMin(0).tolist(), engine.marginalMax(0).tolist()
    return {"bounds": [bound for pair in zip(*sides) for bound in pair], "solving": seconds}


SOLVERS = {"exact": ours, "pyagrum": sampled}


def capped(job: Callable[[], dict], seconds: float) -> tuple[dict]:
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    return (job(),)


def key_of(solver: str, query: Query) -> tuple[str, ...]:
    return solver, query["file"], query["target"], query["observed"]


def stored(results: Path) -> dict:
    """The result of each solver on each query that was run, or None where the cap came first."""
    lines = results.read_text().splitlines() if results.exists() else []
    return {tuple(key): result for key, result in map(json.loads, lines)}


def run(models: Path, queries: list[Query], results: Path, solve: Callable, cap: float) -> None:
    """Those that Crema answered come first, then the others with no evidence, and short files before long ones."""

    def order(query: Query) -> tuple:
        return not query["published_bounds"], bool(query["observed"]), (models / query["file"]).stat().st_size

    done, queries = stored(results), sorted(queries, key=order)
    solve(models / queries[0]["file"], queries[0])  # imports are not timed
    for query in queries:
        if (key := key_of(solve.__name__, query)) not in done:
            [result] = apart(partial(capped, partial(solve, models / query["file"], query), cap)) or [None]
            with results.open("a") as file:
                print(json.dumps([key, result]), file=file)


def gaps(found: list[float], result: dict) -> list[float]:
    """How far each bound lies outside the exact one. A negative gap is inside."""
    pairs = enumerate(zip(found, map(Fraction, result["bounds"]), strict=True))
    return [(bound - float(value)) * (1 if place % 2 else -1) for place, (bound, value) in pairs]


def report(queries: list[Query], results: dict, cap: float) -> None:
    tried = [(query, results[key_of("ours", query)]) for query in queries if key_of("ours", query) in results]
    closed = [(query, result) for query, result in tried if result and result["certified"]]
    totals = [result["solving"] + result["checking"] for _, result in closed]
    print(f"Exact and certified within {cap:g} s of CPU time: {len(closed)} of the {len(tried)} that were run")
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
    if pairs := [(peer, result) for query, result in closed if (peer := results.get(key_of("sampled", query)))]:
        misses = [max(map(abs, gaps(peer["bounds"], result))) for peer, result in pairs]
        print(f"pyAgrum ended on {len(pairs)}, in a median of {median(peer['solving'] for peer, _ in pairs):.3f} s")
        within = sum(miss < 1e-3 for miss in misses)
        print(f"  all its bounds are within 0.001 on {within}. Its worst is off by a median of {median(misses):.4f}")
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
    parser.add_argument("--run", nargs="*", choices=SOLVERS, default=list(SOLVERS), help="with none, only report")
    options = parser.parse_args()
    with (options.folder / "queries.csv").open(newline="") as file:
        queries = list(csv.DictReader(file))[:: options.every]
    for name in options.run:
        run(options.folder / "models", queries, options.results, SOLVERS[name], options.cap)
    report(queries, stored(options.results), options.cap)


if __name__ == "__main__":
    main()
