"""Each condition of the checker for estimators and estimability rejects a forgery."""

from fractions import Fraction as Q

import pytest

from exact import (
    IID,
    IntervalEstimator,
    SelectionBound,
    SlowSequence,
    Space,
    estimable,
    periodic,
    selection_estimate,
    selection_rule,
    total_variation,
    walley_fine_trajectory,
)
from exact.checker.topics.processes import estimation
from tests.certificates import document, faultless, forged, rejected, skips_nothing

coin = Space("ht")
p, q = coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])
odd = periodic(selection_rule([1, 0]))
yes, no = estimable([(0, 0), (0, "1/4"), ("1/2", 1), (1, 1)]), estimable([(0, 0), (0, "1/2"), ("1/2", 1), (1, 1)])
tail = SelectionBound([p, q], [[1, 1]], 2, 2, "1/4")
ANSWERS = {
    "yes": yes,
    "no": no,
    "length": estimable(length="1/2"),
    "interval": IntervalEstimator([(0, "1/4")], "1/4").estimate(1, 2),
    "trajectory": walley_fine_trajectory(coin.sequence("hth"), [1, 0]),
    "oscillation": SlowSequence(coin.sequence("t"), coin.sequence("h"), [1, 0]).oscillates(2),
    "selected": selection_estimate(coin.sequence("hht"), [odd, odd]),
    "far": selection_estimate(periodic(coin.sequence("hht")), [odd], 6 * 10**9),
    "tail": tail.holds(),
    "decay": tail.bound,
    "variation": total_variation(IID(p), IID(q), 3),
    "divergence": no.obstacle.divergences("1/2", 2)[0],
    "pinsker": no.obstacle.bound("1/2"),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_no_part_of_a_problem_is_skipped(name):
    faultless(ANSWERS[name].certificate)
    assert skips_nothing(ANSWERS[name])


@pytest.mark.parametrize(
    ("name", "changes", "because"),
    [
        ("no", {"answer": True, "proof": {"order": [1]}}, "misses"),
        ("no", {"answer": True, "proof": {"order": [1, 2]}}, "not below"),
        ("no", {"answer": True, "problem.intervals.0": ["1/9", "1/9"], "proof": {"order": [0, 2, 1]}}, "not below"),
        ("yes", {"problem.intervals.0": ["3/4", "1"], "proof.order": [1, 2, 0]}, "not below"),
        ("yes", {"answer": False, "proof": {"pair": [0, 1]}}, "no obstacle"),
        ("yes", {"answer": False, "proof": {"pair": [2, 3]}}, "no obstacle"),
        ("yes", {"answer": False, "proof": {"pair": [1, 1]}}, "two intervals that meet"),
        ("yes", {"answer": False, "proof": {"pair": [2, 1]}}, "two intervals that meet"),
        ("length", {"answer": True}, "exactly for 0 and 1"),
        ("length", {"problem.length": "2"}, "no interval"),
        ("length", {"problem.length": "-1"}, "no interval"),
        ("interval", {"answer.0": "0"}, "the estimates are"),
        ("trajectory", {"answer.2.0": "2/3"}, "not the extreme"),
        ("trajectory", {"answer.2.1": "1/2"}, "not the extreme"),
        ("oscillation", {"answer": False}, "not apart"),
        ("oscillation", {"problem.within": "1/2"}, "not apart"),
        ("oscillation", {"problem.windows.1.0": "2"}, "breaks the bound"),
        ("selected", {"answer.0": ["1", "0"]}, "differ"),
        ("selected", {"problem.rules.0.letters.0": ["1/2", "1/2"]}, "zeros and ones"),
        ("far", {"answer.0": ["1", "0"]}, "differ"),
        ("tail", {"answer": False}, "compare otherwise"),
        ("tail", {"proof.probability": "1/9"}, "does not attain"),
        ("tail", {"proof.bound": ["5", "6"]}, "out of the bounds"),
        ("tail", {"proof.bound": ["0", "6"]}, "compare otherwise"),
        ("decay", {"answer": ["3", "7/2"]}, "out of the bounds"),
        ("decay", {"answer": ["4", "3"]}, "out of range"),
        ("decay", {"answer": ["3", "3"]}, "out of range"),
        ("decay", {"problem.rate": "-1"}, "out of range"),
        ("decay", {"problem.rate": "500001"}, "out of range"),
        ("decay", {"answer": ["3", f"3{'0' * 2999}1/1{'0' * 3000}"]}, "out of the bounds"),
        ("variation", {"answer": "1/2"}, "the distance is"),
        ("divergence", {"answer.0": "1/5"}, "out of the bounds"),
        ("divergence", {"answer.1": "1/10"}, "out of the bounds"),
        *(("divergence", {"problem.offset": offset}, "not between") for offset in ("1/2", "-1/2", "1", "-1")),
        *(("divergence", {"problem.point": x, "problem.offset": str(Q(1, 2) - Q(x))}, "not between") for x in "012"),
        ("divergence", {"problem.point": "-1", "problem.offset": "3/2"}, "not between"),
        ("pinsker", {"answer.0": "7/10"}, "out of the bounds"),
        ("pinsker", {"answer.1": "3/5"}, "out of the bounds"),
    ],
)
def test_forgeries(name, changes, because):
    assert rejected(forged(ANSWERS[name], changes), because)


def test_the_limit_on_likelihood_ratios(monkeypatch):
    monkeypatch.setattr(estimation, "MAX_RATIOS", 3)
    assert rejected(document(ANSWERS["variation"]), "too many ratios")
    assert rejected(document(total_variation(IID(p), IID(p), 70)), "too many ratios")
