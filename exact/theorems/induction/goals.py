"""What is to be proved, and the steps of a proof. They are those of the checker's ``induction/proofs.py``."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from exact.core.terms import Apply, Symbol, Term, substituted
from exact.theorems.induction.emptiness import Fact
from exact.theorems.induction.knowledge import Factored
from exact.theorems.induction.unknowns import Polynomial, Unknowns, related


@dataclass(frozen=True)
class Goal:
    """The ``claim`` is true wherever the ``scope`` and all that is ``assumed`` are. The ``whole`` names start at 0.

    ``treated`` has the sums and previsions about which something is assumed already, each under a word for what.
    """

    whole: frozenset[str]
    scope: Term
    claim: Term
    assumed: tuple[Term, ...] = ()
    treated: tuple[tuple[str, Term], ...] = ()
    taken: frozenset[str] = frozenset()  # the names of all parameters, also those that no longer occur

    @property
    def statement(self) -> Term:
        return related("implies", related("and", self.scope, *self.assumed), self.claim)

    def at(self, name: Symbol, value: Term) -> Goal:
        together = Apply("tuple", [self.statement, *(term for _, term in self.treated)], self.claim.sort)
        statement, *treated = substituted(together, {name: value}).parts
        (scope, *assumed), claim = statement.parts[0].parts, statement.parts[1]
        words = (word for word, _ in self.treated)
        return Goal(self.whole, scope, claim, tuple(assumed), tuple(zip(words, treated)), self.taken)

    def assuming(self, statement: Term) -> Goal:
        return replace(self, assumed=(*self.assumed, statement))

    def treating(self, word: str, term: Term) -> Goal:
        return replace(self, treated=(*self.treated, (word, term)))


@dataclass(frozen=True)
class Rule:
    """A rule by its ``name``, which is also the key of its main argument, with the proofs of its ``cases``."""

    name: str
    arguments: Mapping[str, object]
    cases: Sequence[Proof]


@dataclass(frozen=True)
class Signed:
    """A node in a tree of signs. It has ``cases`` on the sign of a polynomial, or a ``contradiction``, or neither."""

    unknowns: Unknowns
    products: Sequence[Factored] = ()
    polynomial: Polynomial | None = None
    cases: Sequence[Signed] = field(default_factory=tuple)
    contradiction: Fact | None = None


Proof: TypeAlias = Rule | Signed
