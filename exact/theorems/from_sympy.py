"""Formulas and statements from sympy expressions. Only their trees are read, so nothing is evaluated."""

from __future__ import annotations

import operator
from functools import reduce
from typing import Any

from exact.core.gambles import RELATIONS
from exact.errors import InputError
from exact.numbers.rationals import excerpt, shorten
from exact.theorems.formulas import Formula, formula, maximum, minimum, parameter_name, statement, total

_FUNCTIONS: dict[str, Any] = {
    "Add": lambda *parts: total(parts),
    "Mul": lambda *parts: reduce(operator.mul, parts),
    "Min": minimum,
    "Max": maximum,
    "Abs": abs,
}
_CONNECTIVES: dict[str, Any] = {
    "And": lambda *parts: reduce(operator.and_, parts),
    "Or": lambda *parts: reduce(operator.or_, parts),
    "Not": operator.invert,
}


def from_expression(value: Any) -> Any:
    kind = type(value).__name__
    if value.is_Symbol:
        return Formula([parameter_name(value)])
    if kind == "Pow":
        return formula(value.base) ** value.exp
    if kind not in _FUNCTIONS:
        raise InputError(f"a formula may use + - * / **, Min, Max and Abs, but not {kind} as in {shorten(str(value))}")
    return _FUNCTIONS[kind](*map(formula, value.args))


def from_condition(value: Any) -> Any:
    kind = type(value).__name__
    if kind in ("BooleanTrue", "BooleanFalse"):
        return statement(bool(value))
    if getattr(value, "is_Relational", False):
        return RELATIONS[value.rel_op](formula(value.lhs), formula(value.rhs))
    if kind not in _CONNECTIVES:
        raise InputError(f"a statement such as x + y <= 1 is needed here, not {excerpt(value)}")
    return _CONNECTIVES[kind](*map(statement, value.args))
