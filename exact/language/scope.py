"""The names that a line can see, and all that a word may ask of the file that uses it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from exact.core.spaces import Space
from exact.core.tables import label
from exact.errors import InconsistentError, InputError, LimitError
from exact.language import evaluation, logic, operators
from exact.language.errors import Undecided, Unfounded
from exact.language.file import File
from exact.language.lines import Line
from exact.language.stated import Stated
from exact.language.syntax import Node, parameter_names
from exact.language.tokens import require_nesting
from exact.language.truths import Truth, plain
from exact.language.values import Binding, Family, Function, Interval, Members, Outcome, Span, describe, is_number
from exact.language.world import World
from exact.limits import require_enumerable
from exact.numbers.rationals import rational, shorten

MAX_REPEATS = 1_000_000
_MODELS = {"Stated", "Model", "CredalSet", "ProbabilityTable", "GambleSet", "DataModel", "ImpreciseDirichlet"}


@dataclass
class Scope:
    """Names, with the file and the model that bare words such as ``lower`` are about."""

    file: File
    stated: Stated
    names: dict[str, Binding] = field(default_factory=dict)
    parent: Scope | None = None
    subject: Any = None
    assuming: bool = False
    where: str = ""  # the values of the enclosing loops
    remark: str = ""  # tells apart the answers that one piece of source gives in a list
    repeats: int = 1
    calls: int = 0

    # Evaluation

    def evaluate(self, node: Node) -> Any:
        """The value of an expression. A number is an int, a ``Fraction``, or the ``Value`` that was asked for."""
        return plain(evaluation.evaluate(self, node))

    def traced(self, node: Node) -> Any:
        """The value of an expression, where a number or a ``Truth`` remembers how it came about."""
        return evaluation.evaluate(self, node)

    def statement(self, node: Node) -> Any:
        """The value of a node that stands as a statement: a ``Truth``, or what a topic's operators make of it."""
        return logic.statement(self, node)

    def truth(self, node: Node) -> Truth:
        """Whether a statement is true."""
        return self.as_truth(self.statement(node), node.text)

    def as_truth(self, value: Any, text: str = "") -> Truth:
        return logic.as_truth(self, value, text)

    def operate(self, sign: str, *operands: Any) -> Any:
        """Apply an operator or a relation of the language."""
        return operators.operate(self, sign, operands)

    def about(self, words: str) -> None:
        """Say what the current verdict is about, such as "every e in [0, 1]"."""
        self.file.trail.about[words] = None

    def note(self, words: str | Callable[[], str]) -> None:
        """Add a remark to the report on the current line."""
        self.file.trail.notes.append(words)

    # Other scopes

    def bind(self, values: Mapping[str, Any]) -> Scope:
        """A scope in which these names have these values."""
        return replace(self, names={name: Binding(value) for name, value in values.items()}, parent=self)

    def with_model(self, model: Any) -> Scope:
        """A scope in which bare words are the methods of this object."""
        return replace(self, subject=model)

    def called_from(self, caller: Scope, values: Mapping[str, Any]) -> Scope:
        require_nesting(caller.calls + 1)
        inner = caller.bind(values)
        inner.parent, inner.calls = self, caller.calls + 1
        return inner

    def turn_within(self, outer: Scope) -> str:
        """The values of the loops between an outer scope and this one."""
        return self.where.removeprefix(outer.where).lstrip(", ")

    # Names

    def binding(self, name: str) -> Binding | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope.names[name] if scope else None

    def scopes(self) -> list[Scope]:
        """This scope and those around it."""
        return [self, *(self.parent.scopes() if self.parent else ())]

    def declare(self, name: str, value: Any) -> None:
        """Declare a name for the rest of the file."""
        self._add(self.scopes()[-1], name, Binding(value, self.file.line.number))

    def _add(self, owner: Scope, name: str, binding: Binding) -> None:
        if earlier := self.binding(name):
            where = f"on line {earlier.line}" if earlier.line else "by a loop"
            raise InputError(f"{name!r} is already declared {where}")
        owner.names[name] = binding
        self._note_model(name, binding)

    def _note_model(self, name: str, binding: Binding) -> None:
        if self.file.named_model or not _is_model(binding.value):
            return
        if not (binding.trail and self.file.stated[0].is_in(binding.trail)):
            self.file.named_model = name

    def define(self, target: Node, value: Any) -> None:
        """Declare ``name`` for the rest of the block, or ``name[index]`` for the rest of the file."""
        binding = value if isinstance(value, Binding) else Binding(value, self.file.line.number)
        if target.kind == "name":
            return self._add(self, target.value, binding)
        name, [index] = self.indices(target, single=True)
        return self.define_member(name, index, binding)

    def define_member(self, name: str, index: tuple[Any, ...], binding: Binding) -> None:
        found = self.binding(name)
        if found is None or not isinstance(family := found.value, Family):
            self.declare(name, family := Family(name))
        if index in family.members:
            raise InputError(f"{family.spelled(index)} is already declared on line {family.members[index].line}")
        family.members[index] = binding
        self._note_model(family.spelled(index), binding)

    def indices(self, target: Node, *, single: bool = False) -> tuple[str, list[tuple[Any, ...]]]:
        """The name and each index that a target such as ``X[1..3, 2]`` declares."""
        if target.kind != "index" or target.children[0].kind != "name" or len(target.children) < 2:
            raise InputError(f"'{shorten(target.text)}' cannot be declared. Write a name, or a name with an index")
        parts = [self.evaluate(child) for child in target.children[1:]]
        ranges = [part if isinstance(part, Span) else [self.key(part)] for part in parts]
        count = prod(part.size if isinstance(part, Span) else 1 for part in ranges)
        if not count or (single and count > 1):
            raise InputError(f"'{shorten(target.text)}' names {shorten(label(count))} values")
        self.repeated(count)
        return target.children[0].value, list(product(*ranges))

    def key(self, value: Any) -> Any:
        """An index or the key of a table: a number, a label or an outcome."""
        value = plain(value)
        if type(value) is tuple:
            return tuple(map(self.key, value))
        return value if is_number(value) or isinstance(value, str) else self.outcome(value)

    def define_all(self, line: Line, convert: Callable[[Scope, Any], Any] | None = None) -> None:
        """Declare each ``NAME = VALUE`` of a line, as ``convert(scope, value)``."""
        for entry in line.entries:
            target, node = (entry.children[0] if entry.kind == "for" else entry).children
            if entry.kind == "for" and target.kind != "index":
                raise InputError("a loop defines indexed names, as in f[k] = ... Or put it inside sum(..) or all(..)")
            for scope in logic.instances(self, entry.children[1:]) if entry.kind == "for" else [self]:
                if target.kind == "call" and target.children[0].kind == "name" and convert is None:
                    self.define(target.children[0], Function(parameter_names(target.children[1:]), node, self))
                else:
                    scope.define(target, scope.deferred(node, convert))

    def deferred(self, node: Node, convert: Callable[[Scope, Any], Any] | None = None) -> Binding:
        """The value of a node, or the failure that each claim which uses it will have."""
        with self.file.fresh_trail() as trail:
            try:
                if self.file.abandoned:
                    raise Undecided(f"line {self.file.line.number} {self.file.abandoned}")
                value = convert(self, self.evaluate(node)) if convert else self.traced(node)
            except (InconsistentError, Unfounded, Undecided) as failure:
                return Binding(None, self.file.line.number, trail, failure)
        return Binding(value, self.file.line.number, trail.distinct(), node=node)

    def resolve(self, binding: Binding, *, as_stated: bool = False) -> Any:
        if binding.trail is not None:
            if binding.trail.asks_bare and self.subject is not None:
                raise InputError(
                    f"the value of line {binding.line} has two readings here. Write 'let v() = lower(f)' and v() to "
                    "ask each model, or 'let v = model.lower(f)' for the number that the natural extension gives"
                )
            if self.subject is not None and _is_model(binding.value) and self.stated.is_in(binding.trail):
                raise InputError(
                    f"the model of line {binding.line} has two readings here: it is made from the natural extension, "
                    "and not from each model. Write lower(f | B), or name a number first with 'let'"
                )
            self.file.trail.include(binding.trail)
        if binding.failure is not None:
            raise binding.failure.with_traceback(None)
        if type(binding.value) is Outcome:
            return self.event(binding.value.name)
        return binding.value.model(self, as_stated=as_stated) if type(binding.value) is Stated else binding.value

    def domain(self, *nodes: Node) -> tuple[Any, ...]:
        """The values in ``{h, t}``, ``1..6`` or a named set. A new name among them is declared as a label."""
        values: list[Any] = []
        for node in nodes:
            if node.kind == "braces":
                values += self.domain(*node.children)
            elif node.kind == "name" and not self.binding(node.value):
                self.declare(node.value, node.value)
                values.append(node.value)
            elif node.kind in ("list", "tuple", "interval"):
                raise InputError(f"list the values as {{a, b, c}} or 1..6, not as {shorten(node.text)}")
            else:
                found = evaluation.spliced(self, node) if node.kind == "for" else [self.evaluate(node)]
                for value in found:
                    require_enumerable(len(values) + (value.size if isinstance(value, Span) else 1))
                    values += value if isinstance(value, Span) else map(self.key, _several(value))
        return tuple(values)

    def repeated(self, count: int) -> int:
        """How often the inside of a loop of that length runs."""
        if self.repeats * count > MAX_REPEATS:
            raise LimitError(f"a loop, with the loops around it, may run at most {MAX_REPEATS:,} times")
        return self.repeats * count

    # What the file is about

    @property
    def world(self) -> World:
        return self.file.world

    @property
    def space(self) -> Space:
        return self.file.world.space

    @property
    def model(self) -> Any:
        """The model that bare words are about."""
        return self.stated.model(self) if self.subject is None else self.subject

    # Conversions, which signatures name

    def gamble(self, value: Any) -> Any:
        return self.file.world.gamble(plain(value))

    def event(self, value: Any) -> Any:
        return self.file.world.event(plain(value))

    def condition(self, value: Any) -> Any:
        return None if value is None else self.file.world.condition(plain(value))

    def outcome(self, value: Any) -> Any:
        return self.file.world.outcome(plain(value))

    def measure(self, value: Any) -> Any:
        return self.file.world.measure(plain(value))

    def number(self, value: Any) -> Fraction:
        if not is_number(value):
            raise InputError(f"a number is needed here, not {describe(value)}")
        return rational(value)

    def whole(self, value: Any) -> int:
        if not is_number(value) or value.denominator != 1:
            raise InputError(f"a whole number is needed here, not {describe(value)}")
        return int(value.numerator)

    def string(self, value: Any) -> str:
        if not isinstance(value, str):
            raise InputError(f"text in double quotes is needed here, not {describe(value)}")
        return value

    def path(self, value: Any) -> Path:
        """A file, relative to the claim file."""
        return self.file.folder / self.string(value)

    def span(self, value: Any) -> Span:
        if not isinstance(value, Span):
            raise InputError(f"a range such as 1..9 is needed here, not {describe(value)}")
        return value

    def interval(self, value: Any) -> Interval:
        """From ``[a, b]``, ``(a, b)``, ``[a, b)`` or ``(a, b]``."""
        if isinstance(value, Interval):
            return value
        if type(value) not in (list, tuple) or len(value) != 2:
            raise InputError(f"an interval such as [0, 1] or (0, inf) is needed here, not {describe(value)}")
        return Interval.between(value[0], value[1], type(value) is list, type(value) is list)

    def items(self, value: Any) -> list[Any]:
        """The members of a list, a set, a range, an indexed name or a listing."""
        if isinstance(value, Family):
            return [self.resolve(binding) for binding in value.members.values()]
        if isinstance(value, Span):
            self.repeated(value.size)
        elif not isinstance(value, list | tuple | Mapping | frozenset):
            raise InputError(f"a list, a set or a range is needed here, not {describe(value)}")
        return list(value)


def _is_model(value: Any) -> bool:
    return not _MODELS.isdisjoint(kind.__name__ for kind in type(value).__mro__)


def _several(value: Any) -> Any:
    return value if isinstance(value, Members) else [value]
