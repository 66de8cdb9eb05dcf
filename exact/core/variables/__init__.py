"""Gambles over variables."""
