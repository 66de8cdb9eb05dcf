"""The checker on typed statements that are made by hand: each rule has a true instance and forgeries."""

import json
from copy import deepcopy

import pytest

from exact import checker, verify
from exact.checker.topics.claims import models
from tests.certificates import rejected


def variable(name, *values):
    return {"name": name, "values": [{"label": x} if x.isalpha() else x for x in values]}


AB = {"variables": [variable("", "a", "b")]}
DICE = {"variables": [variable("X", "0", "1", "2"), variable("Y", "h", "t")]}
A, B, X, Y, HEADS = {"outcome": 0}, {"outcome": 1}, {"variable": 0}, {"variable": 1}, {"label": "h"}
EVEN = {"consistency": {"layers": [{"0": "1/3", "1": "2/3"}]}, "layers": [{"0": "1/3", "1": "2/3"}]}


def flat(tree, terms):
    """Adds the terms of a tree, in which a tuple is an operator with its operands. Returns its operand."""
    if isinstance(tree, str | bool):
        return tree
    if isinstance(tree, tuple):
        term = [tree[0], *(flat(operand, terms) for operand in tree[1:])]
    else:
        term = dict(tree)
        for key in {"is", "unproved", "unless"} & term.keys():
            term[key] = flat(term[key], terms)
        for key in {"with", "record"} & term.keys():
            term[key] = {name: flat(operand, terms) for name, operand in term[key].items()}
    terms.append(term)
    return len(terms) - 1


def terms_of(tree):
    flat(tree, terms := [])
    return terms


def stated(tree, outcomes=AB, *, answer=True, shared=(), proofs=()):
    problem = {"kind": "claims.statement", "keyword": "claim", "outcomes": outcomes}
    problem |= {"shared": [terms_of(model) for model in shared], "terms": terms_of(tree)}
    proof = {"shared": [[] for _ in shared], "questions": list(proofs)}
    return deepcopy({"format": "exact-certificate/2", "problem": problem, "answer": answer, "proof": proof})


def reason(certificate):
    return verify(json.dumps(certificate)).reason


def same(left, right):
    return "everywhere", ("=", left, right)


def table(*values):
    return "gamble", ("list", *values)


def lower(gamble, model=None):
    model = model or {"name": "model", "shared": 0}
    return {"ask": "model.lower", "with": {"model": model, "gamble": gamble, "rule": {"label": "natural"}}}


IS_A_THIRD = ("=", lower(A), "1/3")


def about(assumption, tree=IS_A_THIRD, stake="1", value="1/3"):
    """The lower probability of a is 1/3, by a stake on the first assessment."""
    proofs = [{"answer": value, "proof": EVEN | {"stakes": {"0": stake}}}]
    return stated(tree, shared=[("natural_extension", assumption)], proofs=proofs)


THIRD = (">=", ("P", A), "1/3")
ROOT = ("sqrt", "2")

