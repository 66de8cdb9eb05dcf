"""Parameters, and the values over which they range."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from exact.core.labelled import Keyed
from exact.core.parameters.expressions import parameter, parameter_name, rational_of
from exact.core.parameters.formulas import Formula, FormulaLike, Statement, formula, open_statement
from exact.core.tables import Table, Tabular
from exact.core.terms import Apply, Sort, Symbol, Term, walk
from exact.errors import InputError, LimitError, suggestion
from exact.numbers.intervals import Interval, Ordered
from exact.numbers.rationals import excerpt

MAX_PARAMETERS = 64
_INTERVAL = re.compile(r"\s*([\[(])([^,]+),([^,]+)([\])])\s*")
_WHOLE = re.compile(r"\s*(-?\w+)\s*\.\.\s*(-?\w*)\s*")
_INFINITE = ("inf", "+inf", "oo", "∞")


class WholeNumbers(NamedTuple):
    """Those from ``first`` on, up to ``last`` if there is one. An end may be a formula in earlier whole parameters."""

    first: FormulaLike
    last: FormulaLike = None


def _whole_numbers(written: object) -> WholeNumbers | None:
    if isinstance(written, range):
        if written.step != 1:
            raise InputError("a parameter takes every whole number of its range. For every second one, use 2*n")
        return WholeNumbers(written.start, written.stop - 1)
    if isinstance(written, str) and (match := _WHOLE.fullmatch(written)):
        ends = (Formula(parameter(end)) if end.isidentifier() else end or None for end in match.groups())
        return WholeNumbers(*ends)
    return written if isinstance(written, WholeNumbers) else None


def _is_whole(end: Term, earlier: Container[str]) -> bool:
    """Whether a term is whole by its form."""

    def keeps_it(node: Term) -> bool:
        if isinstance(node, Apply):
            return node.operator in ("+", "-", "*", "neg")
        if isinstance(node, Symbol):
            return node.name in earlier
        return (value := rational_of(node)) is not None and value.denominator == 1

    return all(map(keeps_it, walk(end)))


def _range(written: Any) -> Interval[Any]:
    if isinstance(written, Interval):
        return written
    if whole := _whole_numbers(written):
        return Interval(*whole, True, whole.last is not None)
    if isinstance(written, str) and (match := _INTERVAL.fullmatch(written)):
        low, high = match[2].strip(), match[3].strip()
        ends = None if low[:1] == "-" and low[1:] in _INFINITE else low, None if high in _INFINITE else high
        return Interval(*ends, match[1] == "[", match[4] == "]")
    if getattr(written, "is_Interval", False):
        low, high = (None if end.is_infinite else end for end in (written.start, written.end))
        return Interval(low, high, not written.left_open, not written.right_open)
    raise InputError(
        f'{excerpt(written)} does not say which ends it holds. Write "[0, 1]", "(0, inf)" or a sympy Interval, '
        'or "1.." for whole numbers'
    )


def _number(end: FormulaLike) -> Fraction | None:
    """An end of a range, if it is a plain number."""
    return None if end is None else rational_of(formula(end).term)


class Parameters(Tabular):
    """Named parameters with their ranges. ``where`` lists further conditions on them.

    A key is a sympy symbol or a name. A range is a string such as ``"(0, 1]"`` or a sympy ``Interval``, whose ends
    may hold other parameters. ``parameters[name]`` is the parameter as a ``Formula``, which needs no sympy.

    The range ``"2.."`` is the whole numbers from 2 on. ``"0..10"``, ``range(11)`` and ``"0..n"`` have a last value.
    ``whole`` has the first value of each such parameter.

    >>> import sympy
    >>> from exact import Parameters
    >>> x, y = sympy.symbols("x y")
    >>> Parameters({x: "[0, 1]", y: "(0, inf)"}, where=[x + y <= 2])
    x in [0, 1], y in (0, inf) where x + y <= 2
    """

    def __init__(self, ranges: Keyed[object], where: Iterable[object] = ()) -> None:
        if not isinstance(ranges, Mapping):
            raise InputError('give the parameters as a dict from each symbol to its range, as in {e: "[0, 1]"}')
        self.symbols = {parameter_name(symbol): symbol for symbol in ranges}
        if len(self.symbols) < len(ranges):
            raise InputError("two parameters have the same name")
        if len(ranges) > MAX_PARAMETERS:
            raise LimitError(f"there may be at most {MAX_PARAMETERS} parameters")
        self._ranges = {name: _range(ranges[symbol]) for name, symbol in self.symbols.items()}
        self._written = {name: ranges[symbol] for name, symbol in self.symbols.items()}
        self.whole: dict[str, Formula] = {}
        self._where = tuple(map(open_statement, where if isinstance(where, Iterable) else [where]))
        self._texts: dict[str, str] = {}
        self.conditions: list[Statement] = []
        for name, span in self._ranges.items():
            self._declare(name, span)
        self.conditions += self._where
        for condition in self.conditions:
            if condition.leaves:
                raise InputError("the range of a parameter cannot depend on a model")
            self.require(condition.names)

    def _declare(self, name: str, span: Interval[Ordered]) -> None:
        low, high = (None if end is None else formula(end) for end in (span.low, span.high))
        closed = span.low_closed, span.high_closed
        low_text, high_text = (None if end is None else end.text for end in (low, high))
        self._texts[name] = f"{name} in {Interval(low_text, high_text, *closed)}"
        if _whole_numbers(self._written[name]) and low is not None:
            if not all(_is_whole(end.term, self.whole) for end in (low, high) if end is not None):
                raise InputError(f"the ends of {name} must be whole numbers, or sums of earlier whole parameters")
            self.whole[name], self._texts[name] = low, f"{name} in {low_text}..{high_text or ''}"
        least, most = _number(low), _number(high)
        if Interval(least, most, *closed).is_empty:
            raise InputError(f"the range of {self._texts[name]} is empty")
        for end, value, is_closed, side in ((low, least, closed[0], 1), (high, most, closed[1], -1)):
            words = ("nonnegative", "positive") if side > 0 else ("nonpositive", "negative")
            passes = end is None or (value is not None and side * value < 0)
            for word, is_broken in zip(words, (passes, value == 0 and is_closed)):
                if is_broken and getattr(self.symbols[name], f"is_{word}", False):
                    raise InputError(f"sympy takes {name} to be {word}, but its range is {self._texts[name]}")
        for end, relation in ((low, ">=" if closed[0] else ">"), (high, "<=" if closed[1] else "<")):
            if end is not None:
                self.conditions.append(Statement(Apply(relation, [parameter(name), end.term], Sort.TRUTH)))

    def middle(self, name: str) -> Fraction:
        """Internal. The middle of a parameter's range if both ends are numbers, and otherwise 0."""
        span = self._ranges[name]
        low, high = _number(span.low), _number(span.high)
        return Fraction(0) if low is None or high is None else (low + high) / 2

    @cached_property
    def tied(self) -> list[Parameters]:
        """Internal. The groups of parameters with more conditions than numbers as ends, which may have no values."""
        every = (end for span in self._ranges.values() for end in (span.low, span.high))
        ends = [end for end in every if end is not None and _number(end) is None]
        held = [*(condition.names for condition in self._where), *(formula(end).names for end in ends)]
        return list(dict.fromkeys(self.around(names) for names in held if names))

    def require(self, names: Iterable[str]) -> None:
        """Internal. Raise unless each of these is a parameter."""
        for name in sorted(set(names) - set(self.symbols)):
            advice = suggestion(name, self.symbols) or ". Take it from Parameters({...})[name], which knows its range"
            raise InputError(f"the parameter {name} has no range{advice}")

    def __getitem__(self, symbol: object) -> Formula:
        self.require([name := parameter_name(symbol)])
        return Formula(parameter(name), self)

    def joined(self, other: Parameters) -> Parameters:
        """Internal. These and the other parameters, under the conditions of both."""
        if other is self:
            return self
        for name in self._texts.keys() & other._texts:
            if self._texts[name] != other._texts[name]:
                raise InputError(f"a parameter has two ranges: {self._texts[name]} and {other._texts[name]}")
        where = {condition.term: condition for condition in self._where + other._where}
        for whole in (self, other):
            if self._texts.keys() | other._texts == whole._texts.keys() and len(where) == len(whole._where):
                return whole
        symbols, ranges = self.symbols | other.symbols, self._written | other._written
        return Parameters({symbol: ranges[name] for name, symbol in symbols.items()}, where.values())

    def narrowed(self, condition: Statement) -> Parameters:
        """Internal. The same parameters under one more condition."""
        return Parameters({self.symbols[name]: span for name, span in self._written.items()}, [*self._where, condition])

    @cached_property
    def relaxed(self) -> Parameters:
        """Internal. The same, with every real number between the ends of each whole parameter."""
        ranges = {self.symbols[name]: span for name, span in self._ranges.items()}
        return Parameters(ranges, self._where) if self.whole else self

    def around(self, names: Iterable[str]) -> Parameters:
        """Internal. These parameters, and those to which a condition ties them."""
        self.require(kept := set(names))
        if len(kept) == len(self.symbols):
            return self
        for _ in self.symbols:
            kept.update(*[condition.names for condition in self.conditions if condition.names & kept])
        ranges = {symbol: self._written[name] for name, symbol in self.symbols.items() if name in kept}
        return Parameters(ranges, [condition for condition in self._where if condition.names <= kept])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parameters) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def _table(self) -> Table:
        where = " and ".join(condition.text for condition in self._where)
        return Table(", ".join(self._texts.values()) + (f" where {where}" if where else ""))


ParametersLike: TypeAlias = Parameters | Keyed[object]


def declared(parameters: ParametersLike) -> Parameters:
    """Parameters from themselves, or from a dict of ranges."""
    return parameters if isinstance(parameters, Parameters) else Parameters(parameters)
