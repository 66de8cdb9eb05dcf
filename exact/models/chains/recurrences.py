"""The lower prevision of a gamble on step ``n``, for every ``n`` at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from operator import mul
from typing import NamedTuple

from exact.core.answers import Answer, Evidence
from exact.core.certificates import Json
from exact.core.parameters.formulas import formula_of
from exact.core.parameters.point_values import Compound
from exact.core.tables import Table, label, listed
from exact.core.terms import Apply, Role, Sort, Symbol, Term, number
from exact.errors import InputError
from exact.limits import OutOfBudget
from exact.models.chains.settling import MAX_DIMENSION, Orbit, TrappingRegion, find_cone, find_trap
from exact.models.processes.limits import horizon
from exact.numbers.rational_functions import current_point, roots_in_field, unrecorded
from exact.numbers.rationals import for_users, rational
from exact.numbers.rings import stand_in
from exact.numbers.vectors import Vector, is_negligible
from exact.solver.echelon import first_dependence


class Geometric(NamedTuple):
    """The term ``factor * n^degree * ratio^(n - 1)``."""

    factor: Fraction
    degree: int
    ratio: Fraction

    def term(self, n: Term, write: Callable[[Fraction], Term] = lambda x: formula_of(x).term) -> Term:
        def power(base: Term, exponent: Term) -> Term:
            return Apply("^", [base, exponent], Sort.NUMBER)

        parts = [n if self.degree == 1 else power(n, number(self.degree))] if self.degree else []
        if self.ratio != 1:
            parts.append(power(write(self.ratio), Apply("-", [n, number(1)], Sort.NUMBER)))
        return Apply("*", parts if parts and self.factor == 1 else [write(self.factor), *parts], Sort.NUMBER)


@dataclass(frozen=True, repr=False)
class RecurrenceForm(Compound):
    """A ``Recurrence`` without its proof. Its numbers may be rational functions of parameters."""

    values: tuple[Fraction, ...]
    factors: tuple[Fraction, ...]
    closed_form: tuple[Geometric, ...] | None

    @staticmethod
    def of(values: Sequence[Fraction], factors: Sequence[Fraction]) -> RecurrenceForm:
        return RecurrenceForm(tuple(values), tuple(factors), _closed_form(values, factors))

    @property
    def start(self) -> int:
        return len(self.values) - len(self.factors) + 1

    def __iter__(self) -> Iterator[Fraction]:
        yield from self.values
        recent = self.values[self.start - 1 :]
        while True:
            following = sum(map(mul, self.factors, recent), Fraction(0))
            recent = (*recent[1:], following)
            yield following

    def __call__(self, n: int) -> Fraction:
        return for_users(next(islice(self, horizon(n, "the step") - 1, None)))

    def substituted(self, value_of: Callable[[Fraction], Fraction]) -> RecurrenceForm:
        closed = self.closed_form and tuple(Geometric(value_of(x), k, value_of(r)) for x, k, r in self.closed_form)
        return RecurrenceForm(tuple(map(value_of, self.values)), tuple(map(value_of, self.factors)), closed)

    def to_json(self) -> Json:
        stated: Json = {"values": list(map(_code, self.values)), "factors": list(map(_code, self.factors))}
        if self.closed_form is not None:
            stated["closed"] = [[_code(weight), degree, _code(root)] for weight, degree, root in self.closed_form]
        return stated

    def __repr__(self) -> str:
        early = self.values if self.closed_form is None else self.values[: self.start - 1]
        first = listed((f"u({n}) = {label(value)}" for n, value in enumerate(early, 1)), len(early))
        if self.closed_form is None:
            back = enumerate(reversed(self.factors), 1)
            rule = "u(n) = " + " + ".join(f"({label(factor)})*u(n - {steps})" for steps, factor in back if factor)
        else:
            n = Symbol("n", Sort.NUMBER, Role.PARAMETER)
            rule = repr(Apply("+", [part.term(n, _as_text) for part in self.closed_form] or [number(0)], Sort.NUMBER))
        return f"{first}, and then {rule}" if early else rule


def _code(value: Fraction) -> str:
    return str(formula_of(value).code)


def _as_text(value: Fraction) -> Term:
    """A number, or a rational function as it prints itself."""
    if isinstance(value, Fraction):
        return number(value)
    return Symbol(str(value) if str(value).isidentifier() else f"({value})", Sort.NUMBER, Role.BOUND)


def _closed_form(values: Sequence[Fraction], factors: Sequence[Fraction]) -> tuple[Geometric, ...] | None:
    """None if a root is irrational, or no rational function."""
    point = current_point()
    roots = roots_in_field([*(-factor for factor in factors), Fraction(1)], point.names if point else ())
    if len(roots) < len(factors):
        return None
    roots.sort(key=lambda root: (0, -root) if isinstance(root, Fraction) else (1, root.key))
    shapes = [(roots[:place].count(root), roots[roots.index(root)]) for place, root in enumerate(roots)]
    steps = range(len(values) - len(factors) + 1, len(values) + 1)
    columns = [Vector.of([n**degree * root ** (n - 1) for n in steps]) for degree, root in shapes]
    weights = first_dependence([*columns, Vector.of(values[steps.start - 1 :])]) if steps else []
    assert weights is not None
    return tuple(Geometric(weight, k, stand_in(root)) for weight, (k, root) in zip(weights, shapes) if weight)


class Recurrence(Answer):
    """Numbers ``u(1), u(2), ...``: first the ``values``, and then each a fixed combination of those just before it.

    The ``factors`` of that combination start with the earliest. Call it with ``n`` for ``u(n)``. If the roots of the
    recurrence are rational, ``closed_form`` is a sum of geometric terms that gives ``u(n)`` from ``n = start`` on.

    >>> from exact import Space, markov_chain
    >>> sky = Space("ab")
    >>> rows = {"a": {"a": ("1/2", "3/4"), "b": ("1/4", "1/2")}, "b": {"a": ("1/4", "1/3"), "b": ("2/3", "3/4")}}
    >>> chance = markov_chain(sky.measure([1, 0]), rows).lower_by_step(sky.event(["a"]))
    >>> print(chance, "|", chance(2), *chance.factors)
    1/3 + 2/3*(1/4)^(n - 1) | 1/2 -1/4 5/4
    """

    def __init__(self, form: RecurrenceForm, evidence: Evidence) -> None:
        self._form, self.evidence = form, evidence
        self.values, self.factors, self.closed_form = form.values, form.factors, form.closed_form

    @property
    def start(self) -> int:
        """The first ``n`` that takes part in the recurrence."""
        return self._form.start

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self._form)

    def __call__(self, n: int) -> Fraction:
        return self._form(n)

    def __eq__(self, other: object) -> bool:
        """Whether the two agree at every step. Their difference obeys a recurrence that so many values fix."""
        if not isinstance(other, Recurrence):
            raise InputError("a recurrence is compared with another one. For a number, call it with a step")
        enough = len(self.values) + len(other.values)
        return list(islice(self, enough)) == list(islice(other, enough))

    def __hash__(self) -> int:
        return hash(self(1))

    def _table(self) -> Table:
        return Table(repr(self._form))


def recurrence(
    orbit: Orbit, sign: int, tried: Sequence[RecurrenceForm] = (), only: bool = False
) -> tuple[RecurrenceForm, TrappingRegion] | None:
    """That of the previsions times the sign, or None if no trap is found.

    With parameters it is the first of those ``tried`` that fits, or else a new one unless ``only`` those will do.
    """
    with suppress(OutOfBudget):
        trap = (current_point() and find_cone(orbit, with_first=True)) or find_trap(orbit, with_first=True)
        if trap is None:
            return None
        if fitting := next((form for form in tried if _fits(form, orbit, sign, trap)), None):
            return fitting, trap
        with unrecorded():
            form = None if only else _least_recurrence(orbit.again() if current_point() else orbit, sign, trap)
        if form is not None and (not current_point() or _fits(form, orbit, sign, trap)):
            return form, trap
    return None


def _least_recurrence(orbit: Orbit, sign: int, trap: TrappingRegion) -> RecurrenceForm | None:
    """From the start of a trap, every ``steps``-th value obeys one recurrence, whose order is the number of corners.

    So does what is left of the values by any other recurrence, which is 0 for ever if it is so that often.
    """
    needed = trap.steps * (len(trap.points) + 1)
    for most in (4, 16, MAX_DIMENSION):
        values = [sign * orbit.at_start(orbit[steps]) for steps in range(trap.start + needed + most)]
        factors = first_dependence([Vector.of(values[trap.start + later :][:needed]) for later in range(most + 1)])
        if factors is not None:
            while factors and not factors[0]:
                del factors[0]
            misses = (
                place
                for place in reversed(range(len(factors), len(values)))
                if values[place] != sum(map(mul, factors, values[place - len(factors) : place]))
            )
            return RecurrenceForm.of(values[: next(misses, len(factors) - 1) + 1], factors)
    return None


def _fits(form: RecurrenceForm, orbit: Orbit, sign: int, trap: TrappingRegion) -> bool:
    """Whether a form has a value at the current point, and gives the previsions there."""
    try:
        form = form.substituted(lambda value: rational(formula_of(value)))
    except InputError:
        return False
    count = max(len(form.values), trap.start + len(form.factors)) + trap.steps * (len(trap.points) + 1)
    errors = [value - sign * orbit.at_start(orbit[steps]) for steps, value in zip(range(count), form)]
    if form.closed_form is not None:
        closed = form.closed_form
        later = islice(enumerate(form, 1), form.start - 1, len(form.values) + sum(part.degree + 1 for part in closed))
        errors += [value - sum(x * n**degree * ratio ** (n - 1) for x, degree, ratio in closed) for n, value in later]
    return all(map(is_negligible, errors))
