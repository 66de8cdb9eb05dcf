"""The lines that ask: ``claim``, ``refute`` and ``show``."""

from __future__ import annotations

from exact.core.terms import Sort, Term
from exact.errors import InputError
from exact.language import loops, rules
from exact.language.findings import EvaluatedClaim
from exact.language.lines import Line
from exact.language.reasons import reasons, written
from exact.language.scope import Scope
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import is_settled, term_of


@words.statement("claim refute", reports=True)
def _claim(scope: Scope, line: Line) -> EvaluatedClaim:
    """``claim`` asks for a proof that the statement is true.
    ``refute`` asks for a proof that the statement is false.
    """
    file, node = scope.file, line.node
    if scope.binding(line.mode) and node.text[0] in "+-−([":
        raise InputError(f"{line.mode!r} is declared, so this has two readings. Write ({line.mode}), or rename it")
    if line.mode == "always":
        from exact.language.words.always import always_claim

        return _finding(scope, always_claim(scope, line))
    if line.mode or file.parameters or file.arbitrary:
        from exact.language.words.theorems import quantified_claim

        return _finding(scope, quantified_claim(scope, line))
    return _finding(scope, rules.require_statement(scope, scope.statement(node), node.text))


def _finding(scope: Scope, term: Term) -> EvaluatedClaim:
    scope.value(term)
    return EvaluatedClaim(term, scope.file.trail.distinct().premises, scope.world, scope.file.values)


@words.statement("show", reports=True)
def _show(scope: Scope, line: Line) -> str:
    """Prints values, and claims nothing."""
    entries = line.entries or [line.node]
    return "\n".join(_entry(scope, entry, named=len(entries) > 1) for entry in entries)


def _entry(scope: Scope, node: Node, *, named: bool) -> str:
    if node.kind == "for":
        turns = loops.instances(scope, node.children[1:], may_repeat=True)
        return "\n".join(f"{each.turn_within(scope)}: {_entry(each, node.children[0], named=named)}" for each in turns)
    term = scope.term(node)
    if term.sort is Sort.TRUTH and is_settled(value := scope.value(term)):
        text = "\n".join([written(value), *reasons(_finding(scope, term))])
    else:
        text = _shown(scope, scope.value(term)) or written(scope.value(term))
    return f"{node.text} is {text}" if named else text


def _shown(scope: Scope, value: object) -> str:
    """The text of a value that a topic shows in its own way, or of a list that holds one. Otherwise empty."""
    if word := words.find_operator("shown", [value]):
        return str(scope.value(rules.applied(scope, word, "shown", [term_of(value)], {})))
    if type(value) is not list or not any(texts := [_shown(scope, item) for item in value]):
        return ""
    parts = (text or written(item) for text, item in zip(texts, value))
    return f"[{', '.join(f'({part})' if ' for ' in part and part[0] != '[' else part for part in parts)}]"
