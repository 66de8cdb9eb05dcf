"""Which families of intervals can be estimated: Cattaneo, On the estimability of interval probabilities."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import pairwise

from exact.core.answers import Ends, Evidence, Later, Verdict
from exact.core.arguments import proportion
from exact.core.certificates import Certificate, Json
from exact.errors import InputError
from exact.models.processes.indistinguishable import Overlap, Touch
from exact.models.processes.intervals import IntervalEstimator, family_json, read_family, sorting_key
from exact.numbers.rationals import Number, text


def estimable(intervals: Iterable[Iterable[Number]] | None = None, *, length: Number | None = None) -> Verdict:
    """Can it be learned which interval is ``[liminf p_n, limsup p_n]``, from independent outcomes with chances in it?

    Give a finite family of pairs, or the ``length`` of the family of all intervals that long. The answer is yes
    exactly when the intervals other than ``[0, 0]`` and ``[1, 1]`` are pairwise disjoint. A yes for a finite
    family has an ``estimator``. A no has a ``pair`` that meets, and its ``obstacle``: an ``Overlap`` or a ``Touch``.

    >>> from exact import estimable
    >>> print(bool(estimable([(0, 0), (0, "1/4"), ("1/2", 1)])), bool(estimable(length="1/2")))
    True False
    """
    if (intervals is None) == (length is None):
        raise InputError("give either a list of intervals or length=, and not both")
    if length is not None:
        return _of_length(proportion(length, "the length"))
    family = read_family(intervals)
    keys = list(map(sorting_key, family))
    order = sorted((i for i, (low, high) in enumerate(family) if high and low != 1), key=keys.__getitem__)

    def certificate(answer: bool, proof: Json) -> Certificate:
        return Certificate({"kind": "estimation.estimable", "intervals": family_json(family)}, answer, proof)

    for i, j in pairwise(order):
        if family[i][1] >= family[j][0] and family[i] != family[j]:
            return _refuted(family[i], family[j], partial(certificate, False, {"pair": [i, j]}))
    reason = "apart from [0, 0] and [1, 1], the intervals are pairwise disjoint"
    estimator = Later(lambda: IntervalEstimator(family))
    return Verdict(True, Evidence(lambda: certificate(True, {"order": order}), reason, estimator=estimator))


def _refuted(first: Ends, second: Ends, certify: Callable[[], Certificate]) -> Verdict:
    """For two intervals that meet, in ascending order."""
    found = Touch(first, second) if first[1] == second[0] else Overlap(first, second)
    return Verdict(False, Evidence(certify, lambda: str(found), pair=(first, second), obstacle=found))


def _of_length(length: Fraction) -> Verdict:
    holds = length in (0, 1)
    certificate = Certificate({"kind": "estimation.one_length", "length": text(length)}, holds, {})
    if holds:
        reason = "the only such interval is [0, 1]" if length else "the relative frequency estimates a single chance"
        return Verdict(True, Evidence(lambda: certificate, reason))
    start = min(length, 1 - length) / 2
    return _refuted((Fraction(0), length), (start, start + length), lambda: certificate)
