"""Finite sets of outcomes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, KeysView, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice, product
from math import prod
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, TypeVar

from exact.core.gambles import Event, Gamble
from exact.core.labelled import Labelled, by_label, is_array, is_bool
from exact.core.measures import Measure
from exact.core.parameters.gambles import parametric_gamble, parametric_measure
from exact.core.tables import Table, Tabular, label, listed
from exact.core.valued import Valued
from exact.errors import InputError, ParameterError, suggestion
from exact.limits import MAX_DIGITS, MAX_OUTCOMES, require_digits, require_enumerable
from exact.numbers.rationals import excerpt, is_numpy, rational, shorten, whole
from exact.numbers.vectors import Vector

if TYPE_CHECKING:
    from exact.core.certificates import Json
    from exact.sequences import FiniteSequence

Item = TypeVar("Item")
Outcome: TypeAlias = Any  # any hashable value of the user's, whose own functions must be free to take it apart
GambleLike: TypeAlias = Gamble | Iterable[object] | Callable[[Outcome], object]  # a dict is iterable too
EventLike: TypeAlias = Event | Iterable[Outcome] | Callable[[Outcome], object]
MeasureLike: TypeAlias = Measure | Iterable[object] | Callable[[Outcome], object]


class Space(Tabular):
    """A finite, ordered set of mutually exclusive outcomes. ``*`` and ``**`` make products.

    >>> from exact import Space
    >>> coin = Space(["h", "t"])
    >>> list(coin**2)
    [('h', 'h'), ('h', 't'), ('t', 'h'), ('t', 't')]
    >>> print(*coin.gamble({"h": "1/2", "t": -1}))
    1/2 -1
    """

    # A subclass that does not list its outcomes sets size and overrides
    # _key, _enumerate, _find, outcome and to_json.
    size: int
    """The number of outcomes, also where that is too great for ``len``."""
    _misplaced = ""  # advice for one who gives something on this space where another is needed

    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        if not (isinstance(outcomes, str | KeysView | Mapping) or _is_list(outcomes)):
            raise InputError("give the outcomes as a list, since their order fixes what a gamble means")
        self._outcomes = tuple(islice(outcomes, MAX_OUTCOMES + 1))
        if not set(map(type, self._outcomes)) <= {int, str}:
            self._outcomes = tuple(map(_plain_outcome, self._outcomes))
        self.size = len(self._outcomes)
        require_enumerable(self.size)
        if not self.size:
            raise InputError("a space needs at least one outcome")
        try:
            self._positions = {outcome: index for index, outcome in enumerate(self._outcomes)}
        except TypeError:
            raise InputError("an outcome must be hashable, like a string, a number or a tuple") from None
        if len(self._positions) < self.size:
            repeated = Counter(self._outcomes).most_common(1)[0][0]
            raise InputError(f"the outcome {label(repeated)} is listed twice")

    def _key(self) -> Hashable:
        return self._outcomes

    def _enumerate(self) -> Iterator[Outcome]:
        return iter(self._outcomes)

    def _find(self, outcome: Outcome) -> int | None:
        try:
            return self._positions.get(outcome)
        except TypeError:
            return None

    def outcome(self, index: int) -> Outcome:
        """The outcome at an ``index``, counted from 0.

        >>> from exact import Space
        >>> Space("abc").outcome(1)
        'b'
        """
        return self._outcomes[index]

    def to_json(self) -> Json:
        """Internal. The space as certificates state it."""
        return {"outcomes": [label(outcome) for outcome in self]}

    def index(self, outcome: Outcome) -> int:
        """The position of an outcome, counted from 0.

        >>> from exact import Space
        >>> Space("abc").index("c")
        2
        """
        position = self._find(outcome)
        if position is None:
            written, known = label(outcome), [label(other) for other in islice(self._enumerate(), 1000)]
            hint = f". Its type, {type(outcome).__name__}, differs" if written in known else ""
            raise InputError(
                f"{shorten(written)!r} is not an outcome of {self.names()}{hint or suggestion(written, known)}"
            )
        return position

    def by_position(self, values: Mapping[Outcome, Item]) -> dict[int, Item]:
        """Internal. A dict from outcomes as one from their positions."""
        try:
            return {self.index(outcome): value for outcome, value in values.items()}
        except InputError as error:
            if not isinstance(values, Labelled):
                raise
            raise InputError(f"{error} (pandas is read by its labels. To go by position, write .to_numpy())") from None

    def __len__(self) -> int:
        require_enumerable(self.size)
        return self.size

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Outcome]:
        require_enumerable(self.size)
        return self._enumerate()

    def __contains__(self, outcome: Outcome) -> bool:
        return self._find(outcome) is not None

    def __eq__(self, other: object) -> bool:
        if isinstance(other, list):
            return self.size == len(other) and list(self) == other
        return self is other or (type(other) is type(self) and self._key() == other._key())

    def __hash__(self) -> int:
        return hash(self._key())

    def __mul__(self, other: Space) -> ProductSpace:
        return ProductSpace([*_factors(self), *_factors(other)])

    def __pow__(self, exponent: int) -> ProductSpace:
        exponent = whole(exponent, "the power of a space", least=1)
        require_digits(min(exponent, MAX_DIGITS + 1) * len(str(self.size - 1)))
        return ProductSpace([self] * exponent)

    def names(self) -> str:
        """Internal. The first few outcomes, in braces."""
        return f"{{{shorten(listed(map(label, self._enumerate()), self.size), 200)}}}"

    def _table(self) -> Table:
        return Table(f"Space {self.names()}")

    def require_same(self, other: Space, what: str) -> None:
        """Internal. Raise unless ``other``, the space of the thing named ``what``, is this one."""
        if other is not self and other != self:
            raise InputError(f"the {what} is on {other.names()}, but {self.names()} is needed here{other._misplaced}")

    def gamble(self, values: GambleLike) -> Gamble:
        """A gamble from its ``values``: a list in the order of the space, a dict or Series, or a function.

        A dict or Series names every outcome.

        >>> from exact import Space
        >>> print(Space([1, 2, 3]).gamble(lambda x: x * x), Space("ht").gamble({"t": -1, "h": "0.5"}))
        [1, 4, 9] [1/2, -1]
        """
        if isinstance(values, Gamble):
            self.require_same(values.space, "gamble")
            return values
        entries = self._entries(values, "gamble")
        try:
            return Gamble(self, _vector(entries))
        except ParameterError:
            return parametric_gamble(self, entries)

    def aligned(self, own: Gamble, other: GambleLike) -> Sequence[Gamble]:
        """Internal. A gamble on this space and another, on one space."""
        return own, self.gamble(other)

    def measure(self, masses: MeasureLike, *, normalize: bool = False) -> Measure:
        """A probability mass function. Its ``masses`` are given like a gamble, and must sum to 1.

        With ``normalize=True``, weights or counts are divided by their sum, and an outcome that a dict omits weighs 0.

        >>> from exact import Space
        >>> print(Space("abc").measure({"c": 6, "a": 2}, normalize=True))
        (a: 1/4, c: 3/4)
        """
        if isinstance(masses, Measure):
            self.require_same(masses.space, "measure")
            return masses
        given = self._entries(masses, "measure", default=0 if normalize else None)
        entries = self._shares(given) if normalize else given
        try:
            return Measure(self, _vector(entries))
        except ParameterError:
            return parametric_measure(self, entries)

    def _shares(self, entries: list[object]) -> list[Fraction]:
        """Weights, each divided by their sum."""
        weights = list(self.gamble(entries))
        for outcome, weight in zip(self, weights):
            if isinstance(weight, Fraction) and weight < 0:
                raise InputError(f"the weight of {label(outcome)} is negative: {shorten(label(weight))}")
        total = sum(weights)
        if isinstance(total, Fraction) and total == 0:
            raise InputError("the weights are all zero, so they cannot be scaled to sum to 1")
        return [weight / total for weight in weights]

    def event(self, outcomes: EventLike) -> Event:
        """An event from its outcomes, a predicate, a bool for each outcome, or a gamble with values 0 and 1.

        >>> from exact import Space
        >>> die = Space(range(1, 7))
        >>> print(die.event([2, 1]), die.event(lambda face: face > 4))
        {1, 2} {5, 6}
        """
        if isinstance(outcomes, Gamble):
            self.require_same(outcomes.space, "event")
            return outcomes.as_event()
        if callable(outcomes):
            return Event(self, Vector([1 if outcomes(outcome) else 0 for outcome in self]))
        if is_bool(outcomes):
            raise InputError(_BOOL.format("an event"))
        outcomes = by_label(outcomes)
        if isinstance(outcomes, Mapping):
            if not all(map(is_bool, outcomes.values())):
                raise InputError("give an event as a list of outcomes, or give True or False for each label")
            return self.gamble(outcomes).as_event()
        if isinstance(outcomes, Valued) or not (isinstance(outcomes, Set) or _is_list(outcomes)):
            raise InputError(f"give an event as a list of outcomes, such as [{excerpt(outcomes)}]")
        is_bools = getattr(outcomes, "dtype", None) == "bool"
        rest = iter(self._flattened(outcomes) if is_bools else outcomes)
        members = list(islice(rest, len(self) + 1))
        if self._is_mask(members, is_ordered=not isinstance(outcomes, Set)):
            return self.gamble(members).as_event()
        if _is_indicator(members, self.size):
            raise InputError(
                f"{excerpt(members)} looks like an indicator, but an event is given by its outcomes. "
                "List each once, or write space.gamble([...])"
            )
        return Event(self, Vector.indicator(map(self.index, chain(members, rest)), len(self)))

    def _is_mask(self, members: list[object], *, is_ordered: bool) -> bool:
        """Whether a list holds a bool for each outcome. Python takes True for 1, so bools could pass for outcomes."""
        bools = [member for member in members if is_bool(member)]
        if not bools:
            return False
        is_whole = is_ordered and len(bools) == len(members) == self.size
        positions = map(self._find, set(bools))
        if all(position is not None and is_bool(self.outcome(position)) for position in positions):
            if is_whole and is_numpy(bools[0], "bool_"):
                raise InputError("this array could be a mask or a list of outcomes. Give a list or a predicate")
            return False
        if not is_whole:
            raise InputError(f"a mask needs True or False for each of the {self.size} outcomes, in their order")
        return True

    def _flattened(self, values: Iterable[object]) -> Iterable[object]:
        """An array with an axis for each factor of a product, in the order of the outcomes."""
        return values

    @cached_property
    def everything(self) -> Event:
        """The sure event."""
        return Event(self, Vector.constant(1, len(self)))

    def sequence(self, letters: Iterable[Outcome | MeasureLike]) -> FiniteSequence:
        """A finite sequence of ``letters``, which are outcomes or measures. ``*`` repeats it and ``+`` concatenates.

        >>> from exact import Space
        >>> print(*Space("ht").sequence("hht") * 2)
        h h t h h t
        """
        from exact.sequences import sequence

        return sequence(self, letters)

    def _entries(self, values: object, what: str, default: int | None = None) -> list[object]:
        if isinstance(values, Valued):
            self.require_same(values.space, what)
        values = by_label(values)
        if isinstance(values, Mapping):
            named = self.by_position(values)
            if default is None and len(named) < len(self):
                missing = (label(outcome) for index, outcome in enumerate(self) if index not in named)
                raise InputError(f"the {what} gives no value for {listed(missing, len(self) - len(named))}")
            return [named.get(index, default) for index in range(len(self))]
        if callable(values) and not isinstance(values, Iterable):
            return [values(outcome) for outcome in self]
        if is_bool(values):
            raise InputError(_BOOL.format(f"a {what}"))
        if not _is_list(values):
            raise InputError(
                f"give a {what} as a list of values, a dict or a function, not {excerpt(values)}. "
                "For an event, write space.event([...])"
            )
        if isinstance(values, tuple):  # as DataFrame.itertuples gives each row
            for place, name in enumerate(getattr(values, "_fields", ())):
                if self._find(name) not in (None, place):
                    raise InputError(f"the field {name} is not in the place of that outcome. Write ._asdict()")
        entries = list(islice(self._flattened(values), MAX_OUTCOMES + 1))
        if len(entries) != len(self):
            raise InputError(f"the {what} has {len(entries)} values, but the space has {len(self)} outcomes")
        return entries


def require_space(space: object) -> None:
    """Raise unless this is a space. A list of outcomes is what people most often give in its place."""
    if not isinstance(space, Space):
        raise InputError(f"a Space is needed here, as in Space(['a', 'b']), not {excerpt(space)}")


_BOOL = "a bool is not {}. For the event that two gambles agree, write f.compare('==', g)"


def _is_list(thing: object) -> TypeGuard[Iterable[object]]:
    """Whether this holds items in an order, and is no text."""
    if isinstance(thing, list | tuple):
        return True
    is_scalar_array = is_numpy(thing, "ndarray") and getattr(thing, "ndim", None) == 0
    is_text = isinstance(thing, str | bytes | bytearray | memoryview)
    return isinstance(thing, Iterable) and not (isinstance(thing, Set) or is_text or is_scalar_array)


def _plain_outcome(outcome: Outcome) -> Outcome:
    """An outcome without numpy integers, which would wrap around in a function of the outcome."""
    if type(outcome) is tuple:
        return tuple(map(_plain_outcome, outcome))
    if is_numpy(outcome, "generic") and outcome.dtype.kind in "biuU":
        return outcome.item()
    if isinstance(outcome, Real) and outcome != outcome:
        raise InputError("NaN cannot be an outcome, since it does not equal itself")
    return rational(outcome) if isinstance(outcome, Fraction) else outcome


def _is_indicator(members: list[object], size: int) -> bool:
    """Whether a list has a 0 or a 1 for each outcome, and repeats one as no list of outcomes would."""
    return (
        len(members) == size
        and all(isinstance(x, Rational) and x in (0, 1) for x in members)
        and len(set(members)) < size
    )


def _vector(entries: Sequence[Any]) -> Vector:
    if set(map(type, entries)) <= {int, bool}:
        return Vector(entries)
    return Vector.of([rational(entry) for entry in entries])


def _factors(space: Space) -> tuple[Space, ...]:
    return space.factors if isinstance(space, ProductSpace) else (space,)


class ProductSpace(Space):
    """All tuples with one outcome of each of the ``factors``.

    The last one varies fastest. Nothing is listed in advance.

    >>> from exact import ProductSpace, Space
    >>> both = ProductSpace([Space(["sun", "rain"]), Space([1, 2, 3])])  # or first * second
    >>> print(*both.lift(Space([1, 2, 3]).gamble([10, 20, 30]), 1))
    10 20 30 10 20 30
    """

    def __init__(self, factors: Iterable[Space]) -> None:
        self.factors = tuple(factors)
        if not self.factors or not all(isinstance(factor, Space) for factor in self.factors):
            raise InputError("a product needs one or more spaces")
        self.size = prod(size**count for size, count in Counter(f.size for f in self.factors).items())

    def _key(self) -> Hashable:
        return self.factors

    def _enumerate(self) -> Iterator[Outcome]:
        return product(*self.factors)

    def _find(self, outcome: Outcome) -> int | None:
        if not isinstance(outcome, tuple) or len(outcome) != len(self.factors):
            return None
        position = 0
        for factor, part in zip(self.factors, outcome):
            digit = factor._find(part)
            if digit is None:
                return None
            position = position * factor.size + digit
        return position

    def outcome(self, index: int) -> Outcome:
        parts = []
        for factor in reversed(self.factors):
            index, digit = divmod(index, factor.size)
            parts.append(factor.outcome(digit))
        return tuple(reversed(parts))

    def to_json(self) -> Json:
        return {"product": [factor.to_json() for factor in self.factors]}

    def _flattened(self, values: Iterable[object]) -> Iterable[object]:
        return values.flat if is_array(values) and values.shape == tuple(each.size for each in self.factors) else values

    def lift(self, gamble: GambleLike, *positions: int) -> Gamble:
        """A gamble on the factors at some ``positions``, from 0, as a gamble on the product. An event stays one."""
        if not positions or not all(position in range(len(self.factors)) for position in positions):
            raise InputError(f"name the factors that the gamble is about, from 0 to {len(self.factors) - 1}")
        chosen = [self.factors[position] for position in positions]
        if not isinstance(gamble, Gamble):
            gamble = (ProductSpace(chosen) if chosen[1:] else chosen[0]).gamble(gamble)
        if chosen != [gamble.space]:
            ProductSpace(chosen).require_same(gamble.space, "gamble")
        require_enumerable(self.size)
        strides, stride = [0] * len(self.factors), 1
        for position in reversed(positions):
            strides[position] += stride
            stride *= self.factors[position].size
        indices = [0]
        for factor, stride in zip(reversed(self.factors), reversed(strides)):
            if stride:
                indices = [index + digit * stride for digit in range(factor.size) for index in indices]
            else:
                indices *= factor.size
        return gamble.pulled_back(self, indices)


def is_power(space: object) -> TypeGuard[ProductSpace]:
    """Whether this is a space of sequences, as ``base**n`` makes it."""
    return type(space) is ProductSpace and len(set(space.factors)) == 1
