"""Accept or reject a certificate. Only the standard library is used, and nothing is searched for.

This folder works on its own: copy it anywhere and run ``python -S -m checker FILE...``.
"""

from .dispatch import NotACertificate, Result, judge, read
from .sharing import remembering

__all__ = ["NotACertificate", "Result", "judge", "read", "remembering"]
