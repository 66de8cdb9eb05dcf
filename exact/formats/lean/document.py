"""A whole Lean file: the library, a theorem for each claim, and the list of their axioms."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from exact.core.certificates import Certificate, Json
from exact.core.tables import Table, Tabular
from exact.errors import InputError
from exact.formats.text import PathLike, replacing


class ClaimLine(NamedTuple):
    """A claim with its place, and its certificate if it has one."""

    file: str
    line: int
    where: str
    label: str
    text: str
    certificate: Json | None

    @property
    def place(self) -> str:
        return f"line {self.line}" + (f" at {self.where}" if self.where else "")


class ExportedClaim(Protocol):
    file: str
    line: int
    where: str
    label: str
    text: str

    @property
    def certificate(self) -> Certificate | None: ...


class CheckedClaim(Protocol):
    @property
    def claims(self) -> Sequence[ExportedClaim]: ...


@dataclass(frozen=True, repr=False)
class LeanFile(Tabular):
    """The ``text`` of a Lean file, the names of its ``theorems``, and each claim ``left_out``, with the reason.

    >>> from exact import check_text, to_lean
    >>> to_lean(check_text("claim 1/2 + 1/3 = 5/6\\nclaim sqrt(2) < 3/2"))
    Lean file with 1 of 2 claims
      <text>, line 2  'sqrt' is not defined in Lean
    """

    text: str
    theorems: tuple[str, ...]
    left_out: tuple[tuple[str, str], ...]

    def save(self, path: PathLike) -> None:
        """Write the file to a ``path``, for ``lean PATH`` to check.

        >>> from exact import check_text, to_lean
        >>> to_lean(check_text("claim 1/2 + 1/3 = 5/6")).save("sum.lean")
        """
        with replacing(path) as file:
            file.write(self.text)

    def _table(self) -> Table:
        title = f"Lean file with {len(self.theorems)} of {len(self.theorems) + len(self.left_out)} claims"
        return Table.abridged(title, (), map(list, self.left_out), len(self.left_out))


def to_lean(report: CheckedClaim) -> LeanFile:
    """The claims of a ``Report`` as theorems of Lean 4, in one file that needs no library.

    A statement that is false becomes its negation. A claim that Lean has no definitions for is left out and listed.

    >>> from exact import check_text, to_lean
    >>> exported = to_lean(check_text("outcomes a, b\\nassume P(a) >= 1/3\\nclaim upper(b) = 2/3"))
    >>> exported.theorems
    ('Claims.«line 3»',)
    >>> exported.save("coin.lean")
    """
    if not hasattr(report, "claims"):
        raise InputError("to_lean takes the report that check_file or check_text returns")
    return lean_file(map(_line, report.claims))


def _line(claim: ExportedClaim) -> ClaimLine:
    certificate = None if claim.certificate is None else claim.certificate.to_dict()
    return ClaimLine(claim.file, claim.line, claim.where, claim.label, claim.text, certificate)


def lean_file(lines: Iterable[ClaimLine]) -> LeanFile:
    from exact.formats.lean.claims import theorem_of
    from exact.formats.lean.library import library_for
    from exact.formats.lean.outcomes import LeanOutcomes
    from exact.formats.lean.syntax import NotExported, comment

    spaces: dict[tuple[str, str], LeanOutcomes] = {}
    namespaces: dict[tuple[str, str], str] = {}
    names, left_out = [], []
    for line in lines:
        try:
            if line.certificate is None:
                raise NotExported("it has no certificate")
            stated = line.certificate["problem"]["outcomes"]
            key = line.file, json.dumps(stated)
            if key not in spaces:
                spaces[key] = LeanOutcomes(stated)
                namespaces[key] = f"Claims{len(spaces) if len(spaces) > 1 else ''}"
            theorem = theorem_of(line.certificate, spaces[key])
        except NotExported as reason:
            left_out.append((f"{line.file}, {line.place}", str(reason)))
            continue
        definitions = spaces[key].definitions
        name = definitions.fresh(line.place + (f": {line.label}" if line.label else ""))
        remarks = "\n".join(filter(None, [comment(line.text), theorem.remark]))
        heading = f"theorem {name} (K : Type) [OrderedField K] :"
        definitions.lines.append(f"\n{remarks}\n{heading}\n    {theorem.statement} :=\n  {theorem.proof}\n")
        names.append(f"{namespaces[key]}.{name}")
    sections = [
        "\n".join([f"namespace {name}", *spaces[key].definitions.lines, f"end {name}\n"])
        for key, name in namespaces.items()
    ]
    missing = [comment(f"Not exported: {place}, since {reason}") for place, reason in left_out]
    theorems = "\n".join(["/-! # The claims -/\n", *sections, *missing, *(f"#print axioms {name}" for name in names)])
    return LeanFile(f"{library_for(theorems)}\n{theorems}\n", tuple(names), tuple(left_out))
