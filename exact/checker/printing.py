"""Writing numbers and names for a person. Nothing here decides whether a proof holds."""

import json
import re
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from .allowance import spend

_WORDS = r"-?\w[\w./'+-]*(?: \w[\w./'+-]*)*"
_NAME, _TUPLE = re.compile(_WORDS), re.compile(rf"\({_WORDS}(?:, {_WORDS})*\)")

# False while nobody will read what a whole proof shows, so that a topic may leave its statement empty.
is_worded = ContextVar("is_worded", default=True)


def show(number: object) -> str:
    """A number of any length."""
    if not isinstance(number, (int, Fraction)):
        return str(number)
    top, bottom = number.numerator, number.denominator
    bits = top.bit_length() + bottom.bit_length()
    if bits > 2000:  # str has a limit on digits, which Decimal has not
        spend(20, bits, bits // 10)
        return f"{Decimal(top)}" if bottom == 1 else f"{Decimal(top)}/{Decimal(bottom)}"
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"


def listed(items: Iterable[str], count: int, most: int = 12, separator: str = ", ") -> str:
    """The first few of ``count`` items."""
    return separator.join([*islice(items, most), *([f"... {show(count - most)} more"] if count > most else [])])


def printable(text: str) -> str:
    """Text that cannot steer a terminal or start a line of its own."""
    spend(4 * len(text))
    return text if text.isprintable() else "".join(x if x.isprintable() else ascii(x)[1:-1] for x in text)


def quoted(text: str) -> str:
    return printable(json.dumps(text, ensure_ascii=False))


def named(name: str) -> str:
    """A user's name for something. Unless it is words or a tuple of words, it is quoted, to pass for nothing else."""
    spend(20 + 10 * len(name))
    is_plain = _NAME.fullmatch(name) or _TUPLE.fullmatch(name)
    return name if is_plain else quoted(name)


def show_numbers(numbers: Sequence[object]) -> str:
    """A measure, or some other numbers in order."""
    return f"({listed(map(show, numbers), len(numbers))})"
