"""Formulas and statements in parameters and previsions. Nothing is solved until an answer is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, reduce
from math import prod
from typing import TYPE_CHECKING, NoReturn, TypeAlias, TypeVar, overload

from exact.core.answers import Verdict
from exact.core.parameters.as_sympy import Expressible
from exact.core.parameters.discrete import is_discrete, is_index
from exact.core.parameters.expressions import (
    Dependencies,
    Leaf,
    code_of,
    contents,
    needs_numbers,
    parameter,
    parameter_name,
    raised,
    rational_of,
    workspace,
    written,
)
from exact.core.parameters.from_sympy import from_condition, from_expression
from exact.core.tables import Table, Tabular
from exact.core.terms import FALSE, TRUE, Apply, Sort, Term, free_symbols, number, walk
from exact.errors import InputError, ParameterError
from exact.numbers.rational_functions import Code, Element, RationalFunction, current_point
from exact.numbers.rationals import Exact, Number, rational, shorten

if TYPE_CHECKING:
    from sympy import Expr

    from exact.core.certificates import Certificate
    from exact.core.parameters.ranges import Parameters, ParametersLike
    from exact.numbers.algebraic import Real
    from exact.theorems.answers import Piecewise

Scalar: TypeAlias = "Fraction | Formula"  # a parameter may stand wherever a number may
ScalarLike: TypeAlias = "Number | Formula"
FormulaLike: TypeAlias = object  # a Formula, an exact number or a sympy expression
Key = TypeVar("Key")  # of a parameter: its name or its sympy symbol


class Symbolic(Expressible, Tabular):
    """A ``term``, and the ranges of its parameters as far as they are known."""

    __array_ufunc__ = None  # so that numpy integers defer to the methods below

    def __init__(self, term: Term, parameters: Parameters | None = None) -> None:
        self.term, self.parameters = term, parameters

    @cached_property
    def _contents(self) -> Dependencies:
        return contents(self.term)

    @property
    def leaves(self) -> list[Leaf]:
        """Internal. The distinct questions that it asks of models, each after those that it needs."""
        return self._contents.leaves

    @property
    def names(self) -> frozenset[str]:
        """The parameters on which it depends."""
        return self._contents.names

    @property
    def is_solvable(self) -> bool:
        """Internal. Whether it has one value at each value of the parameters, and is not about every model."""
        return all(leaf.is_solvable for leaf in self.leaves)

    @cached_property
    def is_discrete(self) -> bool:
        """Internal. Whether it holds a whole-number parameter, or something that only such a one allows."""
        return is_discrete(self.term, self.parameters.whole if self.parameters else ())

    @cached_property
    def code(self) -> Code:
        """Internal. As certificates state it, with ``#0`` for the first leaf."""
        return code_of(self.term, {leaf: place for place, leaf in enumerate(self.leaves)})

    @cached_property
    def text(self) -> str:
        """As it was written."""
        return written(self.term)

    def solved(self, parameters: ParametersLike | None = None) -> Piecewise:
        """Its value for every value of the parameters, with a certificate.

        ``parameters`` has the ranges that it does not know yet.

        >>> from exact import Parameters
        >>> abs(Parameters({"e": "[-1, 1]"})["e"] - "1/2").solved().breakpoints[0] == "1/2"
        True
        """
        return self._solved if parameters is None else self._piecewise(parameters)

    @cached_property
    def _solved(self) -> Piecewise:
        return self._piecewise(None)

    def _piecewise(self, parameters: ParametersLike | None) -> Piecewise:
        from exact.theorems.answers import piecewise

        return piecewise(self, parameters)

    def at(self, point: Mapping[Key, object] | None = None, /, **values: object) -> object:
        """Its value where the parameters have these ``values``, which are given by name or as the dict ``point``.

        >>> from exact import Parameters
        >>> print((Parameters({"e": "[0, 1]"})["e"] ** 2).at(e="2/3"))
        4/9
        """
        given = named_values(point, values)
        return self._at_whole_numbers(given) if self.is_discrete and not self.leaves else self.solved().at(given)

    def _at_whole_numbers(self, values: Mapping[str, object]) -> object:
        from exact.theorems.induction.verdicts import value_at

        return value_at(self, values)

    @property
    def expression(self) -> Expr:
        """Its value as a sympy expression."""
        return self.solved().expression

    @property
    def certificate(self) -> Certificate:
        """The proof of its value on each piece of the range."""
        return self.solved().certificate

    def explain(self) -> str:
        """The value on each piece, with the stakes and measures that prove it.

        >>> from exact import Parameters, Space, contaminated
        >>> e = Parameters({"e": "[0, 1]"})["e"]
        >>> "1 - e" in contaminated(Space("ht").measure([1, 0]), e).lower([1, 0]).explain()
        True
        """
        return self.solved().explain()

    def _table(self) -> Table:
        is_answer = self.leaves and self.is_solvable and self.parameters is not None
        return Table(self.solved().line() if is_answer else self.text)

    def __hash__(self) -> int:
        return hash(self.term)


