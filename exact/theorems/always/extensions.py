"""Candidates for a counterexample that start from a case which the search for a proof could not rule out.

The bounds that the case puts on single previsions are assessed, and natural extension gives the rest. So a claim that
is just too strong for some assumptions fails at once, however long their numbers are. Every second trial starts from
numbers that meet all of the case.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from random import Random

from exact.core.answers import Value
from exact.numbers.algebraic import from_flint, to_flint
from exact.numbers.vectors import Vector
from exact.solver.inequalities import Inequality, solve_affine
from exact.solver.positivity import SIMPLE
from exact.theorems.always.counterexamples import Candidate, Judgement, ValuedOutcome, judgements
from exact.theorems.always.laws import Law, LawTerm, names_in
from exact.theorems.always.partial import Fact
from exact.theorems.always.unknowns import NATURAL, QUALITIES

MAX_POINTS = 128
_PINS = 3
_MARGINS = (Fraction(1, 10), Fraction(1, 1000), Fraction(1, 10**9))  # by which a strict bound is met


class Extensions:
    """For a case of some ``facts`` and ``truths``."""

    def __init__(self, law: Law, facts: Sequence[Fact], truths: Mapping[int, bool]) -> None:
        self.law, self.facts, self.truths, self.random = law, facts, truths, Random(0)
        self.numbers = [*SIMPLE, *law.constants, *law.constants]

    @property
    def _outcomes(self) -> tuple[ValuedOutcome, ...]:
        return tuple(map(ValuedOutcome, range(len(self.law.space))))

    def candidates(self, trials: int) -> Iterator[Candidate]:
        for trial in range(trials):
            if (parameters := self._parameters()) is not None:
                yield from (self._set_functions if self.law.masses else self._extensions)(trial, parameters)

    def _parameters(self) -> dict[str, Fraction] | None:
        """Simple values in their range."""
        law, names = self.law, self.law.free[: len(self.law.parameters)]
        for _ in range(50):
            values = {name: self.random.choice(self.numbers) for name in names}
            if all(law.number(each, values) for each in law.assumptions[: len(law.ranges.conditions)]):
                return values
        return None

    def _points(self) -> tuple[ValuedOutcome, ...]:
        law = self.law
        outcomes = range(len(law.space)) if law.has_every_outcome else [each.outcomes[0] for each in law.classes]
        values = sorted({Fraction(0), Fraction(1), Fraction(-1), *self.random.sample(self.numbers, 2)})
        grid = list(islice(product(values, repeat=len(law.arbitrary)), 10_000))
        count = min(len(grid), max(1, MAX_POINTS // len(outcomes)), self.random.choice([2, 4, MAX_POINTS]))
        return tuple(ValuedOutcome(outcome, each) for outcome in outcomes for each in self.random.sample(grid, count))

    def _bounds(
        self, place: int, parameters: Mapping[str, Fraction], margin: Fraction
    ) -> Iterator[tuple[int, Fraction]]:
        """Each bound on a term alone: 1 if it is from below and -1 if from above, and its number."""
        variable = self.law.variable(place)
        for fact in self.facts:
            line = fact.polynomial.subs({name: to_flint(value) for name, value in parameters.items()})
            if line.total_degree() == 1 and (rest := line - line.derivative(f"t{place}") * variable).is_constant():
                slope = from_flint(line.leading_coefficient())
                side = 1 if slope > 0 else -1
                yield side, -from_flint(rest.leading_coefficient()) / slope + side * margin * fact.strict

    def _extensions(self, trial: int, parameters: dict[str, Fraction]) -> Iterator[Candidate]:
        law = self.law
        candidate = Candidate(law, tuple(parameters.values()), self._points())
        wanted = self._meeting(trial, parameters) if trial % 2 else None
        for place, term in enumerate(law.terms):
            is_nested = any(name[0] == "t" for each in term.formulas for name in names_in(each))
            if (values := _coherent(candidate).values if is_nested else {}) is None:
                return
            added = list(judgements(law, place, values | {f"t{place}": Fraction(1)})) if self.truths.get(place) else []
            bounds = list(self._bounds(place, parameters, _MARGINS[trial % 3])) if term.word in NATURAL else []
            if wanted and term.word in NATURAL and any(fact.polynomial.derivative(f"t{place}") for fact in self.facts):
                bounds = [(side, wanted[f"t{place}"]) for side in (1, -1)]
            for side, bound in bounds:
                if side == NATURAL[term.word] or law.family == "precise" or self.random.random() < trial / (trial + 3):
                    added.append(_pin(term, values, side, bound))
            candidate = replace(candidate, judged=(*candidate.judged, *added))
        previsions = [term for term in law.terms if term.word in NATURAL or term.word in QUALITIES]
        for _ in range(_PINS + 1):
            plain = _coherent(candidate)
            if plain.values is None or plain.model is None:
                return
            yield from self._made_precise(plain) if law.family == "precise" else [candidate]
            if not previsions:
                return
            term = self.random.choice(previsions)
            ends = [plain.ask(plain.model, term._replace(word=word), plain.values) for word in NATURAL]
            low, high = (end[0] for end in ends if end)
            bound = self.random.choice([low, high, (low + high) / 2])
            side = {low: -1, high: 1}.get(bound) or self.random.choice([1, -1])
            candidate = replace(candidate, judged=(*candidate.judged, _pin(term, plain.values, side, bound)))

    def _made_precise(self, plain: Candidate) -> Iterator[Candidate]:
        """Each layer is a measure of the model, conditioned on what the earlier layers leave out."""
        assert plain.model is not None
        space, points, left = plain.space, list(plain.points), plain.space.everything
        for layer in range(len(points)):
            costs = [space.gamble([self.random.randint(0, 9) for _ in space]) for _ in range(self.random.randint(1, 3))]
            answers = [plain.model.lower(cost, left) for cost in costs]
            measures = [answer.measure.given(left) for answer in answers if isinstance(answer, Value)]
            weights = [Fraction(sum(masses)) for masses in zip(*measures)]
            points = [x._replace(layer=layer, weight=y) if y else x for x, y in zip(points, weights)]
            if (left := left & space.gamble([int(not weight) for weight in weights]).as_event()).is_empty:
                judged = tuple(each for each in plain.judged if each.kind == "desirable")
                yield Candidate(self.law, plain.parameters, tuple(points), judged)
                return

    def _set_functions(self, trial: int, parameters: dict[str, Fraction]) -> Iterator[Candidate]:
        """A belief function with few focal events, and masses that meet the facts once those are made linear."""
        law, points = self.law, self._outcomes
        if (trial == 0 or parameters or self._multiplied({})) and (values := self._meeting(trial, parameters)):
            yield Candidate(law, tuple(values[name] for name in law.free), points)
        focal = self.random.choices(law.masses, k=self.random.randint(1, 5))
        yield Candidate(
            law, (*parameters.values(), *(Fraction(focal.count(x), len(focal)) for x in law.masses)), points
        )

    def _meeting(self, trial: int, parameters: Mapping[str, Fraction]) -> dict[str, Fraction] | None:
        """Numbers that meet the facts. Factors get simple values until the facts are linear."""
        fixed = dict(parameters)
        while (name := self._multiplied(fixed)) is not None:
            fixed[name] = self.random.choice(self.numbers[: 4 + trial])
        solution = self._solution(fixed)
        return None if solution is None else dict(zip(self.law.numbers, solution)) | fixed

    def _multiplied(self, fixed: Mapping[str, Fraction]) -> str | None:
        """A term that is a factor of a product of unknowns."""
        for powers in (powers for fact in self.facts for powers in fact.polynomial.monoms()):
            factors = [name for name, power in zip(self.law.numbers, powers) for _ in range(power) if name not in fixed]
            if len(factors) > 1:
                return factors[-1]
        return None

    def _integral(self, payoffs: Sequence[Fraction]) -> Vector:
        """The Choquet integral, as a form in the numbers."""
        law = self.law
        least = {
            f"m{event}": min(y for x, y in enumerate(payoffs) if event >> x & 1)
            for event in range(1, len(law.masses) + 1)
        }
        return Vector.of([*(least.get(name, 0) for name in law.numbers), 0])

    def _solution(self, fixed: Mapping[str, Fraction]) -> list[Fraction] | None:
        size, system = len(self.law.numbers), []
        for fact in self.facts:
            row = [Fraction(0)] * (size + 1)
            for powers, c in fact.polynomial.subs({name: to_flint(value) for name, value in fixed.items()}).terms():
                row[powers.index(1) if any(powers) else size] = from_flint(c)
            system.append(Inequality(Vector.of(row), fact.strict))
        for place in (place for place, truth in self.truths.items() if truth and self.law.masses):
            if not self.law.terms_in([gain := self.law.centred(place)]):
                points = Candidate(
                    self.law, tuple(fixed.get(name, Fraction(0)) for name in self.law.free), self._outcomes
                )
                system.append(Inequality(self._integral(list(points.table(gain)))))
        found = solve_affine(size, system)
        return list(map(Fraction, found)) if isinstance(found, Vector) else None


def _coherent(candidate: Candidate) -> Candidate:
    """The model of its judgements alone."""
    return replace(candidate, is_plain=True) if candidate.law.family == "precise" else candidate


def _pin(term: LawTerm, values: Mapping[str, Fraction], side: int, bound: Fraction) -> Judgement:
    return Judgement("lower" if side > 0 else "upper", *term.at(values), bound)
