"""The predictions of the imprecise Dirichlet model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import add

from exact.core.answers import Evidence, Value
from exact.core.arguments import positive
from exact.core.certificates import Certificate
from exact.core.interface import Query, UncertaintyModel
from exact.core.measures import Measure
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import Table, label
from exact.core.variables.counts import Counts, CountsLike, observation, read_counts
from exact.core.variables.numbered import Variables
from exact.models.credal.sets import CredalSet
from exact.models.desirability.frames import Frame
from exact.numbers.rationals import Number, text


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

    _kind = "the imprecise Dirichlet model"
    space: Space
    strength: Fraction
    counts: Counts

    def __init__(self, space: Space, strength: Number, counts: CountsLike | None = None) -> None:
        object.__setattr__(self, "space", Variables(space).space)
        object.__setattr__(self, "strength", positive(strength, "the strength"))
        object.__setattr__(self, "counts", read_counts(space, {} if counts is None else counts))

    def observe(
        self, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None
    ) -> ImpreciseDirichlet:
        """The model after a further sample, or its counts."""
        seen = observation(self.space, sample, counts)
        return ImpreciseDirichlet(self.space, self.strength, list(map(add, self.counts, seen)))

    def credal_set(self) -> CredalSet:
        """The predictions of the next variable: the hull of the frequencies with the strength added to one count."""
        counts = dict(enumerate(map(Fraction, self.counts)))
        corners = (counts | {place: count + self.strength} for place, count in counts.items())
        return CredalSet.from_points(self.space, [Measure.proportional(self.space, corner) for corner in corners])

    def given(self, event: EventLike, *, rule: str = "natural") -> CredalSet:
        """The credal set of the next variable, given an event about it. To learn from a sample, use ``observe``."""
        return self.credal_set().given(event, rule=rule)

    def _extremes(self, gamble: GambleLike) -> tuple[Fraction, Fraction]:
        payoffs = self.space.gamble(gamble)
        return payoffs.min(), payoffs.max()

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value]:
        """The rules agree: if a prior gives the condition probability zero, its counts are 0 and both are vacuous."""
        return [self._prevision(query.side, gamble, query.given) for gamble in gambles]

    def _prevision(self, side: str, values: GambleLike, given: EventLike | None) -> Value:
        gamble, condition = self.space.gamble(values), Frame(self.space).condition(given)
        inside = range(len(self.space)) if condition is None else condition.vector.support()
        extreme = (min if side == "lower" else max)(inside, key=gamble.vector.numerators.__getitem__)
        weights = {place: Fraction(self.counts[place]) for place in inside}
        weights[extreme] += self.strength
        measure = Measure.proportional(self.space, weights)
        value = measure.expectation(gamble)

        def certify() -> Certificate:
            problem = {"kind": f"exchangeability.dirichlet_{side}", "space": self.space.to_json()}
            model = {"strength": text(self.strength), "counts": list(map(text, self.counts))}
            query = {"gamble": gamble.to_json()} | ({} if condition is None else {"given": condition.to_json()})
            return Certificate(problem | model | query, text(value), {})

        def reason() -> str:
            return f"adding {text(self.strength)} to the count of {label(self.space.outcome(extreme))} gives {measure}"

        return Value(value, Evidence(certify, reason, measure=measure))

    def _table(self) -> Table:
        title = f"Imprecise Dirichlet model of strength {text(self.strength)}"
        return Table.abridged(title, ["outcome", "count"], zip(self.space, self.counts), self.space.size)
