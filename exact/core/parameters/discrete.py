"""Which terms have a meaning for whole numbers only."""

from __future__ import annotations

from collections.abc import Container, Sequence

from exact.core.terms import Apply, Binder, Constant, Symbol, Term, walk

_OPERATORS = frozenset(["ask", "binomial", "ceil", "factorial", "floor", "recursion"])


class IndexName(str):
    """The name of the index of a sum. It equals no other, so that a loop inside another may use the same letter."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other


def is_index(node: Term) -> bool:
    return isinstance(node, Symbol) and isinstance(node.name, IndexName)


class Sized:
    """What an ``ask`` asks: a prevision that depends on some numbers."""

    def words(self, arguments: Sequence[str]) -> str:
        """The question, with this text for its arguments."""
        raise NotImplementedError

    def __str__(self) -> str:
        return "a prevision at a step, a length or counts that are parameters"


def is_discrete_node(node: Term) -> bool:
    """Whether a node is no rational function of its parts, nor a choice between them."""
    if isinstance(node, Apply):
        return node.operator in _OPERATORS or (node.operator == "^" and not isinstance(node.parts[1].bare, Constant))
    if isinstance(node, Constant):
        return isinstance(node.value, Sized)
    return isinstance(node, Binder) or is_index(node)


def is_discrete(term: Term, whole: Container[str] = ()) -> bool:
    """Whether a term has such a node, or one of these ``whole`` parameters."""
    return any(is_discrete_node(node) or (isinstance(node, Symbol) and node.name in whole) for node in walk(term))
