"""The predictions of the imprecise Dirichlet model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import add
from typing import cast

from exact.core.answers import Bounds, Evidence, Later, Value, Verdict
from exact.core.arguments import require_no_sample
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import Desirability, Query, Side, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, ScalarLike, require, scalar
from exact.core.parameters.holders import formulas_in, varies
from exact.core.parameters.whole import is_varying_count
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import Table, label
from exact.core.updated import UpdatedModel
from exact.core.variables.counts import Counts, CountsLike, listed_counts, observation, read_counts
from exact.core.variables.gambles import VariableGamble
from exact.core.variables.numbered import Variables
from exact.errors import LimitError, UndecidedError
from exact.models.credal.polytope import Polytope
from exact.models.credal.sets import CredalSet, built
from exact.models.credal.shapes import Hull
from exact.models.desirability.frames import Frame
from exact.models.exchangeability import polya
from exact.models.exchangeability.extension import ExchangeableFamily
from exact.models.exchangeability.sized import LaterDraws, NextDraw
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import rational, shorten, text
from exact.numbers.rings import stand_in

_MAX_LISTED = 3000  # outcomes, each of which has a corner with a mass for all


@dataclass(frozen=True, repr=False, init=False)
class ImpreciseDirichlet(UncertaintyModel[Value | Bounds]):
    """The envelope of all Dirichlet priors of total ``strength`` s, as a prediction of the next variables.

    After ``n`` observations with counts ``m``, the lower prevision of ``f`` is
    ``(sum m[z] f(z) + s min f) / (n + s)``, as if ``s`` more observations were all the worst outcome.

    A gamble on ``space**r`` is about the next ``r`` draws. Its prevision has the ``shares`` of the strength that attain
    it, and is ``Bounds`` if those are irrational. A count may be a formula in whole-number parameters.

    >>> from exact import ImpreciseDirichlet, Space
    >>> bag = Space(["red", "green", "blue"])
    >>> model = ImpreciseDirichlet(bag, 2).observe(counts={"red": 1, "green": 2, "blue": 3})
    >>> print(model.lower(bag.event(["red"])), model.upper(bag.event(["red"])))
    1/8 3/8
    >>> print(model.upper((bag**2).event([("red", "red")])))
    1/6
    """

    _kind = "the imprecise Dirichlet model"
    space: Space
    strength: Fraction
    counts: Counts
    """How often each outcome has been observed."""

    def __init__(self, space: Space, strength: ScalarLike, counts: CountsLike | None = None) -> None:
        object.__setattr__(self, "space", Variables(space).space)
        object.__setattr__(self, "strength", scalar(strength))
        if not is_varying_count(self.strength):  # else each statement about the model must show it
            require(self.strength > 0, lambda: f"the strength must be positive, not {shorten(label(self.strength))}")
        object.__setattr__(self, "counts", _counts(space, {} if counts is None else counts))
        object.__setattr__(self, "formulas", None if self._counts_vary else next(formulas_in(self.strength), None))

    @property
    def _counts_vary(self) -> bool:
        return any(isinstance(count, Formula) for count in self.counts)

    def observe(
        self, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None
    ) -> ImpreciseDirichlet:
        """The model after a further sample, or its counts."""
        if sample is None and counts is not None:
            seen = _counts(self.space, counts)
        else:
            seen = observation(self.space, sample, counts)
        return ImpreciseDirichlet(self.space, self.strength, list(map(add, self.counts, seen)))

    def credal_set(self) -> CredalSet:
        """The predictions of the next variable: the hull of the frequencies with the strength added to one count."""
        if self._counts_vary:
            raise UndecidedError("with a parameter in its counts, the Dirichlet model has previsions only")
        return built(self.space, _predictions, self)

    def given(self, event: EventLike, *, rule: str = "natural") -> CredalSet | UpdatedModel:
        """The credal set of the next variable given an event about it, or the model given one about several draws.

        To learn from a sample, use ``observe``.
        """
        require_no_sample(self.space, event)
        if self._is_of_draws(event):
            return UpdatedModel.of(self, event, rule)
        return self.credal_set().given(event, rule=rule)

    def _is_of_draws(self, values: object) -> bool:
        return isinstance(values, VariableGamble) or (isinstance(values, Gamble) and values.space != self.space)

    def _family(self, *asked: object) -> ExchangeableFamily:
        """The next draws, under the name that the gamble has for them."""
        names = (variable.name for each in asked if isinstance(each, VariableGamble) for variable in each.variables)
        return ExchangeableFamily.of(Variables(self.space, None, next(names, "X")), ())

    def _gamble(self, values: GambleLike) -> Gamble:
        return self._family(values).frame.gamble(values)

    def _argument(self, name: str, value: GambleLike) -> object:
        return self._option(value) if name == "gamble" else super()._argument(name, value)

    def _condition(self, given: EventLike) -> Event | None:
        require_no_sample(self.space, given)
        return self._family(given).frame.condition(given) if self._is_of_draws(given) else super()._condition(given)

    def _credal_gamble(self, values: GambleLike) -> Gamble | None:
        return None if self._is_of_draws(values) else self.space.gamble(values)

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> Verdict:
        if self._counts_vary:
            raise UndecidedError("with a parameter in its counts, the Dirichlet model has previsions only")
        verdict = self._by_lower_prevision(quality, read := self._option(gamble))
        if verdict.status != "undecided" or self._is_of_draws(read):
            return verdict
        return self.credal_set()._desirability(quality, read)

    def _extremes(self, gamble: GambleLike) -> tuple[Fraction, Fraction]:
        payoffs = self._option(gamble)
        return payoffs.min(), payoffs.max()

    def _doubtful_events(self, *gambles: Gamble) -> dict[tuple[int, ...], Event]:
        if not all(map(self._is_of_draws, gambles)):
            raise UndecidedError("the next draw is for the credal set to decide")
        family = self._family(*gambles)
        draw = family.group.variables[family.least(*gambles) + 1]
        return {(place,): draw[self.space.outcome(place)] for place, count in enumerate(self.counts) if not count}

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value | Bounds]:
        """The rules agree: if a prior gives the condition probability zero, its counts are 0 and both are vacuous."""
        require_no_sample(self.space, query.given)
        return cast("list[Value | Bounds]", [self._any_prevision(gamble, query) for gamble in gambles])

    def _any_prevision(self, values: GambleLike, query: Query) -> Value | Bounds | Formula:
        """A formula, if the counts or the strength depend on a whole-number parameter, or several draws on any."""
        urn = [self.strength, *self.counts]
        ranges = self.strength.parameters if isinstance(self.strength, Formula) else None
        is_whole = self._counts_vary or is_varying_count(self.strength) or bool(ranges and ranges.whole)
        if self._is_of_draws(values) or self._is_of_draws(query.given):
            family = self._family(values, query.given)
            gamble, given = family.frame.gamble(values), family.frame.condition(query.given)
            solve = partial(polya.prevision, family, side=query.side, gamble=gamble)
            if not self._counts_vary and (current_point() or not is_whole):
                return solve(list(map(rational, urn)), given=given, width=query.width)
            if given is not None or current_point() or varies(gamble):
                raise UndecidedError("with a whole parameter, several draws take no condition, and no other parameter")
            return LaterDraws(family, query.side, gamble, solve)(*urn)
        if varies(values) and not self._counts_vary:
            return self._prevision(query.side, values, query.given)
        if self._counts_vary or (is_whole and not current_point()):
            if current_point() or varies(values):
                raise UndecidedError("with a parameter in its counts, the Dirichlet model takes none in a gamble")
            return NextDraw(query.side, self.space.gamble(values), Frame(self.space).condition(query.given))(*urn)
        return self._prevision(query.side, values, query.given)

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


def _counts(space: Space, counts: CountsLike) -> Counts:
    """Whole numbers, or formulas in whole-number parameters."""
    entries = listed_counts(space, counts)
    numbers = read_counts(space, [0 if is_varying_count(entry) else entry for entry in entries])
    return tuple(stand_in(entry, int) if is_varying_count(entry) else number for entry, number in zip(entries, numbers))


def _predictions(model: ImpreciseDirichlet) -> Polytope:
    if len(model.space) > _MAX_LISTED:
        raise LimitError(f"the credal set of a Dirichlet model is listed for at most {_MAX_LISTED:,} outcomes")
    corners = [model._corner(place).vector for place in range(len(model.space))]
    return Polytope(model.space, Hull(corners), lambda: {"type": "dirichlet", **model._to_json()})