def named_values(point: Mapping[Key, object] | None, values: Mapping[str, object]) -> dict[str, object]:
    """The value of each parameter, by its name."""
    return {parameter_name(symbol): value for symbol, value in (point or {}).items()} | dict(values)


def joint_range(ranges: Iterable[Parameters | None]) -> Parameters | None:
    """The parameters of all of these under the conditions of all, or None if none is known."""
    known = {id(each): each for each in ranges if each is not None}.values()
    return reduce(lambda first, second: first.joined(second), known) if known else None


def together(parts: Iterable[Symbolic], parameters: Parameters | None = None) -> Symbolic:
    """Formulas as one tuple, which depends on all that they do."""
    distinct = {id(part): part for part in parts}.values()
    term = Apply("tuple", [part.term for part in distinct], Sort.TUPLE)
    joined = Symbolic(term, joint_range([parameters, *(part.parameters for part in distinct)]))
    names = frozenset(name for part in distinct for name in part.names)
    leaves = dict.fromkeys(leaf for part in distinct for leaf in part.leaves)
    joined._contents = Dependencies(names, list(leaves))  # a large model is not walked again for each question
    return joined


def apply_operator(operator: str, *operands: Symbolic) -> Formula:
    """The number that an operator makes of some operands, over their joint range."""
    term = Apply(operator, [operand.term for operand in operands], Sort.NUMBER)
    return Formula(term, joint_range(operand.parameters for operand in operands))


def _truth(operator: str, *operands: Symbolic) -> Statement:
    term = Apply(operator, [operand.term for operand in operands], Sort.TRUTH)
    return Statement(term, joint_range(operand.parameters for operand in operands))


def _arithmetic(operator: str, *, reflected: bool = False) -> Callable[[Formula, FormulaLike], Formula]:
    def apply(self: Formula, other: FormulaLike) -> Formula:
        if getattr(other, "takes_formulas", False):  # a gamble or a prevision does its own arithmetic
            return NotImplemented  # type: ignore[no-any-return]
        return _calculated(operator, formula(other), self) if reflected else _calculated(operator, self, formula(other))

    return apply


def _comparison(relation: str) -> Callable[[Formula, FormulaLike], Statement]:
    def apply(self: Formula, other: FormulaLike) -> Statement:
        if getattr(other, "takes_formulas", False):
            return NotImplemented  # type: ignore[no-any-return]
        return _truth(relation, self, formula(other))

    return apply


def _calculated(operator: str, left: Formula, right: Formula) -> Formula:
    """The operation, with no steps that do nothing. A part that may be undefined is never dropped."""
    first, second = rational_of(left.term), rational_of(right.term)
    if operator == "/" and second == 0:
        raise InputError("division by zero")
    neutral = 0 if operator in "+-" else 1
    if second == neutral:
        return left
    if first == neutral and operator in "+*":
        return right
    if operator == "*" and 0 in (first, second):
        zero, other = (left, right) if first == 0 else (right, left)
        if not other.leaves and not other.may_be_undefined:
            return zero
    return apply_operator(operator, left, right)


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
        """Internal. What keeps it from being a number, under the name that sympy gives this."""
        return self.names or frozenset([self.code])

    @property
    def is_Atom(self) -> bool:
        """Internal. Whether sympy may take it as it is, since it asks no model."""
        return not self.leaves

    @cached_property
    def may_be_undefined(self) -> bool:
        """Internal. Whether it divides by more than a plain number, or holds only under a condition."""
        applied = (node for node in walk(self.term) if isinstance(node, Apply))
        return is_discrete(self.term) or any(
            node.operator == "provided" or (node.operator == "/" and not rational_of(node.parts[1])) for node in applied
        )

    def as_gamble(self) -> object:
        """Internal. If it varies with the model, the constant gamble with its value. Otherwise None."""
        return next((leaf.as_gamble(self) for leaf in self.leaves if not leaf.is_solvable), None)

    def as_number(self) -> Element:
        """Internal. Its value at the point at which a question is being solved.

        This is what ``rational`` gives there.
        """
        if (plain := rational_of(self.term)) is not None:
            return plain
        point = workspace(lambda: f"a number is needed here, but {shorten(self.text)} holds a parameter")
        return point.number(self.term)

    if TYPE_CHECKING:

        @overload
        def at(self, point: Mapping[Key, Number] | None = None, /, **values: Number) -> Exact: ...
        @overload
        def at(self, point: Mapping[Key, object] | None = None, /, **values: object) -> Real: ...
        def at(self, point: Mapping[Key, object] | None = None, /, **values: object) -> Real: ...

    def _sympy_(self) -> Expr:
        return self.expression

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", reflected=True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", reflected=True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", reflected=True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", reflected=True)
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")
    __eq__, __ne__ = _comparison("="), _comparison("!=")  # type: ignore[assignment]

    def __hash__(self) -> int:
        """Python would answer ``k in {1, 2}`` from the hash alone, and so find it false at every step."""
        if self.is_discrete and any(map(is_index, free_symbols(self.term))):
            raise InputError(
                f"{shorten(self.text)} stands for every step at once, so a set or a dict cannot look it up"
            )
        return hash(self.term)

    def __neg__(self) -> Formula:
        if isinstance(self.term, Apply) and self.term.operator == "neg":
            return Formula(self.term.parts[0], self.parameters)
        return apply_operator("neg", self)

    def __pos__(self) -> Formula:
        return self

    def __abs__(self) -> Formula:
        return apply_operator("abs", self)

    def __pow__(self, exponent: FormulaLike) -> Formula:
        if isinstance(exponent, Formula) and exponent.is_discrete:
            return apply_operator("^", self, exponent)
        return Formula(raised(self.term, exponent), self.parameters)

    def __rpow__(self, base: FormulaLike) -> Formula:
        return formula(base) ** self

    def __float__(self) -> NoReturn:
        raise InputError("a formula must be a rational function on each piece, so it cannot be rounded")

    def __floor__(self) -> Formula:
        return apply_operator("floor", self) if self.is_discrete else self.__float__()

    def __ceil__(self) -> Formula:
        return apply_operator("ceil", self) if self.is_discrete else self.__float__()

    def __floordiv__(self, divisor: FormulaLike) -> Formula:
        return (self / divisor).__floor__()

    def __mod__(self, divisor: FormulaLike) -> Formula:
        return self - self // divisor * divisor

    def __bool__(self) -> bool:
        raise InputError("a formula is neither true nor false. Compare it with something")


