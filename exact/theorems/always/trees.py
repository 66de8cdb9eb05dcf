"""The proof of a law, as a tree of cases. ``docs/certificates/always.md`` specifies its JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.core.certificates import Json
from exact.numbers.algebraic import from_flint
from exact.numbers.rational_functions import RationalFunction
from exact.numbers.rationals import text
from exact.theorems.always.partial import Fact

if TYPE_CHECKING:
    from flint import fmpq_mpoly

    from exact.theorems.always.cells import CellTree, OutcomeCell


class WeightedProduct(NamedTuple):
    """A positive weight, times some facts, times the squares of some ``roots``."""

    weight: Fraction
    facts: tuple[Fact, ...] = ()
    roots: tuple[fmpq_mpoly, ...] = ()


Sum: TypeAlias = list[WeightedProduct]


class Stake(NamedTuple):
    """The factor of the gamble of a term. Unless it may have any sign, ``products`` show that it is nonnegative."""

    term: int
    polynomial: fmpq_mpoly
    products: Sum | None


class Slack(NamedTuple):
    """What is left on a cell: a ``margin`` in the numbers alone, and the ``rest``."""

    margin: Sum
    rest: Sum


@dataclass
class SettledCase:
    """The claim is true in this case, or the assumption at a position is not."""

    unmet: int | None = None


@dataclass
class Contradiction:
    products: Sum


@dataclass
class Incoherence:
    """A multiple of the ``target`` exceeds the ``bets`` by a slack on each cell that is not empty."""

    bets: list[Stake]
    target: Stake | None
    region: str | int | None  # "everywhere", or a class of outcomes, if that has a margin beside the conditions
    bounds: Sequence[int]
    cells: Sequence[CellTree]
    slacks: dict[OutcomeCell, Slack]
    empty: Mapping[OutcomeCell, Sum]
    needs: Sequence[Fact] = ()  # that let a gamble be a bet

    def sums(self) -> Iterator[Sum]:
        yield from (stake.products or [] for stake in (*self.bets, self.target) if stake)
        yield from (part for slack in self.slacks.values() for part in slack)
        yield from self.empty.values()


@dataclass
class Split:
    """The cases in which a fact holds or a term is true, and in which not. A lemma rules out the second at once."""

    question: Fact | int
    yes: Tree
    no: Tree
    is_lemma: bool = False
    is_of_claim: bool = False  # whether it is made to evaluate the claim or an assumption

    @cached_property
    def uses(self) -> set[Fact]:
        return used_facts(self.yes) | used_facts(self.no)


Tree: TypeAlias = SettledCase | Contradiction | Incoherence | Split


def used_facts(tree: Tree) -> set[Fact]:
    if isinstance(tree, Split):
        return tree.uses
    if isinstance(tree, Incoherence):
        products = (product for each in tree.sums() for product in each)
        return {fact for product in products for fact in product.facts}.union(tree.needs)
    return {fact for product in tree.products for fact in product.facts} if isinstance(tree, Contradiction) else set()


def after_lemma(fact: Fact, refutation: Tree, rest: Tree) -> Tree:
    """A proof that may use the fact, whose negation has that refutation."""
    return Split(fact, rest, refutation, is_lemma=True) if fact in used_facts(rest) else rest


def _code(polynomial: fmpq_mpoly) -> str:
    if polynomial.is_constant():
        return text(from_flint(polynomial.leading_coefficient()))
    return str(RationalFunction(polynomial).code)


def _sum_json(products: Sum, facts: Sequence[Fact | None]) -> list[object]:
    return [
        [text(weight), *map(facts.index, factors), *({"square": _code(root)} for root in roots)]
        for weight, factors, roots in products
    ]


def tree_json(tree: Tree, facts: tuple[Fact, ...] = ()) -> Json:
    if isinstance(tree, SettledCase):
        return {} if tree.unmet is None else {"unmet": tree.unmet}
    if isinstance(tree, Contradiction):
        return {"contradiction": _sum_json(tree.products, facts)}
    if isinstance(tree, Incoherence):
        return _incoherence_json(tree, facts)
    if isinstance(fact := tree.question, int):
        return {"term": fact, "cases": [tree_json(tree.yes, facts), tree_json(tree.no, facts)]}
    cases = [tree_json(tree.yes, (*facts, fact)), tree_json(tree.no, (*facts, fact.negated()))]
    return _split_json(fact, cases)


def _split_json(fact: Fact, cases: list[Json]) -> Json:
    if fact.strict:
        return {"split": _code(-fact.polynomial), "cases": cases[::-1]}
    return {"split": _code(fact.polynomial), "cases": cases}


def _incoherence_json(leaf: Incoherence, facts: tuple[Fact, ...]) -> Json:
    def stake_json(stake: Stake) -> list[object]:
        return [stake.term, _code(stake.polynomial) if stake.products is None else _sum_json(stake.products, facts)]

    def cells_json(trees: Iterable[CellTree]) -> list[Json]:
        return [_split_json(x.fact, cells_json(x.halves)) if isinstance(x, tuple) else cell_json(x) for x in trees]

    def cell_json(cell: OutcomeCell) -> Json:
        known = [*facts, *cell.facts, *cell.bounds]
        if cell in leaf.empty:
            return {"empty": _sum_json(leaf.empty[cell], known)}
        margin, rest = leaf.slacks.get(cell, Slack([], []))
        return {"margin": _sum_json(margin, facts), "slack": _sum_json(rest, known)}

    found: Json = {"bets": list(map(stake_json, leaf.bets)), "bounds": list(leaf.bounds)}
    if leaf.target:
        found["target"] = stake_json(leaf.target)
    if leaf.region is not None:
        found |= {"class": leaf.region} if isinstance(leaf.region, int) else {leaf.region: True}
    return found | {"cells": cells_json(leaf.cells)}
