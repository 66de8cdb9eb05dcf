"""Random small inputs, and answers by brute force that use nothing of the product."""

from fractions import Fraction
from itertools import combinations
from math import lcm

from hypothesis import strategies as st

from exact import CredalSet, Model, P, Space, desirable

SPACE = Space("abcd")
gambles = st.lists(st.integers(-2, 2), min_size=4, max_size=4)
events = st.sets(st.sampled_from("abcd"), min_size=1).map(sorted)
measures = st.lists(st.integers(0, 3), min_size=4, max_size=4).filter(any).map(lambda w: shares(w))
point_lists = st.lists(measures, min_size=1, max_size=6)
row_lists = st.lists(gambles, max_size=4)
bounds = st.sampled_from([Fraction(-1, 2), 0, 0, Fraction(1, 3)])
assessments = st.one_of(
    st.builds(lambda f, c: P(f) >= c, gambles, bounds),
    st.builds(lambda f, given, c: P(f, given=given) >= c, gambles, events, bounds),
    st.builds(desirable, gambles),
)
models = st.lists(assessments, max_size=3).map(lambda a: Model(SPACE, a)).filter(lambda m: m.avoids_nonpositivity())


def shares(weights):
    return tuple(Fraction(weight, sum(weights)) for weight in weights)


def dot(p, f):
    return sum(a * b for a, b in zip(p, f))


def cut_out(rows):
    return CredalSet.from_constraints(SPACE, [P(row) >= 0 for row in rows])


def determinant(matrix):
    if not matrix:
        return 1
    minors = (determinant([row[:j] + row[j + 1 :] for row in matrix[1:]]) for j in range(len(matrix)))
    return sum((-1) ** j * entry * minor for j, (entry, minor) in enumerate(zip(matrix[0], minors)))


def whole(row):
    scale = lcm(*(entry.denominator for entry in row))
    return [int(entry * scale) for entry in row]


def vertices_of(rows, size=4):
    """Cramer's rule on every choice of tight constraints, among the rows and the masses."""
    sides = [whole(row) for row in rows] + [[int(x == y) for x in range(size)] for y in range(size)]
    found = set()
    for tight in combinations(sides, size - 1):
        ray = [(-1) ** j * determinant([row[:j] + row[j + 1 :] for row in tight]) for j in range(size)]
        if sum(ray) and all(dot(ray, side) * sum(ray) >= 0 for side in sides):
            found.add(shares(ray))
    return found


def as_tuples(listing):
    found = {tuple(measure) for measure in listing}
    assert len(found) == len(listing)
    return found
