"""What there is to show of an object or a proof, as a list of tables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from exact.core.answers import Answer
from exact.core.parameters.formulas import Symbolic
from exact.core.tables import Table, Tabular, label
from exact.errors import InconsistentError, InputError
from exact.numbers.rationals import with_decimal

_NUMBER = re.compile(r"-?[0-9]+(/[0-9]+)?")


def blocks(thing: object, *, proof: bool = False) -> list[Table]:
    """The object's own table, followed by the paragraphs and tables of its proof if that is asked for."""
    if isinstance(thing, InconsistentError):
        thing = thing.verdict
    if not proof:
        return [_table(thing)]
    if isinstance(thing, Symbolic):
        thing = thing.solved()
    if isinstance(thing, Answer):
        return [_table(thing), *read_explanation(thing.explain())]
    claims = list(getattr(thing, "claims", [thing]))  # those of a report, or the one claim itself
    if not all(hasattr(claim, "explain") for claim in claims):
        raise InputError(
            f"only an answer, a formula, a claim or a report has a proof, and a {type(thing).__name__} is none"
        )
    return [
        table for claim in claims for table in (_table(claim), *read_explanation(f"{claim.reason}\n{claim.explain()}"))
    ]


def is_number(cell: object) -> bool:
    return bool(_NUMBER.fullmatch(label(cell)))


def numeric_columns(table: Table) -> list[bool]:
    return [all(map(is_number, column)) for column in zip(*table.rows)] or [False] * len(table.header)


def _table(thing: object) -> Table:
    if isinstance(thing, Tabular):
        return thing._table()
    if isinstance(thing, Mapping):
        return Table.abridged("", (), thing.items(), len(thing))
    if isinstance(thing, list | tuple):
        return Table.abridged("", (), ([item] for item in thing), len(thing))
    return Table(with_decimal(thing) if isinstance(thing, Fraction) else label(thing))


def read_explanation(explanation: str) -> Iterator[Table]:
    """An explanation is lines of prose, and indented lines whose columns are two or more spaces apart."""
    lines = filter(str.strip, explanation.split("\n"))
    for (indented, aligned), run in groupby(lines, lambda line: (line.startswith(" "), "  " in line.strip())):
        if not indented:
            yield from map(Table, run)
        elif not aligned:
            yield Table("", (), [[line.strip()] for line in run])
        else:
            first, *others = rows = _cells(list(run))
            headed = others and not any(map(is_number, first)) and any(map(is_number, others[0]))
            yield Table("", first, others) if headed else Table("", (), rows)


def _cells(lines: Sequence[str]) -> list[list[str]]:
    width = max(map(len, lines))
    inked = "".join(" " if set(column) == {" "} else "x" for column in zip(*(line.ljust(width) for line in lines)))
    spans = [column.span() for column in re.finditer("x+( x+)*", inked)]
    return [[line[start:stop].strip() for start, stop in spans] for line in lines]
