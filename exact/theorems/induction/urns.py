"""Bounds on a prevision that is an extreme over urns: where it is attained, and a mixture that comes close to it.

For a long exchangeable sequence, the best urns lie beside the best chances of an endless one. So a linear program
over the urns near those, with the length as a large parameter, gives the weights and the stakes as formulas.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, count, islice, pairwise, permutations, product
from math import floor, lcm
from random import Random
from typing import NamedTuple

from exact.core.parameters.expressions import parameter
from exact.core.parameters.formulas import Formula, formula
from exact.core.parameters.whole import applied, related
from exact.core.terms import Symbol, Term, free_symbols
from exact.models.exchangeability.sized import Draws, OfLength
from exact.numbers.algebraic import primitive_scale, to_flint
from exact.numbers.rational_functions import Element, Point, RationalFunction, ordered_at
from exact.solver.problem import Optimal, Row
from exact.solver.program import LinearProgram
from exact.solver.simplices import Shares
from exact.theorems.induction.emptiness import EmptinessSearch, leading
from exact.theorems.induction.goals import Goal
from exact.theorems.induction.guesses import is_treated
from exact.theorems.induction.unknowns import Unknown, Unsupported
from exact.theorems.induction.values import Branch, question_of
from exact.theorems.values import rational_at

MAX_PERIOD = 30
_ROUGH_PERIOD = 12  # for chances that would need a longer one
_MOST_URNS = 150
_LONGEST_SAMPLE, _SIMPLE_SHARE = 4000, 6  # count vectors, and the denominator of a share that is read off them
_LARGE = Fraction(10_007)


class Bound(NamedTuple):
    """The ``arguments`` of a rule, and the ``goal`` that it leaves."""

    arguments: dict[str, object]
    goal: Goal


class _UrnMixture(NamedTuple):
    weights: list[Term]
    points: list[list[Term]]
    stakes: list[Term]


def untried(goal: Goal, found: EmptinessSearch, unknown: Unknown) -> list[str]:
    """The rules that have not been used on a prevision, first the one that the latest fact about it calls for."""
    question, [place] = question_of(unknown.term), found.unknowns.places(unknown.value)
    assert isinstance(question, Draws)
    slopes = (leading(fact.polynomial, place) for fact in found.given)
    is_large = next((found.certain(question.sign * slope) is not None for degree, slope in slopes if degree), True)
    rules = ("mixture", "attained")[:: 1 if is_large else -1]
    return [rule for rule in rules if not is_treated(goal, found, rule, unknown)]


def bound(rule: str, goal: Goal, found: EmptinessSearch, unknown: Unknown) -> Bound:
    question, arguments = question_of(unknown.term), list(map(Formula, unknown.term.parts[1:]))
    assert isinstance(question, Draws)
    signed, goal = applied("*", question.sign, unknown.term), goal.treating(rule, unknown.term)

    def expectations(point: Sequence[Term]) -> list[Term]:
        return [formula(each).term for each in question.expectations(arguments, list(map(Formula, point)))]

    def is_point(shares: Sequence[Term]) -> Term:
        whole = (related("=", applied("floor", share), share) for share in shares if question.change < 0)
        in_all = related("=", applied("+", *shares), arguments[0].term)
        return related("and", *(related(">=", share, 0) for share in shares), *whole, in_all)

    needs_plan = rule == "mixture" or question.bets
    weights, points, stakes = _plan(question, goal, found, arguments) if needs_plan else _UrnMixture([], [], [])
    if rule == "mixture":
        gamble, chance, *bets = (_combined(weights, column) for column in zip(*map(expectations, points)))
        allowed = [*map(is_point, points), related("=", applied("+", *weights), 1)]
        allowed += [related(">=", term, 0) for term in (*weights, *bets)]
        assumed = related("implies", related("and", *allowed), related("<=", applied("*", signed, chance), gamble))
        return Bound({rule: unknown.term, "weights": weights, "points": points}, goal.assuming(assumed))
    names = _new_names(goal, question)
    gamble, chance, *bets = expectations(names)
    is_allowed = related("and", *(related(">=", stake, 0) for stake in stakes))
    reaches = related(">=", applied("*", signed, chance), applied("-", gamble, _combined(stakes, bets)))
    at_least = related("implies", is_allowed, reaches)
    is_possible = [] if bets else [related(">", chance, 0)]
    taken = frozenset(name.name for name in names)
    goal = replace(goal, whole=goal.whole | taken if question.change < 0 else goal.whole, taken=goal.taken | taken)
    arguments_of_rule: dict[str, object] = {rule: unknown.term, "names": names, "stakes": stakes}
    return Bound(arguments_of_rule, goal.assuming(related("and", is_point(names), *is_possible, at_least)))


def _combined(factors: Sequence[Term], terms: Sequence[Term]) -> Term:
    return applied("+", *(applied("*", factor, term) for factor, term in zip(factors, terms)))


def _new_names(goal: Goal, question: Draws) -> list[Symbol]:
    taken = goal.taken | goal.whole | {symbol.name for symbol in free_symbols(goal.statement)}
    labels = [str(outcome) for outcome in question.family.group.base]
    if len(set(labels)) < len(labels) or not all(f"m_{each}".isidentifier() for each in labels):
        labels = [str(place) for place, _ in enumerate(labels, 1)]
    choices = ([f"m{turn or ''}_{each}" for each in labels] for turn in count())
    return list(map(parameter, next(names for names in choices if taken.isdisjoint(names))))


def _plan(question: Draws, goal: Goal, found: EmptinessSearch, arguments: Sequence[Formula]) -> _UrnMixture:
    unknowns, branch = found.unknowns, Branch(goal.whole, found.known.copy(), found.ledger)
    total = branch.value(arguments[0].term, {})
    found.ledger.spend(5000)
    if not isinstance(question, OfLength):
        shares = [[applied("*", share, arguments[0].term) for share in point] for point in question.best_shares()]
        return _UrnMixture([applied("+", 1)], shares[:1], [])
    values = [branch.value(each.term, {}) for each in arguments]
    varying, constant = branch.count(total)
    shares_of_urns = question.best_shares() or _shares_at_one_length(question, values, found)
    if (period := lcm(*(share.denominator for point in shares_of_urns for share in point))) > MAX_PERIOD:
        shares_of_urns, period = [_rounded(point) for point in shares_of_urns], _ROUGH_PERIOD
    branch.count(varying * Fraction(1, period))
    urns = [urn for point in shares_of_urns for urn in islice(_urns_near(point, varying, constant), _MOST_URNS)]
    urns += _urns_at(values, len(question.family.group.base), found)
    with ordered_at(Point(unknowns.ring.names(), _sample(found, _LARGE))):
        urns = [urn for urn in urns if min(urn) >= 0]
        cost, chances, *bets = zip(*(question.expectations(values, urn) for urn in urns))
        rows = [Row(chances, 1, equal=True), *map(Row, bets)]  # Charnes and Cooper's program for the least quotient
        best = LinearProgram(len(urns), rows).minimise(cost)
        if not isinstance(best, Optimal):
            raise Unsupported("no mixture of urns was found that respects the assessments at every length")
        stakes = [best.multipliers.get(row, Fraction(0)) for row in range(1, len(rows))]
        weights = [weight / sum(best.point.values()) for weight in best.point.values()]
    slacks = (sum(weight * bet[place] for place, weight in best.point.items()) for bet in bets)
    varying_ones = (each for each in (*weights, *slacks) if isinstance(each, RationalFunction))
    for top in (factor for each in varying_ones for factor, _ in each.top.factor()[1]):
        slopes = [c for monomial, c in (unknowns.whole_terms(RationalFunction(top)) or {}).items() if monomial]
        if top.total_degree() == 1 and min(slopes, default=0) < 0 < max(slopes, default=0):
            branch.count(RationalFunction(top * primitive_scale(top.coeffs())))  # which asks for their order
    points = [list(map(unknowns.term, urns[place])) for place in best.point]
    return _UrnMixture(list(map(unknowns.term, weights)), points, list(map(unknowns.term, stakes)))


def _sample(found: EmptinessSearch, size: Fraction) -> list[Fraction]:
    """Values of the unknowns: whole ones of about that size, which are in the case if such are found."""
    made, random = found.unknowns.made, Random(0)
    rest = [size] * (found.unknowns.ring.nvars() - len(made))
    plain = [Fraction(1, 3) if each.kind == "real" else size for each in made]
    facts = [x for x in found.given if all(each.is_parameter for each in found.unknowns.within(x.polynomial))]
    for turn in range(40):
        scales = (random.choice((1, 2, Fraction(1, 2), Fraction(1, 4), 4)) if turn else 1 for _ in made)
        values = [Fraction(floor(x * y)) if x == size else x * y for x, y in zip(plain, scales)] + rest
        if all(fact.polynomial(*map(to_flint, values)) > 0 for fact in facts):
            return values
    return plain + rest


def _shares_at_one_length(question: OfLength, arguments: Sequence[Element], found: EmptinessSearch) -> list[Shares]:
    """Each corner, and simple shares near those of the urns that attain the prevision at one length."""
    size = len(question.family.group.base)
    shares = [tuple(Fraction(place == own) for place in range(size)) for own in range(size)]
    if not any(found.unknowns.places(each) for each in arguments[1:]) or len(found.unknowns.places(arguments[0])) == 1:
        point = _sample(found, Fraction(60 if size == 2 else 12))
        numbers = [rational_at(each, point) for each in arguments]
        for urn in question.best_urns(numbers) if numbers[0] < _LONGEST_SAMPLE ** (1 / (size - 1 or 1)) else ():
            marks = [(total / numbers[0]).limit_denominator(_SIMPLE_SHARE) for total in accumulate(urn, initial=0)]
            shares.append(tuple(high - low for low, high in pairwise(marks)))
    return list(dict.fromkeys(shares))


def _urns_at(arguments: Sequence[Element], size: int, found: EmptinessSearch) -> Iterator[list[Element]]:
    """Those with two outcomes, of which one is counted about as often as an argument says."""
    total, *others = arguments
    for count_ in (each + step for each in others for step in (0, -1, 1)):
        if all(c.denominator == 1 for c in (found.unknowns.whole_terms(count_) or {(): _LARGE / 2}).values()):
            for first, second in permutations(range(size), 2):
                held = {first: count_, second: total - count_}
                yield [held.get(x, Fraction(0)) for x in range(size)]


def _urns_near(shares: Sequence[Fraction], varying: Element, constant: int) -> Iterator[list[Element]]:
    """The urns of ``varying + constant`` balls whose counts are within a few of these shares."""
    reach = range(-2, 4) if len(shares) < 4 else range(2)
    middles = [floor(share * constant) for share in shares]
    choices = [[middle + step for step in reach if share or step in (0, 1)] for middle, share in zip(middles, shares)]
    for rests in product(*choices):
        if sum(rests) == constant:
            yield [varying * share + rest for share, rest in zip(shares, rests)]


def _rounded(shares: Sequence[Fraction]) -> tuple[Fraction, ...]:
    marks = (round(total * _ROUGH_PERIOD) for total in accumulate(shares, initial=Fraction(0)))
    return tuple(Fraction(high - low, _ROUGH_PERIOD) for low, high in pairwise(marks))
