"""The stated limits on input, and the budget of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lgamma, log

from exact.errors import LimitError

MAX_DIGITS = 100_000
MAX_NESTING = 200
MAX_ITEMS = 20_000_000  # of a list in a claim file, with those of the lists inside it
MAX_OUTCOMES = 10_000_000
MAX_MODEL_ENTRIES = 200_000_000  # assessments times outcomes: about 5 GB while they are solved
MAX_TABLE_DIGITS = 500_000_000  # about 200 MB


class OutOfBudget(Exception):
    """A search has done as much work as it may. Whoever started it catches this, and answers with what it has."""


@dataclass
class Budget:
    """The work that a search may still do."""

    left: float

    def spend(self, work: int = 1) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfBudget


def require_digits(digits: float) -> None:
    """Refuse a number of that many digits, before it is computed."""
    if digits > MAX_DIGITS:
        raise LimitError(f"a number may have at most {MAX_DIGITS:,} digits")


def require_table_digits(digits: float) -> None:
    """Refuse a gamble or a measure whose values need that many digits in all, before they are computed."""
    if digits > MAX_TABLE_DIGITS:
        raise LimitError(
            f"the values of a gamble may have at most {MAX_TABLE_DIGITS:,} digits in all, over their common denominator"
        )


def multinomial_digits(counts: Sequence[int]) -> float:
    """The decimal logarithm of a multinomial coefficient. Floats lose it once the counts total about 10^12."""
    return (lgamma(sum(counts) + 1) - sum(lgamma(count + 1) for count in counts)) / log(10)


def require_enumerable(size: int) -> None:
    """Refuse to list that many outcomes."""
    if size > MAX_OUTCOMES:
        raise LimitError(f"a space whose outcomes are listed may have at most {MAX_OUTCOMES:,} of them")


def require_model_entries(entries: float) -> None:
    """Refuse a model whose assessments have that many values in all, before they are written out."""
    if entries > MAX_MODEL_ENTRIES:
        raise LimitError(
            f"the assessments of a model times its outcomes may be at most {MAX_MODEL_ENTRIES:,}. "
            "An assessment about a small listed event counts only its members"
        )


def require_gamble_entries(entries: float) -> None:
    """Refuse to hold gambles that have that many values in all, before they are written out."""
    if entries > MAX_MODEL_ENTRIES:
        raise LimitError(f"the gambles in one list or sum may have at most {MAX_MODEL_ENTRIES:,} values in all")
