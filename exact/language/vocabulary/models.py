"""The questions that a model answers."""

from __future__ import annotations

from functools import partial
from typing import Any

from exact.core.answers import Value
from exact.errors import InputError
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.values import describe
from exact.language.vocabulary.assumptions import bare_gamble
from exact.language.words import Words
from exact.models.desirability.model import Model
from exact.numbers.rationals import with_decimal

words = Words()

words.expose(
    "Model",
    "coherent=is_coherent",
    "consistent=avoids_nonpositivity",
    "avoids_nonpositivity",
    "avoids_partial_loss",
    "avoids_sure_loss",
    "corrected",
    "generators",
    "given(condition)",
)


def _prevision(side: str, rule: str, scope: Scope, model: Any, gamble: Any, *, given: Any = None) -> Any:
    ask = partial(getattr(model, side), scope.gamble(gamble), scope.condition(given))
    value = ask() if rule == "natural" else ask(rule=rule)
    is_conditional = given is not None or getattr(getattr(model, "subject", None), "is_updated", False)
    if is_conditional and isinstance(value, Value):
        scope.note(partial(both_rules, side, rule, value, ask))
    return value


def both_rules(side: str, rule: str, value: Value, ask: Any) -> str:
    """The two extensions, where they differ. They agree if one measure that reaches the condition attains the value."""
    if rule == "natural" and len(getattr(value, "layers", ())) == 1:
        return ""
    natural, regular = (value, ask(rule="regular")) if rule == "natural" else (ask(), value)
    if natural == regular:
        return ""
    return (
        f"the condition has lower probability 0: {side} is {with_decimal(natural)} by natural extension, "
        f"and regular_{side} is {with_decimal(regular)}"
    )


def _quality(name: str, scope: Scope, model: Any, gamble: Node) -> Any:
    return getattr(model, f"is_{name}")(bare_gamble(scope, gamble))


for _side in ("lower", "upper"):
    words.method("Model", _side)(partial(_prevision, _side, "natural"))
    words.method("Model", f"regular_{_side}")(partial(_prevision, _side, "regular"))
for _name in ("desirable", "weakly_desirable", "marginally_desirable", "almost_desirable"):
    words.method("Model", _name, takes="nodes")(partial(_quality, _name))


@words.function("model")
def _current(scope: Scope) -> Any:
    return scope.model


@words.function("prior")
def _prior(scope: Scope) -> Any:
    if not scope.stated.lines:
        raise InputError("unknown name 'prior'. It stands for the file's assumptions, and there are none")
    if scope.stated.name and scope.file.stated[0].lines:
        raise InputError(
            "'prior' has two readings in a block. Write 'model' for the block's, "
            "or name the file's before the block, as in 'model outer = prior'"
        )
    return scope.model


@words.operator("given", "Model")
def _given(scope: Scope, sign: str, model: Any, event: Any) -> Any:
    return model.given(scope.condition(event)) if isinstance(model, Model) else NotImplemented


@words.operator("given", "Gamble Variable list Members")
def _not_a_model(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if not scope.world.is_gamble(left):
        return NotImplemented
    raise InputError(f"'given' updates a model, not {describe(left)}. For a condition, write lower(f | B)")


@words.operator("= != implies", "Model")
def _compare(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    if not isinstance(left, Model) or not isinstance(right, Model):
        return NotImplemented
    if sign == "!=":
        return scope.operate("not", scope.operate("=", left, right))
    return left.equals(right) if sign == "=" else left.implies(right)


@words.method("Value Verdict", "measure")
def _witness(scope: Scope, answer: Any) -> Any:
    return getattr(answer, "measure", NotImplemented)
