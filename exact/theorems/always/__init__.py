"""Claims about every coherent model."""

from exact.theorems.always.arbitrary import Arbitrary, arbitrary_events, arbitrary_gambles
from exact.theorems.always.every_model import EveryModel

__all__ = ["Arbitrary", "EveryModel", "arbitrary_events", "arbitrary_gambles"]
