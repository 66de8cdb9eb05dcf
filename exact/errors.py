"""The errors that the product raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from exact.core.answers import Verdict


class ExactError(Exception):
    """The root of every error that ``exact`` raises.

    >>> from exact import ExactError, Space
    >>> try:
    ...     Space([])
    ... except ExactError as error:
    ...     print(error)
    a space needs at least one outcome
    """


class InputError(ExactError, ValueError):
    """The input has no meaning, or more than one.

    >>> from exact import rational
    >>> rational("1/0")
    Traceback (most recent call last):
    exact.errors.InputError: '1/0' divides by zero
    """


class ParameterError(InputError):
    """A formula in parameters stands where only a number can."""


class NotApplicableError(InputError):
    """The question has no meaning for this kind of model. The message says why.

    >>> from exact import Model, Space
    >>> Model(Space("ab")).observe(["a"])
    Traceback (most recent call last):
    exact.errors.NotApplicableError: 'observe' does not apply to this model: only exchangeable and Dirichlet ...
    """


class LimitError(InputError):
    """The input is past a stated limit.

    >>> from exact import rational
    >>> rational("1e10000000")
    Traceback (most recent call last):
    exact.errors.LimitError: a number may have at most 100,000 digits
    """


class InternalError(ExactError):
    """A fault in ``exact`` itself: a crash, or a verdict that the checker rejects. It says nothing about the claim.

    The message has the ``place`` in a file, if there is one, and the ``cause``.

    >>> from exact import InternalError
    >>> print(InternalError.of(KeyError("x"), "coin.claims:3"))
    coin.claims:3: internal error: KeyError: 'x'
    """

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause, place)
        self.cause, self.place = cause, place

    @classmethod
    def of(cls, error: BaseException, place: str = "") -> InternalError:
        """The internal error that an unexpected exception amounts to, at a ``place`` in a file."""
        if isinstance(error, InternalError):
            return cls(error.cause, error.place or place)
        return cls(f"{type(error).__name__}: {error}", place)

    def __str__(self) -> str:
        place = f"{self.place}: " if self.place else ""
        return f"{place}internal error: {self.cause}"


class UndecidedError(ExactError):
    """A value that is needed cannot be found by the methods at hand. A claim that needs it is undecided.

    >>> from exact import Space, markov_chain
    >>> coin = Space("ht")
    >>> chain = markov_chain(coin.measure([1, 0]), {"h": {"h": "1/3", "t": "2/3"}, "t": {"h": 1}})
    >>> chain.lower_by_step([1, 0], budget=1)
    Traceback (most recent call last):
    exact.errors.UndecidedError: no recurrence was found for the lower prevision of ...
    """


class InconsistentError(ExactError):
    """A model that fails to avoid non-positivity was asked for a value or for desirability.

    ``verdict`` is the refuted ``avoids_nonpositivity()``. The error has its ``stakes``, which are
    the losing combination, its ``certificate`` and its ``explain()``.

    >>> from exact import InconsistentError, Model, Space, desirable
    >>> try:
    ...     Model(Space("ab"), [desirable([0, -1])]).lower([1, 0])
    ... except InconsistentError as error:
    ...     print(*error.stakes.values())
    1
    """

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.verdict, name)

    def __str__(self) -> str:
        return f"the assessments are inconsistent: {self.verdict.reason}"


IN_PYTHON = ". In Python, "  # starts the last part of a message, which a claim file leaves out


def without_python_advice(error: Exception) -> str:
    """The message of an error, for someone who is not writing Python."""
    return str(error).partition(IN_PYTHON)[0]


def suggestion(word: str, known: Iterable[str]) -> str:
    """A hint at the known word nearest to a mistyped one, to end a message with. May be empty."""
    from difflib import get_close_matches

    spelled = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), spelled, n=1)
    return f". Did you mean {spelled[nearest[0]]!r}?" if nearest else ""
