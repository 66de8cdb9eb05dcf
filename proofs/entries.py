"""What an entry says about itself, in a claim file or in Python.

In a claim file, an entry starts with lines that begin with ``##``, and has the claims up to the next entry. The first
line gives the paper's name for the statement, and says it. A later line gives the kind and the scope. Both may run
over several lines::

    ## Theorem 3, P2: A coherent lower prevision is superadditive.
    ## Proved in general: for every coherent lower prevision and all gambles, on any space.
    claim always lower(f + g) >= lower(f) + lower(g)
    refute "wrong: additive": always lower(f + g) = lower(f) + lower(g)

A wrong version is a ``refute`` line whose label starts with ``wrong: ``. In an entry of the kind ``Refuted as it
reads``, the paper's own version has a label that starts with ``as it reads``. A statement may have several entries,
whose names add to the paper's after a comma or a bracket. Each folder's ``paper.toml`` lists those that need one.

What the language cannot say goes in a Python file in the same folder, by ``entry``. Files whose names start with ``_``
are for shared code.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent
KINDS = (
    "proved in general",
    "proved at a fixed size",
    "supporting step",
    "instances",
    "prefix",
    "refuted as it reads",
    "not checkable",
)
_HEADING = re.compile(rf"([^:\n]+): (.+)\n({'|'.join(kind.capitalize() for kind in KINDS)}): (.+)", re.DOTALL)

Checks = Callable[..., Iterable[Any]]


@dataclass(frozen=True)
class Entry:
    """A statement and its evidence: the claims from ``line`` to the next entry, or else the function ``checks``."""

    name: str
    says: str
    kind: str
    scope: str
    path: Path
    line: int
    checks: Checks | None = None
    wrong: dict[str, dict[str, Any]] = field(default_factory=dict)


def entry(name: str, says: str, *, wrong: dict[str, dict[str, Any]], **evidence: str) -> Callable[[Checks], Entry]:
    """Make an entry of a function that yields its checks, each a bool or a verdict.

    One keyword, such as ``instances`` or ``not_checkable``, gives the kind and the scope. ``wrong`` names each wrong
    version, and gives the arguments that turn the function into it. Some check must then fail.
    """
    [(keyword, scope)] = evidence.items()

    def described(checks: Checks) -> Entry:
        place = Path(checks.__code__.co_filename), checks.__code__.co_firstlineno
        return Entry(name, _one_line(says), keyword.replace("_", " "), _one_line(scope), *place, checks, wrong)

    return described


def entries_in(path: Path) -> list[Entry]:
    """The entries of a file, without running them."""
    if path.suffix == ".claims":
        return list(_headed_entries(path))
    module = import_module(f"proofs.{path.parent.name}.{path.stem}")
    return [value for value in vars(module).values() if isinstance(value, Entry) and value.path.samefile(path)]


def _headed_entries(path: Path) -> Iterator[Entry]:
    lines = enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
    for is_heading, block in groupby(lines, lambda line: line[1].startswith("## ")):
        numbers, texts = zip(*block)
        if is_heading:
            parts = _HEADING.fullmatch("\n".join(text[3:] for text in texts))
            if not parts:
                raise ValueError(f"{path}:{numbers[0]}: expected '## Name: statement', and then '## Kind: scope'")
            name, says, kind, scope = map(_one_line, parts.groups())
            yield Entry(name, says, kind.lower(), scope, path, numbers[0])


def _one_line(text: str) -> str:
    return " ".join(text.split())
