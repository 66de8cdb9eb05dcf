"""What a user assesses: ``P(f) >= c``, ``P(f) >= P(g)`` and ``desirable(f)``."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NoReturn, Self, TypeAlias

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.labelled import by_label, is_array, is_bool, is_frame, is_series
from exact.core.parameters.formulas import ScalarLike, may_be_nonzero, scalar
from exact.core.spaces import EventLike, GambleLike, Space
from exact.core.tables import Table, Tabular, label
from exact.core.valued import Valued
from exact.errors import InputError
from exact.numbers.rationals import for_users, shorten, text
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Sparse

if TYPE_CHECKING:
    from pandas import DataFrame

Kind = Literal["lower", "upper", "comparison", "desirable"]

_NO_TRUTH = (
    "an assessment is neither true nor false, and Python drops half of a <= P(f) <= b. "
    "Write P(f).between(a, b), or ask a Model"
)


@dataclass(frozen=True, slots=True)
class Sum:
    """A linear combination of (factor, gamble) terms, which a model adds up once it knows their space."""

    terms: tuple[tuple[Fraction | int, GambleLike], ...]

    def __str__(self) -> str:
        return " + ".join(f"{label(factor)}*{gamble}" for factor, gamble in self.terms)


@dataclass(frozen=True, slots=True, repr=False)
class Assessment(Tabular):
    """One judgement. Make it with ``P`` or ``desirable``.

    ``kind`` is ``"lower"`` or ``"upper"`` for a bound on a prevision, ``"comparison"`` for a lower
    bound that comes from comparing previsions, or ``"desirable"``. ``gamble`` and ``given`` are as they were written.
    Among a model's ``assessments`` they are a ``Gamble`` and an ``Event``. With parameters, ``bound`` may be a formula.

    >>> from exact import P, Space
    >>> assessment = P(Space("abc").event(["a"])) >= "1/4"
    >>> print(assessment, "|", assessment.kind, "|", assessment.named("the expert"))
    P({a}) >= 1/4 | lower | the expert
    """

    kind: Kind
    gamble: GambleLike | Sum
    given: EventLike | None = None
    bound: Fraction | int = 0
    name: str = ""
    """What explanations call it, if it has been ``named``."""

    def named(self, name: str) -> Self:
        """The same assessment, under the name by which explanations call it."""
        return replace(self, name=name)

    def _stated(self, query: Json) -> Json:
        """As certificates state it. The keys of ``query`` state its gamble and its condition."""
        stated = {"type": self.kind, **query}
        if self.kind != "desirable":
            stated["bound"] = text(self.bound)
        if self.name:
            stated["name"] = self.name
        return stated

    def __bool__(self) -> NoReturn:
        raise InputError(_NO_TRUTH)

    def __str__(self) -> str:
        if self.name:
            return label(self.name)
        if self.kind == "desirable":
            return f"desirable({self.gamble})"
        given = "" if self.given is None else f" | {self.given}"
        return f"P({self.gamble}{given}) {'<=' if self.kind == 'upper' else '>='} {label(self.bound)}"

    def _table(self) -> Table:
        return Table(str(self))


if TYPE_CHECKING:

    @dataclass(frozen=True)
    class ResolvedAssessment(Assessment):
        """An assessment that a model has read: its lists, functions and sums have become a gamble and an event."""

        gamble: Gamble
        given: Event | None = None

else:  # one class, so that it equals the assessment that the user wrote, and finds its stake
    ResolvedAssessment = Assessment


class Assessments(tuple[Assessment, ...]):
    """The two halves of ``P(f) == c`` or ``P(f).between(a, b)``."""

    def named(self, name: str) -> Assessments:
        """Both halves under one name."""
        return Assessments(half.named(name) for half in self)

    def __bool__(self) -> NoReturn:
        raise InputError(_NO_TRUTH)


class P(Tabular):
    """The prevision of a gamble, to be bounded or compared in an assessment.

    ``P(f, given=B) >= c`` says that ``I_B (f - c + eps)`` is desirable for every ``eps > 0``.
    ``<=`` assesses an upper prevision and ``==`` both. Previsions with the same condition may be
    added, scaled and compared.

    >>> from exact import Model, P, Space
    >>> space = Space("ab")
    >>> a, b = space.event(["a"]), space.event(["b"])
    >>> model = Model(space, [P(a) >= 2 * P(b), P(b).between("1/10", "1/2")])
    >>> print(model.lower(a), model.upper(a))
    2/3 9/10
    """

    __slots__ = ("_constant", "_gamble", "_given")
    __array_ufunc__ = None  # so that numpy integers defer to the methods below
    takes_formulas = True  # and so do formulas

    def __init__(self, gamble: GambleLike, given: EventLike | None = None) -> None:
        self._gamble: GambleLike | Sum = gamble if isinstance(gamble, Gamble) else _snapshot(gamble, "a gamble")
        self._given: EventLike | None = given if given is None else _snapshot(given, "an event")
        self._constant: Fraction | int = 0

    def between(self, lower: P | ScalarLike, upper: P | ScalarLike) -> Assessments:
        """Both ``P(f) >= lower`` and ``P(f) <= upper``."""
        return Assessments((self >= lower, self <= upper))

    def __ge__(self, other: P | ScalarLike) -> Assessment:  # type: ignore[misc]  # a Formula defers to P
        if isinstance(other, P):
            difference = self - other
            return Assessment("comparison", difference._gamble, difference._given, -difference._constant)
        return Assessment("lower", self._gamble, self._given, self._bound(other))

    def __le__(self, other: P | ScalarLike) -> Assessment:  # type: ignore[misc]
        if isinstance(other, P):
            return other >= self
        return Assessment("upper", self._gamble, self._given, self._bound(other))

    def __eq__(self, other: P | ScalarLike) -> Assessments:  # type: ignore[override]
        return self.between(other, other)

    def __gt__(self, other: object) -> NoReturn:
        raise InputError(
            "a strict bound on a prevision is no assessment. Write >= or <=, or desirable(f - c). "
            'To condition as if P(B) > 0, ask with rule="regular"'
        )

    __lt__ = __ne__ = __gt__

    def _bound(self, number: ScalarLike) -> Fraction:
        is_shifted = type(self._constant) is not int and may_be_nonzero(self._constant)  # an int is the first 0
        return _scalar(number) - self._constant if is_shifted else _scalar(number)

    def _terms(self) -> tuple[tuple[Fraction | int, GambleLike], ...]:
        return self._gamble.terms if isinstance(self._gamble, Sum) else ((1, self._gamble),)

    @staticmethod
    def _made(gamble: GambleLike | Sum, given: EventLike | None, constant: Fraction | int) -> P:
        made = object.__new__(P)
        made._gamble, made._given, made._constant = gamble, given, constant
        return made

    def __add__(self, other: P | ScalarLike) -> P:
        if not isinstance(other, P):
            return P._made(self._gamble, self._given, self._constant + _scalar(other))
        if not _same_condition(self._given, other._given):
            raise InputError("previsions can be compared or added only under the same condition")
        return P._made(Sum(self._terms() + other._terms()), self._given, self._constant + other._constant)

    def __mul__(self, factor: ScalarLike) -> P:
        if isinstance(factor, P):
            raise InputError(
                "a product of previsions is not linear, so it cannot be assessed. For independence, see credal_network"
            )
        scale = _scalar(factor)
        terms = tuple((scale * old, gamble) for old, gamble in self._terms())
        return P._made(Sum(terms), self._given, scale * self._constant)

    def __truediv__(self, divisor: ScalarLike) -> P:
        if isinstance(divisor, P):
            raise InputError("a ratio of previsions cannot be assessed. Multiply it out, or use given=")
        if not may_be_nonzero(_scalar(divisor)):
            raise InputError("division by zero")
        return self * (1 / _scalar(divisor))

    def __neg__(self) -> P:
        return self * -1

    def __sub__(self, other: P | ScalarLike) -> P:
        return self + (-other if isinstance(other, P) else -_scalar(other))

    def __rsub__(self, other: P | ScalarLike) -> P:
        return (-self).__add__(other)

    __radd__ = __add__
    __rmul__ = __mul__

    def _table(self) -> Table:
        given = "" if self._given is None else f" | {self._given}"
        return Table(
            f"P({self._gamble}{given})" + (f" + {label(self._constant)}" if may_be_nonzero(self._constant) else "")
        )


def desirable(gamble: GambleLike) -> Assessment:
    """The assessment that this very gamble is desirable. That is stronger than ``P(gamble) >= 0``.

    >>> from exact import Model, P, Space, desirable
    >>> [bool(Model(Space("ab"), [a]).is_desirable([1, -1])) for a in (desirable([1, -1]), P([1, -1]) >= 0)]
    [True, False]
    """
    return Assessment("desirable", _snapshot(gamble, "a gamble"))


AssessmentsLike: TypeAlias = Iterable["Assessment | AssessmentsLike"]  # nested to any depth


def flattened(assessments: AssessmentsLike) -> Iterator[Assessment]:
    """The single assessments in nested lists of them."""
    if is_frame(assessments):
        raise InputError("this table needs its space: write read_assessments(table, space)")
    for item in assessments if isinstance(assessments, Iterable) else [assessments]:
        if isinstance(item, Assessment):
            yield item
        elif isinstance(item, list | tuple | Iterator):
            yield from flattened(item)
        else:
            raise InputError(f"{shorten(label(item))} is no assessment. Write P(f) >= c or desirable(f)")


def assessments_in(table: DataFrame, space: Space) -> list[Assessment]:
    """The assessments in a DataFrame, which is laid out as a spreadsheet is."""
    from exact.formats.files.tables import read_assessments

    return read_assessments(table, space)


def pulled_back(
    assessments: Iterable[ResolvedAssessment], space: Space, indices: Sequence[int]
) -> list[ResolvedAssessment]:
    """Assessments about the variable that takes outcome ``x`` of another space to its outcome ``indices[x]``."""
    return [
        replace(
            each,
            gamble=each.gamble.pulled_back(space, indices),
            given=None if each.given is None else each.given.pulled_back(space, indices).as_event(),
        )
        for each in assessments
    ]


def by_assessment(assessments: Sequence[Assessment], stakes: Sparse) -> dict[Assessment, Fraction]:
    """Stakes by position as stakes by assessment. Those on equal assessments are added."""
    named: dict[Assessment, Fraction] = {}
    for index, stake in sorted(stakes.items()):
        named[assessments[index]] = for_users(named.get(assessments[index], 0) + stake)
    return named


def _scalar(number: object) -> Fraction:
    """An exact number, or a formula in parameters as it is."""
    if type(number) is Fraction:
        return for_users(number)
    if isinstance(number, Gamble):
        raise InputError("a prevision goes with a number or another P(...), not with a gamble")
    return for_users(stand_in(scalar(number)))


def _snapshot(values: GambleLike, what: str) -> GambleLike:
    """The input, safe from later changes to it."""
    if is_bool(values):
        raise InputError(f"a bool is not {what}. For the event that f equals g, write f.compare('==', g)")
    if is_series(values) or is_frame(values):
        return by_label(values)
    if isinstance(values, Mapping):
        return dict(values)
    if is_array(values) and values.ndim != 1:
        return values.copy()
    if isinstance(values, Set):
        return frozenset(values)
    if (
        isinstance(values, Valued | str | bytes | bytearray | memoryview)
        or callable(values)
        or not isinstance(values, Iterable)
    ):
        return values
    return tuple(values)


def _same_condition(first: EventLike | None, second: EventLike | None) -> bool:
    if first is None or second is None:
        return first is second
    for event, other in ((first, second), (second, first)):
        if isinstance(event, Event) and not isinstance(other, Gamble):
            return event == event.space.event(other)
    if isinstance(first, tuple | frozenset) and isinstance(second, tuple | frozenset):
        if any(map(is_bool, (*first, *second))):  # in a mask the order counts, and True is not the outcome 1
            return first == second and all(map(is_bool, (*first, *second)))
        return set(first) == set(second)
    return bool(first == second)
