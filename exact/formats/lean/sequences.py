"""The sequences of an exchangeable model, which Lean lists, and the count vectors that its proofs are about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product

from exact.core.certificates import Json
from exact.formats.lean.syntax import COMPUTED, Definitions, Expression, NotExported, listing, table
from exact.numbers.rationals import rational

MAX_SEQUENCES = 256


class Sequences:
    """All sequences of a length in some values, in dictionary order."""

    def __init__(self, values: int, length: int, definitions: Definitions) -> None:
        if length > MAX_SEQUENCES or values**length > MAX_SEQUENCES:
            raise NotExported(f"the model has more than {MAX_SEQUENCES} sequences")
        self._values = values
        self._all = list(product(range(values), repeat=length))
        self.size = len(self._all)
        atoms = defaultdict(list)
        for position, sequence in enumerate(self._all):
            atoms[self._counts(sequence)].append(position)
        self.atoms = [atoms[counts] for counts in sorted(atoms)]
        representatives = listing(str(atoms[self._counts(sequence)][0]) for sequence in self._all)
        alike = f"Proof.atoms _ {listing(str(atom[0]) for atom in self.atoms)} {COMPUTED}"
        fields = f"{{ k := {values}, length := {length}, representative := table {representatives}, alike := {alike} }}"
        self.text = definitions.define("sequences", f"Sequences {self.size}", fields)

    def _counts(self, values: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(values.count, range(self._values)))

    def spread(self, masses: Mapping[int, Fraction]) -> dict[int, Fraction]:
        """Masses on count vectors, each shared equally among its sequences."""
        return {x: mass / len(self.atoms[atom]) for atom, mass in masses.items() for x in self.atoms[atom]}

    def lifted(self, values: Sequence[str]) -> list[str]:
        """The value of each sequence, from that of its count vector."""
        by_sequence = {x: value for atom, value in zip(self.atoms, values, strict=True) for x in atom}
        return [by_sequence[x] for x in range(self.size)]

    def observed(self, counts: list[int]) -> Expression:
        """The event that the first variables have these counts."""
        return table([int(self._counts(sequence[: sum(counts)]) == tuple(counts)) for sequence in self._all])

    def gamble(self, written: Json) -> Expression:
        """One that a problem states by its values on some parts of the sequence."""
        keys = [tuple(self._part(part, sequence) for part in written["on"]) for sequence in self._all]
        values = dict(zip(sorted(set(keys)), map(rational, written["values"]), strict=True))
        return table([values[key] for key in keys])

    def _part(self, part: Json, sequence: tuple[int, ...]) -> tuple[int, ...]:
        """The value of one variable, or the counts of several."""
        values = tuple(value for start, stop in part["spans"] for value in sequence[int(start) - 1 : int(stop)])
        return values if len(values) == 1 else self._counts(values)
