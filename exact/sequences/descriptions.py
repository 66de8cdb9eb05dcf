"""A sequence's description, written for a certificate or for a person."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from exact.core.certificates import Json
from exact.core.parameters.formulas import Formula
from exact.core.spaces import Space
from exact.core.tables import listed
from exact.numbers.rational_functions import RationalFunction, current_point
from exact.numbers.rationals import shorten, text
from exact.sequences.letters import Letter, written
from exact.sequences.nodes import Join, LetterString, Repeat, SequenceNode, in_order, walk


def as_json(thing: object) -> Any:
    """A value as certificates hold it. A function stands for the JSON that it returns."""
    if callable(thing):
        return thing()
    if isinstance(thing, dict):
        return {key: as_json(value) for key, value in thing.items()}
    if hasattr(thing, "to_json"):
        return thing.to_json()
    if isinstance(thing, list | tuple):
        return list(map(as_json, thing))
    if isinstance(thing, RationalFunction | Formula):
        return thing.code
    if isinstance(thing, int | Fraction) and not isinstance(thing, bool):
        return text(thing)
    return thing


def letter_json(letter: Letter) -> object:
    if isinstance(letter, int):
        return letter
    if current_point():
        _ = letter.vector  # which refuses masses that are no measure here, also if no average has needed them
    return letter.to_json()


def rules_json(space: Space, roots: Sequence[SequenceNode]) -> tuple[Json, list[int]]:
    """The space, letters and rules that define some nodes, and the number of each node's rule."""
    numbers = {node: number for number, node in enumerate(in_order(roots))}
    letters: dict[Letter, int] = {}
    rules: list[Json] = []
    for node in numbers:
        if isinstance(node, LetterString):
            places = [letters.setdefault(each, len(letters)) if each in node.counts else 0 for each in node.alphabet]
            rules.append({"word": list(map(places.__getitem__, node.codes))})
        elif isinstance(node, Join):
            rules.append({"join": [numbers[part] for part in node.parts]})
        elif isinstance(node, Repeat):
            rules.append({"repeat": numbers[node.body], "times": text(node.times)})
    stated = {"space": space.to_json(), "letters": list(map(letter_json, letters)), "rules": rules}
    return stated, [numbers[root] for root in roots]


def abridged(number: int | Fraction) -> str:
    """A number, with the middle of a long numerator or denominator left out."""
    if isinstance(number, RationalFunction):
        return str(number)
    if number.denominator > 1:
        return f"{abridged(number.numerator)}/{abridged(number.denominator)}"
    digits = text(number)
    return digits if len(digits) <= 30 else f"{shorten(digits, 16)} ({len(digits.lstrip('-'))} digits)"


def outline(space: Space, node: SequenceNode, depth: int = 3) -> str:
    """The first few blocks of a description."""
    if isinstance(node, LetterString):
        return f"[{listed((written(space, letter) for letter in walk(node)), node.length, 8)}]"
    if not depth:
        return "…"
    if isinstance(node, Repeat):
        body = outline(space, node.body, depth - 1)
        return f"{f'({body})' if isinstance(node.body, Join) else body} * {abridged(node.times)}"
    assert isinstance(node, Join)
    shown = [outline(space, part, depth - 1) for part in islice(node.parts, depth + 1)]
    return " + ".join(shown + (["…"] if len(node.parts) > len(shown) else []))
