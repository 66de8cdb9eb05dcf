"""Lists of vertices, facets, equalities and generators: their size, and whether given vectors are in them.

With parameters, even the length of such a list may differ from piece to piece.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NoReturn, Protocol, Self, TypeVar, cast

from exact.core.answers import Answer, Evidence, Listing, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, Key, Statement, Symbolic, formula_of
from exact.core.parameters.holders import varies
from exact.core.parameters.point_values import Points
from exact.core.parameters.questions import Deferred, deferred, now_or_later
from exact.core.parameters.selections import Selection
from exact.core.spaces import Space
from exact.errors import InputError, ParameterError
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text
from exact.numbers.vectors import Vector

if TYPE_CHECKING:
    from exact.models.credal.facets import Constraint
    from exact.models.desirability.generators import Generator


class _OnSpace(Protocol):
    @property
    def space(self) -> Space: ...


Listed = TypeVar("Listed", bound=_OnSpace)
Item = TypeVar("Item", bound="Measure | Constraint | Generator")


def _vector_of(item: object) -> Any:
    """The payoff of a constraint or the gamble of a generator. Anything else stands for itself."""
    if hasattr(item, "kind"):  # an assessment, whose gamble alone says nothing of its bound
        raise InputError(f"give the gamble f - c in place of the assessment P(f) >= c, and not {item}")
    return getattr(item, "payoff", getattr(item, "gamble", item))


def _read(space: Space, title: str, items: Iterable[Any]) -> list[Gamble | Measure]:
    return [space.measure(each) if title == "Vertices" else space.gamble(_vector_of(each)) for each in items]


def _words(title: str, are_all: bool) -> str:
    return f"being {'the' if are_all else 'among the'} {title.lower()}"


class VectorListing(Listing[Item]):
    """The vertices, facets, equalities or generators of a set or a model on ``space``.

    A gamble ``f`` stands for the facet ``P(f) >= 0``, for the equality ``P(f) = 0``, or for a generator. A positive
    factor makes no difference, and neither does adding a gamble whose expectation is 0 all over a credal set.

    >>> from exact import CredalSet, Space
    >>> facets = CredalSet(Space("ht"), [["1/4", "3/4"], [1, 0]]).facets()
    >>> print(facets.size, [3, -1] in facets, facets.equals([[0, 1], [3, -1]]).status)
    2 True holds
    """

    space: Space
    """The outcomes."""
    _equalities: Sequence[Vector]
    _further_proof: Callable[[], Json]
    _ruled_out: Sequence[int]  # by an update

    def __new__(
        cls,
        items: Iterable[Item],
        evidence: Evidence,
        title: str,
        space: Space,
        equalities: Sequence[Vector] = (),
        further_proof: Callable[[], Json] = dict,
        ruled_out: Sequence[int] = (),
    ) -> Self:
        listing = super().__new__(cls, items, evidence, title)
        listing.space, listing._equalities, listing._further_proof = space, equalities, further_proof
        listing._ruled_out = ruled_out
        return listing

    def __reduce__(self) -> tuple[object, ...]:
        own = self.space, self._equalities, self._further_proof().copy, self._ruled_out
        return type(self), (tuple(self), self.evidence, self.title, *own)

    @property
    def size(self) -> Value:
        """Their number, with a certificate."""
        return Value(Fraction(len(self)), self._evidence({"asked": "size"}, text(len(self)), self.reason))

    def contains(self, item: object) -> Verdict:
        """Is the measure or the gamble one of them?"""
        return self._compared([item], are_all=False)

    def equals(self, items: Iterable[object]) -> Verdict:
        """Are these measures or gambles all of them, and no others? Some may stand for the same one."""
        return self._compared(items, are_all=True)

    def __eq__(self, other: object) -> bool:
        """Neither their order nor a positive factor counts. That a generator is open or closed does."""
        if self.title == "Vertices" or not isinstance(other, list | tuple | Set):
            return super().__eq__(other)
        if isinstance(other, VectorListing):
            is_alike = (other.title, other.space, other._ruled_out) == (self.title, self.space, self._ruled_out)
            if not is_alike or not other.equals(self):
                return False
        return bool(self.equals(other)) and _bets(other) <= _bets(self)

    __hash__ = tuple.__hash__

    def __contains__(self, item: object) -> bool:
        is_plain = self.title == "Vertices" and not varies(item)
        return super().__contains__(item) if is_plain else bool(self.contains(item))

    def _compared(self, items: Iterable[object], *, are_all: bool) -> Verdict:
        given = _read(self.space, self.title, items)
        return now_or_later(_words(self.title, are_all), partial(self._among, given, are_all), self.evidence, given)

    def _among(self, given: Sequence[Gamble | Measure], are_all: bool) -> Verdict:
        claimed = [each.vector for each in given]
        if any(each[place] for each in claimed for place in self._ruled_out):
            raise InputError("after an update on B, each generator pays 0 outside B. Write the gamble f as B*f")
        own = [_vector_of(each).vector for each in self]
        if self.title == "Equalities":
            extra, missing = _unspanned(claimed, own), _unspanned(own, claimed)
        else:
            theirs, ours = (list(map(_direction, _reduced_by(self._equalities, side))) for side in (claimed, own))
            extra = [place for place, each in enumerate(theirs) if each not in ours]
            missing = [place for place, each in enumerate(ours) if each not in theirs]
        faults = [f"{given[place]} is not among the {self.title.lower()}" for place in extra[:1]]
        faults += [f"{self[place]} is left out" for place in missing[:1] if are_all]
        query = {"asked": "all" if are_all else "some", "vectors": [each.to_json() for each in given]}
        return Verdict(not faults, self._evidence(query, not faults, "; ".join(faults) or self.reason))

    def _evidence(self, query: Json, answer: object, reason: str) -> Evidence:
        def certify() -> Certificate:
            listed = self.certificate
            problem = listed.problem | {"kind": f"listings.{self.title.lower()}"} | query
            return Certificate(problem, answer, listed.proof | {"listed": listed.answer} | self._further_proof())

        return Evidence(certify, reason)

    def _as_rows(self) -> Listing[Item]:
        """The answer to the question what the items are. A generator's row goes on with its margin."""
        rows = [list(_vector_of(each).vector) for each in self]
        items: list[Constraint | Generator] = [each for each in self if not isinstance(each, Measure)]
        for row, each in zip(rows, items):
            if hasattr(each, "margin"):
                row += [Fraction(0)] * len(row) if each.margin is None else each.margin.vector
        evidence = self._evidence({"asked": "items"}, [list(map(text, row)) for row in rows], "")
        evidence.witnesses["points"] = Points.of(rows, items)
        return Listing(self, evidence)


