"""A credal set with parameters, for a recursion that needs it as a list of points."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from exact.core.certificates import Json
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.holders import per_point
from exact.errors import InputError
from exact.models.credal.sets import CredalSet
from exact.models.credal.vertices import spanning_points
from exact.numbers.vectors import Vector


@dataclass(frozen=True)
class VaryingHull:
    """The ``members`` as the hull of some ``points``, which are known only while a question is being solved."""

    members: CredalSet

    @property
    def formulas(self) -> Symbolic | None:
        return self.members.formulas

    @per_point
    def _generators(self) -> tuple[list[Vector], Callable[[], Json]]:
        if self.members.polytope.sure_loss is not None:
            raise InputError(f"no measure satisfies {self.described()[0]}")
        return spanning_points(self.members.polytope.shape)

    @property
    def points(self) -> tuple[Vector, ...]:
        return tuple(self._generators[0])

    def premise(self) -> Json:
        """The proof that each member is a mixture of the points."""
        return {"set": self.members.polytope.derivation} | self._generators[1]()

    @property
    def is_one_point(self) -> bool:
        """Whether it was given as one measure."""
        return len(self.members._given_points) == 1

    def described(self) -> Sequence[object]:
        """The points that it was given by, or else one text."""
        if bounds := self.members._given_bounds:
            return [", ".join(str(bound.named("")) for bound in bounds)]
        return self.members._given_points or ["a set that depends on parameters"]