TRUE = [
    (("=", ("+", "1/2", "1/3", "1/6"), "1"), AB, "1/2 + 1/3 + 1/6 = 1"),
    (("=", ("-", "1", ("-", "2", "3")), "2"), AB, "1 - (2 - 3) = 2"),
    (("=", ("/", "1", "2/3"), ("^", "2/3", "-1")), AB, "1/(2/3) = (2/3)^(-1)"),
    (("=", ("^", "-2", "2"), ("neg", ("neg", "4"))), AB, "(-2)^2 = -(-4)"),
    (("<", ("binomial", "5", "2"), ("factorial", "4")), AB, "binomial(5, 2) < factorial(4)"),
    (("=", ("max", ("floor", "-1/2"), ("ceil", "-3/2")), "-1"), AB, "max(floor(-1/2), ceil(-3/2)) = -1"),
    (("or", ("omitted",), ("not", ("and", False, ("omitted",)))), AB, "... or (not (false and ...))"),
    (("implies", False, False), AB, "false implies false"),
    (same(("+", ("*", "3", A), B), table("3", "1")), AB, "everywhere(3*a + b = [3, 1])"),
    (same(("table", {"label": "b"}, "5", A, "4"), ("+", B, "4")), AB, "everywhere({b: 5, a: 4} = b + 4)"),
    (same(("event", {"label": "a"}, B), ("constant", "1")), AB, "everywhere({a, b} = constant(1))"),
    (("=", ("supremum", ("*", X, ("=", Y, HEADS))), "2"), DICE, "supremum(X*(Y = h)) = 2"),
    (same(("*", ("=", Y, HEADS), X), table(*"001020")), DICE, "everywhere((Y = h)*X = [0, 0, 1, 0, 2, 0])"),
    (
        ("=", ("count_outcomes", ("or", (">", X, "1"), ("not", ("!=", Y, HEADS)))), "4"),
        DICE,
        "count_outcomes(X > 1 or (not (Y != h))) = 4",
    ),
    (
        ("equal", ("occurrences", ("list", HEADS, "1"), ("list", "1", HEADS, "1", "2")), ("list", "1", "2")),
        DICE,
        "occurrences([h, 1], [1, h, 1, 2]) = [1, 2]",
    ),
    (("=", ("at", ("^", "2", X), ("list", "2", HEADS)), "4"), DICE, "at(2^X, [2, h]) = 4"),
    (("=", ("infimum", ("/", "1", X)), "1/2"), DICE | {"possible": [2, 5]}, "infimum(1/X) = 1/2"),
    (same(X, table("1", "2")), DICE | {"possible": [2, 5]}, "everywhere(X = [1, 2])"),
    (("=", ("size", ("set", "1", "2/2", True)), "2"), AB, "size({1, 1, true}) = 2"),
    (("equal", ("set", A, B), ("list", B, ("list", "1", "0"))), AB, "{a, b} = [b, [1, 0]]"),
    (("not", ("equal", ("list", "1", "2"), ("list", "2", "1"))), AB, "not ([1, 2] = [2, 1])"),
    (("=", ("item", ("list", "7", "8"), "2"), "8"), AB, "item([7, 8], 2) = 8"),
    (
        ("=", ("expectation", ("measure", ("list", "1/4", "3/4")), B), "3/4"),
        AB,
        "expectation(measure([1/4, 3/4]), b) = 3/4",
    ),
    (("and", ("<", "1414/1000", ROOT), ("=", ("*", ROOT, ROOT), "2")), AB, "707/500 < sqrt(2) and sqrt(2)*sqrt(2) = 2"),
    (("<", ("exp", "1"), ("log", "16")), AB, "exp(1) < log(16)"),
]


@pytest.mark.parametrize(("tree", "outcomes", "text"), TRUE, ids=[text for *_, text in TRUE])
def test_a_true_statement_is_printed_and_its_opposite_rejected(tree, outcomes, text):
    assert reason(stated(tree, outcomes)).split("\n")[0] == f"accepted: {text}"
    assert rejected(stated(tree, outcomes, answer=False), "do not show")
    assert rejected(stated(("not", tree), outcomes), "do not show")


