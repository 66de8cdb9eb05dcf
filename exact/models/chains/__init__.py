"""Imprecise Markov chains of any length."""

from exact.models.chains.chain import MarkovChain, markov_chain
from exact.models.chains.recurrences import Recurrence
from exact.models.chains.unbounded import eventually, hitting_time

__all__ = ["MarkovChain", "Recurrence", "eventually", "hitting_time", "markov_chain"]
