"""Estimating the set of measures along selection rules: Fröhlich and Williamson, section 5.3."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress
from math import ceil, floor
from typing import TypeAlias, cast

from exact.core.answers import Bounds, Evidence, Listing, Value, Verdict
from exact.core.arguments import positive
from exact.core.certificates import Certificate, Json
from exact.core.measures import Measure
from exact.core.parameters.holders import varies
from exact.core.tables import Table, Tabular
from exact.core.variables import VariableEvent, intersection
from exact.core.variables.diagrams import Diagram, Move, explore
from exact.core.variables.leaves import PathEvent
from exact.errors import InputError, ParameterError
from exact.limits import require_digits
from exact.models.processes.limits import horizon
from exact.models.processes.models import LocallyPrecise
from exact.numbers.enclosures import ball, enclose
from exact.numbers.rationals import Number, rounded, shorten, text, whole
from exact.sequences import FiniteSequence, Sequence, select, selection_rule
from exact.sequences.base import read_index
from exact.sequences.selection import BITS, SelectionRule, require_sequence

RuleLike: TypeAlias = SelectionRule | Iterable[int]
_Counts: TypeAlias = tuple[int, ...] | None  # None once a count is too high


def _exponential_bound(factor: int, rate: Fraction, digits: int = 20) -> Bounds:
    """``factor * exp(-rate)`` to that many significant digits, for a positive rate."""
    places = digits + ceil(rate * Fraction(435, 1000))
    require_digits(places)
    low, high = enclose(lambda: factor * (-ball(rate)).exp(), places)
    problem = {"kind": "estimation.decay", "factor": text(factor), "rate": text(rate)}
    certificate = Certificate(problem, [text(low), text(high)], {})
    return Bounds(low, high, Evidence(lambda: certificate, f"an enclosure of {factor} exp(-{shorten(text(rate))})"))


def _listed(rules: Iterable[RuleLike]) -> list[RuleLike]:
    listed = list(rules) if isinstance(rules, Iterable) and not isinstance(rules, Sequence) else []
    if not listed:
        raise InputError("give one or more selection rules in a list")
    return listed


def decisions(rule: RuleLike, n: int, seen: FiniteSequence | None = None) -> FiniteSequence:
    """The first ``n`` decisions of a rule. A predicate decides from the letters that were ``seen`` before."""
    if callable(rule):
        if seen is None:
            raise InputError("here a rule may depend on the index only. Make it with selection_rule")
        made: list[bool] = []
        select(seen, lambda past: made.append(bool(rule(past))))
        return selection_rule(made)
    read = rule if isinstance(rule, Sequence) and rule.space == BITS else selection_rule(rule)
    if read.length is not None and read.length < n:
        raise InputError("a rule is shorter than the sequence. Repeat it with periodic")
    return selection_rule(read.prefix(n))


def selection_estimate(
    sequence: Sequence, rules: Iterable[RuleLike], n: Number | None = None, least: int = 1
) -> Listing[Measure]:
    """The relative frequencies up to ``n`` along each rule that has selected at least ``least`` indices by then.

    For a ``sequence`` of outcomes, they estimate the set of measures, up to its convex hull. For measures, they are the
    theoretical means. The answer's ``rules`` are the positions in the list, from 0, of the rules that count.

    >>> from exact import Space, periodic, selection_estimate, selection_rule
    >>> odd, even = periodic(selection_rule([1, 0])), periodic(selection_rule([0, 1]))
    >>> print(*selection_estimate(Space("ht").sequence("hthhht"), [odd, even]))
    (h: 1) (h: 1/3, t: 2/3)
    """
    require_sequence(sequence)
    last, fewest = read_index(sequence, n), whole(least, "the least number of selected indices", least=1)
    prefix = sequence.prefix(last)
    bits = [decisions(rule, last, prefix) for rule in _listed(rules)]
    picked = [select(prefix, rule) for rule in bits]
    counted = tuple(place for place, part in enumerate(picked) if part.length >= fewest)
    if varies(prefix):  # each mass is then a formula with its own proof
        return cast("Listing[Measure]", [picked[place].frequencies() for place in counted])
    means = [Measure(sequence.space, picked[place].frequencies().vector) for place in counted]

    def certify() -> Certificate:
        stated = {"sequence": prefix.to_json(last), "rules": [rule.to_json(last) for rule in bits]}
        problem = {"kind": "estimation.selected", **stated, "index": text(last), "least": text(fewest)}
        proof = [picked[place].to_json(None) for place in counted] if last > _WALKED else []
        return Certificate(problem, [mean.to_json() for mean in means], proof)

    reason = f"the frequencies along the {len(counted)} of {len(bits)} rules that select enough indices"
    return Listing(means, Evidence(certify, reason, rules=counted), "Frequencies along selection rules")


_WALKED = 10_000_000  # up to here, the checker makes the selection itself


@dataclass(frozen=True, repr=False)
class CloseAlong(PathEvent):
    """The event that every relative frequency at some steps is less than ``within`` from its mean."""

    steps: tuple[int, ...]
    mean: Measure
    within: Fraction

    def build(self) -> Diagram:
        size, chosen = len(self.steps), set(self.steps)
        spans = [range(floor(size * (m - self.within)) + 1, ceil(size * (m + self.within))) for m in self.mean]

        def move(counts: _Counts, x: int) -> _Counts:
            if counts is None or counts[x] + 1 >= spans[x].stop:
                return None
            return (*counts[:x], counts[x] + 1, *counts[x + 1 :])

        def move_at(step: int) -> Move[_Counts]:
            return move if step in chosen else lambda counts, _: counts

        def close(counts: _Counts) -> int:
            return int(counts is not None and all(count in span for count, span in zip(counts, spans)))

        start: _Counts = (0,) * len(spans)
        return explore(len(spans), self.length, start, move_at, close)

    def to_json(self) -> Json:
        stated = {"steps": list(self.steps), "mean": self.mean.to_json(), "within": text(self.within)}
        return {"type": "selected", "length": self.length, **stated}

    def describe(self) -> str:
        return f"the frequencies at {len(self.steps)} selected steps are within {text(self.within)} of {self.mean}"


@dataclass(frozen=True, init=False, repr=False)
class SelectionBound(Tabular):
    """How likely it is that some rule's frequencies miss their theoretical mean by ``within`` or more, at step ``n``.

    The ``model`` gives the measure of each step. Only ``rules`` that have selected at least ``least`` steps count. See
    Fröhlich and Williamson, Proposition 5.8.

    >>> from exact import SelectionBound, Space, periodic, selection_rule
    >>> alternating = periodic(Space("ht").sequence([["1/3", "2/3"], ["2/3", "1/3"]]))
    >>> tail = SelectionBound(alternating, [periodic(selection_rule([1]))], 20, least=20, within="1/4")
    >>> print(tail.probability, bool(tail.holds()), tail.hoeffding.upper < 1 < tail.bound.lower)
    3910144/129140163 True True
    """

    model: LocallyPrecise
    rules: tuple[tuple[int, ...], ...]  # the steps that each selects
    n: int
    least: int
    within: Fraction

    def __init__(
        self,
        model: LocallyPrecise | Iterable[Measure] | Callable[[int], Measure],
        rules: Iterable[RuleLike],
        n: int,
        least: int,
        within: Number,
    ) -> None:
        length, fewest = horizon(n), whole(least, "the least number of selected steps", least=1)
        steps = tuple(tuple(compress(range(1, length + 1), decisions(rule, length))) for rule in _listed(rules))
        if fewest > max(map(len, steps)):
            raise InputError(f"no rule selects {fewest:,} of the first {length:,} steps")
        precise = model if isinstance(model, LocallyPrecise) else LocallyPrecise(model)
        if varies(precise, within):
            raise ParameterError("the selection bound takes no parameter, since it is an exponential")
        vars(self).update(model=precise, rules=steps, n=length, least=fewest, within=positive(within))

    @cached_property
    def means(self) -> Listing[Measure]:
        """The theoretical mean of each rule that counts."""
        rules = [selection_rule(map(set(steps).__contains__, range(1, self.n + 1))) for steps in self.rules]
        return selection_estimate(self.model.space.sequence(self.model.steps(self.n)), rules, self.n, self.least)

    @cached_property
    def event(self) -> VariableEvent:
        """The event itself."""
        space, counted = self.model.space, zip(self.means.rules, self.means)
        close = tuple(CloseAlong(space, self.n, self.rules[place], mean, self.within) for place, mean in counted)
        return ~intersection(map(VariableEvent.of, close))

    @cached_property
    def probability(self) -> Value:
        """Its exact probability."""
        found = self.model.lower(self.event)
        assert isinstance(found, Value)
        return found

    def _decay(self, hoeffding: bool, digits: int = 20) -> Bounds:
        rate = self.within**2 * self.least * (2 if hoeffding else Fraction(self.least, 2 * self.n))
        return _exponential_bound(2 * len(self.model.space) * len(self.rules), rate, digits)

    @property
    def bound(self) -> Bounds:
        """The published bound ``2 k |S| exp(-within^2 least^2 / 2n)``, for ``k`` outcomes and ``|S|`` rules."""
        return self._decay(hoeffding=False)

    @property
    def hoeffding(self) -> Bounds:
        """The stronger bound ``2 k |S| exp(-2 within^2 least)``."""
        return self._decay(hoeffding=True)

    def holds(self, *, hoeffding: bool = False) -> Verdict:
        """Whether the exact probability is at most the published bound, or with ``hoeffding`` Hoeffding's.

        The verdict has that ``probability`` and that ``bound``.

        >>> from exact import IID, SelectionBound, Space, selection_rule
        >>> fair = IID(Space("ht").measure(["1/2", "1/2"]))
        >>> SelectionBound(fair, [selection_rule([1] * 8)], 8, least=8, within="1/2").holds(hoeffding=True).status
        'holds'
        """
        probability, digits = self.probability, 20
        while probability in (bound := self._decay(hoeffding, digits)):
            digits *= 2
        holds = probability < bound.lower

        def certify() -> Certificate:
            stated = {"rules": list(map(list, self.rules)), "least": self.least, "within": text(self.within)}
            problem = {"kind": "estimation.selection_bound", **self.model.to_json(self.n), **stated}
            proof = {"probability": text(probability), "bound": bound.certificate.answer}
            return Certificate({**problem, "hoeffding": hoeffding}, holds, proof)

        shown = (f"{rounded(number):g}" for number in (probability, bound.lower))
        reason = "the exact probability is about {}, and the bound is about {}".format(*shown)
        return Verdict(holds, Evidence(certify, reason, probability=probability, bound=bound))

    def _table(self) -> Table:
        return Table(f"Deviations of {text(self.within)} along {len(self.rules)} selection rules, at step {self.n}")
