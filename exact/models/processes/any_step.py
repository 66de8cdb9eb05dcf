"""Gambles about step ``n``, or about the first ``n`` steps, for a whole-number parameter ``n``."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any, NoReturn, Self, cast

from exact.core.gambles import Gamble
from exact.core.interface import Side, require_model
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, Scalar, formula, maximum, minimum, scalar
from exact.core.parameters.whole import SizedGamble, SizedQuestion
from exact.core.terms import Apply, Constant, Term, fold
from exact.core.variables.formulas import expression_of, rearranged
from exact.core.variables.gambles import VariableGamble
from exact.errors import InputError, UndecidedError
from exact.models.processes.imprecise import IIDEnvelope
from exact.models.processes.models import LocallyPrecise
from exact.numbers.relations import RELATIONS

_OTHER_SIDE = {"lower": "upper", "upper": "lower"}
_SHAPES = (
    "With a parameter in a step, a gamble may be about steps that lie a fixed distance apart, "
    "be a sum or a product of one gamble over a range of steps, or say that all, some or none of them are in an event"
)


def _undecided(what: str) -> NoReturn:
    raise UndecidedError(f"{what}. {_SHAPES}")


def constant_value(number: Scalar) -> Fraction | None:
    """The value of a sum of multiples of parameters in which they all cancel."""

    def combine(node: Term, parts: list[dict[Term | None, Fraction]]) -> dict[Term | None, Fraction]:
        if isinstance(node, Constant) and isinstance(node.value, int | Fraction):
            return {None: Fraction(node.value)}
        word = node.operator if isinstance(node, Apply) else ""
        varying = [part for part in parts if part.keys() - {None}]
        if word == "*" and len(varying) <= 1:
            factor = Fraction(prod(part[None] for part in parts if not part.keys() - {None}))
            return {key: factor * value for key, value in varying[0].items()} if varying else {None: factor}
        if word not in ("+", "-", "neg"):
            return {node: Fraction(1)}
        signs = {"+": [1] * len(parts), "-": [1, -1], "neg": [-1]}[word]
        keys = {key for part in parts for key in part}
        return {
            key: sum((way * part.get(key, Fraction(0)) for way, part in zip(signs, parts)), Fraction(0)) for key in keys
        }

    found = fold(formula(number).term, combine)
    return None if any(value for key, value in found.items() if key is not None) else found.get(None, Fraction(0))


def aligned(steps: Sequence[Formula | None]) -> tuple[Formula, list[int]]:
    """The earliest of some steps, and how far each comes after it."""
    first = next(step for step in steps if step is not None)
    gaps = [Fraction(0) if step is None else constant_value(step - first) for step in steps]
    whole = [int(gap) for gap in gaps if gap is not None and gap.denominator == 1]
    if len(whole) < len(gaps):
        _undecided("the distance between two steps is not a fixed whole number")
    return first + min(whole), [gap - min(whole) for gap in whole]


def _binary(combine: Callable[..., object], *, reflected: bool = False) -> Callable[[StepGamble, object], StepGamble]:
    return lambda self, other: self._combined(combine, *((other, self) if reflected else (self, other)))


class StepGamble(SizedGamble):
    """What both kinds share. The operators of gambles go through ``_combined``."""

    __array_ufunc__ = None

    def _combined(self, combine: Callable[..., Any], *operands: object) -> Self:
        raise NotImplementedError

    def compare(self, relation: str, other: object) -> StepGamble:
        """The event that it is ``== != < <= > >=`` a number or another gamble."""
        raise NotImplementedError

    def _question(self, model: object, side: str, shape: str, gamble: Gamble) -> SizedQuestion:
        if isinstance(model, LocallyPrecise) and isinstance(model.measures, Measure):
            model = IIDEnvelope([model.measures])
        return require_model(model, "a prevision")._at_any_step(cast("Side", side), shape, gamble)

    def __bool__(self) -> NoReturn:
        raise InputError("a gamble is neither true nor false")

    __add__, __radd__ = _binary(operator.add), _binary(operator.add, reflected=True)
    __sub__, __rsub__ = _binary(operator.sub), _binary(operator.sub, reflected=True)
    __mul__, __rmul__ = _binary(operator.mul), _binary(operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _binary(operator.truediv), _binary(operator.truediv, reflected=True)
    __pow__, __rpow__ = _binary(operator.pow), _binary(operator.pow, reflected=True)
    __and__, __or__, __xor__ = _binary(operator.and_), _binary(operator.or_), _binary(operator.xor)

    def __neg__(self) -> Self:
        return self._combined(operator.neg, self)

    def __abs__(self) -> Self:
        return self._combined(abs, self)

    def __invert__(self) -> Self:
        return self._combined(operator.invert, self)


@dataclass(frozen=True, eq=False, repr=False)
class ShiftedGamble(StepGamble):
    """A ``gamble`` on the first steps, about those from ``step`` on."""

    gamble: Gamble
    step: Formula

    @staticmethod
    def together(combine: Callable[..., Any], operands: Sequence[object]) -> ShiftedGamble:
        """An operation on gambles whose steps lie a fixed distance apart, and numbers."""
        if any(isinstance(each, Gamble | GambleOverSteps) for each in operands):
            _undecided("this combines a step that is a parameter with another kind of gamble")
        earliest, gaps = aligned([each.step if isinstance(each, ShiftedGamble) else None for each in operands])
        return ShiftedGamble(
            combine(*(x.later(gap) if isinstance(x, ShiftedGamble) else x for x, gap in zip(operands, gaps))), earliest
        )

    def later(self, steps: int) -> Gamble:
        """The gamble on the first steps, moved on by a fixed number."""
        if isinstance(self.gamble, VariableGamble):
            return self.gamble.shifted(steps)
        return rearranged(self.gamble, lambda pattern: expression_of(pattern).shifted(steps))

    def _combined(self, combine: Callable[..., Any], *operands: object) -> ShiftedGamble:
        return ShiftedGamble.together(combine, operands)

    def compare(self, relation: str, other: object) -> ShiftedGamble:
        return ShiftedGamble.together(lambda left, right: left.compare(relation, right), [self, other])

    def as_event(self) -> ShiftedGamble:
        self.gamble.as_event()
        return self

    def folded(self, word: str, index: Formula, first: Formula, last: Formula) -> GambleOverSteps:
        gap = constant_value(self.step - index)
        if not isinstance(self.gamble, VariableGamble):
            _undecided(f"the gamble in this {word} holds a parameter")
        if gap is None or self.gamble.length > 1 or (word == "product" and self.gamble.min() < 0):
            _undecided(
                f"this {word} is not of one {'nonnegative ' if word == 'product' else ''}gamble on each step in turn"
            )
        return GambleOverSteps(word, self.gamble, first + gap, last + gap)

    def prevision(self, model: object, side: str, given: object) -> Formula:
        if given is not None:
            raise UndecidedError("a conditional prevision is not decided for a step that is a parameter")
        return self._question(model, side, "moved", self.gamble)(self.step)

    def __repr__(self) -> str:
        return f"({self.gamble}) from step {self.step.text} on"


@dataclass(frozen=True, eq=False, repr=False)
class GambleOverSteps(StepGamble):
    """``constant + factor * total``, where the total is the ``word``, sum or product, of a gamble over some steps."""

    word: str
    gamble: Gamble
    first: Formula
    last: Formula
    constant: Scalar = Fraction(0)
    factor: Scalar = Fraction(1)

    def _combined(self, combine: Callable[..., Any], *operands: object) -> GambleOverSteps:
        if combine is operator.invert:
            return replace(self.as_event(), constant=1 - self.constant, factor=-self.factor)
        is_linear = combine in (operator.add, operator.sub, operator.mul, operator.neg)
        others = [each for each in operands if each is not self]
        if not (is_linear or (combine is operator.truediv and operands[0] is self)) or len(others) < len(operands) - 1:
            _undecided(f"this is no multiple of a {self.word} over steps, plus a number")
        if any(isinstance(each, Gamble | StepGamble) for each in others):
            _undecided(f"this combines a {self.word} over steps with another gamble")
        if combine is operator.truediv and constant_value(scalar(operands[1])) == 0:
            raise InputError("division by zero")
        constant = combine(*(self.constant if each is self else scalar(each) for each in operands))
        scales = combine not in (operator.add, operator.sub)  # a number that is added leaves the factor as it is
        number = scalar(others[0]) if scales and others else Fraction(0)
        factor = combine(*(self.factor if each is self else number for each in operands))
        return replace(self, constant=constant, factor=factor)

    @property
    def _numbers(self) -> tuple[object, object]:
        return constant_value(self.constant), constant_value(self.factor)

    def _is_of_an_event(self) -> bool:
        return set(self.gamble.vector) <= {0, 1}

    def as_event(self) -> GambleOverSteps:
        if self.word != "product" or not self._is_of_an_event() or self._numbers not in ((0, 1), (1, -1)):
            raise InputError("an event is needed here, but this gamble has other values than 0 and 1")
        return self

    def compare(self, relation: str, other: object) -> GambleOverSteps:
        """A count may be told apart from its least or its greatest value."""
        is_count = self.word == "sum" and self._is_of_an_event()
        if not is_count or isinstance(other, Gamble | StepGamble) or constant_value(self.factor) != 1:
            _undecided("this comparison is not of a count with a number")
        limit, steps = scalar(other) - self.constant, self.last - self.first + 1
        holds = RELATIONS[relation]
        for way, gap, event in ((1, limit, 1 - self.gamble), (-1, limit - steps, self.gamble)):
            if (distance := constant_value(gap)) is not None and 0 <= way * distance <= 1:
                at_end, *beyond = (holds(way * step, distance) for step in range(3))
                if beyond == [not at_end] * 2:
                    at_every_step = GambleOverSteps("product", event, self.first, self.last)
                    return at_every_step if at_end else ~at_every_step
        _undecided("this count is compared with neither its least nor its greatest value")

    def folded(self, word: str, index: Formula, first: Formula, last: Formula) -> NoReturn:
        _undecided(f"this is a {word} of gambles that are each about many steps")

    def prevision(self, model: object, side: str, given: object) -> Formula:
        if given is not None:
            raise UndecidedError("a conditional prevision is not decided for a step that is a parameter")

        def scaled(side: str) -> Formula:
            return self._question(model, side, self.word, self.gamble)(self.first, self.last) * self.factor

        if (factor := constant_value(self.factor)) is not None:
            return scaled(side if factor >= 0 else _OTHER_SIDE[side]) + self.constant
        return (minimum if side == "lower" else maximum)(scaled("lower"), scaled("upper")) + self.constant

    def __repr__(self) -> str:
        total = f"the {self.word} of ({self.gamble}) over the steps {self.first.text} to {self.last.text}"
        is_plain = self._numbers == (0, 1)
        return total if is_plain else f"{formula(self.constant).text} + ({formula(self.factor).text}) times {total}"
