"""A member of nearly the greatest entropy, for a credal set with few constraints. It only starts a search.

The masses of the best member are in proportion to ``exp(sum y_j g_j)``, for the gambles ``g_j`` that it must expect no
loss from and some ``y >= 0``. Newton's method finds ``y`` in floats, at a cost that is linear in the outcomes.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from exact.numbers.vectors import Sparse, Vector, combine, dot
from exact.solver import LinearProgram, Optimal, Row
from exact.solver.system import Array, Matrix, integer_array

_NEWTON_STEPS, _HALVINGS = 60, 30
_ROUNDING, _NEGLIGIBLE = 1e-15, 1e-11
_UNIT, _TILT = 2.0**60, 2.0**-20


def gibbs_member(size: int, payoffs: Sequence[Vector]) -> Sparse | None:
    """The exact masses of such a member, or None if the floats come near none."""
    gambles = Matrix(integer_array([payoff.numerators for payoff in payoffs], size)).floats
    masses = _gibbs_masses(gambles)
    possible = np.where(masses > _NEGLIGIBLE, masses, 0)  # in case the others must have no mass
    return _member_near(masses, gambles, payoffs) or _member_near(possible, gambles, payoffs)


def _member_near(masses: Array, gambles: Array, payoffs: Sequence[Vector]) -> Sparse | None:
    """Rounding breaks the constraints that are tight. A little of some tilted copies of the masses mends them."""
    tilted = np.ceil(_UNIT * masses * (1 + _TILT * np.vstack([np.zeros(len(masses)), gambles, -gambles])))
    copies = [list(map(int, copy)) for copy in tilted.tolist()]
    rows = [Row([dot(payoff.numerators, copy) for copy in copies]) for payoff in payoffs]
    total = Row([1] * len(copies), 1, equal=True)
    best = LinearProgram(len(copies), [*rows, total]).minimise([0] + [1] * (len(copies) - 1))
    if not isinstance(best, Optimal):
        return None
    weights = combine([(share, Vector(copies[place])) for place, share in best.point.items()]).numerators
    member = Vector(weights, sum(weights))
    return {outcome: member[outcome] for outcome in member.support()}


def _gibbs_masses(gambles: Array) -> Array:
    """Minimise ``log sum exp(y @ gambles)`` over ``y >= 0``. Its gradient is the expectation of each gamble."""

    def at(multipliers: Array) -> tuple[float, Array]:
        exponents = multipliers @ gambles
        weights = np.exp(exponents - exponents.max())
        return exponents.max() + np.log(weights.sum()), weights / weights.sum()

    value, masses = at(multipliers := np.zeros(len(gambles)))
    for _ in range(_NEWTON_STEPS):
        means = gambles @ masses
        is_free = (multipliers > 0) | (means < 0)
        if abs(means[is_free]).max(initial=0) < _ROUNDING:
            break
        centred, step = gambles[is_free] - means[is_free, None], np.zeros(len(gambles))
        step[is_free] = -np.linalg.lstsq((centred * masses) @ centred.T, means[is_free], rcond=1e-12)[0]
        for length in 0.5 ** np.arange(_HALVINGS):
            if at(tried := np.maximum(multipliers + length * step, 0))[0] <= value + 10 * _ROUNDING:
                value, masses = at(multipliers := tried)
                break
        else:
            break
    return masses
