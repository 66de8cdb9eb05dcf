"""A choice between two numbers, gambles or measures, by a statement about parameters."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from typing import overload

from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula, ScalarLike, Statement, open_statement
from exact.core.parameters.gambles import Entries, ParametricGamble, ParametricMeasure
from exact.core.parameters.whole import either
from exact.core.variables.gambles import VariableGamble
from exact.errors import InputError


class ChosenOutcome(ParametricGamble):
    """The event of one outcome, which depends on parameters. So it can also be a letter of a sequence."""


@overload
def cases(condition: object, yes: ScalarLike, no: ScalarLike) -> Formula: ...  # type: ignore[overload-overlap]
@overload
def cases(condition: object, yes: Measure, no: Measure) -> Measure: ...
@overload
def cases(condition: object, yes: Gamble | ScalarLike, no: Gamble | ScalarLike) -> Gamble: ...
def cases(condition: object, yes: object, no: object) -> object:
    """``yes`` at the values of the parameters at which the ``condition`` is true, and ``no`` at the others.

    They are two measures, or each a number or a gamble. A branch may divide by zero where it does not apply.

    >>> from exact import Parameters, cases
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> cases(e == 0, 1, e**2 / e).solved()
    1 for e = 0; e for e in (0, 1]
    """
    test, tables = open_statement(condition), [each for each in (yes, no) if isinstance(each, Gamble | Measure)]
    if not tables:
        return either(test, yes, no)
    space = tables[0].space
    if isinstance(yes, Measure) and isinstance(no, Measure):
        space.require_same(no.space, "measure")
        return ParametricMeasure(space, _chosen(test, yes, no))
    if any(isinstance(each, Measure) for each in tables):
        raise InputError("if one of two cases is a measure, the other must be one too")
    if any(isinstance(each, VariableGamble) for each in tables) or tables[-1].space != space:
        return either(test, 1, 0) * yes + either(test, 0, 1) * no
    kind = ChosenOutcome if _is_outcome(yes) and _is_outcome(no) else ParametricGamble
    return kind(space, _chosen(test, yes, no))


def _is_outcome(branch: object) -> bool:
    return isinstance(branch, ChosenOutcome) or (isinstance(branch, Event) and len(branch.vector.support()) == 1)


def _values(branch: object) -> Iterable[object]:
    if isinstance(branch, Entries):
        return branch.entries
    return branch.vector if isinstance(branch, Gamble | Measure) else repeat(branch)


def _chosen(test: Statement, yes: object, no: object) -> list[Formula]:
    return [either(test, *pair) for pair in zip(_values(yes), _values(no))]
