"""Gambles and events as tables over just those variables on which they depend, or as diagrams if those are many."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np

from exact.core.gambles import Event, Gamble
from exact.core.spaces import ProductSpace
from exact.core.variables import Variable, VariableGamble, on_variables
from exact.errors import LimitError
from exact.models.networks.elimination import NodeTable
from exact.models.networks.orders import MAX_ENTRIES
from exact.numbers.vectors import Vector
from exact.solver.system import Array

MAX_VALUES = 1_000_000
FEW_VALUES = 4096  # past so many joint values, a diagram is tried first


class TableFactor(NamedTuple):
    """The payoffs are ``entries / denominator``, with an axis for each of the ``variables``."""

    variables: tuple[Variable, ...]
    entries: Array
    denominator: int
    formulas: Sequence[str] = ()  # the payoffs as they were written, if they hold parameters

    @property
    def vector(self) -> Vector:
        return Vector(self.entries.ravel().tolist(), self.denominator)

    def on_variables(self, *, is_event: bool) -> VariableGamble:
        """It must be about one or more."""
        space = ProductSpace(variable.space for variable in self.variables)
        return on_variables((Event if is_event else Gamble)(space, self.vector), self.variables)


class DiagramFactor(NamedTuple):
    """The ``variables`` are read in turn, from state 0. ``layers[t][state][value]`` is the next state.

    The last states pay ``entries / denominator``.
    """

    variables: tuple[Variable, ...]
    layers: list[list[list[int]]]
    entries: Array
    denominator: int
    formulas: Sequence[str] = ()

    @property
    def vector(self) -> Vector:
        return Vector(self.entries.tolist(), self.denominator)

    def memories(self, places: Sequence[int], first: int) -> list[NodeTable]:
        """A node for the state after each variable, numbered from ``first``. The variables are at these ``places``."""
        nodes = []
        for time, (place, layer) in enumerate(zip(places, self.layers)):
            units = np.eye(max(map(max, layer)) + 1, dtype=int).tolist()
            rows = [[units[following]] for state in layer for following in state]
            nodes.append(
                NodeTable(len(units), (first + time - 1, place) if time else (place,), rows, 1, is_memory=True)
            )
        return nodes


def layered(gamble: VariableGamble, variables: Sequence[Variable]) -> DiagramFactor | None:
    """The gamble over its variables in this order. None if the diagram is larger than a table, or than the limit."""
    diagram, states, layers, entries = gamble.diagram_over(variables).reduced(), [0], [], 0
    most = min(MAX_ENTRIES, prod(variable.space.size for variable in variables))
    for time, variable in enumerate(variables[: diagram.length]):
        columns, numbers = diagram.layer(time)[: variable.space.size], dict[int, int]()
        layers.append([[numbers.setdefault(column[state], len(numbers)) for column in columns] for state in states])
        entries += len(states) * len(columns) * len(numbers)
        if entries > most:
            return None
        states = list(numbers)
    leaves = np.array([diagram.leaves[state] for state in states], dtype=object)
    return DiagramFactor(tuple(variables[: diagram.length]), layers, leaves, diagram.denominator) if layers else None


def tabled(gamble: Gamble, among: Sequence[Variable] = ()) -> TableFactor:
    """A gamble on variables, or a table on the joint values of those ``among``."""
    if isinstance(gamble, VariableGamble):
        among = gamble.variables
        if prod(variable.space.size for variable in among) > MAX_VALUES:
            raise LimitError(
                f"this gamble is about {len(among)} variables, which is too many for a table in a network, "
                "and it depends on them in too many ways for a diagram"
            )
        gamble = gamble.table(among) if among else gamble
    among = [variable for variable in among if variable.space.size > 1]
    entries = np.array(list(gamble.vector.numerators), dtype=object).reshape([len(each.space) for each in among])
    matters = [bool((entries != entries.take([0], axis)).any()) for axis in range(len(among))]
    kept = entries[(..., *(slice(None) if each else 0 for each in matters))]
    return TableFactor(tuple(each for each, is_kept in zip(among, matters) if is_kept), kept, gamble.vector.denominator)


def paying(pattern: TableFactor | DiagramFactor, gamble: Gamble) -> TableFactor | DiagramFactor:
    """A gamble with parameters at the present point, from what its pattern was read as."""
    positions, payoffs, written = pattern.entries.astype(int), gamble.vector, gamble.to_json()
    entries = np.array(list(payoffs.numerators), dtype=object)[positions]
    formulas = [written[position] for position in positions.ravel()]
    return pattern._replace(entries=entries, denominator=payoffs.denominator, formulas=formulas)


def conjuncts(event: TableFactor) -> list[TableFactor]:
    """Events whose intersection this is: one for each variable, if it is a rectangle."""
    inside, axes = event.entries != 0, range(len(event.variables))
    if len(axes) < 2:
        return [event]
    sides = [inside.any(axis=tuple(other for other in axes if other != axis)) for axis in axes]
    if (reduce(np.logical_and.outer, sides) != inside).any():
        return [event]
    return [
        TableFactor((variable,), side.astype(int).astype(object), 1) for variable, side in zip(event.variables, sides)
    ]
