"""The credal network under strong independence, as a model that does not list its joint outcomes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, product
from math import prod
from typing import TYPE_CHECKING, Any, TypeVar, cast

from exact.core.answers import Bounds, Evidence, Later, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Event, Gamble
from exact.core.interface import AnyModel, Loss, Query, UncertaintyModel, from_prevision
from exact.core.measures import Measure
from exact.core.parameters.holders import for_all_points, formulas_in, per_point, with_ranges
from exact.core.spaces import EventLike, GambleLike, ProductSpace, Space
from exact.core.tables import Table, label, listed
from exact.core.updated import UpdatedModel
from exact.core.variables import Variable, VariableEvent, VariableGamble, on_variables
from exact.core.variables.formulas import expression_of, holds_formulas, pattern, rearranged, table_on
from exact.core.variables.gambles import SURE
from exact.core.variables.layouts import Layout
from exact.errors import InputError, LimitError, NotApplicableError, suggestion
from exact.models.credal.products import strong_product
from exact.models.credal.sets import CredalSet, credal_set_of
from exact.models.desirability.model import Model
from exact.models.networks.nodes import (
    LocalCredalSet,
    NetworkNode,
    VaryingCredalSet,
    from_graph,
    joint_values,
    spelled_row,
)
from exact.numbers.rational_functions import current_point
from exact.numbers.rationals import text, with_decimal

if TYPE_CHECKING:
    from networkx import DiGraph

    from exact.models.networks.elimination import Factor, NodeTable
    from exact.models.networks.factors import DiagramFactor, TableFactor
    from exact.models.networks.previsions import NetworkBounds

DEFAULT_BUDGET = 200_000_000


def credal_network(graph: DiGraph) -> CredalNetwork:
    """The credal network on a ``graph``, which is a networkx ``DiGraph``, under strong independence.

    Each node has the attributes ``states`` and ``local``. For a node without parents, ``local`` is one row: a model,
    a credal set, a measure, a list of measures, or a dict from states to their masses or to pairs of bounds on them.
    Otherwise it is a dict from the values of the parents to such rows, or a function of those values. A node with
    several parents also has the attribute ``parents``, which lists them in the order of those values.

    >>> import networkx as nx
    >>> from exact import credal_network
    >>> graph = nx.DiGraph([("ill", "test")])
    >>> graph.add_node("ill", states=["yes", "no"], local=[["1/10", "9/10"], ["1/5", "4/5"]])
    >>> rows = {"yes": [["4/5", "1/5"], ["9/10", "1/10"]], "no": ["1/10", "9/10"]}
    >>> graph.add_node("test", states=["+", "-"], local=rows)
    >>> net = credal_network(graph)
    >>> print(net.lower(net.variables["ill"]["yes"], given=net.variables["test"]["+"]))
    8/17
    """
    return CredalNetwork(from_graph(graph))


Item = TypeVar("Item")


class _ByName(Mapping[Hashable, Item]):
    """A dict whose missing key is the user's error."""

    def __init__(self, items: Mapping[Hashable, Item], absence: str) -> None:
        self._items, self._absence = items, absence

    def __getitem__(self, key: Hashable) -> Item:
        if key not in self:
            hint = suggestion(key, list(map(label, self._items))) if isinstance(key, str) else ""
            raise InputError(f"{self._absence} {label(key)}, only {listed(map(label, self), len(self))}{hint}")
        return self._items[key]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, Hashable) and key in self._items

    def get(self, key: Any, default: Any = None) -> Any:
        return self._items.get(key, default)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"{{{listed(map(label, self), len(self))}}}"


class _ComparedByMeasures(UncertaintyModel[Value | Bounds]):
    """A model that says no more than its credal set."""

    def implies(self, other: AnyModel) -> Verdict:
        return self.credal_set().implies(self._comparable(other))

    def equals(self, other: AnyModel) -> Verdict:
        return self.credal_set().equals(self._comparable(other))

    def _comparable(self, other: AnyModel) -> CredalSet:
        self._require_one_order(other)
        if isinstance(other, Model):
            raise InputError("a model of assessments says more than its credal set. Compare the network with that set")
        return credal_set_of(other)


