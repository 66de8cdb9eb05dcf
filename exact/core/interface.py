"""The questions that every kind of model answers, each with one name, one signature and one default."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Generic, Literal, NamedTuple, NoReturn, Self, TypeAlias, TypeVar

from exact.core.answers import Bounds, Evidence, Value, Verdict, ends
from exact.core.arguments import require_rule
from exact.core.gambles import Event, Gamble, require_nonempty
from exact.core.labelled import in_rows
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.questions import lifted, read_argument
from exact.core.parameters.whole import SizedGamble, SizedQuestion
from exact.core.parts import resting_on
from exact.core.spaces import EventLike, GambleLike, Outcome, Space
from exact.core.tables import Tabular
from exact.core.terms import Sort
from exact.core.weak_desirability import Raised, at_the_border
from exact.errors import InputError, LimitError, NotApplicableError, ParameterError, UndecidedError
from exact.numbers.rationals import Number, rational, text, whole, with_decimal

if TYPE_CHECKING:
    from exact.core.parameters.listings import VectorListing
    from exact.core.variables import Variable
    from exact.core.variables.counts import CountsLike
    from exact.models.credal.sets import CredalSet
    from exact.models.desirability.generators import Generator

Side: TypeAlias = Literal["lower", "upper"]
Loss: TypeAlias = Literal["sure_loss", "partial_loss", "nonpositivity"]
Desirability: TypeAlias = Literal["desirable", "weakly_desirable", "almost_desirable", "marginally_desirable"]
Prevision_co = TypeVar("Prevision_co", bound=Value | Bounds, covariant=True)


class Query(NamedTuple):
    """What is asked about some gambles. ``width`` and ``budget`` are None where the model's own defaults apply."""

    side: Side
    given: EventLike | None = None
    rule: str = "natural"
    width: Fraction | None = None
    budget: int | None = None

    @staticmethod
    def read(side: Side, given: EventLike | None, rule: str, width: Number | None, budget: int | None) -> Query:
        """The query with a user's arguments checked."""
        if given is None and width is None and budget is None and type(rule) is str and rule == "natural":
            return _USUAL[side]
        require_rule(rule)
        tolerance = None if width is None else rational(width)
        if tolerance is not None and tolerance < 0:
            raise InputError(f"the width must not be negative, but it is {text(tolerance)}")
        return Query(side, given, rule, tolerance, None if budget is None else whole(budget, "the budget"))


_USUAL = {"lower": Query("lower"), "upper": Query("upper")}


