"""Other exact solvers, timed on a workload. Reading and converting the input is left out of each time.

A peer takes a workload and a limit in CPU seconds, and returns its values and its CPU seconds. Past the limit it
stops early, or its process ends.
"""

import re
import resource
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from math import ceil, inf, lcm
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time

from benchmarks.measuring import apart, timed
from benchmarks.workloads import Gamble, Workload

# Each peer has at least and at most so many seconds for a workload.
LEAST, MOST = 0.3, 20.0

Timing = tuple[list[Fraction], float]
Peer = Callable[[Workload, float], Timing]


def ppl(workload: Workload, limit: float) -> Timing:
    """One problem, kept across the queries."""
    from ppl import Constraint_System, Linear_Expression, MIP_Problem, Variable

    def expression(gamble: Gamble, constant: Fraction | int = 0) -> tuple[Linear_Expression, int]:
        scale = lcm(constant.denominator, *(x.denominator for x in gamble))
        return Linear_Expression([int(x * scale) for x in gamble], int(constant * scale)), scale

    assessments, queries = workload
    width = len(queries[0])
    constraints = Constraint_System(expression([1] * width, -1)[0] == 0)
    for j in range(width):
        constraints.insert(Variable(j) >= 0)
    for gamble, bound in assessments:
        constraints.insert(expression(gamble, -bound)[0] >= 0)
    objectives = [expression(query) for query in queries]

    def solve() -> list:
        problem, values = MIP_Problem(width, constraints, 0, "minimization"), []
        with _ended_after(limit):
            for objective, _ in objectives:
                problem.set_objective_function(objective)
                values.append(problem.optimal_value())
        return values

    values, seconds = timed(solve, patience=0.1, clock=thread_time)
    return [
        Fraction(int(x.numerator), int(x.denominator) * scale) for x, (_, scale) in zip(values, objectives)
    ], seconds


def cddlib(workload: Workload, limit: float) -> Timing:
    """On the dual program if that has fewer variables, since cddlib is made for many rows."""
    from cdd import LPObjType, gmp

    assessments, queries = workload
    width, count = len(queries[0]), len(assessments)
    values, seconds = [], 0.0
    for query in queries:
        if count < width:
            rows = [[query[j], -1, *(-g[j] for g, _ in assessments)] for j in range(width)]
            rows += [[0, 0, *(int(i == k) for k in range(count))] for i in range(count)]
            program = gmp.linprog_from_array([*rows, [0, 1, *(c for _, c in assessments)]], LPObjType.MAX)
        else:
            rows = [[-1] + [1] * width, [1] + [-1] * width, *([-c, *g] for g, c in assessments)]
            rows += [[0, *(int(j == k) for k in range(width))] for j in range(width)]
            program = gmp.linprog_from_array([*rows, [0, *query]], LPObjType.MIN)
        with _ended_after(limit - seconds):
            start = thread_time()
            gmp.linprog_solve(program)
            seconds += thread_time() - start
        values.append(program.obj_value)
        if seconds >= limit:
            break
    return values, seconds


def soplex(workload: Workload, limit: float, *, warm: bool = False) -> Timing:
    """With and without presolving. A run with no time to solve shows how long reading takes.

    A ``warm`` run starts each query but the first from the optimal basis of the one before.
    """
    if warm and len(workload[1]) == 1:
        return [], inf
    command = ["soplex", "--readmode=1", "--solvemode=2", "--int:timer=2", "-f0", "-o0"]

    def result(query: Gamble, path: Path, output: str, measured: float) -> tuple[float, Fraction]:
        # Its own solving time is rounded to 0.01 s. The measured one supplies the further digits.
        own = float(re.findall(r"Solving time \(sec\) *: (\S+)", output)[0])
        point = re.findall(r"^x(\d+)\t(\S+)$", output, re.MULTILINE)
        return min(max(measured, own - 0.005), own + 0.005), sum(query[int(j)] * Fraction(x) for j, x in point)

    solving = [*command, "-X", *["--writebas=query.bas"] * warm]
    later = ["--readbas=query.bas"] * warm
    return _from_files(
        workload, limit, lambda path: [*command, "-t0", path], [solving, [*solving, "-s0"]], result, later
    )


