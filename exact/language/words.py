"""Tables from the words of the claim language to Python functions.

Each module that ``vocabulary`` lists fills one ``words = Words()``. The basic ones are always loaded, and all
others when a file uses a word or a type that the basic ones lack. Words are in lower case. Types are
named by the ``__name__`` of a class or of one of its bases, so a table need import nothing.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from exact.language.errors import WrongCount
from exact.language.vocabulary import BASIC, TOPICS

if TYPE_CHECKING:
    from exact.language.scope import Scope

Action: TypeAlias = Callable[..., Any]
Decorated = TypeVar("Decorated", bound=Action)

_SIGNATURE = re.compile(r"(\w+)(?:=(\w+))?(?:\((.*)\))?")


@dataclass(frozen=True)
class Word:
    """What a word does. ``takes`` is ``values``, ``traced`` values that remember their origin, or ``nodes``."""

    action: Action
    takes: str = "values"


@dataclass(frozen=True)
class Statement:
    """What a keyword does, and the shape of its line."""

    action: Action
    bindings: bool = False
    block: str = ""
    reports: bool = False


class Words:
    """One topic's words. Every action gets the ``Scope`` first.

    Where several actions fit, each may return ``NotImplemented`` to pass to the next.
    """

    def __init__(self) -> None:
        self.entries: dict[tuple[str, ...], list[Any]] = defaultdict(list)

    def _adding(self, keys: list[tuple[str, ...]], wrap: Callable[[Action], Any]) -> Callable[[Decorated], Decorated]:
        def add(action: Decorated) -> Decorated:
            for key in keys:
                self.entries[key].append(wrap(action))
            return action

        return add

    def function(self, names: str, *, takes: str = "values") -> Callable[[Decorated], Decorated]:
        """``name(a, b | B, key: c)`` calls ``action(scope, a, b, given=B, key=c)``. Bare ``name`` is ``name()``."""
        return self._adding([("function", name) for name in names.split()], lambda action: Word(action, takes))

    def method(self, types: str, names: str, *, takes: str = "values") -> Callable[[Decorated], Decorated]:
        """``x.name(a)`` and ``x.name`` call ``action(scope, x, a)``. The names ``()`` and ``[]`` serve x(a) and x[a].

        A method of the current model's type is also a bare word, as ``coherent`` is.
        """
        keys = [("method", name, kind) for name in names.split() for kind in types.split()]
        return self._adding([*keys], lambda action: Word(action, takes))

    def export(self, module: str, *signatures: str) -> None:
        """Functions of a module, such as ``"word=python_name(gamble, [measure], width: number)"``.

        Each argument is converted by the method of ``Scope`` that the signature names, or a list of them is.
        ``any`` converts nothing, and ``@model`` or ``@space`` passes the current one. Only listed keys are allowed.
        """
        for signature in signatures:
            word, name, kinds = _parsed(signature)

            def action(scope: Scope, *values: Any, _spec: Any = (word, name, kinds), **keys: Any) -> Any:
                return _converted_call(scope, getattr(import_module(module), _spec[1]), _spec, values, keys)

            self.function(word)(action)

    def expose(self, types: str, *signatures: str) -> None:
        """Methods and attributes of a type, written as for ``export``."""
        for signature in signatures:
            word, name, kinds = _parsed(signature)

            def action(scope: Scope, target: Any, *values: Any, _spec: Any = (word, name, kinds), **keys: Any) -> Any:
                if not hasattr(target, _spec[1]):
                    return NotImplemented
                found = getattr(target, _spec[1])
                is_method = callable(getattr(type(target), _spec[1], None))
                return _converted_call(scope, found if is_method else lambda: found, _spec, values, keys)

            self.method(types, word)(action)

    def operator(self, signs: str, types: str) -> Callable[[Decorated], Decorated]:
        """``action(scope, sign, *operands)`` serves these signs when any operand has one of the types.

        The signs are ``+ - * / ^ and or not neg = != < <= > >= in implies``, or new infix words such as ``then``.
        ``<abs> <floor> <ceil> <min> <max> <binomial>`` serve those functions, and arrive without their brackets.
        A comparison returns a ``Verdict``, a bool, None for undecided, or a value of its own.
        ``x ~ 0.33``, ``x in [a, b]`` and chains of comparisons arrive as single comparisons joined by ``and``.
        """
        return self._adding([("operator", sign, kind) for sign in signs.split() for kind in types.split()], Word)

    def statement(
        self, keywords: str, *, bindings: bool = False, block: str = "", reports: bool = False
    ) -> Callable[[Decorated], Decorated]:
        """A line that starts with the keyword calls ``action(scope, line)``.

        With ``bindings``, its entries are ``NAME = VALUE``. ``block="rows"`` allows a colon and indented rows of
        entries. A statement that ``reports`` declares nothing, runs once, and returns a text or a ``Plot`` to show.
        """
        keys = [("statement", keyword) for keyword in keywords.split()]
        return self._adding([*keys], lambda action: Statement(action, bindings, block, reports))

    def definition(self, keyword: str) -> Callable[[Decorated], Decorated]:
        """``keyword NAME = VALUE`` declares the name as ``action(scope, value)``."""

        def add(action: Decorated) -> Decorated:
            self.statement(keyword, bindings=True)(lambda scope, line: scope.define_all(line, action))
            return action

        return add

    def mode(self, name: str) -> Callable[[Decorated], Decorated]:
        """``action(scope, line)`` says whether the statement of ``claim always S`` or ``claim sometimes S`` is true."""
        return self._adding([("mode", name)], Word)

    def quantifier(self) -> Callable[[Decorated], Decorated]:
        """``action(scope, name, span, node)`` may decide ``node for name in span`` without walking through the span.

        It is asked for each side of an ``and`` and each link of a chain of comparisons on its own, if that has a dot.
        """
        return self._adding([("quantifier",)], Word)

    def truth(self, types: str) -> Callable[[Decorated], Decorated]:
        """``action(scope, value)`` gives the verdict on a value that stands where a statement is needed."""
        return self.method(types, "<truth>")

    def shown(self, types: str) -> Callable[[Decorated], Decorated]:
        """``action(scope, value)`` is the text that ``show`` prints."""
        return self.method(types, "<shown>")


def _parsed(signature: str) -> tuple[str, str, list[tuple[str, str]]]:
    match = _SIGNATURE.fullmatch(signature.replace(" ", ""))
    assert match, signature
    parts = (part.rpartition(":") for part in (match[3] or "").split(",") if part)
    return match[1], match[2] or match[1], [(key, kind) for key, _, kind in parts]


def _converted_call(scope: Scope, function: Action, spec: Any, values: tuple[Any, ...], keys: dict[str, Any]) -> Any:
    word, _, kinds = spec
    left, arguments, named = list(values), [], {key: kind for key, kind in kinds if key}
    for kind in (kind for key, kind in kinds if not key):
        if kind.startswith("@"):
            arguments.append(getattr(scope, kind[1:]))
        elif left:
            arguments.append(_convert(scope, kind, left.pop(0)))
    if left or not set(keys) <= set(named):
        usage = ", ".join(f"{key}: {kind}" if key else kind for key, kind in kinds if not kind.startswith("@"))
        raise WrongCount(f"'{word}' is written {word}({usage})" if usage else f"'{word}' takes no arguments")
    return checked_call(word, function, arguments, {key: _convert(scope, named[key], keys[key]) for key in keys})


def _convert(scope: Scope, kind: str, value: Any) -> Any:
    if kind.startswith("["):
        return [_convert(scope, kind[1:-1], item) for item in scope.items(value)]
    return value if kind == "any" else getattr(scope, kind)(value)


def checked_call(word: str, function: Action, arguments: list[Any], keys: dict[str, Any]) -> Any:
    """The result of the call, or an error in the user's terms if the arguments do not fit."""
    try:
        return function(*arguments, **keys)
    except TypeError:
        from inspect import signature

        try:
            signature(function).bind(*arguments, **keys)
        except TypeError as mismatch:
            raise WrongCount(f"the arguments of '{word}' do not fit: {mismatch}") from None
        raise


