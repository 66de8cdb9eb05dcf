"""How a set of gambles is defined from others, and how a certificate states that."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product

from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.holders import formulas_of, per_point, varies
from exact.core.spaces import Space
from exact.models.desirability.sets import algebra
from exact.models.desirability.sets.algebra import Polyhedron
from exact.models.desirability.sets.pieces import Comparison, Pieces, facets_json, inequalities_of, intersection
from exact.numbers.vectors import Vector, combine
from exact.solver.inequalities import Inequality


@dataclass(frozen=True, eq=False, repr=False)
class Definition:
    """An ``operation`` on some sets.

    The affine map of an image or a preimage has ``columns`` and then an offset.
    """

    operation: str
    operands: Sequence[PieceUnion]
    columns: Sequence[Gamble] = ()

    def image_of(self, ray: Sequence[int]) -> Vector:
        """The map's value at the ray's first entries over its last, in the same form."""
        return Vector.of([*combine([(x, column.vector) for x, column in zip(ray, self.columns)]), ray[-1]])

    def pulled(self, space: Space, inequality: Inequality) -> Comparison:
        """The condition on a gamble that its image meets the inequality."""
        *weights, constant = inequality.form
        *found, offset = (Vector.of(weights).dot(column.vector) for column in self.columns)
        return Comparison(space.gamble(found), ">" if inequality.strict else ">=", -offset - constant)


@dataclass(frozen=True, eq=False, repr=False)
class PieceUnion:
    """The union of the ``written`` pieces, or of those that are worked out from its ``definition``.

    If that holds parameters, they are worked out anew at each point.
    """

    space: Space
    written: Pieces = ()
    definition: Definition | None = None

    @cached_property
    def formulas(self) -> Symbolic | None:
        """Internal. The formulas in it, as one tuple."""
        return formulas_of(self.written, self.definition and (self.definition.operands, self.definition.columns))

    @per_point
    def pieces(self) -> Pieces:
        """Internal. The conditions of each piece."""
        if (definition := self.definition) is None:
            return self.written
        operands = [each.pieces for each in definition.operands]
        match definition.operation:
            case "union":
                return tuple(chain(*operands))
            case "intersection":
                return intersection(*operands)
            case "preimage":
                systems = map(inequalities_of, operands[0])
                return tuple(tuple(definition.pulled(self.space, each) for each in system) for system in systems)
        return tuple(part.piece(self.space) for part in self._parts)

    @per_point
    def _parts(self) -> list[Polyhedron]:
        """The same set by generators."""
        match self.definition:
            case Definition("sum", [first, second]):
                return algebra.irredundant(f + g for f, g in product(first._parts, second._parts))
            case Definition("complement", [inside]):
                return algebra.complement(self.space.size, inside._parts)
            case Definition("image", [source]) as definition:
                return algebra.irredundant(part.mapped(definition.image_of) for part in source._parts)
            case Definition("conical_hull"):
                return self._stages[-1] if self._stages else []
        return algebra.convex_parts(self.space.size, self.pieces)

    @per_point
    def _stages(self) -> list[list[Polyhedron]]:
        """Of a conical hull: the hull of the first part of its operand, of the first two, and so on."""
        assert self.definition
        return list(algebra.conical_hulls(self.definition.operands[0]._parts))

    def _identity(self) -> Hashable:
        if not varies(self):
            return self.space, self.pieces
        defined = with_operands([self])
        places = {id(each): place for place, each in enumerate(defined)}
        return str([_stated(each, places) for each in defined]), self.formulas and self.formulas.term

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, PieceUnion) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())


def certificate(problem: Json, sets: Mapping[str, PieceUnion], holds: bool, proof: Json) -> Certificate:
    """The certificate of a problem about ``sets["set"]``, and perhaps others on the same space."""
    defined = with_operands([each for each in sets.values() if each.definition])
    places = {id(each): place for place, each in enumerate(defined)}
    problem = {**problem, "space": sets["set"].space.to_json()}
    for key, each in sets.items():
        problem[key] = places[id(each)] if each.definition else _pieces_json(each.written)
    facets = facets_json(*(each.pieces for each in [*defined, *sets.values()] if not each.definition))
    proof = {"facets": facets, **proof}
    if defined:
        problem["definitions"] = [_stated(each, places) for each in defined]
        proof["definitions"] = list(map(_proof, defined))
    return Certificate(problem, holds, proof)


def with_operands(sets: Sequence[PieceUnion]) -> list[PieceUnion]:
    """The sets and all that they are defined from, each once and after its operands."""
    found: dict[int, PieceUnion] = {}
    waiting = list(reversed(sets))
    while waiting:
        definition = waiting[-1].definition
        missing = [each for each in definition.operands if id(each) not in found] if definition else []
        if missing:
            waiting += reversed(missing)
        else:
            found.setdefault(id(waiting[-1]), waiting.pop())
    return list(found.values())


def _pieces_json(pieces: Pieces) -> list[list[Json]]:
    return [[condition.to_json() for condition in piece] for piece in pieces]


def _stated(gambles: PieceUnion, places: dict[int, int]) -> Json:
    definition, space = gambles.definition, gambles.space.to_json()
    if definition is None:
        return {"operation": "listed", "space": space, "pieces": _pieces_json(gambles.written)}
    stated: Json = {"operation": definition.operation, "space": space}
    stated["of"] = [places[id(each)] for each in definition.operands]
    if definition.columns:
        *stated["columns"], stated["offset"] = (column.to_json() for column in definition.columns)
    return stated


def _proof(gambles: PieceUnion) -> Json:
    def written(parts: Sequence[Polyhedron]) -> list[list[Json]]:
        return _pieces_json(tuple(part.piece(gambles.space) for part in parts))

    definition = gambles.definition
    if definition is None or definition.operation in ("union", "intersection", "preimage"):
        return {}
    proof: Json = {"pieces": _pieces_json(gambles.pieces)}
    if definition.operation == "conical_hull":
        proof |= {"parts": written(definition.operands[0]._parts), "stages": list(map(written, gambles._stages[:-1]))}
    return proof
