"""Sequences at an index that is a parameter, against their letters written out."""

from fractions import Fraction
from itertools import accumulate, chain, count, islice
from random import Random

import pytest

from exact import ClaimFileError, InputError, Parameters, Space, blocks_by_formula, check_text, from_blocks, periodic
from exact.theorems.induction import verdicts
from tests.certificates import wholly_accepted

HEAD = "outcomes h, t\nparameter n in 1..\n"
coin, n = Space("ht"), Parameters({"n": "1.."})["n"]
h, t = coin.sequence("h"), coin.sequence("t")


def result(claim):
    [found] = check_text(f"{HEAD}claim {claim}").claims
    return found


@pytest.fixture
def small_budgets(monkeypatch):
    for name in ("FIRST_SCAN", "SECOND_SCAN", "FAR_SCAN"):
        monkeypatch.setattr(verdicts, name, 300)
    monkeypatch.setattr(verdicts, "PROOF_WORK", 60_000)


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        # The average at an even index n is 1/2 + 1/n.
        ("([h, h] then periodic([t, h])).average(h, 2*n) > 1/2 + 1/1000", "fails first at n = 500,"),
        (
            "periodic([h, t, t])[n] = periodic([h, t, t])[n + 4]",
            "letter at index 1 is h and the letter at index 5 is t",
        ),
        ("geometric([h], [t], ratio: 3/2).average(h, n + 2) > 1/2", "fails first at n = 4,"),
        ("interleave(periodic([t]), {h})[n] = t", "fails first at n = 2,"),
        ("blocks(j -> cases(j < 20, [h], repeat([t], j - 19)))[n] = h", "fails first at n = 20,"),
    ],
)
def test_the_least_index_that_fails(claim, said):
    found = result(claim)
    assert found.status == "refuted" and found.checked and said in found.reason


@pytest.mark.parametrize(
    "claim",
    [
        "blocks(j -> [h for i in 1..j])[n] = h",
        "interleave(periodic([h]), {h})[n] = h",
        "geometric([h], [t], ratio: 3/2).average(h, n) >= 1/2",
        "blocks(j -> cases(j = 10^9, [t], [h]))[n] = h",
        "blocks(j -> repeat([h], 10^9 - j))[n] = h",  # it has no block past 10^9
        "blocks(j -> [[j/10^9, 1 - j/10^9]]).average(h, n) >= 0",
        "repeat([h], 10^30)[n] = h",
    ],
)
def test_no_prefix_is_taken_for_a_proof(claim, small_budgets):
    assert result(claim).status == "undecided"


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ("periodic([h])[n - 1] = h", "counts from 1.* at n = 1"),
        ("periodic([h])[n/2] = h", "whole number.* at n = 1"),
        ("repeat([h], 5)[n] = h", "only 5 letters at n = 6"),
        ("repeat([h], n)[n + 1] = h", "past the end of the sequence at n = 1"),
        ("(repeat([h], 3 - n) then [h])[1] = h", "negative or not whole at n = 4"),
        ("periodic([[n/2, 1 - n/2]]).average(h, n) > 0", "not those of a measure at n = 3"),
    ],
)
def test_what_is_undefined_is_named(claim, said):
    with pytest.raises(ClaimFileError, match=said):
        result(claim)


def test_from_python():
    s = t + periodic(h + h + t)
    assert wholly_accepted((s[3 * n] == "h").for_all()) and wholly_accepted((s[n] != s[n + 2]).for_some())
    assert wholly_accepted((s.counts(3 * n + 1)["t"] == n + 1).for_all())
    assert wholly_accepted((s.frequencies(3 * n)["h"] == "2/3").for_all())
    assert s.average([1, 0], n).at(n=6) == Fraction(2, 3)
    assert wholly_accepted(((n * h + t).length == n + 1).for_all())
    with pytest.raises(InputError, match="never ends"):
        periodic(h * n) + t


def test_a_python_function_is_known_by_its_prefixes_only(small_budgets):
    assert from_blocks(coin, lambda j: t if j in {10**9} else h).has("h", n).for_all().status == "undecided"
    assert blocks_by_formula(coin, lambda j: h * j).has("h", n).for_all().status == "holds"


def random_sequence(random):
    """Its text, and its letters by the definition."""

    def word(most=3):
        return random.choices("ht", k=random.randint(1, most))

    def text(letters):
        return f"[{', '.join(letters)}]"

    head, first, second, ratio = word(), word(), word(2), random.choice((2, 3))
    kind, block = random.choice(
        [
            (f"periodic({text(first + second)})", lambda j: first + second),
            (f"periodic(repeat({text(first)}, 3) then {text(second)})", lambda j: first * 3 + second),
            (
                f"geometric({text(first)}, {text(second)}, ratio: {ratio})",
                lambda j: first * ratio ** (j - 1) + second * ratio ** (j - 1),
            ),
            (f"blocks(j -> repeat({text(first)}, j) then {text(second)})", lambda j: first * j + second),
            (f"blocks(j -> cases(mod(j, 2) = 1, {text(first)}, {text(second)}))", lambda j: first if j % 2 else second),
        ]
    )
    return f"({text(head)} then {kind})", list(islice(chain(head, chain.from_iterable(map(block, count(1)))), 3000))


def check_one(seed):
    """A bound that is tight for the first few n. It may hold for ever, or fail later."""
    random = Random(seed)
    text, letters = random_sequence(random)
    written, index = random.choice(
        [("n", int), ("2*n + 1", lambda k: 2 * k + 1), ("2^n", lambda k: 2**k), ("n^2", lambda k: k * k)]
    )
    heads = [0, *accumulate(letter == "h" for letter in letters)]
    indices = [index(k) for k in range(1, 3000 if written != "2^n" else 12) if index(k) <= 3000]
    averages, (sign, way) = [Fraction(heads[k], k) for k in indices], random.choice([("<=", 1), (">=", -1)])
    bound = way * max(way * average for average in averages[: random.choice((3, 12, 3000))])
    found = result(f"{text}.average(h, {written}) {sign} {bound}")
    least = next((k for k, average in enumerate(averages, 1) if way * average > way * bound), None)
    assert found.status == "undecided" or found.checked
    assert found.status != "holds" or least is None
    if "fails first at" in found.reason:
        place = int(found.reason.split("n = ")[1].split(",")[0])
        assert place == least or (least is None and place > len(indices))
    return found.status


def test_random_bounds_agree_with_the_letters(small_budgets):
    assert {"holds", "refuted"} <= set(map(check_one, range(12)))
