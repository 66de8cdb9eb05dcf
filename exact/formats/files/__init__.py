"""Reading and writing spreadsheets, and the cdd and lrs formats."""

from exact.formats.files.observed import read_sequence, write_sequence
from exact.formats.files.polyhedra import read_credal_set, write_credal_set
from exact.formats.files.tables import read_assessments, read_gambles

__all__ = [
    "read_assessments",
    "read_credal_set",
    "read_gambles",
    "read_sequence",
    "write_credal_set",
    "write_sequence",
]
