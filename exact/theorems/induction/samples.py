"""Statements at single values of their parameters. That finds counterexamples, and steers the search for proofs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, islice, product
from random import Random

from exact.core.terms import Symbol, Term, free_symbols
from exact.errors import InputError
from exact.numbers.rational_functions import Element
from exact.solver.positivity import SIMPLE
from exact.theorems.induction.goals import Goal
from exact.theorems.induction.knowledge import KnownSigns
from exact.theorems.induction.unknowns import Unknowns
from exact.theorems.induction.values import Branch, WorkLedger

Values = Mapping[Symbol, Fraction]

_REALS = (*SIMPLE, *map(Fraction, ("10", "1/100", "99/100", "100", "-10")))
_STEPS = (*range(12), 14, 17, 20, 25, 31, 40, 60)


def at_numbers(ledger: WorkLedger) -> Branch:
    """What evaluates terms whose parameters all have values."""
    return Branch(frozenset(), KnownSigns(Unknowns()), ledger)


def offsets(size: int) -> Iterator[tuple[int, ...]]:
    """All tuples of so many whole numbers from 0 on: by their sum, and then in lexicographic order."""

    def with_sum(total: int, places: int) -> Iterator[tuple[int, ...]]:
        if places == 1:
            return iter([(total,)])
        return ((first, *rest) for first in range(total + 1) for rest in with_sum(total - first, places - 1))

    return (each for total in count() for each in with_sum(total, size)) if size else iter([()])


def real_values(size: int, most: int) -> list[tuple[Fraction, ...]]:
    """At most so many tuples of simple numbers, the simplest first."""
    if len(_REALS) ** size <= most:
        return sorted(product(_REALS, repeat=size), key=lambda values: sum(map(_REALS.index, values)))
    simplest = (each for each in offsets(size) if max(each) < len(_REALS))
    random = Random(0)
    found = [tuple(_REALS[place] for place in each) for each in islice(simplest, most // 2)]
    return found + [tuple(random.choices(_REALS, k=size)) for _ in range(most // 2)]


class Samples:
    """Some points in the scope of a goal."""

    def __init__(self, goal: Goal, ledger: WorkLedger) -> None:
        self._goal, self._branch = goal, at_numbers(ledger)

    def _is_true(self, statement: Term, point: Mapping[Symbol, Element]) -> bool:
        try:
            return self._branch.truth(statement, point)
        except InputError:
            return False

    @cached_property
    def _scope_symbols(self) -> frozenset[Symbol]:
        return free_symbols(self._goal.scope)

    def points(self, symbols: frozenset[Symbol]) -> Iterator[Values]:
        ordered = sorted(symbols | self._scope_symbols, key=repr)
        whole = [symbol for symbol in ordered if symbol.name in self._goal.whole]
        real = [symbol for symbol in ordered if symbol not in whole]
        steps: Sequence[Sequence[int]] = [[step] for step in _STEPS]
        if len(whole) != 1:
            random = Random(0)
            steps = [*islice(offsets(len(whole)), 20), *(random.choices(_STEPS[:15], k=len(whole)) for _ in range(12))]
        for values in dict.fromkeys(map(tuple, steps)):
            points = (dict(zip(whole + real, map(Fraction, values + each))) for each in real_values(len(real), 60))
            yield from islice((point for point in points if self._is_true(self._goal.scope, point)), 7)

    def holds_from(self, statement: Term, *, at_once: bool = False) -> tuple[Symbol, int] | None:
        """A whole parameter and a start, from which on the statement seems true. It is 0 if it seems always so."""
        symbols = free_symbols(statement)
        starts = {symbol: 0 for symbol in sorted(symbols, key=repr) if symbol.name in self._goal.whole}
        farthest = _STEPS[-2] if len(starts) == 1 else 5
        limit = 0 if at_once else farthest
        for point in self.points(symbols):
            if starts and not self._is_true(statement, point):
                starts = {name: max(start, int(point[name]) + 1) for name, start in starts.items()}
                if min(starts.values()) > limit:
                    return None
        return min(starts.items(), key=lambda pair: pair[1], default=None)

    def end_of(self, name: Symbol, most: int) -> int:
        """The least value of a whole parameter from which on the scope seems empty, or 0 if there is none."""
        others = sorted(self._scope_symbols - {name}, key=repr)
        choices = [
            [Fraction(x) for x in (0, 1, 2, 10**6)] if symbol.name in self._goal.whole else _REALS[:6]
            for symbol in others
        ]
        points = [dict(zip(others, values)) for values in islice(product(*choices), 200)]

        def is_reached(value: int) -> bool:
            return any(self._is_true(self._goal.scope, {**point, name: Fraction(value)}) for point in points)

        return 0 if is_reached(most) else next(value for value in count() if not is_reached(value))
