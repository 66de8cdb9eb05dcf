"""Guesses that steer the search. Each is proved before it is used, so none can make a verdict wrong."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from random import Random
from typing import TYPE_CHECKING

from exact.core.parameters.formulas import Formula
from exact.core.parameters.whole import applied, related
from exact.core.terms import Apply, Binder, Binding, Constant, Sort, Symbol, Term, fold, free_symbols, number, walk
from exact.numbers.algebraic import to_flint
from exact.numbers.rational_functions import NEGATIVE, NONNEGATIVE
from exact.theorems.induction.emptiness import EmptinessSearch
from exact.theorems.induction.goals import Goal
from exact.theorems.induction.knowledge import SignNeeded
from exact.theorems.induction.unknowns import Polynomial, Unknown, Unsupported, by_coefficients
from exact.theorems.induction.values import BlockNeeded, Branch, OrderNeeded, SplitNeeded, Undefined, question_of

if TYPE_CHECKING:
    from sympy import Expr

_MOST_PARTS = 120  # of a term whose closed form is looked for
_HIGHEST_POWER = 12


def is_treated(goal: Goal, found: EmptinessSearch, word: str, unknown: Unknown) -> bool:
    """Whether the goal assumes something of this kind about the unknown already."""
    branch = Branch(goal.whole, found.known.copy(), found.ledger)
    for term in (term for its, term in goal.treated if its == word):
        try:
            if any(each is unknown for each in found.unknowns.within(branch.value(term, {}))):
                return True
        except (SignNeeded, SplitNeeded, OrderNeeded, BlockNeeded, Undefined, Unsupported):
            return True
    return False


# Polynomials


def is_mostly_negative(found: EmptinessSearch, polynomial: Polynomial) -> bool:
    """Whether it seems to be negative wherever its whole parameters are all large."""
    random, made = Random(0), found.unknowns.made
    for _ in range(24):
        scales = [random.randrange(10**6, 10**7) * random.choice((1, 1, 30)) for _ in made]
        values = [x if each.kind == "whole" else Fraction(random.randrange(1, 8), 8) for x, each in zip(scales, made)]
        if polynomial(*map(to_flint, values), *[0] * (found.unknowns.ring.nvars() - len(made))) > 0:
            return False
    return True


def negative_from(polynomial: Polynomial, place: int, most: int) -> int:
    """The least start after which the coefficients of a polynomial in one unknown show that it is negative."""

    def is_enough(start: int) -> bool:
        unknowns = list(polynomial.context().gens())
        unknowns[place] += start
        return by_coefficients(polynomial.compose(*unknowns), {place: NONNEGATIVE}) == NEGATIVE

    return bisect_left(range(most + 1), True, lo=1, key=is_enough)


def stronger(found: EmptinessSearch, growing: Sequence[Unknown]) -> Iterator[Term]:
    """Lemmas that induction may reach where the goal itself is out of reach.

    A power may stay on one side of 1. A bound on a sum may hold with some room to spare, which shrinks like ``1/n``.
    """
    for unknown in (unknown for unknown in growing if unknown.kind == "power"):
        yield from (related(sign, unknown.term, 1) for sign in ("<=", ">="))
    if not found.given or not any(unknown.kind == "recursion" for unknown in growing):
        return
    failing = found.given[0].polynomial
    names = sorted(free_symbols(found.unknowns.term(failing)), key=repr)
    sums = [place for place in found.unknowns.places(failing) if found.unknowns.made[place].kind == "recursion"]
    slope = found.unknowns.term(-failing.derivative(sums[0])) if sums else number(1)
    for name, power, share in product(names[:1], (1, 2), map(Fraction, ("1", "1/2", "2", "1/4"))):
        room = applied("/", applied("*", share, applied("abs", slope)), applied("^", applied("+", name, 1), power))
        yield related(">=", found.unknowns.term(-failing), room)


# Closed forms, from sympy


class _NoForm(Exception):
    """A term has no counterpart."""


def _to_sympy(term: Term, symbols: dict[Symbol, Expr]) -> Expr:
    import sympy

    operations: dict[str, Callable[..., Expr]] = {
        "+": sympy.Add,
        "*": sympy.Mul,
        "-": lambda left, right: left - right,
        "/": lambda top, bottom: top / bottom,
        "neg": lambda value: -value,
        "^": sympy.Pow,
        "factorial": sympy.factorial,
        "binomial": sympy.binomial,
        "..": lambda *ends: ends,
        "tuple": lambda *parts: parts,
    }

    def combine(node: Term, parts: list[Expr]) -> Expr:
        if isinstance(node, Symbol):
            return symbols.setdefault(node, sympy.Dummy(integer=True, nonnegative=True))
        if isinstance(node, Constant) and isinstance(node.value, int | Fraction):
            return sympy.Rational(node.value.numerator, node.value.denominator)
        if isinstance(node, Binder) and node.binding in (Binding.SUM, Binding.PRODUCT):
            return _worked_out(node.binding, parts[0], (symbols.get(node.symbols[0], sympy.Dummy()), *parts[1]))
        if not isinstance(node, Apply) or node.operator not in operations:
            raise _NoForm
        if node.operator in ("^", "binomial") and parts[1].is_number and abs(parts[1]) > _HIGHEST_POWER:
            raise _NoForm
        return operations[node.operator](*parts)

    return fold(term, combine)


def _require_near_roots(item: Expr, index: Expr) -> None:
    """Gosper's algorithm expands a polynomial whose degree is the distance between roots of divisors and factorials."""
    import sympy

    parts = [each.base for each in item.atoms(sympy.Pow) if each.exp.is_negative]
    parts += [part for each in item.atoms(sympy.factorial, sympy.binomial) for part in each.args]
    centres = []
    for part in (part for part in parts if part.has(index) and part.is_polynomial(index)):
        plain = sympy.Poly(part.subs(dict.fromkeys(part.free_symbols - {index}, 1)), index)
        if plain.degree() > _HIGHEST_POWER or (item.has(sympy.factorial, sympy.binomial) and abs(plain.LC()) > 4):
            raise _NoForm
        rows = (factor.all_coeffs() for factor, _ in plain.factor_list()[1])
        centres += [row[1] / row[0] / (len(row) - 1) for row in rows]
    if max(centres, default=0) - min(centres, default=0) > _HIGHEST_POWER:
        raise _NoForm


