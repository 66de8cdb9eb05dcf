"""Checked claims as theorems that Lean 4 accepts."""

from exact.formats.lean.document import LeanFile, to_lean

__all__ = ["LeanFile", "to_lean"]
