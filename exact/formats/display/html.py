"""Objects, answers and proofs as HTML."""

from html import escape

from exact.core.tables import Table
from exact.formats.display.blocks import blocks, numeric_columns
from exact.numbers.rationals import shorten, text

# Notebooks would otherwise typeset a label that holds dollar signs.
_OPENING = '<div class="exact tex2jax_ignore mathjax_ignore" style="overflow-wrap:anywhere">'


def to_html(thing: object, *, proof: bool = False) -> str:
    """A ``thing``, which is any object or answer, as HTML. Labels stay text. ``proof`` adds an answer's whole argument.

    >>> from exact import Space, to_html
    >>> print(to_html(Space(["<b>", "c"]).gamble([1, "1/2"])))
    <div ...>
    <p>Gamble</p>
    <table>
    <tr><td style="text-align:left">&lt;b&gt;</td><td style="text-align:right">1</td></tr>
    ...
    """
    lines = (line for table in blocks(thing, proof=proof) for line in _lines(table))
    return "\n".join([_OPENING, *lines, "</div>"])


def _lines(table: Table) -> list[str]:
    lines = [f"<p>{escape(line)}</p>" for line in table.title.split("\n") if line]
    sides = ["right" if numeric else "left" for numeric in numeric_columns(table)]
    rows = []
    for place, row in enumerate(table.cells()):
        tag = "th" if table.header and not place else "td"
        cells = (f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>' for side, cell in zip(sides, row))
        rows.append(f"<tr>{''.join(cells)}</tr>")
    if rows:
        lines += ["<table>", *rows, "</table>"]
    if table.omitted:
        lines.append(f"<p>… {shorten(text(table.omitted))} more</p>")
    return lines
