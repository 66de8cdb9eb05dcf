"""What the outcomes of a claim file are, and how its values are read as gambles, events and measures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

from exact.core.arithmetic import OPERATORS, is_rational
from exact.core.gambles import VARYING_EVENT, Event, Gamble
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula
from exact.core.spaces import Outcome, ProductSpace, Space
from exact.core.tables import label, listed
from exact.core.terms import Constant, Named, Sort, Term, walk
from exact.core.variables import Variables, layouts
from exact.core.variables.gambles import SURE, VariableGamble, on_variables
from exact.errors import InputError, ParameterError, UndecidedError, suggestion
from exact.language.errors import WrongCount
from exact.language.values import DeclaredVariable, MarginalModel, Members, describe, sort_of
from exact.limits import MAX_OUTCOMES
from exact.models.desirability import Assessment, Model
from exact.numbers.rationals import shorten
from exact.numbers.relations import RELATIONS

if TYPE_CHECKING:
    from exact.theorems import Parameters

_KEPT_VALUES = 20_000_000  # in all the tables that are kept in case they are needed again
FEW_OUTCOMES = 4096  # up to so many joint values of variables, tables are quicker than expressions
_LEAST_GAIN = 8  # a tree is used in place of a list only if no bag has more than this share of the outcomes

# The operators that mean the same for an expression in variables as for its table
_WORDS = """= != < <= > >= and or not gamble event constant everywhere infimum supremum list each tuple indexed table []
    given p lower upper regular_lower regular_upper desirable weakly_desirable marginally_desirable almost_desirable"""
_ON_EXPRESSIONS = {*OPERATORS, *_WORDS.split()}


class ListNeeded(Exception):
    """The line goes through the outcomes, which are few enough but not yet listed."""


class World:
    """Listed outcomes, or all combinations of some variables, less the impossible ones.

    If the combinations are too many to list, or many and it works ``lazily``, each gamble stays an expression in the
    variables that it names.
    A topic whose models are of another kind puts a subclass in ``file.world``.
    """

    extension = "natural extension"  # what a model is, of its assumptions
    could_be_listed = False  # whether the outcomes are few enough to list, though they are not
    groups: Sequence[Variables] = ()  # the runs of exchangeable variables

    def __init__(
        self,
        listed: Space | None = None,
        variables: Sequence[DeclaredVariable] = (),
        kept: Sequence[int] | None = None,
        *,
        lazily: bool = False,
    ) -> None:
        self.listed, self.variables, self.kept = listed, tuple(variables), kept
        self.names = tuple(variable.name for variable in variables) if len(variables) > 1 else ()
        self.size = listed.size if listed else prod(variable.space.size for variable in variables)
        self.could_be_listed = lazily and len(variables) > 1 and FEW_OUTCOMES < self.size <= MAX_OUTCOMES
        self.is_listed = self.size <= MAX_OUTCOMES and not self.could_be_listed  # whether each gamble is a table
        self.room = _KEPT_VALUES // self.size if self.is_listed else _KEPT_VALUES  # how many tables to keep
        self._events: dict[tuple[object, ...], Gamble] = {}

    @property
    def is_declared(self) -> bool:
        return self.listed is not None or bool(self.variables) or type(self) is not World

    @cached_property
    def declared(self) -> Space:
        """All outcomes, the impossible ones too."""
        if self.listed is not None:
            return self.listed
        if not self.variables:
            raise InputError("declare the outcomes first, as in 'outcomes a, b, c' or 'variable X in {h, t}'")
        self.require_listed("this")
        factors = [variable.space for variable in self.variables]
        return ProductSpace(factors) if len(factors) > 1 else factors[0]

    @cached_property
    def space(self) -> Space:
        """The possible outcomes."""
        return self.declared if self.kept is None else Space(map(self.declared.outcome, self.kept))

    def model(self, assessments: Sequence[Assessment], parameters: Parameters | None) -> AnyModel:
        """The model of some assessments."""
        if self.is_listed or parameters is not None:
            return Model(self.space, assessments, parameters=parameters)
        from exact.language.decomposed import FileModel

        largest_bag = self.size // _LEAST_GAIN if self.could_be_listed else self.size
        return FileModel(self.expression_variables, assessments, self.require_listed, largest_bag)

    @cached_property
    def expression_variables(self) -> list[layouts.Variable]:
        """The variables, as gambles that are expressions name them."""
        return [layouts.Variable(variable.name, variable.space) for variable in self.variables]

    def require_own(self, model: object) -> None:
        """Refuse to name a model that lacks what all of this world's have."""

    def require_one_reading(self, model: object, arguments: Sequence[Term]) -> None:
        """Refuse a question whose arguments could mean something else to this model than to the file's."""
        if not isinstance(model, MarginalModel) or not self.is_reordering(model.variables):
            return
        written = (part for each in arguments for part in walk(each, skip=_is_defined_elsewhere))
        for part in written:
            if part.sort in (Sort.SET, Sort.TABLE) and any(_are_values(item, model) for item in part.parts):
                own, declared = (", ".join(map(str, each)) for each in (model.variables, self.variables))
                raise InputError(
                    f"a tuple has two readings here: the values of {own}, or of {declared}. "
                    f"Name the variables, as in ({own}) = (..)"
                )

    def is_reordered(self, model: object) -> bool:
        """Whether a model is about all the variables in another order, so that its joint values look like outcomes."""
        return isinstance(model, MarginalModel) and self.is_reordering(model.variables)

    def is_reordering(self, variables: Sequence[DeclaredVariable]) -> bool:
        return len(variables) == len(self.variables) and tuple(variables) != self.variables

    def require_declared_order(self, model: object) -> None:
        """Refuse to give out or take in the measures of such a model."""
        if self.is_reordered(model):
            raise InputError(
                "this model has the variables in another order than the file, so its measures have two readings. "
                f"Write NAME.marginal({listed(self.names, len(self.names))})"
            )

    def require_listed(self, word: str) -> None:
        """Stop a word that goes through all outcomes, if they are not listed."""
        self.prefer_list()
        if not self.is_listed:
            raise UndecidedError(f"this needs a list of all outcomes, which may have at most {MAX_OUTCOMES:,} of them")

    def prefer_list(self) -> None:
        """Have the line start again on tables, if that is possible."""
        if self.could_be_listed:
            raise ListNeeded

    def require_expressible(self, operator: str, operands: Sequence[object]) -> None:
        """Prefer a list, unless the operator is known to suit these operands when gambles are expressions."""
        if operator not in _ON_EXPRESSIONS:
            if operator == "measure" or any(map(_holds_expression, operands)):
                self.prefer_list()
        elif any(isinstance(each, VariableGamble) for each in operands):
            others = (each for each in operands if sort_of(each) in (Sort.MODEL, Sort.OBJECT, Sort.MEASURE))
            if not all(map(_takes_expressions, others)):
                self.prefer_list()

    def gamble(self, value: object) -> Gamble:
        """A gamble from a list, a table, a set of outcomes, a variable with numeric values, or a constant."""
        if isinstance(value, Gamble):
            is_on_variables = isinstance(value, VariableGamble) or isinstance(value.space, layouts.Layout)
            return value if is_on_variables else self.space.gamble(value)
        if isinstance(value, DeclaredVariable):
            return self._remembered((value,), lambda: self._of_values(value))
        if isinstance(value, Members | str):
            return self.event(value)
        if isinstance(value, list | dict):
            return self._from_entries(value)
        if is_rational(value) and self._has_numeric_outcomes:
            number = shorten(label(value))
            raise InputError(
                f"the outcomes are numbers, so a bare {number} has two readings. "
                f"Write {{{number}}} for the event, or constant({number}) for the constant gamble"
            )
        if _may_name_an_outcome(value) and self._has_numeric_outcomes:
            raise InputError(
                "the outcomes are numbers, so a formula that stands alone has two readings. For the constant gamble, "
                "write constant(..). For an event, write cases(S, {1}, {2}), or go through the outcomes with 'for'"
            )
        if sort_of(value) is Sort.NUMBER:
            return self.everything * value
        raise InputError(f"a gamble is needed here, not {describe(value)}")

    @property
    def everything(self) -> Event:
        return self.space.everything if self.is_listed else SURE

    def event(self, value: object) -> Event:
        """An event from a set of outcomes, or from a gamble with the values 0 and 1."""
        if isinstance(value, Gamble):
            return self.gamble(value).as_event()
        if isinstance(value, Members):
            events = [self.event(item) for item in value if isinstance(item, Gamble)]
            if len(value) == len(events) == 1:
                return events[0]
            if events and (len(self.variables) > 1 or any(len(each.vector.support()) > 1 for each in events)):
                raise InputError("this set lists events that are not outcomes. Write 'A or B' or 'A and B'")
            named = self.declared.event([self.outcome(item) for item in value if not isinstance(item, Gamble)])
            return self.restricted(named).as_event().union(*events)
        if isinstance(value, str):
            return self.event(Members([value]))
        if isinstance(value, list):
            raise InputError("[..] is a gamble, and an event is needed here. Write {..} with its outcomes")
        if isinstance(value, DeclaredVariable):
            raise InputError(f"{value} is a variable, not an event. Write {value} = {label(value.space.outcome(0))}")
        advice = ". Write {1} for an outcome, or X in {1, 2} for several values" if is_rational(value) else ""
        raise InputError(f"an event is needed here, not {describe(value)}{advice}")

    def named(self, outcome: str) -> Gamble:
        """The event of a named outcome."""
        return self._remembered((outcome,), lambda: self.restricted(self.declared.event([outcome])))

    def condition(self, value: object) -> Event:
        """An event that is not empty."""
        event = self.event(value)
        if event.is_empty:
            raise InputError("the condition is empty: no outcome satisfies it")
        return event

    def outcome(self, value: object) -> Outcome:
        """The outcome that a name, a label, a number or a tuple stands for."""
        if type(value) is Event and len(outcomes := value.outcomes) == 1:
            return outcomes[0]
        if isinstance(value, Event) and value.is_empty and self.kept is not None:
            raise InputError("an outcome is needed here, but this one is impossible. Leave it out")
        if not isinstance(value, str | tuple) and not is_rational(value):
            raise InputError(f"an outcome is needed here, not {describe(value)}")
        if len(self.variables) > 1 and not isinstance(value, tuple):
            owner = next((variable for variable in self.variables if value in variable.space), self.variables[0])
            shown = label(value)
            raise InputError(f"{shown} is no outcome. Say which variable has it, as in ({owner} = {shown})")
        return self.declared.outcome(self.declared.index(value))

    def measure(self, value: object, space: Space | None = None) -> Measure:
        """A measure on the outcomes or on another ``space``, from a list or a table of masses."""
        if not isinstance(value, Measure | list | dict) and type(value) is not tuple:
            raise InputError(f"a measure such as [1/3, 2/3] is needed here, not {describe(value)}")
        masses = value.values() if isinstance(value, dict) else value
        for mass in () if isinstance(value, Measure) else masses:
            if sort_of(mass) is not Sort.NUMBER:
                raise InputError(f"a measure lists numbers, not {describe(mass)}")
        return (space or self.space).measure(value)

    def compare(self, relation: str, variable: DeclaredVariable, other: object) -> Event:
        """The event that a variable is ``== != < <= > >=`` a value, or is ``==`` or ``!=`` another variable."""
        if isinstance(other, Event | tuple):
            other = self.outcome(other)
        key = (relation, variable, other)
        return self._remembered(key, lambda: self._compared(relation, variable, other)).as_event()

    def _compared(self, relation: str, variable: DeclaredVariable, other: object) -> Gamble:
        if isinstance(other, Formula):
            raise ParameterError(VARYING_EVENT)
        values = tuple(other.space) if isinstance(other, DeclaredVariable) else (other,)
        if relation not in ("==", "!="):
            if not all(map(is_rational, (*variable.space, *values))):
                raise InputError(f"labels have no order, so compare {variable} with = or !=, or write 'in {{..}}'")
        elif not any(value in variable.space for value in values):
            if isinstance(other, DeclaredVariable):
                raise InputError(f"{variable} and {other} have no value in common")
            known = [label(value) for value, _ in zip(variable.space, range(1000))]
            hint = suggestion(other, known) if isinstance(other, str) else ""
            raise InputError(
                f"{variable} never takes the value {shorten(label(other))}: "
                f"its range is {{{listed(known, variable.space.size)}}}{hint}"
            )
        if not isinstance(other, DeclaredVariable):
            return self.lifted(variable.space.event(lambda x: RELATIONS[relation](x, other)), variable)
        if relation not in ("==", "!="):
            return self.gamble(variable).compare(relation, self.gamble(other))
        codes = {value: code for code, value in enumerate(dict.fromkeys((*variable.space, *values)))}
        left, right = (self.lifted(each.space.gamble(codes.__getitem__), each) for each in (variable, other))
        return left.compare(relation, right)

    def _of_values(self, variable: DeclaredVariable) -> Gamble:
        if not all(map(is_rational, variable.space)):
            raise InputError(
                f"{variable} takes labels, so it is no gamble. Compare it in parentheses, "
                f"as in ({variable} = {label(variable.space.outcome(0))})"
            )
        return self.lifted(variable.space.gamble(list(variable.space)), variable)

    def lifted(self, gamble: Gamble, variable: DeclaredVariable) -> Gamble:
        """A gamble on the values of a variable, as one about that variable."""
        variable.space.require_same(gamble.space, "gamble")
        if variable.group is not None:
            about_one: Gamble = variable.group.at(gamble, variable.position)
            return about_one
        if not self.is_listed:
            return on_variables(gamble, [layouts.Variable(variable.name, variable.space)])
        declared = self.declared
        return self.restricted(
            declared.lift(gamble, variable.position) if isinstance(declared, ProductSpace) else gamble
        )

    def restricted(self, gamble: Gamble) -> Gamble:
        """A gamble on all declared outcomes, as one on those that are possible."""
        return gamble if self.kept is None else gamble.pulled_back(self.space, self.kept)

    def _from_entries(self, entries: list[object] | dict[Outcome, object]) -> Gamble:
        for entry in entries.values() if isinstance(entries, dict) else entries:
            if sort_of(entry) is not Sort.NUMBER:
                raise InputError(f"[..] is a gamble, so it lists numbers, not {describe(entry)}. An event is {{..}}")
        if len(entries) == self.declared.size:
            return self.restricted(self.declared.gamble(entries))
        if isinstance(entries, list) and len(entries) != self.space.size:
            error = WrongCount(f"the gamble has {len(entries)} values, but the space has {self.space.size} outcomes")
            error.length = len(entries)
            raise error
        return self.space.gamble(entries)

    def _remembered(self, key: tuple[object, ...], make: Callable[[], Gamble]) -> Gamble:
        if key not in self._events:
            if len(self._events) > self.room:
                self._events.clear()
            self._events[key] = make()
        return self._events[key]

    @cached_property
    def _has_numeric_outcomes(self) -> bool:
        spaces = [variable.space for variable in self.variables] or [self.declared]
        return any(is_rational(value) for space in spaces for value in space)


def _may_name_an_outcome(value: object) -> bool:
    """Whether it is a formula that picks among numbers, as a whole-number parameter or ``cases`` does."""
    return isinstance(value, Formula) and (value.is_discrete or getattr(value.term.bare, "operator", "") == "cases")


def _is_defined_elsewhere(term: Term) -> bool:
    return isinstance(term, Named) or term.sort is Sort.MODEL


def _are_values(term: Term, model: MarginalModel) -> bool:
    """Whether a term is a tuple that may list the variables' values in a model's order, and then means another."""
    if term.sort is not Sort.TUPLE or len(term.parts) != len(model.variables):
        return False
    pairs = list(zip((part.bare for part in term.parts), model.variables))
    if all(part == term.parts[variable.position].bare for part, variable in pairs):
        return False
    return all(not isinstance(part, Constant) or part.value in variable.space for part, variable in pairs)


def _takes_expressions(value: object) -> bool:
    return isinstance(value, Model) or (isinstance(value, UncertaintyModel) and value._takes_expressions)


def _holds_expression(value: object) -> bool:
    if isinstance(value, list | tuple | dict):
        return any(map(_holds_expression, value.values() if isinstance(value, dict) else value))
    return isinstance(value, VariableGamble)
