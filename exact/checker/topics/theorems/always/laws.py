"""The problem of the kind ``always.law``: some claims follow from some assumptions, in every coherent model.

A model is a coherent set of desirable gambles on any space that is mapped to the stated outcomes, on which the
arbitrary gambles are any bounded functions, and in which no condition of a term is empty. In a formula, ``p0`` is a
parameter, ``t0`` a term, ``e0`` a known gamble and ``g0`` an arbitrary one.
"""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ....allowance import spend
from ....arithmetic.formulas import RATIONAL, Field, fold
from ....arithmetic.infix import infix
from ....printing import listed, named, show
from ....reading import (
    RELATIONS,
    Json,
    Space,
    array,
    as_json,
    boolean,
    fields,
    formula_reader,
    integer,
    literal,
    require,
    string,
    strings,
    vector,
)
from .families import FAMILIES, MAX_OUTCOMES, SET_FUNCTIONS, choquet_equation, mass_conditions, mass_names
from .partial import Case, Quotient

NATURAL = {"lower": 1, "upper": -1}
REGULAR = {"regular_lower": 1, "regular_upper": -1}
EXTREMES = {"infimum": 1, "supremum": -1}
SIGNS = NATURAL | REGULAR | EXTREMES
QUALITIES = ("desirable", "weakly_desirable", "almost_desirable")
_LOGIC = ("&", "|", "=>", "!")
_ARITHMETIC = ("+", "-", "*", "/", "^", "@min", "@max", "@abs")


class Term(NamedTuple):
    """What a model says of a gamble: a number, or for the words in ``QUALITIES`` a truth value."""

    word: str
    gamble: str
    given: str | None = None

    @property
    def stand_ins(self) -> tuple["Term", "Term"]:
        """For regular extension: the upper probability of the condition, and what counts where that is 0."""
        assert self.given is not None
        return Term("upper", self.given), self._replace(word=self.word.removeprefix("regular_"))