def qsopt(workload: Workload, limit: float) -> Timing:
    """With the primal and the dual simplex method. A file with a bad last line shows how long reading takes."""

    def reading(path: Path) -> list:
        spoiled = path.with_stem("spoiled")
        spoiled.write_text(path.read_text().replace("ENDATA", "?"))
        return ["esolver", spoiled]

    def result(query: Gamble, path: Path, output: str, measured: float) -> tuple[float, Fraction]:
        return measured, Fraction(re.findall(r"Value = (\S+)", path.with_suffix(".sol").read_text())[0])

    command = ["esolver", "-O", "query.sol"]
    return _from_files(workload, limit, reading, [command, [*command, "-d", "7"]], result)


def installed() -> dict[str, Peer | None]:
    """Every peer by name, or None where it is not installed. SoPlex+b starts from the last basis.

    SoPlex comes first, since it is never slow for long, and its time is the limit of the others.
    """
    return {
        "SoPlex": shutil.which("soplex") and soplex,
        "SoPlex+b": shutil.which("soplex") and partial(soplex, warm=True),
        "QSopt_ex": shutil.which("esolver") and qsopt,
        "PPL": find_spec("ppl") and ppl,
        "cddlib": find_spec("cdd") and cddlib,
    }


def against(
    name: str, workload: Workload, values: list[Fraction], found: dict[str, Peer], most: float = MOST
) -> tuple[float, list[str]]:
    """The seconds of the fastest peer, and the milliseconds of each as text. All must find these values."""
    fastest, cells = most, []
    for peer_name, peer in found.items():
        limit = max(LEAST, fastest)
        theirs, spent = apart(partial(peer, workload, limit)) or ([], limit)
        if theirs != values[: len(theirs)]:
            raise SystemExit(f"{peer_name} disagrees on {name}")
        if not spent:  # Solving was lost in the noise of starting the program.
            cells.append("unclear")
            continue
        cells.append(f"{spent * 1000:.2f}" if spent < limit else f"> {limit * 1000:.0f}")
        fastest = min(fastest, spent)
    return fastest, cells


@contextmanager
def _ended_after(seconds: float) -> Iterator[None]:
    """While this timer runs, `process_time` only counts whole ticks, so use `thread_time`.

    PPL catches the signal of the profiling timer, but not of this one.
    """
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _from_files(
    workload: Workload,
    limit: float,
    reading: Callable,
    settings: list[list[str]],
    result: Callable,
    later: Sequence[str] = (),
) -> Timing:
    """Run a program on each query, with the setting that is fastest on the first. Starting and reading are free.

    The options in ``later`` are added from the second query on.
    """
    values, seconds, overhead = [], 0.0, None
    with TemporaryDirectory() as folder:
        path = Path(folder, "query.mps")
        for query in _written(workload, path):
            if overhead is None:
                overhead = min(_run(reading(path), folder, limit + 60)[1] for _ in range(2))
            runs = []
            for setting in settings:
                output, spent = _run([*setting, *(later if values else ()), path], folder, limit - seconds + overhead)
                if spent < inf:
                    runs.append((*result(query, path, output, max(0, spent - overhead)), setting))
            if not runs:
                return values, inf
            spent, value, setting = min(runs)
            values.append(value)
            seconds, settings = seconds + spent, [setting]
            if seconds >= limit:
                break
    return values, seconds


def _written(workload: Workload, path: Path) -> Iterator[Gamble]:
    """Each query, once its program is in the file. In MPS format, which SoPlex reads in linear time."""
    assessments, queries = workload
    rows = "".join(f" G  bound{i:05}\n" for i in range(len(assessments)))
    right = "".join(f"    right     bound{i:05}  {bound}\n" for i, (_, bound) in enumerate(assessments))
    columns = [
        f"    x{j:08} total     1\n"
        + "".join(f"    x{j:08} bound{i:05}  {gamble[j]}\n" for i, (gamble, _) in enumerate(assessments) if gamble[j])
        for j in range(len(queries[0]))
    ]
    for query in queries:
        body = "".join(f"    x{j:08} cost      {x}\n{column}" for j, (x, column) in enumerate(zip(query, columns)))
        head = f"NAME          query\nROWS\n N  cost\n E  total\n{rows}"
        path.write_text(f"{head}COLUMNS\n{body}RHS\n    right     total     1\n{right}ENDATA\n")
        yield query


def _run(command: list, folder: str, limit: float) -> tuple[str, float]:
    """The output of a command, and the CPU seconds that it took: infinitely many if it was ended past the limit."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (ceil(limit), ceil(limit)))
        output = process.communicate()[0]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return output, inf if process.returncode == -signal.SIGKILL else seconds
