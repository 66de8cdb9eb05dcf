"""When a file of many variables gives up its expressions for tables.

Past ``FEW_OUTCOMES``, its gambles stay expressions and its models are decomposed. If a line needs more than that,
and the outcomes can be listed, then the file lists them from there on, and the line starts again. Both ways give the
same answers.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from exact.errors import LimitError
from exact.language.evaluation import Trail
from exact.language.file import File
from exact.language.scope import NameBinding, Scope
from exact.language.values import Index
from exact.language.world import ListNeeded, World

Result = TypeVar("Result")


def list_outcomes(file: File) -> None:
    """Make each gamble a table from now on, if it is not yet and can be."""
    if file.world.could_be_listed:
        file.world = World(variables=file.world.variables)
        file.values.forget()


def attempted(scope: Scope, action: Callable[[], Result]) -> Result:
    """The result of some work on a line, which is done again on tables if it needs them."""
    file = scope.file
    if file.parameters is not None:
        list_outcomes(file)
    if not file.world.could_be_listed:
        return action()
    undo = _snapshot(scope)
    try:
        return action()
    except (ListNeeded, LimitError):
        undo()
        list_outcomes(file)
    return action()


def _snapshot(scope: Scope) -> Callable[[], None]:
    """A way to take back the names and the assumptions that a line adds."""
    file = scope.file
    tables = [each.names for each in scope.scopes()]
    families = [binding.family.members for names in tables for binding in names.values() if binding.family]
    sizes: list[tuple[dict[str, NameBinding] | dict[Index, NameBinding], int]] = [(each, len(each)) for each in tables]
    sizes += [(each, len(each)) for each in families]
    assumed, blocks, world = len(scope.assumptions.terms), len(file.assumptions), file.world

    def undo() -> None:
        for table, size in sizes:
            while len(table) > size:
                table.popitem()
        del scope.assumptions.terms[assumed:], file.assumptions[blocks:]
        file.trail, file.world = Trail(), world

    return undo
