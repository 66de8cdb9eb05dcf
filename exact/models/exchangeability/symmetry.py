"""The questions about the symmetry of a model that was stated without one."""

from __future__ import annotations

from collections.abc import Iterable

from exact.core.answers import Evidence, Verdict
from exact.core.arguments import require_one_of
from exact.core.gambles import Gamble
from exact.core.parameters.holders import varies
from exact.core.parameters.questions import now_or_later
from exact.core.spaces import ProductSpace
from exact.errors import InputError
from exact.models.desirability.frames import Frame
from exact.models.desirability.losses import require_consistent
from exact.models.desirability.model import Model
from exact.models.exchangeability.invariance import InvarianceTest
from exact.models.exchangeability.model import Exchangeable
from exact.models.exchangeability.orbits import Symmetry, read_generators
from exact.numbers.rationals import whole
from exact.numbers.vectors import Vector


def is_exchangeable(model: Model, among: Iterable[int] | None = None) -> Verdict:
    """Is ``f - permuted(f, p)`` weakly desirable, for every gamble and every permutation of the variables?

    The model is on ``space**n``. With ``among``, only the variables with those numbers are permuted. A no has
    the ``permutation``, the ``gamble``, and a desirable ``addend`` whose sum with the difference is not desirable.

    >>> from exact import Model, P, Space, is_exchangeable
    >>> pairs = Space("ht") ** 2
    >>> ht, th = pairs.event([("h", "t")]), pairs.event([("t", "h")])
    >>> verdict = is_exchangeable(Model(pairs, [P(ht) >= P(th)]))
    >>> print(verdict.status, verdict.permutation, verdict.gamble)
    refuted (2, 1) {(t, h)}
    """
    return _under_permutations(model, among, "strong")


def is_permutable(model: Model, among: Iterable[int] | None = None) -> Verdict:
    """Is each permutation of a desirable gamble desirable? A no has the ``permutation`` and the ``gamble``.

    An exchangeable model is permutable. So is the vacuous model, which is not exchangeable.
    ``among`` is as in ``is_exchangeable``.

    >>> from exact import Model, Space, is_exchangeable, is_permutable
    >>> vacuous = Model(Space("ht") ** 2)
    >>> bool(is_permutable(vacuous)), bool(is_exchangeable(vacuous))
    (True, False)
    """
    return _under_permutations(model, among, "weak")


def has_exchangeable_prevision(model: Model, among: Iterable[int] | None = None) -> Verdict:
    """Is the lower prevision of ``f - permuted(f, p)`` always 0? A no has the ``permutation`` and the ``gamble``.

    That defines exchangeability by almost-desirability. It is weaker, and an update can destroy it.
    ``among`` is as in ``is_exchangeable``.

    >>> from exact import Model, P, Space, has_exchangeable_prevision, is_exchangeable
    >>> pairs = Space("ht") ** 2
    >>> model = Model(pairs, [P(pairs.event([("h", "t")])) == P(pairs.event([("t", "h")]))])
    >>> bool(has_exchangeable_prevision(model)), bool(is_exchangeable(model))
    (True, False)
    """
    return _under_permutations(model, among, "prevision")


def is_invariant(model: Model, generators: Iterable[Symmetry], sense: str = "strong") -> Verdict:
    """Does the model have the symmetry of the group with these generators, given as for ``Invariant``?

    The ``"strong"`` sense is that of ``is_exchangeable``, the ``"weak"`` one that of ``is_permutable``, and
    ``"prevision"`` that of ``has_exchangeable_prevision``. A no has the ``permutation`` and the ``gamble``.

    >>> from exact import Model, P, Space, is_invariant
    >>> model = Model(Space("abc"), [P([1, 0, 0]) >= "1/4", P([0, 1, 0]) >= "1/4"])
    >>> [bool(is_invariant(model, [{"a": "b", "b": "a"}], sense)) for sense in ("weak", "strong")]
    [True, False]
    """
    require_one_of(("strong", "weak", "prevision"), sense, "the sense")
    space = _plain(model).space
    maps = read_generators(space, generators)

    def shown(number: int) -> dict[object, object]:
        return {space.outcome(x): space.outcome(image) for x, image in enumerate(maps[number]) if image != x}

    test = InvarianceTest(model, maps, {"generators": list(map(list, maps))}, shown, sense)
    return now_or_later("invariant", test.answer, model, maps, sense)


def _plain(model: Model) -> Model:
    if not isinstance(model, Model) or type(model.subject.frame) is not Frame:
        raise InputError("only a plain Model, which assumes no symmetry, can be tested for this one")
    return model


def _under_permutations(model: Model, among: Iterable[int] | None, sense: str) -> Verdict:
    if isinstance(model, Exchangeable) and model.subject.frame.observed is None and among is None:
        if varies(model):
            return model.avoids_nonpositivity()
        require_consistent(model.subject)
        reason = "it is consistent, and exchangeable by assumption"
        return Verdict(True, Evidence(lambda: model.avoids_nonpositivity().certificate, reason))
    space = _plain(model).space
    if not isinstance(space, ProductSpace):
        raise InputError(f"the model is on {space.names()}, but permutations need variables, as in space**n")
    everyone = range(1, len(space.factors) + 1)
    among = everyone if among is None else among
    listed = among if isinstance(among, Iterable) else ()
    numbers = sorted({whole(number, "the number of a variable", least=1) for number in listed})
    if not numbers or numbers[-1] not in everyone:
        raise InputError(f"name the variables to permute in a list, from 1 to {len(everyone)}")
    if len({space.factors[number - 1] for number in numbers}) > 1:
        raise InputError("only variables with the same outcomes can be permuted")
    cycles = [numbers[:2], numbers][: len(numbers) - 1]  # a swap and a rotation generate every permutation
    moves = [dict(zip(cycle, cycle[1:] + cycle[:1])) for cycle in cycles]
    orders = [tuple(move.get(number, number) for number in everyone) for move in moves]
    places = Gamble(space, Vector(range(len(space))))
    maps = [tuple(space.lift(places, *(number - 1 for number in order)).vector.numerators) for order in orders]
    test = InvarianceTest(model, maps, {"variables": numbers}, orders.__getitem__, sense)
    return now_or_later("permutable" if sense == "weak" else "exchangeable", test.answer, model, numbers, sense)
