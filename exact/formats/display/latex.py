"""Objects, answers and proofs as LaTeX."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from exact.core.parameters.formulas import Formula
from exact.core.tables import SHOWN_ROWS, Table, label
from exact.errors import UndecidedError
from exact.formats.display.blocks import blocks, is_number, numeric_columns
from exact.formats.display.tex import escaped
from exact.numbers.intervals import Interval
from exact.numbers.rationals import shorten, text, with_decimal

if TYPE_CHECKING:
    from sympy import Basic, Expr

    from exact.theorems.intervals import Cell
    from exact.theorems.sets import Region

_LINE = 86  # letters that fit across a page
_LONGEST_CELL = 400  # a row with a longer one becomes a paragraph, which can break across pages
_WRAPPED = 36  # a wider column wraps
_LINES = 30  # a tabular cannot break across pages, so a long table becomes several
_PLAIN_SYMBOL = re.compile(r"[A-Za-z]+_?[A-Za-z0-9]*(?<!_)")
_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\setlength{\oddsidemargin}{0pt}
\setlength{\textwidth}{6.3in}
\setlength{\parskip}{1ex}
\begin{document}
\raggedright
"""


def to_latex(thing: object, *, proof: bool = False, document: bool = False) -> str:
    r"""A ``thing``, which is any object or answer, as LaTeX that needs at most amsmath and amssymb. Labels stay text.

    ``proof`` adds an answer's whole argument, and ``document`` makes a file that compiles on its own.

    >>> from exact import Model, P, Space, to_latex
    >>> value = Model(Space("ab"), [P([1, 0]) >= "1/3"]).lower([2, 0])
    >>> print(to_latex(value))
    $\frac{2}{3} \approx 0.666667$
    >>> print(to_latex(value, proof=True, document=True))
    \documentclass{article}
    ...
    outcome & bets pay & f $-$ 2/3 & slack \\ \hline
    a & $4/3$ & $4/3$ & $0$ \\
    ...
    """
    body = thing._typeset(proof) if isinstance(thing, _HasLatexSource) else "\n\n".join(_parts(thing, proof))
    return whole_document(body) if document else body


@runtime_checkable
class _HasLatexSource(Protocol):
    """A report or a claim, which is written from its own source."""

    def _typeset(self, proof: bool) -> str: ...


def whole_document(body: str) -> str:
    return f"{_PREAMBLE}{body}\n\n\\end{{document}}\n"


def _parts(thing: object, proof: bool) -> list[str]:
    parts = [part for table in blocks(thing, proof=proof) for part in paragraphs(table)]
    if maths := in_maths_mode(thing):
        parts[0] = maths
    return parts


def in_maths_mode(thing: object) -> str:
    """A number or an expression in maths mode. Empty for anything else, and for a number too long for a line."""
    if isinstance(thing, getattr(sys.modules.get("sympy"), "Basic", ())):
        return rf"$\displaystyle {_expression(thing)}$"
    if isinstance(thing, Formula) and thing.is_solvable and thing.parameters is not None:
        try:
            return _cases(thing.solved())
        except UndecidedError:  # it has no formula on pieces, as over whole numbers
            return ""
    if isinstance(thing, getattr(sys.modules.get("exact.theorems.answers"), "Piecewise", ())):
        return _cases(thing)
    if not isinstance(thing, Fraction) or len(text(thing)) > _LINE:
        return ""
    if thing.denominator == 1:
        return f"${text(thing)}$"
    _, relation, decimal = with_decimal(thing).split()
    digits, _, exponent = decimal.partition("e")
    fraction = rf"{'-' if thing < 0 else ''}\frac{{{abs(thing.numerator)}}}{{{thing.denominator}}}"
    scale = rf" \cdot 10^{{{int(exponent)}}}" if exponent else ""
    return "$" + " ".join([fraction, "=" if relation == "=" else r"\approx", digits]) + scale + "$"


