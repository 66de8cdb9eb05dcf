"""The one typed expression: numbers, gambles, events, lists, models and statements are terms of this tree.

A term is never changed. It is hashable and picklable, and has a ``sort``. Its meaning rests on its operators, sorts
and constants alone. Parts may be shared and chains may be long, so nothing here recurses or visits a part twice.

Operators are spelled as in claim files:

=================================  ==================================================================================
``+``, ``*``, ``and``, ``or``      One or more arguments. ``and`` and ``or`` join statements, or events
``-``, ``/``, ``^``, ``implies``   Two arguments
``neg``, ``not``                   One argument
``= != < <= > >= in``              With the sort ``EVENT``, the outcomes at which this is so. With ``TRUTH``, the
                                   statement that it is so: for gambles, at every outcome
``list``, ``tuple``, ``set``       Their items. A ``table`` has a key, its value, the next key, and so on
``..``                             The whole numbers from the first argument, up to the second if there is one
``interval``                       Two ends, and whether each belongs to it
``[]``, ``()``                     What is indexed or called, then the rest: ``X[i]`` and ``f(a)``
``gamble``, ``event``              The argument read as one: a list, a table, a set of outcomes or a constant
any other word                     That word of the claim language, such as ``abs`` or ``min``. A question has its
                                   model first: ``m.lower(f | B)`` has the arguments ``m, f`` and the key ``given``
=================================  ==================================================================================
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from typing import TypeVar

Result = TypeVar("Result")


class Sort(Enum):
    """What kind of thing a term stands for. Each value is how a message names it."""

    NUMBER = "a number"
    TRUTH = "a statement"
    LABEL = "a label"
    VARIABLE = "a variable"
    GAMBLE = "a gamble"
    EVENT = "an event"
    MEASURE = "a measure"
    LIST = "a list"
    TUPLE = "a tuple"
    SET = "a set"
    TABLE = "a table"
    RANGE = "a range"
    INTERVAL = "an interval"
    FUNCTION = "a function"
    MODEL = "a model"
    SEQUENCE = "a sequence"
    OBJECT = "an object"  # anything else that a package makes, such as a permutation

    __hash__ = object.__hash__  # that of Enum runs in Python


class Role(Enum):
    """What a symbol ranges over."""

    PARAMETER = "parameter"  # the numbers of a declared range
    ARBITRARY = "arbitrary"  # every gamble or event
    OUTCOME = "outcome"  # nothing: it is the event that the outcome is this one
    VARIABLE = "variable"  # a part of the outcome, or a family of such parts
    BOUND = "bound"  # whatever its binder gives it


class Binding(Enum):
    """What a binder makes of the instances of its body."""

    ALL = "all"
    SOME = "any"
    ALWAYS = "always"  # its symbol is each coherent model that satisfies the assumptions of the domain
    SUM = "sum"
    PRODUCT = "product"
    LIST = "list"
    SET = "set"  # the values of the symbol for which the body is true
    FUNCTION = "function"


class Term:
    """A node, with the ``parts`` below it. Two terms are equal if they are built alike, whatever ``Named`` says."""

    __slots__ = ("_hash", "parts", "sort")

    def __init__(self, sort: Sort, parts: tuple[Term, ...]) -> None:
        self.sort, self.parts = sort, parts
        self._hash: int | None = None

    @property
    def bare(self) -> Term:
        """This term without the names around it."""
        term = self
        while type(term) is Named:
            term = term.parts[0]
        return term

    def with_parts(self, parts: Sequence[Term]) -> Term:
        """The same node over other parts."""
        return self

    def _head(self) -> Hashable:
        """What tells this node from another of its sort with the same parts."""
        raise NotImplementedError

    def __hash__(self) -> int:
        if self._hash is None:
            for term in walk(self, skip=lambda term: term._hash is not None):
                hashes = tuple(part._hash for part in term.parts)
                term._hash = hashes[0] if isinstance(term, Named) else hash((term._head(), term.sort, hashes))
        assert self._hash is not None
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        waiting, compared = [(self.bare, other.bare)], set()
        while waiting:
            first, second = waiting.pop()
            if first is second or (id(first), id(second)) in compared:
                continue
            compared.add((id(first), id(second)))
            if type(first) is not type(second) or first.sort is not second.sort:
                return False
            if len(first.parts) != len(second.parts) or first._head() != second._head():
                return False
            waiting += [(left.bare, right.bare) for left, right in zip(first.parts, second.parts)]
        return True

    def __reduce__(self) -> tuple[object, ...]:
        places: dict[int, int] = {}
        rows: list[object] = []
        for term in walk(self):
            places[id(term)] = len(rows)
            fields = {name: getattr(term, name) for name in type(term).__slots__}
            rows.append((type(term), fields, term.sort, [places[id(part)] for part in term.parts]))
        return _unpickled, (rows,)

    def __repr__(self) -> str:
        from exact.core.printing import spelled

        return spelled(self)


class Constant(Term):
    """A number, a truth value, a label, or a ready-made object such as a ``Gamble`` or a ``Model``."""

    __slots__ = ("value",)

    def __init__(self, value: object, sort: Sort) -> None:
        self.value, self.sort, self.parts, self._hash = value, sort, (), None

    def _head(self) -> Hashable:
        try:
            hash(self.value)
        except TypeError:
            return (id(self.value),)
        return self.value


class Symbol(Term):
    """A parameter, an arbitrary gamble or event, a variable, or a name that a ``Binder`` binds."""

    __slots__ = ("name", "role")

    def __init__(self, name: str, sort: Sort, role: Role) -> None:
        super().__init__(sort, ())
        self.name, self.role = name, role

    def _head(self) -> Hashable:
        return self.name, self.role


class Apply(Term):
    """An ``operator`` with its ``arguments``, and its named arguments in ``keys``."""

    __slots__ = ("key_names", "operator")

    def __init__(
        self, operator: str, arguments: Iterable[Term], sort: Sort, keys: Mapping[str, Term] | None = None
    ) -> None:
        self.operator, self.sort, self.parts, self._hash = operator, sort, tuple(arguments), None
        self.key_names: tuple[str, ...] = ()
        if keys:
            self.key_names = tuple(sorted(keys))
            self.parts += tuple(keys[name] for name in self.key_names)

    @property
    def arguments(self) -> tuple[Term, ...]:
        return self.parts[: len(self.parts) - len(self.key_names)]

    @property
    def keys(self) -> dict[str, Term]:
        return dict(zip(self.key_names, self.parts[len(self.parts) - len(self.key_names) :]))

    def with_parts(self, parts: Sequence[Term]) -> Term:
        count = len(parts) - len(self.key_names)
        return Apply(self.operator, parts[:count], self.sort, dict(zip(self.key_names, parts[count:])))

    def _head(self) -> Hashable:
        return self.operator, self.key_names


class Binder(Term):
    """A ``body`` in which ``symbols`` run over a ``domain``, or over everything of their sorts if that is None."""

    __slots__ = ("binding", "symbols")

    def __init__(
        self, binding: Binding, symbols: Iterable[Symbol], domain: Term | None, body: Term, sort: Sort
    ) -> None:
        super().__init__(sort, (body,) if domain is None else (body, domain))
        self.binding, self.symbols = binding, tuple(symbols)

    @property
    def body(self) -> Term:
        return self.parts[0]

    @property
    def domain(self) -> Term | None:
        return self.parts[1] if len(self.parts) > 1 else None

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Binder(self.binding, self.symbols, parts[1] if len(parts) > 1 else None, parts[0], self.sort)

    def _head(self) -> Hashable:
        return self.binding, self.symbols


class Named(Term):
    """A ``term`` with the user's ``name`` for it. The name is a comment: it is printed, and means nothing."""

    __slots__ = ("name",)

    def __init__(self, name: str, term: Term) -> None:
        self.name, self.sort, self.parts, self._hash = name, term.sort, (term,), None

    @property
    def term(self) -> Term:
        return self.parts[0]

    def with_parts(self, parts: Sequence[Term]) -> Term:
        return Named(self.name, parts[0])


