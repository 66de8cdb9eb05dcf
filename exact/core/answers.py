"""Answers that carry their proof."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import TYPE_CHECKING, Generic, Literal, Self, TypeAlias, TypeVar, cast

from exact.core.measures import Measure
from exact.core.tables import Table, Tabular
from exact.errors import ExactError, InputError
from exact.numbers.rational_functions import RationalFunction
from exact.numbers.rationals import Exact, for_users, rational, refuse_float, text, with_decimal

if TYPE_CHECKING:
    from exact.core.certificates import Certificate
    from exact.core.gambles import Event, Gamble
    from exact.core.variables import Variable
    from exact.models.chains.answers import ChainPolicy
    from exact.models.credal.options import Rejection
    from exact.models.desirability.assessments import Assessment
    from exact.models.networks import CredalNetwork
    from exact.models.processes.adaptive import Policy
    from exact.models.processes.indistinguishable import Overlap, Touch
    from exact.models.processes.intervals import IntervalEstimator
    from exact.numbers.algebraic import Real
    from exact.sequences.targets import Target

Item = TypeVar("Item")
Status: TypeAlias = Literal["holds", "refuted", "undecided"]
Ends: TypeAlias = tuple[Fraction, Fraction]  # of a closed interval
Words: TypeAlias = str | Callable[[], str]


class Later:
    """A witness of an answer that is computed when it is first read."""

    def __init__(self, compute: Callable[[], object]) -> None:
        self.compute = compute


class Evidence:
    """What stands behind an answer. Nothing is built until it is asked for.

    ``certify`` builds the certificate, and is None only for an undecided answer that proves nothing.
    ``reason`` is a line or two for a report. ``proof`` is the whole argument, for a person to follow.
    Each of the ``witnesses`` becomes an attribute of the answer, whose class declares its type.
    """

    def __init__(
        self, certify: Callable[[], Certificate] | None, reason: Words, proof: Words = "", **witnesses: object
    ) -> None:
        self._certify, self._reason, self._proof, self.witnesses = certify, reason, proof, witnesses

    @cached_property
    def certificate(self) -> Certificate | None:
        return self._certify() if self._certify else None

    @cached_property
    def reason(self) -> str:
        return self._reason() if callable(self._reason) else self._reason

    @cached_property
    def is_unproved(self) -> bool:
        """Whether there is no certificate to build."""
        return self._certify is None

    def explain(self) -> str:
        return (self._proof() if callable(self._proof) else self._proof) or self.reason

    def witness(self, name: str) -> object:
        if name not in self.witnesses:
            others = f". It has {', '.join(self.witnesses)}" if self.witnesses else ""
            raise AttributeError(f"this answer has no {name!r}{others}")
        if isinstance(found := self.witnesses[name], Later):
            found = self.witnesses[name] = found.compute()
        return found

    def __getstate__(self) -> dict[str, object]:
        """Closures do not pickle, so everything is built first."""
        return {
            "certificate": self.certificate,
            "reason": self.reason,
            "is_unproved": self.is_unproved,
            "_proof": self.explain(),
            "witnesses": {name: self.witness(name) for name in self.witnesses},
        }


class Answer(Tabular):
    """The part that all answers share.

    ``dir()`` lists the witnesses that one has, and its class declares their types.
    """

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
        """The proof, written out for a person to check by hand.

        >>> from exact import Model, P, Space
        >>> print(Model(Space("ab"), [P([1, 0]) >= "1/3"]).lower([3, 0]).explain())
        The lower prevision of f = [3, 0] is 1, by natural extension.
        ...
          bet 1: stake 3 on P([1, 0]) >= 1/3
        ...
        """
        return self.evidence.explain()

    if not TYPE_CHECKING:  # a type checker that saw this would accept any name

        def __getattr__(self, name):
            if name.startswith("_") or name == "evidence":
                raise AttributeError(name)
            return self.evidence.witness(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.evidence.witnesses]

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


class NumericAnswer(Answer):
    """The witnesses that a number may have, whether it is known exactly or between bounds."""

    __slots__ = ()

    measure: Measure
    """A measure that attains it. For a conditional prevision this is the prior, before conditioning."""
    layers: tuple[Measure, ...]
    """Measures that give the condition probability zero, followed by ``measure``."""
    marginals: dict[Variable, Measure]
    """In a model of many variables, the marginals of that measure."""
    stakes: dict[Assessment, Fraction]
    """The bets that support it, by assessment."""
    model: str
    """The data model that it is about, in words."""
    is_given_null: bool
    """That the value rests on a condition that can have probability zero."""
    shares: Measure
    """For several draws of the Dirichlet model, the shares of the strength in a prior that attains it."""
    from_states: dict[Hashable, Fraction | float]
    """In a Markov chain, the probability of reaching a goal from each state, or the time that takes."""
    choice: Measure | tuple[Measure, ...] | Policy | ChainPolicy
    """In a data model, the measure for all steps, the measure of each step, or the policy that attains it."""
    network: CredalNetwork
    """In a credal network, the Bayesian network that attains the value, or the inner bound."""
    algebraic: Real | None
    """In a data model, the exact number, if it is known."""
    parts: tuple[Value | Bounds, ...]
    """The numerator and the denominator of a quotient of previsions."""


class Verdict(Answer):
    """A yes, a no or an honest "undecided". It is truthy exactly when it holds.

    ``status`` is ``"holds"``, ``"refuted"`` or ``"undecided"``.

    >>> from exact import Model, Space
    >>> verdict = Model(Space("ab"), []).is_desirable([1, -1])
    >>> verdict.status, bool(verdict), str(verdict.measure)
    ('refuted', False, '(b: 1)')
    """

    status: Status
    measure: Measure
    """A measure that respects the assessments, or that refutes the claim."""
    layers: tuple[Measure, ...]
    """Measures of which each respects the assessments that the earlier ones leave. The last is ``measure``."""
    marginals: dict[Variable, Measure]
    """In a model of many variables, the marginals of that measure."""
    stakes: dict[Assessment, Fraction]
    """The bets that support a gamble, or that lose, by assessment."""
    raised: dict[Assessment, Fraction]
    """The natural extension of each assessed bound that is not tight."""
    lower: Value | Bounds
    """The lower prevision that settles desirability."""
    gamble: Gamble
    """A gamble that separates two models, or a measure from a set."""
    addend: Gamble
    """A desirable gamble whose sum with the one in question is not desirable."""
    permutation: list[int] | dict[Hashable, Hashable]
    """The permutation under which a symmetry fails."""
    axiom: str
    """The name of the axiom that fails."""
    gambles: tuple[Gamble, ...]
    """Gambles that meet the premises of the axiom."""
    factor: Fraction
    """The factor at which those gambles miss its conclusion."""
    result: Gamble
    """The gamble that the axiom demands, and that is missing."""
    event: Event
    """An event at which a set function fails."""
    events: tuple[Event, ...]
    """The events at which a table breaks the axiom."""
    family: tuple[Event, ...]
    """The events that break n-monotonicity."""
    length: int
    """The least number of exchangeable variables for which the assessments are inconsistent."""
    longest: int | None
    """The greatest number for which they are consistent, if there is one."""
    reached: int | None
    """The greatest number that was tried, if the verdict is undecided."""
    index: int | None
    """The first index of a sequence at which the claim fails."""
    indices: Sequence[int]
    """The indices of a sequence at which it has its ``estimates``."""
    estimates: tuple[tuple[Value, Value], ...]
    """The Walley-Fine estimates there."""
    average: Fraction | Measure
    """The average at ``index``."""
    halves: tuple[Target, ...]
    """The parts of a target on either side of a gap."""
    is_least: bool
    """Whether no whole values before those of the ``point`` decide it too."""
    point: Measure | dict[Hashable, Real]
    """A measure that lies outside a set, or the values of the parameters at which the claim is settled."""
    place: str
    """Those values, in words."""
    scope: str
    """The values of the parameters that the claim is about, in words."""
    counterexample: str
    """A claim file in which the claim fails."""
    vacuous: bool
    """Whether no model meets the assumptions."""
    probability: Value | Bounds
    """The probability that is compared with a ``bound``."""
    bound: Bounds
    """The bound that a theorem gives on that probability."""
    estimator: IntervalEstimator
    """A consistent estimator for a family of intervals."""
    pair: tuple[Ends, Ends]
    """Two intervals of the family that meet."""
    obstacle: Overlap | Touch
    """Why that pair cannot be told apart."""
    uncovered: tuple[str, ...]
    """What the checker was given no proof of."""

    def __init__(self, holds: bool | None, evidence: Evidence) -> None:
        self.status = "holds" if holds else "refuted"
        if holds is None:
            self.status = "undecided"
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


class Value(NumericAnswer, Exact):
    """A ``Fraction`` with its proof. Comparing it with a float raises.

    >>> from exact import Model, P, Space
    >>> value = Model(Space("ab"), [P([1, 0]) >= "1/3"]).lower([2, 0])
    >>> print(value, value.measure, value == "2/3")
    2/3 (a: 1/3, b: 2/3) True
    """

    index: int
    """The index of a sequence at which it is attained."""
    average: Fraction
    """The average of the sequence there."""
    crossing: Value
    """The first index at which a running average reaches it."""
    bought: int
    """The number of rounds in which a skeptic buys."""
    sold: int
    """The number of rounds in which a skeptic sells."""

    def __new__(cls, value: int | Fraction, evidence: Evidence) -> Self:
        if isinstance(value, RationalFunction):
            return FunctionValue(value, evidence)
        answer = Fraction.__new__(cls, value)
        answer.evidence = evidence
        return answer

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled_value, (self.numerator, self.denominator, self.evidence)

    def __str__(self) -> str:
        return text(self)

    __repr__ = __str__

    def _table(self) -> Table:
        return Table(with_decimal(self))


class Infinity(NumericAnswer, float):
    """A prevision that is infinite, with its proof. It equals ``math.inf``, and is greater than every rational."""

    def __new__(cls, evidence: Evidence) -> Self:
        answer = float.__new__(cls, "inf")
        answer.evidence = evidence
        return answer

    def __reduce__(self) -> tuple[object, ...]:
        return Infinity, (self.evidence,)

    def _table(self) -> Table:
        return Table("inf")


class ProvedMeasure(Answer, Measure):
    """A ``Measure`` with its proof, such as the running average of a sequence."""

    def __init__(self, measure: Measure, evidence: Evidence) -> None:
        self.space, self.vector, self.evidence = measure.space, measure.vector, evidence


class FunctionValue(NumericAnswer, RationalFunction):
    """What a ``Value`` is while a question with parameters is solved at a point."""

    def __init__(self, value: RationalFunction, evidence: Evidence) -> None:
        super().__init__(value.top, value.bottom)
        self.evidence = evidence

    __str__ = RationalFunction.__str__


def _unpickled_value(numerator: int, denominator: int, evidence: Evidence) -> Value:
    return Value(Fraction(numerator, denominator), evidence)


class Bounds(NumericAnswer):
    """Certified bounds ``lower <= x <= upper`` on a number that is not known exactly.

    ``status`` is ``"holds"`` if they are as close as was asked, and ``"undecided"`` if the budget ended first.
    It unpacks as the pair of both.

    >>> from exact import InfinitelyExchangeable, Space
    >>> coin = Space("ht")
    >>> bounds = InfinitelyExchangeable(coin).lower((coin**2).event([("h", "h"), ("t", "t")]))
    >>> print(bounds.lower, bounds.upper, bounds.width, bounds.status)
    1/2 1/2 0 holds
    """

    status: Status
    length: int
    """The number of exchangeable variables behind the outer bound."""
    mixture: Measure
    """The mixture of independent draws behind the inner bound."""

    def __init__(self, lower: int | Fraction, upper: int | Fraction, evidence: Evidence, *, reached: bool = True):
        self.lower, self.upper, self.evidence = for_users(rational(lower)), for_users(rational(upper)), evidence
        self.status = "holds" if reached else "undecided"

    @property
    def width(self) -> Fraction:
        """The distance between the bounds."""
        return self.upper - self.lower

    def as_number(self) -> Fraction:
        """Internal. Bounds that meet stand wherever a number may."""
        if self.width:
            raise InputError("an exact number is needed here, but this one is known only between bounds")
        return rational(self.lower)

    def __iter__(self) -> Iterator[Fraction]:
        return iter((self.lower, self.upper))

    def __contains__(self, number: object) -> bool:
        return self.lower <= rational(number) <= self.upper

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Bounds):
            return tuple(self) == tuple(other)
        refuse_float(other)
        if not isinstance(other, Rational | Decimal | str):
            return NotImplemented
        if other in self and self.width:
            value = text(rational(other))
            raise InputError(f"these bounds do not decide whether the value is {value}. Read .lower and .upper")
        return other in self

    def __hash__(self) -> int:
        return hash(self.lower)

    def _table(self) -> Table:
        title = "Bounds" if self.status == "holds" else "Bounds, undecided at the width asked"
        return Table(title, (), [("at least", with_decimal(self.lower)), ("at most", with_decimal(self.upper))])


def ends(number: int | Fraction | Bounds) -> Ends:
    """The least and the greatest that a number, or the one between some ``Bounds``, can be."""
    return (number.lower, number.upper) if isinstance(number, Bounds) else cast("Ends", (number, number))


_UNORDERED = ("Vertices", "Chosen options")


def _among(items: Collection[object], others: Collection[object]) -> bool:
    """Whether each item equals one of the others. A measure equals its list of masses, but does not hash like it."""
    known, listed = {each for each in others if isinstance(each, Measure | str)}, list(others)
    return all((isinstance(each, Measure | str) and each in known) or each in listed for each in items)


class Listing(Answer, tuple[Item, ...], Generic[Item]):
    """A tuple with its proof, such as the vertices of a credal set. It equals a list of the same items.

    Vertices and chosen options have no order. So they compare as sets do, by ``==`` and by ``<=``.

    >>> from exact import Model, Space
    >>> [str(generator.gamble) for generator in Model(Space("ab"), []).generators()]
    ['[1, 0]', '[0, 1]']
    """

    title: str
    rejected: dict[Item, Rejection]
    """In a decision, why each other option is not chosen."""
    values: dict[Item, Fraction]
    """In a decision by a score, the score of each option, where it is known exactly."""
    measures: dict[Item, Measure]
    """For each E-admissible option, a measure under which it is best."""
    rules: tuple[int, ...]
    """The positions of the selection rules that select often enough to count."""

    def __new__(cls, items: Iterable[Item], evidence: Evidence, title: str = "") -> Self:
        answer = tuple.__new__(cls, items)
        answer.evidence, answer.title = evidence, title
        return answer

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | Set):
            return NotImplemented
        if isinstance(other, Set) or self.title in _UNORDERED:
            return (isinstance(other, Set) or len(self) == len(other)) and _among(self, other) and _among(other, self)
        return tuple(self) == tuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __le__(self, other: Collection[object]) -> bool:
        return _among(self, self._as_set(other))

    def __ge__(self, other: Collection[object]) -> bool:
        return _among(self._as_set(other), self)

    def __lt__(self, other: Collection[object]) -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: Collection[object]) -> bool:
        return self >= other and not self <= other

    def _as_set(self, other: object) -> Collection[object]:
        if self.title not in _UNORDERED or not isinstance(other, list | tuple | Set):
            raise InputError("only vertices and chosen options are compared by inclusion, with a set or a list")
        return other

    __hash__ = tuple.__hash__

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (tuple(self), self.evidence, self.title)

    def _table(self) -> Table:
        return Table.abridged(f"{self.title} ({len(self)})".strip(), (), ([item] for item in self), len(self))
