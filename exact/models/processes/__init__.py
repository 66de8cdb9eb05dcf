"""Finite-horizon data models, estimators and estimability."""

from exact.models.processes.adaptive import Policy
from exact.models.processes.estimability import estimable
from exact.models.processes.events import (
    apparent_convergence,
    apparent_divergence,
    estimate_within,
    rectangle,
    shift,
    weak_law,
)
from exact.models.processes.imprecise import Adaptive, IIDEnvelope, LocallyImprecise
from exact.models.processes.indistinguishable import Overlap, Touch
from exact.models.processes.intervals import IntervalEstimator
from exact.models.processes.models import IID, DataModel, LocallyPrecise
from exact.models.processes.paths import PathGamble
from exact.models.processes.scenarios import ellsberg, frequentist_contamination, subjective_contamination
from exact.models.processes.selection import SelectionBound, selection_estimate
from exact.models.processes.variation import total_variation
from exact.models.processes.walleyfine import SlowSequence, walley_fine, walley_fine_trajectory

__all__ = [
    "IID",
    "Adaptive",
    "DataModel",
    "IIDEnvelope",
    "IntervalEstimator",
    "LocallyImprecise",
    "LocallyPrecise",
    "Overlap",
    "PathGamble",
    "Policy",
    "SelectionBound",
    "SlowSequence",
    "Touch",
    "apparent_convergence",
    "apparent_divergence",
    "ellsberg",
    "estimable",
    "estimate_within",
    "frequentist_contamination",
    "rectangle",
    "selection_estimate",
    "shift",
    "subjective_contamination",
    "total_variation",
    "walley_fine",
    "walley_fine_trajectory",
    "weak_law",
]
