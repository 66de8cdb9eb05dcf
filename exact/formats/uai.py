"""Credal and Bayesian networks in the UAI formats ``V-CREDAL``, ``H-CREDAL`` and ``BAYES``.

The first two are those of the Crema library. ``docs/networks.md`` describes all three.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from exact.core.spaces import Space
from exact.core.tables import label
from exact.errors import ExactError, InputError, LimitError
from exact.formats.text import PathLike, read_text, replacing
from exact.models.desirability import Assessment, Model, P
from exact.models.networks import CredalNetwork
from exact.models.networks.nodes import (
    MAX_ROWS,
    LocalCredalSet,
    NetworkNode,
    NodeError,
    VaryingCredalSet,
    joint_values,
    require_acyclic,
    row_of,
    spelled_row,
    variable_for,
)
from exact.numbers.rationals import excerpt, rational, text
from exact.numbers.vectors import Vector

__all__ = ["read_network", "write_network"]

MAX_STATES, MAX_BOUNDED_STATES = 10_000, 100
_FREE_ROWS = 1000  # a row with no inequality takes no room in a file


class _UaiTokens:
    """The words of a file, with the ``line`` of the one that was read last."""

    def __init__(self, path: PathLike) -> None:
        lines = enumerate(read_text(path).split("\n"), 1)
        self._left = [(number, word) for number, line in lines for word in line.split()][::-1]
        self._numbers: dict[str, Fraction] = {}
        self.path, self.line = path, 1

    def __len__(self) -> int:
        return len(self._left)

    def error(self, cause: object, line: int = 0) -> InputError:
        return InputError(f"{label(self.path)}:{line or self.line}: {cause}")

    def word(self, what: str) -> str:
        if not self._left:
            raise self.error(f"the file ends before {what}")
        self.line, word = self._left.pop()
        return word

    def whole(self, what: str, least: int, most: int) -> int:
        word = self.word(what)
        if not (word.isascii() and word.isdigit() and len(word) < 19 and least <= int(word) <= most):
            wanted = f"{least:,}" if least == most else f"a whole number from {least} to {most:,}"
            raise self.error(f"{what} must be {wanted}, not {excerpt(word)}")
        return int(word)

    def count(self, what: str, unit: int, least: int = 1) -> int:
        """How many groups of ``unit`` numbers follow."""
        count = self.whole(f"the count of numbers for {what}", least, 10**12)
        if count % unit:
            raise self.error(f"the count of numbers for {what} must be a multiple of {unit}, not {count}")
        if count > len(self):
            raise self.error(f"the file ends before the {count:,} numbers for {what}")
        return count // unit

    def numbers(self, count: int, what: str) -> list[Fraction]:
        return [self._number(self.word(f"all numbers for {what}"), what) for _ in range(count)]

    def _number(self, word: str, what: str) -> Fraction:
        if word not in self._numbers:
            try:
                self._numbers[word] = rational(word)
            except InputError as error:
                raise self.error(f"for {what}, {error}") from None
        return self._numbers[word]


def read_network(path: PathLike, *, normalize: bool = False) -> CredalNetwork:
    """The network in the ``V-CREDAL``, ``H-CREDAL`` or ``BAYES`` file at ``path``. Nodes and states count from 0.

    Decimals are exact, so each vertex must sum to 1. With ``normalize=True``, one that was rounded is scaled to do so.

    >>> from pathlib import Path
    >>> from exact import read_network
    >>> _ = Path("two.uai").write_text("V-CREDAL 2  2 2  2  1 0  2 0 1  4 0.1 0.9 0.2 0.8  2 0.9 0.1  2 0.3 0.7")
    >>> net = read_network("two.uai")
    >>> print(net.lower(net.variables[1][0]), net.upper(net.variables[0][0], given=net.variables[1][0]))
    9/25 3/7
    """
    tokens = _UaiTokens(path)
    kind = tokens.word("its type")
    if kind.upper() not in _READERS:
        raise tokens.error(f"a network starts with V-CREDAL, H-CREDAL or BAYES, not with {excerpt(kind)}")
    count = tokens.whole("the number of nodes", 1, MAX_ROWS)
    sizes = [tokens.whole(f"the number of states of node {node}", 1, MAX_STATES) for node in range(count)]
    parents, lines = _families(tokens, sizes)
    spaces = {size: Space(range(size)) for size in set(sizes)}
    variables = [variable_for(node, spaces[size]) for node, size in enumerate(sizes)]
    try:
        require_acyclic(variables, [parents[node] for node in range(count)])
    except NodeError as error:
        raise tokens.error(error, lines[error.place]) from None
    rows = {}
    for node in parents if kind.upper() == "BAYES" else range(count):
        own = [variables[parent] for parent in parents[node]]
        names = [spelled_row(variables[node], own, values) for values in joint_values(own)]
        order = _block_order([sizes[parent] for parent in parents[node]], kind.upper())
        blocks = _READERS[kind.upper()](tokens, variables[node].space, [names[row] for row in order], normalize)
        rows[node] = tuple(block for _, block in sorted(zip(order, blocks), key=lambda pair: pair[0]))
    if tokens:
        extra = tokens.word("")
        raise tokens.error(f"the last table has ended, but {excerpt(extra)} follows")
    return CredalNetwork([NetworkNode(node, variables[node], parents[node], rows[node]) for node in range(count)])


def _families(tokens: _UaiTokens, sizes: Sequence[int]) -> tuple[dict[int, tuple[int, ...]], dict[int, int]]:
    """The parents of each node, in the order of the file, and the line that gives them."""
    parents, lines, count = dict[int, tuple[int, ...]](), dict[int, int](), len(sizes)
    for _ in range(tokens.whole("the number of tables", count, count)):
        length = tokens.whole("the number of nodes in a table", 1, count)
        *own, node = family = [tokens.whole("a node", 0, count - 1) for _ in range(length)]
        if node in parents:
            raise tokens.error(f"X{node} already has a table, on line {lines[node]}. A node comes after its parents")
        if len(set(family)) < length:
            raise tokens.error(f"the table of X{node} names a node twice")
        rows = prod(sizes[parent] for parent in own)
        if rows > MAX_ROWS:
            raise LimitError(str(tokens.error(f"the parents of X{node} have more than {MAX_ROWS:,} joint values")))
        if rows > len(tokens) + _FREE_ROWS:
            raise tokens.error(f"the file is too short for the {rows:,} rows of X{node}")
        parents[node], lines[node] = tuple(own), tokens.line
    return parents, lines


def _block_order(sizes: Sequence[int], kind: str) -> Sequence[int]:
    """The row of each block of a file, where rows have the last parent fastest.

    Crema takes the place that a block would have with the first parent fastest, and converts it once more.
    """
    if kind == "BAYES":
        return range(prod(sizes))
    rows = {values: row for row, values in enumerate(product(*map(range, sizes)))}
    first_fastest = [rows[values[::-1]] for values in product(*map(range, reversed(sizes)))]
    return [first_fastest[row] for row in first_fastest]


def _measure(tokens: _UaiTokens, states: Space, name: str, normalize: bool) -> Vector:
    masses = Vector.of(tokens.numbers(len(states), name))
    total = sum(masses.numerators)
    if min(masses.numerators) < 0:
        raise tokens.error(f"a vertex for {name} has the negative mass {text(min(masses))}")
    if total != masses.denominator and not (normalize and total):
        is_near = 50 * abs(total - masses.denominator) < total
        advice = ". If they were rounded, read the file with normalize=True" if is_near else ""
        raise tokens.error(f"the masses of a vertex for {name} sum to {text(sum(masses))}, not to 1{advice}")
    return masses if total == masses.denominator else Vector(masses.numerators, total)


def _vertices(tokens: _UaiTokens, states: Space, names: Sequence[str], normalize: bool) -> Iterator[LocalCredalSet]:
    for name in names:
        yield LocalCredalSet(
            tuple(_measure(tokens, states, name, normalize) for _ in range(tokens.count(name, len(states))))
        )


def _precise(tokens: _UaiTokens, states: Space, names: Sequence[str], normalize: bool) -> Iterator[LocalCredalSet]:
    count = len(names) * len(states)
    tokens.whole(f"the count of numbers for {names[0].split()[0]}", count, count)
    for name in names:
        yield LocalCredalSet((_measure(tokens, states, name, normalize),))


def _half_spaces(
    tokens: _UaiTokens, states: Space, names: Sequence[str], normalize: bool
) -> Iterator[LocalCredalSet | VaryingCredalSet]:
    """``A p <= b``, where ``p`` has the masses of all rows, and each inequality is about one row."""
    node, size = names[0].split()[0], len(states)
    if size > MAX_BOUNDED_STATES:
        raise LimitError(str(tokens.error(f"{node} has more than {MAX_BOUNDED_STATES} states, so give its vertices")))
    sides, lines = [], {}
    for _ in range(tokens.count(f"the matrix of {node}", len(names) * size, least=0)):
        blocks = [tokens.numbers(size, f"the matrix of {node}") for _ in names]
        block, *others = [place for place, entries in enumerate(blocks) if any(entries)] or [0]
        if others:
            raise tokens.error(f"an inequality ties {names[block]} to {names[others[0]]}. Each must be about one row")
        sides.append((block, blocks[block]))
        lines[block] = tokens.line
    tokens.whole(f"the count of bounds for {node}", len(sides), len(sides))
    constraints: list[list[Assessment]] = [[] for _ in names]
    for (block, entries), bound in zip(sides, tokens.numbers(len(sides), f"the bounds for {node}")):
        constraints[block].append(P(states.gamble(entries)) <= bound)
    for block, name in enumerate(names):
        try:
            yield row_of(states, Model(states, constraints[block]))
        except ExactError as error:
            raise tokens.error(f"in the row for {name}, {error}", lines.get(block, 0)) from None


_READERS: dict[str, Callable[[_UaiTokens, Space, Sequence[str], bool], Iterator[LocalCredalSet | VaryingCredalSet]]] = {
    "V-CREDAL": _vertices,
    "H-CREDAL": _half_spaces,
    "BAYES": _precise,
}


def write_network(path: PathLike, network: CredalNetwork) -> None:
    """Write a network to ``path`` as ``V-CREDAL``. Nodes and states are numbered in their order, and lose their names.

    A mass with no finite decimal is written as a fraction, which other programs may not read.

    >>> from pathlib import Path
    >>> from exact import read_network, write_network
    >>> _ = Path("one.uai").write_text("H-CREDAL 1  2  1  1 0  2 1 0  1 0.25")
    >>> write_network("vertices.uai", read_network("one.uai"))
    >>> print(*Path("vertices.uai").read_text().split())
    V-CREDAL 1 2 1 1 0 4 0.25 0.75 0 1
    """
    if not isinstance(network, CredalNetwork):
        raise InputError(f"a credal network is needed here, not a {type(network).__name__}")
    nodes = network._nodes
    lines = ["V-CREDAL", str(len(nodes)), " ".join(str(len(node.states)) for node in nodes), str(len(nodes))]
    lines += [" ".join(map(str, (len(node.parents) + 1, *node.parents, place))) for place, node in enumerate(nodes)]
    for node in nodes:
        lines.append("")
        for row in _block_order([len(nodes[parent].states) for parent in node.parents], "V-CREDAL"):
            points = node.rows[row].points
            lines += [str(len(points) * len(node.states)), *(" ".join(map(_decimal, point)) for point in points)]
    with replacing(path) as file:
        file.write("\n".join(lines) + "\n")


def _decimal(mass: Fraction) -> str:
    places = mass.denominator.bit_length()
    if mass.denominator == 1 or 10**places % mass.denominator:
        return text(mass)
    return f"0.{text(mass * 10**places).zfill(places).rstrip('0')}"