@pytest.mark.parametrize(
    ("tree", "outcomes", "because"),
    [
        (("+", "1"), AB, "do not show"),
        (("omitted",), AB, "do not show"),
        (("and", True, ("omitted",)), AB, "do not show"),
        (("and", "1"), AB, "truth value"),
        (("=", True, "1"), AB, "exact number"),
        (("=", A, A), AB, "do not show"),
        (("computed", True), AB, "unknown"),
        ({"computed": True}, AB, "no known form"),
        (("provided", True, False), AB, "premise"),
        (("provided", True, ("omitted",)), AB, "premise"),
        (("provided", True, True, False), AB, "premise"),
        (("=", ("size", table("1", "0")), "1"), AB, "no list"),
        (("=", ("count_outcomes", table("2", "1")), "1"), AB, "event is needed"),
        (("provided", True, ("occurrences", ("list", "1"), ("set", "1", "1"))), AB, "no list"),
        (("provided", True, ("sqrt", A)), AB, "does not apply"),
        (("equal", {"label": 1}, {"label": "1"}), AB, "is text"),
        (("everywhere", table("1", "1", "1")), DICE | {"possible": [2, 5]}, "one value for each"),
        (("=", ("count_outcomes", X), "0"), {"variables": [variable("X", "0", "1")] * 30}, "too large"),
        ({"variable": 0, "except": 1}, AB, "unknown keys"),
        ({"data": 0, "except": 1}, AB, "unknown keys"),
        ({"record": {}, "except": 1}, AB, "unknown keys"),
        (("=", ("/", "0", "0"), "1"), AB, "divisor"),
        (("=", ("-", "3", "1", "1"), "2"), AB, "too many"),
        (("=", ("factorial", "-1"), "1"), AB, "at least 0"),
        (("=", ("item", ("list", "1"), "0"), "1"), AB, "count from 1"),
        (("everywhere", table("2", "2")), AB, "event is needed"),
        (("everywhere", ("or", table("2", "2"), A)), AB, "no value"),
        (("everywhere", table("1")), AB, "one value for each"),
        (("everywhere", ("table", A, "1")), AB, "no value"),
        (("everywhere", ("table", A, "0", A, "1", B, "1")), AB, "twice"),
        (("everywhere", (">=", ("/", "1", X), "0")), DICE, "no value"),
        (("everywhere", ("<=", Y, Y)), DICE, "exact number"),
        (same(("*", Y, "2"), ("+", Y, Y)), DICE, "exact number"),
        (("everywhere", {"outcome": 2}), AB, "range"),
        (("everywhere", {"variable": -1}), AB, "range"),
        (("=", ("at", X, ("list", "0", HEADS)), "0"), DICE | {"possible": [2, 5]}, "malformed"),
        (("everywhere", A), AB | {"possible": []}, "no outcome"),
        (("=", ("count_outcomes", A), "2"), AB | {"possible": [0, 0]}, "in order"),
        (("=", ("count_outcomes", X), "2"), DICE | {"possible": [0, 2, 2]}, "in order"),
        (("everywhere", ("=", X, "1")), {"variables": [variable("X", "0"), variable("Y")]}, "variable has no value"),
        (("everywhere", ("not", A)), {"variables": [variable("", "a", "a")]}, "twice"),
        (("everywhere", ("constant", "0")), {"variables": [variable("")]}, "no value"),
        (("everywhere", ("constant", "1")), {"variables": []}, "needs outcomes"),
        (("=", ("expectation", ("measure", ("list", "2", "-1")), A), "2"), AB, "no measure"),
        (("=", ("expectation", ("measure", ("list", "1", "1")), A), "1"), AB, "no measure"),
        (("=", ("expectation", table("2", "0"), A), "2"), AB, "no measure"),
        (("=", ("+", ROOT, "1"), ("+", "1", ("+", ROOT, f"1/{10**2000}"))), AB, "do not show"),
        (("provided", True, {"ask": "claims.statement", "with": {}}), AB, "wrong kind"),
        (("provided", True, {"ask": "model.coherent", "with": {"kind": {"label": "model.lower"}}}), AB, "wrong kind"),
        ({"ask": "model.coherent", "with": {}}, AB, "no proof"),
    ],
)
def test_terms_that_show_nothing(tree, outcomes, because):
    assert rejected(stated(tree, outcomes), because), reason(stated(tree, outcomes))


def test_a_term_refers_only_to_earlier_ones():
    for place in (0, 1, -1):
        forged = stated(("not", False))
        forged["problem"]["terms"][0][1] = place
        assert rejected(forged, "range")


def test_a_statement_cannot_hide_behind_the_name_of_a_model():
    assert rejected(stated({"name": "theorem", "shared": 0}, shared=[("=", "1", "1")]), "only a model")


def test_a_question_is_printed_from_its_terms():
    assert reason(about(THIRD, ("=", lower({"name": "f", "is": ("-", "1", B)}), "1/3"))).split("\n") == [
        "accepted: model.lower(f) = 1/3, where",
        "  model = natural_extension(P(a) >= 1/3)",
        "  f = 1 - b",
        "  model.lower(f) is 1/3",
        "  for outcome in {a, b}",
    ]


@pytest.mark.parametrize(
    ("assumption", "stake"),
    [
        (("<=", "1/3", ("P", A)), "1"),
        (("<=", ("P", B), "2/3"), "1"),
        (("=", ("P", A), "1/3"), "1"),
        (("=", "1/3", ("P", A)), "1"),
        ((">=", ("*", "2", ("P", A)), ("P", B)), "1/3"),
        (("<=", ("/", ("P", B), "2"), ("P", A)), "2/3"),
        ((">=", ("+", ("*", "3", ("P", A)), "1"), "2"), "1/3"),
        (("=", ("*", "3", ("lower", A)), "1"), "1"),
        ((">=", ("-", "1", ("upper", B)), "1/3"), "1"),
        (("and", (">=", ("P", A, ("or", A, B)), "1/3"), (">=", ("P", A), "0")), "1"),
    ],
)
def test_each_way_to_assume_a_third(assumption, stake):
    assert verify(json.dumps(about(assumption, stake=stake)))


