"""Options with their ranges of expectation, and which are preferred to which."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from exact.core.answers import ends
from exact.core.gambles import Gamble
from exact.core.interface import AnyModel, require_model
from exact.errors import LimitError, ParameterError
from exact.formats.display.figures import (
    BLUE,
    GREY,
    INK,
    NEEDS_NUMBERS,
    Plot,
    caption,
    coordinate,
    legend,
    require_numbers,
)
from exact.models.credal import maximal
from exact.models.credal.options import Options, read_decision

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_OPTIONS = 40


def plot_dominance(model: AnyModel, options: Options, *, ax: Axes | None = None) -> Plot:
    """Each option's lower and upper prevision, and an arrow from each option to those that it dominates.

    ``f`` dominates ``g`` when ``f - g`` is desirable, as for ``maximal``. An arrow that others imply is left out.
    ``ax`` is a matplotlib ``Axes`` of your own to draw on.

    >>> from exact import Model, P, Space, plot_dominance
    >>> model = Model(Space("ht"), [P([1, 0]).between("1/3", "2/3")])
    >>> plot_dominance(model, {"heads": [1, 0], "tails": [0, 1], "cash": ["1/4", "1/4"]}).save("options.png")
    """
    try:
        decision = read_decision(require_model(model, "a picture of dominance"), options)
    except ParameterError:
        raise ParameterError(NEEDS_NUMBERS) from None
    names, gambles = decision.names, decision.gambles
    require_numbers(model, gambles)
    if len(names) > MAX_OPTIONS:
        raise LimitError(f"a picture may have at most {MAX_OPTIONS} options")
    lowers = [Fraction(low) for low, _ in decision.previsions("lower")]
    uppers = [Fraction(high) for _, high in decision.previsions("upper")]
    inches = (6.4 + max(0, len(names) - 8) * 0.3, 1.5 + 0.48 * len(names))

    return Plot("Dominance among options", partial(_draw, model, names, gambles, lowers, uppers), inches).on(ax)


def _draw(
    model: AnyModel,
    names: list[Hashable],
    gambles: list[Gamble],
    lowers: list[Fraction],
    uppers: list[Fraction],
    axes: Axes,
) -> None:
    from matplotlib.patches import FancyArrowPatch

    rows = sorted(range(len(names)), key=lambda option: (lowers[option], uppers[option]))
    arrows = covers(model, gambles)
    beaten = {worse for _, worse in arrows}
    bars, graph = axes, axes.inset_axes((1.02, 0, 0.3, 1), sharey=axes)
    key = {}
    for row, option in enumerate(rows):
        colour = GREY if option in beaten else BLUE
        span = [coordinate(lowers[option]), coordinate(uppers[option])]
        [key["dominated" if option in beaten else "maximal"]] = bars.plot(
            span, [row, row], "-|", color=colour, linewidth=4, markersize=10, solid_capstyle="butt"
        )
        words = f"[{caption(lowers[option])}, {caption(uppers[option])}]"
        bars.text(sum(span) / 2, row + 0.17, words, ha="center", va="bottom", fontsize=8, color=INK)
        graph.plot(0, row, "o", color=colour, markersize=8)
    for better, worse in arrows:
        top, bottom = rows.index(better), rows.index(worse)
        bend = "arc3,rad=-0.45" if top - bottom > 1 else "arc3"
        arrow = FancyArrowPatch((0, top), (0, bottom), arrowstyle="-|>", connectionstyle=bend, shrinkA=6, shrinkB=6)
        arrow.set(mutation_scale=11, color=INK)
        graph.add_patch(arrow)
    bars.set_yticks(range(len(rows)), [caption(names[option]) for option in rows], parse_math=False, usetex=False)
    bars.set(xlabel="lower and upper prevision", ylim=(-0.5, len(rows) - 0.3), xmargin=0.12)
    graph.set_xlim(-0.2, 1)
    graph.set_axis_off()
    if arrows:
        key["dominates"] = graph.plot([], [], color="black", linewidth=1, marker=">", markersize=4)[0]
    legend(axes, [(key[words], words) for words in sorted(key, reverse=True)])


def covers(model: AnyModel, gambles: list[Gamble]) -> list[tuple[int, int]]:
    """The pairs of positions in which the first dominates the second with no option in between."""
    from networkx import DiGraph, transitive_reduction

    pairs = list(permutations(range(len(gambles)), 2))
    gains = model.lower_many([gambles[better] - gambles[worse] for better, worse in pairs])
    edges = [
        pair
        for pair, (low, high) in zip(pairs, map(ends, gains))
        if low > 0 or (high >= 0 and maximal(model, [gambles[place] for place in pair]) == [0])
    ]
    return sorted(transitive_reduction(DiGraph(edges)).edges)
