"""Natural extension against the other exact solvers: ``python -m benchmarks.natural_extension``. For Linux.

Our time runs from building the model out of ready-made gambles to the last proved value, in three ways:

- batch: all queries in one call of ``lower_many``.
- singly: one call of ``lower`` for each query, as a claim file asks.
- checked: singly, and then the proofs are written as the text of one joint certificate, which is read and checked.

Times are CPU times, without starting, importing and reading. A peer is stopped once it is slower than another.
All values found are compared.
"""

from argparse import ArgumentParser
from fractions import Fraction
from functools import partial
from statistics import geometric_mean

from benchmarks import peers, workloads
from benchmarks.measuring import apart, megabytes, timed
from exact import Gamble, Model, P, Space, Value, joint_certificate, verify


def batch(model: Model, queries: list[Gamble]) -> list[Value]:
    return model.lower_many(queries)


def singly(model: Model, queries: list[Gamble]) -> list[Value]:
    return [model.lower(query) for query in queries]


def checked(model: Model, queries: list[Gamble]) -> list[Value]:
    values = singly(model, queries)
    verdict = verify(joint_certificate(values).to_json())
    if not verdict:
        raise SystemExit(verdict.reason)
    return values


WAYS = [batch, singly, checked]


def ours(workload: workloads.Workload) -> tuple[list[Fraction], list[float], int]:
    """The values, the seconds of each way, and the peak memory of the process in MB, input included."""
    space = Space(range(len(workload[1][0])))
    bounds = [(space.gamble(gamble), bound) for gamble, bound in workload[0]]
    queries = [space.gamble(query) for query in workload[1]]
    found, times = [], []
    for way in WAYS:

        def solve(way=way) -> list[Value]:
            return way(Model(space, [P(gamble) >= bound for gamble, bound in bounds]), queries)

        solve()  # Imports the libraries.
        values, seconds = timed(solve, patience=0.3)
        found.append(list(map(Fraction, values)))
        times.append(seconds)
    if any(values != found[0] for values in found):
        raise SystemExit("the ways of asking disagree")
    return found[0], times, int(megabytes())


def race(name: str, workload: workloads.Workload, found: dict[str, peers.Peer]) -> list[float]:
    """Print a line of the table, and return the ratio of the fastest peer's time to ours, for each way."""
    values, times, memory = apart(partial(ours, workload))
    fastest, cells = peers.against(name, workload, values, found)
    ratios = [fastest / seconds for seconds in times]
    at_least = "> " if fastest == peers.MOST else ""
    milliseconds = (f"{seconds * 1000:.2f}" for seconds in times)
    show(name, *milliseconds, *cells, *(f"{at_least}{ratio:.2f}x" for ratio in ratios), str(memory))
    return ratios


def show(name: str, *cells: str) -> None:
    print(f"{name:19}", *(f"{cell:>9}" for cell in cells), flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="such as dense,30,40,10; by default a whole suite")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiply the sizes of the suite, as by 0.7 or 1.3")
    arguments = parser.parse_args()
    found = {name: peer for name, peer in peers.installed().items() if peer}
    print("Peers not found:", ", ".join(sorted(peers.installed().keys() - found.keys())) or "none")
    ways = [way.__name__ for way in WAYS]
    show("milliseconds", *ways, *found, *ways, "peak MB")
    ratios = []
    for name in arguments.workloads or workloads.suite(arguments.scale):
        kind, *sizes = name.split(",")
        ratios.append(race(name, getattr(workloads, kind)(*map(int, sizes), seed=arguments.seed), found))
    print("No values differ. The fastest peer's time over ours:")
    for way, column in zip(ways, zip(*ratios)):
        print(f"{way:8} geometric mean {geometric_mean(column):.1f}x, least {min(column):.2f}x")


if __name__ == "__main__":
    main()
