"""An answer with a parameter is the answer with each number in its place, also where its formula changes."""

import random
from fractions import Fraction as Q

import pytest
import sympy

from exact import (
    InputError,
    LocallyImprecise,
    Parameters,
    Space,
    Target,
    UndecidedError,
    by_digit,
    construct,
    from_blocks,
    geometric,
    interleave,
    periodic,
    plot_averages,
    revealing_rule,
    select,
    selection_rule,
    skeptic_capital,
    walley_fine,
    walley_fine_trajectory,
    write_sequence,
)
from tests.certificates import accepted

SPACE = Space("abc")
E = Parameters({"e": "[0, 1]"})["e"]
A, THIRDS = [1, 0, 0], [Q(1, 3)] * 3


def bent(x):
    return [x, (1 - x) / 4, 3 * (1 - x) / 4]


def word(*letters):
    return SPACE.sequence(letters)


def long_word(x):
    return word("c", bent(x)) * 10**30 + word("a", "b", "a") * 10**30 + word(bent(1 - x)) * 7


def rounds(x, ratio=2):
    return word("b") + geometric([word(bent(x), "a"), word("c"), word("b", bent(x))], ratio)


def segment(*ends):
    return Target.hull(SPACE, ends)


QUESTIONS = {
    "average": lambda x: long_word(x).average([x, 1, -x], 10**30 + 1),
    "average before the parameter": lambda x: long_word(x).average(A, 1),
    "letter": lambda x: long_word(x).has(bent(Q(1, 2)), 2),
    "letter before the parameter": lambda x: long_word(x).has("c", 1),
    "letter with the parameter": lambda x: word("a", "b").has(bent(x), 1),
    "lowest": lambda x: long_word(x).lowest_average([1, x, Q(1, 2)], start=2),
    "highest": lambda x: long_word(x).highest_average([x, 1 - x, x * x], 3, 4 * 10**30),
    "stays": lambda x: long_word(Q(1, 2)).stays(A, "<", x),
    "stays, closed": lambda x: long_word(x).stays(A, "<=", Q(1, 2), start=3),
    "stays at": lambda x: word(bent(x), bent(1 - x)).stays(A, "==", Q(1, 2)),
    "stays for ever": lambda x: rounds(x).stays(A, ">", Q(1, 4), start=3),
    "stays above its limit": lambda x: (word("a") + periodic(word("a", "b"))).stays(A, ">", x),
    "first": lambda x: (word("a") * 3 + word("b", "c", "a") * 10**30).first_crossing(A, "<", Q(2, 5) + x / 2),
    "first, closed": lambda x: (word("a") * 3 + periodic(word("b", "c"))).first_crossing(A, "<=", Q(1, 5) + x / 2),
    "blocks": lambda x: from_blocks(SPACE, lambda j: word("a") * j + word(bent(x / j))).lowest_average(A, 3, 20),
    "liminf": lambda x: rounds(x).liminf([1, Q(1, 2), x]),
    "limsup, ratio": lambda x: rounds(x, 2 + 3 * x).limsup([0, 1, Q(1, 2)]),
    "corner": lambda x: rounds(x, 2 + x).corner(3, A),
    "digits": lambda x: by_digit(word(bent(x), THIRDS), 2).liminf(A),
    "subsequence": lambda x: select(periodic(word("a", bent(x), "c")), periodic(selection_rule([0, 1]))).limsup(A),
    "interleaved": lambda x: interleave(periodic(word("a", "b")), [bent(x)]).liminf([1, 0, 0]),
    "clusters on": lambda x: geometric([word("a"), word(bent(x))], 2).clusters_on(SPACE.measure(A)),
    "clusters on, ratio": lambda x: geometric([word("a"), word("b")], 2 + 2 * x).clusters_on(
        segment([Q(1, 2), Q(1, 2), 0], [Q(3, 4), Q(1, 4), 0])
    ),
    "equals": lambda x: (word(bent(x), "a") * 10**20).equals(word(bent(1 - x), "a") * 10**20),
    "equals outcomes": lambda x: word(bent(x), "b").equals(["a", "b"]),
    "capital": lambda x: skeptic_capital(rounds(x), A, x / 4, Q(1, 2), 50),
    "capital on outcomes": lambda x: skeptic_capital(word("a", "b"), A, 0, "1/2", outcomes=word(bent(x), "a")),
    "estimate": lambda x: walley_fine(rounds(x), A, 30)[1],
    "distance": lambda x: segment(THIRDS, [0, 1, 0], [Q(1, 2), 0, Q(1, 2)]).squared_distance(bent(x)),
    "connected": lambda x: segment(bent(x), A).union(segment(bent(Q(1, 3)), [0, 1, 0])).is_connected(),
    "attainable": lambda x: segment(THIRDS).is_attainable([bent(x), "b", "c"]),
    "tube": lambda x: long_word(Q(1, 2)).stays_within(x, segment(A, THIRDS), start=2),
    "tube, two parts": lambda x: word("a", "b", bent(x), "c").stays_within(
        "1/4", segment(A).union(segment(THIRDS, [0, 1, 0]), segment(A, THIRDS)), 3
    ),
}


