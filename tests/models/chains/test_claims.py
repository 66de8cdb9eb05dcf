"""Chains in claim files. Each expected value is derived by hand."""

import pytest

from exact import check_text
from tests.language.support import refusal

ROWS = "{a: {[1/2, 1/2], [3/4, 1/4]}, b: {[1/4, 3/4], [1/3, 2/3]}}"
ENDLESS = f"variable X[1..] in {{a, b}}\nmodel chain = markov_chain(X, [1, 0], {ROWS})\n"
GAME = """
variable X[1..] in {start, goal, fail}
model walk = markov_chain(X, [1, 0, 0], {goal: [0, 1, 0], fail: [0, 0, 1],
    start: probability_intervals([1/3, 1/7, 1/5], [1/2, 1/3, 1/2], on: X[1])})
model idle = markov_chain(X, {start: 1}, {goal: {goal: 1}, fail: {fail: 1}, start: {start: [1/2, 1], goal: [0, 1/2]}})
"""


def status(text):
    [claim] = check_text(text).claims
    assert claim.checked or claim.status == "undecided"
    assert claim.reason
    return claim.status


@pytest.mark.parametrize(
    ("header", "statement"),
    [
        (ENDLESS, "chain.lower(X[1000] = a) = 1/3 + (2/3)*(1/4)^999"),
        (ENDLESS, "chain.upper(all(X[i] = a for i in 1..100)) = (3/4)^99"),
        (ENDLESS, "chain.lower(X[60] = a | X[58] = b) = 5/16"),
        (ENDLESS, "(chain given X[5] = b).lower(X[6] = a) = 1/4"),
        (ENDLESS, "chain.lower(count(a, X[1..3])) = 1 + 1/2 + 3/8"),
        (ENDLESS, "chain.lower_limit(a) = 1/3 and chain.upper_limit(a) = 4/7"),
        (ENDLESS, "chain.lower_limit(a, budget: 500, width: 1/100) ~ 0.3"),
        (ENDLESS, "chain.lower(hitting_time(b)) = 2 and chain.upper(hitting_time(b)) = 4"),
        (ENDLESS, "chain.lower(hitting_time(b) | X[2] = a) = 3 and chain.lower(hitting_time({a, b})) = 0"),
        (ENDLESS, "chain.upper(hitting_time(b)) in [0, inf) and chain.lower(eventually(b)) = 1"),
        (ENDLESS, "chain.consistent and chain.desirable((X[2] = a) - 1/3)"),
        (ENDLESS, f"markov_chain(X[1..3], [1, 0], {ROWS}).lower(eventually(b)) = 7/16"),
        (GAME, "walk.lower(eventually(goal)) = 2/9 and walk.upper(eventually(goal)) = 5/8"),
        (GAME, "idle.lower(eventually(goal)) = 0 and idle.upper(eventually(goal)) = 1"),
        (GAME, "idle.lower(hitting_time(goal)) = 2 and idle.upper(hitting_time(goal)) = inf"),
        (GAME, "idle.upper(hitting_time(goal)) not in [0, inf)"),
        (GAME, "idle.upper(hitting_time(goal)) > idle.lower(hitting_time(goal)) + 10^9"),
    ],
)
def test_endless_chains(header, statement):
    assert (status(f"{header}claim {statement}"), status(f"{header}refute {statement}")) == ("holds", "refuted")


@pytest.mark.parametrize("length", [4, 13, 100])
def test_a_chain_on_declared_variables_at_any_size(length):
    header = f"variable X[1..{length}] in {{a, b}}\nmodel chain = markov_chain(X, [1, 0], {ROWS})\n"
    assert status(f"{header}claim chain.lower(X[{length}] = a) = 1/3 + (2/3)*(1/4)^{length - 1}") == "holds"
    assert status(f"{header}claim chain.lower(eventually(b)) = 1 - (3/4)^{length - 1}") == "holds"
    assert status(f"{header}claim markov_chain(X[2..4], [1, 0], {ROWS}).lower(X[4] = a) = 3/8") == "holds"


def test_rows_with_parameters():
    text = "variable X[1..] in {a, b}\nparameter p in (0, 1/2]\n"
    text += "model chain = markov_chain(X, [1, 0], {a: {a: [0, 1], b: [p, 2*p]}, b: {b: 1}})\n"
    assert status(f"{text}claim chain.upper(hitting_time(b)) = 1/p and chain.upper(X[4] = a) = (1 - p)^3") == "holds"
    assert status(f"{text}claim chain.lower(hitting_time(b)) > 1") == "refuted"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{ENDLESS}claim markov_chain(X, [1, 0], {{a: [0, 1], b: [1, 0]}}).lower_limit(a) = 1/2", "there is no limit"),
        (f"{GAME}claim idle.upper(hitting_time(goal)) - 1 = 3", "infinite number"),
    ],
)
def test_what_is_undecided(text, reason):
    [claim] = check_text(text).claims
    assert claim.status == "undecided" and reason in claim.reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("variable X[0..] in {a, b}\nshow 1", "from 1"),
        ("variable X[1..], Y in {a, b}\nshow 1", "the only ones in their file"),
        (f"{ENDLESS}show chain.lower(eventually(X[2] = a))", "with no step"),
        (f"{ENDLESS}show markov_chain(X[2..5], [1, 0], {ROWS})", "starts at the first step"),
        (f"{ENDLESS}show markov_chain(X, [1, 0], {{a: {{a: 1/2}}, b: [0, 1]}})", "in the row of a, the masses sum"),
        (f"{ENDLESS}show markov_chain(X, [1, 0], {{a: {{a: b}}, b: [0, 1]}})", "a mass, or bounds"),
    ],
)
def test_refusals(text, message):
    assert message in refusal(text).cause
