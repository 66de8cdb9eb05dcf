"""Statements about every value of parameters of which some are whole numbers."""
