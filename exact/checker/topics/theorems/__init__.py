"""Statements about every value of some parameters, and about every model."""
