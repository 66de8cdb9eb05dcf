"""Exchangeable and partially exchangeable models."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, partial, reduce
from operator import add
from typing import Self

from exact.core.answers import Evidence, Value, Verdict
from exact.core.gambles import Event, Gamble
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import now_or_later
from exact.core.parameters.ranges import ParametersLike
from exact.core.spaces import Outcome, Space
from exact.core.tables import label
from exact.core.variables.counts import Counts, CountsLike, CountSpace
from exact.core.variables.formulas import holds_formulas, linear_parts
from exact.core.variables.numbered import Variables
from exact.errors import ExactError, InputError, ParameterError
from exact.models.desirability.assessments import Assessment, AssessmentsLike, ResolvedAssessment, desirable
from exact.models.desirability.model import Model
from exact.models.exchangeability.extension import BUDGET, ExchangeableFamily, is_extendable
from exact.models.exchangeability.frames import CountFrame, Group
from exact.models.exchangeability.operators import variables_of
from exact.numbers.rationals import whole
from exact.numbers.vectors import Vector


class Exchangeable(Model):
    """Assessments on ``length`` exchangeable variables, and their exchangeable natural extension.

    A gamble on ``space**r`` is about the first ``r`` variables, a bare list about the first one, and a gamble
    on a ``CountSpace`` about the counts of all. ``variables`` makes gambles on any others. The work is done
    on count vectors, so these are the outcomes of the model's own ``space``, measures and generators.
    ``name`` is the letter that the variables are printed with, and ``parameters`` is as in ``Model``.

    >>> from exact import Exchangeable, P, Space
    >>> coin = Space("ht")
    >>> heads, same = coin.event(["h"]), (coin**2).event(lambda x: x[0] == x[1])
    >>> print(Exchangeable(coin, 10, [P(heads) == "1/2"]).lower(same))
    4/9
    """

    def __init__(
        self,
        space: Space,
        length: int,
        assessments: AssessmentsLike = (),
        *,
        name: str = "X",
        parameters: ParametersLike | None = None,
    ) -> None:
        total = whole(length, "the number of variables", least=1)
        self._assess(CountFrame.of(Group(name, Variables(space, total, name).space, total)), assessments, parameters)

    @property
    def _frame(self) -> CountFrame:
        frame = self.subject.frame
        assert isinstance(frame, CountFrame)
        return frame

    @property
    def variables(self) -> Variables:
        """All the variables. They keep their numbers after ``observe``."""
        return self._frame.groups[0].variables

    @property
    def remaining(self) -> int:
        """The number of variables that have not been observed."""
        return self._frame.groups[0].length - self._frame.passed

    def observe(self, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None) -> Self:
        """The model of the remaining variables, after the next ones showed this sample or these counts.

        Only the counts of a sample matter, and they may have probability zero.

        >>> from exact import Exchangeable, P, Space
        >>> model = Exchangeable(Space("ht"), 2, [P((Space("ht") ** 2).event([("h", "t")])) == "1/2"])
        >>> print(model.observe(["h"]).lower([0, 1]))
        1
        """
        return self._viewed(self._frame.after(sample, counts))

    def with_length(self, length: int) -> Exchangeable:
        """The same assessments, about the same variables, in an exchangeable sequence of another length.

        >>> from exact import Exchangeable, Space
        >>> same = (Space("ht") ** 2).event([("h", "h"), ("t", "t")])
        >>> print(Exchangeable(Space("ht"), 2).with_length(3).lower(same))
        1/3
        """
        if self.subject.is_updated:
            raise InputError("change the length first, and update afterwards")
        return Exchangeable(self.variables.space, length, self.assessments, name=self.variables.name)

    def is_extendable(self, length: int | None = None, *, budget: int = BUDGET) -> Verdict:
        """Are the assessments consistent for ``length`` exchangeable variables, or else for every length?

        A no has the ``longest`` length that works, the ``length`` that fails first and the ``stakes`` that lose
        there. With no length, the search ends undecided past ``budget`` count vectors.

        >>> from exact import Exchangeable, P, Space
        >>> same = (Space("ht") ** 2).event([("h", "h"), ("t", "t")])
        >>> Exchangeable(Space("ht"), 2, [P(same) <= "1/3"]).is_extendable().longest
        4
        """
        if self.subject.is_updated:
            raise InputError("ask the model from before the update whether it is extendable")
        ask = partial(is_extendable, ExchangeableFamily.of(self.variables, self.assessments), length, budget)
        return now_or_later("extendable", ask, self, length, budget)

    def count_model(self) -> Model:
        """The count representation: the plain model on the counts of the remaining variables.

        A gamble is desirable here exactly when its ``muhy`` is desirable there.

        >>> from exact import Exchangeable, P, Space
        >>> print(Exchangeable(Space("ht"), 2, [P([1, 0]) >= "3/4"]).count_model().lower([0, 0, 1]))
        1/2
        """
        frame = self._frame
        if frame.observed is not None:
            raise InputError("a model that is conditioned by given need not be exchangeable. Use observe")
        weight = frame.weight()
        if weight is None:
            return Model(self.space, map(self._on_counts, self.subject.assessments), parameters=self.parameters)
        if varies(self):
            raise ParameterError("after an observation, the generators on the counts vary with the parameters")
        rest, inside = CountSpace(self.variables.space, self.remaining), weight.support()
        chances, found = Gamble(rest, weight.take(inside)), []
        for generator in self.generators():
            gain = Gamble(rest, generator.gamble.vector.take(inside)) / chances
            if generator.margin is not None or gain.min() < 0:
                margin = None if generator.margin is None else generator.margin.vector.take(inside)
                found.append(_assessed(rest, gain.vector, margin))
        return Model(rest, found)

    def _on_counts(self, assessment: ResolvedAssessment) -> Assessment:
        """The same bet on the count vectors. The map is linear, so it takes parameters as factors."""
        frame, gamble, given = self._frame, assessment.gamble, assessment.given
        parts = linear_parts(gamble) if holds_formulas(gamble) else [(1, gamble)]
        gain = reduce(add, (Gamble(self.space, frame.gain(part, given)) * factor for factor, part in parts))
        if assessment.kind == "desirable":
            return desirable(gain)
        margin = self.space.everything.vector if given is None else frame.image(given)
        payoff = gain - Gamble(self.space, margin) * assessment.bound
        return _open(-payoff if assessment.kind == "upper" else payoff, margin)

    @staticmethod
    def from_count_model(model: Model) -> Exchangeable:
        """The exchangeable model whose count representation is this plain model on a ``CountSpace``.

        >>> from exact import CountSpace, Exchangeable, Model, P, Space
        >>> one_of_each = Model(CountSpace(Space("ht"), 2), [P([0, 1, 0]) == 1])
        >>> print(Exchangeable.from_count_model(one_of_each).lower([1, 0]))
        1/2
        """
        if type(model) is not Model or not isinstance(model.space, CountSpace) or model.subject.is_updated:
            raise InputError("a count representation is a Model on a CountSpace that has not been updated")
        return Exchangeable(model.space.base, model.space.total, model.assessments)


def urn_value(gamble: Gamble, urn: Counts, average: Fraction) -> Value:
    """MuHy at one count vector, with its proof: it is the prevision given those counts, with nothing assessed."""

    @cache
    def proved() -> Value:
        variables, _ = variables_of(gamble)
        model = Exchangeable(variables.space, sum(urn), name=variables.name)
        return model.lower(variables.starting(gamble), given=model.space.event([urn]))

    reason = f"the average over the sequences with the counts {label(urn)}"
    return Value(average, Evidence(lambda: proved().certificate, reason, lambda: proved().explain()))


def _assessed(space: Space, payoff: Vector, margin: Vector | None) -> Assessment:
    """The assessment of a closed bet, or of one that is open where the margin is positive."""
    if margin is None:
        return desirable(Gamble(space, payoff))
    if not set(payoff.support()) <= set(margin.support()):
        raise ExactError(
            "undecided: a generator of the updated model pays outside its condition, as no assessment does"
        )
    return _open(Gamble(space, payoff), margin)


def _open(payoff: Gamble, margin: Vector) -> Assessment:
    condition = margin.support()
    given = None if len(condition) == len(margin) else Event(payoff.space, Vector.indicator(condition, len(margin)))
    return Assessment("comparison", payoff, given)


class PartiallyExchangeable(Model):
    """Assessments on several groups of ``Variables``, each exchangeable within itself.

    Nothing is assumed about how the groups depend on each other. The model's own ``space`` holds one count
    vector for each group.
    ``parameters`` has the ranges of any symbols in the assessments.

    >>> from exact import P, PartiallyExchangeable, Space, Variables
    >>> coin = Space("ht")
    >>> heads, X, Y = coin.event(["h"]), Variables(coin, 20, "X"), Variables(coin, 30, "Y")
    >>> model = PartiallyExchangeable([X, Y], [P(X.at(heads, 1)) >= "1/2", P(Y.at(heads, 1)) >= P(X.at(heads, 2))])
    >>> print(model.lower(X.count("h") + Y.count("h")))
    25
    """

    def __init__(
        self,
        groups: Iterable[Variables],
        assessments: AssessmentsLike = (),
        *,
        parameters: ParametersLike | None = None,
    ) -> None:
        found = []
        for group in groups if isinstance(groups, Iterable) else [None]:
            if not isinstance(group, Variables) or group.length is None:
                raise InputError("give the groups as a list of Variables, each with a length")
            found.append(Group(group.name, group.space, group.length))
        if not found or len({group.name for group in found}) < len(found):
            raise InputError("give one or more groups of Variables, each with a name of its own")
        self._assess(CountFrame.of(*found), assessments, parameters)

    def observe(  # type: ignore[override]
        self, group: Variables, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None
    ) -> Self:
        """The model after the next variables of one group showed this sample or these counts.

        The other variables keep their numbers.

        >>> from exact import P, PartiallyExchangeable, Space, Variables
        >>> X, Y = Variables(Space("ht"), 2, "X"), Variables(Space("ht"), 2, "Y")
        >>> model = PartiallyExchangeable([X, Y], [P(X.count("h").compare("==", 1)) == 1])
        >>> print(model.observe(X, ["h"]).lower(X[2]["t"]))
        1
        """
        frame = self.subject.frame
        assert isinstance(frame, CountFrame)
        known = [each.variables for each in frame.groups]
        if not isinstance(group, Variables) or group not in known:
            raise InputError(f"first name the group that was observed: {' or '.join(map(str, known))}")
        return self._viewed(frame.after(sample, counts, known.index(group)))
