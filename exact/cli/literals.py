"""Exact literals for typed code: ``0.1``, ``1/3`` and ``2**-1`` become fractions."""

from __future__ import annotations

import ast
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exact.numbers.rationals import rational


class _Whole(int):
    """A right operand. Python asks it first when the left one is an ``int``, and otherwise it acts as one."""

    def __rtruediv__(self, left: Any) -> Any:
        return Fraction(left, int(self)) if isinstance(left, int) and self else NotImplemented

    def __rpow__(self, left: Any, modulus: Any = None) -> Any:
        return Fraction(left) ** int(self) if isinstance(left, int) else NotImplemented


def divisor(value: Any) -> Any:
    """What stands to the right of a typed ``/``."""
    return _Whole(value) if type(value) is int else value


def exponent(value: Any) -> Any:
    """What stands to the right of a typed ``**``."""
    return _Whole(value) if type(value) is int and value < 0 else value


@lru_cache(maxsize=1024)
def decimal(digits: str) -> Fraction:
    """The value of a typed decimal."""
    return rational(digits.replace("_", ""))


class ExactLiterals(ast.NodeTransformer):
    """Rewrites the syntax tree of code that was last passed to ``read``, unless it is switched off."""

    def __init__(self, *, enabled: bool = True) -> None:
        self.enabled = enabled
        self._lines: list[bytes] = []

    def read(self, lines: list[str]) -> list[str]:
        """Keep the source, since the tree holds a decimal only after rounding."""
        self._lines = "".join(lines).encode(errors="replace").splitlines()
        return lines

    def visit(self, node: ast.AST) -> Any:
        return super().visit(node) if self.enabled and not isinstance(node, ast.pattern) else node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return _call(decimal, ast.Constant(self._digits(node)), node) if type(node.value) is float else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        node.right = _operand(node.op, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        node.value = _operand(node.op, node.value)
        return node

    def _digits(self, node: ast.Constant) -> str:
        """The decimal as typed, or its shortest spelling where the tree's positions are not those of the source."""
        try:
            typed = self._lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()
            return typed if float(typed) == node.value else repr(node.value)
        except (IndexError, ValueError):
            return repr(node.value)


def _operand(operator: ast.operator, right: ast.expr) -> ast.expr:
    if isinstance(operator, ast.Div):
        return _call(divisor, right, right)
    return _call(exponent, right, right) if isinstance(operator, ast.Pow) else right


def _call(function: Callable[[Any], Any], argument: ast.expr, place: ast.expr) -> ast.expr:
    """A call that needs no name in the user's namespace, so it survives ``%reset`` and ``%unload_ext``."""
    found = ast.parse(f"__import__('exact.cli.literals').cli.literals.{function.__name__}", mode="eval").body
    call = ast.Call(found, [argument], [])
    for node in (call, *ast.walk(found)):
        ast.copy_location(node, place)
    return ast.fix_missing_locations(call)
