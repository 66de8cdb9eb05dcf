"""Quotients of two probabilities: favourability and relative typicality."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from exact.core.answers import Bounds, Evidence, Value, ends
from exact.core.certificates import Certificate, Json
from exact.core.parameters.holders import varies
from exact.core.variables import VariableEvent
from exact.errors import ExactError, InputError
from exact.models.processes.paths import path_json
from exact.numbers.rationals import Number, text, with_decimal

if TYPE_CHECKING:
    from exact.models.processes.models import DataModel


class Accuracy(TypedDict, total=False):
    """How closely the previsions are to be found, as for ``lower``."""

    width: Number | None
    budget: int | None


def quotient(
    model: DataModel, length: int, stated: Json, parts: tuple[Value | Bounds, ...], names: tuple[str, str]
) -> Value | Bounds:
    """The first of two probabilities over the second. ``stated`` has the events, and ``names`` the two in words."""
    if varies(parts):
        return parts[0] / parts[1]  # type: ignore[operator,return-value]
    top, bottom = map(ends, parts)
    if bottom[1] == 0:
        raise InputError(f"the quotient {names[0]} / {names[1]} is undefined: in {model}, {names[1]} is 0")
    if bottom[0] == 0:
        raise ExactError(f"the budget ended before {names[1]} was shown to be positive. Raise it with budget=")
    low, high = top[0] / bottom[1], top[1] / bottom[0]

    def certify() -> Certificate:
        written = {key: path_json(part) if isinstance(part, VariableEvent) else part for key, part in stated.items()}
        kind = "datamodels.quotient" if low == high else "datamodels.quotient_bounds"
        proof = [{"bounds": list(map(text, ends(part))), "proof": part.certificate.proof} for part in parts]
        answer = text(low) if low == high else [text(low), text(high)]
        return Certificate({"kind": kind, **model.to_json(length), **written}, answer, proof)

    def reason() -> str:
        shown = (
            with_decimal(a) if a == b else f"from {with_decimal(a)} to {with_decimal(b)}" for a, b in (top, bottom)
        )
        return f"in {model}, " + " and ".join(f"{name} is {value}" for name, value in zip(names, shown))

    evidence = Evidence(certify, reason, lambda: "\n".join(p.explain() for p in parts), model=str(model), parts=parts)
    reached = all(isinstance(part, Value) or part.status == "holds" for part in parts)
    return Value(low, evidence) if low == high else Bounds(low, high, evidence, reached=reached)
