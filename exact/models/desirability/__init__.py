"""Assessments, natural extension, conditioning and the axioms."""

from exact.models.desirability.assessments import Assessment, P, desirable
from exact.models.desirability.joint import joint_certificate
from exact.models.desirability.model import Model
from exact.models.desirability.sets.gamble_set import GambleSet

__all__ = ["Assessment", "GambleSet", "Model", "P", "desirable", "joint_certificate"]
