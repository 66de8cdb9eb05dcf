"""Imports run one way, and third-party packages load only when they are needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import exact

SOURCE = Path(exact.__file__).parent
LAYERS = [
    "checker",
    "core",
    "solver",
    "models/desirability",
    "models/credal",
    "models/exchangeability",
    "sequences",
    "models/processes",
    "theorems",
    "formats/files",
    "formats/display",
    "language",
    "fixtures",
    "cli",
]
# Convenience methods that only delegate.
DELEGATIONS = {
    ("core/gambles.py", "theorems"),
    ("core/spaces.py", "sequences"),
    ("core/spaces.py", "theorems"),
    ("core/tables.py", "formats/display"),
    ("models/processes/models.py", "theorems"),
    ("models/desirability/model.py", "models/credal"),
    ("models/desirability/model.py", "theorems"),
    ("sequences/patterns.py", "theorems"),
}


def imports(package):
    """Each file of a package with each module that it imports by its full name."""
    for path in (SOURCE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
            if isinstance(node, ast.ImportFrom):
                names = [] if node.level else [f"{node.module}.{name}" for name in names]
            yield from ((path.relative_to(SOURCE).as_posix(), name.split(".")) for name in names)


def test_imports_run_one_way():
    upward = {
        (file, higher)
        for rank, package in enumerate(LAYERS)
        for file, name in imports(package)
        for higher in LAYERS[rank + 1 :]
        if "/".join([*name, ""]).startswith(f"exact/{higher}/")
    }
    assert upward == DELEGATIONS


def test_the_checker_imports_only_the_standard_library():
    assert {name[0] for _, name in imports("checker")} <= sys.stdlib_module_names


@pytest.mark.parametrize("library", ["highspy", "ppl", "cdd"])
def test_only_the_solver_reaches_the_solvers(library):
    assert not [file for p in LAYERS if p != "solver" for file, name in imports(p) if name[0] == library]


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
