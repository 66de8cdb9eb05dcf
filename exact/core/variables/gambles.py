"""Gambles over variables, which stay expressions until their table or their diagram is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

from exact.core.arguments import require_one_of
from exact.core.gambles import Event, Gamble
from exact.core.printing import spelled
from exact.core.spaces import EventLike, Outcome, ProductSpace, Space
from exact.core.tables import Table, label
from exact.core.terms import Apply, Constant, Sort, Term, fold, number
from exact.core.variables.diagrams import Diagram
from exact.core.variables.evaluation import (
    layout_of_term,
    leaves_of,
    local_of,
    number_of,
    operator_of,
    scaled_part,
    stretch_of,
    table_of,
)
from exact.core.variables.layouts import Layout, Part, Variable, aligned, consecutive
from exact.core.variables.leaves import STEPS, Count, LocalGamble, LocalTable, Order
from exact.errors import InputError, LimitError, ParameterError
from exact.limits import MAX_OUTCOMES, require_enumerable
from exact.numbers.rationals import rational, shorten
from exact.numbers.relations import RELATIONS
from exact.numbers.vectors import Vector

MAX_NESTING = 60
MAX_PARTS = 10_000
_SMALL_TABLE = 4096  # outcomes
_FEW_PARTS = 4  # a table on so few counts grows no faster than their diagram


class _Extent(NamedTuple):
    """How deeply gambles are nested in one, how many there are in all, and the values of each name of variables."""

    depth: int
    size: int
    spaces: Mapping[str, Space]


class VariableGamble(Gamble):
    """A gamble over variables, such as ``X[2]``, ``X.count("h")`` or what ``rectangle`` returns.

    It combines with gambles on any other variables, by arithmetic, ``compare`` and ``map``. Events also combine by
    ``&``, ``~``, ``^`` and ``union``. The result is an expression, its ``term``, so it may mention thousands of
    variables. Only its ``space`` and ``vector`` are a table. A gamble on the variables ``X`` of one step, of
    ``space**n`` or of counts is about the first of them.

    Call it with the values of the variables numbered 1 to ``length`` for its payoff.

    >>> from exact import Space, Variables
    >>> X = Variables(Space([0, 1]))
    >>> changes = sum(abs(X[i] - X[i + 1]) for i in range(1, 100))
    >>> print(changes.length, changes([0, 1] * 50), changes.max())
    100 99 99
    """

    def __init__(self, term: Term, extent: _Extent | None = None) -> None:
        self.term = term
        self._extent = extent or _Extent(1, 1, {part.name: part.base for part in self._scope()})

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.term, self._extent)

    # What it is about

    def _scope(self) -> Iterable[Part]:
        return (part for leaf in leaves_of(self.term) for part in leaf.scope)

    @property
    def spaces(self) -> Mapping[str, Space]:
        """The values of the variables of each name that it mentions."""
        return self._extent.spaces

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The variables that it mentions, in the order in which it first does."""
        return tuple(dict.fromkeys(variable for part in self._scope() for variable in part.variables()))

    @cached_property
    def length(self) -> int:
        """The greatest number of a variable that it mentions."""
        return max((part.spans[-1][1] for part in self._scope()), default=0)

    def summands(self) -> tuple[Fraction, list[VariableGamble]]:
        """Internal. A constant, and gambles that are no sums. This gamble is the sum of them all."""
        constant, terms = _summands(self.term)
        return constant, [self._part(term) for term in terms]

    def factors(self) -> list[VariableGamble]:
        """Internal. Gambles whose product this is: those of a product, the events of a conjunction, or itself."""
        if operator_of(self.term) not in ("*", "and") or number_of(self.term.parts[0]) is not None:
            return [self]
        return [self._part(term) for term in self.term.parts]

    def _part(self, term: Term) -> VariableGamble:
        part = _wrapped(term)
        if not local_of(term):
            part._extent = self._extent._replace(spaces=part.spaces)
        return part

    def shifted(self, steps: int) -> Self:
        """The same gamble on the variables whose numbers are greater by ``steps``.

        >>> from exact import Space, Variables
        >>> print(Variables(Space([0, 1]))[1].shifted(2)([0, 0, 1]))
        1
        """

        def combine(node: Term, parts: list[Term]) -> Term:
            leaf = local_of(node)
            return Constant(leaf.shifted(steps), node.sort) if leaf else node.with_parts(parts)

        return type(self)(fold(self.term, combine), self._extent) if steps else self

    def one_by_one(self) -> Self:
        """Internal. The same gamble with each count as a sum.

        Its diagram then keeps that count, and not those of all values.
        """

        def combine(node: Term, parts: list[Term]) -> Term:
            if isinstance(leaf := local_of(node), Count):
                return Apply("+", [Constant(each, Sort.EVENT) for each in leaf.summands()], Sort.GAMBLE)
            if operator_of(node) != "+":
                return node.with_parts(parts)
            return node.with_parts([each for part in parts for each in _spread(part)])

        has_count = any(isinstance(leaf, Count) for leaf in leaves_of(self.term))
        return type(self)(fold(self.term, combine), self._extent) if has_count else self

    def renamed(self, names: Mapping[Variable, Variable]) -> Self:
        """Internal. The same gamble with other variables, which differ from each other, in place of all its own."""
        self._require_among(list(names))

        def combine(node: Term, parts: list[Term]) -> Term:
            if not (leaf := local_of(node)):
                return node.with_parts(parts)
            own = [variable for part in leaf.scope for variable in part.variables()]
            values = leaf.table().on(Layout(variable.part for variable in own))
            layout = Layout(names[variable].part for variable in own)
            return Constant(LocalTable(layout, values, node.sort is Sort.EVENT), node.sort)

        spaces = {names[variable].name: variable.space for variable in self.variables}
        return type(self)(fold(self.term, combine), self._extent._replace(spaces=spaces))

    # Its table

    @cached_property
    def space(self) -> Layout:  # type: ignore[override]
        """The joint values of the variables, or of their counts, that it depends on."""
        return layout_of_term(self.term)

    @cached_property
    def vector(self) -> Vector:  # type: ignore[override]
        """Internal. The payoff at each outcome of ``space``. Reading it lists them all."""
        require_enumerable(self.space.size)
        return table_of(self.term).on(self.space)

    def table(self, variables: Sequence[Variable]) -> Gamble:
        """Internal. The same gamble on the product of the spaces of some variables, among which are all of its own."""
        self._require_among(variables)
        values = LocalTable(self.space, self.vector).on(Layout(variable.part for variable in variables))
        return self._plain(ProductSpace(variable.space for variable in variables), values)

    def _plain(self, space: Space, values: Vector) -> Gamble:
        return (Event if isinstance(self, Event) else Gamble)(space, values)

    def _require_among(self, variables: Sequence[Variable]) -> None:
        if missing := set(self.variables).difference(variables):
            raise InputError(f"the gamble {self} is also about {min(map(str, missing))}")

    def pulled_back(self, space: Space, indices: Iterable[int]) -> Gamble:
        return _lifted(self._plain(space, self.vector.take(indices)))

    # Its diagram

    @cached_property
    def diagram(self) -> Diagram:
        """Internal. The states that a recursion over the variables numbered 1 to ``length`` needs."""
        start, diagram = stretch_of(self.term, Order(len(self.step_space)))
        return diagram.shifted(start)

    @property
    def step_space(self) -> Space:
        """Internal. The values of each variable, for a gamble about the steps of one process."""
        if len(self.spaces) != 1 or min(part.spans[0][0] for part in self._scope()) < 1:
            raise InputError(f"the gamble {self} must be about variables of one name, numbered from 1")
        return next(iter(self.spaces.values()))

    def diagram_over(self, variables: Sequence[Variable]) -> Diagram:
        """Internal. The states that a recursion over some variables needs, in that order.

        All of its own are among them.
        It ends after the last variable that is mentioned. A variable with fewer values than another uses the
        first columns of its layer.
        """
        self._require_among(variables)
        outcomes = max((len(variable.space) for variable in variables), default=1)
        start, diagram = stretch_of(self.one_by_one().term, Order(outcomes, tuple(variables)))
        return diagram.shifted(start)

    def __call__(self, outcomes: Iterable[Outcome]) -> Fraction:
        state, steps, space = 0, 0, self.step_space
        for steps, outcome in zip(range(1, self.length + 1), outcomes):
            state = self.diagram.following(steps - 1, state, space.index(outcome))
        if steps < self.length:
            raise InputError(f"this gamble is about {self.length} outcomes, but only {steps} were given")
        return Fraction(self.diagram.leaves[state], self.diagram.denominator)

    # Its values

    @cached_property
    def payoffs(self) -> Sequence[Fraction]:
        """The values that it takes, in ascending order."""
        if self._has_cheap_table():
            entries, denominator = self.vector.numerators, self.vector.denominator
        else:
            diagram = self._any_diagram()
            entries, denominator = diagram.leaves, diagram.denominator
        return [Fraction(entry, denominator) for entry in sorted(set(entries))]

    def _has_cheap_table(self) -> bool:
        if self._is_table() or "vector" in vars(self):
            return True
        if self.space.size <= _SMALL_TABLE:
            return True
        is_few = len(self.space.parts) <= _FEW_PARTS and self.space.size <= MAX_OUTCOMES
        if any(isinstance(leaf, Count) for leaf in leaves_of(self.term)):  # its diagram grows with their square
            return is_few and self.space.size <= sum(part.size for part in self.space.parts) ** 2
        return is_few

    def _any_diagram(self) -> Diagram:
        if len(self.spaces) > 1:
            return self.diagram_over(self.variables)
        in_turn = sorted(self.variables, key=lambda variable: variable.number)
        is_every_step = in_turn[0].number == 1 and len(in_turn) == self.length
        return self.one_by_one().diagram if is_every_step else self.diagram_over(in_turn)

    def min(self) -> Fraction:
        return super().min() if self._is_table() else self.payoffs[0]

    def max(self) -> Fraction:
        return super().max() if self._is_table() else self.payoffs[-1]

    def __eq__(self, other: object) -> bool:
        if type(other) in (Gamble, Event):
            with suppress(InputError):  # then it is on other outcomes
                other = self._on_variables(other)
        if not isinstance(other, VariableGamble):
            return super().__eq__(other)
        if self.term == other.term:
            return True
        if any(other.spaces.get(name, space) != space for name, space in self.spaces.items()):
            return False
        if set(self.variables).isdisjoint(other.variables):  # which spares the work of a difference
            return len(self.payoffs) == 1 and self.payoffs == other.payoffs
        return list(_difference(self, other).payoffs) == [0]

    def __hash__(self) -> int:
        return hash(self.vector if self.space.size <= _SMALL_TABLE else self.space)

    # Arithmetic. Tables on one layout give a table, and so does anything with a parameter.

    def _is_table(self) -> bool:
        return isinstance(local_of(self.term), LocalTable)

    def _on_variables(self, other: object) -> object:
        """A bare gamble is about the first steps."""
        if not isinstance(other, Gamble) or isinstance(other.space, Layout) or set(self.spaces) != {STEPS}:
            return other
        return consecutive(other, Variable(STEPS, self.spaces[STEPS], 1))

    def _deferred(self, other: object) -> VariableGamble | Fraction | None:
        """The other operand, if the result is to be an expression."""
        other = other if isinstance(other, VariableGamble) else self._on_variables(other)
        if isinstance(other, VariableGamble):
            return None if _make_one_table([self, other]) else other
        if self._is_table() or isinstance(other, Gamble | bool | list | tuple | dict) or hasattr(other, "linearly"):
            return None
        try:
            value = rational(other)
        except ParameterError:
            return None
        return Fraction(value) if isinstance(value, Fraction) else None

    def _pointwise(
        self, other: object, on_vectors: Callable[[Vector, Vector], Vector], on_values: Callable[..., object]
    ) -> Gamble:
        other = other if isinstance(other, VariableGamble) else self._on_variables(other)
        first, second = aligned(self, other) if isinstance(other, Gamble) else (self, other)
        return _lifted(Gamble._pointwise(first, second, on_vectors, on_values))

    def __add__(self, other: object) -> Gamble:
        operand = self._deferred(other)
        return super().__add__(other) if operand is None else total([self, operand])

    def __sub__(self, other: object) -> Gamble:
        operand = self._deferred(other)
        return super().__sub__(other) if operand is None else _difference(self, operand)

    def __rsub__(self, other: object) -> Gamble:
        operand = self._deferred(other)
        return super().__rsub__(other) if operand is None else total([_scaled(self, Fraction(-1)), operand])

    def __mul__(self, other: object) -> Gamble:
        operand = self._deferred(other)
        if operand is None:
            return super().__mul__(other)
        if isinstance(operand, Fraction):
            return _scaled(self, operand)
        if isinstance(self, Event) and isinstance(operand, Event):
            both = intersection([self, operand])
            return VariableGamble(both.term, both._extent)
        return _joined("*", [self, operand], Sort.GAMBLE)

    def __truediv__(self, other: object) -> Gamble:
        operand = self._deferred(other)
        if operand is None:
            return super().__truediv__(other)
        return self * (_reciprocal(operand) if isinstance(operand, Fraction) else operand.map(_reciprocal))

    def __rtruediv__(self, other: object) -> Gamble:
        return super().__rtruediv__(other) if self._deferred(other) is None else self.map(_reciprocal) * other

    __radd__ = __add__
    __rmul__ = __mul__

    def _stored_values(self) -> Iterable[int]:
        return super()._stored_values() if self._is_table() else (payoff.numerator for payoff in self.payoffs)

    def map(self, function: Callable[[Fraction], object]) -> Gamble:
        if self._is_table():
            return super().map(function)
        images = {value: function(value) for value in self.payoffs}
        numbers = {value: self._deferred(image) for value, image in images.items()}
        if not all(isinstance(image, Fraction) for image in numbers.values()):
            return super().map(images.__getitem__)
        return self._under("map", Sort.GAMBLE, Constant(tuple(numbers.items()), Sort.TABLE))

    def compare(self, relation: str, other: object) -> VariableEvent:
        require_one_of(RELATIONS, relation, "the relation")
        operand = self._deferred(other)
        if operand is None:
            difference = self - other
            return _lifted_event(Gamble.compare(Gamble(difference.space, difference.vector), relation, 0))
        if isinstance(operand, VariableGamble):
            return _difference(self, operand).compare(relation, 0)
        return self._under("=" if relation == "==" else relation, Sort.EVENT, number(operand)).as_event()

    def _under(self, operator: str, sort: Sort, *details: Term) -> VariableGamble:
        depth, size, spaces = self._extent
        return _within_limits(Apply(operator, [self.term, *details], sort), _Extent(depth + 1, size + 1, spaces))

    # Events

    def as_event(self) -> VariableEvent:
        if self.term.sort is Sort.EVENT:
            return VariableEvent(self.term, self._extent)
        if not set(self.payoffs) <= {0, 1}:
            raise InputError(f"an event is needed here, but {self} has values other than 0 and 1")
        return _lifted_event(Event(self.space, self.vector)) if self._is_table() else self.compare("==", 1)

    def _event(self, other: EventLike) -> VariableEvent:
        event = self._on_variables(other) if isinstance(other, Gamble) else self.space.event(other)
        if not isinstance(event, VariableGamble):
            raise InputError(f"say which variables the event {event} is about, as in X.at(event, 1)")
        return event.as_event()

    def __and__(self, other: EventLike) -> VariableEvent:
        return intersection([self, other if isinstance(other, VariableGamble) else self._event(other)])

    def __invert__(self) -> VariableEvent:
        event = self.as_event()
        if event._is_table():
            return _lifted_event(Event(event.space, (1 - event).vector))
        if operator_of(event.term) == "not":
            depth, size, spaces = event._extent
            return VariableEvent(event.term.parts[0], _Extent(depth - 1, size - 1, spaces))
        return event._under("not", Sort.EVENT).as_event()

    def union(self, *others: EventLike) -> VariableEvent:
        """The event that this one or any of the others happens.

        >>> from exact import Space, Variables
        >>> X = Variables(Space("ht"))
        >>> print(X[1]["h"].union(X[2]["h"])("th"))
        1
        """
        events = (other if isinstance(other, VariableGamble) else self._event(other) for other in others)
        return ~intersection(~event for event in (self, *events))

    def __xor__(self, other: EventLike) -> VariableEvent:
        return self.union(other) & ~(self & other)

    def __str__(self) -> str:
        return shorten(spelled(self.term), 400)

    def _table(self) -> Table:
        if isinstance(self, Event) or not self._has_cheap_table():
            return Table(f"{'Event' if isinstance(self, Event) else 'Gamble'} {self}")
        rows = ((values[0] if len(values) == 1 else values, payoff) for values, payoff in self.items())
        return Table.abridged(f"Gamble on {self.space.names()}", (), rows, self.space.size)


