"""The one natural extension, run over formulas."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from exact.checker.kernel.rational_functions import Ratio
from exact.core.gambles import Event, Gamble
from exact.models.desirability.cone import Bet, Cone
from exact.models.desirability.frames import Frame, bet_of
from exact.models.desirability.subject import Subject
from exact.numbers.rationals import text
from exact.numbers.vectors import Vector
from exact.theorems.formulas import Formula, total
from exact.theorems.gambles import ParametricGamble
from exact.theorems.points import Workspace
from exact.theorems.programs import LiftedProgram


class FieldVector:
    """What ``Cone`` needs of a vector, for entries that may be formulas."""

    denominator = 1

    def __init__(self, entries: Iterable[Any]) -> None:
        self.numerators = tuple(entries)

    @staticmethod
    def of(vector: Vector) -> FieldVector:
        return FieldVector(vector.numerators if vector.denominator == 1 else vector)

    @staticmethod
    def constant(value: Any, size: int) -> FieldVector:
        return FieldVector([value] * size)

    @staticmethod
    def indicator(indices: Iterable[int], size: int) -> FieldVector:
        return FieldVector.of(Vector.indicator(indices, size))

    def plus(self, factor: Any, other: FieldVector) -> FieldVector:
        return FieldVector(x + factor * y for x, y in zip(self.numerators, other.numerators))

    def __neg__(self) -> FieldVector:
        return FieldVector(-x for x in self.numerators)

    def weigh(self, mass: Mapping[int, Any]) -> Any:
        return sum((self.numerators[x] * share for x, share in mass.items()), Fraction(0))

    @staticmethod
    def orthogonal(vectors: Mapping[int, FieldVector], mass: Mapping[int, Any]) -> list[int]:
        return [key for key, vector in vectors.items() if vector.weigh(mass) == 0]

    def support(self) -> list[int]:
        return [x for x, value in enumerate(self.numerators) if value]

    def to_json(self) -> list[str]:
        return list(map(text, self.numerators))

    def _key(self) -> tuple[Any, ...]:
        """Formulas are the same only if they are so everywhere."""
        return tuple(str(x) if type(x) is Ratio else x for x in self.numerators)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FieldVector) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


class FieldCone(Cone):
    vectors = FieldVector

    def __init__(self, workspace: Workspace, size: int, bets: Sequence[Bet]) -> None:
        super().__init__(size, bets)
        self.program = partial(LiftedProgram, workspace)


def image(frame: Frame, gamble: ParametricGamble, given: Event | None) -> list[str]:
    """The formulas that a frame makes of a gamble. It is linear, so each value's event is mapped on its own."""
    codes = gamble.to_json()
    varying = {code: value for code, value in zip(codes, gamble) if isinstance(value, Formula)}
    parts = [[0 if isinstance(value, Formula) else value for value in gamble]]
    parts += [[int(code == own) for own in codes] for code in varying]
    constant, *vectors = frame.gains([gamble.space.gamble(part) for part in parts], given)
    terms: list[list[Any]] = [[value] for value in constant]
    for value, vector in zip(varying.values(), vectors):
        for outcome in vector.support():
            terms[outcome].append(vector[outcome] * value)
    return [total(each).code for each in terms]


@dataclass(frozen=True)
class FieldFrame:
    """A frame whose vectors hold formulas. ``images`` outlasts the point, and saves mapping a gamble again."""

    frame: Frame
    workspace: Workspace = field(compare=False)
    images: dict[Any, Any] = field(compare=False)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.frame, name)

    def weight(self, given: Event | None = None) -> FieldVector | None:
        if (key := (id(self.frame), id(given))) not in self.images:
            weight = self.frame.weight(given)
            self.images[key] = None if weight is None else FieldVector.of(weight), self.frame, given
        return self.images[key][0]  # type: ignore[no-any-return]

    def _gain(self, gamble: Gamble, given: Event | None) -> FieldVector:
        if (key := (id(self.frame), id(gamble), id(given))) not in self.images:
            if isinstance(gamble, ParametricGamble):
                found: Any = image(self.frame, gamble, given)
            else:
                found = FieldVector.of(self.frame.gains([gamble], given)[0])
            self.images[key] = found, self.frame, gamble, given  # held, so that each id stays its own
        found = self.images[key][0]
        return found if isinstance(found, FieldVector) else FieldVector(map(self.workspace.number, found))

    def gains(self, gambles: Sequence[Gamble], given: Event | None = None) -> list[FieldVector]:
        return [self._gain(gamble, given) for gamble in gambles]


def subject_at(workspace: Workspace, stated: Subject) -> Subject:
    """The model at the workspace's point. In ``stated``, each bound is the text of a formula."""
    images = workspace.images
    prior: Any = FieldFrame(stated.prior, workspace, images)
    frame: Any = FieldFrame(stated.frame, workspace, images) if stated.is_updated else prior
    if (key := id(stated.assessments)) not in workspace.memo:
        bets = [bet_of(prior, each, workspace.number(each.bound)) for each in stated.assessments]
        workspace.memo[key] = FieldCone(workspace, len(prior.space), bets)
    return Subject(stated.assessments, workspace.memo[key], prior, frame)
