"""From tokens to the tree of an expression."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import cast

import lark
from lark.lexer import Lexer

from exact.errors import InputError
from exact.language import advice
from exact.language.tokens import Token, classified, require_nesting
from exact.language.words import INFIX
from exact.numbers.rationals import rational, shorten

_FLAT = ("chain", "compare", "range", "pair", "conditional", "binding", "loop", "filter", "for")
_OPENINGS = {"entries": [lark.Token("_ENTRIES", "")], "bindings": [lark.Token("_BINDINGS", "")], "clauses": []}


class Node:
    """A piece of a line. ``text`` is its source, and ``grouped`` says that it stands in parentheses.

    ``joined_by`` is the ``and``, ``or`` or ``not`` of which it is an operand, if any.

    ===========================  ==================================  ===========================================
    ``kind``                     what it holds                       ``children``
    ===========================  ==================================  ===========================================
    name, string                 ``word``: the name or the text
    number                       ``number``, written as ``word``
    prefix                       ``word``: ``-``, ``+`` or ``not``   the operand
    chain                        ``words``: + ^ and then, and so on  the operands, combined from the left
    compare                      ``words``: the relations            the operands
    range                                                            both ends of ``a..b``, or the one of ``a..``
    call, index                                                      what is called or indexed, then the entries
    attribute                    ``word``: that after the dot        what stands before it
    list, tuple, braces          ``word``: the brackets              the entries
    interval                     ``word``: ``(]`` or ``[)``          both ends
    pair, conditional, binding                                       both sides of ``:``, ``|`` or ``=``
    function                     ``words``: the parameters           the body
    for                                                              the body, then each loop and filter
    loop, filter                 ``words``: the loop's names         the range, or the condition
    ===========================  ==================================  ===========================================
    """

    number: int | Fraction = 0
    depth, grouped, joined_by = 0, False, ""

    def __init__(
        self,
        kind: str,
        children: Sequence[Node],
        first: Node | Token,
        last: Node | Token,
        word: str = "",
        words: tuple[str, ...] = (),
    ) -> None:
        self.kind, self.children, self.word, self.words = kind, tuple(children), word, words
        self.source: str = first.source
        self.start_pos: int = first.start_pos
        self.end_pos: int = last.end_pos
        if children:
            if (kind, word) == ("prefix", "not") or (kind == "chain" and words[0] in ("and", "or")):
                for child in children:
                    child.joined_by = word or words[0]
            self.depth = max([child.depth for child in children]) + (kind not in _FLAT or words == ("^",))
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
        return any(node.kind == "name" and node.word == name for node in self.walk())

    @property
    def is_arithmetic(self) -> bool:
        """Whether it is a sum, a product or a power with no parentheses around it."""
        return self.kind == "chain" and not self.grouped and self.words[0] in "+-*/^"

    def links(self) -> list[Node]:
        """The single comparisons of a chain."""
        pairs = zip(self.words, pairwise(self.children))
        return [Node(self.kind, (left, right), left, right, words=(sign,)) for sign, (left, right) in pairs]


def parameter_names(nodes: Sequence[Node]) -> tuple[str, ...]:
    names = tuple(node.word for node in nodes if node.kind == "name")
    if len(set(names)) != len(nodes):
        raise InputError("the parameters of a function must be distinct names")
    return names


# What each rule of the grammar makes of its parts


def _two_sided(kind: str, parts: list[Node]) -> Node:
    return Node(kind, parts, parts[0], parts[1])


def _alternating(kind: str, parts: list[Node]) -> Node:
    """Every second part is a sign."""
    return Node(kind, parts[::2], parts[0], parts[-1], words=tuple(map(str, parts[1::2])))


def _name(parts: tuple[Token]) -> Node:
    [token] = parts
    return Node("name", (), token, token, str(token))


def _number(parts: tuple[Token]) -> Node:
    [token] = parts
    node = Node("number", (), token, token, str(token))
    if len(token) < 100 and token.isdigit():
        node.number = int(token)
    else:
        number = rational(token.rstrip("%")) / (100 if token[-1] == "%" else 1)
        node.number = number.numerator if number.denominator == 1 else number
    return node


def _longer(parts: tuple[list[Node], Node]) -> list[Node]:
    entries, last = parts
    entries.append(last)
    return entries


def _infix(parts: tuple[Node, Token, Node]) -> Node:
    left, word, right = parts
    if word != "^" and left.kind == "chain" and left.words[-1] == word and not left.grouped:
        left.words, left.children, left.end_pos = (*left.words, str(word)), (*left.children, right), right.end_pos
        left.depth = max(left.depth, right.depth)
        return left
    return Node("chain", (left, right), left, right, words=(str(word),))


def _quantified(parts: tuple[Node, Sequence[Node]]) -> Node:
    body, clauses = parts
    if clauses[0].kind != "loop":
        raise InputError(
            "'if' goes after a loop, as in 'for k in 1..9 if k != 5'. Write (S) implies (T), or cases(S, a, b)"
        )
    return Node("for", (body, *clauses), body, clauses[-1])


def _loop(parts: list[Node]) -> Node:
    keyword, *names, collection = parts
    return Node("loop", [collection], keyword, collection, words=tuple(map(str, names)))


def _function(parts: tuple[Node, Node]) -> Node:
    head, body = parts
    return Node(
        "function", [body], head, body, words=parameter_names(head.children if head.kind == "tuple" else [head])
    )


def _applied(parts: tuple[Node, Token, Sequence[Node] | None, Token]) -> Node:
    target, opening, entries, closing = parts
    kind = {"()": "call", "[]": "index"}.get(opening + closing)
    if kind is None:
        raise InputError(_unmatched(opening, closing) if opening != "{" else "an operator is missing before '{'")
    return Node(kind, (target, *(entries or ())), target, closing)


def _bracketed(parts: tuple[Token, Sequence[Node] | None, Token]) -> Node:
    opening, entries, closing = parts[0], parts[1] or (), parts[2]
    brackets = opening + closing
    if brackets == "()" and len(entries) == 1:
        [node] = entries
        node.grouped, node.start_pos, node.end_pos = True, opening.start_pos, closing.end_pos
        return node
    kind = {"()": "tuple", "[]": "list", "{}": "braces"}.get(brackets)
    if kind is None and (brackets not in ("(]", "[)") or len(entries) != 2):
        raise InputError(_unmatched(opening, closing))
    return Node(kind or "interval", entries, opening, closing, brackets)


_RULES: dict[str, Callable[..., object]] = {
    "start": lambda parts: tuple(parts[0] or ()),
    **dict.fromkeys(["entries", "bindings", "clauses"], list),
    **{kind: partial(_two_sided, kind) for kind in ("pair", "conditional", "binding")},
    **{kind: partial(_alternating, kind) for kind in ("chain", "compare")},
    "string": lambda parts: Node("string", (), parts[0], parts[0], parts[0][1:-1]),
    "prefix": lambda parts: Node("prefix", parts[1:], parts[0], parts[1], str(parts[0])),
    "range": lambda parts: Node("range", parts[::2], parts[0], parts[-1]),
    "filter": lambda parts: Node("filter", parts[1:], parts[0], parts[1]),
    "attribute": lambda parts: Node("attribute", parts[:1], parts[0], parts[1], str(parts[1])),
    "name": _name,
    "number": _number,
    "longer": _longer,
    "infix": _infix,
    "quantified": _quantified,
    "loop": _loop,
    "function": _function,
    "applied": _applied,
    "bracketed": _bracketed,
}


def _unmatched(opening: str, closing: str) -> str:
    return f"'{opening}' is closed by '{closing}'"


class _ReadyLexer(Lexer):
    """Hands over the tokens that are already made."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> lark.Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer=_ReadyLexer, transformer=SimpleNamespace(**_RULES))


