"""Each condition of the checker for data models rejects a forgery."""

import json
from fractions import Fraction as Q

import pytest

from exact import (
    IID,
    Adaptive,
    CountSpace,
    CredalSet,
    IIDEnvelope,
    IntervalEstimator,
    LocallyImprecise,
    LocallyPrecise,
    SelectionBound,
    Space,
    apparent_convergence,
    estimate_within,
    rectangle,
    shift,
    verify,
    weak_law,
)
from exact.checker import reading
from exact.checker.arithmetic import graphs as arithmetic_graphs
from exact.checker.kernel import recurrences
from exact.checker.topics.processes import bounds, expectations, graphs, paths
from tests.certificates import document, forged, rejected, skips_nothing

coin = Space("ht")
heads, same = coin.event(["h"]), (coin**2).event(lambda x: x[0] == x[1])
p, q, fair, sure, never = (coin.measure([x, 1 - x]) for x in (Q(1, 3), Q(2, 3), Q(1, 2), 1, 0))
hull, everything = CredalSet(coin, [p, q]), CredalSet(coin, [sure, never])
counted, second = CountSpace(coin, 2).event([(0, 2), (2, 0)]), shift(heads, 1)
square = (coin**4).gamble(lambda x: 4 * (x.count("h") == 4) - 4 * (x[:2] == ("h", "h")) + 1)  # (2 x^2 - 1)^2
BEATEN, UNATTAINED, LARGE = "may do better", "does not attain", "too large"
MODELS = [LocallyPrecise([p, q]), IIDEnvelope([p, fair]), IIDEnvelope(hull), LocallyImprecise([p, q]), Adaptive([p, q])]


def bounded(answer, low, high, **changes):
    changes = {key.replace("_", "."): value for key, value in changes.items()}
    return forged(answer, {"problem.kind": "datamodels.bounds", "answer": [str(low), str(high)], **changes})


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("gamble", [same, counted])
@pytest.mark.parametrize("given", [None, CountSpace(coin, 2).event([(1, 1), (2, 0)])])
def test_either_side_of_a_value(model, gamble, given):
    answer = model.lower(gamble, given)
    assert verify(answer.certificate)
    assert rejected(bounded(answer, answer + Q(1, 1000), 1), BEATEN)
    assert rejected(bounded(answer, 0, answer - Q(1, 1000)), UNATTAINED)


@pytest.mark.parametrize("kind", [IIDEnvelope, LocallyImprecise, Adaptive])
@pytest.mark.parametrize("measures", [[never, q], CredalSet(coin, [never, q])])
def test_conditions_that_can_be_null(kind, measures):
    natural, regular = (kind(measures).lower(~second, heads, rule=rule) for rule in ("natural", "regular"))
    assert (natural, regular) == (0, Q(1, 3))
    assert rejected(forged(natural, {"problem.rule": "regular"}), "can have positive probability")
    assert rejected(forged(natural, {"answer": "1/3"}), "vacuous")
    assert rejected(forged(natural, {"answer": "-1"}), "vacuous")
    assert rejected(forged(natural, {"problem.given.values": ["0", "1"]}), "probability zero")
    for least in ("0", "1/100"):
        chance = {"at_least": least, "bound": []}
        assert rejected(forged(regular, {"problem.rule": "natural", "proof.condition": chance}))
    null_choice = natural.certificate.proof["null"]
    assert rejected(bounded(regular, 0, 0, proof_witness=null_choice), UNATTAINED)


def test_multisets_ignore_order():
    assert rejected(forged(LocallyImprecise([p, q]).lower(same), {"proof.bound": "multisets"}), "only for a gamble")
    unchecked = verify(json.dumps(forged(LocallyImprecise([p, q]).lower(same), {"proof.bound": "uncovered"})))
    assert unchecked.uncovered


def test_every_promising_node_is_opened():
    answer = LocallyImprecise([p, q]).lower(same)
    for kept in ([], [[0, 0]], [[0, 1]]):
        assert rejected(forged(answer, {"proof.bound": kept}), BEATEN)


def test_cuts_cover_the_set():
    answer = IIDEnvelope(hull).lower(same)
    assert rejected(forged(answer, {"proof.bound": [None]}), BEATEN)
    assert rejected(forged(answer, {"proof.bound": [[0, 1, "1/2"], None]}))
    for share in ("0", "1", "-1", "2"):
        assert rejected(forged(answer, {"proof.bound.0.2": share}), "not inside")
    assert rejected(forged(answer, {"proof.bound": []}), "left out")


