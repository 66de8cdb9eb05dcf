"""Other questions about a model, at several sizes, with their certificates: ``python -m benchmarks.models``."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from benchmarks import workloads
from benchmarks.measuring import timed
from exact import Model, P, Space, verify

Job = Callable[[], Any]


def one_query(outcomes: int, count: int) -> Job:
    assessments, [query] = workloads.dense(outcomes, count, 1)
    space = Space(range(outcomes))
    return lambda: Model(space, [P(gamble) >= bound for gamble, bound in assessments]).lower(query)


def at_probability_zero(outcomes: int, count: int) -> Job:
    """The second half of the space is impossible, and has conditional assessments of its own."""
    half = outcomes // 2
    assessments, [query] = workloads.dense(half, count // 2, 1)
    space, zeros = Space(range(outcomes)), [0] * half
    null = space.event(range(half, outcomes))
    stated = [P(null) <= 0, *(P([*gamble, *zeros]) >= bound for gamble, bound in assessments)]
    stated += [P([*zeros, *gamble], null) >= bound for gamble, bound in assessments]
    return lambda: Model(space, stated).lower([*zeros, *query], null)


def coherence(outcomes: int, count: int) -> Job:
    assessments, _ = workloads.dense(outcomes, count, 0)
    return lambda: Model(Space(range(outcomes)), [P(gamble) >= bound for gamble, bound in assessments]).is_coherent()


def one_bound_each(outcomes: int, count: int) -> Job:
    space = Space(range(outcomes))
    least = Fraction(1, 2 * outcomes)
    return lambda: Model(space, [P(space.event([x])) >= least for x in range(count)]).lower(space.event([0]))


def null_conditions(outcomes: int, count: int) -> Job:
    """Each condition has probability zero given the one before."""
    space = Space(range(outcomes))
    stated = [P(space.event([x]), space.event(range(x, outcomes))) == 1 for x in range(count // 2)]
    return lambda: Model(space, stated).is_coherent()


def from_fractions(outcomes: int, count: int) -> Job:
    """Building the gambles is most of this one."""
    space = Space(range(outcomes))
    *gambles, query = ([Fraction(x, outcomes) ** power for x in space] for power in range(1, count + 2))
    return lambda: Model(space, [P(gamble) >= Fraction(1, 2 + k) for k, gamble in enumerate(gambles)]).lower(query)


CASES = [
    (one_query, (4, 4), (40, 40)),
    (at_probability_zero, (20, 20), (200, 200)),
    (coherence, (20, 50), (20, 500), (100, 2000)),
    (one_bound_each, (1000, 1000), (10_000, 10_000)),
    (null_conditions, (20, 38), (200, 398)),
    (from_fractions, (5000, 4), (50_000, 4)),
]


def main() -> None:
    print(f"{'CPU milliseconds':20} {'outcomes':>8} {'bounds':>7} {'answer':>9} {'write':>9} {'check':>9} {'kB':>7}")
    for make, *sizes in CASES:
        for outcomes, count in sizes:
            job = make(outcomes, count)
            job()  # Imports the libraries.
            answer, answering = timed(job, patience=0.3)
            text, writing = timed(lambda answer=answer: answer.certificate.to_json())
            verdict, checking = timed(lambda text=text: verify(text), patience=0.3)
            assert verdict, verdict.reason
            times = (f"{seconds * 1000:9.2f}" for seconds in (answering, writing, checking))
            print(f"{make.__name__:20} {outcomes:8} {count:7}", *times, f"{len(text) / 1000:7.1f}")


if __name__ == "__main__":
    main()