def _worked_out(binding: Binding, item: Expr, limits: tuple[Expr, ...]) -> Expr:
    """Gosper's algorithm, on the whole item or on each of its terms. A product must be of a rational function."""
    import sympy
    from sympy.concrete.gosper import gosper_sum

    _require_near_roots(item, limits[0])
    if binding is Binding.PRODUCT:
        if not item.is_rational_function(limits[0]):
            raise _NoForm
        return sympy.gammasimp(sympy.product(sympy.factor(item), limits).rewrite(sympy.gamma))
    for items in ([item], sympy.Add.make_args(sympy.expand(item))):
        if None not in (sums := [gosper_sum(each, limits) for each in items]):
            return sympy.Add(*sums)
    raise _NoForm


def _from_sympy(expression: Expr, symbols: dict[Expr, Symbol]) -> Term:
    if expression.is_Rational:
        return number(Fraction(int(expression.p), int(expression.q)))
    if expression in symbols:
        return symbols[expression]
    if expression.is_Add:
        first, *others = sorted(expression.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign())
        total = _from_sympy(first, symbols)
        for part in others:
            sign, size = ("-", -part) if part.could_extract_minus_sign() else ("+", part)
            total = applied(sign, total, _from_sympy(size, symbols))
        return total
    top, bottom = expression.as_numer_denom()
    if bottom != 1 and (expression.is_Mul or (expression.is_Pow and expression.exp.could_extract_minus_sign())):
        return applied("/", _from_sympy(top, symbols), _from_sympy(bottom, symbols))
    if expression.is_Mul and expression.as_coeff_Mul()[0] < 0:
        return applied("neg", _from_sympy(-expression, symbols))
    if expression.is_Mul:
        return applied("*", *(_from_sympy(part, symbols) for part in expression.as_ordered_factors()))
    name, parts = type(expression).__name__, [_from_sympy(part, symbols) for part in expression.args]
    if name == "gamma":
        return applied("factorial", applied("-", parts[0], 1))
    operators = {"Pow": "^", "factorial": "factorial", "binomial": "binomial"}
    if name not in operators or (name == "Pow" and expression.exp.is_Rational and not expression.exp.is_Integer):
        raise _NoForm
    return applied(operators[name], *parts)


