"""Observing one of several groups, the certificates of the maps, and the test for an exchangeable prevision."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import (
    InputError,
    Model,
    P,
    PartiallyExchangeable,
    Space,
    Variables,
    check_text,
    has_exchangeable_prevision,
    verify,
)
from tests.certificates import accepted

coin = Space("ht")
heads, X, Y = coin.event(["h"]), Variables(coin, 3, "X"), Variables(coin, 4, "Y")


def polya(group):
    """Every number of heads is as likely, so the next toss follows Laplace's rule."""
    return [P(group.count("h").compare("==", k)) == f"1/{group.length + 1}" for k in range(group.length + 1)]


def test_observing_a_group_follows_the_rule_of_succession():
    model = PartiallyExchangeable([X, Y], polya(X) + polya(Y))
    assert accepted(model.observe(Y, "hht").lower(Y.at(heads, 4))) == "3/5"
    assert accepted(model.observe(X, counts={"t": 2}).upper(X.at(heads, 3))) == "1/4"


@pytest.mark.parametrize("earlier", [None, Y.at(heads, 1), Y.at(heads, 4).union(X.at(heads, 1))])
def test_observing_is_conditioning(earlier):
    linked = [P(X.at(heads, 1) * Y.at(heads, 1)) >= "3/10", *polya(X), *polya(Y)]
    model = PartiallyExchangeable([X, Y], linked)
    model = model if earlier is None else model.given(earlier)
    seen = Y.at(heads, 1) & ~Y.at(heads, 2) & X.at(heads, 1) & Y.at(heads, 3)
    after = model.observe(Y, "ht").observe(X, "h").observe(Y, counts={"h": 1})
    for gamble in (X.at(heads, 2), Y.at(heads, 4) - 2 * X.at(heads, 3)):
        assert accepted(after.lower(gamble)) == model.lower(gamble, given=seen)
        assert accepted(after.upper(gamble)) == model.upper(gamble, given=seen)
    with pytest.raises(InputError, match=r"the next one is Y\[4\]"):
        after.lower(Y.at(heads, 3))


def test_observing_needs_a_group_of_the_model():
    for slip in (["h"], Variables(coin, 3, "Z")):
        with pytest.raises(InputError, match="name the group"):
            PartiallyExchangeable([X, Y]).observe(slip)


@pytest.mark.parametrize("declared", ["exchangeable", "variable"])
def test_the_values_of_the_maps_are_covered_by_certificates(declared):
    report = check_text(f"""{declared} X[1..4] in {{h, t}}
claim muhy(X[1] = X[2]) = [1, 1/2, 1/3, 1/2, 1]
claim muhy(X[1] = X[2] | {{h: 2, t: 2}}) = 1/3
refute likelihood({{h: 1}}, 3) = [1/4, 1/2, 3/4, 1/2]""")
    assert report
    for claim in report.claims:
        verdict = verify(claim.certificate)
        assert verdict and not verdict.uncovered


def test_counts_with_parameters_give_formulas():
    assert check_text("""exchangeable X[1..4] in {h, t}
parameter N in [2, inf), m in [0, N]
claim muhy(X[1] = h and X[2] = h | {h: m, t: N - m}) = m*(m - 1)/(N*(N - 1))
claim likelihood({h: 1} | {h: m, t: N - m}) = m/N""")


triples = coin**3
units = {x: triples.event([x]) for x in triples}
SWAPS = [units[x] - units[y] for x, y in product(triples, repeat=2) if x < y and sorted(x) == sorted(y)]


@given(
    st.lists(st.sampled_from(list(units.values())), max_size=5),
    st.lists(st.tuples(*[st.integers(-1, 2)] * 6), max_size=4),
)
def test_an_exchangeable_prevision_is_0_on_each_swap(null, mixes):
    fair = [sum(swap * factor for swap, factor in zip(SWAPS, mix)) / 3 for mix in mixes]
    model = Model(triples, [P(sum(null, triples.everything * 0)) <= 0, *(P(gamble) == 0 for gamble in fair)])
    if model.avoids_nonpositivity():
        expected = all(model.lower(swap) == 0 == model.upper(swap) for swap in SWAPS)
        assert bool(accepted(has_exchangeable_prevision(model))) == expected
