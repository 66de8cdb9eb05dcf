"""Exchangeable variables whose number is a parameter."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from exact.core.answers import Verdict
from exact.core.gambles import Event, Gamble
from exact.core.interface import Desirability, Loss, Query, Side, UncertaintyModel
from exact.core.parameters.formulas import Formula
from exact.core.parameters.holders import varies
from exact.core.parameters.whole import is_varying_count
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import Table
from exact.core.variables.counts import CountsLike
from exact.core.variables.numbered import Variables
from exact.errors import InputError, UndecidedError
from exact.models.desirability.assessments import AssessmentsLike
from exact.models.exchangeability.any_count import CountGamble, OfCounts, count_names, separated
from exact.models.exchangeability.infinite import InfinitelyExchangeable
from exact.models.exchangeability.model import Exchangeable
from exact.models.exchangeability.sized import OfLength


def _undecided(what: str) -> NoReturn:
    raise UndecidedError(f"{what} is not decided for a number of variables that is a parameter. Ask it of one length")


class ExchangeableOfLength(UncertaintyModel[Any]):
    """``Exchangeable``, with a ``length`` that is a formula in whole-number parameters.

    The lower or upper prevision of a gamble on the first variables, or on the ``count`` of all, is a ``Formula``. A
    statement about it is proved for every length at once, or refuted at the least one. The variables that it names
    must exist at every length.
    The other parameters are those of ``Exchangeable``.

    >>> from exact import ExchangeableOfLength, Parameters, Space
    >>> coin, N = Space("ht"), Parameters({"N": "2.."})["N"]
    >>> same = ExchangeableOfLength(coin, N).lower((coin**2).event(lambda x: x[0] == x[1]))
    >>> print((same < "1/2").for_all().status, (same <= "2/5").for_all().place, same.at(N=10))
    holds N = 7 4/9
    """

    _kind = "an exchangeable model of any length"

    def __init__(self, space: Space, length: Formula, assessments: AssessmentsLike = (), *, name: str = "X") -> None:
        if not is_varying_count(length):
            raise InputError('the length must hold a whole-number parameter, as from Parameters({"N": "2.."})["N"]')
        self.length, self._endless = length, InfinitelyExchangeable(space, assessments, name=name)
        if self._endless.formulas is not None:
            _undecided("an assumption with a parameter")
        self.assessments = self._endless.assessments
        self._questions: dict[Hashable, OfLength] = {}

    if TYPE_CHECKING:  # as a model among others it may give anything, but it always gives formulas

        def lower(self, gamble: GambleLike, given: EventLike | None = None, **options: object) -> Formula: ...
        def lower_many(
            self, gambles: Iterable[GambleLike], given: EventLike | None = None, **options: object
        ) -> list[Formula]: ...

        upper, upper_many = lower, lower_many

    @property
    def space(self) -> Space:
        """The outcomes of one variable."""
        return self._endless.space

    @property
    def variables(self) -> Variables:
        """They make gambles on the first few."""
        return self._endless.variables

    def with_length(self, length: int | Formula) -> Exchangeable | ExchangeableOfLength:
        """The same assessments, in an exchangeable sequence of another ``length``.

        >>> from exact import ExchangeableOfLength, Parameters, Space
        >>> model = ExchangeableOfLength(Space("ht"), Parameters({"N": "2.."})["N"])
        >>> print(model.with_length(3).lower((Space("ht") ** 2).event([("h", "h"), ("t", "t")])))
        1/3
        """
        if isinstance(length, Formula):
            return ExchangeableOfLength(self.space, length, self.assessments, name=self.variables.name)._sharing(self)
        return Exchangeable(self.space, length, self.assessments, name=self.variables.name)

    def _sharing(self, other: ExchangeableOfLength) -> ExchangeableOfLength:
        self._questions = other._questions
        return self

    def _gamble(self, values: GambleLike) -> Gamble:
        if varies(gamble := self._endless._gamble(values)):
            _undecided("a gamble with a parameter")
        return gamble

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Formula]:
        given = None if query.given is None else self._gamble(query.given).as_event()
        if given is not None and query.rule != "natural":
            _undecided("regular extension")
        return [self._question(query.side, self._gamble(gamble), given)(self.length) for gamble in gambles]

    def _question(self, side: Side, gamble: Gamble, given: Event | None) -> OfLength:
        if (key := (side, gamble, given)) not in self._questions:
            ask = self._endless.lower if side == "lower" else self._endless.upper
            limit = partial(ask, gamble, budget=3000) if given is None else None
            self._questions[key] = OfLength(self._endless.family, side, gamble, given, limit)
        return self._questions[key]

    def count(self, *outcomes: Outcome) -> CountGamble:
        """The number of all variables that have one of the outcomes. It has arithmetic, and ``compare``.

        >>> from exact import ExchangeableOfLength, P, Parameters, Space
        >>> model = ExchangeableOfLength(Space("ht"), Parameters({"N": "2.."})["N"], [P([1, 0]) == "1/2"])
        >>> print(model.lower(model.count("h")).at(N=10))
        5
        """
        return CountGamble.count(self.space, outcomes)

    def of_counts(self, side: Side, gamble: CountGamble) -> Formula:
        """Internal. What ``lower`` and ``upper`` give for a gamble that is made from counts of all variables."""
        if gamble.counts is not count_names(self.space):
            raise InputError("these are the counts of other outcomes")
        payoff, parts = separated(gamble)
        new = OfCounts(self._endless.family, side, payoff, gamble.counts, list(parts.values()))
        question = self._questions.setdefault((side, gamble.payoff.term), new)
        return question(self.length, *(Formula(part, gamble.payoff.parameters) for part in parts))

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> NoReturn:
        _undecided("desirability")

    def _avoids(self, loss: Loss) -> Verdict:
        """What is consistent at every length is so at these."""
        if (verdict := self._endless.avoids_nonpositivity()).status != "holds":
            _undecided("consistency that ends at some length")
        return verdict

    def _credal_gamble(self, values: GambleLike) -> NoReturn:
        _undecided("a decision")

    def is_coherent(self) -> NoReturn:
        _undecided("coherence")

    def given(self, event: EventLike, *, rule: str = "natural") -> NoReturn:
        _undecided("an update")

    def observe(self, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None) -> NoReturn:
        _undecided("an update")

    def _table(self) -> Table:
        title = f"Model on exchangeable {self.variables.name}[1..{self.length.text}] in {self.space.names()}"
        return Table.abridged(title, (), ([each] for each in self.assessments), len(self.assessments))
