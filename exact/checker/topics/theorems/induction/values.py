"""The value of a term, all over one branch of a proof.

A term is a rational, a parameter, a bound name such as ``$k``, or a list of an operator and its operands. Here every
whole parameter ranges over 0, 1, 2, ... A *count* is a polynomial in them whose coefficients are such numbers. It is
``L + c`` with a constant ``c``, and these identities need no condition on it:

- ``b^(L + c)`` is ``b^c`` times a power of one unknown ``b^m`` for each monomial ``m`` of ``L``.
- A recursion after ``L + c`` steps is ``c`` steps on from unknowns for its state after ``L`` steps. Sums, products and
  factorials are recursions. Two share their unknowns if they start alike and their steps are the same function of a
  new whole number and a new state. Working out that function also shows that every step is defined.
- If a step keeps the sign of the first state, every state has that sign.
- A power of a whole number is whole, and so is a recursion that only adds and multiplies whole numbers.

A term that fits none of these is rejected. So whatever has a value here is defined at every point of the branch.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import factorial, prod
from typing import TypeAlias

from ....allowance import bits_of, room, spend
from ....arithmetic.formulas import RATIONAL
from ....arithmetic.polynomials import MAX_DEGREE
from ....reading import RELATIONS, Rejected, integer, literal, require, string
from .signs import ANY, NONNEGATIVE, POSITIVE, Knowledge, Signs, Value
from .terms import Term, taken_apart

Bound: TypeAlias = Mapping[str, Value]
Step: TypeAlias = Callable[["Branch", Value, Sequence[Value]], Value]  # from its number and the state, the next value

SMALL_FACTORS = range(2, 100)
_ONE = Fraction(1)
_KEPT_SIGNS = (POSITIVE, NONNEGATIVE, ANY)  # what a power or a recursion may inherit, the strongest first


class Question:
    """``words`` describe it, with ``a1``, ``a2``, ... for its arguments."""

    words: str

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        raise NotImplementedError


class Branch:
    """The ``parameters``, each ``"whole"`` or ``"real"``, with what is ``known``, inside ``depth`` recursions."""

    def __init__(
        self, parameters: Mapping[str, str], questions: Sequence[Question], known: Knowledge, depth: int = 0
    ) -> None:
        self.parameters, self.questions, self.known, self.depth = parameters, questions, known, depth
        self.unknowns = known.unknowns

    def copy(self, deeper: int = 0) -> Branch:
        return Branch(self.parameters, self.questions, Knowledge(self.unknowns, self.known.facts), self.depth + deeper)

    def truth(self, statement: Term, bound: Bound) -> bool:
        """The parts of a statement are read from the left, as far as they are needed."""
        operator, parts = taken_apart(statement)
        if operator == "and":
            return all(self.truth(part, bound) for part in parts)
        if operator == "or":
            return any(self.truth(part, bound) for part in parts)
        if operator == "not":
            [negated] = parts
            return not self.truth(negated, bound)
        left, right = parts
        if operator == "implies":
            return not self.truth(left, bound) or self.truth(right, bound)
        return self.known.has(self.value(left, bound) - self.value(right, bound), RELATIONS[operator])

    def value(self, term: Term, bound: Bound) -> Value:
        spend(30)
        if isinstance(term, str):
            if term not in self.parameters:
                return literal(term) if RATIONAL.fullmatch(term) else bound[term]
            kind = self.parameters[term]
            return self._unknown((kind, term), [], NONNEGATIVE if kind == "whole" else ANY)
        operator, parts = taken_apart(term)
        if operator == "if":
            condition, yes, no = parts
            return self.value(yes if self.truth(condition, bound) else no, bound)
        if operator in ("sum", "product"):
            return self._over_range(operator, bound, *parts)
        if operator == "recursion":
            return self._recursion(bound, *parts)
        if operator == "ask":
            return self.questions[integer(parts[0])].value(self, [self.value(part, bound) for part in parts[1:]])
        operands = [self.value(part, bound) for part in parts]
        bits = sum(map(bits_of, operands))
        spend(len(operands), bits, bits // 8)
        return _OPERATIONS[operator](self, *operands)

    def _unknown(self, head: tuple[object, ...], arguments: Sequence[Value], signs: Signs) -> Value:
        return self.known.learn(self.unknowns.unknown(head, arguments), signs)

    def whole(self, value: Value) -> dict[int, Fraction]:
        """The coefficients of a value that is a whole number by them."""
        terms = self.unknowns.whole_terms(value)
        if terms is None or any(c.denominator != 1 for c in terms.values()):
            raise Rejected("a number is not shown to be whole")
        return terms

    def count(self, value: Value) -> tuple[Value, int]:
        """The part of a count that varies, and its constant."""
        require(self.unknowns.is_natural(value), "a number is not shown to be whole, and at least 0")
        constant = self.whole(value).get(0, Fraction(0))
        return value - constant, int(constant)

    def _raised(self, base: Value, times: int) -> Value:
        require(type(base) is Fraction or abs(times) <= MAX_DEGREE, "a power is too large")
        bits = abs(times) * bits_of(base)
        room(1, bits)
        spend(1, bits, bits // 8)
        return (base if times >= 0 else self.known.inverse(base)) ** abs(times)

    def power(self, base: Value, exponent: Value) -> Value:
        """A negative coefficient divides, so the base is not 0 then."""
        terms = self.whole(exponent)
        result = self._raised(base, int(terms.pop(0, 0)))
        if not terms:
            return result
        for factor, times in _factors(base):
            is_sign, own = type(factor) is Fraction and factor == -1, self.known.signs(factor)
            signs = next(kept for kept in _KEPT_SIGNS if own <= kept)
            for monomial, c in terms.items():
                unknown = self._unknown(("power", monomial), [factor], signs)
                result *= self._raised(unknown, int(c) % 2 if is_sign else int(c) * times)
        return result

    def _recurred(self, count: Value, starts: Sequence[Value], step: Step) -> Value:
        """``u(count)``, where ``u(0)`` to ``u(d - 1)`` are the starts and step ``j`` gives ``u(j + d)``."""
        varying, constant = self.count(count)
        state = list(starts) if type(varying) is Fraction else self._state_after(varying, starts, step)
        spend(30 * constant)
        for number in range(constant - len(starts) + 1):
            state = [*state[1:], step(self, varying + Fraction(number), state)]
            spend(1, bits_of(state[-1]), bits_of(state[-1]) // 8)
        return state[min(constant, len(starts) - 1)]

    def _state_after(self, count: Value, starts: Sequence[Value], step: Step) -> list[Value]:
        for signs in _KEPT_SIGNS:
            if all(self.known.signs(start) <= signs for start in starts):
                with suppress(Rejected):
                    inner, places = self.copy(deeper=1), range(len(starts))
                    state = [inner._unknown(("state", self.depth, place), [], signs) for place in places]
                    rule = step(inner, inner._unknown(("whole", self.depth), [], NONNEGATIVE), state)
                    if inner.known.signs(rule) <= signs:
                        arguments = [count, rule, *starts]
                        return [self._unknown(("recursion", self.depth, place), arguments, signs) for place in places]
        raise Rejected("a step of a sum, a product or a recursion is not shown to be defined")

    def _recursion(self, bound: Bound, names: Term, count: Term, starts: Term, body: Term) -> Value:
        """``names`` has that of the index of the new value, and then those of the values before it."""
        first = [self.value(start, bound) for start in _listed(starts)]

        def step(branch: Branch, number: Value, state: Sequence[Value]) -> Value:
            return branch.value(body, _binding(bound, _listed(names), [number + Fraction(len(first)), *state]))

        return self._recurred(self.value(count, bound), first, step)

    def _over_range(self, operator: str, bound: Bound, name: Term, low: Term, high: Term, body: Term) -> Value:
        """A sum whose first index varies is the difference of two that start at 1."""
        first, last = self.value(low, bound), self.value(high, bound)
        empty = _ONE if operator == "product" else Fraction(0)
        self.whole(first)  # so is the last, since both ways on need a whole difference

        def over(start: Value, count: Value) -> Value:
            def step(branch: Branch, number: Value, state: Sequence[Value]) -> Value:
                item = branch.value(body, _binding(bound, [name], [start + number]))
                return state[0] + item if operator == "sum" else state[0] * item

            return self._recurred(count, [empty], step)

        if self.unknowns.is_natural(first - last - _ONE):
            return empty
        varying, _ = self.count(last - first + _ONE)
        if operator == "product" or Fraction in (type(first), type(varying)):
            return over(first, last - first + _ONE)
        return over(_ONE, last) - over(_ONE, first - _ONE)

    def factorial(self, count: Value) -> Value:
        return self._recurred(count, [_ONE], lambda branch, number, state: state[0] * (number + _ONE))

    def binomial(self, top: Value, chosen: Value) -> Value:
        """It is 0 unless ``0 <= chosen <= top``."""
        self.count(top)
        if self.unknowns.is_natural(-chosen - _ONE) or self.unknowns.is_natural(chosen - top - _ONE):
            return Fraction(0)
        if fixed := [part for part in (chosen, top - chosen) if type(part) is Fraction]:
            _, fewer = self.count(min(fixed))
            spend(30 * fewer, fewer * bits_of(top))
            return prod((top - Fraction(step) for step in range(fewer)), start=Fraction(1, factorial(fewer)))
        divisors = (self.known.inverse(self.factorial(part)) for part in (chosen, top - chosen))
        return prod(divisors, start=self.factorial(top))

    def floor(self, value: Value) -> Value:
        if (rest := self.unknowns.fractional_part(value)) is None:
            raise Rejected("a number is rounded that is not shown to be a whole one plus a constant")
        return value - rest

    def least(self, first: Value, *others: Value) -> Value:
        for other in others:
            first = first if self.known.has(other - first, NONNEGATIVE) else other
        return first


def _factors(base: Value) -> list[tuple[Value, int]]:
    """Some numbers with powers, whose product is the base. So ``(1/4)^n`` and ``6^n`` share the unknown ``2^n``."""
    if type(base) is not Fraction or not base:
        return [(base, 1)]
    found = {-1: 1} if base < 0 else {}
    for rest, way in ((abs(base.numerator), 1), (base.denominator, -1)):
        for small in SMALL_FACTORS:
            while rest % small == 0:
                spend(1, rest.bit_length())
                rest, found[small] = rest // small, found.get(small, 0) + way
        if rest > 1:
            found[rest] = way
    return [(Fraction(factor), times) for factor, times in found.items()]


def _listed(term: Term) -> list[Term]:
    head, items = taken_apart(term)
    require(head == "list" and bool(items), "a list is needed")
    return items


def _binding(bound: Bound, names: Sequence[Term], values: Sequence[Value]) -> Bound:
    """A bound name is never that of a parameter, so substituting for one cannot disturb it."""
    require(all(name[:1] == "$" for name in names), "a bound name does not start with $")
    return {**bound, **dict(zip(map(string, names), values, strict=True))}


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": lambda branch, *parts: sum(parts, Fraction(0)),
    "*": lambda branch, *parts: prod(parts, start=_ONE),
    "-": lambda branch, left, right: left - right,
    "neg": lambda branch, value: -value,
    "/": lambda branch, top, bottom: top * branch.known.inverse(bottom),
    "^": Branch.power,
    "min": Branch.least,
    "max": lambda branch, *parts: -branch.least(*(-part for part in parts)),
    "abs": lambda branch, value: -branch.least(-value, value),
    "floor": Branch.floor,
    "ceil": lambda branch, value: -branch.floor(-value),
    "factorial": Branch.factorial,
    "binomial": Branch.binomial,
}
