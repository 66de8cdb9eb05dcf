"""Where the window of the Walley-Fine estimator starts."""

from collections.abc import Callable
from math import ceil, isqrt
from typing import TypeAlias

from exact.core.closed_forms import closed, spelled
from exact.errors import InputError
from exact.numbers.rationals import Number, shorten, text

Window: TypeAlias = Callable[[int], object] | Number | None


def window_start(window: Window, n: int) -> int:
    """The first whole index from ``window(n)`` on. A number is a constant, and None is the square root."""
    if window is None:
        return isqrt(n - 1) + 1
    value = closed(window(n) if callable(window) else window)
    start = ceil(value)
    if not 0 < start <= n:
        raise InputError(
            f"a window must start after 0 and no later than n, but at n = {shorten(text(n))} "
            f"it starts at {shorten(spelled(value))}"
        )
    return start
