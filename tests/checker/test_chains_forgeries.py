"""Certificates about Markov chains that must be rejected."""

import pytest

from exact import Model, P, Space, contaminated, eventually, hitting_time, markov_chain, verify
from exact.checker.topics.chains import paths
from tests.certificates import document, forged, rejected, skips_nothing

AB, GAME = Space("ab"), Space(["start", "goal", "fail"])
START, ENDS = GAME.measure([1, 0, 0]), {"goal": {"goal": 1}, "fail": {"fail": 1}}
chain = markov_chain(AB.measure([1, 0]), {"a": [["1/2", "1/2"], ["3/4", "1/4"]], "b": [["1/4", "3/4"], ["1/3", "2/3"]]})
walk = markov_chain(START, {"start": {"start": ("1/3", "1/2"), "goal": ("1/7", "1/3"), "fail": ("1/5", "1/2")}} | ENDS)
idle = markov_chain(START, {"start": [{"start": 1}, {"start": "1/2", "goal": "1/2"}]} | ENDS)
leaky = markov_chain(AB.measure([1, 0]), {"a": contaminated(AB.measure([1, 0]), "1/2"), "b": {"a": "1/3", "b": "2/3"}})
by_set = markov_chain(AB.measure([1, 0]), lambda _: Model(AB, [P([2, -1]) >= 0]), 5)
flipping = markov_chain(AB.measure(["1/2", "1/2"]), {"a": {"b": 1}, "b": {"a": 1}})
X, GOAL, TIME = chain.variables, eventually(["goal"]), hitting_time(["goal"])

ANSWERS = {
    "value": lambda: chain.lower(X[3]["a"]),
    "sum": lambda: chain.upper(X[1]["a"] + X[2]["a"] * X[3]["b"] - 2),
    "walk": lambda: walk.lower(walk.variables[2]["goal"]),
    "set": lambda: by_set.lower(X[5]["a"]),
    "given": lambda: chain.lower(X[2]["a"], X[3]["b"]),
    "null": lambda: leaky.lower(X[2]["b"], X[3]["b"]),
    "regular": lambda: leaky.upper(X[2]["a"], X[3]["b"], rule="regular"),
    "impossible": lambda: leaky.lower(X[2]["a"], X[1]["b"], rule="regular"),
    "updated": lambda: chain.given(X[2]["b"]).lower(X[3]["a"]),
    "desirable": lambda: leaky.is_desirable(X[2]["b"] * (X[3]["a"] - "1/4")),
    "undesirable": lambda: leaky.is_desirable(X[2]["b"] * (X[3]["a"] - "1/3")),
    "zero": lambda: leaky.is_desirable(0 * X[2]["b"]),
    "lower chance": lambda: walk.lower(GOAL),
    "upper chance": lambda: walk.upper(GOAL),
    "never": lambda: idle.lower(GOAL),
    "surely": lambda: idle.upper(GOAL),
    "time": lambda: idle.lower(TIME),
    "endless": lambda: idle.upper(TIME),
    "limit": lambda: chain.lower_limit([1, 0]),
    "flipping": lambda: flipping.lower_limit([1, 0]),
    "bounds": lambda: chain.lower_limit([1, 0], width="1/100", budget=400),
    "by step": lambda: chain.lower_by_step([1, 0]),
}
OTHER_VALUE, IDLING = "another value", {"points": [{"0": "1"}, {"0": "1/2", "2": "1/2"}]}


@pytest.mark.parametrize("name", ANSWERS)
def test_honest_answers_are_accepted_and_skip_nothing(name):
    answer = ANSWERS[name]()
    assert verify(answer.certificate) and skips_nothing(answer)


