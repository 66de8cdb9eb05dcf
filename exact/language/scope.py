"""The names that a line can see, and the values that the shape of its term needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from operator import itemgetter

from exact.core.answers import Answer
from exact.core.arithmetic import is_rational
from exact.core.parameters.whole import is_varying_count
from exact.core.spaces import Outcome
from exact.core.terms import Apply, Constant, Named, Sort, Term, number
from exact.errors import ExactError, InputError, UndecidedError
from exact.language import loops, resolution, rules, signatures
from exact.language.evaluation import FAILURES, Trail
from exact.language.file import Assumptions, File
from exact.language.lines import Line
from exact.language.syntax import Node, parameter_names
from exact.language.values import Index, Members, Span, describe, holds, is_settled, spelled_member
from exact.language.world import World
from exact.limits import require_enumerable
from exact.numbers.rationals import shorten


@dataclass(slots=True)
class NameBinding:
    """What a name stands for, with the ``trail`` of its definition. If it has no term, there was a ``failure``."""

    meaning: Term | NameFamily | Assumptions | None
    line: int = 0
    trail: Trail | None = None
    failure: Exception | None = None

    @property
    def family(self) -> NameFamily | None:
        return self.meaning if isinstance(self.meaning, NameFamily) else None


@dataclass
class NameFamily:
    """Values that share a name and differ in their index, such as ``X[1]`` to ``X[10]``."""

    name: str
    members: dict[Index, NameBinding] = field(default_factory=dict)

    def in_order(self) -> Iterable[tuple[Index, NameBinding]]:
        """By their indices if those are numbers, since a recursion may define the last one first."""
        are_numbers = all(is_rational(part) for index in self.members for part in index)
        return sorted(self.members.items(), key=itemgetter(0)) if are_numbers else self.members.items()


@dataclass(slots=True)
class Scope:
    """Names, with the file and the assumptions that bare words such as ``lower`` are about."""

    file: File
    assumptions: Assumptions
    names: dict[str, NameBinding] = field(default_factory=dict)
    parent: Scope | None = None
    subject: Term | None = None  # the model of bare words, if it is not that of the assumptions
    assuming: bool = False
    where: str = ""  # the values of the enclosing loops
    remark: str = ""  # tells apart the answers that one piece of source gives in a list
    repeats: int = 1
    calls: int = 0
    shared: loops.SharedCalls | None = None  # in a turn of a loop, what it has in common with the others

    @property
    def world(self) -> World:
        return self.file.world

    # From syntax to terms

    def term(self, node: Node) -> Term:
        """The term of an expression."""
        return resolution.resolve(self, node)

    def statement(self, node: Node) -> Term:
        """The term of a node that stands as a statement."""
        return resolution.statement(self, node)

    # Values that decide the shape of a term. What they rest on becomes a premise of the line.

    def value(self, term: Term) -> object:
        return self.file.values.value(term)

    def whole(self, term: Term) -> int:
        if is_varying_count(value := self.value(term)):
            raise UndecidedError(
                f"{shorten(value.text)} varies, and a fixed number is needed here. A range may end at a parameter "
                "in sum, product, all and any. For every k up to n, declare 'parameter k in 1..n'"
            )
        found = signatures.whole(value)
        if self.file.values.asks(term):
            self.file.trail.premises.append(Apply("=", [term, number(found)], Sort.TRUTH))
        return found

    def span(self, term: Term) -> Span:
        term = term.bare
        if not isinstance(term, Apply) or term.sort is not Sort.RANGE:
            raise InputError(f"a range such as 1..9 is needed here, not {self.describe(term)}")
        return Span(*map(self.whole, term.parts))

    def decided(self, term: Term, text: str = "") -> bool:
        """Whether a statement is true. It must not vary."""
        rules.require_statement(self, term, text)
        if not is_settled(self.value(term)):
            term = rules.operate(self, "fixed", term, text=text)
        if (found := holds(value := self.value(term))) is None:
            raise UndecidedError(f"a condition is undecided: {value.reason if isinstance(value, Answer) else text}")
        if self.file.values.asks(term):
            self.file.trail.premises.append(term if found else Apply("not", [term], Sort.TRUTH))
        return found

    def key(self, term: Term) -> Outcome:
        """An index or the key of a table: a number, a label or an outcome."""
        value = self.value(term)
        if is_rational(value) and value.denominator == 1:
            return self.whole(term)
        return self._key(value)

    def _key(self, value: object) -> Outcome:
        if type(value) is tuple:
            return tuple(map(self._key, value))
        return value if is_rational(value) or isinstance(value, str) else self.world.outcome(value)

    def describe(self, term: Term) -> str:
        """A term in a few words, for an error."""
        try:
            return term.sort.value if term.sort is Sort.TRUTH else describe(self.value(term))
        except ExactError:
            return term.sort.value

    def repeated(self, count: int) -> int:
        """How often the inside of a loop of that length runs."""
        return self.file.repeated(self.repeats * count)

    # Other scopes

    def inner(self, terms: Mapping[str, Term]) -> Scope:
        """A scope in which these names stand for these terms."""
        names = {name: NameBinding(term) for name, term in terms.items()}
        state = self.subject, self.assuming, self.where, self.remark, self.repeats, self.calls
        return Scope(self.file, self.assumptions, names, self, *state)

    def asking(self) -> Scope:
        """This scope, for a part of an ``assume`` line that is no assumption."""
        if not self.assuming:
            return self
        inner = self.inner({})
        inner.assuming = False
        return inner

    def turn_within(self, outer: Scope) -> str:
        """The values of the loops between an outer scope and this one."""
        return self.where.removeprefix(outer.where).lstrip(", ")

    def scopes(self) -> list[Scope]:
        """This scope and those around it."""
        return [self, *(self.parent.scopes() if self.parent else ())]

    # Names

    def binding(self, name: str) -> NameBinding | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope.names[name] if scope else None

    def bindings(self) -> Iterator[NameBinding]:
        """All that can be seen from here, with the members of indexed names."""
        for outer in self.scopes():
            for binding in outer.names.values():
                yield from binding.meaning.members.values() if isinstance(binding.meaning, NameFamily) else [binding]

    def lookup(self, binding: NameBinding) -> Term:
        meaning = binding.meaning
        if binding.trail is not None:
            self._require_one_reading(binding, binding.trail)
            self.file.trail.include(binding.trail)
        if isinstance(meaning, Term):
            return meaning
        if isinstance(meaning, Assumptions):
            return meaning.model(self.file)
        if isinstance(meaning, NameFamily):
            pairs = ((Constant(index, Sort.TUPLE), self.lookup(each)) for index, each in meaning.in_order())
            return Named(meaning.name, Apply("indexed", (part for pair in pairs for part in pair), Sort.TUPLE))
        assert binding.failure is not None
        raise binding.failure.with_traceback(None)

    def _require_one_reading(self, binding: NameBinding, trail: Trail) -> None:
        if self.subject is None:
            return
        if trail.asks_bare:
            raise InputError(
                f"the value of line {binding.line} has two readings here. Write 'let v() = lower(f)' and v() to "
                "ask each model, or 'let v = model.lower(f)' for the number that the natural extension gives"
            )
        if isinstance(binding.meaning, Term) and binding.meaning.sort is Sort.MODEL and self.assumptions.is_in(trail):
            raise InputError(
                f"the model of line {binding.line} has two readings here: it is made from the natural extension, "
                "and not from each model. Write lower(f | B), or name a number first with 'let'"
            )

    def declare(self, name: str, meaning: Term | NameFamily) -> None:
        """Declare a name for the rest of the file."""
        self._add(self.scopes()[-1], name, NameBinding(meaning, self.file.line.number))

    def _add(self, owner: Scope, name: str, binding: NameBinding) -> None:
        if earlier := self.binding(name):
            where = f"on line {earlier.line}" if earlier.line else "by a loop"
            raise InputError(f"{name!r} is already declared {where}")
        owner.names[name] = binding

    def define(self, name: str, index: Index, binding: NameBinding) -> None:
        """Declare ``name`` for the rest of the block, or ``name[index]`` for the rest of the file."""
        if not index:
            self._add(self, name, binding)
        else:
            found = self.binding(name)
            if found is None or not isinstance(family := found.meaning, NameFamily):
                self.declare(name, family := NameFamily(name))
            if earlier := family.members.get(index):
                raise InputError(f"{spelled_member(name, index)} is already declared on line {earlier.line}")
            family.members[index] = binding
        is_own = binding.trail is not None and self.file.assumptions[0].is_in(binding.trail)
        if not self.file.named_model and not is_own and self._answers_bare_words(binding.meaning):
            self.file.named_model = spelled_member(name, index)

    def _answers_bare_words(self, meaning: Term | NameFamily | Assumptions | None) -> bool:
        if isinstance(meaning, Term) and meaning.sort is Sort.OBJECT and self.file.values.is_known(meaning):
            return signatures.vocabulary.find_loaded_method("coherent", self.value(meaning)) is not None
        return isinstance(meaning, Assumptions) or (isinstance(meaning, Term) and meaning.sort is Sort.MODEL)

    def targets(self, target: Node) -> tuple[str, list[Index]]:
        """The name and each index that a target such as ``f`` or ``X[1..3, 2]`` declares."""
        if target.kind == "name":
            return target.word, [()]
        if target.kind != "index" or target.children[0].kind != "name" or len(target.children) < 2:
            raise InputError(f"'{shorten(target.text)}' cannot be declared. Write a name, or a name with an index")
        terms = [self.term(child) for child in target.children[1:]]
        ranges = [self.span(term) if term.sort is Sort.RANGE else [self.key(term)] for term in terms]
        if not self.repeated(prod(each.size if isinstance(each, Span) else 1 for each in ranges)):
            raise InputError(f"'{shorten(target.text)}' names 0 values")
        return target.children[0].word, list(product(*ranges))

    def target(self, target: Node) -> tuple[str, Index]:
        name, indices = self.targets(target)
        if len(indices) > 1:
            raise InputError(f"'{shorten(target.text)}' names {len(indices)} values")
        return name, indices[0]

    def define_all(self, line: Line, reading: str = "") -> dict[str, NameBinding]:
        """Declare each ``NAME = VALUE`` of a line, with the word ``reading`` applied to the value."""
        made = {}
        for entry in line.entries:
            target, node = (entry.children[0] if entry.kind == "for" else entry).children
            if entry.kind == "for" and target.kind != "index":
                raise InputError("a loop defines indexed names, as in f[k] = ... Or put it inside sum(..) or all(..)")
            if target.kind == "call" and target.children[0].kind == "name" and not reading:
                function = resolution.function(self, parameter_names(target.children[1:]), node)
                self.define(target.children[0].word, (), NameBinding(function, line.number))
                continue
            for scope in loops.instances(self, entry.children[1:]) if entry.kind == "for" else [self]:
                name, index = scope.target(target)
                spelled = spelled_member(name, index)
                made[spelled] = scope._definition(spelled, node, reading)
                scope.define(name, index, made[spelled])
        return made

    def _definition(self, name: str, node: Node, reading: str) -> NameBinding:
        """The value is found at once, so that an error in it is reported on its own line."""
        file, term = self.file, None
        with file.fresh_trail() as trail:
            try:
                if file.abandoned:
                    raise UndecidedError(f"line {file.line.number} {file.abandoned}")
                found = self.term(node)
                self.value(term := Named(name, rules.call(self, reading, found) if reading else found))
            except FAILURES as failure:
                return NameBinding(term, file.line.number, trail, failure)
        return NameBinding(term, file.line.number, trail.distinct())

    def domain(self, *nodes: Node) -> tuple[Outcome, ...]:
        """The values in ``{h, t}``, ``1..6`` or a named set. A new name among them is declared as a label."""
        values: list[Outcome] = []
        for node in nodes:
            if node.kind == "braces":
                values += self.domain(*node.children)
            elif node.kind == "name" and not self.binding(node.word):
                self.declare(node.word, Constant(node.word, Sort.LABEL))
                values.append(node.word)
            elif node.kind in ("list", "tuple", "interval"):
                raise InputError(f"list the values as {{a, b, c}} or 1..6, not as {shorten(node.text)}")
            else:
                for value in map(
                    self.value, resolution.spliced(self, node) if node.kind == "for" else [self.term(node)]
                ):
                    require_enumerable(len(values) + (value.size if isinstance(value, Span) else 1))
                    values += map(self._key, value) if isinstance(value, Span | Members) else [self._key(value)]
        return tuple(values)
