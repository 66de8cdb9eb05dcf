"""A float search for the member of a credal set that has the greatest entropy. It only guides an exact proof.

It keeps a few members, and finds their best mixture by Newton's method. A linear program then adds the member
towards which the entropy rises most.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from exact.models.credal.gibbs import gibbs_member
from exact.models.credal.shapes import Shape, is_plain
from exact.numbers.vectors import Sparse, Vector

Floats = NDArray[np.float64]

_TINY = 1e-40  # a smaller mass adds nothing that a float can hold to an entropy
_FLAT = 1e-13  # a slope that is lost in rounding
_MANY_OUTCOMES, _MOST_CONSTRAINTS = 20, 100  # for a start at a Gibbs measure, which saves a round for each outcome
_UNIT = 2**52
_NEWTON_STEPS, _HALVINGS = 30, 50


def _surprisal(masses: Floats) -> Floats:
    return -np.log(np.maximum(masses, _TINY))


class EntropyAscent:
    """``shares`` mix the members, whose weights are ``_members`` and whose masses are the rows of ``_points``."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.rounds = shape, 0
        self._members: list[Sparse] = []
        self._points: Floats = np.empty((0, shape.size))
        self._shares: Floats = np.empty(0)
        has_few_constraints = is_plain(shape) and 0 < len(shape.payoffs) <= min(shape.size // 4, _MOST_CONSTRAINTS)
        start = (
            gibbs_member(shape.size, shape.payoffs) if has_few_constraints and shape.size >= _MANY_OUTCOMES else None
        )
        self._add(start or shape.any_member())
        self._shares[0] = 1

    def _add(self, weights: Sparse) -> None:
        self._members.append(weights)
        self._points = np.vstack([self._points, list(map(float, self.shape.push(weights)))])
        self._shares = np.append(self._shares, 0)

    @property
    def _masses(self) -> Floats:
        return self._shares @ self._points

    def surprisal(self) -> Vector:
        """Rationals close to ``-log p``, for the present mixture ``p``."""
        return Vector([round(value * _UNIT) for value in _surprisal(self._masses).tolist()], _UNIT)

    def order(self) -> list[int]:
        """The outcomes, by rising mass."""
        return sorted(range(self.shape.size), key=self._masses.__getitem__)

    def weights(self) -> Sparse:
        """Those of a member that is close to the present mixture."""
        shares = (Fraction(round(share * _UNIT), _UNIT) for share in self._shares.tolist())
        return self.shape.blend(zip(shares, self._members))

    def advance(self) -> bool:
        """Take in one more member, and say whether that helped."""
        self.rounds += 1
        self._add(self.shape.minimum(-self.surprisal())[1].weights)
        towards = -self._shares
        towards[-1] = 1
        slope = (towards @ self._points) @ _surprisal(self._masses)
        is_new = not (self._points[:-1] == self._points[-1]).all(axis=1).any()
        self._move(towards)
        for _ in range(_NEWTON_STEPS):
            if len(self._members) == 1 or self._move(self._newton()) < _FLAT / 100:
                break
        return bool(slope > _FLAT and (is_new or slope > 1000 * _FLAT))

    def _newton(self) -> Floats:
        """The change of shares that is best for the second-order model of the entropy."""
        masses = np.maximum(self._masses, _TINY)
        root, surprisal = np.sqrt(masses), _surprisal(masses)
        sides = (self._points[1:] - self._points[0]) / root
        change = np.linalg.lstsq(sides.T, root * (surprisal - masses @ surprisal), rcond=1e-12)[0]
        return np.append(-change.sum(), change)

    def _move(self, change: Floats) -> float:
        """Go along a change of shares while the entropy rises, and drop members with no share. Returns how far."""
        masses, direction = self._masses, change @ self._points
        limits = np.divide(self._shares, -change, out=np.full(len(change), np.inf), where=change < 0)
        low, high = 0.0, min(float(limits.min()), 2.0)
        if direction @ _surprisal(masses + high * direction) > 0:
            low = high
        for _ in range(_HALVINGS if low < high else 0):
            middle = (low + high) / 2
            if direction @ _surprisal(masses + middle * direction) > 0:
                low = middle
            else:
                high = middle
        shares = self._shares + low * change
        kept = np.flatnonzero((limits > low) & (shares > 0))
        has_dropped = len(kept) < len(shares)
        self._members = [self._members[place] for place in kept]
        self._points, self._shares = self._points[kept], shares[kept] / shares[kept].sum()
        return 1.0 if has_dropped else low * float(np.abs(direction).max())
