"""Functions of events: Möbius transforms, n-monotonicity and Choquet integrals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import compress, islice

from exact.core.answers import Answer, Evidence, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, require_model
from exact.core.labelled import Keyed, by_label
from exact.core.parameters.formulas import Formula, ScalarLike, Symbolic, scalar
from exact.core.parameters.holders import formulas_in, per_point, varies, with_ranges
from exact.core.parameters.questions import lifted, read_argument
from exact.core.progress import track
from exact.core.spaces import GambleLike, Outcome, Space
from exact.core.tables import Table, Tabular, listed
from exact.core.terms import Sort
from exact.core.valued import is_table
from exact.errors import InputError, LimitError
from exact.models.credal import lattice
from exact.models.credal.beliefs import Beliefs
from exact.models.credal.masks import EventOrOutcome, by_event, event_of, mask_of
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import for_users, rational, text, whole
from exact.numbers.vectors import Vector, quotient

MAX_FUNCTION_OUTCOMES = 22
MAX_MODEL_OUTCOMES = 16
MAX_STEPS = 20
_BATCH = 4096


class SetFunction(Tabular):
    """A number for every event of a space.

    ``values`` is a dict from events or tuples of outcomes, a function of a frozenset of outcomes, or a list in
    binary order: the empty event, the first outcome, the second, both, the third, and so on.
    A dict must name every event but the empty one, which is then 0, unless there is a ``default``.

    >>> from exact import SetFunction, Space
    >>> belief = SetFunction(Space("ab"), {("a",): "1/4", ("b",): "1/2", ("a", "b"): 1})
    >>> print(belief[["a"]], belief.moebius()[["a", "b"]], belief.choquet([4, 0]), bool(belief.is_n_monotone(2)))
    1/4 1/4 1 True
    """

    space: Space
    """The outcomes that its events are made of."""
    formulas: Symbolic | None = None  # those that it depends on
    _steps = 0  # the transforms that led to it
    _as_a_model = (
        "a set function, whose values could be lower or upper probabilities or masses. Say which, as in "
        "ProbabilityTable(space, lower=function).model() or belief_function(space, function)"
    )

    def __init__(
        self,
        space: Space,
        values: Keyed[ScalarLike] | Callable[[frozenset[Outcome]], ScalarLike] | Iterable[object],
        *,
        default: ScalarLike | None = None,
    ) -> None:
        if not isinstance(space, Space):
            raise InputError("a set function needs a Space first")
        if space.size > MAX_FUNCTION_OUTCOMES:
            raise LimitError(f"a set function may have at most {MAX_FUNCTION_OUTCOMES} outcomes")
        values = by_label(values)
        entries = _from_dict(space, values, default) if isinstance(values, Mapping) else _entries(space, values)
        self.space, self._entries = space, [e if type(e) is int else scalar(e) for e in entries]
        if held := [entry for entry in self._entries if isinstance(entry, Formula)]:
            self.formulas = with_ranges(held)
        else:
            vars(self)["vector"] = lattice.as_table(vars(self).pop("_entries"))

    @per_point
    def vector(self) -> Vector:
        """Internal. The values, in binary order."""
        return lattice.as_table(list(map(rational, self._entries)))

    def _argument(self, name: str, value: GambleLike) -> object:
        if name == "event":
            return event_of(self.space, mask_of(self.space, value))
        return read_argument(name, value, self.space.gamble)

    @property
    def _is_deferred(self) -> bool:
        """Whether it holds parameters that have no values yet."""
        return varies(self) and not current_point()

    def __getitem__(self, event: EventOrOutcome) -> Fraction:
        return self.value(event) if self._is_deferred else for_users(self.vector[mask_of(self.space, event)])

    def __iter__(self) -> Iterator[Fraction]:
        if self._is_deferred:
            return (self.value(event_of(self.space, mask)) for mask in range(1 << self.space.size))
        return map(for_users, self.vector)

    def items(self) -> Iterator[tuple[Event, Fraction]]:
        """Each event with its value, in binary order.

        >>> from exact import SetFunction, Space
        >>> print(*(f"{event}={value}" for event, value in SetFunction(Space("ab"), [0, "1/4", 0, 1]).items()))
        {}=0 {a}=1/4 {b}=0 {a, b}=1
        """
        return ((event_of(self.space, mask), value) for mask, value in enumerate(self))

    def nonzero(self) -> dict[tuple[Outcome, ...], Fraction]:
        """The values that are not 0, by the outcomes of their events. Of a Möbius transform: the focal sets.

        >>> from exact import SetFunction, Space
        >>> list(SetFunction(Space("ab"), [0, "1/4", 0, "3/4"]).nonzero())
        [('a',), ('a', 'b')]
        """
        outcomes = list(self.space)
        return {tuple(outcomes[i] for i in lattice.bits(mask)): self.vector[mask] for mask in self.vector.support()}

    def _stated(self) -> tuple[Json, Json]:
        """The function as certificates state it, and the proof of its values."""
        values = list(map(text, self._entries)) if self.formulas else self.vector.to_json()
        return {"type": "table", "space": self.space.to_json(), "values": values}, {}

    def _certifier(self, kind: str, answer: object, proof: Json, **query: object) -> Callable[[], Certificate]:
        def certify() -> Certificate:
            statement, derivation = self._stated()
            problem = {"kind": f"setfunctions.{kind}", "function": statement, **query}
            return Certificate(problem, answer, {"function": derivation, **proof})

        return certify

    def _derived(self, kind: str, transform: Callable[[Vector], Vector], reason: str) -> SetFunction:
        def state() -> tuple[Json, Json]:
            statement, derivation = self._stated()
            return {"type": kind, "of": statement}, derivation

        return computed([self], lambda: transform(self.vector), state, reason)

    @lifted(Sort.NUMBER)
    def value(self, event: EventOrOutcome) -> Value:
        """The same number as ``self[event]``, with the certificate of how the function was computed.

        >>> from exact import SetFunction, Space
        >>> print(SetFunction(Space("ab"), [0, "1/4", "1/2", 1]).conjugate().value(["b"]))
        3/4
        """
        mask = mask_of(self.space, event)
        certify = self._certifier("value", text(self.vector[mask]), {}, event=mask)
        return Value(self.vector[mask], Evidence(certify, f"the value at {event_of(self.space, mask)}"))

    @lifted(Sort.TRUTH)
    def equals(self, other: SetFunction) -> Verdict:
        """Does the ``other`` agree with it on every event? A no has an ``event`` on which they differ.

        >>> from exact import SetFunction, Space
        >>> print(SetFunction(Space("ab"), [0, 0, 0, 1]).equals(SetFunction(Space("ab"), [0, 0, 1, 1])).event)
        {b}
        """
        if not isinstance(other, SetFunction):
            raise InputError(f"a set function can be compared only with another, not with a {type(other).__name__}")
        self.space.require_same(other.space, "other set function")

        def certify() -> Certificate:
            statement, derivation = other._stated()
            return self._certifier("equals", self == other, {"other": derivation}, other=statement)()

        if self == other:
            return Verdict(True, Evidence(certify, "they agree on every event"))
        event = event_of(self.space, next(mask for mask, (a, b) in enumerate(zip(self, other)) if a != b))
        reason = f"at {event} one has {text(self[event])} and the other {text(other[event])}"
        return Verdict(False, Evidence(certify, reason, event=event))

    def moebius(self) -> SetFunction:
        """The masses ``m`` whose sum over the subsets of each event is its value. It takes n·2^n steps.

        >>> from exact import SetFunction, Space
        >>> print(*SetFunction(Space("ab"), [0, "1/4", "1/2", 1]).moebius())
        0 1/4 1/2 1/4
        """
        reason = "the masses of the subsets of each event sum to its value"
        return self._derived("moebius", partial(lattice.transformed, inverse=False), reason)

    def moebius_inverse(self) -> SetFunction:
        """The function whose Möbius transform this is.

        >>> from exact import SetFunction, Space
        >>> print(*SetFunction(Space("ab"), [0, "1/4", "1/2", "1/4"]).moebius_inverse())
        0 1/4 1/2 1
        """
        reason = "each value is the sum of the masses of the event's subsets"
        return self._derived("moebius_inverse", partial(lattice.transformed, inverse=True), reason)

    def conjugate(self) -> SetFunction:
        """One minus the value of the complement: upper probabilities from lower ones, and back.

        >>> from exact import SetFunction, Space
        >>> print(*SetFunction(Space("ab"), [0, "1/4", "1/2", 1]).conjugate())
        0 1/2 3/4 1
        """
        return self._derived("conjugate", lattice.conjugate, "each value is one minus that of the complement")

    @lifted(Sort.TRUTH)
    def is_n_monotone(self, n: int) -> Verdict:
        """Is each event's value at least what inclusion and exclusion gives for any ``n`` or fewer subsets of it?

        1-monotone means monotone. A no has such an ``event`` and the ``family`` of its subsets.

        >>> from exact import SetFunction, Space
        >>> verdict = SetFunction(Space("ab"), [0, "2/3", "2/3", 1]).is_n_monotone(2)
        >>> print(verdict.status, verdict.event, *sorted(map(str, verdict.family)))
        refuted {a, b} {a} {b}
        """
        order = min(whole(n, "the order of monotonicity", least=1), self.space.size)
        masses = lattice.transformed(self.vector, inverse=False)
        found = lattice.violation(self.vector, masses.numerators, order)
        stated = text(whole(n, "n"))
        if found is None:
            reason = f"no family of up to {stated} events breaks the inequality"
            return Verdict(True, Evidence(self._certifier("n_monotone", True, {}, n=stated), reason))
        mask, dropped = found
        between = (m for m in masses.support() if m & dropped == dropped and m | mask == mask)
        bound = self.vector[mask] - quotient(sum(masses.numerators[m] for m in between), masses.denominator)
        event = event_of(self.space, mask)
        family = tuple(event_of(self.space, mask ^ 1 << bit) for bit in lattice.bits(dropped))
        shown = listed(map(str, family), len(family))
        rule = f"its subset {shown} has" if len(family) == 1 else f"inclusion and exclusion over {shown} gives"
        certify = self._certifier("n_monotone", False, {"event": mask, "dropped": dropped}, n=stated)
        reason = f"{event} has the value {text(self.vector[mask])}, but {rule} {text(bound)}"
        return Verdict(False, Evidence(certify, reason, event=event, family=family))

    def is_completely_monotone(self) -> Verdict:
        """Is it n-monotone for every n? That is so exactly when no nonempty event has a negative Möbius mass.

        A no has such an ``event``, and the ``family`` of ``is_n_monotone``.

        >>> from exact import SetFunction, Space
        >>> print(SetFunction(Space("ab"), [0, "2/3", "2/3", 1]).is_completely_monotone().event)
        {a, b}
        """
        return self.is_n_monotone(self.space.size)

    @lifted(Sort.NUMBER)
    def choquet(self, gamble: GambleLike) -> Value:
        """The Choquet integral: each rise of the gamble, from 0 on, times the value of the event that it gets so high.

        For a coherent lower probability this is its natural extension only if it is 2-monotone.

        >>> from exact import SetFunction, Space
        >>> print(SetFunction(Space("ab"), [0, "1/4", "1/2", 1]).choquet([5, 1]))
        2
        """
        f, rows, reached, value = self.space.gamble(gamble), [], Fraction(0), Fraction(0)
        for level in sorted(set(f.vector)):
            event = f.compare(">=", level)
            rows.append([level, level - reached, event, self[event]])
            reached, value = level, value + (level - reached) * self[event]
        title = f"The Choquet integral of {f} is {text(value)}, the sum of rise × value:"
        certify = self._certifier("choquet", text(value), {}, gamble=f.to_json())
        reason = "the Choquet integral, which can be below the natural extension unless the function is 2-monotone"
        return Value(value, Evidence(certify, reason, Table(title, ["level", "rise", "event", "value"], rows).text))

    def __eq__(self, other: object) -> bool:
        if is_table(other):
            other = SetFunction(self.space, other)
        if varies(self, other) and not current_point():
            return self is other
        if not isinstance(other, SetFunction):
            return NotImplemented
        return (self.space, self.vector) == (other.space, other.vector)

    def __hash__(self) -> int:
        return id(self) if self._is_deferred else hash(self.vector)

    def _table(self) -> Table:
        if self._is_deferred:
            return Table(f"Set function on {self.space.names()}, which depends on parameters")
        entries = self.vector.numerators
        rows = ([event_of(self.space, mask), self.vector[mask]] for mask in compress(range(len(entries)), entries))
        return Table.abridged("Set function, 0 where not shown", (), rows, len(entries) - entries.count(0))


class _ParametricSetFunction(SetFunction):
    """What ``build`` makes, at each point, of ``sources`` that hold parameters."""

    def __init__(self, space: Space, sources: object, build: Callable[[], SetFunction], steps: int = 0) -> None:
        self.space, self.formulas, self._build = space, with_ranges(formulas_in(sources)), build
        self._steps = steps

    @per_point
    def _built(self) -> SetFunction:
        return self._build()

    @per_point
    def vector(self) -> Vector:
        return self._built.vector

    def _stated(self) -> tuple[Json, Json]:
        return self._built._stated()


class _CertifiedSetFunction(Answer, SetFunction):
    """A set function with the certificate of how it was computed."""

    def __init__(
        self, space: Space, vector: Vector, state: Callable[[], tuple[Json, Json]], reason: str, steps: int = 0
    ) -> None:
        def certify() -> Certificate:
            return self._certifier("values", vector.to_json(), {})()

        self.space, self.vector, self._state, self.evidence = space, vector, cache(state), Evidence(certify, reason)
        self._steps = steps

    def _stated(self) -> tuple[Json, Json]:
        return self._state()

    def __reduce__(self) -> tuple[object, ...]:
        return _CertifiedSetFunction, (
            self.space,
            self.vector,
            partial(tuple, self._stated()),
            self.reason,
            self._steps,
        )


def computed(
    sources: Sequence[SetFunction],
    table: Callable[[], Vector],
    state: Callable[[], tuple[Json, Json]],
    reason: str,
    *numbers: object,
) -> SetFunction:
    """The function whose ``table`` comes from other functions and numbers. With parameters, that waits for a point."""
    steps = 1 + max(source._steps for source in sources)
    if steps > MAX_STEPS:
        raise LimitError(f"a set function may come from at most {MAX_STEPS} transforms in a row")

    def build() -> SetFunction:
        return _CertifiedSetFunction(sources[0].space, table(), state, reason, steps)

    if varies(*sources, *numbers) and not current_point():
        return _ParametricSetFunction(sources[0].space, [*sources, *numbers], build, steps)
    return build()


def _from_dict(space: Space, values: Keyed[ScalarLike], default: ScalarLike | None) -> list[object]:
    entries: list[object] = [default if default is None else scalar(default)] * (1 << space.size)
    entries[0] = 0
    for mask, value in by_event(space, values, "values").items():
        entries[mask] = value
    missing = next((mask for mask, entry in enumerate(entries) if entry is None), None)
    if missing is not None:
        raise InputError(
            f"the set function has no value for {event_of(space, missing)}. "
            "Name a default, or use a ProbabilityTable for a partial table"
        )
    return entries


def _subsets(outcomes: list[Outcome]) -> list[frozenset[Outcome]]:
    subsets = [frozenset[Outcome]()]
    for outcome in outcomes:
        subsets += [subset | {outcome} for subset in subsets]
    return subsets


def _entries(space: Space, values: object) -> list[ScalarLike]:
    if callable(values):
        outcomes, half = list(space), space.size // 2
        firsts = _subsets(outcomes[:half])
        return [values(first | last) for last in _subsets(outcomes[half:]) for first in firsts]
    if isinstance(values, str | set | frozenset | Gamble) or not isinstance(values, Iterable):
        raise InputError("give a set function as a dict from events, a function of them, or a list in binary order")
    entries = list(islice(values, (1 << space.size) + 1))
    if len(entries) != 1 << space.size:
        raise InputError(f"a set function on {space.size} outcomes needs {1 << space.size} values")
    return entries


def lower_probabilities(beliefs: AnyModel) -> SetFunction:
    """The lower probability of every event under ``beliefs``, which is a model, with one certificate for them all.

    >>> from exact import Model, P, Space, lower_probabilities
    >>> print(*lower_probabilities(Model(Space("abc"), [P([1, 1, 0]) >= "1/2"])))
    0 0 0 1/2 0 0 0 1
    """
    if varies(beliefs) and not current_point():
        return _ParametricSetFunction(
            require_model(beliefs, "a table").credal_set().space, beliefs, partial(lower_probabilities, beliefs)
        )
    subject = Beliefs(beliefs)
    space = subject.polytope.space
    if space.size > MAX_MODEL_OUTCOMES:
        raise LimitError(f"the lower probability of every event is computed for at most {MAX_MODEL_OUTCOMES} outcomes")
    masks = range(1 << space.size)
    parts = [masks[start : start + _BATCH] for start in masks[::_BATCH]]
    found = [
        subject.shape.minima([event_of(space, mask).vector for mask in part])
        for part in track(parts, "Extending to each event", len(parts))
    ]
    vector = lattice.as_table([value for minima in found for value in minima.values])

    def state() -> tuple[Json, Json]:
        statement, derivation = subject.stated_with_proof()
        proofs = [minima.proof(place).to_json() for minima in found for place in range(len(minima.values))]
        return {"type": "lower_probabilities", **statement}, {**derivation, "events": proofs}

    return _CertifiedSetFunction(space, vector, state, "each value is attained by a measure, and no member is below it")


def upper_probabilities(beliefs: AnyModel) -> SetFunction:
    """The upper probability of every event under ``beliefs``, which is a model, with one certificate for them all.

    >>> from exact import Model, P, Space, upper_probabilities
    >>> print(*upper_probabilities(Model(Space("ab"), [P([1, 0]) >= "1/4"])))
    0 1 3/4 1
    """
    return lower_probabilities(beliefs).conjugate()
