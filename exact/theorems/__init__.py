"""Claims for all values of some parameters, and for all coherent models."""

from exact.core.parameters.cases import cases
from exact.core.parameters.formulas import Formula, Statement, maximum, minimum
from exact.core.parameters.ranges import Parameters
from exact.core.parameters.selections import Selection
from exact.core.parameters.whole import binomial, factorial, product_over, recursion, sum_over
from exact.theorems.always import EveryModel, arbitrary_events, arbitrary_gambles
from exact.theorems.answers import Piecewise
from exact.theorems.urns import likelihood_formula, muhy_formula

__all__ = [
    "EveryModel",
    "Formula",
    "Parameters",
    "Piecewise",
    "Selection",
    "Statement",
    "arbitrary_events",
    "arbitrary_gambles",
    "binomial",
    "cases",
    "factorial",
    "likelihood_formula",
    "maximum",
    "minimum",
    "muhy_formula",
    "product_over",
    "recursion",
    "sum_over",
]