class Statement(Symbolic):
    """Something that is true for some values of the parameters, or in some models.

    ``&``, ``|``, ``~``, ``==`` and ``implies`` join statements. ``bool`` answers only if it is the same for all values.

    >>> from exact import Parameters
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> (e**2 < e).solved()
    true for e in (0, 1); false for e = 0 or e = 1
    >>> (e**2 <= e).for_all().status, (e**2 > e).for_some().status
    ('holds', 'refuted')
    """

    def for_all(self, parameters: ParametersLike | None = None) -> Verdict:
        """Is it true for every value in the range? A no has the simplest ``point`` that fails.

        ``parameters`` has the ranges that it does not know yet.
        The verdict's ``scope`` is the range in words, and ``place`` is the point in words.

        >>> from exact import Parameters
        >>> (Parameters({"e": "[0, 1]"})["e"] < 1).for_all().place
        'e = 1'
        """
        from exact.theorems.verdicts import quantified

        return quantified(self, parameters, every=True)

    def for_some(self, parameters: ParametersLike | None = None) -> Verdict:
        """Is it true for some value in the range? A yes has the simplest such ``point``.

        ``parameters`` has the ranges that it does not know yet.
        The verdict's ``scope`` is the range in words, and ``place`` is the point in words.

        >>> from exact import Parameters
        >>> (Parameters({"e": "[0, 1]"})["e"] ** 2 == "1/4").for_some().place
        'e = 1/2'
        """
        from exact.theorems.verdicts import quantified

        return quantified(self, parameters, every=False)

    if TYPE_CHECKING:

        def at(self, point: Mapping[Key, object] | None = None, /, **values: object) -> bool: ...

    def _constant_truth(self) -> bool:
        from exact.theorems.verdicts import constant_truth

        return constant_truth(self)

    def implies(self, other: object) -> Statement:
        """The statement that the other one is true where this one is.

        >>> from exact import Parameters
        >>> e = Parameters({"e": "[0, 2]"})["e"]
        >>> (e <= 1).implies(e**2 <= e).for_all().status
        'holds'
        """
        return _truth("implies", self, statement(other))

    def __and__(self, other: object) -> Statement:
        return _truth("and", self, statement(other))

    def __or__(self, other: object) -> Statement:
        return _truth("or", self, statement(other))

    def __eq__(self, other: object) -> Statement:  # type: ignore[override]
        """The statement that both are true or both are false."""
        if not isinstance(other, Statement | Verdict | bool):
            return NotImplemented
        return (self & other) | ~(self | other)

    def __ne__(self, other: object) -> Statement:  # type: ignore[override]
        return ~same if isinstance(same := self == other, Statement) else NotImplemented

    __hash__ = Symbolic.__hash__
    __rand__ = __and__
    __ror__ = __or__

    def __invert__(self) -> Statement:
        return _truth("not", self)

    def __bool__(self) -> bool:
        if current_point() or needs_numbers.get():
            return bool(workspace(lambda: f"{shorten(self.text)} holds a parameter").evaluate(self.term))
        return self._constant_truth()


