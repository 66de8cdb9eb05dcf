"""The terms that formulas are made of: what they depend on, how certificates state them, and their values.

Beside the arithmetic, comparisons and logic of ``exact.core.terms`` there are ``min``, ``max``, ``abs`` and ``cases``,
``provided`` for a number that is defined only where a measure is one, and ``[]`` for whether a choice keeps the option
at a position. A constant may be a ``Leaf``.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, reduce
from math import comb
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast, overload

from exact.core.parameters.discrete import Sized, is_discrete_node, is_index
from exact.core.printing import spelled
from exact.core.terms import Apply, Constant, Role, Sort, Symbol, Term, fold, number, walk
from exact.errors import InputError, LimitError, ParameterError, UndecidedError
from exact.numbers.algebraic import Real
from exact.numbers.rational_functions import NONNEGATIVE, Code, Element, Point, RationalFunction, current_point
from exact.numbers.rationals import excerpt, power, rational, shorten, text
from exact.numbers.relations import TERM_RELATIONS

if TYPE_CHECKING:
    from exact.core.parameters.formulas import Formula
    from exact.core.parameters.point_values import PointValue
    from exact.numbers.vectors import Rational

MAX_TOKENS = 2_000_000
MAX_POWER = 1000
MAX_MONOMIALS = 200_000
COMPARISONS = ("<", "<=", "=", "!=", ">=", ">")

Kept = TypeVar("Kept")

# True while a question is first tried with numbers. Then anything that needs a parameter's value raises ParameterError.
needs_numbers = ContextVar("needs_numbers", default=False)


class Leaf:
    """Something that a formula asks of a model. Leaves with the same ``key`` have the same answer.

    It depends on the parameters in ``names``, and on the answers to the leaves in ``earlier``.
    """

    text: str
    names: frozenset[str]
    earlier: tuple[Leaf, ...] = ()
    is_solvable = True

    @property
    def key(self) -> Hashable:
        raise NotImplementedError

    def as_gamble(self, number: Formula) -> object:
        """For a leaf that is not solvable: a formula that holds it, as a constant gamble."""
        raise NotImplementedError

    @cached_property
    def _identity(self) -> tuple[int, Hashable]:
        key = self.key
        return hash(key), key

    def __hash__(self) -> int:
        return self._identity[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Leaf) and self._identity == other._identity

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_identity"}

    def __str__(self) -> str:
        return self.text


class Dependencies(NamedTuple):
    """The parameters on which a term depends, and its distinct leaves, each after those that it needs."""

    names: frozenset[str]
    leaves: list[Leaf]


def contents(term: Term) -> Dependencies:
    names: set[str] = set()
    leaves: dict[Leaf, None] = {}
    for node in walk(term):
        if isinstance(node, Symbol) and not is_index(node):
            names.add(node.name)
        elif isinstance(node, Constant) and isinstance(leaf := node.value, Leaf) and leaf not in leaves:
            leaves |= dict.fromkeys([*leaf.earlier, leaf])
            names |= leaf.names
    return Dependencies(frozenset(names), list(leaves))


def shared(term: Term, same: Mapping[Leaf, Leaf]) -> Term:
    """The term with the ``same`` leaf in place of each, and one node for all parts that then are alike."""
    nodes: dict[Hashable, Term] = {}

    def combine(node: Term, parts: list[Term]) -> Term:
        if isinstance(node, Constant) and isinstance(node.value, Leaf):
            node = Constant(same[node.value], node.sort)
        if not isinstance(node, Apply):
            return parts[0] if parts else nodes.setdefault(node, node)
        if node.operator in ("+", "*"):
            parts = sorted(parts, key=id)
        elif node.operator in ("and", "or"):
            parts = list({id(part): part for part in parts}.values())
        if (key := (node.operator, *map(id, parts))) not in nodes:
            nodes[key] = node.with_parts(parts)
        return nodes[key]

    return fold(term, combine)


def parameter_name(symbol: object) -> str:
    """The name of a sympy symbol, or a name itself."""
    name = getattr(symbol, "name", "") if getattr(symbol, "is_Symbol", False) else symbol
    if not isinstance(name, str) or not name.isidentifier():
        raise InputError(f"a parameter is a sympy symbol or a name, in letters and digits, not {excerpt(symbol)}")
    return name


def parameter(symbol: object) -> Symbol:
    return Symbol(parameter_name(symbol), Sort.NUMBER, Role.PARAMETER)


def rational_of(term: Term) -> Fraction | None:
    """The value of a term that is a plain number."""
    bare = term.bare
    if isinstance(bare, Constant) and bare.sort is Sort.NUMBER and isinstance(bare.value, int | Fraction):
        return bare.value if type(bare.value) is Fraction else Fraction(bare.value)
    return None


def raised(base: Term, exponent: object) -> Term:
    """A term to a whole power."""
    times = None if getattr(exponent, "free_symbols", None) else rational(exponent)
    if times is None or times.denominator != 1:
        raise InputError("a formula must be a rational function, so an exponent must be a whole number")
    if abs(times) > MAX_POWER:
        raise LimitError(f"a power of a formula may be at most {MAX_POWER:,}")
    result = base if abs(times) == 1 else Apply("^", [base, number(abs(times))], Sort.NUMBER)
    return result if times >= 0 else Apply("/", [number(1), result], Sort.NUMBER)


def written(term: Term, names: Mapping[Leaf | str, str] | None = None) -> str:
    """A term as a claim file would write it, with other text for some leaves and parameters."""

    def visible(node: Term, parts: list[Term]) -> Term:
        if isinstance(node, Apply) and node.operator == "provided":
            return parts[0]
        if isinstance(asked := node.parts[0] if node.parts else None, Constant) and isinstance(asked.value, Sized):
            return Symbol(asked.value.words(list(map(spelled, parts[1:]))), node.sort, Role.BOUND)
        own = node.value if isinstance(node, Constant) else None
        if isinstance(node, Symbol):
            own = node.name
        if names and isinstance(own, Leaf | str) and own in names:
            return Symbol(names[own], node.sort, Role.BOUND)
        return node.with_parts(parts)

    return spelled(fold(term, visible))


_TOKENS = {"and": "&", "or": "|", "implies": "=>", "not": "!", "provided": "@if", "[]": "@at"}
_TOKENS |= {"min": "@min", "max": "@max", "abs": "@abs", "cases": "@cases"}


def _require_rational_function(node: Term) -> None:
    if is_discrete_node(node):
        raise UndecidedError(f"{shorten(written(node))} is no rational function, which is what a model or 'show' takes")


def code_of(term: Term, places: Mapping[Leaf, int]) -> Code:
    """A term in the postfix notation of certificates, with ``#3`` for the leaf at position 3."""
    tokens: list[str] = []
    waiting: list[Term | str] = [term]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Term):
            _require_rational_function(node)
        if isinstance(node, Apply):
            waiting += reversed(_postfix(node))
        elif isinstance(node, Constant):
            tokens.append(f"#{places[node.value]}" if isinstance(node.value, Leaf) else _constant_token(node.value))
        elif isinstance(node, Symbol | str):
            tokens.append(node if isinstance(node, str) else node.name)
        else:
            waiting.append(node.bare)
        if len(tokens) > MAX_TOKENS:
            raise LimitError(f"a formula may have at most {MAX_TOKENS:,} parts")
    return Code.of(term, " ".join(tokens))


