"""Mixtures of credal sets, with fixed shares."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import prod

from exact.core.arguments import in_order
from exact.core.certificates import Json
from exact.core.interface import UncertaintyModel
from exact.core.parameters.formulas import ScalarLike, require
from exact.core.tables import label
from exact.errors import InputError, LimitError
from exact.models.credal.families import varying_proportion
from exact.models.credal.polytope import Polytope
from exact.models.credal.products import MAX_ENTRIES, Conditional, local_set, spanned
from exact.models.credal.sets import CredalSet, built
from exact.models.credal.shapes import Hull
from exact.numbers.rationals import Number, rational, shorten, text
from exact.numbers.vectors import Vector


def mixture(parts: Iterable[Conditional], shares: Iterable[ScalarLike]) -> CredalSet:
    """All measures ``shares[0] * p0 + shares[1] * p1 + ...``, where each ``p`` is a member of its own part.

    A part is a measure, or any model with a credal set. The shares sum to 1. The lower prevision of a gamble
    is the same mixture of the lower previsions of the parts.

    >>> from exact import CredalSet, Model, Space, mixture
    >>> coin = Space("ht")
    >>> biased = CredalSet(coin, [["1/2", "1/2"], ["3/4", "1/4"]])
    >>> mixed = mixture([biased, Model(coin)], ["4/5", "1/5"])
    >>> print(mixed.lower([1, 0]), mixed.upper([1, 0]))
    2/5 4/5
    """
    if any(isinstance(each, UncertaintyModel | str) or not isinstance(each, Iterable) for each in (parts, shares)):
        raise InputError("a mixture needs a list of models and a list of shares, as in mixture([K, L], ['1/4', '3/4'])")
    sets = tuple(map(local_set, in_order(parts, "the parts of a mixture")))
    weights = tuple(varying_proportion(share, "a share") for share in in_order(shares, "the shares"))
    if len(weights) != len(sets):
        raise InputError(f"a mixture needs one share for each part, but it has {len(weights)} for {len(sets)}")
    total = sum(weights, Fraction(0))
    require(total == 1, f"the shares sum to {shorten(label(total))}, not to 1")
    for each in sets:
        sets[0].space.require_same(each.space, "part of the mixture")
    return built(sets[0].space, _mixture, sets, weights)


def _mixture(sets: tuple[CredalSet, ...], weights: tuple[Number, ...]) -> Polytope:
    space, parts, shares = sets[0].space, [each.polytope for each in sets], list(map(rational, weights))
    found, proofs = spanned(parts)
    if space.size * prod(map(len, found)) > MAX_ENTRIES:
        raise LimitError(f"in a mixture, the outcomes times the vertices of each part may be at most {MAX_ENTRIES:,}")
    sums = [Vector.constant(0, space.size)]
    for share, points in zip(shares, found):
        sums = [before.plus(share, point) for before in sums for point in points]

    def write() -> Json:
        return {"type": "mixture", "parts": [part.statement for part in parts], "shares": list(map(text, shares))}

    ruled_out = frozenset.intersection(*(part.ruled_out for share, part in zip(shares, parts) if share))
    return Polytope(space, Hull(sums), write, lambda: {"parts": proofs()}, ruled_out=ruled_out)
