"""The choice of a float search, by the shape of a program and the number of its costs."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from exact.solver import dual
from exact.solver.primal import Primal
from exact.solver.splitting import Splitting
from exact.solver.system import Array, Floats, Guesses

if TYPE_CHECKING:
    from exact.solver.highs import HighsSearch, Sifting

# The primal search keeps an inverse as large as the program's shorter side. In a tall program it may be twice this.
PRIMAL_SIDE = 80
# From so many costs on, and up to such a side and so many entries, it advances all costs at once.
LOCKSTEP_FROM, LOCKSTEP_SIDE, LOCKSTEP_ENTRIES = 8, 24, 200_000
# A program is wide, or narrow in either direction, if one side is so many times the other.
WIDE, NARROW = 8, 30
# Splitting pays from so many variables on, and from so many entries, counted once for each cost.
SPLIT_WIDTH, SPLIT_FROM = 12, 3000
# Its start takes the cube of the number of variables. Beyond so many, only several costs or many rows repay that.
SPLIT_TO = 150
# Several costs are handled together only if the program has at most so many entries.
STEP_ENTRIES = 1_000_000


class BasisGuesser:
    """Guesses at optimal bases of one program."""

    def __init__(self, program: Floats) -> None:
        self.program = program
        self._height, self._width = program.matrix.shape
        self._short, self._long = sorted([self._height + int(program.equal.sum()), self._width])
        self._entries = program.matrix.size

    def step(self, count: int) -> int:
        """How many of so many costs to search at a time."""
        if self._splits(count) and self._splitting:
            return self._splitting.queries
        return self._primal.queries if self._suits_lockstep(count) else min(16, 1 + STEP_ENTRIES // self._entries)

    def guesses(self, costs: Array) -> Guesses:
        """A guess for each float cost. Where a search fails, it is no basis."""
        with np.errstate(all="ignore"):
            if self._splits(len(costs)) and self._splitting:
                with suppress(np.linalg.LinAlgError):
                    return self._splitting.search(costs)
            if self._suits_lockstep(len(costs)):
                return self._primal.in_lockstep(costs)
            found = [self._guess(cost) or Guesses.none(self._width, self._height) for cost in costs]
        return found[0] if len(found) == 1 else Guesses(*map(np.concatenate, zip(*found)))

    def _guess(self, cost: Array) -> Guesses | None:
        is_tall = self._height >= NARROW * self._width and self._entries > dual.SMALL
        if (is_tall or self._width >= WIDE * self._height) and self._short <= PRIMAL_SIDE * (2 if is_tall else 1):
            return self._primal.search(cost)
        if self._dual:
            if guess := self._dual.search(cost):
                return guess
            self._dual = None  # the method does not suit this program after all
        return self._highs.search(cost)

    def _splits(self, count: int) -> bool:
        height, width = self._height, self._width
        if not SPLIT_WIDTH <= width <= 1.3 * height or height > NARROW * width:
            return False
        if width > SPLIT_TO:  # and HiGHS is quick on a sparse program
            return count * height >= 3 * width and self._entries <= STEP_ENTRIES and self._is_dense
        return self._entries * count >= SPLIT_FROM

    def _suits_lockstep(self, count: int) -> bool:
        return count >= LOCKSTEP_FROM and self._short <= LOCKSTEP_SIDE and self._entries <= LOCKSTEP_ENTRIES

    @cached_property
    def _is_dense(self) -> bool:
        return bool(2 * np.count_nonzero(self.program.matrix) > self._entries)

    @cached_property
    def _splitting(self) -> Splitting | None:
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            if self.program.equal.sum() < min(self._height, self._width):
                return Splitting(self.program)
        return None

    @cached_property
    def _primal(self) -> Primal:
        return Primal(self.program)

    @cached_property
    def _dual(self) -> dual.Dual | None:
        is_small = self._entries <= dual.SMALL
        return dual.Dual(self.program) if is_small or (self._long < NARROW * self._short and self._is_dense) else None

    @cached_property
    def _highs(self) -> "HighsSearch | Sifting":
        from exact.solver.highs import HighsSearch, Sifting

        return Sifting(self.program) if self._long >= max(NARROW * self._short, 1000) else HighsSearch(self.program)
