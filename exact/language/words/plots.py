"""``plot KIND(..)``. The kinds are words only on such a line, and the file never chooses where a picture goes."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from exact.core.answers import Answer
from exact.core.arithmetic import is_rational
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel
from exact.core.measures import Measure
from exact.core.printing import spelled
from exact.core.terms import Constant, Sort, Term
from exact.errors import InputError, suggestion
from exact.formats import display
from exact.formats.display.figures import Plot
from exact.language import resolution, rules
from exact.language.lines import Line
from exact.language.scope import Scope
from exact.language.signatures import Word, items, number
from exact.language.signatures import vocabulary as words
from exact.language.values import MarginalModel, Span, describe
from exact.language.words.credal import BELIEFS, in_declared_order, own_condition, own_gamble
from exact.language.words.decisions import declared_options
from exact.language.words.models import current_model
from exact.language.words.sequences import AsSequence
from exact.models.desirability.sets import GambleSet
from exact.models.networks import CredalNetwork
from exact.sequences import Construction

Arguments = dict[str, object]  # the plain arguments, by the text in which they are written


def _model(scope: Scope, value: object) -> AnyModel:
    if not isinstance(value, BELIEFS):
        raise InputError(f"a model or a credal set is needed here, not {describe(value)}")
    return in_declared_order(scope.file, value)


def _subject(scope: Scope, named: Arguments) -> tuple[object, dict[str, Gamble]]:
    """A model or a set that is named first, or else the file's model, and the other arguments."""
    subject = next(iter(named.values()), None)
    if isinstance(subject, (*BELIEFS, GambleSet)):
        named = dict(list(named.items())[1:])
    else:
        subject = scope.value(current_model(scope))
    return subject, {name: scope.world.gamble(value) for name, value in named.items()}


def _cone(scope: Scope, named: Arguments) -> Plot:
    subject, gambles = _subject(scope, named)
    return display.plot_cone(subject if isinstance(subject, GambleSet) else _model(scope, subject), gambles)


def _dominance(scope: Scope, named: Arguments) -> Plot:
    subject, options = _subject(scope, named)
    if not options:
        options = {name: scope.world.gamble(scope.value(term)) for name, term in declared_options(scope).items()}
    if isinstance(subject, MarginalModel):
        own = {name: own_gamble(scope.world, subject, gamble) for name, gamble in options.items()}
        return display.plot_dominance(subject.local, own)
    return display.plot_dominance(_model(scope, subject), options)


def _credal_set(scope: Scope, named: Arguments, *, mark: Term | None = None, events: list[Event] | None = None) -> Plot:
    def marked(term: Term) -> Answer | Measure:
        return value if isinstance(value := scope.value(term), Answer) else scope.world.measure(value)

    sets = {name: _model(scope, value) for name, value in named.items()} or _model(
        scope, scope.value(current_model(scope))
    )
    if events is not None:
        events = _corners(scope, list(named.values()), events)
    if mark is None or mark.sort is not Sort.SET:
        return display.plot_credal_set(sets, None if mark is None else marked(mark), events=events)
    marks = {scope.file.values.source(each).text or spelled(each): marked(each) for each in rules.items(scope, mark)}
    return display.plot_credal_set(sets, marks, events=events)


def _corners(scope: Scope, models: list[object], events: list[Event]) -> list[Event]:
    """Events of the file on the outcomes of the models that are drawn, if those are about the same few variables."""
    first = next(iter(models), None)
    if not isinstance(first, MarginalModel) or scope.world.is_reordered(first):
        return events
    if any(not isinstance(other, MarginalModel) or other.variables != first.variables for other in models):
        raise InputError("these models are about different variables, so draw them one at a time")
    return [own_condition(scope.world, first, event) for event in events]


def _formula(scope: Scope, named: Arguments, *, between: list[Fraction] | None = None) -> Plot:
    from exact.theorems import Formula

    ranges = scope.file.parameters
    solved = {name: x.solved(ranges) if isinstance(x, Formula) else number(x) for name, x in named.items()}
    return display.plot_formula(solved, between=between)


def _averages(
    scope: Scope, source: AsSequence, gamble: Gamble, span: Span | None = None, *, levels: object = ()
) -> Plot:
    lines = map(number, [levels] if is_rational(levels) else items(scope.file, levels))
    start, stop = (span.first, span.last) if span else (1, None)
    return display.plot_averages(source, gamble, levels=lines, start=start, stop=stop)


def _path(construction: Construction) -> Plot:
    return display.plot_path(construction)


def _network(network: CredalNetwork) -> Plot:
    return display.plot_network(network)


_KINDS: dict[str, Callable[..., Plot]] = {
    "cone": _cone,
    "credal_set": _credal_set,
    "dominance": _dominance,
    "averages": _averages,
    "path": _path,
    "formula": _formula,
    "network": _network,
}


@words.statement("plot", reports=True)
def _plot(scope: Scope, line: Line) -> Plot:
    """Asks for a picture, which ``exact check --plots DIR`` draws."""
    head, *entries = line.node.children if line.node.kind == "call" else [line.node]
    if (kind := head.text.casefold()) not in _KINDS:
        raise InputError(f"'plot' draws {', '.join(_KINDS)}, as in 'plot credal_set'{suggestion(kind, _KINDS)}")
    terms, keys = resolution.arguments(scope, entries)
    texts = [entry.text for entry in entries if entry.kind != "pair"]
    if len(set(texts)) != len(terms):
        raise InputError("each argument of a picture is given once, and a named one is written 'name: value'")
    word = Word(_KINDS[kind])
    if word.parameters[0].name == "named":
        terms = [Constant(dict(zip(texts, map(scope.value, terms))), Sort.TABLE)]
    picture = rules.expanded(scope, word, kind, terms, keys)
    assert isinstance(picture, Plot)
    return picture.titled(line.label) if line.label else picture