def test_roots_are_complete_and_inside():
    answer = IIDEnvelope(everything).lower(square)
    root = answer.certificate.proof["witness"]
    assert rejected(forged(answer, {"proof.bound.roots": []}), BEATEN)
    assert rejected(forged(answer, {"proof.bound.roots": [root, root]}), BEATEN)
    assert rejected(forged(answer, {"proof.bound.roots": [root, "9/10", "4/5"]}), BEATEN)
    assert rejected(bounded(answer, 2, 2, proof_bound_roots=[]), BEATEN)
    assert rejected(bounded(answer, -1, "-1/2"), UNATTAINED)
    assert rejected(forged(answer, {"proof.witness.between": ["1", "2"]}), UNATTAINED)
    space = Space("abc")
    triangle = IIDEnvelope(CredalSet(space, [[1, 0, 0], [0, 1, 0], [0, 0, 1]])).lower([0, 1, 2])
    assert rejected(forged(triangle, {"proof.witness": root}), "only on a segment")
    long = {"type": "counts", "length": 101, "values": ["0"] * 102}
    assert rejected(forged(answer, {"problem.gamble": long}), "only on a segment")


def test_the_set_and_the_cluster_are_as_stated():
    answer = LocallyImprecise(hull, cluster=fair).lower(heads)
    assert rejected(forged(answer, {"problem.model.convex": False}), "not the vertices")
    assert rejected(forged(answer, {"problem.model.measures.1": ["1", "0"]}), "not the vertices")
    assert rejected(forged(answer, {"problem.model.cluster": [[["1", "0"]]]}), "mixture")


def test_a_list_of_steps_reaches_as_far_as_the_gamble():
    assert rejected(forged(LocallyPrecise([p, q]).lower(same), {"problem.model.steps": [0]}), "too few entries")


def test_quotients():
    answer = LocallyImprecise([p, q]).favourability(CountSpace(coin, 2).event([(1, 1), (2, 0)]))
    assert rejected(forged(answer, {"answer": "1/6"}), "not as claimed")
    assert rejected(forged(answer, {"answer": "1/4"}), "not as claimed")
    assert rejected(forged(answer, {"proof.1.bounds.0": "0"}), "positive")
    assert rejected(forged(answer, {"proof.0.bounds": ["1/3", "1/3"], "answer": "3/5"}), BEATEN)


def test_gambles_are_not_events():
    assert rejected(forged(IID(p).lower(heads, heads), {"problem.given.values.0": "2"}), "event is needed")
    assert rejected(forged(IID(p).lower(rectangle([heads])), {"problem.gamble.sides.0.0": "3/2"}), "not events")


right = IntervalEstimator([(0, "1/4"), ("1/2", 1)]).is_right((0, "1/4"), 3, coin, "h")
PATHS = [
    rectangle([heads]) & ~second,
    (second * second + shift(counted, 0)).compare(">", 0),
    abs(second - 2),
    weak_law([p], 2, "1/4"),
    apparent_convergence(heads, 2, 1, "1/4"),
    estimate_within(heads, 2, 0, "1/4"),
    SelectionBound([p], [[1]], 1, 1, "1/2").event,
    right,
]


@pytest.mark.parametrize("answer", [*(IID(p).lower(path) for path in PATHS), Adaptive([p]).favourability(heads)])
def test_no_part_of_a_problem_is_skipped(answer):
    assert verify(answer.certificate) and skips_nothing(answer)


def test_a_map_has_each_value_once():
    answer = IID(p).lower(second)
    shifted = {"type": "sum", "terms": [["1", answer.certificate.problem["gamble"]]], "constant": "-2"}

    def mapped(images):
        return forged(answer, {"problem.gamble": {"type": "map", "gamble": shifted, "images": images}})

    assert verify(json.dumps(mapped([["-2", "0"], ["-1", "1"]])))
    for images in ([["-2", "2"]], [["-2", "5"], ["-2", "2"], ["-1", "1"]]):
        assert rejected(mapped(images), "not the gamble's values")


