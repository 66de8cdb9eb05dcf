"""The answer to a decision that depends on parameters."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import compress
from typing import TYPE_CHECKING, NoReturn, cast

from exact.core.parameters.formulas import Key, Statement, Symbolic, conjunction
from exact.core.parameters.point_values import Chosen
from exact.core.tables import label
from exact.core.terms import Apply, Sort, number
from exact.errors import InputError

if TYPE_CHECKING:
    pass


class Selection(Symbolic):
    """The options that a decision keeps, where that depends on parameters. ``solved()`` lists them on each piece.

    >>> from exact import Parameters, Space, contaminated, maximal
    >>> e = Parameters({"e": "[0, 1]"})["e"]
    >>> model = contaminated(Space("ht").measure(["3/5", "2/5"]), e)
    >>> choice = maximal(model, {"heads": [1, 0], "cash": ["2/5", "2/5"]})
    >>> choice
    {heads} for e in [0, 1/3); {heads, cash} for e in [1/3, 1]
    >>> "heads" in choice, choice.contains("cash").for_all().point
    (True, {'e': Fraction(0, 1)})
    """

    options: tuple[Hashable, ...]
    """The names of all the options, kept or not."""

    def contains(self, option: Hashable) -> Statement:
        """The statement that the option of this name is kept.

        >>> from exact import Parameters, Space, contaminated, maximal
        >>> model = contaminated(Space("ht").measure([1, 0]), Parameters({"e": "[0, 1]"})["e"])
        >>> maximal(model, {"heads": [1, 0], "tails": [0, 1]}).contains("heads").for_all().status
        'holds'
        """
        if option not in self.options:
            raise InputError(f"{label(option)} is not one of the options")
        return self.keeps(self.options.index(option))

    def keeps(self, place: int) -> Statement:
        """Internal. The statement that the option at this position is kept."""
        return Statement(Apply("[]", [self.term, number(place)], Sort.TRUTH), self.parameters)

    def equals(self, options: Iterable[Hashable]) -> Statement:
        """The statement that these options are kept, and no others.

        >>> from exact import Parameters, Space, contaminated, maximal
        >>> model = contaminated(Space("ht").measure([1, 0]), Parameters({"e": "[0, 1/2)"})["e"])
        >>> maximal(model, {"heads": [1, 0], "tails": [0, 1]}).equals(["heads"]).for_all().status
        'holds'
        """
        wanted = list(options)
        others = (~self.contains(option) for option in self.options if option not in wanted)
        return conjunction([*map(self.contains, wanted), *others])

    def __eq__(self, other: object) -> Statement:  # type: ignore[override]
        if isinstance(other, str) or not isinstance(other, list | tuple | set | frozenset):
            raise InputError("a choice that depends on parameters can be compared with a list of options")
        return self.equals(other)

    def __ne__(self, other: object) -> Statement:  # type: ignore[override]
        return ~self.__eq__(other)

    __hash__ = Symbolic.__hash__

    def at(self, point: Mapping[Key, object] | None = None, /, **values: object) -> list[Hashable]:
        """The options that are kept where the parameters have these values.

        >>> from exact import Parameters, Space, contaminated, maximal
        >>> model = contaminated(Space("ht").measure([1, 0]), Parameters({"e": "[0, 1]"})["e"])
        >>> maximal(model, {"heads": [1, 0], "tails": [0, 1]}).at(e="1/4")
        ['heads']
        """
        return list(compress(self.options, cast(Chosen, super().at(point, **values)).kept))

    def __contains__(self, option: Hashable) -> bool:
        return bool(self.contains(option))

    def __iter__(self) -> Iterator[Hashable]:
        return (option for option in self.options if option in self)

    def __bool__(self) -> NoReturn:
        raise InputError("a choice is neither true nor false. Ask what it contains")
