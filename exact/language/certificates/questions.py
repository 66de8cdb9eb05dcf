"""A question as a term: the problem that its answer states, with each argument put back where its value stands.

Nothing here knows a topic. What is not found among the arguments is stated by value, as its topic writes it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from exact.core.answers import Answer, Bounds, Infinity, Verdict
from exact.core.arithmetic import is_rational
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.variables.gambles import VariableGamble
from exact.language.certificates.nodes import Kind, StatedTerm
from exact.language.world import World
from exact.models.desirability.witnesses import compact_json
from exact.numbers.rationals import text

_FEW = 4  # arguments. More are each tried against many parts of a problem
_DEPTH = 6  # how far down in a problem an argument is looked for


class Argument(NamedTuple):
    """An argument of a question: its term, its value, and how to read both as a gamble if they can be."""

    node: StatedTerm
    value: object
    as_gamble: Callable[[], tuple[StatedTerm, Gamble] | None]


def question(
    answer: Answer, arguments: Sequence[Argument], models: Mapping[int, StatedTerm], world: World
) -> StatedTerm:
    """The term that asks for this answer. ``models`` has the term of each model, by the id of its JSON.

    Its kind is ``DATA`` if the certificate states the answer in a form that the checker cannot compute with.
    """
    certificate, unused = answer.certificate, list(arguments)
    entries, model = {}, certificate.problem.get("model")
    if certificate.problem["kind"].startswith("variables.") and id(model) in models:
        unused = [each._replace(value=_expression(each, world)) for each in unused]
    elif not (certificate.problem["kind"].startswith("model.") and id(model) in models):
        unused = [each._replace(as_gamble=partial(_listed_only, each)) for each in unused]
    unused = [each._replace(as_gamble=cache(each.as_gamble)) for each in unused] if len(unused) > _FEW else unused
    for key, written in certificate.problem.items():
        if key != "kind":
            entries[key] = _restored(key, written, unused, models, _DEPTH) or _data(written)
    if [key for key, node in entries.items() if node.kind is Kind.DATA] == ["rule"]:  # so that it reads as written
        entries["rule"] = StatedTerm(Kind.LABEL, "label", fields={"label": certificate.problem["rule"]})
    proof = {"answer": certificate.answer, "proof": certificate.proof}
    kind = _kind(answer, certificate.answer)
    return StatedTerm(kind, "ask", list(entries.values()), {"ask": certificate.problem["kind"]}, list(entries), proof)


def _expression(argument: Argument, world: World) -> Json | None:
    """An argument as a question about a decomposed model states it, if it is a gamble."""
    from exact.models.decomposed.gates import Circuit

    found, circuit = argument.as_gamble(), Circuit(world.expression_variables)
    return circuit.to_json(circuit.read(found[1])) if found and isinstance(found[1], VariableGamble) else None


def _listed_only(argument: Argument) -> tuple[StatedTerm, Gamble] | None:
    """The checker puts a gamble on variables only in a question about a model that it has built itself."""
    found = argument.as_gamble()
    return found if found and type(found[1]) in (Gamble, Event) else None


def _data(written: object) -> StatedTerm:
    return StatedTerm(Kind.DATA, "data", fields={"data": written})


def _restored(
    key: str, written: object, unused: list[Argument], models: Mapping[int, StatedTerm], depth: int
) -> StatedTerm | None:
    """The term for a part of a problem, or None if no argument stands in it."""
    if id(written) in models:
        return models[id(written)]
    for place, argument in enumerate(unused):
        if node := _matched(written, argument):
            del unused[place]
            return node
    if depth and isinstance(written, dict):
        found = [_restored(name, part, unused, models, depth - 1) for name, part in written.items()]
        parts = [node or _data(part) for node, part in zip(found, written.values())]
        return StatedTerm(Kind.DATA, "record", parts, {}, list(written)) if any(found) else None
    if depth and isinstance(written, list) and key == "options":
        found = [_restored("", part, unused, models, depth - 1) for part in written]
        parts = [node or _data(part) for node, part in zip(found, written)]
        return StatedTerm(Kind.LIST, "list", parts) if any(found) else None
    return None


def _matched(written: object, argument: Argument) -> StatedTerm | None:
    if isinstance(written, str):
        is_same = argument.node.kind is Kind.NUMBER and is_rational(argument.value) and text(argument.value) == written
        return argument.node if is_same else None
    if isinstance(written, dict) and "terms" in written:
        return found[0] if written == argument.value and (found := argument.as_gamble()) else None
    is_compact = isinstance(written, dict) and "numerators" in written
    is_listed = isinstance(written, list) and bool(written) and isinstance(written[0], str)
    if is_listed and argument.node.kind is Kind.MEASURE:
        return argument.node if written == _numbers(argument.value) else None
    if isinstance(written, dict) and "on" in written and (found := argument.as_gamble()):
        from exact.models.exchangeability.frames import state

        return found[0] if isinstance(found[1], VariableGamble) and written == state(found[1]) else None
    if (is_compact or is_listed) and (found := _listed_only(argument)):
        node, gamble = found
        return node if written == (compact_json(gamble.vector) if is_compact else gamble.to_json()) else None
    return None


def _numbers(value: object) -> object:
    """A number, or nested lists of them, as a certificate writes it. None for anything else."""
    if is_rational(value):
        return text(value)
    if isinstance(value, Measure) or type(value) in (Gamble, Event):
        return value.to_json()  # type: ignore[attr-defined]
    if isinstance(value, list | tuple):
        items = [_numbers(item) for item in value]
        return None if None in items else items
    return None


def _kind(answer: object, written: Json | list[str] | str | bool) -> Kind:
    if isinstance(answer, Verdict):
        return Kind.TRUTH if written is (answer.status == "holds") and answer.status != "undecided" else Kind.DATA
    if isinstance(answer, Infinity):
        return Kind.NUMBER
    if isinstance(written, dict) and "entropy_of" in written:
        return Kind.REAL
    if isinstance(answer, Bounds):
        low, high = map(text, answer)
        if written not in ([low, high], {"lower": low, "upper": high}):
            return Kind.DATA
        return Kind.NUMBER if low == high else Kind.BOUNDS
    if isinstance(answer, tuple) and answer and list(answer) == written:  # the names that a decision keeps
        return Kind.LIST
    if written is None or written != _numbers(answer):
        return Kind.DATA
    return Kind.NUMBER if isinstance(written, str) else Kind.LIST
