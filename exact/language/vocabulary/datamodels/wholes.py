"""Words about all values of a gamble on steps: ``min``, ``max``, ``everywhere``, ``somewhere`` and ``cases``."""

from __future__ import annotations

from functools import partial
from typing import Any

from exact.core.tables import label
from exact.core.variables import VariableGamble
from exact.language.evaluation import recorded
from exact.language.scope import Scope
from exact.language.syntax import Node
from exact.language.vocabulary.datamodels.steps import Step, is_path, operand
from exact.language.words import Words

words = Words()

_SHOWN_STEPS = 40


def _of_one_gamble(side: str, scope: Scope, *values: Any, **keys: Any) -> Any:
    if scope.world.listed is None or keys or len(values) != 1 or not isinstance(values[0], Step | VariableGamble):
        return NotImplemented
    from exact.models.processes.imprecise import extreme_value

    return extreme_value(side, operand(values[0]))


words.function("min")(partial(_of_one_gamble, "lower"))
words.function("max")(partial(_of_one_gamble, "upper"))


def _path_event(scope: Scope, node: Node) -> Any:
    """The event about steps that the node stands for, or None."""
    value: Any = scope.evaluate(node) if "process" in scope.file.topics else None
    return value.as_event() if is_path(value) else None


def _on_sequences(side: str, scope: Scope, node: Node) -> Any:
    if (event := _path_event(scope, node)) is None:
        return NotImplemented
    from exact.models.processes.imprecise import extreme_path, extreme_value

    found = extreme_value(side, event)
    if found == (side == "upper") and event.length <= _SHOWN_STEPS:
        past = extreme_path(event, found)
        scope.note(f"{node.text} is {'true' if found else 'false'} for the outcomes {', '.join(map(label, past))}")
    return scope.operate("=", recorded(scope, found, f"{'max' if side == 'upper' else 'min'}({node.text})"), 1)


words.function("everywhere", takes="nodes")(partial(_on_sequences, "lower"))
words.function("somewhere", takes="nodes")(partial(_on_sequences, "upper"))


@words.function("cases", takes="nodes")
def _cases(scope: Scope, condition: Node, yes: Node, no: Node) -> Any:
    if (event := _path_event(scope, condition)) is None:
        return NotImplemented
    return event * operand(scope.evaluate(yes)) + ~event * operand(scope.evaluate(no))