class VariableEvent(VariableGamble, Event):
    """An event about variables."""

    @staticmethod
    def of(event: LocalGamble) -> VariableEvent:
        """From a leaf whose values are 0 and 1."""
        return VariableEvent(Constant(event, Sort.EVENT))

    @property
    def is_empty(self) -> bool:
        return self.max() == 0

    def as_event(self) -> VariableEvent:
        return self


def _wrapped(term: Term, extent: _Extent | None = None) -> VariableGamble:
    return (VariableEvent if term.sort is Sort.EVENT else VariableGamble)(term, extent)


def _of_table(layout: Layout, vector: Vector, is_event: bool) -> VariableGamble:
    term = Constant(LocalTable(layout, vector, is_event), Sort.EVENT if is_event else Sort.GAMBLE)
    gamble = _wrapped(term, _Extent(1, 1, {part.name: part.base for part in layout.parts}))
    vars(gamble).update(space=layout, vector=vector)
    return gamble


def _lifted(gamble: Gamble) -> Gamble:
    """A table on a layout, able to meet gambles on other variables. One that holds parameters stays as it is."""
    if type(gamble) not in (Gamble, Event) or not isinstance(gamble.space, Layout) or not gamble.vector.is_rational:
        return gamble
    return _of_table(gamble.space, gamble.vector, isinstance(gamble, Event))


