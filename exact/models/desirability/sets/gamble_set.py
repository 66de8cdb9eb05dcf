"""A set of gambles as a finite union of cones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, NoReturn

from exact.core.answers import Evidence, Verdict
from exact.core.arguments import in_order
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.labelled import in_rows
from exact.core.spaces import EventLike, GambleLike, MeasureLike, Outcome, Space, require_space
from exact.core.tables import Table, Tabular
from exact.errors import InputError, LimitError
from exact.models.desirability.frames import Frame
from exact.models.desirability.inclusion import payoff_and_margin
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.models.desirability.sets import algebra, axioms, updating
from exact.models.desirability.sets.definitions import Definition, PieceUnion, certificate
from exact.models.desirability.sets.pieces import (
    Comparison,
    Generated,
    Piece,
    Pieces,
    intersection,
    membership_json,
    place_of,
    require_few,
)
from exact.models.desirability.sets.rules import Rule

if TYPE_CHECKING:
    from exact.models.desirability.sets.unknown import Unknown

MAX_SET_OUTCOMES = 1000


@dataclass(frozen=True, repr=False)
class GambleSet(PieceUnion, Tabular):
    """A set of gambles as written, not extended: a finite union of pieces, by inequalities or generators.

    Compare values of ``GambleSet.unknown(space)`` to make one, and combine with ``&`` and ``union``.
    ``R + S`` has all sums of members, ``-R`` their negatives, and ``~R`` all other gambles.
    A refuted axiom has the attributes ``axiom``, ``gambles`` and ``result``.
    ``GambleSet(space)`` is the empty set. Its ``pieces`` and ``definition`` are for the methods that build others.

    >>> from exact import GambleSet, Space
    >>> f = GambleSet.unknown(Space("ab"))
    >>> total = f["a"] + f["b"]
    >>> bool((total > 0).union((total == 0) & (f["a"] > 0)).is_coherent()), [0, 0] in GambleSet(Space("ab"))
    (True, False)
    >>> (total >= 0).is_coherent()
    refuted: D1 fails: [0, 0] is the zero gamble, and is in the set
    """

    def __post_init__(self) -> None:
        require_few(len(self.pieces))
        if self.space.size > MAX_SET_OUTCOMES:
            raise LimitError(f"a set of gambles may be about at most {MAX_SET_OUTCOMES:,} outcomes")

    @staticmethod
    def unknown(space: Space) -> Unknown:
        """A gamble ``f`` on a space to write conditions about, as in ``f["a"] + 2 * f["b"] > 0``."""
        from exact.models.desirability.sets.unknown import unknown_on

        return unknown_on(space)

    @staticmethod
    def of(space: Space, gambles: Iterable[GambleLike]) -> GambleSet:
        """Just these gambles on a space.

        >>> from exact import GambleSet, Space
        >>> [1, -1] in GambleSet.of(Space("ab"), [[1, -1], [0, 2]])
        True
        """
        require_space(space)
        return GambleSet(space, tuple(piece for gamble in gambles for piece in axioms.singleton(space.gamble(gamble))))

    @staticmethod
    def desirable_in(model: Model) -> GambleSet:
        """The natural extension of a plain, consistent model. After an update, it is on the observed outcomes.

        >>> from exact import GambleSet, Model, Space, desirable
        >>> [2, -1] in GambleSet.desirable_in(Model(Space("ab"), [desirable([1, -1])]))
        True
        """
        if not isinstance(model, Model) or type(model.subject.frame) is not Frame:
            raise InputError("a plain Model is needed here. For an exchangeable one, take its count_model")
        require_consistent(model.subject)
        space, cone, event = model.space, model.subject.cone, model.subject.frame.observed
        bets = [(bet, [Gamble(space, vector) for vector in payoff_and_margin(cone, bet)]) for bet in cone.bets]
        closed = [payoff for bet, (payoff, _) in bets if bet.closed] + [space.event([outcome]) for outcome in space]
        opened = (GambleSet.generated(space, open=pair) for bet, pair in bets if not bet.closed)
        extension = GambleSet.generated(space, closed=closed).union(*opened).conical_hull()
        return extension if event is None else extension.restricted(event)

    @staticmethod
    def generated(space: Space, *, open: Iterable[GambleLike] = (), closed: Iterable[GambleLike] = ()) -> GambleSet:
        """The positive combinations of all the ``open`` gambles and any ``closed`` ones, but not of none at all.

        All are gambles on the ``space``.

        >>> from exact import GambleSet, Space
        >>> cone = GambleSet.generated(Space("ab"), open=[[1, 0]], closed=[[0, 1]])
        >>> [1, 0] in cone, [1, 1] in cone, [0, 1] in cone
        (True, True, False)
        """
        require_space(space)
        cone = Generated(tuple(map(space.gamble, in_rows(open))), tuple(map(space.gamble, in_rows(closed))))
        return GambleSet(space, ((cone,),) if cone.open or cone.closed else ())

    @staticmethod
    def positive(space: Space) -> GambleSet:
        """The nonzero gambles on a space that never lose: the smallest coherent set.

        >>> from exact import GambleSet, Space
        >>> [1, 0] in GambleSet.positive(Space("ab"))
        True
        """
        require_space(space)
        return GambleSet(space, axioms.orthant(space, 1, zero=False))

    @staticmethod
    def lexicographic(space: Space, measures: Iterable[MeasureLike]) -> GambleSet:
        """The gambles on a space whose first nonzero expectation, under these measures in turn, is positive.

        >>> from exact import GambleSet, Space
        >>> cone = GambleSet.lexicographic(Space("ab"), [["1/2", "1/2"], [1, 0]])
        >>> [1, -1] in cone, [-1, 1] in cone
        (True, False)
        """
        require_space(space)
        listed = in_rows(in_order(measures, "the measures"))
        layers = [Gamble(space, space.measure(measure).vector) for measure in listed]
        ties = tuple(Comparison(layer, "=") for layer in layers)
        return GambleSet(space, tuple((*ties[:k], Comparison(layer, ">")) for k, layer in enumerate(layers)))

    def union(self, *others: GambleSet) -> GambleSet:
        """The gambles in this set or in any of the others."""
        pieces = self.pieces + tuple(piece for other in others for piece in self._of(other))
        return self._joined("union", (self, *others), pieces)

    def __and__(self, other: GambleSet) -> GambleSet:
        return self._joined("intersection", (self, other), intersection(self.pieces, self._of(other)))

    def _joined(self, operation: str, operands: tuple[GambleSet, ...], pieces: Pieces) -> GambleSet:
        """Sets that are written out join to one that is written out."""
        is_defined = any(each.definition for each in operands)
        return GambleSet(self.space, pieces, Definition(operation, operands) if is_defined else None)

    @cached_property
    def _parts(self) -> list[algebra.Polyhedron]:
        return algebra.convex_parts(self.space.size, self.pieces)

    @staticmethod
    def _from(space: Space, parts: Iterable[algebra.Polyhedron], definition: Definition) -> GambleSet:
        tidied = algebra.irredundant(parts)
        found = GambleSet(space, tuple(part.piece(space) for part in tidied), definition)
        vars(found)["_parts"] = tidied
        return found

    def __add__(self, other: GambleSet) -> GambleSet:
        self._of(other)
        sums = (first + second for first, second in product(self._parts, other._parts))
        return self._from(self.space, sums, Definition("sum", (self, other)))

    def __neg__(self) -> GambleSet:
        return self.preimage(lambda f: -f)

    def __invert__(self) -> GambleSet:
        outside = algebra.complement(self.space.size, self._parts)
        return self._from(self.space, outside, Definition("complement", (self,)))

    def __sub__(self, other: object) -> NoReturn:
        raise InputError("R - S could mean two things. Write R + -S for differences, or R & ~S to leave members out")

    def conical_hull(self) -> GambleSet:
        """The combinations of one or more members, with positive coefficients.

        >>> from exact import GambleSet, Space
        >>> [3, -1] in GambleSet.of(Space("ab"), [[1, -1], [1, 0]]).conical_hull()
        True
        """
        *stages, hull = list(algebra.conical_hulls(self._parts)) or [[]]
        return self._from(self.space, hull, Definition("conical_hull", (self,), parts=self._parts, stages=stages))

    def weakly_desirable_gambles(self) -> GambleSet:
        """The gambles whose sum with each member is a member.

        >>> from exact import GambleSet, Space
        >>> [0, 0] in GambleSet.positive(Space("ab")).weakly_desirable_gambles()
        True
        """
        return ~(~self + -self)

    def image(self, function: Callable[[Unknown], object]) -> GambleSet:
        """The values of an affine ``function``, such as ``muhy``, on the members. It is called with an unknown gamble.

        >>> from exact import GambleSet, Space
        >>> [2, -2] in GambleSet.of(Space("ab"), [[1, -1]]).image(lambda f: 2 * f)
        True
        """
        result = self.unknown(self.space).through(function)
        definition = Definition("image", (self,), (*result.columns, result.offset))
        return self._from(result.space, (part.mapped(result.at) for part in self._parts), definition)

    def preimage(self, function: Callable[[Unknown], object], space: Space | None = None) -> GambleSet:
        """The gambles on ``space``, by default this set's own, that an affine ``function`` takes into this set.

        >>> from exact import GambleSet, Space
        >>> [-1, 0] in GambleSet.positive(Space("ab")).preimage(lambda f: -f)
        True
        """
        return self.unknown(space or self.space).through(function).within(self)

    def restricted(self, event: EventLike) -> GambleSet:
        """The update on an event: the gambles on its outcomes that are members when they pay 0 elsewhere.

        >>> from exact import GambleSet, Space
        >>> [1, -1] in GambleSet.of(Space("abc"), [[1, -1, 0]]).restricted(["a", "b"])
        True
        """
        return self._updated(updating.on_event(self.space.event(event)))

    def observe(
        self, sample: Iterable[Outcome] | None = None, *, counts: Mapping[Outcome, int] | None = None
    ) -> GambleSet:
        """The update on a ``sample`` of the first variables, or on its ``counts``, as a set of gambles on the rest.

        >>> from exact import GambleSet, Space
        >>> [2, -1] in GambleSet.of(Space("ht") ** 2, [[2, -1, 0, 0]]).observe(["h"])
        True
        """
        return self._updated(updating.on_sample(self.space, sample, counts))

    def _updated(self, update: updating.Update) -> GambleSet:
        return self.unknown(update.space).linearly(update.called_off).within(self)

    def __or__(self, other: object) -> NoReturn:
        raise InputError("R | S could mean a union or an update. Write R.union(S), or R & (f[x] == 0)")

    def __bool__(self) -> NoReturn:
        raise InputError("a set of gambles is neither true nor false. Write (a < x) & (x < b), and union for or")

    def _of(self, other: object) -> Pieces:
        if not isinstance(other, GambleSet):
            raise InputError(f"a set of gambles is needed here, not a {type(other).__name__}")
        self.space.require_same(other.space, "other set")
        return other.pieces

    def __contains__(self, gamble: GambleLike) -> bool:
        return bool(self.contains(gamble))

    def contains(self, gamble: GambleLike) -> Verdict:
        """Is the gamble in the set? ``gamble in gambles`` asks the same.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ab")).contains([0, 0]).status
        'refuted'
        """
        asked = self.space.gamble(gamble)
        place = place_of(self.pieces, asked)

        def certify() -> Certificate:
            problem = {"kind": "axioms.contains", "gamble": asked.to_json()}
            proof = {} if place is None else membership_json(self.pieces, asked)
            return certificate(problem, {"set": self}, place is not None, proof)

        where = "no piece of the set" if place is None else f"piece {place + 1}, {_shown(self.pieces[place])}"
        return Verdict(place is not None, Evidence(certify, f"{asked} is in {where}"))

    def satisfies(self, *names: str, relative_to: GambleSet | Iterable[GambleLike] | None = None) -> Verdict:
        """Do the axioms hold? Their ``names`` are ``"D1"`` to ``"D5"`` and ``"WD1"`` to ``"WD4"``.

        ``relative_to`` is a linear subspace that must hold the set, given by equalities or by gambles that span it.
        A no has the ``axiom`` that fails, ``gambles`` that meet its premises, and the missing ``result``.
        Where the axiom scales a gamble, ``factor`` is the multiple.

        >>> from exact import GambleSet, Space
        >>> GambleSet.of(Space("ab"), [[1, 0]]).satisfies("D1", "D3").axiom
        'D3'
        """
        if not names:
            raise InputError('name an axiom, such as "D4"')
        chosen, others, rules = list(map(axioms.axiom_name, names)), {}, []
        subspace = axioms.EVERYTHING
        if relative_to is not None:
            others["subspace"] = self._subspace(relative_to)
            subspace = others["subspace"].pieces
            rules.append(Rule("inclusion in the subspace", (self.pieces,), subspace, "{f} is outside it"))
        rules += [rule for name in chosen for rule in axioms.axiom(name, self.space, self.pieces, subspace)]
        problem = {"kind": "axioms.satisfies", "axioms": chosen}
        return self._judged(problem, others, rules, ", ".join(chosen))

    def is_coherent(self, relative_to: GambleSet | Iterable[GambleLike] | None = None) -> Verdict:
        """Do D1 to D4 hold, for all gambles or for those in the linear subspace ``relative_to``?

        A no has the witnesses of ``satisfies``.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ab")).is_coherent().status
        'holds'
        """
        return self.satisfies(*axioms.COHERENCE, relative_to=relative_to)

    def is_exchangeable(self) -> Verdict:
        """Is the set coherent, and closed under adding any gamble less a permutation of it?

        A no has the witnesses of ``satisfies``.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ht") ** 2).is_exchangeable().status
        'refuted'
        """
        rules = list(axioms.swaps(self.space, self.pieces, "exchangeability"))
        rules[:0] = [r for n in axioms.COHERENCE for r in axioms.axiom(n, self.space, self.pieces, axioms.EVERYTHING)]
        return self._judged({"kind": "axioms.exchangeable"}, {}, rules, "D1 to D4 and exchangeability")

    def is_permutable(self) -> Verdict:
        """Does the set hold every permutation of each of its gambles?

        A no has the witnesses of ``satisfies``.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ht") ** 2).is_permutable().status
        'holds'
        """
        rules = list(axioms.swaps(self.space, self.pieces, "permutability"))
        return self._judged({"kind": "axioms.permutable"}, {}, rules, "permutability")

    def is_weakly_desirable(self, gamble: GambleLike) -> Verdict:
        """Is the sum of the gamble and each member of the set a member too?

        A no has the witnesses of ``satisfies``.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ab")).is_weakly_desirable([0, 0]).status
        'holds'
        """
        asked = self.space.gamble(gamble)
        failure = "{f} is in the set, and its sum {result} with {g} is not"
        rule = Rule("weak desirability", (self.pieces, axioms.singleton(asked)), self.pieces, failure, lambda w: [w, w])
        return self._judged({"kind": "axioms.weakly_desirable", "gamble": asked.to_json()}, {}, [rule], rule.name)

    def includes(self, other: GambleSet) -> Verdict:
        """Is every gamble of the ``other`` set in this one? A no has one that is not, as its ``result``.

        >>> from exact import GambleSet, Space
        >>> print(GambleSet.positive(Space("ab")).includes(GambleSet.of(Space("ab"), [[1, 0], [1, -1]])).result)
        [1, -1]
        """
        rules = self._inclusions(other, "inclusion")[:1]
        return self._judged({"kind": "axioms.includes"}, {"other": other}, rules, "inclusion")

    def equals(self, other: GambleSet) -> Verdict:
        """Does the ``other`` set hold the same gambles? ``==`` compares only the pieces as written.

        A no has the witnesses of ``satisfies``.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ab")).equals(GambleSet.generated(Space("ab"), closed=[[1, 0], [0, 1]])).status
        'holds'
        """
        rules = self._inclusions(other, "equality")
        return self._judged({"kind": "axioms.equals"}, {"other": other}, rules, "equality")

    def _inclusions(self, other: GambleSet, name: str) -> list[Rule]:
        return [
            Rule(name, (self._of(other),), self.pieces, "{f} is in the second set, and not in the first"),
            Rule(name, (self.pieces,), other.pieces, "{f} is in the first set, and not in the second"),
        ]

    def _judged(self, problem: Json, others: dict[str, GambleSet], rules: list[Rule], what: str) -> Verdict:
        yes = f"no gambles break {what}"
        return axioms.judged(problem, {"set": self, **others}, rules, yes)

    def _subspace(self, given: GambleSet | Iterable[GambleLike]) -> GambleSet:
        if not isinstance(given, GambleSet):
            span = [self.space.gamble(gamble) for gamble in given] or [self.space.everything * 0]
            return GambleSet.generated(self.space, closed=[*span, *(-gamble for gamble in span)])
        pieces = self._of(given)
        if len(pieces) != 1 or not all(map(_is_hyperplane, pieces[0])):
            raise InputError("give a linear subspace by equalities with 0, or as a list of gambles that span it")
        return given

    def _table(self) -> Table:
        conditions = (enumerate(piece or ["every gamble"]) for piece in self.pieces)
        rows = [["and" if place else "•", each] for piece in conditions for place, each in piece]
        title = f"Set of gambles f on {self.space.names()}" + (", the union of" if self.pieces else ", empty")
        return Table.abridged(title, (), rows, len(rows))


def _is_hyperplane(condition: Comparison | Generated) -> bool:
    return isinstance(condition, Comparison) and condition.relation == "=" and not condition.bound


def _shown(piece: Piece) -> str:
    return " and ".join(map(str, piece)) or "every gamble"
