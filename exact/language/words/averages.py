"""Questions about the running averages of a sequence, and about their limits."""

from __future__ import annotations

from typing import Annotated

from exact import sequences
from exact.core.answers import Value, Verdict
from exact.core.gambles import Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula
from exact.core.printing import spelled
from exact.core.terms import TRUE, Apply, Named, Sort, Term
from exact.errors import InputError
from exact.language import rules
from exact.language.file import File
from exact.language.scope import Scope
from exact.language.signatures import Ends, Scalar, whole
from exact.language.signatures import vocabulary as words
from exact.language.values import Span
from exact.language.words.sequences import ABOUT, AsSequence, sequence
from exact.language.words.targets import AsTarget, ClusterSet, target
from exact.sequences import InfiniteSequence, Sequence, SequenceFormula
from exact.sequences.averages import Frequencies, length


def _asked(file: File, value: object) -> Sequence:
    """A sequence of which a question is asked, so that the verdict says what it is about."""
    file.about(ABOUT)
    return sequence(file, value)


def _endless(file: File, value: object) -> InfiniteSequence:
    if not isinstance(source := _asked(file, value), InfiniteSequence):
        raise InputError("a finite sequence has no limit. Ask for its lowest and highest averages, or use periodic")
    return source


def _indexed(file: File, value: object) -> Sequence | SequenceFormula:
    file.about(ABOUT)
    return value if isinstance(value, SequenceFormula) else sequence(file, value)


def _index(file: File, value: object) -> int | Formula:
    return value if isinstance(value, Formula) else whole(value)


Indexed = Annotated[Sequence | SequenceFormula, _indexed]
Index = Annotated[int, _index]  # a sequence takes a formula for it too
Asked = Annotated[Sequence, _asked]
Endless = Annotated[InfiniteSequence, _endless]


def _range(span: Span | None, start: int | None) -> tuple[int, int | None]:
    """``a..b``, or ``from: a`` for a range that runs to the end."""
    if span is not None and start is not None:
        raise InputError("'from:' does not apply here. A range is written 10..99, or from: 10")
    return (1 if start is None else start, None) if span is None else (span.first, span.last)


@words.method("length", Sequence, SequenceFormula)
def _length(source: Indexed) -> Value | Formula:
    """The number of letters of a finite sequence."""
    return source.length if isinstance(source, SequenceFormula) else length(source)


@words.method("average", Sequence, SequenceFormula)
def _average(term: Term, source: Indexed, gamble: Gamble, index: Index | None = None) -> Value | Formula:
    """The mean of the gamble over the letters up to the index."""
    found = source.average(gamble, index)
    return Formula(Named(spelled(term), found.term), found.parameters) if isinstance(found, Formula) else found


@words.method("count", Sequence, SequenceFormula)
def _count(scope: Scope, source: Term, event: Term, index: Term | None = None) -> Term:
    """The number of letters up to the index that lie in the event, where a measure counts with its probability."""
    last = index or rules.ask(scope, "length", source)
    return rules.operate(scope, "*", last, rules.ask(scope, "average", source, rules.as_event(scope, event), last))


@words.method("frequencies", Sequence, SequenceFormula)
def _frequencies(source: Indexed, index: Index | None = None) -> Measure:
    """The relative frequencies of the outcomes up to the index, as a measure."""
    return source.frequencies(index)


@words.operator("=", Frequencies)
def _same_frequencies(file: File, left: object, right: object) -> Verdict:
    found, claimed = (left, right) if isinstance(left, Frequencies) else (right, left)
    assert isinstance(found, Frequencies)
    return found.sequence.stays_within(0, file.world.measure(claimed), found.index, found.index)


@words.method("lowest highest", Sequence)
def _extreme(word: str, source: Asked, gamble: Gamble, span: Span | None = None, *, from_: int | None = None) -> Value:
    """``lowest`` is the least running average of the gamble in a range of indices.
    ``highest`` is the greatest running average of the gamble in a range of indices.
    """
    return (source.lowest_average if word == "lowest" else source.highest_average)(gamble, *_range(span, from_))


