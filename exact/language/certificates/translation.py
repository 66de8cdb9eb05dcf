"""From the typed term of a claim to the terms that the checker evaluates.

Each part is stated in the first of these ways that fits it:

1. By the checker's own operator, if it has one for such operands.
2. As a question, if its value is an answer with a certificate.
3. As a value with no proof, which the checker names as not covered.
4. Not at all, if it is an object of some topic. A question about it then states it by value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import prod
from weakref import WeakKeyDictionary

from exact.core.answers import Answer
from exact.core.arithmetic import OPERATORS, is_rational
from exact.core.certificates import Json
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.printing import spelled
from exact.core.tables import label
from exact.core.terms import Apply, Binder, Constant, Named, Role, Sort, Symbol, Term
from exact.core.variables.gambles import VariableGamble
from exact.errors import InputError, LimitError
from exact.language.certificates.nodes import OMITTED, Kind, StatedTerm, TermBlock, WrittenTerm, literal, parts_first
from exact.language.certificates.questions import Argument, question
from exact.language.evaluation import FAILURES, Evaluator
from exact.language.rules import operator_of
from exact.language.values import DeclaredVariable, InfiniteEnd, Members, Run, form, holds, is_settled
from exact.language.world import World
from exact.models.desirability import Model
from exact.numbers.rationals import shorten, text
from exact.numbers.relations import TERM_RELATIONS
from exact.numbers.vectors import Rational

# With more exchangeable variables, or more joint values of those that a gamble names, it is stated by its counts.
MAX_EXCHANGEABLE, MAX_SEQUENCES = 100, 256

_NUMBERS = {Kind.NUMBER, Kind.BOUNDS, Kind.REAL}
_POINTWISE = {Kind.NUMBER, Kind.GAMBLE}
_ITEMS = {Kind.NUMBER, Kind.LABEL, Kind.GAMBLE, Kind.MEASURE, Kind.LIST, Kind.SET}
_OUTCOMES = {Kind.NUMBER, Kind.LABEL, Kind.GAMBLE, Kind.LIST}
_NAMED = {*_ITEMS, *_NUMBERS, Kind.MODEL} - {Kind.LABEL}
_CLOSED = OPERATORS.keys() - {"^"}  # on rationals, these give a rational
_ON_NUMBERS = {*OPERATORS, "sqrt", "exp", "log", "<root>"}
_ON_GAMBLES = {*OPERATORS, *TERM_RELATIONS, "and", "or", "not"}
# Most terms of a long loop: for a sort and an operator, the kind of its operands and that of its result.
_PLAIN = {(Sort.NUMBER, operator): (Kind.NUMBER, Kind.NUMBER) for operator in _CLOSED}
_PLAIN |= {(Sort.TRUTH, relation): (Kind.NUMBER, Kind.TRUTH) for relation in TERM_RELATIONS}
_PLAIN |= {(Sort.EVENT, connective): (Kind.GAMBLE, Kind.GAMBLE) for connective in ("and", "or", "not")}
_PLAIN |= {(Sort.LIST, "list"): (Kind.NUMBER, Kind.LIST), (Sort.GAMBLE, "gamble"): (Kind.LIST, Kind.GAMBLE)}


class StatedOutcomes:
    """The outcomes of a file as certificates state them, and its models, each of which is written only once."""

    def __init__(self, world: World) -> None:
        self.models: dict[int, tuple[Term, TermBlock | None]] = {}  # holds each term too, so that its id stays its own
        self.runs = world.groups if all(run.length for run in world.groups) else ()
        if sum(run.length or 0 for run in self.runs) > MAX_EXCHANGEABLE:
            self.runs = ()
        numbered = [(run, number) for run in self.runs for number in range(1, (run.length or 0) + 1)]
        self.places = {(run.name, number): place for place, (run, number) in enumerate(numbered)}
        ranges = [("", world.listed)] if world.listed else [(each.name, each.space) for each in world.variables]
        if any(each.group for each in world.variables):
            ranges = []
        ranges += [(f"{run.name}[{number}]", run.space) for run, number in numbered]
        variables = [{"name": name, "values": list(map(_entry, space))} for name, space in ranges]
        self.written: Json = {"variables": variables}
        if self.runs:
            self.written["exchangeable"] = [{"name": run.name, "length": run.length} for run in self.runs]
        if variables and world.kept is not None:
            self.written["possible"] = list(world.kept)

    @classmethod
    def of(cls, world: World) -> StatedOutcomes:
        if world not in _OF_WORLDS:
            _OF_WORLDS[world] = cls(world)
        return _OF_WORLDS[world]


_OF_WORLDS: WeakKeyDictionary[World, StatedOutcomes] = WeakKeyDictionary()


def _entry(value: object) -> object:
    return text(value) if is_rational(value) else {"label": value if isinstance(value, str) else label(value)}


def number(value: Rational) -> StatedTerm:
    return StatedTerm(Kind.NUMBER, "literal", literal=text(value))


class Translation:
    """The terms of one statement, or of one model that statements share. ``questions`` are all that were met."""

    def __init__(self, world: World, values: Evaluator, *, shares_models: bool = True) -> None:
        self._world, self._values, self._shares_models = world, values, shares_models
        self._outcomes = StatedOutcomes.of(world)
        self._has_outcomes = bool(self._outcomes.written["variables"])
        self._is_listed = self._has_outcomes and not self._outcomes.runs  # whether a gamble is a list on them
        self._is_decomposed = self._has_outcomes and type(world) is World and not world.is_listed
        self._nodes: dict[int, StatedTerm | None] = {}
        self._models: dict[int, StatedTerm] = {}  # by the id of the JSON that states them
        self._previsions: dict[int, Term] = {}  # the term of each prevision in an assumption, by the id of its node
        self._first_asked: dict[
            int, tuple[Apply, StatedTerm]
        ] = {}  # by the id of the answer, which the evaluator holds
        self.questions: list[StatedTerm] = []

    def node(self, root: Term) -> StatedTerm | None:
        parts_first([root], self._needed, self._translated, self._nodes)
        return self._nodes[id(root)]

    def asked(self, answer: Answer, arguments: Sequence[Argument] = ()) -> StatedTerm:
        self.questions.append(question(answer, arguments, self._models, self._world))
        return self.questions[-1]

    def _needed(self, term: Term) -> Sequence[Term]:
        """The parts that are stated. Of a loop that fails, only the instance at which it does."""
        if not term.parts or type(term) is Binder:
            return ()
        if term.sort is Sort.MODEL and self._is_shared(term):
            return ()
        if term.sort is Sort.TRUTH:
            if not self._values.is_known(term):
                return ()
            if type(term) is Apply and term.operator == "all" and self._value(term) is False:
                return [next(part for part in term.parts if holds(self._value(part)) is False)]
        return term.parts

    def _is_shared(self, term: Term) -> bool:
        return self._shares_models and operator_of(term) in ("natural_extension", "tight")

    def _value(self, term: Term) -> object:
        try:
            return self._values.value(term)
        except FAILURES:
            return None

    def _translated(self, term: Term) -> StatedTerm | None:
        if type(term) is Constant:
            return number(term.value) if type(term.value) is int else self._by_value(term.value)
        if type(term) is Apply and (kinds := _PLAIN.get((term.sort, term.operator))):
            taken, given = kinds
            if given is not Kind.TRUTH or self._values.is_known(term):
                operands = [node for part in term.parts if (node := self._nodes[id(part)]) and node.kind is taken]
                if len(operands) == len(term.parts) and (given is not Kind.GAMBLE or self._is_listed):
                    return StatedTerm(given, term.operator, operands)
        node = (type(term) is Apply and self._asked_again(term)) or self._stated(term)
        if node is not None and node.kind is Kind.MODEL:
            self._note_model(term, node)
        return node

    def _stated(self, term: Term) -> StatedTerm | None:
        if term.sort is Sort.TRUTH and not self._values.is_known(term):
            return OMITTED
        if term.sort is Sort.MODEL and self._is_shared(term):
            return self._shared(term)
        if isinstance(term, Named):
            return _named(term.name, self._nodes[id(term.term)])
        if term.sort is Sort.VARIABLE:
            return self._by_value(self._value(term))
        if isinstance(term, Symbol):
            if term.sort is Sort.EVENT and term.role is not Role.OUTCOME:  # its outcomes define an arbitrary event
                return _named(term.name, self._by_value(self._value(term)))
            is_outcome = term.role is Role.OUTCOME and self._is_listed
            return _outcome(self._world.declared.index(term.name)) if is_outcome else None
        if self._outcomes.runs and term.sort in (Sort.GAMBLE, Sort.EVENT):
            if not _has_few_sequences(self._value(term)):
                return None
            if operator_of(term) == "<count>":
                return self._count(*map(self._value, term.parts))
        if isinstance(term, Apply):
            parts = self._needed(term)
            operands = [node for part in parts if (node := self._nodes[id(part)]) is not None]
            if len(operands) == len(parts) and (node := self._applied(term, operands)):
                return node
        return self._answered(term) or self._unproved(term)

    # Values

    def _by_value(self, value: object) -> StatedTerm | None:
        if type(value) is int or type(value) is Fraction:
            return number(value)
        if isinstance(value, Answer) and isinstance(value, Measure):
            return self._table(value) and StatedTerm(Kind.MEASURE, "measure", [self.asked(value)])
        if isinstance(value, Answer) and value.evidence.certificate is not None:
            asked = self.asked(value)
            return asked if asked.kind is not Kind.DATA else self._by_value(_plain(value))
        if is_rational(value):
            return number(value)
        if isinstance(value, InfiniteEnd):
            return literal(Kind.NUMBER, str(value))
        if value is not None and is_settled(value):
            return OMITTED if (truth := holds(value)) is None else literal(Kind.TRUTH, truth)
        if isinstance(value, str):
            return StatedTerm(Kind.LABEL, "label", fields={"label": value})
        if isinstance(value, DeclaredVariable) and self._has_outcomes:
            places, group = self._outcomes.places, value.group
            place = value.position if group is None else places.get((group.name, value.position))
            return None if place is None else StatedTerm(Kind.VARIABLE, "variable", fields={"variable": place})
        if isinstance(value, Gamble | Measure):
            return self._table(value)
        if isinstance(value, list | tuple):
            items = [node for item in value if (node := self._by_value(item)) and node.kind in _ITEMS]
            kind, operator = (Kind.SET, "set") if isinstance(value, Members) else (Kind.LIST, "list")
            return StatedTerm(kind, operator, items) if len(items) == len(value) else None
        return None

    def _table(self, value: Gamble | Measure) -> StatedTerm | None:
        is_plain = type(value) in (Gamble, Event) or (isinstance(value, Measure) and form(value) is not None)
        if not (is_plain and self._is_listed and self._world.is_listed):
            return None
        if value.space != self._world.space or not value.vector.is_rational:
            return None
        if isinstance(value, Event):
            positions = self._world.kept or range(self._world.size)
            return StatedTerm(Kind.GAMBLE, "event", [_outcome(positions[place]) for place in value.vector.support()])
        listed = StatedTerm(Kind.LIST, "list", [literal(Kind.NUMBER, each) for each in value.to_json()])
        if isinstance(value, Measure):
            return StatedTerm(Kind.MEASURE, "measure", [listed])
        return StatedTerm(Kind.GAMBLE, "gamble", [listed])

    def _answered(self, term: Term) -> StatedTerm | None:
        answer = self._value(term) if term.sort not in (Sort.GAMBLE, Sort.EVENT) else None
        if not isinstance(answer, Answer) or answer.evidence.certificate is None:
            return None
        if isinstance(answer, Measure):
            return self._by_value(answer)
        node = self.asked(answer, [] if isinstance(term, Binder) else self._arguments(term.parts))
        if node.kind is Kind.NUMBER and type(term) is Apply:
            self._first_asked[id(answer)] = term, node
        return None if node.kind is Kind.DATA else node

    def _asked_again(self, term: Apply) -> StatedTerm | None:
        """A question whose answer an earlier one gave, as lower(A or B) often is: that one, with these gambles."""
        if term.sort is not Sort.NUMBER or not term.parts or term.parts[0].sort not in (Sort.MODEL, Sort.OBJECT):
            return None
        if (found := self._first_asked.get(id(self._value(term)))) is None:
            return None
        earlier, asked = found
        if (earlier.operator, earlier.key_names, len(earlier.parts)) != (
            term.operator,
            term.key_names,
            len(term.parts),
        ):
            return None
        operands, before = list(asked.operands), [self._nodes[id(part)] for part in earlier.parts]
        for stated, old, new in zip(before, earlier.parts, term.parts):
            if old is not new:
                gamble = self._nodes[id(new)]
                if not (stated and gamble and stated.kind is gamble.kind is Kind.GAMBLE):
                    return None
                if asked.operands.count(stated) != 1 or before.count(stated) != 1:
                    return None
                operands[asked.operands.index(stated)] = gamble
        self.questions.append(StatedTerm(asked.kind, "ask", operands, asked.fields, asked.keys, asked.proof))
        return self.questions[-1]

    def _arguments(self, parts: Sequence[Term]) -> list[Argument]:
        """Each part that has a term. The members of a set, such as options, count one by one too."""
        arguments = []
        for part in parts:
            members = part.bare.parts if operator_of(part) in ("set", "list", "each", "table") else ()
            for each in (part, *(member for member in members if member.sort is not Sort.NUMBER)):
                if (node := self._nodes.get(id(each))) and node.kind is not Kind.MODEL:  # it is known by its JSON
                    value = self._value(each) if node.kind in (Kind.NUMBER, Kind.MEASURE) else None
                    arguments.append(Argument(node, value, partial(self._read_as_gamble, each, node)))
        return arguments

    def _read_as_gamble(self, term: Term, node: StatedTerm) -> tuple[StatedTerm, Gamble] | None:
        is_stated = self._has_outcomes and (self._world.is_listed or self._is_decomposed)
        if node.kind is Kind.NUMBER or not is_stated or (gamble := self._gamble(node)) is None:
            return None
        try:
            return gamble, self._world.gamble(self._value(term))
        except InputError:  # it is no gamble
            return None

    def _unproved(self, term: Term, unless: StatedTerm | None = None) -> StatedTerm | None:
        value = self._value(term)
        if isinstance(value, Answer):  # its certificate does not state this value
            value = _plain(value)
        node = self._by_value(value)
        if term.sort is Sort.TRUTH and (node is None or node is OMITTED):
            return OMITTED
        if node is None or _only_asks(node):
            return node
        comment = shorten(self._values.source(term).text or spelled(term), 200)
        operands = {"unproved": node} | ({"unless": unless} if unless else {})
        return StatedTerm(node.kind, "unproved", list(operands.values()), {"comment": comment}, list(operands))

    # Operators

    def _applied(self, term: Apply, operands: list[StatedTerm]) -> StatedTerm | None:
        operator, kinds = term.operator, {operand.kind for operand in operands}
        if Kind.PREVISION in kinds or Kind.ASSUMPTION in kinds or operator in ("p", "natural_extension", "tight"):
            return self._assumed(term, operands)
        if operator in ("lower", "upper", "desirable") and kinds == {Kind.GAMBLE}:
            return self._assumed(term, operands)
        if term.key_names:
            return None
        if term.sort in (Sort.GAMBLE, Sort.EVENT):
            return self._pointwise(operator, operands) if self._has_outcomes else None
        if operator in _ON_NUMBERS and kinds <= _NUMBERS:
            return self._arithmetic(term, operands)
        if operator in TERM_RELATIONS and kinds <= _NUMBERS:
            compared = StatedTerm(Kind.TRUTH, operator, operands)
            return self._unproved(term, unless=compared) if Kind.REAL in kinds else compared
        if operator in ("and", "or", "not", "implies", "all") and kinds <= {Kind.TRUTH}:
            omitted = [OMITTED] if len(operands) < len(term.parts) else []
            return StatedTerm(Kind.TRUTH, "and" if operator == "all" else operator, operands + omitted)
        if operator in ("list", "each", "tuple", "set") and kinds <= _ITEMS:
            return (
                StatedTerm(Kind.SET, "set", operands) if operator == "set" else StatedTerm(Kind.LIST, "list", operands)
            )
        if operator == "table" and kinds <= _OUTCOMES:
            return StatedTerm(Kind.TABLE, "table", operands)
        return self._word(term, operands)

    def _arithmetic(self, term: Apply, operands: list[StatedTerm]) -> StatedTerm | None:
        operator, kinds = term.operator.replace("<root>", "^"), {operand.kind for operand in operands}
        is_root = operator == "^" and getattr(self._value(term.parts[1]), "denominator", None) != 1
        if operator in OPERATORS and not is_root and (Kind.BOUNDS in kinds or Kind.REAL not in kinds):
            return StatedTerm(Kind.BOUNDS if Kind.BOUNDS in kinds else Kind.NUMBER, operator, operands)
        if Kind.BOUNDS in kinds or operator in ("factorial", "binomial"):
            return None
        is_exact = operator in ("floor", "ceil") or (kinds == {Kind.NUMBER} and is_rational(self._value(term)))
        return StatedTerm(Kind.NUMBER if is_exact else Kind.REAL, operator, operands)

    def _pointwise(self, operator: str, operands: list[StatedTerm]) -> StatedTerm | None:
        kinds = {operand.kind for operand in operands}
        if operator in _ON_GAMBLES and Kind.GAMBLE in kinds and kinds <= _POINTWISE:
            return StatedTerm(Kind.GAMBLE, operator, operands)
        if operator in TERM_RELATIONS and Kind.VARIABLE in kinds and kinds <= {Kind.VARIABLE, Kind.NUMBER, Kind.LABEL}:
            return StatedTerm(Kind.GAMBLE, operator, operands)
        if operator == "outcome" and self._is_listed:
            return StatedTerm(Kind.GAMBLE, "variable", fields={"variable": 0})
        return self._gamble(*operands) if operator in ("gamble", "event", "constant") else None

    def _count(self, values: object, run: object) -> StatedTerm | None:
        """How many variables of a run take one of these values."""
        assert isinstance(values, Members) and isinstance(run, Run)
        variables = [self._by_value(run.variable(place)) for place in range(1, run.size + 1)]
        counted = list(map(self._by_value, dict.fromkeys(values)))
        events = [StatedTerm(Kind.GAMBLE, "=", [x, value]) for x in variables for value in counted if x and value]
        return StatedTerm(Kind.GAMBLE, "+", events) if len(events) == len(variables) * len(counted) else None

    def _gamble(self, node: StatedTerm) -> StatedTerm | None:
        """A term read as a gamble, in whichever way it is spelled."""
        inner = node.unnamed
        if node.kind is Kind.GAMBLE:
            return node
        if node.kind in (Kind.NUMBER, Kind.VARIABLE):
            return StatedTerm(Kind.GAMBLE, "constant" if node.kind is Kind.NUMBER else "gamble", [node])
        if not (self._is_listed and self._world.is_listed):
            return None
        if node.kind is Kind.LIST:
            return StatedTerm(Kind.GAMBLE, "gamble", [node])
        if node.kind is Kind.LABEL:
            return StatedTerm(Kind.GAMBLE, "event", [node])
        if inner.operator == "table" and len(inner.operands) >= 2 * len(self._world.space):
            return StatedTerm(Kind.GAMBLE, "table", inner.operands)
        if inner.operator == "set" and {member.kind for member in inner.operands} <= _OUTCOMES:
            return StatedTerm(Kind.GAMBLE, "event", inner.operands)
        return None

    def _word(self, term: Apply, operands: list[StatedTerm]) -> StatedTerm | None:
        collections = (Kind.LIST, Kind.SET)
        match term.operator, *(operand.kind for operand in operands):
            case ("everywhere" | "infimum" | "supremum", Kind.GAMBLE) if self._is_wide(term.parts[0]):
                return self._extreme(term)
            case ("everywhere", Kind.GAMBLE):
                return StatedTerm(Kind.TRUTH, "everywhere", operands)
            case ("size", Kind.LIST) if isinstance(self._value(term), Answer):
                return None  # a listing proves its own size, also if it is empty
            case ("infimum" | "supremum", Kind.GAMBLE) | ("size", Kind.LIST | Kind.SET):
                return StatedTerm(Kind.NUMBER, term.operator, operands)
            case ("size", Kind.GAMBLE) if self._is_listed:
                return StatedTerm(Kind.NUMBER, "count_outcomes", operands)
            case ("=", Kind.LABEL, Kind.LABEL) | ("=", Kind.MEASURE, Kind.MEASURE):
                return StatedTerm(Kind.TRUTH, "equal", operands)
            case ("same_members", found, Kind.SET) if found in collections:
                return StatedTerm(Kind.TRUTH, "equal", operands)
            case ("()", Kind.GAMBLE, outcome) if outcome in _OUTCOMES and self._is_listed:
                return StatedTerm(Kind.NUMBER, "at", operands)
            case ("in", outcome, Kind.GAMBLE) if outcome in _OUTCOMES and self._is_listed:
                return StatedTerm(Kind.TRUTH, "=", [StatedTerm(Kind.NUMBER, "at", operands[::-1]), number(1)])
            case ("[]", Kind.LIST, Kind.NUMBER):
                return self._item(term, operands)
            case ("<measure>", Kind.MEASURE):
                return operands[0]
            case ("<measure>", Kind.LIST | Kind.TABLE) if self._is_on_the_outcomes(term):
                masses = operands[0] if operands[0].kind is Kind.LIST else self._gamble(operands[0])
                return masses and StatedTerm(Kind.MEASURE, "measure", [masses])
            case ("()", Kind.MEASURE, _) if self._is_gamble(term.parts[1]):
                gamble = self._gamble(operands[1])
                return gamble and StatedTerm(Kind.NUMBER, "expectation", [operands[0], gamble])
            case ("atom_size", Kind.LIST | Kind.TABLE):
                return _multinomial(operands[0].unnamed)
            case ("count_vector", *_):
                return self._count_vector(operands)
            case ("given", Kind.MODEL, _) if self._is_listed and (event := self._gamble(operands[1])):
                return StatedTerm(Kind.MODEL, "given", [operands[0], event])
        return None

    def _count_vector(self, operands: list[StatedTerm]) -> StatedTerm | None:
        values = self._by_value(list((self._world.groups or self._world.variables)[0].space))
        if [each.kind for each in operands] == [Kind.LIST]:
            operands = list(operands[0].unnamed.operands) if operands[0].unnamed.operator == "list" else []
        if values is None or not operands or not {each.kind for each in operands} <= {Kind.LABEL, Kind.NUMBER}:
            return None
        return StatedTerm(Kind.LIST, "occurrences", [values, StatedTerm(Kind.LIST, "list", operands)])

    def _is_wide(self, term: Term) -> bool:
        return self._is_decomposed and not _has_few_sequences(self._value(term))

    def _extreme(self, term: Apply) -> StatedTerm | None:
        """The extremes of a gamble on many variables are its previsions in the vacuous model."""
        vacuous, gamble = self._world.model([], None), self._world.gamble(self._value(term.parts[0]))
        assert isinstance(vacuous, Model)
        self._models[id(vacuous.statement)] = StatedTerm(Kind.MODEL, "decomposed_extension")
        try:
            value = vacuous.upper(gamble) if term.operator == "supremum" else vacuous.lower(gamble)
        except LimitError:
            return None
        asked = self.asked(value, self._arguments(term.parts))
        return StatedTerm(Kind.TRUTH, "=", [asked, number(1)]) if term.operator == "everywhere" else asked

    def _is_gamble(self, term: Term) -> bool:
        return term.sort in (Sort.GAMBLE, Sort.EVENT, Sort.LIST, Sort.SET, Sort.TABLE, Sort.LABEL)

    def _is_on_the_outcomes(self, term: Term) -> bool:
        value = self._value(term)
        return isinstance(value, Measure) and self._table(value) is not None

    def _item(self, term: Apply, operands: list[StatedTerm]) -> StatedTerm | None:
        """The checker holds a measure or a gamble in an answer as the list of its numbers."""
        found = self._by_value(_plain(self._value(term)))
        if found is None or found.kind is Kind.SET:
            return None
        if found.kind in (Kind.GAMBLE, Kind.MEASURE):
            reading = "measure" if found.kind is Kind.MEASURE else "gamble"
            return StatedTerm(found.kind, reading, [StatedTerm(Kind.LIST, "item", operands)])
        return StatedTerm(found.kind, "item", operands)

    # Models

    def _assumed(self, term: Apply, operands: list[StatedTerm]) -> StatedTerm | None:
        operator, kinds = term.operator, {operand.kind for operand in operands}
        if operator in ("p", "lower", "upper") and kinds == {Kind.GAMBLE}:
            node = StatedTerm(Kind.PREVISION, "P" if operator == "p" else operator, operands)
            self._previsions[id(node)] = term
            return node
        if operator == "desirable" and kinds == {Kind.GAMBLE}:
            return StatedTerm(Kind.ASSUMPTION, operator, operands)
        if operator in ("+", "-", "*", "/", "neg") and kinds <= {Kind.PREVISION, Kind.NUMBER}:
            return StatedTerm(Kind.PREVISION, operator, operands)
        if operator in ("=", "<=", ">=") and kinds <= {Kind.PREVISION, Kind.NUMBER}:
            return StatedTerm(Kind.ASSUMPTION, operator, operands)
        if operator in ("and", "list", "each", "tuple") and kinds == {Kind.ASSUMPTION}:
            return StatedTerm(Kind.ASSUMPTION, "and", operands)
        if operator == "natural_extension" and kinds <= {Kind.ASSUMPTION}:
            if self._outcomes.runs and isinstance(self._value(term), Model):
                return StatedTerm(Kind.MODEL, "exchangeable_extension", operands)
            if self._is_decomposed and isinstance(self._value(term), Model):
                return StatedTerm(Kind.MODEL, "decomposed_extension", operands)
            is_plain = type(self._value(term)) is Model and self._is_listed
            return StatedTerm(Kind.MODEL, operator, operands) if is_plain else None
        return self._tight(term, operands[0]) if operator == "tight" else None

    def _tight(self, term: Apply, node: StatedTerm) -> StatedTerm:
        """The model, provided that each bound that is written ``lower(f) = c`` is its lower prevision of ``f``."""
        model, parts = self._value(term), _assumptions_in(node)
        assert isinstance(model, Model)
        equations = [part for part in parts if part.kind is Kind.ASSUMPTION and part.operator == "="]
        named = StatedTerm(Kind.MODEL, "name", [node], {"name": "assessed"}, ["is"])
        self._note_model(term, named)
        return StatedTerm(Kind.MODEL, "provided", [named, *filter(None, (self._attained(model, x) for x in equations))])

    def _attained(self, model: Model, equation: StatedTerm) -> StatedTerm | None:
        """The equation with the model's answer in the place of its ``lower`` or ``upper``, if it has one."""
        answered: dict[int, StatedTerm] = {}
        for node in _assumptions_in(equation):
            if node.kind is Kind.PREVISION and node.operator in ("lower", "upper"):
                ask: Callable[..., Answer] = model.lower if node.operator == "lower" else model.upper
                parts = self._previsions[id(node)].parts
                answered[id(node)] = self.asked(ask(*map(self._value, parts)), self._arguments(parts))
            elif any(id(operand) in answered for operand in node.operands):
                answered[id(node)] = replace(node, operands=[answered.get(id(x), x) for x in node.operands])
        return answered.get(id(equation))

    def _shared(self, term: Term) -> StatedTerm | None:
        bare, models = term.bare, self._outcomes.models
        if id(bare) not in models:
            inner = Translation(self._world, self._values, shares_models=False)
            node = inner.node(bare)
            models[id(bare)] = bare, None if node is None else WrittenTerm(node, inner.questions).block
        if (block := models[id(bare)][1]) is None:
            return None
        name = term.name if isinstance(term, Named) else "model"
        return StatedTerm(Kind.MODEL, "shared", fields={"name": name, "shared": block})

    def _note_model(self, term: Term, node: StatedTerm) -> None:
        if isinstance(model := self._value(term), Model):
            self._models[id(model.statement)] = node


