"""What lets an answer be used as its sympy expression."""

from __future__ import annotations

from typing import Any


class Expressible:
    """Something with a sympy ``expression``. Results are plain sympy objects, which carry no proof."""

    @property
    def expression(self) -> Any:
        raise NotImplementedError

    def subs(self, *substitutions: Any, **options: Any) -> Any:
        """The sympy expression after sympy's ``subs``. Unlike ``at``, this does not check the range."""
        return self.expression.subs(*substitutions, **options)

    def simplify(self, **options: Any) -> Any:
        """The sympy expression, simplified by sympy."""
        return self.expression.simplify(**options)

    def _latex(self, printer: Any) -> Any:
        return printer._print(self.expression)

    _pretty = _latex
