"""Formulas as a person writes them. Nothing here decides whether a proof holds."""

import re
from collections.abc import Mapping

from ..allowance import spend
from ..printing import printable
from ..reading import string
from .formulas import fold

_LEVELS = {"=>": 0, "|": 1, "&": 2, "!": 3, "+": 5, "-": 5, "*": 6, "/": 6, "^": 7}  # comparisons are 4
_WORDS = {"=>": " implies ", "|": " or ", "&": " and ", "*": "*", "/": "/", "^": "^"}


def infix(code: object, names: Mapping[str, str] | None = None) -> str:
    """A formula as a person writes it, with other text for some operands."""

    def operand(token: str) -> tuple[str, int]:
        level = 5 if token[0] in "+-" else 6 if "/" in token else 8
        return (names or {}).get(token, re.sub(r"(?<=[+-])1\*|\^1\b", "", token).removeprefix("+")), level

    def within(part: tuple[str, int], level: int) -> str:
        return part[0] if part[1] >= level else f"({part[0]})"

    def apply(token: str, *parts: tuple[str, int]) -> tuple[str, int]:
        level = _LEVELS.get(token, 4)
        spend(sum(len(text) for text, _ in parts) // 50)
        if token == "@if":
            return parts[0]
        if token == "@at":
            return f"{parts[0][0]} keeps the option at position {parts[1][0]}", 4
        if token[0] == "@":
            return f"{token[1:]}({', '.join(text for text, _ in parts)})", 8
        if token == "!":
            return f"not {within(parts[0], 8)}", level
        if token == "*" and parts[0][0] == "-1":
            return f"-{within(parts[1], level)}", 5
        if token == "+" and parts[1][0][0] == "-":
            return f"{parts[0][0]} - {parts[1][0][1:]}", level
        if token in ("^", "=>"):
            return _WORDS[token].join(within(part, 8) for part in parts), level
        left, right = within(parts[0], level), within(parts[1], level + 1)
        return left + _WORDS.get(token, f" {token} ") + right, level

    return printable(fold(string(code), operand, apply)[0])
