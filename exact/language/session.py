"""Going through the lines of a claim file, in order."""

from __future__ import annotations

import gc
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from exact.checker import remembering
from exact.core.progress import working
from exact.core.terms import Sort, Term
from exact.errors import InputError, UndecidedError
from exact.language import loops, rules
from exact.language.errors import ClaimFileError, WrongCount, placed, together
from exact.language.evaluation import FAILURES, Trail
from exact.language.file import File
from exact.language.lines import CLAIMS, Line, all_lines, read_lines
from exact.language.many_variables import attempted
from exact.language.results import ClaimResult
from exact.language.scope import Scope
from exact.language.signatures import StatementKind, vocabulary
from exact.language.words import BARE

_FRAMES = 8000  # enough Python frames for the deepest nesting that is allowed
_MOST_ERRORS = 100
_NAME = re.compile(r"[^\W\d]\w*['′]*")


@contextmanager
def many_claims() -> Iterator[None]:
    """A context for the lines of one file, in which the checker reads each model once.

    A long file makes many objects that stay, and looking for cycles among them would take a fifth of the time.
    """
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 50_000))
    try:
        with remembering():
            yield
    finally:
        gc.set_threshold(*usual)


@dataclass(slots=True)
class LineTurn:
    """One turn of a line. A step that ``reports`` may be left out. Any other must be run before the next is taken.

    A step with no ``statement`` does nothing. It says that the head of a block is evaluated next.
    """

    session: Session
    line: Line
    scope: Scope
    statement: StatementKind | None = None

    @property
    def reports(self) -> bool:
        return self.statement is not None and self.statement.reports

    @property
    def computes(self) -> bool:
        """Whether the step may be abandoned: it asks something, or defines a value."""
        return self.statement is not None and (self.statement.reports or self.statement.bindings)

    def note_as_asked(self) -> None:
        """Without taking the step, note that it asks about the model, if its words say so. No assumption may follow."""
        with self.session.at(self.scope, self.line) as file:
            self.line.read()
            names = {node.word for entry in self.line.entries for node in entry.walk() if node.kind == "name"}
            if any(name.casefold() in ("model", "prior", *BARE) for name in names if not self.scope.binding(name)):
                self.scope.assumptions.close(file)

    def run(self, abandoned: str = "") -> ClaimResult | None:
        """Take the step. If it is ``abandoned``, for that reason, what it would compute is undecided.

        An error in the line is kept for the end of the file.
        """
        with working(f"Line {self.line.number}"), self.session.at(self.scope, self.line) as file:
            file.abandoned = abandoned
            if self.statement is not None and self.reports:
                self.line.read()
                return attempted(self.scope, partial(self._reported, file, self.statement))
            if self.statement is not None:
                attempted(self.scope, partial(self.statement.action, self.scope, self.line))
        return None

    def _reported(self, file: File, statement: StatementKind) -> ClaimResult:
        with file.passing_values():
            try:
                if file.abandoned:
                    raise UndecidedError(f"this line {file.abandoned}")
                finding = statement.action(self.scope, self.line)
                file.trail.notes = [note if isinstance(note, str) else note() for note in file.trail.notes]
            except FAILURES as failure:
                finding, file.trail.notes = failure, []
            if self.session.has_errors:  # the file gets no verdicts, so nothing need be certified
                finding = UndecidedError("another line has an error")
            return ClaimResult(file, self.line, self.scope.where, finding)


