"""The lower prevision of a gamble on step ``n``, for every ``n`` at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice
from operator import mul
from typing import NamedTuple

from exact.core.answers import Answer, Evidence
from exact.core.certificates import Json
from exact.core.tables import Table, listed
from exact.core.terms import Apply, Role, Sort, Symbol, Term, number
from exact.limits import OutOfBudget
from exact.models.chains.settling import MAX_DIMENSION, Orbit, find_trap
from exact.models.processes.limits import horizon
from exact.models.processes.recursion import Transitions
from exact.numbers.algebraic import from_flint, to_flint
from exact.numbers.rationals import for_users, text
from exact.numbers.vectors import Vector
from exact.solver.echelon import first_dependence


class Geometric(NamedTuple):
    """The term ``factor * n^degree * ratio^(n - 1)``."""

    factor: Fraction
    degree: int
    ratio: Fraction

    def term(self, n: Term) -> Term:
        def power(base: Term, exponent: Term) -> Term:
            return Apply("^", [base, exponent], Sort.NUMBER)

        parts = [n if self.degree == 1 else power(n, number(self.degree))] if self.degree else []
        if self.ratio != 1:
            parts.append(power(number(self.ratio), Apply("-", [n, number(1)], Sort.NUMBER)))
        return Apply("*", parts if parts and self.factor == 1 else [number(self.factor), *parts], Sort.NUMBER)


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

    def __init__(self, values: Sequence[Fraction], factors: Sequence[Fraction], evidence: Evidence) -> None:
        self.values, self.factors, self.evidence = tuple(values), tuple(factors), evidence

    @property
    def start(self) -> int:
        """The first ``n`` that takes part in the recurrence."""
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

    @cached_property
    def closed_form(self) -> tuple[Geometric, ...] | None:
        """None if a root is irrational."""
        from flint import fmpq_poly

        polynomial = fmpq_poly([*(to_flint(-factor) for factor in self.factors), 1])
        roots = sorted(((from_flint(root), times) for root, times in polynomial.roots()), reverse=True)
        shapes = [(degree, root) for root, times in roots for degree in range(times)]
        if len(shapes) < len(self.factors):
            return None
        steps = range(self.start, len(self.values) + 1)
        columns = [Vector.of([n**degree * root ** (n - 1) for n in steps]) for degree, root in shapes]
        factors = first_dependence([*columns, Vector.of(self.values[self.start - 1 :])]) if steps else []
        assert factors is not None
        return tuple(Geometric(factor, *shape) for factor, shape in zip(factors, shapes) if factor)

    def _table(self) -> Table:
        early = self.values if self.closed_form is None else self.values[: self.start - 1]
        first = listed((f"u({n}) = {text(value)}" for n, value in enumerate(early, 1)), len(early))
        if self.closed_form is None:
            back = enumerate(reversed(self.factors), 1)
            rule = "u(n) = " + " + ".join(f"({text(factor)})*u(n - {steps})" for steps, factor in back if factor)
        else:
            n = Symbol("n", Sort.NUMBER, Role.PARAMETER)
            rule = repr(Apply("+", [part.term(n) for part in self.closed_form] or [number(0)], Sort.NUMBER))
        return Table(f"{first}, and then {rule}" if early else rule)


class FoundRecurrence(NamedTuple):
    values: list[Fraction]
    factors: list[Fraction]
    proof: Json


def recurrence(transitions: Transitions, gamble: Vector, budget: int) -> FoundRecurrence | None:
    """None if no trap is found.

    From the start of a trap, every ``steps``-th value obeys one recurrence, whose order is the number of its
    corners. So does what is left of the values by any other recurrence, which is 0 for ever if it is so that often.
    """
    orbit = Orbit(transitions, gamble, budget)
    with suppress(OutOfBudget):
        trap = find_trap(orbit, with_first=True)
        if trap is None:
            return None
        needed = trap.steps * (len(trap.points) + 1)
        for most in (4, 16, MAX_DIMENSION):
            values = [orbit.at_start(orbit[steps]) for steps in range(trap.start + needed + most)]
            factors = first_dependence([Vector.of(values[trap.start + later :][:needed]) for later in range(most + 1)])
            if factors is not None:
                while factors and not factors[0]:
                    del factors[0]
                misses = (
                    place
                    for place in reversed(range(len(factors), len(values)))
                    if values[place] != sum(map(mul, factors, values[place - len(factors) : place]))
                )
                return FoundRecurrence(values[: next(misses, len(factors) - 1) + 1], factors, {"trap": trap.to_json()})
    return None
