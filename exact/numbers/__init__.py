"""Exact numbers: rationals, algebraic numbers, closed forms and vectors."""