def _direction(vector: Vector) -> list[Fraction]:
    """The positive multiple whose first entry other than 0 is 1 or -1."""
    first = abs(next(filter(None, vector), Fraction(1)))
    return [entry / first for entry in vector]


def _bets(items: Iterable[Any]) -> set[tuple[tuple[Fraction, ...], ...]]:
    """The gamble and any margin of each generator among the items, up to positive factors."""
    pairs = ((each.gamble, each.margin) for each in items if hasattr(each, "margin"))
    return {tuple(tuple(_direction(part.vector)) for part in pair if part is not None) for pair in pairs}


def _reduced_by(spanning: Sequence[Vector], vectors: Sequence[Vector]) -> list[Vector]:
    """The vectors after Gaussian elimination. Those that differ by a combination of the ``spanning`` ones agree."""
    rest = [*spanning, *vectors]
    for _ in spanning:
        pivot, *rest = rest
        if (x := next((x for x, entry in enumerate(pivot) if entry), None)) is not None:
            rest = [each.plus(-each[x] / pivot[x], pivot) for each in rest]
    return rest


def _unspanned(vectors: Sequence[Vector], spanning: Sequence[Vector]) -> list[int]:
    return [place for place, rest in enumerate(_reduced_by(spanning, vectors)) if any(rest)]