def _lifted_event(event: Event) -> VariableEvent:
    assert isinstance(event.space, Layout)
    return _of_table(event.space, event.vector, is_event=True).as_event()


Layout.lifted = _lifted
SURE = _of_table(Layout(()), Vector([1]), is_event=True).as_event()  # about no variable


def on_variables(gamble: Gamble, variables: Sequence[Variable]) -> VariableGamble:
    """A gamble on the space of one variable, or on the product of the spaces of several, as one about them.

    >>> from exact import Space
    >>> answers = Space(["yes", "no"])
    >>> print(on_variables(answers.event(["yes"]), [Variable("ill", answers)]))
    {ill = yes}
    """
    if len(set(variables)) < len(variables) or not variables:
        raise InputError("name one or more different variables")
    if len(variables) > 1 or gamble.space != variables[0].space:
        ProductSpace(variable.space for variable in variables).require_same(gamble.space, "gamble")
    return _of_table(Layout(variable.part for variable in variables), gamble.vector, isinstance(gamble, Event))


def _reciprocal(value: Fraction) -> Fraction:
    if not value:
        raise InputError("division by zero")
    return 1 / value


def _make_one_table(gambles: Sequence[VariableGamble]) -> bool:
    """Whether all are tables, on one layout or on no variable."""
    return all(gamble._is_table() for gamble in gambles) and len({g.space for g in gambles if g.spaces}) < 2


