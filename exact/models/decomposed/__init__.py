"""Models of many variables, whose assessments each mention few of them, solved on a tree decomposition."""

from exact.models.decomposed.model import DecomposedModel

__all__ = ["DecomposedModel"]
