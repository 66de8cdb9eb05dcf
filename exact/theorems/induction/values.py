"""The value of a term as a rational function of unknowns, on one branch of a proof.

It follows the identities that the checker's ``induction/values.py`` allows. Where none fits yet, it says which cases
would help: a sign, a later start, a remainder, or the order of two parameters. Every whole parameter starts at 0 here.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial, reduce
from math import ceil, gcd, lcm
from operator import mul
from typing import TypeAlias

from exact.core.arithmetic import calculate, within_limit
from exact.core.parameters.whole import SizedQuestion, applied, bound_name
from exact.core.terms import Apply, Binder, Binding, Constant, Named, Role, Sort, Symbol, Term, substituted
from exact.errors import InputError
from exact.numbers.rational_functions import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    POSITIVE,
    SIGNS_OF_RELATION,
    Element,
    RationalFunction,
    Signs,
)
from exact.numbers.rationals import power, text
from exact.sequences.questions import PAST_THE_END, Letters
from exact.theorems.induction.knowledge import KnownSigns
from exact.theorems.induction.unknowns import Monomial, Unsupported

Bound: TypeAlias = Mapping[Symbol, Element]
Step: TypeAlias = Callable[["Branch", Element, Sequence[Element]], Element]

MAX_DEGREE = 200
MAX_TERMS = 3000
_SMALL_FACTORS = range(2, 100)  # as in the checker
_HIGHEST_ORDER = 200  # of a base, among the remainders on division by a number
_ONE = Fraction(1)
_REST = Symbol("rest of the index", Sort.NUMBER, Role.BOUND)


class Undefined(InputError):
    """A term has no value on the branch."""


class OutOfWork(Exception):
    """The search has done as much as it may."""


@dataclass
class SplitNeeded(Exception):
    """The evaluation goes on once a parameter is past ``start`` and has a known remainder on division by ``period``."""

    name: Symbol
    start: int = 0
    period: int = 1


@dataclass
class OrderNeeded(Exception):
    """The evaluation goes on once it is known which of two parameters is greater."""

    first: Symbol
    second: Symbol


@dataclass
class BlockNeeded(Exception):
    """The evaluation goes on once it is known which block of a sequence holds the index of this ``term``."""

    term: Term


@dataclass
class WorkLedger:
    """The ``work`` that is left, and the arguments at which each question was asked. ``None`` stands for any."""

    work: int
    asked: dict[SizedQuestion, set[tuple[Fraction, ...] | None]] = field(default_factory=dict)

    def spend(self, steps: int) -> None:
        self.work -= steps
        if self.work < 0:
            raise OutOfWork


class Branch:
    """Evaluates terms. ``whole`` names the whole parameters, and ``depth`` counts the recursions around a term."""

    def __init__(self, whole: frozenset[str], known: KnownSigns, ledger: WorkLedger, depth: int = 0) -> None:
        self.whole, self.known, self.ledger, self.depth = whole, known, ledger, depth
        self.unknowns = known.unknowns

    def truth(self, statement: Term, bound: Bound) -> bool:
        """The parts of a statement are read from the left, as far as they are needed."""
        if isinstance(statement := statement.bare, Constant):
            return bool(statement.value)
        assert isinstance(statement, Apply)
        operator, parts = statement.operator, statement.parts
        if operator in ("and", "or"):
            return (all if operator == "and" else any)(self.truth(part, bound) for part in parts)
        if operator in ("not", "implies"):
            return not self.truth(parts[0], bound) or (operator == "implies" and self.truth(parts[1], bound))
        return self.known.has(self.value(parts[0], bound) - self.value(parts[1], bound), SIGNS_OF_RELATION[operator])

    def value(self, term: Term, bound: Bound) -> Element:
        self.ledger.spend(1)
        if isinstance(term, Constant):
            assert isinstance(term.value, int | Fraction)
            return Fraction(term.value)
        if isinstance(term, Symbol):
            return bound[term] if term in bound else self._parameter(term)
        if isinstance(term, Named):
            return self.value(term.term, bound)
        if isinstance(term, Binder):
            return self._over_range(term, bound)
        assert isinstance(term, Apply)
        if term.operator == "cases":
            return self.value(term.parts[1 if self.truth(term.parts[0], bound) else 2], bound)
        if term.operator == "recursion":
            return self._recursion(term, bound)
        if term.operator == "ask":
            return self._asked(term, bound)
        if term.operator == "provided" and self.truth(term.parts[1], bound):
            return self.value(term.parts[0], bound)
        if term.operator in ("provided", "undefined"):
            cause = term.parts[0].value if isinstance(term.parts[0], Constant) else None
            raise Undefined(cause if isinstance(cause, str) else "some masses are not those of a measure")
        if term.operator not in _OPERATIONS:
            raise Unsupported(f"'{term.operator}' is not worked out for whole-number parameters")
        return self._charged(_OPERATIONS[term.operator](self, *(self.value(part, bound) for part in term.parts)))

    def _charged(self, value: Element) -> Element:
        if not isinstance(value, RationalFunction):
            self.ledger.spend(((value.numerator.bit_length() + value.denominator.bit_length()) // 2000) ** 2)
            within_limit(value)
            return value
        self.ledger.spend(3 + len(value.top) // 4)
        if len(value.top) > MAX_TERMS or max(value.top.total_degree(), value.divisor.total_degree()) > MAX_DEGREE:
            raise Unsupported("the polynomials grow too large")
        return value

    def _parameter(self, symbol: Symbol) -> Element:
        if symbol.role is Role.BOUND:
            raise InputError(f"{symbol.name} has no value outside its sum, product or recursion")
        kind, signs = ("whole", NONNEGATIVE) if symbol.name in self.whole else ("real", ANY_SIGN)
        return self._unknown(kind, symbol.name, [], signs, lambda: symbol)

    def _unknown(
        self,
        kind: str,
        head: Hashable,
        arguments: Sequence[Element],
        signs: Signs,
        write: Callable[[], Term] | None,
    ) -> Element:
        """One that cannot be written is local."""
        is_local = write is None or (self.depth > 0 and (kind == "recursion" or self.unknowns.is_local(*arguments)))
        place = self.unknowns.place(kind, head, arguments, write or partial(applied, "?"), is_local=is_local)
        self.known.learn(place, signs)
        return self.unknowns.made[place].value

    # Whole numbers

    def _symbol(self, place: int) -> Symbol:
        unknown = self.unknowns.made[place]
        if not unknown.is_local and not isinstance(unknown.term, Symbol):
            raise Unsupported("the remainder of a sum, a product or a power is not worked out")
        if unknown.is_local or not isinstance(unknown.term, Symbol):
            raise Unsupported("inside a sum or a product, a count or an exponent is not plainly whole and at least 0")
        return unknown.term

    def _whole(self, value: Element) -> dict[Monomial, Fraction]:
        """The coefficients, which are whole."""
        if (terms := self.unknowns.whole_terms(value)) is None:
            raise Unsupported("an exponent or a count is no polynomial in whole-number parameters")
        if self._constant_of(terms).denominator > 1:
            raise Undefined(
                "a whole number is needed" + (f", not {text(value)}" if isinstance(value, Fraction) else "")
            )
        return terms

    def _constant_of(self, terms: Mapping[Monomial, Fraction]) -> Fraction:
        """The other coefficients must be whole. Cases on a remainder or a later start may make them so."""
        for monomial, c in terms.items():
            if not monomial or c.denominator == 1:
                continue
            for exponent, (base, _) in self.unknowns.bases(monomial).items():
                assert isinstance(exponent, tuple)
                name = self._symbol(exponent.index(max(exponent)))
                if gcd(base, c.denominator) > 1:
                    raise SplitNeeded(name, start=1)
                if order := next((x for x in range(2, _HIGHEST_ORDER) if pow(base, x, c.denominator) == 1), None):
                    raise SplitNeeded(name, period=_least_factor(order))
            place = max(range(len(monomial)), key=lambda place: self._spread(terms, place) if monomial[place] else 0)
            raise SplitNeeded(self._symbol(place), period=_least_factor(c.denominator))
        return terms.get((), Fraction(0))

    @staticmethod
    def _spread(terms: Mapping[Monomial, Fraction], place: int) -> int:
        return lcm(*(c.denominator for monomial, c in terms.items() if monomial and monomial[place]))

    def _is_natural(self, value: Element) -> bool:
        return all(c >= 0 for c in self._whole(value).values())

    def count(self, value: Element) -> tuple[Element, int]:
        """The part that varies, and the constant, of a value whose coefficients are whole and at least 0."""
        terms = self._whole(value)
        constant = terms.get((), Fraction(0))
        if all(c >= 0 for c in terms.values()):
            return value - constant, int(constant)
        if not isinstance(value, RationalFunction):
            raise Undefined(f"a whole number of at least 0 is needed, not {text(value)}")
        rising, falling = ([m for m, c in terms.items() if m and c * way > 0] for way in (1, -1))
        up, down = (max(each, key=sum, default=None) for each in (rising, falling))
        if up and down and sum(up) == sum(down):
            gained, lost = (max(range(len(up)), key=lambda k: way * (up[k] - down[k])) for way in (1, -1))
            raise OrderNeeded(self._symbol(gained), self._symbol(lost))
        leading = max(filter(None, (up, down)), key=sum)
        start = ceil(-constant / terms[leading]) if sum(leading) == 1 else 1
        raise SplitNeeded(self._symbol(leading.index(max(leading))), max(start, 1))

    def rounded_down(self, value: Element) -> Element:
        if (terms := self.unknowns.modulo_one(value)) is None:
            raise Unsupported("what is rounded is no polynomial in whole-number parameters, powers and sums")
        return value - self._constant_of(terms) % 1

    # Quotients, powers and extremes

    def inverse(self, value: Element) -> Element:
        if not self.known.has(value, POSITIVE) and not self.known.has(value, NEGATIVE):
            raise Undefined("division by zero")
        return _ONE / value

    def _raised(self, base: Element, times: int) -> Element:
        base = base if times >= 0 else self.inverse(base)
        if not isinstance(base, RationalFunction):
            return power(base, abs(times))
        size = max(len(base.top), len(base.divisor))
        if abs(times) > MAX_DEGREE or abs(times) ** min(size - 1, len(self.unknowns.places(base))) > 20 * MAX_TERMS:
            raise Unsupported("a power is too large")
        return base ** abs(times)

    def power(self, base: Element, exponent: Element) -> Element:
        if isinstance(exponent, Fraction) and exponent.denominator > 1:
            raise Unsupported(f"an exponent is {text(exponent)}, and only whole ones are worked out")
        terms = self._whole(exponent)
        if min(terms.values()) < 0 and 0 in self.known.signs(base) and isinstance(exponent, RationalFunction):
            if max(terms.values()) > 0:  # the base may be 0, so the exponent had better not be negative
                self.count(exponent)
            self.inverse(base)
        result = self._raised(base, int(terms.pop((), 0)))
        for factor, times in _factors(base) if terms else ():
            if not self.unknowns.is_local(factor):
                self.known.has(factor, NONNEGATIVE)
            own = self.known.signs(factor)
            signs = next(kept for kept in (POSITIVE, NONNEGATIVE, ANY_SIGN) if own <= kept)
            for monomial, c in terms.items():
                write = partial(self._power_term, factor, monomial)
                is_local = any(each.is_local for each, degree in zip(self.unknowns.made, monomial) if degree)
                unknown = self._unknown("power", monomial, [factor], signs, None if is_local else write)
                result *= self._raised(unknown, int(c) % 2 if factor == -1 else int(c) * times)
        return result

    def _power_term(self, base: Element, monomial: Monomial) -> Term:
        return applied("^", self.unknowns.term(base), self.unknowns.monomial_term(monomial))

    def least(self, first: Element, *others: Element) -> Element:
        return reduce(lambda best, other: best if self.known.has(other - best, NONNEGATIVE) else other, others, first)

    # Recursions

    def _recurred(self, count: Element, starts: list[Element], step: Step, write: Callable[[Element], Term]) -> Element:
        """``write`` gives the term of the same recursion with another count."""
        varying, constant = self.count(count)
        state = self._state_after(varying, starts, step, write) if varying else starts
        self.ledger.spend(constant)
        for done in range(constant - len(starts) + 1):
            state = [*state[1:], self._charged(step(self, varying + done, state))]
        return state[min(constant, len(starts) - 1)]

    def _state_after(
        self, count: Element, starts: list[Element], step: Step, write: Callable[[Element], Term]
    ) -> list[Element]:
        places, obstacle = range(len(starts)), None
        for signs in (POSITIVE, NONNEGATIVE, ANY_SIGN):
            if all(self.known.signs(start) <= signs for start in starts):
                inner = Branch(self.whole, self.known.inside(), self.ledger, self.depth + 1)
                state = [inner._unknown("real", (self.depth, place), [], signs, None) for place in places]
                try:
                    rule = step(inner, inner._unknown("whole", self.depth, [], NONNEGATIVE, None), state)
                except (Unsupported, Undefined) as error:
                    obstacle = error
                    continue
                if inner.known.signs(rule) <= signs:
                    arguments = [count, rule, *starts]
                    return [
                        self._unknown("recursion", (self.depth, place), arguments, signs, partial(write, count + place))
                        for place in places
                    ]
        raise Unsupported(str(obstacle))

    def _closed(self, term: Term, bound: Bound) -> Term:
        return substituted(term, {symbol: self.unknowns.term(value) for symbol, value in bound.items()})

    def _recursion(self, term: Apply, bound: Bound) -> Element:
        rule, listed, count = (part.bare for part in term.parts)
        assert isinstance(rule, Binder)
        starts = [self.value(start, bound) for start in listed.parts]

        def step(branch: Branch, done: Element, state: Sequence[Element]) -> Element:
            return branch.value(rule.body, {**bound, **dict(zip(rule.symbols, [done + len(starts), *state]))})

        def write(steps: Element) -> Term:
            return self._closed(term.with_parts([rule, listed, self.unknowns.term(steps)]), bound)

        return self._recurred(self.value(count, bound), starts, step, write)

    def _over_range(self, term: Binder, bound: Bound) -> Element:
        assert term.domain is not None
        is_sum, (first, last) = term.binding is Binding.SUM, (self.value(end, bound) for end in term.domain.parts)

        def over(start: Element, count: Element) -> Element:
            def step(branch: Branch, done: Element, state: Sequence[Element]) -> Element:
                item = branch.value(term.body, {**bound, term.symbols[0]: start + done})
                return state[0] + item if is_sum else state[0] * item

            def write(steps: Element) -> Term:
                domain = Apply("..", map(self.unknowns.term, (start, start + steps - 1)), Sort.RANGE)
                return self._closed(term.with_parts([term.body, domain]), bound)

            return self._recurred(count, [Fraction(not is_sum)], step, write)

        self._whole(first)
        if self._is_natural(first - last - 1):
            return Fraction(not is_sum)
        varying, _ = self.count(last - first + 1)
        if is_sum and varying and isinstance(first, RationalFunction):
            return over(_ONE, last) - over(_ONE, first - 1)
        return over(first, last - first + 1)

    def factorial(self, count: Element) -> Element:
        if isinstance(count, Fraction):
            return Fraction(calculate("factorial", [self.count(count)[1]]))

        def write(steps: Element) -> Term:
            return applied("factorial", self.unknowns.term(steps))

        return self._recurred(count, [_ONE], lambda branch, done, state: state[0] * (done + 1), write)

    def binomial(self, top: Element, chosen: Element) -> Element:
        self.count(top)
        if self._is_natural(-chosen - 1) or self._is_natural(chosen - top - 1):
            return Fraction(0)
        if isinstance(top, Fraction) and isinstance(chosen, Fraction):
            return Fraction(calculate("binomial", [top, chosen]))
        if fixed := [part for part in (chosen, top - chosen) if isinstance(part, Fraction)]:
            return _OPERATIONS["*"](self, *((top - k) / (k + 1) for k in range(min(int(fixed[0]), MAX_DEGREE + 1))))
        return self.factorial(top) * self.inverse(self.factorial(chosen)) * self.inverse(self.factorial(top - chosen))

    # Questions

    def _asked(self, term: Apply, bound: Bound) -> Element:
        question, values = question_of(term), [self.value(part, bound) for part in term.parts[1:]]
        numbers = tuple(value for value in values if isinstance(value, Fraction))
        asked = self.ledger.asked.setdefault(question, set())
        if len(numbers) == len(values) and (found := question.at(numbers)) is not None:
            self.ledger.spend(0 if numbers in asked else question.cost(numbers))
            asked.add(numbers)
            return Fraction(found)
        asked.add(None)
        if isinstance(question, Letters):
            return self._in_sequence(question, values, None if bound else term)
        names = [bound_name("a") for _ in values]
        given = {name.term: value for name, value in zip(names, values) if isinstance(name.term, Symbol)}
        if not all(self.known.has(self.value(each.term, given), POSITIVE) for each in question.positive(names)):
            raise Undefined("the strength is not positive")
        for each in question.counts(names):
            count = self.value(each.term, given)
            if len(numbers) == len(values) and isinstance(count, Fraction) and count < 0:
                raise Undefined(f"narrow the range, since {question.words(list(map(text, numbers)))} has no value")
            self.count(count)
        if (closed := question.closed_form(names)) is not None:
            return self.value(closed.term, given)
        return self._unknown(
            "ask",
            question,
            values,
            ANY_SIGN,
            lambda: term.with_parts([term.parts[0], *map(self.unknowns.term, values)]),
        )

    def _in_sequence(self, question: Letters, values: Sequence[Element], term: Term | None) -> Element:
        """The ``term`` is None inside a sum, where no rule can name its block."""
        if isinstance(question.description, str):
            raise Unsupported(question.description)
        word, place, block = question.in_names
        if block is not None and not isinstance(values[0], Fraction):
            raise BlockNeeded(term) if term else Unsupported("a sum holds a sequence of blocks at an index that varies")
        bound = dict(zip(question.names, values))
        total: Element = Fraction(0)
        rest, bound[place] = values[0], Fraction(0)
        while True:
            self.truth(word.is_valid, bound)  # it is true, or else undefined
            if self.known.has((length := self.value(word.length, bound)) - rest, NONNEGATIVE):
                return total + self.value(word.up_to(_REST), {**bound, _REST: rest})
            if block is None:
                return self.value(PAST_THE_END, {})
            total, rest = total + self.value(word.total, bound), rest - length
            word, bound[place] = block, bound[place] + 1


def question_of(term: Term) -> SizedQuestion:
    """What an ``ask`` asks."""
    asked = term.parts[0]
    assert isinstance(asked, Constant) and isinstance(asked.value, SizedQuestion)
    return asked.value


def _least_factor(number: int) -> int:
    return next((factor for factor in _SMALL_FACTORS if number % factor == 0), number)


def _factors(base: Element) -> list[tuple[Element, int]]:
    """Some numbers with powers, whose product is the base."""
    if isinstance(base, RationalFunction) or not base:
        return [(base, 1)]
    found = {-1: 1} if base < 0 else {}
    for rest, way in ((abs(base.numerator), 1), (base.denominator, -1)):
        while rest > 1:
            factor = _least_factor(rest)
            rest, found[factor] = rest // factor, found.get(factor, 0) + way
    return [(Fraction(factor), times) for factor, times in found.items()]


_OPERATIONS: dict[str, Callable[..., Element]] = {
    "+": lambda branch, *parts: sum(parts, Fraction(0)),
    "*": lambda branch, *parts: reduce(lambda left, right: branch._charged(mul(left, right)), parts, _ONE),
    "-": lambda branch, left, right: left - right,
    "neg": lambda branch, value: -value,
    "/": lambda branch, top, bottom: top * branch.inverse(bottom),
    "^": Branch.power,
    "min": Branch.least,
    "max": lambda branch, *parts: -branch.least(*(-part for part in parts)),
    "abs": lambda branch, value: -branch.least(-value, value),
    "floor": Branch.rounded_down,
    "ceil": lambda branch, value: -branch.rounded_down(-value),
    "factorial": Branch.factorial,
    "binomial": Branch.binomial,
}
