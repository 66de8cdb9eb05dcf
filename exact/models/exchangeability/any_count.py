"""Gambles that are formulas in the counts of all variables, whose number is a parameter."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any, NoReturn

from exact.core.answers import Value
from exact.core.certificates import Json
from exact.core.interface import Query, Side
from exact.core.parameters.expressions import rational_of, written
from exact.core.parameters.formulas import Formula, FormulaLike, Scalar, Statement, formula, maximum, minimum, total
from exact.core.parameters.whole import SizedGamble, Write, applied, bound_name, either
from exact.core.spaces import Outcome, Space
from exact.core.tables import label
from exact.core.terms import Apply, Constant, Named, Sort, Symbol, Term, fold, free_symbols, substituted
from exact.core.variables.counts import CountSpace
from exact.core.variables.numbered import Variables
from exact.errors import InputError, UndecidedError
from exact.models.exchangeability.extension import ExchangeableFamily
from exact.models.exchangeability.sized import OfLength
from exact.numbers.rationals import rational, shorten
from exact.numbers.relations import TERM_RELATIONS
from exact.numbers.rings import FieldElement, stand_in

# These are defined for all numbers, so a gamble that is made of them is defined at each count vector.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *parts: sum(parts),
    "*": lambda *parts: reduce(operator.mul, parts),
    "^": lambda base, times: base ** int(times),
    "cases": lambda condition, yes, no: yes if condition else no,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "-": operator.sub,
    "neg": operator.neg,
    "not": operator.not_,
    "abs": abs,
    "min": min,
    "max": max,
    **TERM_RELATIONS,
}


@cache
def count_names(space: Space) -> list[Formula]:
    return [bound_name(f"count({label(outcome)})") for outcome in space]


def _binary(
    combine: Callable[..., Formula | Statement], *, reflected: bool = False
) -> Callable[[CountGamble, object], CountGamble]:
    return lambda self, other: CountGamble.of(combine, [other, self] if reflected else [self, other])


class CountGamble(SizedGamble):
    """A formula in the ``counts`` of each outcome, or for an event a statement. It has the operators of a gamble."""

    __array_ufunc__ = None

    def __init__(self, counts: Sequence[Formula], payoff: Formula | Statement) -> None:
        self.counts, self._payoff = counts, payoff

    @classmethod
    def count(cls, space: Space, outcomes: Sequence[Outcome]) -> CountGamble:
        counts = count_names(space)
        return cls(counts, total(counts[place] for place in dict.fromkeys(map(space.index, outcomes))))

    @classmethod
    def of(cls, combine: Callable[..., Any], operands: Sequence[object], *, of_events: bool = False) -> CountGamble:
        """An operator on such gambles and numbers, or on such events."""
        counts = next(each.counts for each in operands if isinstance(each, CountGamble))

        def own(each: object) -> Formula | Statement:
            if isinstance(each, CountGamble) and each.counts is counts:
                return each.event if of_events else each.payoff
            if getattr(each, "takes_formulas", False) or hasattr(each, "space"):
                raise UndecidedError("a count of all variables is combined only with others of its model, and numbers")
            return formula(each)

        return cls(counts, combine(*map(own, operands)))

    @property
    def payoff(self) -> Formula:
        return either(self._payoff, 1, 0) if isinstance(self._payoff, Statement) else self._payoff

    @property
    def event(self) -> Statement:
        if not isinstance(self._payoff, Statement):
            raise InputError(f"an event is needed here, not the gamble {self}")
        return self._payoff

    def compare(self, relation: str, other: FormulaLike) -> CountGamble:
        """The event that it is ``==``, ``!=``, ``<``, ``<=``, ``>`` or ``>=`` a number or another such gamble."""
        if (sign := "=" if relation == "==" else relation) not in ("=", "!=", "<", "<=", ">", ">="):
            raise InputError(f"{shorten(str(relation))} is no comparison")
        return self.of(_OPERATIONS[sign], [self, other])

    def extreme(self, word: str, values: Sequence[object]) -> CountGamble:
        return self.of(minimum if word == "min" else maximum, values)

    __add__, __radd__ = _binary(operator.add), _binary(operator.add, reflected=True)
    __sub__, __rsub__ = _binary(operator.sub), _binary(operator.sub, reflected=True)
    __mul__, __rmul__ = _binary(operator.mul), _binary(operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _binary(operator.truediv), _binary(operator.truediv, reflected=True)

    def __pow__(self, exponent: FormulaLike) -> CountGamble:
        return CountGamble(self.counts, self.payoff**exponent)

    def __bool__(self) -> NoReturn:
        raise InputError("a gamble is neither true nor false. For events, write A & B, A | B or ~A")

    def __neg__(self) -> CountGamble:
        return self.of(operator.neg, [self])

    def __abs__(self) -> CountGamble:
        return self.of(abs, [self])

    def __and__(self, other: object) -> CountGamble:
        return self.of(operator.and_, [self, other], of_events=True)

    def __or__(self, other: object) -> CountGamble:
        return self.of(operator.or_, [self, other], of_events=True)

    def __invert__(self) -> CountGamble:
        return self.of(operator.invert, [self], of_events=True)

    def folded(self, word: str, index: Formula, first: Formula, last: Formula) -> NoReturn:
        raise UndecidedError(f"a {word} of gambles on all counts is not decided if it ends at a parameter")

    def prevision(self, model: object, side: str, given: object) -> Formula:
        if given is not None or not hasattr(model, "of_counts"):
            raise UndecidedError("a count of all variables takes no condition, and no model of a fixed length")
        found: Formula = model.of_counts(side, self)
        return found

    def __repr__(self) -> str:
        return self._payoff.text


def separated(gamble: CountGamble) -> tuple[Term, dict[Term, Symbol]]:
    """Its payoff, with a new name for each part that holds a parameter and no count, and those parts."""
    own, parts = {count.term for count in gamble.counts}, dict[Term, Symbol]()

    def named(term: Term) -> Term:
        name = bound_name(f"a{len(parts) + 2}").term
        assert isinstance(name, Symbol)
        return term if isinstance(term.bare, Constant) else parts.setdefault(term, name)

    def inside(term: Term) -> Term:
        if isinstance(term := term.bare, Symbol) and term in own:
            return term
        if term.sort is Sort.NUMBER and own.isdisjoint(free_symbols(term)):
            return named(term)
        word = term.operator if isinstance(term, Apply) else ""
        if word == "/" and own.isdisjoint(free_symbols(term.parts[1])):
            return applied("*", inside(term.parts[0]), named(applied("/", 1, term.parts[1])))
        if word not in _OPERATIONS or (word == "^" and rational_of(term.parts[1]) is None):
            raise UndecidedError(f"{shorten(written(term))} is no polynomial in the counts on finitely many pieces")
        return term.with_parts(list(map(inside, term.parts)))

    return inside(gamble.payoff.term), parts


class OfCounts(OfLength):
    """The arguments are the number of variables, and then the values of the other ``names`` in the ``payoff``."""

    kind = "counts"

    def __init__(
        self, family: ExchangeableFamily, side: Side, payoff: Term, counts: Sequence[Formula], names: Sequence[Symbol]
    ) -> None:
        self._variables = Variables(family.group.base, name=family.group.name)
        super().__init__(family, side, self._variables.at([0] * len(counts), 1), None, None)
        self._payoff, self._counts = payoff, [count.term for count in counts if isinstance(count.term, Symbol)]
        self._names = names

    def words(self, arguments: Sequence[str]) -> str:
        texts = {name: Named(f"({each})", name) for name, each in zip(self._names, arguments[1:])}
        return f"{self.side}({written(substituted(self._payoff, texts))}) for {arguments[0]} variables"

    def _at(self, arguments: Sequence[object], point: Sequence[object]) -> Scalar:
        """The payoff, in formulas or in any ordered numbers."""
        values: Mapping[Term, object] = dict(zip([*self._counts, *self._names], [*point, *arguments[1:]]))
        if isinstance(arguments[0], Formula):
            terms = {name: formula(value).term for name, value in values.items() if isinstance(name, Symbol)}
            return Formula(substituted(self._payoff, terms))

        def combine(node: Term, parts: list[object]) -> object:
            if isinstance(node, Apply):
                return _OPERATIONS[node.operator](*parts)
            return node.value if isinstance(node, Constant) else values[node]

        return rational(fold(self._payoff, combine))

    def expectations(self, arguments: Sequence[FieldElement], point: Sequence[FieldElement]) -> list[Fraction]:
        return [self.sign * stand_in(self._at(arguments, point)), *super().expectations(arguments, point)[1:]]

    def _ordinary(self, arguments: Sequence[Fraction]) -> Value:
        model = self._of_length(arguments[0])
        urns = CountSpace(self.family.group.base, int(arguments[0]))
        gamble = self._variables.starting(urns.gamble([self._at(arguments, list(map(Fraction, urn))) for urn in urns]))
        return model._previsions([gamble], Query(self.side, None))[0]

    def cost(self, arguments: Sequence[Fraction]) -> int:
        return 300 + 20 * len(CountSpace(self.family.group.base, int(arguments[0])))

    def stated(self, write: Write, points: Sequence[Sequence[Fraction]]) -> Json:
        names = {name: f"${name.name}" for name in self._names}
        names |= {count: f"$c{place}" for place, count in enumerate(self._counts, 1)}
        return self.to_json() | {"gamble": write(self._payoff, names)}
