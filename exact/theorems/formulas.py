"""Formulas and statements in parameters and previsions. Nothing is solved until an answer is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from exact.checker.kernel.formulas import infix
from exact.core.answers import Verdict
from exact.core.gambles import Gamble
from exact.core.tables import Table, Tabular
from exact.errors import InputError, LimitError
from exact.models.desirability.assessments import P
from exact.numbers.rationals import excerpt, rational, text
from exact.theorems.as_sympy import Expressible

if TYPE_CHECKING:
    from exact.theorems.answers import Piecewise
    from exact.theorems.ranges import Parameters

MAX_TOKENS = 2_000_000
MAX_POWER = 1000


class Leaf:
    """Something that a formula asks of a model. Leaves with the same ``key`` have the same answer."""

    text: str
    key: str
    names: frozenset[str]
    is_solvable = True


class Opaque(Tabular):
    """A value that is no number, and does its own arithmetic with formulas."""


Token: TypeAlias = str | Leaf


class Symbolic(Expressible, Tabular):
    """``tokens`` in postfix order, and the ranges of the parameters as far as they are known."""

    __array_ufunc__ = None  # so that numpy integers defer to the methods below

    def __init__(self, tokens: Iterable[Token], parameters: Parameters | None = None) -> None:
        self.tokens, self.parameters = tuple(tokens), parameters
        if len(self.tokens) > MAX_TOKENS:
            raise LimitError(f"a formula may have at most {MAX_TOKENS:,} parts")

    @cached_property
    def leaves(self) -> list[Any]:
        """The distinct questions that it asks of models, in order."""
        return list({token.key: token for token in self.tokens if isinstance(token, Leaf)}.values())

    @cached_property
    def names(self) -> frozenset[str]:
        """The parameters on which it depends."""
        own = frozenset(token for token in self.tokens if isinstance(token, str) and token.isidentifier())
        return own.union(*(leaf.names for leaf in self.leaves))

    @cached_property
    def code(self) -> str:
        """As certificates state it, with ``#0`` for the first leaf."""
        places = {leaf.key: f"#{place}" for place, leaf in enumerate(self.leaves)}
        return " ".join(token if isinstance(token, str) else places[token.key] for token in self.tokens)

    @property
    def text(self) -> str:
        """As it was written."""
        return infix(self.code, {f"#{place}": leaf.text for place, leaf in enumerate(self.leaves)})

    def solved(self, parameters: Any = None) -> Piecewise:
        """Its value for every value of the parameters, with a certificate."""
        from exact.theorems.answers import piecewise

        return self._solved if parameters is None else piecewise(self, parameters)

    @cached_property
    def _solved(self) -> Piecewise:
        from exact.theorems.answers import piecewise

        return piecewise(self, None)

    def at(self, point: Any = None, /, **values: Any) -> Any:
        """Its value where the parameters have these values."""
        return self.solved().at(point, **values)

    @property
    def expression(self) -> Any:
        """Its value as a sympy expression."""
        return self.solved().expression

    def _table(self) -> Table:
        is_answer = self.leaves and all(leaf.is_solvable for leaf in self.leaves)
        return Table(self.solved().line() if is_answer else self.text)

    def __hash__(self) -> int:
        return hash(self.code)


def joint_range(ranges: Iterable[Parameters | None]) -> Parameters | None:
    """The parameters of all of these under the conditions of all, or None if none is known."""
    known = {id(each): each for each in ranges if each is not None}.values()
    return reduce(lambda first, second: first.joined(second), known) if known else None


def _applied(kind: Any, operation: str, *operands: Symbolic) -> Any:
    tokens = sum((operand.tokens for operand in operands), ())
    return kind((*tokens, operation), joint_range(operand.parameters for operand in operands))


def _operator(operation: str, *, reflected: bool = False) -> Any:
    def apply(self: Formula, other: Any) -> Any:
        if isinstance(other, Gamble | P | Opaque):
            return NotImplemented
        return (
            _calculated(operation, formula(other), self) if reflected else _calculated(operation, self, formula(other))
        )

    return apply


