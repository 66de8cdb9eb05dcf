"""A claim about every model as the certificate states it: formulas in numbered names.

``p0`` is a parameter, ``t0`` a term that each model gives a value, ``e0`` a known gamble and ``g0`` an arbitrary one.
For a set function, ``m5`` is the Möbius mass of the event whose outcomes are the bits of 5.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from exact.core.certificates import Json
from exact.core.gambles import Gamble
from exact.core.parameters.expressions import code_of, rational_of, written
from exact.core.parameters.formulas import Statement, formula
from exact.core.parameters.gambles import ParametricGamble
from exact.core.parameters.ranges import Parameters
from exact.core.spaces import Space
from exact.core.terms import Apply, Constant, Role, Sort, Symbol, Term, fold, number, walk
from exact.errors import InputError, LimitError, UndecidedError
from exact.numbers.algebraic import from_flint
from exact.numbers.rational_functions import SIGNS_OF_RELATION, ring_of
from exact.numbers.rationals import rational, shorten
from exact.theorems.always import families
from exact.theorems.always.naming import Naming, question_text, text_of, verbatim
from exact.theorems.always.partial import Case, Fact, Partial, PendingSplit, Quotient
from exact.theorems.always.unknowns import NATURAL, QUALITIES, REGULAR, SIGNS, ModelQuantity

if TYPE_CHECKING:
    from flint import fmpq_mpoly, fmpq_mpoly_ctx

MAX_VARIABLES = 64
MAX_CLAIMS = 10_000
MAX_RATIOS = 8
_OPERATORS = {"+", "-", "*", "/", "neg", "abs", "min", "max", "and", "or", "not", "implies", *SIGNS_OF_RELATION}


class LawTerm(NamedTuple):
    """A term of a law."""

    word: str
    gamble: Term
    given: Term | None = None

    @property
    def formulas(self) -> list[Term]:
        return [self.gamble] if self.given is None else [self.gamble, self.given]

    def at(self, values: Mapping[str, Fraction]) -> tuple[Term, Term | None]:
        """Its gamble and its condition, with numbers in place of the terms in them."""
        terms = {name: value for name, value in values.items() if name[0] == "t"}
        return with_values(self.gamble, terms), None if self.given is None else with_values(self.given, terms)


class OutcomeClass(NamedTuple):
    """The outcomes at which the known gambles have these values."""

    values: dict[str, Fraction]
    outcomes: list[int]


def _symbol(name: str) -> Symbol:
    return Symbol(name, Sort.NUMBER, Role.BOUND)


def names_in(formula: Term) -> list[str]:
    return [node.name for node in walk(formula) if isinstance(node, Symbol)]


class Law:
    """That a statement is true in each model of a ``family`` that meets some assumptions, all over a range.

    The named events of ``naming`` are arbitrary ones, so that any outcomes may be missing. Without them, none is.
    """

    def __init__(
        self,
        space: Space,
        naming: Naming,
        family: str,
        assumed: Sequence[Statement],
        claim: Statement,
        ranges: Parameters | None,
    ) -> None:
        self.space, self.naming, self.family, self.has_every_outcome = space, naming, family, not naming.events
        names = claim.names.union(*(each.names for each in assumed))
        self.ranges = (ranges or Parameters({})).around(names)
        self.parameters = list(self.ranges.symbols)
        self.arbitrary: list[str] = []
        self.known: dict[Gamble, int] = {}
        self.terms: list[LawTerm] = []
        self.places: dict[ModelQuantity, int] = {}
        for leaf in (leaf for each in (*assumed, claim) for leaf in each.leaves):
            if not isinstance(leaf, ModelQuantity) or leaf.space != space:
                raise InputError("a claim about every model cannot use the previsions of another model")
            if leaf not in self.places:
                self.places[leaf] = self._added(leaf)
        self.assumptions = [self._numbered(each.term) for each in (*self.ranges.conditions, *assumed)]
        self.claims = _conjuncts(self._numbered(claim.term))
        if both := set(self.parameters).intersection(self.arbitrary):
            raise InputError(f"{min(both)} is the name of a parameter and of an arbitrary gamble")
        self.masses = families.mass_names(family, space, has_arbitrary=bool(self.arbitrary or naming.events))
        self.free = [f"p{place}" for place in range(len(self.parameters))] + self.masses
        self.aids: list[Term] = []  # terms that only a proof uses

    @cached_property
    def numbers(self) -> list[str]:
        return self.free + [f"t{place}" for place, term in enumerate(self.terms) if term.word in SIGNS]

    def with_bounds(self) -> Law:
        """The same law, whose proof may use that the absolute value of each arbitrary gamble has a supremum."""
        found = object.__new__(Law)
        vars(found).update({name: value for name, value in vars(self).items() if name not in vars(Law)})
        sizes = (Apply("abs", [_symbol(f"g{place}")], Sort.GAMBLE) for place in range(len(self.arbitrary)))
        bounds = [LawTerm("supremum", size) for size in sizes]
        found.terms = list(dict.fromkeys(self.terms + bounds))
        found.aids = [self.symbol(found.terms.index(each)) for each in bounds]
        return found

    def _added(self, leaf: ModelQuantity) -> int:
        given = None if leaf.given is None else self._numbered(leaf.given.term, is_gamble=True)
        term = LawTerm(leaf.word, self._numbered(leaf.gamble.term, is_gamble=True), given)
        for each in (*_stand_ins(term), term):
            if each not in self.terms:
                self.terms.append(each)
        return self.terms.index(term)

    def _table(self, gamble: Gamble) -> Term:
        if isinstance(gamble, ParametricGamble):
            parts = [[self._numbered(formula(x).term, is_gamble=True), self._table(y)] for x, y in gamble.linear_parts]
            return Apply("+", [Apply("*", part, Sort.GAMBLE) for part in parts], Sort.GAMBLE)
        return _symbol(f"e{self.known.setdefault(self.space.gamble(gamble), len(self.known))}")

    def _numbered(self, term: Term, *, is_gamble: bool = False) -> Term:
        def combine(node: Term, parts: list[Term]) -> Term:
            if isinstance(node, Symbol) and node.role is Role.PARAMETER:
                return _symbol(f"p{self.parameters.index(node.name)}")
            if isinstance(node, Symbol):
                if node.name not in self.arbitrary:
                    self.arbitrary.append(node.name)
                return _symbol(f"g{self.arbitrary.index(node.name)}")
            if isinstance(node, Constant):
                if isinstance(node.value, ModelQuantity):
                    return self.symbol(self.places[node.value])
                if isinstance(node.value, Gamble):
                    return self._table(node.value)
                return node if node.sort is Sort.TRUTH else number(Fraction(rational(node.value)))
            if isinstance(node, Apply) and node.operator == "provided":
                raise UndecidedError("a measure with parameters can be part of a linear claim only")
            if isinstance(node, Apply) and not _is_polynomial(node, parts):
                raise UndecidedError(f"{shorten(written(node))} is no rational function on finitely many pieces")
            if isinstance(node, Apply) and node.operator == "/" and is_gamble and not rational_of(parts[1]):
                raise UndecidedError("inside a gamble, only a constant can be a divisor here. Multiply it out")
            return node.with_parts(parts) if isinstance(node, Apply) else parts[0]

        return fold(term, combine)

    # Its parts

    def symbol(self, place: int) -> Term:
        return _symbol(f"t{place}")

    def stand_ins(self, place: int) -> list[int]:
        return list(map(self.terms.index, _stand_ins(self.terms[place])))

    def centred(self, place: int) -> Term:
        """The gamble of a term, less its value if that is a number, and called off outside its condition."""
        word, gamble, given = self.terms[place]
        if word in SIGNS:
            gamble = Apply("-", [gamble, self.symbol(place)][:: SIGNS[word]], Sort.GAMBLE)
        return gamble if given is None else Apply("*", [given, gamble], Sort.GAMBLE)

    def terms_in(self, formulas: Iterable[Term]) -> tuple[int, ...]:
        """The terms that the formulas hold, and those on which these depend."""
        found = {int(name[1:]) for each in formulas for name in names_in(each) if name[0] == "t"}
        for place in reversed(range(len(self.terms))):
            if place in found:
                inner = (name for each in self.terms[place].formulas for name in names_in(each))
                found.update(self.stand_ins(place), (int(name[1:]) for name in inner if name[0] == "t"))
        return tuple(sorted(found))

    @cached_property
    def classes(self) -> list[OutcomeClass]:
        found: dict[tuple[int, ...], list[int]] = {}
        rows = zip(*(gamble.vector.numerators for gamble in self.known)) if self.known else [()] * len(self.space)
        for outcome, row in enumerate(rows):
            found.setdefault(row, []).append(outcome)
        return [OutcomeClass(self.known_at(outcomes[0]), outcomes) for outcomes in found.values()]

    def known_at(self, outcome: int) -> dict[str, Fraction]:
        return {f"e{place}": Fraction(gamble.vector[outcome]) for gamble, place in self.known.items()}

    @cached_property
    def all_assumptions(self) -> list[Term]:
        """Also what is known of a set function."""
        if not self.masses:
            return self.assumptions
        found = [*self.assumptions, *families.mass_conditions(self.family, len(self.space))]
        for place, (word, gamble, given) in enumerate(self.terms):
            if word in NATURAL | REGULAR:
                events = None if given is None else self._at_each_outcome(given)
                found.append(families.choquet_equation(self.symbol(place), word, self._at_each_outcome(gamble), events))
        return found

    def _at_each_outcome(self, gamble: Term) -> list[Term]:
        return [with_values(gamble, self.known_at(outcome)) for outcome in range(len(self.space))]

    @cached_property
    def constants(self) -> list[Fraction]:
        """The numbers that it mentions."""
        formulas = [*self.claims, *self.assumptions, *(each for term in self.terms for each in term.formulas)]
        return sorted({value for each in formulas for node in walk(each) if (value := rational_of(node)) is not None})

    @cached_property
    def ratios(self) -> list[Fraction]:
        """Factors above 1 that may be needed in a square: the simplest that its constants suggest."""
        sizes = {Fraction(1), *(abs(each) for each in self.constants[:64] if each)}
        found = {Fraction(2), Fraction(3), *(first / second for first in sizes for second in sizes if first > second)}
        return sorted(found, key=lambda ratio: ratio.numerator + ratio.denominator)[:MAX_RATIOS]

    # Its polynomials

    @cached_property
    def ring(self) -> fmpq_mpoly_ctx:
        names = (*self.numbers, *(f"g{place}" for place in range(len(self.arbitrary))))
        if len(names) > MAX_VARIABLES:
            raise LimitError(
                f"a claim that is not linear may have at most {MAX_VARIABLES} previsions and other unknowns"
            )
        return ring_of(names or ("p0",))

    def _generator(self, name: str) -> fmpq_mpoly:
        return self.ring.gen(self.ring.variable_to_index(name))

    def variable(self, place: int) -> fmpq_mpoly:
        return self._generator(f"t{place}")

    def holds_numbers(self, polynomial: fmpq_mpoly) -> bool:
        return any(power > 0 for power in polynomial.degrees()[: len(self.numbers)])

    @cached_property
    def squared(self) -> list[fmpq_mpoly]:
        """The polynomials that its gambles square."""
        nodes = (node for term in self.terms for node in walk(term.gamble))
        powers = [node.parts for node in nodes if isinstance(node, Apply) and node.operator == "^"]
        bases = [
            Apply("^", [base, number(max(1, (rational_of(times) or 0) // 2))], Sort.GAMBLE) for base, times in powers
        ]
        values = (self.value(base, Case(self.ring), each.values) for base in bases for each in self.classes[:16])
        return list({str(x.top): x.top for x in values if isinstance(x, Quotient) and len(x.top) > 1}.values())

    def value(self, formula: Term, case: Case, known: Mapping[str, int | Fraction]) -> Partial:
        """A formula in a case, where some names are ``known`` to be numbers."""

        def named(name: str) -> Partial:
            if name in known:
                return case.constant(known[name])
            word = self.terms[place := int(name[1:])].word if name[0] == "t" else ""
            if word in QUALITIES:
                return PendingSplit(place)
            if word in REGULAR:
                chance, natural = self.stand_ins(place)
                if 1 not in (signs := case.signs(self.variable(chance))):
                    return named(f"t{natural}")
                if signs != {1}:
                    return PendingSplit(Fact.of(self.variable(chance), strict=True))
            return Quotient(self._generator(name), self.ring.constant(1))

        return case.value(formula, named)

    def number(self, formula: Term, known: Mapping[str, Fraction]) -> Fraction | None:
        """A formula in which all names are known. None if it divides by zero."""
        value = self.value(formula, Case(ring_of(("p0",))), known)
        return from_flint(value.top.leading_coefficient()) if isinstance(value, Quotient) else None

    # As it is written

    def to_json(self) -> Json:
        def code(formula: Term) -> str:
            return str(code_of(formula, {}))

        terms = [{"word": x.word, **dict(zip(("gamble", "given"), map(code, x.formulas)))} for x in self.terms]
        return {
            "kind": "always.law",
            "family": self.family,
            "space": self.space.to_json(),
            "every_outcome": self.has_every_outcome,
            "parameters": self.parameters,
            "arbitrary": self.arbitrary,
            "known": [gamble.to_json() for gamble in self.known],
            "terms": terms,
            "assumptions": list(map(code, self.assumptions)),
            "claims": list(map(code, self.claims)),
        }

    def spelling(self, tables: Sequence[Term]) -> dict[str, Term]:
        """What each name is printed as, given that for the known gambles."""
        names = {f"e{place}": table for place, table in enumerate(tables)}
        for letter, given in (("p", self.parameters), ("g", self.arbitrary)):
            names |= {f"{letter}{place}": verbatim(name) for place, name in enumerate(given)}
        for place, (word, gamble, condition) in enumerate(self.terms):
            asked = spelled_with(gamble, names), None if condition is None else spelled_with(condition, names)
            names[f"t{place}"] = verbatim(question_text(word, *asked))
        return names

    @cached_property
    def names(self) -> dict[str, Term]:
        """What each name is printed as in a report."""
        names = self.spelling([self.naming.term(gamble) or verbatim(str(gamble)) for gamble in self.known])
        names |= {f"t{place}": verbatim(leaf.text) for leaf, place in self.places.items()}
        for event, name in enumerate(self.masses, 1):
            members = self.space.gamble([event >> place & 1 for place in range(len(self.space))]).as_event()
            names[name] = verbatim(f"mass({members})")
        return names


def _is_polynomial(node: Apply, parts: Sequence[Term]) -> bool:
    if node.operator == "^":
        return (exponent := rational_of(parts[1])) is not None and exponent.denominator == 1 and exponent >= 0
    return node.operator in _OPERATORS


def spelled_with(formula: Term, names: Mapping[str, Term]) -> str:
    return text_of(formula, lambda node: names[node.name] if isinstance(node, Symbol) else None)


def with_values(formula: Term, values: Mapping[str, Fraction]) -> Term:
    def combine(node: Term, parts: list[Term]) -> Term:
        return number(values[node.name]) if isinstance(node, Symbol) and node.name in values else node.with_parts(parts)

    return fold(formula, combine)


def _stand_ins(term: LawTerm) -> Iterator[LawTerm]:
    """For regular extension: the upper probability of the condition, and what counts where that is 0."""
    if term.word in REGULAR and term.given is not None:
        yield from (LawTerm("upper", term.given), term._replace(word=term.word.removeprefix("regular_")))


def _conjuncts(statement: Term) -> list[Term]:
    """Statements that are all true exactly when it is, each under the hypotheses that stand before it."""
    found, waiting = list[Term](), [(statement, list[Term]())]
    while waiting:
        node, hypotheses = waiting.pop()
        if isinstance(node, Apply) and node.operator == "and":
            waiting += [(part, hypotheses) for part in reversed(node.parts)]
        elif isinstance(node, Apply) and node.operator == "implies":
            waiting.append((node.parts[1], [*hypotheses, node.parts[0]]))
        else:
            found.append(
                Apply("implies", [Apply("and", hypotheses, Sort.TRUTH), node], Sort.TRUTH) if hypotheses else node
            )
        if len(found) > MAX_CLAIMS:
            raise LimitError(f"a claim may have at most {MAX_CLAIMS:,} parts")
    return found