def parse(tokens: list[Token], source: str, shape: str) -> tuple[Node, ...]:
    """The nodes of a line after its keyword. ``shape`` is ``entries``, ``bindings`` or ``clauses``."""
    ready = list(classified(tokens, source, bindings=shape == "bindings"))
    for before, token in pairwise(ready):
        if token.type == "WORD" and token not in INFIX:
            raise InputError(_missing_operator(before, source[token.start_pos : token.end_pos], source))
    try:
        return cast("tuple[Node, ...]", _parser().parse(_OPENINGS[shape] + ready))
    except lark.UnexpectedToken as error:
        raise InputError(_unexpected(error, ready, source, shape)) from None


def _missing_operator(before: Token, written: str, source: str) -> str:
    left, right = shorten(before, 30), shorten(written, 30)
    if before.type == "NUMBER" and right[0].isdigit():
        return f"'{left} {right}' has two readings. Write a mixed number as 3/2 or 1 + 1/2, and a product with *"
    hint = advice.on_neighbours(left, right)
    if not hint and before.type == "NUMBER":
        is_divisor = source[: before.start_pos].rstrip().endswith("/")
        hint = f". For a product, write {left}*{right}"
        if is_divisor:
            hint += f", and to divide by both, ({left}*{right})"
    return f"an operator or a comma is missing between '{left}' and '{right}'{hint}"


def _unexpected(error: lark.UnexpectedToken, tokens: list[Token], source: str, shape: str) -> str:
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
