"""A mostly constant vector behaves as the same one written out."""

import pickle
import random
from fractions import Fraction

import numpy as np

from exact.numbers.sparse import MostlyConstant, padded
from exact.numbers.vectors import Vector, combine

SIZE = 1000


def random_pair(rng):
    """A vector, and its entries as a list."""
    usual, members = (
        Fraction(rng.choice([0, 0, 1, 2**70]), rng.randint(1, 4)),
        rng.sample(range(SIZE), rng.randint(0, 5)),
    )
    factor = Fraction(rng.randint(-3, 3), rng.randint(1, 4))
    vector = Vector.constant(usual, SIZE).plus(factor, Vector.indicator(members, SIZE))
    assert type(vector.numerators) is MostlyConstant
    return vector, [usual + factor if x in members else usual for x in range(SIZE)]


def test_arithmetic_agrees_with_lists():
    rng = random.Random(0)
    for _ in range(15):
        (f, first), (g, second) = random_pair(rng), random_pair(rng)
        written = Vector.of(first)
        assert f == written == pickle.loads(pickle.dumps(f)) and hash(f) == hash(written)
        assert (list(f), f[-1], f.support()) == (first, first[-1], written.support())
        assert np.asarray(f.numerators, object).tolist() == list(written.numerators)
        assert f.numerators.count(0) == first.count(0)
        assert list(combine([(2, f), (Fraction(-1, 3), g)])) == [2 * x - y / 3 for x, y in zip(first, second)]
        assert list(f.times(g)) == list(written.times(g)) == [x * y for x, y in zip(first, second)]
        assert list(padded(f.numerators, 3, {1: 7})) == [*written.numerators, 0, 7, 0]


def test_orthogonality_counts_the_usual_value():
    mass = {3: Fraction(1, 4), 9: Fraction(3, 4)}
    prices = {price: Vector.indicator([3, 4], SIZE).plus(-price, Vector.constant(1, SIZE)) for price in mass.values()}
    assert Vector.orthogonal(prices, mass) == [Fraction(1, 4)]
