"""What is made from an inconsistent model has no values, even if some measure meets its assessments."""

import networkx as nx
import pytest

import exact
from exact import InconsistentError, Model, P, Space, desirable

COIN = Space("ht")
HEADS = COIN.event(["h"])
FAIR = COIN.measure(["1/2", "1/2"])
MAKERS = {
    "strong product": lambda part: exact.strong_product(part, FAIR),
    "mixture": lambda part: exact.mixture([part, FAIR], ["1/2", "1/2"]),
    "envelope": exact.IIDEnvelope,
    "adaptive": exact.Adaptive,
    "locally imprecise": exact.LocallyImprecise,
    "target": lambda part: exact.Target(COIN, [part]),
    "chain": lambda part: exact.markov_chain(FAIR, {"h": part, "t": FAIR}),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_an_inconsistent_part_is_refused(make):
    # The two gambles sum to 0, although the measure that is sure of tails gives each the expectation 0.
    with pytest.raises(InconsistentError):
        make(Model(COIN, [desirable(HEADS), desirable(-HEADS)]))


def test_an_inconsistent_row_of_a_network_is_refused():
    graph = nx.DiGraph()
    graph.add_node("coin", states=COIN, local=Model(COIN, [desirable(HEADS), desirable(-HEADS)]))
    with pytest.raises(exact.InputError, match="inconsistent"):
        exact.credal_network(graph)


def test_a_consistent_part_keeps_its_values():
    part = Model(COIN, [desirable(HEADS - "1/4"), P(HEADS) <= "1/2"])
    assert MAKERS["mixture"](part).lower(HEADS) == "3/8"