def _calculated(operation: str, left: Formula, right: Formula) -> Any:
    """The operation, with no steps that do nothing. A part that may be undefined is never dropped."""
    if operation not in "+-*/":
        return _applied(Statement, operation, left, right)
    if operation == "/" and right.tokens == ("0",):
        raise InputError("division by zero")
    neutral = ("0",) if operation in "+-" else ("1",)
    if right.tokens == neutral:
        return left
    if left.tokens == neutral and operation in "+*":
        return right
    for zero, other in ((left, right), (right, left)) if operation == "*" else ():
        if zero.tokens == ("0",) and not other.leaves and not other.may_be_undefined:
            return zero
    return _applied(Formula, operation, left, right)


class Formula(Symbolic):
    """A number that depends on parameters, such as the answer of a model that holds some.

    It has ``+ - * / **`` and ``abs``, and a comparison gives a ``Statement``. ``expression`` is its value
    as a sympy expression, and ``solved()`` has the pieces and the certificate.

    >>> import sympy
    >>> from exact import Model, P, Space
    >>> e, space = sympy.Symbol("e"), Space("abc")
    >>> a, b, c = (space.event([outcome]) for outcome in space)
    >>> model = Model(space, [P(a) == P(b), P(c) <= 1 - e], parameters={e: "[0, 1]"})
    >>> model.lower(a).expression
    e/2
    >>> model.lower(a, given=~c)
    0 for e = 0; 1/2 for e in (0, 1]
    """

    @property
    def free_symbols(self) -> frozenset[str]:
        """What keeps it from being a number, under the name that sympy gives this."""
        return self.names or frozenset([self.code])

    @property
    def is_Atom(self) -> bool:
        """Whether sympy may take it as it is, since it asks no model."""
        return not self.leaves

    @property
    def may_be_undefined(self) -> bool:
        """Whether it divides, or holds only under a condition."""
        return not {"/", "@if"}.isdisjoint(self.tokens)

    @property
    def certificate(self) -> Any:
        """The proof of its value on each piece of the range."""
        return self.solved().certificate

    def explain(self) -> str:
        """The value on each piece, with the stakes and measures that prove it."""
        return self.solved().explain()

    def _sympy_(self) -> Any:
        return self.expression

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __lt__, __le__, __ge__, __gt__ = map(_operator, ("<", "<=", ">=", ">"))
    __eq__, __ne__ = _operator("="), _operator("!=")
    __hash__ = Symbolic.__hash__

    def __neg__(self) -> Any:
        return -1 * self

    def __pos__(self) -> Formula:
        return self

    def __abs__(self) -> Any:
        return _applied(Formula, "@abs", self)

    def __pow__(self, exponent: Any) -> Any:
        power = None if getattr(exponent, "free_symbols", None) else rational(exponent)
        if power is None or power.denominator != 1:
            raise InputError("a formula must be a rational function, so an exponent must be a whole number")
        if abs(power) > MAX_POWER:
            raise LimitError(f"a power of a formula may be at most {MAX_POWER:,}")
        raised = self if abs(power) == 1 else _applied(Formula, "^", self, formula(abs(power)))
        return raised if power >= 0 else 1 / raised

    def __rpow__(self, base: Any) -> Any:
        return formula(base) ** self

    def __floor__(self) -> NoReturn:
        raise InputError("a formula must be a rational function on each piece, so it cannot be rounded")

    __ceil__ = __float__ = __floor__

    def __bool__(self) -> bool:
        raise InputError("a formula is neither true nor false. Compare it with something")


