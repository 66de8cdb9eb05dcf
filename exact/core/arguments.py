"""Checks of the arguments that many functions share."""

from collections.abc import Container, Iterable, KeysView, Mapping, Set
from fractions import Fraction
from typing import TypeVar

from exact.errors import InputError
from exact.numbers.rationals import excerpt, rational, shorten, text

RULES = ("natural", "regular")

Given = TypeVar("Given")


def require_one_of(choices: Iterable[str], given: object, what: str) -> None:
    """Raise unless ``given`` is one of two or more words. ``what`` names it in the error."""
    if not isinstance(given, str) or given not in choices:
        *others, last = map(repr, choices)
        raise InputError(f"{what} must be {', '.join(others)} or {last}, not {excerpt(given)}")


def require_rule(rule: object) -> None:
    """Raise unless this names a rule of conditioning."""
    require_one_of(RULES, rule, "the rule")


def in_order(items: Given, what: str) -> Given:
    """Items whose order matters. A set would give them in any order, and a dict would give only its keys."""
    if isinstance(items, Set | Mapping) and not isinstance(items, KeysView):
        raise InputError(f"give {what} as a list, since their order matters")
    return items


def proportion(number: object, what: str) -> Fraction:
    """A number from 0 to 1, both included."""
    value = rational(number)
    if not 0 <= value <= 1:
        raise InputError(f"{what} must be between 0 and 1, not {shorten(text(value))}")
    return value


def positive(number: object, what: str = "the tolerance") -> Fraction:
    """A number above 0."""
    value = rational(number)
    if value <= 0:
        raise InputError(f"{what} must be positive, not {shorten(text(value))}")
    return value


def require_no_sample(step: Container[object], given: object) -> None:
    """Refuse a condition that lists what was seen in turn, where a list is an event about one ``step``."""
    if not isinstance(given, list | tuple) or not all(each in step and not isinstance(each, bool) for each in given):
        return
    if len(set(given)) < len(given) or (isinstance(given, tuple) and len(given) > 1):
        raise InputError(
            f"{excerpt(given)} has two readings. For an event about one step, give a set of outcomes. "
            "For the outcomes of several steps, use observe or (space**n).event([(..)])"
        )
