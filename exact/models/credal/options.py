"""Options before a model, and the answer that names the chosen ones.

Options that are gambles on a credal set are solved together, as one program. Others, such as gambles on several
steps of a data model, are compared through the previsions that the model gives.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from operator import neg
from typing import NoReturn, TypeAlias, TypeVar

from exact.core.answers import Bounds, Ends, Evidence, Listing, Value, Verdict, ends
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.interface import AnyModel, Query, Side, require_model
from exact.core.labelled import Keyed, by_name
from exact.core.parts import as_part, stated_once
from exact.core.spaces import GambleLike
from exact.core.tables import Table, Tabular, label, listed
from exact.errors import InputError, LimitError
from exact.models.credal.beliefs import Beliefs, tabulated
from exact.models.credal.shapes import Minima
from exact.models.desirability.explanations import paragraphs
from exact.numbers.rationals import text

Options: TypeAlias = Keyed[GambleLike] | Iterable[GambleLike]
Read = TypeVar("Read")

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
    """The name of each better option, with its share in the mixture."""
    margin: Fraction
    reason: str
    """The same in words."""

    @property
    def by(self) -> dict[Hashable, Fraction]:
        """The names of the better options, with their shares."""
        return dict(self.shares)

    def _table(self) -> Table:
        return Table(self.reason)


class Choice(Listing[Hashable]):
    """The names of the chosen options, as the user gave them."""

    def __contains__(self, name: object) -> bool:
        if isinstance(name, Gamble | list) and not any(isinstance(each, Gamble) for each in self):
            raise InputError("a choice holds the names of options, or their places in a list. Ask for a name")
        return super().__contains__(name)


class Decision:
    """Named options. Each is known by its place in the order given, never by how it prints."""

    def __init__(self, model: AnyModel, names: list[Hashable], gambles: list[Gamble]) -> None:
        self.model, self.names, self.gambles = model, names, gambles
        self.labels = list(map(label, names))
        if max(Counter(self.labels).values()) > 1:
            self.labels = [f"{written} (option {place})" for place, written in enumerate(self.labels)]

    def previsions(self, side: Side) -> list[Ends]:
        """The lower or upper prevision of each option. The certificate will hold their proofs."""
        raise NotImplementedError

    def _certificate(self, criterion: str, query: Json, answer: list[str], proof: Json) -> Certificate:
        raise NotImplementedError

    def name(self, place: int) -> str:
        """The option, as a sentence names it."""
        return f"option {self.names[place]}" if type(self.names[place]) is int else self.labels[place]

    def beaten(self, by: int, margin: Fraction, reason: str) -> Rejection:
        return Rejection(((self.names[by], Fraction(1)),), margin, reason)

    def beaten_by_mixture(self, shares: Mapping[int, Fraction], margin: Fraction) -> Rejection:
        mixture = listed((f"{text(share)} × {self.name(g)}" for g, share in shares.items()), len(shares))
        reason = f"under every measure, the mixture of {mixture} is better by at least {text(margin)}"
        return Rejection(tuple((self.names[g], share) for g, share in shares.items()), margin, reason)

    def undecided(self, first: int, second: int) -> NoReturn:
        raise LimitError(
            f"the choice is undecided, since what is known of the previsions does not rank {self.name(first)} "
            f"and {self.name(second)}"
        )

    def choice(
        self,
        criterion: str,
        rejected: dict[int, Rejection],
        explain: Callable[[], str],
        proof: Callable[[], Json] = dict,
        query: Json | None = None,
        **witnesses: object,
    ) -> Choice:
        """The names of the options that are not rejected, in the order given."""
        kept = [place for place in range(len(self.names)) if place not in rejected]
        rejected = dict(sorted(rejected.items()))

        def certify() -> Certificate:
            return self._certificate(criterion, query or {}, [self.labels[place] for place in kept], proof())

        def lines() -> list[str]:
            return [f"not {self.name(place)}, since {why}" for place, why in rejected.items()]

        def reason() -> str:
            more = [f"{len(rejected) - _SHOWN} more are rejected"] * (len(rejected) > _SHOWN)
            return "; ".join(lines()[:_SHOWN] + more) or "no option is rejected"

        def argument() -> str:
            chosen = f"Chosen: {', '.join(map(self.name, kept))}."
            return paragraphs(chosen, *(f"N{line[1:]}." for line in lines()), explain())

        why_not = {self.names[place]: why for place, why in rejected.items()}
        evidence = Evidence(certify, reason, argument, rejected=why_not, **witnesses)
        return Choice([self.names[place] for place in kept], evidence, "Chosen options")


class CredalDecision(Decision):
    """Options with their payoffs ``vectors`` on the outcomes of a credal set."""

    def __init__(self, model: AnyModel, names: list[Hashable], gambles: list[Gamble]) -> None:
        super().__init__(model, names, gambles)
        self.beliefs = Beliefs(model)
        self.subject, self.polytope, self.shape = self.beliefs.subject, self.beliefs.polytope, self.beliefs.shape
        self.vectors = list(map(self.beliefs.payoffs, gambles))
        self._minima: dict[Side, Minima] = {}

    def previsions(self, side: Side) -> list[Ends]:
        gains = self.vectors if side == "lower" else [-vector for vector in self.vectors]
        self._minima[side] = self.shape.minima(gains)
        values = self._minima[side].values
        return [(value, value) for value in (values if side == "lower" else map(neg, values))]

    def _certificate(self, criterion: str, query: Json, answer: list[str], proof: Json) -> Certificate:
        options = [{"name": name, "gamble": self.beliefs.state(g)} for name, g in zip(self.labels, self.gambles)]
        places = range(len(options))
        bounds = {side: [found.proof(place).to_json() for place in places] for side, found in self._minima.items()}
        return self.beliefs.certificate(f"decisions.{criterion}", {"options": options, **query}, answer, bounds | proof)


class PrevisionDecision(Decision):
    """Options of which only previsions can be asked."""

    def __init__(self, model: AnyModel, names: list[Hashable], gambles: list[Gamble]) -> None:
        super().__init__(model, names, gambles)
        self._previsions: dict[Side, list[Value | Bounds]] = {}
        self.differences: dict[tuple[int, int], Verdict] = {}  # whether the first less the second is desirable

    def previsions(self, side: Side) -> list[Ends]:
        found = self._previsions[side] = self.model._previsions(self.gambles, Query(side))
        for prevision in found:
            if prevision.evidence.is_unproved:
                raise LimitError(f"the choice is undecided, since {prevision.reason}")
        return list(map(ends, found))

    def _certificate(self, criterion: str, query: Json, answer: list[str], proof: Json) -> Certificate:
        previsions = next(iter(self._previsions.values()))
        gambles = (prevision.certificate.problem["gamble"] for prevision in previsions)
        options = [{"name": name, "gamble": gamble} for name, gamble in zip(self.labels, gambles)]
        problem = {"kind": "choices.by_previsions", "criterion": criterion, "options": options, **query}
        parts: Json = {side: list(map(as_part, found)) for side, found in self._previsions.items()}
        parts["differences"] = []
        for pair, verdict in self.differences.items():
            desirability = {} if verdict.status == "undecided" else verdict.certificate.proof
            parts["differences"].append({"pair": list(pair), **as_part(verdict.lower), **desirability})
        return Certificate(problem | stated_once(*previsions), answer, parts | proof)


def read_decision(beliefs: AnyModel, options: Options) -> CredalDecision | PrevisionDecision:
    """The options as the model reads them."""
    model, named = require_model(beliefs, "a decision"), _named(options)
    on_credal_set = _each(named, model._credal_gamble)
    gambles = [gamble for gamble in on_credal_set if gamble is not None]
    if len(gambles) == len(named):
        return CredalDecision(model, list(named), gambles)
    # What was read once stays read, since an iterator cannot be read again.
    named |= {name: gamble for name, gamble in zip(named, on_credal_set) if gamble is not None}
    return PrevisionDecision(model, list(named), _each(named, model._gamble))


def tabulated_decision(beliefs: object, options: Options) -> CredalDecision | PrevisionDecision:
    """The options on a credal set if there is one, also if the model must list its outcomes for that."""
    model, named = require_model(beliefs, "a decision"), _named(options)
    gambles = _each(named, model._option)
    if (found := tabulated(model, gambles)) is None:
        return PrevisionDecision(model, list(named), list(map(model._gamble, gambles)))
    return CredalDecision(found[0], list(named), found[1])


def _named(options: Options) -> dict[Hashable, GambleLike]:
    options = by_name(options)
    if isinstance(options, Gamble | str | Set) or not isinstance(options, Iterable):
        raise InputError("give the options as a dict from names to gambles, or as a list of gambles")
    named: dict[Hashable, GambleLike] = dict(options if isinstance(options, Mapping) else enumerate(options))
    if not named:
        raise InputError("a decision needs at least one option")
    return named


def _each(options: Mapping[Hashable, GambleLike], read: Callable[[GambleLike], Read]) -> list[Read]:
    gambles = []
    for name, values in options.items():
        try:
            gambles.append(read(values))
        except InputError as error:
            raise type(error)(f"option {label(name)}: {error}") from None
    return gambles
