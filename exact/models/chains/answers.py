"""The answers of a chain, with their certificates and their words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import inf
from typing import NamedTuple

from exact.core.answers import Bounds, Evidence, Infinity, Later, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event
from exact.core.interface import Side, from_prevision
from exact.core.measures import Measure
from exact.core.parameters.questions import Undecidable
from exact.core.spaces import Outcome, Space
from exact.core.tables import Table, Tabular, listed
from exact.core.variables import VariableEvent, VariableGamble
from exact.core.variables.diagrams import called_off
from exact.errors import InputError, NotApplicableError, UndecidedError
from exact.models.chains import long_run, recurrences
from exact.models.chains.conditioning import is_accepted, least_conditional
from exact.models.chains.description import ChainRows
from exact.models.chains.recurrences import Recurrence, RecurrenceForm
from exact.models.chains.rewards import RewardDiagram, rewarded
from exact.models.chains.settling import Orbit
from exact.models.chains.unbounded import Hitting, solved
from exact.models.processes.paths import path_json
from exact.models.processes.recursion import Transitions, lower_value, lower_values
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import for_users, text, with_decimal
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Vector

_SIGNS = {"lower": 1, "upper": -1}


class NoLimitError(NotApplicableError):
    """The previsions tend to several values in turn."""


class NotPlain(Exception):
    """The answer may rest on more than the credal sets of the rows."""


@dataclass(frozen=True, repr=False, eq=False)
class ChainPolicy(Tabular):
    """The choice that attains a value in a chain. Call it with the states so far for the measure of the next."""

    _states: Space
    _transitions: Transitions
    _gamble: RewardDiagram

    def __call__(self, past: Iterable[Outcome]) -> Measure:
        (diagram, rewards), transitions = self._gamble, self._transitions
        path, state = list(map(self._states.index, past)), 0
        if (time := len(path)) >= diagram.length:
            raise InputError(f"this policy chooses the first {diagram.length} measures only")
        for earlier, outcome in enumerate(path):
            state = diagram.following(earlier, state, outcome)
        left = diagram.length - 1 - time
        later = next(islice(lower_values(diagram, transitions, rewards), left, None))
        values = [list(column)[state] for column in transitions.columns(diagram, time, later)]
        if rewards and (paid := rewards[time]):
            values = [value + own[state] * transitions.total**left for value, own in zip(values, paid)]
        masses = transitions.lowest(values, time)[transitions.after[path[-1]] if path else 0]
        return self._states.measure([Fraction(masses.get(x, 0), transitions.total) for x in range(len(values))])

    def _table(self) -> Table:
        return Table(f"Policy for {self._gamble.diagram.length} steps. Call it with the states so far")


class ChainCondition(NamedTuple):
    """The event ``given`` in a question, and that together with what the chain has observed."""

    given: VariableEvent | None
    whole: VariableEvent | None
    rule: str

    def to_json(self) -> Json:
        rule = {} if self.rule == "natural" else {"rule": self.rule}
        return rule | ({} if self.given is None else {"given": path_json(self.given)})

    def __str__(self) -> str:
        return "" if self.whole is None else f" given {self.whole}, by {self.rule} extension,"


@dataclass(frozen=True)
class ChainSolver:
    """A chain with numbers in its rows. ``name`` is what reasons call it."""

    rows: ChainRows
    length: int | None
    observed: VariableEvent | None
    name: str

    @cached_property
    def _statement(self) -> Json:
        stated = self.rows.statement | ({} if self.length is None else {"length": str(self.length)})
        return stated | ({} if self.observed is None else {"observed": path_json(self.observed)})

    def _certificate(self, kind: str, question: Json, answer: object, proof: Json) -> Certificate:
        problem = {"kind": f"chains.{kind}", "chain": self._statement, **question}
        return Certificate(problem, answer, proof | self.rows.premises())

    def _require_plain(self) -> None:
        if not self.rows.are_plain:
            raise NotPlain

    def prevision(self, side: Side, gamble: VariableGamble, condition: ChainCondition, **witnesses: object) -> Value:
        sign, transitions = _SIGNS[side], self.rows.transitions.whole
        if condition.whole is None:
            paid = rewarded(gamble, sign)
            least = lower_value(paid.diagram, transitions, paid.rewards)  # first, since it refuses long numbers
            value = Fraction(sign, transitions.total**gamble.length * paid.diagram.denominator) * least
            method = f"backward recursion over {gamble.length:,} steps"
            witnesses["choice"] = ChainPolicy(self.rows.states, transitions, paid)
        else:
            signed = gamble.diagram.paying(sign * leaf for leaf in gamble.diagram.leaves)
            found = least_conditional(transitions, *called_off(signed, condition.whole.diagram), condition.rule)
            value = Fraction(sign, signed.denominator) * found.value
            method = "the generalised Bayes rule"
            if not found.is_ratio:
                self._require_plain()
                witnesses["is_given_null"] = True
                method = "its desirable gambles, since the condition can have probability zero"

        def certify() -> Certificate:
            question = {"side": side, "gamble": path_json(gamble), **condition.to_json()}
            return self._certificate("value", question, text(value), {})

        def proof() -> str:
            return (
                f"In {self.name}, the {side} prevision of {gamble}{condition} is {with_decimal(value)}, "
                f"from {method}.\nThe value after some states is the {side} expectation, in the row of the last, of "
                "the values one state later. The checker repeats that recursion."
            )

        return Value(value, Evidence(certify, f"in {self.name}, from {method}", proof, **witnesses))

    def hitting(self, side: Side, gamble: Hitting, goal: Event, condition: ChainCondition) -> Value | Infinity:
        given = None if condition.whole is None else condition.whole.diagram
        inside = list(map(bool, goal.vector.numerators))
        found = solved(self.rows.transitions, gamble.word, inside, side, given, condition.rule)
        if not found.is_ratio:
            self._require_plain()
        if found.value is None and current_point():
            raise Undecidable(f"the {side} prevision of {gamble} is infinite there, which no formula states")
        answer = "inf" if found.value is None else text(found.value)

        def certify() -> Certificate:
            question = {"side": side, "goal": goal.vector.support(), **condition.to_json()}
            return self._certificate(gamble.word, question, answer, found.proof())

        def from_states() -> dict[Outcome, Fraction | float]:
            values = (inf if each is None else for_users(each + Fraction(0)) for each in found.from_states)
            return dict(zip(self.rows.states, values))

        def reason() -> str:
            values = (f"{state}: {value}" for state, value in from_states().items())
            return f"in {self.name}, where the values from the states are {listed(values, len(inside), 6)}"

        def proof() -> str:
            equation = (
                "1 on the goal, and elsewhere" if gamble.word == "eventually" else "0 on the goal, and elsewhere 1 +"
            )
            return (
                f"The {side} prevision of {gamble}{condition} is {answer}, {reason()}.\nThose are the least "
                f"nonnegative values that are {equation} their own {side} expectation one step later."
            )

        evidence = Evidence(certify, reason, proof, from_states=Later(from_states))
        return Infinity(evidence) if found.value is None else Value(found.value + Fraction(0), evidence)

    def desirable(self, gamble: VariableGamble, lower: Value | Bounds) -> Verdict:
        """For a gamble whose ``lower`` prevision is 0, where the rows are plain."""
        gain = gamble.diagram if self.observed is None else called_off(gamble.diagram, self.observed.diagram)[0]
        transitions = self.rows.transitions.whole
        holds = any(gain.leaves) and is_accepted(transitions, gain, list(lower_values(gain, transitions)))
        if holds:
            reason = "each path on which it loses has a beginning after which its lower prevision is positive"
        elif any(gain.leaves):
            reason = "it loses on a path after no beginning of which its lower prevision is positive"
        else:
            reason = "it pays nothing"
        return from_prevision("desirable", holds, lower, f"its lower prevision is 0, and {reason}")

    def _from_states(self, side: Side, gamble: VariableGamble) -> Vector:
        """The lower prevision of the gamble, or of minus it, given each first state."""
        transitions, diagram = self.rows.transitions.whole, gamble.diagram
        signed = diagram.paying(_SIGNS[side] * leaf for leaf in diagram.leaves)
        after_one = next(islice(lower_values(signed, transitions), diagram.length - 1, None))
        values = [next(iter(column)) for column in transitions.columns(diagram, 0, after_one)]
        return Vector(stand_in(values), diagram.denominator * transitions.total ** (diagram.length - 1))

    def limit(self, side: Side, gamble: VariableGamble, width: Fraction, budget: int) -> Value | Bounds:
        sign, transitions, start = _SIGNS[side], self.rows.transitions, self._from_states(side, gamble)
        question, about = {"side": side, "gamble": path_json(gamble)}, f"the {side} prevision of {gamble}, moved on,"
        if cycle := long_run.limit_cycle(transitions, start, budget):
            if len(cycle.values) > 1:
                in_turn = listed((text(sign * value) for value in cycle.values), len(cycle.values))
                raise NoLimitError(f"there is no limit: {about} tends in turn to {in_turn}")
            value = sign * cycle.values[0]
            reason = f"in {self.name}, where the best measures come to repeat, so that the recursion is linear"
            return Value(
                value, Evidence(lambda: self._certificate("limit", question, text(value), cycle.proof), reason)
            )
        if current_point():
            raise Undecidable(f"no exact limit was found to which {about} tends")
        found = long_run.limit_enclosure(transitions, start, width, budget)
        if found is None:
            raise UndecidedError(f"{about} is not shown to have a limit, since the chain is not ergodic")
        ends = sorted([sign * found.low, sign * found.high])
        evidence = Evidence(
            lambda: self._certificate("limit_bounds", question, list(map(text, ends)), found.proof),
            f"in {self.name}, which is ergodic, from the values of all states after {found.proof['steps']:,} steps",
        )
        return Bounds(ends[0], ends[1], evidence, reached=found.high - found.low <= width)

    def by_step(
        self, side: Side, gamble: VariableGamble, budget: int, tried: Sequence[RecurrenceForm] = (), only: bool = False
    ) -> Recurrence:
        orbit = Orbit(self.rows.transitions, self._from_states(side, gamble), budget)
        if (found := recurrences.recurrence(orbit, _SIGNS[side], tried, only)) is None:
            failure = Undecidable if current_point() else UndecidedError
            raise failure(f"no recurrence was found for the {side} prevision of {gamble} at every step")
        form, trap = found

        def certify() -> Certificate:
            question = {"side": side, "gamble": path_json(gamble)}
            return self._certificate("by_step", question, form.to_json(), {"trap": trap.to_json()})

        reason = f"in {self.name}, where the best measures come to repeat, so that the recursion is linear"
        return Recurrence(form, Evidence(certify, reason, "", **({"points": form} if current_point() else {})))
