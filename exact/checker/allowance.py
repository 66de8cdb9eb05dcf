"""One allowance of work and of memory for a whole certificate, so that a short one cannot ask for hours.

Work is counted in steps, each about one operation on short numbers, and before it is done. The count is rough,
and can only reject. Outside ``allowance`` nothing is counted.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

STEPS, STEPS_PER_CHARACTER = 300_000_000, 500
BYTES, BYTES_PER_CHARACTER = 600_000_000, 100


class TooCostly(Exception):
    """The check would take more than is allowed. That says nothing about the answer."""


@dataclass(slots=True)
class _Left:
    steps: float
    memory: float


_left: ContextVar[_Left | None] = ContextVar("left", default=None)


@contextmanager
def _within(left: _Left | None) -> Iterator[None]:
    token = _left.set(left)
    try:
        yield
    finally:
        _left.reset(token)


def allowance(characters: int, effort: float) -> Any:
    """A context in which a certificate of this length is checked."""
    steps, memory = STEPS + STEPS_PER_CHARACTER * characters, BYTES + BYTES_PER_CHARACTER * characters
    return _within(_Left(effort * steps, effort * memory))


@contextmanager
def released() -> Iterator[None]:
    """A context at whose end all that was kept in it is free again."""
    left = _left.get() or _Left(0, 0)
    memory = left.memory
    yield
    left.memory = memory


def spend(count: float, bits: int = 0, other: int = 0) -> None:
    """Count operations on numbers of so many bits. A product or a quotient also has the bits of the other number."""
    if left := _left.get():
        left.steps -= min(count * (1 + (bits + other >> 9) + (bits * other >> 15)), 1e300)
        if left.steps < 0:
            raise TooCostly("work")


def _bytes(count: int, bits: int) -> int:
    return count * (40 + bits // 7 if bits else 8)


def room(count: int, bits: int = 0) -> None:
    """Make sure that so many numbers fit for a moment. With no bits, they are references or machine words."""
    if (left := _left.get()) and _bytes(count, bits) > left.memory:
        raise TooCostly("memory")


def keep(count: int, bits: int = 0) -> None:
    """Count numbers that stay in memory."""
    room(count, bits)
    if left := _left.get():
        left.memory -= _bytes(count, bits)


def bits_of(number: Any) -> int:
    """The length of a rational number. Numbers of other fields count their own work."""
    if type(number) is int:
        return number.bit_length()
    return number.numerator.bit_length() + number.denominator.bit_length() if type(number) is Fraction else 0
