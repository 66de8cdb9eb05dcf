"""``plot KIND(..)``. The kinds are words only on such a line, and the file never chooses where a picture goes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from exact.core.answers import Answer
from exact.errors import InputError, suggestion
from exact.formats import display
from exact.language.evaluation import arguments
from exact.language.lines import Line
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.truths import plain
from exact.language.values import Members, is_number
from exact.language.vocabulary.credal.decisions import options_of
from exact.language.vocabulary.credal.sets import unwrapped
from exact.language.vocabulary.sequences.making import sequence
from exact.language.vocabulary.symbolic.parameters import parameters_of
from exact.language.words import Words, checked_call

words = Words()

Named = dict[str, Any]  # the plain arguments, by the text in which they are written


def _only(named: Named, usage: str, count: int = 1) -> list[Any]:
    if len(named) != count:
        raise InputError(f"this picture is written 'plot {usage}'")
    return list(named.values())


def _subject(scope: Scope, named: Named) -> tuple[Any, Named]:
    """A model or a set that is named first, or else the file's model, and the other arguments."""
    first = next(iter(named), "")
    if first and hasattr(named[first], "equals"):
        return unwrapped(named[first]), {name: value for name, value in named.items() if name != first}
    return scope.model, named


def _cone(scope: Scope, named: Named) -> Any:
    subject, gambles = _subject(scope, named)
    return display.plot_cone(subject, {name: scope.gamble(value) for name, value in gambles.items()})


def _credal_set(scope: Scope, named: Named, *, mark: Any = None, events: Any = None) -> Any:
    def marked(value: Any) -> Any:
        return value if value is None or isinstance(value, Answer) else scope.measure(value)

    marks = dict(zip(mark.names, map(marked, mark))) if isinstance(mark, Members) else marked(mark)
    sets = {name: unwrapped(value) for name, value in named.items()} or scope.model
    return display.plot_credal_set(sets, marks, events=events and list(map(scope.event, scope.items(events))))


def _dominance(scope: Scope, named: Named) -> Any:
    subject, options = _subject(scope, named)
    options = options or options_of(scope, None)
    return display.plot_dominance(subject, {name: scope.gamble(value) for name, value in options.items()})


def _averages(scope: Scope, named: Named, *, levels: Any = ()) -> Any:
    source, gamble, *span = _only(named, "averages(s, f), or averages(s, f, 1..10^9)", 2 + (len(named) == 3))
    ends = {"start": scope.span(span[0]).first, "stop": span[0].last} if span else {}
    lines = map(scope.number, [levels] if is_number(levels) else scope.items(levels))
    return display.plot_averages(sequence(scope, source), scope.gamble(gamble), levels=lines, **ends)


def _path(scope: Scope, named: Named) -> Any:
    return display.plot_path(*_only(named, "path(construction)"))


def _formula(scope: Scope, named: Named, *, between: Any = None) -> Any:
    from exact.theorems import Formula

    ranges = parameters_of(scope)
    solved = {name: value.solved(ranges) if isinstance(value, Formula) else value for name, value in named.items()}
    return display.plot_formula(solved, between=between and list(map(scope.number, scope.items(between))))


_KINDS: dict[str, Callable[..., Any]] = {
    "cone": _cone,
    "credal_set": _credal_set,
    "dominance": _dominance,
    "averages": _averages,
    "path": _path,
    "formula": _formula,
}


@words.statement("plot", reports=True)
def _plot(scope: Scope, line: Line) -> Any:
    head, *entries = line.node.children if line.node.kind == "call" else [line.node]
    kind = head.text.casefold()
    if kind not in _KINDS:
        raise InputError(f"'plot' draws {', '.join(_KINDS)}, as in 'plot credal_set'{suggestion(kind, _KINDS)}")
    picture = checked_call(kind, _KINDS[kind], *_arguments(scope, entries))
    return picture.titled(line.label) if line.label else picture


def _arguments(scope: Scope, entries: Sequence[Node]) -> tuple[list[Any], dict[str, Any]]:
    values, keys = arguments(scope, entries)
    texts = [entry.text for entry in entries if entry.kind != "pair"]
    if len(set(texts)) != len(values):
        raise InputError("each argument of a picture is given once, and a named one is written 'name: value'")
    return [scope, dict(zip(texts, map(plain, values)))], {key: plain(value) for key, value in keys.items()}