class VaryingListing(Symbolic):
    """A ``VectorListing`` of something that holds parameters. ``solved()`` has it on each piece of the range.

    >>> from exact import CredalSet, Parameters, Space
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> members = CredalSet(Space("ht"), [[e, 1 - e], ["1/2", "1/2"], [1, 0]])
    >>> members.facets()
    {P({h}) >= e, P({t}) >= 0} for e in [0, 1/2]; {P({h}) >= 1/2, P({t}) >= 0} for e in (1/2, 1]
    >>> vertices = members.vertices()
    >>> print(vertices.size, vertices.contains(["1/2", "1/2"]), *vertices.at(e=0))
    2 true for e in [1/2, 1]; false for e in [0, 1/2) (h: 1) (t: 1)
    """

    def __init__(self, title: str, subject: Listed, listing: Callable[[Listed], VectorListing[Item]]) -> None:
        self.title, self.space, self._subject, self._listing = title, subject.space, subject, partial(listing, subject)
        listed = self._asked(Selection, title.lower(), VectorListing._as_rows)
        super().__init__(listed.term, listed.parameters)

    def _asked(self, kind: type[Deferred], words: str, question: Callable[..., Answer], *arguments: object) -> Deferred:
        ask = partial(_of_listing, self._listing, question, *arguments)
        return deferred(kind, words, ask, [words, self._subject, arguments])

    @property
    def size(self) -> Formula:
        """Their number."""
        return self._asked(Formula, f"size({self.title.lower()})", attrgetter("size"))

    def contains(self, item: object) -> Statement:
        """The statement that the measure or the gamble is one of them."""
        return self._compared([item], are_all=False)

    def equals(self, items: Iterable[object]) -> Statement:
        """The statement that these measures or gambles are all of them, and no others."""
        return self._compared(items, are_all=True)

    def _compared(self, items: Iterable[object], *, are_all: bool) -> Statement:
        given, words = _read(self.space, self.title, items), _words(self.title, are_all)
        return self._asked(Statement, words, VectorListing._among, given, are_all)

    def __eq__(self, other: Iterable[object]) -> Statement:  # type: ignore[override]
        return self.equals(other)

    def __ne__(self, other: Iterable[object]) -> Statement:  # type: ignore[override]
        return ~self.equals(other)

    __hash__ = Symbolic.__hash__

    def __contains__(self, item: object) -> bool:
        return bool(self.contains(item))

    def at(
        self, point: Mapping[Key, object] | None = None, /, **values: object
    ) -> list[Measure | Constraint | Generator]:
        """The items where the parameters have these rational values."""
        found = cast(Points, super().at(point, **values))
        if not all(isinstance(entry, Fraction) for row in found.points for entry in row):
            raise InputError(f"these {self.title.lower()} are not rational there. Read them from solved()")
        return list(found.items or map(self.space.measure, sorted(found.points, reverse=True)))

    def anywhere(self) -> dict[Hashable, tuple[Gamble, str]]:
        """Internal. The gambles that are bounded on some piece, each with ``">="`` or ``"<="``.

        Their values are polynomials in the parameters. Two that differ by a constant or a side have one key.
        """
        if self.parameters is None or not self.names <= self.parameters.symbols.keys():
            raise ParameterError("the range of the parameter is needed here. Take it from Parameters({...})[name]")
        found: dict[Hashable, tuple[Gamble, str]] = {}
        for each in (each for _, value in self.solved().pieces if isinstance(value, Points) for each in value.items):
            values = list(each.gamble)
            for relation, sign in (">=", 1), ("<=", -1):
                if hasattr(each, "relation") and each.relation in ("=", relation):
                    key = tuple(text(sign * (value - values[-1])) for value in values)
                    gamble = self.space.gamble([formula_of(value, self.parameters) for value in values])
                    found.setdefault(key, (gamble, relation))
        return found

    def __iter__(self) -> NoReturn:
        raise ParameterError(
            f"these {self.title.lower()} depend on a parameter, so they are no one list. Show them, or compare them"
        )

    __len__ = __iter__


def _of_listing(
    listing: Callable[[], VectorListing[Item]], question: Callable[..., Answer], *arguments: object
) -> Answer:
    return question(listing(), *arguments)


def listed_now_or_later(
    title: str, subject: Listed, listing: Callable[[Listed], VectorListing[Item]]
) -> VectorListing[Item]:
    """The ``listing`` of a subject, or a ``VaryingListing`` if the subject holds parameters that have no values yet."""
    if current_point() or not varies(subject):
        return listing(subject)
    return cast("VectorListing[Item]", VaryingListing(title, subject, listing))
