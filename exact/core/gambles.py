"""Gambles and events."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Set
from decimal import Decimal
from fractions import Fraction
from math import log10
from numbers import Rational
from typing import TYPE_CHECKING, Any, NoReturn

from exact.core.arguments import require_one_of
from exact.core.labelled import is_bool
from exact.core.parameters.formulas import scalar
from exact.core.tables import Table, label, listed
from exact.core.valued import Valued, is_table
from exact.errors import InputError, ParameterError
from exact.limits import MAX_TABLE_DIGITS, require_table_digits
from exact.numbers.rationals import Exact, for_users, power, rational, refuse_float, shorten, whole
from exact.numbers.relations import RELATIONS
from exact.numbers.sparse import distinct, stored_entries
from exact.numbers.vectors import LONG, Vector, combine, quotient

if TYPE_CHECKING:
    from exact.core.spaces import EventLike, Outcome, Space

VARYING_EVENT = "an event needs numbers, but this one holds a parameter, so its outcomes would vary"


class Gamble(Valued):
    """An uncertain reward: one exact number for each outcome. Make one with ``Space.gamble``.

    Arithmetic is pointwise, and a number stands for a constant gamble.

    >>> from exact import Space
    >>> f = Space("abc").gamble([3, 1, 0])
    >>> print(*(2 * f - "1/2"), "|", f["b"], f.min(), f.max())
    11/2 3/2 -1/2 | 1 0 3
    """

    __slots__ = ()
    __array_ufunc__ = None  # so that numpy integers defer to the methods below
    takes_formulas = True  # and so do formulas

    def min(self) -> Fraction:
        """The least value."""
        return for_users(quotient(min(distinct(self.vector.numerators)), self.vector.denominator))

    def max(self) -> Fraction:
        """The greatest value."""
        return for_users(quotient(max(distinct(self.vector.numerators)), self.vector.denominator))

    def map(self, function: Callable[[Fraction], object]) -> Gamble:
        """The gamble whose values are ``function`` of these.

        >>> from exact import Space
        >>> print(Space("abc").gamble([3, 1, 0]).map(lambda payoff: min(payoff, 2)))
        [2, 1, 0]
        """
        entries, denominator = self.vector.numerators, self.vector.denominator
        images = {entry: function(Exact(entry, denominator)) for entry in set(entries)}
        return self.space.gamble([images[entry] for entry in entries])

    def compare(self, relation: str, other: object) -> Event:
        """The event that this gamble stands in a ``relation`` to the ``other`` gamble or number.

        The relation is ``"<"``, ``"<="``, ``"=="``, ``"!="``, ``">="`` or ``">"``.

        >>> from exact import Space
        >>> print(Space("abc").gamble([3, 1, 0]).compare(">=", 1))
        {a, b}
        """
        require_one_of(RELATIONS, relation, "the relation")
        if not isinstance(gap := self - other, Gamble):  # it holds an arbitrary gamble
            return gap.compare(relation, 0)
        try:
            holds, difference = RELATIONS[relation], gap.vector
        except ParameterError:
            raise ParameterError(VARYING_EVENT) from None
        if view := difference.to_numpy():
            return Event(self.space, Vector.from_numpy(holds(view[0], 0).astype("int64")))
        return Event(self.space, Vector([holds(entry, 0) for entry in difference.numerators]))

    def as_event(self) -> Event:
        """Internal. This gamble as an event, if its values are 0 and 1."""
        if self.vector.denominator != 1 or not set(distinct(self.vector.numerators)) <= {0, 1}:
            raise InputError(f"an event is needed here, but {self} has values other than 0 and 1")
        return Event(self.space, self.vector)

    def pulled_back(self, space: Space, indices: Iterable[int]) -> Gamble:
        """Internal. The gamble on another space whose values are those at the given positions of this one."""
        return type(self)(space, self.vector.take(indices))

    def _operand(self, other: object) -> Vector:
        if isinstance(other, Gamble) or is_table(other):
            return self.space.gamble(other).vector
        if is_bool(other):
            raise InputError("a bool is not a gamble. For an event, write f.compare('==', g)")
        return Vector.constant(rational(other), len(self.vector))

    def _pointwise(
        self,
        other: object,
        on_vectors: Callable[[Vector, Vector], Vector],
        on_values: Callable[[Any, Any], Any],
    ) -> Gamble:
        """Combine with a gamble or a number: by whole vectors, or value by value if parameters occur."""
        if hasattr(other, "linearly"):  # the unknown in the condition of a set of gambles
            return NotImplemented  # type: ignore[no-any-return]
        own, other = self.space.aligned(self, other) if isinstance(other, Gamble) else (self, other)
        try:
            return Gamble(own.space, on_vectors(own.vector, own._operand(other)))
        except ParameterError:
            return self._by_values(on_values, other)

    def _by_values(self, operation: Callable[[Any, Any], Any], other: object) -> Gamble:
        if isinstance(other, Gamble) or is_table(other):
            gamble, others = self.space.aligned(self, other)
        elif getattr(other, "takes_formulas", False):  # an arbitrary gamble
            return NotImplemented  # type: ignore[no-any-return]
        elif hasattr(other, "as_gamble") and (constant := other.as_gamble()) is not None:  # a prevision of every model
            return operation(self, constant)  # type: ignore[no-any-return]
        else:
            gamble, others = self, None
        try:
            if others is None:
                number = scalar(other)
                return self.map(lambda value: scalar(operation(value, number)))
            return gamble.space.gamble(list(map(operation, gamble, others)))
        except ZeroDivisionError:
            raise InputError("division by zero") from None

    def __add__(self, other: object) -> Gamble:
        return self._pointwise(other, lambda f, g: f.plus(1, g), operator.add)

    def __sub__(self, other: object) -> Gamble:
        return self._pointwise(other, lambda f, g: f.plus(-1, g), operator.sub)

    def __rsub__(self, other: object) -> Gamble:
        return self._pointwise(other, lambda f, g: g.plus(-1, f), lambda x, y: y - x)

    def __mul__(self, other: object) -> Gamble:
        return self._pointwise(other, Vector.times, operator.mul)

    def __truediv__(self, other: object) -> Gamble:
        return self._pointwise(other, self._quotient, operator.truediv)

    def __rtruediv__(self, other: object) -> Gamble:
        return self._pointwise(other, lambda f, g: self._quotient(g, f), lambda x, y: y / x)

    __radd__ = __add__
    __rmul__ = __mul__

    def _quotient(self, top: Vector, bottom: Vector) -> Vector:
        if 0 in bottom.numerators:
            where = self.space.outcome(bottom.numerators.index(0))
            raise InputError(f"division by zero at the outcome {label(where)}")
        return top.over(bottom)

    def __neg__(self) -> Gamble:
        return self * -1

    def __pos__(self) -> Gamble:
        return self

    def __abs__(self) -> Gamble:
        return self.map(abs)

    def __pow__(self, exponent: int) -> Gamble:
        times = whole(exponent, "the power of a gamble")
        digits_of_values = sum(log10(abs(entry)) for entry in self._stored_values() if entry)
        require_table_digits(digits_of_values * min(times, MAX_TABLE_DIGITS))
        return self.map(lambda value: power(value, times))

    def _stored_values(self) -> Iterable[int]:
        """The numerators that a function of the values must be applied to and kept for."""
        return self.vector.numerators

    def powers_of(self, base: object) -> Gamble:
        """Internal. ``base ** self``, for whole values.

        Before Python 3.13, ``**`` turns a ``Fraction`` base into a float.
        """
        number, exponents = rational(base), self.vector.numerators
        if self.vector.denominator != 1:
            raise InputError(f"an exponent must be a whole number, but {self} has other values")
        lowest, highest = min(0, min(exponents)), max(0, max(exponents))
        for extreme in (lowest, highest):
            power(number, extreme)  # refuses one value that is too long, before any other is computed
        if number not in (-1, 0, 1):
            # Over the common denominator, the value at k is top^(k - lowest) * bottom^(highest - k).
            total, size = sum(exponents), len(exponents)
            in_tops = (total - size * lowest) * log10(abs(number.numerator))
            require_table_digits(in_tops + (size * highest - total) * log10(number.denominator))
        return self.map(lambda exponent: power(number, exponent.numerator))

    __rpow__ = powers_of

    def __eq__(self, other: object) -> bool:
        """Whether the values agree at every outcome. The other may be written as anything that arithmetic takes."""
        if isinstance(other, Gamble):
            if hasattr(other, "entries"):  # it holds parameters, and compares for all their values
                return NotImplemented
            return self.space == other.space and self.vector == other.vector
        refuse_float(other)
        if isinstance(other, Set):
            return self == self.space.event(other)
        if is_table(other):
            return self._equals_table(other)
        if isinstance(other, Rational | Decimal | str):
            return self.vector == Vector.constant(rational(other), len(self.vector))
        return NotImplemented

    def _equals_table(self, table: Iterable[object]) -> bool:
        return self == self.space.gamble(table)

    def __hash__(self) -> int:
        return hash(self.vector)

    def __bool__(self) -> NoReturn:
        raise InputError("a gamble is neither true nor false. For events, write A & B, A.union(B) or ~A")

    def __lt__(self, other: object) -> NoReturn:
        raise InputError("for an event, write f.compare('>=', g), with the sign you mean. To assess, compare P(f)")

    __le__ = __gt__ = __ge__ = __lt__

    def __or__(self, other: object) -> NoReturn:
        raise InputError("A | B could mean two things. Write given=B for a condition, or A.union(B)")

    __ror__ = __or__

    def __str__(self) -> str:
        return f"[{listed((shorten(label(value)) for value in self), self.space.size)}]"

    def _table(self) -> Table:
        return Table.abridged("Gamble", (), self.items(), self.space.size)


class Event(Gamble):
    """A set of outcomes, and the gamble that pays 1 on it. Make one with ``Space.event``.

    >>> from exact import Space
    >>> die = Space(range(1, 7))
    >>> even, high = die.event(lambda face: face % 2 == 0), die.event([5, 6])
    >>> print(even & ~high, even.union(high), 4 in even)
    {2, 4} {2, 4, 5, 6} True
    """

    __slots__ = ()

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """The outcomes in the event, in the order of the space."""
        return tuple(map(self.space.outcome, self.vector.support()))

    @property
    def is_empty(self) -> bool:
        """Whether the event has no outcome."""
        return 1 not in self.vector.numerators

    def __contains__(self, outcome: Outcome) -> bool:
        return self[outcome] == 1

    def __and__(self, other: EventLike) -> Event:
        return Event(self.space, self.vector.times(self.space.event(other).vector))

    def __invert__(self) -> Event:
        return Event(self.space, self.space.everything.vector.plus(-1, self.vector))

    def union(self, *others: EventLike) -> Event:
        """The event that this one or any of the others happens."""
        vector = self.vector
        for other in (self.space.event(each).vector for each in others):
            if len(vector) < LONG and vector.is_rational and other.is_rational:
                vector = Vector(list(map(operator.or_, vector.numerators, other.numerators)))
            else:
                vector = combine([(1, vector), (1, other), (-1, vector.times(other))])
        return Event(self.space, vector)

    def as_event(self) -> Event:
        return self

    def _equals_table(self, table: Iterable[object]) -> bool:
        """A list may hold the outcomes of an event, or its values."""
        answers, failures = set(), []
        for read in (self.space.event, self.space.gamble):
            try:
                answers.add(self == read(table))
            except InputError as failure:
                failures.append(failure)
        if len(answers) > 1:
            raise InputError("this list could hold outcomes or values. Write space.event([...]) or space.gamble([...])")
        if not answers:
            raise failures[0]
        return answers.pop()

    def __str__(self) -> str:
        members = self.vector.support()
        return f"{{{listed((label(self.space.outcome(index)) for index in members), len(members))}}}"

    def _table(self) -> Table:
        return Table(f"Event {self}")


def require_nonempty(condition: Event) -> None:
    """Refuse to condition on the impossible event."""
    if condition.is_empty:
        raise InputError("the condition is empty: no outcome satisfies it")


def stored_values(gamble: object) -> int:
    """How many numbers a gamble that is a table keeps in memory. For anything else, 0."""
    if isinstance(gamble, Gamble) and type(gamble) in (Gamble, Event):
        return stored_entries(gamble.vector.numerators)
    return 0
