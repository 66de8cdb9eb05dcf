"""Each statement is checked both ways: it must hold as a claim, and fail as a refutation."""

import pytest

from tests.language.support import ABC, COINS, DOORS, statuses

# The credal set has the vertices (1/2, 1/4, 1/4), (1/4, 1/2, 1/4) and (1/4, 1/4, 1/2).
TRIANGLE = ABC + "assume P(x) >= 1/4 for x in outcomes\nlet f = 4*a - 4*c\nlet gap(g) = upper(g) - lower(g)\n"

ARITHMETIC = """
0.1 + 0.2 = 0.3
1/2*3 = 3/2 and 12/2/3 = 2 and 1 - 2 - 3 = -4
-2^2 = -4 and 2^3^2 = 512 and 2^-2 = 1/4 and 2**3 = 8
2^-1^2 = 1/2 and -abs(-3)^2 = -9 and -[2, 3][2]^2 = -9 and 2^[1, 3][2] = 8 and 2^-1*4 = 2
25% = 1/4 and 1e-3 = 1/1000 and .5 == 1/2
1 < 2 <= 2 = 2 and 3 > 2 >= 2 and 1 != 2
1 = 1 or 1 = 2 and 1 = 3
not 1 = 2 and 2 = 2
(1 = 2) implies (1 = 3)
(1 = 2) = (3 = 4) and (1 = 1) != (3 = 4)
1/3 ~ 0.33 and 2/3 ~ 0.67 and not 2/3 ~ 0.66 and -1/3 ~ -0.333
0.125 ~ 0.12 and 0.125 ~ 0.13 and not 0.1251 ~ 0.12
0.304 ~ 0.3 and 0.304 ~ 0.30 and not 0.304 ~ 0.300
1/3 ~ 33% and not 1/3 ~ 33.0% and 1/3000 ~ 3.3e-4 and 7.4 ~ 7
1/2 in [0, 1] and 1 not in (0, 1) and 1 in (0, 1] and 0 in [0, 1) and 9 in (0, inf) and -9 in (-inf, 0]
2 in 1..3 and 3/2 not in 1..3 and 10^50 in 1..10^100 and 2 in {1, 2} and 3/2 not in {1, 2}
sum(k^2 for k in 1..4) = 30 and product(k for k in 1..5 if k != 3) = 40 and sum(k for k in 1..0) = 0
sum(i*j for i in 1..3 for j in 1..i) = 25 and sum(i*j for i, j in [(1, 2), (3, 4), (5, 6)]) = 44
min(3, 1, 2) = 1 and max([3, 1, 2]) = 3 and abs(-2) = 2 and floor(-1/2) = -1 and ceil(1/2) = 1 and mod(-1, 3) = 2
binomial(5, 2) = 10 and binomial(2, 5) = 0 and binomial(2, -1) = 0 and factorial(5) = 120
all(k > 0 for k in 1..3) and any(k > 2 for k in 1..3) and not any(k > 3 for k in 1..3)
k^2 >= k for k in -3..3
cases(1 = 1, 5, 1/0) = 5 and (x -> x + 1)(2) = 3 and ((x, y) -> x - y)(5, 3) = 2
[1, 2, 3][2] = 2 and [1..3] = [1, 2, 3] and [1, 2] != [2, 1] and {1, 2} = {2, 1} and {1} != {1, 2}
size({1, 1, 2}) = 2 and size(1..10^30) = 10^30 and size(permutations(1..4)) = 24 and size(combinations(1..5, 2)) = 10
{k: k^2 for k in 1..3}[3] = 9
"""

