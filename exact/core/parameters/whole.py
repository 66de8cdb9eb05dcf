"""Formulas that only a whole-number parameter allows: sums, products, recursions, and questions about any size."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from inspect import signature
from typing import TypeAlias, TypeGuard, cast

from exact.core.certificates import Json
from exact.core.parameters.discrete import IndexName, Sized
from exact.core.parameters.formulas import Formula, FormulaLike, apply_operator, formula, joint_range, statement
from exact.core.terms import Apply, Binder, Binding, Constant, Role, Sort, Symbol, Term, number
from exact.errors import InputError

Write: TypeAlias = Callable[[Term, Mapping[Symbol, str]], object]  # a term for a certificate, with text for bound names


def applied(operator: str, *operands: Term | int | Fraction) -> Term:
    """A number. Operands that are plain numbers are made terms."""
    return Apply(operator, [each if isinstance(each, Term) else number(each) for each in operands], Sort.NUMBER)


def related(operator: str, *operands: Term | int) -> Term:
    """A statement."""
    return Apply(operator, [each if isinstance(each, Term) else number(each) for each in operands], Sort.TRUTH)


def is_whole(term: Term) -> Term:
    return related("=", applied("floor", term), term)


def undefined(cause: str) -> Term:
    """What stands for a number where there is none."""
    return applied("undefined", Constant(cause, Sort.LABEL))


def bound_name(name: str) -> Formula:
    """A new index for a sum, a product or a recursion."""
    return Formula(Symbol(IndexName(name), Sort.NUMBER, Role.BOUND))


def _symbols(names: Sequence[Formula]) -> list[Symbol]:
    return [name.term for name in names if isinstance(name.term, Symbol)]


def folded(
    word: str, index: Formula, first: FormulaLike, last: FormulaLike, item: FormulaLike
) -> Formula | SizedGamble:
    """The ``"sum"`` or ``"product"`` over the values of an index from ``bound_name``: a formula, or a gamble."""
    if isinstance(item, SizedGamble):
        return item.folded(word, index, formula(first), formula(last))
    parts = low, high, body = formula(first), formula(last), formula(item)
    domain = Apply("..", [low.term, high.term], Sort.RANGE)
    term = Binder(Binding(word), _symbols([index]), domain, body.term, Sort.NUMBER)
    return Formula(term, joint_range(part.parameters for part in parts))


def recursive(names: Sequence[Formula], starts: Sequence[FormulaLike], rule: FormulaLike, n: FormulaLike) -> Formula:
    """``recursion``, with the rule written in ``names``: that of the index, then those of the values before it."""
    if not starts or len(names) != len(starts) + 1:
        raise InputError("the rule of a recursion takes the index, and then one earlier value for each starting value")
    body = formula(rule)
    step = Formula(Binder(Binding.FUNCTION, _symbols(names), None, body.term, Sort.FUNCTION), body.parameters)
    first = list(map(formula, starts))
    listed = Apply("list", [each.term for each in first], Sort.LIST)
    return apply_operator(
        "recursion", step, Formula(listed, joint_range(each.parameters for each in first)), formula(n)
    )


def _names_of(function: Callable[..., FormulaLike]) -> list[Formula]:
    return [bound_name(name) for name in signature(function).parameters]


def _over(word: str, item: Callable[[Formula], FormulaLike], first: FormulaLike, last: FormulaLike) -> Formula:
    if not callable(item) or not (names := _names_of(item)):
        raise InputError(f"give what is in the {word} as a function of the index, as in lambda k: k**2")
    return cast("Formula", folded(word, names[0], first, last, item(names[0])))  # items that are gambles give a gamble


def sum_over(item: Callable[[Formula], FormulaLike], first: FormulaLike, last: FormulaLike) -> Formula:
    """The sum of ``item(k)`` for ``k`` from ``first`` to ``last``, both included. It is 0 if there is no such ``k``.

    >>> from exact import Parameters, sum_over
    >>> n = Parameters({"n": "1.."})["n"]
    >>> (sum_over(lambda k: 2 * k - 1, 1, n) == n**2).for_all().status
    'holds'
    """
    return _over("sum", item, first, last)


def product_over(item: Callable[[Formula], FormulaLike], first: FormulaLike, last: FormulaLike) -> Formula:
    """The product of ``item(k)`` for ``k`` from ``first`` to ``last``. It is 1 if there is no such ``k``.

    >>> from exact import Parameters, product_over
    >>> n = Parameters({"n": "1.."})["n"]
    >>> (product_over(lambda k: 1 + 1 / k**2, 1, n) < 3).for_all().point
    {'n': Fraction(5, 1)}
    """
    return _over("product", item, first, last)


def recursion(rule: Callable[..., FormulaLike], starts: Sequence[FormulaLike], n: FormulaLike) -> Formula:
    """``u(n)``, where ``u(0)``, ``u(1)``, ... are at first the ``starts``, and then follow from the ``rule``.

    The rule gets ``k`` and as many values before ``u(k)`` as there are starts, the earliest first.

    >>> from exact import Parameters, recursion
    >>> n = Parameters({"n": "0.."})["n"]
    >>> (recursion(lambda k, u: 2 * u + 1, [0], n) == 2**n - 1).for_all().status
    'holds'
    """
    if not callable(rule) or not isinstance(starts, list | tuple):
        raise InputError("give a rule and a list of starting values, as in recursion(lambda k, u: 2 * u, [1], n)")
    names = _names_of(rule)
    return recursive(names, starts, rule(*names), n)


def factorial(n: FormulaLike) -> Formula:
    """The product of the whole numbers from 1 to ``n``, as a formula.

    >>> from exact import Parameters, factorial
    >>> n = Parameters({"n": "4.."})["n"]
    >>> (factorial(n) > 2**n).for_all().status
    'holds'
    """
    return apply_operator("factorial", formula(n))


def binomial(n: FormulaLike, k: FormulaLike) -> Formula:
    """The number of ways to choose ``k`` of ``n`` things, as a formula. It is 0 unless ``0 <= k <= n``.

    >>> from exact import Parameters, binomial
    >>> n = Parameters({"n": "0.."})["n"]
    >>> (binomial(2 * n, n) <= 4**n).for_all().status
    'holds'
    """
    return apply_operator("binomial", formula(n), formula(k))


def either(condition: object, yes: FormulaLike, no: FormulaLike) -> Formula:
    """One of two formulas. Only the one that applies needs to be defined."""
    return apply_operator("cases", statement(condition), formula(yes), formula(no))


def is_varying_count(value: object) -> TypeGuard[Formula]:
    """Whether it is a formula in a whole-number parameter, or in the index of a sum."""
    return isinstance(value, Formula) and value.is_discrete


class SizedGamble:
    """A gamble about a step, or about a number of steps, that depends on a whole-number parameter."""

    takes_formulas = True

    def folded(self, word: str, index: Formula, first: Formula, last: Formula) -> SizedGamble:
        """Its ``"sum"`` or ``"product"`` over the values of an index."""
        raise NotImplementedError

    def prevision(self, model: object, side: str, given: object) -> Formula:
        raise NotImplementedError


class SizedQuestion(Sized):
    """A prevision as a function of some numbers: a length, a step, or a strength and counts.

    Its arguments are terms, so that a proof by induction can change them.
    """

    def __call__(self, *arguments: FormulaLike) -> Formula:
        return apply_operator("ask", Formula(Constant(self, Sort.OBJECT)), *map(formula, arguments))

    def at(self, arguments: Sequence[Fraction]) -> Fraction | None:
        """The value by the ordinary route, or None if the closed form gives it."""
        return None

    def cost(self, arguments: Sequence[Fraction]) -> int:
        """About how much work that is, in operations on fractions."""
        return 10

    def counts(self, arguments: Sequence[Formula]) -> list[Formula]:
        """What must be whole and at least 0, wherever ``at`` is not asked."""
        raise NotImplementedError

    def positive(self, arguments: Sequence[Formula]) -> list[Formula]:
        """What must be positive."""
        return []

    def closed_form(self, arguments: Sequence[Formula]) -> Formula | None:
        """The value as a formula, if there is one."""
        return None

    def to_json(self) -> Json:
        """As certificates state it."""
        raise NotImplementedError

    def stated(self, write: Write, points: Sequence[Sequence[Fraction]]) -> Json:
        """The same, for one that holds terms, or is stated only as far as these arguments need."""
        return self.to_json()

    def proof(self, points: Sequence[Sequence[Fraction]], *, in_general: bool) -> Json:
        """What the checker needs to know the value at these arguments, and to treat it at any if ``in_general``."""
        return {}
