"""Several parameters: cutting their space into the regions on which one proof holds.

A region is given by polynomial conditions. It is shown to be empty, or solved at one of its points. The conditions of
that solution cut a piece out of it, and what fails the first, the second, and so on, is left for later.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from math import ceil, floor
from typing import NamedTuple, TypeAlias

from exact.core.certificates import Json
from exact.core.progress import track
from exact.numbers.algebraic import from_flint, simplest_between
from exact.numbers.intervals import Interval
from exact.numbers.rational_functions import ZERO, Element, Point, RationalFunction, from_polynomial
from exact.numbers.rationals import rational
from exact.solver.positivity import Condition, Product, simple_points
from exact.solver.semialgebraic import Systems, Values, affine
from exact.theorems.corners import VertexProofs
from exact.theorems.findings import OUTSIDE, UNDECIDED, Finding, PieceValue
from exact.theorems.intervals import Cell, Piece
from exact.theorems.problems import ParametricProblem
from exact.theorems.sets import Conditions, Region, merged_regions, shown_region
from exact.theorems.values import height

MAX_CELLS = 20_000
MAX_CURVED_CELLS = 400
MAX_UNPROVED = 4
SAMPLES = 200
_CURVED_ONCE_SETTLED = 24
_MOST_CANDIDATES = 60
_DENOMINATORS = (20, 30, 50, 100, 200, 500, 1000, 10**4, 10**6)
_ONE = Fraction(1)
_NO_PROOF = "no short sum of products and squares settles a polynomial inequality"


class FactoredCondition(NamedTuple):
    """A condition as the product of some irreducible ``factors`` and of the squares of some ``roots``."""

    factors: tuple[Condition, ...]
    roots: tuple[RationalFunction, ...] = ()

    def lemmas(self, places: Mapping[Condition, int]) -> Iterator[list[Product]]:
        if len(self.factors) > 1 or self.roots:
            root = _product(self.roots) if self.roots else None
            yield [Product(_ONE, tuple(places[factor] for factor in self.factors), root)]


class Vanishing(NamedTuple):
    """A polynomial that is 0 because it is a sum of ``multiples`` of affine functions that are, by any polynomials."""

    multiples: tuple[tuple[Condition, Element], ...]

    @property
    def factors(self) -> tuple[Condition, ...]:
        return tuple(side for own, _ in self.multiples for side in (own, own.negated().weakened()))

    def lemmas(self, places: Mapping[Condition, int]) -> Iterator[list[Product]]:
        """That it and minus it are nonnegative, by ``4 f g = f (g + 1)^2 + (-f) (g - 1)^2``."""
        for sign in (1, -1):
            roots = (sign * multiple + shift for _, multiple in self.multiples for shift in (1, -1))
            yield [
                Product(root**2, (places[side],))
                if isinstance(root, Fraction)
                else Product(_ONE, (places[side],), root)
                for side, root in zip(self.factors, roots)
                if root
            ]


Goal: TypeAlias = FactoredCondition | Vanishing


class RegionCover:
    """``pieces`` cover the space, unless there is an ``obstacle``.

    Once a piece has a ``decisive`` outcome, the others only add to the explanation, and curved ones get less effort.
    """

    def __init__(self, problem: ParametricProblem, decisive: Sequence[object] = ()) -> None:
        self._decisive, self.is_settled = decisive, False
        self.problem, self.names, self.obstacle = problem, problem.names, ""
        self.systems = problem.lasting.recall(Systems, lambda: Systems(problem.names))
        self.is_certified, self.curved_cells = problem.is_certifying, 0
        self._corners = problem.lasting.recall(VertexProofs, lambda: VertexProofs(problem, self.systems))
        self._steps: list[Json] = []
        self._unproved: list[list[Condition]] = []
        self._pending: list[list[Condition]] = []
        self.pieces = list(self._outside())
        self.pieces += track(islice(self._sweep(), MAX_CELLS), "Covering the range")
        if self._pending:
            most = MAX_CELLS if len(self.pieces) >= MAX_CELLS else MAX_CURVED_CELLS
            self.obstacle = self.obstacle or f"the range needs more than {most:,} pieces"
            self._unproved += [region for region in self._pending if not self.systems.contradiction(region)]

    def _outside(self) -> Iterator[Piece[Conditions]]:
        """What fails the first conditions of the range needs no search. All else is left for the sweep."""
        inside: list[Condition] = []
        for condition in self.problem.polynomial_range():
            self._steps.append({"cuts": [_written(condition.negated())], "lemmas": []})
            yield Piece([*inside, condition.negated()], Finding(Point([], []), OUTSIDE))
            inside.append(condition)
        self._pending.append(inside)

    def _sweep(self) -> Iterator[Piece[Conditions]]:
        while self._pending and not self._is_exhausted:
            region = self._pending.pop()
            if not self.is_certified and affine(region) == region and self.systems.is_plainly_empty(region):
                continue
            found = self.systems.decide(region, briefly=self.is_settled)
            if isinstance(found, list):
                self._steps.append({"empty": [term.to_json() for term in found]})
            elif found is None:
                self._give_up(region, _NO_PROOF)
            elif (finding := self.problem.searched_at(found)).outcome is UNDECIDED:
                self._give_up(region, finding.obstacle)
            else:
                self.is_settled |= any(finding.outcome is outcome for outcome in self._decisive)
                yield from self._cut_out(region, finding)

    @property
    def _is_exhausted(self) -> bool:
        if self.is_settled:
            return bool(self._unproved) or self.curved_cells >= _CURVED_ONCE_SETTLED
        return len(self._unproved) >= MAX_UNPROVED or self.curved_cells >= MAX_CURVED_CELLS

    def _give_up(self, region: list[Condition], obstacle: str) -> None:
        self.obstacle = obstacle
        self._unproved.append(region)

    def _cut_out(self, region: list[Condition], searched: Finding) -> Iterator[Piece[Conditions]]:
        """The piece of a region around the point of a finding."""
        finding = self.problem.checked(self._corners.widened(searched, region, _conditions))
        if finding.outcome is UNDECIDED:
            self._give_up(region, finding.obstacle)
            return
        goals, wanted = _goals(finding), _conditions(finding)
        cuts = self.systems.irredundant(affine(region), affine(wanted))
        cuts += [each for each in wanted if each.degree > 1 and not {each, each.strengthened()} & {*region}]
        self.curved_cells += len(affine(region + cuts)) < len(region + cuts)
        self._pending += [[*region, *cuts[:place], cut.negated()] for place, cut in enumerate(cuts)]
        if self.problem.is_certifying:
            self._steps.append({"cuts": list(map(_written, cuts)), "lemmas": self._lemmas(region + cuts, goals)})
        yield Piece(region + cuts, self._corners.proved(finding, region + cuts))

    def _lemmas(self, known: list[Condition], goals: list[Goal]) -> list[list[object]]:
        """Each affine factor from the conditions of the piece, and then each goal from its factors."""
        places = {each.weakened(): place for place, each in enumerate(known)}
        places |= {each: place for place, each in enumerate(known) if each.strict}
        lemmas: list[list[Product]] = []
        for factor in (factor for goal in goals for factor in goal.factors if factor not in places):
            lemma = self.systems.implied(known, factor)
            assert lemma is not None  # or else it would be a cut
            places[factor] = len(known) + len(lemmas)
            lemmas.append(lemma)
        lemmas += (lemma for goal in goals for lemma in goal.lemmas(places))
        return [[term.to_json() for term in lemma] for lemma in lemmas]

    def to_json(self) -> list[Json]:
        return self._steps

    def candidates(self, is_wanted: Callable[[object], bool]) -> list[Values]:
        """A simple point in each piece that has a wanted outcome, or else one that trials find in the unproved ones."""
        wanted = [piece for piece in self.pieces if is_wanted(piece.finding.outcome)][:_MOST_CANDIDATES]
        if wanted or not self._unproved:
            return [self._simplest(piece, is_wanted) for piece in wanted]
        middle = tuple(map(self.problem.parameters.middle, self.names))
        for point in track([middle, *self._trials()], "Searching for a value", SAMPLES):
            if is_wanted(self.problem.searched_at(point).outcome):
                return [self._rounded(point, is_wanted)]
        return []

    def _trials(self) -> Iterator[Values]:
        for trial in range(SAMPLES):
            turn = trial // len(self._unproved)
            depth = min(turn, 2) + turn // 10 * (turn % 2)  # the simplest point first, and simple ones half the time
            region = self._unproved[trial % len(self._unproved)]
            yield self.systems.chosen(region, lambda left: self._some_value(left, depth))  # noqa: B023

    def _simplest(self, piece: Piece[Conditions], is_wanted: Callable[[object], bool]) -> Values:
        where, finding = piece
        if len(affine(where)) == len(where):
            return self.systems.chosen(where, _simplest_in)
        on_grid = (tuple(map(from_flint, point)) for point in simple_points(where))
        sample = tuple(map(rational, finding.point.values))
        return min(on_grid, key=height, default=None) or self._rounded(sample, is_wanted)

    def _rounded(self, point: Values, is_wanted: Callable[[object], bool]) -> Values:
        """The point with each value in turn made as simple as the wanted outcome allows."""
        together = (tuple(x.limit_denominator(most) for x in point) for most in (*range(1, 13), *_DENOMINATORS))
        point = next((each for each in together if is_wanted(self.problem.searched_at(each).outcome)), point)
        for place in [*range(len(point))] * 2:
            value = point[place]
            denominators = (d for d in range(1, 13) if d < value.denominator)
            near = [Fraction(way(value * d), d) for d in denominators for way in (floor, ceil)]
            near += [Fraction(int(value / 2**halvings)) for halvings in range(int(abs(value)).bit_length(), 0, -1)]
            tries = ((*point[:place], other, *point[place + 1 :]) for other in near)
            point = next((each for each in tries if is_wanted(self.problem.searched_at(each).outcome)), point)
        return point

    def _some_value(self, left: Interval[Fraction], depth: int) -> Fraction:
        """An end of the interval, or the simplest number in a random part of it."""
        random = self.systems.random
        ends = [end for end in (left.low, left.high) if end is not None and end in left]
        if ends and depth and random.random() < 0.5:
            return random.choice(ends)
        for _ in range(0 if left.is_point else random.randint(0, depth)):
            middle = simplest_between(left.low, left.high)
            below = Interval(left.low, middle, left.low_closed, False)
            left = random.choice([below, Interval(middle, left.high, False, left.high_closed)])
        return _simplest_in(left)

    def valued(self, value_of: Callable[[Finding], PieceValue]) -> list[tuple[Conditions, PieceValue]]:
        """The pieces in the range, with their values."""
        return [(where, value_of(finding)) for where, finding in self.pieces if finding.outcome is not OUTSIDE]

    def merged(self, value_of: Callable[[Finding], PieceValue]) -> list[tuple[Region, PieceValue]]:
        """The same, with pieces of one value joined if they make up a region."""
        unknown = [(region, UNDECIDED) for region in self._unproved]
        return merged_regions(self.systems, self.valued(value_of) + unknown)

    def is_nonnegative(self, where: list[Condition], polynomial: RationalFunction) -> bool:
        """Whether that is seen to be so all over a piece."""
        return self.systems.holds_on(where, Condition.of(polynomial.top))

    def text(self, place: int) -> str:
        return shown_region(self.systems, [], self.pieces[place].where).text(self.names)


def _simplest_in(interval: Interval[Fraction]) -> Fraction:
    [value] = Cell(interval.low, interval.high, interval.low_closed, interval.high_closed).simplest()
    assert isinstance(value, Fraction)
    return value


def _written(condition: Condition) -> list[object]:
    return [str(condition.polynomial.code), condition.strict]


def _product(polynomials: Sequence[RationalFunction]) -> RationalFunction:
    first, *others = polynomials
    return RationalFunction(first.top * _product(others).top) if others else first


def _conditions(finding: Finding) -> list[Condition]:
    """Irreducible conditions that hold at the point of a finding, and under which it holds too."""
    return list(dict.fromkeys(factor for goal in _goals(finding) for factor in goal.factors))


def _goals(finding: Finding) -> list[Goal]:
    """What holds at the point, and gives each polynomial a sign that the finding allows."""
    conditions: dict[Condition, None] = {}
    zeros = dict.fromkeys(Condition.of(polynomial.top) for polynomial, allowed in finding.needed if allowed == ZERO)
    equations, vanishing = affine(list(zeros)), list[Goal]()
    for polynomial, allowed in finding.needed:
        if allowed == ZERO and (found := _as_multiples(polynomial, equations)):
            vanishing.append(found)
            continue
        sign = finding.point.sign(polynomial.top)
        for side in [sign] if sign else [side for side in (1, -1) if -side not in allowed]:
            conditions[Condition.of(side * polynomial.top, 0 not in allowed)] = None
    return [*(_factored(condition, finding.point) for condition in conditions), *vanishing]


def _as_multiples(polynomial: RationalFunction, equations: Sequence[Condition]) -> Vanishing | None:
    """For a curved polynomial that the equations make 0. Its own factors would cut the piece for nothing."""
    rest, multiples = polynomial.top, []
    for equation in equations if rest.total_degree() > 1 else ():
        multiple, rest = divmod(rest, equation.polynomial.top)
        multiples += [(equation, from_polynomial(multiple))] if multiple else []
    return None if rest else Vanishing(tuple(multiples))


def _factored(condition: Condition, point: Point) -> FactoredCondition:
    """Each factor gets the sign that it has at the point."""
    if condition.degree == 1:
        return FactoredCondition((condition,))
    content, powers = condition.polynomial.top.factor()
    factors = [factor for factor, power in powers for _ in range(power)]
    signs = list(map(point.sign, factors))
    flipped = [sign < 0 for sign in signs]
    if (content < 0) != sum(flipped) % 2:  # then a factor vanishes at the point, and may take either sign
        flipped[signs.index(0)] = True
    signed = [Condition.of(-factor if flip else factor, condition.strict) for factor, flip in zip(factors, flipped)]
    if condition.strict:
        return FactoredCondition(tuple(signed))
    counts = Counter(signed)
    roots = (factor.polynomial for factor, count in counts.items() for _ in range(count // 2))
    return FactoredCondition(tuple(factor for factor, count in counts.items() if count % 2), tuple(roots))
