"""``sqrt``, ``log``, ``exp`` and powers that are not whole."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cmp_to_key, partial
from typing import Any

from exact.core.answers import Answer, Bounds, Evidence, ends
from exact.errors import InputError
from exact.language.errors import Undecided
from exact.language.evaluation import recorded
from exact.language.operators import RELATIONS
from exact.language.scope import Scope
from exact.language.values import describe, is_number
from exact.language.words import Words

words = Words()


def _is_real(value: Any) -> bool:
    from exact.core.closed_forms import ClosedForm

    return is_number(value) or isinstance(value, ClosedForm)


def _apply(name: str, scope: Scope, *values: Any) -> Any:
    from exact.core import closed_forms as forms

    operations: dict[str, Callable[..., Any]] = {
        "+": forms.plus,
        "-": forms.minus,
        "*": forms.times,
        "/": forms.over,
        "^": forms.raised,
        "neg": partial(forms.minus, Fraction(0)),
        "abs": lambda x: forms.times(Fraction(forms.compare(x, 0)), x),
        "floor": math.floor,
        "ceil": math.ceil,
        "min": lambda *xs: min(xs, key=cmp_to_key(forms.compare)),
        "max": lambda *xs: max(xs, key=cmp_to_key(forms.compare)),
        "sqrt": lambda x: forms.raised(x, Fraction(1, 2)),
        "exp": forms.exp,
        "log": forms.log,
    }
    try:
        return operations[name](*map(forms.closed, values))
    except forms.TooClose as error:
        raise Undecided(str(error)) from None


def _of_one(name: str, scope: Scope, value: Any) -> Any:
    if not _is_real(value):
        raise InputError(f"'{name}' takes a number, not {describe(value)}")
    return _apply(name, scope, value)


for _name in ("sqrt", "exp", "log"):
    words.function(_name)(partial(_of_one, _name))


@words.operator("^", "Fraction")
@words.operator("+ - * / ^ neg <abs> <floor> <ceil> <min> <max>", "ClosedForm")
def _operate(scope: Scope, sign: str, *values: Any) -> Any:
    return _apply(sign, scope, *values) if all(map(_is_real, values)) else NotImplemented


@words.operator("= != < <= > >=", "ClosedForm")
def _compare(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    from exact.core.closed_forms import TooClose, compare

    if not all(_is_real(side) or isinstance(side, Bounds) for side in (left, right)):
        return NotImplemented
    try:
        orders = {compare(x, y) for x in ends(left) for y in ends(right)}
    except TooClose as error:
        scope.note(str(error))
        return None
    found = {RELATIONS[sign](order, 0) for order in range(min(orders), max(orders) + 1)}
    if len(found) > 1:
        return None
    return (
        _by_bounds(scope, sign, left, right) if isinstance(left, Answer) or isinstance(right, Answer) else found.pop()
    )


def _by_bounds(scope: Scope, sign: str, *sides: Any) -> Any:
    """The same comparison with bounds on the closed form, which keeps the answer's proof in the claim's certificate."""
    from exact.numbers.enclosures import enclose

    [form], places = (side for side in sides if not isinstance(side, Answer)), 20
    while True:
        bounds = Bounds(*enclose(form.ball, places), Evidence(None, "by ball arithmetic"))
        truth = scope.operate(sign, *(bounds if side is form else side for side in sides))
        if truth.holds is not None:
            recorded(scope, bounds, str(form))
            return truth
        places *= 2


@words.shown("ClosedForm")
def _shown(scope: Scope, number: Any) -> str:
    from flint import ctx

    from exact.core.closed_forms import bits_of

    with ctx.workprec(256 + bits_of(number)):
        found = number.ball()
        return f"{number} ≈ {found.str(6, radius=False)}" if found.rel_accuracy_bits() > 30 else str(number)
