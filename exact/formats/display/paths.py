"""The path of a construction's averages, with its target and the tube of each stage."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import hypot, log10, sqrt
from typing import TYPE_CHECKING

from exact.core.progress import track
from exact.errors import InputError
from exact.formats.display.averages import extreme_averages, logarithmic, logarithmic_axes
from exact.formats.display.figures import BLUE, INK, ORANGE, Plot, caption, legend
from exact.formats.display.simplex import Masses, Triangle, hull, point
from exact.sequences import Construction, Stage

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.patches import Patch

_SAMPLES = 4000


def plot_path(construction: Construction, *, ax: Axes | None = None) -> Plot:
    """Where the running averages of a construction go, around its target and inside the tube of each stage.

    Three outcomes are drawn in the triangle, through a few thousand averages. Two are drawn against the index.
    ``ax`` is a matplotlib ``Axes`` of your own to draw on.

    >>> from exact import Space, Target, construct, plot_path
    >>> target = Target.path(Space("abc"), [["1/2", "1/4", "1/4"], ["1/4", "1/2", "1/4"], ["1/4", "1/4", "1/2"]])
    >>> plot_path(construct(target, ["1/8", "1/16"])).save("path.png")
    """
    if not isinstance(construction, Construction) or construction.target.space.size not in (2, 3):
        raise InputError("a path is drawn for a construction on two or three outcomes. Try its running averages")
    title = "Running averages of the construction"
    if construction.target.space.size == 2:
        return Plot(title, partial(_against_index, built=construction), (6.4, 3.7)).on(ax)
    return Plot(title, partial(_in_triangle, built=construction), (5.0, 4.9)).on(ax)


def _against_index(axes: Axes, built: Construction) -> None:
    space, start, stop = built.target.space, built.stages[0].start, built.sequence.length
    first = space.gamble([1, 0])
    logarithmic_axes(axes, start, max(stop, start + 1))
    axes.set_ylabel(f"average mass of {caption(space.outcome(0))}")
    for part in built.target.parts:
        low, high = (float(extreme(p.expectation(first) for p in part)) for extreme in (min, max))
        target = axes.axhspan(low, high, facecolor=_shade(1), edgecolor=ORANGE, zorder=1)
        for stage in built.stages:
            ends, margin = [log10(stage.start), log10(stage.stop)], float(stage.radius) / sqrt(2)
            tube = axes.fill_between(ends, max(0, low - margin), min(1, high + margin), color=_shade(0.35), zorder=0)
    points = [(log10(index), float(value)) for index, value in extreme_averages(built.sequence, first, start, stop)]
    [path] = axes.plot(*zip(*points), color=BLUE, linewidth=1.2)
    legend(axes, [(path, "average"), (target, "target"), (tube, "tube of each stage")])


def _in_triangle(axes: Axes, built: Construction) -> None:
    from matplotlib.patches import Patch, Polygon

    triangle = Triangle(built.target.space)
    triangle.draw(axes)
    stages = built.stages
    border = Polygon([point(corner) for corner in ((1, 0, 0), (0, 1, 0), (0, 0, 1))], transform=axes.transData)
    parts = [hull(map(triangle.masses, part)) for part in built.target.parts]
    for number, stage in enumerate(track(stages, "Drawing the stages", len(stages)), 1):
        depth = number / len(stages)
        for patch in (patch for part in parts for patch in _tube(part, stage)):
            patch.set(color=_shade(depth), linewidth=0, zorder=-1)
            axes.add_patch(patch).set_clip_path(border)
        indices = sorted({*logarithmic(stage.start, stage.stop, _SAMPLES // len(stages) + 2), *stage.visits})
        places = (point(triangle.masses(built.sequence.frequencies(index))) for index in indices)
        [path] = axes.plot(*zip(*places), color=BLUE, linewidth=0.6 + 0.6 * depth, alpha=0.3 + 0.7 * depth)
    for part in parts:
        corners = [point(corner) for corner in (*part, part[0])]
        [target] = axes.plot(*zip(*corners), "o--", color=INK, linewidth=0.9, markersize=3)
        axes.fill(*zip(*corners), color=INK, alpha=0.15, linewidth=0)
    radii = " to ".join(dict.fromkeys(caption(stage.radius) for stage in (stages[0], stages[-1])))
    legend(axes, [(path, "average"), (target, "target"), (Patch(color=_shade(1)), f"tube, radius {radii}")])


def _tube(part: Sequence[Masses], stage: Stage) -> list[Patch]:
    """Shapes whose union is the points within the stage's radius of a convex part."""
    from matplotlib.patches import Circle, Polygon

    corners, radius = list(map(point, part)), float(stage.radius) / sqrt(2)  # a side of the triangle is drawn as 1
    shapes: list[Patch] = [Polygon(corners), *(Circle(corner, radius) for corner in corners)]
    for (x, y), (u, v) in zip(corners, corners[1:] + corners[:1]):
        if length := hypot(u - x, v - y):
            dx, dy = (y - v) * radius / length, (u - x) * radius / length
            shapes.append(Polygon([(x + dx, y + dy), (u + dx, v + dy), (u - dx, v - dy), (x - dx, y - dy)]))
    return shapes


def _shade(depth: float) -> tuple[float, float, float]:
    """An opaque tint of orange, so that overlapping shapes show no seam."""
    return 1 - 0.03 * depth, 1 - 0.2 * depth, 1 - 0.5 * depth