def _unpickled(rows: Sequence[tuple[type[Term], dict[str, object], Sort, list[int]]]) -> Term:
    made: list[Term] = []
    for kind, fields, sort, places in rows:
        term = object.__new__(kind)
        Term.__init__(term, sort, tuple(made[place] for place in places))
        for name, value in fields.items():
            setattr(term, name, value)
        made.append(term)
    return made[-1]


TRUE, FALSE = Constant(True, Sort.TRUTH), Constant(False, Sort.TRUTH)


def number(value: int | Fraction) -> Constant:
    """The term of a rational."""
    return Constant(value, Sort.NUMBER)


def walk(term: Term, skip: Callable[[Term], bool] | None = None) -> Iterator[Term]:
    """Each node once, after its parts. A node that ``skip`` accepts is left out, with all that only it leads to."""
    seen: set[int] = set()
    path: list[tuple[Term | None, Iterator[Term]]] = [(None, iter([term]))]
    while path:
        for node in path[-1][1]:
            if id(node) not in seen and not (skip and skip(node)):
                seen.add(id(node))
                if node.parts:
                    path.append((node, iter(node.parts)))
                    break
                yield node
        else:
            if (done := path.pop()[0]) is not None:
                yield done


def fold(term: Term, combine: Callable[[Term, list[Result]], Result]) -> Result:
    """``combine(node, results of its parts)``, from the leaves up and once for each node."""
    results: dict[int, Result] = {}
    for node in walk(term):
        results[id(node)] = combine(node, [results[id(part)] for part in node.parts])
    return results[id(term)]


