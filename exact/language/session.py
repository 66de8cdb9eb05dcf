"""Going through the lines of a claim file, in order."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exact.errors import InconsistentError, InputError
from exact.language import logic
from exact.language.errors import ClaimFileError, Undecided, Unfounded, WrongCount, placed
from exact.language.file import File
from exact.language.lines import CLAIMS, Line, all_lines, read_lines
from exact.language.reasons import reasons, written
from exact.language.results import ClaimResult
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.truths import Trail, Truth, plain
from exact.language.values import is_number
from exact.language.words import vocabulary

_FRAMES = 8000  # enough Python frames for the deepest nesting that is allowed


@dataclass(frozen=True)
class Step:
    """One turn of a line. A step that ``reports`` may be left out. Any other must be run before the next is taken.

    A step that ``opens`` does nothing. It says that the head of a block is evaluated next.
    """

    line: Line
    scope: Scope
    reports: bool
    opens: bool = False

    @property
    def computes(self) -> bool:
        """Whether the step may be abandoned: it asks something, or defines a value."""
        return self.reports or (not self.opens and vocabulary.statement(self.line.keyword).bindings)

    def note_as_asked(self) -> None:
        """Without taking the step, note that it asks about the model, if its words say so. No assumption may follow."""
        with _at(self.scope, self.line):
            self.line.read()
        names = {node.value for entry in self.line.entries for node in entry.walk() if node.kind == "name"}
        words = {name.casefold() for name in names if not self.scope.binding(name)}
        if not words.isdisjoint({"model", "prior", *vocabulary.basic_methods}):
            self.scope.stated.asked_on = self.scope.stated.asked_on or self.line.number

    def run(self, abandoned: str = "") -> ClaimResult | None:
        """Take the step. If it is ``abandoned``, for that reason, what it would compute is undecided."""
        with _at(self.scope, self.line) as file:
            file.abandoned = abandoned
            if self.reports:
                self.line.read()
                return self._reported(file)
            if not self.opens:
                vocabulary.statement(self.line.keyword).action(self.scope, self.line)
        return None

    def _reported(self, file: File) -> ClaimResult:
        finding: Any
        try:
            if file.abandoned:
                raise Undecided(f"this line {file.abandoned}")
            finding = self._decided(file) if self.line.keyword in CLAIMS else self._shown()
            file.trail.notes = [note if isinstance(note, str) else note() for note in file.trail.notes]
        except (InconsistentError, Unfounded, Undecided) as failure:
            finding, file.trail.notes = failure, []
        return ClaimResult(file.name, self.line, self.scope.where, finding, file.trail.distinct(), file.world.names)

    def _decided(self, file: File) -> Truth:
        line, scope = self.line, self.scope
        if not line.mode:
            return scope.as_truth(file.decide(scope, line), line.node.text)
        if scope.binding(line.mode) and line.node.text[0] in "+-−([":
            raise InputError(f"{line.mode!r} is declared, so this has two readings. Write ({line.mode}), or rename it")
        for word in vocabulary.find(("mode", line.mode)):
            if (found := word.action(scope, line)) is not NotImplemented:
                return scope.as_truth(found, line.node.text)
        raise InputError(f"'{line.mode}' does not apply here")

    def _shown(self) -> Any:
        line, scope = self.line, self.scope
        if line.keyword != "show":
            return vocabulary.statement(line.keyword).action(scope, line)
        entries = line.entries or [line.node]
        return "\n".join(_shown_entry(scope, entry, named=len(entries) > 1) for entry in entries)


@contextmanager
def _at(scope: Scope, line: Line) -> Iterator[File]:
    """Work on a line, so that any error names it."""
    file, limit = scope.file, sys.getrecursionlimit()
    file.line, file.trail = line, Trail()
    sys.setrecursionlimit(max(limit, _FRAMES))
    try:
        yield file
    except Exception as error:
        if isinstance(error, WrongCount) and (declared := _list_named(scope, line, error.length)):
            raise placed(error, file.name, declared, f". Line {line.number} uses it") from error
        hint = f" (at {scope.where})" * bool(scope.where) + line.hint * isinstance(error, WrongCount)
        raise placed(error, file.name, line.number, hint) from error
    finally:
        sys.setrecursionlimit(limit)


def _list_named(scope: Scope, line: Line, length: int | None) -> int:
    """The line that declares a list of that length which this line names, or else 0."""
    named = (scope.binding(node.value) for entry in line.entries for node in entry.walk() if node.kind == "name")
    return next(
        (found.line for found in named if found and type(found.value) is list and len(found.value) == length), 0
    )


class Session:
    """A parsed claim file, and the names that its steps have declared so far."""

    def __init__(self, text: str, name: str, folder: Path, *, lazily: bool = False) -> None:
        self.lines = read_lines(text, name, lazily=lazily)
        claims = [line for line in all_lines(self.lines) if line.keyword in CLAIMS]
        file = File(name, folder, only_always=all(line.mode == "always" for line in claims))
        self.assumptions = {line.number: line.text for line in all_lines(self.lines) if line.keyword == "assume"}
        self.scope = Scope(file, file.stated[0])

    def steps(self, *, need_claims: bool = True) -> Iterator[Step]:
        """Each step in order, with loops unrolled."""
        reported = False
        for step in self._steps(self.scope, self.lines):
            reported |= step.reports
            if step.reports:
                self.scope.file.line = step.line
                self.scope.file.use_outcomes()
            yield step
        if need_claims and not reported:
            last = max((line.number for line in all_lines(self.lines)), default=1)
            raise ClaimFileError(self.scope.file.name, last, "nothing to check: the file has no claim, refute or show")

    def _steps(self, scope: Scope, lines: Iterable[Line]) -> Iterator[Step]:
        for line in lines:
            statement = None if line.keyword == "for" else vocabulary.statement(line.keyword)
            if statement and (line.block is None or statement.block == "rows"):
                yield Step(line, scope, statement.reports)
                continue
            yield (head := Step(line, scope, reports=False, opens=True))
            with _at(scope, line):
                turns = iter([statement.action(scope, line)]) if statement else logic.instances(scope, line.entries)
                inner = next(turns, None)
                if inner is None and not scope.where:
                    raise InputError("this loop is empty, so its block would never be read")
            while inner is not None:
                yield from self._steps(inner, line.block or ())
                yield head
                with _at(scope, line):
                    inner = next(turns, None)


def _shown_entry(scope: Scope, node: Node, *, named: bool) -> str:
    """What ``show`` prints for an entry."""
    if node.kind == "for":
        turns = logic.instances(scope, node.children[1:])
        return "\n".join(
            f"{inner.turn_within(scope)}: {_shown_entry(inner, node.children[0], named=named)}" for inner in turns
        )
    value = scope.traced(node)
    if isinstance(value, Truth):
        text = "\n".join([str(value), *reasons(value, scope.file.trail.answers)])
    else:
        hooks = () if is_number(value) else vocabulary.typed("method", "<shown>", value)
        found = (word.action(scope, plain(value)) for word in hooks)
        text = next((text for text in found if text is not NotImplemented), None) or written(value)
    return f"{node.text} is {text}" if named else text
