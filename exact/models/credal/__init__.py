"""Polytopes of measures, ready-made models, products, set functions and decisions."""

from exact.models.credal.decisions import gamma_maximax, gamma_maximin, hurwicz, interval_dominance
from exact.models.credal.dominance import e_admissible, maximal
from exact.models.credal.facets import Constraint
from exact.models.credal.families import belief_function, contaminated, p_box, probability_intervals
from exact.models.credal.options import Rejection
from exact.models.credal.products import (
    independent_natural_extension,
    irrelevant,
    marginal_extension,
    strong_product,
)
from exact.models.credal.setfunctions import SetFunction, lower_probabilities, upper_probabilities
from exact.models.credal.sets import CredalSet
from exact.models.credal.tables import ProbabilityTable

__all__ = [
    "Constraint",
    "CredalSet",
    "ProbabilityTable",
    "Rejection",
    "SetFunction",
    "belief_function",
    "contaminated",
    "e_admissible",
    "gamma_maximax",
    "gamma_maximin",
    "hurwicz",
    "independent_natural_extension",
    "interval_dominance",
    "irrelevant",
    "lower_probabilities",
    "marginal_extension",
    "maximal",
    "p_box",
    "probability_intervals",
    "strong_product",
    "upper_probabilities",
]
