"""The exact simplex method, by fraction-free pivoting over the integers or any ordered field."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import index
from typing import Generic, TypeVar

from exact.numbers.rings import stand_in
from exact.numbers.vectors import Rational, cleared, quotient
from exact.solver.problem import Basis, Infeasible, Optimal, Result, Row, ScaledSparse, Unbounded

Entry = TypeVar("Entry", int, Rational)


class Tableau(Generic[Entry]):
    """The basic variables as affine functions of the others, all over one positive ``denominator``.

    Variable ``j < width`` is ``x_j``, and variable ``width + i`` is the slack of row ``i``. Line ``r`` reads
    ``denominator * basic[r] = lines[r][:-1] . free + lines[r][-1]``. The right-hand sides are
    ``bounds / scale``. Every entry is a minor of the input, so all quotients are exact.
    Entries that are no integers need the ``divide`` of their field.
    """

    # After this many pivots without progress, Bland's rule takes over until there is some. It cannot cycle.
    patience = 30

    width: int
    scale: int
    basic: list[int]
    free: list[int]
    feasible: bool
    lines: list[list[Entry]]
    denominator: Entry
    divide: Callable[[Entry, Entry], Entry] | None

    def __init__(
        self,
        width: int,
        matrix: Sequence[Sequence[Entry]],
        bounds: Sequence[Entry],
        equal: Sequence[bool],
        scale: int,
        divide: Callable[[Entry, Entry], Entry] | None = None,
    ) -> None:
        self.width = width
        self.scale = scale
        self.divide = divide
        self.lines = list(map(list, matrix))
        for line, bound in zip(self.lines, bounds):
            line.append(-1 * bound)
        self.basic = list(range(width, width + len(matrix)))
        self.free = list(range(width))
        self.fixed = {width + i for i, flag in enumerate(equal) if flag}
        self.denominator = 1
        self.feasible = False

    def copy(self) -> "Tableau[Entry]":
        """A tableau that pivots apart from this one. Lines are never changed in place, so they are shared."""
        twin: Tableau[Entry] = object.__new__(Tableau)
        twin.__dict__.update(self.__dict__, basic=self.basic.copy(), free=self.free.copy())
        return twin

    def minimise(self, cost: Sequence[Entry]) -> Result:
        """Solve from the present basis, whatever it is."""
        r, s, objective = self.walk(cost)
        if r is not None:
            return self._contradiction(r)
        if s is not None:
            return Unbounded(self.point().entries(), self._ray(s))
        return self.optimum(objective)

    def optimum(self, objective: Sequence[Entry]) -> Optimal:
        """What a feasible tableau proves about an objective that no free variable lowers."""
        value = quotient(objective[-1], self.denominator * self.scale)
        return Optimal(value, self.point(), self._on_rows(objective))

    def walk(self, cost: Sequence[Entry]) -> tuple[int | None, int | None, list[Entry]]:
        """Pivot to the end. Return any line that cannot hold, any free variable without limit, and the objective."""
        if not self.feasible and (r := self._make_feasible(cost)) is not None:
            return r, None, []
        objective = self.objective(cost)
        stalled = 0
        while (s := self._entering(objective, stalled > self.patience)) is not None:
            r = self.leaving(s)
            if r is None:
                break
            stalled = stalled + 1 if self.lines[r][-1] == 0 else 0
            objective = self.pivot(r, s, objective)
        return None, s, objective

    def convert(self, number: type) -> None:
        """Go on in another type of integer."""
        self.lines = [list(map(number, line)) for line in self.lines]
        self.denominator = number(self.denominator)

    def basis(self) -> Basis:
        """The present basis."""
        columns = sorted(j for j in self.basic if j < self.width)
        return Basis(tuple(columns), tuple(sorted(j - self.width for j in self.free if j >= self.width)))

    def move_to(self, basis: Basis) -> None:
        """Pivot to ``basis``, or as near as its rank allows."""
        columns, tight = set(basis.columns), {self.width + i for i in basis.rows}

        def wanted(variable: int) -> bool:
            return variable in columns if variable < self.width else variable not in tight

        entering = [s for s, variable in enumerate(self.free) if wanted(variable)]
        for r, variable in enumerate(self.basic):
            if not wanted(variable):
                s = next((s for s in entering if self.lines[r][s] != 0), None)
                if s is not None:
                    entering.remove(s)
                    self.pivot(r, s)
                    self.feasible = False

    def point(self) -> ScaledSparse:
        """The basic solution."""
        return self._on_columns(-1, self.denominator * self.scale)

    def movable(self) -> list[int]:
        """The places of the free variables that may rise."""
        return [s for s, variable in enumerate(self.free) if variable not in self.fixed]

    def _make_feasible(self, cost: Sequence[Entry]) -> int | None:
        """Run the dual simplex method, on a made-up objective unless the true one is dual feasible.

        Return the line that cannot hold, if there is one.
        """
        objective = self.objective(cost)
        for r, variable in enumerate(self.basic):
            if variable in self.fixed:
                line = self.lines[r]
                usable = [s for s in self.movable() if line[s] != 0]
                # With the cheapest of the positive entries, the objective stays or becomes dual feasible.
                cheapest = _least_ratio([(objective[s], line[s], self.free[s], s) for s in usable if line[s] > 0])
                if usable:
                    objective = self.pivot(r, usable[0] if cheapest is None else cheapest, objective)
                elif line[-1] != 0:
                    return r
        movable = self.movable()
        if any(objective[s] < 0 for s in movable) or all(objective[s] == 0 for s in movable):
            objective = [self.denominator] * len(objective)
        stalled = 0
        while violated := [r for r, line in enumerate(self.lines) if line[-1] < 0]:
            if stalled > self.patience:
                r = min(violated, key=self.basic.__getitem__)
            else:
                r = min(violated, key=lambda r: self.lines[r][-1])
            line = self.lines[r]
            s = _least_ratio([(objective[s], line[s], self.free[s], s) for s in movable if line[s] > 0])
            if s is None:
                return r
            stalled = stalled + 1 if objective[s] == 0 else 0
            objective = self.pivot(r, s, objective)
        self.feasible = True
        return None

    def objective(self, cost: Sequence[Entry]) -> list[Entry]:
        """The cost as one more line."""
        width, denominator = self.width, self.denominator
        objective = [cost[j] * denominator if j < width else 0 for j in self.free]
        objective.append(0)
        for j, line in zip(self.basic, self.lines):
            if j < width and (weight := cost[j]) != 0:
                objective = [x + weight * y for x, y in zip(objective, line)]
        return objective

    def _entering(self, objective: list[Entry], bland: bool) -> int | None:
        improving = [s for s, variable in enumerate(self.free) if objective[s] < 0 and variable not in self.fixed]
        return min(improving, key=(self.free if bland else objective).__getitem__, default=None)

    def leaving(self, s: int) -> int | None:
        """The line that first stops ``free[s]`` from rising. Of several, that of the least variable."""
        first: list[Entry] | None = None
        place, basic = 0, self.basic
        for r, line in enumerate(self.lines):
            if line[s] < 0:
                if first is not None:
                    left, right = first[-1] * line[s], line[-1] * first[s]
                    if not (left < right or (left == right and basic[r] < basic[place])):
                        continue
                first, place = line, r
        return None if first is None else place

    def pivot(self, r: int, s: int, objective: Sequence[Entry] = ()) -> list[Entry]:
        """Exchange ``basic[r]`` and ``free[s]``, and return ``objective`` in the new variables."""
        old, pivot_line, divide = self.denominator, self.lines[r], self.divide
        sign = 1 if pivot_line[s] > 0 else -1
        new = sign * pivot_line[s]
        solved = [-sign * x for x in pivot_line]
        solved[s] = sign * old
        lines = []
        before: list[list[Entry]] = self.lines.copy()
        if objective:
            before.append(list(objective))
        for line in before:
            if line is pivot_line:
                lines.append(solved)
                continue
            weight = line[s]
            if divide:
                result = [divide(x * new + weight * y, old) for x, y in zip(line, solved)]
            elif weight:
                result = [(x * new + weight * y) // old for x, y in zip(line, solved)]
            else:
                result = line if new == old else [x * new // old for x in line]
            result[s] = sign * weight  # a line that is shared has 0 there already
            lines.append(result)
        self.lines, self.denominator = lines, new
        self.basic[r], self.free[s] = self.free[s], self.basic[r]
        return lines.pop() if objective else []

    def _on_columns(self, s: int, denominator: Entry) -> ScaledSparse:
        places = [r for r, j in enumerate(self.basic) if j < self.width]
        entries = stand_in([self.lines[r][s] for r in places])
        return ScaledSparse([self.basic[r] for r in places], entries, stand_in(denominator, int))

    def _on_rows(self, line: Sequence[Entry]) -> ScaledSparse:
        width = self.width
        places = [s for s, j in enumerate(self.free) if j >= width]
        entries = stand_in([line[s] for s in places])
        return ScaledSparse([self.free[s] - width for s in places], entries, stand_in(self.denominator, int))

    def _ray(self, s: int) -> dict[int, Fraction]:
        ray = self._on_columns(s, self.denominator).entries()
        if self.free[s] < self.width:
            ray[self.free[s]] = quotient(1, 1)
        return ray

    def _contradiction(self, r: int) -> Infeasible:
        """Line ``r`` says that its variable cannot reach its range: read off the rows that it combines."""
        sign = 1 if self.lines[r][-1] < 0 else -1
        multipliers = self._on_rows([-sign * x for x in self.lines[r]]).entries()
        if self.basic[r] >= self.width:
            multipliers[self.basic[r] - self.width] = quotient(sign, 1)
        return Infeasible(dict(sorted(multipliers.items())))


def integer_tableau(width: int, rows: Sequence[Row]) -> Tableau[int]:
    """The tableau of integer rows with rational bounds."""
    bounds, scale = cleared([row.bound for row in rows])
    matrix, equal = [list(map(index, row.coefficients)) for row in rows], [row.equal for row in rows]
    return Tableau(width, matrix, bounds, equal, scale)


def _least_ratio(candidates: list[tuple[Entry, Entry, int, int]]) -> int | None:
    """Of ``(top, bottom, variable, place)``, the place with the least ratio, and then the least variable."""
    if not candidates:
        return None
    best = candidates[0]
    for other in candidates[1:]:
        left, right = other[0] * best[1], best[0] * other[1]
        if left < right or (left == right and other[2] < best[2]):
            best = other
    return best[3]
