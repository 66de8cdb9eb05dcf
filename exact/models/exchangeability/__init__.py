"""Exchangeability: count vectors, MuHy, likelihood, and other symmetries."""

from exact.core.variables.counts import CountSpace, atom, atom_size, count_vector
from exact.core.variables.numbered import Variables
from exact.models.exchangeability.any_length import ExchangeableOfLength
from exact.models.exchangeability.bernstein import Bernstein
from exact.models.exchangeability.dirichlet import ImpreciseDirichlet
from exact.models.exchangeability.infinite import InfinitelyExchangeable
from exact.models.exchangeability.model import Exchangeable, PartiallyExchangeable
from exact.models.exchangeability.operators import ex, likelihood, muhy, on_sequences, permuted, shifted
from exact.models.exchangeability.orbits import Invariant
from exact.models.exchangeability.symmetry import (
    has_exchangeable_prevision,
    is_exchangeable,
    is_invariant,
    is_permutable,
)

__all__ = [
    "Bernstein",
    "CountSpace",
    "Exchangeable",
    "ExchangeableOfLength",
    "ImpreciseDirichlet",
    "InfinitelyExchangeable",
    "Invariant",
    "PartiallyExchangeable",
    "Variables",
    "atom",
    "atom_size",
    "count_vector",
    "ex",
    "has_exchangeable_prevision",
    "is_exchangeable",
    "is_invariant",
    "is_permutable",
    "likelihood",
    "muhy",
    "on_sequences",
    "permuted",
    "shifted",
]
