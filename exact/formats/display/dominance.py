"""Options with their ranges of expectation, and which are preferred to which."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Any

from exact.core.spaces import GambleLike
from exact.errors import InputError, LimitError
from exact.formats.display.figures import BLUE, GREY, INK, Plot, caption, coordinate, legend
from exact.models.credal import CredalSet, maximal
from exact.models.desirability import Model

MAX_OPTIONS = 40


def plot_dominance(model: Model | CredalSet, options: Mapping[str, GambleLike]) -> Plot:
    """Each option's lower and upper prevision, and an arrow from each option to those that it dominates.

    ``f`` dominates ``g`` when ``f - g`` is desirable, as for ``maximal``. An arrow that others imply is left out.

    >>> from exact import Model, P, Space, plot_dominance
    >>> model = Model(Space("ht"), [P([1, 0]).between("1/3", "2/3")])
    >>> plot_dominance(model, {"heads": [1, 0], "tails": [0, 1], "cash": ["1/4", "1/4"]}).save("options.png")
    """
    if not isinstance(model, Model | CredalSet) or not isinstance(options, Mapping) or not options:
        raise InputError("dominance is drawn for a Model or a CredalSet, and a dict of options by name")
    if len(options) > MAX_OPTIONS:
        raise LimitError(f"a picture may have at most {MAX_OPTIONS} options")
    names, gambles = list(options), list(map(model.space.gamble, options.values()))
    lowers, uppers = (list(map(Fraction, many(gambles))) for many in (model.lower_many, model.upper_many))
    inches = (6.4 + max(0, len(names) - 8) * 0.3, 1.5 + 0.48 * len(names))

    return Plot("Dominance among options", partial(_draw, model, names, gambles, lowers, uppers), inches)


def _draw(
    model: Any, names: list[str], gambles: list[Any], lowers: list[Fraction], uppers: list[Fraction], figure: Any
) -> None:
    from matplotlib.patches import FancyArrowPatch

    rows = sorted(range(len(names)), key=lambda option: (lowers[option], uppers[option]))
    arrows = covers(model, gambles)
    beaten = {worse for _, worse in arrows}
    bars, graph = figure.subplots(1, 2, sharey=True, width_ratios=[3, 1])
    key = {}
    for row, option in enumerate(rows):
        colour = GREY if option in beaten else BLUE
        ends = [coordinate(lowers[option]), coordinate(uppers[option])]
        [key["dominated" if option in beaten else "maximal"]] = bars.plot(
            ends, [row, row], "-|", color=colour, linewidth=4, markersize=10, solid_capstyle="butt"
        )
        words = f"[{caption(lowers[option])}, {caption(uppers[option])}]"
        bars.text(sum(ends) / 2, row + 0.17, words, ha="center", va="bottom", fontsize=8, color=INK)
        graph.plot(0, row, "o", color=colour, markersize=8)
    for better, worse in arrows:
        top, bottom = rows.index(better), rows.index(worse)
        bend: Any = {"connectionstyle": f"arc3,rad={-0.45 * (top - bottom > 1)}", "shrinkA": 6, "shrinkB": 6}
        graph.add_patch(FancyArrowPatch((0, top), (0, bottom), arrowstyle="-|>", mutation_scale=11, color=INK, **bend))
    bars.set_yticks(range(len(rows)), [caption(names[option]) for option in rows])
    bars.set(xlabel="lower and upper prevision", ylim=(-0.5, len(rows) - 0.3), xmargin=0.12)
    graph.set_xlim(-0.2, 1)
    graph.set_axis_off()
    if arrows:
        key["dominates"] = graph.plot([], [], color="black", linewidth=1, marker=">", markersize=4)[0]
    legend(figure, [(key[words], words) for words in sorted(key, reverse=True)])


def covers(model: Any, gambles: list[Any]) -> list[tuple[int, int]]:
    """The pairs of positions in which the first dominates the second with no option in between."""
    from networkx import DiGraph, transitive_reduction

    pairs = list(permutations(range(len(gambles)), 2))
    gains = model.lower_many([gambles[better] - gambles[worse] for better, worse in pairs])
    edges = [
        pair
        for pair, gain in zip(pairs, gains)
        if gain > 0 or (gain == 0 and maximal(model, [gambles[place] for place in pair]) == [0])
    ]
    return sorted(transitive_reduction(DiGraph(edges)).edges)