class Law:
    """The problem, once each formula is known to be well formed."""

    def __init__(self, problem: Json) -> None:
        fields(problem, "kind family space every_outcome parameters arbitrary known terms assumptions claims")
        require(formula_reader.get() is None, "a law has its own parameters")
        self.problem, self.space, self.family = problem, Space(problem["space"]), problem["family"]
        self.has_every_outcome = boolean(problem["every_outcome"])
        require(self.family in FAMILIES, "the family of models is unknown")
        self.parameters = [f"p{place}" for place in range(len(array(problem["parameters"])))]
        self.arbitrary = [f"g{place}" for place in range(len(array(problem["arbitrary"])))]
        self.tables = {
            f"e{k}": vector(each, self.space.size, literal) for k, each in enumerate(array(problem["known"]))
        }
        self._of_numbers = dict.fromkeys(self.parameters, False)  # whether each name stands for a truth value
        self._of_gambles = dict.fromkeys(self.arbitrary, False)
        self._of_gambles |= {name: set(table) <= {0, 1} for name, table in self.tables.items()}
        self.terms: list[Term] = []
        for written in array(problem["terms"]):
            self._add_term(written)
        self.assumptions, self.claims = strings(problem["assumptions"]), strings(problem["claims"])
        for code in self.assumptions + self.claims:
            require(_is_truth(code, self._of_numbers), "a statement is no truth value")
        if self.family in SET_FUNCTIONS:
            self._add_set_function()
        numbers = self.parameters + [f"t{place}" for place, term in enumerate(self.terms) if term.word in SIGNS]
        self.numbers, self.pointwise = Field(numbers), Field(numbers + self.arbitrary)

    def _add_term(self, written: Json) -> None:
        """A term may use the earlier ones. It divides by constants alone, so it has a value in every model."""
        fields(written, "word gamble", "given" if written["word"] in (*NATURAL, *REGULAR, "almost_desirable") else "")
        term, names = Term(**written), self._of_numbers | self._of_gambles
        spend(len(names))
        require(term.word in SIGNS or term.word in QUALITIES, "a term has an unknown word")
        _is_truth(term.gamble, names, is_gamble=True)
        require(
            "given" not in written or _is_truth(string(written["given"]), names, is_gamble=True),
            "a condition is no event",
        )
        if term.word in REGULAR:
            require("given" in written and set(term.stand_ins) <= set(self.terms), "a regular term lacks its parts")
        self._of_numbers[f"t{len(self.terms)}"] = term.word in QUALITIES
        self.terms.append(term)

    def _add_set_function(self) -> None:
        """The Möbius masses are further parameters, and what is known of them is assumed."""
        size = self.space.size
        require(self.has_every_outcome and not self.arbitrary and size <= MAX_OUTCOMES, "the space has no set function")
        self.parameters += mass_names(size)
        self.assumptions += mass_conditions(string(self.family), size)
        for place, term in enumerate(self.terms):
            if term.word in NATURAL | REGULAR:
                given = None if term.given is None else self._at_each_outcome(term.given)
                gamble = self._at_each_outcome(term.gamble)
                self.assumptions.append(string(as_json(choquet_equation(f"t{place}", SIGNS[term.word], gamble, given))))

    def _at_each_outcome(self, code: str) -> list[str]:
        known, tokens = self.tables, code.split(" ")
        return [" ".join(show(known[x][k]) if x in known else x for x in tokens) for k in range(self.space.size)]

    def known_at(self, outcome: int) -> dict[str, Fraction]:
        return {name: Fraction(table[outcome]) for name, table in self.tables.items()}

    @cached_property
    def classes(self) -> list[dict[str, Fraction]]:
        """The distinct values that the known gambles take together, by their first outcome."""
        spend(10 * self.space.size * len(self.tables))
        rows = dict.fromkeys(zip(*self.tables.values())) or [()]
        return [dict(zip(self.tables, map(Fraction, row))) for row in rows]

    def value(self, code: str, case: Case, values: dict[str, Fraction]) -> Quotient | None:
        """A formula in a case. ``values`` has the names that stand for something other than themselves."""

        def named_value(name: str) -> Quotient | None:
            if name in values:
                return Quotient(values[name])
            if name[0] == "t" and (term := self.terms[integer(name[1:])]).word in QUALITIES:
                return None
            if name[0] == "t" and term.word in REGULAR:
                chance, natural = (f"t{self.terms.index(each)}" for each in term.stand_ins)
                signs = case.signs_of(self.pointwise.number(chance))
                if signs == {1}:
                    return Quotient(self.pointwise.number(name))
                return None if 1 in signs else named_value(natural)
            return Quotient(self.pointwise.number(name))

        return case.value(code, named_value)

    def __str__(self) -> str:
        problem = self.problem
        given = [*problem["parameters"], *problem["arbitrary"]]
        require(len(set(given)) == len(given) and all(map(str.isidentifier, given)), "the names are not distinct words")
        names = dict(zip(self.parameters[: len(problem["parameters"])] + self.arbitrary, given))
        names |= {name: self.space.show_written(each, literal) for name, each in zip(self.tables, problem["known"])}
        for place, term in enumerate(self.terms):
            asked = " | ".join(infix(code, names) for code in term[1:] if code is not None)
            spend(len(asked))
            names[f"t{place}"] = f"{named(term.word)}({asked})"
        space = "the" if self.has_every_outcome else "any space with some of the"
        lines = [infix(code, names) for code in problem["claims"]] or ["true"]
        lines.append(f"for every {FAMILIES[string(self.family)]} on {space} outcomes {self.space}")
        if given:
            lines.append(f"and all values of {listed(given, len(given))}")
        lines += [f"where {infix(code, names)}" for code in problem["assumptions"]]
        return "\n".join(lines)


def _is_truth(code: str, names: dict[str, bool], *, is_gamble: bool = False) -> bool:
    """Whether a formula is a truth value. It is rejected unless it is well formed, in these names."""

    def operand(token: str) -> bool | Fraction:
        require(token in names or bool(RATIONAL.fullmatch(token)), "a formula has a name that it may not use")
        return names[token] if token in names else literal(token)

    def applied(token: str, *parts: bool | Fraction) -> bool:
        constant = parts[-1] if type(parts[-1]) is Fraction else None
        require(token in (*_LOGIC, *_ARITHMETIC, *RELATIONS), "a formula has an operation that it may not use")
        require(token not in _LOGIC or all(part is True for part in parts), "a formula joins numbers as truth values")
        require(token != "^" or (constant is not None and constant.denominator == 1 and constant >= 0), "a bad power")
        require(token != "/" or not is_gamble or bool(constant), "a gamble divides by what may be zero")
        return token not in _ARITHMETIC

    return fold(code, operand, applied) is True
