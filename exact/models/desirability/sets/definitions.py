"""How a set of gambles is defined from others, and how a certificate states that."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.models.desirability.sets.algebra import Polyhedron
from exact.models.desirability.sets.pieces import Pieces, facets_json


@dataclass(frozen=True, eq=False, repr=False)
class Definition:
    """An ``operation`` on some sets.

    The affine map of an image or a preimage has ``columns`` and then an offset. A conical hull is built up from
    convex ``parts`` of its operand, and has the ``stages`` that it goes through before the last part.
    """

    operation: str
    operands: Sequence[PieceUnion]
    columns: Sequence[Gamble] = ()
    parts: Sequence[Polyhedron] = ()
    stages: Sequence[Sequence[Polyhedron]] = ()


@dataclass(frozen=True, repr=False)
class PieceUnion:
    """The union of some pieces. It has a ``definition`` if they were worked out from other sets."""

    space: Space
    pieces: Pieces = ()
    definition: Definition | None = field(default=None, compare=False)


def certificate(problem: Json, sets: Mapping[str, PieceUnion], holds: bool, proof: Json) -> Certificate:
    """The certificate of a problem about ``sets["set"]``, and perhaps others on the same space."""
    defined = _in_order([each for each in sets.values() if each.definition])
    places = {id(each): place for place, each in enumerate(defined)}
    problem = {**problem, "space": sets["set"].space.to_json()}
    for key, each in sets.items():
        problem[key] = places[id(each)] if each.definition else _pieces_json(each.pieces)
    facets = facets_json(*(each.pieces for each in [*defined, *sets.values()] if not each.definition))
    proof = {"facets": facets, **proof}
    if defined:
        problem["definitions"] = [_stated(each, places) for each in defined]
        proof["definitions"] = list(map(_proof, defined))
    return Certificate(problem, holds, proof)


def _in_order(sets: list[PieceUnion]) -> list[PieceUnion]:
    """The sets and all that they are defined from, each once and after its operands."""
    found: dict[int, PieceUnion] = {}
    waiting = sets[::-1]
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
        return {"operation": "listed", "space": space, "pieces": _pieces_json(gambles.pieces)}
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
        proof |= {"parts": written(definition.parts), "stages": list(map(written, definition.stages))}
    return proof