@words.method("stays first", Sequence)
def _bounded(
    word: str,
    source: Asked,
    gamble: Gamble,
    span: Span | None = None,
    *,
    below: Scalar | None = None,
    at_most: Scalar | None = None,
    at_least: Scalar | None = None,
    above: Scalar | None = None,
    from_: int | None = None,
) -> Verdict | Value:
    """``stays`` says that every running average in the range meets the bound.
    ``first`` is the first index at which the running average meets the bound.
    """
    bounds = ("<", below), ("<=", at_most), (">=", at_least), (">", above)
    given = [(sign, bound) for sign, bound in bounds if bound is not None]
    if len(given) != 1:
        raise InputError(f"'{word}' takes one of below:, at_most:, at_least: and above:, as in {word}(h, above: 1/2)")
    ask = source.stays if word == "stays" else source.first_crossing
    if (found := ask(gamble, *given[0], *_range(span, from_))) is None:
        raise InputError("no average in this range crosses the bound. To claim that, write it with 'stays'")
    return found


@words.function("<stays>")
def _at_every_index(source: Asked, gamble: Gamble, sign: str, bound: Scalar, span: Span) -> Verdict:
    return source.stays(gamble, "==" if sign == "=" else sign, bound, span.first, span.last)


@words.method("stays_within comes_within", Sequence)
def _near(
    word: str,
    source: Asked,
    radius: Scalar,
    goal: AsTarget,
    span: Span | None = None,
    *,
    from_: int | None = None,
    budget: int | None = None,
) -> Verdict:
    """``stays_within`` says that every running average in the range is within the radius of the target.
    ``comes_within`` says that each point of the target is within the radius of some running average.
    """
    ask = source.stays_within if word == "stays_within" else source.comes_within
    return ask(radius, goal, *_range(span, from_), **({} if budget is None else {"budget": budget}))


@words.method("liminf limsup", Sequence)
def _limit(word: str, source: Endless, gamble: Gamble) -> Value:
    """``liminf`` is the least cluster point of the gamble's running averages.
    ``limsup`` is the greatest cluster point of the gamble's running averages.
    """
    return source.liminf(gamble) if word == "liminf" else source.limsup(gamble)


@words.method("corners", Sequence)
def _corners(source: Endless) -> object:
    """The corners of the cluster set of the relative frequencies."""
    found: object = source.cluster_set()
    return list(map(list, found)) if type(found) is tuple else found


@words.method("corner", Sequence)
def _corner(source: Endless, phase: int, gamble: Gamble | None = None) -> Value | list[Value]:
    """The limit of the frequencies, or of a gamble's averages, at the start of one phase."""
    if gamble is not None:
        return source.corner(phase, gamble)
    return [source.corner(phase, source.space.event([outcome])) for outcome in source.space]


@words.method("cluster_set", Sequence)
def cluster_set(scope: Scope, source: Term, gamble: Term | None = None) -> Term:
    """The cluster points of the relative frequencies, or the interval of those of one gamble's averages."""
    if gamble is None:
        return rules.call(scope, "<cluster_set>", source)
    ends = (rules.ask(scope, end, source, gamble, text=f"the {end}") for end in ("liminf", "limsup"))
    return Apply("interval", [*ends, TRUE, TRUE], Sort.INTERVAL)


@words.function("<cluster_set>")
def _of_frequencies(source: Endless) -> ClusterSet:
    return ClusterSet(source, source.cluster_set())


@words.operator("=", ClusterSet)
def _same_cluster(file: File, left: object, right: object) -> Verdict:
    found, claimed = (left, right) if isinstance(left, ClusterSet) else (right, left)
    assert isinstance(found, ClusterSet)
    return found.source.clusters_on(target(file, claimed))


@words.function("capital")
def _capital(
    measures: Asked, gamble: Gamble, prices: Ends, index: int | None = None, *, outcomes: AsSequence | None = None
) -> Value:
    """The gain from trading the gamble at the two prices whenever the step's measure favours that."""
    return sequences.skeptic_capital(measures, gamble, *prices, index, outcomes=outcomes)
