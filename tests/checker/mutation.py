"""Weaken each condition of the checker in turn, and list those that no test misses.

``python -m tests.checker.mutation`` takes every module, and ``python -m tests.checker.mutation kernel/linear
topics/credal`` takes those whose paths start so. The tests of this folder, or the files that are given as further
arguments, run once, to learn which statements each of their rejections passes through. A mutant then meets those
tests, the quickest first, and if it does more than check, the others that run it.
It forks, so it needs Linux or macOS.
"""

import ast
import copy
import cProfile
import gc
import os
import signal
import sys
import time
import traceback
from collections import defaultdict
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import CodeType, FunctionType

import pytest
from _pytest.runner import runtestprotocol

from exact.checker.reading import Rejected

WEAKER = {ast.Gt: ast.GtE, ast.Lt: ast.LtE}
COLLECTING = {"add", "append", "extend", "insert", "learn", "print", "reverse", "setdefault", "sort", "update"}
# These empty a cache, strike off what has been proved, or leave a context.
TIDYING = {"clear", "difference_update", "remove", "reset"}
# These decide nothing, and test_effort_forgeries.py tries them.
METERING = {"spend", "keep", "room", "grant", "visit", "_visit", "_count_weighing", "_spend_on_parts"}
UNDECIDING = {"__main__", "allowance", "printing", "sentences", "wording"}  # these modules only meter or print
SECONDS = 10  # of processor time for one test, after which a mutant counts as caught
NO_FORGERIES = {"test_fuzzing", "test_trusted"}

CHECKER = Path(__file__).resolve().parents[2] / "exact" / "checker"


def called(node):
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def weaker_forms(condition):
    """Pairs of a part of a condition and something weaker to put in its place."""
    if isinstance(condition, ast.BoolOp):
        for part in condition.values:
            if isinstance(condition.op, ast.And):
                yield part, ast.Constant(True)
            yield from weaker_forms(part)
    elif isinstance(condition, ast.Compare):
        sides = [condition.left, *condition.comparators]
        links = [ast.Compare(left, [op], [right]) for left, op, right in zip(sides, condition.ops, sides[1:])]
        for place, link in enumerate(links):
            others = [ast.Constant(True), *links[:place], *links[place + 1 :]]
            if len(links) > 1:
                yield condition, ast.BoolOp(ast.And(), others)
            if weaker := WEAKER.get(type(link.ops[0])):
                yield condition, ast.BoolOp(ast.And(), [*others, ast.Compare(link.left, [weaker()], link.comparators)])
    elif called(condition) == "all":
        yield condition.func, ast.Name("any", ast.Load())
        if isinstance(condition.args[0], ast.GeneratorExp):
            yield from weaker_forms(condition.args[0].elt)


def named_parts(condition, assignments):
    """What the names in a condition were last set to, such as ``is_measure`` on the line before."""
    for part in condition.values if isinstance(condition, ast.BoolOp) else [condition]:
        earlier = (each for each in assignments if each.lineno < condition.lineno)
        own = [each.value for each in earlier if isinstance(part, ast.Name) and ast.unparse(each.targets[0]) == part.id]
        yield from own[-1:]


def mutations(tree):
    """Each statement that checks or ends a predicate, with a part of it and something weaker to put in its place."""
    assignments = sorted((node for node in ast.walk(tree) if isinstance(node, ast.Assign)), key=attrgetter("lineno"))
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and called(node.value) not in COLLECTING | TIDYING | METERING
        ):
            yield node, node.value, ast.BoolOp(ast.And(), [ast.Constant(False), node.value])
            if called(node.value) == "require":
                for part in (condition := node.value.args[0], *named_parts(condition, assignments)):
                    yield from ((node, *change) for change in weaker_forms(part))
        elif isinstance(node, ast.Raise) and called(node.exc) == "Rejected":
            yield node, node, ast.Pass()
        elif isinstance(node, ast.FunctionDef) and getattr(node.returns, "id", "") == "bool":
            for end in (each for each in ast.walk(node) if isinstance(each, ast.Return)):
                truth = end.value.args[0] if called(end.value) == "bool" else end.value
                yield from ((end, *change) for change in weaker_forms(truth))


def mutated(tree, old, new):
    return ast.fix_missing_locations(copy.deepcopy(tree, {id(old): new}))


def passes(test):
    return not any(report.failed for report in runtestprotocol(test, log=False))


