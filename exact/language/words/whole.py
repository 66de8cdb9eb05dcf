"""Whole-number parameters as the end of a sum, an exponent, a step, or the length of a run of steps."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import NoReturn

from exact.core.gambles import Gamble
from exact.core.parameters import whole
from exact.core.parameters.formulas import Formula, formula
from exact.core.parameters.gambles import ParametricGamble
from exact.core.parameters.whole import SizedGamble, is_varying_count
from exact.core.terms import Apply, Constant, Named, Sort, Symbol, Term, number
from exact.core.variables import VariableGamble
from exact.errors import InputError, UndecidedError
from exact.language import rules
from exact.language.comparisons import is_run
from exact.language.file import File
from exact.language.operations import MIRRORED, in_python
from exact.language.resolution import Function
from exact.language.scope import Scope
from exact.language.signatures import Scalar
from exact.language.signatures import vocabulary as words
from exact.language.syntax import Node
from exact.language.values import DeclaredVariable, Run, Span, declare, describe, term_of
from exact.language.words.models import PREVISIONS
from exact.models.exchangeability.any_count import CountGamble
from exact.models.processes.any_step import GambleOverSteps, ShiftedGamble, StepGamble, aligned

declare(StepGamble, Sort.GAMBLE)
declare(CountGamble, Sort.GAMBLE)

_ON_GAMBLES = {
    *MIRRORED,
    *[
        "+",
        "-",
        "*",
        "/",
        "^",
        "neg",
        "abs",
        "min",
        "max",
        "floor",
        "ceil",
        "and",
        "or",
        "not",
        "gamble",
        "event",
        "()",
    ],
}


def _named(name: str) -> Term:
    return Named(name, Constant(whole.bound_name(name), Sort.NUMBER))


# Numbers


def over_range(scope: Scope, word: str, entries: Sequence[Node]) -> Term | None:
    """``word(item for k in first..last)``, if an end is a parameter. The word is sum, product, all or any."""
    if len(entries) != 1 or entries[0].kind != "for":
        return None
    body, loop, *later = entries[0].children
    if (
        loop.kind == "filter"
        or len(loop.words) != 1
        or [len(x.children) for x in loop.children if x.kind == "range"] != [2]
    ):
        return None
    [name], ends = loop.words, [scope.asking().term(end) for end in loop.children[0].children]
    if not any(is_varying_count(scope.value(end)) for end in ends):
        return None
    if scope.file.parameters and name in scope.file.parameters.symbols:
        raise InputError(f"a loop cannot set the parameter {name}. Choose another name")
    if any(clause.kind == "filter" for clause in later):
        raise UndecidedError("a loop that ends at a parameter takes no 'if'. Write cases(condition, item, 0)")
    inner = scope.inner({name: (index := _named(name))})
    if later:  # the same word over the further loops
        rest = copy(entries[0])
        rest.children = (body, *later)
        item = rules.applied(inner, words.function_named(word), word, [rest], {})
    else:
        item = inner.term(body)
    return _over(scope, word, index, ends, item)


def _over(scope: Scope, word: str, index: Term, ends: Sequence[Term], item: Term) -> Term:
    if word in ("all", "any"):
        if item.sort is not Sort.EVENT:
            raise UndecidedError(f"'{word}' of statements needs a fixed range. Declare 'parameter k in 1..n' instead")
        turned = rules.negation if word == "any" else lambda term: term
        return turned(Apply("<product>", [index, *ends, turned(item)], Sort.EVENT))
    item = item if item.sort is Sort.NUMBER else rules.as_gamble(scope, item)
    return Apply(f"<{word}>", [index, *ends, item], Sort.NUMBER if item.sort is Sort.NUMBER else Sort.GAMBLE)


@words.function("<sum> <product>")
def _folded(word: str, index: Formula, first: Scalar, last: Scalar, item: object) -> object:
    if isinstance(item, Gamble):
        raise UndecidedError("a sum or a product of gambles that ends at a parameter must be over steps, as in X[k]")
    return whole.folded(word.strip("<>"), index, first, last, item)


@words.function("recursion")
def _recursion(scope: Scope, rule: Term, starts: Term, n: Term) -> Term:
    """The term ``n`` of a sequence with a rule and starting values, as in ``recursion((k, u) -> 2*u + 1, [0], n)``."""
    if not isinstance(function := scope.value(rule) if rule.sort is Sort.FUNCTION else None, Function):
        raise InputError("write a rule, the starting values and an index, as in recursion((k, u) -> 2*u + 1, [0], n)")
    if scope.file.parameters is None:
        return _unrolled(scope, function, list(rules.items(scope, starts)), scope.whole(n))
    names = list(map(_named, function.parameters))
    parts = [function.applied(scope, names), n, *rules.items(scope, starts)]
    if wrong := [part for part in parts if part.sort is not Sort.NUMBER]:
        raise InputError(f"a recursion is of numbers, not of {scope.describe(wrong[0])}")
    return Apply("<recursion>", [Apply("each", names, Sort.LIST), *parts], Sort.NUMBER)


def _unrolled(scope: Scope, rule: Function, terms: list[Term], n: int) -> Term:
    """With no parameter in the file, nothing would decide a formula, so each term is worked out."""
    if n < 0 or not (order := len(terms)):
        raise InputError("a recursion needs a starting value, and its terms count from 0")
    for k in range(order, scope.repeated(n) + 1):
        terms.append(rule.applied(scope, [number(k), *terms[-order:]]))
        scope.value(terms[-1])  # so that no evaluation goes deep
    return terms[n]


@words.function("<recursion>")
def _recursive(names: list[Formula], rule: Scalar, n: Scalar, *starts: Scalar) -> Formula:
    return whole.recursive(names, starts, rule, n)


# Steps


@dataclass(frozen=True, repr=False)
class VariableAtStep(SizedGamble):
    """The ``variable`` of a process at its first step, standing for that at ``step``. With none, it is only a place."""

    step: Formula
    variable: DeclaredVariable | None = None

    def __repr__(self) -> str:
        return f"step {self.step.text}"


@dataclass(frozen=True, repr=False)
class Steps(Run, SizedGamble):
    """``X[first..last]``, where an end is a parameter."""

    ends: tuple[Formula, ...] = ()

    @property
    def size(self) -> NoReturn:
        raise UndecidedError(f"{self} has no fixed length. It can be counted or summed")

    def __repr__(self) -> str:
        return f"{self.name}[{self.ends[0].text}..{self.ends[1].text}]"


def indexed(scope: Scope, run: Term, index: Node) -> Term | None:
    """``X[n]`` or ``X[1..n]``, if the index holds a parameter."""
    if not is_run(scope, run):
        return None
    places = [scope.asking().term(each) for each in (index.children if index.kind == "range" else [index])]
    if not any(place.sort is Sort.NUMBER and is_varying_count(scope.value(place)) for place in places):
        return None
    length = getattr(scope.world, "length", None)
    is_all = isinstance(length, Formula) and [formula(scope.value(x)).term for x in places] == [number(1), length.term]
    if is_all and isinstance(run.bare, Symbol):
        return run
    if not isinstance(found := scope.value(run), Run) or found.name != scope.file.process or found.stop is not None:
        raise UndecidedError("a parameter can be the index of a process or of an endless chain only, as in X[n]")
    if index.kind != "range":
        return Apply("[]", [run, Apply("<step>", places, Sort.OBJECT)], Sort.VARIABLE)
    if len(places) < 2:
        raise InputError("this range needs its last number, as in 1..9")
    return Apply("<steps>", [run, *places], Sort.TUPLE)


@words.function("<step>")
def _step(place: Formula) -> VariableAtStep:
    return VariableAtStep(place)


@words.function("<steps>")
def _steps(run: Run, first: Scalar, last: Scalar) -> Steps:
    return Steps(run.name, run.group, ends=(formula(first), formula(last)))


def on_steps(file: File, term: Apply, operands: Sequence[object]) -> object:
    """The value of a term of which an operand is about steps that depend on a parameter."""
    word, first, last = term.operator, operands[0], operands[-1]
    if any(isinstance(each, CountGamble) for each in operands) and word not in PREVISIONS.split():
        return _of_counts(word, operands)
    if word == "[]" and isinstance(first, Run) and isinstance(last, VariableAtStep) and not isinstance(first, Steps):
        return VariableAtStep(last.step, first.variable(1))
    if word in ("<count>", "<total>") and isinstance(last, Steps):
        one_step = Run(last.name, last.group).part(Span(1, 1))
        return GambleOverSteps("sum", _ordinary(file, term, [*operands[:-1], one_step]), *last.ends)
    if word in ("<sum>", "<product>") and isinstance(last, StepGamble) and isinstance(first, Formula):
        return whole.folded(word.strip("<>"), first, *operands[1:])
    if word in PREVISIONS.split() and isinstance(gamble := operands[1], StepGamble | CountGamble) and not term.keys:
        file.use_outcomes()
        return gamble.prevision(first, word.removeprefix("regular_"), None)
    if word in _ON_GAMBLES and any(isinstance(each, GambleOverSteps) for each in operands):
        return _of_a_total(word, operands)
    if word in _ON_GAMBLES and not any(isinstance(each, Steps) for each in operands):
        return _of_steps(file, term, operands)
    asked = f"'{word.strip('<>')}'" + " with a condition or an option" * bool(term.keys)
    raise UndecidedError(f"{asked} is not decided for a step or a length that is a parameter")


def _of_counts(word: str, operands: Sequence[object]) -> object:
    """An operator on counts of all variables, whose number is a parameter."""
    own = next(each for each in operands if isinstance(each, CountGamble))
    if word in ("gamble", "event"):
        return own if word == "gamble" else CountGamble(own.counts, own.event)
    if word in ("and", "or", "not"):
        return ~own if word == "not" else reduce(and_ if word == "and" else or_, operands)
    if word in ("min", "max"):
        return own.extreme(word, operands)
    if word == "^" and own is operands[0] and not isinstance(operands[1], CountGamble):
        return own ** operands[1]
    if word not in (*MIRRORED, "+", "-", "*", "/", "neg", "abs"):
        raise UndecidedError(f"'{word.strip('<>')}' is not decided for a count of a number of variables that varies")
    return CountGamble.of(lambda *parts: in_python(word, parts), operands)


def _ordinary(file: File, term: Apply, values: Sequence[object]) -> Gamble:
    found = file.values.value(term.with_parts(list(map(term_of, values))))
    if not isinstance(found, VariableGamble | ParametricGamble):
        raise InputError(f"a gamble about a step is needed here, not {describe(found)}")
    return found


def _of_steps(file: File, term: Apply, operands: Sequence[object]) -> ShiftedGamble:
    """The operator is applied to the first steps, and its result is moved on."""
    if any(isinstance(each, DeclaredVariable | VariableGamble | ParametricGamble) for each in operands):
        raise UndecidedError("a step that is a parameter is not combined with a fixed step")
    earliest, gaps = aligned(
        [each.step if isinstance(each, VariableAtStep | ShiftedGamble) else None for each in operands]
    )

    def at_the_start(operand: object, gap: int) -> object:
        if isinstance(operand, VariableAtStep) and (variable := operand.variable) and variable.group:
            return Run(variable.group.name, variable.group).variable(1 + gap)
        return operand.later(gap) if isinstance(operand, ShiftedGamble) else operand

    return ShiftedGamble(_ordinary(file, term, list(map(at_the_start, operands, gaps))), earliest)


def _of_a_total(word: str, operands: Sequence[object]) -> object:
    left, right = operands[0], operands[-1]
    if word in MIRRORED:
        sign, total, other = (word, left, right) if isinstance(left, GambleOverSteps) else (MIRRORED[word], right, left)
        assert isinstance(total, GambleOverSteps)
        return total.compare("==" if sign == "=" else sign, other)
    if word in ("gamble", "event", "not") and isinstance(left, GambleOverSteps):
        return left if word == "gamble" else left.as_event() if word == "event" else ~left
    if word not in ("+", "-", "*", "/", "neg"):
        raise UndecidedError(f"'{word}' is not decided for a sum or a product over steps that end at a parameter")
    return in_python(word, operands)
