"""Linear relations between previsions, and the assessments that they amount to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from exact.core.gambles import Event, Gamble
from exact.errors import InputError
from exact.models.desirability.assessments import Assessment, P

if TYPE_CHECKING:
    from exact.core.parameters.formulas import Formula

    Scalar: TypeAlias = int | Fraction | Formula


@dataclass(frozen=True)
class PrevisionTerm:
    """``factor * side(gamble | given)``, where the side is ``P``, ``lower`` or ``upper``."""

    factor: Scalar
    side: str
    gamble: Gamble
    given: Event | None = None


@dataclass(frozen=True)
class PrevisionSum:
    """A sum of previsions and a constant."""

    previsions: tuple[PrevisionTerm, ...]
    constant: Scalar = 0

    def plus(self, other: PrevisionSum) -> PrevisionSum:
        return PrevisionSum(self.previsions + other.previsions, self.constant + other.constant)

    def scaled(self, factor: Scalar) -> PrevisionSum:
        previsions = tuple(replace(each, factor=each.factor * factor) for each in self.previsions)
        return PrevisionSum(previsions, self.constant * factor)

    def times(self, other: PrevisionSum) -> PrevisionSum:
        first, second = (other, self) if other.previsions else (self, other)
        return first.scaled(second.as_number())

    def as_number(self) -> Scalar:
        if self.previsions:
            raise InputError(
                "a product or a ratio of previsions cannot be assessed. Multiply it out, or write P(f | B). "
                "Independence is stated by a credal network: a 'network' block, or credal_network(graph)"
            )
        return self.constant

    def as_precise(self) -> P | Scalar:
        """The same in terms of ``P``, or the constant if there is no prevision."""
        parts = []
        for each in self.previsions:
            part = P(each.gamble, each.given)
            parts.append(part if isinstance(each.factor, int | Fraction) and each.factor == 1 else part * each.factor)
        return sum(parts[1:], parts[0]) + self.constant if parts else self.constant


@dataclass(frozen=True)
class Hypothesis:
    """``excess >= 0``, where that is no assessment, as ``lower(f) <= c`` is not. It can only be a hypothesis.

    If its only prevision has the side ``weakly_desirable``, it says that the gamble is so.
    """

    excess: PrevisionSum
    name: str = ""


@dataclass(frozen=True)
class AssumedBounds:
    """Assessments and constraints. ``tight`` has those of the assessments whose bound is said to be attained."""

    parts: tuple[Assessment | Hypothesis, ...]
    tight: tuple[Assessment, ...] = ()

    @staticmethod
    def joined(several: Iterable[AssumedBounds]) -> AssumedBounds:
        found = list(several)
        parts = tuple(part for each in found for part in each.parts)
        return AssumedBounds(parts, tuple(bound for each in found for bound in each.tight))

    @property
    def assessments(self) -> list[Assessment]:
        return [part for part in self.parts if isinstance(part, Assessment)]

    @property
    def constraints(self) -> list[Hypothesis]:
        return [part for part in self.parts if isinstance(part, Hypothesis)]

    def named(self, name: str) -> AssumedBounds:
        """The same, with each part called after the whole."""
        kinds = [part.kind for part in self.assessments]
        parts: list[Assessment | Hypothesis] = []
        for place, part in enumerate(self.parts, 1):
            if part.name:
                own = f"{name}: {part.name}"
            elif len(self.parts) == 2 and sorted(kinds) == ["lower", "upper"]:
                own = f"the {kinds[place - 1]} bound of {name}"
            else:
                own = name if len(self.parts) == 1 else f"part {place} of {name}"
            parts.append(replace(part, name=own))
        tight = {id(bound) for bound in self.tight}
        renamed = (new for old, new in zip(self.parts, parts) if id(old) in tight and isinstance(new, Assessment))
        return AssumedBounds(tuple(parts), tuple(renamed))


def related(left: PrevisionSum, relation: str, right: PrevisionSum) -> AssumedBounds:
    """What ``left relation right`` says, for ``<=``, ``=`` or ``>=``. One side has a prevision."""
    if not left.previsions:
        return related(right, {"<=": ">=", ">=": "<=", "=": "="}[relation], left)
    ways = (">=", "<=") if relation == "=" else (relation,)
    if all(each.side == "P" for each in left.previsions + right.previsions):
        one, other = left.as_precise(), right.as_precise()
        assert isinstance(one, P)
        return AssumedBounds(tuple(one >= other if way == ">=" else one <= other for way in ways))
    excess = left.plus(right.scaled(-1))
    [first, *others] = excess.previsions
    if not others and isinstance(first.factor, int | Fraction) and first.factor:
        assessable = ">=" if (first.side == "lower") == (first.factor > 0) else "<="
        if assessable in ways:
            prevision, bound = P(first.gamble, first.given), excess.constant * Fraction(-1, first.factor)
            assessment = prevision >= bound if first.side == "lower" else prevision <= bound
            return AssumedBounds((assessment,), (assessment,) if relation == "=" else ())
    return AssumedBounds(tuple(Hypothesis(excess if way == ">=" else excess.scaled(-1)) for way in ways))