def _type_names(kind: type) -> list[str]:
    return [base.__name__ for base in kind.__mro__]


class _Vocabulary:
    """All tables together."""

    @cached_property
    def _basic(self) -> dict[tuple[str, ...], list[Any]]:
        return self._merged(BASIC)

    @cached_property
    def _topics(self) -> dict[tuple[str, ...], list[Any]]:
        return self._merged(TOPICS)

    @staticmethod
    def _merged(modules: tuple[str, ...]) -> dict[tuple[str, ...], list[Any]]:
        merged: dict[tuple[str, ...], list[Any]] = {}
        for module in modules:
            table = import_module(f"exact.language.vocabulary.{module}").words
            for key, found in table.entries.items():
                merged.setdefault(key, []).extend(found)
        return merged

    def find(self, *keys: tuple[str, ...]) -> Iterator[Any]:
        """What the keys stand for. Once the topics are loaded, they come first."""
        loaded = "_topics" in self.__dict__
        for key in keys:
            if loaded:
                yield from self._topics.get(key, ())
            yield from self._basic.get(key, ())
        if not loaded:
            for key in keys:
                yield from self._topics.get(key, ())

    def typed(self, table: str, name: str, *values: object) -> Iterator[Word]:
        """The methods or operators for the types of these values, the most specific first."""
        kinds = dict.fromkeys(kind for value in values for kind in _type_names(type(value)))
        return self.find(*((table, name, kind) for kind in kinds))

    def names(self, table: str, value: object = NotImplemented) -> set[str]:
        """The words of a table, or those for the type of a value."""
        keys = [key for key in (*self._basic, *self._topics) if key[0] == table]
        return {key[1] for key in keys if value is NotImplemented or key[2] in _type_names(type(value))}

    @cached_property
    def basic_methods(self) -> set[str]:
        return {key[1] for key in self._basic if key[0] == "method" and key[2] == "Model"}

    @cached_property
    def basic_words(self) -> set[str]:
        return self.basic_methods | {key[1] for key in self._basic if key[0] == "function"}

    @cached_property
    def methods(self) -> set[str]:
        return self.names("method")

    @cached_property
    def _operators(self) -> set[str]:
        return self.names("operator") - {"neg"}

    def has_statement(self, keyword: str) -> bool:
        return any(self.find(("statement", keyword)))

    def statement(self, keyword: str) -> Statement:
        found: Statement = next(self.find(("statement", keyword)))
        return found

    def keywords(self) -> set[str]:
        return self.names("statement")

    def is_infix(self, word: str) -> bool:
        return word == "given" or word in self._operators


vocabulary = _Vocabulary()