def _expression(expression: Basic) -> str:
    from sympy import latex

    odd = (symbol for symbol in expression.free_symbols if not _PLAIN_SYMBOL.fullmatch(symbol.name))
    names = {symbol: rf"\text{{{escaped(label(symbol.name))}}}" for symbol in odd}
    return str(latex(expression, symbol_names=names))


def _cases(piecewise: Expr) -> str:
    """Each value with the set on which it holds, if they are few enough to read."""
    from sympy import Symbol, sympify

    is_one_formula = len(piecewise.pieces) == 1 and not isinstance(piecewise.pieces[0][1], bool | str)
    if is_one_formula or (len(piecewise.parameters.symbols) > 1 and " for " not in piecewise.line()):
        return in_maths_mode(piecewise.expression)
    if len(piecewise.pieces) > SHOWN_ROWS or len(piecewise.line()) > _LINE * len(piecewise.pieces):
        return ""
    symbols, rows = list(map(Symbol, piecewise.parameters.symbols)), []
    for where, value in piecewise.pieces:
        if isinstance(value, bool | str):
            shown = rf"\text{{{str(value).lower()}}}"
        else:
            shown = _expression(value.expression(symbols) if hasattr(value, "expression") else sympify(value))
        rows.append(rf"{shown} & \text{{if }} {_range(where, symbols)}")
    return "$\\begin{cases} " + r" \\ ".join(rows) + " \\end{cases}$"


def _range(where: Cell | Region, symbols: list[Expr]) -> str:
    import sympy

    if not isinstance(where, Interval) or where.is_point:
        return _expression(where.relation(symbols))
    low, high = -sympy.oo if where.low is None else where.low, sympy.oo if where.high is None else where.high
    interval = sympy.Interval(low, high, not where.low_closed, not where.high_closed)
    return rf"{_expression(symbols[0])} \in {_expression(interval)}"


def paragraphs(table: Table, escaped: Callable[[str], str] = escaped) -> Iterator[str]:
    """A table and its title, with the words in them written by ``escaped``."""
    if table.title:
        yield from (rf"\noindent {escaped(line)}" for line in table.title.split("\n"))
    cells = table.cells()
    widths = [max(map(len, column)) for column in zip(*cells)]
    if len(widths) == 1 or max(widths, default=0) > _LONGEST_CELL:
        yield from (r"\noindent\quad " + ";\\quad\n".join(map(escaped, row)) for row in cells)
    elif cells:
        sides = ["r" if numeric else "l" for numeric in numeric_columns(table)]
        columns = [r"p{0.42\linewidth}" if width > _WRAPPED else side for width, side in zip(widths, sides)]
        height = max(1, _LINES // (max(widths) // _WRAPPED + 1))
        for group in _side_by_side(widths):
            opening = rf"\noindent\quad\begin{{tabular}}{{{''.join(columns[place] for place in group)}}}"
            rows = [" & ".join(_cell(row[place], widths[place], escaped) for place in group) + r" \\" for row in cells]
            header = [rows.pop(0) + r" \hline"] if table.header else []
            for start in range(0, len(rows) or 1, height):
                yield "\n".join([opening, *header, *rows[start : start + height], r"\end{tabular}"])
    if table.omitted:
        yield r"\noindent\quad " + escaped(f"… {shorten(text(table.omitted))} more")


def _side_by_side(widths: list[int]) -> list[list[int]]:
    """Groups of columns that fit across a page. Each repeats the first."""
    groups = [[0]]
    for place in range(1, len(widths)):
        if sum(min(widths[column], _WRAPPED) + 3 for column in [*groups[-1], place]) > _LINE:
            groups.append([0])
        groups[-1].append(place)
    return groups


def _cell(cell: str, width: int, escaped: Callable[[str], str]) -> str:
    if width > _WRAPPED:
        return rf"\parbox[t]{{\linewidth}}{{\raggedright {escaped(cell)}\strut}}"
    return f"${cell}$" if is_number(cell) else escaped(cell)
