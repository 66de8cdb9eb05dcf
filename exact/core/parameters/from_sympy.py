"""Terms from sympy expressions. Only their trees are read, so nothing is evaluated."""

from __future__ import annotations

from typing import TYPE_CHECKING

from exact.core.parameters.expressions import parameter, raised
from exact.core.terms import FALSE, TRUE, Apply, Sort, Term, number
from exact.errors import InputError
from exact.numbers.rationals import excerpt, rational, shorten

if TYPE_CHECKING:
    from sympy import Basic, Expr

_FUNCTIONS = {"Add": "+", "Mul": "*", "Min": "min", "Max": "max", "Abs": "abs"}
_CONNECTIVES = {"And": "and", "Or": "or", "Not": "not"}


def from_expression(value: Expr) -> Term:
    """The term of a number, or of a sympy expression."""
    if not (getattr(value, "free_symbols", None) and hasattr(value, "as_expr")):
        return number(rational(value))
    kind = type(value).__name__
    if value.is_Symbol:
        return parameter(value)
    if kind == "Pow":
        return raised(from_expression(value.base), value.exp)
    if kind not in _FUNCTIONS:
        raise InputError(f"a formula may use + - * / **, Min, Max and Abs, but not {kind} as in {shorten(str(value))}")
    return Apply(_FUNCTIONS[kind], map(from_expression, value.args), Sort.NUMBER)


def from_condition(value: Basic) -> Term:
    """The term of a sympy relation, or of several that are joined."""
    kind = type(value).__name__
    if kind in ("BooleanTrue", "BooleanFalse"):
        return TRUE if value else FALSE
    if getattr(value, "is_Relational", False):
        return Apply(value.rel_op.replace("==", "="), map(from_expression, value.args), Sort.TRUTH)
    if kind not in _CONNECTIVES:
        raise InputError(f"a statement such as x + y <= 1 is needed here, not {excerpt(value)}")
    return Apply(_CONNECTIVES[kind], map(from_condition, value.args), Sort.TRUTH)
