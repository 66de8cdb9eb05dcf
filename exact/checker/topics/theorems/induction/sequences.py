"""The letters of a sequence, at an index that is a term.

A *word* is ``["letter", masses...]``, ``["then", words...]`` or ``["repeat", word, times]``. The sequence is its
``head``, and then, if it has a ``block``, that word for ``$j`` = 1, 2, 3 and so on. The masses and the times are terms
in the arguments ``$a1``, ``$a2``, ... of the question. The first is the index. The next are a number for each outcome,
by which a letter has a *weight*: its expectation of that gamble, or 1 if it is that measure and otherwise 0.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from ....printing import listed, printable
from ....reading import Json, Space, fields, require, string
from .signs import NONNEGATIVE, Value
from .terms import (
    UNDEFINED,
    Term,
    are_nonnegative,
    is_whole,
    leaves,
    read_term,
    substituted,
    taken_apart,
    weighted_sum,
    words,
)
from .values import Branch, Question


class Word(NamedTuple):
    """Terms about a word. ``up_to`` gives the answer at an index from 1 to its length.

    Its ``total`` is what it adds to the answer at a later index, which is 0 if one letter alone is asked for.
    """

    is_valid: Term
    length: Term
    total: Term
    up_to: Callable[[Term], Term]


def _joined(parts: Sequence[Word]) -> Word:
    if len(parts) < 2:
        return parts[0] if parts else Word(["and"], "0", "0", lambda index: UNDEFINED)
    left, right = _joined(parts[: len(parts) // 2]), _joined(parts[len(parts) // 2 :])

    def up_to(index: Term) -> Term:
        later: Term = ["+", left.total, right.up_to(["-", index, left.length])]
        return ["if", ["<=", index, left.length], left.up_to(index), later]

    is_valid: Term = ["and", left.is_valid, right.is_valid]
    return Word(is_valid, ["+", left.length, right.length], ["+", left.total, right.total], up_to)


def _repeated(body: Word, times: Term) -> Word:
    def up_to(index: Term) -> Term:
        earlier: Term = ["-", index, "1"]
        turns: Term = earlier if body.length == "1" else ["floor", ["/", earlier, body.length]]
        return ["+", ["*", turns, body.total], body.up_to(["-", index, ["*", turns, body.length]])]

    is_valid: Term = ["and", body.is_valid, is_whole(times), [">=", times, "0"]]
    return Word(is_valid, ["*", times, body.length], ["*", times, body.total], up_to)


class Letters(Question):
    """The weight of the ``letter`` at the index, or the ``sum`` of the weights up to it."""

    def __init__(self, problem: Json, proof: Json) -> None:
        fields(problem, "kind space shape weight head", "block")
        self._space, self._shape, self._weight = (
            Space(problem["space"]),
            string(problem["shape"]),
            string(problem["weight"]),
        )
        self._words = {key: read_term(problem[key]) for key in ("head", "block") if key in problem}
        names = leaves(["then", *self._words.values()])
        require(not any(map(str.isidentifier, names)), "a sequence names a parameter")
        weight = {
            "expectation": "the expectation of the gamble (a2, ...) under the letter",
            "match": "1 if the letter is the measure (a2, ...), and otherwise 0",
        }[self._weight]
        where = {"letter": "At index a1", "sum": "Summed over the indices 1 to a1"}[self._shape]
        blocks = f", then for j = 1, 2, ... <{self._shown(self._words['block'])}>" if "block" in problem else ""
        self.words = printable(f"{weight}. {where} of <{self._shown(self._words['head'])}>{blocks}, on {self._space}")

    def _shown(self, word: Term) -> str:
        kind, parts = taken_apart(word)
        if kind == "letter":
            is_outcome = parts.count("1") == 1 == len(parts) - parts.count("0")
            return self._space.label(parts.index("1")) if is_outcome else words(["list", *parts])
        if kind == "repeat":
            return f"[{self._shown(parts[0])}]*{words(parts[1], is_part=True)}"
        return listed(map(self._shown, parts), len(parts), 24, " ") if kind == "then" else words(word)

    def _read(self, word: Term, numbers: Sequence[Term]) -> Word:
        kind, parts = taken_apart(word)
        if kind == "then":
            return _joined([self._read(part, numbers) for part in parts])
        if kind == "repeat":
            body, times = parts
            return _repeated(self._read(body, numbers), times)
        require(kind == "letter", "a word is not made of letters")
        require(len(parts) == len(numbers) == self._space.size, "a letter or a weight does not fit the space")
        weight = weighted_sum(parts, numbers)
        if self._weight == "match":
            weight = ["if", ["and", *(["=", *pair] for pair in zip(parts, numbers))], "1", "0"]
        is_measure: Term = ["and", *are_nonnegative(parts), ["=", ["+", *parts], "1"]]
        return Word(is_measure, "1", weight if self._shape == "sum" else "0", lambda index: weight)

    def _word(self, key: str, arguments: Sequence[Term], **more: Term) -> Word:
        values = {f"$a{place}": argument for place, argument in enumerate(arguments, 1)}
        values |= {f"${name}": value for name, value in more.items()}
        return self._read(substituted(self._words[key], values), arguments[1 : 1 + self._space.size])

    def head(self, arguments: Sequence[Term]) -> Word:
        """It is valid only if the arguments are defined too, and the first is an index."""
        head, index = self._word("head", arguments), arguments[0]
        are_defined: list[Term] = [["=", argument, argument] for argument in arguments]
        return head._replace(is_valid=["and", *are_defined, is_whole(index), [">=", index, "1"], head.is_valid])

    def block(self, arguments: Sequence[Term], number: Term) -> Word:
        return self._word("block", arguments, j=number)

    def value(self, branch: Branch, arguments: Sequence[Value]) -> Value:
        """This goes through the blocks one by one. For an index that varies, a proof names the block."""
        names = [f"$a{place}" for place in range(1, len(arguments) + 1)]
        bound, word = dict(zip(names, arguments)), self.head(names)
        block = self.block(names, "$j") if "block" in self._words else None
        total: Value = Fraction(0)
        rest, numbers = arguments[0], count(1)
        while True:
            require(branch.truth(word.is_valid, bound), "an index, a letter or a number of repeats is not one")
            length = branch.value(word.length, bound)
            if branch.known.has(length - rest, NONNEGATIVE):
                return total + branch.value(word.up_to("$rest"), bound | {"$rest": rest})
            total, rest = total + branch.value(word.total, bound), rest - length
            require(block is not None, "an index is past the end of a sequence")
            word, bound["$j"] = block or word, Fraction(next(numbers))
