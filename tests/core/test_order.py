"""A set has no order, and a dict is more than its keys."""

import pytest

import exact

COIN = exact.Space("ht")
HEADS, WORDS = COIN.event(["h"]), [COIN.sequence("h"), COIN.sequence("tt")]
p, q = COIN.measure([1, 0]), COIN.measure([0, 1])


@pytest.mark.parametrize(
    "make",
    [
        lambda: exact.permuted((COIN**2).event([("h", "t")]), {1: 2, 2: 1}),
        lambda: exact.mixture([p, q], {0: "1/4", 1: "3/4"}),
        lambda: exact.mixture({p, q}, ["1/4", "3/4"]),
        lambda: exact.rectangle({HEADS, ~HEADS}),
        lambda: exact.geometric(set(WORDS), 2),
        lambda: exact.from_blocks(COIN, set(WORDS)),
        lambda: exact.Target.path(COIN, {p, q}),
        lambda: exact.GambleSet.lexicographic(COIN, {p, q}),
        lambda: exact.LocallyPrecise({p: 10, q: 5}),
    ],
)
def test_items_whose_order_matters_come_in_neither(make):
    with pytest.raises(exact.InputError, match="their order"):
        make()
