from collections import Counter
from fractions import Fraction as Q
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import (
    Bernstein,
    CountSpace,
    InputError,
    LimitError,
    Space,
    Variables,
    atom,
    atom_size,
    count_vector,
    ex,
    likelihood,
    muhy,
    on_sequences,
    permuted,
    shifted,
)
from tests.models.exchangeability.definitions import COIN, HEADS, SAME, THREE

triples = st.lists(st.integers(-9, 9), min_size=27, max_size=27).map((THREE**3).gamble)


@pytest.mark.parametrize(("categories", "total"), list(product([1, 2, 3, 4], [0, 1, 2, 5])))
def test_count_vectors_are_listed_in_order_and_found_again(categories, total):
    space = CountSpace(Space(range(categories)), total)
    expected = [m for m in product(range(total + 1), repeat=categories) if sum(m) == total]
    assert list(space) == expected == [space.outcome(place) for place in range(len(space))]
    assert [space.index(m) for m in expected] == list(range(len(space)))
    assert (total + 1, *[0] * (categories - 1)) not in space


def test_atoms_partition_the_sequences():
    for counts, size in Counter(count_vector(THREE, x) for x in THREE**4).items():
        assert atom_size(counts) == size == len(atom(THREE, counts).outcomes)
        assert {count_vector(THREE, x) for x in atom(THREE, counts).outcomes} == {counts}


@given(triples)
def test_ex_is_the_average_over_permutations(f):
    moved = [permuted(f, order) for order in permutations([1, 2, 3])]
    assert ex(f) == sum(moved[1:], moved[0]) / 6 == ex(ex(f)) == on_sequences(muhy(f))
    assert muhy(on_sequences(muhy(f))) == muhy(f) == muhy(moved[3])
    assert all(permuted(f, [2, 3, 1])[x] == f[x[1], x[2], x[0]] for x in THREE**3)


@given(triples)
def test_muhy_of_the_first_variables_is_the_mean_on_each_atom(f):
    sums = Counter()
    for x in THREE**5:
        sums[count_vector(THREE, x)] += f[x[:3]]
    assert dict(muhy(f, 5).items()) == {m: sums[m] / atom_size(m) for m in CountSpace(THREE, 5)}


@pytest.mark.parametrize("scale", [1, 2**31, 2**61, 2**63 - 1, -(2**63), 10**40, Q(1, 10**40)])
@pytest.mark.parametrize("length", [2, 3, 1500, 100_000])
def test_muhy_never_wraps_around(scale, length):
    f = (COIN**2).gamble([scale, 1, 0, scale])
    for h in (0, 1, length // 3, length):
        t = length - h
        assert muhy(f, length)[h, t] == Q(scale * (h * (h - 1) + t * (t - 1)) + h * t, length * (length - 1))


def test_muhy_of_many_draws():
    """The mean and the variance of the hypergeometric law."""
    drawn = CountSpace(COIN, 90).count("h")
    for length in (100, 400):
        mean = Q(90 * 30, length)
        assert muhy(drawn, length)[30, length - 30] == mean
        assert muhy((drawn - mean) ** 2, length)[30, length - 30] == mean * (length - 30) / length * (length - 90) / (
            length - 1
        )


@given(st.lists(st.integers(-9, 9), min_size=6, max_size=6))
def test_likelihood_and_shift_give_the_update(values):
    g, seen = CountSpace(THREE, 2).gamble(values), (1, 0, 2)
    for m, chance in likelihood(THREE, seen, 2).items():
        assert chance == Q(atom_size(seen) * atom_size(m), atom_size(map(sum, zip(seen, m))))
    called_off = (THREE**5).gamble(lambda x: g[count_vector(THREE, x[3:])] * (count_vector(THREE, x[:3]) == seen))
    assert shifted(likelihood(THREE, seen, 2) * g, seen) == muhy(called_off)


@given(triples)
def test_the_bernstein_polynomial_is_the_independent_expectation(f):
    p = THREE.measure(["1/2", "1/3", "1/6"])
    expected = sum(value * p[x] * p[y] * p[z] for (x, y, z), value in f.items())
    assert Bernstein(f)(p) == Bernstein(f, 7)(p) == Bernstein(Variables(THREE).at(f, 90, 2, 10**9))(p) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: atom_size([1, -1]), "whole number of at least 0, not -1"),
        (lambda: atom(COIN, {"h": "1/2"}), "count of h must be a whole number"),
        (lambda: atom(COIN, [1, 2, 3]), "3 counts"),
        (lambda: count_vector(COIN, {"h", "t"}), "as a list"),
        (lambda: muhy(SAME, 1), "at least 2"),
        (lambda: muhy([1, 0], 3), "a Gamble is needed"),
        (lambda: ex(HEADS), r"space\*\*n"),
        (lambda: on_sequences(SAME), "CountSpace"),
        (lambda: permuted(SAME, [0, 1]), "at least 1"),
        (lambda: permuted(SAME, [1, 1]), "each of 1 to 2 once"),
        (lambda: likelihood(COIN, [1, 0], 0), "to predict"),
        (lambda: Bernstein(SAME, 1), "degree"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: muhy(HEADS, 10**9),
        lambda: muhy(HEADS, 10**400),
        lambda: muhy(Space("a").everything, 10**12),
        lambda: muhy(CountSpace(COIN, 50_000).count("h"), 100_000),
        lambda: muhy(Space(range(2000)).event([0]), 2),
        lambda: on_sequences(CountSpace(COIN, 40).count("h")),
        lambda: atom_size([10**9, 10**9]),
    ],
)
def test_limits(call):
    with pytest.raises(LimitError):
        call()
