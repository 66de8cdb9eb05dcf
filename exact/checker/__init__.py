"""Accept or reject a certificate. Only the standard library is used, and nothing is searched for.

This folder works on its own: copy it anywhere and run ``python -S -m checker FILE...``.
"""

from typing import TYPE_CHECKING

from .dispatch import NotACertificate, Result, judge, read
from .sharing import remembering

if TYPE_CHECKING:
    from .topics.theorems.obligations import Examiner

__all__ = ["NotACertificate", "Result", "judge", "obligations", "read", "remembering"]


def obligations(problem: object) -> "Examiner":
    """What tells a search which signs the check of a problem with parameters will ask for."""
    from .topics.theorems.obligations import Examiner

    return Examiner(problem)
