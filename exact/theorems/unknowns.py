"""The previsions in a claim about every model, and their values in a lower envelope of measures."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.parameters.expressions import Leaf, Workspace, workspace
from exact.core.parameters.formulas import Formula, Statement, formula, together
from exact.core.parameters.questions import formulas_in, varies
from exact.errors import InputError
from exact.numbers.rational_functions import Element
from exact.numbers.rationals import rational, text
from exact.numbers.vectors import sparse_json


class Unknown(Leaf):
    """A lower or upper prevision, an infimum or a supremum, of ``known`` plus multiples of arbitrary gambles."""

    is_solvable = False

    def __init__(
        self, side: str, known: Gamble, factors: Mapping[str, Fraction | Formula], given: Event | None, words: str
    ) -> None:
        self.side, self.known, self.given, self.text = side, known, given, words
        self.factors = dict(sorted(factors.items()))
        self.inputs = together(formulas_in(known, factors))
        self.names, self.earlier = self.inputs.names, tuple(self.inputs.leaves)

    @property
    def key(self) -> Hashable:
        factors = tuple((name, formula(factor).term) for name, factor in self.factors.items())
        return self.side, (varies(self.known), self.known), factors, self.given

    @property
    def sign(self) -> int:
        """1 if it is a least value, and -1 if it is a greatest."""
        return 1 if self.side in ("lower", "infimum") else -1

    @property
    def is_prevision(self) -> bool:
        return self.side in ("lower", "upper")

    def scales(self, arbitrary: Sequence[str]) -> list[Element]:
        """The factor of each arbitrary gamble, at the current point."""
        return [rational(self.factors.get(name, 0)) for name in arbitrary]

    def to_json(self, arbitrary: Sequence[str]) -> Json:
        factors = [text(self.factors.get(name, 0)) for name in arbitrary]  # type: ignore[arg-type]
        given = {} if self.given is None else {"given": self.given.to_json()}
        return {"side": self.side, "gamble": self.known.to_json(), "factors": factors, **given}


class Copy(NamedTuple):
    """A copy of the space, with the values on it of each arbitrary gamble, and perhaps a measure."""

    gambles: list[list[Element]]
    masses: dict[int, Element] | None

    def to_json(self) -> Json:
        masses = {} if self.masses is None else {"masses": sparse_json(self.masses)}  # type: ignore[arg-type]
        return {"gambles": [list(map(text, gamble)) for gamble in self.gambles], **masses}  # type: ignore[arg-type]


class Claim:
    """A ``statement`` in some ``unknowns``, which hold the ``arbitrary`` gambles of those names."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.unknowns = [leaf for leaf in statement.leaves if isinstance(leaf, Unknown)]
        self.places: dict[Leaf, int] = {unknown: place for place, unknown in enumerate(self.unknowns)}
        self.arbitrary = sorted({name for unknown in self.unknowns for name in unknown.factors})

    def candidates(self, copy: Copy) -> list[list[Element]] | None:
        """For each unknown, the numbers that a copy offers. None if its measure misses a condition."""
        found: list[list[Element]] = []
        for unknown in self.unknowns:
            known, scales = unknown.known.vector, unknown.scales(self.arbitrary)
            outcomes = list(copy.masses or ()) if unknown.is_prevision else range(len(known))
            inside = [x for x in outcomes if unknown.given is None or unknown.given.vector.numerators[x]]
            payoffs = [known[x] + sum(c * gamble[x] for c, gamble in zip(scales, copy.gambles)) for x in inside]
            if unknown.is_prevision and copy.masses is not None:
                masses = [copy.masses[x] for x in inside]
                if not (chance := sum(masses, Fraction(0))) > 0:
                    return None
                payoffs = [sum((mass * payoff for mass, payoff in zip(masses, payoffs)), Fraction(0)) / chance]
            found.append(payoffs)
        return found

    def values(self, offers: Sequence[list[list[Element]]]) -> list[Element]:
        """The unknowns in the lower envelope, from the candidates of each copy."""
        extremes = (min if unknown.sign > 0 else max for unknown in self.unknowns)
        return [extreme(x for offer in offers for x in offer[place]) for place, extreme in enumerate(extremes)]

    def is_false_at(self, values: Sequence[Element]) -> bool:
        """Whether the statement is defined and false, with these values and at the current point."""
        point = workspace()
        trial = Workspace(point.names, point.values)
        trial.answers.update(zip(self.unknowns, values))
        try:
            return not trial.evaluate(self.statement.term)
        except InputError:
            return False
