"""The one natural extension, run over formulas."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from exact.core.gambles import Event, Gamble
from exact.models.desirability.cone import Bet, Cone
from exact.models.desirability.frames import Frame, bet_of
from exact.models.desirability.subject import Subject
from exact.numbers.vectors import Vector
from exact.theorems.formulas import Formula, total
from exact.theorems.gambles import ParametricGamble
from exact.theorems.points import Workspace
from exact.theorems.programs import LiftedProgram


class FieldCone(Cone):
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

    def weight(self, given: Event | None = None) -> Vector | None:
        if (key := (id(self.frame), id(given))) not in self.images:
            self.images[key] = self.frame.weight(given), self.frame, given
        return self.images[key][0]  # type: ignore[no-any-return]

    def _gain(self, gamble: Gamble, given: Event | None) -> Vector:
        if (key := (id(self.frame), id(gamble), id(given))) not in self.images:
            if isinstance(gamble, ParametricGamble):
                found: Any = image(self.frame, gamble, given)
            else:
                found = self.frame.gains([gamble], given)[0]
            self.images[key] = found, self.frame, gamble, given  # held, so that each id stays its own
        found = self.images[key][0]
        return found if isinstance(found, Vector) else Vector.of(list(map(self.workspace.number, found)))

    def gains(self, gambles: Sequence[Gamble], given: Event | None = None) -> list[Vector]:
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
