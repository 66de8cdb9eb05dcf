"""Imports run one way, also inside functions, and third-party packages load only when they are needed.

An import under ``if TYPE_CHECKING`` never runs, so it does not count.
"""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import pytest

import exact

SOURCE = Path(exact.__file__).parent
LAYERS = [
    "errors",
    "limits",
    "checker",
    "numbers",
    "core",
    "solver",
    "models.desirability",
    "models.credal",
    "models.exchangeability",
    "sequences",
    "models.processes",
    "models.chains",
    "models.decomposed",
    "models.networks",
    "theorems",
    "formats",
    "language",
    "fixtures",
    "cli",
    "__main__",
]
# Methods that users call, and whose whole body hands the work to a later module.
LEAVES = {
    *(("core.parameters.formulas", name) for name in ("_piecewise", "for_all", "for_some", "_constant_truth")),
    ("core.parameters.formulas", "_at_whole_numbers"),
    ("core.spaces", "sequence"),
    ("models.desirability.assessments", "assessments_in"),
    ("models.desirability.sets.gamble_set", "unknown"),
    ("core.tables", "_repr_mimebundle_"),
    ("core.terms", "__repr__"),
    ("models.desirability.model", "credal_set"),
    ("sequences.base", "slice"),
}
# Still to mend.


class Import(NamedTuple):
    source: str
    target: str
    leaf: str | None  # the function that does nothing but import this and return


def module_name(path):
    return ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")


FILES = {module_name(path): path for path in SOURCE.rglob("*.py")}


def is_leaf(function):
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return [type(statement) for statement in body] == [ast.ImportFrom, ast.Return]


def executed(node, leaf=None):
    """Each node that can run, with the leaf that holds it."""
    if isinstance(node, ast.FunctionDef):
        leaf = node.name if is_leaf(node) else None
    yield node, leaf
    for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if for_types else ast.iter_child_nodes(node):
        yield from executed(child, leaf)


def targets(node, package):
    """The modules that a statement imports, or a call of ``import_module`` with a fixed name."""
    match node:
        case ast.Import(names=names):
            return [alias.name for alias in names]
        case ast.ImportFrom(module=module, names=names, level=level):
            base = resolve_name("." * level + (module or ""), package)
            return [f"{base}.{alias.name}" if f"{base}.{alias.name}" in FILES else base for alias in names]
        case ast.Call(func=ast.Name(id="import_module"), args=[ast.Constant(value=name), *_]):
            return [resolve_name(name, package)]
    return []


def imports_of(source, text):
    package = source if source in FILES and FILES[source].stem == "__init__" else source.rpartition(".")[0]
    nodes = executed(ast.parse(text))
    return [Import(source, target, leaf) for node, leaf in nodes for target in targets(node, package)]


def short(module):
    return module.removeprefix("exact.")


def within(module, package):
    return f"{module}.".startswith(f"exact.{package}.")


def rank(module):
    [place] = [place for place, layer in enumerate(LAYERS) if within(module, layer)]
    return place


IMPORTS = [each for name, path in FILES.items() for each in imports_of(name, path.read_text(encoding="utf-8"))]
# The top of the package loads each name on first use, so it is in no layer.
INTERNAL = [each for each in IMPORTS if each.target in FILES and each.source != "exact"]
BINDING = [each for each in INTERNAL if (short(each.source), each.leaf) not in LEAVES]


def test_imports_are_found_wherever_they_can_run():
    text = """
if TYPE_CHECKING:
    import exact.cli
def leaf():
    from . import spaces
    return spaces
def other():
    return import_module("exact.solver")
"""
    found = [(each.target, each.leaf) for each in imports_of("exact.core.answers", text)]
    assert found == [("exact.core.spaces", "leaf"), ("exact.solver", None)]


def test_each_listed_leaf_is_one():
    assert {(short(each.source), each.leaf) for each in INTERNAL} >= LEAVES


def test_a_package_imports_only_from_earlier_layers():
    def is_upward(source, target):
        return not within(source, "cli") if target == "exact" else rank(target) > rank(source)

    upward = {(short(source), short(target)) for source, target, _ in BINDING if is_upward(source, target)}
    assert upward == set()


def test_no_files_import_each_other_in_a_cycle():
    edges = {(short(source), short(target)) for source, target, _ in BINDING}
    tangles = nx.strongly_connected_components(nx.DiGraph(edges))
    assert [sorted(files) for files in tangles if len(files) > 1] == []


def test_the_search_imports_only_the_entry_point_of_the_checker():
    inside = (each for each in INTERNAL if within(each.target, "checker") and not within(each.source, "checker"))
    entries = {"exact.checker", "exact.checker.__main__"}
    assert {short(source).split(".")[0] for source, target, _ in inside if target not in entries} == set()


def test_the_checker_imports_only_itself_and_the_standard_library():
    imported = {each.target for each in IMPORTS if within(each.source, "checker")}
    assert {name.split(".")[0] for name in imported if not within(name, "checker")} <= sys.stdlib_module_names


@pytest.mark.parametrize("library", ["highspy", "ppl", "cdd"])
def test_only_the_solver_reaches_the_solvers(library):
    importers = {each.source for each in IMPORTS if each.target.split(".")[0] == library}
    assert all(within(source, "solver") for source in importers)


@pytest.mark.parametrize(
    ("work", "allowed"),
    [
        ("import exact; exact.__all__", set()),
        ("from exact import *; Model(Space('abc'), [P([1, 0, 0]) >= '1/3']).lower([2, 1, 0]).explain()", set()),
        (r"import exact; exact.check_text('outcomes a, b\nassume P(a) >= 1/3\nclaim upper(b) = 2/3')", {"lark"}),
    ],
)
def test_small_work_loads_no_large_package(work, allowed):
    script = f"import sys; before = set(sys.modules); {work}; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    standard = sys.stdlib_module_names | {"_missing_stdlib_info"}  # Python 3.15 has it, but does not list it
    assert {name.split(".")[0] for name in loaded.split()} - standard <= {"exact", *allowed}
