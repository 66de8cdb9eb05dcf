"""Weaken each condition of a checker module in turn, and list those that no test misses.

``python -m tests.checker.mutation`` takes every module, each with its own forgeries, and ``python -m
tests.checker.mutation kernel/linear topics/credal`` takes those whose paths start so.
It forks, so it needs Linux or macOS.
"""

import ast
import copy
import gc
import io
import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType

import pytest

WEAKER = {ast.Gt: ast.GtE, ast.Lt: ast.LtE}
COLLECTING = {"add", "append", "extend", "insert", "print", "reverse", "setdefault", "sort", "update"}
# These decide nothing, and test_effort_forgeries.py tries them.
METERING = {"spend", "keep", "room", "grant", "visit", "_visit", "_count_weighing"}
SECONDS = 10  # of processor time, after which a mutant counts as caught

ROOT = Path(__file__).resolve().parents[2]
CHECKER = ROOT / "exact" / "checker"
# The test files of this folder that guard a module, by the start of its path. The first that fits counts.
FORGERIES = {
    ("kernel/recurrences", "arithmetic/graphs"): "datamodels parts estimation",
    "kernel/inequalities": "axioms",
    "arithmetic/polyhedra": "axioms credal",
    "topics/desirability/restriction": "restriction",
    "topics/sequences/subsequences": "subsequences",
    "arithmetic/reals": "reals estimation",
    "topics/theorems/always/cases": "always cells",
    (
        "kernel/cells",
        "kernel/products",
        "topics/theorems/parameters",
        "topics/theorems/forms",
        "topics/theorems/convexity",
    ): "parameters cells convexity",
    ("arithmetic/formulas", "arithmetic/rational_functions", "arithmetic/polynomials"): "formulas parameters",
    ("topics/theorems/induction", "kernel/simplices", "topics/exchangeability/polynomials"): "induction",
    "topics/theorems/always": "always laws cells",
    "topics/theorems": "always cells",
    ("topics/desirability/axioms", "topics/desirability/gamble_sets", "topics/desirability/operations"): "axioms",
    "topics/credal/setfunctions": "setfunctions",
    "topics/credal/decisions": "decisions parts",
    "topics/credal": "credal decisions",
    ("topics/previsions", "topics/choices"): "previsions",
    "topics/decomposed": "decomposed",
    "topics/exchangeability": "exchangeability",
    "topics/sequences/t": "sequences_targets",
    "topics/sequences": "sequences",
    ("topics/processes/estimation", "topics/processes/divergences"): "estimation parts",
    "topics/chains": "chains",
    "topics/networks": "networks",
    "topics/processes": "datamodels parts estimation",
    "topics/claims": "claims parts statement_terms",
    ("kernel/linear", "arithmetic/vectors", "topics/desirability"): "model",
    "": "model statements cells effort",
}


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


def mutations(tree):
    """A checking call or a rejection is left out, or the condition of a ``require`` is weakened."""
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and called(node.value) not in COLLECTING | METERING
        ):
            yield node.value, ast.BoolOp(ast.And(), [ast.Constant(False), node.value])
            if called(node.value) == "require":
                yield from weaker_forms(node.value.args[0])
        elif isinstance(node, ast.Raise) and called(node.exc) == "Rejected":
            yield node, ast.Pass()


def mutated(tree, old, new):
    return ast.fix_missing_locations(copy.deepcopy(tree, {id(old): new}))


def passes(tests):
    with redirect_stdout(io.StringIO()):
        return not pytest.main(["-xq", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *tests])


def codes(code):
    yield code
    for inner in code.co_consts:
        yield from codes(inner) if isinstance(inner, CodeType) else ()


def survives(functions, mutant, tests):
    """Whether the tests pass, in a copy of this process where the functions have the mutant's code."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    by_name = {code.co_qualname: code for code in codes(mutant)}
    for function in functions:
        function.__code__ = by_name[function.__code__.co_qualname]
    gc.freeze()
    os._exit(not passes(tests))


def test_file(topic):
    forgeries = Path(__file__).with_name(f"test_{topic}_forgeries.py")
    return forgeries if forgeries.exists() else forgeries.with_name(f"test_{topic}.py")


def tried(name):
    """The number of mutants of a module, and a line for each that no forgery catches."""
    path = CHECKER / f"{name}.py"
    topics = next(topics for starts, topics in FORGERIES.items() if name.startswith(starts))
    tests = [str(test_file(topic)) for topic in topics.split()]
    tree = ast.parse(path.read_text(encoding="utf-8"))
    changes = list(mutations(tree))
    import_module(f"exact.checker.{name.replace('/', '.')}")
    functions = [each for each in gc.get_objects() if type(each) is FunctionType]
    functions = [f for f in functions if f.__code__.co_filename == str(path) and f.__code__.co_name.isidentifier()]
    if not (passes(tests) and survives(functions, compile(tree, path, "exec"), tests)):
        raise RuntimeError(f"the tests of {name} fail with no mutation")
    return len(changes), [
        f"{path.name}:{old.lineno}: {ast.unparse(old)[:90]}  ->  {ast.unparse(new)[:60]}"
        for old, new in changes
        if survives(functions, compile(mutated(tree, old, new), path, "exec"), tests)
    ]


def main(starts):
    modules = sorted(path.relative_to(CHECKER).with_suffix("").as_posix() for path in CHECKER.rglob("[a-z]*.py"))
    names = [module for module in modules if module.startswith(tuple(starts) or "")]
    mutants = survivors = 0
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with ProcessPoolExecutor() as pool:
        for name, (count, lines) in zip(names, pool.map(tried, names)):
            print(*lines, f"{name}: {count - len(lines)} of {count} mutants fail a test", sep="\n", flush=True)
            mutants, survivors = mutants + count, survivors + len(lines)
    print(f"{mutants} mutants of {len(names)} modules, and {survivors} survive")
    return survivors > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