def assert_agrees(ask):
    solved = accepted(ask(E).solved())
    ends = {Q(0), Q(1, 2), Q(1), *(Q(x) for x in solved.breakpoints if isinstance(x, Q))}
    for x in {end + step for end in ends for step in (0, Q(1, 1000), Q(-1, 1000))}:
        if 0 <= x <= 1:
            found, expected = solved.at(e=x), ask(x)
            assert found == (bool(expected) if isinstance(found, bool) else expected), x


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_formula_agrees_with_numbers(name):
    assert_agrees(QUESTIONS[name])


@pytest.mark.parametrize("seed", range(8))
def test_extremes_and_bounds_agree_with_the_letters_written_out(seed):
    draw = random.Random(seed)
    blocks = [(draw.choices("abc", k=draw.randint(1, 3)), draw.randint(1, 5)) for _ in range(4)]
    letters = [letter for body, times in blocks for letter in body * times]
    s, start = SPACE.sequence([word(*body) * times for body, times in blocks]), draw.randint(1, 4)
    lowest = accepted(s.lowest_average([E, 1 - E, "1/3"], start).solved())
    stays = accepted(s.stays([E, 1 - E, "1/3"], ">", "1/3", start).solved())
    for x in {Q(k, 12) for k in range(13)} | {Q(x) for x in (*lowest.breakpoints, *stays.breakpoints) if 0 <= x <= 1}:
        worth = {"a": x, "b": 1 - x, "c": Q(1, 3)}
        least = min(sum(map(worth.get, letters[:n])) / n for n in range(start, len(letters) + 1))
        assert (lowest.at(e=x), stays.at(e=x)) == (least, least > Q(1, 3))


def test_frequencies_and_corners_are_formulas():
    assert periodic(word(bent(E), "a")).frequencies(3)["b"].at(e="1/3") == Q(1, 9)
    [corner] = periodic(word(bent(E), "a")).cluster_set()
    assert [mass.at(e="1/3") for mass in corner] == [Q(2, 3), Q(1, 12), Q(1, 4)]


def test_a_sympy_symbol_gets_its_range_with_the_claim():
    x = sympy.Symbol("x")
    assert accepted((periodic(word([x, 1 - x, 0], "a")).liminf(A) >= "1/2").for_all({x: "[0, 1]"}))


def test_a_first_index_with_endlessly_many_values_is_undecided_but_can_be_refuted():
    first = (word("a") + periodic(word("b"))).first_crossing(A, "<", Parameters({"c": "(0, 1]"})["c"])
    assert "more than 300 pieces" in (first >= 2).for_all().reason
    assert accepted((first <= 5).for_all()).status == "refuted"


def test_later_blocks_bring_no_parameter_into_an_earlier_question():
    s = from_blocks(SPACE, lambda j: word(bent(E if j < 3 else Parameters({"y": "[0, 2]"})["y"])))
    lowest = s.lowest_average(A, 1, 2)
    s[5]
    assert accepted((lowest == E).for_all())


@pytest.mark.parametrize(
    ("ask", "because"),
    [
        (lambda: word("a", bent(2 * E)).average(A, 1).solved(), "a measure is negative somewhere"),
        (lambda: geometric([word("a"), word("b")], 1 + E).liminf(A).solved(), "not above 1 at e = 0"),
        (lambda: word("a", "b").first_crossing(A, "<", E).solved(), "no average in this range crosses"),
        (lambda: word("a").stays_within(E - 1, segment(A)).solved(), "cannot be negative"),
        (lambda: skeptic_capital(word("a"), A, E, "1/2").solved(), "above the upper price"),
        (lambda: word("a", "b").lowest_average(A, E), "counts letters"),
        (lambda: rounds(Q(0), 2 + E).average(A, 9), "ratio is rounded"),
        (lambda: construct(segment(bent(E)), ["1/2"]), "repeats are rounded"),
        (lambda: word("a").comes_within(E, segment(A)), "ever more cells"),
        (lambda: revealing_rule(word(bent(E)), "a"), "depends on the parameters"),
        (lambda: plot_averages(word("a", bent(E)), A), "for one value"),
        (lambda: write_sequence("unwritten.csv", word(bent(E))), "numbers are needed"),
        (lambda: walley_fine_trajectory(word("a", bent(E)), A, 1), "ask walley_fine"),
        (lambda: LocallyImprecise([SPACE.measure(A)], cluster=segment(bent(E))), "hold parameters"),
        (lambda: "a" in word(bent(E)), "depends on the parameters"),
        (lambda: word(bent(E)) == word("a"), "depends on a parameter"),
    ],
)
def test_a_refusal_says_why(ask, because):
    with pytest.raises((InputError, UndecidedError), match=because):
        ask()