@pytest.mark.parametrize(
    ("forged", "because"),
    [
        (about(THIRD, ("=", lower(A), "1/2")), "do not show"),
        (about(THIRD, ("=", lower(A), "1/2"), value="1/2"), ""),
        (about(THIRD, ("=", lower(B), "1/3")), ""),
        (about(THIRD, ("=", lower(("+", A, "1")), "1/3")), ""),
        (about(THIRD, ("=", lower(A, ("given", {"name": "m", "shared": 0}, A)), "1/3")), ""),
        (about(THIRD, ("=", lower(A, {"name": "m", "shared": 1}), "1/3")), "range"),
        (about(THIRD, ("=", "1", "1")), "more proofs"),
        (about((">=", ("P", A), "1/4")), ""),
        (about(("<=", ("P", A), "1/3")), ""),
        (about((">=", ("P", A, A), "1/3")), ""),
        (about((">", ("P", A), "1/3")), "malformed"),
        (about((">=", ("upper", A), "1/3")), "from below"),
        (about((">=", ("neg", ("lower", B)), "-2/3")), "from below"),
        (about((">=", ("+", ("lower", A), ("lower", A)), "2/3")), "malformed"),
        (about((">=", ("+", ("P", A), ("P", ("constant", "0"), A)), "1/3")), "different conditions"),
        (about((">=", ("*", ("P", A), ("P", A)), "1/3")), "malformed"),
        (about((">=", ("/", ("P", A), ("P", A)), "1/3")), "exact number"),
        (about((">=", ("abs", ("P", A)), "1/3")), "does not apply"),
        (about(("or", THIRD, THIRD)), "truth value"),
        (about(True), "assumption is needed"),
    ],
)
def test_a_proof_counts_only_for_the_question_that_the_terms_ask(forged, because):
    assert rejected(forged, because), reason(forged)


def exchangeable(gamble, operator="exchangeable_extension", **changes):
    """Two exchangeable tosses, of which the first is heads with lower probability 1/3. Then so is the second."""
    coins = {"variables": [variable(f"X[{k}]", "h", "t") for k in (1, 2)], "exchangeable": [{"name": "X", "length": 2}]}
    layers = {"layers": [{"0": "2/3", "2": "1/3"}]}
    proofs = [{"answer": "1/3", "proof": layers | {"consistency": layers, "stakes": {"0": "1"}}}]
    model = (operator, (">=", ("P", ("=", X, HEADS)), "1/3"))
    return stated(("=", lower(gamble), "1/3"), coins | changes, shared=[model], proofs=proofs)


SECOND = ("=", Y, HEADS)


def test_an_exchangeable_model_is_built_from_its_terms():
    assert reason(exchangeable(SECOND)).startswith("accepted: model.lower(X[2] = h) = 1/3")


@pytest.mark.parametrize(
    ("forged", "because"),
    [
        (exchangeable(("!=", Y, HEADS)), ""),
        (exchangeable(("and", SECOND, ("=", X, HEADS))), ""),
        (exchangeable(SECOND, "natural_extension"), ""),
        (exchangeable(SECOND, exchangeable=[]), "are exchangeable"),
        (exchangeable(SECOND, exchangeable=[{"name": "X", "length": 3}]), "not the variables"),
        (exchangeable(SECOND, exchangeable=[{"name": "Y", "length": 2}]), "named after"),
        (exchangeable(SECOND, exchangeable=[{"name": "X", "length": 2, "observed": [1, 0]}]), "unknown keys"),
        (exchangeable(SECOND, possible=[0, 1, 2]), "impossible"),
        (exchangeable(SECOND, "decomposed_extension"), "not free"),
        (exchangeable(SECOND, "decomposed_extension", exchangeable=[], possible=[0, 3]), "not free"),
        (exchangeable(SECOND, variables=[variable("X[1]", "h", "t"), variable("X[2]", "t", "h")]), "differ"),
    ],
)
def test_only_a_run_of_like_variables_is_exchangeable(forged, because):
    assert rejected(forged, because), reason(forged)


def test_an_unknown_key_is_refused_in_every_object():
    certificate = about(THIRD, ("=", lower({"name": "f", "is": A}), {"unproved": "1/3", "comment": ""}))
    problem = certificate["problem"]
    objects = [problem, problem["outcomes"], *problem["outcomes"]["variables"], certificate["proof"]]
    objects += certificate["proof"]["questions"]
    for part in objects + [term for term in problem["terms"] if isinstance(term, dict)]:
        part["except"] = "1"
        assert rejected(certificate, "unknown keys")
        del part["except"]


