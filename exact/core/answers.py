"""Answers that carry their proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias, TypeVar

from exact.core.tables import Table, Tabular
from exact.errors import ExactError, InputError
from exact.numbers.rationals import rational, refuse_float, text, with_decimal

if TYPE_CHECKING:
    from exact.core.certificates import Certificate

Item = TypeVar("Item")
Words: TypeAlias = str | Callable[[], str]


class Later:
    """A detail of an answer that is computed when it is first read."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self.compute = compute


class Evidence:
    """What stands behind an answer. Nothing is built until it is asked for.

    ``certify`` builds the certificate, and is None only for an undecided answer that proves nothing.
    ``reason`` is a line or two for a report. ``proof`` is the whole argument, for a person to follow.
    Each of the ``details``, such as a witness, becomes an attribute of the answer.
    """

    def __init__(
        self, certify: Callable[[], Certificate] | None, reason: Words, proof: Words = "", **details: Any
    ) -> None:
        self._certify, self._reason, self._proof, self._details = certify, reason, proof, details

    @cached_property
    def certificate(self) -> Certificate | None:
        return self._certify() if self._certify else None

    @cached_property
    def reason(self) -> str:
        return self._reason() if callable(self._reason) else self._reason

    @property
    def is_unproved(self) -> bool:
        """Whether there is no certificate to build."""
        return self._certify is None

    @property
    def witnesses(self) -> dict[str, Any]:
        """The details by name. Some may be ``Later``."""
        return self._details

    def explain(self) -> str:
        return (self._proof() if callable(self._proof) else self._proof) or self.reason

    def detail(self, name: str) -> Any:
        if name not in self._details:
            raise AttributeError(f"this answer has no {name!r}")
        if isinstance(self._details[name], Later):
            self._details[name] = self._details[name].compute()
        return self._details[name]

    def __getstate__(self) -> dict[str, Any]:
        """Closures do not pickle, so everything is built first."""
        details = {name: self.detail(name) for name in self._details}
        return {
            "certificate": self.certificate,
            "reason": self.reason,
            "_proof": self.explain(),
            "_details": details,
        }


class Answer(Tabular):
    """The part that all answers share."""

    __slots__ = ()
    evidence: Evidence

    @property
    def certificate(self) -> Certificate:
        """The proof, in the form that the checker reads."""
        if self.evidence.certificate is None:
            raise ExactError(f"an undecided answer has no certificate: {self.reason}")
        return self.evidence.certificate

    @property
    def reason(self) -> str:
        """Why the answer is what it is, in a line or two."""
        return self.evidence.reason

    def explain(self) -> str:
        """The proof, written out for a person to check by hand."""
        return self.evidence.explain()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "evidence":
            raise AttributeError(name)
        return self.evidence.detail(name)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Verdict(Answer):
    """A yes, a no or an honest "undecided". It is truthy exactly when it holds.

    ``status`` is ``"holds"``, ``"refuted"`` or ``"undecided"``.

    >>> from exact import Model, Space
    >>> verdict = Model(Space("ab"), []).is_desirable([1, -1])
    >>> verdict.status, bool(verdict), str(verdict.measure)
    ('refuted', False, '(b: 1)')
    """

    def __init__(self, holds: bool | None, evidence: Evidence) -> None:
        self.status = "undecided" if holds is None else "holds" if holds else "refuted"
        self.evidence = evidence

    def __bool__(self) -> bool:
        if self.status == "undecided":
            raise InputError(f"this verdict is undecided, so read its .status instead: {self.reason}")
        return self.status == "holds"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, bool):
            return bool(self) == other
        return self.status == other.status if isinstance(other, Verdict) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.status == "holds")

    def _table(self) -> Table:
        return Table(f"{self.status}: {self.reason}")


def _exact_comparison(name: str) -> Callable[[Fraction, Any], bool]:
    compare: Callable[[Fraction, Any], bool] = getattr(Fraction, name)

    def comparison(self: Fraction, other: Any) -> bool:
        if type(other) is not int and not isinstance(other, Fraction):
            refuse_float(other)
            if isinstance(other, str):
                other = rational(other)
        return compare(self, other)

    return comparison