def _within_limits(term: Term, extent: _Extent) -> VariableGamble:
    """An expression that has grown too large becomes a table, if it can."""
    gamble = _wrapped(term, extent)
    if extent.depth <= MAX_NESTING and extent.size <= MAX_PARTS:
        return gamble
    if gamble.space.size > MAX_OUTCOMES:
        raise LimitError(f"a gamble on many variables may have {MAX_PARTS:,} parts, nested {MAX_NESTING} deep")
    return _of_table(gamble.space, gamble.vector, isinstance(gamble, Event))


def _extent_of(operator: str, gambles: Sequence[VariableGamble]) -> _Extent:
    """Of the gambles joined by an operator, into which those that have the same one are merged."""
    spaces = dict(gambles[0].spaces)
    for gamble in gambles[1:]:
        for name, space in gamble.spaces.items():
            spaces.setdefault(name, space).require_same(space, f"variable {label(name)}")
    nested = [(gamble._extent, operator_of(gamble.term) != operator) for gamble in gambles]
    depth = max(extent.depth + 1 if is_nested else extent.depth for extent, is_nested in nested)
    return _Extent(
        depth, 1 + sum(extent.size if is_nested else extent.size - 1 for extent, is_nested in nested), spaces
    )


def _joined(operator: str, gambles: Sequence[VariableGamble], sort: Sort) -> VariableGamble:
    parts: list[Term] = []
    for gamble in gambles:
        is_same = operator_of(gamble.term) == operator and number_of(gamble.term.parts[0]) is None
        parts += gamble.term.parts if is_same else [gamble.term]
    return _within_limits(Apply(operator, parts, sort), _extent_of(operator, gambles))


