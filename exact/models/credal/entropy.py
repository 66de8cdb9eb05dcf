"""The least and the greatest Shannon entropy over a credal set, in natural logarithms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cmp_to_key, partial, reduce
from itertools import pairwise
from typing import NamedTuple

from exact.core import closed_forms
from exact.core.answers import Bounds, Ends, Evidence
from exact.core.certificates import Certificate, Json
from exact.core.interface import AnyModel, Query, Side, require_model
from exact.core.parameters.holders import varies
from exact.core.spaces import EventLike
from exact.core.tables import Table
from exact.errors import LimitError, ParameterError
from exact.models.credal.beliefs import Beliefs, updated
from exact.models.credal.shapes import Minimum, Separation, Shape
from exact.models.credal.vertices import spanning_points, weights_of
from exact.models.desirability.frames import MappedFrame
from exact.numbers import logarithms
from exact.numbers.enclosures import ball, enclose
from exact.numbers.rationals import Number, text, with_decimal
from exact.numbers.vectors import Sparse, Vector, sparse_json

WIDTH = Fraction(1, 10**9)
ROUNDS = 2000
MAX_OUTCOMES = 5000  # of an upper entropy, which asks about as many events
_PLACES = 15


class Entropy(Bounds):
    """Bounds on an entropy, with the ``measure`` that attains it or comes within them."""

    closed_form: closed_forms.Closed | None
    """The exact number, as a sum of logarithms, if it is known to be the entropy of ``measure``."""

    def _table(self) -> Table:
        if self.closed_form is None:
            return super()._table()
        if isinstance(self.closed_form, Fraction):
            return Table(with_decimal(self.closed_form))
        return Table(closed_forms.with_digits(self.closed_form))


def _terms(masses: Iterable[Fraction]) -> logarithms.Logarithms:
    """The entropy, with one term for each distinct mass."""
    return [(count * mass, 1 / mass) for mass, count in sorted(Counter(masses).items()) if 0 < mass < 1]


def _enclosed(masses: Vector, width: Fraction) -> Ends:
    terms, places = _terms(masses), _PLACES
    while 0 < width * 10**places < 10:
        places += 5
    return enclose(partial(logarithms.as_ball, terms), places) if terms else (Fraction(0), Fraction(0))


def _closed_form(masses: Vector) -> closed_forms.Closed | None:
    with suppress(LimitError):  # it has too many parts
        terms = (closed_forms.times(factor, closed_forms.log(x)) for factor, x in _terms(masses))
        return reduce(closed_forms.plus, terms, closed_forms.closed(0))
    return None


class _EntropyQuery:
    """An entropy that is asked for, with its arguments checked."""

    def __init__(self, model: AnyModel, query: Query) -> None:
        self.side: Side = query.side
        if varies(require_model(model, "an entropy")):
            raise ParameterError(
                "an entropy is made of logarithms, so it is no rational function of a parameter. Give numbers"
            )
        self.beliefs = Beliefs(updated(model, query.given, query.rule))
        self.shape, self.width = self.beliefs.shape, WIDTH if query.width is None else query.width
        if self.beliefs.subject and isinstance(self.beliefs.subject.frame, MappedFrame):
            why = "it could be that of the outcomes, or of their counts or orbits. Ask its credal set for the second"
            model._refuse(f"{query.side}_entropy", why)

    def answer(self, weights: Sparse, proof: Callable[[], Json], why: str, most: Fraction | None = None) -> Entropy:
        """The entropy of a member, or else a number between that and ``most``."""
        measure = self.beliefs.polytope.measure(weights)
        low, high = _enclosed(measure.vector, self.width)
        high = high if most is None else most
        closed = _closed_form(measure.vector) if most is None else None

        def certify() -> Certificate:
            answer: Json = {"lower": text(low), "upper": text(high)}
            if most is None:
                answer["entropy_of"] = measure.to_json()
            parts = {"weights": sparse_json(weights), **proof()}
            return self.beliefs.certificate(f"credal.{self.side}_entropy", {}, answer, parts)

        def reason() -> str:
            return f"{'attained' if most is None else 'approached'} by the measure {measure}"

        evidence = Evidence(certify, reason, lambda: f"It is {reason()}. {why}", measure=measure, closed_form=closed)
        return Entropy(low, high, evidence, reached=closed is not None or high - low <= self.width)


def lower_entropy(
    beliefs: AnyModel, given: EventLike | None = None, *, rule: str = "natural", width: Number | None = None
) -> Entropy:
    """The least entropy ``-sum p(x) log p(x)`` of a member of the credal set, in natural logarithms.

    It is attained at a vertex, the witness ``measure``. The answer is ``Bounds`` at most ``width`` apart, with the
    exact number as ``closed_form``. ``given`` and ``rule`` are as for ``lower``.
    ``beliefs`` is any model with a credal set.

    >>> from exact import Model, P, Space, lower_entropy
    >>> lower_entropy(Model(Space("ht"), [P([1, 0]).between("1/4", "2/3")]))
    1/4*log(4) + 3/4*log(4/3) ≈ 0.562335
    """
    question = _EntropyQuery(beliefs, Query.read("lower", given, rule, width, None))
    points, proof = spanning_points(question.shape)

    def compare(one: Vector, other: Vector) -> int:
        return logarithms.sign(_terms(one) + [(-factor, x) for factor, x in _terms(other)])

    distinct = {(tuple(sorted(point.numerators)), point.denominator): point for point in reversed(points)}
    least = min(distinct.values(), key=cmp_to_key(compare))
    why = "Entropy is concave, so it is least at a vertex, and no other vertex has less."
    return question.answer(weights_of(question.shape, least), proof, why)


class _MaximumEntropyMember(NamedTuple):
    """A member, with the proof for each of its levels that no member gives more mass to the outcomes up to it."""

    weights: Sparse
    levels: list[Minimum]

    def proof(self) -> Json:
        return {"levels": [sparse_json(level.stakes) for level in self.levels]}


def _most_even(shape: Shape, order: Sequence[int]) -> _MaximumEntropyMember | None:
    """The member whose masses rise in this order and are as even as the upper probabilities allow, if there is one.

    Its running totals are the greatest convex function below the upper probabilities of the first outcomes.
    A 2-monotone model has such a member for some order.
    """
    firsts = [-Vector.indicator(sorted(order[:count]), shape.size) for count in range(shape.size + 1)]
    values, proof = shape.minima(firsts)

    def slope(start: int, stop: int) -> Fraction:
        return (values[start] - values[stop]) / (stop - start)

    corners = [0]
    for count in range(1, shape.size + 1):
        while len(corners) > 1 and slope(corners[-2], corners[-1]) >= slope(corners[-1], count):
            corners.pop()
        corners.append(count)
    masses = {outcome: slope(start, stop) for start, stop in pairwise(corners) for outcome in order[start:stop]}
    weights = shape.locate(Vector.from_sparse(masses, shape.size))
    return None if isinstance(weights, Separation) else _MaximumEntropyMember(weights, list(map(proof, corners[1:-1])))


def _gibbs_bound(gamble: Vector, upper: Fraction) -> Fraction:
    """No entropy is above ``upper(g) + log sum exp(-g)``."""
    return enclose(lambda: ball(upper) + sum((ball(-x).exp() for x in gamble), ball(0)).log(), _PLACES)[1]


def upper_entropy(
    beliefs: AnyModel,
    given: EventLike | None = None,
    *,
    rule: str = "natural",
    width: Number | None = None,
    budget: int | None = None,
) -> Entropy:
    """The greatest entropy ``-sum p(x) log p(x)`` of a member of the credal set, in natural logarithms.

    The answer is ``Bounds`` at most ``width`` apart, or undecided ones after ``budget`` linear programs.
    Where one member is more even than all others, as in every 2-monotone model, ``closed_form`` is the exact number.
    The witness ``measure`` attains it, or the lower bound. ``given`` and ``rule`` are as for ``lower``.
    ``beliefs`` is any model with a credal set.

    >>> from exact import Model, P, Space, upper_entropy
    >>> upper_entropy(Model(Space("abc"), [P([1, 0, 0]) >= "1/2"]))
    1/2*log(4) + 1/2*log(2) ≈ 1.03972
    >>> low, high = upper_entropy(Model(Space("abc"), [P([0, 1, 2]) >= "3/2"]))
    >>> low > "0.90123", high < "0.90124"
    (True, True)
    """
    from exact.models.credal.ascent import EntropyAscent

    query = Query.read("upper", given, rule, width, budget)
    question = _EntropyQuery(beliefs, query)
    if question.shape.size > MAX_OUTCOMES:
        raise LimitError(f"an upper entropy is found on at most {MAX_OUTCOMES:,} outcomes")
    ascent, rounds = EntropyAscent(question.shape), ROUNDS if query.budget is None else query.budget
    while True:
        is_last = ascent.rounds >= rounds or not ascent.advance()
        is_due = is_last or ascent.rounds.bit_count() == 1
        if is_due and (even := _most_even(question.shape, ascent.order())):
            why = "No member gives more mass to its least likely outcomes, at any level, so none is more even."
            return question.answer(even.weights, even.proof, why)
        if is_last:
            break
    gamble = ascent.surprisal()
    least, greatest = question.shape.minimum(-gamble)
    why = "No entropy is above upper(g) + log(sum(exp(-g))), where g is close to minus the logarithm of that measure."
    proof = {"gamble": gamble.to_json(), "greatest": greatest.to_json()}
    return question.answer(ascent.weights(), proof.copy, why, _gibbs_bound(gamble, -least))
