"""The search for a counterexample among many small models at once, in floats.

A model is a few lexicographic measures on a few points. Each has a whole weight in one of three layers at each point,
and is vacuous where its weights are 0. Models start with simple numbers, and keep those changes that bring the law no
further from failing. What is found is only a candidate.

The last axis of each array runs over the models. Before it come the points, and for weights then the measures.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.core.terms import Apply, Constant, Symbol, Term, fold
from exact.solver.positivity import SIMPLE
from exact.theorems.always.counterexamples import Candidate, ValuedOutcome
from exact.theorems.always.laws import Law
from exact.theorems.always.unknowns import EXTREMES, NATURAL, QUALITIES, REGULAR, SIGNS

Array: TypeAlias = NDArray[np.float64]

MODELS = 500
MAX_POINTS = 32
_TOLERANCE = 1e-9
_STEP = 0.002  # how far an equality is from being a strict inequality
_FAR = 0.3  # how far a truth value is from the other
_LAYERS = np.array([1, 1e-30, 1e-60])
_MOST_CANDIDATES = 3
_LARGEST = 10**30


def _truth(condition: NDArray[np.bool_]) -> Array:
    return condition.astype(float)


_OPERATIONS: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda x, y: x / np.where(abs(y) > _TOLERANCE, y, np.nan),
    "^": np.power,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.minimum,
    "or": np.maximum,
    "implies": lambda x, y: np.maximum(1 - x, y),
    ">=": lambda x, y: _truth(x - y >= -_TOLERANCE),
    ">": lambda x, y: _truth(x - y > _TOLERANCE),
    "<=": lambda x, y: _truth(x - y <= _TOLERANCE),
    "<": lambda x, y: _truth(x - y < -_TOLERANCE),
    "=": lambda x, y: _truth(abs(x - y) <= _TOLERANCE),
    "!=": lambda x, y: _truth(abs(x - y) > _TOLERANCE),
}
_UNARY: dict[str, Callable[[Array], Array]] = {"neg": np.negative, "abs": np.abs, "not": lambda x: 1 - x}


def _value(formula: Term, values: dict[str, Array]) -> Array:
    def combine(node: Term, parts: list[Array]) -> Array:
        if isinstance(node, Apply):
            return (
                _UNARY[node.operator](*parts) if node.operator in _UNARY else reduce(_OPERATIONS[node.operator], parts)
            )
        if isinstance(node, Symbol):
            return values[node.name]
        assert isinstance(node, Constant)
        assert isinstance(node.value, int | Fraction)
        return np.array(_clipped(Fraction(node.value)))

    return fold(formula, combine)


class Distances(NamedTuple):
    """How far a statement is from being true, and from being false."""

    true: Array
    false: Array

    def negated(self) -> Distances:
        return Distances(self.false, self.true)

    def both(self, other: Distances) -> Distances:
        return Distances(self.true + other.true, np.minimum(self.false, other.false))


def _at_least_zero(gap: Array) -> Distances:
    size = np.nan_to_num(abs(gap) / (1 + abs(gap)), nan=1.0) + _STEP
    return Distances(np.where(gap >= -_TOLERANCE, 0, size), np.where(gap < -_TOLERANCE, 0, size))


def _distances(statement: Term, values: dict[str, Array]) -> Distances:
    """The value of a term that is a truth value has a name that ends in ``?``, and is nonnegative if it is true."""
    if isinstance(statement, Symbol):
        return _at_least_zero(values[f"{statement.name}?"])
    if not isinstance(statement, Apply):
        return _at_least_zero(_value(statement, values) - 0.5)
    operator = statement.operator
    if operator in ("and", "or", "not", "implies"):
        parts = [_distances(part, values) for part in statement.parts]
        if operator == "implies":
            return parts[0].both(parts[1].negated()).negated()
        whole = reduce(Distances.both, map(Distances.negated, parts) if operator == "or" else parts)
        return whole if operator == "and" else whole.negated()
    gap = _value(statement.parts[0], values) - _value(statement.parts[1], values)
    if operator in ("<=", ">"):
        gap = -gap
    elif operator not in (">=", "<"):
        gap = -abs(gap)
    found = _at_least_zero(gap)
    return found.negated() if operator in ("<", ">", "!=") else found


class Genes(NamedTuple):
    parameters: Array
    classes: Array
    gambles: Array
    weights: Array
    layers: Array


class Population:
    """Models on ``size`` points. The first ``fixed`` of them are one of each class of outcomes."""

    def __init__(self, law: Law, size: int, measures: int, seed: int) -> None:
        self.law, self.size, self.random = law, size, np.random.default_rng(seed)
        self.is_precise = law.family == "precise"
        self.measures = measures
        self.fixed = (
            len(law.classes) if law.has_every_outcome or (size == len(law.classes) and not law.arbitrary) else 0
        )
        self.tables = {
            name: np.array([_clipped(x.values[name]) for x in law.classes]) for name in law.classes[0].values
        }
        self.has_layers = self.is_precise or any(x.given is not None or x.word in QUALITIES for x in law.terms)

    def _drawn(self, *, is_simple: bool) -> Genes:
        law, near = self.law, [float(x) for x in self.law.constants if abs(x) < 1e6]
        further = [each for x in near for each in (-x, x / 2, 0.5 / (x or 1))]
        parameters = [*map(float, SIMPLE[: 12 if is_simple else None]), *near]
        gambles = [0, 0, 0, 1, 1, 1, -1, -1, 2, -2, *near] + ([] if is_simple else [3, -3, 4, 0.5, -0.5, *further])
        weights = (
            [1, 1, 1, 1, 2, 3] + ([] if self.is_precise else [0, 0, 0, 0]) + ([] if is_simple else [2, 4, 5, 7, 9])
        )
        layers = [0, 0, 0, 0, 0, 1, 1, 2] if self.has_layers else [0]
        by_measure = (self.size, self.measures)
        shapes = [(len(law.parameters),), (self.size,), (len(law.arbitrary), self.size), by_measure, by_measure]
        pools = [parameters, range(len(law.classes)), gambles, weights, layers]
        genes = Genes(
            *(self.random.choice(np.array(pool, float), (*shape, MODELS)) for pool, shape in zip(pools, shapes))
        )
        for place in (place for place, name in enumerate(law.parameters) if name in law.ranges.whole):
            genes.parameters[place] = np.ceil(genes.parameters[place] * self.random.integers(1, 4, MODELS))
        genes.classes[: self.fixed] = np.arange(self.fixed)[:, None]
        return genes

    def _changed(self, genes: Genes) -> Genes:
        """About two numbers of each model are drawn anew, or move by a step."""
        chance, drawn = 1.5 * MODELS / sum(each.size for each in genes), self._drawn(is_simple=False)
        found = Genes(*(np.where(self.random.random(old.shape) < chance, new, old) for old, new in zip(genes, drawn)))
        steps = self.random.choice([-1, 1], found.weights.shape) * (self.random.random(found.weights.shape) < chance)
        doubled = np.where((self.random.random(found.weights.shape[1:]) < 0.05) & (found.weights.max(0) < 100), 2, 1)
        return found._replace(weights=np.maximum(found.weights * doubled + steps, self.is_precise))

    def _terms(self, genes: Genes) -> dict[str, Array]:
        values = {f"p{place}": each for place, each in enumerate(genes.parameters)}
        values |= {f"g{place}": each for place, each in enumerate(genes.gambles)}
        values |= {name: table[genes.classes.astype(int)] for name, table in self.tables.items()}
        masses, shape = genes.weights * _LAYERS[genes.layers.astype(int)], genes.classes.shape
        for place, (word, formula, given) in enumerate(self.law.terms):
            sign, name = SIGNS.get(word, 1), f"t{place}"
            gamble = sign * np.broadcast_to(_value(formula, values), shape)
            inside = np.broadcast_to(1.0 if given is None else _value(given, values), shape)
            least = np.where(inside > 0, gamble, np.inf).min(0)
            if word not in EXTREMES:
                least = _lower(masses, gamble, inside, least, is_regular=word in REGULAR)
            if word in ("desirable", "weakly_desirable"):
                is_true = _is_desirable(genes, gamble)
                if word == "weakly_desirable":
                    is_true |= (gamble.min(0) >= 0) | ((masses.min((0, 1)) >= 1) & (least >= -_TOLERANCE))
                least = np.where(is_true, _FAR, np.minimum(least, 0) - _FAR)
            values[f"{name}?"] = least = np.where(np.isfinite(least), least, np.nan)
            values[name] = _truth(least >= -_TOLERANCE) if word in QUALITIES else sign * least
        return values

    def _scores(self, values: dict[str, Array]) -> Array:
        """0 for a counterexample."""
        law = self.law
        score = reduce(np.minimum, (_distances(claim, values).false for claim in law.claims)) + np.zeros(MODELS)
        score += sum(_distances(each, values).true for each in law.assumptions)
        return score + sum(np.isnan(values[f"t{place}?"]) for place in range(len(law.terms)))

    def candidates(self, draws: int, generations: int) -> Iterator[Candidate]:
        """From some fresh draws, and then from generations that descend from the best of those."""
        genes, scores, offered = self._drawn(is_simple=True), np.full(MODELS, np.inf), 0
        for turn in range(draws + generations):
            trial = self._drawn(is_simple=turn < 3) if turn < draws else self._changed(genes)
            with np.errstate(all="ignore"):
                found = self._scores(values := self._terms(trial))
            for model in self._simplest(trial, values, (found == 0).nonzero()[0]):
                yield from self._candidates(trial, values, model)
                if (offered := offered + 1) >= _MOST_CANDIDATES:
                    return
            is_kept = (found > 0) & (found <= scores * self.random.uniform(1, 1.3, MODELS))
            genes = Genes(*(np.where(is_kept, new, old) for new, old in zip(trial, genes)))
            scores = np.where(is_kept, found, scores)

    def _simplest(self, genes: Genes, values: dict[str, Array], models: NDArray[np.intp]) -> list[int]:
        terms = [values[f"t{place}"] for place, term in enumerate(self.law.terms) if term.word in NATURAL]
        numbers = np.array([np.zeros(MODELS), *terms, *genes.parameters, *genes.gambles.reshape(-1, MODELS)])[:, models]
        heights = np.full(numbers.shape, 30.0)
        for denominator in range(12, 0, -1):
            is_whole = abs(numbers * denominator - np.round(numbers * denominator)) < _TOLERANCE
            heights = np.where(is_whole, denominator, heights)
        order: list[int] = models[np.argsort((heights + abs(numbers) / 2).sum(0), kind="stable")][:2].tolist()
        return order

    def _candidates(self, genes: Genes, values: dict[str, Array], model: int) -> Iterator[Candidate]:
        law, points = self.law, []
        for place in range(self.size):
            first, *others = law.classes[int(genes.classes[place, model])].outcomes
            point = ValuedOutcome(first, tuple(map(_rational, genes.gambles[:, place, model])))
            if self.is_precise:
                point = ValuedOutcome(
                    *point[:2], int(genes.layers[place, 0, model]), _rational(genes.weights[place, 0, model])
                )
            points += [
                point,
                *(
                    point._replace(outcome=x, layer=len(_LAYERS))
                    for x in others
                    if law.has_every_outcome and place < self.fixed
                ),
            ]
        terms = [_rational(values[f"t{place}"][model]) for place in range(len(law.terms))]
        parameters = list(map(_rational, genes.parameters[:, model]))
        yield Candidate.matching(law, parameters, points, terms)
        if any(term.word == "weakly_desirable" for term in law.terms):
            yield Candidate.matching(law, parameters, points, terms, barely=True)


def _clipped(value: Fraction) -> float:
    if abs(value) < _LARGEST:
        return float(value)
    return float(_LARGEST if value > 0 else -_LARGEST)


def _rational(value: float) -> Fraction:
    return Fraction(float(value)).limit_denominator(10**8)


def _lower(masses: Array, gamble: Array, inside: Array, vacuous: Array, *, is_regular: bool) -> Array:
    chances = np.einsum("pmn,pn->mn", masses, inside)
    means = np.where(chances > 0, np.einsum("pmn,pn->mn", masses, inside * gamble) / chances, vacuous)
    natural: Array = means.min(0)
    if not is_regular:
        return natural
    reaches = chances >= 1e-15 * masses.sum(0)
    return np.where(reaches.any(0), np.where(reaches, means, np.inf).min(0), natural)


def _is_desirable(genes: Genes, gamble: Array) -> NDArray[np.bool_]:
    """For each measure, the first layer that is not indifferent decides."""
    verdicts = (gamble.min(0) >= 0) & (gamble.max(0) > 0)
    for layer in reversed(range(len(_LAYERS))):
        means = np.einsum("pmn,pn->mn", genes.weights * (genes.layers == layer), gamble)
        verdicts = np.where(abs(means) > _TOLERANCE, means > 0, verdicts)
    found: NDArray[np.bool_] = verdicts.all(0)
    return found


def sizes(law: Law, most: int) -> list[int]:
    """The numbers of points to try: the least ``most``, and one point for each class of outcomes."""
    classes = len(law.classes)
    if law.masses or (least := classes if law.has_every_outcome else 1) > MAX_POINTS:
        return []
    found = [size for size in range(least, least + most) if law.arbitrary or size <= classes]
    return found + ([classes] if found[-1] < classes <= min(MAX_POINTS, most**2) else [])


def candidates(law: Law, point_counts: Iterable[int], draws: int, generations: int, seed: int) -> Iterator[Candidate]:
    """On each number of points in turn: with one measure, and with about as many as there are previsions."""
    previsions = 1 if law.family == "precise" else sum(term.word not in EXTREMES for term in law.terms)
    for size in point_counts:
        for measures in sorted({1, max(1, min(previsions, size, 3 + seed % 2))}):
            yield from Population(law, size, measures, seed).candidates(draws, generations if size > 1 else 0)
