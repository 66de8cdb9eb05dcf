"""Running averages on a logarithmic axis, at any length."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import floor, log10
from typing import TYPE_CHECKING

from exact.core.gambles import Gamble
from exact.core.progress import track
from exact.core.spaces import GambleLike
from exact.errors import InputError
from exact.formats.display.figures import BLUE, GREY, Plot, caption, coordinate, require_numbers
from exact.numbers.rationals import Number, rational, whole
from exact.sequences import Sequence

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = 300
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def plot_averages(
    sequence: Sequence,
    gamble: GambleLike,
    *,
    start: int = 1,
    stop: int | None = None,
    levels: Iterable[Number] = (),
    ax: Axes | None = None,
) -> Plot:
    """The running average of a gamble on a sequence, against the logarithm of the index.

    Each of the ``levels`` is dashed. The line passes through the exact lowest and highest average of each narrow range
    of indices, so no swing is lost between samples. It runs from the index ``start`` to ``stop``, by default the last.
    ``ax`` is a matplotlib ``Axes`` of your own to draw on.

    >>> from exact import Space, plot_averages
    >>> coin = Space("ht")
    >>> s = coin.sequence("h") * 10**50 + coin.sequence("ht") * 10**100
    >>> plot_averages(s, coin.event(["h"]), levels=["1/2"]).save("averages.png")
    """
    if not isinstance(sequence, Sequence):
        raise InputError("running averages are drawn for a sequence")
    if stop is None and sequence.length is None:
        raise InputError("an infinite sequence is drawn up to some index. Give it as stop")
    first = whole(start, "start", least=1)
    last = whole(sequence.length if stop is None else stop, "stop", least=first + 1)
    averaged, lines = sequence.space.gamble(gamble), list(map(rational, levels))
    require_numbers(prefix := sequence.prefix(last), averaged)
    draw = partial(_draw, prefix, averaged, first, last, lines)
    return Plot("Running average", draw, (6.4, 3.4)).on(ax)


def _draw(sequence: Sequence, averaged: Gamble, first: int, last: int, lines: list[Fraction], axes: Axes) -> None:
    logarithmic_axes(axes, first, last)
    points = [(log10(index), coordinate(value)) for index, value in extreme_averages(sequence, averaged, first, last)]
    axes.plot(*zip(*points), color=BLUE, linewidth=1.4)
    axes.set_ylabel(f"average of {caption(averaged)}")
    for level in lines:
        axes.axhline(coordinate(level), color=GREY, linewidth=1, linestyle=(0, (4, 3)), zorder=0)
        axes.text(1.01, coordinate(level), caption(level), transform=axes.get_yaxis_transform(), va="center")


def logarithmic_axes(axes: Axes, start: int, stop: int) -> None:
    """Axes on which an index is drawn at its logarithm, which is a small float however long the sequence is."""
    from matplotlib.ticker import MaxNLocator

    axes.set(xlim=(log10(start), log10(stop)), xlabel="number of terms")
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda power, _: _tick(power))


def extreme_averages(sequence: Sequence, gamble: Gamble, start: int, stop: int) -> list[tuple[int, Fraction]]:
    """Indices with their averages: the ends, the lowest and the highest of each column of the picture."""
    columns = list(pairwise(logarithmic(start, stop)))
    points = {start: Fraction(sequence.average(gamble, start))}
    for first, last in track(columns, "Drawing the averages", len(columns)):
        for extreme in (sequence.lowest_average, sequence.highest_average):
            value = extreme(gamble, start=first, stop=last)
            points[value.index] = Fraction(value)
        points[last] = Fraction(sequence.average(gamble, last))
    return sorted(points.items())


def logarithmic(start: int, stop: int, steps: int = _COLUMNS) -> list[int]:
    """Indices from start to stop, about evenly spread on a logarithmic axis."""

    def between() -> Iterator[int]:
        for step in range(1, steps):
            power = log10(start) + (log10(stop) - log10(start)) * step / steps
            yield int(Fraction(10 ** (power % 1)) * 10 ** floor(power))

    return sorted({start, stop, *(index for index in between() if start < index < stop)})


def _tick(power: float) -> str:
    if abs(power - round(power)) < 1e-9:
        return "10" + str(round(power)).translate(_SUPERSCRIPTS) if power > 1.5 else str(10 ** round(power))
    exponent = str(floor(power)).translate(_SUPERSCRIPTS)
    return f"{10 ** (power % 1):.3g}×10{exponent}" if power > 4 else f"{10**power:.4g}"