class Value(Answer, Fraction):
    """A ``Fraction`` with its proof. Comparing it with a float raises.

    >>> from exact import Model, P, Space
    >>> value = Model(Space("ab"), [P([1, 0]) >= "1/3"]).lower([2, 0])
    >>> print(value, value.measure, value == "2/3")
    2/3 (a: 1/3, b: 2/3) True
    """

    def __new__(cls, value: int | Fraction, evidence: Evidence) -> Self:
        answer = Fraction.__new__(cls, value)
        answer.evidence = evidence
        return answer

    __eq__ = _exact_comparison("__eq__")
    __lt__ = _exact_comparison("__lt__")
    __le__ = _exact_comparison("__le__")
    __gt__ = _exact_comparison("__gt__")
    __ge__ = _exact_comparison("__ge__")
    __hash__ = Fraction.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_value, (self.numerator, self.denominator, self.evidence)

    def __str__(self) -> str:
        return text(self)

    __repr__ = __str__

    def _table(self) -> Table:
        return Table(with_decimal(self))


def _unpickled_value(numerator: int, denominator: int, evidence: Evidence) -> Value:
    return Value(Fraction(numerator, denominator), evidence)


class Bounds(Answer):
    """Certified bounds ``lower <= x <= upper`` on a number that is not known exactly.

    ``status`` is ``"holds"`` if they are as close as was asked, and ``"undecided"`` if the budget ended first.

    >>> from exact import Bounds
    >>> from exact.core.answers import Evidence
    >>> low, high = Bounds(1, 2, Evidence(None, "an example"))
    >>> print(low, high)
    1 2
    """

    def __init__(self, lower: int | Fraction, upper: int | Fraction, evidence: Evidence, *, reached: bool = True):
        self.lower, self.upper, self.evidence = rational(lower), rational(upper), evidence
        self.status = "holds" if reached else "undecided"

    @property
    def width(self) -> Fraction:
        """The distance between the bounds."""
        return self.upper - self.lower

    def __iter__(self) -> Any:
        return iter((self.lower, self.upper))

    def __contains__(self, number: object) -> bool:
        return self.lower <= rational(number) <= self.upper

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Bounds):
            return tuple(self) == tuple(other)
        refuse_float(other)
        if not isinstance(other, int | Fraction):
            return NotImplemented
        if other in self and self.width:
            raise InputError(f"these bounds do not decide whether the value is {text(other)}. Read .lower and .upper")
        return other in self

    def __hash__(self) -> int:
        return hash(self.lower)

    def _table(self) -> Table:
        title = "Bounds" if self.status == "holds" else "Bounds, undecided at the width asked"
        return Table(title, (), [("at least", with_decimal(self.lower)), ("at most", with_decimal(self.upper))])


def ends(number: Any) -> tuple[Any, Any]:
    """The least and the greatest that a number, or the one between some ``Bounds``, can be."""
    return (number.lower, number.upper) if isinstance(number, Bounds) else (number, number)


class Listing(Answer, tuple[Item, ...], Generic[Item]):
    """A tuple with its proof, such as the vertices of a credal set. It equals a list of the same items.

    >>> from exact import Model, Space
    >>> [str(generator.gamble) for generator in Model(Space("ab"), []).generators()]
    ['[1, 0]', '[0, 1]']
    """

    title: str

    def __new__(cls, items: Iterable[Item], evidence: Evidence, title: str = "") -> Self:
        answer = tuple.__new__(cls, items)
        answer.evidence, answer.title = evidence, title
        return answer

    def __eq__(self, other: object) -> bool:
        return tuple(self) == tuple(other) if isinstance(other, list | tuple) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return Listing, (tuple(self), self.evidence, self.title)

    def _table(self) -> Table:
        return Table.abridged(f"{self.title} ({len(self)})".strip(), (), ([item] for item in self), len(self))
