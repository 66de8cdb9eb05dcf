"""How objects appear in a notebook."""

from exact.formats.display.html import to_html
from exact.formats.display.latex import in_maths_mode, to_latex


def mime_bundle(thing: object) -> dict[str, str]:
    """A number is typeset. Anything else is an HTML table, and a LaTeX one when the notebook is exported."""
    if maths := in_maths_mode(thing):
        return {"text/plain": repr(thing), "text/latex": maths}
    return {"text/plain": repr(thing), "text/html": to_html(thing), "text/latex": to_latex(thing)}
