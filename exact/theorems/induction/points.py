"""The search for the least values at which a statement is false."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import NamedTuple

from exact.core.parameters.whole import related
from exact.core.terms import Symbol, Term, number
from exact.errors import InconsistentError, InputError, LimitError
from exact.numbers.rationals import rational, text
from exact.theorems.induction.problems import Point, WholeProblem
from exact.theorems.induction.samples import at_numbers, offsets, real_values
from exact.theorems.induction.search import InductionSearch, NestingLeft
from exact.theorems.induction.unknowns import Unsupported
from exact.theorems.induction.values import OutOfWork, WorkLedger

_MOST_REALS = 60  # that are tried at each whole point
_MOST_PROVED = 60  # whole points before a failure, at each of which a proof for all real values is looked for
_FARTHEST = 64  # doublings


class FailingPoint(NamedTuple):
    """A ``point`` at which the statement is false. If it ``is_least``, it is true at all earlier whole values."""

    point: Point
    is_least: bool


def place(point: Point) -> str:
    return ", ".join(f"{name.name} = {text(value)}" for name, value in point.items())


class CounterexampleScan:
    """Goes through the whole values: by how far they are past their first ones in all, then by each in turn."""

    def __init__(self, problem: WholeProblem, claim: Term) -> None:
        self._problem, self._claim = problem, claim
        self._inside = related("and", *problem.conditions)
        self._reals = real_values(len(problem.real), 10 * _MOST_REALS)
        self.passed = 0  # how many offsets
        self.is_inhabited = False
        self.last: Point = {}

    def _whole_point(self, steps: Sequence[int], ledger: WorkLedger) -> Point:
        point: dict[Symbol, Fraction] = {}
        for (name, first), step in zip(self._problem.whole.items(), steps):
            point[name] = rational(at_numbers(ledger).value(first, point)) + step
        return point

    def _failing(self, steps: Sequence[int], ledger: WorkLedger) -> Point | None:
        whole, branch, tried = self._whole_point(steps, ledger), at_numbers(ledger), 0
        for reals in self._reals:
            point = {**whole, **dict(zip(self._problem.real, reals))}
            try:
                if not branch.truth(self._inside, point):
                    continue
                self.is_inhabited, tried = True, tried + 1
                if not branch.truth(self._claim, point):
                    return point
            except LimitError:
                raise OutOfWork from None
            except InconsistentError:
                raise Unsupported(f"the assessments are inconsistent at {place(point)}. Narrow the range") from None
            except InputError as error:
                raise type(error)(f"{error} at {place(point)}" if point else str(error)) from None
            if tried == _MOST_REALS:
                break
        return None

    def onwards(self, work: int) -> Point | None:
        """The next point that fails, within so much work."""
        ledger = WorkLedger(work)
        with suppress(OutOfWork):
            for steps in islice(offsets(len(self._problem.whole)), self.passed, None):
                if (point := self._failing(steps, ledger)) is not None:
                    return point
                self.passed, self.last = self.passed + 1, self._whole_point(steps, ledger)
        return None

    def far_out(self, work: int) -> Point | None:
        """A point that fails, among values that double. Bisection then brings it next to one that does not."""
        ledger, size, found = WorkLedger(work), len(self._problem.whole), None
        directions = [[int(place == own) for place in range(size)] for own in range(size)]
        if size > 1:
            directions.append([1] * size)
        with suppress(OutOfWork):
            for high, way in ((2**turn, way) for turn in range(_FARTHEST) for way in directions):
                low = high // 2
                found = self._failing([high * step for step in way], ledger)
                while found is not None and high - low > 1:
                    middle = (low + high) // 2
                    nearer = self._failing([middle * step for step in way], ledger)
                    low, high, found = (middle, high, found) if nearer is None else (low, middle, nearer)
                if found is not None:
                    break
        return found

    def least(self, point: Point, work: int) -> FailingPoint:
        """For a point from ``onwards``. Only some real values were tried before it, so the others need a proof."""
        if not self._problem.real:
            return FailingPoint(point, is_least=True)
        if self.passed > _MOST_PROVED:
            return FailingPoint(point, is_least=False)
        ledger, goal = WorkLedger(work), self._problem.goal(self._claim)
        with suppress(OutOfWork):
            for steps in islice(offsets(len(self._problem.whole)), self.passed):
                pairs = zip(self._problem.whole, map(number, steps))
                if not InductionSearch(ledger).prove(
                    reduce(lambda goal, pair: goal.at(*pair), pairs, goal), NestingLeft(0)
                ):
                    break
            else:
                return FailingPoint(point, is_least=True)
        return FailingPoint(point, is_least=False)
