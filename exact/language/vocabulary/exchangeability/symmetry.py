"""Symmetries that a file assumes, and those that it claims of a plain model."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from typing import Any

from exact.errors import InputError
from exact.language.lines import Line
from exact.language.scope import Scope
from exact.language.values import Function, Variable, describe
from exact.language.vocabulary.exchangeability.variables import require_unasked
from exact.language.words import Words
from exact.language.world import World
from exact.models import exchangeability

words = Words()


def _generator(scope: Scope, value: Any) -> dict[Any, Any]:
    """A cycle ``(a, b, c)``, a list of disjoint cycles, a table ``{a: b, b: a}`` or a function of the outcome."""
    if isinstance(value, Function):
        return {outcome: scope.outcome(value(outcome)) for outcome in scope.space}
    if isinstance(value, dict):
        return {scope.outcome(source): scope.outcome(target) for source, target in value.items()}
    written = value if type(value) is list else [value]
    if not all(type(cycle) is tuple for cycle in written):
        raise InputError(f"write a permutation as (a, b, c), [(a, b), (c, d)] or {{a: b, b: a}}, not {describe(value)}")
    cycles = [list(map(scope.outcome, cycle)) for cycle in written]
    images = {source: target for cycle in cycles for source, target in zip(cycle, cycle[1:] + cycle[:1])}
    if len(images) < sum(map(len, cycles)):
        raise InputError("the cycles of one permutation name an outcome twice")
    return images


@words.statement("invariant")
def _assume_invariant(scope: Scope, line: Line) -> None:
    from exact.language.vocabulary.exchangeability.worlds import InvariantWorld

    if type(scope.world) not in (World, InvariantWorld) or not line.entries:
        raise InputError("write 'invariant (a, b, c), (d, e)', with permutations of 'outcomes' or of 'variable' values")
    require_unasked(scope)
    scope.file.world = InvariantWorld(scope.world, [_generator(scope, scope.evaluate(each)) for each in line.entries])


def _invariant(sense: str, scope: Scope, model: Any, first: Any, *others: Any) -> Any:
    return exchangeability.is_invariant(model, [_generator(scope, each) for each in (first, *others)], sense)


def _exchangeable(sense: str, test: str, scope: Scope, model: Any, *among: Any) -> Any:
    """The variables may come one by one, as ``X`` or as ``X[2..3]``."""
    world = scope.world
    if hasattr(world, "groups") and among:
        raise InputError(
            "these variables are exchangeable by assumption. To test a model, declare them with 'variable'"
        )
    chosen = [each for part in among for each in ([part] if isinstance(part, Variable) else scope.items(part))]
    if not all(isinstance(each, Variable) for each in chosen):
        raise InputError("name the variables to permute, as in exchangeable(X[2..3])")
    if world.kept is None or not world.variables:
        return getattr(exchangeability, test)(model, [each.position + 1 for each in chosen] if among else None)
    places = sorted({each.position for each in chosen or world.variables})
    swaps = [{first: second, second: first} for first, second in pairwise(places)]
    moves = [{x: tuple(x[swap.get(k, k)] for k in range(len(x))) for x in world.space} for swap in swaps]
    if not all(image in world.space for move in moves for image in move.values()):
        raise InputError("a permutation of these variables makes a possible outcome impossible")
    return exchangeability.is_invariant(model, moves, sense)


for _sense, _general, _word, _test in (
    ("strong", "invariant", "exchangeable", "is_exchangeable"),
    ("weak", "weakly_invariant", "permutable", "is_permutable"),
    ("prevision", "invariant_prevision", "exchangeable_prevision", "has_exchangeable_prevision"),
):
    words.method("Model", _general)(partial(_invariant, _sense))
    words.method("Model", _word)(partial(_exchangeable, _sense, _test))
