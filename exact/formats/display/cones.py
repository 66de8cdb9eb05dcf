"""Cones of gambles on two outcomes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from math import atan2, degrees
from typing import TYPE_CHECKING

from exact.core.gambles import Gamble
from exact.core.interface import AnyModel, UncertaintyModel
from exact.core.spaces import GambleLike
from exact.errors import InputError, NotApplicableError
from exact.formats.display.figures import (
    BLUE,
    GREEN,
    GREY,
    RED,
    Plot,
    caption,
    coordinate,
    keep_apart,
    legend,
    require_numbers,
)
from exact.models.desirability.sets import GambleSet
from exact.models.desirability.sets.pieces import Comparison

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

    from exact.core.answers import Verdict


def plot_cone(
    cone: AnyModel | GambleSet, gambles: Mapping[str, GambleLike] | None = None, *, ax: Axes | None = None
) -> Plot:
    """The desirable gambles of a model on two outcomes, or a ``GambleSet`` there that is a union of cones.

    A border that is not itself in the set is dashed. Each of the named ``gambles`` is marked as in it or not.
    ``ax`` is a matplotlib ``Axes`` of your own to draw on.

    >>> from exact import Model, P, Space, desirable, plot_cone
    >>> model = Model(Space("ht"), [desirable([2, -1]), P([1, 0]) <= "2/3"])
    >>> plot_cone(model, {"f": [1, -1]}).save("cone.png")
    """
    if not isinstance(cone, UncertaintyModel | GambleSet) or cone.space.size != 2:
        raise InputError("a cone is drawn for a model or a set of gambles on two outcomes. Try the credal set")
    marks = {name: cone.space.gamble(gamble) for name, gamble in (gambles or {}).items()}
    require_numbers(cone, marks)
    rays = _around([*_edges(cone), *map(cone.space.gamble, ([1, 0], [0, 1]))])
    reach = 1.3 * (max((coordinate(abs(gamble).max()) for gamble in marks.values()), default=0) or 2)

    title = "Desirable gambles" if isinstance(cone, UncertaintyModel) else "Set of gambles"
    return Plot(title, partial(_draw, cone, rays, marks, reach), (4.4, 4.7)).on(ax)


def _draw(cone: AnyModel | GambleSet, rays: list[Gamble], marks: dict[str, Gamble], reach: float, axes: Axes) -> None:
    holds = cone.is_desirable if isinstance(cone, UncertaintyModel) else cone.contains
    quality = "desirable" if isinstance(cone, UncertaintyModel) else "in the set"
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    axes.set_xlabel(f"payoff at {caption(cone.space.outcome(0))}")
    axes.set_ylabel(f"payoff at {caption(cone.space.outcome(1))}")
    axes.axhline(0, color=GREY, linewidth=0.5)
    axes.axvline(0, color=GREY, linewidth=0.5)
    key = _draw_sectors(axes, rays, holds, 2 * reach)
    axes.plot(0, 0, "o", color=BLUE, markerfacecolor=BLUE if holds([0, 0]) else "white", markeredgewidth=1.5)
    kinds, labels = {}, []
    for name, gamble in marks.items():
        inside, place = bool(holds(gamble)), (float(gamble.vector[0]), float(gamble.vector[1]))
        [mark] = axes.plot(*place, "o" if inside else "X", color=GREEN if inside else RED, markersize=8)
        kinds[quality if inside else f"not {quality}"] = mark
        labels.append(axes.annotate(caption(name), place, xytext=(7, 5), textcoords="offset points"))
    keep_apart(labels)
    legend(axes, key[:6] + [(mark, words) for words, mark in kinds.items()], columns=2)


def _edges(cone: AnyModel | GambleSet) -> list[Gamble]:
    """Gambles along every line on which membership can change."""
    if isinstance(cone, UncertaintyModel):
        first = cone.space.gamble([1, 0])
        borders = cone.lower(first), cone.upper(first)
        if not all(isinstance(border, Fraction) for border in borders):
            raise NotApplicableError("a cone is drawn from exact previsions, and this model gives only bounds")
        return [first - border for border in borders]
    edges = []
    for condition in (condition for piece in cone.pieces for condition in piece):
        if not isinstance(condition, Comparison):
            edges += [*condition.open, *condition.closed]
        elif condition.bound:
            raise InputError(f"only cones are drawn, and {condition} does not compare with 0")
        else:
            x, y = condition.weights
            edges.append(cone.space.gamble([-y, x]))
    return edges


def _around(edges: Iterable[Gamble]) -> list[Gamble]:
    """Both directions of each line, anticlockwise from the first axis, in their exact order."""

    def turn(ray: Gamble) -> Fraction:
        x, y = ray
        return 1 - x / (abs(x) + y) if y >= 0 else 3 + x / (abs(x) - y)

    return sorted({sign * edge / abs(edge).max() for edge in edges if any(edge) for sign in (1, -1)}, key=turn)


def _draw_sectors(
    axes: Axes, rays: list[Gamble], holds: Callable[[Gamble], Verdict], radius: float
) -> list[tuple[Artist, str]]:
    """Shade each sector that is in the set, and draw each ray that differs from a sector beside it."""
    from matplotlib.patches import Wedge

    following = rays[1:] + rays[:1]
    shaded = [bool(holds(ray + after)) for ray, after in zip(rays, following)]
    key: list[tuple[Artist, str]] = []
    for place, (ray, after) in enumerate(zip(rays, following)):
        start, stop = (degrees(atan2(y, x)) for x, y in (ray, after))
        if shaded[place] and start != stop:
            axes.add_patch(Wedge((0, 0), radius, start, stop, color=BLUE, alpha=0.18, linewidth=0, antialiased=False))
        closed = bool(holds(ray))
        if not closed == shaded[place] == shaded[place - 1]:
            x, y = (radius * float(value) for value in ray)
            [line] = axes.plot([0, x], [0, y], color=BLUE, linewidth=2, linestyle="-" if closed else (0, (4, 3)))
            key.append((line, f"{'closed' if closed else 'open'} along {_direction(ray)}"))
    return key


def _direction(border: Gamble) -> str:
    whole = border * border.vector.denominator
    return f"[{', '.join(map(caption, whole if abs(whole).max() < 10**6 else border))}]"