class UpdatedNetwork(UpdatedModel, _ComparedByMeasures):
    """A credal network after an observation."""

    def credal_set(self) -> CredalSet:
        self.prior.credal_set()  # which is refused if some variable is no node
        return super().credal_set()


class CredalNetwork(_ComparedByMeasures):
    """What ``credal_network`` and ``read_network`` return.

    Its measures are the mixtures of the Bayesian networks that take one member of each row. ``variables[node][state]``
    is an event, and gambles are made of those by arithmetic. A prevision is a ``Value`` whose witness ``network``
    attains it, or ``Bounds`` if a ``width`` is asked for or the ``budget`` of operations ends first.

    >>> import networkx as nx
    >>> from exact import credal_network
    >>> graph = nx.DiGraph()
    >>> graph.add_nodes_from("AB", states="ht", local=[["1/3", "2/3"], ["2/3", "1/3"]])
    >>> coins = credal_network(graph)
    >>> A, B = coins.variables.values()
    >>> differ = coins.lower(A["h"] ^ B["h"])
    >>> print(differ, differ.network.lower(A["h"] ^ B["h"]), differ.network.is_precise)
    4/9 4/9 True
    """

    _kind, _takes_expressions, _adds_mixtures = "a credal network", True, True

    def __init__(self, nodes: Sequence[NetworkNode], among: Sequence[Variable] = ()) -> None:
        """A table is about the variables ``among``, if those are not just the nodes."""
        self._nodes = tuple(nodes)
        self._among = tuple(among or (node.variable for node in nodes))
        self._places = {node.variable: place for place, node in enumerate(nodes)}
        held = list(formulas_in([row for node in nodes for row in node.rows if isinstance(row, VaryingCredalSet)]))
        self.formulas = with_ranges(held) if held else None

    @cached_property
    def space(self) -> Space:
        """The joint values of the nodes, in their order."""
        spaces = [variable.space for variable in self._among]
        return ProductSpace(spaces) if len(spaces) > 1 else spaces[0]

    @cached_property
    def variables(self) -> Mapping[Hashable, Mapping[Hashable, VariableEvent]]:
        """For each node and each of its states, the event that it is in that state."""

        def events(node: NetworkNode) -> _ByName[VariableEvent]:
            found = {state: on_variables(node.states.event([state]), [node.variable]) for state in node.states}
            return _ByName(cast(dict[Hashable, VariableEvent], found), f"{node.variable} has no state")

        return _ByName({node.name: events(node) for node in self._nodes}, "the network has no node")

    @property
    def is_precise(self) -> bool:
        """Whether it is a Bayesian network: each row is one measure."""
        return all(node.is_precise for node in self._nodes)

    def graph(self) -> DiGraph:
        """A new networkx graph from which ``credal_network`` makes this network. Each row is a ``CredalSet``.

        >>> from exact import credal_network
        >>> import networkx as nx
        >>> graph = nx.DiGraph()
        >>> graph.add_node("A", states="ht", local=[["1/3", "2/3"], ["2/3", "1/3"]])
        >>> list(credal_network(graph).graph())
        ['A']
        """
        from networkx import DiGraph

        graph = DiGraph()
        for node in self._nodes:
            sets = [row.credal_set(node.states) for row in node.rows]
            keys = (values[0] if len(values) == 1 else values for values in joint_values(self._parents(node)))
            local = dict(zip(keys, sets)) if node.parents else sets[0]
            graph.add_node(
                node.name, states=node.states, parents=[self._nodes[p].name for p in node.parents], local=local
            )
        graph.add_edges_from((self._nodes[parent].name, node.name) for node in self._nodes for parent in node.parents)
        return graph

    def _parents(self, node: NetworkNode) -> list[Variable]:
        return [self._nodes[parent].variable for parent in node.parents]

    # Reading gambles

    def _gamble(self, values: GambleLike) -> Gamble:
        from exact.models.networks.factors import tabled

        if isinstance(values, VariableGamble) or (isinstance(values, Gamble) and isinstance(values.space, Layout)):
            return values
        if holds_formulas(table := self.space.gamble(values)):
            return rearranged(table, self._gamble)
        found = tabled(table, self._among)
        return self._about_a_node(found).on_variables(is_event=isinstance(table, Event))

    def _about_a_node(self, table: TableFactor) -> TableFactor:
        """A constant is taken to be about a node with no parents."""
        if table.variables:
            return table
        root = next(node for node in self._nodes if not node.parents)
        return table._replace(variables=(root.variable,), entries=table.entries.repeat(len(root.states)))

    def _read(self, values: GambleLike) -> TableFactor | DiagramFactor:
        from exact.models.networks.factors import FEW_VALUES, layered, paying, tabled

        if holds_formulas(placed := self._gamble(values)):
            return paying(self._read(pattern(placed)), placed)
        gamble, found = expression_of(placed), None
        if prod(variable.space.size for variable in gamble.variables) > FEW_VALUES:
            self._require_nodes(gamble.variables)
            found = layered(gamble, sorted(gamble.variables, key=self._ranks.__getitem__))
        read = found or self._about_a_node(tabled(gamble))
        self._require_nodes(read.variables)
        return read

    def _require_nodes(self, variables: Sequence[Variable]) -> None:
        for variable in variables:
            if variable not in self._places:
                raise InputError(f"the network has no node {variable} with the states {variable.space.names()}")

    @cached_property
    def _ranks(self) -> dict[Variable, int]:
        """The order in which a diagram reads the nodes: parents first, and one branch after another."""
        from exact.models.networks.orders import EliminationPlan

        backwards = EliminationPlan(self._locals, tuple(range(len(self._nodes))), []).below()
        return {self._nodes[place].variable: -rank for rank, place in enumerate(backwards)}

    def _condition(self, given: EventLike) -> VariableEvent:
        return expression_of(self._gamble(given if isinstance(given, Gamble) else self.space.event(given))).as_event()

    def _evidence(self, given: EventLike | None) -> list[TableFactor | DiagramFactor]:
        """Events whose intersection is the condition."""
        from exact.models.networks.factors import TableFactor, conjuncts

        factors = [] if given is None else map(self._read, self._condition(given).factors())
        return [event for each in factors for event in (conjuncts(each) if isinstance(each, TableFactor) else [each])]

    def _factor(self, read: TableFactor | DiagramFactor, locals_: list[NodeTable], sign: int = 1) -> Factor:
        """A diagram adds its states to the ``locals_`` as nodes, and is then a table on the last of them."""
        from exact.models.networks.elimination import Factor
        from exact.models.networks.factors import DiagramFactor

        about = tuple(map(self._places.__getitem__, read.variables))
        if isinstance(read, DiagramFactor):
            locals_ += read.memories(about, len(locals_))
            about = (len(locals_) - 1,)
        return Factor(about, (sign * read.entries).ravel().tolist())

    def _extremes(self, gamble: GambleLike) -> tuple[Fraction, Fraction]:
        payoffs = self._read(gamble).vector
        return min(payoffs), max(payoffs)

    def _doubtful_events(self, *gambles: Gamble) -> dict[tuple[int, ...], Event]:
        """A joint outcome is null if one of its rows leaves out its state."""
        events: dict[tuple[int, ...], Event] = {}
        for place, node in enumerate(self._nodes):
            family = [*self._parents(node), node.variable]
            values = ProductSpace(variable.space for variable in family)
            for entry, masses in enumerate(masses for row in node.rows for masses in zip(*row.points)):
                if any(mass == 0 for mass in masses):
                    events[place, entry] = on_variables(values.event([values.outcome(entry)]), family).as_event()
        return events

    # Questions

    @per_point
    def _locals(self) -> list[NodeTable]:
        from exact.models.networks.previsions import whole_local

        return list(map(whole_local, self._nodes))

    def _previsions(self, gambles: Sequence[GambleLike], query: Query) -> list[Value | Bounds]:
        from exact.models.networks.previsions import NetworkQuery

        evidence, budget = self._evidence(query.given), DEFAULT_BUDGET if query.budget is None else query.budget
        observed, questions, answers = list(self._locals), dict[tuple[int, ...], NetworkQuery](), []
        width = Fraction(0) if current_point() else query.width or Fraction(0)  # a formula is exact
        condition = [self._factor(event, observed) for event in evidence]
        for table in map(self._read, gambles):
            locals_ = list(observed)
            about, payoffs = self._factor(table, locals_, 1 if query.side == "lower" else -1)
            question = NetworkQuery(locals_, about, condition, query.rule, budget)
            if len(locals_) == len(observed):  # tables on the same nodes share their steps
                question = questions.setdefault(about, question)
            solution = question.lower(payoffs, width * table.denominator)
            answers.append(self._answer(query, table, evidence, solution))
        return answers

    def _answer(
        self,
        query: Query,
        gamble: TableFactor | DiagramFactor,
        evidence: list[TableFactor | DiagramFactor],
        solution: NetworkBounds,
    ) -> Value | Bounds:
        scale = gamble.denominator if query.side == "lower" else -gamble.denominator
        outer, inner = solution.low / scale, solution.high / scale
        low, high = sorted((outer, inner))

        def certify() -> Certificate:
            problem = {"kind": "networks.value" if low == high else "networks.bounds", "network": self._statement}
            question = {"side": query.side, "gamble": self._written(gamble)}
            given = {"given": list(map(self._written, evidence)), "rule": query.rule} if evidence else {}
            answer = text(low) if low == high else [text(low), text(high)]
            return Certificate(problem | question | given, answer, solution.proof | self._premises)

        def reason() -> str:
            if solution.case != "positive":
                chance = "lower probability 0" if solution.case == "null" else "upper probability 0"
                return f"under strong independence the condition has {chance}, so the prevision is vacuous"
            way = "less" if query.side == "lower" else "more"
            limit = way if low == high else f"{way} than {with_decimal(outer)}"
            return f"under strong independence, a Bayesian network gives {with_decimal(inner)}, and none gives {limit}"

        def explain() -> str:
            search = solution.proof["search"]
            names = [str(self._nodes[place].variable) for place in search["order"] if place < len(self._nodes)]
            order = listed(names, len(names))
            cases = sum(move[:1] in ([], ["combine"]) for move in search["moves"])
            bound = f"The bound takes {order} in turn, in {cases:,} {'cases' if cases > 1 else 'case'}."
            return f"{reason()[0].upper()}{reason()[1:]}.\n\n{self._picked(solution)}\n\n{bound}"

        witnesses = {"network": Later(lambda: self._picked(solution)), "is_given_null": solution.case != "positive"}
        found = Evidence(certify, reason, explain, **witnesses)
        if low == high:
            return Value(low, found)
        return Bounds(low, high, found, reached=high - low <= (query.width or 0))

    def _picked(self, solution: NetworkBounds) -> CredalNetwork:
        """The Bayesian network of a solution. A node that does not matter takes its first vertices."""
        nodes = []
        for place, node in enumerate(self._nodes):
            picks = solution.choice.get(place, [0] * len(node.rows))
            nodes.append(
                replace(node, rows=tuple(LocalCredalSet((row.points[pick],)) for row, pick in zip(node.rows, picks)))
            )
        return CredalNetwork(nodes, self._among)

    def _written(self, read: TableFactor | DiagramFactor) -> Json:
        from exact.models.networks.factors import DiagramFactor

        values = read.formulas or read.vector.to_json()
        table = {"nodes": [self._places[variable] for variable in read.variables], "values": values}
        return table | {"layers": read.layers} if isinstance(read, DiagramFactor) else table

    @cached_property
    def _statement(self) -> list[Json]:
        return [node.to_json() for node in self._nodes]

    @per_point
    def _premises(self) -> Json:
        """The proof that the points of each row that is stated as a set span it."""
        proofs = [proof for node in self._nodes for row in node.rows if (proof := row.premise()) is not None]
        return {"sets": proofs} if proofs else {}

    def _avoids(self, loss: Loss) -> Verdict:
        [lower] = self._previsions([SURE], Query("lower"))
        return from_prevision(f"avoids_{loss}", True, lower, "each of its rows has a measure")

    def given(self, event: EventLike, *, rule: str = "natural") -> UpdatedModel:
        return UpdatedNetwork.of(self, event, rule)

    def credal_set(self) -> CredalSet:
        """The hull of its Bayesian networks, on ``space``. Only a network with few rows has room for that."""
        return self._credal_set

    @for_all_points
    def _credal_set(self) -> CredalSet:
        """Each row draws a state, independently of the others. A node takes that of the row which its parents pick."""
        rows = [row.credal_set(node.states) for node in self._nodes for row in node.rows]
        if len(rows) > _MOST_LISTED_ROWS or prod(row.space.size for row in rows) > 2**_MOST_LISTED_ROWS:
            raise LimitError(_UNLISTED)
        if set(self._among) != set(self._places):
            raise NotApplicableError("some variables are no nodes of the network, so it has no joint measures on them")
        if len(rows) == 1:
            return rows[0]
        starts = list(accumulate((len(node.rows) for node in self._nodes), initial=0))

        def state(place: int, drawn: Sequence[int]) -> int:
            row = 0
            for parent in self._nodes[place].parents:
                row = row * len(self._nodes[parent].states) + state(parent, drawn)
            return drawn[starts[place] + row]

        def joint(drawn: Sequence[int]) -> int:
            position = 0
            for variable in self._among:
                position = position * variable.space.size + state(self._places[variable], drawn)
            return position

        draws, targets = strong_product(*rows), list(map(joint, product(*(range(row.space.size) for row in rows))))
        return draws.image(lambda outcome: self.space.outcome(targets[draws.space.index(outcome)]), self.space)

    def _tabulated(self, gambles: Sequence[Gamble]) -> tuple[CredalSet, list[Gamble]]:
        own = self._of_nodes
        for gamble in gambles:
            self._read(gamble)  # which refuses a variable that is no node
        return own.credal_set(), [table_on(own.space, gamble, own._among) for gamble in gambles]

    @cached_property
    def _of_nodes(self) -> CredalNetwork:
        """The same network, without the variables that are no nodes."""
        nodes = [variable for variable in self._among if variable in self._places]
        return self if len(nodes) == len(self._among) else CredalNetwork(self._nodes, nodes)

    # As a value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CredalNetwork) and (self._nodes, self._among) == (other._nodes, other._among)

    def __hash__(self) -> int:
        return hash(self._among)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._nodes, self._among)

    def _table(self) -> Table:
        def members(node: NetworkNode, row: LocalCredalSet | VaryingCredalSet) -> Sequence[object]:
            return (
                row.described() if isinstance(row, VaryingCredalSet) else [Measure(node.states, p) for p in row.points]
            )

        def lines() -> Iterator[list[object]]:
            for node in self._nodes:
                parents = self._parents(node)
                for values, row in zip(joint_values(parents), node.rows):
                    for place, member in enumerate(members(node, row)):
                        yield ["  or" if place else spelled_row(node.variable, parents, values), str(member)]

        title = "Bayesian network" if self.is_precise else "Credal network under strong independence"
        rows = (row for node in self._nodes for row in node.rows)
        count = sum(len(row.described() if isinstance(row, VaryingCredalSet) else row.points) for row in rows)
        return Table.abridged(title, (), lines(), count)


_MOST_LISTED_ROWS = 10
_UNLISTED = (
    "this needs the joint measures of the network, whose number multiplies with each row. They are listed only if "
    f"the numbers of states of all rows multiply to at most {2**_MOST_LISTED_ROWS:,}. Ask for previsions"
)
