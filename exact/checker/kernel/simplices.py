"""The rule for a homogeneous polynomial on the simplex: it is nonnegative if its coefficients are, on each piece.

A piece is the hull of its corners. A point of it is ``x1 * corner1 + x2 * corner2 + ...`` with each ``x >= 0``, so the
polynomial there is one in the ``x``. A point strictly inside an edge cuts a piece into two that cover it: each has that
point in place of one end of the edge.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from ..allowance import spend
from ..arithmetic.rational_functions import Operand, Order, Ratio, Terms, open_order, stand_in
from ..reading import Json, Number, array, fields, integer, rational, require


def _coefficients(polynomial: Ratio, order: Order, parameters: Order) -> Iterable[Operand]:
    """Those of the shares, as polynomials in any parameters. They leave out the denominator, which is positive."""
    if not parameters.names:
        return polynomial.top.values()
    spend(len(polynomial.top) * 10 * len(order.names))
    found: dict[tuple[int, ...], Terms] = defaultdict(dict)
    for monomial, factor in polynomial.top.items():
        powers = order.powers(monomial)
        own = sum(map(parameters.monomial, parameters.names, powers))
        found[tuple(powers[len(parameters.names) :])][own] = factor
    return map(parameters.ratio, found.values())


def require_nonnegative(polynomial: Callable[[Sequence[Number]], Operand], size: int, cuts: Json) -> None:
    """``polynomial`` takes ``size`` shares, and must use nothing of them but sums and products."""
    parameters = open_order.get() or Order([])
    order = Order([*parameters.names, *map(str, range(size))])  # a parameter has the same monomials in both
    unknowns = [stand_in(order.ratio({order.monomial(str(place), 1): 1})) for place in range(size)]
    whole_simplex = [[Fraction(1 if place == own else 0) for place in range(size)] for own in range(size)]
    waiting = [(cuts, whole_simplex)]
    while waiting:
        cut, corners = waiting.pop()
        spend(40 * size * size)
        if cut == {}:
            shares = [sum(x * share for x, share in zip(unknowns, column)) for column in zip(*corners)]
            value = polynomial(shares)
            coefficients = _coefficients(value, order, parameters) if isinstance(value, Ratio) else [value]
            is_nonnegative = all(each >= 0 for each in coefficients)
            require(is_nonnegative, "a polynomial has a negative coefficient on a piece of the simplex")
            continue
        fields(cut, "edge at halves")
        first, second = ends = [integer(end, below=size) for end in array(cut["edge"], 2)]
        share = rational(cut["at"])
        require(0 < share < 1, "a cut is not inside its edge")
        point = [x + share * (y - x) for x, y in zip(corners[first], corners[second])]
        for end, half in zip(ends, array(cut["halves"], 2)):
            waiting.append((half, [point if place == end else corner for place, corner in enumerate(corners)]))
