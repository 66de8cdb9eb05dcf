"""Errors that name their place in a claim file, and the ways in which a claim ends without a value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from exact.core.tables import label
from exact.errors import ExactError, InputError, InternalError, LimitError, without_python_advice

if TYPE_CHECKING:
    from exact.core.answers import Answer
    from exact.models.desirability import Assessment


class ClaimFileError(InputError):
    """A claim file that has no meaning, or more than one. It has the ``file``, the ``line`` and the ``cause``.

    If more lines are at fault, ``later`` has an error for each, and the message has them too.

    >>> from exact import ClaimFileError, check_text
    >>> try:
    ...     check_text("outcomes win, loss\\nclaim lower(wim) = 0")
    ... except ClaimFileError as error:
    ...     print(error.line, error.cause)
    2 unknown name 'wim'. Did you mean 'win'?
    """

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause
        self.later: tuple[ClaimFileError, ...] = ()

    def __str__(self) -> str:
        return "\n".join(f"{label(each.file)}:{each.line}: {label(each.cause)}" for each in (self, *self.later))


class _ClaimFileLimitError(ClaimFileError, LimitError):
    """A line that is past a stated limit."""


def placed(error: Exception, file: str, line: int, hint: str = "") -> ClaimFileError | InternalError:
    """The error, as one about that line."""
    if isinstance(error, ClaimFileError):
        return error
    if isinstance(error, RecursionError):
        error = LimitError("this line nests too deeply")
    elif isinstance(error, MemoryError):
        error = LimitError("there is not enough memory for this line")
    elif isinstance(error, InternalError) or not isinstance(error, ExactError):
        return InternalError.of(error, f"{label(file)}:{line}")
    kind = _ClaimFileLimitError if isinstance(error, LimitError) else ClaimFileError
    return kind(file, line, f"{without_python_advice(error)}{hint}")


def together(errors: Sequence[ClaimFileError]) -> ClaimFileError:
    """The first of a file's errors, which has them all."""
    by_line = sorted({error.line: error for error in reversed(errors)}.values(), key=lambda error: error.line)
    by_line[0].later = tuple(by_line[1:])
    return by_line[0]


class TooLong(LimitError):
    """A loop, a nesting or a number that is past its limit. That is an error, where a method's limit is not."""


class Unbound(InputError):
    """The value of a symbol was needed where it stands for every value."""


class WrongCount(InputError):
    """Too many or too few items, as a decimal comma may cause. For a gamble, it has the ``length`` found."""

    length: int | None = None


class FailedAssumptions(ExactError):
    """The assumptions do not stand, so ``claim`` and ``refute`` both fail.

    The ``answer`` proves it: a refuted verdict, or the true value of a ``bound`` that was said to be tight.
    """

    def __init__(self, reason: str, answer: Answer | None = None, bound: Assessment | None = None) -> None:
        super().__init__(reason)
        self.answer, self.bound = answer, bound
