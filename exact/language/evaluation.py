"""From a term to its value. Each term is evaluated once, when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar, cast

from exact.core.answers import Answer
from exact.core.arithmetic import OPERATORS, are_rational, calculate
from exact.core.gambles import Gamble, stored_values
from exact.core.parameters.formulas import Formula
from exact.core.parameters.questions import call_it
from exact.core.parameters.whole import SizedGamble
from exact.core.printing import spelled
from exact.core.progress import track
from exact.core.terms import Apply, Binder, Constant, Named, Role, Sort, Symbol, Term, walk
from exact.errors import InconsistentError, LimitError, NotApplicableError, ParameterError, UndecidedError
from exact.language.errors import ClaimFileError, FailedAssumptions, TooLong, Unbound
from exact.language.operations import MIRRORED, OPERATIONS, PYTHON
from exact.language.signatures import Word, vocabulary
from exact.language.values import holds, is_settled
from exact.limits import require_gamble_entries

if TYPE_CHECKING:
    from exact.language.file import File

Found = TypeVar("Found")

FAILURES = (InconsistentError, FailedAssumptions, UndecidedError)  # these end a claim, and leave the file well-formed

_OF_THE_FILE = ("natural_extension", "tight")  # found once for all lines
_METHOD = re.compile(r"^'\w+'(?= does not apply)")  # a model names the Python method, where a file has its own word
_FEW_PARTS, _SAMPLED_PARTS = 20, 3
_POINTWISE = (Sort.GAMBLE, Sort.EVENT)
_PLAIN_NUMBERS = {int, Fraction}


@dataclass(slots=True)
class Source:
    """How a ``term`` was written, for reports. None of this bears on its value."""

    term: Term
    text: str
    turns: Sequence[str] = ()  # where each part stands, if they are the turns of a loop or the links of a chain
    rounding: tuple[Fraction, str] | None = None  # a remark, if the sides differ by no more than this
    sides: tuple[Term, Term] | None = None  # what it says are equal, if they could be compared outcome by outcome


@dataclass(slots=True)
class Trail:
    """What one line has met: answers with their source, what they are ``about``, and notes.

    The ``premises`` are true statements that ask a question, and on which the shape of the line's term rests:
    that an instance passes a filter, or that a range has some end.
    """

    answers: list[tuple[str, Answer]] = field(default_factory=list)
    premises: list[Term] = field(default_factory=list)
    about: dict[str, None] = field(default_factory=dict)
    notes: list[str | Callable[[], str]] = field(default_factory=list)
    asks_bare: bool = False  # whether a bare word such as ``lower`` was put to the file's model
    needs_outcomes: bool = False  # whether a value rests on some outcome being possible, as ``not A <= B`` does

    def include(self, other: Trail) -> None:
        self.asks_bare |= other.asks_bare
        self.needs_outcomes |= other.needs_outcomes
        self.answers += other.answers
        self.premises += other.premises
        self.about |= other.about
        self.notes += other.notes

    def distinct(self) -> Trail:
        """The same, with each answer, premise and note once."""
        answers = {id(answer): (text, answer) for text, answer in reversed(self.answers)}
        premises = list({id(premise): premise for premise in self.premises}.values())
        notes = list(dict.fromkeys(self.notes))
        return Trail(list(answers.values())[::-1], premises, self.about, notes, self.asks_bare, self.needs_outcomes)


class Evaluator:
    """The values of terms, on top of those that an ``outer`` evaluator has found."""

    def __init__(self, file: File, outer: Evaluator | None = None) -> None:
        self._file = file
        self._known: dict[int, tuple[Term, object]] = {}  # holds each term too, so that its id stays its own
        self._tables: dict[int, tuple[Term, object]] = {}  # gambles with no name, which may be forgotten
        self._unasked: dict[int, Term] = {}  # known terms that rest on no answer
        self._answers: dict[tuple[int, Hashable], tuple[object, object]] = {}  # with what each was asked of
        self._shared: dict[int, tuple[Term, Trail]] = {}  # terms of several turns, with what their evaluation met
        self._sources: dict[int, Source] = {}
        self._outer: tuple[Evaluator, ...] = (outer, *outer._outer) if outer else ()  # the file's own comes last

    def _find(self, term: Term) -> tuple[Term, object] | None:
        if (key := id(term)) in self._known:
            return self._known[key]
        for each in self._outer:
            if key in each._known:
                return each._known[key]
        return self._tables.get(key)

    def is_known(self, term: Term) -> bool:
        """Whether the value has been found."""
        return isinstance(term, Constant) or self._find(term) is not None

    def asks(self, term: Term) -> bool:
        """Whether the value of a term, which is known, rests on the answer to a question."""
        if type(term) is Constant:
            return False
        parts = walk(term, skip=lambda part: part.sort is Sort.MODEL or id(part) in self._unasked)
        known = list(filter(None, map(self._find, parts)))
        if any(isinstance(value, Answer) for _, value in known):
            return True
        self._unasked |= {id(part): part for part, _ in known}
        return False

    def remember(self, term: Term, value: object) -> None:
        """Set the value of a bound symbol, or of a term whose value is at hand."""
        self._known[id(term)] = term, value

    def once(self, subject: object, question: Hashable, ask: Callable[[], Found]) -> Found:
        """The answer to a question about a subject, which is not asked again while there is room to keep it."""
        if (found := self._answers.get(key := (id(subject), question))) is None:
            if len(self._answers) > self._file.world.room:
                self._answers.clear()
            found = self._answers[key] = subject, ask()
        return cast("Found", found[1])

    def share(self, term: Term) -> Term:
        """Note that a term may stand in several turns of a loop, of which only the first evaluates it."""
        if type(term) is Apply:
            self._shared.setdefault(id(term), (term, Trail()))
        return term

    def forget(self) -> None:
        self._shared.clear()
        self._known.clear()
        self._unasked.clear()
        self.forget_tables()

    def forget_tables(self) -> None:
        self._tables.clear()
        self._answers.clear()

    def quote(self, source: Source) -> Term:
        self._sources[id(source.term)] = source
        return source.term

    def source(self, term: Term) -> Source:
        for each in (self, *self._outer):
            if found := each._sources.get(id(term)):
                return found
        return Source(term, "")

    def value(self, term: Term) -> object:
        """A number, a ``Gamble``, a model and so on. For a question, its ``Answer``."""
        if type(term) is Constant:
            return term.value
        if found := self._known.get(id(term)) or self._find(term):
            if isinstance(found[1], FAILURES):
                raise found[1].with_traceback(None)
            return found[1]
        if type(term) is Apply and term.operator in _OF_THE_FILE and self._outer:
            return self._outer[-1].value(term)
        try:
            if type(term) is not Apply:
                value = self._of_name(term)
            else:
                value = self._applied_once(term) if id(term) in self._shared else self._applied(term)
        except FAILURES as failure:
            self._known[id(term)] = term, failure
            raise
        if type(term) is Apply and term.sort in _POINTWISE and term.operator in OPERATIONS:
            if len(self._tables) > self._file.world.room:
                self._tables.clear()
            self._tables[id(term)] = term, value
        else:
            self._known[id(term)] = term, value
        return value

    def _of_name(self, term: Term) -> object:
        if isinstance(term, Named):
            return self.value(term.term)
        if isinstance(term, Binder):
            return self.value(term.body)  # whoever binds a symbol gives it a value that stands for all
        assert isinstance(term, Symbol)
        if term.role is Role.OUTCOME:
            return self._file.world.named(term.name)
        if term.role is Role.BOUND:
            raise Unbound(f"{term.name} has no single value here")
        value = self._file.symbols[term.name]
        return self._file.world.restricted(value) if isinstance(value, Gamble) and term.sort is Sort.EVENT else value

    def _applied_once(self, term: Apply) -> object:
        file = self._file
        outer, file.trail = file.trail, Trail(about=file.trail.about)
        try:
            return self._applied(term)
        finally:
            outer.include(file.trail)
            self._shared[id(term)][1].include(file.trail)
            file.trail = outer

    def _applied(self, term: Apply) -> object:
        if (operator := term.operator) == "all":
            return self._every_instance(term)
        if len(term.parts) > _FEW_PARTS and term.parts[0].sort in _POINTWISE:
            first = map(self.value, term.parts[:_SAMPLED_PARTS])
            require_gamble_entries(min(map(stored_values, first)) * len(term.parts))
        operands = [part.value if type(part) is Constant else self.value(part) for part in term.parts]
        if operator in OPERATORS and are_rational(operands):
            if operator != "^" or operands[1].denominator == 1:
                return calculate(operator, operands)
            return self._asked(vocabulary.function_named("<root>"), Apply("<root>", term.parts, term.sort), operands)
        if operator in MIRRORED and term.sort is Sort.TRUTH and _PLAIN_NUMBERS.issuperset(map(type, operands)):
            return PYTHON[operator](*operands)
        if self._file.world.could_be_listed:
            self._file.world.require_expressible(operator, operands)
        if self._file.whole and any(isinstance(each, SizedGamble) for each in operands):
            return self._file.whole.on_steps(self._file, term, operands)
        word = vocabulary.find_operator(operator, operands)
        if word is None and operands and operator in vocabulary.methods:
            word = vocabulary.find_loaded_method(operator, operands[0])
        try:
            if word is not None and not word.is_macro:
                value = self._asked(word, term, operands)
            elif operator in OPERATIONS:
                value = OPERATIONS[operator](self._file, term, operands)
            else:
                value = self._asked(vocabulary.functions[operator], term, operands)
        except ParameterError as error:
            raise UndecidedError(str(error)) from None
        if isinstance(value, Answer) or type(value) is tuple:
            self._record(term, value)
        elif isinstance(value, Formula) and operator not in OPERATIONS:
            call_it(value, lambda: spelled(term).removeprefix("model."))
        return value

    def _asked(self, word: Word, term: Apply, operands: Sequence[object]) -> object:
        file, keys = self._file, term.key_names
        parameters = word.fitted(term.operator, len(operands) - len(keys), keys)
        if term.sort not in _POINTWISE and term.operator not in OPERATIONS and not word.is_assessment:
            file.use_outcomes()
        supplies = {"file": file, "world": file.world, "word": term.operator, "term": term}
        try:
            return word.call(supplies, [each.read(file, value) for each, value in zip(parameters, operands)], keys)
        except NotApplicableError as error:
            raise NotApplicableError(_METHOD.sub(repr(term.operator.strip("<>")), str(error))) from None
        except LimitError as limit:
            if isinstance(limit, TooLong | ClaimFileError):
                raise
            file.world.prefer_list()
            raise UndecidedError(str(limit)) from None

    def _record(self, term: Apply, value: object) -> None:
        if term.operator not in OPERATIONS or term.operator in ("[]", "infimum", "supremum") or term.sort is Sort.TRUTH:
            for answer in value if type(value) is tuple else (value,):
                if isinstance(answer, Answer):
                    self._file.trail.answers.append((self.source(term).text, answer))

    def _every_instance(self, term: Apply) -> object:
        """The first instance that fails settles a loop, and is all that the report shows."""
        file, has_failed = self._file, False
        with file.fresh_trail() as met:
            for instance in track(term.parts, "Deciding each turn", len(term.parts)):
                file.trail = Trail(about=met.about)
                if has_failed := is_settled(value := self.value(instance)) and holds(value) is False:
                    met = Trail(about=met.about)
                    for part in walk(instance, skip=lambda part: part.sort is Sort.MODEL) if self._shared else ():
                        if id(part) in self._shared:  # an earlier turn may have evaluated it
                            met.include(self._shared[id(part)][1])
                    met.include(file.trail)
                    break
                met.include(file.trail)
        file.trail.include(met)
        if has_failed:
            return False
        return self._applied(Apply("and", term.parts, term.sort))
