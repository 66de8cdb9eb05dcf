"""Linear dependence among vectors. FLINT is loaded on first use."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from exact.numbers.rational_functions import current_point
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Rational, Vector, quotient


def echelon(columns: Iterable[Sequence[int]]) -> tuple[Mapping[int, Sequence[Rational]], int]:
    """The reduced row echelon form of one or more columns: each row by its pivot column, and their denominator.

    The entries are FLINT's integers. Column ``j`` is the sum of ``row[j] / denominator`` times each pivot column.
    """
    from flint import fmpz_mat

    if current_point():
        return _in_any_field([list(row) for row in zip(*columns)]), 1
    reduced, denominator, rank = fmpz_mat(list(map(list, columns))).transpose().rref()
    rows = {next(j for j, entry in enumerate(row) if entry): stand_in(row) for row in reduced.tolist()[:rank]}
    return rows, int(denominator)


def _in_any_field(rows: list[list[Rational]]) -> dict[int, list[Rational]]:
    """Gauss-Jordan elimination."""
    reduced: dict[int, list[Rational]] = {}
    for column in range(len(rows[0])):
        if (place := next((place for place, row in enumerate(rows) if row[column] != 0), None)) is None:
            continue
        chosen = rows.pop(place)
        chosen = [quotient(entry, chosen[column]) for entry in chosen]
        for row in (*rows, *reduced.values()):
            factor = row[column]
            row[:] = [entry - factor * own for entry, own in zip(row, chosen)]
        reduced[column] = chosen
    return reduced


def _over(entry: Rational, denominator: int) -> Fraction:
    return quotient(entry if current_point() else int(entry), denominator)


def independent(vectors: Sequence[Sequence[int]]) -> list[int]:
    """The positions of the vectors that are no linear combination of earlier ones.

    >>> independent([[0, 0], [1, 2], [2, 4], [0, 1]])
    [1, 3]
    """
    return list(echelon(vectors)[0]) if vectors else []


def first_dependence(vectors: Sequence[Vector]) -> list[Fraction] | None:
    """The first of the vectors that is a combination of those before it, as their factors in that.

    >>> print(*first_dependence([Vector([2, 0]), Vector([0, 1], 3), Vector([1, 1])]))
    1/2 3
    """
    rows, denominator = echelon(vector.numerators for vector in vectors)
    place = next((place for place in range(len(vectors)) if place not in rows), None)
    if place is None:
        return None
    unit = denominator * vectors[place].denominator
    return [_over(rows[pivot][place] * vectors[pivot].denominator, unit) for pivot in range(place)]


def reduced_basis(vectors: Sequence[Vector]) -> dict[int, Vector]:
    """A basis of their span, by pivot. Each of its vectors is 1 at its own pivot, and 0 at the others."""
    rows, denominator = echelon(zip(*(vector.numerators for vector in vectors)))
    return {pivot: Vector.of([_over(entry, denominator) for entry in row]) for pivot, row in rows.items()}
