"""A picture that is drawn only when someone looks at it."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exact.core.parameters.holders import varies
from exact.core.tables import Table, Tabular, label
from exact.errors import ExactError, InputError, ParameterError
from exact.formats.text import PathLike, replacing
from exact.numbers.rationals import shorten, text, with_decimal

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Annotation
    from matplotlib.transforms import Bbox

BLUE, ORANGE, GREEN, RED, GREY, INK = "#0072b2", "#e69f00", "#009e73", "#c8371e", "#8a8f98", "#22262b"
COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9")
NEEDS_NUMBERS = "this picture is drawn for one value of the parameters, so give numbers, or plot a formula"

_STYLE: Any = {
    "text.parse_math": False,  # labels stay text
    "text.usetex": False,
    "font.size": 10,
    "axes.titlesize": 11,
    "legend.frameon": False,
    "legend.fontsize": 9,
}
_FORMATS = ("png", "svg", "pdf")


class Plot(Tabular):
    """A picture. A notebook shows it, and elsewhere ``save`` writes it or ``show`` opens a window.

    >>> from exact import Model, Space, plot_cone
    >>> picture = plot_cone(Model(Space("ab"), []))
    >>> picture
    Plot: Desirable gambles. Use .save("name.png") or .show()
    >>> picture.save("cone.svg")
    """

    def __init__(self, title: str, draw: Callable[[Axes], None], inches: tuple[float, float]) -> None:
        self.title, self._draw, self._inches = title, draw, inches
        self._is_drawn = False

    def titled(self, title: str) -> Plot:
        """The same picture under another title.

        >>> from exact import Model, Space, plot_cone
        >>> plot_cone(Model(Space("ab"))).titled("Ignorance")
        Plot: Ignorance. Use .save("name.png") or .show()
        """
        return Plot(title, self._draw, self._inches)

    def on(self, ax: Axes | None) -> Plot:
        """Draw the picture on ``ax``, matplotlib axes of your own, if they are given.

        >>> from exact import Model, Space, plot_cone
        >>> from matplotlib.figure import Figure
        >>> picture = plot_cone(Model(Space("ab"))).on(Figure().subplots())
        """
        if ax is None:
            return self
        _require_matplotlib()
        from matplotlib.axes import Axes

        if not isinstance(ax, Axes):
            raise InputError("ax= takes one matplotlib Axes, as pyplot.subplots() returns it")
        self._fill(ax)
        drawn = self.titled(self.title)
        drawn._is_drawn = True
        return drawn

    def figure(self) -> Figure:
        """A new matplotlib figure of the picture, free to be changed.

        >>> from exact import Model, Space, plot_cone
        >>> plot_cone(Model(Space("ab"))).figure().set_size_inches(3, 3)
        """
        _require_matplotlib()
        from matplotlib.figure import Figure

        return self._drawn(Figure(self._inches, layout="constrained"))

    def image(self, format: str = "png") -> bytes:
        """The bytes of a file in the ``format`` ``"png"``, ``"svg"`` or ``"pdf"``.

        >>> from exact import Model, Space, plot_cone
        >>> plot_cone(Model(Space("ab"))).image("pdf")[:4]
        b'%PDF'
        """
        if format not in _FORMATS:
            raise InputError(f"a picture is saved as {', '.join(_FORMATS)}, not as {format!r}")
        figure, written = self.figure(), BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the picture itself shows a box there
            figure.savefig(written, format=format, dpi=120, facecolor="white")
        return written.getvalue()

    def save(self, path: PathLike) -> None:
        """Write the picture to a ``path``, in the format that its name ends in."""
        image = self.image(Path(path).suffix.removeprefix(".").lower())
        with replacing(path, binary=True) as file:
            file.write(image)

    def show(self) -> None:
        """Open the picture in matplotlib's window.

        >>> from exact import Model, Space, plot_cone
        >>> plot_cone(Model(Space("ab"))).show()  # doctest: +SKIP
        """
        _require_matplotlib()
        from matplotlib import pyplot

        self._drawn(pyplot.figure(figsize=self._inches, layout="constrained"))
        pyplot.show()

    def _drawn(self, figure: Figure) -> Figure:
        self._fill(figure.add_subplot())
        return figure

    def _fill(self, axes: Axes) -> None:
        from matplotlib import rc_context

        with rc_context(_STYLE):
            axes.spines[["top", "right"]].set_visible(False)
            axes.spines[["left", "bottom"]].set_color(GREY)
            for words in (axes.title, axes.xaxis.label, axes.yaxis.label):  # made before the style was in force
                words.set(parse_math=False, usetex=False)
            axes.set_title(label(self.title), fontsize=11, pad=10)
            self._draw(axes)

    def _table(self) -> Table:
        return Table(f'Plot: {label(self.title)}. Use .save("name.png") or .show()')

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self)}

    def _repr_png_(self) -> bytes | None:
        return None if self._is_drawn else self.image()


def _require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ExactError('plots need matplotlib: pip install "exact-credal[plots]"') from None


def caption(thing: object) -> str:
    """A label that is short enough for a picture. A long fraction is rounded, and says so."""
    if isinstance(thing, Fraction) and len(text(thing)) > 11:
        return " ".join(with_decimal(thing, 4).split()[1:]).removeprefix("= ") or shorten(text(thing), 16)
    return shorten(label(thing), 28)


def require_numbers(*drawn: object) -> None:
    """Refuse models, gambles, measures or answers that hold a parameter."""
    if varies(*drawn):
        raise ParameterError(NEEDS_NUMBERS)


def coordinate(number: Fraction | int) -> float:
    """Where an exact number is drawn."""
    if not -(10**150) <= number <= 10**150:
        raise InputError("a value past 1e150 cannot be drawn. Divide the gamble by a constant first")
    return float(number)


def legend(axes: Axes, entries: list[tuple[Artist, str]], columns: int = 3) -> None:
    """A key below the picture."""
    if entries:
        handles, names = zip(*entries)
        gap, columns = 4.2 if axes.axison else 0.5, min(columns, len(entries))
        axes.legend(handles, names, ncols=columns, loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=gap)


def keep_apart(labels: list[Annotation]) -> None:
    """Move each label up or down, by the fewest lines, until it covers none of the earlier ones."""
    taken: list[Bbox] = []
    for each in labels:
        x, y = each.get_position()
        for lines in sorted(range(-len(labels), len(labels) + 1), key=abs):
            each.set_position((x, y + 12 * lines))
            if not each.get_window_extent().count_overlaps(taken):
                break
        taken.append(each.get_window_extent())
