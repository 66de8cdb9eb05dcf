"""The graph of a credal network."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

from exact.errors import InputError, LimitError
from exact.formats.display.figures import BLUE, GREY, INK, Plot, caption, legend
from exact.models.networks import CredalNetwork

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from networkx import DiGraph

MAX_NODES = 200


def plot_network(network: CredalNetwork) -> Plot:
    """The network's graph, with each node below its parents. A node whose rows are all precise is grey.

    >>> import networkx as nx
    >>> from exact import credal_network, plot_network
    >>> graph = nx.DiGraph([("A", "B")])
    >>> graph.add_node("A", states="ht", local=[["1/3", "2/3"], ["2/3", "1/3"]])
    >>> graph.add_node("B", states="ht", local={"h": [1, 0], "t": [0, 1]})
    >>> plot_network(credal_network(graph)).save("network.svg")
    """
    from networkx import topological_generations

    if not isinstance(network, CredalNetwork):
        raise InputError(f"a credal network is needed here, not a {type(network).__name__}")
    graph = network.graph()
    if len(graph) > MAX_NODES:
        raise LimitError(f"a picture shows at most {MAX_NODES} nodes. Draw a part of .graph() with networkx")
    layers = list(topological_generations(graph))
    spacing = 0.6 + 0.085 * max(len(caption(node)) for node in graph)
    inches = (max(5.0, spacing * max(map(len, layers))), 1.2 + 0.8 * len(layers))
    precise = {node.name for node in network._nodes if node.is_precise}
    return Plot("Credal network under strong independence", partial(_draw, graph, layers, precise), inches)


def _draw(graph: DiGraph, layers: list[list[Hashable]], precise: set[Hashable], axes: Axes) -> None:
    from matplotlib.patches import Patch

    across, depths, boxes = dict[Hashable, float](), dict[Hashable, int](), {}
    for depth, layer in enumerate(layers):
        below = {node: sum(across[x] for x in graph.pred[node]) / max(graph.in_degree(node), 1) for node in layer}
        for place, node in enumerate(sorted(layer, key=below.__getitem__)):  # so that few arrows cross
            across[node], depths[node] = (place + 0.5) / len(layer), depth
            box = {"boxstyle": "round,pad=0.5", "facecolor": GREY if node in precise else BLUE, "linewidth": 0}
            boxes[node] = axes.text(across[node], -depth, caption(node), ha="center", va="center", c="white", bbox=box)
    for parent, child in graph.edges:
        style: dict[str, object] = {"arrowstyle": "-|>", "color": INK, "shrinkA": 1, "shrinkB": 1}
        style["connectionstyle"] = "arc3,rad=0.3" if depths[child] - depths[parent] > 1 else "arc3"
        style |= {"patchA": boxes[parent].get_bbox_patch(), "patchB": boxes[child].get_bbox_patch()}
        axes.annotate("", boxes[child].get_position(), boxes[parent].get_position(), arrowprops=style, zorder=4)
    axes.set(xlim=(0, 1), ylim=(0.5 - len(layers), 0.5))
    axes.set_axis_off()
    if precise:
        legend(axes, [(Patch(color=BLUE), "imprecise"), (Patch(color=GREY), "precise")])
