"""The linear program that looks for a reason why no coherent model has numbers that meet some facts.

Coherence is used in steps of one kind. If on each cell

    stake * target + c * region - sum of stake * bet = slack >= 0,

where the region holds the conditions of the target and of the open bets, then ``c >= 0``. If the slack is at least a
positive number on the region, then ``c > 0``. Stakes, slacks and each ``c`` are polynomials in the numbers. The
unknowns are their weights on products of the facts, such that the ``c`` of all steps and more such products add up to a
contradiction.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from exact.numbers.algebraic import from_flint, to_flint
from exact.solver.combinations import Columns, RowNumbers, SparseSystem
from exact.theorems.always import products
from exact.theorems.always.cells import Cells, OutcomeCell
from exact.theorems.always.partial import Case, Fact
from exact.theorems.always.products import Degrees, FactProduct, NumberProducts, TooMany
from exact.theorems.always.trees import (
    Contradiction,
    Incoherence,
    Slack,
    Stake,
    Sum,
    Tree,
    WeightedProduct,
    after_lemma,
)
from exact.theorems.always.unknowns import EXTREMES, NATURAL, QUALITIES, REGULAR, SIGNS

if TYPE_CHECKING:
    from flint import fmpq_mpoly

MAX_REGIONS = 16
MAX_BASIS, MAX_PLAIN = 48, 10  # polynomials whose pairs are squared, and those of them that are paired in other ratios
MAX_UNKNOWNS = 40_000
_POSITIVE, _NUMBERS = "positive", "numbers"


class CellUnion(NamedTuple):
    """Cells that hold a point: the conditions of some ``terms``, and perhaps a ``named`` region."""

    cells: frozenset[OutcomeCell]
    terms: tuple[int, ...] = ()
    named: str | int | None = None


class CombinationStep(NamedTuple):
    target: int | None
    region: CellUnion


class _WeightColumns(NamedTuple):
    """The weights of some pieces, from a position on."""

    start: int
    pieces: Sequence[FactProduct]

    def weights(self, solution: Mapping[int, Fraction]) -> list[tuple[FactProduct, Fraction]]:
        end = self.start + len(self.pieces)
        return [(self.pieces[place - self.start], x) for place, x in solution.items() if self.start <= place < end]

    def products(self, solution: Mapping[int, Fraction]) -> Sum:
        return [product for piece, weight in self.weights(solution) for product in piece.products(weight)]


@dataclass
class _StepUnknowns:
    step: CombinationStep
    strictness: int
    gain: _WeightColumns
    target: _WeightColumns | None = None
    bets: dict[int, _WeightColumns] = field(default_factory=dict)
    margins: dict[OutcomeCell, _WeightColumns] = field(default_factory=dict)
    slacks: dict[OutcomeCell, _WeightColumns] = field(default_factory=dict)


class Combinations:
    """The programs for one case: some facts on the numbers, and the truth of some terms."""

    def __init__(
        self, cells: Cells, facts: Sequence[Fact], truths: Mapping[int, bool], *, is_narrow: bool = False
    ) -> None:
        self.law, self.partition, self.facts, self.truths = cells.law, cells, facts, truths
        self.case, self.count = Case(self.law.ring, tuple(facts)), len(self.law.numbers)
        self.empty = cells.empty(facts)
        self.cells = [cell for cell in cells.cells if cell not in self.empty]
        self.terms = [place for place in cells.terms if self._is_in_use(place)]
        polynomials = [fact.polynomial for fact in facts]
        polynomials += [cell.gambles[place] for cell in self.cells for place in self.terms]
        polynomials += [fact.polynomial for cell in self.cells for fact in cell.facts]
        used = {k for each in polynomials for k, power in enumerate(each.degrees()[: self.count]) if power > 0}
        ring, ratios = self.law.ring, self.law.ratios
        self.numbers = NumberProducts(ring, sorted(used), facts, ratios, polynomials, is_narrow=is_narrow)
        products.spend(100 + 20 * len(polynomials))
        self.degrees = {place: self._degrees(place) for place in self.terms}
        self.least_degree = max([1, *(each.numbers for each in self.degrees.values())])
        self._rows, self.work = RowNumbers(), 0
        self._costs: dict[int, list[float]] = {}
        self._kept: dict[Hashable, Columns] = {}
        self._slack_pieces: dict[Hashable, list[FactProduct]] = {}

    def _is_in_use(self, place: int) -> bool:
        word = self.law.terms[place].word
        if word in REGULAR:
            return self.case.signs(self.law.variable(self.law.stand_ins(place)[0])) == {1}
        return word not in QUALITIES or place in self.truths

    def _degrees(self, place: int) -> Degrees:
        distinct = {str(cell.gambles[place]): cell.gambles[place] for cell in self.cells}
        found = [Degrees(0, 0), *(Degrees.of(each, self.count) for each in distinct.values())]
        return Degrees(*map(max, zip(*found)))

    # Which steps there are

    def condition(self, place: int) -> CellUnion:
        return CellUnion(frozenset(cell for cell in self.cells if place in cell.inside), (place,))

    def _gain(self, place: int) -> Fact:
        """The fact by which the gamble of an extreme has a desirable part."""
        return Fact.of(-SIGNS[self.law.terms[place].word] * self.law.variable(place), strict=True)

    def _is_bet(self, place: int) -> bool:
        word = self.law.terms[place].word
        if word in EXTREMES:
            return self._gain(place) in self.facts and all(place in cell.gains for cell in self.cells)
        return word not in QUALITIES or self.truths[place]

    @cached_property
    def _open_bets(self) -> dict[int, CellUnion]:
        """Each with the region that it is on."""
        words = {place: self.law.terms[place].word for place in self.terms if self._is_bet(place)}
        regular = {place: self.everywhere for place, word in words.items() if word in REGULAR}
        return regular | {k: self.condition(k) for k, word in words.items() if word in (*NATURAL, "almost_desirable")}

    @cached_property
    def everywhere(self) -> CellUnion:
        return CellUnion(frozenset(self.cells), (), "everywhere")

    @cached_property
    def _regions(self) -> list[CellUnion]:
        """The whole space and the unions of conditions, or the first of them."""
        own = {region.cells: region for region in reversed(self._open_bets.values())}
        if (
            self.law.has_every_outcome
            and (self.partition.extremes or self.truths)
            and len(self.law.classes) < MAX_REGIONS
        ):
            for place in range(len(self.law.classes)):
                cells = frozenset(cell for cell in self.cells if cell.outcomes == place)
                own.setdefault(cells, CellUnion(cells, (), place))
        found = list((own | {self.everywhere.cells: self.everywhere}).values())
        for region in found:
            for other in own.values():
                cells = region.cells | other.cells
                is_new = all(cells != each.cells for each in found)
                if is_new and other.named is None and len(found) < len(own) + MAX_REGIONS:
                    found.append(CellUnion(cells, region.terms + other.terms, region.named))
        return sorted(found, key=lambda region: -len(region.cells))

    def steps(self, targets: Sequence[int]) -> list[CombinationStep]:
        """Those with these targets. One with no target is needed only on a region where no other does its work."""
        found = [step for target in targets if target in self.terms for step in self._steps_for(target)]
        done = {region.cells for target, region in found if target is not None and self._allows_bets(target)}
        regions = [*self._regions, *([CellUnion(frozenset())] if any(self.truths.values()) else [])]
        return found + [CombinationStep(None, region) for region in regions if region.cells not in done]

    def _allows_bets(self, target: int) -> bool:
        return self.law.terms[target].word not in EXTREMES | REGULAR

    def _steps_for(self, target: int) -> Iterator[CombinationStep]:
        word, own = self.law.terms[target].word, self.condition(target)
        if word in EXTREMES | REGULAR:
            yield CombinationStep(target, own._replace(terms=()))
        elif word in NATURAL and self.law.family != "precise":
            yield from (CombinationStep(target, region) for region in self._regions if own.cells <= region.cells)
        elif word in ("desirable", "weakly_desirable") and not self.truths[target]:
            yield from (CombinationStep(target, region) for region in (CellUnion(frozenset()), *self._regions))

    def _bets(self, step: CombinationStep) -> list[int]:
        word = None if step.target is None else self.law.terms[step.target].word
        bets = [place for place in self.terms if place != step.target and self._is_bet(place) and word not in EXTREMES]
        if word in REGULAR:
            return bets
        if step.region.named is None and not step.region.terms and word not in NATURAL:
            return [place for place in bets if place not in self._open_bets]
        return [k for k in bets if k not in self._open_bets or self._open_bets[k].cells <= step.region.cells]

    # The program

    def _columns(self, key: Hashable, make: Callable[[], Sequence[products.Packed]]) -> Columns:
        if key not in self._kept:
            self._kept[key] = Columns(self._rows, make())
            products.spend(20 + len(self._kept[key].rows))
        return self._kept[key]

    def _multiples(self, pieces: Sequence[FactProduct], factor: fmpq_mpoly | None = None) -> Columns:
        """``pieces`` is a list that lasts, so that its id names it."""

        def make() -> list[products.Packed]:
            own = None if factor is None else products.packed(factor)
            return [each.polynomial if own is None else products.times(each.polynomial, own) for each in pieces]

        return self._columns((id(pieces), str(factor)), make)

    def _positives(self, pieces: Sequence[FactProduct]) -> Columns:
        return self._columns((id(pieces), _POSITIVE), lambda: [{0: 1} if each.is_positive else {} for each in pieces])

    def _pointwise(self, cell: OutcomeCell, degree: int) -> list[FactProduct]:
        """The products on a cell that hold more than facts on the numbers."""
        if (key := (cell.facts, cell.bounds, degree)) not in self._slack_pieces:
            factors = [products.of_fact(fact, self.count) for fact in (*cell.facts, *filter(None, cell.bounds))]
            own = [*self.degrees.values(), *(factor.degrees for factor in factors)]
            most = Degrees(degree, max((each.gambles for each in own), default=0))
            parts = products.all_products(factors, most)
            rooms = [
                (square, Degrees(*(a - b for a, b in zip(most, square.degrees)))) for square in self._squares(most)
            ]
            parts += [part.times(square) for square, room in rooms for part in parts if products.fits(part, room)]
            beside = [(part, self.numbers.up_to(degree - part.degrees.numbers)) for part in parts[1:]]
            if sum(len(pieces) for _, pieces in beside) > MAX_UNKNOWNS:
                raise TooMany
            self._slack_pieces[key] = [piece.times(part) for part, pieces in beside for piece in pieces]
        return self._slack_pieces[key]

    def _squares(self, most: Degrees) -> list[FactProduct]:
        """Of short sums of the arbitrary gambles and of what the law squares, each perhaps times a number."""
        if most.gambles < 2:
            return []
        if most not in self._slack_pieces:
            ring = self.law.ring
            gambles = {
                k for cell in self.cells for x in self.terms for k, d in enumerate(cell.gambles[x].degrees()) if d > 0
            }
            plain = list(products.monomials(ring, sorted(k for k in gambles if k >= self.count), most.gambles // 2))
            factors = map(ring.gen, self.numbers.variables if most.numbers > 1 else ())
            basis = [*plain, *self.law.squared, *(factor * each for factor in factors for each in plain)]
            roots = products.roots_from(basis, plain[:MAX_PLAIN], self.law.ratios) if len(basis) <= MAX_BASIS else basis
            found = products.squares(roots, self.count)
            self._slack_pieces[most] = [each for each in found if each.degrees.gambles and products.fits(each, most)]
        return self._slack_pieces[most]

    def _add(self, system: SparseSystem, pieces: Sequence[FactProduct]) -> _WeightColumns:
        if system.width + len(pieces) > MAX_UNKNOWNS:
            raise TooMany
        if id(pieces) not in self._costs:
            self._costs[id(pieces)] = [each.cost for each in pieces]
        return _WeightColumns(system.unknowns(self._costs[id(pieces)]), pieces)

    def _add_at_least(self, system: SparseSystem, block: Hashable, strictness: int) -> None:
        """The sum in the block is at least the unknown that says whether the step is strict."""
        unit = self._columns("unit", lambda: [{0: 1}])
        system.place(block, strictness, unit, -1)
        system.place(block, system.unknowns([0]), unit, -1)

    def _add_step(self, system: SparseSystem, name: int, step: CombinationStep, degree: int) -> _StepUnknowns:
        has_region = bool(step.region.cells or step.region.terms) or step.region.named is not None
        gain = self._add(system, self.numbers.signed(degree if has_region else -1))
        found = _StepUnknowns(step, system.unknowns([0]), gain)
        system.place(_POSITIVE, found.strictness, self._columns("unit", lambda: [{0: 1}]))
        system.place(_NUMBERS, gain.start, self._multiples(gain.pieces))
        found.bets = {place: self._add_stake(system, name, place, degree, -1) for place in self._bets(step)}
        if step.target is not None:
            found.target = self._add_stake(system, name, step.target, degree, 1)
        for cell in self.cells:
            found.margins[cell] = margin = self._add(system, self.numbers.up_to(degree))
            found.slacks[cell] = slack = self._add(system, self._pointwise(cell, degree))
            for unknowns in (margin, slack):
                system.place((name, cell), unknowns.start, self._multiples(unknowns.pieces), -1)
            if cell in step.region.cells:
                system.place((name, cell), gain.start, self._multiples(gain.pieces))
                system.place((name, cell, _POSITIVE), margin.start, self._positives(margin.pieces))
                self._add_at_least(system, (name, cell, _POSITIVE), found.strictness)
        if not has_region:
            gaining = [x for place, x in found.bets.items() if self.law.terms[place].word != "weakly_desirable"]
            if found.target and self.law.terms[step.target or 0].word == "weakly_desirable":
                gaining.append(found.target)
            for unknowns in gaining:
                system.place((name, _POSITIVE), unknowns.start, self._positives(unknowns.pieces))
            self._add_at_least(system, (name, _POSITIVE), found.strictness)
        return found

    def _has_any_sign(self, place: int, sign: int) -> bool:
        word = self.law.terms[place].word
        return word in SIGNS if sign > 0 else word in NATURAL and self.law.family == "precise"

    def _add_stake(self, system: SparseSystem, name: int, place: int, degree: int, sign: int) -> _WeightColumns:
        """On a target for the sign 1, and on a bet for -1."""
        is_gain = sign < 0 and self.law.terms[place].word in EXTREMES
        room = degree - self.degrees[place].numbers + (1 if is_gain else 0)
        pieces = self.numbers.signed(room) if self._has_any_sign(place, sign) else self.numbers.up_to(room)
        unknowns = self._add(system, pieces)
        for cell in self.cells:
            if not (gamble := (cell.gains if is_gain else cell.gambles)[place]).is_zero():
                system.place((name, cell), unknowns.start, self._multiples(pieces, gamble), sign)
        return unknowns

    def size(self, steps: Sequence[CombinationStep], degree: int) -> int:
        """About how many unknowns a program has."""
        return len(steps) * sum(len(self.numbers.up_to(degree)) + len(self._pointwise(x, degree)) for x in self.cells)

    def refutation(self, steps: Sequence[CombinationStep], degree: int) -> Tree | None:
        """The proof that the case is impossible, by these steps and up to this degree in the numbers."""
        system = SparseSystem(_POSITIVE)
        last = self._add(system, self.numbers.with_squares(max([degree, *(fact.degree for fact in self.facts)])))
        system.place(_NUMBERS, last.start, self._multiples(last.pieces))
        system.place(_POSITIVE, last.start, self._positives(last.pieces))
        added = [self._add_step(system, name, step, degree) for name, step in enumerate(steps)]
        solution = system.solve(products.budget.get())
        self.work += system.work
        if solution is None:
            return None
        return self._proof(added, last.products(solution), solution)

    # From a solution to a proof

    def _proof(self, steps: Sequence[_StepUnknowns], closing: Sum, solution: Mapping[int, Fraction]) -> Tree:
        """The ``c`` of each step is a lemma, unless it is the only one. With the ``closing`` products they sum to 0."""
        lemmas = []
        for unknowns in steps:
            gain, is_strict = self._signed_value(unknowns.gain, solution), unknowns.strictness in solution
            fact, leading = Fact.of(gain, is_strict), from_flint(gain.leading_coefficient())
            if not gain.is_constant():
                lemmas.append((unknowns, fact, leading / from_flint(fact.polynomial.leading_coefficient())))
            elif leading > 0:
                closing.append(WeightedProduct(leading))
            elif leading < 0 or is_strict:
                return self._incoherence(unknowns, solution, [WeightedProduct(-leading)] if leading < 0 else [])
        if len(lemmas) == 1:
            return self._incoherence(lemmas[0][0], solution, closing)
        tree: Tree = Contradiction(closing + [WeightedProduct(weight, (fact,)) for _, fact, weight in lemmas])
        for unknowns, fact, weight in reversed(lemmas):
            tree = after_lemma(
                fact, self._incoherence(unknowns, solution, [WeightedProduct(weight, (fact.negated(),))]), tree
            )
        return tree

    def _signed_value(self, unknowns: _WeightColumns, solution: Mapping[int, Fraction]) -> fmpq_mpoly:
        parts = (piece.multiplier * to_flint(x) for piece, x in unknowns.weights(solution) if piece.multiplier)
        return sum(parts, self.law.ring.constant(0))

    def _stake(self, place: int, sign: int, unknowns: _WeightColumns, solution: Mapping[int, Fraction]) -> Stake:
        if self._has_any_sign(place, sign):
            return Stake(place, self._signed_value(unknowns, solution), None)
        found, ring = unknowns.products(solution), self.law.ring
        factors = ([*(y.polynomial for y in x.facts), *x.roots, *x.roots] for x in found)
        terms = (prod(each, start=ring.constant(to_flint(x.weight))) for x, each in zip(found, factors))
        return Stake(place, sum(terms, ring.constant(0)), found)

    def _incoherence(self, unknowns: _StepUnknowns, solution: Mapping[int, Fraction], loss: Sum) -> Incoherence:
        """The step, in the case that its ``c`` is minus the ``loss``."""
        target, region = unknowns.step
        stakes = (self._stake(place, -1, own, solution) for place, own in unknowns.bets.items())
        bets = [
            stake for stake in stakes if stake.products or not stake.polynomial.is_zero() or stake.term in region.terms
        ]
        slacks = {
            cell: Slack(
                margin.products(solution) + (loss if cell in region.cells else []),
                unknowns.slacks[cell].products(solution),
            )
            for cell, margin in unknowns.margins.items()
        }
        aim = None if target is None or not unknowns.target else self._stake(target, 1, unknowns.target, solution)
        needs = [self._gain(bet.term) for bet in bets if self.law.terms[bet.term].word in EXTREMES]
        cells = self.partition
        return Incoherence(bets, aim, region.named, cells.extremes, cells.trees, slacks, self.empty, needs)