def codes(code):
    yield code
    for inner in code.co_consts:
        yield from codes(inner) if isinstance(inner, CodeType) else ()


def survives(functions, mutant, tests):
    """Whether the tests pass, in a copy of this process where the functions have the mutant's code."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        by_place = {(code.co_qualname, code.co_firstlineno): code for code in codes(mutant)}
        for function in functions:
            function.__code__ = by_place[function.__code__.co_qualname, function.__code__.co_firstlineno]
        signal.signal(signal.SIGPROF, signal.SIG_DFL)  # a library that the search loads catches it
        for test in tests:
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            if not passes(test):
                os._exit(1)
        os._exit(0)
    finally:
        os._exit(1)


class Campaign:
    """A plugin that takes the place of pytest's own loop over the tests."""

    def __init__(self, names):
        self.names = names
        self.rejecting = defaultdict(lambda: defaultdict(set))  # the tests, by file and line
        self.running = defaultdict(lambda: defaultdict(set))  # and by file and function
        self.seconds = {}
        self.mutants = self.survivors = 0

    def observe(self, test):
        def rejected(error, *arguments):
            for frame, line in traceback.walk_stack(sys._getframe()):
                self.rejecting[frame.f_code.co_filename][line].add(test)
            Exception.__init__(error, *arguments)

        start = time.process_time()
        with pytest.MonkeyPatch.context() as patch, cProfile.Profile(subcalls=False, builtins=False) as profile:
            patch.setattr(Rejected, "__init__", rejected)
            if not passes(test):
                raise RuntimeError(f"{test.nodeid} fails with no mutation")
        self.seconds[test] = time.process_time() - start
        for code in (entry.code for entry in profile.getstats()):
            self.running[code.co_filename][code].add(test)

    def tests_of(self, path, statement):
        """Those that the statement rejects. Unless it only checks, also all that run its function."""
        by_line = self.rejecting[str(path)]
        own = set().union(*(by_line[line] for line in range(statement.lineno, statement.end_lineno + 1)))
        others = set()
        if called(getattr(statement, "value", None)) != "require":
            for code, tests in self.running[str(path)].items():
                others |= tests if statement.lineno in (line for *_, line in code.co_lines()) else set()
        return sorted(own, key=self.seconds.get) + sorted(others - own, key=self.seconds.get)

    def mutate(self, name, functions):
        path = CHECKER / f"{name}.py"
        tree = ast.parse(path.read_text(encoding="utf-8"))
        functions = [each for each in functions if each.__code__.co_filename == str(path)]
        changes = list(mutations(tree))
        if changes and not survives(functions, compile(tree, path, "exec"), self.tests_of(path, changes[0][0])[:3]):
            raise RuntimeError(f"the tests of {name} fail with no mutation")
        for statement, old, new in changes:
            tests = self.tests_of(path, statement)
            self.mutants += 1
            if not tests or survives(functions, compile(mutated(tree, old, new), path, "exec"), tests):
                self.survivors += 1
                print(f"{name}.py:{old.lineno}: {ast.unparse(old)[:90]}  ->  {ast.unparse(new)[:60]}", flush=True)

    def pytest_runtestloop(self, session):
        for test in session.items:
            self.observe(test)
        for name in self.names:
            import_module(f"exact/checker/{name}".removesuffix("/__init__").replace("/", "."))
        functions = [each for each in gc.get_objects() if type(each) is FunctionType]
        functions = [each for each in functions if each.__code__.co_name.isidentifier()]
        gc.freeze()
        for name in self.names:
            self.mutate(name, functions)
        print(f"{self.mutants} mutants of {len(self.names)} modules, and {self.survivors} survive")
        return True


def main(arguments):
    tests = [argument for argument in arguments if argument.endswith(".py")]
    starts = tuple(argument for argument in arguments if argument not in tests)
    paths = (path for path in CHECKER.rglob("*.py") if path.stem not in UNDECIDING)
    modules = sorted(path.relative_to(CHECKER).with_suffix("").as_posix() for path in paths)
    campaign = Campaign([module for module in modules if module.startswith(starts or "")])
    every = [str(path) for path in sorted(Path(__file__).parent.glob("test_*.py")) if path.stem not in NO_FORGERIES]
    status = pytest.main(["-qq", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *(tests or every)], [campaign])
    return bool(status or campaign.survivors)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
