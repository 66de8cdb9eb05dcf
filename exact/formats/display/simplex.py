"""Credal sets in the triangle of the measures on three outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain
from math import sqrt
from typing import TYPE_CHECKING, TypeAlias

from exact.core.answers import Answer, NumericAnswer, Verdict
from exact.core.gambles import Event
from exact.core.interface import AnyModel, require_model
from exact.core.measures import Measure
from exact.core.spaces import EventLike, MeasureLike, Space
from exact.errors import InputError
from exact.formats.display.figures import COLOURS, GREY, INK, RED, Plot, caption, keep_apart, legend, require_numbers
from exact.models.credal import CredalSet
from exact.models.credal.beliefs import Beliefs

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.patches import Polygon

Point = tuple[float, float]
Masses = tuple[Fraction, ...]
Mark: TypeAlias = MeasureLike | Answer

_HEIGHT = sqrt(3) / 2
_LABELLED_VERTICES = 6
_ZOOMED = (1e-9, 0.2)  # the extents that are enlarged. Floats cannot place a smaller set


def plot_credal_set(
    sets: AnyModel | Mapping[str, AnyModel],
    mark: Mark | Mapping[str, Mark] | None = None,
    *,
    events: Sequence[EventLike] | None = None,
    zoom: bool = True,
    ax: Axes | None = None,
) -> Plot:
    """The credal set of any model, or of each in a dict, in the probability triangle.

    ``mark`` is a measure, an answer whose measure attains or refutes something, or a dict of those.
    With more than three outcomes, ``events`` names three that split the space.
    Small sets are enlarged, beside a map of the whole triangle, unless ``zoom`` is false.
    ``ax`` is a matplotlib ``Axes`` of your own to draw on.

    >>> from exact import Model, P, Space, plot_credal_set
    >>> model = Model(Space("abc"), [P([1, 0, 0]) >= "1/4", P([0, 1, -1]) >= 0])
    >>> plot_credal_set(model, mark=model.is_desirable([-1, 2, 0])).save("credal.png")
    """
    models = dict(sets) if isinstance(sets, Mapping) else {"credal set": sets}
    if not models:
        raise InputError("a credal set is drawn for a Model, a CredalSet or any other model, or a dict of them by name")
    models = {name: require_model(model, "a picture") for name, model in models.items()}
    require_numbers(models, mark)
    if events is None or all(_has_events(model, events) for model in models.values()):
        named = {name: model.credal_set() for name, model in models.items()}
    else:
        named, events = {name: _probabilities(model, events) for name, model in models.items()}, None
    space = next(iter(named.values())).space
    for value in named.values():
        space.require_same(value.space, "credal set")
    triangle, marks = Triangle(space, events), _marks(space, mark)
    require_numbers(marks)

    title = "Credal set" if len(named) == 1 else "Credal sets"
    height = 4.7 if len(triangle.events) == 3 else 1.7
    return Plot(title, partial(_draw, named, triangle, marks, zoom), (5.0, height)).on(ax)


def _has_events(model: AnyModel, events: Sequence[EventLike]) -> bool:
    """Whether they are events on the outcomes of its credal set, and not on its variables or within its orbits."""
    with suppress(InputError):
        return bool(list(map(model.space.event, events)))
    return False


def _probabilities(model: AnyModel, events: Sequence[EventLike]) -> CredalSet:
    """Those of the events, as measures on a space that has one outcome for each."""
    read = [event for event in map(model._condition, events) if event is not None]
    _require_corners(read)
    listed, tables = model._tabulated(read)
    gambles = list(map(Beliefs(listed).payoffs, tables))
    points = [list(map(vertex.vector.dot, gambles)) for vertex in listed.credal_set().vertices()]
    return CredalSet(Space(list(map(str, read))), points)


def _require_corners(events: Sequence[Event]) -> None:
    total = sum(events[1:], events[0] + 0) if len(events) in (2, 3) else None
    if total is None or not total.min() == total.max() == 1:
        raise InputError("the corners must be two or three events, with each outcome in exactly one")


def _draw(named: dict[str, CredalSet], triangle: Triangle, marks: dict[str, Measure], zoom: bool, axes: Axes) -> None:
    triangle.draw(axes)
    key: list[tuple[Artist, str]] = []
    hulls = {name: hull(map(triangle.masses, credal.vertices())) for name, credal in named.items()}
    if zoom and len(triangle.events) == 3:
        _zoom(axes, triangle, [*chain(*hulls.values()), *map(triangle.masses, marks.values())])
    for place, (name, corners) in enumerate(hulls.items()):
        shape = polygon(axes, corners, COLOURS[place % len(COLOURS)])
        key.append((shape, caption(name) + (" (empty)" if not corners else "")))
        if len(named) == 1 and 0 < len(corners) <= _LABELLED_VERTICES:
            _label_vertices(axes, corners)
    for place, (name, measure) in enumerate(marks.items()):
        masses = triangle.masses(measure)
        [star] = axes.plot(*point(masses), "*XPD"[place % 4], color=RED, markersize=8 if place % 4 else 14)
        key.append((star, f"{caption(name)} {_written(masses)}"))
    legend(axes, key if len(key) > 1 or not corners else [], columns=2)


def _zoom(axes: Axes, triangle: Triangle, shown: Sequence[Masses]) -> None:
    """Fill the picture with what is shown, if that is small, and mark its place on a map in the corner."""
    xs, ys = zip(*map(point, shown)) if shown else ((0,), (0,))
    extent = max(max(xs) - min(xs), max(ys) - min(ys))
    if not _ZOOMED[0] < extent < _ZOOMED[1]:
        return
    x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    axes.set(xlim=(x - 1.3 * extent, x + 1.3 * extent), ylim=(y - 0.9 * extent, y + 1.3 * extent))
    whole = axes.inset_axes((0, 0.72, 0.26, 0.24))
    triangle.draw(whole)
    whole.plot(x, y, "s", color=INK, markerfacecolor="none")


class Triangle:
    """The measures on a space, seen through the probabilities of three events, or of two on a segment."""

    def __init__(self, space: Space, events: Sequence[EventLike] | None = None) -> None:
        if events is None and space.size not in (2, 3):
            raise InputError("the triangle shows three outcomes. Name three events that split the space, as events=")
        self.events: list[Event] = [space.event(e) for e in ([[x] for x in space] if events is None else events)]
        _require_corners(self.events)

    def masses(self, measure: Measure) -> Masses:
        return tuple(map(measure.expectation, self.events))

    def draw(self, axes: Axes) -> None:
        corners = [(0, 0), (1, 0), (0.5, _HEIGHT)][: len(self.events)]
        axes.set(aspect="equal", xlim=(-0.12, 1.12), ylim=(-0.09, corners[-1][1] + 0.07))
        axes.set_axis_off()
        axes.plot(*zip(*corners, corners[0]), color=GREY, linewidth=1, zorder=0)
        for corner, event in zip(corners, self.events):
            name = caption(event.outcomes[0] if len(event.outcomes) == 1 else event)
            shift = (0, 9) if corner[1] else (0, -17)
            axes.annotate(name, corner, xytext=shift, textcoords="offset points", ha="center", weight="bold")
        for level in range(1, 4) if len(corners) == 3 else ():
            ends = [[Fraction(share, 4) for share in end] for end in ((level, 4 - level, 0), (level, 0, 4 - level))]
            for turn in range(3):
                line = (point(end[turn:] + end[:turn]) for end in ends)
                axes.plot(*zip(*line), color=GREY, linewidth=0.4, alpha=0.4, zorder=0)


def point(masses: Sequence[Fraction | int]) -> Point:
    top = float(masses[2]) if len(masses) == 3 else 0.0
    return float(masses[1]) + top / 2, top * _HEIGHT


def hull(points: Iterable[Masses]) -> list[Masses]:
    """The corners of the convex hull in order, found exactly."""
    ordered, halves = sorted(set(points)), []
    for run in (ordered, ordered[::-1]):
        half: list[Masses] = []
        for c in run:
            while len(half) > 1 and _turn(half[-2], half[-1], c) <= 0:
                half.pop()
            half.append(c)
        halves += half[:-1]
    return halves or ordered


def _turn(a: Masses, b: Masses, c: Masses) -> Fraction:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def polygon(axes: Axes, corners: Sequence[Masses], colour: str) -> Polygon:
    """Draw a polygon, which may be a segment, a point or empty."""
    xs, ys = ([point(corner)[axis] for corner in corners] for axis in (0, 1))
    [shape] = axes.fill(xs, ys, facecolor=(colour, 0.22), edgecolor=colour, linewidth=1.8)
    axes.plot(xs, ys, "o", color=colour, markersize=4)
    return shape


def _label_vertices(axes: Axes, corners: Sequence[Masses]) -> None:
    """Write the masses beside each vertex, on the side away from the middle."""
    places = list(map(point, corners))
    middle_x, middle_y = (sum(values) / len(places) for values in zip(*places))
    labels = []
    for masses, (x, y) in zip(corners, places):
        if max(masses) < 1:
            right, above = x >= middle_x, y >= middle_y
            written = axes.annotate(
                _written(masses),
                (x, y),
                xytext=(5 if right else -5, 5 if above else -7),
                textcoords="offset points",
                ha="left" if right else "right",
                va="bottom" if above else "top",
                fontsize=8,
                color=INK,
            )
            labels.append(written)
    keep_apart(labels)


def _written(masses: Masses) -> str:
    return f"({', '.join(map(caption, masses))})"


def _marks(space: Space, mark: MeasureLike | Answer | None) -> dict[str, Measure]:
    if mark is None:
        return {}
    if isinstance(mark, Mapping) and not all(name in space for name in mark):
        return {name: _measure(space, value) for name, value in mark.items()}
    if isinstance(mark, Verdict) and mark.status == "refuted":
        return {"refuting measure": _measure(space, mark)}
    return {f"{caption(mark)} is attained at" if isinstance(mark, Fraction) else "measure": _measure(space, mark)}


def _measure(space: Space, mark: Mark) -> Measure:
    if not isinstance(mark, Answer) or isinstance(mark, Measure):
        return space.measure(mark)
    if not isinstance(mark, NumericAnswer | Verdict) or "measure" not in mark.evidence.witnesses:
        raise InputError(f"this answer has no measure to mark: {mark.reason}")
    return space.measure(mark.measure)
