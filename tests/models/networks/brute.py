"""Small random networks, and their previsions from a list of all their Bayesian networks."""

from fractions import Fraction as Q
from itertools import product
from math import prod

import networkx as nx


def random_graph(rng, nodes, zeros=0.0, most=1500):
    """At most ``most`` Bayesian networks. The edges are added in another order than that of the parents."""
    graph, count = nx.DiGraph(), 1
    for node in range(nodes):
        size, parents = rng.choice([2, 2, 3]), rng.sample(range(node), min(node, rng.choice([0, 1, 1, 1, 2])))
        rows = {}
        for values in product(*(graph.nodes[parent]["states"] for parent in parents)):
            vertices = rng.choice([1, 2, 2, 3, 4])
            vertices = vertices if count * vertices <= most ** ((node + 1) / nodes) else 1
            count *= vertices
            rows[values] = [_measure(rng, size, zeros) for _ in range(vertices)]
        local = {key[0] if len(key) == 1 else key: row for key, row in rows.items()} if parents else rows[()]
        graph.add_node(node, states=range(size), parents=parents, local=local, rows=rows)
        graph.add_edges_from((parent, node) for parent in sorted(parents))
    return graph


def _measure(rng, size, zeros):
    weights = [0 if rng.random() < zeros else rng.randint(1, 9) for _ in range(size)]
    return [Q(weight, sum(weights)) for weight in weights] if any(weights) else _measure(rng, size, zeros)


def outcomes(graph):
    return list(product(*(states for _, states in graph.nodes(data="states"))))


def joints(graph):
    """The masses of the outcomes in each Bayesian network."""
    keys = [(node, values) for node, rows in graph.nodes(data="rows") for values in rows]
    used = [
        [(keys.index((node, tuple(x[p] for p in parents))), x[node]) for node, parents in graph.nodes(data="parents")]
        for x in outcomes(graph)
    ]
    choices = product(*(graph.nodes[node]["rows"][values] for node, values in keys))
    return [[prod(choice[key][state] for key, state in factors) for factors in used] for choice in choices]


def lower(measures, payoffs, inside, rule):
    chances = [sum(mass for mass, is_in in zip(masses, inside) if is_in) for masses in measures]
    if (min if rule == "natural" else max)(chances) == 0:
        return min(payoff for payoff, is_in in zip(payoffs, inside) if is_in)
    gains = (sum(m * f for m, f, is_in in zip(masses, payoffs, inside) if is_in) for masses in measures)
    return min(gain / chance for gain, chance in zip(gains, chances) if chance)
