"""Tree decompositions, found by eliminating the variables in a good order.

The least width is NP-hard to find, so several orders are tried. Sets of variables are bit masks here, which keeps
even a hopelessly wide graph quick enough to be refused with its width.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import heapify, heappop, heappush
from math import prod

from exact.errors import LimitError

MAX_CELLS, MAX_BAG = 25_000_000, 2**20  # joint values, in all bags and in one
_NARROW = 32  # a greedy order gives up past this width, where no table could be held


class TooWide(LimitError):
    """The tables that a question needs are past the limit."""


@dataclass
class Bag:
    """Its ``variables`` begin with the ``shared`` ones that its parent has too. Its ``children`` come before it."""

    variables: tuple[int, ...]
    shared: int
    children: list[int] = field(default_factory=list)

    @property
    def separator(self) -> tuple[int, ...]:
        return self.variables[: self.shared]


@dataclass
class Tree:
    """The bags that hold any one variable are connected. The last bag is the root, and is empty."""

    bags: list[Bag]

    @cached_property
    def width(self) -> int:
        return max(1, *(len(bag.variables) for bag in self.bags)) - 1

    @cached_property
    def _holders(self) -> dict[int, list[int]]:
        holders: dict[int, list[int]] = {}
        for place, bag in enumerate(self.bags):
            for variable in bag.variables:
                holders.setdefault(variable, []).append(place)
        return holders

    def home(self, scope: frozenset[int]) -> int | None:
        """The first bag that holds these variables, if any does."""
        if not scope:
            return len(self.bags) - 1
        if len(scope) > self.width + 1:
            return None
        candidates = min((self._holders.get(variable, []) for variable in scope), key=len)
        return next((place for place in candidates if scope.issubset(self.bags[place].variables)), None)

    def binary(self) -> Tree:
        """The same with at most two children to a bag, so that few running values meet in one."""
        bags, places = list[Bag](), list[int]()
        for bag in self.bags:
            children = [places[child] for child in bag.children]
            first = children[:1]
            for child in children[1:-1]:
                bags.append(Bag(bag.variables, len(bag.variables), [*first, child]))
                first = [len(bags) - 1]
            bags.append(Bag(bag.variables, bag.shared, first + children[1:][-1:]))
            places.append(len(bags) - 1)
        return Tree(bags)

    @cached_property
    def written(self) -> list[object]:
        """As certificates state it."""
        return [{"variables": list(bag.variables), "children": bag.children} for bag in self.bags]


def _members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


Graph = dict[int, int]  # the neighbours of each variable
Elimination = dict[int, int]  # the variables in order, each with its neighbours among the later ones


def _in_order(graph: Graph, order: Sequence[int]) -> Elimination:
    """It is enough to hand a variable's later neighbours to the first of them. Here bit k is the k-th variable."""
    ranks = {variable: rank for rank, variable in enumerate(order)}
    later = [sum(1 << ranks[other] for other in _members(graph[variable])) for variable in order]
    for rank in range(len(order)):
        later[rank] = later[rank] >> rank + 1 << rank + 1
        if later[rank]:
            later[next(_members(later[rank]))] |= later[rank]
    return dict(zip(order, later))


def _degree(graph: Graph, variable: int) -> int:
    return graph[variable].bit_count()


def _fill_in(graph: Graph, variable: int) -> int:
    """Twice the number of edges that its elimination adds."""
    near = graph[variable]
    if near.bit_count() > _NARROW:
        return near.bit_count() ** 2
    return sum((near & ~graph[other]).bit_count() - 1 for other in _members(near))


def _greedy(graph: Graph, score: Callable[[Graph, int], int]) -> list[int]:
    """The variable with the least score goes next. Only the scores of its neighbours are worked out again."""
    left, order = dict(graph), []
    scores = {variable: score(left, variable) for variable in left}
    queue = [(value, variable) for variable, value in scores.items()]
    heapify(queue)
    while queue:
        value, variable = heappop(queue)
        if variable not in left or value != scores[variable]:
            continue
        if left[variable].bit_count() > _NARROW:
            break
        order.append(variable)
        near = left.pop(variable)
        for other in _members(near):
            left[other] = (left[other] | near) & ~(1 << other | 1 << variable)
        for other in _members(near):
            scores[other] = score(left, other)
            heappush(queue, (scores[other], other))
    return order + sorted(left, key=lambda variable: _degree(left, variable))


def _banded(graph: Graph) -> list[int]:
    import networkx as nx

    listed = nx.from_dict_of_lists({variable: list(_members(near)) for variable, near in graph.items()})
    return list(nx.utils.reverse_cuthill_mckee_ordering(listed))


def _orders(graph: Graph) -> Iterator[list[int]]:
    yield sorted(graph)
    yield _greedy(graph, _degree)
    yield _greedy(graph, _fill_in)
    yield _banded(graph)


def decompose(cliques: Collection[frozenset[int]], sizes: Sequence[int], largest_bag: int = MAX_BAG) -> Tree:
    """A tree in which each clique lies in some bag. ``sizes`` has the number of values of each variable."""
    graph: Graph = {}
    for clique in cliques:
        mask = sum(1 << variable for variable in clique)
        for variable in clique:
            graph[variable] = graph.get(variable, 0) | mask & ~(1 << variable)
    least = max(1, max(map(len, cliques), default=0)) - 1  # no tree is narrower
    widths, trees = [], []
    for order in _orders(graph):
        elimination = _in_order(graph, order)
        widths.append(max((near.bit_count() for near in elimination.values()), default=0))
        if widths[-1] <= _NARROW:
            tree = _tree(elimination)
            cells = [prod(sizes[variable] for variable in bag.variables) for bag in tree.bags]
            if sum(cells) <= MAX_CELLS and max(cells) <= largest_bag:
                trees.append((sum(cells) * (1 + widths[-1]), tree))
        if trees and min(widths) == least:
            break
    if not trees:
        raise TooWide(
            f"the narrowest tree decomposition that was found has width {min(widths)}, which is too wide: "
            f"its bags may have {largest_bag:,} joint values each, and {MAX_CELLS:,} in all"
        )
    return min(trees, key=lambda found: found[0])[1]


def _tree(elimination: Elimination) -> Tree:
    """Each variable has a bag with its later neighbours. A bag that lies within a child's takes that child's place."""
    order, bags = list(elimination), dict[int, Bag]()
    waiting: dict[int, list[int]] = {}  # the children of each bag to come
    roots: list[int] = []  # the latest: parts that share no variable are strung on a path
    for rank, (variable, later) in enumerate(elimination.items()):
        ranks = list(_members(later))
        separator = sorted(order[other] for other in ranks)
        children, own = waiting.pop(rank, []), [variable]
        if (wider := next((child for child in children if bags[child].shared > len(ranks)), None)) is not None:
            absorbed = bags.pop(wider)
            children = absorbed.children + [child for child in children if child != wider]
            own = [other for other in absorbed.variables if other not in separator]
        if ranks:
            waiting.setdefault(ranks[0], []).append(rank)
        else:
            children, roots = roots + children, [rank]
        bags[rank] = Bag((*separator, *own), len(separator), children)
    bags[len(order)] = Bag((), 0, roots)
    places = {rank: place for place, rank in enumerate(bags)}
    return Tree([Bag(bag.variables, bag.shared, [places[child] for child in bag.children]) for bag in bags.values()])
