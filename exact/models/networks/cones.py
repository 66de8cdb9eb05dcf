"""Writing a table as a nonnegative combination of others. Floats pick which, and the weights are exact."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from flint import fmpq_mat

from exact.models.networks.descent import rough
from exact.solver.system import Array

_TOLERANCE = 1e-13
_MOST_PARTS = 12


class Lemmas:
    """Tables at one step whose expectation is known not to be negative. Nor is that of any table in their cone."""

    def __init__(self, size: int) -> None:
        self.tables: list[Array] = []
        self._rough = np.zeros((0, size))

    def add(self, table: Array) -> None:
        self.tables.append(table)
        self._rough = np.vstack([self._rough, rough(table)])

    def combination(self, table: Array) -> dict[int, Fraction] | None:
        """Weights on the lemmas that give this table, if any are found."""
        if not self.tables or not (parts := _support(self._rough, rough(table))):
            return None
        chosen = np.array([self.tables[part] for part in parts])
        try:
            solved = fmpq_mat((chosen @ chosen.T).tolist()).solve(fmpq_mat((chosen @ table[:, None]).tolist()))
        except ZeroDivisionError:
            return None
        numerators, denominator = solved.numer_denom()
        weights = np.array([int(each) for each in numerators.entries()], dtype=object)
        if weights.min() < 0 or (weights @ chosen > table * int(denominator)).any():
            return None
        return {part: Fraction(weight, int(denominator)) for part, weight in zip(parts, weights) if weight}


def _support(rows: Array, target: Array) -> list[int]:
    """The rows with positive weights that give the target, by the method of Lawson and Hanson. Else none."""
    parts, weights, residual = np.zeros(0, dtype=np.intp), np.zeros(0), target
    for _ in range(2 * _MOST_PARTS):
        if abs(residual).max() < _TOLERANCE:
            return parts.tolist()
        slopes = rows @ residual
        slopes[parts] = 0
        if slopes.max() <= _TOLERANCE * abs(residual).max() or len(parts) == _MOST_PARTS:
            break
        parts, weights = np.append(parts, slopes.argmax()), np.append(weights, 0.0)
        while len(parts):
            wanted = np.linalg.lstsq(rows[parts].T, target)[0]
            if wanted.min() > 0:
                weights = wanted
                break
            shares = np.where(wanted > 0, np.inf, weights / np.maximum(weights - wanted, 1e-300))
            weights = np.delete(weights + shares.min() * (wanted - weights), shares.argmin())
            parts = np.delete(parts, shares.argmin())
        residual = target - weights @ rows[parts]
    return []
