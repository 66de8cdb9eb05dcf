"""The signs that the check of one piece's proof will ask for. A search uses them to choose its cells.

Nothing here has to be trusted, since no certificate is accepted through it.
"""

from fractions import Fraction
from typing import NamedTuple

from ...arithmetic.formulas import Field
from ...arithmetic.rational_functions import Cell, Key
from ...kernel.cells import point_cell
from ...reading import Rejected, as_json
from .parameters import is_stated, outcome


class Obligations(NamedTuple):
    """Polynomials, as the powers and coefficient of each term, with the signs under which a proof is accepted.

    The proof has the outcome that was expected if it ``agrees``. It is not accepted at all if there is a ``failure``.
    """

    signs: list[tuple[list[tuple[tuple[int, ...], int]], frozenset[int]]]
    agrees: bool
    failure: str = ""


class _Recorder(Cell):
    """Answers as a point does, and notes the signs that would give the same answers."""

    def __init__(self, point: Cell) -> None:
        self.point = point
        self.asked: dict[Key, tuple[set[int], set[int]]] = {}

    def holds(self, key: Key, allowed: set[int]) -> bool:
        sign, same = self.asked.get(key) or (self.point.signs(key), {-1, 0, 1})
        holds = sign <= allowed
        self.asked[key] = sign, same & allowed if holds else same - allowed
        return holds

    def vertices(self) -> list[tuple[Fraction, ...]]:
        return []  # what is checked at them needs no sign


class Examiner:
    """Follows proofs of a problem of the kinds ``parameters.*``, one point at a time."""

    def __init__(self, problem: object) -> None:
        self.problem = as_json(problem)
        self.field = Field(self.problem["parameters"])

    def at(self, point: object, proof: object, expected: object) -> Obligations:
        field = self.field
        try:
            field.cell = recorder = _Recorder(point_cell(field, as_json(point)))
            agrees = is_stated(field, outcome(field, self.problem, as_json(proof)), as_json(expected))
        except Rejected as failure:
            return Obligations([], False, str(failure))
        signs = [
            ([(tuple(field.powers(monomial)), c) for monomial, c in key], frozenset(same))
            for key, (_, same) in recorder.asked.items()
        ]
        return Obligations(signs, agrees)
