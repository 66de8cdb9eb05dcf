"""Gambles and statements about every model, in the user's names."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, reduce
from operator import and_

from exact.core.gambles import Event, Gamble
from exact.core.parameters.expressions import written
from exact.core.parameters.gambles import ParametricGamble
from exact.core.terms import Apply, Constant, Role, Sort, Symbol, Term, fold, number
from exact.theorems.always.unknowns import IN_FILES

MAX_PARTS = 8  # of an ``or``, and of a sum of events


def verbatim(text: str) -> Term:
    """A term that is printed as this text, with no parentheses around it."""
    return Symbol(text, Sort.OBJECT, Role.BOUND)


def _is_complement(term: Term) -> bool:
    bare = term.bare
    return isinstance(bare, Apply) and bare.operator == "not" and isinstance(bare.parts[0], Symbol)


def text_of(term: Term, replace: Callable[[Term], Term | None] = lambda node: None) -> str:
    """A term as a claim file would write it, with some of its nodes replaced."""

    def visible(node: Term, parts: list[Term]) -> Term:
        if isinstance(node, Apply) and node.operator == "implies":
            return Apply("implies", [verbatim(f"({written(part)})") for part in parts], node.sort)
        if isinstance(node, Apply) and node.operator in ("and", "or"):  # 'not A' needs no parentheses here
            parts = [verbatim(written(part)) if _is_complement(part) else part for part in parts]
        return node.with_parts(parts)

    return written(fold(fold(term, lambda node, parts: replace(node) or node.with_parts(parts)), visible))


def question_text(word: str, gamble: str, given: str | None) -> str:
    return f"{IN_FILES.get(word, word)}({gamble}{'' if given is None else f' | {given}'})"


def _joined(operator: str, parts: list[Term]) -> Term:
    return Apply(operator, parts, Sort.GAMBLE) if parts[1:] else parts[0]


def _bits(members: Gamble, value: Fraction = Fraction(1)) -> int:
    wanted = int(value * members.vector.denominator)
    return int("".join("01"[entry == wanted] for entry in members.vector.numerators), 2)


class Naming:
    """Spells gambles by some named ``events``, if they tell the outcomes apart."""

    def __init__(self, events: Mapping[str, Event]) -> None:
        self.events = events

    @cached_property
    def _literals(self) -> list[tuple[Term, int]]:
        named = [(verbatim(name), event) for name, event in self.events.items()]
        pairs = (((name, event), (Apply("not", [name], Sort.EVENT), ~event)) for name, event in named)
        return [(term, _bits(event)) for pair in pairs for term, event in pair]

    def _event(self, members: int) -> Term | None:
        """An ``or`` of ``and``s, each as short as dropping one name after another makes it."""
        parts, left = dict[int, Term](), members
        while left and len(parts) < MAX_PARTS:
            first = 1 << left.bit_length() - 1
            kept = [literal for literal in self._literals if literal[1] & first]
            for literal in kept[::-1]:
                fewer = [each for each in kept if each is not literal]
                if fewer and not reduce(and_, (bits for _, bits in fewer)) & ~members:
                    kept = fewer
            if (covered := reduce(and_, (bits for _, bits in kept))) & ~members:
                return None
            parts = {bits: term for bits, term in parts.items() if bits & ~covered}
            parts[covered] = _joined("and", [term for term, _ in kept])
            left &= ~covered
        return None if left else _joined("or", list(parts.values()))

    def term(self, gamble: Gamble) -> Term | None:
        """A sum of multiples of events, if a short one is found."""
        if not self.events or isinstance(gamble, ParametricGamble):
            return None
        values = sorted({Fraction(entry, gamble.vector.denominator) for entry in set(gamble.vector.numerators)})
        if len(values) == 1:
            return number(values[0])
        parts = []
        for value in filter(None, reversed(values)):
            if len(values) > MAX_PARTS or (event := self._event(_bits(gamble, value))) is None:
                return None
            parts.append(event if value == 1 else Apply("*", [number(value), event], Sort.GAMBLE))
        return _joined("+", parts)

    def text(self, term: Term) -> str:
        """The term of a gamble."""
        return text_of(
            term, lambda x: self.term(x.value) if isinstance(x, Constant) and isinstance(x.value, Gamble) else None
        )

    def question(self, word: str, gamble: Term, given: Term | None) -> str:
        return question_text(word, self.text(gamble), None if given is None else self.text(given))