def _postfix(node: Apply) -> list[Term | str]:
    (first, *others), token = node.parts, _TOKENS.get(node.operator, node.operator)
    if token == "neg":
        return ["-1", first, "*"]
    if token in ("!", "@abs", "@cases"):
        return [*node.parts, token]
    return [first, *(item for other in others for item in (other, token))]


def _constant_token(value: object) -> str:
    if isinstance(value, bool):
        return "0 0 =" if value else "0 0 !="
    return text(rational(value))


def _quotient(top: Element, bottom: Element) -> Element:
    if bottom == 0:
        raise InputError("division by zero")
    return top / bottom


def _power(base: Element, exponent: Fraction) -> Element:
    times = int(exponent)
    if not isinstance(base, RationalFunction):
        return power(base, times)
    for part in (base.top, base.divisor):
        degree = part.total_degree() * times
        most = min(comb(len(part) + times - 1, times), comb(degree + len(base.names), len(base.names)))
        if degree > MAX_POWER or most > MAX_MONOMIALS:
            raise LimitError(f"a power may have a degree of at most {MAX_POWER:,}, and {MAX_MONOMIALS:,} terms")
    return base**times


def _product(first: Element, second: Element) -> Element:
    if isinstance(first, RationalFunction) and isinstance(second, RationalFunction):
        degree = first.top.total_degree() + second.top.total_degree()
        if degree > MAX_POWER or len(first.top) * len(second.top) > 10 * MAX_MONOMIALS:
            raise LimitError(f"a product may have a degree of at most {MAX_POWER:,}, and {MAX_MONOMIALS:,} terms")
    return first * second