def _through_sympy(term: Term, parts_of: Callable[[Expr], Sequence[Expr]]) -> list[Term] | None:
    if sum(1 for _ in walk(term)) > _MOST_PARTS:
        return None
    import sympy

    symbols: dict[Symbol, Expr] = {}
    try:
        parts = parts_of(_to_sympy(term, symbols))
        return [_from_sympy(part, {symbols[symbol]: symbol for symbol in free_symbols(term)}) for part in parts]
    except (_NoForm, sympy.PolynomialError, NotImplementedError, ValueError, TypeError):
        return None


def unfolded(term: Term) -> Term:
    """The term with its formula in place of each question that has one."""

    def combine(node: Term, parts: list[Term]) -> Term:
        is_asked = isinstance(node, Apply) and node.operator == "ask"
        closed = question_of(node).closed_form(list(map(Formula, parts[1:]))) if is_asked else None
        return node.with_parts(parts) if closed is None else closed.term

    return fold(term, combine)


def worked_out(term: Term) -> Term | None:
    """The term with no sums or products in it, as a person would write it."""
    has_sums = any(isinstance(node, Binder) for node in walk(term))

    def simplified(found: Expr) -> list[Expr]:
        if found.is_rational_function():
            return [found.factor()]
        return [found.expand()] if has_sums else []

    found = _through_sympy(term, simplified)
    return found[0] if found else None


@lru_cache(maxsize=64)
def closed_form(term: Term) -> Term | None:
    """The statement that a sum or a product has a closed form, with no divisor that could be 0."""
    if (found := _through_sympy(term, lambda found: found.together().as_numer_denom())) is None:
        return None
    top, bottom = found
    return related("=", term if bottom == number(1) else applied("*", bottom, term), top)


@lru_cache(maxsize=256)
def partial_sums(item: Term, name: Symbol) -> Term | None:
    """The sum of the item as the name goes from 0 to just below itself."""
    if name not in free_symbols(item):
        return item if item == number(0) else applied("*", item, name)

    def summed(found: tuple[Expr, Expr]) -> list[Expr]:
        each, own = found
        index = type(own)(integer=True, nonnegative=True)
        total = _worked_out(Binding.SUM, each.subs(own, index), (index, 0, own - 1))
        return [total.factor() if total.is_rational_function() else total.expand()]

    found = _through_sympy(Apply("tuple", [item, name], Sort.TUPLE), summed)
    return found[0] if found else None


@lru_cache(maxsize=64)
def binomial_form(item: Term, name: Symbol, last: Term) -> list[Term] | None:
    """``x``, ``y`` and some factors, such that the item is ``binomial(last, name) * x^name * y^(last - name)`` times
    the sum of each factor ``r`` times the falling power ``r`` of the name."""
    if not any(isinstance(node, Apply) and node.operator == "binomial" for node in walk(item)):
        return None

    def parts(found: tuple[Expr, Expr, Expr]) -> list[Expr]:
        import sympy

        each, own, top = found
        x, y, rest = sympy.S.One, sympy.S.One, sympy.S.One
        if (quotient := each / sympy.binomial(top, own)).has(sympy.binomial):
            _require_near_roots(quotient, own)
            special = sympy.Mul(*(part for part in sympy.Mul.make_args(quotient) if part.has(sympy.binomial)))
            quotient = quotient / special * sympy.factor(sympy.combsimp(special))
        for factor in sympy.Mul.make_args(quotient):
            base, exponent = factor.as_base_exp()
            slope = exponent.diff(own)
            if not slope.is_Integer or (slope and base.has(own)):
                raise _NoForm
            x, y = x * base ** max(slope, 0), y * base ** max(-slope, 0)
            rest *= base ** sympy.expand(exponent - slope * own + min(slope, 0) * top)
        if not rest.is_polynomial(own) or (degree := sympy.degree(rest, own)) > _HIGHEST_POWER:
            raise _NoForm
        values = [rest.subs(own, place) for place in range(max(degree, 0) + 1)]
        factors: list[Expr] = []
        while values:  # Newton's differences
            factors.append(sympy.factor(values[0] / sympy.factorial(len(factors))))
            values = [later - earlier for earlier, later in pairwise(values)]
        return [x, y, *factors]

    return _through_sympy(Apply("tuple", [item, name, last], Sort.TUPLE), parts)
