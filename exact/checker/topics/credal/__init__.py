"""Credal sets, decisions and set functions."""
