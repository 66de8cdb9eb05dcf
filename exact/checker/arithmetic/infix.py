"""Formulas as a person writes them. Nothing here decides whether a proof holds."""

import re
from collections.abc import Mapping

from ..allowance import spend
from ..printing import printable
from ..reading import string
from .formulas import fold

# How tightly each operator binds.
_LEVELS = {"=>": 0, "|": 1, "&": 2, "!": 3, "+": 5, "-": 5, "*": 6, "/": 6, "^": 7}
_COMPARISON, _ATOM = 4, 8
_WORDS = {"=>": " implies ", "|": " or ", "&": " and ", "*": "*", "/": "/", "^": "^"}


def infix(code: object, names: Mapping[str, str] | None = None) -> str:
    """A formula as a person writes it, with other text for some operands."""

    def operand(token: str) -> tuple[str, int]:
        text = (names or {}).get(token, re.sub(r"(?<=[+-])1\*|\^1\b", "", token).removeprefix("+"))
        if token[0] in "+-":
            return text, _LEVELS["+"]
        return text, _LEVELS["/"] if "/" in token else _ATOM

    def within(part: tuple[str, int], level: int) -> str:
        return part[0] if part[1] >= level else f"({part[0]})"

    def apply(token: str, *parts: tuple[str, int]) -> tuple[str, int]:
        level = _LEVELS.get(token, _COMPARISON)
        spend(sum(len(text) for text, _ in parts) // 50)
        if token == "@if":
            return parts[0]
        if token == "@at":
            return f"{parts[0][0]} keeps the option at position {parts[1][0]}", _COMPARISON
        if token[0] == "@":
            return f"{token[1:]}({', '.join(text for text, _ in parts)})", _ATOM
        if token == "!":
            return f"not {within(parts[0], _ATOM)}", level
        if token == "*" and parts[0][0] == "-1":
            return f"-{within(parts[1], level)}", _LEVELS["-"]
        if token == "+" and parts[1][0][0] == "-":
            return f"{parts[0][0]} - {parts[1][0][1:]}", level
        if token in ("^", "=>"):
            return _WORDS[token].join(within(part, _ATOM) for part in parts), level
        left, right = within(parts[0], level), within(parts[1], level + 1)
        return left + _WORDS.get(token, f" {token} ") + right, level

    return printable(fold(string(code), operand, apply)[0])
