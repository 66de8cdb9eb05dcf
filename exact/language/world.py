"""What the outcomes of a claim file are, and how its values become gambles, events and models."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from math import prod
from typing import Any

from exact.core.gambles import RELATIONS, Event, Gamble
from exact.core.spaces import ProductSpace, Space
from exact.core.tables import label, listed
from exact.core.variables import VariableGamble
from exact.errors import InputError, suggestion
from exact.language.errors import WrongCount
from exact.language.values import Members, Span, Variable, describe, is_number
from exact.limits import require_enumerable
from exact.models.desirability import Model
from exact.numbers.rationals import shorten


class World:
    """Listed outcomes, or all combinations of some variables, less the impossible ones.

    A topic whose gambles or models are of another kind puts a subclass in ``scope.file.world``. Operators then
    apply ``+ - * / **`` to what ``gamble`` returns, and ``&``, ``.union`` and ``~`` to what ``event`` returns.
    """

    extension = "natural extension"  # what a model is, of its assumptions
    names: tuple[str, ...] = ()  # what the parts of an outcome stand for

    def __init__(
        self, listed: Space | None = None, variables: Sequence[Variable] = (), kept: Sequence[int] | None = None
    ) -> None:
        self.listed, self.variables, self.kept = listed, tuple(variables), kept
        self.names = tuple(variable.name for variable in variables) if len(variables) > 1 else ()
        self._events: dict[tuple[Any, ...], Any] = {}
        require_enumerable(prod(len(variable.values) for variable in self.variables))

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
        factors = [Space(variable.values) for variable in self.variables]
        return ProductSpace(factors) if len(factors) > 1 else factors[0]

    @cached_property
    def space(self) -> Space:
        """The possible outcomes."""
        return self.declared if self.kept is None else Space(map(self.declared.outcome, self.kept))

    def model(self, assessments: Sequence[Any], **options: Any) -> Any:
        """The model of some assessments. The options are those in ``scope.file.model_options``."""
        return Model(self.space, assessments, **options)

    def is_gamble(self, value: object) -> bool:
        """Whether operators should treat the value as a gamble or an event."""
        if isinstance(value, VariableGamble):  # where the outcomes are listed, it is about the steps of a process
            return self.listed is None
        return isinstance(value, Gamble | Variable | Members) or type(value) is list

    def gamble(self, value: Any) -> Any:
        """A gamble from a list, a table, a set of outcomes, a variable with numeric values, or a constant."""
        if isinstance(value, Gamble):
            return self.space.gamble(value)
        if isinstance(value, Variable):
            if not all(map(is_number, value.values)):
                raise InputError(
                    f"{value} takes labels, so it is no gamble. Compare it in parentheses, "
                    f"as in ({value} = {label(value.values[0])})"
                )
            return self._remembered((value,), lambda: self._lifted(Space(value.values).gamble(value.values), value))
        if isinstance(value, Members | str):
            return self.event(value)
        if isinstance(value, list | Mapping):
            return self._from_entries(value)
        if is_number(value) and self._has_numeric_outcomes:
            number = shorten(label(value))
            raise InputError(
                f"the outcomes are numbers, so a bare {number} has two readings. "
                f"Write {{{number}}} for the event, or constant({number}) for the constant gamble"
            )
        if is_number(value) or hasattr(value, "free_symbols"):
            return self.constant(value)
        raise InputError(f"a gamble is needed here, not {describe(value)}")

    def has_impossible_values(self, value: Any) -> bool:
        """Whether the value is a list that, as a gamble, loses the values of impossible outcomes."""
        is_whole = self.kept is not None and type(value) is list and len(value) == self.declared.size > len(self.kept)
        return is_whole and all(is_number(item) or hasattr(item, "free_symbols") for item in value)

    def require_listed(self, word: str) -> None:
        """Refuse a word that goes through all outcomes, if the space does not list them."""

    def constant(self, number: Any) -> Any:
        return self.space.everything * number

    def event(self, value: Any) -> Any:
        """An event from a set of outcomes, or from a gamble with the values 0 and 1."""
        if isinstance(value, Gamble):
            return self.space.event(value)
        if isinstance(value, Members):
            events = [item for item in value if isinstance(item, Gamble)]
            are_outcomes = len(self.variables) < 2 and all(len(self.event(e).vector.support()) < 2 for e in events)
            if events and len(value) > 1 and not are_outcomes:
                raise InputError(
                    f"{shorten(str(value))} lists events that are not outcomes. Write 'A or B' or 'A and B'"
                )
            named = self.declared.event([self.outcome(item) for item in value if not isinstance(item, Gamble)])
            return self._restricted(named).union(*events)
        if isinstance(value, str):
            return self.event(Members([value]))
        if isinstance(value, list):
            raise InputError("[..] is a gamble, and an event is needed here. Write {..} with its outcomes")
        if isinstance(value, Variable):
            raise InputError(f"{value} is a variable, not an event. Write {value} = {label(value.values[-1])}")
        advice = ". Write {1} for an outcome, or X in {1, 2} for several values" if is_number(value) else ""
        raise InputError(f"an event is needed here, not {describe(value)}{advice}")

    def condition(self, value: Any) -> Any:
        """An event that is not empty."""
        event = self.event(value)
        if getattr(event, "is_empty", False):
            raise InputError("the condition is empty: no outcome satisfies it")
        return event

    def outcome(self, value: Any) -> Any:
        """The outcome that a name, a label, a number or a tuple stands for."""
        if isinstance(value, Event) and len(outcomes := value.outcomes) == 1:
            return outcomes[0]
        if isinstance(value, Event) and value.is_empty and self.kept is not None:
            raise InputError("an outcome is needed here, but this one is impossible. Leave it out")
        if not isinstance(value, str | tuple) and not is_number(value):
            raise InputError(f"an outcome is needed here, not {describe(value)}")
        if len(self.variables) > 1 and not isinstance(value, tuple):
            owner = next((variable for variable in self.variables if value in variable.values), self.variables[0])
            raise InputError(
                f"{label(value)} is no outcome. Say which variable has it, as in ({owner} = {label(value)})"
            )
        return self.declared.outcome(self.declared.index(value))

    def measure(self, value: Any) -> Any:
        """A measure from a list or a table of masses."""
        return self.space.measure(value)

    def compare(self, relation: str, left: Any, right: Any) -> Any:
        """The event that two gambles, variables or values are ``= != < <= > >=``."""
        relation = "==" if relation == "=" else relation
        for variable, other, flipped in ((left, right, False), (right, left, True)):
            if isinstance(variable, Variable) and (isinstance(other, str | Variable) or is_number(other)):
                key = (relation, variable, other, flipped)
                return self._remembered(key, lambda key=key: self._compare_variable(*key))  # type: ignore[misc]
        if isinstance(left, str) or isinstance(right, str):
            raise InputError(f"{describe(left)} cannot be compared with {describe(right)}")
        first = self.gamble(left) if self.is_gamble(left) else self.constant(left)
        return first.compare(relation, self.gamble(right) if self.is_gamble(right) else right)

    def _compare_variable(self, relation: str, variable: Variable, other: Any, flipped: bool) -> Any:
        values = other.values if isinstance(other, Variable) else (other,)
        if relation not in ("==", "!="):
            if not all(map(is_number, (*variable.values, *values))):
                raise InputError(f"labels have no order, so compare {variable} with = or !=, or write 'in {{..}}'")
        elif set(values).isdisjoint(variable.values):
            known = [label(value) for value in variable.values[:1000]]
            if isinstance(other, Variable):
                raise InputError(f"{variable} and {other} have no value in common")
            hint = suggestion(other, known) if isinstance(other, str) else ""
            raise InputError(
                f"{variable} never takes the value {shorten(label(other))}: "
                f"its range is {{{listed(known, len(variable.values))}}}{hint}"
            )
        holds, own = RELATIONS[relation], Space(variable.values)
        if isinstance(other, Variable):
            return self._lifted((own * Space(values)).event(lambda pair: holds(*pair)), variable, other)
        return self._lifted(own.event(lambda x: holds(other, x) if flipped else holds(x, other)), variable)

    def _lifted(self, gamble: Gamble, *variables: Variable) -> Any:
        declared = self.declared
        product = declared if isinstance(declared, ProductSpace) else ProductSpace([declared])
        lifted = product.lift(gamble, *(variable.position for variable in variables))
        return self._restricted(type(lifted)(declared, lifted.vector))

    def _restricted(self, gamble: Any) -> Any:
        return gamble if self.kept is None else gamble.pulled_back(self.space, self.kept)

    def _from_entries(self, entries: Any) -> Any:
        for entry in entries.values() if isinstance(entries, Mapping) else entries:
            if isinstance(entry, str | Gamble | Variable | Span | list | tuple):
                raise InputError(f"[..] is a gamble, so it lists numbers, not {describe(entry)}. An event is {{..}}")
        if len(entries) == self.declared.size:
            return self._restricted(self.declared.gamble(entries))
        if isinstance(entries, list) and len(entries) != self.space.size:
            error = WrongCount(f"the gamble has {len(entries)} values, but the space has {self.space.size} outcomes")
            error.length = len(entries)
            raise error
        return self.space.gamble(entries)

    def _remembered(self, key: tuple[Any, ...], make: Callable[[], Any]) -> Any:
        if key not in self._events:
            if len(self._events) * self.declared.size > 20_000_000:
                self._events.clear()
            self._events[key] = make()
        return self._events[key]

    @cached_property
    def _has_numeric_outcomes(self) -> bool:
        outcomes = [value for variable in self.variables for value in variable.values] or self.declared
        return any(map(is_number, outcomes))
