"""The generators of an updated model, whose gambles are the desirable ones that vanish outside the observed event.

Such a gamble is a combination of bets, plus some slack. Its stakes pay at most 0 outside the event, so they are a
sum of extreme rays of that cone of stakes. Each ray gives a generator: its payoff on the event, open wherever one
of its bets is in force. Every gamble of the updated model is then a combination of these generators.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...allowance import keep, spend
from ...arithmetic.bets import Bet
from ...arithmetic.polyhedra import PolyhedralCone, Row, is_multiple, opposite, primitive, products
from ...arithmetic.vectors import Vector
from ...kernel.linear import Cone
from ...reading import Json, formula_reader, require, support
from .stated import Model


class _Generator(NamedTuple):
    """The direction of a payoff, and the outcomes at which it needs some slack."""

    gain: Row
    margin: frozenset[int]


def in_force(bet: Bet) -> frozenset[int]:
    """The outcomes at which a bet needs some slack."""
    return frozenset(support(bet.weight.entries) if bet.weight else ())


def _generators(model: Model, proof: Json) -> Iterator[_Generator]:
    cone, size = model.cone, model.cone.space.size
    observed = frozenset(support(model.observed.entries))
    bets = cone.rule_out(cone.masses(proof), model.observed)
    spend(10 * len(bets) * size)
    keep(6 * len(bets) * size)
    margins = list(map(in_force, bets))
    # A combination with any other bet has one that is in force on the whole event, so it has slack on all of it.
    narrow = Cone(cone.space, [bet for bet, outcomes in zip(bets, margins) if not observed <= outcomes])
    alone = set(narrow.rule_out(narrow.masses(proof["narrow"]), model.observed))

    rows = [tuple(bet.payoff.entries[x] for bet in bets) for x in range(size)]
    stakes = PolyhedralCone.orthant(len(bets))
    for ray in stakes.cut(opposite(rows[x]) for x in range(size) if bets and x not in observed).rays:
        gain = primitive(total if x in observed else 0 for x, total in enumerate(products(ray, rows)))
        used = [j for j, stake in enumerate(ray) if stake]
        if alone.issuperset(bets[j] for j in used):
            yield _Generator(gain, observed & frozenset().union(*(margins[j] for j in used)))
        else:
            yield _Generator(gain, observed)


def _key(row: Row) -> Row:
    """What positive multiples of a row share. Formulas have no one form, so all of them share one key."""
    return primitive(row) if formula_reader.get() is None else ()


def require_generators(
    model: Model, listed: Iterable[Bet], proof: Json, *, closed_only: bool = False
) -> tuple[str, ...]:
    """Each generator of the updated model is listed, with its own margin or a part of it.

    Returns what is not covered, which is all of that if the proof has no ``restriction``.
    """
    if "restriction" not in proof:
        return ("that the listed generators span the whole updated model",)
    margins: dict[Row, list[tuple[Row, frozenset[int]]]] = {}
    for bet in listed:
        margins.setdefault(_key(payoff := tuple(bet.payoff.entries)), []).append((payoff, in_force(bet)))
    for gain, margin in _generators(model, proof["restriction"]):
        if not (closed_only and margin):
            spend(len(candidates := margins.get(_key(gain), [])) * len(gain))
            is_listed = any(each <= margin and is_multiple(payoff, gain) for payoff, each in candidates)
            require(is_listed, "a generator of the updated model is missing")
    return ()


def require_closed_generators(model: Model, listed: Iterable[Vector], proof: Json) -> tuple[str, ...]:
    return require_generators(model, (Bet(each, None, "a generator") for each in listed), proof, closed_only=True)
