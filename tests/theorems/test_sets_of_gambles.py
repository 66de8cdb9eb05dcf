"""Sets of gambles with parameters, and the listing of extreme rays in any field on which they rest."""

import pickle
from fractions import Fraction as Q
from random import Random

import pytest
import sympy

from exact import ExactError, GambleSet, Model, P, Parameters, Space, desirable, muhy
from exact.checker.arithmetic.formulas import Field
from exact.checker.kernel.cells import point_cell
from exact.checker.topics.theorems.parameters import reading_formulas
from exact.numbers.rational_functions import Point, ordered_at
from exact.numbers.vectors import Vector, primitive
from exact.solver.polyhedra import extreme_rays
from exact.theorems.values import value_at
from tests.certificates import forged, rejected, wholly_accepted
from tests.theorems.test_every_kind import e, require_agreement

two = Space("ab")
f, positive = GambleSet.unknown(two), GambleSet.positive(two)


def model(x):
    return Model(two, [P([1, 0]) >= x / 2, P([1, 0]) <= "3/4", desirable([1 + x, -1])])


CALLS = {
    "model": lambda x: GambleSet.desirable_in(model(x)).contains([3, -1]),
    "lexicographic": lambda x: GambleSet.lexicographic(two, [[x, 1 - x], [1, 0]]).is_coherent(),
    "expectation": lambda x: (f.expectation([x, 1 - x]) >= x * x - Q(1, 4)).contains([0, 0]),
    "scaled": lambda x: (x * f - [1, 0] >= x - 1).includes(positive),
    "subspace": lambda x: (f["b"] == x * f["a"]).satisfies("WD3", "WD2", relative_to=[[2, 1]]),
    "image": lambda x: (
        GambleSet.of(two**2, [[1, x, 0, 0]]).image(lambda g: muhy(g * [1, x, 1, 1])).contains([0, "1/8", 1])
    ),
    "permutable": lambda x: GambleSet.generated(two**2, closed=[[0, 2 * x, 1, 0]]).is_permutable(),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_statement_is_the_answer_with_numbers(name):
    wholly_accepted(require_agreement(CALLS[name]))


def random_set(random, x, space, depth):
    def gamble():
        return [random.randint(-2, 2) + random.choice([0, 0, 0, 2, -3]) * x for _ in space]

    def part():
        return random_set(random, x, space, depth - 1)

    def half_space():
        unknown = GambleSet.unknown(space)
        gap = sum(weight * unknown[outcome] for weight, outcome in zip(gamble(), space)) - gamble()[0]
        return gap > 0 if random.random() < 0.5 else gap >= 0

    leaves = [
        half_space,
        lambda: GambleSet.of(space, [gamble()]),
        lambda: GambleSet.generated(space, open=[gamble()], closed=[gamble()]),
        lambda: GambleSet.generated(space, closed=[gamble(), gamble()]),
    ]
    operations = [
        lambda: part() + part(),
        lambda: part().union(part()).conical_hull(),
        lambda: ~part() & part(),
        lambda: part().image(lambda g: g * gamble() + gamble()),
        lambda: part().preimage(lambda g: g * gamble() - x),
    ]
    return random.choice(operations if depth else leaves)()


def random_question(seed, x, space=two, depth=1):
    random = Random(seed)
    first, second = (random_set(random, x, space, depth) for _ in range(2))
    gamble = space.gamble([x, *[0] * (len(space) - 1)])
    first = first.union(GambleSet.of(space, [gamble - 9]) & second)  # so that the parameter occurs
    return [lambda: first.contains(gamble), lambda: first.includes(second), lambda: first.satisfies("D3")][seed % 3]()


@pytest.mark.parametrize("seed", range(6))
def test_random_sets(seed):
    wholly_accepted(require_agreement(lambda x: random_question(seed, x)))


def test_two_parameters():
    """The two gambles add up to a loss, or to nothing, exactly if the product of their odds is at least 1."""
    x, y = map(Parameters({"x": "(0, 2]", "y": "(0, 2]"}).__getitem__, "xy")
    cone = GambleSet.generated(two, closed=[[1, -x], [-y, 1], [1, 0], [0, 1]])
    assert wholly_accepted((cone.satisfies("D1") == (x * y < 1)).for_all())


def test_a_row_in_many_parameters_stays_cheap():
    names = [f"x{k}" for k in range(40)]
    field = Field(names)
    field.cell = point_cell(field, ["1"] * 40)
    with reading_formulas(field):
        row = list(map(field.number, names))
        assert list(map(str, field.primitive(row))) == list(map(str, row))


def test_a_sympy_symbol_gets_its_range_at_the_end():
    x = sympy.Symbol("x")
    assert (f["a"] * x + f["b"] > x - 1).contains([0, 0]).for_all({x: "[0, 1]"}).place == "x = 1"


def test_it_prints_compares_and_pickles():
    half = f["a"] * e - f["b"] > e
    assert "(e) f(a) - f(b) > e" in str(half)
    assert "depend on parameters" in str(half + positive)
    assert pickle.loads(pickle.dumps(half + positive)) == half + positive != positive + half
    assert len({half, f["a"] * e - f["b"] > e, f["a"] * e - f["b"] > 1}) == 2


def test_an_inconsistent_model_has_no_set():
    with pytest.raises(ExactError, match=r"must be consistent .* at e = 1"):
        GambleSet.desirable_in(Model(two, [P([1, 0]) >= e, P([0, 1]) >= "1/4"]))


def test_forged_pieces_are_rejected_on_a_cell():
    answer = (positive + GambleSet.of(two, [[e, -1]])).contains([2, -1]).for_all()
    place = next(k for k, piece in enumerate(answer.certificate.proof["pieces"]) if piece.get("proofs"))
    pieces = f"proof.pieces.{place}.proofs.0.definitions.2.pieces"
    side = {"weights": ["1", "0"], "relation": ">", "bound": "e"}
    assert rejected(forged(answer, {pieces: [[side]]}), "leave out")
    assert rejected(forged(answer, {f"{pieces}.0": []}), "let in")
    assert rejected(forged(answer, {"problem.questions.0.derived": True}), "has no proof")


@pytest.mark.parametrize("seed", range(20))
def test_extreme_rays_in_a_field_are_those_of_the_library(seed):
    random, x = Random(seed), Q(seed % 4, 3)
    with ordered_at(point := Point(["e"], [x])):
        rows = [
            [random.randint(-2, 2) + random.randint(-1, 1) * point.parameter("e") for _ in range(4)] for _ in range(6)
        ]
        rows = [[*Vector.of(row).numerators] for row in rows] + [[int(i == j) for i in range(4)] for j in range(3)]
        rays, lines = extreme_rays(4, rows[seed % 5 :])

    def here(vectors):
        return [primitive(Vector.of([value_at(entry, [x]) for entry in row]).numerators) for row in vectors]

    assert (sorted(here(rays)), here(lines)) == extreme_rays(4, here(rows[seed % 5 :]))


@pytest.mark.parametrize(
    ("row", "point", "expected"),
    [
        (["x 1 - y *", "x 1 - y 1 - * 2 /"], ["2", "5"], ["2 y *", "y 1 -"]),
        (["x 1 - y *", "x 1 - y 1 - * 2 /"], ["0", "5"], ["-2 y *", "1 y -"]),
        (["x 1 - y *", "x 1 -"], ["1", "5"], ["x 1 - y *", "x 1 -"]),
        (["x 1 -", "y 1 -", "0"], ["2", "5"], ["x 1 -", "y 1 -", "0"]),
        (["1 x /", "y"], ["-1", "5"], ["-1", "0 x y * -"]),
    ],
)
def test_the_checker_cancels_a_factor_only_with_its_sign(row, point, expected):
    field = Field(["x", "y"])
    field.cell = point_cell(field, point)
    with reading_formulas(field):
        found = field.primitive(list(map(field.number, row)))
        assert [str(entry - field.number(code)) for entry, code in zip(found, expected)] == ["0"] * len(row)
