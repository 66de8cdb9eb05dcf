"""The stated limits on questions about data models."""

from exact.errors import LimitError
from exact.numbers.rationals import whole

MAX_HORIZON = 100_000
MAX_LISTED_PATHS = 128
MAX_WORK = 300_000_000
DEFAULT_BUDGET = 30_000_000


def horizon(length: object, what: str = "the number of steps", least: int = 1) -> int:
    """A number of steps, within the limit."""
    steps = whole(length, what, least)
    if steps > MAX_HORIZON:
        raise LimitError(f"a question about a process may look at most {MAX_HORIZON:,} steps ahead")
    return steps


def require_listable(outcomes: int, length: int) -> None:
    """Refuse to list the paths of that length, if they are too many."""
    if length > 1 and outcomes ** min(length, MAX_LISTED_PATHS) > MAX_LISTED_PATHS:
        raise LimitError(
            f"this needs a list of the paths of {length:,} steps, and such a list may have at most {MAX_LISTED_PATHS}"
        )


def work(operations: int, bits: int) -> int:
    """The cost of that many operations on integers of that size, counted in operations on short ones."""
    return operations * (1 + bits // 2000)


def require_work(operations: int, bits: int) -> None:
    """Refuse a recursion that would take minutes."""
    if work(operations, bits) > MAX_WORK:
        raise LimitError(f"this recursion needs more than {MAX_WORK:,} operations. Try fewer steps")
