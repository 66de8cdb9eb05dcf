"""The kinds ``induction.*``: statements about every value of some parameters, of which some are whole numbers."""

from .kinds import KINDS

__all__ = ["KINDS"]