class Session:
    """A parsed claim file, the names that its steps have declared so far, and the errors that they have met."""

    def __init__(self, text: str, name: str, folder: Path, *, lazily: bool = False) -> None:
        self.lines = read_lines(text, name, lazily=lazily)
        lines = list(all_lines(self.lines))
        file = File(name, folder, only_always=all(x.mode == "always" or x.error for x in lines if x.keyword in CLAIMS))
        self.assumptions = {line.number: line.text for line in lines if line.keyword == "assume"}
        self.scope = Scope(file, file.assumptions[0])
        self._last = max((line.number for line in lines), default=1)
        self._errors = {line.number: line.error for line in lines if isinstance(line.error, ClaimFileError)}
        self._spoiled: set[str] = set()  # names that a line at fault might have declared
        self._is_stopped = False

    @property
    def has_errors(self) -> bool:
        return bool(self._errors)

    def steps(self, *, need_claims: bool = True) -> Iterator[LineTurn]:
        """Each step in order, with loops unrolled. If any line is at fault, the end is a ``ClaimFileError``."""
        file, reported = self.scope.file, False
        for step in self._steps(self.scope, self.lines):
            if step.reports:
                reported, file.line = True, step.line
                file.use_outcomes()
            yield step
            if self._is_stopped or len(self._errors) >= _MOST_ERRORS:
                break
        if self._errors:
            raise together(list(self._errors.values()))
        if need_claims and not reported:
            raise ClaimFileError(file.name, self._last, "nothing to check: the file has no claim, refute or show")

    def _steps(self, scope: Scope, lines: Iterable[Line]) -> Iterator[LineTurn]:
        for line in lines:
            statement = vocabulary.find_statement(line.keyword)
            has_rows = statement is not None and statement.block == "rows"
            if self._is_spoiled(line) or (has_rows and any(map(self._is_spoiled, line.block or ()))):
                self._spoil(scope, line)
                yield LineTurn(self, line, scope)
            elif statement and (line.block is None or has_rows):
                yield LineTurn(self, line, scope, statement)
            else:
                yield from self._block(scope, line, statement)

    def _block(self, scope: Scope, line: Line, statement: StatementKind | None) -> Iterator[LineTurn]:
        yield (head := LineTurn(self, line, scope))
        inner: object = None
        with self.at(scope, line):
            turns = _turns(scope, line, statement)
            inner = next(turns, None)
            if inner is None and not scope.where:
                raise InputError("this loop is empty, so its block would never be read")
        while isinstance(inner, Scope):
            yield from self._steps(inner, line.block or ())
            yield head
            inner = None
            with self.at(scope, line):
                inner = next(turns, None)

    def _is_spoiled(self, line: Line) -> bool:
        """Whether the line is at fault, or could fail only because another is."""
        if not self._errors:
            return False
        return bool(line.error) or line.number in self._errors or not self._spoiled.isdisjoint(_NAME.findall(line.text))

    def _spoil(self, scope: Scope, line: Line) -> None:
        """Pass over the lines that need what this one would have declared."""
        for each in all_lines([line]):
            statement = vocabulary.find_statement(each.keyword)
            if each.keyword == "assume":
                scope.assumptions.lines[each.number] = None
            elif (statement is not None and statement.sets_outcomes) or (
                statement is None and each.keyword not in ("for", "") and not scope.world.is_declared
            ):
                self._is_stopped = True
            elif each.keyword not in ("for", "") and not (statement and statement.reports):
                self._spoiled |= self._declared_on(each)

    def _declared_on(self, line: Line) -> set[str]:
        """The new names on a line, with the indexed ones that it defines."""
        indexed = re.findall(rf"({_NAME.pattern}) *\[[^\]]*\] *[=:]", line.text)
        defined = re.findall(rf"({_NAME.pattern}) *(?:\([^)]*\))? *[=:]", line.text)
        unknown = (name for name in _NAME.findall(line.text)[1:] if name in defined or "=" not in line.text)
        return {*indexed, *(name for name in unknown if not self.scope.binding(name) and name != "in")}

    @contextmanager
    def at(self, scope: Scope, line: Line) -> Iterator[File]:
        """Work on a line, and keep any error as one that names it."""
        file, limit = scope.file, sys.getrecursionlimit()
        file.line, file.trail = line, Trail()
        sys.setrecursionlimit(max(limit, _FRAMES))
        try:
            yield file
        except Exception as error:
            if isinstance(error, WrongCount) and (declared := _list_named(scope, line, error.length)):
                fault = placed(error, file.name, declared, f". Line {line.number} uses it")
            else:
                hint = (f" (at {scope.where})" if scope.where else "") + (
                    line.hint if isinstance(error, WrongCount) else ""
                )
                fault = placed(error, file.name, line.number, hint)
            if not isinstance(fault, ClaimFileError):
                raise fault from error
            self._errors.setdefault(fault.line, fault)
            self._spoil(scope, line)
        finally:
            sys.setrecursionlimit(limit)


def _turns(scope: Scope, line: Line, statement: StatementKind | None) -> Iterator[object]:
    """The scope of each turn of a block. A loop that comes to need tables is started again, at the same turn."""
    if statement:
        yield attempted(scope, partial(statement.action, scope, line))
        return
    turns: Iterator[Scope] | None = None
    done = 0

    def following() -> Scope | None:
        nonlocal turns
        running, turns = turns or islice(loops.instances(scope, line.entries, may_repeat=True), done, None), None
        inner, turns = next(running, None), running
        return inner

    while (inner := attempted(scope, following)) is not None:
        done += 1
        yield inner


def _list_named(scope: Scope, line: Line, length: int | None) -> int:
    """The line that declares a list of that length which this line names, or else 0."""
    for node in (node for entry in line.entries for node in entry.walk() if node.kind == "name"):
        found = scope.binding(node.word)
        is_list = found is not None and isinstance(found.meaning, Term) and found.meaning.sort is Sort.LIST
        if found and is_list and len(rules.items(scope, scope.lookup(found))) == length:
            return found.line
    return 0
