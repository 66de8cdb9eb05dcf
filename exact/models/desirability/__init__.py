"""Assessments, natural extension, conditioning and the axioms."""

from exact.models.desirability.assessments import Assessment, P, desirable
from exact.models.desirability.joint import joint_certificate
from exact.models.desirability.model import Model

__all__ = ["Assessment", "Model", "P", "desirable", "joint_certificate"]
