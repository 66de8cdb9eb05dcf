"""For each way of choosing measures, the least expectation of a diagram, with what proves it.

Trying each choice and backward induction need only the order of a field, so they also serve where there are
parameters. The other searches round and bisect.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations_with_replacement, product, repeat
from math import ceil, comb, floor
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from exact.core.measures import Measure
from exact.core.parameters.questions import Undecidable
from exact.core.spaces import Outcome
from exact.core.variables.counts import count_vectors
from exact.core.variables.diagrams import CountDiagram, Diagram, expected_payoffs
from exact.errors import LimitError
from exact.models.processes import branching, subdivision
from exact.models.processes.adaptive import Policy, chance_under_best, choosing_among
from exact.models.processes.limits import MAX_WORK, work
from exact.models.processes.linear import (
    WholeMasses,
    denominator_bits,
    expectation,
    iid_expectation,
    multiset_expectations,
    multisets,
    scale_of,
)
from exact.models.processes.recursion import lower_value
from exact.models.processes.segments import SegmentRatio
from exact.numbers.algebraic import Real, evaluate, real_json
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text
from exact.numbers.vectors import combine, integer_rows, quotient

_CHECKED_MULTISET_WORK = 50_000_000
_MULTISET_BITS = 10**9
_MULTISET_ROWS = 100
_CHECKED_DEGREE = 60
_MOST_TRIED = 2_000_000  # choices times states


MeasureChoice: TypeAlias = (
    Measure | tuple[Measure, ...] | Policy | dict[Outcome, Real] | None
)  # a dict has irrational masses


class Optimum(NamedTuple):
    """Bounds on a least value. The ``choice`` attains ``high``, and certificates state it as ``witness``."""

    low: Fraction
    high: Fraction
    choice: MeasureChoice
    witness: object
    proof: object
    method: str
    ratio: SegmentRatio | None = None


class Optimiser:
    """Linear problems, and through them the least ratio of two expectations."""

    def least(self, diagram: Diagram, budget: int) -> Optimum:
        raise NotImplementedError

    def least_with_chance(self, gain: Diagram, event: Diagram, budget: int) -> tuple[Optimum, Fraction]:
        """``least``, and the probability under its choice of an event on the same graph."""
        found = self.least(gain, budget)
        assert isinstance(found.choice, tuple)
        return found, _mean(event, found.choice)

    def least_probability(self, event: Diagram, budget: int) -> Optimum:
        """Enough of ``least`` to tell whether the lower probability is zero."""
        rough = self.least(event, 0)
        return self.least(event, budget) if rough.low == 0 < rough.high else rough

    def relaxed_ratio(self, top: Diagram, bottom: Diagram, stuck: Optimum) -> Optimum:
        """The ratio, with a bound from below that needs no search."""
        raise NotImplementedError

    def least_ratio(self, top: Diagram, bottom: Diagram, width: Fraction, budget: int) -> Optimum | None:
        """Dinkelbach's iteration, over the choices with a positive denominator. None if there is no such choice."""
        if set(bottom.leaves) == {1}:
            return self.least(top, budget)
        ratio, best = max(top.leaves) + Fraction(1), None
        while True:
            gain = top.paying(u * ratio.denominator - w * ratio.numerator for u, w in zip(top.leaves, bottom.leaves))
            found, chance = self.least_with_chance(gain, bottom, budget)
            if found.high < 0:
                ratio += found.high / ratio.denominator / chance
                best = found._replace(low=ratio, high=ratio)
            elif best is None:
                return None
            else:
                return best._replace(proof=found.proof) if found.low >= 0 else self.relaxed_ratio(top, bottom, best)


def _mean(diagram: Diagram, measures: Sequence[Measure]) -> Fraction:
    if current_point():  # the shortcuts for counts need whole numbers
        if isinstance(diagram, CountDiagram) and all(measure is measures[0] for measure in measures):
            return quotient(iid_expectation(diagram.leaves, diagram.length, list(measures[0].vector)), 1)
        return quotient(expected_payoffs(diagram, [list(measure.vector) for measure in measures])[0], 1)
    masses = {id(measure): tuple(measure.vector.numerators) for measure in measures}
    steps = [masses[id(measure)] for measure in measures]
    return Fraction(expectation(diagram, steps), scale_of(steps))


def _method(diagram: Diagram) -> str:
    return "count vectors" if isinstance(diagram, CountDiagram) else f"{diagram.states():,} kinds of past"


