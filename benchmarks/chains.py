"""Markov chains with interval rows, beside Storm's exact engine if ``stormpy`` is installed.

Run ``python -m benchmarks.chains``, or name sizes as in ``python -m benchmarks.chains 200,50 2000,200``. Each state has
five successors, with bounds in hundredths. The question is the lower probability of reaching a goal, which is one
state in twenty, within so many steps. Times are CPU seconds. Each tool runs in a process of its own. It first builds
its model, ours from dicts and Storm's from a file, and then answers. The ratio is that of the times to answer.
"""

import argparse
from fractions import Fraction
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.measuring import apart, checking, megabytes, timed
from exact import Space, eventually, markov_chain

SIZES = ["20,20", "200,50", "200,200", "2000,50", "2000,200"]
SUCCESSORS = 5


def random_rows(size, seed):
    random, rows = Random(seed), {}
    for state in range(size):
        cuts = sorted(random.sample(range(1, 20), SUCCESSORS - 1))
        masses = [5 * (end - start) for start, end in zip([0, *cuts], [*cuts, 20])]
        bounds = [(Fraction(m - random.randint(1, 4), 100), Fraction(m + random.randint(1, 4), 100)) for m in masses]
        rows[state] = dict(zip(sorted(random.sample(range(size), SUCCESSORS)), bounds))
    return rows


def goal_of(rows):
    return [state for state in rows if state % 20 == 19]


def ours(rows, steps):
    def build():
        states = Space(range(len(rows)))
        return markov_chain(states.measure([1] + [0] * (len(rows) - 1)), rows, steps + 1)

    import_module("numpy")  # loading a library is not timed
    runs = []
    while sum(seconds for _, seconds, _ in runs) < 1:  # each on a fresh chain, so that nothing is remembered
        chain, building = timed(build)
        value, seconds = timed(partial(chain.lower, eventually(goal_of(rows))))
        runs.append((building, seconds, value))
    building, seconds, value = min(runs, key=lambda run: run[1])
    return Fraction(value), building, seconds, checking(value), megabytes()


def storm(rows, steps):
    import stormpy

    lines = ["@type: DTMC", "@value_type: rational-interval", "@parameters", "", "@reward_models", ""]
    lines += ["@nr_states", str(len(rows)), "@nr_choices", str(len(rows)), "@model"]
    goal = set(goal_of(rows))
    for state, row in rows.items():
        lines += [f"state {state}" + " init" * (state == 0) + " goal" * (state in goal), "\taction 0"]
        lines += [f"\t\t{successor} : [{low}, {high}]" for successor, (low, high) in row.items()]
    with TemporaryDirectory() as folder:
        path = Path(folder, "chain.drn")
        path.write_text("\n".join([*lines, ""]))
        model, building = timed(partial(stormpy.build_model_from_drn[stormpy.RationalInterval], str(path)))
    [question] = stormpy.parse_properties(f'P=? [F<={steps} "goal"]')
    least = stormpy.UncertaintyResolutionMode.MINIMIZE
    result, seconds = timed(
        lambda: stormpy.model_checking(model, question, uncertainty_resolution_mode=least), patience=1
    )
    return Fraction(str(result[0]).split()[0]), building, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=SIZES, help="states,steps")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    has_storm = find_spec("stormpy") is not None
    print("Storm is", "installed" if has_storm else "not installed")
    print("states  steps    build   answer    check    MB | Storm    build   answer  ratio")
    for size in options.sizes:
        states, steps = map(int, size.split(","))
        rows = random_rows(states, options.seed)
        value, building, seconds, checked, memory = apart(partial(ours, rows, steps))
        line = f"{states:6} {steps:6} {building:8.3f} {seconds:8.3f} {checked:8.3f} {memory:5.0f}"
        if has_storm:
            expected, reading, theirs = apart(partial(storm, rows, steps))
            assert value == expected, "the two values differ"
            line += f" |       {reading:8.3f} {theirs:8.3f} {theirs / seconds:6.1f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
