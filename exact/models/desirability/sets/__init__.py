"""Sets of gambles that a user writes down, and the axioms that they satisfy."""

from exact.models.desirability.sets.gamble_set import GambleSet

__all__ = ["GambleSet"]
