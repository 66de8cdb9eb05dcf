"""HTML, LaTeX, plots and progress bars. Each is loaded on first use, since a plot needs the package that it draws."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exact.formats.display.averages import plot_averages
    from exact.formats.display.cones import plot_cone
    from exact.formats.display.dominance import plot_dominance
    from exact.formats.display.figures import Plot
    from exact.formats.display.formulas import plot_formula
    from exact.formats.display.html import to_html
    from exact.formats.display.latex import to_latex
    from exact.formats.display.paths import plot_path
    from exact.formats.display.progress import showing_progress
    from exact.formats.display.simplex import plot_credal_set

__all__ = [
    "Plot",
    "plot_averages",
    "plot_cone",
    "plot_credal_set",
    "plot_dominance",
    "plot_formula",
    "plot_path",
    "showing_progress",
    "to_html",
    "to_latex",
]

_MODULES = ("figures", "html", "latex", "progress", "cones", "simplex", "dominance", "averages", "paths", "formulas")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'exact.formats.display' has no attribute {name!r}")
    modules = (import_module(f"exact.formats.display.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
