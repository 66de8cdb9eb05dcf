"""Rationals, spaces, gambles, events, measures, answers and errors."""

from exact.core.answers import Bounds, Listing, Value, Verdict
from exact.core.certificates import Certificate, verify
from exact.core.floats import from_floats
from exact.core.gambles import Event, Gamble
from exact.core.interface import UncertaintyModel
from exact.core.measures import Measure
from exact.core.spaces import ProductSpace, Space
from exact.errors import (
    ExactError,
    InconsistentError,
    InputError,
    InternalError,
    LimitError,
    NotApplicableError,
    UndecidedError,
)
from exact.numbers.rationals import rational

__all__ = [
    "Bounds",
    "Certificate",
    "Event",
    "ExactError",
    "Gamble",
    "InconsistentError",
    "InputError",
    "InternalError",
    "LimitError",
    "Listing",
    "Measure",
    "NotApplicableError",
    "ProductSpace",
    "Space",
    "UncertaintyModel",
    "UndecidedError",
    "Value",
    "Verdict",
    "from_floats",
    "rational",
    "verify",
]