def _provided(value: Element, is_measure: bool) -> Element:
    if not is_measure:
        raise InputError("a measure is negative somewhere or does not sum to 1")
    return value


UNARY: dict[str, Callable[..., object]] = {"neg": operator.neg, "not": operator.not_, "abs": abs}
BINARY: dict[str, Callable[..., object]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _product,
    "/": _quotient,
    "^": _power,
    "min": min,
    "max": max,
    "provided": _provided,
    "[]": lambda choice, place: choice[int(place)],
    **TERM_RELATIONS,
    "and": operator.and_,
    "or": operator.or_,
    "implies": operator.le,
}


@overload
def operate(word: str, values: Sequence[Rational]) -> Fraction | bool: ...
@overload
def operate(word: str, values: Sequence[PointValue]) -> PointValue: ...
def operate(word: str, values: Sequence[object]) -> object:
    """An operator on numbers or truth values."""
    return UNARY[word](values[0]) if word in UNARY else reduce(BINARY[word], values)


def _operate_or_fail(word: str, values: Sequence[PointValue | InputError]) -> PointValue | InputError:
    """Where there is no value, the error stands in for one, since it may be in a case that does not apply."""
    needed = []
    for value in values[:1] if word == "cases" else values:
        if isinstance(value, InputError):
            return value
        needed.append(value)
    try:
        return values[1 if values[0] else 2] if word == "cases" else operate(word, needed)
    except LimitError:
        raise
    except InputError as lack:
        return InputError(*lack.args)


class Memory(dict[Hashable, object]):
    """What has been built, of any type. A key must always come with the same way to build."""

    def recall(self, key: Hashable, build: Callable[[], Kept]) -> Kept:
        if key not in self:
            self[key] = build()
        return cast(Kept, self[key])


class Workspace(Point):
    """A point at which terms have values. ``answers`` has those of the leaves.

    ``lasting`` is shared with the other points of the same problem.
    """

    def __init__(self, names: Sequence[str], values: Sequence[Real], lasting: Memory | None = None):
        super().__init__(names, values)
        self.answers: dict[Leaf, PointValue] = {}
        self.lasting = Memory() if lasting is None else lasting
        self._values: dict[int, tuple[Term, PointValue | InputError]] = {}  # holding the term keeps its id its own
        self._confined: set[tuple[Fraction, Fraction]] = set()
        self._kept: dict[int, tuple[object, object]] = {}

    def evaluate(self, term: Term) -> PointValue:
        """The value of a term: a number of the field, or a truth value. The point must be the current one."""
        known = self._values
        for node in walk(term, skip=lambda node: id(node) in known):
            known[id(node)] = node, self._value(node, [known[id(part)][1] for part in node.parts])
        if isinstance(value := known[id(term)][1], InputError):
            raise value
        return value

    def number(self, term: Term) -> Element:
        """The value of a term that is a number."""
        value = self.evaluate(term)
        assert isinstance(value, RationalFunction | Fraction)
        return value

    def _value(self, node: Term, parts: list[PointValue | InputError]) -> PointValue | InputError:
        _require_rational_function(node)
        if isinstance(node, Apply):
            return _operate_or_fail(node.operator, parts)
        if isinstance(node, Symbol):
            return self.parameter(node.name)
        if not isinstance(node, Constant):
            return parts[0]
        if isinstance(node.value, Leaf):
            if node.value not in self.answers:  # it is part of a model that was built only at this point
                raise UndecidedError(
                    "with parameters, give each credal set here by its points, its bounds or its model"
                )
            return self.answers[node.value]
        return bool(node.value) if node.sort is Sort.TRUTH else rational(node.value)

    def confine(self, low: Fraction, high: Fraction) -> None:
        """Record that the only parameter must stay between two numbers, as it is here."""
        if (low, high) not in self._confined:
            self._confined.add((low, high))
            [name] = self.names
            self.has_sign(self.parameter(name) - low, NONNEGATIVE)
            self.has_sign(high - self.parameter(name), NONNEGATIVE)

    def kept(self, owner: object, build: Callable[[], Kept]) -> Kept:
        """What an object is at this point. It is built once."""
        if (found := self._kept.get(id(owner))) is None:
            found = self._kept[id(owner)] = owner, build()
        return cast(Kept, found[1])


def workspace(lack: str | Callable[[], str] = "a number is needed here") -> Workspace:
    """The point at which a question with parameters is being solved. If there is none, ``lack`` is the error."""
    point = current_point()
    if not isinstance(point, Workspace):
        raise ParameterError(lack if isinstance(lack, str) else lack())
    return point
