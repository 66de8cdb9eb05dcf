"""An exchangeable model on its sequences, and proofs on count vectors carried over to them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import prod
from operator import mul

from exact.core.certificates import Json
from exact.formats.lean.syntax import Expression, NotExported, Values, listing, numeral
from exact.numbers.rationals import rational

MAX_SEQUENCES = 128


class Sequences:
    """All sequences of one group of variables in dictionary order, with the bets of a model on them."""

    def __init__(self, model: Json) -> None:
        frame = model["frame"]
        if frame["type"] != "exchangeable" or len(frame["groups"]) > 1 or "length" not in frame["groups"][0]:
            raise NotExported("Lean has plain models, and exchangeable ones with one group of a fixed length")
        [group] = frame["groups"]
        self.length = int(group["length"])
        self.labels = _labels(group["space"])
        if self.length > MAX_SEQUENCES or len(self.labels) ** self.length > MAX_SEQUENCES:
            raise NotExported(f"the model has more than {MAX_SEQUENCES} sequences")
        self.all = list(product(range(len(self.labels)), repeat=self.length))
        atoms = defaultdict(list)
        for position, sequence in enumerate(self.all):
            atoms[self._counts(sequence)].append(position)
        self.atoms = [atoms[counts] for counts in sorted(atoms)]
        seen = tuple(map(int, group.get("observed", [0] * len(self.labels))))
        observed = (Fraction(self._counts(sequence[: sum(seen)]) == seen) for sequence in self.all)
        self.observed = tuple(map(mul, observed, self._values(frame.get("given"))))
        self.assessments = model["assessments"]
        self.payoffs = [self._payoff(assessment) for assessment in self.assessments]

    def _counts(self, values: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(values.count, range(len(self.labels))))

    def _values(self, gamble: Json | None) -> Values:
        if gamble is None:
            return (Fraction(1),) * len(self.all)
        keys = [tuple(self._part(part, sequence) for part in gamble["on"]) for sequence in self.all]
        values = dict(zip(sorted(set(keys)), map(rational, gamble["values"]), strict=True))
        return tuple(values[key] for key in keys)

    def _part(self, part: Json, sequence: tuple[int, ...]) -> tuple[int, ...]:
        """The value of one variable, or the counts of several."""
        values = tuple(value for start, stop in part["spans"] for value in sequence[int(start) - 1 : int(stop)])
        return values if len(values) == 1 else self._counts(values)

    def _payoff(self, assessment: Json) -> Values:
        sign, bound = -1 if assessment["type"] == "upper" else 1, rational(assessment.get("bound", 0))
        gamble, given = self._values(assessment["gamble"]), self._values(assessment.get("given"))
        return tuple(sign * weight * (value - bound) for value, weight in zip(gamble, given))

    def gamble(self, written: Json | None) -> Expression:
        return table(self._values(written))

    @property
    def text(self) -> str:
        """The model in Lean."""
        stated = []
        for each in self.assessments:
            bound = (
                [self.gamble(each.get("given")).function, numeral(rational(each["bound"]))] if "bound" in each else []
            )
            stated.append(" ".join([f"\n  .{each['type']}", self.gamble(each["gamble"]).function, *bound]))
        fields = [f"assessments := {listing(stated)}", f"sequence := some (digits {len(self.labels)} {self.length})"]
        if not all(self.observed):
            fields.append(f"observed := {table(self.observed).function}")
        return f"{{ {', '.join(fields)} }}"

    def spread(self, masses: Mapping[int, Fraction]) -> dict[int, Fraction]:
        """Masses on count vectors, each shared equally among its sequences."""
        return {x: mass / len(self.atoms[atom]) for atom, mass in masses.items() for x in self.atoms[atom]}

    def moves(self, stakes: Mapping[int, Fraction], target: Values) -> list[tuple[int, int, Fraction]]:
        """The amounts to move from the first sequence of each atom, to leave all of them with the mean slack."""
        slack = [
            (target[x] if target else 0) - sum(stake * self.payoffs[bet][x] for bet, stake in stakes.items())
            for x in range(len(self.all))
        ]
        moves = []
        for atom in self.atoms:
            mean = Fraction(sum(slack[x] for x in atom), len(atom))
            moves += [(x, atom[0], slack[x] - mean) for x in atom[1:] if slack[x] != mean]
        return moves


def _labels(space: Json) -> list[str]:
    if "outcomes" not in space:
        raise NotExported("the values of an exchangeable variable are not listed")
    return [str(outcome) for outcome in space["outcomes"]]


def table(values: Values) -> Expression:
    if len(set(values)) == 1:
        return Expression(numeral(values[0]), values=values)
    return Expression(f"(table {listing(map(numeral, values))} ω)", varies=True, values=values)


def pointwise_product(*gambles: Values) -> Values:
    return tuple(Fraction(prod(values)) for values in zip(*gambles))
