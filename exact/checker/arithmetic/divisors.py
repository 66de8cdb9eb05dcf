"""Common factors of polynomials, which keep the rows of a double description short on a cell.

A factor is only guessed, from the greatest common divisor of some large values (Char, Geddes and Gonnet, 1989).
It is used only if it leaves no remainder.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from ..allowance import spend
from .rational_functions import BITS, MASK, Operand, Order, Terms, over_one_bottom, times

_LONGEST = 2000  # bits. The values grow with each name, and a factor is not worth more


def _guessed_divisor(order: Order, polynomials: list[Terms], names: Sequence[str]) -> Terms:
    """Put a large number for the first name, and read the digits of the others' divisor in that base."""
    content = gcd(*(c for terms in polynomials for c in terms.values()))
    base = 1000 * max((abs(c) for terms in polynomials for c in terms.values()), default=0) + 29
    if not names or base.bit_length() > _LONGEST:
        return {0: content}
    step, shift = order.monomial(names[0], 1), BITS * (order.names.index(names[0]) + 1)
    values: list[Terms] = [{} for _ in polynomials]
    for terms, value in zip(polynomials, values):
        for monomial, c in terms.items():
            power = monomial >> shift & MASK
            spend(20, bits := power * base.bit_length(), bits)
            value[monomial - power * step] = value.get(monomial - power * step, 0) + c * base**power
    divisor: Terms = {}
    for monomial, number in _guessed_divisor(order, values, names[1:]).items():
        while number:
            spend(10, number.bit_length(), base.bit_length())
            number, digit = divmod(number + base // 2, base)
            divisor[monomial] = digit - base // 2
            monomial += step
    spurious = gcd(*divisor.values())
    return {monomial: c // spurious * content for monomial, c in divisor.items() if c}


def _quotient(order: Order, terms: Terms, divisor: Terms) -> Terms | None:
    """The exact quotient, or None if there is a remainder."""
    rest, quotient, leading = dict(terms), {}, max(divisor)
    while rest:
        spend(len(rest) + 10 * len(order.names))
        monomial = max(rest)
        factor, remainder = divmod(rest[monomial], divisor[leading])
        if remainder or any(own < theirs for own, theirs in zip(order.powers(monomial), order.powers(leading))):
            return None
        quotient[monomial - leading] = factor
        for product, c in times({monomial - leading: factor}, divisor).items():
            if left := rest.pop(product, 0) - c:
                rest[product] = left
    return quotient


def primitive_row(order: Order, row: Sequence[Operand]) -> tuple[Operand, ...]:
    """A multiple of the row by a number that is positive on the cell. Its entries are polynomials."""
    polynomials = over_one_bottom(order, row)
    divisor = _guessed_divisor(order, polynomials, order.names)
    quotients = [found for terms in polynomials if (found := _quotient(order, terms, divisor)) is not None]
    if len(quotients) < len(row) or (common := order.ratio(divisor)) == 0:
        return tuple(map(order.ratio, polynomials))
    side = 1 if common > 0 else -1
    entries = (order.ratio(terms) * side for terms in quotients)
    return tuple(entry.numerator if isinstance(entry, Fraction) else entry for entry in entries)
