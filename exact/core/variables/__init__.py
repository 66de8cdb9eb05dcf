"""Gambles over variables, for every model that has variables: exchangeable ones, data models, chains and networks.

A ``VariableGamble`` wraps a term whose leaves are ``Local`` gambles, each about a few variables or their counts.
It is evaluated only on demand, to a table (``tables``) or to a layered graph (``diagrams``).
"""

from exact.core.variables.gambles import VariableEvent, VariableGamble, intersection, on_variables, total
from exact.core.variables.layouts import Variable
from exact.core.variables.numbered import Variables

__all__ = ["Variable", "VariableEvent", "VariableGamble", "Variables", "intersection", "on_variables", "total"]