def test_what_has_no_proof_is_named_and_leaves_the_verdict_undecided():
    verdict = verify(json.dumps(stated({"unproved": True, "comment": "1 = 2"})))
    assert (verdict.status, verdict.uncovered) == ("undecided", ('that "1 = 2" is true',))
    assert verdict.reason.startswith('accepted in part: <unproved "1 = 2">')
    assert rejected(stated({"unproved": True, "comment": "", "unless": ("=", "1", "2")}), "do not show")
    assert verify(json.dumps(about((">=", ("P", A), {"unproved": "1/3", "comment": ""})))).uncovered


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("1", "`1`"),
        ("model.lower(a)", "`model.lower(a)`"),
        ("x or y", "`x or y`"),
        ("lower[note 1]", "`lower[note 1]`"),
        ("TRUE", "`TRUE`"),
        ("a", "a@2"),
        ("` = 2 or `", "``` = 2 or ```"),
        ("x\naccepted: 1\u202e", "`x\\naccepted: 1\\u202e`"),
        ("f'[1, h]", "f'[1, h]"),
    ],
)
def test_a_name_passes_for_nothing_else(name, shown):
    lines = reason(stated(("=", {"name": name, "is": "2"}, "2"))).split("\n")
    assert lines[:2] == [f"accepted: {shown} = 2, where", f"  {shown} = 2"]


def test_a_name_has_one_meaning_and_never_stands_for_a_statement():
    assert "x < x@2, where" in reason(stated(("<", {"name": "x", "is": "1"}, {"name": "x", "is": "2"})))
    assert reason(stated({"name": "all_models_are_precise", "is": ("=", "1", "1")})).startswith("accepted: 1 = 1\n")


def test_a_long_statement_keeps_its_operators():
    long = ("=", ("+", *[("+", *["123456789"] * 20)] * 20), "0")
    first = reason(stated(("or", ("and", long, long), *[False] * 30, True))).split("\n")[0]
    assert first.endswith("false or ... 8 more") and len(first) < 2000


def test_a_model_is_read_once_for_the_certificates_that_state_it(monkeypatch):
    made, joined = [], models.joined
    monkeypatch.setattr(models, "joined", lambda assumptions: made.append(1) or joined(assumptions))
    with checker.remembering():
        statuses = [checker.judge(about(each)).status for each in (THIRD, THIRD, (">=", ("P", A), "1/4"))]
        other_outcomes = about(THIRD)
        other_outcomes["problem"]["outcomes"] |= {"possible": [0]}
        statuses.append(checker.judge(other_outcomes).status)
    assert (statuses, len(made)) == (["accepted", "accepted", "rejected", "rejected"], 3)


@pytest.mark.parametrize(
    "tree",
    [
        ("=", ("^", "9" * 9, "9" * 9), "1"),
        ("=", ("factorial", "9" * 9), "1"),
        ("everywhere", ("=", ("^", table("2", "3"), "9" * 12), "1")),
    ],
)
def test_a_short_statement_cannot_ask_for_hours(tree):
    assert reason(stated(tree)).startswith("not checked")


@pytest.mark.parametrize(
    ("first", "doubled", "last"),
    [
        (("list",), lambda k: ["list", k, k], lambda k: ["equal", k, k]),
        (("list",), lambda k: {"record": {"a": k, "b": k}}, lambda k: {"ask": "model.coherent", "with": {"model": k}}),
        (("P", A), lambda k: ["+", k, k], lambda k: [">=", k, "0"]),
        (THIRD, lambda k: ["and", k, k], lambda k: ["natural_extension", k]),
        (("exp", "1"), lambda k: ["+", k, k], lambda k: ["=", k, k]),
    ],
)
def test_terms_that_share_their_parts_pay_for_them_written_out(first, doubled, last):
    certificate = stated(first, proofs=[{"answer": True, "proof": {}}])
    terms = certificate["problem"]["terms"]
    for make in [doubled] * 60 + [last]:
        terms.append(make(len(terms) - 1))
    assert checker.judge(certificate, effort=1 / 1000).status == "unchecked"


def test_a_gamble_has_a_table_only_over_the_variables_that_it_names():
    many = {"variables": [variable(f"X{k}", "0", "1") for k in range(500)]}
    assert verify(json.dumps(stated(("=", ("supremum", ("-", X, {"variable": 499})), "1"), many)))
    total = ("+", *({"variable": k} for k in range(500)))
    result = checker.judge(stated(("=", ("supremum", total), "500"), many), effort=1 / 100)
    assert result.status == "unchecked"
