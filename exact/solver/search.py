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
    from exact.solver.highs import Search, Sifting

# From so many costs on, it pays to advance them all at once.
TOGETHER = 6
# The primal search keeps an inverse for each query, as large as the program's shorter side.
PRIMAL_SIDE = 64
# In lockstep it prices the whole program at each step, which pays up to so many entries.
LOCKSTEP_ENTRIES = 200_000
# A program is wide, or narrow in either direction, if one side is so many times the other.
WIDE, NARROW = 8, 30
# Between these widths splitting is the fastest for one cost, and up to so many variables and rows for several.
SPLIT_FROM, SPLIT_TO, SPLIT_MOST = 40, 150, 2500


class Searcher:
    """Guesses at optimal bases of one program."""

    def __init__(self, program: Floats) -> None:
        self.program = program
        self._height, self._width = program.matrix.shape
        self._short, self._long = sorted([self._height + int(program.equal.sum()), self._width])

    def step(self, count: int) -> int:
        """How many of so many costs to search at a time."""
        if self._splits(count) and self._splitting:
            return self._splitting.queries
        return self._primal.queries if self._suits_lockstep(count) else 16

    def guesses(self, costs: Array) -> Guesses:
        with np.errstate(all="ignore"):
            if self._splits(len(costs)) and self._splitting:
                with suppress(np.linalg.LinAlgError):
                    return self._splitting.search(costs)
            if self._suits_lockstep(len(costs)):
                return self._primal.in_lockstep(costs)
            found = [self._guess(cost) or Guesses.none(self._width, self._height) for cost in costs]
        return found[0] if len(found) == 1 else Guesses(*map(np.concatenate, zip(*found)))

    def _guess(self, cost: Array) -> Guesses | None:
        if self._width >= WIDE * self._height and self._short <= PRIMAL_SIDE:
            return self._primal.search(cost)
        if self._dual:
            if guess := self._dual.search(cost):
                return guess
            self._dual = None  # the method does not suit this program after all
        return self._highs.search(cost)

    def _splits(self, count: int) -> bool:
        height, width = self._height, self._width
        is_square = 4 <= width <= 2 * height <= 10 * width and width + height <= SPLIT_MOST
        if width > SPLIT_TO:  # the start is dear, and HiGHS is quick on a sparse program
            return is_square and count >= 3 and self._is_dense
        return is_square and (count >= TOGETHER or width >= SPLIT_FROM)

    def _suits_lockstep(self, count: int) -> bool:
        return count >= TOGETHER and self._short <= PRIMAL_SIDE and self._short * self._long <= LOCKSTEP_ENTRIES

    @cached_property
    def _is_dense(self) -> bool:
        return bool(2 * np.count_nonzero(self.program.matrix) > self._height * self._width)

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
        is_small = self._height * self._width <= dual.SMALL
        return dual.Dual(self.program) if is_small or (self._long < NARROW * self._short and self._is_dense) else None

    @cached_property
    def _highs(self) -> "Search | Sifting":
        from exact.solver.highs import Search, Sifting

        return Sifting(self.program) if self._long >= max(NARROW * self._short, 1000) else Search(self.program)