ON_THE_TRIANGLE = """
coherent and consistent and avoids_sure_loss and avoids_partial_loss and avoids_nonpositivity()
lower(f) = -1 and upper(f) = 1 and gap(f) = 2
lower([4, 0, -4]) = -1 and lower({a: 4, b: 0, c: -4}) = -1
lower(a | a or b) = 1/3 and upper({a} | not c) = 2/3 and lower(a | {a, b}) = 1/3
lower(f >= 0) = 1/2 and lower(f = 4) = 1/4 and lower(-1 < f < 1) = 1/4 and lower(f in {0, 4}) = 1/2
lower(abs(f)) = 2 and upper(max(f, 0)) = 2 and lower(min(f, 0)) = -2 and lower(f^2) = 8
lower(2) = 2 and lower(everything) = 1 and upper({}) = 0
lower(f - lower(f)) = 0
sum(lower(x) for x in outcomes) = 3/4 and max(upper(x) for x in {a, b}) = 1/2
lower(A) + upper(not A) = 1 for A in subsets
lower(A) <= lower(B) for A in subsets for B in subsets if A <= B
desirable(f + 1.1) and not desirable(f + 1) and almost_desirable(f + 1) and marginally_desirable(f + 1)
weakly_desirable(a) and not weakly_desirable(f)
f(a) = 4 and min(f) = -4 and f.max = 4 and f = [4, 0, -4] and f != -f and not f = -f
(a or b) = (not c) and {a} != {b} and a in {a, b} and c not in (a or b) and size(a or b) = 2
everywhere(f <= 4) and somewhere(f < 0) and not everywhere(f < 4)
upper(cases(a, 1, -1)) = 0
(model given not c).lower(a) = 1/3 and model = corrected and model implies prior
"""

ON_VARIABLES = [
    (DOORS, "upper(car + opened) = 6 and lower(car*opened) = 2 and upper(2^car) = 8"),
    (DOORS, "size(car = opened) = 2 and size(car < opened) = 3 and size(2 <= car) = 4 and size(2 > car) = 2"),
    (DOORS, "size(car in {1, 3}) = 4 and size(car not in 1..2) = 2 and size(car + opened = 5) = 2"),
    (DOORS, "size(car = opened - 1) = 2 and size(car = 3 - 1) = 2 and size(car > 7) = 0 and size(car = car) = 6"),
    (DOORS, "{(1, 2), (1, 3)} = (car = 1) and upper({car = 1}) = 1 and (car + 10*opened)(3, 2) = 23"),
    (DOORS + "impossible car = opened\n", "size(outcomes) = 4 and lower(car + opened) = 3 and upper(car = opened) = 0"),
    (COINS, "size(X[1] = X[2]) = 2 and size(X[1] = h and X[2] != h) = 1 and size(X[1] = X[2] = t) = 1"),
    (COINS, 'upper(sum((X[i] = "h") for i in 1..2)) = 2 and size(any(x = h for x in X)) = 3'),
    ("outcomes 1..6\n", "upper({1}) = 1 and lower(constant(1)) = 1 and upper([1..6] | {1, 2}) = 2"),
    ("outcomes 1..6\n", "lower(outcome | outcome > 4) = 5"),
    ("variable X in {h, t}\nassume P(h) = 1/3\n", "lower(X = t) = 2/3 and lower({t}) = 2/3"),
    ("variable X, Y in 0..1, Z[1..2, 1..2] in {u}\n", "size(outcomes) = 4 and upper(X + Y + (Z[2, 1] = u)) = 3"),
    (ABC + "impossible c\n", "lower([1, 2]) = 1 and lower([1, 2, 0]) = 1 and upper(c) = 0 and lower(a or b) = 1"),
]

CASES = [
    *(("", line) for line in ARITHMETIC.strip().split("\n")),
    *((TRIANGLE, line) for line in ON_THE_TRIANGLE.strip().split("\n")),
    *ON_VARIABLES,
]


@pytest.mark.parametrize(("declarations", "statement"), CASES, ids=[statement for _, statement in CASES])
def test_a_true_statement(declarations, statement):
    assert statuses(f"{declarations}claim {statement}\nrefute {statement}") == ["holds", "refuted"]


@pytest.mark.parametrize(
    "statement",
    [
        "lower(f) = -1 + 1e-30",
        "lower(f) = -1 and upper(f) = 2",
        "lower(f) > -1 or upper(f) < 1",
        "-2 <= lower(f) <= -3/2",
        "lower(a | a or b) ~ 0.34",
        "lower(k*a) < 1 for k in 1..4",
        "not coherent",
        "everywhere(f >= 0)",
        "f = [4, 0, 4]",
        "lower(a) in (1/4, 1]",
        "(model given not c).upper(a) = 1/2",
    ],
)
def test_a_false_statement(statement):
    assert statuses(f"{TRIANGLE}claim {statement}\nrefute {statement}") == ["refuted", "holds"]
