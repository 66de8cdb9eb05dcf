"""From tokens to the tree of an expression."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from exact.errors import InputError
from exact.language import advice
from exact.language.tokens import classified, require_nesting
from exact.language.words import INFIX
from exact.numbers.rationals import rational, shorten

_FLAT = ("chain", "compare", "range", "pair", "conditional", "binding", "loop", "filter", "for")


class Node:
    """A piece of a line. ``text`` is its source, and ``grouped`` says that it stands in parentheses.

    ``joined_by`` is the ``and``, ``or`` or ``not`` of which it is an operand, if any.

    ===========================  ==============================  ===========================================
    ``kind``                     ``value``                       ``children``
    ===========================  ==============================  ===========================================
    name, number, string         the name, number or text
    prefix                       ``-``, ``+`` or ``not``         the operand
    chain                        operators such as + ^ and then  the operands, combined from the left
    compare                      the relations                   the operands
    range                                                        both ends of ``a..b``, or the one of ``a..``
    call, index                                                  what is called or indexed, then the entries
    attribute                    the word after the dot          what stands before it
    list, tuple, braces          the brackets                    the entries
    interval                     ``(]`` or ``[)``                both ends
    pair, conditional, binding                                   both sides of ``:``, ``|`` or ``=``
    function                     the parameters                  the body
    for                                                          the body, then each loop and filter
    loop, filter                 the loop's names                the range, or the condition
    ===========================  ==============================  ===========================================
    """

    __slots__ = ("children", "depth", "end_pos", "grouped", "joined_by", "kind", "source", "start_pos", "value")

    def __init__(self, kind: str, value: Any, children: Sequence[Node], first: Any, last: Any) -> None:
        self.kind, self.value, self.children = kind, value, tuple(children)
        self.start_pos: int = first.start_pos
        self.end_pos: int = last.end_pos
        self.grouped, self.joined_by, self.source = False, "", ""
        self.depth: int = 0
        if children:
            if (kind, value) == ("prefix", "not") or (kind == "chain" and value[0] in ("and", "or")):
                for child in children:
                    child.joined_by = value if kind == "prefix" else value[0]
            self.depth = max([child.depth for child in children]) + (kind not in _FLAT or value == ("^",))
            require_nesting(self.depth)

    @property
    def text(self) -> str:
        return self.source[self.start_pos : self.end_pos]

    def walk(self) -> Iterator[Node]:
        """This node and all below it."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            waiting += node.children
            yield node

    def mentions(self, name: str) -> bool:
        return any(node.kind == "name" and node.value == name for node in self.walk())

    @property
    def is_arithmetic(self) -> bool:
        """Whether it is a sum, a product or a power with no parentheses around it."""
        return self.kind == "chain" and not self.grouped and self.value[0] in "+-*/^"

    def links(self) -> list[Node]:
        """The single comparisons of a chain."""
        links = [Node(self.kind, (sign,), pair, *pair) for sign, pair in zip(self.value, pairwise(self.children))]
        for link in links:
            link.source = self.source
        return links


def parameter_names(nodes: Sequence[Node]) -> tuple[str, ...]:
    names = tuple(node.value for node in nodes if node.kind == "name")
    if len(set(names)) != len(nodes):
        raise InputError("the parameters of a function must be distinct names")
    return names


def _joining(kind: str) -> Any:
    return staticmethod(lambda parts: Node(kind, None, parts, parts[0], parts[-1]))


def _alternating(kind: str) -> Any:
    return staticmethod(lambda parts: Node(kind, tuple(map(str, parts[1::2])), parts[::2], parts[0], parts[-1]))