@pytest.mark.parametrize(
    ("gamble", "because"),
    [
        ({"type": "at", "steps": [1, 1], "values": list("0100")}, "ascending"),
        ({"type": "at", "steps": [1], "values": list("10"), "unless": 1}, "unknown keys"),
        ({"type": "rectangle", "sides": []}, "not events"),
        (
            {
                "type": "map",
                "gamble": {"type": "rectangle", "sides": [["1", "1"]]},
                "images": [["1", "1"]],
                "unless": 1,
            },
            "unknown keys",
        ),
    ],
)
def test_gambles_are_well_formed(gamble, because):
    assert rejected(forged(IID(p).lower(heads), {"problem.gamble": gamble}), because)


def test_the_estimators_are_well_formed():
    answer = IID(p).lower(right)
    for interval in (["-1", "0"], ["1/2", "1/4"], ["1", "2"]):
        assert rejected(forged(answer, {"problem.gamble.intervals.0": interval}), "not within")
    assert rejected(forged(answer, {"problem.gamble.margin.0": "0"}), "not positive")
    three = {"problem.space.outcomes": list("abc"), "problem.model.measures": [["1", "0", "0"]]}
    assert rejected(forged(answer, three), "two outcomes")


@pytest.mark.parametrize(
    ("limit", "value", "answer"),
    [
        ("MAX_WORK", 1, LocallyPrecise([p, q]).lower(same)),
        ("MAX_WORK", 1, Adaptive([p, q]).lower(same)),
        ("MAX_WORK", 20, LocallyImprecise([p, q]).lower(counted)),
        ("MAX_WORK", 14, IIDEnvelope(hull).lower(same)),
        ("MAX_STATES", 1, LocallyImprecise([p, q]).lower(same)),
    ],
)
def test_limits_on_work(monkeypatch, limit, value, answer):
    monkeypatch.setattr(arithmetic_graphs if limit == "MAX_STATES" else recurrences, limit, value)
    assert rejected(document(answer), LARGE)


graph, rows = recurrences.Graph(2, 1, [0, 0], [[[0], [1]]]), [(1, 2), (2, 1)]


def test_a_root_at_which_the_condition_is_impossible_attains_nothing():
    root = {"root": ["-1", "0", "2"], "between": ["0", "1"]}
    assert bounds.attained_at_root(graph, graph.paying([1, 0]), rows, root)
    assert not bounds.attained_at_root(graph, graph, rows, root)


def weak_law_on(size):
    written = {"type": "weak_law", "length": 1, "measures": [["1"] + ["0"] * (size - 1)], "within": "1"}
    return paths.read_path(written, reading.Space({"outcomes": list(range(size))}))


@pytest.mark.parametrize(
    ("limit", "value", "step"),
    [
        ("MAX_STATES", 1, lambda: graphs.machine(5, 1, 0, lambda *_: 0, int)),
        ("MAX_STATES", 0, lambda: graphs.paired(graph, graph)),
        ("MAX_STATES", 4, lambda: graphs.combined([graph, graph._replace(skipped=5)], sum)),
        ("MAX_WORK", 3, lambda: expectations.on_counts(graph)),
        ("MAX_WORK", 10, lambda: recurrences.check_branching(graph, rows, [[0, 0]] * 11)),
        ("MAX_WORK", 99, lambda: bounds.check_subdivision(graph, rows, [[0, 1, f"1/{2**500}"], None, None])),
        ("MAX_WORK", 10, lambda: weak_law_on(2)),
        ("MAX_WORK", 10**9, lambda: weak_law_on(13)),
    ],
)
def test_each_costly_step_has_its_own_limit(monkeypatch, limit, value, step):
    monkeypatch.setattr(graphs if limit == "MAX_STATES" else recurrences, limit, value)
    with pytest.raises(reading.Rejected, match=LARGE):
        step()


def test_the_limit_on_steps(monkeypatch):
    monkeypatch.setattr(paths, "MAX_STEPS", 3)
    assert rejected(document(IID(p).lower(shift(same, 2))), LARGE)


@pytest.mark.parametrize(
    ("sides", "values"), [(["10", "01"], {0, 1}), (["11", "11"], {1}), (["11", "00"], {0}), (["00", "10"], {0})]
)
def test_a_rectangle_pays_only_what_some_path_gets(sides, values):
    """Empty conditions and vacuous bounds are read off the payoffs."""
    written = {"type": "rectangle", "sides": list(map(list, sides))}
    assert set(paths.read_path(written, reading.Space({"outcomes": ["h", "t"]}))[0].payoffs) == values