class UncertaintyModel(Tabular, Generic[Prevision_co]):
    """The base of every kind of model: assessments, credal sets, exchangeable, Dirichlet and data models.

    All answer the same questions under the same names and signatures. A question that has no meaning for
    a kind raises ``NotApplicableError``, which says why. The type parameter is what ``lower`` returns.
    In a model of a sequence, a gamble on the outcomes of one step is about the next observation.

    >>> from exact import CredalSet, IIDEnvelope, ImpreciseDirichlet, Model, P, Space
    >>> coin = Space("ht")
    >>> coins = CredalSet(coin, [["1/3", "2/3"], ["2/3", "1/3"]])
    >>> models = [Model(coin, [P([1, 0]).between("1/3", "2/3")]), coins, IIDEnvelope(coins)]
    >>> models.append(ImpreciseDirichlet(coin, 1, [1, 1]))
    >>> [(str(model.lower([3, -1])), model.is_desirable([3, -1]).status) for model in models]
    [('1/3', 'holds'), ('1/3', 'holds'), ('1/3', 'holds'), ('1/3', 'holds')]
    """

    # A new kind of model sets ``space`` and ``_kind``, and writes ``_previsions`` and ``_table``.
    # With ``_extremes`` it also decides desirability. It overrides the other questions that it can answer.
    _kind: ClassVar[str]  # as in "a credal set", for messages
    _takes_expressions: ClassVar[bool] = False  # whether a gamble on named variables need not become a table
    _among: Sequence[Variable] = ()  # the variables whose joint values are its outcomes, if they have names
    _has_squares: ClassVar[bool] = True  # whether the checker can tell that one gamble is the square of another
    formulas: Symbolic | None = None  # those in it, and the ranges of their parameters

    if TYPE_CHECKING:

        @property
        def space(self) -> Space:
            """The outcomes that the model's measures are on."""

    @property
    def _adds_mixtures(self) -> bool:
        """Whether its credal set may hold mixtures that are not among the laws which define it."""
        return False

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Prevision_co]:
        """The prevision of each gamble, as the user wrote it."""
        raise NotImplementedError

    def _prevision_of(self, gamble: GambleLike, query: Query) -> Prevision_co:
        if isinstance(gamble, SizedGamble):
            return gamble.prevision(self, query.side, query.given)
        return self._previsions([gamble], query)[0]

    def _at_any_step(self, side: Side, shape: str, gamble: Gamble) -> SizedQuestion:
        """The prevision of a gamble ``"moved"`` to a step, or of its ``"sum"`` or ``"product"`` over some steps."""
        raise UndecidedError("a step that is a parameter is not decided for this kind of model")

    def _extremes(self, gamble: GambleLike) -> tuple[Fraction, Fraction] | None:
        """The least and the greatest payoff on the outcomes that are still possible.

        They decide desirability at a lower prevision of 0, if the model is a lower envelope of measures.
        A model that may say more there returns None.
        """
        return None

    def _doubtful_events(self, *gambles: Gamble) -> dict[tuple[int, ...], Event]:
        """In a lower envelope, some events by their names in certificates. They decide weak desirability at 0.

        If a measure gives any outcome probability zero, then one that agrees with it on the ``gambles`` does
        so to one of these events.
        """
        raise UndecidedError("the answer depends on the measures of all later steps")

    def _gamble(self, values: GambleLike) -> Gamble:
        """The gamble that the user means, such that two of them can be subtracted."""
        return self.space.gamble(values)

    def _condition(self, given: EventLike) -> Event | None:
        """The nonempty event that the user means."""
        require_nonempty(event := self.space.event(given))
        return event

    def _argument(self, name: str, value: GambleLike) -> object:
        """An argument of a question that is put off until its parameters have values."""
        read = self._option if name == "options" else self._gamble
        return self._condition(value) if name == "given" else read_argument(name, value, read)

    def _option(self, values: GambleLike) -> Gamble:
        on_credal_set = self._credal_gamble(values)
        return self._gamble(values) if on_credal_set is None else on_credal_set

    def _many(self, gambles: Sequence[GambleLike], query: Query) -> list[Prevision_co]:
        try:
            return self._previsions(gambles, query)
        except ParameterError:
            ask = self.lower if query.side == "lower" else self.upper
            return [ask(f, query.given, rule=query.rule, width=query.width, budget=query.budget) for f in gambles]

    def _credal_gamble(self, values: GambleLike) -> Gamble | None:
        """The gamble, if ``credal_set()`` gives its previsions. A decision among such gambles is one program."""
        return None

    def _tabulated(self, gambles: Sequence[Gamble]) -> tuple[AnyModel, list[Gamble]]:
        """A model whose credal set gives these gambles the same previsions, and the gambles as it reads them.

        It may have to list its outcomes, so this is for what previsions cannot answer, such as a variance.
        """
        if any(self._credal_gamble(gamble) is None for gamble in gambles):
            raise NotApplicableError(CURVED.format(self._kind))
        return self, list(gambles)

    def _require_one_order(self, other: object) -> None:
        """Models are compared outcome by outcome, so a variable that both name must have one place in them."""
        places = {str(each): place for place, each in enumerate(self._among)}
        for place, variable in enumerate(other._among if isinstance(other, UncertaintyModel) else ()):
            if places.get(str(variable), place) != place:
                raise InputError(f"these models have {variable} in different places. Give their variables in one order")

    def _on_outcomes(self) -> AnyModel:
        """A model with the same measures, on single outcomes if its own are on their orbits."""
        return self

    def _refuse(self, question: str, why: str) -> NoReturn:
        raise NotApplicableError(f"'{question}' does not apply to {self._kind}: {why}")

    @lifted(Sort.NUMBER)
    def lower(
        self,
        gamble: GambleLike,
        given: EventLike | None = None,
        *,
        rule: str = "natural",
        width: Number | None = None,
        budget: int | None = None,
    ) -> Prevision_co:
        """The lower prevision: the supremum of the prices ``mu`` at which ``I_given (gamble - mu)`` is desirable.

        ``given`` is any nonempty event. Where it can have probability zero, ``rule="natural"`` uses only what
        the model says about that case, and ``rule="regular"`` passes over the measures that give it probability
        zero, unless all do. A model that cannot find the value exactly returns ``Bounds`` at most ``width``
        apart, or undecided ones if it spends its ``budget`` first. An exact model needs neither.

        The witness ``measure`` is a prior: the value is its expectation after conditioning on ``given``.
        ``stakes`` are the bets that support the value. A data model has a ``choice`` of measures instead.
        If the condition can have probability zero, ``layers`` has the measures that give it none, and then that prior.

        >>> from exact import Model, P, Space
        >>> value = Model(Space("abc"), [P([1, 0, 0]) >= "1/4", P([0, 0, 1]) >= "1/2"]).lower([1, 0, 0], ["a", "b"])
        >>> print(value, value.measure)
        1/2 (a: 1/4, b: 1/4, c: 1/2)
        """
        return self._prevision_of(gamble, Query.read("lower", given, rule, width, budget))

    @lifted(Sort.NUMBER)
    def upper(
        self,
        gamble: GambleLike,
        given: EventLike | None = None,
        *,
        rule: str = "natural",
        width: Number | None = None,
        budget: int | None = None,
    ) -> Prevision_co:
        """The upper prevision: minus the lower prevision of minus the gamble.

        The parameters and the witnesses are those of ``lower``.

        >>> from exact import Model, P, Space
        >>> value = Model(Space("ab"), [P([1, 0]) >= "1/4"]).upper([0, 4])
        >>> print(value, value.measure)
        3 (a: 1/4, b: 3/4)
        """
        return self._prevision_of(gamble, Query.read("upper", given, rule, width, budget))

    def lower_many(
        self,
        gambles: Iterable[GambleLike],
        given: EventLike | None = None,
        *,
        rule: str = "natural",
        width: Number | None = None,
        budget: int | None = None,
    ) -> list[Prevision_co]:
        """The lower prevision of each of the ``gambles``. For a linear program, this beats one at a time.

        The other parameters and the witnesses are those of ``lower``.

        >>> from exact import ImpreciseDirichlet, Space
        >>> print(*ImpreciseDirichlet(Space("ab"), 2, [1, 5]).lower_many([[1, 0], [0, 1]]))
        1/8 5/8
        """
        return self._many(_listed(gambles), Query.read("lower", given, rule, width, budget))

    def upper_many(
        self,
        gambles: Iterable[GambleLike],
        given: EventLike | None = None,
        *,
        rule: str = "natural",
        width: Number | None = None,
        budget: int | None = None,
    ) -> list[Prevision_co]:
        """The upper prevision of each gamble. The parameters and the witnesses are those of ``lower_many``.

        >>> from exact import ImpreciseDirichlet, Space
        >>> print(*ImpreciseDirichlet(Space("ab"), 2, [1, 5]).upper_many([[1, 0], [0, 1]]))
        3/8 7/8
        """
        return self._many(_listed(gambles), Query.read("upper", given, rule, width, budget))

    @lifted(Sort.TRUTH)
    def is_desirable(self, gamble: GambleLike) -> Verdict:
        """Is the gamble preferred to nothing?

        For assessments, it must be in their natural extension: a yes has ``stakes``, and a no ``layers`` of measures.
        For a model made of measures, it must have a positive ``lower`` prevision, or never lose and maybe gain.

        >>> from exact import CredalSet, Space
        >>> fair = CredalSet(Space("ht"), [["1/2", "1/2"]])
        >>> bool(fair.is_desirable([2, -1])), bool(fair.is_desirable([1, -1]))
        (True, False)
        """
        return self._desirability("desirable", gamble)

    @lifted(Sort.TRUTH)
    def is_weakly_desirable(self, gamble: GambleLike) -> Verdict:
        """Is the gamble's sum with every desirable one desirable?

        For assessments, a no has such an ``addend`` that fails.

        >>> from exact import Model, P, Space
        >>> fair = Model(Space("ht"), [P([1, 0]) == "1/2"])
        >>> bool(fair.is_weakly_desirable([1, -1])), bool(fair.is_desirable([1, -1]))
        (True, False)
        """
        return self._desirability("weakly_desirable", gamble)

    @lifted(Sort.TRUTH)
    def is_almost_desirable(self, gamble: GambleLike) -> Verdict:
        """Is the gamble's lower prevision at least 0? The verdict has that prevision as ``lower``.

        >>> from exact import Model, Space
        >>> verdict = Model(Space("ht")).is_almost_desirable([2, -1])
        >>> print(verdict.status, verdict.lower)
        refuted -1
        """
        return self._desirability("almost_desirable", gamble)

    @lifted(Sort.TRUTH)
    def is_marginally_desirable(self, gamble: GambleLike) -> Verdict:
        """Is the gamble's lower prevision 0? The verdict has that prevision as ``lower``.

        >>> from exact import Model, Space
        >>> bool(Model(Space("ht")).is_marginally_desirable([2, 0]))
        True
        """
        return self._desirability("marginally_desirable", gamble)

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> Verdict:
        return self._by_lower_prevision(quality, self._gamble(gamble))

    def _by_lower_prevision(self, quality: Desirability, read: Gamble) -> Verdict:
        """By the sign of the lower prevision, and at 0 by the payoffs."""
        [lower] = self._previsions([read], Query("lower"))
        low, high = ends(lower)
        shown = with_decimal(low) if low == high else f"between {with_decimal(low)} and {with_decimal(high)}"
        reason = f"its lower prevision is {shown}"
        holds = _by_sign(quality, low, high)
        if holds is None and (extremes := self._extremes(read)):
            reason += f", and it pays from {text(extremes[0])} to {text(extremes[1])}"
            holds = _by_payoffs(quality, high, *extremes)
            if holds is None and quality == "weakly_desirable" and low == high:
                try:
                    return at_the_border(lower, extremes[0], self._raised(read))
                except (LimitError, UndecidedError) as error:  # a gain may need one more step than is allowed
                    return Verdict(None, Evidence(None, f"{reason}, and {error}", lower=lower))
        if holds is None or lower.evidence.is_unproved:
            return Verdict(None, Evidence(None, f"{reason}, which does not settle it", lower=lower))
        return from_prevision(quality, holds, lower, reason)

    def _raised(self, gamble: Gamble) -> dict[tuple[int, ...], Raised]:
        doubtful = self._doubtful_events(gamble).items()
        events = {place: event for place, event in doubtful if any(self._extremes(event) or ())}
        lowers = self._previsions([gamble + event for event in events.values()], Query("lower"))
        return {place: Raised(event, lower) for (place, event), lower in zip(events.items(), lowers)}

    @lifted(Sort.TRUTH)
    def avoids_sure_loss(self) -> Verdict:
        """Is no gamble that loses at every outcome desirable? A yes has a ``measure``, and a no has ``stakes``.

        >>> from exact import Model, P, Space
        >>> verdict = Model(Space("ht"), [P([1, 0]) >= "2/3", P([0, 1]) >= "2/3"]).avoids_sure_loss()
        >>> print(verdict.status, *verdict.stakes, sep="; ")
        refuted; P([1, 0]) >= 2/3; P([0, 1]) >= 2/3
        """
        return self._avoids("sure_loss")

    @lifted(Sort.TRUTH)
    def avoids_partial_loss(self) -> Verdict:
        """Is no nonzero gamble ``<= 0`` desirable? A no has the ``stakes`` of the loss.

        >>> from exact import Model, Space, desirable
        >>> model = Model(Space("ht"), [desirable([0, -1])])
        >>> bool(model.avoids_sure_loss()), bool(model.avoids_partial_loss())
        (True, False)
        """
        return self._avoids("partial_loss")

    @lifted(Sort.TRUTH)
    def avoids_nonpositivity(self) -> Verdict:
        """Is the model consistent, so that the zero gamble is not desirable? A no has its ``stakes``.

        >>> from exact import Model, Space, desirable
        >>> model = Model(Space("ht"), [desirable([1, -1]), desirable([-1, 1])])
        >>> bool(model.avoids_partial_loss()), bool(model.avoids_nonpositivity())
        (True, False)
        """
        return self._avoids("nonpositivity")

    def _avoids(self, loss: Loss) -> Verdict:
        """A model made of measures avoids every loss once it has one, as any prevision shows."""
        [lower] = self._previsions([self.space.everything], Query("lower"))
        if not isinstance(lower, Value | Bounds):
            raise UndecidedError(f"with a whole-number parameter, {self._kind} has previsions only")
        return from_prevision(f"avoids_{loss}", True, lower, "it is the lower envelope of one or more measures")

    def is_coherent(self) -> Verdict:
        """Is the model consistent, with every assessed bound tight?

        ``raised`` maps each assessment that is not tight to its natural extension.

        >>> from exact import Model, P, Space
        >>> verdict = Model(Space("ht"), [P([1, 0]) >= "1/4", P([0, 1]) <= "1/2"]).is_coherent()
        >>> print(verdict.status, *verdict.raised.values())
        refuted 1/2
        """
        self._refuse("is_coherent", _NO_ASSESSMENTS)

    def corrected(self) -> Self:
        """The coherent model with the same natural extension: each assessed bound is made tight.

        >>> from exact import Model, P, Space
        >>> print(Model(Space("ht"), [P([1, 0]) >= "1/4", P([0, 1]) <= "1/2"]).corrected().assessments[0].bound)
        1/2
        """
        self._refuse("corrected", _NO_ASSESSMENTS)

    def generators(self) -> VectorListing[Generator]:
        """Open and closed gambles that generate the desirable ones, with none to spare.

        >>> from exact import Model, Space
        >>> print(*(generator.gamble for generator in Model(Space("ht")).generators()))
        [1, 0] [0, 1]
        """
        self._refuse("generators", "it is made of measures, not of gambles. Ask its credal set for its facets")

    def implies(self, other: AnyModel) -> Verdict:
        """Is every gamble that is desirable in ``other`` desirable here? A no has a ``gamble`` or ``measure``.

        >>> from exact import Model, P, Space
        >>> bold, timid = (Model(Space("ht"), [P([1, 0]) >= bound]) for bound in ("1/2", "1/4"))
        >>> bool(bold.implies(timid)), bool(timid.implies(bold))
        (True, False)
        """
        self._refuse("implies", _ENDLESS)

    def equals(self, other: AnyModel) -> Verdict:
        """Does the ``other`` model make the same gambles desirable? ``==`` compares only the descriptions as written.

        >>> from exact import Model, P, Space
        >>> first, second = Model(Space("ht"), [P([1, 0]) >= "1/4"]), Model(Space("ht"), [P([0, 1]) <= "3/4"])
        >>> bool(first.equals(second)), first == second
        (True, False)
        """
        self._refuse("equals", _ENDLESS)

    def given(self, event: EventLike, *, rule: str = "natural") -> AnyModel:
        """The updated model, whose previsions are those given a nonempty event, by the ``rule`` of ``lower``.

        >>> from exact import CredalSet, Space
        >>> print(CredalSet(Space("abc"), [["1/6", "1/3", "1/2"]]).given(["a", "b"]).lower([1, 0, 0]))
        1/3
        """
        self._refuse("given", "the updated model is of no kind that can be stated. Give each question the condition")

    def observe(self, sample: Iterable[Outcome] | None = None, *, counts: CountsLike | None = None) -> Self:
        """The model of the remaining variables, after the next ones showed this ``sample`` or these ``counts``.

        >>> from exact import ImpreciseDirichlet, Space
        >>> print(ImpreciseDirichlet(Space("ht"), 1).observe(["h", "h", "t"]).lower([1, 0]))
        1/2
        """
        self._refuse("observe", "only exchangeable and Dirichlet models drop the steps that were seen. Use given")

    def credal_set(self) -> CredalSet:
        """The measures on ``space`` whose expectations are at least the lower previsions.

        >>> from exact import ImpreciseDirichlet, Space
        >>> print(*ImpreciseDirichlet(Space("ht"), 1, [1, 1]).credal_set().points)
        (h: 2/3, t: 1/3) (h: 1/3, t: 2/3)
        """
        self._refuse(
            "credal_set",
            "the measures that it allows at every length may form a curved set, which has no list of vertices. "
            "Ask for previsions, or ask a model of one length",
        )


