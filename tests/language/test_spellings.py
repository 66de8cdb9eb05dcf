"""Random claims get the same verdicts however their model is spelled."""

from random import Random

import pytest

from exact import ClaimFileError, check_text

SEEDS = range(6)


def drawn(random, atoms):
    """Assumptions, and claims in which ``M`` stands before each word of the model."""

    def gamble():
        return " + ".join(f"({random.randint(-2, 2)})*({atom})" for atom in random.sample(atoms, 2))

    def event():
        return random.choice(["({})", "(not {})", "({} or {})"]).format(*random.sample(atoms, 2))

    def value():
        condition = f" | {event()}" * (random.random() < 0.5)
        owner = random.choice(["M", "M", "M", f"(M given {event()})" if not condition else "M"])
        return f"{owner}.{random.choice(['', 'regular_'])}{random.choice(['lower', 'upper'])}({gamble()}{condition})"

    def bound():
        return f"E*{random.randint(-1, 2)}"

    def statement():
        quality = random.choice(["", "weakly_", "almost_", "marginally_"])
        return random.choice(
            [
                f"{value()} {random.choice(['=', '<=', '>', '!='])} {bound()}",
                f"{value()} in {{0, {bound()}, {value()}}}",
                f"{value()} - {value()} ~ 0",
                f"{value()} >= k*E for k in -1..0",
                f"M.{quality}desirable({gamble()})",
                f"M.{random.choice(['consistent', 'avoids_sure_loss', 'avoids_partial_loss'])}",
            ]
        )

    forms = [
        "P({f}) >= {c}",
        "P({f} | {A}) <= {c}",
        "desirable({f})",
        "P({f}) >= P({A})",
        "P({A}) = E",
        "lower({A}) = E",
    ]
    assumed = [random.choice(forms).format(f=gamble(), A=event(), c=bound()) for _ in range(2)]
    claims = [f"{random.choice(['claim', 'refute', 'claim not'])} {statement()}" for _ in range(8)]
    return "".join(f"assume {each}\n" for each in assumed), "\n".join(claims)


def verdicts(opening, claims, owner="model"):
    try:
        return [claim.status for claim in check_text(opening + claims.replace("M", owner)).claims]
    except ClaimFileError as error:
        return error.cause


@pytest.mark.parametrize("seed", SEEDS)
def test_listed_outcomes(seed):
    assumed, claims = drawn(Random(seed), ["a", "b", "c"])
    opening, third = "outcomes a, b, c\n", "let E = 1/3\n"
    expected = verdicts(opening + third + assumed, claims)
    assert set(expected) <= {"holds", "refuted"}
    block = assumed.replace("assume", "  assume")
    assert verdicts(f"{opening}{third}model m:\n{block}", claims, "m") == expected
    assert verdicts(f"outcomes a, z, b, c\n{third}{assumed}impossible z\n", claims) == expected
    variable = "variable V in 1..4\nimpossible V = 2\nlet a = (V = 1), b = (V = 3), c = (V = 4)\n"
    assert verdicts(variable + third + assumed, claims) == expected
    assert verdicts(f"{opening}parameter E in [1/3, 1/3]\n{assumed}", claims) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_exchangeable_variables(seed):
    assumed, claims = drawn(Random(seed), ["(X[1] = h)", "(X[2] = t)", "(X[1] = X[3])", "(count(h) = 1)"])
    counted, third = "exchangeable X[1..3] in {h, t}\n", "let E = 1/3\n"
    expected = verdicts(counted + third + assumed, claims)
    assert set(expected) <= {"holds", "refuted"}
    swaps = "".join(f"invariant x -> (x[{i}], x[{j}], x[{k}])\n" for i, j, k in ((2, 1, 3), (1, 3, 2)))
    assert verdicts(f"variable X[1..3] in {{h, t}}\n{swaps}{third}{assumed}", claims) == expected
    assert verdicts(f"{counted}parameter E in [1/3, 1/3]\n{assumed}", claims) == expected
