import pytest

from exact import ExactError, check_text, verify

START = """outcomes h, t, x
measure p = [1/3, 2/3, 0]
measure q = [2/3, 1/3, 0]
sequence s = repeat([h, t], 10^50)
sequence e = by_digit([p, q], 2)
"""


def checked(line):
    [claim] = check_text(START + line).claims
    return claim


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("s.average(h, n) <= 1/2 for n in 1..10^50", "at index 1, where it is 1"),
        ("s.average(h, n) = 1/2 for n in 2..10^50", "at index 3, where it is 2/3"),
        ("s.average(h, n) in (1/2, 1] for n in 1..10^50", "at index 2"),
        ("s.average(h, n) <= 1/n for n in 1..9", "n = 3"),
        ("s[2] = h", "the letter at index 2 is t"),
        ("s[2] != t", "the letter at index 2 is t"),
        ("e.cluster_set(h) = 1/2", "4/9"),
        ("e.cluster_set = segment(p, q)", "in the target, but no cluster point"),
        ("{p, q} = e.cluster_set", "a cluster point outside the target"),
        ("({p} or segment(q, h)).connected", "not connected"),
        ("segment(p, x).attainable({p, q})", "leaves the hull"),
        ("h in segment(p, q)", "the nearest point to (h: 1) is (h: 2/3, t: 1/3)"),
        ("p(h) = q(h)", "the expectation of {h}"),
        ("s.comes_within(1/10, segment(h, t))", "no average is within 1/10 of (t: 1)"),
    ],
)
def test_a_false_claim_is_refuted_with_its_witness(statement, reason):
    claim = checked(f"claim {statement}")
    assert claim.status == "refuted" and reason in claim.reason
    verdict = verify(claim.certificate)
    assert verdict and not verdict.uncovered


def test_a_measure_at_a_number_and_with_a_parameter():
    text = """outcomes 1..2
parameter a in [0, 1]
measure p = [1/4, 3/4]
measure m = [a, 1 - a]
claim p(2) = 3/4 and p(outcome) = 7/4 and m(2) = 1 - a and p([a, 0]) = a/4
"""
    assert [claim.status for claim in check_text(text).claims] == ["holds"]
    with pytest.raises(ExactError, match="negative somewhere"):
        check_text(text.replace("[0, 1]", "[0, 2]"))


def test_a_measure_at_an_outcome_of_two_variables():
    text = "variable X, Y in {h, t}\nmeasure u = [0, 1/2, 1/6, 1/3]\nclaim u((t, h)) = 1/6 and u(X = Y) = 1/3"
    assert [claim.status for claim in check_text(text).claims] == ["holds"]


def test_no_prefix_proves_a_bound_for_ever():
    assert checked("claim blocks(j -> [h, t]).stays(h, at_least: 1/2)").status == "undecided"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sequence w = repeat({p, q}, 3)", "a set has no order"),
        ("sequence w = e then s", "nothing can follow"),
        ("rule r = [1, 0]", "a selection rule is written"),
        ("show select(s[1..3], i -> i)", "must be a statement"),
        ("show s.liminf(h)", "a finite sequence has no limit"),
        ("show blocks(j -> h).cluster_set", "no prefix proves"),
        ("show e.length", "infinite"),
        ("show s.lowest(h, to: 5)", "It is written lowest"),
        ("show s.stays(h)", "takes one of"),
        ("show s.first(h, above: 1)", "no average in this range crosses"),
        ("claim e.cluster_set(h) = {4/9, 1/2}", "a number or with"),
        ("claim s.stays_within(1, [p, q])", "a target such as"),
        ("show p(h | t)", "takes one gamble"),
        ("show p(1)", "not an outcome"),
        ("show geometric([p, q], ratio: 2)", "one phase"),
        ("show segment(p)", "two measures"),
        ("show construct({p}, 1/4).stage(2)", "from 1 to 1"),
        ("show construct({p}, {1/4, 1/8})", "a set has no order"),
    ],
)
def test_a_slip_is_named(line, message):
    with pytest.raises(ExactError, match=message):
        check_text(START + line)
