"""Sequences and their averages."""
