"""The capital of a skeptic who knows which measure comes next."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import islice

from exact.core.answers import Evidence, Value
from exact.core.gambles import Gamble
from exact.core.parameters.formulas import ScalarLike, scalar
from exact.core.parameters.questions import lifted
from exact.core.spaces import GambleLike
from exact.core.terms import Sort
from exact.errors import InputError
from exact.numbers.rationals import Number, rational, text
from exact.numbers.rings import stand_in
from exact.sequences import nodes
from exact.sequences.averages import certifier, require_values
from exact.sequences.base import Sequence, read_index
from exact.sequences.descriptions import abridged
from exact.sequences.letters import expected_payoff
from exact.sequences.selection import require_sequence

MAX_ROUNDS = 10_000_000


def skeptic_capital(
    measures: Sequence,
    gamble: GambleLike,
    lower: ScalarLike,
    upper: ScalarLike,
    index: Number | None = None,
    *,
    outcomes: Sequence | None = None,
) -> Value:
    """What a skeptic gains in ``index`` rounds from someone who buys a gamble at ``lower`` and sells it at ``upper``.

    In each round the skeptic buys one unit if that round's measure expects more than ``upper``, and sells one if it
    expects less than ``lower`` (Fröhlich and Williamson, section 3.1). The gain is that on the observed
    ``outcomes``, or else its expectation.
    The witnesses ``bought`` and ``sold`` count the rounds of each kind.

    >>> from exact import Space, by_digit, skeptic_capital
    >>> coins = by_digit(Space("ht").sequence([["1/3", "2/3"], ["2/3", "1/3"]]), 2)
    >>> print(skeptic_capital(coins, [1, 0], "4/9", "1/2", 1023))
    2557/18
    """
    require_sequence(measures)
    if outcomes is not None:
        require_sequence(outcomes)
        measures.space.require_same(outcomes.space, "sequence of outcomes")
        index = read_index(outcomes, index)
    prices = stand_in(scalar(lower)), stand_in(scalar(upper))
    return _capital(measures, measures.space.gamble(gamble), prices, read_index(measures, index), outcomes)


@lifted(Sort.NUMBER)
def _capital(
    measures: Sequence, bet: Gamble, prices: tuple[Fraction, Fraction], rounds: int, outcomes: Sequence | None
) -> Value:
    if outcomes is None:
        pairs = {(letter, letter): n for letter, n in nodes.counts_to(measures._reaching(rounds), rounds).items()}
    else:
        nodes.require_walkable(rounds, MAX_ROUNDS)
        pairs = Counter(islice(zip(*(nodes.walk(each._reaching(rounds)) for each in (measures, outcomes))), rounds))
    require_values(outcomes)
    low, high = map(rational, prices)
    if low > high:
        raise InputError(f"the lower price {abridged(low)} is above the upper price {abridged(high)}")
    capital, bought, sold = Fraction(0), 0, 0
    for (known, seen), count in pairs.items():
        if expected_payoff(bet, known) > high:
            capital, bought = capital + count * (expected_payoff(bet, seen) - high), bought + count
        elif expected_payoff(bet, known) < low:
            capital, sold = capital + count * (low - expected_payoff(bet, seen)), sold + count
    reason = (
        f"in {abridged(rounds)} rounds the skeptic buys {bet} at {text(high)} in {abridged(bought)}, "
        f"and sells it at {text(low)} in {abridged(sold)}"
    )
    observed = None if outcomes is None else partial(outcomes.to_json, rounds)
    stated = {"gamble": bet, "lower": prices[0], "upper": prices[1], "index": rounds, "outcomes": observed}
    certify = certifier("capital", measures, rounds, capital, **stated)
    return Value(capital, Evidence(certify, reason, bought=bought, sold=sold))