def formula(value: FormulaLike) -> Formula:
    """A formula from one, from a number, or from a sympy expression."""
    if isinstance(value, Formula):
        return value
    if isinstance(value, Symbolic):
        raise InputError(f"{value.term.sort.value} is not a number")
    return Formula(from_expression(value))


def formula_of(value: Element, parameters: Parameters | None = None) -> Formula:
    """A number or a rational function as a formula."""
    if not isinstance(value, RationalFunction):
        return formula(value)
    symbols = [Formula(parameter(name), parameters) for name in value.names]
    top, bottom = (
        total(c * prod(x**n for x, n in zip(symbols, powers) if n) for powers, c in monomials)
        for monomials in value.whole_parts()
    )
    return top / bottom


def statement(value: object) -> Statement:
    """A statement from one, from a bool or a decided verdict, or from a sympy relation."""
    if isinstance(value, bool | Verdict):
        return Statement(TRUE if value else FALSE)
    return value if isinstance(value, Statement) else Statement(from_condition(value))


def open_statement(value: object) -> Statement:
    """A statement that should vary. Python makes a bool of ``x != y`` for sympy symbols or gambles, by their names."""
    if isinstance(value, bool):
        raise InputError(
            f"Python has already made {value} of this statement. For == and != write sympy.Eq and sympy.Ne, "
            "or for gambles f.compare('==', g)"
        )
    return statement(value)


def scalar(value: FormulaLike) -> Scalar:
    """An exact number as a Fraction, or a Formula if it holds parameters. Both have ``+ - * /`` and comparisons."""
    if not isinstance(value, Formula):
        try:
            return rational(value)
        except ParameterError:
            value = formula(value)
    if (plain := rational_of(value.term)) is not None:
        return plain
    if not value.is_solvable:
        raise InputError(f"{shorten(value.text)} varies with the model, so it cannot be part of a gamble or a bound")
    return value if value.names or free_symbols(value.term) else value.at()


def may_be_nonzero(value: int | Scalar) -> bool:
    """Whether a scalar is a formula, or a number other than 0."""
    return isinstance(value, Formula) or value != 0


def require(condition: bool | Statement, failure: str | Callable[[], str]) -> None:
    """Raise unless a condition on scalars is true, all over the range of their parameters."""
    place = ""
    if isinstance(condition, Statement):
        if condition.parameters is None:
            raise ParameterError("the range of the parameter is needed here. Take it from Parameters({...})[name]")
        if (verdict := condition.for_all()).status == "undecided":
            raise InputError(f"it could not be shown that {shorten(condition.text)}, which this needs")
        condition, place = bool(verdict), "" if verdict else f", at {verdict.place}"
    if not condition:
        raise InputError((failure if isinstance(failure, str) else failure()) + place)


def total(values: Iterable[FormulaLike]) -> Formula:
    """The sum, made in one step since it may be long."""
    parts = [part for part in map(formula, values) if rational_of(part.term) != 0] or [Formula(number(0))]
    return apply_operator("+", *parts) if parts[1:] else parts[0]


def conjunction(values: Iterable[object]) -> Statement:
    """The statement that all are true, made in one step since it may be long."""
    parts = list(map(statement, values)) or [statement(True)]
    return _truth("and", *parts) if parts[1:] else parts[0]


def provided(value: FormulaLike, is_measure: Statement) -> Formula:
    """The value, defined only where the statement that some masses are a measure is true."""
    return apply_operator("provided", formula(value), is_measure)


def _extreme(operator: str, values: tuple[FormulaLike, ...]) -> Formula:
    if not values:
        raise InputError("a minimum or a maximum needs at least one value")
    for value in values:
        if hasattr(value, "extreme"):  # an arbitrary gamble
            return value.extreme(operator, values)  # type: ignore[no-any-return]
    return apply_operator(operator, *map(formula, values)) if values[1:] else formula(values[0])


def minimum(*values: FormulaLike) -> Formula:
    """The least of some formulas and numbers, at each value of the parameters.

    >>> from exact import Parameters, minimum
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> minimum(e, 1 - e).solved()
    min(e, 1 - e)
    """
    return _extreme("min", values)


def maximum(*values: FormulaLike) -> Formula:
    """The greatest of some formulas and numbers, at each value of the parameters.

    >>> from exact import Parameters, maximum
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> (maximum(e, 1 - e) >= "1/2").for_all().status
    'holds'
    """
    return _extreme("max", values)
