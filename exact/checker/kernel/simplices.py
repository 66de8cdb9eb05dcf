"""The rule for a homogeneous polynomial on the simplex: it is nonnegative if its coefficients are, on each piece.

A piece is the hull of its corners. A point of it is ``x1 * corner1 + x2 * corner2 + ...`` with each ``x >= 0``, so the
polynomial there is one in the ``x``. A point strictly inside an edge cuts a piece into two that cover it: each has that
point in place of one end of the edge.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from ..allowance import spend
from ..arithmetic.rational_functions import Order, Ratio
from ..reading import Json, array, fields, integer, literal, require


def require_nonnegative(polynomial: Callable[[Sequence[Any]], Any], size: int, cuts: Json) -> None:
    """``polynomial`` takes ``size`` shares, and must use nothing of them but sums and products."""
    order = Order([str(place) for place in range(size)])
    unknowns = [order.ratio({order.monomial(name, 1): 1}) for name in order.names]
    waiting = [(cuts, [[Fraction(place == own) for place in range(size)] for own in range(size)])]
    while waiting:
        cut, corners = waiting.pop()
        spend(40 * size * size)
        if cut == {}:
            value = polynomial([sum(x * share for x, share in zip(unknowns, column)) for column in zip(*corners)])
            coefficients = value.top.values() if type(value) is Ratio else [value]
            require(min(coefficients) >= 0, "a polynomial has a negative coefficient on a piece of the simplex")
            continue
        fields(cut, "edge at halves")
        first, second = ends = [integer(end, below=size) for end in array(cut["edge"], 2)]
        require(0 < (share := literal(cut["at"])) < 1, "a cut is not inside its edge")
        point = [x + share * (y - x) for x, y in zip(corners[first], corners[second])]
        for end, half in zip(ends, array(cut["halves"], 2)):
            waiting.append((half, [point if place == end else corner for place, corner in enumerate(corners)]))
