"""Previsions about exchangeable variables whose number, or whose observed counts, are parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod

from exact.core.answers import Bounds, Value
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import Query, Side
from exact.core.parameters.formulas import Formula, formula, total
from exact.core.parameters.whole import SizedQuestion
from exact.core.spaces import Space
from exact.core.tables import label
from exact.core.variables.counts import Counts, count_vectors
from exact.errors import InputError, LimitError
from exact.models.desirability.model import Model
from exact.models.exchangeability.extension import BUDGET, ExchangeableFamily, is_extendable
from exact.models.exchangeability.polynomials import Averages, ways_to_draw
from exact.numbers.rationals import text, whole
from exact.numbers.rings import FieldElement, InRing, stand_in
from exact.solver.simplices import Shares

MAX_DRAWS = 40  # the last variable that a question or an assessment names


def _counts_text(space: Space, counts: Sequence[str]) -> str:
    return "{" + ", ".join(f"{label(outcome)}: {count}" for outcome, count in zip(space, counts)) + "}"


class NextDraw(SizedQuestion):
    """In the imprecise Dirichlet model. The arguments are the strength and the counts."""

    def __init__(self, side: Side, gamble: Gamble, given: Event | None) -> None:
        self.side, self.gamble, self.given = side, gamble, given

    def words(self, arguments: Sequence[str]) -> str:
        asked = " | ".join(str(each) for each in (self.gamble, self.given) if each is not None)
        return f"dirichlet({arguments[0]}, {_counts_text(self.gamble.space, arguments[1:])}).{self.side}({asked})"

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        return list(arguments[1:])

    def positive(self, arguments: Sequence[Formula]) -> list[Formula]:
        return [arguments[0]]

    def closed_form(self, arguments: Sequence[Formula]) -> Formula:
        (strength, *counts), payoffs = arguments, list(self.gamble.vector)
        inside = range(len(payoffs)) if self.given is None else self.given.vector.support()
        extreme = (min if self.side == "lower" else max)(payoffs[place] for place in inside)
        gain = sum((counts[place] * payoffs[place] for place in inside), strength * extreme)
        return gain / sum((counts[place] for place in inside), strength)

    def to_json(self) -> Json:
        stated = {"kind": "next", "side": self.side, "space": self.gamble.space.to_json()}
        given = {} if self.given is None else {"given": self.given.to_json()}
        return stated | {"gamble": self.gamble.to_json()} | given


class Draws(SizedQuestion):
    """A prevision that is an extreme over some urns. Each draw adds ``change`` to the amount of what was drawn.

    The first argument is what the shares of a point add up to. The checker's ``induction/questions.py`` has the theory.
    """

    change: int
    kind: str

    def __init__(self, family: ExchangeableFamily, side: Side, gamble: Gamble, given: Event | None = None) -> None:
        self.family, self.side, self.gamble, self.given = family, side, gamble, given
        self.sign, self.size = 1 if side == "lower" else -1, family.least(gamble, given)
        if self.size > MAX_DRAWS:
            raise LimitError(
                f"with a parameter, a question and its assessments may name the first {MAX_DRAWS} variables"
            )
        self._averages = Averages.of(family, self.size, gamble, given)
        self.bets = self._averages.bets
        self._answers: dict[Shares, Value] = {}

    def _urn(self, arguments: Sequence[InRing], point: Sequence[InRing]) -> tuple[Sequence[InRing], InRing]:
        """The amounts, and their sum."""
        raise NotImplementedError

    def _ordinary(self, arguments: Sequence[Fraction]) -> Value | Bounds:
        raise NotImplementedError

    def best_shares(self) -> list[Shares]:
        """Frequencies near which the prevision is likely to be attained."""
        raise NotImplementedError

    def expectations(self, arguments: Sequence[FieldElement], point: Sequence[FieldElement]) -> list[Fraction]:
        """Of the gamble times the sign of the side, of its condition and of each bet, in any kind of numbers."""
        amounts, in_all = self._urn(stand_in(arguments), stand_in(point))
        ways = [ways_to_draw(amounts, counts, self.change) for counts in self._averages.counts]
        orders = prod((in_all + self.change * earlier for earlier in range(self.size)), start=Fraction(1))

        def expected(table: Sequence[Fraction]) -> Fraction:
            return sum((way * value for way, value in zip(ways, table) if value), Fraction(0)) / orders

        gain = expected([self.sign * value for value in self._averages.gain])
        return [gain, Fraction(1) if self.given is None else expected(self._averages.weight), *map(expected, self.bets)]

    def at(self, arguments: Sequence[Fraction]) -> Fraction:
        if (key := tuple(arguments)) not in self._answers:
            if not isinstance(answer := self._ordinary(key), Value):
                raise LimitError(f"{self.words(list(map(text, key)))} is known only between bounds")
            self._answers[key] = answer
        return self._answers[key]

    def to_json(self) -> Json:
        shortest = self.family.finite(self.size)
        stated = {
            "model": self.family.problem("", shortest)["model"],
            **shortest.subject.query(self.gamble, self.given),
        }
        return {"kind": self.kind, "side": self.side, "size": self.size, **stated}

    def proof(self, points: Sequence[Sequence[Fraction]], *, in_general: bool) -> Json:
        certificates = (self._answers[tuple(point)].certificate for point in points)
        pairs = zip(points, certificates)
        return {"answers": [{"at": list(map(text, at)), "answer": x.answer, "proof": x.proof} for at, x in pairs]}


class OfLength(Draws):
    """The argument is the number of exchangeable variables. ``endless`` may give the prevision if they never end."""

    change, kind = -1, "length"

    def __init__(
        self,
        family: ExchangeableFamily,
        side: Side,
        gamble: Gamble,
        given: Event | None,
        endless: Callable[[], Bounds] | None,
    ) -> None:
        super().__init__(family, side, gamble, given)
        self.endless = endless

    def words(self, arguments: Sequence[str]) -> str:
        asked = " | ".join(str(each) for each in (self.gamble, self.given) if each is not None)
        return f"{self.side}({asked}) for {arguments[0]} variables"

    def _urn(self, arguments: Sequence[InRing], point: Sequence[InRing]) -> tuple[Sequence[InRing], InRing]:
        return point, arguments[0]

    def _of_length(self, number: Fraction) -> Model:
        length = whole(number, "the number of variables", least=1)
        if length < self.size:
            raise InputError(f"there is no {label(self.family.group.name)}[{self.size}] among {length} variables")
        if count_vectors(length, len(self.family.group.base)) > BUDGET:
            raise LimitError(f"there are more than {BUDGET:,} count vectors")
        return self.family.finite(length)

    def _ordinary(self, arguments: Sequence[Fraction]) -> Value:
        return self._of_length(arguments[0])._previsions([self.gamble], Query(self.side, self.given))[0]

    def best_urns(self, arguments: Sequence[Fraction]) -> list[Counts]:
        """Those in the mixture that attains the prevision at one length."""
        measure = getattr(self.at(arguments), "measure", None)
        return [measure.space.outcome(place) for place in measure.vector.support()] if measure else []

    def cost(self, arguments: Sequence[Fraction]) -> int:
        return 300 + count_vectors(int(arguments[0]), len(self.family.group.base))

    @cached_property
    def _consistency(self) -> Json | None:
        verdict = is_extendable(self.family, None, BUDGET // 10)
        return verdict.certificate.proof if verdict.status == "holds" else None

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        if self.bets and self._consistency is None:
            raise LimitError("the assessments are not shown to be consistent at every length")
        return [arguments[0] - self.size]

    @cached_property
    def _best(self) -> list[Shares]:
        if self.endless is None:
            return []
        mixture = self.endless().mixture
        return [mixture.space.outcome(place) for place in mixture.vector.support()]

    def best_shares(self) -> list[Shares]:
        return self._best

    def proof(self, points: Sequence[Sequence[Fraction]], *, in_general: bool) -> Json:
        needed = {"consistent": self._consistency} if in_general and self.bets and self._consistency else {}
        return super().proof(points, in_general=in_general) | needed


class FromUrn(SizedQuestion):
    """MuHy of a gamble on the first variables. The arguments are the counts of the urn."""

    def __init__(self, family: ExchangeableFamily, gamble: Gamble) -> None:
        self._draws = OfLength(family, "lower", gamble, None, None)

    def words(self, arguments: Sequence[str]) -> str:
        return f"muhy({self._draws.gamble} | [{', '.join(arguments)}])"

    def at(self, arguments: Sequence[Fraction]) -> None:
        if sum(whole(count, "a count") for count in arguments) < self._draws.size:
            raise InputError("the urn holds too few for the draws")

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        return [*arguments, total(arguments) - self._draws.size]

    def closed_form(self, arguments: Sequence[Formula]) -> Formula:
        return formula(self._draws.expectations([total(arguments)], arguments)[0])

    def to_json(self) -> Json:
        return {key: value for key, value in self._draws.to_json().items() if key != "side"} | {"kind": "urn"}


class LaterDraws(Draws):
    """In the imprecise Dirichlet model. The arguments are the strength and the counts, which ``solve`` takes too."""

    change, kind = 1, "draws"

    def __init__(
        self,
        family: ExchangeableFamily,
        side: Side,
        gamble: Gamble,
        solve: Callable[[Sequence[Fraction]], Value | Bounds],
    ) -> None:
        super().__init__(family, side, gamble)
        self._solve = solve

    def words(self, arguments: Sequence[str]) -> str:
        counts = _counts_text(self.family.group.base, arguments[1:])
        return f"dirichlet({arguments[0]}, {counts}).{self.side}({self.gamble})"

    def _urn(self, arguments: Sequence[InRing], point: Sequence[InRing]) -> tuple[Sequence[InRing], InRing]:
        return [seen + share for seen, share in zip(arguments[1:], point)], sum(arguments[1:], arguments[0])

    def _ordinary(self, arguments: Sequence[Fraction]) -> Value | Bounds:
        return self._solve(arguments)

    def cost(self, arguments: Sequence[Fraction]) -> int:
        return 300

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        return list(arguments[1:])

    def positive(self, arguments: Sequence[Formula]) -> list[Formula]:
        return [arguments[0]]

    def best_shares(self) -> list[Shares]:
        return [tuple(self._solve([Fraction(2), *[Fraction(3)] * len(self.family.group.base)]).shares)]
