"""What is to be proved, and the steps of a proof. They are those of the checker's ``induction/proofs.py``."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TypeAlias

from exact.core.parameters.expressions import parameter
from exact.core.parameters.whole import related
from exact.core.terms import Apply, Binder, Symbol, Term, fold, substituted
from exact.theorems.induction.emptiness import DerivedFact
from exact.theorems.induction.knowledge import Factored
from exact.theorems.induction.unknowns import Polynomial, Unknowns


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

    def with_new(self, wish: str) -> tuple[Goal, Symbol]:
        """With one more whole parameter, whose name is like the wish."""
        names = (f"{wish}{number if number > 1 else ''}" for number in count(1))
        name = next(name for name in names if name not in self.taken)
        return replace(self, whole=self.whole | {name}, taken=self.taken | {name}), parameter(name)

    def showing(self, *statements: Term) -> Goal:
        """Something else in the same scope, with nothing assumed."""
        return replace(self, claim=related("and", *statements), assumed=(), treated=())

    def rewritten(self, old: Term, new: Term) -> Goal:
        """With one term for another, outside the scope and outside sums."""

        def combine(node: Term, parts: list[Term]) -> Term:
            if isinstance(node, Binder) or (isinstance(node, Apply) and node.operator == "recursion"):
                return new if node == old else node
            return new if hash(node) == hash(old) and node == old else node.with_parts(parts)

        claim, *assumed = (fold(part, combine) for part in (self.claim, *self.assumed))
        return replace(self, claim=claim, assumed=tuple(assumed))

    def treating(self, word: str, term: Term) -> Goal:
        return replace(self, treated=(*self.treated, (word, term)))


@dataclass(frozen=True)
class ProofRule:
    """A rule by its ``name``, which is also the key of its main argument, with the proofs of its ``cases``."""

    name: str
    arguments: Mapping[str, object]
    cases: Sequence[Proof]


@dataclass(frozen=True)
class SignTree:
    """A node in a tree of signs. It has ``cases`` on the sign of a polynomial, or a ``contradiction``, or neither."""

    unknowns: Unknowns
    products: Sequence[Factored] = ()
    polynomial: Polynomial | None = None
    cases: Sequence[SignTree] = field(default_factory=tuple)
    contradiction: DerivedFact | None = None


Proof: TypeAlias = ProofRule | SignTree
