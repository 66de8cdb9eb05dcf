"""Events and gambles that stand for any at all."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import product
from numbers import Rational
from typing import NamedTuple, NoReturn

from exact.core.arguments import require_one_of
from exact.core.gambles import Event, Gamble
from exact.core.labelled import is_bool
from exact.core.parameters.expressions import raised, rational_of, written
from exact.core.parameters.formulas import Formula, Scalar, Symbolic, formula, scalar
from exact.core.parameters.holders import formulas_in
from exact.core.spaces import Space
from exact.core.tables import Table, Tabular
from exact.core.terms import Apply, Constant, Role, Sort, Symbol, Term
from exact.errors import InputError, LimitError, UndecidedError
from exact.numbers.relations import RELATIONS
from exact.numbers.vectors import Vector

MAX_EVENTS = 14


def _names(written: str | Iterable[str]) -> list[str]:
    names = written.replace(",", " ").split() if isinstance(written, str) else list(written)
    if not names or not all(isinstance(name, str) and name.isidentifier() for name in names):
        raise InputError('give one or more names, in letters and digits, such as "A B"')
    if len(set(names)) < len(names):
        raise InputError("a name is given twice")
    return names


class TruthValues(Space):
    """All combinations of truth values of some named events."""

    def __init__(self, names: list[str]) -> None:
        if len(names) > MAX_EVENTS:
            raise LimitError(f"there may be at most {MAX_EVENTS} named events")
        self.event_names = names
        super().__init__(map(" and ".join, product(*((name, f"not {name}") for name in names))))

    @cached_property
    def events(self) -> dict[str, Event]:
        rows = zip(*product((1, 0), repeat=len(self.event_names)))
        return {name: Event(self, Vector(row)) for name, row in zip(self.event_names, rows)}


def arbitrary_events(names: str | Iterable[str]) -> tuple[Event, ...]:
    """Events about which nothing is known, on the space of all their truth values.

    What holds for every coherent model there holds for any events on any space.
    ``names`` is a list, or one string with spaces between them.

    >>> from exact import arbitrary_events
    >>> A, B = arbitrary_events("A B")
    >>> print(A & ~B, len(A.space))
    {A and not B} 4
    """
    return tuple(TruthValues(_names(names)).events.values())


class LinearGamble(NamedTuple):
    """A sum of multiples of arbitrary gambles, and of a ``known`` gamble or number. No prevision is part of it."""

    factors: dict[str, Scalar]
    known: Gamble | Scalar

    def plus(self, other: LinearGamble) -> LinearGamble:
        factors = {
            name: self.factors.get(name, 0) + other.factors.get(name, 0) for name in self.factors | other.factors
        }
        return LinearGamble({name: scalar(factor) for name, factor in factors.items()}, self.known + other.known)

    def times(self, other: LinearGamble) -> LinearGamble | None:
        for whole, scale in ((self, other), (other, self)):
            factor = scale.known
            if isinstance(factor, Gamble) and len(set(factor.to_json())) == 1:
                factor = next(iter(factor))
            if not scale.factors and not (whole.factors and isinstance(factor, Gamble)):
                return LinearGamble(
                    {name: scalar(old * factor) for name, old in whole.factors.items()}, whole.known * factor
                )
        return None


class Gap(NamedTuple):
    """The event that a gamble is nonnegative, or positive."""

    gamble: Arbitrary
    is_strict: bool


class Arbitrary(Tabular):
    """A gamble that is made from arbitrary gambles or from the previsions of every model, and from ordinary gambles.

    It has ``+ - * / **`` and ``abs``, and may stand in ``minimum`` and ``maximum``. ``compare`` gives an event, which
    has ``&``, ``~`` and ``union``.
    """

    __array_ufunc__ = None  # so that numpy integers defer to the methods below
    takes_formulas = True
    is_Atom = False
    gap: Gap | None = None  # of an event that is one comparison

    def __init__(self, term: Term, formulas: tuple[Symbolic, ...] = (), linear: LinearGamble | None = None) -> None:
        self.term, self.held, self.linear = term, formulas, linear

    @staticmethod
    def of(value: object) -> Arbitrary:
        """From one, from a gamble, or from a number or a formula."""
        if isinstance(value, Arbitrary):
            return value
        if isinstance(value, Gamble):
            sort = Sort.EVENT if isinstance(value, Event) else Sort.GAMBLE
            return Arbitrary(Constant(value, sort), tuple(formulas_in(value)), LinearGamble({}, value))
        if is_bool(value):
            raise InputError("a bool is not a gamble. For the event that two gambles agree, write f.compare('==', g)")
        if (number := formula(value)).is_solvable:
            number = formula(known := scalar(number))
        return Arbitrary(number.term, (number,), LinearGamble({}, known) if number.is_solvable else None)

    @property
    def free_symbols(self) -> frozenset[str]:
        """What keeps it from being a number, under the name that sympy gives this."""
        return frozenset([written(self.term)])

    def _with(
        self, operator: str, *others: object, sort: Sort = Sort.GAMBLE, linear: LinearGamble | None = None
    ) -> Arbitrary:
        operands = [self, *map(Arbitrary.of, others)]
        held = {id(each): each for operand in operands for each in operand.held}
        return Arbitrary(Apply(operator, [operand.term for operand in operands], sort), tuple(held.values()), linear)

    def __add__(self, other: object) -> Arbitrary:
        added = Arbitrary.of(other)
        if rational_of(added.term) == 0:
            return self
        return self._with("+", added, linear=self.linear and added.linear and self.linear.plus(added.linear))

    def __sub__(self, other: object) -> Arbitrary:
        if rational_of((taken := Arbitrary.of(other)).term) == 0:
            return self
        if rational_of(self.term) == 0:
            return -taken
        return self._with("-", taken, linear=(self + -taken).linear)

    def __mul__(self, other: object) -> Arbitrary:
        factor = Arbitrary.of(other)
        return self._with("*", factor, linear=self.linear and factor.linear and self.linear.times(factor.linear))

    def __truediv__(self, other: object) -> Arbitrary:
        divisor = Arbitrary.of(other)
        if divisor.linear is None or divisor.linear.factors:
            raise UndecidedError("inside a gamble, a divisor cannot vary with the model. Multiply it out")
        if rational_of(divisor.term) == 0:
            raise InputError("division by zero")
        inverse = self * (1 / divisor.linear.known)
        return inverse if isinstance(divisor.linear.known, Gamble) else self._with("/", divisor, linear=inverse.linear)

    def __radd__(self, other: object) -> Arbitrary:
        first = Arbitrary.of(other)
        return self if rational_of(first.term) == 0 else first + self

    def __rsub__(self, other: object) -> Arbitrary:
        return Arbitrary.of(other) - self

    def __rmul__(self, other: object) -> Arbitrary:
        return Arbitrary.of(other) * self

    def __rtruediv__(self, other: object) -> Arbitrary:
        return Arbitrary.of(other) / self

    def __neg__(self) -> Arbitrary:
        return self._with("neg", linear=(self * -1).linear)

    def __abs__(self) -> Arbitrary:
        return self._with("abs")

    def __pow__(self, exponent: object) -> Arbitrary:
        power = raised(self.term, exponent)
        if power is not self.term and not (isinstance(power, Apply) and power.operator == "^"):
            raise UndecidedError("a negative power of an arbitrary gamble need not be bounded")
        return self if power is self.term else self._with("^", rational_of(power.parts[1]))

    def extreme(self, word: str, operands: Iterable[object]) -> Arbitrary:
        """The ``min`` or the ``max`` of the operands, outcome by outcome. This gamble is among them."""
        first, *others = map(Arbitrary.of, operands)
        return first._with(word, *others) if others else first

    def compare(self, relation: str, other: object) -> Arbitrary:
        """The event that this gamble is ``<``, ``<=``, ``==``, ``!=``, ``>=`` or ``>`` another, or a number."""
        require_one_of(RELATIONS, relation, "the relation")
        event = self._with(relation.replace("==", "="), other, sort=Sort.EVENT)
        if relation[0] in "<>":
            event.gap = Gap(self - other if relation[0] == ">" else Arbitrary.of(other) - self, len(relation) == 1)
        else:
            event.gap = Gap(-abs(self - other), False) if relation == "==" else Gap(abs(self - other), True)
        return event

    def as_event(self) -> Arbitrary:
        """This gamble, if it is an event."""
        value = self.term.value if isinstance(self.term, Constant) else None
        if isinstance(value, Gamble):
            return Arbitrary.of(value.as_event())
        if self.term.sort is not Sort.EVENT:
            raise InputError(f"an event is needed here, but {self} may have values other than 0 and 1. Compare it")
        return self

    def _joined(self, operator: str, *others: object) -> Arbitrary:
        return self.as_event()._with(operator, *(Arbitrary.of(other).as_event() for other in others), sort=Sort.EVENT)

    def __and__(self, other: object) -> Arbitrary:
        return self._joined("and", other)

    def __invert__(self) -> Arbitrary:
        event = self._joined("not")
        event.gap = self.gap and Gap(-self.gap.gamble, not self.gap.is_strict)
        return event

    def union(self, *others: object) -> Arbitrary:
        """The event that this one or any of the others happens."""
        return self._joined("or", *others)

    def __lt__(self, other: object) -> NoReturn:
        raise InputError(
            "for an event, write f.compare('>=', g), with the sign you mean. "
            "To say that f is at least g everywhere, say that the infimum of f - g is at least 0"
        )

    __le__ = __gt__ = __ge__ = __lt__

    def __eq__(self, other: object) -> bool:
        if other is not self and isinstance(other, Arbitrary | Gamble | Formula | Rational):
            raise InputError("whether arbitrary gambles agree varies. For that event, write f.compare('==', g)")
        return other is self

    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        raise InputError("a gamble is neither true nor false")

    def _table(self) -> Table:
        return Table(written(self.term))


def arbitrary_gambles(names: str | Iterable[str]) -> tuple[Arbitrary, ...]:
    """Gambles about which nothing is known but that they are bounded, for ``EveryModel``.

    They may depend on more than the outcomes of any given space.
    ``names`` is a list, or one string with spaces between them.

    >>> from exact import arbitrary_gambles, maximum
    >>> f, g = arbitrary_gambles("f g")
    >>> f - g + 1, maximum(f * g, 0), abs(f).compare(">=", 2)
    (f - g + 1, max(f*g, 0), abs(f) >= 2)
    """
    symbols = (Symbol(name, Sort.GAMBLE, Role.ARBITRARY) for name in _names(names))
    return tuple(Arbitrary(symbol, (), LinearGamble({symbol.name: Fraction(1)}, Fraction(0))) for symbol in symbols)
