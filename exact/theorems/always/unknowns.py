"""What a claim about every model asks of each model."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property

from exact.core.gambles import Gamble
from exact.core.parameters.expressions import Leaf
from exact.core.parameters.formulas import Formula, together
from exact.core.spaces import Space
from exact.theorems.always.arbitrary import Arbitrary, LinearGamble

NATURAL = {"lower": 1, "upper": -1}
REGULAR = {"regular_lower": 1, "regular_upper": -1}
EXTREMES = {"infimum": 1, "supremum": -1}
SIGNS = NATURAL | REGULAR | EXTREMES  # 1 for a least value, and -1 for a greatest
QUALITIES = ("desirable", "weakly_desirable", "almost_desirable")
IN_FILES = {"infimum": "min", "supremum": "max"}


class ModelQuantity(Leaf):
    """The number or the truth value that a word of ``SIGNS`` or ``QUALITIES`` gives a gamble, in each model."""

    is_solvable = False

    def __init__(
        self, space: Space, word: str, gamble: Arbitrary, given: Arbitrary | None, words: Callable[[], str]
    ) -> None:
        self.space, self.word, self.gamble, self.given, self._words = space, word, gamble, given, words
        self.inputs = together([*gamble.held, *(() if given is None else given.held)])
        self.names, self.earlier = self.inputs.names, tuple(self.inputs.leaves)

    @cached_property
    def text(self) -> str:  # type: ignore[override]
        return self._words()

    @property
    def key(self) -> Hashable:
        return self.space, self.word, self.gamble.term, None if self.given is None else self.given.term

    def as_gamble(self, number: Formula) -> Arbitrary:
        """A formula that holds this leaf, as a constant gamble."""
        return Arbitrary.of(number)

    @cached_property
    def linear(self) -> tuple[Gamble, LinearGamble] | None:
        """The known part of its gamble, and all parts, if one linear program can tell what values it may have."""
        if self.word not in NATURAL | EXTREMES or self.given is not None or (parts := self.gamble.linear) is None:
            return None
        known = self.space.gamble(parts.known if isinstance(parts.known, Gamble) else [parts.known] * len(self.space))
        return None if self.word in EXTREMES and len(set(known.to_json())) > 1 else (known, parts)
