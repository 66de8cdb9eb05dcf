"""What the evaluation of a claim has found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from exact.core.terms import Term
from exact.language.values import holds

if TYPE_CHECKING:
    from exact.language.evaluation import Evaluator, Source
    from exact.language.world import World


@dataclass(frozen=True)
class EvaluatedClaim:
    """The statement of a claim as a closed ``term``, with the value of each part that was needed.

    The ``premises`` are the true statements on which the shape of the term rests.
    """

    term: Term
    premises: Sequence[Term]
    world: World
    values: Evaluator

    @property
    def holds(self) -> bool | None:
        """True, false, or None if it is undecided."""
        return holds(self.value(self.term))

    def value(self, term: Term) -> object:
        """The value of a part. For a question, that is its ``Answer``."""
        return self.values.value(term)

    def source(self, term: Term) -> Source:
        return self.values.source(term.bare)

    def text(self, term: Term) -> str:
        """How a question or a comparison was written. May be empty."""
        return self.source(term).text
