"""Polytopes of measures, ready-made models, products, set functions and decisions."""

from exact.models.credal.decisions import gamma_maximax, gamma_maximin, hurwicz, interval_dominance
from exact.models.credal.dominance import e_admissible, maximal
from exact.models.credal.entropy import lower_entropy, upper_entropy
from exact.models.credal.evidence import conflict, conjunctive, dempster, discounted, disjunctive, pignistic
from exact.models.credal.facets import Constraint
from exact.models.credal.families import (
    belief_function,
    constant_odds_ratio,
    contaminated,
    p_box,
    pari_mutuel,
    possibility,
    probability_intervals,
    total_variation_ball,
)
from exact.models.credal.mixtures import mixture
from exact.models.credal.options import Rejection
from exact.models.credal.products import independent_natural_extension, irrelevant, marginal_extension, strong_product
from exact.models.credal.setfunctions import SetFunction, lower_probabilities, upper_probabilities
from exact.models.credal.sets import CredalSet
from exact.models.credal.tables import ProbabilityTable
from exact.models.credal.variance import lower_variance, upper_variance

__all__ = [
    "Constraint",
    "CredalSet",
    "ProbabilityTable",
    "Rejection",
    "SetFunction",
    "belief_function",
    "conflict",
    "conjunctive",
    "constant_odds_ratio",
    "contaminated",
    "dempster",
    "discounted",
    "disjunctive",
    "e_admissible",
    "gamma_maximax",
    "gamma_maximin",
    "hurwicz",
    "independent_natural_extension",
    "interval_dominance",
    "irrelevant",
    "lower_entropy",
    "lower_probabilities",
    "lower_variance",
    "marginal_extension",
    "maximal",
    "mixture",
    "p_box",
    "pari_mutuel",
    "pignistic",
    "possibility",
    "probability_intervals",
    "strong_product",
    "total_variation_ball",
    "upper_entropy",
    "upper_probabilities",
    "upper_variance",
]
