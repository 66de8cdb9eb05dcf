"""A tree decomposition, and the two things that are worked out on it: a least payoff, and expectations.

The bags that hold any one variable are connected. So a choice of values for each bag, in which each child agrees with
its parent, is one joint outcome. And tables of masses on the bags, in which each child agrees with its parent, are the
marginals of a joint measure: the one that draws each child's row given what it shares with its parent's.

A *feature* is a gate. If a bag holds its variables, it is a table there. Otherwise it is worked out from its parts on
the way to the root, and each bag passes up the *running values* that are not yet used up.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import lcm, prod
from operator import add
from typing import NamedTuple, TypeAlias

from ...allowance import bits_of, grant, keep, room, spend
from ...reading import RELATIONS, Json, array, fields, integer, literal, over_common_denominator, require
from ..claims.gambles import Dense, Entry
from ..claims.numbers import ASSOCIATIVE, Number, exact
from .gates import Circuit, Gate

MAX_CELLS, MAX_BAG = 25_000_000, 2**20
_STEPS_PER_CELL = 400

State: TypeAlias = tuple[Entry, ...]  # running values
Link: TypeAlias = tuple[int, int]  # what a row shares with its parent's: the values of the variables, and a tag


class _Step(NamedTuple):
    """The next value is that of a gate, at some values so far and some constants."""

    gate: Gate
    operands: list[int | Gate]


class _Partial(NamedTuple):
    """A running value: that of the part at a ``position`` of a gate, or what so many ``parts`` come to."""

    gate: Gate
    position: int
    parts: int


@dataclass
class Bag:
    """Its variables begin with those that its parent has too.

    Its values are listed in this order: its ``inputs``, the running values of each child, and its ``steps``.
    """

    variables: list[int]
    children: list[int]
    cells: int
    shared: int = 0
    tables: list[int] = field(default_factory=list)  # the features that it holds whole
    inputs: list[Gate] = field(default_factory=list)  # the parts of other features that it does
    steps: list[_Step] = field(default_factory=list)
    completed: dict[int, int] = field(default_factory=dict)  # the place among its values of each feature
    passed: dict[_Partial, int] = field(default_factory=dict)  # and of each running value


class Junction:
    """A tree, on which ``number`` gives features their positions. They are all known before anything is worked out."""

    def __init__(self, circuit: Circuit, written: Json) -> None:
        self.circuit, self._sizes = circuit, circuit.outcomes.sizes
        self.bags: list[Bag] = []
        self._holders: dict[int, list[int]] = defaultdict(list)
        for bag in array(written):
            self._add(bag)
        self._require_tree()
        self.numbers: dict[Gate, int] = {}
        self.scales: list[int] = []  # a feature is its gate times this, which makes a table whole
        self.denominator = 1  # a multiple of those that the other features have been seen to have
        self._tables: dict[int, tuple[Sequence[int], Sequence[int]]] = {}
        self._homes: dict[Gate, int | None] = {}
        self._shapes: dict[tuple[tuple[int, ...], tuple[int, ...]], list[int]] = {}
        self._parts: dict[Gate, tuple[Gate, Sequence[Gate]]] = {}
        self._users: dict[Gate, list[tuple[Gate, int]]] = {}
        self._results: dict[tuple[Gate, State], Entry] = {}
        self.number(circuit.one)

    def _add(self, written: Json) -> None:
        fields(written, "variables children")
        variables = [integer(variable, below=len(self._sizes)) for variable in array(written["variables"])]
        children = [integer(child, below=len(self.bags)) for child in array(written["children"])]
        require(len(set(variables)) == len(variables) <= 64, "a bag has a variable twice, or too many")
        for below in map(self.bags.__getitem__, children):
            below.shared = len(set(below.variables).intersection(variables))
            require(set(below.variables[: below.shared]) <= set(variables), "a bag's shared variables are not first")
        for variable in variables:
            self._holders[variable].append(len(self.bags))
        self.bags.append(Bag(variables, children, self._cells(variables)))

    def _require_tree(self) -> None:
        children = sorted(child for bag in self.bags for child in bag.children)
        require(bool(self.bags) and children == list(range(len(self.bags) - 1)), "the bags are no tree")
        highest = Counter(variable for bag in self.bags for variable in bag.variables[bag.shared :])
        require(set(highest.values()) <= {1}, "the bags that hold some variable are not connected")
        cells = [bag.cells for bag in self.bags]
        require(max(cells) <= MAX_BAG and sum(cells) <= MAX_CELLS, "the bags are too large")
        grant(_STEPS_PER_CELL * sum(cells))

    def _cells(self, variables: Sequence[int]) -> int:
        return prod(self._sizes[variable] for variable in variables)

    def _positions(self, some: Sequence[int], bag: Bag) -> list[int]:
        """For each cell of the bag, the position of the joint value of some of its variables."""
        sizes = tuple(self._sizes[variable] for variable in bag.variables)
        strides = tuple(self._cells(some[some.index(x) + 1 :]) if x in some else 0 for x in bag.variables)
        if (sizes, strides) not in self._shapes:
            spend(4 * bag.cells)
            if len(self._shapes) * bag.cells > 4 * MAX_BAG:
                self._shapes.clear()
            found = [0]
            for size, stride in zip(sizes, strides):
                found = [so_far + stride * value for so_far in found for value in range(size)]
            self._shapes[sizes, strides] = found
        return self._shapes[sizes, strides]

    def _separator(self, child: int, bag: Bag) -> list[int]:
        return self._positions(self.bags[child].variables[: self.bags[child].shared], bag)

    # Features

    def _home(self, gate: Gate) -> int | None:
        if gate not in self._homes:
            holders = min((self._holders[variable] for variable in gate.scope), key=len, default=[len(self.bags) - 1])
            spend(10 * len(gate.scope) + len(holders))
            homes = (place for place in holders if gate.scope.issubset(self.bags[place].variables))
            self._homes[gate] = next(homes, None) if len(gate.scope) <= 64 else None
        return self._homes[gate]

    def fits(self, gate: Gate) -> bool:
        return self._home(gate) is not None

    def number(self, gate: Gate) -> int:
        """The position of the feature for a gate."""
        if gate not in self.numbers:
            number = self.numbers[gate] = len(self.numbers)
            if (home := self._home(gate)) is None:
                self.scales.append(1)
                self._take_apart(gate)
            else:
                variables, entries = _listed(gate)
                whole, scale = over_common_denominator(list(map(exact, entries)))
                keep(len(whole))
                self._tables[number] = variables, whole
                self.scales.append(scale)
                self.bags[home].tables.append(number)
        return self.numbers[gate]

    def _take_apart(self, whole: Gate) -> None:
        waiting: list[tuple[Gate, list[tuple[Gate, int]]]] = [(whole, [])]
        while waiting:
            gate, users = waiting.pop()
            if gate not in self._users:
                self._users[gate] = []
                if (home := self._home(gate)) is not None:
                    self.bags[home].inputs.append(gate)
                else:
                    require(bool(gate.parts), "no bag holds the variables of a table")
                    restated = self._restated(gate)
                    varying = {position: part for position, part in enumerate(restated.parts) if part.scope}
                    self._parts[gate] = restated, list(varying.values())
                    waiting += [(part, [(gate, position)]) for position, part in varying.items()]
            self._users[gate] += users

    def _restated(self, gate: Gate) -> Gate:
        """The same gamble, in a form that needs one running value where it would need two."""
        circuit = self.circuit
        if gate.operation in RELATIONS and all(part.scope for part in gate.parts):
            return circuit.gate(gate.operation, circuit.gate("-", *gate.parts), circuit.number(0))
        if gate.operation in ("+", "-"):
            terms = circuit.summands(gate, self.fits).items()
            return circuit.gate("+", *(circuit.product([circuit.number(factor), term]) for term, factor in terms))
        return gate

    def plan(self) -> None:
        """Say what each bag works out, once all features are known."""
        for bag in self.bags:
            self._plan(bag)
        worked_out = sum(len(bag.tables) + len(bag.completed) for bag in self.bags)
        assert worked_out == len(self.numbers)  # each gate's parts lie below it, so all arrive by the root

    def _plan(self, bag: Bag) -> None:
        below = [partial for child in bag.children for partial in self.bags[child].passed]
        spend(50 * (len(below) + len(bag.inputs)))
        met: dict[Gate, list[tuple[_Partial, int]]] = defaultdict(list)
        counts: Counter[Gate] = Counter()
        arrivals = [(partial, place) for place, partial in enumerate(below, len(bag.inputs))]
        for place, gate in enumerate(bag.inputs):
            arrivals += [(_Partial(user, position, 1), place) for user, position in self._users[gate]]

        def step(gate: Gate, operands: list[int | Gate]) -> int:
            bag.steps.append(_Step(gate, operands))
            return len(bag.inputs) + len(below) + len(bag.steps) - 1

        for partial, place in arrivals:  # the list grows meanwhile
            gate, (restated, varying) = partial.gate, self._parts[partial.gate]
            met[gate].append((partial, place))
            counts[gate] += partial.parts
            if counts[gate] == len(varying):
                place = step(restated, _operands(restated, met.pop(gate)))
                arrivals += [(_Partial(user, position, 1), place) for user, position in self._users[gate]]
                if gate in self.numbers:
                    bag.completed[self.numbers[gate]] = place
        for gate, partials in met.items():
            restated = self._parts[gate][0]
            if restated.operation in ASSOCIATIVE and len(partials) > 1:
                joined = partials[0][0]._replace(parts=counts[gate])
                bag.passed[joined] = step(restated, [place for _, place in partials])
            else:
                bag.passed.update(partials)

    def _inputs(self, bag: Bag, cells: Sequence[int]) -> list[State]:
        spend(5 * len(cells) * (1 + len(bag.inputs)))
        columns = []
        for gate in bag.inputs:
            variables, entries = _listed(gate)
            positions = self._positions(variables, bag)
            columns.append([entries[positions[cell]] for cell in cells])
        return list(zip(*columns)) if columns else [()] * len(cells)

    def _advanced(self, bag: Bag, given: State) -> tuple[State, list[Number]]:
        """From the inputs and the children's running values: the bag's own, and the features that it completes."""
        values = list(given)
        spend(10 + 10 * len(bag.steps) + 2 * len(values))
        for gate, operands in bag.steps:
            key = gate, tuple([values[x] if isinstance(x, int) else x.constant for x in operands])
            if key not in self._results:
                keep(30 + len(operands))
                self._results[key] = gate.at(key[1])
            values.append(self._results[key])
        features = [exact(values[place]) for place in bag.completed.values()]
        if features:
            self.denominator = lcm(self.denominator, *(value.denominator for value in features))
        return tuple([values[place] for place in bag.passed.values()]), features

    # The least payoff

    def least(self, weights: Sequence[int]) -> Number:
        """The least value, over all joint outcomes, of the sum of weight * feature."""
        bits = max(map(bits_of, weights))
        plain: dict[int, Sequence[Number]] = {}  # for each joint value of the shared variables, the least cost below
        running: dict[int, list[dict[State, Number]]] = {}  # and the same for each list of running values too
        for place, bag in enumerate(self.bags):
            room(4 * bag.cells, bits)
            costs: Sequence[Number] = [0] * bag.cells
            tables = [(self._separator(child, bag), plain.pop(child)) for child in bag.children if child in plain]
            for positions, table in [*tables, *self._weighted(bag, weights)]:
                spend(2 * bag.cells, bits)
                costs = list(map(add, costs, map(table.__getitem__, positions)))
            own = self._cells(bag.variables[bag.shared :])
            spend(bag.cells, bits)
            if not bag.steps and not bag.passed:
                plain[place] = list(map(min, zip(*[iter(costs)] * own)))
                continue
            below = [(self._separator(child, bag), running.pop(child)) for child in bag.children if child in running]
            found: list[dict[State, Number]] = [{} for _ in range(bag.cells // own)]
            factors, kept = [weights[number] for number in bag.completed], 0
            for cell, (inputs, cost) in enumerate(zip(self._inputs(bag, range(bag.cells)), costs)):
                best, choices = found[cell // own], [table[positions[cell]] for positions, table in below]
                count = prod(map(len, choices))
                spend(count, 4 * bits)
                kept += count
                room(kept * (3 + len(bag.passed) // 4), bits + 1)
                for states in product(*choices):
                    state, features = self._advanced(bag, sum(states, inputs))
                    total = sum([choice[each] for choice, each in zip(choices, states)], cost)
                    if features:
                        total += sum([factor * value for factor, value in zip(factors, features)])
                    if state not in best or total < best[state]:
                        best[state] = total
            if bag.passed:
                running[place] = found
            else:
                plain[place] = [best[()] for best in found]
        return plain[len(self.bags) - 1][0]

    def _weighted(self, bag: Bag, weights: Sequence[int]) -> Iterator[tuple[list[int], Sequence[Number]]]:
        """The features that the bag holds whole, with those on the same variables added up first."""
        sums: dict[Sequence[int], list[Number]] = {}
        for number in bag.tables:
            if weight := weights[number]:
                variables, whole = self._tables[number]
                spend(2 * len(whole), bits_of(weight))
                so_far = sums.get(variables) or [0] * len(whole)
                sums[variables] = [total + weight * entry if entry else total for total, entry in zip(so_far, whole)]
        return ((self._positions(variables, bag), table) for variables, table in sums.items())

    # Expectations

    def expectations(self, written: Json) -> dict[int, Number]:
        """The sum of mass * feature for each feature, under the joint measure that a table for each bag stands for.

        A row is a cell and its mass. It may go on with a tag, and one for each child. A tag is a further variable that
        a child shares with its parent, and that no gamble mentions.
        """
        found: dict[int, Number] = defaultdict(int)
        totals: dict[int, tuple[Mapping[Link, int], int]] = {}
        chances: dict[int, dict[Link, dict[State, Number]]] = {}  # of the running values, given the link
        for place, (bag, table) in enumerate(zip(self.bags, array(written, len(self.bags)))):
            cells, masses, tags = _rows(table, bag)
            whole, scale = over_common_denominator(masses)
            spend(10 * len(cells) * (2 + len(bag.children) + len(bag.tables)), scale.bit_length())
            links: dict[int, list[Link]] = {}
            for child, child_tags in zip(bag.children, tags[1:]):
                links[child] = list(zip(map(self._separator(child, bag).__getitem__, cells), child_tags))
                _require_same((_added(links[child], whole), scale), totals.pop(child))
            own = self._cells(bag.variables[bag.shared :])
            ups = [(cell // own, tag) for cell, tag in zip(cells, tags[0])]
            totals[place] = _added(ups, whole), scale
            for number in bag.tables:
                variables, entries = self._tables[number]
                positions = self._positions(variables, bag)
                found[number] = Fraction(sum([mass * entries[positions[x]] for x, mass in zip(cells, whole)]), scale)
            if not bag.steps and not bag.passed:
                continue
            below = [(links[child], chances.pop(child)) for child in bag.children if child in chances]
            shares: dict[Link, dict[State, Number]] = defaultdict(lambda: defaultdict(int))
            for row, inputs in enumerate(self._inputs(bag, cells)):
                choices = [given[own_links[row]] for own_links, given in below]
                for states in product(*choices):
                    state, features = self._advanced(bag, sum(states, inputs))
                    share = prod([choice[each] for choice, each in zip(choices, states)], start=whole[row])
                    spend(40, bits_of(share), bits_of(share))
                    keep(1, bits_of(share))
                    shares[ups[row]][state] += share
                    for number, value in zip(bag.completed, features):
                        found[number] += Fraction(share * value, scale)
            if bag.passed:
                chances[place] = {link: _normalised(each) for link, each in shares.items()}
        return dict(found)


def _listed(gate: Gate) -> tuple[tuple[int, ...], Sequence[Entry]]:
    """The variables and the entries of its table."""
    table = gate.table
    return (table.variables, table.entries) if isinstance(table, Dense) else ((), [table.default])


def _operands(gate: Gate, partials: list[tuple[_Partial, int]]) -> list[int | Gate]:
    """Of a gate whose parts have all arrived."""
    if gate.operation in ASSOCIATIVE:
        return [*(place for _, place in partials), *(part for part in gate.parts if not part.scope)]
    places = {partial.position: place for partial, place in partials}
    parts = gate.parts[:1] if gate.operation == "map" else gate.parts
    return [places.get(position, part) for position, part in enumerate(parts)]


def _rows(written: Json, bag: Bag) -> tuple[list[int], list[Fraction], list[list[int]]]:
    """The cells, the masses, and the columns of tags, which are 0 if they are left out."""
    rows, count = list(map(array, array(written))), 1 + len(bag.children)
    require(all(len(row) in (2, 2 + count) for row in rows), "a row of a measure has the wrong length")
    masses = [literal(row[1]) for row in rows]
    require(all(mass > 0 for mass in masses), "a mass is not positive")
    tags = [[integer(row[2 + k]) if len(row) > 2 else 0 for row in rows] for k in range(count)]
    return [integer(row[0], below=bag.cells) for row in rows], masses, tags


def _added(links: Sequence[Link], masses: Sequence[int]) -> dict[Link, int]:
    totals: dict[Link, int] = {}
    for link, mass in zip(links, masses):
        totals[link] = totals.get(link, 0) + mass
    return totals


def _require_same(one: tuple[Mapping[Link, int], int], other: tuple[Mapping[Link, int], int]) -> None:
    (first, first_scale), (second, second_scale) = one, other
    spend(4 * len(first), first_scale.bit_length(), second_scale.bit_length())
    is_same = first.keys() == second.keys() and all(first[x] * second_scale == second[x] * first_scale for x in first)
    require(is_same, "the masses of a bag do not agree with its parent's")


def _normalised(shares: Mapping[State, Number]) -> dict[State, Number]:
    total = sum(shares.values())
    return {state: 1 if len(shares) == 1 else Fraction(share, total) for state, share in shares.items()}
