"""One allowance of work and of memory for a whole certificate, so that a short one cannot ask for hours.

Work is counted in steps, each about one operation on short numbers, and before it is done. The count is rough,
and can only stop a check. Outside ``allowance`` nothing is counted.
"""

import json
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property

STEPS, STEPS_PER_CHARACTER = 300_000_000, 500
BYTES, BYTES_PER_CHARACTER = 600_000_000, 100
MOST_GRANTED_STEPS, MOST_GRANTED_BYTES = 700_000_000, 900_000_000
OWN_GRANTED_STEPS, OWN_GRANTED_BYTES = 20_000_000_000, 8_000_000_000  # for a problem that the caller has just solved
_SHORT_BITS = 360  # in both numbers together, up to which an operation is one step


class TooCostly(Exception):
    """The check would take more than is allowed. That says nothing about the answer."""


class allowance:
    """A context in which a certificate is checked, with what is used and what is allowed.

    The length of the certificate is measured only if the fixed part runs out.
    """

    def __init__(self, document: object, effort: float, is_own: bool = False) -> None:
        self._document, self._effort, self._is_own = document, effort, is_own
        self.steps, self.most_steps = 0.0, effort * STEPS
        self.bytes, self.most_bytes = 0, effort * BYTES
        self.granted_steps, self.granted_bytes = 0.0, 0

    def __enter__(self) -> None:
        self._token = _account.set(self)

    def __exit__(self, *failure: object) -> None:
        _account.reset(self._token)

    @cached_property
    def _characters(self) -> int:
        return len(json.dumps(self._document, separators=(",", ":")))

    def require_within(self, more_bytes: int = 0) -> None:
        """Look at the rest of the allowance, once the fixed part is used up."""
        granted_steps = min(self.granted_steps, OWN_GRANTED_STEPS if self._is_own else MOST_GRANTED_STEPS)
        granted_bytes = min(self.granted_bytes, OWN_GRANTED_BYTES if self._is_own else MOST_GRANTED_BYTES)
        self.most_steps = self._effort * (STEPS + STEPS_PER_CHARACTER * self._characters + granted_steps)
        self.most_bytes = self._effort * (BYTES + BYTES_PER_CHARACTER * self._characters + granted_bytes)
        if self.steps > self.most_steps:
            raise TooCostly("work")
        if self.bytes + more_bytes > self.most_bytes:
            raise TooCostly("memory")


_account: ContextVar[allowance | None] = ContextVar("account", default=None)


class released:
    """A context at whose end all that was kept in it is free again."""

    def __enter__(self) -> None:
        self._account = _account.get() or allowance(None, 0)
        self._before = self._account.bytes

    def __exit__(self, failure: object, *details: object) -> None:
        if failure is None:
            self._account.bytes = self._before


def spend(count: float, bits: int = 0, other: int = 0) -> None:
    """Count operations on numbers of so many bits. A product or a quotient also has the bits of the other number."""
    if account := _account.get():
        if bits + other > _SHORT_BITS:
            count *= 1 + (bits + other) // 512 + bits * other // 32768
        account.steps += count if count < 1e300 else 1e300
        if account.steps > account.most_steps:
            account.require_within()


def has_spent_under(steps: int) -> bool:
    """Whether the check so far is known to have taken fewer steps, and so to have made nothing large."""
    account = _account.get()
    return account is not None and account.steps < steps


def _bytes(count: int, bits: int) -> int:
    return count * (40 + bits // 7 if bits else 8)


def grant(steps: float, count: int = 0, bits: int = 0) -> None:
    """Allow for the work and the numbers that one large object takes, which is within the product's limits.

    Only the largest grant counts, so that repeating an object earns nothing.
    """
    if account := _account.get():
        account.granted_steps = max(account.granted_steps, steps)
        account.granted_bytes = max(account.granted_bytes, _bytes(count, bits))


def room(count: int, bits: int = 0) -> None:
    """Make sure that so many numbers fit for a moment. With no bits, they are references or machine words."""
    account = _account.get()
    if account and account.bytes + _bytes(count, bits) > account.most_bytes:
        account.require_within(_bytes(count, bits))


def keep(count: int, bits: int = 0) -> None:
    """Count numbers that stay in memory."""
    if account := _account.get():
        account.bytes += _bytes(count, bits)
        if account.bytes > account.most_bytes:
            account.require_within()


def bits_of(number: object) -> int:
    """The length of a rational number. Numbers of other fields count their own work."""
    if type(number) is int:
        return number.bit_length()
    if type(number) is Fraction:
        top, bottom = number.as_integer_ratio()
        return top.bit_length() + bottom.bit_length()
    return 0
