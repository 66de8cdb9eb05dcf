"""Words of the claim language, declared as Python functions whose annotations are their signatures.

A parameter's annotation says how its argument is read:

=============================================  =================================================================
``Fraction``, ``int``, ``str``, ``Span``       A rational, a whole number, text, a range
``Gamble``, ``Event``, ``Measure``             One in any spelling, such as a list or a set of outcomes
``list[T]``                                    The items of a list, a set or a range, each read as ``T``
``Annotated[T, reader]``                       ``reader(file, value)``, for a topic's own spellings
any other class, or a union                    A value of that class
``object``                                     The value as it is
``Term``, ``Node``                             The term or the syntax, which is not evaluated
=============================================  =================================================================

Leading parameters called ``file``, ``world``, ``word`` or ``term`` are no arguments. They get the ``File``, its
``World``, the word itself, and the term whose value is asked for. The return annotation gives the sort of that term.

A word that returns a ``Term`` is a macro, which runs while the line is resolved. Its leading parameters may be
``scope``, ``word`` and ``text``, the source of the call.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, TypeAlias, TypeVar, Union, get_args, get_origin, get_type_hints

from exact.core.answers import Bounds
from exact.core.arithmetic import is_rational
from exact.core.gambles import Event, Gamble
from exact.core.measures import Measure
from exact.core.parameters.formulas import Formula
from exact.core.terms import Sort, Term
from exact.errors import InputError
from exact.language.errors import WrongCount
from exact.language.values import Run, Span, describe, describe_class, sort_of_class
from exact.language.words import BASIC, TOPICS
from exact.models.desirability.assumptions import AssumedBounds, PrevisionSum
from exact.numbers.intervals import Interval
from exact.numbers.rationals import rational
from exact.numbers.rings import stand_in

if TYPE_CHECKING:
    from exact.language.file import File
    from exact.language.lines import Line
    from exact.language.scope import Scope

    Reader: TypeAlias = Callable[[File, object], object]

Action = TypeVar("Action", bound=Callable[..., object])
Keyword = TypeVar("Keyword", bound="Callable[[Scope, Line], object]")

_SUPPLIED = ("scope", "text", "file", "world", "word", "term")
_STATIC = (Sort.NUMBER, Sort.TRUTH, Sort.GAMBLE, Sort.EVENT)  # the sorts whose values never decide what a word means


def number(value: object) -> Fraction:
    if not is_rational(value) and not isinstance(value, Bounds):
        raise InputError(f"a number is needed here, not {describe(value)}")
    return rational(value)


def whole(value: object) -> int:
    if isinstance(value, Formula):
        raise InputError("a whole number is needed here, not a formula, since it fixes the shape of the problem")
    if not is_rational(value) or value.denominator != 1:
        raise InputError(f"a whole number is needed here, not {describe(value)}")
    return int(value.numerator)


def items(file: File, value: object) -> list[object]:
    """The members of a list, a set, a range, a run of variables or a listing."""
    if isinstance(value, dict):  # it is one gamble or measure, and its keys are not what is meant
        raise InputError("a list or a set is needed here, not a table. For a list of one table, write [{..}]")
    if isinstance(value, Run):
        return [value.variable(place) for place in range(1, file.repeated(value.size) + 1)]
    if isinstance(value, Span):
        file.repeated(value.size)
    elif not isinstance(value, list | tuple | frozenset):
        raise InputError(f"a list, a set or a range is needed here, not {describe(value)}")
    return list(value)


def scalar(file: File, value: object) -> Fraction:
    """A number, which may be a formula in the parameters."""
    return stand_in(value) if isinstance(value, Formula) else number(value)


def _ends(file: File, value: object) -> tuple[Fraction, Fraction]:
    if isinstance(value, Interval) and value.low_closed and value.high_closed:
        value = [value.low, value.high]
    if type(value) is not list or len(value) != 2:
        raise InputError(f"this word is about closed intervals, so write [a, b], not {describe(value)}")
    low, high = (scalar(file, end) for end in value)
    if is_rational(low) and is_rational(high) and low > high:
        raise InputError("the ends of this interval are in the wrong order")
    return low, high


Scalar = Annotated[Fraction, scalar]
Ends = Annotated[tuple[Fraction, Fraction], _ends]  # of a closed interval

_READERS: dict[object, Reader] = {
    Fraction: lambda file, value: number(value),
    int: lambda file, value: whole(value),
    Gamble: lambda file, value: file.world.gamble(value),
    Event: lambda file, value: file.world.event(value),
    Measure: lambda file, value: file.world.measure(value),
}
_NEEDED = {str: "text in double quotes", Span: "a range such as 1..9"}


def _options(annotation: object) -> list[object]:
    """The members of a union, but for None."""
    is_union = get_origin(annotation) in (Union, UnionType)
    return [each for each in get_args(annotation) if each is not NoneType] if is_union else [annotation]


def _classes(annotation: object) -> tuple[type, ...]:
    found: list[type] = []
    for option in _options(annotation):
        origin: object = get_origin(option) or option
        found += [origin] if origin is not Annotated and isinstance(origin, type) else _classes(get_args(option)[0])
    return tuple(found)


def _reader(annotation: object) -> Reader:
    [first, *others] = _options(annotation)
    if not others and get_origin(first) is Annotated:
        own: Reader = get_args(first)[1]
        return own
    if not others and get_origin(first) is list:
        read = _reader(get_args(first)[0])
        return lambda file, value: [read(file, item) for item in items(file, value)]
    if not others and first in _READERS:
        return _READERS[first]
    classes = _classes(annotation)

    def checked(file: File, value: object) -> object:
        if not isinstance(value, classes):
            needed = " or ".join(dict.fromkeys(_NEEDED.get(kind) or describe_class(kind) for kind in classes))
            raise InputError(f"{needed} is needed here, not {describe(value)}")
        return value

    return checked


@dataclass(frozen=True)
class Parameter:
    """A parameter of a word, by the ``name`` that a claim file gives it."""

    name: str
    declared: inspect.Parameter
    classes: tuple[type, ...]
    read: Reader


class Word:
    """A Python function that a claim file can call.

    A word that is ``as_stated`` asks about assumptions themselves, so a bound that is not tight does not void it.
    One that is ``assumable`` makes a model, and stands for its assessments on an ``assume`` line.
    One that is ``unbounded`` makes a gamble whose prevision may be infinite.
    """

    def __init__(
        self,
        action: Callable[..., object],
        *,
        as_stated: bool = False,
        assumable: bool = False,
        unbounded: bool = False,
    ) -> None:
        self.action, self.as_stated, self.assumable, self.unbounded = action, as_stated, assumable, unbounded
        self._fitted: dict[tuple[int, tuple[str, ...]], list[Parameter]] = {}

    @cached_property
    def _annotations(self) -> dict[str, object]:
        return get_type_hints(self.action, include_extras=True)

    @cached_property
    def supplied(self) -> list[str]:
        return [name for name in inspect.signature(self.action).parameters if name in _SUPPLIED]

    @cached_property
    def parameters(self) -> list[Parameter]:
        declared = (each for each in inspect.signature(self.action).parameters.values() if each.name not in _SUPPLIED)
        typed = ((each, self._annotations[each.name]) for each in declared)
        return [Parameter(each.name.rstrip("_"), each, _classes(kind), _reader(kind)) for each, kind in typed]

    @cached_property
    def is_macro(self) -> bool:
        return self._annotations["return"] is Term

    @cached_property
    def sort(self) -> Sort | None:
        """The sort of its result, unless the result itself is needed to say what may be done with it."""
        options = _options(self._annotations["return"])
        kinds = [get_origin(option) or option for option in options]
        sorts = {sort_of_class(kind) if isinstance(kind, type) else None for kind in kinds}
        return sorts.pop() if len(sorts) == 1 and sorts <= set(_STATIC) else None

    @cached_property
    def is_assessment(self) -> bool:
        """Whether it makes a part of an assumption, which can be carried over to other outcomes."""
        return self._annotations["return"] in (AssumedBounds, PrevisionSum)

    def fitted(self, name: str, count: int, keys: Sequence[str]) -> list[Parameter]:
        """The parameter of each of ``count`` plain arguments, and then of each named one."""
        shape = count, tuple(keys)
        if shape not in self._fitted:
            by_name = {each.name: each for each in self.parameters}
            named = {by_name[key].declared.name if key in by_name else f"_{key}": key for key in keys}
            try:
                inspect.Signature([each.declared for each in self.parameters]).bind(*range(count), **named)
            except TypeError:
                shown = name.strip("<>")
                raise WrongCount(f"the arguments of '{shown}' do not fit. It is written {self.usage(shown)}") from None
            plain = [each for each in self.parameters if each.declared.kind is not each.declared.KEYWORD_ONLY]
            self._fitted[shape] = [plain[min(k, len(plain) - 1)] for k in range(count)] + [by_name[key] for key in keys]
        return self._fitted[shape]

    def usage(self, name: str) -> str:
        is_method = any(word is self for word in vocabulary.methods.get(name, {}).values())
        entries: list[str] = []
        for each in self.parameters[is_method:]:
            if each.name == "given" and entries:
                entries[-1] += " | B"
            elif each.declared.kind is each.declared.KEYWORD_ONLY:
                entries.append(f"{each.name}: ..")
            else:
                entries.append(each.name + (", .." if each.declared.kind is each.declared.VAR_POSITIONAL else ""))
        return f"{name}({', '.join(entries)})" if entries else f"{name}, with no arguments"

    def call(self, supplies: Mapping[str, object], values: Sequence[object], keys: Sequence[str]) -> object:
        """The result for arguments that are already read. The named ones come last."""
        count = len(values) - len(keys)
        parameters = self._fitted[count, tuple(keys)]
        named = {parameter.declared.name: value for parameter, value in zip(parameters[count:], values[count:])}
        return self.action(*[supplies[name] for name in self.supplied], *values[:count], **named)


@dataclass(frozen=True)
class StatementKind:
    """What a keyword does, and the shape of its line."""

    action: Callable[[Scope, Line], object]
    bindings: bool = False
    block: str = ""
    reports: bool = False
    sets_outcomes: bool = False


class Vocabulary:
    """All words. A topic is loaded when one of its words is first missed.

    No two entries compete: a function has one meaning, and a method one for each class. So what a word means does
    not depend on which topics are loaded.
    """

    def __init__(self) -> None:
        self.functions: dict[str, Word] = {}
        self.methods: dict[str, dict[type, Word]] = {}
        self.operators: dict[str, dict[type, Word]] = {}
        self.statements: dict[str, StatementKind] = {}

    def function(self, names: str, *, assumable: bool = False, unbounded: bool = False) -> Callable[[Action], Action]:
        """``name(a, b | B, key: c)`` calls ``action(a, b, given=B, key=c)``. A bare ``name`` is ``name()``."""

        def add(action: Action) -> Action:
            for name in names.split():
                assert name not in self.functions, name
                self.functions[name] = Word(action, assumable=assumable, unbounded=unbounded)
            return action

        return add

    def method(self, names: str, *classes: type, as_stated: bool = False) -> Callable[[Action], Action]:
        """``x.name(a)`` and ``x.name`` call ``action(x, a)``, if ``x`` is of one of the classes.

        The names ``()`` and ``[]`` serve ``x(a)`` and ``x[a]``. A method of the file's model is also a bare word.
        """
        return self._adding(self.methods, names, classes, as_stated)

    def operator(self, signs: str, *classes: type) -> Callable[[Action], Action]:
        """``a sign b`` calls ``action(a, b)``, if an operand is of one of the classes: for ``in``, the second.

        A sign is an operator of terms, or a new infix word such as ``then``. ``a != b`` comes as ``not (a = b)``,
        unless the class has its own ``!=``.
        """
        return self._adding(self.operators, signs, classes, as_stated=False)

    @staticmethod
    def _adding(
        table: dict[str, dict[type, Word]], names: str, classes: Sequence[type], as_stated: bool
    ) -> Callable[[Action], Action]:
        def add(action: Action) -> Action:
            word = Word(action, as_stated=as_stated)
            for name in names.split():
                assert table.setdefault(name, {}).keys().isdisjoint(classes), name
                table[name] |= dict.fromkeys(classes, word)
            return action

        return add

    def statement(
        self, keywords: str, *, bindings: bool = False, block: str = "", reports: bool = False, outcomes: bool = False
    ) -> Callable[[Keyword], Keyword]:
        """A line that starts with the keyword calls ``action(scope, line)``.

        With ``bindings``, its entries are ``NAME = VALUE``. ``block="rows"`` allows a colon and indented rows of
        entries. A statement that ``reports`` declares nothing, and returns a text or a ``Plot`` to show.
        One that sets the ``outcomes`` is needed by all later lines.
        """

        def add(action: Keyword) -> Keyword:
            self.statements |= dict.fromkeys(
                keywords.split(), StatementKind(action, bindings, block, reports, outcomes)
            )
            return action

        return add

    def definition(self, keyword: str) -> Callable[[Action], Action]:
        """``keyword NAME = VALUE`` declares the name as ``action(value)``."""

        def add(action: Action) -> Action:
            self.statement(keyword, bindings=True)(lambda scope, line: scope.define_all(line, f"<{keyword}>"))
            return self.function(f"<{keyword}>")(action)

        return add

    @cached_property
    def _topics(self) -> dict[str, list[str]]:
        """The topics that have each word. Asking for it loads the basic words."""
        for module in BASIC:
            import_module(f"exact.language.words.{module}")
        found: dict[str, list[str]] = {}
        for module, names in TOPICS.items():
            for name in names.split():
                found.setdefault(name, []).append(module)
        return found

    def _load_until(self, name: str, is_found: Callable[[], object]) -> None:
        for module in self._topics.get(name, ()):
            if is_found():
                return
            import_module(f"exact.language.words.{module}")

    def find_function(self, name: str) -> Word | None:
        self._load_until(name, lambda: name in self.functions)
        return self.functions.get(name)

    def function_named(self, name: str) -> Word:
        """A function that is known to exist."""
        self.find_function(name)
        return self.functions[name]

    def find_method(self, name: str, receiver: object) -> Word | None:
        self._load_until(name, lambda: _for_class(self.methods, name, receiver))
        return _for_class(self.methods, name, receiver)

    def find_loaded_method(self, name: str, receiver: object) -> Word | None:
        return _for_class(self.methods, name, receiver)

    def find_operator(self, sign: str, operands: Sequence[object]) -> Word | None:
        if by_class := self.operators.get(sign):
            for operand in operands[-1:] if sign == "in" else operands:
                if not by_class.keys().isdisjoint(type(operand).__mro__):
                    return _for_class(self.operators, sign, operand)
        return None

    def find_statement(self, keyword: str) -> StatementKind | None:
        self._load_until(keyword, lambda: keyword in self.statements)
        return self.statements.get(keyword)

    def load_operator(self, sign: str) -> None:
        self._load_until(sign, lambda: sign in self.operators)

    def is_word(self, name: str) -> bool:
        return name in self._topics or name in self.functions or name in self.methods

    def load_all(self) -> None:
        """Load every topic, for a message that suggests a word."""
        for module in (*BASIC, *TOPICS):
            import_module(f"exact.language.words.{module}")


def _for_class(table: Mapping[str, Mapping[type, Word]], name: str, value: object) -> Word | None:
    if by_class := table.get(name):
        for kind in type(value).__mro__:
            if kind in by_class:
                return by_class[kind]
    return None


vocabulary = Vocabulary()