@pytest.mark.parametrize(
    ("name", "changes", "because"),
    [
        ("value", {"answer": "1/2"}, OTHER_VALUE),
        ("value", {"problem.side": "upper"}, OTHER_VALUE),
        ("value", {"problem.rule": "natural"}, "rule is unknown"),
        ("value", {"problem.chain.length": "2"}, "beyond the end"),
        ("value", {"problem.chain.after": [1, 0]}, OTHER_VALUE),
        ("value", {"problem.chain.first.points": []}, "no measure"),
        ("value", {"problem.chain.first.points.0": {"0": "2"}}, "no measure"),
        ("value", {"problem.chain.first.points.0": {"0": "2", "1": "-1"}}, "negative"),
        ("value", {"problem.chain.first.points": [{"0": "1"}, {"0": "2"}]}, "no measure"),
        ("set", {"problem.chain.space.outcomes": ["b", "a"]}, "outcomes"),
        ("surely", {"proof.chances.unless": "1"}, "unknown keys"),
        ("limit", {"proof.trap.unless": "1"}, "unknown keys"),
        ("bounds", {"proof.ergodic.unless": "1"}, "unknown keys"),
        ("by step", {"answer.unless": "1"}, "unknown keys"),
        ("sum", {"problem.gamble.constant": "0"}, OTHER_VALUE),
        ("walk", {"problem.chain.rows.0.lower.1": "1/2"}, "no measure lies"),
        ("walk", {"problem.chain.rows.0.upper": {"0": "1/3", "1": "1/7", "2": "1/5"}}, "no measure lies"),
        ("walk", {"problem.chain.rows.0": {"lower": {"0": "1", "1": "1/7"}, "upper": {"0": "1", "1": "1"}}}, "no meas"),
        ("walk", {"problem.chain.rows.0": {"lower": {"0": "1", "1": "1/7"}}}, "no measure lies"),
        ("set", {"problem.chain.rows.0.points": [{"0": "1"}], "answer": "1"}, "not the vertices"),
        ("given", {"answer": "0"}, OTHER_VALUE),
        ("given", {"answer": "1"}, OTHER_VALUE),
        ("given", {"problem.given.gamble.values": ["0", "0"]}, "condition is empty"),
        ("given", {"problem.chain.length": "2"}, "beyond the end"),
        ("updated", {"problem.chain.length": "2"}, "beyond the end"),
        ("null", {"answer": "1/100"}, OTHER_VALUE),
        ("null", {"answer": "-1/100"}, OTHER_VALUE),
        ("regular", {"answer": "2"}, OTHER_VALUE),
        ("regular", {"answer": "1/2"}, OTHER_VALUE),
        ("impossible", {"answer": "0"}, OTHER_VALUE),
        ("updated", {"problem.chain.observed": ...}, OTHER_VALUE),
        ("desirable", {"answer": False}, "does not settle"),
        ("desirable", {"problem.lower.rule": "regular"}, "no lower prevision"),
        ("desirable", {"problem.lower.side": "upper"}, "no lower prevision"),
        ("zero", {"answer": True}, "does not settle"),
        ("upper chance", {"proof.chances.policy.0": {"0": "1/2", "1": "1/3", "2": "1/6"}}, "not in its row"),
        ("undesirable", {"answer": True}, "does not settle"),
        ("lower chance", {"answer": "1/2"}, OTHER_VALUE),
        ("lower chance", {"answer": "inf"}, "wrongly infinite"),
        ("lower chance", {"problem.chain.length": "9"}, "has an end"),
        ("lower chance", {"answer": "1/2", "proof.chances.values.0": "1/2"}, "no fixed point"),
        ("lower chance", {"answer": "4/9", "proof.chances.values": ["4/9", "2", "0"]}, "in the goal is not 1"),
        ("lower chance", {"answer": "1", "proof.chances.values": ["1", "1", "1"]}, "order is not"),
        ("lower chance", {"answer": "-1", "proof.chances.values": ["-1", "1", "-1"]}, "order is not"),
        ("never", {"answer": "1", "proof.chances.values.0": "1", "proof.chances.order": [0]}, "need not lead"),
        ("never", {"proof.chances.order": [0]}, "order is not"),
        ("upper chance", {"proof.chances.policy.0": {"0": "1/2", "1": "1/4", "2": "1/4"}}, "does not attain"),
        ("upper chance", {"proof.chances.policy.0": {"1": "5/8", "2": "3/8"}}, "not in its row"),
        ("upper chance", {"proof.chances.policy.0": {"0": "7/15", "1": "1/3", "2": "1/4"}}, "not in its row"),
        ("upper chance", {"proof.chances.policy.0": {"0": "1/3", "1": "5/12", "2": "1/4"}}, "not in its row"),
        ("surely", {"proof.chances.policy.0": {"1": "1"}}, "not in its row"),
        ("surely", {"proof.chances.policy.0": {"0": "1"}}, "does not lead"),
        ("surely", {"problem.chain.rows.0": IDLING, "proof.chances.policy.0": {"0": "1"}}, "does not lead"),
        ("time", {"answer": "3", "proof.times.0": "3"}, "no fixed point"),
        ("time", {"answer": "3", "proof.times": ["3", "1", None]}, "in the goal is not 0"),
        ("time", {"answer": "inf", "proof.times.0": None}, "wrongly infinite"),
        ("time", {"answer": "inf"}, "wrongly infinite"),
        ("time", {"problem.chain.first.points": [{"2": "1"}, {"0": "1"}], "answer": "0"}, OTHER_VALUE),
        ("endless", {"answer": "0"}, "wrongly infinite"),
        ("endless", {"answer": "2", "proof.times.0": "2"}, "wrongly infinite"),
        ("limit", {"answer": "1/2"}, "not the limit"),
        ("limit", {"problem.chain.length": "9"}, "has an end"),
        ("limit", {"problem.chain.observed": {"type": "table", "length": 1, "values": ["1", "0"]}}, "been updated"),
        ("limit", {"proof.trap.points": [["1", "0"], ["0", "1"]]}, "not linear"),
        ("limit", {"proof.trap.centre": ["1", "0"]}, "centre of the trap moves"),
        ("limit", {"proof.trap.centre": ["1/2", "1/2"], "answer": "1/2"}, "not the stated mixture"),
        ("limit", {"proof.trap.shares.0": {"0": "1"}}, "has no share"),
        ("flipping", {"problem.chain.first.points.0": {"0": "1"}, "answer": "1"}, "not the limit"),
        ("bounds", {"answer.0": "17/50"}, "bounds fail"),
        ("bounds", {"answer.1": "1/3"}, "bounds fail"),
        ("bounds", {"proof.ergodic.steps": 0}, "cannot be reached"),
        ("bounds", {"problem.chain.rows": [{"points": [{"0": "1"}]}, {"lower": {}}]}, "not shown to be absorbed"),
        (
            "bounds",
            {"problem.chain.rows": [{"points": [{"0": "1"}]}, {"lower": {}}], "proof.ergodic.order": [1]},
            "need",
        ),
        ("by step", {"answer.values.1": "1/3"}, "not the first values"),
        ("by step", {"answer.factors": ["0", "1/2"]}, "fails at step 3"),
        ("by step", {"answer.values": ["1"]}, "too few first values"),
        ("by step", {"answer": {"values": ["1"], "factors": ["1/2"]}}, "fails at step 3"),
    ],
)
def test_forgeries_are_rejected(name, changes, because):
    assert rejected(forged(ANSWERS[name](), changes), because)


def test_a_sum_with_too_many_states_is_not_checked(monkeypatch):
    monkeypatch.setattr(paths, "MAX_STATES", 3)
    assert rejected(document(ANSWERS["sum"]()), "too large")


def test_a_recurrence_needs_the_first_row_to_be_linear_on_the_trap():
    """The trap of the limit is a ball, on which only the precise rows are linear."""
    rows = {"a": ["1/2", "1/2"], "b": ["1/4", "3/4"]}
    vague = markov_chain(contaminated(AB.measure([1, 0]), "1/2"), rows)
    trap = document(vague.lower_limit([1, 0]))["proof"]["trap"]
    assert rejected(forged(vague.lower_by_step([1, 0]), {"proof.trap": trap}), "not linear")


@pytest.mark.parametrize("row", [{"lower": {"0": "1"}}, {"lower": {"0": "1"}, "upper": {"0": "1"}}])
def test_bounds_that_leave_one_measure_are_not_empty(row):
    assert not rejected(forged(ANSWERS["value"](), {"problem.chain.first": row}))
