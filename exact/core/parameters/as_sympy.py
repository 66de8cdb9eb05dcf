"""What lets an answer be used as its sympy expression."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sympy import Expr
    from sympy.printing.printer import Printer


class Expressible:
    """Something with a sympy ``expression``. Results are plain sympy objects, which carry no proof."""

    @property
    def expression(self) -> Expr:
        """Its value as a sympy expression."""
        raise NotImplementedError

    def subs(self, *substitutions: Expr | Mapping[object, object], **options: object) -> Expr:
        """The sympy expression after sympy's ``subs``, with its ``substitutions`` and ``options``.

        Unlike ``at``, this does not check the range.
        A parameter is known by its name, whatever the symbol that stands for it assumes.

        >>> from exact import Parameters
        >>> (Parameters({"e": "[0, 1]"})["e"] ** 2).subs("e", 3)
        9
        """
        import sympy

        given = substitutions[0] if len(substitutions) == 1 else [substitutions]
        pairs = list(given.items() if isinstance(given, Mapping) else given)
        own = {symbol.name: symbol for symbol in self.expression.free_symbols}

        def renamed(part: object) -> object:
            if isinstance(part, str):
                return own.get(part, part)
            if not isinstance(part, sympy.Basic):
                return part
            return part.xreplace({symbol: own.get(symbol.name, symbol) for symbol in part.free_symbols})

        changes = [(renamed(old), new) for old, new in pairs]
        return self.expression.subs(dict(changes) if isinstance(given, Mapping) else changes, **options)

    def simplify(self, **options: object) -> Expr:
        """The sympy expression, simplified by sympy with these ``options``.

        >>> from exact import Parameters
        >>> e = Parameters({"e": "(0, 1]"})["e"]
        >>> (e**2 / e).simplify()
        e
        """
        return self.expression.simplify(**options)

    def _latex(self, printer: Printer) -> object:
        return printer._print(self.expression)

    _pretty = _latex
