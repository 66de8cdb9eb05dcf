"""Questions whose arguments hold parameters.

No question has a second implementation for them. It is put off as a leaf of a formula, and asked again in the
ordinary way at each point that the driver visits, where each formula stands for a rational function.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial, wraps
from itertools import chain, tee
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

from exact.core.answers import Answer, Bounds, Evidence, Value, Verdict
from exact.core.certificates import Certificate, Json
from exact.core.gambles import Gamble
from exact.core.labelled import by_name
from exact.core.measures import Measure
from exact.core.parameters.expressions import Leaf, needs_numbers
from exact.core.parameters.formulas import Formula, Statement, Symbolic, scalar, total
from exact.core.parameters.gambles import Entries
from exact.core.parameters.holders import formulas_in, varies, with_ranges
from exact.core.parameters.point_values import Chosen, Compound, Points, PointValue
from exact.core.parameters.ranges import ParametersLike
from exact.core.parameters.selections import Selection
from exact.core.terms import Apply, Constant, Sort, Term
from exact.errors import ExactError, ParameterError
from exact.numbers.rational_functions import Element, RationalFunction, current_point
from exact.numbers.rationals import rational, text
from exact.numbers.rings import stand_in

if TYPE_CHECKING:
    from exact.core.interface import AnyModel
    from exact.core.spaces import GambleLike


Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Deferred = TypeVar("Deferred", bound=Symbolic)


class Undecidable(Exception):
    """No method here settles the question at this point."""


class NotDecided(ExactError):
    """No formula is known for a part of the range."""


class Solution(NamedTuple):
    """The answer to a question around a point. The numbers in its certificate are formulas."""

    value: PointValue
    certificate: Certificate


class Question(Leaf):
    """What ``ask`` answers at a point. ``subject`` names it, and lists all else that the answer depends on."""

    is_named = False  # by the user

    def __init__(self, words: str, ask: Callable[[], Answer], subject: Iterable[object], inputs: Symbolic) -> None:
        self.text, self.ask, self.subject = words, ask, tuple(subject)
        self.names, self.earlier = inputs.names, tuple(inputs.leaves)

    @property
    def key(self) -> Hashable:
        return _identity(self.subject)

    @property
    def prevision(self) -> tuple[AnyModel, str, Gamble, Gamble | None, str] | None:
        """The model, the side, the gamble, the condition and the rule, if it asks for a lower or upper prevision."""
        if not isinstance(self.ask, partial) or self.ask.func.__name__ not in ("lower", "upper"):
            return None
        read = self.ask.keywords
        return self.ask.args[0], self.ask.func.__name__, read["gamble"], read["given"], read["rule"]

    def solve(self) -> Solution:
        """The answer at the current point."""
        answer = self.ask()
        if answer.evidence.is_unproved:
            raise Undecidable(answer.reason)
        if isinstance(answer, Bounds) and answer.lower != answer.upper:
            raise Undecidable("its value is known only between bounds")
        certificate = answer.certificate
        if isinstance(answer, Bounds):
            return Solution(rational(answer.lower), certificate)
        if isinstance(answer, Verdict):
            return Solution(bool(answer), certificate)
        if isinstance(answer, RationalFunction):
            return Solution(RationalFunction(answer.top, answer.bottom), certificate)
        if isinstance(answer, Fraction):
            return Solution(Fraction(answer), certificate)
        if isinstance(points := answer.evidence.witnesses.get("points"), Points | Compound):
            return Solution(points, certificate)
        labels = tuple(option["name"] for option in certificate.problem["options"])
        return Solution(Chosen(labels, tuple(name in certificate.answer for name in labels)), certificate)


def _identity(part: object) -> Hashable:
    """What is equal for two arguments only if they mean the same. A model is known by being the same object."""
    if part is None or type(part) is str:
        return part
    if isinstance(part, tuple | list | dict):
        return tuple(map(_identity, chain(*part.items()) if isinstance(part, dict) else part))
    if isinstance(part, Symbolic):
        return part.term, part.parameters
    if isinstance(part, Entries):
        return type(part).__name__, part, part.formulas.parameters
    return (type(part).__name__, part) if isinstance(part, (Gamble, Measure, int, Fraction)) else id(part)


_WRAPPERS: dict[Sort, type[Symbolic]] = {Sort.NUMBER: Formula, Sort.TRUTH: Statement, Sort.SET: Selection}
_SORTS = {kind: sort for sort, kind in _WRAPPERS.items()} | {Symbolic: Sort.OBJECT}


def deferred(
    kind: type[Deferred],
    words: str,
    ask: Callable[[], Answer],
    subject: Iterable[object],
    parameters: ParametersLike | None = None,
) -> Deferred:
    """The formula, statement or selection that is the answer to a question."""
    parts = tuple(subject)
    inputs = with_ranges(formulas_in(*parts), parameters)
    return kind(Constant(Question(words, ask, parts, inputs), _SORTS[kind]), inputs.parameters)


def now_or_later(words: str, ask: Callable[[], Verdict], *subject: object) -> Verdict:
    """The verdict, or a statement if the subject holds parameters that have no values yet."""
    if current_point() or not varies(*subject):
        return ask()
    return cast(Verdict, deferred(Statement, words, ask, [words, *subject]))


def call_it(answer: Symbolic, words: Callable[[], str]) -> None:
    """If this is the answer to one question, let reports call that question by the first words that are given."""
    question = answer.term.value if isinstance(answer.term, Constant) else None
    if isinstance(question, Question) and not question.is_named:
        question.text, question.is_named = words(), True


def closed_form(problem: Json, value: Element, premises: Json | None = None) -> Value:
    """The answer to a question that the checker works out again, once any ``premises`` are proved."""
    return Value(stand_in(value), Evidence(lambda: Certificate(problem, text(value), premises or {}), ""))


def lifted(sort: Sort) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Let a question take parameters wherever it takes numbers. ``sort`` is that of its answer.

    Its first argument is what it is asked of. That must read the others in ``_argument(name, value)``, so that
    no list or function of the user's is read later. The question's code must suit any ordered field.
    """

    def decorate(question: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(question)
        def ask(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
            if needs_numbers.get() or current_point():  # it is a step of another question
                return question(*arguments, **options)
            for each in (*arguments, *options.values()):
                if hasattr(each, "__next__") and isinstance(each, Iterator):  # the first test is the quick one
                    return again(*map(_rereadable, arguments), **{key: _rereadable(x) for key, x in options.items()})
            token = needs_numbers.set(True)
            try:
                return question(*arguments, **options)
            except ParameterError as error:
                lack = error
            finally:
                needs_numbers.reset(token)
            return cast(Result, _put_off(sort, ask, arguments, options, lack))

        again: Callable[..., Result] = ask
        return ask

    return decorate


class _Rereadable:
    """The items of a generator, for a question that reads them again once it has met a parameter. It may be endless."""

    def __init__(self, items: Iterator[object]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[object]:
        self._items, copy = tee(self._items)
        return copy


def _rereadable(argument: object) -> object:
    return _Rereadable(argument) if isinstance(argument, Iterator) else argument


def _put_off(
    sort: Sort, ask: Callable[..., Any], arguments: Sequence[object], options: dict[str, object], lack: Exception
) -> Symbolic:
    names, defaults = _signature(ask)
    (_, subject), *others = (dict.fromkeys(names) | defaults | dict(zip(names, arguments)) | options).items()
    if not hasattr(subject, "_argument"):
        raise lack
    read = {name: None if value is None else subject._argument(name, value) for name, value in others}
    parts = [ask, subject, read]
    if (found := _in_use.get(key := _identity(parts))) is None:
        if not varies(subject, read):
            raise lack
        words = _words(ask.__name__, read)
        found = _in_use[key] = deferred(_WRAPPERS[sort], words, partial(ask, subject, **read), parts)
    if isinstance(found, Selection):
        found.options = tuple(read["options"] or ())
    return found


@cache
def _signature(question: Callable[..., object]) -> tuple[list[str], dict[str, object]]:
    """The names of its arguments, and the defaults of some."""
    from inspect import signature

    arguments = signature(question).parameters
    return list(arguments), {name: each.default for name, each in arguments.items() if each.default is not each.empty}


# A question that is asked again gives the same formula. That keeps alive each object whose id is in its key.
_in_use: WeakValueDictionary[Hashable, Symbolic] = WeakValueDictionary()


def _words(question: str, read: Mapping[str, object]) -> str:
    """A question as a claim file asks it."""
    word = "regular_" * (read.get("rule") == "regular") + question.lstrip("_").removeprefix("is_")
    if "other" in read:
        return f"the first {word} the second"
    about = [str(read[name]) for name in ("gamble", "measure", "event", "n", "given") if read.get(name) is not None]
    return f"{word}({' | '.join(about)})" if about else word


def read_argument(name: str, value: Any, gamble: Callable[[GambleLike], Gamble]) -> object:
    """The arguments that have the same name and meaning in every question, given the way to read a gamble.

    The type of the value is the one that the question declares for that name.
    """
    if name == "gamble":
        return gamble(value)
    if name == "options":
        value = by_name(value)
        return {key: gamble(each) for key, each in (value.items() if isinstance(value, Mapping) else enumerate(value))}
    return scalar(value) if name == "optimism" else value


def _operands(term: Term) -> Sequence[Term]:
    """What must have a value if the term has. Which of them is least or greatest would only cut up the range."""
    is_joined = term.sort is Sort.TUPLE or (isinstance(term, Apply) and term.operator in ("min", "max"))
    return term.parts if is_joined else [term]


def require_defined(held: Iterable[Symbolic], parameters: ParametersLike | None) -> None:
    """Raise, with the value at which it happens, if a formula divides by zero in the range."""
    parts = (Formula(part) for each in held for part in _operands(each.term))
    doubtful = total({part.term: part for part in parts if part.may_be_undefined and not part.leaves}.values())
    if doubtful.names and parameters is not None:
        with suppress(NotDecided):
            doubtful.solved(parameters)
