"""Data models by full enumeration, straight from their definitions."""

from fractions import Fraction as Q
from itertools import product
from math import prod

from hypothesis import strategies as st

from exact import Space

coin = Space("ht")
heads = coin.event(["h"])
p, q = coin.measure(["1/3", "2/3"]), coin.measure(["2/3", "1/3"])
same = (coin**2).event(lambda x: x[0] == x[1])


def bent(chance):
    return coin.measure([Q(chance), 1 - Q(chance)])


def law(steps):
    """The probability of each sequence under a product measure."""
    return {x: prod(m[z] for m, z in zip(steps, x)) for x in product(steps[0].space, repeat=len(steps))}


def policy_law(policy, space, n):
    return {x: prod(policy(x[:i])[x[i]] for i in range(n)) for x in product(space, repeat=n)}


def laws(kind, measures, n):
    """Every law that a model over a finite set allows."""
    if kind == "IIDEnvelope":
        return [law([m] * n) for m in measures]
    if kind == "LocallyImprecise":
        return [law(steps) for steps in product(measures, repeat=n)]
    space = measures[0].space
    pasts = [x for i in range(n) for x in product(space, repeat=i)]
    return [policy_law(dict(zip(pasts, picks)).get, space, n) for picks in product(measures, repeat=len(pasts))]


def mean(one_law, f):
    return sum(mass * f(x) for x, mass in one_law.items())


def lower(all_laws, f, given=lambda x: 1, rule="natural"):
    ratios = [mean(one, lambda x: f(x) * given(x)) / chance for one in all_laws if (chance := mean(one, given))]
    if not ratios or (rule == "natural" and len(ratios) < len(all_laws)):
        return min(f(x) for x in all_laws[0] if given(x))
    return min(ratios)


def measures_on(space, most=3):
    weights = st.lists(st.integers(0, 3), min_size=len(space), max_size=len(space)).filter(any)
    return st.lists(weights.map(lambda w: space.measure([Q(x, sum(w)) for x in w])), min_size=1, max_size=most)


def gambles_on(space):
    values = st.fractions(-2, 2, max_denominator=2)
    return st.lists(values, min_size=len(space), max_size=len(space)).map(space.gamble)


def events_on(space):
    return st.lists(st.sampled_from([0, 1]), min_size=len(space), max_size=len(space)).filter(any).map(space.gamble)
