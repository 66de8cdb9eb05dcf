"""Proofs about a cone in words and tables, with the user's own labels."""

from __future__ import annotations

from collections.abc import Sequence

from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.tables import Table, listed
from exact.models.desirability.subject import Subject
from exact.models.desirability.witnesses import Layers, Limit
from exact.numbers.rationals import text
from exact.numbers.vectors import Sparse, Vector, combine

_MOST_ROWS = 200
_MOST_COLUMNS = 12


def paragraphs(*parts: str) -> str:
    return "\n".join(part for part in parts if part)


def shown(subject: Subject, vector: Vector) -> str:
    return str(Gamble(subject.frame.space, vector))


def bets(subject: Subject, stakes: Sparse) -> str:
    """Stakes on assessments, in one line."""
    terms = (f"{text(stake)} × [{subject.assessments[index]}]" for index, stake in sorted(stakes.items()))
    return listed(terms, len(stakes), most=6)


def payoff(subject: Subject, stakes: Sparse) -> Vector:
    """What the bets pay together."""
    terms = [(stake, subject.cone.payoff(index)) for index, stake in stakes.items()]
    return combine(terms or [(0, subject.cone.ones)])


def _columns(subject: Subject, columns: dict[str, Vector]) -> str:
    space = subject.frame.space
    count = min(space.size, _MOST_ROWS)
    rows = [[space.outcome(x), *(column[x] for column in columns.values())] for x in range(count)]
    return Table("", ["outcome", *columns], rows, space.size - count).text()


def combination(subject: Subject, stakes: Sparse, target: Vector | None, name: str = "") -> str:
    """The bets, what they pay at each outcome, and how far that stays below a target."""
    order = sorted(stakes)
    legend = [f"  bet {k}: stake {text(stakes[j])} on {subject.assessments[j]}" for k, j in enumerate(order, 1)]
    columns = {}
    if 1 < len(order) <= _MOST_COLUMNS:
        columns = {f"bet {k}": payoff(subject, {j: stakes[j]}) for k, j in enumerate(order, 1)}
    columns["bets pay"] = total = payoff(subject, stakes)
    if target is not None:
        columns |= {name: target, "slack": target.plus(-1, total)}
    rule = _PAYOFFS if stakes else "No bet is needed."
    return paragraphs(rule, *legend, _columns(subject, columns))


_PAYOFFS = "At stake 1, P(f | B) >= c pays f - c on B, P(f | B) <= c pays c - f on B, and desirable(f) pays f."


def limit(subject: Subject, proof: Limit, target: Vector, margin: Vector, name: str) -> str:
    """Why the target plus any part of the margin is desirable."""
    first = combination(subject, proof.stakes, target, name)
    if not proof.direction and not proof.gamble:
        return paragraphs(first, "The slack is never negative.")
    second = combine([(proof.gamble, target), (proof.margin, margin)])
    return paragraphs(
        first,
        "The slack is never negative. A bet on a bound also needs some slack all over its condition.",
        "It gets that from an arbitrarily small share of these bets, whose cost vanishes with the share:",
        combination(subject, proof.direction, second, "cost"),
    )


def layers(subject: Subject, proof: Layers, target: Vector | None = None, name: str = "") -> str:
    """Each measure, what it expects of the bets still in play, and what it rules out."""
    cone, left, parts = subject.cone, subject.cone.every_bet, []
    for number, mass in enumerate(proof.masses, 1):
        total = sum(mass.values())
        mass = {outcome: share / total for outcome, share in mass.items()}
        title = f"Measure {number}" if len(proof.masses) > 1 else "The measure"
        masses = [[subject.frame.space.outcome(x), mass[x]] for x in sorted(mass)[:_MOST_ROWS]]
        parts.append(Table(f"{title}:", ["outcome", "mass"], masses, len(mass) - len(masses)).text())
        gone = set(left).difference(cone.spared(left, mass))
        rows = [
            [subject.assessments[j], cone.payoff(j).weigh(mass), "ruled out" if j in gone else "stays"]
            for j in left[:_MOST_ROWS]
        ]
        last = target is not None and number == len(proof.masses)
        if rows:
            heading = "It expects no loss from any bet" + (" that stays:" if number > 1 else ":")
            header = ["bet", "expected payoff", ""][: 2 if last else 3]
            parts.append(Table(heading, header, [r[: len(header)] for r in rows], len(left) - len(rows)).text())
        if target is not None:
            parts.append(f"It gives {name} the expectation {text(target.weigh(mass))}.")
        left = tuple(index for index in left if index not in gone)
    if len(proof.masses) > 1 or (target is None and cone.bets):
        parts.append(_RULED_OUT)
    return paragraphs(*parts)


_RULED_OUT = (
    "A bet is ruled out when the measure expects a strict gain from it at any better price, "
    "since no sum with expectation at most 0 can then use it."
)


def attained_by(layers: Sequence[Measure], condition: str | None) -> str:
    """The witness of a prevision. It is a prior, so the words name the condition that is still to be applied."""
    *earlier, last = layers
    attained = f"attained by the measure {last}"
    if earlier:
        return f"{attained}, behind {earlier[0]}, under which the condition has probability zero"
    return attained if condition is None else f"{attained}, conditioned on {condition}"
