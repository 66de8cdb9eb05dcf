"""Formulas in postfix notation, such as ``1 e 2 / -`` for 1 - e/2."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..allowance import bits_of, spend
from ..reading import Json, array, integer, literal, require
from .polynomials import MAX_DEGREE
from .rational_functions import Order, Ratio, Terms, Undefined

MAX_PARAMETERS = 64
MAX_BITS = 1_000_000
_MOST_SUMS = 100_000
_RELATIONS, _ZERO = ("<", "<=", "=", "!=", ">=", ">"), Fraction(0)
RATIONAL = re.compile(r"-?[0-9]+(?:/[0-9]+)?")


def _divide(top: Any, bottom: Any) -> Any:
    if bottom == 0:
        raise Undefined("division by zero")
    return top / bottom


def _power(base: Any, exponent: Any) -> Any:
    require(type(exponent) is Fraction and exponent.denominator == 1, "a power is not a whole number")
    parts = [*base.top.values(), base.scale] if isinstance(base, Ratio) else [base.numerator, base.denominator]
    small = abs(exponent) <= MAX_DEGREE and abs(exponent) * max(part.bit_length() for part in parts) <= MAX_BITS
    require(small, "a power is too large")
    spend(1, bits := abs(exponent.numerator) * bits_of(base), bits // 8)
    product = base ** abs(exponent.numerator)
    return product if exponent >= 0 else _divide(1, product)


def _provided(value: Any, condition: bool) -> Any:
    if not condition:
        raise Undefined("a measure is negative somewhere or does not sum to 1")
    return value


def _item(truths: list[bool], place: Any) -> bool:
    require(type(place) is Fraction and place.denominator == 1 and place >= 0, "a position is not a whole number")
    return truths[int(place)]


_TYPES = {bool: "t", list: "l"}

# Each operation, with the types that it takes: n for a number, t for a truth value and l for a list of them.
OPERATIONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "+": ("nn", operator.add),
    "-": ("nn", operator.sub),
    "*": ("nn", operator.mul),
    "/": ("nn", _divide),
    "^": ("nn", _power),
    "@min": ("nn", lambda x, y: x if x <= y else y),
    "@max": ("nn", lambda x, y: x if x >= y else y),
    "@abs": ("n", lambda x: x if x >= 0 else -x),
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


def operate(token: str, *arguments: Any) -> Any:
    types, operation = OPERATIONS[token]
    found = "".join(_TYPES.get(type(argument), "n") for argument in arguments)
    require(found == types, "a formula mixes numbers and truth values")
    spend(60, bits_of(arguments[0]) // 8, bits_of(arguments[-1]) // 8)
    return operation(*arguments)


def fold(code: str, operand: Callable[[str], Any], apply: Callable[..., Any] = operate) -> Any:
    """The value of a formula, given those of its operands and a way to apply each operation."""
    stack: list[Any] = []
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

    def __init__(self, names: Json) -> None:
        super().__init__(array(names))
        distinct = len({name for name in self.names if name.isidentifier()}) == len(self.names)
        require(distinct and len(self.names) <= MAX_PARAMETERS, "the parameters are not a short list of names")
        self.answers: list[Any] = []  # those that are proved so far on the cell
        self._sums: dict[tuple[object, ...], tuple[Any, object]] = {}
        self._anywhere: dict[str, Any] = {}  # the values that do not depend on the cell

    def _operand(self, token: str) -> Any:
        if token not in self._anywhere:
            self._anywhere[token] = literal(token) if RATIONAL.fullmatch(token) else self._polynomial(token)
        return self._anywhere[token]

    def _polynomial(self, token: str) -> Any:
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

    def value(self, code: Json) -> Any:
        """The number or the truth value that a formula has all over the cell."""
        return fold(code, lambda token: self.answers[integer(token[1:])] if token[0] == "#" else self._operand(token))

    def all_true(self, codes: Sequence[str]) -> bool:
        """Whether many formulas are. Sums and differences are the same on every cell, so each is worked out once."""

        def apply(token: str, *arguments: Any) -> Any:
            if token in _RELATIONS:
                return operate(token, apply("-", *arguments), _ZERO)
            if token not in ("+", "-"):
                return operate(token, *arguments)
            if (key := (token, *map(id, arguments))) not in self._sums:
                self._sums[key] = operate(token, *arguments), arguments  # held, so that each id stays its own
            return self._sums[key][0]

        if len(self._sums) > _MOST_SUMS:
            self._sums.clear()
        answers = {f"#{place}": answer for place, answer in enumerate(self.answers)}
        truths = [fold(code, lambda x: answers[x] if x[0] == "#" else self._operand(x), apply) for code in codes]
        require(set(map(type, truths)) == {bool}, "a number stands where a truth value is needed")
        return all(truths)

    def number(self, code: Json) -> Any:
        if code in self._anywhere:
            return self._anywhere[code]
        before, value = self.asked, self.value(code)
        require(type(value) not in _TYPES, "a truth value stands where a number is needed")
        if self.asked == before and "#" not in code:
            self._anywhere[code] = value
        return value

    def truth(self, code: Json) -> bool:
        value = self.value(code)
        require(type(value) is bool, "a number stands where a truth value is needed")
        return bool(value)
