"""A set of gambles as a finite union of cones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from exact.core.answers import Evidence, Verdict
from exact.core.arguments import in_order
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.labelled import in_rows
from exact.core.parameters.formulas import may_be_nonzero, require, statement
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import now_or_later
from exact.core.spaces import EventLike, GambleLike, MeasureLike, Outcome, Space, require_space
from exact.core.tables import Table, Tabular
from exact.errors import InputError, LimitError
from exact.models.desirability.assessments import ResolvedAssessment
from exact.models.desirability.frames import Frame
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.models.desirability.sets import axioms, updating
from exact.models.desirability.sets.definitions import Definition, PieceUnion, certificate, with_operands
from exact.models.desirability.sets.pieces import (
    Comparison,
    Generated,
    Piece,
    intersection,
    membership_json,
    place_of,
    require_few,
)
from exact.models.desirability.sets.rules import Rule

if TYPE_CHECKING:
    from exact.models.desirability.sets.unknown import UnknownGamble

MAX_SET_OUTCOMES = 1000


@dataclass(frozen=True, eq=False, repr=False)
class GambleSet(PieceUnion, Tabular):
    """A set of gambles as written, not extended: a finite union of pieces, by inequalities or generators.

    Compare values of ``GambleSet.unknown(space)`` to make one, and combine with ``&`` and ``union``.
    ``R + S`` has all sums of members, ``-R`` their negatives, and ``~R`` all other gambles.
    A refuted axiom has the attributes ``axiom``, ``gambles`` and ``result``.
    ``GambleSet(space)`` is the empty set. ``written`` and ``definition`` are for the methods that build others.
    A parameter may stand for any number in a set, and a question about it then gives a ``Statement``.

    >>> from exact import GambleSet, Space
    >>> f = GambleSet.unknown(Space("ab"))
    >>> total = f["a"] + f["b"]
    >>> bool((total > 0).union((total == 0) & (f["a"] > 0)).is_coherent()), [0, 0] in GambleSet(Space("ab"))
    (True, False)
    >>> (total >= 0).is_coherent()
    refuted: D1 fails: [0, 0] is the zero gamble, and is in the set
    """

    def __post_init__(self) -> None:
        if self.space.size > MAX_SET_OUTCOMES:
            raise LimitError(f"a set of gambles may be about at most {MAX_SET_OUTCOMES:,} outcomes")
        require_few(len(self.written if varies(self) else self.pieces))

    @staticmethod
    def unknown(space: Space) -> UnknownGamble:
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
        if varies(model):
            require(
                statement(model.avoids_nonpositivity()), "a model must be consistent to have a set of desirable gambles"
            )
        else:
            require_consistent(model.subject)
        space, event, bets = model.space, model.subject.frame.observed, model.subject.assessments
        closed = [each.gamble for each in bets if each.kind == "desirable"] + [space.event([x]) for x in space]
        opened = (
            GambleSet.generated(space, open=_payoff_and_margin(each)) for each in bets if each.kind != "desirable"
        )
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
        layers = [space.gamble([measure[x] for x in space]) for measure in map(space.measure, listed)]
        ties = tuple(Comparison(layer, "=") for layer in layers)
        return GambleSet(space, tuple((*ties[:k], Comparison(layer, ">")) for k, layer in enumerate(layers)))

    def union(self, *others: GambleSet) -> GambleSet:
        """The gambles in this set or in any of the others."""
        operands = [self, *map(self._alike, others)]
        if any(each.definition for each in operands):
            return self._defined("union", *operands)
        return GambleSet(self.space, tuple(piece for each in operands for piece in each.written))

    def __and__(self, other: GambleSet) -> GambleSet:
        if self._alike(other).definition or self.definition:
            return self._defined("intersection", self, other)
        return GambleSet(self.space, intersection(self.written, other.written))

    def _defined(self, operation: str, *operands: GambleSet) -> GambleSet:
        return GambleSet(self.space, (), Definition(operation, operands))

    def __add__(self, other: GambleSet) -> GambleSet:
        return self._defined("sum", self, self._alike(other))

    def __neg__(self) -> GambleSet:
        return self.preimage(lambda f: -f)

    def __invert__(self) -> GambleSet:
        return self._defined("complement", self)

    def __sub__(self, other: object) -> NoReturn:
        raise InputError("R - S could mean two things. Write R + -S for differences, or R & ~S to leave members out")

    def conical_hull(self) -> GambleSet:
        """The combinations of one or more members, with positive coefficients.

        >>> from exact import GambleSet, Space
        >>> [3, -1] in GambleSet.of(Space("ab"), [[1, -1], [1, 0]]).conical_hull()
        True
        """
        return self._defined("conical_hull", self)

    def weakly_desirable_gambles(self) -> GambleSet:
        """The gambles whose sum with each member is a member.

        >>> from exact import GambleSet, Space
        >>> [0, 0] in GambleSet.positive(Space("ab")).weakly_desirable_gambles()
        True
        """
        return ~(~self + -self)

    def image(self, function: Callable[[UnknownGamble], object]) -> GambleSet:
        """The values of an affine ``function``, such as ``muhy``, on the members. It is called with an unknown gamble.

        >>> from exact import GambleSet, Space
        >>> [2, -2] in GambleSet.of(Space("ab"), [[1, -1]]).image(lambda f: 2 * f)
        True
        """
        result = self.unknown(self.space).through(function)
        return GambleSet(result.space, (), Definition("image", (self,), (*result.columns, result.offset)))

    def preimage(self, function: Callable[[UnknownGamble], object], space: Space | None = None) -> GambleSet:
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

    def _alike(self, other: object) -> GambleSet:
        if not isinstance(other, GambleSet):
            raise InputError(f"a set of gambles is needed here, not a {type(other).__name__}")
        self.space.require_same(other.space, "other set")
        return other

    def __contains__(self, gamble: GambleLike) -> bool:
        return bool(self.contains(gamble))

    def contains(self, gamble: GambleLike) -> Verdict:
        """Is the gamble in the set? ``gamble in gambles`` asks the same.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ab")).contains([0, 0]).status
        'refuted'
        """
        asked = self.space.gamble(gamble)
        return _asked(f"{asked} being in the set", partial(self._contains, asked), [self], asked)

    def _contains(self, asked: Gamble) -> Verdict:
        place = place_of(self.pieces, asked)

        def certify() -> Certificate:
            problem = {"kind": "axioms.contains", "gamble": asked.to_json()}
            proof = {} if place is None else membership_json(self.pieces, asked)
            return certificate(problem, {"set": self}, place is not None, proof)

        def reason() -> str:
            where = "no piece of the set" if place is None else f"piece {place + 1}, {_shown(self.pieces[place])}"
            return f"{asked} is in {where}"

        return Verdict(place is not None, Evidence(certify, reason))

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
        chosen = list(map(axioms.axiom_name, names))
        others = {} if relative_to is None else {"subspace": self._subspace(relative_to)}

        def rules() -> Iterator[Rule]:
            subspace = others["subspace"].pieces if others else axioms.EVERYTHING
            if others:
                yield Rule("inclusion in the subspace", (self.pieces,), subspace, "{f} is outside it")
            for name in chosen:
                yield from axioms.axiom(name, self.space, self.pieces, subspace)

        return self._judged({"kind": "axioms.satisfies", "axioms": chosen}, others, rules, ", ".join(chosen))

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

        def rules() -> Iterator[Rule]:
            for name in axioms.COHERENCE:
                yield from axioms.axiom(name, self.space, self.pieces, axioms.EVERYTHING)
            yield from axioms.swaps(self.space, self.pieces, "exchangeability")

        return self._judged({"kind": "axioms.exchangeable"}, {}, rules, "D1 to D4 and exchangeability")

    def is_permutable(self) -> Verdict:
        """Does the set hold every permutation of each of its gambles?

        A no has the witnesses of ``satisfies``.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ht") ** 2).is_permutable().status
        'holds'
        """
        name = "permutability"
        return self._judged(
            {"kind": "axioms.permutable"}, {}, lambda: axioms.swaps(self.space, self.pieces, name), name
        )

    def is_weakly_desirable(self, gamble: GambleLike) -> Verdict:
        """Is the sum of the gamble and each member of the set a member too?

        A no has the witnesses of ``satisfies``.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ab")).is_weakly_desirable([0, 0]).status
        'holds'
        """
        asked, name = self.space.gamble(gamble), "weak desirability"
        failure = "{f} is in the set, and its sum {result} with {g} is not"

        def rules() -> Iterator[Rule]:
            yield Rule(name, (self.pieces, axioms.singleton(asked)), self.pieces, failure, lambda w: [w, w])

        return self._judged({"kind": "axioms.weakly_desirable", "gamble": asked.to_json()}, {}, rules, name, asked)

    def includes(self, other: GambleSet) -> Verdict:
        """Is every gamble of the ``other`` set in this one? A no has one that is not, as its ``result``.

        >>> from exact import GambleSet, Space
        >>> print(GambleSet.positive(Space("ab")).includes(GambleSet.of(Space("ab"), [[1, 0], [1, -1]])).result)
        [1, -1]
        """
        rules = partial(self._inclusions, self._alike(other), "inclusion")
        return self._judged({"kind": "axioms.includes"}, {"other": other}, rules, "inclusion")

    def equals(self, other: GambleSet) -> Verdict:
        """Does the ``other`` set hold the same gambles? ``==`` compares only the pieces as written.

        A no has the witnesses of ``satisfies``.

        >>> from exact import GambleSet, Space
        >>> GambleSet.positive(Space("ab")).equals(GambleSet.generated(Space("ab"), closed=[[1, 0], [0, 1]])).status
        'holds'
        """
        rules = partial(self._inclusions, self._alike(other), "equality")
        return self._judged({"kind": "axioms.equals"}, {"other": other}, rules, "equality")

    def _inclusions(self, other: GambleSet, name: str) -> Iterator[Rule]:
        yield Rule(name, (other.pieces,), self.pieces, "{f} is in the second set, and not in the first")
        if name == "equality":
            yield Rule(name, (self.pieces,), other.pieces, "{f} is in the first set, and not in the second")

    def _judged(
        self, problem: Json, others: dict[str, GambleSet], rules: Callable[[], Iterable[Rule]], what: str, *of: Gamble
    ) -> Verdict:
        sets, yes = {"set": self, **others}, f"no gambles break {what}"
        return _asked(what, lambda: axioms.judged(problem, sets, list(rules()), yes), list(sets.values()), *of)

    def _subspace(self, given: GambleSet | Iterable[GambleLike]) -> GambleSet:
        if not isinstance(given, GambleSet):
            span = [self.space.gamble(gamble) for gamble in given] or [self.space.everything * 0]
            return GambleSet.generated(self.space, closed=[*span, *(-gamble for gamble in span)])
        self._alike(given)
        pieces = given.written if varies(given) else given.pieces
        if len(pieces) != 1 or not all(map(_is_hyperplane, pieces[0])):
            raise InputError("give a linear subspace by equalities with 0, or as a list of gambles that span it")
        return given

    def _table(self) -> Table:
        title = f"Set of gambles f on {self.space.names()}"
        if varies(self) and self.definition:
            return Table(f"{title}, whose pieces depend on parameters")
        pieces = self.written if varies(self) else self.pieces
        conditions = (enumerate(piece or ["every gamble"]) for piece in pieces)
        rows = [["and" if place else "•", each] for piece in conditions for place, each in piece]
        title += ", the union of" if pieces else ", empty"
        return Table.abridged(title, (), rows, len(rows))


def _asked(words: str, ask: Callable[[], Verdict], sets: list[GambleSet], *gambles: Gamble) -> Verdict:
    """The verdict on some sets, or a statement if parameters occur."""

    def answer() -> Verdict:
        for each in with_operands(sets) if varies(sets) else ():
            require_few(len(each.pieces))  # in this order, a long chain of operations needs no deep recursion
        return ask()

    return now_or_later(words, answer, sets, gambles)


def _payoff_and_margin(bound: ResolvedAssessment) -> tuple[Gamble, Gamble]:
    margin = bound.gamble.space.everything if bound.given is None else bound.given
    return (bound.gamble - bound.bound) * margin * (-1 if bound.kind == "upper" else 1), margin


def _is_hyperplane(condition: Comparison | Generated) -> bool:
    return isinstance(condition, Comparison) and condition.relation == "=" and not may_be_nonzero(condition.bound)


def _shown(piece: Piece) -> str:
    return " and ".join(map(str, piece)) or "every gamble"
