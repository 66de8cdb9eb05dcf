"""Credal networks under strong independence."""
