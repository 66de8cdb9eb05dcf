"""The files that each kind of claim rests on. ``python -m tests.checker.trusted`` rewrites the manual's table."""

import ast
import re
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from exact import checker
from exact.checker.dispatch import TOPICS

CHECKER = Path(checker.__file__).parent
PAGE = Path(__file__).resolve().parents[2] / "docs" / "trust.md"
HEADING = (
    "| Kinds | Files in `kernel/` | Files in `arithmetic/` | Folders and files in `topics/` |\n|---|---|---|---|\n"
)
TABLE = re.compile(re.escape(HEADING) + r"(?:\|.*\n)*")


def file_of(module):
    path = CHECKER.joinpath(*module.split(".")[2:])
    return next((each for each in (path.with_suffix(".py"), path / "__init__.py") if each.is_file()), None)


@cache
def used_by(path):
    """The files that this one imports, also inside functions, and those of the kinds that it hands parts to."""
    text = path.read_text(encoding="utf-8")
    package = ".".join(["exact", "checker", *path.relative_to(CHECKER).parent.parts])
    modules = [
        f"exact.checker.topics.{TOPICS[topic]}" for topic in re.findall(r'"kind": f?"(\w+)\.', text) if topic in TOPICS
    ]
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.level:
            source = resolve_name("." * node.level + (node.module or ""), package)
            modules += [source, *(f"{source}.{alias.name}" for alias in node.names)]
    return set(filter(None, map(file_of, modules)))


def trusted(topic):
    """The files of the kernel, the arithmetic and the topics that can take part in checking a kind of this topic."""
    found = [file_of(f"exact.checker.topics.{TOPICS[topic]}")]
    for path in found:
        found += sorted(each for each in used_by(path) - set(found) if each.parent != CHECKER)
    return {path.relative_to(CHECKER) for path in found}


def table():
    rows = []
    for topic in TOPICS:
        files = [path.parts for path in trusted(topic) if path.parts[1] != "__init__.py"]
        cells = [
            sorted({parts[1].removesuffix(".py") for parts in files if parts[0] == folder})
            for folder in ("kernel", "arithmetic", "topics")
        ]
        rows.append(f"| `{topic}.*` | {' | '.join(', '.join(cell) for cell in cells)} |\n")
    return HEADING + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(TABLE.sub(lambda _: table(), PAGE.read_text(encoding="utf-8")), encoding="utf-8")
