"""HTML, LaTeX, plots and progress bars. Each is loaded on first use, since a plot needs the package that it draws."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exact.formats.display.averages import plot_averages as plot_averages
    from exact.formats.display.cones import plot_cone as plot_cone
    from exact.formats.display.dominance import plot_dominance as plot_dominance
    from exact.formats.display.figures import Plot as Plot
    from exact.formats.display.formulas import plot_formula as plot_formula
    from exact.formats.display.html import to_html as to_html
    from exact.formats.display.latex import to_latex as to_latex
    from exact.formats.display.networks import plot_network as plot_network
    from exact.formats.display.paths import plot_path as plot_path
    from exact.formats.display.progress import showing_progress as showing_progress
    from exact.formats.display.simplex import plot_credal_set as plot_credal_set
else:  # a type checker that saw this would accept any name
    _MODULES = {
        "Plot": "figures",
        "plot_averages": "averages",
        "plot_cone": "cones",
        "plot_credal_set": "simplex",
        "plot_dominance": "dominance",
        "plot_formula": "formulas",
        "plot_network": "networks",
        "plot_path": "paths",
        "showing_progress": "progress",
        "to_html": "html",
        "to_latex": "latex",
    }
    __all__ = list(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'exact.formats.display' has no attribute {name!r}")
        return getattr(import_module(f"exact.formats.display.{_MODULES[name]}"), name)
