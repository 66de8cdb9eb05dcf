"""A network from assessments, each about one variable given a value of each of its parents. They give the graph too."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import cast

from exact.core.gambles import Gamble
from exact.core.parameters.formulas import require
from exact.core.spaces import Outcome
from exact.core.tables import listed
from exact.core.variables import Variable, VariableGamble
from exact.core.variables.formulas import holds_formulas, pattern
from exact.errors import InputError
from exact.models.desirability.assessments import Assessment, ResolvedAssessment, Sum
from exact.models.desirability.model import Model
from exact.models.networks.factors import TableFactor, conjuncts, tabled
from exact.models.networks.network import CredalNetwork
from exact.models.networks.nodes import (
    LocalCredalSet,
    NetworkNode,
    NodeError,
    VaryingCredalSet,
    joint_values,
    require_acyclic,
    row_of,
    spelled_row,
)
from exact.numbers.rationals import text


class _NodeAssessments:
    """What is said about one variable. Each assessment comes with its place among all."""

    def __init__(self, variable: Variable, parents: Sequence[Variable], place: int) -> None:
        self.variable, self.parents, self.place = variable, parents, place
        self.rows: dict[tuple[Outcome, ...], list[tuple[int, ResolvedAssessment]]] = {}

    def row(self, values: tuple[Outcome, ...], tight: set[int]) -> LocalCredalSet | VaryingCredalSet:
        spelled, states = spelled_row(self.variable, self.parents, values), self.variable.space
        if values not in self.rows:
            raise NodeError(f"there is no row for {spelled}. If nothing is known, assume a bound of 0", self.place)
        found = self.rows[values]
        try:
            row = row_of(states, Model(states, [assessment for _, assessment in found]))
        except InputError as error:
            if type(error) is not InputError:
                raise
            raise NodeError(f"in the row for {spelled}, {error}", found[-1][0]) from None
        for place, bound in found:
            if place in tight and isinstance(row, VaryingCredalSet):
                prevision = row.members.upper if bound.kind == "upper" else row.members.lower
                try:
                    require(prevision(bound.gamble) == bound.bound, "its row gives another value")
                except InputError as error:
                    raise NodeError(f"a bound for {spelled} is stated with =, but {error}", place) from None
            elif place in tight:
                value = (max if bound.kind == "upper" else min)(map(bound.gamble.vector.dot, row.points))
                if value != bound.bound:
                    raise NodeError(f"a bound for {spelled} is stated with =, but its row gives {text(value)}", place)
        return row


def assessed_network(assessments: Sequence[Assessment], among: Sequence[Variable], tight: set[int]) -> CredalNetwork:
    """The gambles are about the variables ``among``, and the bounds at the places ``tight`` must be attained.

    A ``NodeError`` has the place of the assessment at fault.
    """
    order = {variable: place for place, variable in enumerate(among)}
    said: dict[Variable, _NodeAssessments] = {}
    for place, assessment in enumerate(assessments):
        variable, local, given = _localised(assessment, among, place)
        parents = sorted(given, key=order.__getitem__)
        own = said.setdefault(variable, _NodeAssessments(variable, parents, place))
        if own.parents != parents:
            raise NodeError(
                f"{variable} is assessed given {_names(parents)} here, and given {_names(own.parents)} before. "
                "Each of its assumptions gives a value to each of its parents",
                place,
            )
        own.rows.setdefault(tuple(given[parent] for parent in parents), []).append((place, local))
    places = {variable: place for place, variable in enumerate(said)}
    for own in said.values():
        if unknown := [parent for parent in own.parents if parent not in said]:
            raise NodeError(f"there is no row for {unknown[0]}, which is a parent of {own.variable}", own.place)
    graph = [tuple(places[parent] for parent in own.parents) for own in said.values()]
    try:
        require_acyclic(list(said), graph)
    except NodeError as error:
        raise NodeError(str(error), list(said.values())[error.place].place) from None
    nodes = [
        NetworkNode(
            str(own.variable), own.variable, parents, tuple(own.row(x, tight) for x in joint_values(own.parents))
        )
        for own, parents in zip(said.values(), graph)
    ]
    return CredalNetwork(nodes, among)


def _names(variables: Sequence[Variable]) -> str:
    return listed(map(str, variables), len(variables)) or "nothing"


def _localised(
    assessment: Assessment, among: Sequence[Variable], place: int
) -> tuple[Variable, ResolvedAssessment, dict[Variable, Outcome]]:
    """Its variable, the same assessment on the values of that, and the value of each parent."""
    if assessment.kind == "desirable":
        raise NodeError("a network is made of measures, so bound a prevision, as in P(f | B) >= 0", place)
    whole = _summed(assessment.gamble)
    gamble = tabled(pattern(whole) if holds_formulas(whole) else whole, among)
    if len(gamble.variables) != 1:
        raise NodeError(
            f"an assumption of a network is about one variable, but this is about {_names(gamble.variables)}", place
        )
    given: dict[Variable, Outcome] = {}
    for event in _conjuncts(assessment.given, among):
        if len(event.variables) > 1 or len(states := event.vector.support()) != 1:
            raise NodeError("a condition in a network gives one value to each parent, as in 'A = a and B = b'", place)
        given |= {parent: parent.space.outcome(states[0]) for parent in event.variables}
    [variable] = gamble.variables
    local = Gamble(variable.space, gamble.vector)
    local = whole.pulled_back(local.space, local.vector.numerators) if holds_formulas(whole) else local
    return variable, ResolvedAssessment(assessment.kind, local, None, assessment.bound, assessment.name), given


def _summed(gamble: object) -> Gamble:
    if isinstance(gamble, Sum):
        gamble = reduce(add, (cast("Gamble", each) * factor for factor, each in gamble.terms))
    assert isinstance(gamble, Gamble)
    return gamble


def _conjuncts(given: object, among: Sequence[Variable]) -> list[TableFactor]:
    if given is None:
        return []
    factors = given.factors() if isinstance(given, VariableGamble) else [given]
    return [event for factor in factors for event in conjuncts(tabled(_summed(factor), among))]
