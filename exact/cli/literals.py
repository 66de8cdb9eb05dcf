"""Exact literals for typed code: ``0.1``, ``1/3`` and ``2**-1`` become floats that remember their exact values."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping
from copy import deepcopy
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar, cast

from exact.numbers.literals import Literal, literal
from exact.numbers.rationals import rational

Node = TypeVar("Node", bound=ast.AST)

_OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
}
_EXACT_LIBRARIES = ("exact", "fractions", "sympy")


def _is_exact(value: object) -> bool:
    """Whether this is an object, and no literal, that must be given a ``Fraction`` to stay exact."""
    return type(value) is not Literal and type(value).__module__.partition(".")[0] in _EXACT_LIBRARIES


def _unwrapped(value: object) -> object:
    """With each literal as its ``Fraction``, also inside lists, tuples, sets and dicts."""
    if type(value) is dict:
        return {_unwrapped(key): _unwrapped(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset) and type(value) in (list, tuple, set, frozenset):
        return type(value)(map(_unwrapped, value))
    return value.exact if type(value) is Literal else value


def beside(name: str, left: object, right: object) -> object:
    """The right operand, in the form that keeps the operation exact."""
    if type(right) is Literal:
        return right.exact if _is_exact(left) else right
    if isinstance(left, int) and type(right) is int and right and (name == "truediv" or (name == "pow" and right < 0)):
        return literal(Fraction(right))
    return right


def operated(name: str, left: object, right: object) -> object:
    """A typed ``+ - * / // %`` or ``**``."""
    if type(left) is Literal and _is_exact(right):
        left = left.exact
    return getattr(operator, name)(left, beside(name, left, right))


def callee(function: Callable[..., object]) -> Callable[..., object]:
    """What typed code calls. A function of an exact library gets fractions, as outcomes and keys too."""
    owner = getattr(function, "__self__", None)
    module = getattr(function, "__module__", None) if owner is None else type(owner).__module__
    if not isinstance(module, str) or module.partition(".")[0] not in _EXACT_LIBRARIES:
        return function
    return lambda *arguments, **keys: function(
        *map(_unwrapped, arguments), **{k: _unwrapped(x) for k, x in keys.items()}
    )


class ExactlyIndexed:
    """An object that typed code indexes or searches. Outcomes and the keys of a dict may be fractions."""

    def __init__(self, indexed: Mapping[object, object]) -> None:
        self._indexed = indexed

    def __getitem__(self, key: object) -> object:
        is_missed = type(self._indexed) is dict and key not in self._indexed
        return self._indexed[_unwrapped(key) if is_missed or _is_exact(self._indexed) else key]

    def __contains__(self, item: object) -> bool:
        """A literal hashes as a float does, so a set is asked for both forms of a number."""
        if _is_exact(self._indexed):
            return _unwrapped(item) in self._indexed
        if item in self._indexed:
            return True
        if not isinstance(self._indexed, set | frozenset | dict):
            return False
        return (literal(item) if isinstance(item, Fraction) else _unwrapped(item)) in self._indexed


@lru_cache(maxsize=1024)
def decimal(digits: str) -> Literal | Fraction:
    """The value of a typed decimal."""
    return literal(rational(digits.replace("_", "")))


class ExactLiterals(ast.NodeTransformer):
    """Rewrites the syntax tree of code that was last passed to ``read``, unless it is switched off."""

    def __init__(self, *, enabled: bool = True) -> None:
        self.enabled = enabled
        self._lines: list[bytes] = []

    def read(self, lines: list[str]) -> list[str]:
        """Keep the source, since the tree holds a decimal only after rounding."""
        self._lines = "".join(lines).encode(errors="replace").splitlines()
        return lines

    def visit(self, node: Node) -> Node:
        return cast(Node, super().visit(node)) if self.enabled and not isinstance(node, ast.pattern) else node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return _call(decimal, node, ast.Constant(self._digits(node))) if type(node.value) is float else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        name = _OPERATORS.get(type(node.op))
        return _call(operated, node, ast.Constant(name), node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        has_effects = any(isinstance(part, ast.Call | ast.NamedExpr | ast.Await) for part in ast.walk(node.target))
        current = deepcopy(node.target)
        current.ctx = ast.Load()
        self.generic_visit(node)
        if (name := _OPERATORS.get(type(node.op))) and not has_effects:  # the target is read a second time
            node.value = _call(beside, node.value, ast.Constant(name), self.visit(current), node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if node.args or node.keywords:
            node.func = _call(callee, node.func, node.func)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = _call(ExactlyIndexed, node.value, node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = _call(ExactlyIndexed, node.comparators[-1], node.comparators[-1])
        return node

    def _digits(self, node: ast.Constant) -> str:
        """The decimal as typed, or its shortest spelling where the tree's positions are not those of the source."""
        try:
            typed = self._lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()
            return typed if float(typed) == node.value else repr(node.value)
        except (IndexError, ValueError):
            return repr(node.value)


def _call(function: Callable[..., object], place: ast.expr, *arguments: ast.expr) -> ast.expr:
    """A call that needs no name in the user's namespace, so it survives ``%reset`` and ``%unload_ext``."""
    found = ast.parse(f"__import__('exact.cli.literals').cli.literals.{function.__name__}", mode="eval").body
    call = ast.Call(found, list(arguments), [])
    for node in (call, *ast.walk(found)):
        ast.copy_location(node, place)
    return ast.fix_missing_locations(call)
