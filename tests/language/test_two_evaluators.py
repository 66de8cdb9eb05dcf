"""The claim language and the checker each evaluate a statement, and they must agree on random ones.

``python -m tests.language.test_two_evaluators 20000`` is a long run.
"""

import sys
from collections import Counter
from random import Random

import pytest

from exact import ClaimFileError, check_text

# The declarations, the simplest events and gambles, and the number of outcomes.
WORLDS = [
    ("outcomes a, b, c", ["a", "b", "{a, c}", "{}", "everything", '{"b"}'], ["{a: 1, b: -2, c: 1/2}"], 3),
    ("outcomes a, b, c\nimpossible b", ["a", "b", "{b, c}"], ["[3, -1]", "{a: 1, c: 0}", "{a: 1, b: 7, c: 2}"], 3),
    ("outcomes -1, 0, 1/2, 2", ["{0}", "{2, -1}", "{1/2}", "(outcome in 0..2)"], ["outcome"], 4),
    ("variable X in 1..3", ["(X = 1)", "{2, 3}", "(X in [2, 3))"], ["X"], 3),
    ("variable X in 0..2\nvariable Y in {h, t}", ["(Y = h)", "(X != 1)", "{(1, t)}", "((X, Y) = (2, h))"], ["X"], 6),
    ("variable X[1..3] in 0..1\nimpossible X[1] = X[3]", ["(X[1] = X[2])", "(X[3] > X[2])"], ["count(1)", "X[2]"], 8),
    ("exchangeable X[1..4] in {h, t}", ["(X[1] = h)", "(X[2] != X[4])", "everything"], ["count(h, X[2..3])"], 2),
    ("exchangeable X[1..3] in 0..2, Y[1..2] in 0..1", ["(X[3] > Y[1])", "(Y[2] = 1)"], ["X[1]", "count({0, 2}, X)"], 2),
]
FORMS = {
    "N": "(N + N)|(N - N)|(N*N)|(N/N)|abs(N)|floor(N)|ceil(N)|min(N, N)|N^2|max(1*G)|min(1*G)|size(E)|lower(G)|upper(G)"
    "|lower(G §E)|regular_upper(G §E)|(model given E).lower(G)|cases(S, N, N)|sum({N, N})|size({1*G, 1*G})|[N, N, N][2]"
    "|sum((1*G)(x) for x in outcomes)|[lower(G).measure][1](G)|size(vertices)|vertices[1](G)|sqrt(abs(N))|2^floor(N)",
    "G": "E|(G + G)|(G - N)|(N*G)|(G*G)|(G/N)|(1/(1*G))|(-G)|abs(1*G)|floor(1*G)|max(1*G, 1*G)|min(1*G, N)|(1*G)^2"
    "|2^floor(1*G)|cases(E, G, N)|constant(N)|mod(1*G, 2)|sum(k*G for k in 1..2)|L",
    "E": "(E and E)|(E or E)|(not E)|(1*G > N)|(1*G <= 1*G)|(1*G != N)|(1*G in {0, 1})|any(1*G = k for k in 0..1)",
    "S": "(N < N)|(N = N)|(N >= N)|(N in [0, 1])|(N in {N, 1})|(S and S)|(S or S)|(not S)|((S) implies (S))|((S) = (S))"
    "|everywhere(E)|somewhere(1*G = 1*G)|desirable(G)|almost_desirable(G)|coherent|({N, N} = {N})|([N, N] = [N, N])"
    "|({1*G} = {1*G, 1*G})|(L in credal_set)|(vertices = {L})|(model implies (model given E))"
    "|all(lower(x) >= N for x in subsets if upper(x) > N)|(size(maximal({1*G, 1*G})) = 1)",
    "A": "P(G) >= N|P(E) <= 2/3|P(G §E) in [-2, 2]|2*P(E) >= P(E) - 1/2|1 - P(G)/2 >= P(G)|1/4 = P(E)|lower(E) = 1/5"
    "|1/2 = 1 - 2*upper(E)|desirable(G)|0 <= P(G) + P(G) <= 3|P(E) = P(E)|-3 <= lower(G §E)",
}


def random_text(random):
    declarations, events, gambles, size = random.choice(WORLDS)
    numbers = ["0", "1", "2", "(-1)", "(1/2)", "(-3/2)"]
    leaves = {"N": numbers, "E": events, "G": events + gambles, "S": ["coherent", "(1 < 2)"]}

    def written(sort, depth):
        if sort == "L":
            return f"[{', '.join(random.choice(['0', '0', '1', '1/2']) for _ in range(size))}]"
        if sort != "A" and (not depth or random.random() < 0.15):
            return random.choice(leaves[sort])
        form = random.choice(FORMS[sort].split("|"))
        return "".join(written(x, depth - 1) if x in "NGESL" else "| " if x == "§" else x for x in form)

    assumptions = [f"assume {written('A', random.randint(1, 2))}" for _ in range(random.randint(0, 2))]
    return "\n".join([declarations, *assumptions, f"claim {written('S', random.randint(1, 4))}"])


def outcome(seed):
    """A disagreement raises InternalError."""
    text = random_text(Random(seed))
    try:
        [claim] = check_text(text, repr(text)).claims
    except ClaimFileError:
        return "refused"
    return claim.status if claim.checked or claim.status == "undecided" else "in part"


@pytest.mark.parametrize("start", [0, 200])
def test_random_statements(start):
    found = Counter(map(outcome, range(start, start + 200)))
    assert min(found["holds"], found["refuted"]) > 20


if __name__ == "__main__":
    print(Counter(map(outcome, range(int(sys.argv[1])))))
