"""``events``, ``gambles`` and ``claim always``."""

from __future__ import annotations

from functools import partial
from typing import Any

from exact.core.spaces import Space
from exact.errors import InputError
from exact.language.lines import Line
from exact.language.operators import ARITHMETIC, is_gamble_like
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.values import describe
from exact.language.vocabulary.symbolic.parameters import as_statement, decide, judged, parameters_of
from exact.language.words import Words
from exact.language.world import World
from exact.numbers.rationals import shorten

words = Words()


def _names(scope: Scope, line: Line) -> list[str]:
    """The names on the line. From here on the file is about any space."""
    if not line.entries or any(entry.kind != "name" for entry in line.entries):
        example = "A, B" if line.keyword == "events" else "f, g"
        raise InputError(f"'{line.keyword}' takes names, as in '{line.keyword} {example}'")
    declared = scope.file.topics.setdefault("arbitrary", set())
    if line.keyword == "events" and ("events" in declared or any(s.lines or s.asked_on for s in scope.file.stated)):
        raise InputError("name all events on one line, before any assumption or claim")
    if scope.world.is_declared and not declared:
        raise InputError(f"'{line.keyword}' is about any space, so it cannot follow a line that declares the outcomes")
    declared.add(line.keyword)
    scope.file.decide = decide
    return [entry.value for entry in line.entries]


@words.statement("events")
def _events(scope: Scope, line: Line) -> None:
    from exact.theorems.arbitrary import arbitrary_events

    names = _names(scope, line)
    for name, event in zip(names, arbitrary_events(names)):
        scope.declare(name, event)
    scope.file.world = World(event.space)


@words.statement("gambles")
def _gambles(scope: Scope, line: Line) -> None:
    from exact.theorems.arbitrary import arbitrary_gambles

    names = _names(scope, line)
    for name, gamble in zip(names, arbitrary_gambles(names)):
        scope.declare(name, gamble)
    if not scope.world.is_declared:
        scope.file.world = World(Space(["any"]))


@words.operator("+ - * / neg", "Arbitrary")
def _combined(scope: Scope, sign: str, *operands: Any) -> Any:
    values = [scope.gamble(value) if is_gamble_like(scope, value) else value for value in operands]
    try:
        return ARITHMETIC[sign](*values)
    except TypeError:
        raise InputError(f"'{sign}' does not apply to {' and '.join(map(describe, values))}") from None


@words.operator("= != < <= > >=", "Arbitrary")
def _compared(scope: Scope, sign: str, left: Any, right: Any) -> None:
    raise InputError("an arbitrary gamble has no values to compare. For f >= g everywhere, write min(f - g) >= 0")


@words.method("Arbitrary", "() [] expectation")
def _value_at(scope: Scope, gamble: Any, *place: Any) -> None:
    raise InputError("an arbitrary gamble has no values to ask for. Write lower(f), upper(f), min(f) or max(f)")


@words.operator("<min> <max> <abs>", "Arbitrary")
def _bound(scope: Scope, name: str, *operands: Any) -> Any:
    from exact.theorems.always import EveryModel

    if len(operands) > 1 or name == "abs":
        raise InputError(f"'{name}', taken outcome by outcome, is no linear combination of arbitrary gambles")
    every = EveryModel(scope.space, parameters=parameters_of(scope))
    return (every.infimum if name == "min" else every.supremum)(operands[0])


def _prevision(side: str, scope: Scope, every: Any, *entries: Node) -> Any:
    from exact.language.evaluation import arguments

    values, keys = arguments(scope, entries)
    if len(values) != 1 or set(keys) - {"given"}:
        raise InputError(f"'{side}' is written {side}(f) or {side}(f | B)")
    name = f"{side}({shorten(entries[0].text, 200)})" + f" at {scope.where}" * bool(scope.where)
    return every.term(side, scope.gamble(values[0]), scope.condition(keys.get("given")), "" if scope.calls else name)


for _side in ("lower", "upper"):
    words.method("EveryModel", _side, takes="nodes")(partial(_prevision, _side))


def _hypotheses(scope: Scope, every: Any) -> list[Any]:
    """What the assumptions say beyond their assessments, which is that some lower previsions are not too high."""
    found = []
    for bound in scope.stated.tight:
        found.append(every.term(bound.kind, bound.gamble, bound.given) == bound.bound)
    for constraint in scope.stated.constraints:
        if any(term.side == "P" for term in constraint.prevision.terms):
            raise InputError(f"{constraint.name} mixes P with lower or upper. Write lower or upper throughout")
        parts = (term.factor * every.term(term.side, term.gamble, term.given) for term in constraint.prevision.terms)
        found.append(sum(parts, constraint.prevision.constant) >= 0)
    return found


@words.mode("always")
def _always(scope: Scope, line: Line) -> Any:
    from exact.language.errors import Unfounded
    from exact.theorems.always import EveryModel, verdict_on

    stated = scope.stated
    if type(scope.world) is not World:
        raise InputError("'always' is about plain models: on 'outcomes', 'variable', 'events' or 'gambles'")
    stated.close(scope)
    space = scope.space if scope.world.is_declared else None
    every = EveryModel(space, stated.assessments, parameters=parameters_of(scope))
    claim, negated = as_statement(scope.with_model(every).statement(line.node)), line.keyword == "refute"
    if scope.file.trail.about and all(leaf.is_solvable for leaf in claim.leaves):
        subject = shorten(next(iter(scope.file.trail.about)))
        raise InputError(
            f"'always' has two readings here, since this asks only about {subject}. "
            "Leave it out, or for every model of a block's assumptions, put the claim in the block with a bare lower(f)"
        )
    verdict = verdict_on(every, claim, _hypotheses(scope, every), every=not negated)
    if hasattr(verdict, "vacuous"):
        raise Unfounded(verdict.reason, verdict)
    scope.about("every coherent model" + (f" that meets {stated.spelled_lines()}" if stated.lines else ""))
    if hasattr(verdict, "scope"):
        scope.about(f"every {verdict.scope}")
        if verdict.status == "refuted" and not negated and "arbitrary" not in scope.file.topics:
            scope.note("'always' means in every model. Without it, a claim is about natural extension at every value")
    truth = judged(scope, verdict, line.node, negated=negated and hasattr(verdict, "scope"))
    if truth.holds and scope.file.trail.needs_outcomes and "events" in scope.file.topics.get("arbitrary", ()):
        raise InputError(
            "this rests on every combination of the events being possible, but 'always' is about any space. "
            "To suppose that A lies inside B, add a line 'impossible A and not B'"
        )
    return truth
