"""Formulas in postfix notation, such as ``1 e 2 / -`` for 1 - e/2."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias, TypeVar, cast

from ..allowance import bits_of, spend
from ..reading import Number, Rejected, integer, literal, require, string, strings
from .divisors import primitive_row
from .polynomials import MAX_DEGREE
from .rational_functions import Formula, Operand, Order, Ratio, Terms, Undefined, stand_in

MAX_PARAMETERS = 64
MAX_BITS = 1_000_000
_MOST_SUMS = 100_000
_RELATIONS, _ZERO = ("<", "<=", "=", "!=", ">=", ">"), Fraction(0)
Value: TypeAlias = Formula | bool | list[bool]
Result = TypeVar("Result")
RATIONAL = re.compile(r"-?[0-9]+(?:/[0-9]+)?")


def _divide(top: Formula, bottom: Formula) -> Formula:
    if bottom == 0:
        raise Undefined("division by zero")
    return top / bottom


def _whole(number: Formula, failure: str) -> int:
    if isinstance(number, Ratio) or number.denominator != 1:
        raise Rejected(failure)
    return number.numerator


def _power(base: Formula, power: Formula) -> Formula:
    exponent = _whole(power, "a power is not a whole number")
    parts = [*base.top.values(), base.scale] if isinstance(base, Ratio) else base.as_integer_ratio()
    size = abs(exponent)
    require(size <= MAX_DEGREE and size * max(part.bit_length() for part in parts) <= MAX_BITS, "a power is too large")
    bits = size * bits_of(base)
    spend(1, bits, bits // 8)
    return base**size if exponent >= 0 else _divide(Fraction(1), base**size)


def _provided(value: Formula, condition: bool) -> Formula:
    if not condition:
        raise Undefined("a measure is negative somewhere or does not sum to 1")
    return value


def _item(truths: list[bool], position: Formula) -> bool:
    place = _whole(position, "a position is not a whole number")
    require(place >= 0, "a position is not a whole number")
    return truths[place]


_TYPES: dict[type, str] = {bool: "t", list: "l"}

# Each operation, with the types that it takes: n for a number, t for a truth value and l for a list of them.
OPERATIONS: dict[str, tuple[str, Callable[..., Value]]] = {
    "+": ("nn", operator.add),
    "-": ("nn", operator.sub),
    "*": ("nn", operator.mul),
    "/": ("nn", _divide),
    "^": ("nn", _power),
    "@min": ("nn", lambda x, y: x if x <= y else y),
    "@max": ("nn", lambda x, y: x if x >= y else y),
    "@abs": ("n", lambda x: x if x >= 0 else -x),
    "@cases": ("tnn", lambda condition, yes, no: yes if condition else no),
    "@if": ("nt", _provided),
    "@at": ("ln", _item),
    "<": ("nn", operator.lt),
    "<=": ("nn", operator.le),
    "=": ("nn", operator.eq),
    "!=": ("nn", operator.ne),
    ">=": ("nn", operator.ge),
    ">": ("nn", operator.gt),
    "&": ("tt", operator.and_),
    "|": ("tt", operator.or_),
    "=>": ("tt", operator.le),
    "!": ("t", operator.not_),
}


def operate(token: str, *arguments: Value) -> Value:
    types, operation = OPERATIONS[token]
    found = "".join(_TYPES.get(type(argument), "n") for argument in arguments)
    require(found == types, "a formula mixes numbers and truth values")
    spend(60, bits_of(arguments[0]) // 8, bits_of(arguments[-1]) // 8)
    return operation(*arguments)


def _operate_or_fail(token: str, *arguments: Value | Undefined) -> Value | Undefined:
    """Where there is no value, the reason stands in for one, since it may be in a case that does not apply."""
    for argument in arguments[:1] if token == "@cases" else arguments:
        if isinstance(argument, Undefined):
            return argument
    try:
        return operate(token, *cast("tuple[Value, ...]", arguments))
    except Undefined as reason:
        return reason


def calculate(token: str, *numbers: Number) -> Fraction:
    """The same for an operation that gives a number."""
    return stand_in(cast(Formula, operate(token, *map(stand_in, numbers))))


def fold(code: str, operand: Callable[[str], Result], apply: Callable[..., Result]) -> Result:
    """The value of a formula, given those of its operands and a way to apply each operation."""
    stack: list[Result] = []
    spend(5 * len(code))
    for token in code.split(" "):
        if token in OPERATIONS:
            arguments = [stack.pop() for _ in OPERATIONS[token][0]]
            stack.append(apply(token, *reversed(arguments)))
        else:
            stack.append(operand(token))
    require(len(stack) == 1, "a formula has more than one value")
    return stack[0]


def conjuncts(code: str, same: Mapping[str, str]) -> list[str]:
    """The distinct formulas that one joins by "and", or itself, with the ``same`` operand in place of some."""

    def joined(parts: list[str]) -> str:
        return " ".join([*parts, *"&" * (len(parts) - 1)])

    def apply(token: str, *arguments: list[str]) -> list[str]:
        if token == "&":
            spend(len(arguments[1]))
            arguments[0].extend(arguments[1])
            return arguments[0]
        operands = sorted(map(joined, arguments)) if token in ("+", "*") else list(map(joined, arguments))
        spend(sum(map(len, operands)) // 50)
        return [" ".join([*operands, token])]

    return list(dict.fromkeys(fold(code, lambda token: [same.get(token, token)], apply)))


class Field(Order):
    """Reads formulas in some parameters. ``#3`` in a formula stands for the answer at position 3."""

    def __init__(self, names: object) -> None:
        super().__init__(strings(names))
        distinct = len({name for name in self.names if name.isidentifier()}) == len(self.names)
        require(distinct and len(self.names) <= MAX_PARAMETERS, "the parameters are not a short list of names")
        self.answers: list[Value] = []  # those that are proved so far on the cell
        self._sums: dict[tuple[object, ...], tuple[Value, object]] = {}
        self._anywhere: dict[str, Formula] = {}  # the values that do not depend on the cell

    def primitive(self, row: Sequence[Operand]) -> tuple[Operand, ...]:
        """The same direction, with no common factor as far as one is found."""
        return primitive_row(self, row)

    def _operand(self, token: str) -> Formula:
        if token not in self._anywhere:
            self._anywhere[token] = literal(token) if RATIONAL.fullmatch(token) else self._polynomial(token)
        return self._anywhere[token]

    def _polynomial(self, token: str) -> Formula:
        if token[0] not in "+-":
            return self.ratio({self.monomial(token, 1): 1})
        terms: Terms = {}
        for term in re.split("(?=[+-])", token)[1:]:
            coefficient, *parts = term.removeprefix("+").split("*")
            powers = [(name, integer(power, 1)) for name, power in (part.split("^") for part in parts)]
            require(sum(power for _, power in powers) <= MAX_DEGREE, "the degree of a polynomial is too high")
            monomial = sum(self.monomial(name, power) for name, power in powers)
            size = integer(coefficient.removeprefix("-"))
            terms[monomial] = terms.get(monomial, 0) + (-size if term[0] == "-" else size)
        return self.ratio({monomial: c for monomial, c in terms.items() if c})

    def value(self, code: object) -> Value:
        """The number or the truth value that a formula has all over the cell."""
        text = string(code)
        found: Value | Undefined = fold(
            text, self._operand_or_answer, _operate_or_fail if "@cases" in text else operate
        )
        if isinstance(found, Undefined):
            raise found
        return found

    def _operand_or_answer(self, token: str) -> Value:
        return self.answers[integer(token[1:])] if token[0] == "#" else self._operand(token)

    def all_true(self, codes: Sequence[str]) -> bool:
        """Whether many formulas are. Sums and differences are the same on every cell, so each is worked out once."""

        def apply(token: str, *arguments: Value) -> Value:
            if token in _RELATIONS:
                return operate(token, apply("-", *arguments), _ZERO)
            if token not in ("+", "-"):
                return operate(token, *arguments)
            if (key := (token, *map(id, arguments))) not in self._sums:
                self._sums[key] = operate(token, *arguments), arguments  # held, so that each id stays its own
            return self._sums[key][0]

        if len(self._sums) > _MOST_SUMS:
            self._sums.clear()
        truths = [
            self.value(code) if "@cases" in code else fold(code, self._operand_or_answer, apply) for code in codes
        ]
        require(set(map(type, truths)) == {bool}, "a number stands where a truth value is needed")
        return all(truths)

    def number(self, written: object) -> Fraction:
        """The number that a formula is all over the cell, as the topics take it."""
        code = string(written)
        if code in self._anywhere:
            return stand_in(self._anywhere[code])
        before, value = self.asked, self.value(code)
        if isinstance(value, bool | list):
            raise Rejected("a truth value stands where a number is needed")
        if self.asked == before and "#" not in code:
            self._anywhere[code] = value
        return stand_in(value)

    def truth(self, code: object) -> bool:
        value = self.value(code)
        require(type(value) is bool, "a number stands where a truth value is needed")
        return bool(value)