AnyModel: TypeAlias = UncertaintyModel[Value | Bounds]

_NO_ASSESSMENTS = "it has no assessed bounds that could be loose, and a lower envelope of measures is always coherent"
CURVED = (
    "this needs a set of measures with finitely many vertices. In {}, the probabilities of several steps are "
    "polynomials in the chances of one, so their set is curved"
)
_ENDLESS = "that is about sequences of every length. Compare previsions, or the credal sets of the next observation"


def require_model(model: object, what: str) -> AnyModel:
    """The model, if it is one. ``what`` names that which needs it."""
    if not isinstance(model, UncertaintyModel):
        advice = model._as_a_model if isinstance(model, Tabular) else ""
        found = advice or f"a {type(model).__name__}"
        raise InputError(f"{what} needs a model, such as a Model or a CredalSet, not {found}")
    return model


def _listed(gambles: Iterable[GambleLike]) -> list[GambleLike]:
    if isinstance(gambles, Gamble | str | Mapping | Set) or not isinstance(gambles, Iterable):
        raise InputError("give the gambles as a list")
    return list(in_rows(gambles))


def _by_sign(quality: Desirability, low: Fraction, high: Fraction) -> bool | None:
    """What follows in any model from a lower prevision between ``low`` and ``high``."""
    if high < 0:
        return False
    if low > 0:
        return quality != "marginally_desirable"
    if quality == "almost_desirable" and low == 0:
        return True
    if quality == "marginally_desirable" and low == high:
        return True
    return None


def _by_payoffs(quality: Desirability, high: Fraction, least: Fraction, greatest: Fraction) -> bool | None:
    """What follows in a lower envelope, where the lower prevision is at most ``high`` and may be 0."""
    if quality == "weakly_desirable" and least >= 0:
        return True
    if quality == "desirable" and least >= 0 and greatest > 0:
        return True
    if quality == "desirable" and high == 0:
        return False
    return None


def from_prevision(question: str, holds: bool, lower: Value | Bounds, reason: str) -> Verdict:
    """The verdict that a lower prevision settles."""
    certify = partial(resting_on, question, holds, lower)
    return Verdict(holds, Evidence(certify, reason, lower.explain, lower=lower, **lower.evidence.witnesses))
