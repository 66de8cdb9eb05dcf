"""Real algebraic numbers. FLINT is loaded on first use. A list of coefficients has the constant first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import total_ordering
from math import floor, gcd, isqrt, lcm
from typing import TYPE_CHECKING, TypeAlias

from exact.errors import InputError
from exact.numbers.rationals import Number, rational, refuse_float, rounded, text

if TYPE_CHECKING:
    from flint import fmpq, fmpq_poly, fmpz, fmpz_poly
    from sympy import Expr

PolynomialLike: TypeAlias = "fmpz_poly | fmpq_poly | Sequence[int | Fraction]"


def to_flint(number: int | Fraction) -> fmpq:
    """A rational as an ``fmpq``."""
    from flint import fmpq

    return fmpq(number.numerator, number.denominator)


def from_flint(number: fmpq | fmpz) -> Fraction:
    """An ``fmpq`` or ``fmpz`` as a Fraction."""
    return Fraction(int(number.numerator), int(number.denominator))


def primitive_scale(coefficients: Sequence[fmpq]) -> fmpq:
    """The positive factor that makes some coefficients whole, with no common divisor."""
    denominator = lcm(*(int(c.denominator) for c in coefficients))
    return to_flint(denominator) / (gcd(*(int(c.numerator) for c in coefficients)) or 1)


def polynomial(coefficients: PolynomialLike) -> fmpq_poly:
    """A polynomial as an ``fmpq_poly``."""
    from flint import fmpq_poly

    return fmpq_poly([to_flint(c) for c in coefficients] if isinstance(coefficients, Sequence) else coefficients)


def _sign(number: fmpq) -> int:
    return int(number > 0) - int(number < 0)


def _root_bound(p: fmpz_poly | fmpq_poly, low: fmpq, high: fmpq) -> int:
    """Descartes' bound on the number of roots strictly between two fmpq. It is exact if it is 0 or 1."""
    from flint import fmpq_poly, fmpz_poly

    on_unit = fmpq_poly(p)(fmpq_poly([low, high - low])).numer()
    signs = [c > 0 for c in fmpz_poly(on_unit.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs() if c]
    return sum(a != b for a, b in zip(signs, signs[1:]))  # noqa: RUF007


@total_ordering
class Algebraic:
    """An irrational root of a polynomial with whole coefficients. It compares exactly with others and with rationals.

    ``coefficients`` are those of its minimal polynomial, the constant first.

    >>> from exact.numbers.algebraic import real_roots
    >>> _, root = real_roots([-1, 0, 2])
    >>> print(root, root.coefficients, root > Fraction(7, 10), root.decimal(4))
    sqrt(2)/2 (-1, 0, 2) True 0.7071
    """

    __slots__ = ("_interval", "_minimal", "coefficients")

    def __init__(self, coefficients: Sequence[int], low: Fraction, high: Fraction) -> None:
        """The polynomial is irreducible, ends in a positive number and has one root between the two bounds."""
        self.coefficients = tuple(coefficients)
        self._minimal = polynomial(self.coefficients)
        self._interval = to_flint(low), to_flint(high)  # narrowed as questions need it

    def _halve(self, times: int = 1) -> None:
        (low, high), p = self._interval, self._minimal
        rising = p(high) > 0
        for _ in range(times):
            middle = (low + high) / 2
            low, high = (low, middle) if (p(middle) > 0) == rising else (middle, high)
        self._interval = low, high

    def bounds(self, width: Fraction | None = None) -> tuple[Fraction, Fraction]:
        """Rationals on either side with no other root between them, at most ``width`` apart if that is given."""
        low, high = map(from_flint, self._interval)
        if width is None or high - low <= width:
            return low, high
        self._halve(floor((high - low) / width).bit_length())
        return self.bounds()

    def sign_of(self, p: PolynomialLike) -> int:
        """The sign of a polynomial at this number."""
        rest, steps = polynomial(p) % self._minimal, 4
        while rest and _root_bound(rest, *self._interval):
            self._halve(steps)
            steps *= 2
        low, high = self._interval
        return _sign(rest((low + high) / 2))

    def _compare(self, other: Real) -> int:
        if isinstance(other, Algebraic):
            while True:
                (low, high), (other_low, other_high) = self._interval, other._interval
                if high <= other_low or other_high <= low:
                    return -1 if high <= other_low else 1
                p = self._minimal
                if p == other._minimal and p(max(low, other_low)) * p(min(high, other_high)) < 0:
                    return 0
                (self if high - low > other_high - other_low else other)._halve(2)
        point, (low, high) = to_flint(other), self._interval
        if not low < point < high:
            return 1 if point <= low else -1
        return -_sign(self._minimal(point)) * _sign(self._minimal(high))

    def __eq__(self, other: object) -> bool:
        refuse_float(other)
        if isinstance(other, str):
            rational(other)  # refuses a spelling such as "sqrt(2)", which would be silently unequal
        return isinstance(other, Algebraic) and self.coefficients == other.coefficients and not self._compare(other)

    def __lt__(self, other: Real | Number) -> bool:
        refuse_float(other)
        if not isinstance(other, Algebraic | Number):
            return NotImplemented
        return self._compare(other if isinstance(other, Algebraic) else rational(other)) < 0

    def __hash__(self) -> int:
        return hash(self.coefficients)

    def __reduce__(self) -> tuple[object, ...]:
        return Algebraic, (self.coefficients, *self.bounds())

    def __neg__(self) -> Real:
        return evaluate([0, -1], self)

    def __float__(self) -> float:
        return float(self.decimal(20))

    def decimal(self, digits: int = 6) -> Decimal:
        """The number, rounded to that many significant digits."""
        while True:
            low, high = (rounded(x, digits) for x in self.bounds())
            if low == high:
                return low
            self._halve(4 * digits)

    @property
    def index(self) -> int:
        """How many real roots of its minimal polynomial are smaller."""
        return real_roots(self.coefficients).index(self)

    def to_json(self) -> dict[str, list[str]]:
        """The number as certificates state it."""
        low, high = self.bounds()  # these grow longer from each breakpoint to the next
        ends = simplest_between(low, self), simplest_between(self, high)
        return {"root": [text(c) for c in self.coefficients], "between": [text(end) for end in ends]}

    def _sympy_(self) -> Expr:
        import sympy

        return sympy.rootof(sympy.Poly(self.coefficients[::-1], sympy.Symbol("x")), self.index)

    def __str__(self) -> str:
        if len(self.coefficients) > 3:
            written = polynomial_text(self.coefficients, "x")
            named = written if len(written) <= 80 else f"a polynomial of degree {len(self.coefficients) - 1}"
            return f"(the root of {named} near {self.decimal(12)})"
        c, b, a = self.coefficients
        square = b * b - 4 * a * c
        outside = 1
        for factor in range(2, min(isqrt(square), 1000) + 1):
            while square % (factor * factor) == 0:
                square, outside = square // (factor * factor), outside * factor
        centre, scale = Fraction(-b, 2 * a), Fraction(outside, 2 * a)
        root, sign = _times(scale, f"sqrt({text(square)})"), "+" if self > centre else "-"
        return f"{text(centre)} {sign} {root}" if centre else f"{sign}{root}".lstrip("+")

    __repr__ = __str__


Real: TypeAlias = Fraction | Algebraic


def _times(factor: int | Fraction, name: str) -> str:
    top = text(factor.numerator)
    if name:
        top = name if factor.numerator == 1 else f"{top}*{name}"
    return top if factor.denominator == 1 else f"{top}/{text(factor.denominator)}"


def sum_text(terms: Sequence[tuple[int | Fraction, str]]) -> str:
    """A sum of (factor, name) terms as a person writes it. The constant has the empty name."""
    written = "".join(f" {'-' if c < 0 else '+'} {_times(c if c > 0 else -c, name)}" for c, name in terms if c)
    return ("-" if written.startswith(" -") else "") + written[3:] or "0"


def polynomial_text(coefficients: Sequence[int | Fraction], name: str) -> str:
    """A polynomial as a person writes it, the highest power first."""
    powers = ["", name, *(f"{name}^{power}" for power in range(2, len(coefficients)))]
    return sum_text(list(zip(coefficients, powers))[::-1])


def _isolated(p: fmpz_poly, low: fmpq, high: fmpq) -> Iterator[Algebraic]:
    """The roots between two fmpq of an irreducible fmpz_poly of degree 2 or more."""
    intervals = [(low, high)]
    while intervals:
        low, high = intervals.pop()
        count, middle = _root_bound(p, low, high), (low + high) / 2
        if count == 1:
            yield Algebraic([int(c) for c in p.coeffs()], from_flint(low), from_flint(high))
        elif count:
            intervals += [(low, middle), (middle, high)]


def enclosure(number: Real) -> tuple[Fraction, Fraction]:
    """Rationals that are at most and at least the number."""
    return number.bounds() if isinstance(number, Algebraic) else (number, number)


def real_roots(p: PolynomialLike, low: Real | None = None, high: Real | None = None) -> list[Real]:
    """The distinct real roots of a nonzero polynomial, ascending, strictly between the bounds that are given.

    >>> print(*real_roots([0, -2, 0, 1], low=Fraction(-1)))
    0 sqrt(2)
    """
    whole = polynomial(p).numer()
    if not whole:
        raise InputError("every number is a root of the zero polynomial")
    reach = Fraction(2 << max(whole.height_bits() - abs(whole.leading_coefficient()).bit_length() + 1, 0))
    start = to_flint(-reach if low is None else enclosure(low)[0])
    stop = to_flint(reach if high is None else enclosure(high)[1])
    if start >= stop or not _root_bound(whole, start, stop):
        return []
    roots: list[Real] = []
    for factor, _ in whole.factor()[1]:
        roots += [-Fraction(int(factor[0]), int(factor[1]))] if factor.degree() == 1 else _isolated(factor, start, stop)
    return sorted(root for root in roots if (low is None or low < root) and (high is None or root < high))


def sign_at(p: PolynomialLike, point: Real) -> int:
    """The sign of a polynomial at a real number."""
    return point.sign_of(p) if isinstance(point, Algebraic) else _sign(polynomial(p)(to_flint(point)))


def evaluate(p: PolynomialLike, point: Real, over: PolynomialLike = (1,)) -> Real:
    """The value at a real number of a polynomial, divided by another that is not zero there.

    >>> root = real_roots([-2, 0, 1])[1]
    >>> print(evaluate([0, 0, 1], root), evaluate([1], root, over=[1, 1]))
    2 -1 + sqrt(2)
    """
    from flint import fmpq_mat

    top, bottom = polynomial(p), polynomial(over)
    if not isinstance(point, Algebraic):
        return from_flint(top(to_flint(point)) / bottom(to_flint(point)))
    minimal = point._minimal
    value = top * bottom.xgcd(minimal)[1] % minimal
    if value.degree() < 1:
        return from_flint(value[0])
    size = minimal.degree()
    products = [value.left_shift(power) % minimal for power in range(size)]
    candidates = real_roots(fmpq_mat([[product[i] for i in range(size)] for product in products]).minpoly())
    return next(
        root for root in candidates if [point.sign_of(value - to_flint(end)) for end in enclosure(root)] == [1, -1]
    )


def simplest_between(low: Real | None, high: Real | None) -> Fraction:
    """The rational of least denominator, and then of least size, strictly between two numbers. None is infinite.

    >>> print(simplest_between(Fraction(1, 2), real_roots([-1, 0, 2])[1]))
    2/3
    """
    width = Fraction(1, 16)
    while True:
        found = _simplest(None if low is None else enclosure(low)[0], None if high is None else enclosure(high)[1])
        if (low is None or low < found) and (high is None or found < high):
            return found
        width *= width
        for end in (low, high):
            if isinstance(end, Algebraic):
                end.bounds(width)


def _simplest(low: Fraction | None, high: Fraction | None) -> Fraction:
    if low is None or low < 0:
        return Fraction(0) if high is None or high > 0 else -_simplest(-high, None if low is None else -low)
    quotients = []  # of the continued fraction
    while high is not None and floor(low) + 1 >= high:
        quotients.append(whole := floor(low))
        low, high = 1 / (high - whole), 1 / (low - whole) if low > whole else None
    found = Fraction(floor(low) + 1)
    for whole in reversed(quotients):
        found = whole + 1 / found
    return found


def real_json(number: Real) -> str | dict[str, list[str]]:
    """A real number as certificates state it."""
    return number.to_json() if isinstance(number, Algebraic) else text(number)


def real_text(number: Real) -> str:
    """A real number as a person reads it."""
    return str(number) if isinstance(number, Algebraic) else text(number)
