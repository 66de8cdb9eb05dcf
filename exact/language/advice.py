"""What to write in place of the notation that people bring from papers and from other languages."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from exact.errors import InputError
from exact.numbers.rationals import shorten

if TYPE_CHECKING:
    from exact.language.syntax import Node

_NAMES = {
    **dict.fromkeys(["i", "ind", "indicator"], "An event is its own indicator, as in lower(2*A - 1)"),
    **dict.fromkeys(["e", "pr", "prob", "expectation"], "Write lower(..) or upper(..), or P(..) in an assumption"),
    "bounds": "Write lower(..) or upper(..)",
    "complement": "Write not A",
    "incoherent": "Write 'refute coherent'",
    "inconsistent": "Write 'refute consistent'",
    **dict.fromkeys(["maximin", "γ_maximin"], "Write gamma_maximin"),
    **dict.fromkeys(["maximax", "γ_maximax"], "Write gamma_maximax"),
    "extreme_points": "Write vertices",
}
_AFTER_AN_OPERAND = {
    "iff": "Write (S) = (T)",
    "is": "Write the word first, as in desirable(f)",
    "dominates": "Write desirable(f - g)",
    **dict.fromkeys(["at", "when"], "For some values of a parameter, write (e = 1/2) implies (S)"),
    **dict.fromkeys(["sure", "partial"], "Write the words as one, as in avoids_sure_loss"),
}
JOINED = "Join events by 'and', as in lower(f | A and B)"


def on_name(written: str, declared: Collection[str], *, is_called: bool) -> str:
    """Advice on a name that is not known, to end a message with. May be empty."""
    if (indexed := re.fullmatch(r"(.*?)_?([0-9]+)", written)) and indexed[1] in declared:
        return f". For an index, write {indexed[1]}[{indexed[2]}]"
    advice = _NAMES.get(written.casefold(), "") if is_called or len(written) > 2 else ""
    return advice and f". {advice}"


def on_neighbours(left: str, right: str) -> str:
    """Advice on two operands with nothing between them. May be empty."""
    if left.casefold() in ("all", "each", "every"):
        return ". A loop follows its statement, as in 'claim S for k in 1..9'"
    if left.startswith(('"', "“")):
        return f". A label ends in a colon, as in claim {left}: ..."
    advice = _AFTER_AN_OPERAND.get(right.casefold(), "")
    return advice and f". {advice}"


def require_plain_gamble(node: Node) -> None:
    """The argument of ``desirable``, where ``X = 1 - 1/3`` is likelier to be a slip than an event."""
    if node.kind == "conditional":
        raise InputError("desirable takes no condition. For a bet that is called off outside B, write B*(f)")
    if node.kind == "compare" and not node.grouped and any(child.is_arithmetic for child in node.children):
        raise InputError(
            f"'{shorten(node.text)}' has two readings. A comparison inside arithmetic needs parentheses: "
            "write (X = 1) - 1/3 for the gamble, or (X = Y - 1) for the event"
        )
