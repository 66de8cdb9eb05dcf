"""Formulas against their parameter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from exact.errors import InputError
from exact.formats.display.figures import COLOURS, GREY, Plot, caption, coordinate, legend
from exact.numbers.algebraic import Algebraic, Real
from exact.numbers.rational_functions import RationalFunction
from exact.numbers.rationals import Number, rational
from exact.theorems import Formula, Piecewise
from exact.theorems.intervals import Cell

Drawn: TypeAlias = Formula | Piecewise | Number

_SAMPLES = 400

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes


def plot_formula(
    formulas: Drawn | Mapping[str, Drawn], *, between: Sequence[Number] | None = None, ax: Axes | None = None
) -> Plot:
    """A formula in one parameter, or each in a dict, over the parameter's range or ``between`` two numbers.

    A dot is a value that is taken, and a ring one that is only approached. Inconsistent ranges are hatched.
    ``ax`` is a matplotlib ``Axes`` of your own to draw on.

    >>> from exact import Model, P, Parameters, Space, plot_formula
    >>> ranges = Parameters({"e": "[0, 1]"})
    >>> model = Model(Space("abc"), [P([1, -1, 0]) == 0, P([0, 0, 1]) <= 1 - ranges["e"]], parameters=ranges)
    >>> plot_formula({"lower(a | a or b)": model.lower([1, 0, 0], given=["a", "b"])}).save("formula.png")
    """
    only = formulas.text if isinstance(formulas, Formula) else "value"
    named = dict(formulas) if isinstance(formulas, Mapping) else {only: formulas}
    solved = {name: value.solved() if isinstance(value, Formula) else value for name, value in named.items()}
    names = {name for value in solved.values() if isinstance(value, Piecewise) for name in value.parameters.symbols}
    if len(names) != 1:
        raise InputError("formulas are drawn against exactly one parameter")
    drawn = {name: value for name, value in solved.items() if isinstance(value, Piecewise)}
    if any(isinstance(value, bool) for formula in drawn.values() for _, value in formula.pieces):
        raise InputError("a statement is true or false, so it has no graph. Draw its two sides")
    graphs = {name: drawn[name] if name in drawn else rational(value) for name, value in solved.items()}
    low, high = _window(list(drawn.values()), between)

    draw = partial(_draw, min(names), graphs, low, high)
    return Plot(f"As a function of {min(names)}", draw, (6.0, 3.7)).on(ax)


def _draw(parameter: str, solved: dict[str, Piecewise | Fraction], low: Fraction, high: Fraction, axes: Axes) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    drawn = {name: value for name, value in solved.items() if isinstance(value, Piecewise)}
    axes.set(xlabel=caption(parameter))
    key: list[tuple[Artist, str]] = []
    for place, (name, formula) in enumerate(solved.items()):
        style: Any = {"color": COLOURS[place % len(COLOURS)], "linestyle": "-" if place % 2 == 0 else (0, (5, 2))}
        style["markersize"] = max(4, min(10, 4 + 2 * len(solved)) - 3 * place)  # so that no dot hides another
        if isinstance(formula, Piecewise):
            for where, value in formula.cells:
                _draw_piece(axes, where, value, low, high, style)
        else:
            axes.plot([coordinate(low), coordinate(high)], [coordinate(formula)] * 2, **style)
        key.append((Line2D([], [], **style), caption(name)))
    if any(isinstance(value, str) for formula in drawn.values() for _, value in formula.pieces):
        key.append((Patch(**_HATCHED), "inconsistent"))
    _keep_poles_out(axes)
    legend(axes, key)


_HATCHED: Any = {"facecolor": "none", "edgecolor": GREY, "hatch": "///", "linewidth": 0.8}


def _near(number: Real) -> Fraction:
    return number.bounds(Fraction(1, 10**40))[0] if isinstance(number, Algebraic) else Fraction(number)


def _window(formulas: list[Piecewise], between: Sequence[Number] | None) -> tuple[Fraction, Fraction]:
    """The range. An infinite end is cut off well past the last breakpoint."""
    if between is not None:
        ends = list(map(rational, between))
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError("between takes two numbers, the smaller one first")
        return ends[0], ends[1]
    pieces = [where for formula in formulas for where, _ in formula.cells]
    finite = [_near(end) for where in pieces for end in (where.low, where.high) if end is not None] or [Fraction(0)]
    margin = max(finite) - min(finite) or Fraction(5)
    low = min(finite) - margin * any(where.low is None for where in pieces)
    return low, max(finite) + margin * any(where.high is None for where in pieces)


def _draw_piece(axes: Axes, where: Cell, value: object, low: Fraction, high: Fraction, style: Any) -> None:
    start = low if where.low is None else max(low, _near(where.low))
    stop = high if where.high is None else min(high, _near(where.high))
    if start > stop:
        return
    if not isinstance(value, RationalFunction | Fraction | Algebraic):
        axes.axvspan(coordinate(start), coordinate(stop), **_HATCHED)
        return
    value_at = value.at if isinstance(value, RationalFunction) else lambda _: value
    if start < stop:
        steps = 2 + int(_SAMPLES * (stop - start) / (high - low))
        xs = (start + (stop - start) * step / steps for step in range(steps + 1))
        points = [(coordinate(x), coordinate(_near(y))) for x in xs if (y := value_at([x])) is not None]
        axes.plot(*zip(*points), linewidth=1.8, **style)
    for end, closed in ((where.low, where.low_closed), (where.high, where.high_closed)):
        if end is not None and low <= _near(end) <= high and (y := value_at([end])) is not None:
            fill, layer = (style["color"], 4) if closed else ("white", 3)
            place = coordinate(_near(end)), coordinate(_near(y))
            axes.plot(*place, "o", color=style["color"], markersize=style["markersize"], mfc=fill, zorder=layer)


def _keep_poles_out(axes: Any) -> None:
    """Where a few values dwarf the rest, fit the axis to the rest and to the dots."""
    heights = sorted(y for line in axes.lines for y in line.get_ydata())
    if heights:
        dots = [line.get_ydata()[0] for line in axes.lines if line.get_marker() == "o"]
        usual = [heights[len(heights) // 20], heights[-1 - len(heights) // 20], *dots]
        if 0 < 5 * (spread := max(usual) - min(usual)) < heights[-1] - heights[0]:
            axes.set_ylim(
                max(heights[0], min(usual) - spread) - spread / 10, min(heights[-1], max(usual) + spread) + spread / 10
            )