def _summands(term: Term) -> tuple[Fraction, Sequence[Term]]:
    """In a sum, a constant comes last."""
    if operator_of(term) != "+":
        return Fraction(0), [term]
    constant = number_of(term.parts[-1])
    return (Fraction(0), term.parts) if constant is None else (constant, term.parts[:-1])


def _spread(summand: Term) -> Sequence[Term]:
    """A summand that is a multiple of a sum, as several."""
    factor, term = scaled_part(summand)
    if operator_of(term) != "+":
        return [summand]
    return term.parts if factor == 1 else [Apply("*", [number(factor), each], Sort.GAMBLE) for each in term.parts]


def _sum(terms: Sequence[Term], constant: Fraction, extent: _Extent) -> VariableGamble:
    return _within_limits(Apply("+", [*terms, number(constant)] if constant else terms, Sort.GAMBLE), extent)


def total(operands: Iterable[VariableGamble | Fraction]) -> VariableGamble:
    """The sum of gambles and numbers. For many, this is faster than adding one at a time."""
    given = list(operands)
    gambles = [operand for operand in given if isinstance(operand, VariableGamble)]
    constant = sum((operand for operand in given if isinstance(operand, Fraction)), Fraction(0))
    if _make_one_table(gambles):
        table = sum(gambles, SURE * constant)
        assert isinstance(table, VariableGamble)
        return table
    terms: list[Term] = []
    for own_constant, own_terms in (_summands(gamble.term) for gamble in gambles):
        constant += own_constant
        terms += own_terms
    return _sum(terms, constant, _extent_of("+", gambles))


def _scaled(gamble: VariableGamble, factor: Fraction) -> VariableGamble:
    if gamble._is_table():
        return _of_table(gamble.space, Vector.constant(factor, len(gamble.vector)).times(gamble.vector), False)
    constant, summands = _summands(gamble.term)
    terms = [Apply("*", [number(factor * own), term], Sort.GAMBLE) for own, term in map(scaled_part, summands)]
    return _sum(terms, factor * constant, _extent_of("+", [gamble]))


def _difference(first: VariableGamble, second: VariableGamble | Fraction) -> VariableGamble:
    return total([first, -second if isinstance(second, Fraction) else _scaled(second, Fraction(-1))])


def intersection(events: Iterable[VariableGamble]) -> VariableEvent:
    """The event that all of some events happen. For many, this is faster than ``&``."""
    first, *others = [event.as_event() for event in events] or [SURE]
    if not others:
        return first
    if not _make_one_table([first, *others]):
        return _joined("and", [first, *others], Sort.EVENT).as_event()
    table = table_of(Apply("and", [event.term for event in (first, *others)], Sort.EVENT))
    return _lifted_event(Event(table.layout, table.vector))
