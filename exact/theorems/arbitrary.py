"""Events and gambles that stand for any at all."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, NoReturn

from exact.core.gambles import Event, Gamble
from exact.core.parameters.formulas import formula, scalar
from exact.core.spaces import Space
from exact.core.tables import Table, Tabular, label
from exact.errors import InputError, LimitError

MAX_EVENTS = 14
EXTREMES = {"infimum": "min", "supremum": "max"}  # with their words in claim files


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

    def events(self) -> tuple[Event, ...]:
        return tuple(self.event(lambda outcome: name in outcome.split(" and ")) for name in self.event_names)  # noqa: B023

    def spelled(self, gamble: Gamble) -> str:
        """An event as an ``and`` or an ``or`` of the names and their negations, if it is one."""
        codes = gamble.to_json()
        for inside, joiner in (("1", " and "), ("0", " or ")) if set(codes) == {"0", "1"} else ():
            members = [set(outcome.split(" and ")) for outcome, code in zip(self, codes) if code == inside]
            shared = sorted(set.intersection(*members), key=lambda word: self.event_names.index(word.split()[-1]))
            if len(members) << len(shared) == len(self):
                return joiner.join(x if inside == "1" else f"not {x}".removeprefix("not not ") for x in shared)
        return str(gamble)


def arbitrary_events(names: str | Iterable[str]) -> tuple[Event, ...]:
    """Events about which nothing is known, on the space of all their truth values.

    What holds for every coherent model there holds for any events on any space.

    >>> from exact import arbitrary_events
    >>> A, B = arbitrary_events("A B")
    >>> print(A & ~B, len(A.space))
    {A and not B} 4
    """
    return TruthValues(_names(names)).events()


class Arbitrary(Tabular):
    """A sum of multiples of arbitrary gambles, and of a ``known`` gamble or number."""

    __array_ufunc__ = None  # so that numpy integers defer to the methods below
    takes_formulas = True
    is_Atom = property(lambda self: not isinstance(self.known, Gamble))

    def __init__(self, factors: Mapping[str, Any], known: Any = Fraction(0)) -> None:
        self.factors, self.known = dict(factors), known

    @property
    def free_symbols(self) -> frozenset[str]:
        """What keeps it from being a number, under the name that sympy gives this."""
        return frozenset(self.factors)

    def __add__(self, other: Any) -> Arbitrary:
        if not isinstance(other, Arbitrary):
            other = Arbitrary({}, other if isinstance(other, Gamble) else scalar(other))
        names = self.factors | other.factors
        factors = {name: self.factors.get(name, 0) + other.factors.get(name, 0) for name in names}
        return Arbitrary(factors, self.known + other.known)

    def __mul__(self, factor: Any) -> Arbitrary:
        if isinstance(factor, Gamble) and len(set(factor.to_json())) == 1:
            factor = next(iter(factor))
        if isinstance(factor, Gamble | Arbitrary):
            raise InputError("an arbitrary gamble can be added to gambles and multiplied by numbers, and no more")
        scale = scalar(factor)
        return Arbitrary({name: scale * old for name, old in self.factors.items()}, self.known * scale)

    def __truediv__(self, divisor: Any) -> Any:
        if isinstance(divisor, Gamble | Arbitrary) or formula(divisor).code == "0":
            raise InputError("an arbitrary gamble can be divided only by a number other than 0")
        return self * (1 / scalar(divisor))

    def __neg__(self) -> Arbitrary:
        return self * -1

    def __sub__(self, other: Any) -> Arbitrary:
        return self + (-other if isinstance(other, Gamble | Arbitrary) else -scalar(other))

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__

    def __lt__(self, other: object) -> NoReturn:
        raise InputError("to say that f is at least g everywhere, say that the infimum of f - g is at least 0")

    __le__ = __gt__ = __ge__ = __lt__

    def _table(self) -> Table:
        codes = {name: formula(factor) for name, factor in self.factors.items()}
        parts = [name if factor.code == "1" else f"({factor.text})*{name}" for name, factor in codes.items()]
        known = [] if type(self.known) is Fraction and not self.known else [label(self.known)]
        return Table(" + ".join(parts + known).replace("+ (-1)*", "- "))


def arbitrary_gambles(names: str | Iterable[str]) -> tuple[Arbitrary, ...]:
    """Gambles about which nothing is known, for ``EveryModel``. They can be added, and multiplied by numbers.

    They may depend on more than the outcomes of any given space.

    >>> from exact import arbitrary_gambles
    >>> f, g = arbitrary_gambles("f g")
    >>> f - g + 1
    f - g + 1
    """
    return tuple(Arbitrary({name: Fraction(1)}) for name in _names(names))
