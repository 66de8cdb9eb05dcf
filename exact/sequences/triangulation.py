"""Cutting a convex hull into simplices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from exact.core.certificates import Json
from exact.errors import LimitError
from exact.numbers.algebraic import from_flint
from exact.numbers.vectors import Vector, dot
from exact.sequences.geometry import ScaledPoint
from exact.solver.echelon import independent

MAX_SIMPLICES = 20_000


class Simplex(NamedTuple):
    """The places of some vertices, and for each a gamble that it expects 1 of, and the others 0."""

    vertices: tuple[int, ...]
    gambles: list[Vector]

    def to_json(self) -> Json:
        return {"vertices": list(self.vertices), "gambles": [gamble.to_json() for gamble in self.gambles]}


def _simplex(part: Sequence[ScaledPoint], vertices: tuple[int, ...]) -> Simplex:
    from flint import fmpz_mat

    rows = fmpz_mat([list(part[place].entries) for place in vertices])
    dual = (rows * rows.transpose()).solve(rows).tolist()
    scaled = ([from_flint(x) * part[place].scale for x in row] for place, row in zip(vertices, dual))
    return Simplex(vertices, list(map(Vector.of, scaled)))


def triangulate(part: Sequence[ScaledPoint]) -> list[Simplex]:
    """Start from a largest simplex, and join each further vertex to the outer faces that it lies beyond."""

    found: list[Simplex] = []
    outer: dict[tuple[int, ...], Vector] = {}

    def add(vertices: tuple[int, ...]) -> None:
        if len(found) >= MAX_SIMPLICES:
            raise LimitError(f"a part of the target needs more than {MAX_SIMPLICES:,} simplices")
        found.append(simplex := _simplex(part, vertices))
        for at, gamble in enumerate(simplex.gambles):
            if outer.pop(face := vertices[:at] + vertices[at + 1 :], None) is None:
                outer[face] = gamble

    add(tuple(independent([point.entries for point in part])))
    for place, point in enumerate(part):
        for face in [face for face, gamble in outer.items() if dot(gamble.numerators, point.entries) < 0]:
            add(tuple(sorted((*face, place))))
    return found
