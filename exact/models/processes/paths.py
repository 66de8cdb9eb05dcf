"""Gambles on the first steps of a process: reading them, and stating them in certificates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from exact.core.arguments import require_no_sample
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.spaces import EventLike, GambleLike, Space, is_power
from exact.core.terms import Term
from exact.core.variables import VariableEvent, VariableGamble, Variables
from exact.core.variables.counts import CountSpace
from exact.core.variables.evaluation import (
    bound_of,
    images_of,
    local_of,
    number_of,
    operator_of,
    relation_of,
    scaled_part,
)
from exact.core.variables.formulas import expression_of, holds_formulas, pattern, table_on
from exact.core.variables.layouts import Layout, Variable
from exact.core.variables.leaves import LocalTable, PathEvent
from exact.errors import InputError
from exact.models.processes.limits import horizon
from exact.numbers.rationals import text

PathGamble = VariableGamble  # the name under which the manual shows a gamble on the steps of a data model


def base_of(space: Space) -> Space:
    """The space of one step, if this is a space of sequences or of count vectors."""
    if isinstance(space, CountSpace):
        return space.base
    return space.factors[0] if is_power(space) else space


def as_path(space: Space, gamble: GambleLike) -> VariableGamble:
    """A gamble on ``space``, ``space**n``, ``CountSpace(space, n)`` or variables, as one on the process."""
    if not isinstance(gamble, VariableGamble):
        on = gamble.space if isinstance(gamble, Gamble) else space
        if not isinstance(on, Layout) and space not in (on, base_of(on)):
            raise InputError(
                f"the gamble is on {on.names()}, but sequences or counts of {space.names()} are needed here"
            )
        horizon(getattr(on, "total", 1))
        gamble = expression_of(Variables(space).starting(on.gamble(gamble)))
    space.require_same(gamble.step_space, "gamble")
    horizon(gamble.length)
    return gamble


def as_path_event(space: Space, event: EventLike) -> VariableEvent:
    """Like ``as_path``, for a condition: a bare list names outcomes of the first step."""
    require_no_sample(space, event)
    return as_path(space, event if isinstance(event, Gamble) else space.event(event)).as_event()


def steps_needed(gambles: Iterable[Gamble]) -> int:
    """The last step that any of some gambles on a process is about, also if they hold parameters."""
    return max((_structure(gamble).length for gamble in gambles), default=1)


def on_paths(paths: Space, length: int, gamble: Gamble) -> Gamble:
    """A gamble on a process as one on the space of its ``paths`` of that length."""
    [(name, step_space)] = _structure(gamble).spaces.items()
    return table_on(paths, gamble, [Variable(name, step_space, step) for step in range(1, length + 1)])


def at_next_step(measures: Sequence[Measure], gambles: Iterable[Gamble]) -> dict[tuple[int, ...], Event]:
    """For each outcome that one of the measures leaves out, the event that it comes just after the gambles' steps."""
    structures, space = list(map(_structure, gambles)), measures[0].space
    variables, step = Variables(space, name=next(iter(structures[0].spaces))), steps_needed(structures) + 1
    columns = zip(*(measure.vector for measure in measures))
    null = (place for place, masses in enumerate(columns) if any(mass == 0 for mass in masses))
    return {(place,): variables[step][space.outcome(place)] for place in null}


def _structure(gamble: Gamble) -> VariableGamble:
    return expression_of(pattern(gamble) if holds_formulas(gamble) else gamble)


def path_json(gamble: VariableGamble) -> Json:
    """A gamble on the steps as certificates state it."""
    return _stated(gamble.term)


def _stated(term: Term) -> Json:
    leaf, operator = local_of(term), operator_of(term)
    if isinstance(leaf, PathEvent):
        return _after(leaf.skipped, leaf.to_json())
    if leaf is not None:
        return _stated_table(leaf.table())
    if operator == "+" or number_of(term.parts[0]) is not None:
        summands = term.parts if operator == "+" else [term]
        constant = sum(filter(None, map(number_of, summands)), Fraction(0))
        scaled = (scaled_part(summand) for summand in summands if number_of(summand) is None)
        terms = [[text(factor), _stated(part)] for factor, part in scaled]
        return {"type": "sum", "terms": terms, "constant": text(constant)}
    if operator == "*":
        return {"type": "product", "gambles": list(map(_stated, term.parts))}
    if operator == "and":
        return {"type": "and", "events": list(map(_stated, term.parts))}
    inner = _stated(term.parts[0])
    if operator == "not":
        return {"type": "not", "event": inner}
    if operator == "map":
        images = [[text(value), text(image)] for value, image in images_of(term).items()]
        return {"type": "map", "gamble": inner, "images": images}
    return {"type": "compare", "gamble": inner, "relation": relation_of(term), "bound": text(bound_of(term))}


def _after(steps: int, stated: Json) -> Json:
    return {"type": "shift", "steps": steps, "gamble": stated} if steps else stated


def _stated_table(table: LocalTable) -> Json:
    first, *others = table.scope
    if not others and first.size > 1 and len(first.spans) == 1:
        return _after(first.spans[0][0] - 1, {"type": "counts", "length": first.size, "values": table.vector.to_json()})
    steps = sorted(variable.number for part in table.scope for variable in part.variables())
    values = table.on(Layout(Variable(first.name, first.base, step).part for step in steps)).to_json()
    if steps[-1] - steps[0] >= len(steps):
        return {"type": "at", "steps": steps, "values": values}
    return _after(steps[0] - 1, {"type": "table", "length": len(steps), "values": values})
