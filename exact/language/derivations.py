"""The first wrong step of a chain or a loop that is claimed for every value, or for every model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from exact.core.terms import Apply, Sort, Term
from exact.errors import InputError
from exact.language.evaluation import Source
from exact.language.rules import operator_of
from exact.language.values import holds

if TYPE_CHECKING:
    from exact.language.scope import Scope

MAX_STEPS = 200  # that are tried one by one, where the whole is undecided


def step_by_step(scope: Scope, statement: Term, text: str, quantified: Callable[[Term, str], Term]) -> Term:
    """``quantified(statement, text)``, in a form whose report names the first step that is not true.

    "For every" distributes over a conjunction, also after a hypothesis. So the steps may be decided one by one, which
    is done only if the whole is not shown to hold.
    """
    file = scope.file
    with file.fresh_trail() as trail:
        whole = quantified(statement, text)
    truth = holds(scope.value(whole))
    # A refutation needs a value at which the assumptions are consistent, which a single step may not ask about.
    is_open = truth is False or (truth is None and file.line.keyword == "claim")
    most = None if truth is False else MAX_STEPS + 1
    steps = list(islice(_steps(scope, statement, "", text), most)) if is_open else []
    if len(steps) > 1 and (truth is False or len(steps) <= MAX_STEPS):
        try:
            if found := _one_by_one(scope, steps, whole, quantified):
                return found
        except InputError:  # a step has a value only where the others hold
            pass
    file.trail.include(trail)
    return whole


def _one_by_one(
    scope: Scope, steps: list[tuple[str, Term, str]], whole: Term, quantified: Callable[[Term, str], Term]
) -> Term | None:
    file, parts, trails = scope.file, [], []
    for place, step, text in steps:
        with file.fresh_trail() as trail:
            part = quantified(step, text)
        if holds(scope.value(part)) is False:
            file.trail.include(trail)
            return file.values.quote(Source(Apply("all", [part, whole], Sort.TRUTH), "", [place, ""]))
        parts.append(part)
        trails.append(trail)
    if holds(scope.value(whole)) is False:  # no single step is shown to be wrong
        return None
    for trail in trails:
        file.trail.include(trail)
    return file.values.quote(Source(Apply("all", parts, Sort.TRUTH), "", [place for place, _, _ in steps]))


def _steps(scope: Scope, statement: Term, place: str, text: str) -> Iterator[tuple[str, Term, str]]:
    """Each link and turn of a statement, with the words that say where it is, and its text."""
    bare, source = statement.bare, scope.file.values.source(statement.bare)
    if source.turns:
        for turn, part in zip(source.turns, bare.parts):
            yield from _steps(scope, part, f"{place}, {turn}" if place else turn, text)
    elif operator_of(bare) == "implies":
        for where, step, own in _steps(scope, bare.parts[1], place, text):
            yield where, Apply("implies", [bare.parts[0], step], Sort.TRUTH), own
    elif operator_of(bare) == "and" and any(scope.file.values.source(part.bare).turns for part in bare.parts):
        for part in bare.parts:
            yield from _steps(scope, part, place, text)
    else:
        yield place, statement, source.text or text
