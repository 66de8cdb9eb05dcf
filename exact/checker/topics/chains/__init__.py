"""Imprecise Markov chains."""
