"""Terms in the checker's vocabulary, and their JSON. ``docs/certificates/claims.md`` specifies each form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from operator import attrgetter
from typing import TypeVar

from exact.core.certificates import Json

Item = TypeVar("Item")
Made = TypeVar("Made")


class Kind(Enum):
    """What the checker takes the value of a term to be."""

    NUMBER = auto()
    BOUNDS = auto()
    REAL = auto()  # a number that may be irrational
    TRUTH = auto()
    LABEL = auto()
    VARIABLE = auto()
    GAMBLE = auto()
    MEASURE = auto()
    LIST = auto()
    SET = auto()
    TABLE = auto()  # it has no value of its own, and is written only where it is read as a gamble
    PREVISION = auto()
    ASSUMPTION = auto()
    MODEL = auto()
    DATA = auto()

    __hash__ = object.__hash__  # that of Enum runs in Python


@dataclass(eq=False, slots=True)  # never changed, but a frozen one takes four times as long to make
class StatedTerm:
    """An operator on some ``operands``, or with ``fields`` a term of another form, whose operands go under ``keys``."""

    kind: Kind
    operator: str
    operands: Sequence[StatedTerm] = ()
    fields: Mapping[str, object] | None = None
    keys: Sequence[str] = ()
    proof: Json | None = None  # of a question
    literal: str | bool | None = None  # a number or a truth value, which stands in the place of an operand

    @property
    def unnamed(self) -> StatedTerm:
        node = self
        while node.operator == "name":
            node = node.operands[0]
        return node


@dataclass(frozen=True, eq=False)
class TermBlock:
    """A list of terms, and the proofs of its questions."""

    terms: list[object]
    proofs: list[Json]


_ON_OUTCOMES = {Kind.GAMBLE, Kind.VARIABLE, Kind.MEASURE, Kind.MODEL}
OMITTED = StatedTerm(Kind.TRUTH, "omitted")


def literal(kind: Kind, written: str | bool) -> StatedTerm:
    return StatedTerm(kind, "literal", literal=written)


def parts_first(
    roots: Iterable[Item], parts: Callable[[Item], Sequence[Item]], make: Callable[[Item], Made], made: dict[int, Made]
) -> None:
    """Add to ``made`` what it lacks for each item, by the item's id and after its parts. There is no recursion."""
    path: list[tuple[Item | None, Iterator[Item]]] = [(None, iter(roots))]
    while path:
        for item in path[-1][1]:
            if id(item) not in made:
                if below := parts(item):
                    path.append((item, iter(below)))
                    break
                made[id(item)] = make(item)
        else:
            if (done := path.pop()[0]) is not None:
                made[id(done)] = make(done)


class WrittenTerm:
    """The JSON of a term, and of the ``questions`` that are proved beside it. Terms that are alike are written once."""

    def __init__(self, top: StatedTerm, questions: Sequence[StatedTerm]) -> None:
        self.block = TermBlock([], [])
        self.shared: list[TermBlock] = []
        self.uses_outcomes = False
        self._operands: dict[int, object] = {}
        self._places: dict[object, int] = {}
        parts_first([top, *questions], attrgetter("operands"), self._operand, self._operands)
        operand = self._operands[id(top)]
        if top.operator == "literal" or operand != len(self.block.terms) - 1:
            self.block.terms.append(["provided", operand])  # the last term is the one that counts

    def _operand(self, node: StatedTerm) -> object:
        if node.literal is not None:
            return node.literal
        if node.kind in _ON_OUTCOMES:
            self.uses_outcomes = True
        operands = list(map(self._operands.__getitem__, map(id, node.operands)))
        term = [node.operator, *operands] if node.fields is None else self._object(node, dict(node.fields), operands)
        is_long = node.fields and isinstance(data := node.fields.get("data"), (list, dict))
        place = self._places.setdefault(id(data) if is_long else repr(term), following := len(self.block.terms))
        if place == following:
            self.block.terms.append(term)
            if node.proof is not None:
                self.block.proofs.append(node.proof)
        return place

    def _object(self, node: StatedTerm, term: dict[str, object], operands: list[object]) -> object:
        if isinstance(block := term.get("shared"), TermBlock):
            if block not in self.shared:
                self.shared.append(block)
            return term | {"shared": self.shared.index(block)}
        entries = dict(zip(node.keys, operands))
        if node.operator in ("ask", "record"):
            return term | {"with" if node.operator == "ask" else "record": entries}
        return term | entries
