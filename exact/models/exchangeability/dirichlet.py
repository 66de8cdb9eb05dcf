"""The predictions of the imprecise Dirichlet model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import add

from exact.core.answers import Evidence, Later, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.interface import Desirability, Query, Side, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import require, scalar
from exact.core.parameters.questions import formulas_in
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import Table, label
from exact.core.variables.counts import Counts, CountsLike, observation, read_counts
from exact.core.variables.numbered import Variables
from exact.errors import LimitError
from exact.models.credal.polytope import Polytope
from exact.models.credal.sets import CredalSet, built
from exact.models.credal.shapes import Hull
from exact.models.desirability.frames import Frame
from exact.numbers.rationals import Number, rational, shorten, text

_MAX_LISTED = 3000  # outcomes, each of which has a corner with a mass for all


@dataclass(frozen=True, repr=False, init=False)
class ImpreciseDirichlet(UncertaintyModel[Value]):
    """The envelope of all Dirichlet priors of total ``strength`` s, as a prediction of the next variable.

    After ``n`` observations with counts ``m``, the lower prevision of ``f`` is
    ``(sum m[z] f(z) + s min f) / (n + s)``, as if ``s`` more observations were all the worst outcome.

    >>> from exact import ImpreciseDirichlet, Space
    >>> bag = Space(["red", "green", "blue"])
    >>> model = ImpreciseDirichlet(bag, 2).observe(counts={"red": 1, "green": 2, "blue": 3})
    >>> print(model.lower(bag.event(["red"])), model.upper(bag.event(["red"])))
    1/8 3/8
    """

    _kind, _takes_parameters = "the imprecise Dirichlet model", True
    space: Space
    strength: Fraction
    counts: Counts

    def __init__(self, space: Space, strength: Number, counts: CountsLike | None = None) -> None:
        object.__setattr__(self, "space", Variables(space).space)
        object.__setattr__(self, "strength", scalar(strength))
        require(self.strength > 0, lambda: f"the strength must be positive, not {shorten(label(self.strength))}")
        object.__setattr__(self, "formulas", next(formulas_in(self.strength), None))
        object.__setattr__(self, "counts", read_counts(space, {} if counts is None else counts))

    def observe(
        self, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None
    ) -> ImpreciseDirichlet:
        """The model after a further sample, or its counts."""
        seen = observation(self.space, sample, counts)
        return ImpreciseDirichlet(self.space, self.strength, list(map(add, self.counts, seen)))

    def credal_set(self) -> CredalSet:
        """The predictions of the next variable: the hull of the frequencies with the strength added to one count."""
        return built(self.space, _predictions, self)

    def given(self, event: EventLike, *, rule: str = "natural") -> CredalSet:
        """The credal set of the next variable, given an event about it. To learn from a sample, use ``observe``."""
        return self.credal_set().given(event, rule=rule)

    def _credal_gamble(self, values: GambleLike) -> Gamble:
        return self.space.gamble(values)

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> Verdict:
        read = self.space.gamble(gamble)
        verdict = super()._desirability(quality, read)
        return self.credal_set()._desirability(quality, read) if verdict.status == "undecided" else verdict

    def _extremes(self, gamble: GambleLike) -> tuple[Fraction, Fraction]:
        payoffs = self.space.gamble(gamble)
        return payoffs.min(), payoffs.max()

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value]:
        """The rules agree: if a prior gives the condition probability zero, its counts are 0 and both are vacuous."""
        return [self._prevision(query.side, gamble, query.given) for gamble in gambles]

    def _prevision(self, side: Side, values: GambleLike, given: EventLike | None) -> Value:
        gamble, condition = self.space.gamble(values), Frame(self.space).condition(given)
        inside = range(len(self.space)) if condition is None else condition.vector.support()
        payoffs, strength = gamble.vector.numerators, rational(self.strength)
        extreme = (min if side == "lower" else max)(inside, key=payoffs.__getitem__)
        gain = sum(self.counts[place] * payoffs[place] for place in inside) + strength * payoffs[extreme]
        weight = sum(self.counts[place] for place in inside) + strength
        value = gain / weight / gamble.vector.denominator

        def certify() -> Certificate:
            problem = {"kind": f"exchangeability.dirichlet_{side}", **self._to_json()}
            query = {"gamble": gamble.to_json()} | ({} if condition is None else {"given": condition.to_json()})
            return Certificate(problem | query, text(value), {})

        def reason() -> str:
            prior = self._corner(extreme)
            added = f"adding {text(self.strength)} to the count of {label(self.space.outcome(extreme))} gives {prior}"
            return added if condition is None else f"{added}, conditioned on {condition}"

        return Value(value, Evidence(certify, reason, measure=Later(lambda: self._corner(extreme))))

    def _corner(self, place: int) -> Measure:
        """The prediction if the whole strength goes to one outcome."""
        weights = dict(enumerate(map(Fraction, self.counts)))
        weights[place] += rational(self.strength)
        return Measure.from_sparse(self.space, weights)

    def _to_json(self) -> Json:
        return {"space": self.space.to_json(), "strength": text(self.strength), "counts": list(map(text, self.counts))}

    def _table(self) -> Table:
        title = f"Imprecise Dirichlet model of strength {label(self.strength)}"
        return Table.abridged(title, ["outcome", "count"], zip(self.space, self.counts), self.space.size)


def _predictions(model: ImpreciseDirichlet) -> Polytope:
    if len(model.space) > _MAX_LISTED:
        raise LimitError(f"the credal set of a Dirichlet model is listed for at most {_MAX_LISTED:,} outcomes")
    corners = [model._corner(place).vector for place in range(len(model.space))]
    return Polytope(model.space, Hull(corners), lambda: {"type": "dirichlet", **model._to_json()})
