"""The kinds ``listings.*``: the items or the size of a proved list, or whether some vectors are in it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ..allowance import spend
from ..arithmetic.polyhedra import PolyhedralCone, Row, is_multiple, opposite, products, rank, unit
from ..arithmetic.vectors import cleared
from ..dispatch import check
from ..printing import listed, show
from ..reading import (
    Json,
    Kind,
    Verified,
    array,
    boolean,
    fields,
    integer,
    mass_function,
    rational,
    require,
    string,
    vector,
)
from .desirability.inclusion import require_earliest
from .desirability.stated import read_model

Rows = list[list[Fraction]]

_NOT_AS_STATED = "the answer about a list is not the one stated"


class Listing(NamedTuple):
    """A row for each item. A gamble in the span of the ``equalities`` may be added to any."""

    rows: Rows
    verified: Verified
    equalities: Rows


def _rows(written: Json) -> Rows:
    return [list(map(rational, array(row))) for row in array(written)]


def _vertices(problem: Json, proof: Json) -> Listing:
    verified = check({"kind": "credal.vertices", "set": problem["set"]}, proof["listed"], proof)
    return Listing(_rows(proof["listed"]), verified, [])


def _constraints(key: str, problem: Json, proof: Json) -> Listing:
    verified = check({"kind": "credal.facets", "set": problem["set"]}, proof["listed"], proof)
    return Listing(_rows(proof["listed"][key]), verified, _rows(proof["listed"]["equalities"]))


def _generators(problem: Json, proof: Json) -> Listing:
    """Where the items are asked for, each row goes on with its margin, which is 0 for a closed generator."""
    answer, model = proof["listed"], read_model(problem["model"])
    verified = check({"kind": "model.generators", "model": problem["model"]}, answer, proof)
    size, stated = model.cone.space.size, array(answer["generators"])
    gambles = [vector(each["gamble"], size) for each in stated]
    gambles += [list(map(Fraction, unit(integer(x), size))) for x in array(answer["units"])]
    if problem["asked"] == "items":
        margins = {place: vector(each["margin"], size) for place, each in enumerate(stated) if "margin" in each}
        rows = [gamble + margins.get(place, [Fraction(0)] * size) for place, gamble in enumerate(gambles)]
        return Listing(rows, verified, [])
    if model.frame.is_updated:
        uncovered = (*verified.uncovered, "that each irredundant list of generators gives this answer")
        verified = verified._replace(uncovered=uncovered)
    else:
        require_earliest(model, answer["generators"], proof["earliest"])
    return Listing(gambles, verified, [])


def _whole(rows: Rows) -> list[Row]:
    return [tuple(cleared(row).entries) for row in rows]


def _are_among(rows: Sequence[Row], others: Sequence[Row], equalities: list[Row]) -> bool:
    """Whether each row is a positive multiple of one of the others, plus a combination of the equalities."""
    if equalities:  # what is left of a row is its value on each direction that they leave free
        free = PolyhedralCone.whole(len(equalities[0])).cut([*equalities, *map(opposite, equalities)]).lines
        rows, others = ([tuple(products(row, free)) for row in side] for side in (rows, others))
    return all(any(is_multiple(row, other) for other in others) for row in rows)


def _are_spanned(rows: Sequence[Row], others: Sequence[Row], equalities: list[Row]) -> bool:
    return not rows or rank(len(rows[0]), [*others, *rows]) == rank(len(rows[0]), others)


def are_same(found: Sequence[Sequence[Fraction]], written: Json) -> bool:
    """Whether the rows are those written, in any order. No row is found twice."""
    stated = _rows(written)
    spend(2 * sum(map(len, found)) * len(stated))
    return len(found) == len(stated) and all(row in stated for row in found)


def _asked(name: str, problem: Json, answer: Json, proof: Json) -> Verified:
    asked = string(problem["asked"])
    keys = {"items": "", "size": "", "some": "vectors", "all": "vectors"}[asked]
    fields(problem, f"kind asked {'model' if name == 'generators' else 'set'} {keys}")
    rows, verified, equalities = _LISTINGS[name](problem, proof)
    if asked == "items":
        require(are_same(rows, answer), _NOT_AS_STATED)
        return verified
    if asked == "size":
        require(rational(answer) == len(rows), _NOT_AS_STATED)
        return verified._replace(words=f"there are {len(rows)} {name}\n{verified.statement}")
    given = _rows(problem["vectors"])
    require(len(set(map(len, given + rows + equalities))) <= 1, "a vector is about other outcomes")
    for measure in array(problem["vectors"]) if name == "vertices" else ():
        mass_function(measure, len(measure))
    are_among = partial(_are_spanned if name == "equalities" else _are_among, equalities=_whole(equalities))
    holds = are_among(_whole(given), _whole(rows)) and (asked == "some" or are_among(_whole(rows), _whole(given)))
    require(boolean(answer) == holds, _NOT_AS_STATED)
    shown = listed((f"[{listed(map(show, row), len(row))}]" for row in given), len(given))
    words = f"{{{shown}}} are {'' if holds else 'not '}{'all' if asked == 'all' else 'among'} the {name}"
    return verified._replace(words=f"{words}\n{verified.statement}")


_LISTINGS: dict[str, Callable[[Json, Json], Listing]] = {
    "vertices": _vertices,
    "facets": partial(_constraints, "facets"),
    "equalities": partial(_constraints, "equalities"),
    "generators": _generators,
}
KINDS: dict[str, Kind] = {name: partial(_asked, name) for name in _LISTINGS}