class _Builder:
    """One method for each rule of the grammar."""

    pair, conditional, binding = map(_joining, ("pair", "conditional", "binding"))
    chain = _alternating("chain")
    comparison = _alternating("compare")

    def entries(self, parts: list[Node]) -> list[Node]:
        return parts

    bindings = clauses = entries

    def start(self, parts: list[Any]) -> Any:
        return parts[0] if parts else []

    def leaf(self, parts: list[Token]) -> Node:
        [token] = parts
        if token.type == "NUMBER":
            if len(token) < 100 and token.isdigit():
                return Node("number", int(token), (), token, token)
            number = rational(token.rstrip("%")) / (100 if token[-1] == "%" else 1)
            return Node("number", number.numerator if number.denominator == 1 else number, (), token, token)
        return Node(token.type.lower(), token[1:-1] if token.type == "STRING" else str(token), (), token, token)

    def infix(self, parts: list[Any]) -> Node:
        left, word, right = parts
        if word != "^" and left.kind == "chain" and left.value[-1] == word and not left.grouped:
            left.value, left.children, left.end_pos = (*left.value, str(word)), (*left.children, right), right.end_pos
            left.depth = max(left.depth, right.depth)
            return left  # type: ignore[no-any-return]
        return Node("chain", (str(word),), (left, right), left, right)

    def range(self, parts: list[Any]) -> Node:
        return Node("range", None, parts[::2], parts[0], parts[-1])

    def prefix(self, parts: list[Any]) -> Node:
        return Node("prefix", str(parts[0]), parts[1:], *parts)

    def quantified(self, parts: list[Any]) -> Node:
        body, clauses = parts
        if clauses[0].kind != "loop":
            raise InputError(
                "'if' goes after a loop, as in 'for k in 1..9 if k != 5'. Write (S) implies (T), or cases(S, a, b)"
            )
        return Node("for", None, (body, *clauses), body, clauses[-1])

    def loop(self, parts: list[Any]) -> Node:
        return Node("loop", tuple(map(str, parts[1:-1])), parts[-1:], parts[0], parts[-1])

    def filter(self, parts: list[Any]) -> Node:
        return Node("filter", None, parts[1:], *parts)

    def function(self, parts: list[Node]) -> Node:
        head = parts[0]
        return Node("function", parameter_names(head.children if head.kind == "tuple" else [head]), parts[1:], *parts)

    def attribute(self, parts: list[Any]) -> Node:
        return Node("attribute", str(parts[1]), parts[:1], *parts)

    def applied(self, parts: list[Any]) -> Node:
        target, opening, *entries, closing = parts
        kind = {"()": "call", "[]": "index"}.get(opening + closing)
        if kind is None:
            raise InputError(_unmatched(opening, closing) if opening != "{" else "an operator is missing before '{'")
        return Node(kind, None, (target, *(entries[0] if entries else ())), target, closing)

    def bracketed(self, parts: list[Any]) -> Node:
        opening, closing = parts[0], parts[-1]
        entries: list[Node] = parts[1] if len(parts) == 3 else []
        brackets = opening + closing
        if brackets == "()" and len(entries) == 1:
            [node] = entries
            node.grouped, node.start_pos, node.end_pos = True, opening.start_pos, closing.end_pos
            return node
        kind = {"()": "tuple", "[]": "list", "{}": "braces"}.get(brackets)
        if kind is None and (brackets not in ("(]", "[)") or len(entries) != 2):
            raise InputError(_unmatched(opening, closing))
        return Node(kind or "interval", brackets, entries, opening, closing)


def _unmatched(opening: str, closing: str) -> str:
    return f"'{opening}' is closed by '{closing}'"


class _Given(Lexer):
    """Hands over the tokens that are already made."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Any:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer=_Given, transformer=_Builder(), maybe_placeholders=False)


def parse(tokens: list[Token], source: str, shape: str) -> tuple[Node, ...]:
    """The nodes of a line after its keyword. ``shape`` is ``entries``, ``bindings`` or ``clauses``."""
    ready = list(classified(tokens, bindings=shape == "bindings"))
    for before, token in pairwise(ready):
        if token.type == "WORD" and token not in INFIX:
            raise InputError(_missing_operator(before, source[token.start_pos : token.end_pos], source))
    opening: list[Any] = [] if shape == "clauses" else [Token(f"_{shape.upper()}", "")]
    try:
        nodes: Any = _parser().parse(opening + ready)
    except UnexpectedToken as error:
        raise InputError(_unexpected(error, ready, source, shape)) from None
    for top in nodes:
        for node in top.walk():
            node.source = source
    return tuple(nodes)


def _missing_operator(before: Token, written: str, source: str) -> str:
    left, right = shorten(before, 30), shorten(written, 30)
    if before.type == "NUMBER" and right[0].isdigit():
        return f"'{left} {right}' has two readings. Write a mixed number as 3/2 or 1 + 1/2, and a product with *"
    hint = advice.on_neighbours(left, right)
    if not hint and before.type == "NUMBER":
        is_divisor = source[: before.start_pos].rstrip().endswith("/")
        hint = f". For a product, write {left}*{right}" + f", and to divide by both, ({left}*{right})" * is_divisor
    return f"an operator or a comma is missing between '{left}' and '{right}'{hint}"


def _unexpected(error: UnexpectedToken, tokens: list[Token], source: str, shape: str) -> str:
    token = error.token
    read = [other for other in tokens if token.type == "$END" or other.end_pos <= token.start_pos]
    if shape == "bindings" and not any(other.type == "_DEFINES" for other in read):
        return "a definition is written NAME = VALUE"
    if "_IN" in error.expected:
        return "a loop is written 'for k in 1..9'"
    if token.type == "$END":
        return f"the line ends too early, after '{shorten(tokens[-1])}'. A line goes on only inside brackets"
    if token.type == "_BAR":
        return "'|' means \"given\" and nothing else, as in lower(f | B). Write 'A or B' for a union, or abs(x)"
    if token == "~" and "NOT" in error.expected:
        return "'~' compares with a decimal. For a complement, write not A"
    before = read[-1:]
    if before and token.type in ("NUMBER", "STRING") and "SIGN" in error.expected:
        return _missing_operator(before[0], str(token), source)
    after = f" after '{shorten(before[0], 30)}'" if before else " here"
    return f"'{shorten(source[token.start_pos : token.end_pos], 30)}' cannot come{after}"
