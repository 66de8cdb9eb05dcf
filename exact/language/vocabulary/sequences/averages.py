"""Questions about the running averages of a sequence, and about their limits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from exact.errors import InputError
from exact.language.evaluation import recorded
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.truths import junction, negation
from exact.language.values import Span, describe, is_number
from exact.language.vocabulary.sequences.making import ABOUT, library, sequence
from exact.language.vocabulary.sequences.targets import target
from exact.language.words import Decorated, Words, checked_call

words = Words()

_RELATIONS = {"below": "<", "at_most": "<=", "at_least": ">=", "above": ">"}
_MIRRORED = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}


def _question(names: str) -> Callable[[Decorated], Decorated]:
    """Methods of sequences, whose verdicts say what they are about."""

    def add(action: Decorated) -> Decorated:
        def ask(name: str, scope: Scope, source: Any, *values: Any, **keys: Any) -> Any:
            scope.about(ABOUT)
            return checked_call(name, partial(action, name), [scope, source, *values], keys)

        for name in names.split():
            words.method("Sequence", name)(partial(ask, name))
        return action

    return add


def _index(scope: Scope, index: Any) -> int | None:
    return None if index is None else scope.whole(index)


def _range(scope: Scope, span: Any, keys: dict[str, Any]) -> tuple[int, int | None]:
    """``a..b``, or ``from: a`` for a range that runs to the end. No other key may be left."""
    if odd := set(keys) - ({"from"} if span is None else set()):
        raise InputError(f"'{min(odd)}:' does not apply here. A range is written 10..99, or from: 10")
    return (scope.whole(keys.get("from", 1)), None) if span is None else (scope.span(span).first, span.last)


@_question("length")
def _length(name: str, scope: Scope, source: Any) -> Any:
    return library().averages.length(source)


@_question("average")
def _average(name: str, scope: Scope, source: Any, gamble: Any, index: Any = None) -> Any:
    return source.average(scope.gamble(gamble), _index(scope, index))


@_question("frequencies")
def _frequencies(name: str, scope: Scope, source: Any, index: Any = None) -> Any:
    return source.frequencies(_index(scope, index))


@words.operator("= !=", "Frequencies")
def _same_frequencies(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    found, claimed = (left, right) if hasattr(left, "sequence") and hasattr(left, "evidence") else (right, left)
    verdict = found.sequence.stays_within(0, scope.measure(claimed), found.index, found.index)
    return verdict if sign == "=" else negation(scope.as_truth(verdict))


@_question("lowest highest")
def _extreme(name: str, scope: Scope, source: Any, gamble: Any, span: Any = None, **keys: Any) -> Any:
    return getattr(source, f"{name}_average")(scope.gamble(gamble), *_range(scope, span, keys))


@words.method("Value Verdict", "index")
def _where(scope: Scope, answer: Any) -> Any:
    """The index at which an extreme is first reached, or at which a claim fails."""
    found = getattr(answer, "crossing", getattr(answer, "index", None))
    return NotImplemented if found is None else found


@_question("stays first")
def _bounded(name: str, scope: Scope, source: Any, gamble: Any, span: Any = None, **keys: Any) -> Any:
    given = [(sign, scope.number(keys.pop(key))) for key, sign in _RELATIONS.items() if key in keys]
    if len(given) != 1:
        raise InputError(f"'{name}' takes one of below:, at_most:, at_least: and above:, as in {name}(h, above: 1/2)")
    ask = source.stays if name == "stays" else source.first_crossing
    found = ask(scope.gamble(gamble), *given[0], *_range(scope, span, keys))
    if found is None:
        raise InputError("no average in this range crosses the bound. To claim that, write it with 'stays'")
    return found


@_question("stays_within comes_within")
def _near(name: str, scope: Scope, source: Any, radius: Any, goal: Any, span: Any = None, **keys: Any) -> Any:
    budget = {"budget": scope.whole(keys.pop("budget"))} if "budget" in keys else {}
    return getattr(source, name)(scope.number(radius), target(scope, goal), *_range(scope, span, keys), **budget)


@words.quantifier()
def _at_every_index(scope: Scope, name: str, span: Span, node: Node) -> Any:
    """``s.average(f, n) <= c for n in a..b``, or ``in [c, d]``, where only the index mentions ``n``."""
    if node.kind != "compare" or len(node.value) != 1:
        return NotImplemented
    [sign], (call, other) = node.value, node.children
    if other.mentions(name):
        sign, call, other = _MIRRORED.get(sign, ""), other, call
    head, *entries = call.children if call.kind == "call" else [call]
    is_average = head.kind == "attribute" and head.value.casefold() == "average" and len(entries) == 2
    if not is_average or (entries[1].kind, entries[1].value) != ("name", name) or sign not in (*_MIRRORED, "in"):
        return NotImplemented
    if any(part.mentions(name) for part in (head, entries[0], other)):
        return NotImplemented
    source, bound = scope.evaluate(head.children[0]), scope.evaluate(other)
    bounds = [("==" if sign == "=" else sign, bound)]
    if sign == "in" and other.kind in ("list", "tuple", "interval") and len(other.children) == 2:
        ends = scope.interval(bound)
        sides = (">=" if ends.low_closed else ">", ends.low), ("<=" if ends.high_closed else "<", ends.high)
        bounds = [side for side in sides if side[1] is not None] or bounds
    if not isinstance(source, library().Sequence) or not all(way != "in" and is_number(end) for way, end in bounds):
        return NotImplemented
    scope.about(ABOUT)
    gamble = scope.gamble(scope.evaluate(entries[0]))
    verdicts = (source.stays(gamble, way, end, span.first, span.last) for way, end in bounds)
    return junction("and", (scope.as_truth(verdict, node.text) for verdict in verdicts))


def _endless(source: Any) -> Any:
    if source.length is not None:
        raise InputError("a finite sequence has no limit. Ask for its lowest and highest averages, or use periodic")
    return source


@_question("liminf limsup")
def _limit(name: str, scope: Scope, source: Any, gamble: Any) -> Any:
    return getattr(_endless(source), name)(scope.gamble(gamble))


@_question("corners")
def _corners(name: str, scope: Scope, source: Any) -> Any:
    return _endless(source).cluster_set()


@dataclass(frozen=True)
class ClusterSet:
    """The cluster set of the frequencies, which is compared as a set and not by its corners."""

    source: Any
    corners: Any

    @property
    def target(self) -> Any:
        return library().Target.path(self.source.space, self.corners, closed=True)

    def __str__(self) -> str:
        return str(self.target)


@dataclass(frozen=True)
class ClusterInterval:
    """The cluster set of the averages of one gamble."""

    low: Any
    high: Any

    def __str__(self) -> str:
        return f"[{self.low.answer}, {self.high.answer}]"


@_question("cluster_set")
def _cluster_set(name: str, scope: Scope, source: Any, gamble: Any = None) -> Any:
    if gamble is None:
        return ClusterSet(source, _endless(source).cluster_set())
    limits = ((_limit(end, scope, source, gamble), f"the {end}") for end in ("liminf", "limsup"))
    return ClusterInterval(*(recorded(scope, value, text) for value, text in limits))


words.shown("ClusterSet ClusterInterval")(lambda scope, found: str(found))


@words.operator("= !=", "ClusterSet ClusterInterval")
def _same_cluster(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    found, claimed = (left, right) if isinstance(left, ClusterSet | ClusterInterval) else (right, left)
    if isinstance(found, ClusterSet):
        same = scope.as_truth(found.source.clusters_on(target(scope, claimed)), "the cluster set")
    elif isinstance(claimed, ClusterInterval):
        same = junction(
            "and", (scope.operate("=", found.low, claimed.low), scope.operate("=", found.high, claimed.high))
        )
    elif is_number(claimed) or (type(claimed) is list and len(claimed) == 2 and all(map(is_number, claimed))):
        ends = claimed if type(claimed) is list else [claimed, claimed]
        same = junction("and", (scope.operate("=", *pair) for pair in zip((found.low, found.high), ends)))
    else:
        raise InputError(f"the averages of a gamble cluster on a number or on [a, b], not on {describe(claimed)}")
    return same if sign == "=" else negation(same)


@words.operator("in", "ClusterInterval")
def _in_interval(scope: Scope, sign: str, number: Any, found: Any) -> Any:
    if not isinstance(found, ClusterInterval):
        return NotImplemented
    point = scope.number(number)
    return junction("and", (scope.operate("<=", found.low, point), scope.operate("<=", point, found.high)))


@words.function("capital")
def _capital(scope: Scope, measures: Any, gamble: Any, prices: Any, index: Any = None, *, outcomes: Any = None) -> Any:
    offered, source = scope.interval(prices), sequence(scope, measures)
    scope.about(ABOUT)
    ends, seen = map(scope.number, (offered.low, offered.high)), None if outcomes is None else sequence(scope, outcomes)
    return library().skeptic_capital(source, scope.gamble(gamble), *ends, _index(scope, index), outcomes=seen)