class Statement(Symbolic):
    """Something that is true for some values of the parameters, or in some models.

    ``&``, ``|``, ``~`` and ``implies`` combine statements. ``bool`` answers only if it is the same for all values.

    >>> from exact import Parameters
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> (e**2 < e).solved()
    true for e in (0, 1); false for e = 0 or e = 1
    >>> (e**2 <= e).for_all().status, (e**2 > e).for_some().status
    ('holds', 'refuted')
    """

    def for_all(self, parameters: Any = None) -> Verdict:
        """Is it true for every value in the range? A no has the simplest ``point`` that fails."""
        from exact.theorems.verdicts import quantified

        return quantified(self, parameters, every=True)

    def for_some(self, parameters: Any = None) -> Verdict:
        """Is it true for some value in the range? A yes has the simplest such ``point``."""
        from exact.theorems.verdicts import quantified

        return quantified(self, parameters, every=False)

    def implies(self, other: Any) -> Statement:
        """The statement that the other one is true where this one is."""
        return _logical("=>", self, other)

    def __and__(self, other: Any) -> Statement:
        return _logical("&", self, other)

    def __or__(self, other: Any) -> Statement:
        return _logical("|", self, other)

    __rand__ = __and__
    __ror__ = __or__

    def __invert__(self) -> Statement:
        return _logical("!", self)

    def __bool__(self) -> bool:
        from exact.theorems.verdicts import constant_truth

        if (truth := constant_truth(self)) is None:
            raise InputError(
                "this statement is not shown to be true for all values, or false for all. "
                "Ask for .for_all(), .for_some() or always, and join statements with &, | and ~"
            )
        return truth


def _logical(operation: str, *operands: Any) -> Statement:
    joined: Statement = _applied(Statement, operation, *map(statement, operands))
    return joined


def formula(value: Any) -> Formula:
    """A formula from one, from a number, or from a sympy expression."""
    if isinstance(value, Formula):
        return value
    if isinstance(value, Statement):
        raise InputError("a statement is not a number")
    if not (getattr(value, "free_symbols", None) and hasattr(value, "as_expr")):
        return Formula([text(rational(value))])
    from exact.theorems.from_sympy import from_expression

    return from_expression(value)  # type: ignore[no-any-return]


def statement(value: Any) -> Statement:
    """A statement from one, from a bool or a decided verdict, or from a sympy relation."""
    if isinstance(value, bool | Verdict):
        return Statement(["0", "0", "=" if value else "!="])
    from exact.theorems.from_sympy import from_condition

    return value if isinstance(value, Statement) else from_condition(value)


def parameter_name(symbol: Any) -> str:
    name = symbol if isinstance(symbol, str) else symbol.name if getattr(symbol, "is_Symbol", False) else ""
    if not name.isidentifier():
        raise InputError(f"a parameter is a sympy symbol or a name, in letters and digits, not {excerpt(symbol)}")
    return name


def total(values: Iterable[Any]) -> Formula:
    """The sum, made in one step since it may be long."""
    parts = [part for part in map(formula, values) if part.tokens != ("0",)] or [formula(0)]
    tokens = [*parts[0].tokens, *(token for part in parts[1:] for token in (*part.tokens, "+"))]
    return Formula(tokens, joint_range(part.parameters for part in parts))


def _extreme(operation: str, values: tuple[Any, ...]) -> Formula:
    if not values:
        raise InputError("a minimum or a maximum needs at least one value")
    return reduce(lambda first, second: _applied(Formula, operation, first, second), map(formula, values))


def minimum(*values: Any) -> Formula:
    """The least of some formulas and numbers, at each value of the parameters.

    >>> from exact import Parameters, minimum
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> minimum(e, 1 - e).solved()
    e for e in [0, 1/2]; 1 - e for e in (1/2, 1]
    """
    return _extreme("@min", values)


def maximum(*values: Any) -> Formula:
    """The greatest of some formulas and numbers, at each value of the parameters.

    >>> from exact import Parameters, maximum
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> (maximum(e, 1 - e) >= "1/2").for_all().status
    'holds'
    """
    return _extreme("@max", values)