def free_symbols(term: Term) -> frozenset[Symbol]:
    """The symbols that no binder within the term binds."""

    def combine(node: Term, found: list[frozenset[Symbol]]) -> frozenset[Symbol]:
        if isinstance(node, Symbol):
            return frozenset([node])
        if isinstance(node, Binder):
            found = [found[0].difference(node.symbols), *found[1:]]
        return found[0].union(*found[1:]) if found else frozenset()

    return fold(term, combine)


def substituted(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """The term with these values for its free symbols. A binder that would capture a symbol is renamed."""
    results: dict[int, Term] = {}

    def result(node: Term) -> Term:
        return _substituted_binder(node, values) if isinstance(node, Binder) else results[id(node)]

    for node in walk(term, skip=lambda node: isinstance(node, Binder)):
        parts = [result(part) for part in node.parts]
        if isinstance(node, Symbol):
            results[id(node)] = values.get(node, node)
        elif all(new is old for new, old in zip(parts, node.parts)):
            results[id(node)] = node
        else:  # a name would no longer fit what it stands for
            results[id(node)] = parts[0] if isinstance(node, Named) else node.with_parts(parts)
    return result(term)


def _substituted_binder(binder: Binder, values: Mapping[Symbol, Term]) -> Term:
    free = free_symbols(binder.body).difference(binder.symbols)
    inner = {symbol: value for symbol, value in values.items() if symbol in free}
    incoming = {symbol.name for value in inner.values() for symbol in free_symbols(value)}
    taken = incoming | {symbol.name for symbol in (*free, *binder.symbols)}
    symbols = []
    for symbol in binder.symbols:
        name = symbol.name
        while symbol.name in incoming and name in taken:
            name += "'"
        taken.add(name)
        symbols.append(renamed := Symbol(name, symbol.sort, symbol.role))
        if name != symbol.name:
            inner[symbol] = renamed
    domain = None if binder.domain is None else substituted(binder.domain, values)
    return Binder(binder.binding, symbols, domain, substituted(binder.body, inner), binder.sort)
