"""Choosing among options, with the reason for each one that is rejected."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from exact.core.answers import Evidence, Listing
from exact.core.arguments import proportion
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.spaces import GambleLike
from exact.core.tables import Table, Tabular, label
from exact.errors import InputError
from exact.models.credal.sets import CredalSet
from exact.models.credal.subjects import Beliefs
from exact.models.desirability.explanations import paragraphs
from exact.models.desirability.model import Model
from exact.numbers.rationals import Number, text

Options: TypeAlias = Mapping[Any, GambleLike] | Iterable[GambleLike]

_SHOWN = 4


@dataclass(frozen=True, repr=False)
class Rejection(Tabular):
    """Why an option is not chosen: those in ``by``, mixed in these shares, beat it by at least ``margin``.

    >>> from exact import Model, Space, maximal
    >>> rejection = maximal(Model(Space("ab"), []), {"low": [0, 1], "high": [2, 2]}).rejected["low"]
    >>> print(*rejection.by, rejection.margin, "|", rejection)
    high 1 | high is better: the lower prevision of the difference is 1
    """

    shares: tuple[tuple[Hashable, Fraction], ...]
    margin: Fraction
    reason: str

    @property
    def by(self) -> dict[Hashable, Fraction]:
        """The names of the better options, with their shares."""
        return dict(self.shares)

    def _table(self) -> Table:
        return Table(self.reason)


class Decision(Beliefs):
    """Named options, with their payoffs ``vectors`` on the outcomes of a credal set."""

    def __init__(self, beliefs: Model | CredalSet, options: Options) -> None:
        super().__init__(beliefs)
        if isinstance(options, Gamble | str) or not isinstance(options, Iterable):
            raise InputError("give the options as a dict from names to gambles, or as a list of gambles")
        named = dict(options if isinstance(options, Mapping) else enumerate(options))
        if not named:
            raise InputError("a decision needs at least one option")
        if len(set(map(label, named))) < len(named):
            raise InputError("two options have names that print alike")
        self.names, self.gambles = list(named), [self._option(*item) for item in named.items()]
        self.vectors = list(map(self.payoffs, self.gambles))

    def _option(self, name: Hashable, values: GambleLike) -> Gamble:
        try:
            return self.gamble(values)
        except InputError as error:
            raise type(error)(f"option {label(name)}: {error}") from None

    def name(self, place: int) -> str:
        name = self.names[place]
        return f"option {name}" if type(name) is int else label(name)

    def beaten(self, by: int, margin: Fraction, reason: str) -> Rejection:
        return Rejection(((self.names[by], Fraction(1)),), margin, reason)

    def choice(
        self,
        criterion: str,
        rejected: dict[int, Rejection],
        proof: Callable[[], Json],
        explain: Callable[[], str],
        query: Json | None = None,
        **details: Any,
    ) -> Listing[Any]:
        """The names of the options that are not rejected, in the order given."""
        kept = [place for place in range(len(self.names)) if place not in rejected]
        rejected = dict(sorted(rejected.items()))

        def certify() -> Certificate:
            options = [{"name": label(name), "gamble": self.state(g)} for name, g in zip(self.names, self.gambles)]
            statement, derivation = self.stated_with_proof()
            problem = {"kind": f"decisions.{criterion}", **statement, "options": options, **(query or {})}
            return Certificate(problem, [label(self.names[place]) for place in kept], derivation | proof())

        def lines() -> list[str]:
            return [f"not {self.name(place)}, since {why}" for place, why in rejected.items()]

        def reason() -> str:
            more = [f"{len(rejected) - _SHOWN} more are rejected"] * (len(rejected) > _SHOWN)
            return "; ".join(lines()[:_SHOWN] + more) or "no option is rejected"

        def argument() -> str:
            chosen = f"Chosen: {', '.join(map(self.name, kept))}."
            return paragraphs(chosen, *(f"N{line[1:]}." for line in lines()), explain())

        why_not = {self.names[place]: why for place, why in rejected.items()}
        evidence = Evidence(certify, reason, argument, rejected=why_not, **details)
        return Listing([self.names[place] for place in kept], evidence, "Chosen options")


class _Intervals:
    """The lower and upper previsions of the options, as far as a criterion needs them."""

    def __init__(self, decision: Decision, sides: Iterable[str]) -> None:
        self.decision = decision
        self.found = {s: decision.shape.minima([v if s == "lower" else -v for v in decision.vectors]) for s in sides}
        self.values = {s: [v if s == "lower" else -v for v in found.values] for s, found in self.found.items()}

    def proof(self) -> Json:
        places = range(len(self.decision.names))
        return {side: [found.proof(place).to_json() for place in places] for side, found in self.found.items()}

    def explain(self) -> str:
        rows = [[self.decision.name(place), *row] for place, row in enumerate(zip(*self.values.values()))]
        return Table("The previsions of the options:", ["option", *self.values], rows).text()


def _best(criterion: str, decision: Decision, shares: dict[str, Fraction], what: str, query: Json) -> Listing[Any]:
    """The options with the greatest mixture of their lower and upper previsions."""
    intervals = _Intervals(decision, [side for side, share in shares.items() if share])
    rows = zip(*([shares[side] * value for value in values] for side, values in intervals.values.items()))
    scores = [sum(row, Fraction(0)) for row in rows]
    top = max(scores)
    best = scores.index(top)
    rejected = {
        place: decision.beaten(
            best, top - score, f"its {what} is {text(score)}, and {decision.name(best)} has {text(top)}"
        )
        for place, score in enumerate(scores)
        if score < top
    }
    values = dict(zip(decision.names, scores))
    return decision.choice(criterion, rejected, intervals.proof, intervals.explain, query, values=values)


def gamma_maximin(beliefs: Model | CredalSet, options: Options) -> Listing[Any]:
    """The options with the greatest lower prevision.

    ``options`` is a dict from names to gambles, or a list, whose options are named by position from 0.
    The answer lists names. Its ``rejected`` has a ``Rejection`` for each other option, and ``values`` the scores.

    >>> from exact import Model, Space, gamma_maximin
    >>> choice = gamma_maximin(Model(Space("ab"), []), {"bet": [3, 0], "cash": [1, 1]})
    >>> print(*choice, "|", choice.rejected["bet"])
    cash | its lower prevision is 0, and cash has 1
    """
    return _best("gamma_maximin", Decision(beliefs, options), {"lower": Fraction(1)}, "lower prevision", {})


def gamma_maximax(beliefs: Model | CredalSet, options: Options) -> Listing[Any]:
    """The options with the greatest upper prevision.

    >>> from exact import Model, Space, gamma_maximax
    >>> list(gamma_maximax(Model(Space("ab"), []), {"bet": [3, 0], "cash": [1, 1]}))
    ['bet']
    """
    return _best("gamma_maximax", Decision(beliefs, options), {"upper": Fraction(1)}, "upper prevision", {})


def hurwicz(beliefs: Model | CredalSet, options: Options, *, optimism: Number) -> Listing[Any]:
    """The options with the greatest ``optimism * upper + (1 - optimism) * lower`` prevision.

    >>> from exact import Model, Space, hurwicz
    >>> list(hurwicz(Model(Space("ab"), []), {"bet": [3, 0], "cash": [1, 1]}, optimism="1/3"))
    ['bet', 'cash']
    """
    share = proportion(optimism, "optimism")
    shares = {"lower": 1 - share, "upper": share}
    return _best("hurwicz", Decision(beliefs, options), shares, "Hurwicz value", {"optimism": text(share)})


def interval_dominance(beliefs: Model | CredalSet, options: Options) -> Listing[Any]:
    """The options whose upper prevision is not below the lower prevision of another.

    >>> from exact import Model, Space, interval_dominance
    >>> list(interval_dominance(Model(Space("ab"), []), [[3, 2], [2, 0], [1, 0]]))
    [0, 1]
    """
    decision = Decision(beliefs, options)
    intervals = _Intervals(decision, ["lower", "upper"])
    floor = max(intervals.values["lower"])
    best = intervals.values["lower"].index(floor)
    ending = f"is below the lower prevision {text(floor)} of {decision.name(best)}"
    rejected = {
        place: decision.beaten(best, floor - upper, f"its upper prevision {text(upper)} {ending}")
        for place, upper in enumerate(intervals.values["upper"])
        if upper < floor
    }
    return decision.choice("interval_dominance", rejected, intervals.proof, intervals.explain)
