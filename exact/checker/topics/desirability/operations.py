"""Sets of gambles that are defined from others: sums, conical hulls, complements, images and the like.

A union, an intersection and a preimage are read off the pieces of their operands. For the other operations the
proof lists pieces, which must hold exactly the gambles that the definition gives: two inclusions.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ...allowance import keep, spend
from ...arithmetic.polyhedra import products, unit
from ...arithmetic.systems import Inequality, System, Values, dot, image
from ...arithmetic.vectors import cleared
from ...kernel.inequalities import is_covered
from ...printing import listed
from ...reading import Json, Space, array, as_json, fields, integer, is_array, require, string, vector
from .gamble_sets import (
    Piece,
    Pieces,
    constraints_of,
    homogeneous,
    intersection,
    read_gambles,
    read_pieces,
    read_space,
    show_pieces,
)


class GambleSet(NamedTuple):
    space: Space
    pieces: Pieces

    def systems(self) -> list[System]:
        """Each piece as inequalities on ``(t f, t)``, for a gamble ``f`` and a positive ``t``."""
        return [homogeneous(constraints, self.space.size) for constraints in constraints_of(self.pieces)]


def _require_equal(size: int, defined: list[System], written: Json) -> list[System]:
    """The pieces that a proof lists, once they are seen to have the same union as the defined ones."""
    given = [homogeneous(piece.constraints, size) for piece in read_pieces(written, size, [])]
    require(all(is_covered(size + 1, each, given) for each in defined), "the pieces leave out a gamble of their set")
    require(all(is_covered(size + 1, each, defined) for each in given), "the pieces let in a gamble outside their set")
    return given


def _sum(size: int, first: System, second: System) -> System:
    """The image of ``(g, h, t)``, with ``g`` in the first piece and ``h`` in the second, is ``(g + h, t)``."""
    zero = (0,) * size
    pairs = [Inequality((*form[:-1], *zero, form[-1]), strict) for form, strict in first]
    pairs += [Inequality((*zero, *form), strict) for form, strict in second]
    return image(2 * size + 1, pairs, lambda x: (*(g + h for g, h in zip(x[:size], x[size:])), x[-1]))


def _multiples(size: int, piece: System) -> System:
    """The positive multiples of the members: any positive ``u`` takes the place of ``t``."""
    triples = [Inequality((*form, 0), strict) for form, strict in piece]
    triples.append(Inequality(unit(size + 1, size + 2), True))
    return image(size + 2, triples, lambda x: (*x[:size], x[-1]))


def _check_sum(result: GambleSet, operands: Sequence[GambleSet], proof: Json) -> None:
    size, (first, second) = result.space.size, (each.systems() for each in operands)
    _require_equal(size, [_sum(size, g, h) for g in first for h in second], proof["pieces"])


def _check_conical_hull(result: GambleSet, operands: Sequence[GambleSet], proof: Json) -> None:
    """A convex part whose multiples are ``C`` takes the hull ``H`` to the union of ``H``, ``C`` and ``H + C``."""
    size, [operand] = result.space.size, operands
    parts = _require_equal(size, operand.systems(), proof["parts"])
    stages = [*array(proof["stages"], max(len(parts) - 1, 0)), proof["pieces"]]
    hull: list[System] = []
    for part, stage in zip(parts, stages):
        cone = _multiples(size, part)
        hull = _require_equal(size, [*(_sum(size, old, cone) for old in hull), *hull, cone], stage)
    require(bool(parts) or not result.pieces, "the hull of no gambles is empty")


def _check_complement(result: GambleSet, operands: Sequence[GambleSet], proof: Json) -> None:
    size, [operand] = result.space.size, operands
    inside, outside = operand.systems(), result.systems()
    are_apart = all(is_covered(size + 1, first + second, []) for first in inside for second in outside)
    require(are_apart, "a gamble is in a set and in its complement")
    is_all = is_covered(size + 1, homogeneous([], size), inside + outside)
    require(is_all, "a gamble is neither in a set nor in its complement")


_ON_ONE_SPACE: dict[str, Callable[[GambleSet, Sequence[GambleSet], Json], None]] = {
    "sum": _check_sum,
    "conical_hull": _check_conical_hull,
    "complement": _check_complement,
}


def _affine_map(definition: Json, source: Space, target: Space) -> list[Values]:
    """The images of each unit gamble and of ``t``, for the map from ``(t f, t)``."""
    columns = read_gambles(as_json(array(definition["columns"], source.size)), target.size)
    return [*([*column, 0] for column in columns), [*vector(definition["offset"], target.size), Fraction(1)]]


def _check_image(result: GambleSet, operand: GambleSet, columns: list[Values], proof: Json) -> None:
    size, width = result.space.size, len(columns)
    entries = cleared([entry for column in columns for entry in column]).entries
    rows = [tuple(entries[x :: size + 1]) for x in range(size + 1)]
    images = [image(width, piece, lambda point: tuple(products(point, rows))) for piece in operand.systems()]
    _require_equal(size, images, proof["pieces"])


def _preimage(operand: GambleSet, columns: list[Values]) -> Pieces:
    pieces = []
    for constraints in constraints_of(operand.pieces):
        spend(20 + 8 * len(constraints) * len(columns) * len(columns[0]))
        keep(10 + 6 * len(constraints) * len(columns))
        pieces.append(
            Piece([Inequality([dot(form, each) for each in columns], strict) for form, strict in constraints])
        )
    return pieces


class Sets:
    """The sets of a problem. Each is written out as pieces, or is the position of one of its ``definitions``."""

    def __init__(self, problem: Json, proof: Json) -> None:
        self.space = read_space(problem["space"])
        self._facets = array(proof["facets"])[::-1]
        self._definitions = array(problem.get("definitions", []))
        self._defined: list[GambleSet] = []
        for definition, given in zip(self._definitions, array(proof.get("definitions", []), len(self._definitions))):
            self._defined.append(self._define(definition, given))

    def pieces(self, written: Json) -> Pieces:
        if is_array(written):
            return read_pieces(written, self.space.size, self._facets)
        found = self._defined[integer(written)]
        require(found.space.written == self.space.written, "two sets are not about the same outcomes")
        return found.pieces

    def _define(self, definition: Json, proof: Json) -> GambleSet:
        operation, space = definition["operation"], read_space(definition["space"])
        if operation == "listed":
            fields(definition, "operation space pieces")
            return GambleSet(space, read_pieces(definition["pieces"], space.size, self._facets))
        operands = [self._defined[integer(place)] for place in array(definition["of"])]
        if operation in ("image", "preimage"):
            fields(definition, "operation space of columns offset")
            [operand] = operands
            if operation == "preimage":
                return GambleSet(space, _preimage(operand, _affine_map(definition, space, operand.space)))
            result = GambleSet(space, read_pieces(proof["pieces"], space.size, []))
            _check_image(result, operand, _affine_map(definition, operand.space, space), proof)
            return result
        fields(definition, "operation space of")
        require(
            all(each.space.written == space.written for each in operands), "two sets are not about the same outcomes"
        )
        if operation == "union":
            keep(count := sum(len(each.pieces) for each in operands))
            spend(count)
            return GambleSet(space, [piece for each in operands for piece in each.pieces])
        if operation == "intersection":
            return GambleSet(space, reduce(intersection, (each.pieces for each in operands)))
        result = GambleSet(space, read_pieces(proof["pieces"], space.size, []))
        _ON_ONE_SPACE[string(operation)](result, operands, proof)
        return result

    def show(self, written: Json) -> str:
        return show_pieces(written, self.space) if is_array(written) else f"S{integer(written)}"

    def show_definitions(self) -> str:
        """A line for each definition."""
        lines = (f"\nS{place} is {self._show(place)}" for place in range(len(self._defined)))
        return listed(lines, len(self._defined), most=24, separator="")

    def _show(self, place: int) -> str:
        definition, space = self._definitions[place], self._defined[place].space
        where = "" if space.written == self.space.written else f", on {space}"
        if definition["operation"] == "listed":
            return show_pieces(definition["pieces"], space) + where
        operands = listed(map(self.show, definition["of"]), len(definition["of"]))
        words = f"the {string(definition['operation']).replace('_', ' ')} of {operands}"
        if "columns" in definition:
            target = space if definition["operation"] == "image" else self._defined[integer(definition["of"][0])].space
            *columns, offset = read_gambles(as_json([*definition["columns"], definition["offset"]]), target.size)
            shown = listed(map(target.show_gamble, columns), len(columns))
            words += f" under the map with the columns {shown} and the offset {target.show_gamble(offset)}"
        return words + where