def _rounded(low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
    """Short decimals around an enclosure, which widen it by a fifth at most."""
    if low == high:
        return low, high
    scale = 10 ** len(text(ceil(10 / (high - low))))
    return Fraction(floor(low * scale), scale), Fraction(ceil(high * scale), scale)


class ChosenMeasures(NamedTuple):
    """The measure of each step, as users see that ``choice`` and as certificates state it."""

    steps: Sequence[Measure]
    choice: MeasureChoice
    witness: object = None


class TryingEach(Optimiser):
    """The choices are made in advance, and are few enough to try."""

    def candidates(self, diagram: Diagram) -> Iterable[ChosenMeasures]:
        raise NotImplementedError

    def method(self, diagram: Diagram) -> str:
        return "trying each measure"

    def _best(self, diagram: Diagram, values: Iterable[tuple[Fraction, ChosenMeasures]]) -> Optimum:
        value, best = min(values, key=itemgetter(0))
        return Optimum(value, value, best.choice, best.witness, None, self.method(diagram))

    def least(self, diagram: Diagram, budget: int) -> Optimum:
        return self._best(diagram, ((_mean(diagram, each.steps), each) for each in self.candidates(diagram)))

    def least_probability(self, event: Diagram, budget: int) -> Optimum:
        if not current_point():
            return self.least(event, budget)
        # Only the signs matter. Which probability is least would cut the range for nothing.
        return self._best(event, ((Fraction(_mean(event, each.steps) > 0), each) for each in self.candidates(event)))

    def least_ratio(self, top: Diagram, bottom: Diagram, width: Fraction, budget: int) -> Optimum | None:
        if set(bottom.leaves) == {1}:
            return self.least(top, budget)
        chances = ((_mean(bottom, each.steps), each) for each in self.candidates(top))
        ratios = [(_mean(top, each.steps) / chance, each) for chance, each in chances if chance > 0]
        return self._best(top, ratios) if ratios else None


@dataclass
class PreciseSteps(TryingEach):
    """Nothing is chosen."""

    steps: tuple[Measure, ...]

    def candidates(self, diagram: Diagram) -> Iterable[ChosenMeasures]:
        return [ChosenMeasures(self.steps, self.steps)]

    def method(self, diagram: Diagram) -> str:
        return f"a sum over {_method(diagram)}"


class OverMeasures(Optimiser):
    """The choice is among some measures, which are in ascending order unless they hold parameters."""

    def __init__(self, members: tuple[Measure, ...]) -> None:
        self.members, self.space = members, members[0].space
        # The corners have the same hull. Of many coins, the two outermost are enough.
        are_coins_in_order = len(self.space) == 2 and not current_point()
        self.corners = members[:: max(1, len(members) - 1)] if are_coins_in_order else members
        self.rows: list[WholeMasses] = list(map(tuple, integer_rows([corner.vector for corner in self.corners])))


class IIDOverFiniteSet(TryingEach, OverMeasures):
    """One member of a finite set is chosen for all steps."""

    def candidates(self, diagram: Diagram) -> Iterable[ChosenMeasures]:
        return (ChosenMeasures([member] * diagram.length, member, place) for place, member in enumerate(self.members))


class EverySequence(TryingEach, OverMeasures):
    """A member is chosen for each step. For a gamble on counts, their order does not matter."""

    def candidates(self, diagram: Diagram) -> Iterable[ChosenMeasures]:
        members, length, on_counts = self.members, diagram.length, isinstance(diagram, CountDiagram)
        count = count_vectors(length, len(members)) if on_counts else len(members) ** length
        if count * diagram.states() > _MOST_TRIED:
            raise LimitError(f"a formula for a data model may take at most {_MOST_TRIED:,} choices times states")
        sequences = combinations_with_replacement(members, length) if on_counts else product(members, repeat=length)
        return (ChosenMeasures(steps, steps) for steps in sequences)


class IIDAtAVertex(IIDOverFiniteSet):
    """One point of a polytope for all steps does no better than a vertex for each, so a vertex may prove best."""

    def least_ratio(self, top: Diagram, bottom: Diagram, width: Fraction, budget: int) -> Optimum | None:
        found = super().least_ratio(top, bottom, width, budget)
        relaxed = EverySequence(self.members).least_ratio(top, bottom, width, budget)
        if found is None or relaxed is None or found.low != relaxed.low:
            raise Undecidable(
                "the best measure for all steps may lie inside the credal set, at a root of a polynomial. "
                "That is no rational function of the parameters in general. Use a finite set of measures"
            )
        return found


class IIDOverPolytope(IIDOverFiniteSet):
    """One point of a polytope is chosen for all steps. Only vertices need be tried for a probability of zero."""

    def least_probability(self, event: Diagram, budget: int) -> Optimum:
        found = IIDOverFiniteSet(self.corners).least(event, budget)
        return found._replace(witness=[str(int(corner == found.choice)) for corner in self.corners])

    def least_ratio(self, top: Diagram, bottom: Diagram, width: Fraction, budget: int) -> Optimum | None:
        found = subdivision.least_ratio(top, bottom, self.rows, width * 4 / 5, budget)
        if found is None:
            return None
        ratio = found.ratio if top.length <= _CHECKED_DEGREE else None
        if rare := ratio and ratio.rational_least(found.low, found.high):
            value, point, roots = rare
            first, second = self.corners
            masses = {x: evaluate([second[x], first[x] - second[x]], point) for x in self.space}
            proof = {"roots": list(map(real_json, roots))}
            return Optimum(value, value, masses, point.to_json(), proof, "isolating the roots of a polynomial")
        vector = combine([(weight, corner.vector) for weight, corner in zip(found.point, self.corners)])
        method = f"bounding the polynomial on {found.cuts.count(None):,} pieces of the set"
        choice = Measure(self.space, vector)
        return Optimum(
            *_rounded(found.low, found.high), choice, list(map(text, found.point)), found.cuts, method, found.ratio
        )


class BackwardInduction(OverMeasures):
    """Each measure is chosen knowing the past."""

    def _scale(self, diagram: Diagram) -> int:
        return int(sum(self.rows[0]) ** diagram.length)

    def least(self, diagram: Diagram, budget: int) -> Optimum:
        value = quotient(lower_value(diagram, choosing_among(self.rows)), self._scale(diagram))
        policy = Policy(self.corners, self.rows, diagram)
        return Optimum(value, value, policy, None, None, f"backward recursion over {_method(diagram)}")

    def least_with_chance(self, gain: Diagram, event: Diagram, budget: int) -> tuple[Optimum, Fraction]:
        """One recursion gives both, with the gain in the high bits and the probability in the low ones."""
        scale = self._scale(gain)
        if current_point():  # a formula has no bits
            return self.least(gain, budget), quotient(chance_under_best(gain, event, self.rows), scale)
        shift = scale.bit_length()
        found = self.least(gain.paying((g << shift) + inside for g, inside in zip(gain.leaves, event.leaves)), budget)
        total, chance = divmod(int(found.low * scale), 1 << shift)
        return found._replace(low=Fraction(total, scale), high=Fraction(total, scale)), Fraction(chance, scale)


class IndependentSteps(OverMeasures):
    """A measure is chosen for each step before any outcome is seen."""

    def least(self, diagram: Diagram, budget: int) -> Optimum:
        rows, length = self.rows, diagram.length
        bits, scale = denominator_bits([rows[0]] * length), sum(rows[0]) ** length
        checking = comb(length + len(rows) + diagram.outcomes - 2, length) * diagram.outcomes
        are_coins = len(rows) == diagram.outcomes == 2
        is_affordable = length * bits < _MULTISET_BITS if are_coins else work(checking, bits) < MAX_WORK
        if isinstance(diagram, CountDiagram) and 1 < len(rows) <= _MULTISET_ROWS and is_affordable:
            values = multiset_expectations(diagram, rows)
            low = high = min(values)
            counts = multisets(len(rows), length).outcome(values.index(low))
            steps = list(chain.from_iterable(map(repeat, range(len(rows)), counts)))
            proof: object = "multisets" if work(checking, bits) < _CHECKED_MULTISET_WORK else "uncovered"
            method = f"trying the {len(values):,} multisets of extreme measures"
        else:
            low, high, steps, opened = branching.search(diagram, rows, budget)
            proof = list(map(list, opened))
            method = f"branch and bound, with {len(opened) + 1:,} nodes bounded by the adaptive model"
        choice = tuple(map(self.corners.__getitem__, steps))
        return Optimum(Fraction(low, scale), Fraction(high, scale), choice, steps, proof, method)

    def relaxed_ratio(self, top: Diagram, bottom: Diagram, stuck: Optimum) -> Optimum:
        relaxed = BackwardInduction(self.members).least_ratio(top, bottom, Fraction(0), 0)
        assert relaxed is not None
        return stuck._replace(low=relaxed.low, proof=[], method="a search, bounded by the adaptive model")
