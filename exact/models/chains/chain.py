"""The imprecise Markov chain under epistemic irrelevance, as a model that does not list its paths."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Sized
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import Self, cast

from exact.core.answers import Bounds, Evidence, Later, Value, Verdict
from exact.core.arguments import positive, require_no_sample, require_rule
from exact.core.gambles import Gamble
from exact.core.interface import AnyModel, Desirability, Loss, Query, Side, UncertaintyModel, from_prevision
from exact.core.measures import Measure
from exact.core.parameters.formulas import Symbolic
from exact.core.parameters.holders import for_all_points, formulas_in, per_point, varies, with_ranges
from exact.core.parameters.questions import lifted
from exact.core.parameters.whole import SizedQuestion
from exact.core.spaces import EventLike, GambleLike, ProductSpace, Space
from exact.core.tables import Table, label
from exact.core.terms import Sort
from exact.core.variables import Variable, VariableEvent, VariableGamble, Variables
from exact.core.variables.formulas import expression_of, holds_formulas, rearranged
from exact.core.variables.leaves import STEPS
from exact.errors import InputError, LimitError, UndecidedError
from exact.models.chains.answers import ChainCondition, ChainSolver, NotPlain
from exact.models.chains.any_step import AtStep
from exact.models.chains.by_piece import AtStepByPiece, RecurrenceFormula
from exact.models.chains.description import ChainDescription, RowsLike
from exact.models.chains.recurrences import Recurrence, RecurrenceForm
from exact.models.chains.unbounded import Hitting
from exact.models.credal.products import MAX_ENTRIES, enumerated_chain
from exact.models.credal.sets import CredalSet
from exact.models.desirability.model import Model
from exact.models.desirability.subject import Subject
from exact.models.processes.events import rectangle, shift
from exact.models.processes.limits import DEFAULT_BUDGET, horizon
from exact.models.processes.paths import as_path, on_paths, steps_needed
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import Number, shorten, text, whole

_WIDTH = Fraction(1, 10**12)


def markov_chain(
    initial: AnyModel | Measure, transitions: RowsLike, length: int | None = None, *, name: str = STEPS
) -> MarkovChain:
    """The imprecise Markov chain under epistemic irrelevance, on ``length`` steps or without end.

    The first state has the model ``initial``. Given the present state ``x``, the next one has the model
    ``transitions[x]``, whatever the earlier states were. Such a row is a model, a credal set, a measure, a list of
    measures, or a dict from the states that may follow to their masses or to pairs of bounds on them.
    ``name`` is the letter that the variables are printed with.

    >>> from exact import Space, contaminated, markov_chain
    >>> sky = Space(["sun", "rain"])
    >>> stay = {x: contaminated(sky.measure(lambda y, x=x: int(y == x)), "1/4") for x in sky}
    >>> print(markov_chain(sky.measure([1, 0]), stay, 3).lower(lambda days: days[2] == "sun"))
    9/16
    >>> weather = markov_chain(sky.measure([1, 0]), stay)
    >>> X = weather.variables
    >>> print(weather.lower(X[202]["sun"], given=X[200]["sun"]))
    9/16
    """
    steps = None if length is None else whole(length, "the length of a chain", least=2)
    description = ChainDescription.read(initial, transitions)
    return MarkovChain(description, Variables(description.states, steps, name))


class MarkovChain(Model):
    """What ``markov_chain`` returns. Its previsions come from a recursion over the ``states``, and list no path.

    It takes gambles on its ``variables``, on ``states``, ``states**n`` and counts, which are about the first steps,
    and ``eventually`` and ``hitting_time``. A short chain also answers all else that a ``Model`` does, such as
    ``generators()``, by way of ``enumerated()``.

    >>> from exact import Space, markov_chain
    >>> coin = Space("ht")
    >>> sticky = markov_chain(coin.measure([1, 0]), {"h": [["1/2", "1/2"], ["3/4", "1/4"]], "t": {"t": 1}}, 100)
    >>> sticky.upper(sticky.variables.count("h").compare("==", 100)) == f"{3**99}/{4**99}"
    True
    """

    _kind = "this Markov chain"

    def __init__(
        self,
        description: ChainDescription,
        variables: Variables,
        observed: VariableEvent | None = None,
        steps: tuple[Variable, ...] = (),
    ) -> None:
        self._steps = steps
        self._description, self.variables, self._observed = description, variables, observed
        self.states, self.length = description.states, variables.length
        if self.formulas is None:
            _ = self._answering  # so that a bad row is reported at once

    @cached_property
    def formulas(self) -> Symbolic | None:  # type: ignore[override]
        """Internal. The formulas in its rows, as one tuple."""
        held = list(formulas_in(self._description.first, self._description.locals))
        return with_ranges(held) if held else None

    @per_point
    def _answering(self) -> ChainSolver:
        return ChainSolver(self._description.rows(), self.length, self._observed, f"the Markov chain {self.variables}")

    # The chain as a plain model

    @cached_property
    def space(self) -> Space:
        """The paths, if they end. Otherwise the states."""
        if self.length is None:
            return self.states
        factors = self.states.factors if isinstance(self.states, ProductSpace) else (self.states,)
        return ProductSpace(factors * horizon(self.length))

    def enumerated(self) -> Model:
        """The same model on the space of all paths, with the assessments of each row given each past.

        >>> from exact import Space, markov_chain
        >>> chain = markov_chain(Space("ht").measure([1, 0]), {"h": {"t": 1}, "t": {"h": 1}}, 3)
        >>> len(chain.enumerated().space)
        8
        """
        return self._enumerated

    @for_all_points
    def _enumerated(self) -> Model:
        if self.length is None:
            raise LimitError("this needs a list of the chain's paths, which have no end. Give the chain a length")
        if not self._is_short:
            raise LimitError(f"this needs a list of the chain's paths, which is too large: {_SHORT}")
        model = enumerated_chain(self._description.first, self._description.models(), self.length)
        return model if self._observed is None else model.given(self._on_paths(self._observed))

    @property
    def subject(self) -> Subject:  # type: ignore[override]
        """Internal. The cone and frame of the model on all paths, which are listed when this is first read."""
        return self._enumerated.subject

    def _on_paths(self, gamble: Gamble) -> Gamble:
        return on_paths(self.space, self.length or 1, gamble)

    def _tabulated(self, gambles: Sequence[Gamble]) -> tuple[Model, list[Gamble]]:
        """Later steps change nothing about earlier ones, so a long chain is cut off after the last that matters."""
        paths, chain = list(map(self._gamble, gambles)), self
        if not self._is_short:
            length = max(2, steps_needed(paths if self._observed is None else [*paths, self._observed]))
            chain = type(self)(self._description, Variables(self.states, length, self.variables.name), self._observed)
        return chain.enumerated(), list(map(chain._on_paths, paths))

    def corrected(self) -> Self:
        """After any past, the chain has the previsions of a row. So it is enough to correct each row."""
        return type(self)(self._description.corrected(), self.variables, self._observed, self._steps)

    def credal_set(self) -> CredalSet:
        if self._steps:  # the measures would not say which variables they are about
            raise LimitError("the measures of a chain on some of many variables need a list of the outcomes")
        return super().credal_set()

    def on(self, steps: Sequence[Variable]) -> Self:
        """Internal. The same chain, which also takes gambles on these variables of a larger model, one a step."""
        if len(set(steps)) != self.length or any(step.space != self.states for step in steps):
            raise InputError(f"name a different variable in {self.states.names()} for each step of {self.variables}")
        return type(self)(self._description, self.variables, self._observed, tuple(steps))

    def require_same_steps(self, other: object) -> None:
        """Internal. Refuse a comparison with a chain on other variables of a larger model, whose paths look alike."""
        if isinstance(other, MarkovChain) and self._steps != other._steps:
            raise InputError("these chains have other variables as their steps, so they cannot be compared")

    # Reading gambles

    def _gamble(self, values: GambleLike) -> Gamble:
        if isinstance(values, Hitting):
            return self._within_length(values)
        if not isinstance(values, Gamble):
            values = self._written_on(values).gamble(values)
        if holds_formulas(values):
            return rearranged(values, self._gamble)
        if self.length and not isinstance(values, VariableGamble) and self._is_joint(values.space):
            values = values.pulled_back(self.states**self.length, range(len(values.space)))
        if not isinstance(values, VariableGamble):
            values = self.variables.starting(values)
        elif not set(self._steps).isdisjoint(values.variables if self._steps else ()):
            values = values.renamed({step: self.variables.variable(place) for place, step in enumerate(self._steps, 1)})
        elif not values.spaces:
            values = values * self.variables.at(self.states.everything, 1)  # a constant
        path = as_path(self.states, values)
        if set(path.spaces) - {self.variables.name, STEPS}:
            raise InputError(f"the gamble {path} is not about the variables {self.variables}")
        self.variables.position(path.length)
        return path.one_by_one()

    def _is_joint(self, space: Space) -> bool:
        return isinstance(self.states, ProductSpace) and space != self.states and space == self.space

    def _written_on(self, values: object) -> Space:
        """A list or a dict may be about the first state, or like a function about the whole path."""
        if callable(values) and self.length is None:
            raise InputError("say which steps this function is about: make it a gamble on states**n")
        if isinstance(values, Mapping):
            return self.states if all(key in self.states for key in values) else self.space
        return self.states if isinstance(values, Sized) and len(values) == len(self.states) else self.space

    def _condition(self, given: EventLike) -> VariableEvent:
        if isinstance(given, Hitting) and self.length is None:
            raise InputError(f"a condition is about finitely many steps, and {given} is not")
        require_no_sample(self.states, given)
        if isinstance(given, list | tuple | set):
            given = (self.states if all(each in self.states for each in given) else self.space).event(given)
        elif not isinstance(given, Gamble | Hitting):
            given = self._written_on(given).event(given)
        return expression_of(self._gamble(given)).as_event()

    def _within_length(self, gamble: Hitting) -> VariableGamble:
        if self.length is None:
            raise InputError(f"{gamble} is about the whole path, so it has only a lower and an upper prevision")
        if gamble.word != "eventually":
            raise InputError("a hitting time needs a chain without end, since this one may stop short of the goal")
        return ~rectangle([~self.states.event(gamble.goal)] * horizon(self.length))

    def _argument(self, name: str, value: GambleLike) -> object:
        return value if isinstance(value, Hitting) and name == "gamble" else super()._argument(name, value)

    def _read_condition(self, given: EventLike | None, rule: str) -> ChainCondition:
        event = None if given is None else self._condition(given)
        if event is None or self._observed is None:
            return ChainCondition(event, self._observed if event is None else event, rule)
        [observed_name], [given_name] = self._observed.spaces, event.spaces
        if observed_name != given_name:
            raise InputError(f"the condition {event} is not about the variables of {self._observed}")
        return ChainCondition(event, event & self._observed, rule)

    def _credal_gamble(self, values: GambleLike) -> Gamble | None:  # type: ignore[override]
        with suppress(LimitError):
            self.enumerated()
            return self._on_paths(self._gamble(values))
        return None

    # Questions

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value]:
        condition = self._read_condition(query.given, query.rule)
        return [self._prevision(query.side, gamble, condition) for gamble in gambles]

    def _prevision(self, side: Side, values: GambleLike, condition: ChainCondition) -> Value:
        if isinstance(values, Hitting) and self.length is None:
            try:
                return cast(Value, self._answering.hitting(side, values, self.states.event(values.goal), condition))
            except NotPlain:
                raise UndecidedError(_NOT_PLAIN) from None
        read = self._gamble(values)

        def enumerated() -> Value:
            given = None if condition.given is None else self._on_paths(condition.given)
            ask: Callable[..., Value] = getattr(self._enumerated, side)
            return ask(self._on_paths(read), given, rule=condition.rule)

        names = ("measure", "layers", "stakes") if self._is_short else ()
        witnesses = {name: Later(partial(self._witness, enumerated, name)) for name in names}
        try:
            return self._answering.prevision(side, expression_of(read), condition, **witnesses)
        except NotPlain:
            if not self._is_short:
                raise UndecidedError(_NOT_PLAIN) from None
            return enumerated()

    @staticmethod
    def _witness(answer: Callable[[], Value], name: str) -> object:
        with suppress(LimitError):
            return getattr(answer(), name)
        return None

    @property
    def _is_short(self) -> bool:
        """Whether the paths are few enough to list."""
        return self.length is not None and max(len(self.states), 2) ** min(2 * self.length - 1, 64) <= MAX_ENTRIES

    def _desirability(self, quality: Desirability, gamble: GambleLike) -> Verdict:
        read = self._gamble(gamble)
        is_plain = self._answering.rows.are_plain
        if current_point() and self._is_short and (quality == "weakly_desirable" or not is_plain):
            return self._enumerated._desirability(quality, self._on_paths(read))  # one way for the whole range
        if is_plain or not self._is_short:
            verdict = UncertaintyModel._desirability(self, quality, read)
            if verdict.status == "undecided" and quality == "desirable" and is_plain:
                return self._answering.desirable(expression_of(read), verdict.lower)
            if verdict.status != "undecided":
                return verdict
            if not self._is_short:
                reason = f"{verdict.reason}. The rest needs a list of the chain's paths, and there are too many"
                return Verdict(None, Evidence(None, reason, lower=verdict.lower))
        return self._enumerated._desirability(quality, self._on_paths(read))

    def _avoids(self, loss: Loss) -> Verdict:
        if self._is_short and not self._answering.rows.are_plain:
            return self._enumerated._avoids(loss)
        lower = self._prevision("lower", self.states.everything, self._read_condition(None, "natural"))
        return from_prevision(f"avoids_{loss}", True, lower, "each of its rows is consistent")

    def given(self, event: EventLike, *, rule: str = "natural") -> Self:
        require_rule(rule)
        if rule == "regular":
            self._refuse("given", "regular extension updates measures, not desirable gambles. Ask with that rule")
        observed = self._read_condition(event, rule).whole
        if observed is None or observed.is_empty:
            raise InputError("the condition is empty: no path satisfies it")
        return type(self)(self._description, self.variables, observed, self._steps)

    @lifted(Sort.NUMBER)
    def lower_limit(
        self, gamble: GambleLike, *, width: Number = _WIDTH, budget: int = DEFAULT_BUDGET
    ) -> Value | Bounds:
        """The limit of the lower prevision of a gamble on the states at step ``n``, as ``n`` grows.

        A gamble on several steps is moved on as a whole. Where the previsions tend to several values in turn,
        ``NotApplicableError`` lists them. If no exact value is found within the ``budget`` of operations, an ergodic
        chain gives ``Bounds`` at most ``width`` apart, and any other an ``UndecidedError``.

        >>> from exact import Space, markov_chain
        >>> rows = {"a": [["1/2", "1/2"], ["3/4", "1/4"]], "b": [["1/4", "3/4"], ["1/3", "2/3"]]}
        >>> chain = markov_chain(Space("ab").measure([1, 0]), rows)
        >>> print(chain.lower_limit([1, 0]), chain.upper_limit([1, 0]))
        1/3 4/7
        """
        return self._answering.limit("lower", self._moving(gamble), positive(width), whole(budget, "the budget"))

    @lifted(Sort.NUMBER)
    def upper_limit(
        self, gamble: GambleLike, *, width: Number = _WIDTH, budget: int = DEFAULT_BUDGET
    ) -> Value | Bounds:
        """The limit of the upper prevision at step ``n``. The parameters are those of ``lower_limit``.

        >>> from exact import Space, markov_chain
        >>> rows = {"a": [["1/2", "1/2"], ["3/4", "1/4"]], "b": {"a": 1}}
        >>> print(markov_chain(Space("ab").measure([1, 0]), rows).upper_limit([1, 0]))
        6/7
        """
        return self._answering.limit("upper", self._moving(gamble), positive(width), whole(budget, "the budget"))

    def lower_by_step(self, gamble: GambleLike, *, budget: int = DEFAULT_BUDGET) -> Recurrence:
        """The lower prevision of a gamble on the states at step ``n``, for every ``n``, with its closed form.

        A gamble on several steps is moved on by ``n - 1``. If no recurrence is found within the ``budget`` of
        operations, this raises ``UndecidedError``. The answer is a ``Recurrence``. With parameters it is one
        for each piece of their range, which ``solved()`` lists and ``at(...)`` picks.

        >>> from exact import Space, markov_chain
        >>> rows = {"a": [["1/2", "1/2"], ["3/4", "1/4"]], "b": {"b": 1}}
        >>> print(markov_chain(Space("ab").measure([1, 0]), rows).lower_by_step([1, 0])(4))
        1/8
        """
        return cast(Recurrence, self._by_step("lower", gamble, budget))

    def upper_by_step(self, gamble: GambleLike, *, budget: int = DEFAULT_BUDGET) -> Recurrence:
        """The upper prevision at step ``n``, for every ``n``. The parameters are those of ``lower_by_step``.

        >>> from exact import Space, markov_chain
        >>> rows = {"a": [["1/2", "1/2"], ["3/4", "1/4"]], "b": {"b": 1}}
        >>> print(markov_chain(Space("ab").measure([1, 0]), rows).upper_by_step([1, 0])(4))
        27/64
        """
        return cast(Recurrence, self._by_step("upper", gamble, budget))

    def _by_step(self, side: Side, values: GambleLike, budget: int) -> Recurrence | RecurrenceFormula:
        gamble, allowed = self._in_the_long_run(values), whole(budget, "the budget")

        def ask(tried: Sequence[RecurrenceForm] = (), only: bool = False) -> Recurrence:
            return self._answering.by_step(side, expression_of(gamble), allowed, tried, only)

        def at_step(n: int) -> object:
            return getattr(self, side)(shift(gamble, n - 1))

        if not varies(self, gamble):
            return ask()
        return RecurrenceFormula(f"{side}_by_step({gamble})", ask, at_step, [self, gamble])

    def _at_any_step(self, side: Side, shape: str, gamble: Gamble) -> SizedQuestion:
        if shape != "moved":
            raise UndecidedError(f"in a chain, a {shape} over steps that end at a parameter is not decided")
        found = self._by_step(side, gamble, DEFAULT_BUDGET)
        return AtStep(side, gamble, found) if isinstance(found, Recurrence) else AtStepByPiece(side, gamble, found)

    def _moving(self, gamble: GambleLike) -> VariableGamble:
        return expression_of(self._in_the_long_run(gamble))

    def _in_the_long_run(self, gamble: GambleLike) -> Gamble:
        if self.length is not None:
            self._refuse("the long run", f"it ends after {shorten(text(self.length))} steps. Use a chain with no end")
        if self._observed is not None:
            self._refuse("the long run", "it has been updated. Start a chain from what was observed")
        return self._gamble(gamble)

    # As a value

    def _key(self) -> tuple[ChainDescription, Variables, VariableEvent | None, tuple[Variable, ...]]:
        return self._description, self.variables, self._observed, self._steps

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MarkovChain) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self.variables, self._description.after))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._key()

    def _table(self) -> Table:
        given = "" if self._observed is None else f", given {self._observed}"
        if self.formulas is not None:
            return Table(f"Markov chain {self.variables} in {self.states.names()}{given}, with parameters")
        rows = self._answering.rows
        shown = (
            [label(state), rows.rows[place].row.describe(self.states)] for state, place in zip(self.states, rows.after)
        )
        title = f"Markov chain {self.variables}{given}, from {rows.first.row.describe(self.states)}"
        return Table.abridged(title, ("after", "comes"), shown, len(self.states))


_SHORT = f"their number times that of their beginnings may be at most {MAX_ENTRIES:,}"
_NOT_PLAIN = (
    "the condition can have probability zero, and a row has desirable gambles or conditional assessments "
    "that may then matter. Only a chain whose paths can be listed takes those into account"
)
