"""Numbers and truth values that remember where they come from, so that a claim can be certified as written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from exact.core.answers import Answer, Bounds, Evidence, Value, Verdict
from exact.language.errors import Undecided


class Traced(Fraction):
    """A number that is an ``answer``, was ``computed`` without a proof, or is arithmetic on such ``operands``."""

    operation: str
    operands: Sequence[Any]
    text: str
    answer: Any


def traced(number: int | Fraction, operation: str, operands: Sequence[Any] = (), text: str = "") -> Traced:
    result = Traced(number)
    result.operation, result.operands, result.text = operation, operands, text
    result.answer = number if operation == "answer" else None
    return result


def derived(number: int | Fraction, operation: str, operands: Sequence[Any]) -> int | Fraction:
    """The result of arithmetic, which is traced if an operand is."""
    if any(type(operand) is Traced for operand in operands):
        return traced(number, operation, operands)
    return number.numerator if number.denominator == 1 else number


class Enclosure(Bounds):
    """Bounds on the result of arithmetic whose ``operands`` are not all known exactly."""

    def __init__(self, results: Sequence[Any], operation: str, operands: Sequence[Any]) -> None:
        super().__init__(min(results), max(results), Evidence(None, "by arithmetic on bounds"))
        self.operation, self.operands = operation, operands


@dataclass(frozen=True, eq=False)
class Truth:
    """True, false or None for undecided.

    ``operation`` is ``answer``, ``computed``, ``and``, ``or``, ``not``, or a relation between the ``operands``.
    ``note`` is a remark for the report, such as the instance at which a quantified statement fails.
    """

    holds: bool | None
    operation: str = "computed"
    operands: Sequence[Any] = ()
    text: str = ""
    answer: Any = None
    note: str = ""

    def __str__(self) -> str:
        return {True: "true", False: "false", None: "undecided"}[self.holds]

    def decided(self) -> bool:
        if self.holds is None:
            raise Undecided(f"a condition is undecided: {self.answer.reason if self.answer is not None else self.text}")
        return self.holds


def negation(truth: Truth) -> Truth:
    return Truth(None if truth.holds is None else not truth.holds, "not", (truth,))


def junction(operation: str, truths: Iterable[Truth]) -> Truth:
    """The ``and`` or the ``or`` of statements, in which an undecided one counts only if it matters."""
    operands = tuple(truths)
    deciding, found = operation == "or", {truth.holds for truth in operands}
    return Truth(deciding if deciding in found else None if None in found else not deciding, operation, operands)


def resting_on(truth: Truth, constants: Sequence[Traced | Truth]) -> Truth:
    """The truth of an answer, joined with the facts that some constants in its question have their values."""
    facts = [
        Truth(True, "=", (each, Fraction(each))) if isinstance(each, Traced) else each if each.holds else negation(each)
        for each in constants
        if isinstance(each, Traced) or each.holds is not None
    ]
    if truth.holds is None or not facts:
        return truth
    joined = junction("and", [truth, *facts]) if truth.holds else junction("or", [truth, *map(negation, facts)])
    return replace(joined, text=truth.text, answer=truth.answer)


def result_of(value: Any, text: str) -> Any:
    """What a word returned for the source ``text``, with numbers and verdicts traced."""
    if isinstance(value, Verdict):
        return Truth({"holds": True, "refuted": False}.get(value.status), "answer", text=text, answer=value)
    if isinstance(value, bool):
        return Truth(value, text=text)
    if isinstance(value, Value):
        return traced(value, "answer", text=text)
    if type(value) in (int, Fraction):
        return traced(value, "computed", text=text)
    return value


def plain(value: Any) -> Any:
    """The value as Python functions take it: a whole number is an int, and an answer is itself again."""
    if type(value) is Traced:
        if value.answer is not None:
            return value.answer
        return value.numerator if value.denominator == 1 else Fraction(value)
    if type(value) is Truth:
        return value.answer if value.operation == "answer" else value
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    return value


@dataclass
class Trail:
    """What the evaluation of one line has met: answers with their source, what they are ``about``, and notes."""

    answers: list[tuple[str, Answer]] = field(default_factory=list)
    about: dict[str, None] = field(default_factory=dict)
    notes: list[str | Callable[[], str]] = field(default_factory=list)

    asks_bare: bool = False  # whether a bare word such as ``lower`` was put to the file's model
    needs_outcomes: bool = False  # whether a value rests on some outcome being possible, as ``not A <= B`` does
    constants: list[Traced | Truth] = field(default_factory=list)  # those that went into a formula or a gamble

    def flattened(self, values: Sequence[Any]) -> list[Any]:
        """Plain values, for an operation whose result will not remember where they come from."""
        self.constants += [value for value in values if type(value) in (Traced, Truth)]
        return [plain(value) for value in values]

    def include(self, other: Trail) -> None:
        self.asks_bare |= other.asks_bare
        self.needs_outcomes |= other.needs_outcomes
        self.answers += other.answers
        self.constants += other.constants
        self.about |= other.about
        self.notes += other.notes

    def distinct(self) -> Trail:
        """The same, with each answer and note once."""
        answers = {id(answer): (text, answer) for text, answer in reversed(self.answers)}
        notes = list(dict.fromkeys(self.notes))
        constants = list({id(each): each for each in self.constants}.values())
        return replace(self, answers=list(answers.values())[::-1], notes=notes, constants=constants)