def _assumptions_in(top: StatedTerm) -> Iterable[StatedTerm]:
    """The node, after its parts that are assumptions or previsions."""
    kinds, found = (Kind.PREVISION, Kind.ASSUMPTION), dict[int, StatedTerm]()
    parts_first([top], lambda node: [x for x in node.operands if x.kind in kinds], lambda node: node, found)
    return found.values()


def _multinomial(listed: StatedTerm) -> StatedTerm | None:
    """The ways to choose the places of each count in turn, among those of it and of the earlier ones."""
    if listed.operator not in ("list", "table"):
        return None
    counts = listed.operands[1::2] if listed.operator == "table" else listed.operands
    totals = accumulate(counts, lambda *summands: StatedTerm(Kind.NUMBER, "+", summands))
    return StatedTerm(Kind.NUMBER, "*", [StatedTerm(Kind.NUMBER, "binomial", pair) for pair in zip(totals, counts)])


def _has_few_sequences(gamble: object) -> bool:
    return isinstance(gamble, VariableGamble) and prod(x.space.size for x in gamble.variables) <= MAX_SEQUENCES


def _only_asks(node: StatedTerm) -> bool:
    """Whether a term is a question, or a list of them."""
    items = node.operands if node.operator == "list" else [node]
    return bool(items) and all(item.operator == "ask" for item in items)


def _plain(value: object) -> object:
    """A value without the certificate that it may carry."""
    if not isinstance(value, Answer):
        return value
    if is_settled(value):
        return holds(value)
    if is_rational(value):
        return value + 0
    return list(value) if isinstance(value, tuple) else None


def _outcome(position: int) -> StatedTerm:
    return StatedTerm(Kind.GAMBLE, "outcome", fields={"outcome": position})


def _named(name: str, node: StatedTerm | None) -> StatedTerm | None:
    if node is None or node.kind not in _NAMED:
        return node
    return StatedTerm(node.kind, "name", [node], {"name": name}, ["is"])
